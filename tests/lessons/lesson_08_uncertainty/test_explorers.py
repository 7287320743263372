"""Compares what lesson 08's explorers draw with SciPy, statsmodels and exact distributions."""

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.colors import same_color
from numpy.testing import assert_allclose
from scipy import stats

from course_utils import datasets, explorers
from course_utils.plotting import BASIS, DATA, FIT, HELD_OUT, INK, TRUTH
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan
from tests.lessons.lesson_08_uncertainty.sampling import approximate_proportion, compute_power


@pytest.fixture(scope="module")
def thirty_children():
    return datasets.one_child_per_family()[["midparentHeight", "childHeight"]].to_numpy()[:30].T


def regress_columns(x, Y):
    return stats.linregress(x[:, None], Y, axis=0)


def get_dots(ax):
    """Return the (n, 2) coordinates of the last set of dots, which are very short segments."""
    return np.array(split_at_nan(get_lines(ax, DATA)[-1]))[:, 0]


def assert_lines(ax, colour, intercepts, slopes):
    """Assert that the one mark of `colour` consists of these straight lines."""
    [mark] = get_lines(ax, colour)
    actual = [np.polyfit(*points.T, 1) for points in split_at_nan(mark)]
    assert_allclose(actual, np.column_stack([slopes, intercepts]), atol=1e-8)


def assert_histogram(ax, values, highlighted=None):
    """Assert that the bars are proportional to the counts of `values`, and of those highlighted."""
    layers = [(values, BASIS)]
    if highlighted is not None:
        layers.append((values[highlighted], FIT))
    for polygon, (layer_values, colour) in zip(ax.patches, layers, strict=True):
        vertices = polygon.get_xy()[:-1]  # the last one closes the polygon
        edges, heights = vertices[::2, 0], vertices[1:-1:2, 1]
        edges = edges + np.linspace(-1e-9, 1e-9, len(edges))  # the outer edges may equal a value
        all_counts, counts = np.histogram(values, edges)[0], np.histogram(layer_values, edges)[0]
        assert_allclose(heights * max(all_counts.max(), 8), counts)
        assert counts.sum() >= 0.99 * len(layer_values)
        assert same_color(polygon.get_facecolor(), colour)


@pytest.mark.parametrize(("chosen", "axis", "height"), [("parents", 0, 1.5), ("children", 1, -1)])
def test_two_regression_lines_draws_both_fits_and_the_mean_of_the_strip(chosen, axis, height):
    z = stats.zscore(datasets.galton()[["midparentHeight", "childHeight"]].to_numpy())
    r = stats.pearsonr(*z.T).statistic
    means = z[abs(z[:, axis] - height) <= 0.4].mean(axis=0)
    [ax] = explorers.two_regression_lines().figure(height=height, chosen=chosen).axes
    assert_allclose(get_lines(ax, DATA), [z])
    child_from_parents, parents_from_child = get_lines(ax, FIT)
    assert_allclose(child_from_parents[:, 1], r * child_from_parents[:, 0])
    assert_allclose(parents_from_child[:, 0], r * parents_from_child[:, 1])
    [strip] = ax.patches
    assert_allclose(np.unique(strip.get_xy()[:, axis]), [height - 0.4, height + 0.4])
    assert_allclose(get_lines(ax, INK)[-1], [means])
    assert parse_numbers(ax.get_title("left")) == means[[axis, 1 - axis]].round(1).tolist()


@pytest.mark.parametrize("chosen", ["parents", "children"])
def test_two_regression_lines_shows_regression_to_the_mean_in_either_generation(chosen):
    explorer = explorers.two_regression_lines()
    for height in (-2, -1.5, -1, 1, 1.5, 2):
        chosen_mean, other_mean = get_title_numbers(explorer, height=height, chosen=chosen)
        assert chosen_mean == pytest.approx(height, abs=0.4)
        assert 0 < other_mean / chosen_mean < 1


@pytest.mark.parametrize("samples", [3, 1000])
def test_sample_after_sample_draws_the_latest_fits_and_all_slopes(thirty_children, samples):
    x, _ = thirty_children
    Y = datasets.made_up_children(x, 1000)[:, :samples]
    fits = regress_columns(x, Y)
    explorer = explorers.sample_after_sample()
    data_ax, histogram_ax = explorer.figure(samples=samples).axes
    assert_lines(data_ax, TRUTH, 22.6, 0.64)
    assert_lines(data_ax, BASIS, fits.intercept[-40:], fits.slope[-40:])
    assert_lines(data_ax, FIT, fits.intercept[-1], fits.slope[-1])
    assert_allclose(get_dots(data_ax), np.column_stack([x, Y[:, -1]]))
    assert_histogram(histogram_ax, fits.slope)
    assert_allclose(get_lines(histogram_ax, TRUTH)[0][:, 0], 0.64)
    assert_allclose(get_lines(histogram_ax, FIT)[0][:, 0], fits.slope[-1])
    expected = [samples, fits.slope[-1], fits.slope.mean(), fits.slope.std()]
    assert get_title_numbers(explorer, samples=samples) == pytest.approx(expected, abs=0.005)


def test_sample_after_sample_converges_to_the_true_slope_and_standard_error(thirty_children):
    x, _ = thirty_children
    *_, mean, standard_deviation = get_title_numbers(explorers.sample_after_sample(), samples=1000)
    assert mean == pytest.approx(0.64, abs=0.04)
    assert standard_deviation == pytest.approx(3.4 / np.sqrt(30 * x.var()), rel=0.08)


@pytest.mark.parametrize("name", ["sample_after_sample", "flat_world"])
def test_sample_count_has_a_play_button(name):
    assert getattr(explorers, name)().controls["samples"].get_spec()["play"] > 0


@pytest.mark.parametrize(("n", "noise", "spread"), [(30, 3.4, 1.8), (120, 4, 0.6), (10, 2, 2.2)])
def test_steadier_slope_draws_slopes_that_match_the_standard_error_formula(n, noise, spread):
    x = datasets.made_up_parents(n, spread)
    Y = datasets.made_up_children(x, 1000, noise=noise)
    fits = regress_columns(x, Y)
    data_ax, histogram_ax = explorers.steadier_slope().figure(n=n, noise=noise, spread=spread).axes
    assert_allclose(get_dots(data_ax), np.column_stack([x, Y[:, 0]]))
    assert_lines(data_ax, BASIS, fits.intercept[:25], fits.slope[:25])
    assert_histogram(histogram_ax, fits.slope)
    sample_count, standard_deviation = parse_numbers(histogram_ax.get_title("left"))
    assert (sample_count, standard_deviation) == (1000, round(fits.slope.std(), 2))
    assert standard_deviation == pytest.approx(noise / (np.sqrt(n) * spread), rel=0.08)


@pytest.mark.parametrize("resamples", [2, 200])
def test_resample_after_resample_draws_the_latest_resample(thirty_children, resamples):
    x, y = thirty_children
    indices = np.random.default_rng(0).integers(30, size=(resamples, 30))
    fits = stats.linregress(x[indices], y[indices], axis=1)
    explorer = explorers.resample_after_resample()
    data_ax, histogram_ax = explorer.figure(resamples=resamples).axes

    assert_allclose(get_lines(data_ax, DATA)[0], np.column_stack([x, y]))
    drawn_rows = []
    for dots in data_ax.lines[1:-1]:  # a dot's area is proportional to its row's count
        count = round((dots.get_linewidth() / 7) ** 2)
        drawn_rows += count * [segment[0].tolist() for segment in split_at_nan(dots.get_xydata())]
    assert sorted(drawn_rows) == sorted(np.column_stack([x, y])[indices[-1]].tolist())
    assert_lines(data_ax, FIT, fits.intercept[-1], fits.slope[-1])

    assert_histogram(histogram_ax, fits.slope)
    observed_slope = stats.linregress(x, y).slope
    assert_allclose(get_lines(histogram_ax, INK)[0][:2, 0], observed_slope)
    assert parse_numbers(histogram_ax.texts[0].get_text()) == [round(observed_slope, 2)]
    expected = [resamples, fits.slope[-1], fits.slope.std()]
    assert get_title_numbers(explorer, resamples=resamples) == pytest.approx(expected, abs=0.005)


def test_resample_after_resample_converges_to_scipys_standard_error(thirty_children):
    expected = stats.bootstrap(
        tuple(thirty_children),
        lambda x, y: np.polyfit(x, y, 1)[0],
        paired=True,
        n_resamples=2000,
        method="percentile",
        rng=1,
    ).standard_error
    actual = get_title_numbers(explorers.resample_after_resample(), resamples=1000)[-1]
    assert actual == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize("samples", [3, 1000])
def test_flat_world_counts_the_t_values_as_extreme_as_the_observed_one(thirty_children, samples):
    x, y = thirty_children
    observed = stats.linregress(x, y)
    observed_t = observed.slope / observed.stderr
    Y = datasets.made_up_children(x, 1000, slope=0)[:, :samples]
    fits = regress_columns(x, Y)
    t, is_extreme = fits.slope / fits.stderr, fits.pvalue <= observed.pvalue
    explorer = explorers.flat_world()
    data_ax, histogram_ax = explorer.figure(samples=samples).axes
    assert_lines(data_ax, TRUTH, 22.6 + 0.64 * 69, 0)
    assert_lines(data_ax, FIT, fits.intercept[-1], fits.slope[-1])
    assert_allclose(get_dots(data_ax), np.column_stack([x, Y[:, -1]]))
    assert_histogram(histogram_ax, t, is_extreme)
    thresholds = [segment[0, 0] for segment in split_at_nan(get_lines(histogram_ax, INK)[0])]
    assert_allclose(thresholds, [-observed_t, observed_t])
    assert parse_numbers(histogram_ax.texts[0].get_text()) == [round(observed_t, 2)]
    expected = [samples, round(t[-1], 2), is_extreme.sum(), samples]
    assert get_title_numbers(explorer, samples=samples) == expected
    assert is_extreme.mean() == approximate_proportion(observed.pvalue, samples)


@pytest.mark.parametrize(("n", "slope"), [(10, 0), (150, 0), (30, 0.64), (70, 0.64), (20, 0.96)])
def test_many_p_values_draws_the_p_values_and_reports_the_power(n, slope):
    x = datasets.made_up_parents(n)
    p_values = regress_columns(x, datasets.made_up_children(x, 2000, slope)).pvalue
    is_significant = p_values < 0.05
    [ax] = explorers.many_p_values().figure(n=n, slope=slope).axes
    assert_histogram(ax, p_values, is_significant)
    alpha, percent, percent_error = parse_numbers(ax.get_title("left"))
    assert alpha == 0.05
    assert [percent, percent_error] == pytest.approx(
        [100 * is_significant.mean(), 100 * stats.sem(is_significant)], abs=0.051
    )
    assert percent / 100 == approximate_proportion(compute_power(n, slope), 2000)


@pytest.mark.parametrize(
    ("n", "reach", "batch"), [(5, 2, 1), (5, 3.2, 20), (30, 1, 7), (30, 2, 1), (100, 2, 1)]
)
def test_hundred_intervals_draws_one_batch_and_reports_students_coverage(n, reach, batch):
    x = datasets.made_up_parents(n)
    fits = regress_columns(x, datasets.made_up_children(x, 10_000))
    low, high = fits.slope - reach * fits.stderr, fits.slope + reach * fits.stderr
    is_covered = (low <= 0.64) & (high >= 0.64)
    positions = np.tile(np.arange(1, 101), 100)
    segments = np.column_stack([positions, low, positions, high]).reshape(-1, 2, 2)
    in_batch = np.arange(10_000) // 100 == batch - 1

    [ax] = explorers.hundred_intervals().figure(n=n, reach=reach, batch=batch).axes
    [hits], [misses, crosses] = get_lines(ax, BASIS), get_lines(ax, FIT)
    assert_allclose(split_at_nan(hits), segments[in_batch & is_covered])
    assert_allclose(split_at_nan(misses), segments[in_batch & ~is_covered])
    assert_allclose(crosses[:, 0], positions[in_batch & ~is_covered])
    assert_lines(ax, TRUTH, 0.64, 0)

    hit_count, batch_size, sample_count, percent, _ = parse_numbers(ax.get_title("left"))
    assert (hit_count, batch_size, sample_count) == (is_covered[in_batch].sum(), 100, 10_000)
    assert percent == pytest.approx(100 * is_covered.mean(), abs=0.051)
    exact_coverage = 1 - 2 * stats.t.sf(reach, n - 2)
    assert percent / 100 == approximate_proportion(exact_coverage, 10_000)
    assert hit_count / 100 == approximate_proportion(exact_coverage, 100)


@pytest.mark.parametrize("n", [30, 15])
def test_two_bands_draws_statsmodels_intervals(n):
    data_ax, width_ax = explorers.two_bands().figure(n=n).axes
    x, y = get_dots(data_ax).T
    assert len(x) == n
    fit = sm.OLS(y, np.vander(x, 2)).fit()

    def compute_bounds(x_new, is_prediction):
        return fit.get_prediction(np.vander(x_new, 2)).conf_int(obs=is_prediction).T

    percents_inside, min_half_widths = [], []
    for band, colour in zip(data_ax.patches, (HELD_OUT, FIT), strict=True):
        is_prediction = colour == HELD_OUT
        grid, half_widths = get_lines(width_ax, colour)[-1].T
        low, high = compute_bounds(grid, is_prediction)
        assert_allclose(half_widths, (high - low) / 2)
        lower_edge, upper_edge = np.split(band.get_xy()[:-1], 2)
        assert_allclose(lower_edge, np.column_stack([grid, low]))
        assert_allclose(upper_edge[::-1], np.column_stack([grid, high]))
        low, high = compute_bounds(x, is_prediction)
        percents_inside.append(round(100 * np.mean((low <= y) & (y <= high))))
        min_half_widths.append(np.ptp(compute_bounds([x.mean()], is_prediction)) / 2)
        assert min_half_widths[-1] <= half_widths.min()

    assert_allclose(get_lines(width_ax, INK), [np.column_stack([[x.mean()] * 2, min_half_widths])])
    assert parse_numbers(data_ax.get_title("left")) == percents_inside[::-1]
    assert parse_numbers(width_ax.get_title("left")) == np.round(min_half_widths[::-1], 1).tolist()


def test_two_bands_shows_that_more_data_shrinks_only_the_confidence_band():
    title_numbers = get_title_numbers(explorers.two_bands(), n=500)
    inner_percent, outer_percent, inner_half_width, outer_half_width = title_numbers
    assert inner_percent < 15
    assert outer_percent / 100 == approximate_proportion(0.95, 500)
    assert outer_half_width == pytest.approx(1.96 * 3.4, rel=0.1)
    assert inner_half_width == pytest.approx(outer_half_width / np.sqrt(501), abs=0.05)
