"""The figures of lesson 08: axes for Galton's data, and histograms of simulated statistics."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from course_utils import plotting

_MIN_FULL_HEIGHT_COUNT = 8  # so that the first few values of an animation stack up as blocks


def galton_axes(ax: Axes) -> None:
    """Set the labels and limits for child's height against mid-parent height."""
    ax.set(xlim=(63, 76), ylim=(52, 84), xticks=range(64, 77, 4), yticks=range(55, 85, 5))
    ax.set(xlabel="mid-parent height (inches)", ylabel="child's height (inches)")


def set_up_histogram_axes(ax: Axes, xlabel: str, xlim: tuple[float, float]) -> None:
    """Set the labels and limits for `draw_histogram`, whose heights are relative."""
    ax.set(xlabel=xlabel, xlim=xlim, ylabel="how often", ylim=(0, 1.25), yticks=[])


def draw_histogram(
    ax: Axes, values: np.ndarray, bins: int | np.ndarray, highlighted: np.ndarray | None = None
) -> None:
    """Draw a histogram whose tallest bar has a height of at most 1.

    Parameters
    ----------
    values : array of shape (n,)
    bins : int or array
        The number of bins, or their edges.
    highlighted : boolean array of shape (n,), optional
        Selects the values to draw in red, at the bottom of their bars.
    """
    counts, edges = np.histogram(values, bins)
    full_height_count = counts.max(initial=_MIN_FULL_HEIGHT_COUNT)
    _draw_bars(ax, edges, counts / full_height_count, plotting.BASIS)
    if highlighted is not None:
        highlighted_counts, _ = np.histogram(values[highlighted], edges)
        _draw_bars(ax, edges, highlighted_counts / full_height_count, plotting.FIT)


def r_squared_by_luck(ax: Axes, simulated: ArrayLike, observed: float) -> None:
    """Draw a histogram of R² under the null hypothesis.

    Parameters
    ----------
    simulated : array-like of shape (samples,)
        The R² of each fit to pure noise.
    observed : float
        The R² of the real fit. Simulated values that reach it are red.
    """
    simulated = np.asarray(simulated)
    set_up_histogram_axes(ax, "R² when no feature matters", (0, 1))
    bin_edges = observed + np.arange(-40, 41) / 40  # one edge is at `observed`
    draw_histogram(ax, simulated, bin_edges, highlighted=simulated >= observed)
    ax.axvline(observed, color=plotting.INK, linewidth=1.4)
    plotting.label(ax, observed + 0.015, 1.14, f"ours: {observed:.2f}")


def two_studies(ax: Axes) -> None:
    """Draw a wide interval that includes zero and a narrow one that does not, for the quiz."""
    ax.set(xlim=(-0.5, 1.6), ylim=(-0.6, 1.6), xlabel="slope, with its 95% interval")
    ax.set_yticks([1, 0], ["study A", "study B"])
    ax.axvline(0, color=plotting.MUTED, linewidth=1, linestyle=":")
    ax.errorbar([0.6, 0.15], [1, 0], xerr=[0.8, 0.1], fmt="o", color=plotting.FIT, capsize=5)


def _draw_bars(ax: Axes, edges: np.ndarray, heights: np.ndarray, colour: str) -> None:
    """Draw adjacent bars as one polygon, which renders faster than `ax.bar` or `ax.fill`."""
    vertices = np.column_stack([np.repeat(edges, 2), [0, *np.repeat(heights, 2), 0]])
    ax.add_artist(Polygon(vertices, color=colour, linewidth=0))
