"""The static figures of lesson 05 and its quiz."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from course_utils import plotting
from course_utils.datasets.violations import flawed_line
from course_utils.model import ols


def quartet(panels: Sequence[Axes], sets: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
    """Draw Anscombe's four data sets with equal limits, each with its least-squares line.

    Parameters
    ----------
    panels : sequence of four Axes
    sets : sequence of four (x, y) pairs of arrays of shape (n,)
    """
    for ax, letter, (x, y) in zip(panels, "ABCD", sets, strict=True):
        ax.set(xlim=(2, 20), ylim=(2, 14), xticks=[5, 10, 15], xlabel="x", title=letter)
        plotting.data(ax, x, y, zorder=4)
        plotting.line(ax, *ols(x, y).weights)
    panels[0].set_ylabel("y")


def widening_residuals(ax: Axes) -> None:
    """Draw residuals whose spread grows with the fitted value."""
    fit = ols(*flawed_line("fan", n=150))
    plotting.residuals_against_fitted(ax, fit.fitted, fit.residuals)


def qq_with_flaring_ends(ax: Axes) -> None:
    """Draw the Q–Q plot of residuals with heavy tails."""
    fit = ols(*flawed_line("heavy tails", n=150))
    plotting.qq_plot(ax, fit.residuals)


def three_odd_points(ax: Axes) -> None:
    """Draw a cluster and three labelled points: P far above it, Q at its edge, R far right."""
    x = np.append(np.linspace(1, 5, 12), [3, 5.5, 26])
    y = 2 + x + np.random.default_rng(0).normal(0, 0.4, len(x))
    y[-3:] = 9.5, 8.2, 5
    ax.set(xlim=(0, 29), ylim=(0, 12), xticks=range(0, 30, 5), xlabel="x", ylabel="y")
    plotting.data(ax, x, y)
    plotting.line(ax, *ols(x, y).weights)
    for letter, point_x, point_y in zip("PQR", x[-3:], y[-3:], strict=True):
        plotting.label(ax, point_x + 0.7, point_y, letter, fontweight="bold")
