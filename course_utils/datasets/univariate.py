"""Synthetic data with one feature. The same `seed` always gives the same points."""

import numpy as np
from numpy.typing import ArrayLike

from course_utils.validation import Array


def true_wave(x: ArrayLike) -> Array:
    """Return sin(5x), the noise-free function behind `wave`, with the shape of `x`."""
    return np.sin(5 * np.asarray(x, dtype=float))


def wave(n: int = 20, noise: float = 0.2, seed: int = 0) -> tuple[Array, Array]:
    """Generate `n` points of y = sin(5x) + ε.

    Parameters
    ----------
    noise : the standard deviation of the normal errors ε.

    Returns
    -------
    x, y : shape (n,). x is uniform on [0, 1], and sorted.

    >>> x, y = wave(30, noise=0.1, seed=1)
    """
    x, errors = _sample_x_and_errors(n, noise, seed)
    return x, true_wave(x) + errors


def even_wave(n: int = 41, noise: float = 0.2, seed: int = 0) -> tuple[Array, Array]:
    """Generate x and y as `wave` does, but with x evenly spaced from 0 to 1.

    >>> even_wave(3)[0]
    array([0. , 0.5, 1. ])
    """
    random_x, y = wave(n, noise, seed)
    x = np.linspace(0, 1, n)
    return x, true_wave(x) + (y - true_wave(random_x))


def noisy_line(
    n: int = 30, w0: float = 1.0, w1: float = 2.0, noise: float = 0.3, seed: int = 0
) -> tuple[Array, Array]:
    """Generate `n` points of y = w0 + w1 x + ε.

    Parameters
    ----------
    noise : the standard deviation of the normal errors ε.

    Returns
    -------
    x, y : shape (n,). x is uniform on [0, 1], and sorted.

    >>> x, y = noisy_line(50, w0=3, w1=-2, noise=0.5, seed=1)
    """
    x, errors = _sample_x_and_errors(n, noise, seed)
    return x, w0 + w1 * x + errors


def three_points() -> tuple[Array, Array]:
    """Return a fixed x and y of shape (3,), so that each can be drawn as a vector in 3D."""
    return np.array([3.0, 1.0, -1.0]), np.array([2.0, 1.0, 6.0])


def _sample_x_and_errors(n: int, noise: float, seed: int) -> tuple[Array, Array]:
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n counts the points, so it must be an integer of at least 1, not {n!r}.")
    if not noise >= 0:
        raise ValueError(f"noise is a standard deviation, so it must be 0 or more, not {noise!r}.")
    rng = np.random.default_rng(seed)
    return np.sort(rng.uniform(0, 1, n)), noise * rng.standard_normal(n)
