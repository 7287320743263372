"""Design matrices and fits for lesson 02's tests, computed without `basis` or `solvers`."""

import numpy as np


def build_rbf_columns(x, centres, width):
    return np.exp(-0.5 * (np.subtract.outer(x, centres) / width) ** 2)


def build_seasonal_columns(t, degree, harmonics=2, period=1):
    """Return the powers of `t`, highest first, then the cosines, then the sines."""
    phasors = np.exp(2j * np.pi * np.outer(t, range(1, harmonics + 1)) / period)
    return np.column_stack([np.vander(t / 20, degree + 1), phasors.real, phasors.imag])


def fit_weights(Phi, y):
    return np.linalg.lstsq(Phi, y, rcond=1e-15)[0]


def compute_rmse(y, y_hat):
    return np.sqrt(np.mean((y - y_hat) ** 2))
