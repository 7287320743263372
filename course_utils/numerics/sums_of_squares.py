"""Computes total sums of squares, and R² for the diagnostics' auxiliary regressions."""

import numpy as np

from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.rank_deficiency import solve_least_squares
from course_utils.validation import Array


def centre_target(y: Array, sample_weight: Array | None) -> Array:
    """Return y − ȳ, which is exactly 0 for a constant y, and accurate for a y far from 0."""
    shifted = y - y[0]
    shifted -= np.average(shifted, axis=0, weights=sample_weight)
    return shifted


def compute_unweighted_r2(factorisation: Factorisation, y: Array) -> Array:
    """Return R² for `y`, of shape (n,) or (n, m), on the unweighted columns and an intercept.

    It is 0 if `y` varies only by rounding error.
    """
    row_scale, has_constant = factorisation.row_scale, factorisation.spans_constant
    if row_scale is not None:
        factorisation = Factorisation(factorisation.columns, row_scale=1 / row_scale)
    mean = y.mean(axis=0)
    centred = y - mean
    Qt_y = factorisation.whitener.T @ (factorisation.columns.T @ centred)
    explained, tss = np.sum(Qt_y**2, axis=0), np.sum(centred**2, axis=0)
    if not has_constant:  # add the part of a column of ones that is orthogonal to the columns
        ones = factorisation.solve_target(
            np.ones(len(y)) if row_scale is None else row_scale
        ).residuals
        explained += (ones @ centred) ** 2 / (ones @ ones)
    return explained / np.where(tss > 1e-24 * len(y) * mean**2, tss, np.inf)


def compute_unexplained_fractions(factorisation: Factorisation) -> Array:
    """Return 1 − R² for each column after the intercept, fitted on all the other columns."""
    A = factorisation.columns
    variances = np.array([column.var() for column in A.T[1:]])
    if factorisation.is_full_rank:  # each regression's RSS is 1 / diag((AᵀA)⁻¹)
        return 1 / (len(A) * variances * np.sum(factorisation.whitener[1:] ** 2, axis=1))
    residual_variances = []
    for j in range(1, A.shape[1]):
        others = np.delete(A, j, axis=1)
        residual_variances.append(np.var(A[:, j] - others @ solve_least_squares(others, A[:, j])))
    fractions = np.array(residual_variances) / variances
    return np.where(fractions > 1e-20, fractions, 0)
