"""The explorers of lesson 05: residual plots, leverage and influence."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes

from course_utils import basis, datasets, plotting
from course_utils.datasets.violations import FLAWS
from course_utils.model import ols, ols_many
from course_utils.widgets import Choice, Explorer, Point, Slider, Toggle, explore

_PANEL_LETTERS = "ABCDEFGHIJ"
_NO_PICK = "none yet"
_LINE_UP_CASES = (  # flaw, strength, diagnosis
    ("curve", 0.7, "the relation is curved"),
    ("fan", 0.8, "the spread grows with ŷ"),
    ("curve", 0.0, "nothing is wrong with it"),
    ("curve", 0.35, "the relation is slightly curved"),
    ("fan", 0.4, "the spread grows a little with ŷ"),
)


def errors_and_residuals() -> Explorer:
    """Compare the errors about the true line with the residuals about the fitted line."""

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax in axes:
            ax.set(xlim=(-0.03, 1.03), ylim=(-0.6, 4.6), xlabel="x", ylabel="y")
        error_ax, residual_ax = axes
        plotting.truth(error_ax, [0, 1], [1, 3])
        plotting.truth(residual_ax, [0, 1], [1, 3], linewidth=1.2)
        plotting.draw_note(error_ax, "dashed: the true line", color=plotting.TRUTH)
        plotting.draw_note(residual_ax, "solid: the fitted line", color=plotting.FIT)

    def draw_frame(axes: Sequence[Axes], n: int, sample: int) -> None:
        error_ax, residual_ax = axes
        x, y = datasets.noisy_line(n, w0=1, w1=2, noise=0.5, seed=sample)
        fit = ols(x, y)
        for ax, name, y_line, colour in (
            (error_ax, "errors ε", 1 + 2 * x, plotting.TRUTH),
            (residual_ax, "residuals e", fit.fitted, plotting.RESIDUAL),
        ):
            plotting.residuals(ax, x, y, y_line, color=colour)
            plotting.data(ax, x, y)
            mean, mse = np.mean(y - y_line), np.mean((y - y_line) ** 2)
            ax.set_title(f"{name}: mean {plotting.format_number(mean)}, MSE {mse:.3f}")
        plotting.line(residual_ax, *fit.weights)

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.6),
        sample=Slider(1, 20, value=3),
        n=Slider.over([2, 3, 4, 5, 6, 8, 10, 15, 25, 50, 100], value=10, label="points n"),
        alt="Left, strokes join a few points to the true line. Right, strokes join them to the "
        "fitted line, which has moved toward the points and so misses them by less.",
    )


def normal_quantiles() -> Explorer:
    """Build a Q–Q plot one residual at a time."""
    n = 20
    penguins = datasets.weighed_penguins().iloc[::17][:n]
    e = np.sort(ols(penguins["flipper_length_mm"], penguins["body_mass_g"]).residuals)
    normal_pdf, normal_ppf = np.vectorize(NormalDist().pdf), np.vectorize(NormalDist().inv_cdf)
    probabilities = (np.arange(n) + 0.5) / n
    z = normal_ppf(probabilities)
    z_limit, e_limit = 3.3, 1.4 * abs(e).max()

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        density_ax, qq_ax = axes
        grid = np.linspace(-z_limit, z_limit, 100)
        density_ax.plot(grid, normal_pdf(grid), color=plotting.INK)
        edges = normal_ppf(np.arange(1, n) / n)  # of n slices with equal areas
        density_ax.vlines(edges, 0, normal_pdf(edges), color=plotting.MUTED, linewidth=0.8)
        density_ax.set(xlim=(-z_limit, z_limit), ylim=(0, 0.42), yticks=[])
        density_ax.set_xlabel("standard deviations from the mean")
        density_ax.spines["left"].set_visible(False)
        qq_ax.set(xlim=(-2.3, 2.3), ylim=(-e_limit, e_limit))
        qq_ax.set(xlabel="normal quantile", ylabel="sorted residual (g)")
        plotting.data(qq_ax, z, e, alpha=0.2)
        plotting.line(qq_ax, 0, e.std(), color=plotting.MUTED, linewidth=1.3, linestyle="--")

    def draw_frame(axes: Sequence[Axes], rank: int) -> None:
        density_ax, qq_ax = axes
        i = rank - 1
        tail = np.linspace(-z_limit, z[i], 50)
        density_ax.fill_between(
            tail, normal_pdf(tail), color=plotting.BASIS, alpha=0.6, linewidth=0
        )
        quantile = plotting.format_number(z[i])
        density_ax.set_title(f"{probabilities[i]:.1%} of the area is below {quantile}")
        plotting.data(qq_ax, z[:rank], e[:rank])
        _draw_ring(qq_ax, z[i], e[i])
        qq_ax.set_title(f"residual {rank} of {n} is {plotting.format_number(e[i], ',.0f')} g")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.7),
        rank=Slider(1, n, value=5, label="rank, from the lowest"),
        alt="Left, the lower part of a bell-shaped curve is shaded. Right, the shading's edge "
        "is paired with the residual of the same rank, and the pairs climb in a rough line.",
    )


def break_an_assumption() -> Explorer:
    """Vary the strength of one flaw, and show which of the five residual plots reveal it."""

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        fitted_ax, histogram_ax, qq_ax, order_ax, actual_ax = axes
        e_limits, y_hat_limits = (-5.4, 5.4), (3.5, 16.5)
        fitted_ax.set(title="against fitted", xlim=y_hat_limits, ylim=e_limits)
        fitted_ax.set(xlabel="fitted value ŷ", ylabel="residual e (standard units)")
        histogram_ax.set(title="histogram", xlim=e_limits, ylim=(0, 42))
        histogram_ax.set(xlabel="e", ylabel="count")
        qq_ax.set(title="Q–Q", xlim=(-2.7, 2.7), ylim=e_limits)
        qq_ax.set(xlabel="normal quantile", ylabel="e", yticks=[-4, 0, 4])
        order_ax.set(title="in order", xlim=(-1, 62), ylim=e_limits)
        order_ax.set(xlabel="row", ylabel="e", yticks=[-4, 0, 4])
        actual_ax.set(title="actual against predicted", xlim=y_hat_limits, ylim=(1, 21))
        actual_ax.set(xlabel="ŷ", ylabel="y")
        for ax in axes:
            ax.xaxis.labelpad = 0

    def draw_frame(axes: Sequence[Axes], flaw: str, strength: float, sample: int) -> None:
        fitted_ax, histogram_ax, qq_ax, order_ax, actual_ax = axes
        x, y = datasets.flawed_line(flaw, strength, seed=sample)
        fit = ols(x, y)
        e = fit.residuals / fit.residuals.std()
        plotting.residuals_against_fitted(fitted_ax, fit.fitted, e)
        plotting.residual_histogram(histogram_ax, e)
        plotting.qq_plot(qq_ax, e)
        plotting.residuals_in_order(order_ax, e)
        plotting.draw_actual_against_predicted(actual_ax, y, fit.fitted)
        for small_ax in (qq_ax, order_ax, actual_ax):
            for line in small_ax.lines:
                line.set_markersize(4)

    return explore(
        draw_frame,
        draw_backdrop,
        panels="ABC;ADE",
        figsize=(9.6, 4.4),
        strength=Slider(0.0, 1.0, 0.1, value=0.7, format="{:.1f}"),
        flaw=Choice(FLAWS),
        sample=Slider(1, 10, value=1),
        alt="Five plots of the residuals from a line fitted to curved data. Against the fitted "
        "values they form a clear U, which the histogram and the plot in row order do not show.",
    )


def line_up(case: int = 1) -> Explorer:
    """Hide one fit's residual plot among nine that are simulated from the fitted model.

    Parameters
    ----------
    case : int, at least 1
        Selects the flaw, the sample and the panel of the real plot.
    """
    # `case` is not a control, because a pick kept from one case would reveal the next answer.
    if not isinstance(case, int | np.integer) or case < 1:
        raise ValueError(f"case must be a positive integer, not {case!r}. Pass 1, 2, 3 and so on.")
    panel_count = len(_PANEL_LETTERS)
    rng = np.random.default_rng([case, panel_count])
    case_index = case - 1 if case <= len(_LINE_UP_CASES) else rng.integers(len(_LINE_UP_CASES))
    flaw, strength, diagnosis = _LINE_UP_CASES[case_index]
    real_index = int(rng.integers(panel_count))
    real_letter = _PANEL_LETTERS[real_index]

    x, y = datasets.flawed_line(flaw, strength, seed=case)
    fit = ols(x, y)
    Y = fit.fitted[:, None] + rng.normal(0, fit.sigma, (len(x), panel_count))
    Y[:, real_index] = y
    residuals = ols_many(x, Y).residuals
    residuals = residuals / residuals.std(axis=0)  # so that scale does not identify the real plot
    e_limit = 1.1 * abs(residuals).max()

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax, letter, e in zip(axes, _PANEL_LETTERS, residuals.T, strict=True):
            ax.set(xticks=[], yticks=[], ylim=(-e_limit, e_limit), title=letter)
            ax.axhline(0, color=plotting.MUTED, linewidth=1, linestyle="--")
            plotting.data(ax, fit.fitted, e, markersize=4.5)
            ax.set_xlim(ax.get_xlim())  # turns autoscaling off
        figure = axes[0].figure
        figure.supylabel("residual e", fontsize=12)
        figure.supxlabel("fitted value ŷ", fontsize=12)
        figure.suptitle(" ")  # reserves space for the message

    def draw_frame(axes: Sequence[Axes], pick: str) -> None:
        if pick == _NO_PICK:
            message = "Which plot is least like the others?"
        else:
            feedback = "Yes" if pick == real_letter else f"{pick} is a decoy"
            message = f"{feedback}. The real plot is {real_letter}: {diagnosis}."
            real_ax = axes[real_index]
            border = [0, 1, 1, 0, 0], [0, 0, 1, 1, 0]
            plotting.fit(real_ax, *border, transform=real_ax.transAxes, clip_on=False)
        transform = axes[0].figure.transFigure
        plotting.label(
            axes[0], 0.5, 0.96, message, ha="center", size=14, transform=transform, in_layout=False
        )

    return explore(
        draw_frame,
        draw_backdrop,
        panels=(2, 5),
        figsize=(9.6, 4.3),
        pick=Choice([_NO_PICK, *_PANEL_LETTERS], label="your pick"),
        alt="Ten residual plots, lettered A to J. One belongs to the fit under test, and nine to "
        "made-up data in which nothing is wrong. The real one is not marked until you pick.",
    )


def drag_an_outlier() -> Explorer:
    """Compare a draggable point's leverage, residual and Cook's distance with the other points'."""
    x = np.linspace(1, 6, 14)
    y = 3 + 0.6 * x + np.random.default_rng(0).normal(0, 0.9, len(x))
    min_cooks_distance = 0.001  # the lower limit of the logarithmic axis

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, leverage_ax, residual_ax, cook_ax = axes
        data_ax.set(xlim=(0, 20), ylim=(0, 18), xticks=range(0, 21, 5), xlabel="x", ylabel="y")
        plotting.data(data_ax, x, y)
        w0, w1 = ols(x, y).weights
        plotting.line(data_ax, w0, w1, color=plotting.MUTED, linewidth=1.4, linestyle=":")
        data_ax.set_title("dotted: the fit without your point")
        leverage_ax.set(xlabel="leverage", ylim=(0, 1))
        residual_ax.set(xlabel="size of\nresidual", ylim=(0, 14))
        cook_ax.set(xlabel="Cook's\ndistance", yscale="log", ylim=(min_cooks_distance, 100))
        cook_ax.set_yticks(
            [min_cooks_distance, 0.01, 0.1, 1, 10, 100], ["≤.001", ".01", ".1", "1", "10", "100"]
        )
        cook_ax.minorticks_off()
        cook_ax.axhline(1, color=plotting.MUTED, linewidth=1.3, linestyle="--")
        for gauge_ax in (leverage_ax, residual_ax, cook_ax):
            gauge_ax.set(xlim=(0, 3), xticks=[])

    def draw_frame(axes: Sequence[Axes], point: np.ndarray) -> None:
        data_ax, *gauge_axes = axes
        all_x, all_y = np.append(x, point[0]), np.append(y, point[1])
        fit = ols(all_x, all_y)
        plotting.residuals(data_ax, all_x, all_y, fit.fitted)
        plotting.line(data_ax, *fit.weights)
        _draw_square_marker(data_ax, *point)
        measures = fit.leverage, abs(fit.residuals), fit.cooks_distance
        for gauge_ax, values in zip(gauge_axes, measures, strict=True):
            clipped = np.clip(values, *gauge_ax.get_ylim())
            plotting.data(gauge_ax, np.ones(len(x)), clipped[:-1], alpha=0.5, clip_on=False)
            _draw_square_marker(gauge_ax, 2, clipped[-1])
            gauge_ax.set_title(f"{values[-1]:.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AAAAAABCD",
        figsize=(9.6, 4.2),
        point=Point(3.5, 13, label="your point"),
        alt="One point stands far above the middle of a cloud, and lifts the line a little. Three "
        "gauges show that it has low leverage, a large residual and a Cook's distance below one.",
    )


def repair_the_cars() -> Explorer:
    """Show how a quadratic term and a log target each change the residuals of the car data."""
    cars = datasets.auto()
    x, mpg = cars["horsepower"].to_numpy(dtype=float), cars["mpg"].to_numpy()
    grid = np.linspace(x.min(), x.max(), 40)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, residual_ax = axes
        data_ax.set(xlim=(35, 240), ylim=(0, 50), xlabel="horsepower", ylabel="miles per gallon")
        plotting.data(data_ax, x, mpg)
        residual_ax.set(xlim=(-3.5, 2.4), ylim=(-4.2, 4.2))
        residual_ax.set(xlabel="fitted value (standard units)", ylabel="residual (standard units)")

    def draw_frame(axes: Sequence[Axes], square: bool, log: bool) -> None:
        data_ax, residual_ax = axes
        degree, feature_names = (2, "hp and hp²") if square else (1, "hp")
        y, target_name = (np.log(mpg), "log(mpg)") if log else (mpg, "mpg")
        fit = ols(basis.polynomial(x, degree, intercept=False), y)
        y_hat = fit.predict(basis.polynomial(grid, degree, intercept=False))
        plotting.fit(data_ax, grid, np.exp(y_hat) if log else y_hat)
        data_ax.set_title(f"{target_name} fitted to {feature_names}")
        plotting.residuals_against_fitted(
            residual_ax, _compute_z_scores(fit.fitted), _compute_z_scores(fit.residuals)
        )

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        square=Toggle(label="add horsepower²"),
        log=Toggle(label="take the log of mpg"),
        alt="Left, a line cuts across a curved cloud of cars. Right, its residuals form a U, and "
        "spread more widely toward the right.",
    )


def _draw_ring(ax: Axes, x: float, y: float) -> None:
    ax.plot(x, y, "o", ms=15, mfc="none", mew=2, color=plotting.INK, zorder=4, clip_on=False)


def _draw_square_marker(ax: Axes, x: float, y: float) -> None:
    plotting.data(ax, x, y, color=plotting.INK, marker="s", markersize=9, clip_on=False)


def _compute_z_scores(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()
