"""The explorers of lesson 10: what a violated assumption does to the slope and its interval."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
lazy from scipy.special import stdtrit
lazy from sklearn.linear_model import HuberRegressor

from course_utils import datasets, diagnostics, plotting
from course_utils.datasets.violations import LAYOUTS, VIOLATIONS
from course_utils.lessons.common.simulation import format_simulated_proportion
from course_utils.model import Fit, ols, ols_many
from course_utils.resampling import bootstrap
from course_utils.widgets import Choice, Explorer, Point, Slider, explore

REPAIRS = ("none", "robust errors", "weighted rows", "effective n", "blocks", "add x²")
_TRUE_SLOPE = 1  # that of `datasets.broken_samples`


def break_and_repair() -> Explorer:
    """Violate one assumption, apply a repair, and measure the coverage of the slope's interval."""
    interval_count = 60

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        scatter_ax, order_ax, qq_ax, interval_ax = axes
        for ax in (scatter_ax, order_ax, qq_ax):
            ax.set(ylim=(-5, 5), yticks=[-4, 0, 4], ylabel=" ")  # `qq_plot` replaces an empty label
        for ax in (scatter_ax, order_ax):
            ax.axhline(0, color=plotting.MUTED, linewidth=1.3, linestyle="--")
        scatter_ax.set(xlim=(-0.1, 6.2), xlabel="x", ylabel="residual e")
        order_ax.set(xlim=(-1, 102), xlabel="row")
        qq_ax.set(xlim=(-2.8, 2.8), xlabel="normal quantile", title="Normal? Q–Q plot")
        interval_ax.set(xlim=(0, interval_count + 1), xticks=[], ylim=(-0.2, 2.2), ylabel="slope")
        interval_ax.set_xlabel(
            f"the first {interval_count} intervals; the thick red ones miss the true slope"
        )
        interval_ax.axhline(_TRUE_SLOPE, color=plotting.TRUTH, linestyle="--", linewidth=1.6)

    def draw_frame(
        axes: Sequence[Axes], strength: float, violation: str, layout: str, repair: str
    ) -> None:
        scatter_ax, order_ax, qq_ax, interval_ax = axes
        x, Y = datasets.broken_samples(violation, strength, layout)

        first_fit = _fit_with_repair(x, Y[:, :1], repair)
        e = first_fit.weighted_residuals[:, 0]
        e = e * first_fit.residuals.std() / e.std()  # the scale of the sample weights is arbitrary
        row_numbers = np.arange(1, len(e) + 1)
        plotting.data(scatter_ax, x, e)
        plotting.data(order_ax, row_numbers, e, marker="", linestyle="-", linewidth=1.3, alpha=1)
        plotting.qq_plot(qq_ax, e)
        p_value = diagnostics.breusch_pagan(first_fit).p_value[0]
        scatter_ax.set_title(_format_test_result("Fan? Breusch–Pagan", p_value))
        p_value = diagnostics.durbin_watson(first_fit).p_value[0]
        order_ax.set_title(_format_test_result("Runs? Durbin–Watson", p_value))

        fits = _fit_with_repair(x, Y, repair)
        low, high = _compute_slope_intervals(x, fits, repair)
        _draw_intervals(interval_ax, low[:interval_count], high[:interval_count])
        coverage = format_simulated_proportion(_contains_true_slope(low, high))
        interval_ax.set_title(
            f"Coverage {coverage} in {len(low):,} samples.    "
            f"Mean slope {fits.weights[1].mean():.2f}, mean width {np.mean(high - low):.2f}",
            fontweight="bold",
        )

    return explore(
        draw_frame,
        draw_backdrop,
        panels="ABC;DDD",
        figsize=(9.6, 4.3),
        violation=Choice(VIOLATIONS, label="break"),
        layout=Choice(LAYOUTS, value="lopsided", label="x is"),
        strength=Slider(0.0, 1.0, 0.1, value=1.0, format="{:.1f}"),
        repair=Choice(REPAIRS),
        alt="Above, one sample's residuals fan out toward a few large values of x. Below, the 95% "
        "intervals from many such samples centre on the true slope, yet most of them miss.",
    )


def autocorrelated_errors() -> Explorer:
    """Show that autocorrelation raises the slope's variance while its interval gets narrower."""
    x, _ = datasets.broken_samples("runs")
    x_ends, line_count = x[[0, -1]], 20

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        series_ax, lag_ax = axes
        series_ax.set(xlim=(0.4, 6.1), ylim=(-3, 10), xlabel="time", ylabel="y")
        plotting.truth(series_ax, x_ends, _TRUE_SLOPE * x_ends)
        note = f"dashed: the truth\npale: fits to {line_count} other samples"
        plotting.draw_note(series_ax, note)
        lag_ax.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), box_aspect=1)
        lag_ax.set(xlabel="the residual before", ylabel="residual e")

    def draw_frame(axes: Sequence[Axes], rho: float) -> None:
        series_ax, lag_ax = axes
        Y = _TRUE_SLOPE * x[:, None] + datasets.errors_with_runs(rho)
        fits, first_fit = ols_many(x, Y), ols(x, Y[:, 0])
        plotting.curves(series_ax, x_ends, fits.fitted[[0, -1], 1 : line_count + 1])
        plotting.data(series_ax, x, first_fit.y, linestyle="-", linewidth=0.7)
        plotting.line(series_ax, *first_fit.weights)
        low, high = fits.weight_intervals()[1].T
        coverage = format_simulated_proportion(_contains_true_slope(low, high))
        series_ax.set_title(f"Coverage {coverage}, mean width {np.mean(high - low):.2f}")
        plotting.data(lag_ax, first_fit.residuals[:-1], first_fit.residuals[1:])
        lag_ax.set_title(f"Durbin–Watson d = {diagnostics.durbin_watson(first_fit).statistic:.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AAABB",
        figsize=(9.6, 3.9),
        rho=Slider(-0.5, 0.95, 0.05, value=0.8, label="autocorrelation ρ", format="{:.2f}"),
        alt="Left, a series wanders above and below its true line in long runs, and the lines "
        "fitted to other such series differ widely. Right, each residual is like the one before.",
    )


def huber_against_least_squares() -> Explorer:
    """Show that Huber regression resists a draggable outlier, unless it has high leverage."""
    x, y = datasets.noisy_line(n=15)  # few enough for one point within the axes to outweigh them
    x_limits = np.array([-0.1, 5])

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=x_limits, ylim=(-6, 13), xlabel="x", ylabel="y")
        plotting.data(ax, x, y, markersize=5)
        plotting.truth(ax, x_limits, 1 + 2 * x_limits, label="the truth: slope 2")
        plotting.fit(ax, [], [], label="least squares")
        plotting.fit(ax, [], [], color=plotting.INK, linestyle="-.", label="Huber")
        ax.legend(loc="lower left", ncols=3)

    def draw_frame(ax: Axes, wild: np.ndarray) -> None:
        all_x, all_y = np.append(x, wild[0]), np.append(y, wild[1])
        w0, w1 = ols(all_x, all_y).weights
        huber = HuberRegressor(alpha=0).fit(all_x[:, None], all_y)
        plotting.data(ax, *wild, clip_on=False)
        plotting.line(ax, w0, w1)
        plotting.line(ax, huber.intercept_, huber.coef_[0], color=plotting.INK, linestyle="-.")
        ax.set_title(
            f"slopes: least squares {plotting.format_number(w1)}, "
            f"Huber {plotting.format_number(huber.coef_[0])}"
        )

    return explore(
        draw_frame,
        draw_backdrop,
        wild=Point(1.0, 12.0, label="the wild point"),
        alt="One point far above a small cloud tilts the least-squares line upward, while "
        "Huber's line stays close to the truth.",
    )


def omitted_variable() -> Explorer:
    """Show that an omitted variable biases the slope and leaves the residuals unchanged."""
    x_limits = np.array([0.3, 6.2])

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, residual_ax = axes
        data_ax.set(xlim=x_limits, ylim=(-4, 11), xlabel="x", ylabel="y")
        plotting.truth(data_ax, x_limits, _TRUE_SLOPE * x_limits)
        plotting.draw_note(data_ax, "dashed: the effect of x alone")
        residual_ax.set(xlim=x_limits, ylim=(-4, 4), xlabel="x", ylabel="residual e")

    def draw_frame(axes: Sequence[Axes], strength: float) -> None:
        data_ax, residual_ax = axes
        x, Y = datasets.broken_samples("omitted variable", strength)
        fit = ols(x, Y[:, 0])
        low, high = fit.weight_intervals()[1]
        plotting.data(data_ax, x, fit.y)
        plotting.line(data_ax, *fit.weights)
        data_ax.set_title(f"True effect {_TRUE_SLOPE}. Interval {low:.2f} to {high:.2f}")
        plotting.residuals_against_fitted(residual_ax, x, fit.residuals)
        residual_ax.set_title(f"R² = {fit.r2:.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        strength=Slider(
            0.0, 1.0, 0.1, value=1.0, label="link to the hidden cause", format="{:.1f}"
        ),
        alt="Left, the fitted line is much steeper than the true effect of x. Right, its "
        "residuals form a level, even band that gives no warning.",
    )


def _fit_with_repair(x: np.ndarray, Y: np.ndarray, repair: str) -> Fit:
    """Fit each column of Y. Two repairs change the fit, and the others only its standard error."""
    if repair == "add x²":
        return ols_many(np.column_stack([x, (x - x.mean()) ** 2]), Y)
    if repair == "weighted rows":
        return ols_many(x, Y, sample_weight=np.mean(x**2) / x**2)
    return ols_many(x, Y)


@lru_cache(maxsize=8)
def _compute_block_bootstrap_covariance(x: tuple[float, ...]) -> np.ndarray:
    """Return C, such that the bootstrap variance of any sample's slope is yᵀCy."""
    # A resample's slope is cᵀy, where c depends on x alone. Bootstrapping the identity matrix
    # gives each resample's c, and C = Cov(c).
    return np.cov(bootstrap(ols_many(x, np.eye(len(x))), 200, block=10)[1])


def _compute_slope_standard_errors(x: np.ndarray, fits: Fit, repair: str) -> np.ndarray:
    if repair == "robust errors":
        return fits.robust_standard_errors[1]
    if repair == "blocks":
        covariance = _compute_block_bootstrap_covariance(tuple(x))
        return np.sqrt(np.sum(fits.y * (covariance @ fits.y), axis=0))
    if repair == "effective n":
        r = np.sum(fits.residuals[1:] * fits.residuals[:-1], axis=0) / fits.rss  # autocorrelation
        return fits.standard_errors[1] * np.sqrt((1 + r) / (1 - r))
    return fits.standard_errors[1]


def _compute_slope_intervals(
    x: np.ndarray, fits: Fit, repair: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the lower and upper bounds of each sample's 95% interval for the slope."""
    t_star = stdtrit(fits.degrees_of_freedom, 0.975)  # the quantile function of Student's t
    half_widths = t_star * _compute_slope_standard_errors(x, fits, repair)
    return fits.weights[1] - half_widths, fits.weights[1] + half_widths


def _contains_true_slope(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return (low <= _TRUE_SLOPE) & (high >= _TRUE_SLOPE)


def _format_test_result(test_name: str, p_value: float) -> str:
    p_text = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    decision = "alarm" if p_value < 0.05 else "no alarm"
    return f"{test_name}\n{p_text}: {decision}"


def _draw_intervals(ax: Axes, low: np.ndarray, high: np.ndarray) -> None:
    """Draw each interval as a segment, with an arrowhead at the edge if it is off the axes."""
    positions = np.arange(1, len(low) + 1)
    y_min, y_max = ax.get_ylim()
    bottom, top = y_min + 0.12, y_max - 0.12  # inset, so that an arrowhead is not clipped
    for is_outside, edge, marker in ((low > top, top, "^"), (high < bottom, bottom, "v")):
        if is_outside.any():
            x = positions[is_outside]
            plotting.data(ax, x, np.full(len(x), edge), color=plotting.FIT, marker=marker)
    is_hit = _contains_true_slope(low, high)
    for mask, colour, width in ((is_hit, plotting.DATA, 1.8), (~is_hit, plotting.FIT, 4.5)):
        x = positions[mask]
        plotting.draw_segments(ax, x, low[mask], x, high[mask], color=colour, linewidth=width)
