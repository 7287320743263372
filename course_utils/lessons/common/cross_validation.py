"""Cross-validates least squares on subsets of columns, fast enough to follow a slider."""

from collections.abc import Sequence

import numpy as np

FOLD_COUNT = 5


class SubsetCrossValidator:
    """Least squares or ridge, with an intercept, on any subset of the columns of X.

    ΦᵀΦ and Φᵀy are computed once for each fold, so a refit only solves the normal equations.
    These need well-conditioned columns or a penalty. The folds are consecutive blocks of rows,
    as with scikit-learn's `cv=5`.

    Parameters
    ----------
    X : array of shape (n, p)
    y : array of shape (n,)
    penalty : float
        Ridge's λ. The intercept is not penalised.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, penalty: float = 0.0) -> None:
        Phi = np.column_stack([np.ones(len(y)), X - X.mean(axis=0)])
        self._gram = Phi.T @ Phi + np.diag([0] + [penalty] * X.shape[1])
        self._moment = Phi.T @ y
        # Each fold's rows, with the normal equations of all the other rows.
        self._folds = [
            (Phi_fold, self._gram - Phi_fold.T @ Phi_fold, self._moment - Phi_fold.T @ y_fold)
            for Phi_fold, y_fold in zip(
                np.array_split(Phi, FOLD_COUNT), np.array_split(y, FOLD_COUNT), strict=True
            )
        ]

    def fit_slopes(self, columns: Sequence[int]) -> np.ndarray:
        """Return the p slopes of a fit to all rows. Those not indexed by `columns` are 0."""
        return _solve_normal_equations(self._gram, self._moment, columns)[1:]

    def predict_out_of_fold(self, columns: Sequence[int]) -> np.ndarray:
        """Return the n predictions from `columns`, each by the fit that excludes its fold."""
        return np.concatenate(
            [
                Phi_fold @ _solve_normal_equations(gram, moment, columns)
                for Phi_fold, gram, moment in self._folds
            ]
        )


def _solve_normal_equations(
    gram: np.ndarray, moment: np.ndarray, columns: Sequence[int]
) -> np.ndarray:
    """Solve ΦᵀΦw = Φᵀy for the intercept and `columns`, with the other weights fixed at 0."""
    indices = [0, *(column + 1 for column in columns)]
    w = np.zeros(len(moment))
    w[indices] = np.linalg.solve(gram[np.ix_(indices, indices)], moment[indices])
    return w
