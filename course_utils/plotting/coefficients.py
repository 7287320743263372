"""Draws a model's weights as a horizontal bar chart."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils.formatting import format_count
from course_utils.plotting import marks
from course_utils.plotting.labels import format_number
from course_utils.plotting.style import FIT, MUTED


def set_up_coefficient_axes(ax: Axes, names: Iterable[str], limits: tuple[float, float]) -> None:
    """Add a row for each of `names`, from the top down, and set the x axis to `limits`."""
    labels = list(names)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlim=limits, ylim=(len(labels) - 0.4, -0.6), xlabel=ax.get_xlabel() or "weight")
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.axvline(0, color=MUTED, linewidth=1, zorder=3)


def coefficient_bars(
    ax: Axes, names: Iterable[str], weights: ArrayLike, spec: str | None = "+.2f", **style: Any
) -> None:
    """Draw a bar for each weight, from the top down.

    In an explorer, call `set_up_coefficient_axes` in the backdrop to fix the limits.

    Parameters
    ----------
    names, weights : shape (p,)
    spec : format specification of the value beside each bar. None omits the values.
    **style : passed to `Axes.fill`
    """
    labels, w = list(names), np.asarray(weights, dtype=float)
    if w.shape != (len(labels),):
        raise ValueError(
            f"There are {format_count(len(labels), 'name')} but {format_count(w.size, 'weight')}. "
            "Include the intercept in both names and weights, or in neither."
        )
    if ax.get_autoscaley_on():
        low, high = min(w.min(), 0), max(w.max(), 0)
        margin = (0.2 if spec else 0.05) * (high - low) or 1
        set_up_coefficient_axes(ax, labels, (low - margin if low < 0 else 0, high + margin))
    # One polygon for all the bars renders far faster than a rectangle for each.
    corner_x = np.outer(w, [0, 1, 1, 0])
    corner_y = np.add.outer(np.arange(len(w)), [-0.35, -0.35, 0.35, 0.35])
    style = {"color": FIT, "linewidth": 0, **style}
    ax.fill(corner_x.ravel(), corner_y.ravel(), **style)
    if spec:
        _label_bars(ax, w, spec)


def _label_bars(ax: Axes, weights: Iterable[float], spec: str) -> None:
    left, right = ax.get_xlim()
    for row, weight in enumerate(weights):
        offset, alignment = (-0.01, "right") if weight < 0 else (0.01, "left")
        x = np.clip(weight, left, right) + offset * (right - left)
        text = format_number(weight, spec)
        if text == format_number(0, spec):
            text = text.lstrip("+")  # A tiny negative weight must not read "+0.00".
        marks.label(ax, x, row, text, ha=alignment, fontsize=11)
