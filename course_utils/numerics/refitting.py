"""Refits a least-squares problem on resampled rows, reusing its factorisation."""

import numpy as np

from course_utils.numerics.factorisation import Factorisation
from course_utils.validation import Array, Indices


class Refitter:
    """Refits the weights `w`, with weighted residuals `e`, and counts rank-deficient resamples.

    A row that is drawn c times is a row of weight c. With these counts on the diagonal of C, the
    weights change by S(QᵀCQ)⁻¹QᵀCe, which is well-conditioned even if X is not.
    """

    def __init__(self, factorisation: Factorisation, w: Array, e: Array) -> None:
        self._factorisation, self._w, self._n = factorisation, w, len(e)
        # Column-major blocks are faster to multiply by the counts.
        self._blocks = [
            (rows, np.asfortranarray(Q), e[rows]) for rows, Q in factorisation.iterate_q_blocks()
        ]
        self._tolerance = max(factorisation.orthogonality_tolerance**2, 1e-11)
        self.refit_count = self.deficient_count = 0
        self.undetermined_counts = np.zeros(len(w), dtype=int)  # resamples, for each weight

    def refit_weights(self, rows: Indices) -> Array | None:
        """Return the least-squares weights for X[rows] and y[rows], or None if rank-deficient."""
        counts = np.bincount(rows, minlength=self._n)
        gram, Qt_Ce = np.zeros((len(self._w), len(self._w))), np.zeros(self._w.shape)
        for block, Q, e in self._blocks:
            Qt_C = Q.T * counts[block]
            gram += Qt_C @ Q
            Qt_Ce += Qt_C @ e
        eigenvalues, V = np.linalg.eigh(gram)
        S = self._factorisation.inverse_gram_root
        self.refit_count += 1
        if eigenvalues[0] > self._tolerance:
            return self._w + S @ ((V / eigenvalues) @ (V.T @ Qt_Ce))
        self.deficient_count += 1
        null_components = np.hypot.reduce(S @ V[:, eigenvalues <= self._tolerance], 1, initial=0)
        self.undetermined_counts += null_components > 1e-5 * self._factorisation.root_row_norms
        return None
