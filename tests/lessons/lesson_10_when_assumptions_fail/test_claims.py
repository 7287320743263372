"""Tests the claims that lesson 10 makes about violated assumptions, on other seeds."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import HuberRegressor

from course_utils import basis, datasets, diagnostics, ols
from course_utils.datasets.violations import LAYOUTS
from course_utils.lessons.lesson_10_when_assumptions_fail.explorers import (
    REPAIRS,
    _compute_slope_intervals,
    _fit_with_repair,
)
from course_utils.model import ols_many
from course_utils.resampling import bootstrap

parametrize_seed = pytest.mark.parametrize("seed", [11, 12, 13])


def compute_intervals(x, Y, repair="none"):
    return _compute_slope_intervals(x, _fit_with_repair(x, Y, repair), repair)


def compute_coverage(low, high):
    return np.mean((low < 1) & (high > 1))


def simulate_coverage(violation, layout, repair, seed, strength=1):
    x, Y = datasets.broken_samples(violation, strength, layout, samples=3000, seed=seed)
    return compute_coverage(*compute_intervals(x, Y, repair))


@parametrize_seed
@pytest.mark.parametrize(
    ("violation", "layout", "repair", "minimum", "maximum"),
    [
        ("fan", "even", "none", 0.91, 0.95),
        ("fan", "lopsided", "none", 0.33, 0.42),
        ("fan", "lopsided", "robust errors", 0.86, 0.92),
        ("fan", "lopsided", "weighted rows", 0.935, 0.965),
        ("runs", "even", "none", 0.44, 0.53),
        ("runs", "shuffled", "none", 0.88, 1),
        ("runs", "even", "robust errors", 0.43, 0.53),
        ("runs", "even", "effective n", 0.85, 0.92),
        ("runs", "shuffled", "effective n", 0.99, 1),
        ("runs", "even", "blocks", 0.78, 0.87),
        *[("skew", layout, "none", 0.93, 0.97) for layout in LAYOUTS],
        *[("heavy tails", layout, "none", 0.93, 0.97) for layout in LAYOUTS],
        ("curve", "even", "none", 0.95, 1),
        ("curve", "lopsided", "none", 0, 0.02),
        ("curve", "lopsided", "add x²", 0.935, 0.965),
        *[("omitted variable", "even", repair, 0, 0.03) for repair in REPAIRS],
    ],
)
def test_coverage_is_in_the_stated_range(violation, layout, repair, minimum, maximum, seed):
    assert minimum <= simulate_coverage(violation, layout, repair, seed) <= maximum


@parametrize_seed
def test_weighting_covers_an_omitted_variable_more_often_only_by_being_wide(seed):
    x, Y = datasets.broken_samples("omitted variable", 1, "lopsided", seed=seed)
    low, high = compute_intervals(x, Y, "weighted rows")
    unweighted_low, unweighted_high = compute_intervals(x, Y)
    assert 0.5 < compute_coverage(low, high) < 0.75
    assert np.mean(high - low) > 5 * np.mean(unweighted_high - unweighted_low)
    assert np.mean(low + high) / 2 == pytest.approx(1.5, abs=0.15)


@parametrize_seed
@pytest.mark.parametrize("layout", LAYOUTS)
def test_fan_makes_prediction_intervals_overcover_at_small_x_and_undercover_at_large_x(
    layout, seed
):
    x, Y = datasets.broken_samples("fan", 1, layout, seed=seed)
    x_new = np.array([x.min(), x.max()])
    spread = x_new / np.sqrt(np.mean(x**2))
    y_new = np.random.default_rng(seed + 100).normal(x_new, spread, size=(1000, 2))
    low, high = ols_many(x, Y).prediction_interval(x_new).T
    coverage_at_min_x, coverage_at_max_x = np.mean((low < y_new) & (y_new < high), axis=0)
    assert coverage_at_min_x > 0.99
    assert coverage_at_max_x < 0.85


def test_engels_slope_without_the_richest_household_is_only_in_the_robust_interval():
    budgets = datasets.engel().sort_values("income")
    X, y = sm.add_constant(budgets["income"].to_numpy()), budgets["foodexp"].to_numpy()
    reduced_fit = sm.OLS(y[:-1], X[:-1]).fit()
    classical_high = sm.OLS(y, X).fit().conf_int()[1, 1]
    robust_high = sm.OLS(y, X).fit(cov_type="HC3").conf_int()[1, 1]
    assert classical_high < reduced_fit.params[1] < robust_high
    assert reduced_fit.HC3_se[1] / reduced_fit.bse[1] == pytest.approx(2, abs=0.3)


@parametrize_seed
@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_a_violation_coverage_is_nominal_unless_rows_are_weighted(layout, seed):
    assert simulate_coverage("fan", layout, "none", seed, strength=0) == pytest.approx(
        0.95, abs=0.015
    )
    assert simulate_coverage("fan", layout, "weighted rows", seed, strength=0) < 0.9


@parametrize_seed
@pytest.mark.parametrize("violation", ["fan", "runs", "skew", "heavy tails"])
def test_slope_stays_unbiased(violation, seed):
    slopes = ols_many(*datasets.broken_samples(violation, 1, "lopsided", seed=seed)).weights[1]
    assert abs(slopes.mean() - 1) < 3.5 * stats.sem(slopes)


@parametrize_seed
def test_fan_quadruples_the_slopes_standard_deviation_and_weighting_restores_it(seed):
    x, Y = datasets.broken_samples("fan", 1, "lopsided", seed=seed)
    fits, weighted_fits = ols_many(x, Y), ols_many(x, Y, sample_weight=x**-2)
    assert 3.5 < fits.weights[1].std() / fits.standard_errors[1].mean() < 4.5
    assert 3.3 < fits.weights[1].std() / weighted_fits.weights[1].std() < 4.5


@parametrize_seed
def test_breusch_pagan_misses_a_harmful_fan_and_detects_a_harmless_one(seed):
    x, Y = datasets.broken_samples("fan", 0.5, "lopsided", n=20, seed=seed)
    is_undetected = diagnostics.breusch_pagan(ols_many(x, Y)).p_value > 0.05
    low, high = compute_intervals(x, Y[:, is_undetected])
    assert is_undetected.mean() > 0.65
    assert compute_coverage(low, high) < 0.8
    even_fits = ols_many(*datasets.broken_samples("fan", 1, "even", seed=seed))
    assert np.mean(diagnostics.breusch_pagan(even_fits).p_value < 0.05) > 0.95


@parametrize_seed
@pytest.mark.parametrize("rho", [-0.5, 0, 0.8])
def test_errors_with_runs_have_the_stated_correlation_and_variance(rho, seed):
    errors = datasets.errors_with_runs(rho, seed=seed)
    assert np.mean(errors[1:] * errors[:-1]) == pytest.approx(rho, abs=0.03)
    assert errors[[0, -1]].var(axis=1) == pytest.approx([1, 1], abs=0.15)


@parametrize_seed
def test_null_distribution_of_durbin_watson_depends_on_n(seed):
    small_sample, large_sample = (
        diagnostics.durbin_watson(ols_many(*datasets.broken_samples("runs", 0, n=n, seed=seed)))
        for n in (15, 2000)
    )
    assert np.mean(abs(small_sample.statistic - 2) > 0.5) > 0.25
    assert np.mean(large_sample.statistic < 1.85) < 0.005


@parametrize_seed
def test_shuffling_hides_the_autocorrelation_in_co2(seed):
    co2 = datasets.co2().dropna()
    t, y = co2["year"].to_numpy(), co2["co2"].to_numpy()
    train = np.random.default_rng(seed).permutation(len(t))[: 3 * len(t) // 4]
    shuffled_d, sorted_d = (
        diagnostics.durbin_watson(ols(t[rows], y[rows])).statistic
        for rows in (train, np.sort(train))
    )
    assert abs(shuffled_d - 2) < 0.2
    assert sorted_d < 0.2


@parametrize_seed
def test_longer_blocks_keep_raising_the_standard_error_for_co2(seed):
    co2 = datasets.co2().dropna()
    t = co2["year"].to_numpy() - 1980
    X = np.column_stack([t, t**2, basis.fourier(t, 1, 2, intercept=False)])
    fit = ols(X, co2["co2"].to_numpy())
    standard_errors = [
        bootstrap(fit, 300, block=block, seed=seed)[1].std() for block in (1, 13, 52, 260)
    ]
    assert np.all(np.diff(np.log(standard_errors)) > np.log(1.5))


@parametrize_seed
@pytest.mark.parametrize(
    ("features", "ratio"), [(["midparentHeight"], 1.1), (["midparentHeight", "son"], 1.3)]
)
def test_resampling_galtons_families_agrees_with_clustered_standard_errors(features, ratio, seed):
    galton = datasets.galton().assign(son=lambda rows: 1.0 * (rows["gender"] == "male"))
    X, y = galton[features], galton["childHeight"]
    groups = {"groups": galton["family"].factorize()[0]}
    expected = sm.OLS(y, sm.add_constant(X)).fit(cov_type="cluster", cov_kwds=groups).bse.iloc[1]
    fit = ols(X, y)
    actual = bootstrap(fit, 2000, clusters=galton["family"], seed=seed)[1].std()
    assert actual == pytest.approx(expected, rel=0.07)
    assert actual / fit.standard_errors[1] == pytest.approx(ratio, abs=0.08)


@parametrize_seed
def test_skew_makes_a_prediction_interval_miss_on_one_side(seed):
    x, Y = datasets.broken_samples("skew", samples=4000, seed=seed)
    y_new = datasets.broken_samples("skew", samples=4000, seed=seed + 100)[1][50]
    low, high = ols_many(x, Y).prediction_interval([x[50]])[0].T
    assert np.mean(y_new < low) < 0.002
    assert 0.03 < np.mean(y_new > high) < 0.06


@parametrize_seed
@pytest.mark.parametrize(("strength", "minimum", "maximum"), [(0, 0.95, 1.25), (1, 0.25, 0.6)])
def test_huber_is_nearly_as_efficient_on_normal_errors_and_more_so_on_heavy_tails(
    strength, minimum, maximum, seed
):
    x, Y = datasets.broken_samples("heavy tails", strength, samples=100, seed=seed)
    huber_slopes = [HuberRegressor(alpha=0).fit(x[:, None], y).coef_[0] for y in Y.T]
    assert minimum < np.std(huber_slopes) / np.polyfit(x, Y, 1)[0].std() < maximum


@parametrize_seed
@pytest.mark.parametrize("repair", REPAIRS)
def test_omitted_variable_biases_the_slope_and_changes_no_residual(repair, seed):
    unbiased, biased = (
        _fit_with_repair(
            *datasets.broken_samples("omitted variable", strength, samples=5, seed=seed), repair
        )
        for strength in (0, 1)
    )
    np.testing.assert_allclose(biased.residuals, unbiased.residuals, atol=1e-10)
    np.testing.assert_allclose(biased.weights[1] - unbiased.weights[1], 0.5)


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [(("fans",), "violation"), (("fan", 2), "strength"), (("fan", 1, "odd"), "layout")],
)
def test_broken_samples_rejects_invalid_arguments(arguments, parameter):
    with pytest.raises(ValueError, match=parameter):
        datasets.broken_samples(*arguments)
