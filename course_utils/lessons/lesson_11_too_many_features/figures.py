"""Figures for lesson 11: predictions, cross-validation curves and regularisation paths."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils import plotting


def mass_prediction_axes(ax: Axes) -> None:
    """Set up axes for predicted against measured mass, with the identity line."""
    mass_limits = (2.4, 6.6)
    ax.set(xlim=mass_limits, ylim=(0.5, 8), xlabel="measured mass (kg)", ylabel="predicted (kg)")
    ax.plot(mass_limits, mass_limits, color=plotting.MUTED, linestyle=":", linewidth=1.4)


def set_up_penalty_axis(ax: Axes, penalties: Sequence[float] | np.ndarray) -> None:
    """Give `ax` a logarithmic x-axis that spans `penalties`, with decimal tick labels."""
    ax.set(xscale="log", xlim=(min(penalties), max(penalties)), xlabel="penalty λ")
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.minorticks_off()


def true_weight_rings(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """Mark true weights with green rings, at the coordinates `x` and `y`, each of shape (k,)."""
    marker_style = {"marker": "o", "markerfacecolor": "white", "markeredgewidth": 1.8}
    plotting.truth(ax, x, y, linestyle="none", markersize=7, zorder=4, **marker_style)


def cross_validation_curve(ax: Axes, penalties: np.ndarray, errors: np.ndarray) -> None:
    """Draw the cross-validated MSE against the penalty, and mark its minimum.

    Parameters
    ----------
    penalties, errors : array of shape (k,)
        The candidates for λ, and the MSE of each.
    """
    best_index = np.argmin(errors)
    plotting.held_out(ax, penalties, errors, linestyle="-", clip_on=False)
    minimum = penalties[best_index], errors[best_index]
    ax.plot(*minimum, "o", color=plotting.INK, markersize=8, clip_on=False)
    set_up_penalty_axis(ax, penalties)
    ax.set(yscale="log", ylim=(400, 40_000), ylabel="cross-validated MSE")
    ax.set_yticks([1000, 3000, 10_000, 30_000], ["1,000", "3,000", "10,000", "30,000"])
    ax.minorticks_off()


def three_weight_paths(ax: Axes) -> None:
    """Draw a quiz picture: the lasso's paths for three uncorrelated features."""
    penalties = np.linspace(0, 7, 15)
    ols_weights = {"x₁": 6, "x₂": 2, "x₃": -4}
    for (name, w), (colour, marker) in zip(ols_weights.items(), plotting.GROUPS, strict=False):
        path = np.sign(w) * np.maximum(abs(w) - penalties, 0)
        ax.plot(penalties, path, color=colour, marker=marker, markevery=2, clip_on=False)
        plotting.label(ax, 0.45, w + 0.4 * np.sign(w), name, colour, fontweight="bold")
    ax.axvline(3, color=plotting.INK, linestyle=":", linewidth=1.4)
    ax.set(xlabel="penalty λ", ylabel="weight", xlim=(0, 7), ylim=(-5.2, 7.2))
