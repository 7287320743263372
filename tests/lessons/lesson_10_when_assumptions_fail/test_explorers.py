"""Compares what lesson 10's explorers draw with statsmodels and SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from course_utils import datasets, explorers, ols
from course_utils.datasets.violations import LAYOUTS, VIOLATIONS
from course_utils.lessons.lesson_10_when_assumptions_fail.explorers import (
    REPAIRS,
    _compute_slope_intervals,
    _fit_with_repair,
)
from course_utils.plotting import BASIS, DATA, FIT, INK, TRUTH
from course_utils.resampling import bootstrap
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan


def fit_reference(x, y, repair="none"):
    X = sm.add_constant(x)
    if repair == "add x²":
        return sm.OLS(y, np.column_stack([X, (x - x.mean()) ** 2])).fit()
    if repair == "weighted rows":
        return sm.WLS(y, X, weights=x**-2).fit()
    return sm.OLS(y, X).fit()


def compute_reference_interval(x, y, repair):
    fit = fit_reference(x, y, repair)
    if repair == "robust errors":
        standard_error = fit.HC3_se[1]
    elif repair == "effective n":
        r = sm.tsa.acf(fit.resid, nlags=1)[1]
        standard_error = fit.bse[1] * np.sqrt((1 + r) / (1 - r))
    elif repair == "blocks":
        standard_error = bootstrap(ols(x, y), 200, block=10)[1].std(ddof=1)
    else:
        return fit.conf_int()[1]
    return stats.t.interval(0.95, fit.df_resid, fit.params[1], standard_error)


def compute_reference_intervals(x, Y, repair="none"):
    """Return the lower and upper bounds for each column of Y, fitting one column at a time."""
    return np.transpose([compute_reference_interval(x, y, repair) for y in Y.T])


def get_line_weights(ax, colour):
    """Return (w0, w1) for each straight line in the last mark of `colour`."""
    return [np.polyfit(*points.T, 1)[::-1] for points in split_at_nan(get_lines(ax, colour)[-1])]


def assert_coverage(percent, percent_error, is_covered):
    expected = [100 * is_covered.mean(), 100 * stats.sem(is_covered)]
    assert [percent, percent_error] == pytest.approx(expected, abs=0.051)


@pytest.mark.parametrize("repair", REPAIRS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_vectorised_intervals_match_separate_fits(layout, repair):
    for violation in VIOLATIONS:
        x, Y = datasets.broken_samples(violation, 0.7, layout, samples=3)
        actual = _compute_slope_intervals(x, _fit_with_repair(x, Y, repair), repair)
        assert_allclose(actual, compute_reference_intervals(x, Y, repair), atol=1e-9)


@pytest.mark.parametrize(
    ("violation", "strength", "layout", "repair"),
    [("fan", 0.1, "even", "none"), ("fan", 0.8, "lopsided", "weighted rows")],
)
def test_break_and_repair_draws_residuals_tests_and_intervals(violation, strength, layout, repair):
    x, Y = datasets.broken_samples(violation, strength, layout)
    figure = explorers.break_and_repair().figure(
        violation=violation, strength=strength, layout=layout, repair=repair
    )
    scatter_ax, order_ax, qq_ax, interval_ax = figure.axes

    fit = fit_reference(x, Y[:, 0], repair)
    e, ranks = fit.wresid * fit.resid.std() / fit.wresid.std(), np.arange(1, 101)
    assert_allclose(get_lines(scatter_ax, DATA), [np.column_stack([x, e])])
    assert_allclose(get_lines(order_ax, DATA), [np.column_stack([ranks, e])])
    quantiles = stats.norm.ppf((ranks - 0.5) / 100)
    assert_allclose(get_lines(qq_ax, DATA), [np.column_stack([quantiles, np.sort(e)])])

    p_value = het_breuschpagan(e, fit.model.exog)[1]
    decision = "alarm" if p_value < 0.05 else "no alarm"
    assert scatter_ax.get_title("left").endswith(f"\np = {p_value:.3f}: {decision}")
    # The null distribution of d, from independent errors projected onto the residual space.
    noise = np.random.default_rng(0).normal(size=(100, 20_000))
    null_d = durbin_watson(noise - fit.model.wexog @ np.linalg.pinv(fit.model.wexog) @ noise)
    p_value = np.mean(null_d <= durbin_watson(e))
    assert parse_numbers(order_ax.get_title("left")) == pytest.approx([p_value], abs=0.015)

    low, high = compute_reference_intervals(x, Y, repair)
    is_covered = (low < 1) & (high > 1)
    segments = np.column_stack([ranks[:60], low[:60], ranks[:60], high[:60]]).reshape(-1, 2, 2)
    assert_allclose(split_at_nan(get_lines(interval_ax, DATA)[-1]), segments[is_covered[:60]])
    assert_allclose(split_at_nan(get_lines(interval_ax, FIT)[-1]), segments[~is_covered[:60]])
    percent, percent_error, *summary = parse_numbers(interval_ax.get_title("left"))
    assert_coverage(percent, percent_error, is_covered)
    assert summary == pytest.approx([1000, np.mean(low + high) / 2, np.mean(high - low)], abs=0.005)


def test_break_and_repair_marks_an_interval_outside_the_axes_at_the_edge():
    x, Y = datasets.broken_samples("runs", layout="lopsided")
    low, high = compute_reference_intervals(x, Y[:, :60], "weighted rows")
    ax = explorers.break_and_repair().figure(violation="runs", repair="weighted rows").axes[3]
    bottom, top = ax.get_ylim()
    positions_by_marker = {line.get_marker(): set(line.get_xdata()) for line in ax.lines}
    assert set() < set(np.flatnonzero(low > top) + 1) <= positions_by_marker["^"]
    assert set() < set(np.flatnonzero(high < bottom) + 1) <= positions_by_marker["v"]


@pytest.mark.parametrize("rho", [0.8, -0.3])
def test_autocorrelated_errors_draws_the_fits_the_lag_plot_and_the_coverage(rho):
    x = np.linspace(0.5, 6, 100)
    Y = x[:, None] + datasets.errors_with_runs(rho)
    fits = [fit_reference(x, y) for y in Y.T[:21]]
    e = fits[0].resid
    explorer = explorers.autocorrelated_errors()
    series_ax, lag_ax = explorer.figure(rho=rho).axes
    assert_allclose(get_lines(series_ax, DATA), [np.column_stack([x, Y[:, 0]])])
    assert_allclose(get_line_weights(series_ax, TRUTH), [[0, 1]], atol=1e-9)
    assert_allclose(get_line_weights(series_ax, FIT), [fits[0].params])
    assert_allclose(get_line_weights(series_ax, BASIS), [fit.params for fit in fits[1:]])
    assert_allclose(get_lines(lag_ax, DATA), [np.column_stack([e[:-1], e[1:]])])

    all_fits = stats.linregress(x[:, None], Y, axis=0)
    low, high = stats.t.interval(0.95, 98, all_fits.slope, all_fits.stderr)
    percent, percent_error, mean_width, d = get_title_numbers(explorer, rho=rho)
    assert_coverage(percent, percent_error, (low < 1) & (high > 1))
    assert [mean_width, d] == [round(np.mean(high - low), 2), round(durbin_watson(e), 2)]


def fit_huber(x, y):
    """Return the (w0, w1) that minimise Huber's loss, jointly with the scale, for ε = 1.35."""

    def compute_loss(parameters):
        w0, w1, log_scale = parameters
        scale = np.exp(log_scale)
        return scale * np.sum(1 + 2 * special.huber(1.35, (y - w0 - w1 * x) / scale))

    return optimize.minimize(compute_loss, [0, 0, 0]).x[:2]


@pytest.mark.parametrize("wild", [(1, 12), (5, -5)])
def test_huber_against_least_squares_draws_both_fits(wild):
    points = np.vstack([np.column_stack(datasets.noisy_line(n=15)), wild])
    ols_weights, huber_weights = fit_reference(*points.T).params, fit_huber(*points.T)
    [ax] = explorers.huber_against_least_squares().figure(wild=wild).axes
    assert_allclose(np.vstack(get_lines(ax, DATA)), points)
    assert_allclose(get_line_weights(ax, TRUTH), [[1, 2]])
    assert_allclose(get_line_weights(ax, FIT), [ols_weights])
    assert_allclose(get_line_weights(ax, INK), [huber_weights], atol=1e-3)
    expected = [ols_weights[1], huber_weights[1]]
    assert parse_numbers(ax.get_title("left")) == pytest.approx(expected, abs=0.006)


def test_huber_resists_an_outlier_in_y_but_not_one_with_high_leverage():
    explorer = explorers.huber_against_least_squares()
    ols_slope, huber_slope = get_title_numbers(explorer, wild=(1, 12))
    assert abs(huber_slope - 2) < 0.3
    assert abs(ols_slope - 2) > 1
    assert max(get_title_numbers(explorer, wild=(5, -5))) < 0


@pytest.mark.parametrize("strength", [1, 0.3])
def test_omitted_variable_draws_a_biased_fit_and_unchanged_residuals(strength):
    x, Y = datasets.broken_samples("omitted variable", strength=0)
    unbiased_fit = fit_reference(x, Y[:, 0])
    y = Y[:, 0] + 0.5 * strength * (x - x.mean())
    fit = fit_reference(x, y)
    explorer = explorers.omitted_variable()
    data_ax, residual_ax = explorer.figure(strength=strength).axes
    assert_allclose(get_lines(data_ax, DATA), [np.column_stack([x, y])])
    assert_allclose(get_line_weights(data_ax, TRUTH), [[0, 1]], atol=1e-9)
    assert_allclose(get_line_weights(data_ax, FIT), [fit.params])
    assert_allclose(get_lines(residual_ax, DATA), [np.column_stack([x, unbiased_fit.resid])])
    expected = [1, *fit.conf_int()[1], fit.rsquared]
    assert get_title_numbers(explorer, strength=strength) == pytest.approx(expected, abs=0.005)
