"""Recomputes the leave-one-out quantities whose formulas lose their digits to cancellation."""

import numpy as np

from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.rounding import estimate_rounding_error
from course_utils.validation import Array


def compute_one_minus_leverage(factorisation: Factorisation, h: Array) -> Array:
    """Return 1 − h, of shape (n,), with nan where the leverage h is 1."""
    one_minus_h, row_scale = 1 - h, _get_row_scale(factorisation)
    # 1 − hᵢ is also the RSS for a target that is 1 in row i and 0 elsewhere.
    for i in np.flatnonzero(one_minus_h < 1e-3):
        unit_vector = (np.arange(len(h)) == i) / row_scale
        one_minus_h[i] = np.sum(factorisation.solve_target(unit_vector).residuals ** 2)
    return np.where(one_minus_h > factorisation.orthogonality_tolerance**2, one_minus_h, np.nan)


def refine_deleted_rss(
    deleted_rss: Array, rss: Array, factorisation: Factorisation, y: Array, one_minus_h: Array
) -> None:
    """Correct `deleted_rss` in place, by refitting, where one row holds nearly all of `rss`.

    `deleted_rss` has the shape of `y`, and holds the RSS of the fit without each row.
    """
    row_scale = _get_row_scale(factorisation)
    for i, *target_index in np.argwhere(deleted_rss < 1e-6 * rss).tolist():
        # Deleting a row is the same as replacing its y with the other rows' prediction.
        target = (y[:, target_index[0]] if target_index else y).copy()
        for _ in range(3):  # iterations 2 and 3 correct rounding error
            e = factorisation.solve_target(target).residuals
            target[i] -= e[i] / one_minus_h.item(i) / row_scale[i]
        is_exact = np.abs(e).max() <= 2 * estimate_rounding_error(target * row_scale)
        deleted_rss[i, *target_index] = 0 if is_exact else np.sum(e**2)


def _get_row_scale(factorisation: Factorisation) -> Array:
    row_scale = factorisation.row_scale
    return np.broadcast_to(1.0, len(factorisation.columns)) if row_scale is None else row_scale
