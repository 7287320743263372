"""Tests of a fit's assumptions. Each `fit` is the result of `ols` or of `ols_many`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import chdtrc

from course_utils.fit_summary import is_exact
from course_utils.model import Fit, FloatOrArray
from course_utils.numerics.durbin_watson import compute_durbin_watson_cdf
from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.rounding import allow_zero_division
from course_utils.numerics.sums_of_squares import (
    compute_unexplained_fractions,
    compute_unweighted_r2,
)
from course_utils.validation import Array, validate_matrix
from course_utils.validation.labels import get_column_names


class Verdict(NamedTuple):
    """A test's statistic, and the probability of one as extreme if the assumption held."""

    statistic: FloatOrArray
    p_value: FloatOrArray

    def __repr__(self) -> str:
        if np.ndim(self.statistic):
            return f"Verdict(for each of {len(self.statistic):,} fits)"
        p_value = "p_value<0.001" if self.p_value < 0.001 else f"p_value={self.p_value:.3f}"
        return f"Verdict(statistic={self.statistic:z.3f}, {p_value})"


@allow_zero_division
def vif(X: ArrayLike) -> Array:
    """Return each column's variance inflation factor, 1 / (1 − R²), from fitting it on the others.

    X has shape (n, p), with no column of ones, and the result has shape (p,). The VIF of a linear
    combination of the other columns is infinite.

    >>> vif([[1, 1], [2, 3], [3, 2], [4, 4]]).round(2)
    array([2.78, 2.78])
    """
    factorisation = Factorisation(validate_matrix(X, "X"), intercept=True)
    is_constant = np.ptp(factorisation.columns[:, 1:], axis=0) == 0
    if is_constant.any():
        name = (get_column_names(X) or range(len(is_constant)))[is_constant.argmax()]
        raise ValueError(f"Column {name!r} is constant, so it has no VIF. Drop it from X.")
    one_minus_r2 = compute_unexplained_fractions(factorisation)
    return 1 / one_minus_r2


def durbin_watson(fit: Fit) -> Verdict:
    """Test d = Σ(eᵢ − eᵢ₋₁)² / Σeᵢ², which is near 2 unless adjacent residuals are correlated.

    The rows must be in their natural order. The p-value is the probability of a d this *small*
    from independent normal errors, so it tests for positive autocorrelation.

    >>> from course_utils import ols
    >>> durbin_watson(ols(range(8), [0, 2, 4, 5, 5, 5, 5, 6]))
    Verdict(statistic=0.761, p_value=0.001)
    """
    e = _get_testable_residuals(fit)
    d = np.sum(np.diff(e, axis=0) ** 2, axis=0) / fit.rss
    return Verdict(d, compute_durbin_watson_cdf(d, fit.factorisation))


def breusch_pagan(fit: Fit) -> Verdict:
    """Test n × R², from fitting e² on the same features (Koenker's form).

    A small p-value indicates that the error variance changes with the features. For a weighted
    fit, it tests whether the weighted residuals have constant variance.

    >>> from course_utils import ols
    >>> breusch_pagan(ols(range(8), [0, 0, 1, -1, 3, -3, 6, -6]))
    Verdict(statistic=4.946, p_value=0.026)
    """
    e = _get_testable_residuals(fit)
    if fit.feature_count == 0:
        raise ValueError("fit has no features for the variance to depend on. Add a column to X.")
    r2 = compute_unweighted_r2(fit.factorisation, e**2)  # ols(X, e**2).r2
    statistic = fit.n * r2
    return Verdict(statistic, chdtrc(fit.feature_count, statistic))  # the upper tail of χ²


def _get_testable_residuals(fit: Fit) -> Array:
    if not isinstance(fit, Fit):
        raise ValueError(f"fit must be the result of ols(X, y), but it is a {type(fit).__name__}.")
    fit.require_degrees_of_freedom(2)
    if is_exact(fit):
        raise ValueError("The fit is exact, so there are no residuals to test.")
    return fit.weighted_residuals
