"""Synthetic heights, in inches, from a known linear model that resembles Galton's data."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from course_utils.validation import Array

# The estimates from `galton`, rounded.
TRUE_INTERCEPT, TRUE_SLOPE, NOISE_STD = 22.6, 0.64, 3.4
PARENT_MEAN, PARENT_STD = 69, 1.8


def made_up_parents(n: int, spread: float = PARENT_STD) -> Array:
    """Return mid-parent heights at `n` evenly spaced quantiles of a normal distribution.

    The result has shape (n,), mean 69, and a standard deviation of exactly `spread`.
    """
    if n < 2:
        raise ValueError(f"n must be at least 2 for the heights to have a spread, not {n}.")
    z = np.array([NormalDist().inv_cdf((i + 0.5) / n) for i in range(n)])
    return PARENT_MEAN + spread * z / z.std()


def true_child_height(x: ArrayLike, slope: float = TRUE_SLOPE) -> Array:
    """Return 22.6 + 0.64x, with the shape of `x`. Another `slope` rotates the line about x = 69."""
    mean_height = TRUE_INTERCEPT + TRUE_SLOPE * PARENT_MEAN
    return mean_height + slope * (np.asarray(x, dtype=float) - PARENT_MEAN)


def made_up_children(
    x: ArrayLike, samples: int, slope: float = TRUE_SLOPE, noise: float = NOISE_STD, seed: int = 0
) -> Array:
    """Generate children's heights: the true line plus normal errors.

    Parameters
    ----------
    x : shape (n,), the mid-parent heights.
    samples : the number of independent samples.
    slope : the slope of the true line.
    noise : the standard deviation of the errors.

    Returns
    -------
    Y : shape (n, samples).

    >>> made_up_children([66, 69, 72], samples=1000).shape
    (3, 1000)
    """
    errors = np.random.default_rng(seed).normal(0, noise, (np.size(x), samples))
    return true_child_height(x, slope)[:, None] + errors
