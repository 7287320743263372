"""Draws the five standard residual plots, for ten rows or a million.

Each keeps any axis labels and limits that are already set, so an explorer's `draw` can call it.
A note in the corner counts the points outside those limits. Every array has shape (n,).
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray
lazy from scipy.special import ndtri

from course_utils.plotting import marks
from course_utils.plotting.style import FIT, MUTED, RESIDUAL

_MAX_SAMPLE_SIZE = 25_000
_REFERENCE_LINE_STYLE: dict[str, Any] = {
    "color": MUTED,
    "linewidth": 1.3,
    "linestyle": "--",
    "zorder": 2.5,
}


def residuals_against_fitted(ax: Axes, fitted: ArrayLike, residuals: ArrayLike) -> None:
    """Plot `residuals` against `fitted`, each of shape (n,), with a loess curve."""
    fitted, e = np.asarray(fitted, dtype=float), np.asarray(residuals, dtype=float)
    _set_default_labels(ax, "fitted value ŷ", "residual e")
    _draw_points(ax, fitted, e)
    ax.axhline(0, **_REFERENCE_LINE_STYLE)
    ax.plot(*_compute_loess(fitted, e), color=FIT, linewidth=2, zorder=3)


def residual_histogram(ax: Axes, residuals: ArrayLike) -> None:
    """Draw a histogram of `residuals`, shape (n,), and the normal curve of equal mean and SD."""
    e = np.asarray(residuals, dtype=float)
    _set_default_labels(ax, "residual e", "count")
    bin_count = int(np.clip(2 * np.sqrt(len(e)), 6, 80))
    counts, edges = np.histogram(e, bin_count, None if ax.get_autoscalex_on() else ax.get_xlim())
    ax.fill_between(edges, np.append(counts, 0), step="post", color=RESIDUAL, linewidth=0)
    if std := e.std():
        z = np.linspace(-4, 4, 61)
        peak_height = len(e) * (edges[1] - edges[0]) / (std * np.sqrt(2 * np.pi))
        ax.plot(e.mean() + std * z, peak_height * np.exp(-(z**2) / 2), **_REFERENCE_LINE_STYLE)
    _draw_clipped_count(ax, len(e) - int(counts.sum()))


def qq_plot(ax: Axes, residuals: ArrayLike) -> None:
    """Plot `residuals`, shape (n,), against normal quantiles, with a line through the quartiles."""
    e = np.sort(np.asarray(residuals, dtype=float))
    z = ndtri((np.arange(len(e)) + 0.5) / len(e))
    _set_default_labels(ax, "normal quantile", "sorted residual")
    _draw_points(ax, z, e, alpha=0.9)
    lower_quartile, upper_quartile = np.quantile(e, [0.25, 0.75], method="hazen")
    intercept = (lower_quartile + upper_quartile) / 2
    slope = (upper_quartile - lower_quartile) / (2 * ndtri(0.75))
    z_range = z[[0, -1]]
    ax.plot(z_range, intercept + slope * z_range, **_REFERENCE_LINE_STYLE)


def residuals_in_order(ax: Axes, residuals: ArrayLike) -> None:
    """Plot `residuals`, shape (n,), against row number. Up to 400 points are joined by a line."""
    e = np.asarray(residuals, dtype=float)
    _set_default_labels(ax, "row", "residual e")
    line_style = {"linestyle": "-", "linewidth": 0.7} if len(e) <= 400 else {}
    _draw_points(ax, np.arange(1, len(e) + 1), e, **line_style)
    ax.axhline(0, **_REFERENCE_LINE_STYLE)


def draw_actual_against_predicted(ax: Axes, y: ArrayLike, y_hat: ArrayLike) -> None:
    """Plot `y` against `y_hat`, each of shape (n,), with the diagonal y = ŷ."""
    y, y_hat = np.asarray(y, dtype=float), np.asarray(y_hat, dtype=float)
    _set_default_labels(ax, "predicted ŷ", "actual y")
    _draw_points(ax, y_hat, y)
    ax.plot([y.min(), y.max()], [y.min(), y.max()], **_REFERENCE_LINE_STYLE)


def _set_default_labels(ax: Axes, x_label: str, y_label: str) -> None:
    if not ax.get_xlabel():
        ax.set_xlabel(x_label)
    if not ax.get_ylabel():
        ax.set_ylabel(y_label)


def _draw_points(ax: Axes, x: NDArray, y: NDArray, **style: Any) -> None:
    rows = _subsample_rows(x, y)
    marks.data(ax, x[rows], y[rows], **style)
    is_clipped = np.zeros(len(x), dtype=bool)
    if not ax.get_autoscalex_on():
        is_clipped |= (x < min(ax.get_xlim())) | (x > max(ax.get_xlim()))
    if not ax.get_autoscaley_on():
        is_clipped |= (y < min(ax.get_ylim())) | (y > max(ax.get_ylim()))
    _draw_clipped_count(ax, int(is_clipped.sum()))


def _draw_clipped_count(ax: Axes, clipped_count: int) -> None:
    if clipped_count:
        marks.draw_note(ax, f"{clipped_count:,} off the chart", "lower right", fontsize=10)


def _subsample_rows(x: NDArray, y: NDArray) -> NDArray[np.intp]:
    """Return a random sample of row indices, plus one per occupied grid cell to keep outliers."""
    if len(x) <= _MAX_SAMPLE_SIZE:
        return np.arange(len(x))
    x_bins, y_bins = (((v - v.min()) / (np.ptp(v) or 1) * 199).astype(int) for v in (x, y))
    row_by_cell = np.full((200, 200), -1)
    row_by_cell[x_bins, y_bins] = np.arange(len(x))
    sample = np.random.default_rng(0).integers(len(x), size=_MAX_SAMPLE_SIZE)
    return np.union1d(sample, row_by_cell[row_by_cell >= 0])


def _compute_loess(x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    """Return up to 31 quantiles of x, and a tricube-weighted local linear fit at each."""
    span = 0.7
    if len(x) > 1000:  # Smooth the means of 500 quantile bins instead of the points.
        span = 0.25
        order = np.argsort(x)
        edges = np.linspace(0, len(x), 501).astype(int)
        x, y = (np.add.reduceat(v[order], edges[:-1]) / np.diff(edges) for v in (x, y))
        x, y = x[1:-1], y[1:-1]  # The outermost bins can be extremely wide.
    grid = np.unique(np.quantile(x, np.linspace(0, 1, 31), method="nearest"))
    offsets = (x - grid[:, None]) / (np.ptp(x) or 1)
    bandwidths = 1.01 * np.quantile(np.abs(offsets), span, axis=1, keepdims=True) + 1e-9
    weights = np.clip(1 - (np.abs(offsets) / bandwidths) ** 3, 0, None) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    mean_offsets = np.sum(weights * offsets, axis=1)
    centred = offsets - mean_offsets[:, None]
    slopes = (weights * centred) @ y / (np.sum(weights * centred**2, axis=1) + 1e-18)
    return grid, weights @ y - slopes * mean_offsets
