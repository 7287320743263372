"""Solves the ridge problems that are too wide or ill-conditioned for the normal equations.

`intercept` is a list that holds the index of the column of ones, or is empty.
"""

import numpy as np
lazy from scipy.linalg import qr
lazy from scipy.linalg.lapack import dpocon, dpotrf, dpotrs

from course_utils.numerics.factorisation import MAX_REFINEMENT_COUNT, MIN_MAGNITUDE, Factorisation
from course_utils.numerics.precision import EPSILON, compute_exact_shift, compute_precise_residuals
from course_utils.numerics.rank_deficiency import solve_least_squares, solve_minimum_norm
from course_utils.validation import Array

# Up to this condition number, one step of iterative refinement recovers the digits XXᵀ loses.
MAX_KERNEL_CONDITION = 1e8
MAX_CANCELLATION = 1e4  # leaves 12 of 16 digits
MAX_TARGET = 1e70  # Between this and its reciprocal, Φᵀy neither overflows nor underflows.


def find_intercept_column(Phi: Array) -> list[int]:
    """Return a list of the index of the first column of ones, or an empty list."""
    candidates = np.flatnonzero(Phi[0] == 1)
    return candidates[(Phi[:, candidates] == 1).all(axis=0)][:1].tolist()


def is_well_conditioned(A: Array, y: Array) -> bool:
    """Return True if solving Aw = Φᵀy directly keeps about 12 digits. A is symmetric."""
    low, high = y.min(axis=0), y.max(axis=0)
    magnitude = np.maximum(-low, high)
    is_in_range = (low < high) & (magnitude > 1 / MAX_TARGET) & (magnitude < MAX_TARGET)
    if not (is_in_range.all() and np.isfinite(A).all()):
        return False
    # An offset in y cancels in Φᵀy, and the condition number multiplies that error.
    max_condition = MAX_CANCELLATION / max(1, np.max(magnitude / (high - low)))
    eigenvalues = np.linalg.eigvalsh(A)
    return bool(eigenvalues[0] > max(eigenvalues[-1] / max_condition, MIN_MAGNITUDE))


def solve_ridge_stably(Phi: Array, y: Array, penalty: float, intercept: list[int]) -> Array:
    """Return the ridge weights, in O(np·min(n, p)) time and O(np) memory."""
    if penalty == 0:
        return solve_least_squares(Phi, y)
    n, p = Phi.shape
    # Centring avoids cancellation, but only an intercept can compensate for it.
    means = np.ones(n) @ Phi / n if intercept else np.zeros(p)
    means[intercept] = 0
    Y = y.reshape(n, -1)
    y_offset = compute_exact_shift(Y.min(axis=0), Y.max(axis=0)) if intercept else 0
    Y = Y - y_offset
    if p <= n:
        # λ‖w‖² = ‖0 − √λ·Iw‖², so ridge is least squares with extra rows √λ·I and targets 0.
        penalty_rows = np.sqrt(penalty) * np.delete(np.eye(p), intercept, axis=0)
        target = np.vstack([Y, np.zeros((len(penalty_rows), Y.shape[1]))])
        w = solve_least_squares(np.vstack([Phi - means, penalty_rows]), target)
    else:
        X = Phi - means
        dual_solution = _solve_dual(X, Y, penalty, intercept)
        w = _solve_compressed(X, Y, penalty, intercept) if dual_solution is None else dual_solution
    w[intercept] += y_offset - means @ w
    return w.reshape(p, *y.shape[1:])


def _solve_dual(X: Array, Y: Array, penalty: float, intercept: list[int]) -> Array | None:
    """Return w = Xᵀ(XXᵀ + λI)⁻¹y, or None if that n × n system is ill-conditioned."""

    def centre_values(values: Array) -> Array:
        return values - values.mean(axis=0) if intercept else values

    X[:, intercept] = 0  # the ones would dominate small features in XXᵀ
    kernel = centre_values(centre_values(X @ X.T).T)
    X[:, intercept] = 1
    if intercept:
        # Centring leaves a zero eigenvalue along the ones. A centred y has no component there,
        # so replacing it by the mean eigenvalue changes only the condition number.
        kernel += np.trace(kernel) / len(X) ** 2
    kernel[np.diag_indices(len(X))] += penalty
    norm = np.linalg.norm(kernel, 1)
    factor, failed = dpotrf(kernel)
    if failed or not np.isfinite(norm) or dpocon(factor, norm)[0] < 1 / MAX_KERNEL_CONDITION:
        return None

    dual = centre_values(dpotrs(factor, centre_values(Y))[0])
    w = X.T @ dual
    w[intercept] = 0
    fitted = X @ w
    w += X.T @ centre_values(
        dpotrs(factor, centre_values(centre_values(Y) - fitted - penalty * dual))[0]
    )
    w[intercept] = Y.mean(axis=0) - fitted.mean(axis=0)
    # Refinement cannot detect cancellation in Xᵀ·dual, which is severe when rows are dependent.
    term_size = norm**0.5 * np.linalg.norm(dual, axis=0)
    is_accurate = term_size <= MAX_CANCELLATION * np.linalg.norm(np.delete(w, intercept, 0), axis=0)
    return w if is_accurate.all() and np.isfinite(w).all() else None


def _solve_compressed(X: Array, Y: Array, penalty: float, intercept: list[int]) -> Array:
    """Solve an equivalent problem of at most 2n columns by QR, and refine. X is overwritten.

    The weights lie in the span of the rows. So if some columns factorise as RᵀQᵀ, the columns
    of Rᵀ can replace them, and Q maps weights back without changing ‖w‖. The n largest columns
    are kept as they are, because their rounding error could exceed the small ones.
    """
    n, p = X.shape
    magnitudes = np.maximum(X.max(axis=0), -X.min(axis=0))
    is_penalised = ~np.isin(np.arange(p), intercept)
    kept, compressed = np.split(np.lexsort([-magnitudes, is_penalised]), [n])  # the intercept first
    # With rows sorted by size, pivoted QR keeps each row's error relative to that row.
    Q, R, pivots = qr(X.take(compressed, 1).T, overwrite_a=True, mode="economic", pivoting=True)
    # Dependent rows leave rounding error in R, which a tiny penalty would fit as a feature.
    remaining_norms = np.hypot.accumulate(magnitudes[compressed][::-1])[::-1][: len(R)]
    R[np.abs(R.diagonal()) <= 8 * n**0.5 * EPSILON * remaining_norms] = 0
    penalty_rows = np.sqrt(penalty) * np.eye(n + len(R))[len(intercept) :]
    design = np.vstack([np.hstack([X[:, kept], R.T[np.argsort(pivots)]]), penalty_rows])
    target = np.vstack([Y, np.zeros((len(penalty_rows), Y.shape[1]))])

    def expand_weights(z: Array) -> Array:
        w = np.empty((p, Y.shape[1]))
        w[kept], w[compressed] = z[:n], Q @ z[n:]
        return w

    factorisation = Factorisation(design)
    if not factorisation.is_full_rank:  # √λ is below the rounding error of the columns
        return expand_weights(solve_minimum_norm(design, target))
    S = factorisation.inverse_gram_root  # SSᵀ inverts the compressed XᵀX + λI
    scale = np.ldexp(1.0, -np.frexp(np.maximum(magnitudes, MIN_MAGNITUDE))[1])[:, None]
    X *= scale.T  # powers of two, so that no entry exceeds 1

    def compute_correction(w: Array) -> Array:
        """Newton's step (XᵀX + λI)⁻¹(Xᵀe − λw), with Xᵀe in extended precision."""
        _, Xt_e = compute_precise_residuals(X, w / scale, Y)
        g = Xt_e / scale - penalty * is_penalised[:, None] * w
        projected = Q.T @ g[compressed]
        correction = expand_weights(S @ (S.T @ np.vstack([g[kept], projected])))
        correction[compressed] += (g[compressed] - Q @ projected) / penalty
        return correction

    w = expand_weights(factorisation.solve_target(target).weights)
    correction = compute_correction(w)
    for _ in range(MAX_REFINEMENT_COUNT):
        next_correction = compute_correction(w + correction)
        # A step is taken only if the next is smaller, which shows that the iteration converges.
        is_converging = np.abs(next_correction).max(axis=0) < np.abs(correction).max(axis=0) / 2
        if not is_converging.any():
            break
        w = np.where(is_converging, w + correction, w)
        correction = np.where(is_converging, next_correction, correction)
    return w
