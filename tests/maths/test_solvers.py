"""The bases and the textbook solvers, against their formulas and scikit-learn."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

from course_utils import basis, solvers
from tests.maths.references import (
    compute_exact_minimum_norm_weights,
    compute_exact_ridge_weights,
    compute_exact_weights,
    generate_data,
)

X, y = generate_data()
x, Phi, CENTRES = X[:, :1], basis.with_intercept(X), np.array([-1.0, 0, 2])
OPTIMAL_WEIGHTS, L = compute_exact_weights(Phi, y), 2 * np.linalg.norm(Phi, 2) ** 2 / len(y)


@pytest.mark.parametrize(
    ("build_basis", "arguments", "expected"),
    [
        (basis.polynomial, (x, 4), PolynomialFeatures(4, include_bias=False).fit_transform(x)),
        (basis.polynomial, (x, 0), np.empty((60, 0))),
        (basis.rbf, (x, CENTRES, 2), rbf_kernel(x, CENTRES[:, None], gamma=1 / 8)),
        (basis.rbf, (X, X[:4], 2), rbf_kernel(X, X[:4], gamma=1 / 8)),
        (basis.sigmoid, (x, CENTRES, 1e-3), expit((x - CENTRES) / 1e-3)),
        (basis.tanh, (x, CENTRES, 2), 2 * expit(x - CENTRES) - 1),
        (
            basis.fourier,
            (x, np.pi, 2),
            np.hstack([f(k * x) for k in (2, 4) for f in (np.sin, np.cos)]),
        ),
        (basis.fourier, (x, 1, 0), np.empty((60, 0))),
    ],
)
def test_basis_matches_its_formula(build_basis, arguments, expected):
    assert_allclose(build_basis(*arguments, intercept=False), expected, atol=1e-13, strict=True)
    assert_allclose(build_basis(*arguments), np.c_[np.ones(60), expected], atol=1e-13, strict=True)


def test_fourier_column_sampled_only_at_its_zeros_is_exactly_zero():
    months = basis.fourier(1958 + np.arange(60) / 12, period=1, harmonics=6)
    assert not months[:, 11].any()
    assert np.abs(solvers.least_squares(months, y)).max() < 10


def test_normal_equations_cost_gradient_and_curvature_match_their_formulas():
    assert_allclose(solvers.normal_equations(Phi, y), OPTIMAL_WEIGHTS)
    w, offsets = np.arange(4.0)[:, None], np.eye(4)
    assert solvers.mse(Phi, y[:, None], w[:, 0]) == pytest.approx(np.mean((y - Phi @ w[:, 0]) ** 2))
    differences = (solvers.mse(Phi, y, w + offsets) - solvers.mse(Phi, y, w - offsets)) / 2
    assert_allclose(solvers.gradient(Phi, y, w[:, 0]), differences)
    assert solvers.greatest_curvature(Phi) == pytest.approx(L)


@pytest.mark.parametrize("penalty", [1e-6, 1, 1e8])
@pytest.mark.parametrize("shape", [(60, 3), (10, 9), (10, 10), (10, 11), (10, 25)])
def test_ridge_matches_scikit_learn(shape, penalty):
    X, y = generate_data(*shape)
    reference = Ridge(penalty, solver="svd").fit(X, y)
    actual = solvers.ridge(basis.with_intercept(X), y, penalty)
    assert_allclose(actual, [reference.intercept_, *reference.coef_], rtol=1e-8)
    reference = Ridge(penalty, solver="svd", fit_intercept=False).fit(X, np.c_[y, y**2])
    assert_allclose(solvers.ridge(X, np.c_[y, y**2], penalty), reference.coef_.T, rtol=1e-8)


WIDE, WIDE_TARGET = (np.round(values * 64) / 64 for values in generate_data(4, 12))
WIDE_PROBLEMS = {
    "well-conditioned": WIDE,
    "tiny": WIDE * 2.0**-40,
    "one large column": WIDE * np.r_[np.ones(11), 1e8],
    "graded columns": WIDE * 10.0 ** np.arange(-6, 6),
    "timestamps": np.c_[WIDE, 1.7e15 + 1000 * np.arange(4)],
    "duplicated row": WIDE[[0, 1, 2, 0]],
    "rank 2": WIDE[:, :2] @ WIDE[:2],
    "barely wide, rank 2": WIDE[:, :2] @ WIDE[:2, :5],
}


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", [1e-6, 1, 1e8])
@pytest.mark.parametrize("name", WIDE_PROBLEMS)
def test_wide_ridge_matches_exact_fractions(name, penalty, intercept):
    X = WIDE_PROBLEMS[name]
    expected = compute_exact_ridge_weights(X, WIDE_TARGET, penalty, intercept)
    Phi = np.c_[X, np.ones(4)] if intercept else X.copy()  # the ones need not come first
    original = Phi.copy()
    actual = solvers.ridge(Phi, np.c_[WIDE_TARGET, -2 * WIDE_TARGET], penalty)
    assert_allclose(actual, np.outer(np.roll(expected, -intercept), [1, -2]), rtol=1e-10)
    assert_array_equal(Phi, original)


@pytest.mark.parametrize("penalty", [0, 1e-40])
def test_wide_ridge_tends_to_the_minimum_norm_weights(penalty):
    X = WIDE_PROBLEMS["rank 2"]
    expected = compute_exact_minimum_norm_weights(X, WIDE_TARGET)
    assert_allclose(solvers.ridge(X, WIDE_TARGET, penalty), expected, rtol=1e-10)


@pytest.mark.parametrize("row_count", [1, 4])
def test_wide_ridge_fits_a_constant_target_by_the_intercept(row_count):
    w = solvers.ridge(basis.with_intercept(WIDE[:row_count]), np.full(row_count, 7), 1)
    assert_allclose(w, np.r_[7, np.zeros(12)], atol=1e-14)


def test_curvature_of_a_wide_design_matches_the_spectral_norm():
    assert solvers.greatest_curvature(WIDE) == pytest.approx(2 * np.linalg.norm(WIDE, 2) ** 2 / 4)


def test_ridge_is_accurate_on_timestamps():
    steps = np.arange(60) - 29.5
    slope = solvers.ridge(basis.with_intercept(1.7e15 + steps), y, penalty=5)[1]
    assert slope == pytest.approx(steps @ y / (steps @ steps + 5), rel=1e-12)


@pytest.mark.parametrize("y_offset", [0, 1e3, 1e12])
@pytest.mark.parametrize("gap", [1, 1e-1, 1e-2, 1e-6])  # either side of the direct solve's limit
def test_tall_ridge_matches_exact_fractions(gap, y_offset):
    features, target = np.c_[x, x + gap * X[:, 1:2]], y + y_offset
    expected = compute_exact_ridge_weights(features, target, 1e-9, intercept=True)
    actual = solvers.ridge(basis.with_intercept(features), target, 1e-9)
    assert_allclose(actual, expected, rtol=1e-9)


def test_grid_search_finds_the_best_of_the_grid():
    axes = [np.linspace(-2, 3, count) for count in (11, 12, 13, 14)]  # enough for two chunks
    grid = np.array(list(itertools.product(*axes)))
    best = grid[np.linalg.norm(grid @ Phi.T - y, axis=1).argmin()]
    assert_array_equal(solvers.grid_search(Phi, y, axes), best)


@pytest.mark.parametrize("shape", [(60, 3), (5, 9)])
def test_descent_follows_the_formula(shape):
    X, y = generate_data(*shape)
    w = np.ones(shape[1])
    descent = solvers.gradient_descent(X, y, 0.01, 20, start=w)
    assert descent.steps == 20
    for point, cost in zip(descent.path, descent.costs, strict=True):
        assert_allclose([*point, cost], [*w, np.mean((y - X @ w) ** 2)])
        w = w - 0.01 * 2 * X.T @ (X @ w - y) / len(y)


@pytest.mark.parametrize("shape", [(60, 3), (5, 9)])
@pytest.mark.parametrize("fraction", [0.5, 0.999, 1.001, 1.5])
def test_descent_diverges_just_past_two_over_l_and_not_before(fraction, shape):
    X, y = generate_data(*shape)
    rate = fraction * len(y) / np.linalg.norm(X, 2) ** 2
    descent = solvers.gradient_descent(X, y, rate, 3000)
    assert descent.diverged == (fraction > 1) == (descent.costs[-1] > descent.costs[0])
    assert solvers.gradient_descent(X, y, rate, 5).diverged == (fraction > 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch_size", [None, 5])
@pytest.mark.parametrize("rate", [1, 1e100, 1e308])
def test_a_diverging_descent_returns_its_path_so_far(rate, batch_size):
    descent = solvers.gradient_descent(Phi, y, rate, 10_000, batch_size=batch_size)
    assert descent.diverged and not descent.converged and "diverged" in repr(descent)
    assert len(descent.path) == len(descent.costs) < 100 and np.isfinite(descent.costs).all()
    assert_allclose(descent.costs, solvers.mse(Phi, y, descent.path.T))


def test_descent_stops_at_the_tolerance():
    descent = solvers.gradient_descent(Phi, y, 1 / L, 10_000, tolerance=1e-9)
    gradient_norms = np.linalg.norm(solvers.gradient(Phi, y, descent.path[-2:].T), axis=0)
    assert descent.converged and gradient_norms[0] >= 1e-9 > gradient_norms[1]
    assert_allclose(descent.weights, OPTIMAL_WEIGHTS, atol=1e-8)


def test_costs_stay_accurate_near_an_exact_fit():
    descent = solvers.gradient_descent(Phi, Phi @ OPTIMAL_WEIGHTS, 1 / L, 200)
    assert_allclose(
        descent.costs, solvers.mse(Phi, Phi @ OPTIMAL_WEIGHTS, descent.path.T), rtol=1e-4
    )


def test_costs_of_a_long_path_match_the_formula():
    descent = solvers.gradient_descent(Phi, y, 2e-3, 3000, batch_size=1)
    assert_allclose(descent.costs, np.mean((y - descent.path @ Phi.T) ** 2, axis=1), rtol=1e-12)


def test_stochastic_descent_takes_every_step_from_a_start_with_zero_gradient():
    descent = solvers.gradient_descent(np.ones(4), [1, -1, 2, -2], 0.01, 40, batch_size=1)
    assert descent.steps == 40 and not descent.diverged


def test_batches_use_every_row_once_per_epoch():
    path = solvers.gradient_descent(np.eye(10), np.ones(10), 0.1, 6, batch_size=4).path
    is_updated = np.diff(path, axis=0) != 0
    assert_array_equal(is_updated.sum(1), [4, 4, 2, 4, 4, 2])
    assert is_updated[:3].any(0).all() and is_updated[3:].any(0).all()
    assert_allclose(path[1].max(), 0.1 * 2 / 4)


def test_stochastic_descent_is_seeded_and_approaches_the_minimum():
    first, repeat, other = (
        solvers.gradient_descent(Phi, y, 2e-3, 3000, batch_size=1, seed=seed) for seed in (0, 0, 1)
    )
    assert_array_equal(first.path, repeat.path)
    assert (first.weights != other.weights).all() and not first.diverged
    assert first.costs[-1] < 1.05 * solvers.mse(Phi, y, OPTIMAL_WEIGHTS)


@pytest.mark.parametrize(("x_scale", "y_scale"), [(1e150, 1e160), (1e-130, 1e-200)])
def test_ridge_survives_a_product_that_overflows_or_underflows(x_scale, y_scale):
    line = basis.with_intercept([-1, 0, 1])
    actual = solvers.ridge(line * x_scale, np.array([1, 3, 5]) * y_scale, 0)
    assert_allclose(actual, np.array([3, 2]) * y_scale / x_scale, rtol=1e-12)


def test_ridge_keeps_its_digits_when_x_and_y_are_both_offset():
    rng = np.random.default_rng(0)
    features, target = rng.normal(9, 1, (50, 1)), rng.normal(3e4, 1, 50)
    expected = compute_exact_ridge_weights(features, target, 0.5, intercept=True)
    assert_allclose(solvers.ridge(basis.with_intercept(features), target, 0.5), expected, 1e-12)


def test_descent_does_not_stop_early_when_only_the_gradient_norm_overflows():
    line, target = basis.with_intercept([-1, 0, 1]), np.array([1, 3, 5])
    descent = solvers.gradient_descent(line * 1e80, target * 1e80, 3e-161)
    assert_allclose(descent.weights, [3, 2])
    with pytest.raises(ValueError, match="Standardise"):
        solvers.gradient_descent(line * 1e160, target, 0.1)
