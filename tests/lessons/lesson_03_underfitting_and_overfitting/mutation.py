"""Lesson 03's data for tests/lessons/test_mutants.py."""

import numpy as np

# Wrong methods, which the cases must reject.


def _compute_residuals(x, y, x_new, y_new, highest):
    return [y_new - np.polyval(np.polyfit(x, y, d), x_new) for d in range(highest + 1)]


def pick_degree_by_variance(x, y, x_val, y_val, highest):
    return np.argmin(np.var(_compute_residuals(x, y, x_val, y_val, highest), axis=1))


def pick_degree_by_both_sets(x, y, x_val, y_val, highest):
    residuals = _compute_residuals(x, y, np.r_[x, x_val], np.r_[y, y_val], highest)
    return np.argmin(np.mean(np.square(residuals), axis=1))


def pick_degree_by_first_minimum(x, y, x_val, y_val, highest):
    errors = np.mean(np.square(_compute_residuals(x, y, x_val, y_val, highest)), axis=1)
    return np.argmax(np.diff(errors, append=np.inf) > 0)
