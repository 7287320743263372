"""The figures of lesson 03: polynomial fits, cross-validation folds and learning curves."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils import basis, plotting, solvers
from course_utils.lessons.common.figures import set_up_wave_axes

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def polynomial_equation(w: ArrayLike) -> str:
    """Format the polynomial whose weights are `w`, of shape (degree + 1,), intercept first.

    >>> polynomial_equation([1, -0.5, 2])
    'ŷ = 1.00 − 0.50 x + 2.00 x²'
    """
    intercept, *coefficients = map(plotting.format_number, np.asarray(w, dtype=float))
    equation = f"ŷ = {intercept}"
    for power, coefficient in enumerate(coefficients, start=1):
        sign = "−" if coefficient.startswith("−") else "+"
        exponent = str(power).translate(_SUPERSCRIPTS) if power > 1 else ""
        equation += f" {sign} {coefficient.removeprefix('−')} x{exponent}"
    return equation


def rival_polynomials(
    panels: Sequence[Axes], x: ArrayLike, y: ArrayLike, degrees: list[int]
) -> None:
    """Draw a least-squares polynomial of each degree through the same points.

    Parameters
    ----------
    panels : one Axes for each of `degrees`
        They are titled A, B, C and so on.
    x, y : arrays of shape (n,)
        Points on the scale of `datasets.wave`.
    """
    grid = np.linspace(0, 1, 400)
    for ax, letter, degree in zip(panels, ascii_uppercase, degrees, strict=False):
        set_up_wave_axes(ax)
        plotting.data(ax, x, y, zorder=4)
        w = solvers.least_squares(basis.polynomial(x, degree), y)
        plotting.fit(ax, grid, basis.polynomial(grid, degree) @ w)
        ax.set_title(f"{letter}: degree {degree}")
        ax.label_outer()


def fold_chart(ax: Axes, x: ArrayLike, splits: Iterable[tuple[np.ndarray, np.ndarray]]) -> None:
    """Draw one row for each round of cross-validation, marking the points that it holds out.

    Parameters
    ----------
    x : array of shape (n,)
        Each point is drawn at the rank of its x.
    splits : iterable of (training indices, held-out indices)
        As yielded by scikit-learn's `KFold.split`.
    """
    ranks = np.argsort(np.argsort(x)) + 1
    splits = list(splits)
    for row, (train, test) in enumerate(splits, start=1):
        plotting.data(ax, ranks[train], np.full(len(train), row), markersize=9)
        plotting.held_out(
            ax, ranks[test], np.full(len(test), row), markersize=10, markeredgewidth=2
        )
    ax.set(xlabel="the points, in order of x", ylabel="round", ylim=(len(splits) + 0.5, 0.5))
    ax.set(xticks=ranks, yticks=range(1, len(splits) + 1))
    ax.set_title("● fitted to     ◇ scored on")


def learning_curve(
    ax: Axes, sizes: list[int], training: ArrayLike, held_out: ArrayLike, noise: float
) -> None:
    """Draw the training and held-out MSE against the size of the training set.

    Parameters
    ----------
    sizes : list of m int
        The numbers of training points.
    training, held_out : arrays of shape (m,)
        The MSE at each size.
    noise : float
        The standard deviation of the errors. A dotted line marks its square.
    """
    plotting.data(ax, sizes, training, linestyle="-", markersize=6, label="training")
    plotting.held_out(ax, sizes, held_out, linestyle="-", markersize=6, label="held out")
    ax.legend()
    ax.axhline(noise**2, color=plotting.MUTED, linestyle=":", linewidth=1.4)
    ax.set(xscale="log", xlabel="training points", ylabel="MSE", ylim=(0, None))
    ax.set_xticks(sizes, map(str, sizes))
    ax.minorticks_off()


def errors_of_four_models(ax: Axes) -> None:
    """Draw a quiz figure: model 4 has the least training MSE, model 2 the least validation MSE."""
    models = np.arange(1, 5)
    train_mses, validation_mses = [8, 3, 2, 0.3], [8.3, 4, 6, 11]
    ax.bar(models - 0.2, train_mses, 0.4, color=plotting.DATA, label="training")
    ax.bar(
        models + 0.2, validation_mses, 0.4, color=plotting.HELD_OUT, hatch="//", label="validation"
    )
    ax.set(xlabel="model", ylabel="MSE", xticks=models, ylim=(0, 12))
    ax.legend(loc="upper center")
