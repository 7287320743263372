"""Distinguishes results from rounding error. Targets have shape (n,) or (n, m)."""

import numpy as np

from course_utils.numerics.precision import EPSILON
from course_utils.validation import Array

NEGLIGIBLE_FRACTION = 1e-11  # of y's variation: anything smaller may be rounding error

# A decorator for statistics that are rightly inf or nan when a fit is exact.
allow_zero_division = np.errstate(divide="ignore", invalid="ignore")


def estimate_rounding_error(y: Array) -> Array:
    """Return the rounding error in the stored values of each target."""
    return 2 * EPSILON * np.abs(y).max(axis=0)


def estimate_negligible_change(y: Array) -> Array:
    """Return a generous bound on the change in each target that rounding could cause."""
    low, high = y.min(axis=0), y.max(axis=0)
    return NEGLIGIBLE_FRACTION * (high - low) + 1e-15 * np.maximum(high, -low)


def zero_exact_residuals(e: Array, rounding_error: Array) -> Array:
    """Set to 0, in place, the residuals of each target that is fitted within `rounding_error`."""
    e[..., np.abs(e).max(axis=0) <= rounding_error] = 0
    return e


def zero_exact_weights(w: Array, errors: Array, rounding_error: Array, n: int) -> Array:
    """Return w, with 0 where it is within `rounding_error` and its standard error is 0.

    Otherwise an exact fit would give such a weight an infinite t. `rounding_error` is for one of
    the n rows, in the units of w.
    """
    return np.where((errors == 0) & (np.abs(w) <= 4 * n**0.5 * rounding_error), 0, w)


def check_square_range(rounding_error: Array) -> None:
    """Raise if the sums of squares of a target with this `rounding_error` would leave float64."""
    magnitude = rounding_error / EPSILON
    if np.any((magnitude > 1e70) | ((magnitude > 0) & (magnitude < 1e-70))):
        raise ValueError("y is beyond 10^±70, so it cannot be squared safely. Change its units.")


def zero_vanishing_waves(waves: Array, cycle_counts: Array) -> Array:
    """Set to 0, in place, values such as sin(πk), which a solver would fit as a feature.

    A column's rounding error grows with the number of cycles between 0 and the largest |x|.
    """
    waves[:, np.abs(waves).max(axis=0) < np.minimum(1e-14 * cycle_counts, 1e-6)] = 0
    waves[np.abs(waves) < 1e-14] = 0
    return waves
