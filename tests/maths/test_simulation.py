"""Intervals and p-values are calibrated, and fits have their theoretical invariances."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from course_utils import basis, diagnostics, ols, solvers
from course_utils.model import ols_many
from tests.maths.references import generate_data

deterministic = settings(derandomize=True, database=None, deadline=None, max_examples=60)
problems = st.builds(generate_data, st.integers(10, 80), st.integers(1, 5), st.integers(0, 10**6))
INVARIANT_STATISTICS = ["r2", "f_value", "leverage", "studentized_residuals", "cooks_distance"]


def assert_frequency(events, expected):
    """Assert that the mean along the last axis is within four standard errors of `expected`."""
    tolerance = 4 * np.sqrt(expected * (1 - expected) / events.shape[-1])
    assert_allclose(events.mean(axis=-1), expected, atol=tolerance, rtol=0)


def is_inside(intervals, truth):
    return (intervals[..., 0] <= truth) & (truth <= intervals[..., 1])


def assert_same_statistics(first, second):
    for name in INVARIANT_STATISTICS:
        assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-6, atol=1e-7)
    for robust in (False, True):
        t = [fit.table(robust=robust).t.to_numpy()[1:] for fit in (first, second)]
        assert_allclose(*t, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("weighted", [False, True])
def test_95_percent_intervals_cover_95_percent(weighted):
    rng, (X, _), w, m = (
        np.random.default_rng(0),
        generate_data(8, 2),
        np.array([[1], [2], [0]]),
        20_000,
    )
    weight = rng.uniform(0.1, 10, 8) if weighted else np.ones(8)
    Y = basis.with_intercept(X) @ w + rng.normal(size=(8, m)) / weight[:, None] ** 0.5
    fits, X_new = ols_many(X, Y, sample_weight=weight if weighted else None), [[0, 0], [9, -4]]
    mean = basis.with_intercept(X_new) @ w
    assert_frequency(is_inside(fits.weight_intervals(), w), 0.95)
    assert_frequency(is_inside(fits.confidence_interval(X_new), mean), 0.95)
    intervals = fits.prediction_interval(X_new, sample_weight=0.25 if weighted else None)
    assert_frequency(is_inside(intervals, mean + rng.normal(0, 2 if weighted else 1, (2, m))), 0.95)
    assert_frequency(fits.p_values[2] < 0.05, 0.05)


def test_robust_intervals_keep_coverage_under_heteroscedasticity():
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 300)
    fits = ols_many(x, x[:, None] ** 2 * rng.normal(size=(300, 3000)))
    assert is_inside(fits.weight_intervals()[1], 0).mean() < 0.87
    assert_frequency(is_inside(fits.weight_intervals(robust=True)[1], 0), 0.95)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "p"), [(4, 1), (8, 2), (40, 1), (45, 2), (120, 6)])
def test_durbin_watson_p_value_matches_the_simulated_distribution(n, p, intercept):
    X = basis.polynomial(np.linspace(0, 1, n), p, intercept=False)
    errors = np.random.default_rng(n).normal(size=(n, 20_000))
    Phi = basis.with_intercept(X) if intercept else X
    e = errors - Phi @ np.linalg.lstsq(Phi, errors)[0]
    simulated = np.sum(np.diff(e, axis=0) ** 2, axis=0) / np.sum(e**2, axis=0)
    for quantile in (0.01, 0.05, 0.5, 0.9):
        y = errors[:, np.argsort(simulated)[int(quantile * 20_000)]]
        d, p_value = diagnostics.durbin_watson(ols(X, y, intercept))
        assert_frequency(simulated <= d, p_value)


def test_durbin_watson_p_does_not_depend_on_how_rows_are_blocked(monkeypatch):
    fit = ols(*generate_data(200))
    expected = diagnostics.durbin_watson(fit)
    monkeypatch.setattr(
        "course_utils.numerics.durbin_watson.get_row_blocks",
        lambda A: [slice(i, i + 7) for i in range(0, len(A), 7)],
    )
    assert_allclose(diagnostics.durbin_watson(fit), expected, rtol=1e-10)


def test_breusch_pagan_keeps_its_level_on_skewed_errors_and_detects_heteroscedasticity():
    rng, x = np.random.default_rng(0), np.linspace(1, 4, 200)
    errors = rng.exponential(size=(200, 2000)) - 1
    assert_frequency(diagnostics.breusch_pagan(ols_many(x, errors)).p_value < 0.05, 0.05)
    heteroscedastic = x[:, None] * rng.normal(size=(200, 200))
    assert np.mean(diagnostics.breusch_pagan(ols_many(x, heteroscedastic)).p_value < 0.05) > 0.95


@deterministic
@given(problems, st.booleans())
def test_residuals_are_orthogonal_to_the_columns(problem, intercept):
    X, y = problem
    fit = ols(X, y, intercept)
    Phi = basis.with_intercept(X) if intercept else X
    assert_allclose(Phi.T @ fit.residuals, 0, atol=1e-11)
    assert_allclose(fit.predict(X), fit.fitted, atol=1e-12)
    assert fit.leverage.sum() == pytest.approx(Phi.shape[1])


@deterministic
@given(problems, st.lists(st.integers(-200, 200), min_size=5, max_size=5), st.integers(-50, 50))
def test_fit_is_invariant_to_scaling(problem, powers, y_power):
    X, y = problem
    units, unit = 10.0 ** np.array(powers[: X.shape[1]]), 10.0**y_power
    before, after = ols(X, y), ols(X * units, y * unit)
    assert_allclose(after.weights * [1, *units] / unit, before.weights, rtol=1e-9)
    assert_allclose(diagnostics.breusch_pagan(after), diagnostics.breusch_pagan(before), rtol=1e-7)
    assert_same_statistics(before, after)


@deterministic
@given(problems, st.integers(-(10**12), 10**12), st.integers(-(10**12), 10**12))
def test_fit_is_invariant_to_shifts(problem, x_shift, y_shift):
    X, y = (np.round(part * 64) / 64 for part in problem)  # so that the shift itself is exact
    before, after = ols(X, y), ols(X + x_shift, y + y_shift)
    assert_allclose(after.weights[1:], before.weights[1:], atol=1e-11)
    assert_same_statistics(before, after)


@deterministic
@given(problems, st.integers(0, 1000))
def test_fit_is_invariant_to_row_order(problem, seed):
    X, y = problem
    order = np.random.default_rng(seed).permutation(len(y))
    before, after = ols(X, y), ols(X[order], y[order])
    assert_allclose(after.weights, before.weights, atol=1e-12)
    assert_allclose(after.cooks_distance, before.cooks_distance[order], atol=1e-10)


@deterministic
@given(st.integers(1, 25), st.integers(1, 25), st.integers(1, 25), st.integers(0, 1000))
def test_any_shape_and_rank_gives_the_pseudo_inverse(n, p, rank, seed):
    rng = np.random.default_rng(seed)
    Phi = rng.integers(-5, 6, (n, rank)) @ rng.integers(-5, 6, (rank, p))
    Y = rng.normal(size=(n, 2))
    expected = np.linalg.pinv(Phi, rcond=1e-11) @ Y
    assert_allclose(solvers.least_squares(Phi, Y), expected, atol=1e-8 * np.abs(expected).max())
