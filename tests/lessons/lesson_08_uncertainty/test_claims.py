"""Tests the claims that lesson 08 makes about sampling, on seeds that it does not use."""

import numpy as np
import pytest
from scipy import stats

from course_utils import datasets, ols
from course_utils.model import ols_many
from course_utils.resampling import bootstrap
from tests.lessons.lesson_08_uncertainty.sampling import approximate_proportion, compute_power

SAMPLE_COUNT = 10_000
NOMINAL_COVERAGE = approximate_proportion(0.95, SAMPLE_COUNT)
parametrize_seed = pytest.mark.parametrize("seed", [11, 12, 13])


def simulate_fits(n, seed, slope=0.64, sample_count=SAMPLE_COUNT, spread=1.8, noise=3.4):
    x = datasets.made_up_parents(n, spread)
    return ols_many(x, datasets.made_up_children(x, sample_count, slope, noise, seed))


def contains_value(intervals, value):
    return (intervals[..., 0] <= value) & (value <= intervals[..., 1])


def test_one_child_per_family_has_each_family_once():
    expected = sorted(set(datasets.galton()["family"]))
    assert sorted(datasets.one_child_per_family()["family"]) == expected


@parametrize_seed
def test_top_decile_regresses_half_way_to_the_mean_when_noise_is_half_the_variance(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(0, 8, SAMPLE_COUNT) + rng.normal(0, 8, (2, SAMPLE_COUNT))
    is_top = first > np.quantile(first, 0.9)
    assert second[is_top].mean() / first[is_top].mean() == pytest.approx(0.5, abs=0.06)
    assert second.std() == pytest.approx(first.std(), rel=0.04)


@parametrize_seed
@pytest.mark.parametrize(
    ("overrides", "divisor"), [({}, 1), ({"n": 120}, 2), ({"noise": 1.7}, 2), ({"spread": 3.6}, 2)]
)
def test_slopes_are_unbiased_and_match_the_standard_error_formula(seed, overrides, divisor):
    slopes = simulate_fits(**({"n": 30} | overrides), seed=seed).weights[1]
    expected = 3.4 / (np.sqrt(30) * 1.8) / divisor
    assert slopes.mean() == pytest.approx(0.64, abs=4 * expected / np.sqrt(SAMPLE_COUNT))
    assert slopes.std() == pytest.approx(expected, rel=0.03)


@parametrize_seed
def test_percentile_intervals_cover_with_many_rows_and_are_too_narrow_with_few(seed):
    coverage = {}
    for n in (10, 200):
        slopes = bootstrap(simulate_fits(n, seed, sample_count=1500), resamples=500, seed=seed)[1]
        coverage[n] = contains_value(np.quantile(slopes, [0.025, 0.975], axis=1).T, 0.64).mean()
    assert coverage[10] < 0.94
    assert coverage[200] == approximate_proportion(0.95, 1500)


@parametrize_seed
def test_under_the_null_hypothesis_t_has_students_distribution_and_p_is_uniform(seed):
    fits = simulate_fits(8, seed, slope=0)
    assert stats.kstest(fits.t_values[1], stats.t(6).cdf).pvalue > 1e-3
    assert stats.kstest(fits.t_values[1], "norm").pvalue < 1e-3
    assert stats.kstest(fits.p_values[1], "uniform").pvalue > 1e-3


@parametrize_seed
def test_power_is_below_half_with_thirty_children_and_80_percent_with_seventy(seed):
    assert compute_power(30, 0.64) < 0.5
    assert compute_power(70, 0.64) == pytest.approx(0.8, abs=0.02)
    for n in (30, 70):
        rejection_rate = np.mean(simulate_fits(n, seed).p_values[1] < 0.05)
        assert rejection_rate == approximate_proportion(compute_power(n, 0.64), SAMPLE_COUNT)


@parametrize_seed
def test_false_discovery_rate_is_half_if_one_hypothesis_in_ten_is_true(seed):
    false_positives = np.sum(simulate_fits(30, seed, slope=0, sample_count=9000).p_values[1] < 0.05)
    true_positives = np.sum(simulate_fits(30, seed + 100, sample_count=1000).p_values[1] < 0.05)
    assert false_positives / (false_positives + true_positives) == pytest.approx(0.5, abs=0.07)


@parametrize_seed
def test_random_features_give_a_large_r_squared_but_rarely_a_significant_f_test(seed):
    rng = np.random.default_rng(seed)
    fits = ols_many(rng.integers(1, 7, (12, 5)), rng.normal(size=(12, SAMPLE_COUNT)))
    assert fits.r2.mean() == pytest.approx(5 / 11, abs=0.01)
    assert np.mean(fits.f_p_value < 0.05) == approximate_proportion(0.05, SAMPLE_COUNT)
    assert np.mean(fits.r2 >= fits.r2[0]) == approximate_proportion(fits.f_p_value[0], SAMPLE_COUNT)


@parametrize_seed
@pytest.mark.parametrize("n", [5, 30, 100])
def test_intervals_cover_at_any_sample_size_and_agree_with_the_t_test(seed, n):
    fits = simulate_fits(n, seed)
    intervals = fits.weight_intervals()[1]
    assert contains_value(intervals, 0.64).mean() == NOMINAL_COVERAGE
    assert np.array_equal(contains_value(intervals, 0), fits.p_values[1] >= 0.05)
    replication_slopes = np.roll(fits.weights[1], 1)
    assert contains_value(intervals, replication_slopes).mean() < 0.92


@parametrize_seed
def test_each_band_covers_its_own_target_pointwise_but_not_simultaneously(seed):
    fits, x_new = simulate_fits(30, seed), np.array([60, 65, 69, 73, 78])
    confidence_band = fits.confidence_interval(x_new)
    covers_line = contains_value(confidence_band, datasets.true_child_height(x_new)[:, None])
    Y_new = datasets.made_up_children(x_new, SAMPLE_COUNT, seed=seed + 100)
    assert covers_line.mean(axis=1) == NOMINAL_COVERAGE
    assert covers_line.all(axis=0).mean() < 0.92
    assert contains_value(fits.prediction_interval(x_new), Y_new).mean(axis=1) == NOMINAL_COVERAGE
    assert contains_value(confidence_band, Y_new)[2].mean() < 0.35


@parametrize_seed
def test_skewed_errors_change_the_coverage_of_prediction_intervals_but_not_of_the_slope(seed):
    errors = np.random.default_rng(seed).exponential(size=(201, SAMPLE_COUNT)) - 1
    fits = ols_many(datasets.made_up_parents(200), errors[1:])
    assert contains_value(fits.weight_intervals()[1], 0).mean() == NOMINAL_COVERAGE
    assert contains_value(fits.prediction_interval([69], level=0.8), errors[0]).mean() > 0.87


def test_ignoring_galtons_families_understates_the_standard_error():
    galton = datasets.galton()
    fit = ols(galton["midparentHeight"], galton["childHeight"])
    clustered_error = bootstrap(fit, resamples=4000, clusters=galton["family"])[1].std()
    assert fit.standard_errors[1] < clustered_error < 1.25 * fit.standard_errors[1]


def test_interval_in_the_bug_hunt_is_narrower_than_half_an_inch():
    galton = datasets.galton()
    fit = ols(galton["midparentHeight"], galton["childHeight"])
    assert np.ptp(fit.confidence_interval([69])) < 0.5


def test_pooling_the_sexes_makes_the_prediction_band_overcover():
    galton = datasets.galton().assign(son=lambda rows: rows["gender"] == "male")
    X, y = galton[["midparentHeight"]], galton["childHeight"]
    pooled_fit = ols(X, y)
    assert stats.kurtosis(pooled_fit.residuals) < -0.5
    assert contains_value(pooled_fit.prediction_interval(X), y).mean() > 0.965
    X = galton[["midparentHeight", "son"]]
    coverage = contains_value(ols(X, y).prediction_interval(X), y).mean()
    assert coverage == pytest.approx(0.95, abs=0.012)
