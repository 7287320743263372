"""Least squares at any rank: finds linearly dependent columns, and the minimum-norm solution."""

import numpy as np
lazy from scipy.linalg import qr

from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.precision import EPSILON
from course_utils.validation import Array, Indices


def find_dependent_column(factorisation: Factorisation) -> tuple[int, list[int]]:
    """Return the first column that is a linear combination of earlier ones, and those columns."""
    R, tolerances = factorisation.scaled_r, factorisation.column_tolerances
    p = R.shape[1]
    j = next((j for j in range(p) if np.linalg.matrix_rank(R[:, : j + 1], tol=1) <= j), p - 1)
    null_vector = np.zeros(p)
    null_vector[: j + 1] = np.linalg.svd(R[:, : j + 1]).Vh[-1]
    coefficients = factorisation.unscale_weights((null_vector / tolerances)[:, None])[:, 0]
    contributions = np.abs(coefficients) * tolerances / factorisation.scale
    return j, [i for i in range(j) if contributions[i] > 1e-7 * contributions.max()]


def solve_least_squares(Phi: Array, y: Array) -> Array:
    """Return the w of least norm that minimises ‖y − Φw‖², for `y` of shape (n,) or (n, m)."""
    if Phi.shape[1] <= len(Phi) and (factorisation := Factorisation(Phi)).is_full_rank:
        return factorisation.solve_target(y).weights
    return solve_minimum_norm(Phi, y.reshape(len(y), -1)).reshape(Phi.shape[1:] + y.shape[1:])


def solve_minimum_norm(Phi: Array, Y: Array) -> Array:
    """Return the minimum-norm solution, of shape (p, m), for a rank-deficient or wide Φ.

    The columns are split into independent (basic) ones and the rest (free), which are linear
    combinations of them: Φ[:, free] = Φ[:, basic] @ C.
    """
    if Phi.shape[1] > len(Phi):
        transposed = Factorisation(Phi.T)
        if transposed.is_full_rank and transposed.condition < 1e6:
            return _solve_full_row_rank(Phi, Y, transposed)
    basic, free = _select_basic_columns(Factorisation(Phi))
    w = np.zeros((Phi.shape[1], Y.shape[1]))
    if len(basic) == 0:
        return w
    while not (factorisation := Factorisation(Phi[:, basic])).is_full_rank:  # a borderline rank
        basic, free = basic[:-1], np.append(free, basic[-1])
    basic_solution = w.copy()
    basic_solution[basic] = factorisation.solve_target(Y).weights
    C = _express_free_columns(Phi, factorisation, basic, free)
    if np.abs(C).max(initial=0) > 1e3:  # large coefficients cancel: make larger columns basic
        new_basic, new_free = np.split(np.append(basic, free)[_pivot_columns(C)], [len(basic)])
        if (candidate := Factorisation(Phi[:, new_basic])).is_full_rank:
            factorisation, basic, free = candidate, new_basic, new_free
            C = _express_free_columns(Phi, factorisation, basic, free)

    w[free] = _solve_free_weights(C, factorisation.solve_target(Y).weights)
    w[basic] = factorisation.solve_target(Y - Phi[:, free] @ w[free]).weights

    # If the columns' scales differ enough, Φw cancels catastrophically. Then prefer an accurate
    # fit to the minimum norm.
    magnitudes = np.abs(Phi).max(0)
    basic_error = EPSILON * magnitudes @ np.abs(basic_solution)
    tolerance = np.maximum(1e-4 * np.abs(Y).max(0), 10 * basic_error)
    return np.where(EPSILON * magnitudes @ np.abs(w) <= tolerance, w, basic_solution)


def _solve_full_row_rank(Phi: Array, Y: Array, transposed: Factorisation) -> Array:
    """Return w = Φᵀ(ΦΦᵀ)⁻¹y, refined once."""
    Q, S = transposed.compute_q(), transposed.inverse_gram_root
    w = Q @ (S.T @ Y)
    return w + Q @ (S.T @ (Y - Phi @ w))


def _select_basic_columns(factorisation: Factorisation) -> tuple[Indices, Indices]:
    """Split the columns into basic and free ones, by pivoted QR."""
    # Shifting the other columns assumed that the constant one is kept, so it is the first pivot.
    is_constant = np.arange(len(factorisation.scale)) == factorisation.constant_index
    prioritised = factorisation.scaled_r * np.where(is_constant, 1e6, 1)
    R, pivots = qr(prioritised, mode="r", pivoting=True, check_finite=False)
    rank = np.count_nonzero(np.abs(R.diagonal()) > 1)
    return pivots[:rank], pivots[rank:]


def _express_free_columns(
    Phi: Array, factorisation: Factorisation, basic: Indices, free: Indices
) -> Array:
    """Return C, with 0 for coefficients that are only rounding error."""
    C, magnitudes = factorisation.solve_target(Phi[:, free]).weights, np.abs(Phi).max(0)
    C[np.abs(C) * magnitudes[basic, None] < 1e-14 * magnitudes[free]] = 0
    return C


def _pivot_columns(C: Array) -> Indices:
    """Order the basic and free columns so that the first express the rest with a small C."""
    coefficients = np.hstack([np.eye(len(C)), C])
    return qr(coefficients[np.argsort(-np.abs(coefficients).max(1))], mode="r", pivoting=True)[1]


def _solve_free_weights(C: Array, w: Array) -> Array:
    """Return the t that minimises ‖w − Ct‖² + ‖t‖², by the smaller of two systems."""
    basic_count, free_count = C.shape
    if free_count <= basic_count:
        Q, R = np.linalg.qr(np.vstack([C, np.eye(free_count)]))
        return np.linalg.solve(R, Q[:basic_count].T @ w)
    Q, R = np.linalg.qr(np.vstack([C.T, np.eye(basic_count)]))
    return Q[:free_count] @ np.linalg.solve(R.T, w)
