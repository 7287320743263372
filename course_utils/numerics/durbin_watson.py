"""The null distribution of the Durbin–Watson statistic d, for independent normal errors.

It depends on Q, an orthonormal basis for the fit's columns. D is the first-difference matrix, and
M = I − QQᵀ maps errors to residuals.
"""

import numpy as np
lazy from scipy.special import betainc

from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.precision import get_row_blocks
from course_utils.validation import Array

MAX_EXACT_DEGREES_OF_FREEDOM = 40  # above this, the beta approximation is accurate


def compute_durbin_watson_cdf(d: Array, factorisation: Factorisation) -> Array:
    """Return the probability of a statistic of at most `d`, a scalar or an array."""
    n, p = factorisation.columns.shape
    if n - p <= MAX_EXACT_DEGREES_OF_FREEDOM:
        return _integrate_imhof(d, factorisation.compute_q())
    return _approximate_by_beta(d, factorisation)


def _integrate_imhof(d: Array, Q: Array) -> Array:
    """Imhof's integral for P(Σ(λ − d)z² < 0), where λ are the eigenvalues of MDᵀDM."""
    residual_space = np.linalg.qr(Q, mode="complete")[0][:, Q.shape[1] :]
    eigenvalues = np.linalg.svd(np.diff(residual_space, axis=0), compute_uv=False) ** 2
    step = 0.2
    u = np.exp(np.arange(-22, 4 + 44 / len(eigenvalues), step))  # uniform in log u
    product = np.ones((*np.shape(d), len(u)), dtype=complex)
    for eigenvalue in eigenvalues:
        product *= np.sqrt(1 - 1j * np.multiply.outer(eigenvalue - d, u))
    return np.clip(0.5 - step * (1 / product).imag.sum(axis=-1) / np.pi, 0, 1)


def _approximate_by_beta(d: Array, factorisation: Factorisation) -> Array:
    """A beta distribution on [0, 4] with d's exact mean and variance, with no n × n matrix."""
    A, (n, p) = factorisation.columns, factorisation.columns.shape
    difference_gram, squared_norm = np.zeros((p, p)), 0.0  # QᵀDᵀDQ and ‖DᵀDQ‖²
    for rows in get_row_blocks(A):
        # Pad with the adjacent row on each side, repeating the first and last rows of A.
        padded = np.vstack([A[max(rows.start - 1, 0)], A[rows], A[min(rows.stop, n - 1)]])
        differences = np.diff(padded @ factorisation.whitener, axis=0)
        second_differences = np.diff(differences, axis=0)
        difference_gram += differences[1:].T @ differences[1:]
        squared_norm += np.vdot(second_differences, second_differences)
    eigenvalue_sum = 2 * (n - 1) - np.trace(difference_gram)
    square_sum = 2 * (3 * n - 4) - 2 * squared_norm + np.sum(difference_gram**2)
    mean = eigenvalue_sum / (n - p)
    variance = 2 * (square_sum - eigenvalue_sum * mean) / ((n - p) * (n - p + 2))
    concentration = mean * (4 - mean) / variance - 1
    return betainc(concentration * mean / 4, concentration * (1 - mean / 4), d / 4)
