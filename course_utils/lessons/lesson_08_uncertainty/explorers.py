"""The explorers of lesson 08: sampling distributions, p-values and intervals."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
lazy from scipy.special import stdtr

from course_utils import basis, datasets, plotting, solvers
from course_utils.datasets.heights import NOISE_STD, PARENT_STD, TRUE_SLOPE
from course_utils.lessons.common.simulation import format_simulated_proportion
from course_utils.lessons.lesson_08_uncertainty import figures
from course_utils.model import ols, ols_many
from course_utils.widgets import Choice, Explorer, Play, Slider, explore

_X_LIMITS = np.array([63.0, 76.0])  # those of `figures.galton_axes`
_SAMPLE_COUNTS = [*range(1, 11), 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000]
_MAX_SAMPLE_COUNT = max(_SAMPLE_COUNTS)
_SLOPE_LIMITS = (-1, 2.3)
_REFERENCE_LINE_TOP, _REFERENCE_LABEL_Y = 1.08, 1.15  # a histogram's bars reach 1


def two_regression_lines() -> Explorer:
    """Show regression to the mean in Galton's data, selecting by either generation's height."""
    heights = datasets.galton()[["midparentHeight", "childHeight"]].to_numpy()
    z_parents, z_children = ((heights - heights.mean(axis=0)) / heights.std(axis=0)).T
    r = np.mean(z_parents * z_children)
    limits, strip_half_width = np.array([-3.6, 3.6]), 0.4

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=limits, ylim=limits, box_aspect=1)
        ax.set(xlabel="parents (standard units)", ylabel="child (standard units)")
        plotting.data(ax, z_parents, z_children, alpha=0.3, rasterized=True)
        plotting.line(
            ax, 0, 1, color=plotting.MUTED, linewidth=1.2, linestyle=":", label="equally extreme"
        )
        plotting.line(ax, 0, r, label="child from parents")
        plotting.fit(ax, r * limits, limits, linestyle="-.", label="parents from child")
        ax.plot([], [], "P", color=plotting.INK, markersize=11, label="the strip's average")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    def draw_frame(ax: Axes, height: float, chosen: str) -> None:
        low, high = height - strip_half_width, height + strip_half_width
        if chosen == "parents":
            other, z_chosen = "children", z_parents
            corners = np.array([low, high, high, low]), np.repeat(limits, 2)
        else:
            other, z_chosen = "parents", z_children
            corners = np.repeat(limits, 2), np.array([low, high, high, low])
        ax.fill(*corners, color=plotting.MUTED, alpha=0.2, linewidth=0)
        in_strip = (low <= z_chosen) & (z_chosen <= high)
        means = {"parents": z_parents[in_strip].mean(), "children": z_children[in_strip].mean()}
        ax.plot(*means.values(), "P", color=plotting.INK, mec="white", markersize=14, zorder=5)
        ax.set_title(
            f"These {chosen} average {plotting.format_number(means[chosen], '+.1f')}, "
            f"their {other} {plotting.format_number(means[other], '+.1f')}"
        )

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(7.2, 4.2),
        height=Slider(-2.0, 2.0, 0.25, value=1.5, label="strip at", format="{:+.2f}"),
        chosen=Choice(["parents", "children"], label="choose by"),
        alt="The children of tall parents are, on average, nearer the middle than their parents. "
        "The parents of tall children are nearer the middle too, along a second, steeper line.",
    )


def sample_after_sample() -> Explorer:
    """Build the sampling distribution of the slope from one synthetic sample after another."""
    x, _ = _load_thirty_children()
    Y = datasets.made_up_children(x, _MAX_SAMPLE_COUNT)
    weights = ols_many(x, Y).weights
    bin_edges, max_line_count = np.linspace(*_SLOPE_LIMITS, 34), 40

    def draw_frame(axes: Sequence[Axes], samples: int) -> None:
        data_ax, histogram_ax = axes
        slopes = weights[1, :samples]
        _draw_fitted_lines(data_ax, weights[:, max(0, samples - max_line_count) : samples])
        _draw_dots(data_ax, x, Y[:, samples - 1], size=7)
        plotting.line(data_ax, *weights[:, samples - 1])
        data_ax.set_title(f"Sample {samples:,}: slope {plotting.format_number(slopes[-1])}")
        figures.draw_histogram(histogram_ax, slopes, bin_edges)
        plotting.fit(histogram_ax, [slopes[-1]], [0.04], marker="v", markersize=11)
        summary = f"mean {slopes.mean():.2f}, standard deviation {slopes.std():.2f}"
        histogram_ax.set_title(summary if samples > 1 else "One slope so far")

    return explore(
        draw_frame,
        _draw_true_line_and_slope,
        panels=2,
        samples=Play.over(_SAMPLE_COUNTS, value=3, label="samples drawn"),
        alt="Each sample of thirty children gives a different line. As samples are added, their "
        "slopes pile up in a bell centred on the true slope.",
    )


def steadier_slope() -> Explorer:
    """Show how n, the noise and the spread of x set the standard deviation of the slope."""
    sample_count, line_count = 1000, 25

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        _draw_true_line_and_slope(axes)
        axes[0].set_title(f"One sample, and the lines of {line_count}")

    def draw_frame(axes: Sequence[Axes], n: int, noise: float, spread: float) -> None:
        data_ax, histogram_ax = axes
        x = datasets.made_up_parents(n, spread)
        Y = datasets.made_up_children(x, sample_count, noise=noise)
        weights = solvers.least_squares(basis.with_intercept(x), Y)
        slopes = weights[1]
        _draw_fitted_lines(data_ax, weights[:, :line_count])
        _draw_dots(data_ax, x, Y[:, 0], size=5.5)
        figures.draw_histogram(histogram_ax, slopes, bins=24)
        histogram_ax.set_title(f"{sample_count:,} slopes: standard deviation {slopes.std():.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 3.6),
        n=Slider.over([10, 15, 20, 30, 40, 50, 60, 80, 100, 120], value=30, label="children n"),
        noise=Slider(0.5, 4.0, 0.1, value=NOISE_STD, label="noise σ", format="{:.1f} in"),
        spread=Slider(0.6, 2.2, 0.1, value=PARENT_STD, label="spread of x", format="{:.1f} in"),
        alt="Lines from many samples fan out round the true line. More children, less noise or "
        "more varied parents close the fan, and narrow the pile of slopes.",
    )


def resample_after_resample() -> Explorer:
    """Build the bootstrap distribution of the slope by resampling thirty real children."""
    x, y = _load_thirty_children()
    observed_slope = ols(x, y).weights[1]
    # Each row holds the indices of one resample.
    indices = np.random.default_rng(0).integers(len(x), size=(_MAX_SAMPLE_COUNT, len(x)))
    dx = x[indices] - x[indices].mean(axis=1, keepdims=True)
    slopes = np.sum(dx * y[indices], axis=1) / np.sum(dx**2, axis=1)
    intercepts = y[indices].mean(axis=1) - slopes * x[indices].mean(axis=1)
    bin_edges = observed_slope + np.linspace(-1.8, 1.8, 37)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, histogram_ax = axes
        figures.galton_axes(data_ax)
        plotting.data(data_ax, x, y, markerfacecolor="none", markeredgewidth=0.8, markersize=5)
        plotting.draw_note(data_ax, "hollow: left out    larger: drawn more often", fontsize=11)
        xlim = bin_edges[0], bin_edges[-1]
        figures.set_up_histogram_axes(histogram_ax, "slope of a resample", xlim)
        plotting.draw_segments(histogram_ax, observed_slope, 0, observed_slope, _REFERENCE_LINE_TOP)
        text = f"our sample's slope {observed_slope:.2f}"
        plotting.label(histogram_ax, observed_slope, _REFERENCE_LABEL_Y, text, ha="center")

    def draw_frame(axes: Sequence[Axes], resamples: int) -> None:
        data_ax, histogram_ax = axes
        i = resamples - 1
        draw_counts = np.bincount(indices[i], minlength=len(x))
        for count in np.unique(draw_counts[draw_counts > 0]):
            rows = draw_counts == count
            _draw_dots(data_ax, x[rows], y[rows], size=7 * np.sqrt(count))  # area ∝ count
        plotting.line(data_ax, intercepts[i], slopes[i])
        data_ax.set_title(f"Resample {resamples:,}: slope {plotting.format_number(slopes[i])}")
        figures.draw_histogram(histogram_ax, slopes[:resamples], bin_edges)
        summary = f"standard deviation {slopes[:resamples].std():.2f}"
        histogram_ax.set_title(summary if resamples > 1 else "One slope so far")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        resamples=Play.over(_SAMPLE_COUNTS, value=1, label="resamples drawn"),
        alt="Each resample leaves out some of the thirty children and repeats others. The slopes "
        "of the resamples pile up round the slope of the original sample.",
    )


def flat_world() -> Explorer:
    """Count the samples with a true slope of zero whose |t| reaches the observed |t|."""
    x, y = _load_thirty_children()
    observed_t = ols(x, y).t_values[1]
    Y = datasets.made_up_children(x, _MAX_SAMPLE_COUNT, slope=0)
    fits = ols_many(x, Y)
    bin_edges = abs(observed_t) / 5 * np.arange(-20, 21)  # two edges are at ±observed_t

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, histogram_ax = axes
        _draw_true_line(data_ax, slope=0)
        figures.set_up_histogram_axes(histogram_ax, "t, when the true slope is zero", (-4.5, 4.5))
        thresholds = [-observed_t, observed_t]
        plotting.draw_segments(histogram_ax, thresholds, 0, thresholds, _REFERENCE_LINE_TOP)
        text = f"our t: {plotting.format_number(observed_t)}"
        plotting.label(histogram_ax, observed_t, _REFERENCE_LABEL_Y, text, ha="center")

    def draw_frame(axes: Sequence[Axes], samples: int) -> None:
        data_ax, histogram_ax = axes
        t = fits.t_values[1, :samples]
        is_extreme = abs(t) >= abs(observed_t)
        _draw_dots(data_ax, x, Y[:, samples - 1], size=7)
        plotting.line(data_ax, *fits.weights[:, samples - 1])
        data_ax.set_title(f"Sample {samples:,}: t = {plotting.format_number(t[-1])}")
        figures.draw_histogram(histogram_ax, t, bin_edges, highlighted=is_extreme)
        histogram_ax.set_title(f"As far from zero as ours: {is_extreme.sum()} of {samples:,}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        samples=Play.over(_SAMPLE_COUNTS, value=3, label="samples drawn"),
        alt="The true line is flat, yet each sample's line tilts by luck. The t values pile up "
        "round zero, and some land further out than the t of our thirty children.",
    )


def many_p_values() -> Explorer:
    """Draw the distribution of the slope's p-value, for any true slope and sample size."""
    sample_count, alpha = 2000, 0.05

    @cache
    def simulate_null_slopes(n: int) -> tuple[np.ndarray, np.ndarray]:
        return _simulate_slopes(n, sample_count, true_slope=0)

    def draw_backdrop(ax: Axes) -> None:
        figures.set_up_histogram_axes(ax, f"p-values of {sample_count:,} studies", (0, 1))
        ax.set_xticks([alpha, 0.25, 0.5, 0.75, 1])
        plotting.draw_segments(ax, alpha, 0, alpha, 1.25, linestyle=":")

    def draw_frame(ax: Axes, slope: float, n: int) -> None:
        # The true slope is added to every fitted slope and changes no residual, so do not refit.
        null_slopes, standard_errors = simulate_null_slopes(n)
        t = (slope + null_slopes) / standard_errors
        p_values = 2 * stdtr(n - 2, -abs(t))  # stdtr is the CDF of Student's t
        is_significant = p_values < alpha
        figures.draw_histogram(ax, p_values, np.linspace(0, 1, 21), highlighted=is_significant)
        proportion = format_simulated_proportion(is_significant)
        ax.set_title(f"Significant (p below {alpha}): {proportion} of studies")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(7.2, 3.6),
        slope=Slider(0.0, 0.96, 0.08, value=0, label="true slope", format="{:.2f}"),
        n=Slider.over([10, 20, 30, 40, 50, 60, 70, 80, 100, 150], value=30, label="children n"),
        alt="With a true slope of zero, p-values spread evenly from 0 to 1. With a real slope "
        "they crowd toward zero, but many small studies still miss the cut at 0.05.",
    )


def hundred_intervals() -> Explorer:
    """Draw intervals of ± `reach` standard errors, and count those that cover the true slope."""
    sample_count, batch_size = 10_000, 100
    simulations = {n: _simulate_slopes(n, sample_count, TRUE_SLOPE) for n in (5, 10, 30, 100)}
    positions = np.arange(1, batch_size + 1)

    def draw_backdrop(ax: Axes) -> None:
        xlim = 0, batch_size + 1
        ax.set(xlim=xlim, ylim=(-3, 4.3), ylabel="slope")
        ax.set_xlabel("sample  (dashed: the true slope; thick, with ×: a miss)")
        plotting.truth(ax, xlim, [TRUE_SLOPE, TRUE_SLOPE], zorder=4)

    def draw_frame(ax: Axes, reach: float, n: int, batch: int) -> None:
        slopes, standard_errors = simulations[n]
        half_widths = reach * standard_errors
        is_covered = abs(slopes - TRUE_SLOPE) <= half_widths
        rows = slice(batch_size * (batch - 1), batch_size * batch)
        low, high = slopes[rows] - half_widths[rows], slopes[rows] + half_widths[rows]
        is_hit = is_covered[rows]
        for mask, colour, width in ((is_hit, plotting.BASIS, 2), (~is_hit, plotting.FIT, 3.4)):
            x = positions[mask]
            plotting.draw_segments(ax, x, low[mask], x, high[mask], color=colour, linewidth=width)
        misses = positions[~is_hit]
        ax.plot(misses, np.full(len(misses), -2.8), "x", color=plotting.FIT, markersize=5)
        ax.set_title(
            f"{is_hit.sum()} of these {batch_size} catch the truth. "
            f"Of {sample_count:,}: {format_simulated_proportion(is_covered)}"
        )

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(9.6, 3.6),
        reach=Slider(0.5, 3.5, 0.1, value=2, label="reach", format="± {:.1f} SE"),
        n=Choice(list(simulations), value=30, label="children n"),
        batch=Slider(1, 20, value=1, label="which hundred"),
        alt="A hundred intervals from a hundred samples jump about a true slope that stays still. "
        "The further each one reaches, the fewer miss.",
    )


def two_bands() -> Explorer:
    """Show that more data shrinks the confidence band toward zero, but not the prediction band."""
    sample_sizes = [10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 320, 500]
    all_x = np.random.default_rng(0).permutation(datasets.made_up_parents(max(sample_sizes)))
    all_y = datasets.made_up_children(all_x, 1)[:, 0]
    grid = np.linspace(_X_LIMITS[0], _X_LIMITS[1], 27)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, width_ax = axes
        _draw_true_line(data_ax, TRUE_SLOPE)
        width_ax.set(xlim=_X_LIMITS, xticks=data_ax.get_xticks(), xlabel=data_ax.get_xlabel())
        width_ax.set(ylim=(0, 17), yticks=range(0, 17, 4), ylabel="reach either side (inches)")
        width_ax.plot([], [], "-.", color=plotting.HELD_OUT, label="prediction band: one child")
        width_ax.plot([], [], color=plotting.FIT, label="confidence band: the average")
        width_ax.legend(loc="upper center")

    def draw_frame(axes: Sequence[Axes], n: int) -> None:
        data_ax, width_ax = axes
        x, y = all_x[:n], all_y[:n]
        fit = ols(x, y)
        proportions_inside, half_widths_at_mean = [], []
        for compute_interval, colour, linestyle, alpha in (
            (fit.prediction_interval, plotting.HELD_OUT, "-.", 0.15),
            (fit.confidence_interval, plotting.FIT, "-", 0.35),
        ):
            low, high = compute_interval(grid).T
            outline = np.append(grid, grid[::-1]), np.append(low, high[::-1])
            data_ax.fill(*outline, color=colour, alpha=alpha, linewidth=0)
            width_ax.plot(grid, (high - low) / 2, color=colour, linestyle=linestyle)
            low, high = compute_interval(x).T
            proportions_inside.append(np.mean((low <= y) & (y <= high)))
            low, high = compute_interval([x.mean()])[0]
            half_widths_at_mean.append((high - low) / 2)
        _draw_dots(data_ax, x, y, size=6 if n <= 60 else 3)
        outer, inner = proportions_inside
        data_ax.set_title(f"Points in the inner band {inner:.0%}, outer {outer:.0%}")
        outer, inner = half_widths_at_mean
        width_ax.plot([x.mean(), x.mean()], [outer, inner], "o", color=plotting.INK)
        width_ax.set_title(f"● At the mean of x: ± {inner:.1f} and ± {outer:.1f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        n=Slider.over(sample_sizes, value=30, label="children n"),
        alt="A narrow confidence band lies inside a wide prediction band, and both are narrowest "
        "at the mean of x. More data closes the inner band, while the outer stays wide.",
    )


def _load_thirty_children() -> tuple[np.ndarray, np.ndarray]:
    children = datasets.one_child_per_family().head(30)
    return children["midparentHeight"].to_numpy(), children["childHeight"].to_numpy()


def _simulate_slopes(n: int, sample_count: int, true_slope: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the fitted slope and its standard error for each synthetic sample of n children."""
    x = datasets.made_up_parents(n)
    fits = ols_many(x, datasets.made_up_children(x, sample_count, true_slope))
    return fits.weights[1], fits.standard_errors[1]


def _draw_dots(ax: Axes, x: np.ndarray, y: np.ndarray, size: float) -> None:
    """Draw points as very short segments with round caps, whose SVG is smaller than markers'."""
    plotting.draw_segments(
        ax, x, y, x + 1e-3, y, color=plotting.DATA, lw=size, solid_capstyle="round", snap=False
    )


def _draw_fitted_lines(ax: Axes, weights: np.ndarray) -> None:
    """Draw a thin line for each column of `weights`, which has shape (2, line_count)."""
    plotting.curves(ax, _X_LIMITS, basis.with_intercept(_X_LIMITS) @ weights, linewidth=0.9)


def _draw_true_line(ax: Axes, slope: float) -> None:
    figures.galton_axes(ax)
    plotting.truth(ax, _X_LIMITS, datasets.true_child_height(_X_LIMITS, slope), zorder=4)


def _draw_true_line_and_slope(axes: Sequence[Axes]) -> None:
    data_ax, histogram_ax = axes
    _draw_true_line(data_ax, TRUE_SLOPE)
    figures.set_up_histogram_axes(histogram_ax, "fitted slope", _SLOPE_LIMITS)
    plotting.truth(histogram_ax, [TRUE_SLOPE, TRUE_SLOPE], [0, _REFERENCE_LINE_TOP])
    text = f"true slope {TRUE_SLOPE}"
    plotting.label(histogram_ax, TRUE_SLOPE, _REFERENCE_LABEL_Y, text, plotting.TRUTH, ha="center")
