"""Tests the claims that lesson 05 makes about residuals, leverage and influence."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from course_utils import datasets, ols, plots
from course_utils.datasets.violations import FLAWS

SEEDS = range(100, 200)


def compute_residuals(x, y, degree=1):
    return y - np.polyval(np.polyfit(x, y, degree), x)


def test_residual_sum_of_squares_is_at_most_that_of_errors_and_sigma_squared_is_unbiased():
    variances = []
    for seed in range(100, 1100):
        x, y = datasets.noisy_line(5, noise=1, seed=seed)
        assert np.sum(compute_residuals(x, y) ** 2) <= np.sum((y - 1 - 2 * x) ** 2)
        variances.append(ols(x, y).sigma ** 2)
    assert np.mean(variances) == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("flaw", FLAWS)
def test_residuals_are_uncorrelated_with_fitted_values_but_correlated_with_y(flaw):
    x, y = datasets.flawed_line(flaw, seed=100)
    fit = ols(x, y)
    assert np.polyfit(fit.fitted, fit.residuals, 1) == pytest.approx([0, 0], abs=1e-10)
    assert np.corrcoef(y, fit.residuals)[0, 1] == pytest.approx(np.sqrt(1 - fit.r2))


@pytest.mark.parametrize(
    ("distribution", "expected_signs"), [("laplace", [-1, 1]), ("exponential", [1, 1])]
)
@pytest.mark.parametrize("seed", SEEDS[:5])
def test_qq_plot_ends_distinguish_heavy_tails_from_skew(distribution, expected_signs, seed):
    ax = plots.axes()
    plots.qq_plot(ax, getattr(np.random.default_rng(seed), distribution)(size=300))
    points, reference_line = ax.lines
    deviations = points.get_ydata()[[0, -1]] - reference_line.get_ydata()
    assert np.sign(deviations).tolist() == expected_signs


def test_bimodal_x_makes_y_non_normal_but_not_the_residuals():
    p_values = []
    for rng in map(np.random.default_rng, SEEDS):
        x = np.append(rng.uniform(0, 2, 150), rng.uniform(8, 10, 150))
        y = 5 + x + rng.normal(0, 1, 300)
        p_values.append([stats.shapiro(y).pvalue, stats.shapiro(compute_residuals(x, y)).pvalue])
    y_rejection_rate, residual_rejection_rate = np.mean(np.array(p_values) < 0.05, axis=0)
    assert y_rejection_rate == 1
    assert residual_rejection_rate < 0.12


def detect_flaws(flaw, strength):
    """Return the flaws whose statistic, as a median over SEEDS, exceeds its threshold."""
    thresholds = {"curve": 0.3, "fan": 0.3, "heavy tails": 0.7, "runs": 0.3, "outlier": 3.7}
    statistics = {name: [] for name in FLAWS}
    for seed in SEEDS:
        x, y = datasets.flawed_line(flaw, strength, seed=seed)
        e = compute_residuals(x, y)
        statistics["curve"].append(np.corrcoef((x - 5) ** 2, e)[0, 1])
        statistics["fan"].append(np.corrcoef(x, abs(e))[0, 1])
        statistics["heavy tails"].append(stats.kurtosis(e))
        statistics["runs"].append(np.corrcoef(e[1:], e[:-1])[0, 1])
        statistics["outlier"].append(e.max() / e.std())
    return {name for name in FLAWS if np.median(statistics[name]) > thresholds[name]}


@pytest.mark.parametrize(
    ("flaw", "expected"),
    [
        ("curve", {"curve"}),
        ("fan", {"fan", "heavy tails"}),
        ("heavy tails", {"heavy tails"}),
        ("runs", {"runs"}),
        ("outlier", {"outlier", "heavy tails"}),
    ],
)
def test_each_flaw_is_detectable_and_a_fan_also_raises_kurtosis(flaw, expected):
    assert detect_flaws(flaw, strength=0) == set()
    assert detect_flaws(flaw, strength=1) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["wobble"], r"\bflaw\b.*'wobble'"), (["fan", 2], "strength"), (["fan", 1, 2], r"^n\b.*2")],
)
def test_flawed_line_rejects_invalid_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        datasets.flawed_line(*arguments)


def test_leverage_is_the_derivative_of_a_prediction_by_its_own_target():
    rng = np.random.default_rng(100)
    X, y = rng.normal(size=(12, 3)), rng.normal(size=12)
    fit = ols(X, y)
    changes = [ols(X, y + np.eye(12)[i]).fitted[i] - fit.fitted[i] for i in range(12)]
    assert changes == pytest.approx(fit.leverage)
    assert np.mean(changes) == pytest.approx(4 / 12)


def test_most_influential_point_in_the_quiz_figure_has_a_small_residual():
    ax = plots.axes()
    plots.three_odd_points(ax)
    x, y = ax.lines[0].get_data()
    influence = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    p_index, r_index = len(x) - 3, len(x) - 1
    assert abs(influence.resid).argmax() == p_index
    assert influence.cooks_distance[0].argmax() == r_index
    assert abs(influence.resid[r_index]) < abs(influence.resid[p_index]) / 3


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("log", [False, True])
def test_quadratic_term_removes_curvature_in_cars_and_log_removes_heteroscedasticity(degree, log):
    cars = datasets.auto()
    y = np.log(cars["mpg"].to_numpy()) if log else cars["mpg"].to_numpy()
    e = compute_residuals(cars["horsepower"].to_numpy(), y, degree)
    y_hat = y - e
    assert (np.corrcoef(stats.zscore(y_hat) ** 2, e)[0, 1] > 0.2) == (degree == 1)
    lowest_third, _, highest_third = np.array_split(e[np.argsort(y_hat)], 3)
    assert (highest_third.std() / lowest_third.std() > 1.3) == (not log)
    assert cars["year"].is_monotonic_increasing
    assert np.corrcoef(cars["year"], e)[0, 1] > 0.4
