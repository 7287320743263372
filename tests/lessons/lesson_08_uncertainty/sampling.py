"""Exact results and tolerances for the tests of lesson 08's simulations."""

import numpy as np
import pytest
from scipy import stats


def approximate_proportion(expected, sample_count):
    """Match a simulated proportion that is within four standard errors of `expected`."""
    return pytest.approx(expected, abs=4 * np.sqrt(expected * (1 - expected) / sample_count))


def compute_power(n, slope):
    """Return the power of the slope's 5% t test, when x has a spread of 1.8 and σ is 3.4."""
    t_star, noncentrality = stats.t.ppf(0.975, n - 2), slope * np.sqrt(n) * 1.8 / 3.4
    return stats.nct.sf(t_star, n - 2, noncentrality) + stats.nct.sf(t_star, n - 2, -noncentrality)
