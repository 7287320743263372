"""Correct digits on ill-conditioned and rank-deficient problems, with default settings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import basis, ols, solvers
from tests.maths.references import (
    NIST_DIR,
    NIST_NAMES,
    NIST_SKIP_REASON,
    compute_exact_minimum_norm_weights,
    compute_exact_weights,
    count_correct_digits,
    generate_data,
    load_nist_problem,
)

requires_nist = pytest.mark.skipif(not NIST_DIR.is_dir(), reason=NIST_SKIP_REASON)


@requires_nist
@pytest.mark.parametrize("name", NIST_NAMES)
def test_ols_matches_nist_certified_values(name):
    expected = load_nist_problem(name)
    fit = ols(expected.X, expected.y, expected.intercept)
    Phi = basis.with_intercept(expected.X) if expected.intercept else expected.X
    assert count_correct_digits(fit.weights, expected.weights) >= 7
    assert count_correct_digits(solvers.least_squares(Phi, expected.y), expected.weights) >= 7
    assert count_correct_digits(fit.standard_errors, expected.standard_errors) >= 7
    assert count_correct_digits(fit.sigma, expected.sigma) >= 8
    assert count_correct_digits(fit.r2, expected.r2) >= 10


@requires_nist
def test_mean_nist_accuracy_is_at_least_13_digits():
    problems = map(load_nist_problem, NIST_NAMES)
    digit_counts = [
        count_correct_digits(ols(p.X, p.y, p.intercept).weights, p.weights) for p in problems
    ]
    assert np.mean(digit_counts) >= 13


def generate_ill_conditioned_designs():
    rng = np.random.default_rng(1)
    u, v = rng.random((2, 40))
    yield "degree 12", basis.polynomial(u, 12), 9
    yield "cubic in years", basis.polynomial(np.arange(1980, 2020), 3), 11
    yield "near duplicates", basis.with_intercept(np.c_[u, u + 1e-9 * v]), 10
    yield "dollars and a dummy", basis.with_intercept(np.c_[1e9 * u, v > 0.5]), 13
    yield "milliseconds", basis.with_intercept(1.7e12 + np.arange(40.0)), 13
    yield "nanoseconds", basis.with_intercept(1.7e18 + 1e9 * np.arange(40.0)), 13
    yield "wide RBFs", basis.rbf(u, np.linspace(0, 1, 8), 0.6), 9
    yield "extreme units", basis.with_intercept(np.c_[1e-150 * u, 1e150 * v]), 13
    yield "hilbert", 1 / (np.arange(40)[:, None] + np.arange(1, 10)), 9
    yield "constant last", np.c_[1e8 + u, v, np.full(40, -3.0)], 7  # the intercept extrapolates
    for gap in (1e-1, 2e-2, 1e-2, 1e-3):  # either side of the change from Gram to QR
        yield f"columns {gap} apart", basis.with_intercept(np.c_[u, u + gap * v]), 11


@pytest.mark.parametrize("noise", [0, 1e-3, 100])
@pytest.mark.parametrize(
    ("Phi", "min_digit_count"),
    [pytest.param(*case, id=name) for name, *case in generate_ill_conditioned_designs()],
)
def test_weights_match_exact_fractions(Phi, min_digit_count, noise):
    rng = np.random.default_rng(2)
    y = Phi @ (rng.uniform(1, 2, Phi.shape[1]) / np.abs(Phi).max(0)) + noise * rng.normal(size=40)
    expected = compute_exact_weights(Phi, y)
    assert count_correct_digits(solvers.least_squares(Phi, y), expected) >= min_digit_count
    assert count_correct_digits(ols(Phi, y, intercept=False).weights, expected) >= min_digit_count


def test_refinement_is_accurate_across_many_row_blocks():
    # Each x comes twice, with opposite errors, so the true weights are exactly the best fit.
    rng = np.random.default_rng(0)
    Phi, w = basis.polynomial(np.tile(rng.integers(60, size=15_000), 2), 8), np.arange(1.0, 10)
    errors = rng.integers(1000, size=15_000)
    assert (
        count_correct_digits(solvers.least_squares(Phi, Phi @ w + np.r_[errors, -errors]), w) >= 7
    )


def test_sample_weights_may_span_many_orders_of_magnitude():
    X, y = generate_data(30)
    weight = 4.0 ** np.random.default_rng(0).integers(-20, 20, 30)
    expected = compute_exact_weights(basis.with_intercept(X), y, weight)
    assert count_correct_digits(ols(X, y, sample_weight=weight).weights, expected) >= 10


def generate_rank_deficient_designs():
    rng = np.random.default_rng(3)
    a, b = rng.integers(-9, 10, (2, 12)).astype(float)
    yield "duplicates", np.c_[a, a, b]
    yield "zeros", np.c_[a, 0 * a]
    yield "all zeros", np.zeros((12, 2))
    yield "dummy trap", np.c_[np.ones(12), np.eye(3)[np.arange(12) % 3], 1e6 * a]
    yield "two constants", np.c_[np.ones(12), a, np.full(12, 2.0)]
    yield "tiny duplicate first", np.c_[a / 2**60, b, a, a + b]
    yield "years", np.c_[np.ones(12), 2000 + a, 1000 + b, 3000 + a + b]
    yield "wide", rng.integers(-9, 10, (5, 9)).astype(float)
    yield "wide, a row twice", rng.integers(-9, 10, (4, 9))[[0, 1, 2, 3, 3]].astype(float)
    yield "wide powers", basis.polynomial(np.arange(1, 7), 9)
    yield (
        "wide, graded",
        rng.integers(-9, 10, (4, 7))[[0, 1, 2, 3, 3]] * 2.0 ** (-20 * np.arange(7)),
    )
    yield "one row", np.array([[1.0, 2, 3]])


@pytest.mark.parametrize(
    "Phi", [pytest.param(Phi, id=name) for name, Phi in generate_rank_deficient_designs()]
)
def test_minimum_norm_weights_match_exact_fractions(Phi):
    y = np.random.default_rng(4).normal(size=len(Phi))
    expected = compute_exact_minimum_norm_weights(Phi, y)
    assert_allclose(
        solvers.least_squares(Phi, y), expected, atol=1e-9 * np.abs(expected).max(), rtol=0
    )


@pytest.mark.parametrize("centre_count", [8, 15, 40])
@pytest.mark.parametrize("width", np.geomspace(3e-4, 3, 13))
def test_rbfs_of_any_width_fit_as_well_as_a_truncated_svd(centre_count, width):
    rng = np.random.default_rng(centre_count)
    x, y = rng.random((2, 20))
    Phi = basis.rbf(x, np.linspace(0, 1, centre_count), width)
    w, svd_w = solvers.least_squares(Phi, y), np.linalg.lstsq(Phi, y, rcond=1e-11)[0]
    assert solvers.mse(Phi, y, w) <= solvers.mse(Phi, y, svd_w) + 1e-3 * y.var()


def test_redundant_columns_do_not_raise_the_cost_in_any_units():
    rng = np.random.default_rng(0)
    for _ in range(100):
        X = rng.normal(size=(12, 3)) + rng.choice([0, 1e3, 1e8], 3)
        X *= 10.0 ** rng.integers(-6, 7, 3)
        Phi, y = basis.with_intercept(np.c_[X, X @ rng.normal(size=3)]), rng.normal(size=12)
        assert solvers.mse(Phi, y, solvers.least_squares(Phi, y)) <= ols(X, y).rss / 12 + 1e-3


def test_training_error_never_rises_with_degree():
    rng = np.random.default_rng(0)
    x = rng.random(30)
    y = np.sin(5 * x) + rng.normal(0, 0.2, 30)
    costs = [ols(basis.polynomial(x, d), y, intercept=False).rss for d in range(16)]
    assert (np.diff(costs) < 0).all()
