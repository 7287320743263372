"""Basis functions: each maps n values of x to a design matrix Φ with n rows.

**The first column is all ones**, for the intercept. Pass `intercept=False` to omit it when you
concatenate two bases, or pass the columns to a model that adds its own (`ols`, scikit-learn).
"""

import numpy as np
from numpy.typing import ArrayLike

from course_utils.numerics.rounding import zero_vanishing_waves
from course_utils.validation import (
    Array,
    validate_flag,
    validate_integer,
    validate_matrix,
    validate_positive,
    validate_vector,
)
from course_utils.validation.column_matching import match_columns
from course_utils.validation.labels import get_column_labels


def with_intercept(X: ArrayLike) -> Array:
    """Prepend a column of ones to X, of shape (n, p) or (n,). The result has shape (n, p + 1).

    >>> with_intercept([5, 7])
    array([[1., 5.],
           [1., 7.]])
    """
    X = validate_matrix(X, "X")
    return np.column_stack([np.ones(len(X)), X])


def polynomial(x: ArrayLike, degree: int, *, intercept: bool = True) -> Array:
    """Return the columns 1, x, x², … up to x to the power `degree`.

    `x` has shape (n,), and the result has shape (n, degree + 1).

    >>> polynomial([2, 3], degree=2)
    array([[1., 2., 4.],
           [1., 3., 9.]])
    """
    x, degree = validate_vector(x, "x"), validate_integer(degree, "degree", minimum=0)
    with np.errstate(over="ignore"):
        powers = x[:, None] ** np.arange(1, degree + 1)
    if np.isinf(powers).any():
        raise ValueError(f"x to the power {degree} is too large to store. Standardise x first.")
    return _prepend_ones(powers, intercept)


def rbf(x: ArrayLike, centres: ArrayLike, width: float, *, intercept: bool = True) -> Array:
    """Return ones, then the radial basis function exp(−‖x − μ‖² / (2s²)) for each centre μ.

    Parameters
    ----------
    x : array-like of shape (n,) or (n, d)
    centres : array-like of shape (k,) or (k, d)
        If both `x` and `centres` have column names, they are matched by name.
    width : float
        s, in the units of x.

    Returns
    -------
    array of shape (n, k + 1)

    >>> rbf([0, 1], centres=[0, 2], width=1).round(2)
    array([[1.  , 1.  , 0.14],
           [1.  , 0.61, 0.61]])
    """
    centres = match_columns(centres, "centres", get_column_labels(x), "x")
    x, mu = validate_matrix(x, "x"), validate_matrix(centres, "centres")
    s, d = validate_positive(width, "width"), x.shape[1]
    if mu.shape[1] != d:
        raise ValueError(
            f"Each row of x has {d} coordinates but each centre has {mu.shape[1]}. "
            "Pass the centres as rows, with the same columns as x."
        )
    squared_distance = np.zeros((len(x), len(mu)))
    for j in range(d):
        squared_distance += ((x[:, [j]] - mu[:, j]) / s) ** 2
    return _prepend_ones(np.exp(-squared_distance / 2), intercept)


def sigmoid(x: ArrayLike, centres: ArrayLike, width: float, *, intercept: bool = True) -> Array:
    """Return ones, then the step 1 / (1 + exp(−(x − μ) / s)), from 0 to 1, for each centre μ.

    `x` has shape (n,), `centres` (k,) and the result (n, k + 1). `width` is s.

    >>> sigmoid([0, 1], centres=[0], width=1).round(2)
    array([[1.  , 0.5 ],
           [1.  , 0.73]])
    """
    x, mu, s = _validate_step_inputs(x, centres, width)
    with np.errstate(over="ignore"):  # 1 / inf is 0, the correct limit
        return _prepend_ones(1 / (1 + np.exp(-(x - mu) / s)), intercept)


def tanh(x: ArrayLike, centres: ArrayLike, width: float, *, intercept: bool = True) -> Array:
    """Return ones, then the step tanh((x − μ) / s), from −1 to 1, for each centre μ.

    `x` has shape (n,), `centres` (k,) and the result (n, k + 1). `width` is s.

    >>> tanh([0, 1], centres=[0], width=1).round(2)
    array([[1.  , 0.  ],
           [1.  , 0.76]])
    """
    x, mu, s = _validate_step_inputs(x, centres, width)
    return _prepend_ones(np.tanh((x - mu) / s), intercept)


def fourier(x: ArrayLike, period: float, harmonics: int, *, intercept: bool = True) -> Array:
    """Return ones, then sin(2πkx / period) and cos(2πkx / period) for k = 1 … `harmonics`.

    `x` has shape (n,), and the result has shape (n, 2·harmonics + 1).

    >>> fourier([0, 1], period=12, harmonics=1).round(2)
    array([[1.  , 0.  , 1.  ],
           [1.  , 0.5 , 0.87]])
    """
    x, period = validate_vector(x, "x"), validate_positive(period, "period")
    k = np.arange(1, validate_integer(harmonics, "harmonics", minimum=0) + 1)
    angles = 2 * np.pi * (np.outer(x % period, k) / period % 1)  # % drops whole cycles
    waves = np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(len(x), 2 * len(k))
    cycle_counts = np.repeat(k, 2) * (1 + np.abs(x).max() / period)
    return _prepend_ones(zero_vanishing_waves(waves, cycle_counts), intercept)


def _validate_step_inputs(
    x: ArrayLike, centres: ArrayLike, width: float
) -> tuple[Array, Array, float]:
    """Return x as a column and the centres as a row, so that x − μ has shape (n, k)."""
    centres = match_columns(centres, "centres", get_column_labels(x), "x")
    x, centres = validate_vector(x, "x"), validate_vector(centres, "centres")
    return x[:, None], centres, validate_positive(width, "width")


def _prepend_ones(columns: Array, intercept: bool) -> Array:
    if validate_flag(intercept, "intercept"):
        return np.column_stack([np.ones(len(columns)), columns])
    return columns
