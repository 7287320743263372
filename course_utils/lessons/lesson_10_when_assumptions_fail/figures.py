"""The static figures of lesson 10 and its quiz."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils import plotting


def engel_axes(ax: Axes) -> None:
    """Set the labels and limits for Engel's household budgets."""
    ax.set(xlabel="income (francs a year)", ylabel="spent on food (francs)")
    ax.set(xlim=(0, 5200), ylim=(0, 2700))


def slopes_against_claim(ax: Axes, slopes: ArrayLike, standard_error: float, truth: float) -> None:
    """Draw a histogram of fitted slopes, and the normal density that a standard error implies.

    Parameters
    ----------
    slopes : array-like of shape (samples,)
    standard_error, truth : float
        The standard deviation and the mean of the normal density. `truth` is the true slope.
    """
    heights, edges = np.histogram(np.asarray(slopes), bins=30, density=True)
    ax.stairs(heights, edges, fill=True, color=plotting.DATA, alpha=0.55, label="the slopes")
    z = np.linspace(-4, 4, 81)
    grid = truth + standard_error * z
    density = np.exp(-(z**2) / 2) / (standard_error * np.sqrt(2 * np.pi))
    ax.plot(grid, density, color=plotting.INK, label="what the standard\nerror claims")
    ax.axvline(truth, color=plotting.TRUTH, linestyle="--", label="the true slope")
    ax.set(xlabel="fitted slope", ylabel="how often", yticks=[])
    ax.legend(loc="upper right")


def alarms_and_coverage(ax: Axes, x: ArrayLike, alarms: ArrayLike, coverage: ArrayLike) -> None:
    """Plot a test's rejection rate and an interval's coverage against a violation's strength.

    Parameters
    ----------
    x : array-like of shape (k,)
        The strengths of the violation.
    alarms, coverage : array-like of shape (k,)
        At each strength, the proportion of samples in which the test rejects, and in which the
        95% interval contains the true value.
    """
    ax.axhline(0.95, color=plotting.MUTED, linewidth=1, linestyle=":")
    plotting.label(ax, np.max(np.asarray(x)), 0.9, "the promised 95%", plotting.MUTED, ha="right")
    ax.plot(x, coverage, "o-", color=plotting.DATA, label="the interval catches the truth")
    ax.plot(x, alarms, "s--", color=plotting.FIT, label="the test raises the alarm")
    ax.set(ylabel="share of samples", ylim=(0, 1.02))
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.legend(loc="lower right")


def lopsided_fan(ax: Axes) -> None:
    """Draw residuals whose spread is proportional to a right-skewed x, for the quiz."""
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 0.6, 150)
    y = x * rng.normal(size=150)
    plotting.data(ax, x, y - np.polyval(np.polyfit(x, y, 1), x))
    ax.axhline(0, color=plotting.MUTED, linewidth=1.3, linestyle="--")
    ax.set(xlabel="x", ylabel="residual e")
