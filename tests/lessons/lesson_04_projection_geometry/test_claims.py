"""What lesson 04's prose claims about projections and the explicit inverse."""

import numpy as np
import pytest

from course_utils import basis, solvers

SEEDS = range(100, 110)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("has_intercept", [True, False])
def test_residuals_sum_to_zero_and_r_squared_is_a_squared_cosine_only_with_an_intercept(
    has_intercept, seed
):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(20, 3)), 5 + rng.exponential(size=20)
    if has_intercept:
        X = basis.with_intercept(X)
    y_hat = X @ solvers.least_squares(X, y)
    e, centred_y, centred_y_hat = y - y_hat, y - y.mean(), y_hat - y.mean()
    r_squared = 1 - e @ e / (centred_y @ centred_y)
    cosine = centred_y @ centred_y_hat / (np.linalg.norm(centred_y) * np.linalg.norm(centred_y_hat))
    assert X.T @ e == pytest.approx(0, abs=1e-10)
    assert np.isclose(e.sum(), 0) == has_intercept
    assert np.isclose(r_squared, cosine**2) == has_intercept


def compute_inverse_error(x, degree, seed):
    """Return the largest error in ŷ from (ΦᵀΦ)⁻¹Φᵀy. Assert that `least_squares` is accurate."""
    y = np.sin(5 * x) + np.random.default_rng(seed).normal(0, 0.1, len(x))
    Phi = basis.polynomial(x, degree)
    expected = np.polynomial.Legendre.fit(x, y, degree)(x)
    assert Phi @ solvers.least_squares(Phi, y) == pytest.approx(expected, abs=1e-5)
    return np.abs(Phi @ (np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y) - expected).max()


@pytest.mark.parametrize("seed", SEEDS)
def test_inverse_loses_a_digit_per_degree_but_is_accurate_on_centred_x(seed):
    x = np.linspace(0, 1, 30)
    errors = {degree: compute_inverse_error(x, degree, seed) for degree in (4, 12)}
    assert errors[12] > 1e-3
    assert errors[12] / errors[4] > 10 ** (12 - 4)
    assert compute_inverse_error(2 * x - 1, 12, seed) < 1e-6
