"""Figures for lesson 09: grouped scatter plots, a causal diagram and a quiz picture."""

from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils import plotting


def rooms_axes(ax: Axes) -> None:
    """Set up axes for California's house values, in $1000s, against rooms per household."""
    ax.set(xlim=(1, 11), ylim=(0, 520))
    ax.set(xlabel="rooms per household", ylabel=r"median value (\$1000s)")


def grouped_points(ax: Axes, x: ArrayLike, y: ArrayLike, groups: ArrayLike) -> None:
    """Draw points with a colour, a marker and a legend label for each group.

    Parameters
    ----------
    x, y : array-like of shape (n,)
    groups : array-like of shape (n,)
        Each point's group label. There can be up to four distinct labels.
    """
    x, y, groups = np.asarray(x), np.asarray(y), np.asarray(groups)
    names = np.unique(groups)
    for name, (colour, marker) in zip(names, plotting.GROUPS[: len(names)], strict=True):
        rows = groups == name
        plotting.data(
            ax, x[rows], y[rows], label=name, color=colour, marker=marker, markersize=6, alpha=0.8
        )


def grouped_lines(ax: Axes, x: ArrayLike, y_hat: ArrayLike, groups: ArrayLike) -> None:
    """Draw each group's fitted line, over that group's range of x.

    Parameters
    ----------
    x, y_hat : array-like of shape (n,)
        The feature and the predictions, which must be linear in it within each group.
    groups : array-like of shape (n,)
        Each point's group label.
    """
    x, y_hat, groups = np.asarray(x), np.asarray(y_hat), np.asarray(groups)
    for name in np.unique(groups):
        rows = np.flatnonzero(groups == name)
        endpoints = rows[[x[rows].argmin(), x[rows].argmax()]]
        plotting.fit(ax, x[endpoints], y_hat[endpoints])


def draw_causal_diagram(
    ax: Axes, positions: Mapping[str, tuple[float, float]], edges: Iterable[tuple[str, str]]
) -> None:
    """Draw a directed graph of variables.

    Parameters
    ----------
    positions : mapping
        Each variable's name, and its (x, y) in the unit square.
    edges : iterable of (cause, effect)
        The pairs of names to join with arrows.
    """
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    box_style = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": plotting.MUTED}
    for name, (x, y) in positions.items():
        plotting.label(ax, x, y, name, ha="center", bbox=box_style)
    arrow_style = {
        "arrowstyle": "-|>",
        "color": plotting.INK,
        "linewidth": 2,
        "shrinkA": 34,
        "shrinkB": 34,
    }
    for cause, effect in edges:
        ax.annotate("", positions[effect], positions[cause], arrowprops=arrow_style)


def two_falling_groups(ax: Axes) -> None:
    """Draw a quiz picture: Simpson's paradox, with negative slopes that pool to a positive one."""
    offsets = np.linspace(0, 3, 9)
    noise = np.array([0.2, -0.3, 0.3, 0, -0.3, 0.3, -0.1, 0.3, -0.2])
    x = np.concatenate([1 + offsets, 6 + offsets])
    y = np.concatenate([4 - 0.8 * offsets + noise, 9 - 0.8 * offsets - noise])
    grouped_points(ax, x, y, np.repeat(["group A", "group B"], len(offsets)))
    ax.set(xlabel="x", ylabel="y", xlim=(0, 10), ylim=(0, 10))
    ax.legend(loc="upper left")
