"""The divergence threshold and the costs for `solvers.gradient_descent`."""

import numpy as np

from course_utils.numerics.factorisation import compute_r_factor
from course_utils.validation import Array

MAX_RESIDUAL_COUNT = 100_000  # the most residuals to hold at once, for a tall Φ


def compute_divergence_threshold(Phi: Array, y: Array, start: Array) -> float:
    """Return a gradient size that only a diverging path reaches: 10¹² times a bound at `start`."""
    max_residual = np.abs(y).max() + np.abs(Phi @ start).max()
    return 1e12 * max(Phi.max(), -Phi.min()) * max_residual


def compute_path_costs(Phi: Array, y: Array, path: Array) -> Array:
    """Return ‖y − Φw‖² / n for each row w of `path`."""
    n, p = Phi.shape
    if n > p and n * len(path) > MAX_RESIDUAL_COUNT:
        # If [Φ y] = QR, the p + 1 rows of R give the same sums of squares, since Q keeps norms.
        R = compute_r_factor(np.column_stack([Phi, y]))
        Phi, y = R[:, :-1], R[:, -1]
    return np.sum((y - path @ Phi.T) ** 2, axis=1) / n
