"""Draws each role (data, fit, residuals…) in one colour and shape throughout the course.

Each function takes the Axes first. `**style` is passed to matplotlib, and overrides the defaults.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from course_utils.plotting.style import BASIS, DATA, FIT, HELD_OUT, INK, RESIDUAL, TRUTH


def data(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Line2D:
    """Draw the training points `x`, `y`, each of shape (n,), as blue dots."""
    defaults = _select_marker_style(np.size(x))
    defaults.update(color=DATA, marker="o", markeredgewidth=0)
    return _plot_line(ax, x, y, defaults, style)


def held_out(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Line2D:
    """Draw the held-out points `x`, `y`, each of shape (n,), as hollow amber diamonds."""
    defaults = _select_marker_style(np.size(x))
    defaults.update(color=HELD_OUT, marker="D", markerfacecolor="none")
    defaults["markersize"] *= 0.85
    return _plot_line(ax, x, y, defaults, style)


def fit(ax: Axes, x: ArrayLike, y_hat: ArrayLike, **style: Any) -> Line2D:
    """Draw the predictions `y_hat` at sorted `x`, each of shape (n,), as a solid red curve."""
    return _plot_line(ax, x, y_hat, {"color": FIT, "linewidth": 2.6, "zorder": 3}, style)


def line(ax: Axes, w0: float, w1: float, **style: Any) -> Line2D:
    """Draw the fit ŷ = w0 + w1·x between the current x limits, and fix them. Draw data first."""
    x = np.array(ax.get_xlim())
    ax.set_xlim(*x)
    return fit(ax, x, w0 + w1 * x, **style)


def truth(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Line2D:
    """Draw the true function `y` at sorted `x`, each of shape (n,), as a dashed green curve."""
    return _plot_line(ax, x, y, {"color": TRUTH, "linestyle": "--", "zorder": 2.6}, style)


def curves(ax: Axes, x: ArrayLike, columns: ArrayLike, **style: Any) -> Line2D:
    """Draw each of `columns`, shape (n, p), against `x`, shape (n,), as a thin pale-blue curve."""
    rows = np.asarray(columns, dtype=float).T.reshape(-1, np.size(x))
    # NaN separates the curves. One Line2D renders far faster than p of them.
    xs = np.tile(np.append(np.asarray(x, dtype=float), np.nan), len(rows))
    ys = np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()
    return _plot_line(ax, xs, ys, {"color": BASIS, "linewidth": 1.3, "zorder": 1.5}, style)


def draw_segments(
    ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
) -> Line2D:
    """Draw a segment from each (x0, y0) to its (x1, y1). The four broadcast to shape (n,)."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    xs, ys = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
    return _plot_line(ax, xs, ys, {"color": INK, "linewidth": 1.5, "solid_capstyle": "butt"}, style)


def residuals(ax: Axes, x: ArrayLike, y: ArrayLike, y_hat: ArrayLike, **style: Any) -> Line2D:
    """Draw a pink segment from `y_hat` to `y` at each `x`. The three broadcast to shape (n,)."""
    return draw_segments(ax, x, y_hat, x, y, **({"color": RESIDUAL, "zorder": 1.8} | style))


def label(ax: Axes, x: float, y: float, text: str, color: str = INK, **style: Any) -> Text:
    """Draw `text` at the data coordinates (x, y), to name a curve without a legend."""
    style = {"color": color, "va": "center", "zorder": 5, **style}
    return ax.text(x, y, text, **style)


def draw_note(ax: Axes, text: str, corner: str = "upper left", **style: Any) -> Text:
    """Draw `text` on a translucent box. `corner` is "upper" or "lower", then "left" or "right"."""
    vertical, horizontal = corner.split()
    x = {"left": 0.025, "right": 0.975}[horizontal]
    y, vertical_alignment = {"upper": (0.97, "top"), "lower": (0.04, "bottom")}[vertical]
    box_style = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 2}
    style = {"ha": horizontal, "va": vertical_alignment, "bbox": box_style} | style
    return label(ax, x, y, text, transform=ax.transAxes, **style)


def _plot_line(ax: Axes, x: ArrayLike, y: ArrayLike, defaults: dict, style: dict) -> Line2D:
    return ax.plot(np.asarray(x), np.asarray(y), **(defaults | normalize_kwargs(style, Line2D)))[0]


def _select_marker_style(point_count: int) -> dict[str, Any]:
    """Return smaller and fainter markers for more points, to limit overplotting."""
    if point_count <= 60:
        size, alpha = 7.0, 1.0
    elif point_count <= 1500:
        size, alpha = 4.5, 0.6
    else:
        size, alpha = 2.0, 0.25
    return {"linestyle": "none", "markersize": size, "alpha": alpha, "zorder": 2}
