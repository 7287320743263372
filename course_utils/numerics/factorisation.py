"""The least-squares solver behind both `ols` and `solvers.least_squares`.

1. Shift and scale the columns of X, without rounding, so that units do not matter. This gives A.
2. Find a whitening matrix W such that Q = AW is orthonormal. Then (AᵀA)⁻¹ = WWᵀ. W comes from the
   Gram matrix AᵀA if A is well-conditioned, and from QR otherwise.
3. Solve z = WWᵀAᵀy, then apply iterative refinement: fit the residuals, and add that correction.
   If A is ill-conditioned, the residuals are computed in extended precision.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from course_utils.numerics.precision import (
    EPSILON,
    compute_exact_shift,
    compute_precise_residuals,
    get_row_blocks,
)
from course_utils.validation import Array

MAX_GRAM_CONDITION = 300  # the largest condition number of A for which AᵀA keeps 11 of 16 digits
MAX_REFINEMENT_COUNT = 12
MIN_MAGNITUDE = 1e-280  # a column below this counts as zeros, since its weight could overflow


class Solution(NamedTuple):
    """A least-squares solution. For m targets, each array has a last axis of length m."""

    weights: Array  # (p,), for the columns of X
    residuals: Array  # (n,), each multiplied by its `row_scale`
    scaled_weights: Array  # (p,), for the columns of A: ŷ = A @ scaled_weights + y_offset
    y_offset: Array


class Factorisation:
    """A copy of X, factorised once for any number of targets.

    Parameters
    ----------
    X : array of shape (n, p)
    intercept : bool
        Whether to prepend a column of ones.
    row_scale : array of shape (n,), optional
        √sample_weight, which multiplies each row.

    Attributes
    ----------
    is_full_rank : bool
        If False, there is no `whitener`, and `solve_target` must not be called.
    columns, whitener : arrays
        A and W.
    """

    def __init__(self, X: Array, intercept: bool = False, row_scale: Array | None = None) -> None:
        self.intercept, self.row_scale = intercept, row_scale
        self.columns = self._copy_columns(X)
        self._shift_and_scale()
        self.is_full_rank = self._whiten_by_gram() or self._whiten_by_qr()

    def solve_target(self, y: Array) -> Solution:
        """Return the least-squares solution for `y`, of shape (n,) or (n, m)."""
        A, W, Y = self.columns, self.whitener, y.reshape(len(y), -1)
        y_offset = np.zeros(Y.shape[1])
        if self.constant_index is not None:
            low, high = Y.min(0), Y.max(0)
            if len(y_offset) == 1:  # Python floats are faster than arrays of one element
                y_offset[0] = compute_exact_shift(low.item(), high.item())
            else:
                y_offset[:] = compute_exact_shift(low, high)
        Y = Y - y_offset
        if self.row_scale is not None:
            Y *= self.row_scale[:, None]
        z = W.dot(W.T.dot(A.T.dot(Y)))
        if self.condition < MAX_GRAM_CONDITION:
            z, residuals = self._refine_once(z, Y)
        else:
            z, residuals = self._refine_precisely(z, Y)
        w = self.unscale_weights(z, y_offset)
        if y.ndim == 1:
            return Solution(w[:, 0], residuals[:, 0], z[:, 0], y_offset)
        return Solution(w, residuals, z, y_offset)

    def unscale_weights(self, z: Array, y_offset: Array | float = 0.0) -> Array:
        """Convert weights for A, of shape (p, m), to weights for X."""
        w = z * self.scale[:, None]
        if self.constant_index is not None:
            w[self.constant_index] += (y_offset - self.shift.dot(w)) / self.constant_value
        return w

    def transform_rows(self, X_new: Array) -> Array:
        """Return a copy of `X_new`, shifted and scaled as X was."""
        rows = self._copy_columns(X_new)
        for j in np.flatnonzero(self.shift):
            rows[:, j] -= rows[:, self.constant_index] / self.constant_value * self.shift[j]
        rows *= self.scale
        return rows

    def compute_q(self) -> Array:
        """Return Q = AW, an orthonormal basis for the columns of X."""
        return self.columns @ self.whitener

    def iterate_q_blocks(self) -> Iterator[tuple[slice, Array]]:
        """Yield (rows, Q[rows]), for sums that need not hold all of Q in memory."""
        for rows in get_row_blocks(self.columns):
            yield rows, self.columns[rows] @ self.whitener

    def propagate_errors(self, row_errors: Array) -> Array:
        """Return the standard errors of w = Cy, √(C² @ row_errors²), where C = (XᵀX)⁻¹Xᵀ = SQᵀ."""
        S = self.inverse_gram_root / self.root_row_norms[:, None]  # so that squares cannot overflow
        blocks = self.iterate_q_blocks()
        variances = sum((S @ Q.T) ** 2 @ row_errors[rows] ** 2 for rows, Q in blocks)
        return (np.sqrt(variances).T * self.root_row_norms).T

    @cached_property
    def inverse_gram_root(self) -> Array:
        """A square matrix S with SSᵀ = (XᵀX)⁻¹. The weights are SQᵀy."""
        return self.unscale_weights(self.whitener)

    @cached_property
    def root_row_norms(self) -> Array:
        """The norm of each row of S, which is √diag((XᵀX)⁻¹)."""
        return np.asarray(np.hypot.reduce(self.inverse_gram_root, axis=1, initial=0))

    @cached_property
    def spans_constant(self) -> bool:
        """Whether a column of ones is a linear combination of the columns."""
        if self.constant_index is not None:
            return True
        residuals = self.solve_target(np.ones(len(self.columns))).residuals
        max_row_scale = 1 if self.row_scale is None else self.row_scale.max()
        return bool(np.abs(residuals).max() < 1e-10 * max_row_scale)

    @cached_property
    def column_tolerances(self) -> Array:
        """A bound on each column's rounding error, from the data or from the factorisation."""
        errors = 4 * len(self.columns) ** 0.5 * self.column_norms
        if (j := self.constant_index) is not None:
            norm_of_ones = self.column_norms[j] / abs(self.scale[j] * self.constant_value)
            errors += np.abs(self.shift) * self.scale * norm_of_ones
        return EPSILON * errors

    @property
    def orthogonality_tolerance(self) -> float:
        """A bound on the rounding error in QᵀQ = I."""
        growth = self.condition**2 if self.condition < MAX_GRAM_CONDITION else self.condition
        return min(max(8 * EPSILON * growth, 1e-13), 1e-4)

    def _copy_columns(self, X: Array) -> Array:
        """Copy X in column-major order, after the column of ones if there is one."""
        first = int(self.intercept)
        A = np.empty((len(X), first + X.shape[1]), order="F")
        A[:, :first] = 1
        for rows in [slice(None)] if X.flags.f_contiguous else get_row_blocks(A):
            A[rows, first:] = X[rows]
        return A

    def _shift_and_scale(self) -> None:
        A = self.columns
        ranges = list(zip(A.min(0).tolist(), A.max(0).tolist(), strict=True))
        # Only a constant column's weight can compensate for shifting the others.
        constants = (j for j, (low, high) in enumerate(ranges) if low == high and abs(low) > 1e-100)
        self.constant_index = next(constants, None)
        self.constant_value = 1.0 if self.constant_index is None else ranges[self.constant_index][0]
        self.shift, self.scale = np.zeros(len(ranges)), np.ones(len(ranges))
        for j, (low, high) in enumerate(ranges):
            shift = 0.0 if self.constant_index in (None, j) else compute_exact_shift(low, high)
            magnitude = max(high - shift, shift - low)
            if shift:
                A[:, j] -= shift
                self.shift[j] = shift
            if self.row_scale is not None:
                A[:, j] *= self.row_scale
                magnitude = np.abs(A[:, j]).max()
            if magnitude > MIN_MAGNITUDE:
                self.scale[j] = math.ldexp(1.0, -math.frexp(magnitude)[1])  # a power of two
            else:
                A[:, j] = 0
        A *= self.scale

    def _whiten_by_gram(self) -> bool:
        """Compute W from the eigenvectors of AᵀA. Return False if that would be inaccurate."""
        A = self.columns
        # After scaling, only a column of zeros has a norm below 0.5.
        if A.shape[1] > len(A):
            self.column_norms = np.maximum(np.linalg.norm(A, axis=0), 0.5)
            return False
        gram = A.T.dot(A)
        self.column_norms = norms = np.maximum(np.sqrt(gram.diagonal()), 0.5)
        gram /= norms
        gram /= norms[:, None]
        eigenvalues, eigenvectors = np.linalg.eigh(gram)
        smallest, largest = float(eigenvalues[0]), float(eigenvalues[-1])
        if smallest <= largest / MAX_GRAM_CONDITION**2:
            return False
        if np.count_nonzero(self.shift) and smallest <= (self.column_tolerances / norms).max() ** 2:
            return False
        self.condition = (largest / smallest) ** 0.5
        self.whitener = eigenvectors / np.sqrt(eigenvalues) / norms[:, None]
        return True

    def _whiten_by_qr(self) -> bool:
        """Compute W from the SVD of A's triangular factor. Return False if A is rank-deficient."""
        A = self.columns
        # In these units, a singular value below 1 is rounding error.
        self.scaled_r = compute_r_factor(A) / self.column_tolerances
        if A.shape[1] > len(A):
            return False
        _, singular_values, Vt = np.linalg.svd(self.scaled_r)
        if singular_values[-1] <= 1:
            return False
        self.condition = max(singular_values[0] / singular_values[-1], MAX_GRAM_CONDITION)
        self.whitener = Vt.T / singular_values / self.column_tolerances[:, None]
        return True

    def _refine_once(self, z: Array, Y: Array) -> tuple[Array, Array]:
        """Return z after one refinement, and the residuals, which overwrite Y."""
        A, W = self.columns, self.whitener
        blocks, At_e = [(A[rows], Y[rows]) for rows in get_row_blocks(A)], np.zeros(z.shape)
        for A_block, e in blocks:
            e -= A_block @ z
            At_e += A_block.T @ e
        correction = W.dot(W.T.dot(At_e))
        for A_block, e in blocks:
            e -= A_block @ correction
        return z + correction, Y

    def _refine_precisely(self, z: Array, Y: Array) -> tuple[Array, Array]:
        """Refine in extended precision, until the corrections are negligible or stop shrinking."""
        A, W = self.columns, self.whitener
        previous_size = np.inf
        for _ in range(MAX_REFINEMENT_COUNT):
            residuals, At_e = compute_precise_residuals(A, z, Y)
            Qt_e = W.T @ At_e
            correction = W @ Qt_e
            z = z + correction
            size = np.abs(Qt_e).max(0)
            # Each iteration multiplies the error by about condition × EPSILON.
            has_converged = self.condition * size * np.abs(W).max() <= np.abs(z).min(0)
            if (has_converged | (size >= previous_size / 2)).all():
                break
            previous_size = size
        return z, residuals - A @ correction


def compute_r_factor(A: Array) -> Array:
    """Return R of A = QR, from one block of rows at a time."""
    factors = [np.linalg.qr(A[rows], mode="r") for rows in get_row_blocks(A)]
    return np.asarray(factors[0] if len(factors) == 1 else np.linalg.qr(np.vstack(factors), "r"))
