"""Ordinary and weighted least squares: `ols`, and the `Fit` that it returns."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy from scipy.special import fdtrc, stdtr, stdtrit

from course_utils import fit_summary, validation
from course_utils.descriptors import copied_property
from course_utils.formatting import format_list
from course_utils.numerics import leave_one_out, rounding
from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.precision import get_row_blocks
from course_utils.numerics.rank_deficiency import find_dependent_column
from course_utils.numerics.rounding import allow_zero_division
from course_utils.numerics.sums_of_squares import centre_target
from course_utils.validation import Array, column_matching, labels

type FloatOrArray = Any  # a float from `ols`; an array of shape (m,) from `ols_many`


def ols(
    X: ArrayLike, y: ArrayLike, intercept: bool = True, *, sample_weight: ArrayLike | None = None
) -> Fit:
    """Fit ŷ = w₀ + w₁x₁ + … by least squares.

    Parameters
    ----------
    X : array-like of shape (n, p), or (n,) for one feature
    y : array-like of shape (n,)
    intercept : bool
        Whether to fit w₀.
    sample_weight : array-like of shape (n,), optional
        Multiplies each squared residual. Use 1 / variance, so that noisy rows count for less.

    >>> fit = ols([1, 2, 3, 4, 5], [2.1, 3.8, 6.2, 7.9, 10.1])
    >>> fit.weights.round(2), fit.predict([6]).round(2)
    (array([-0.01,  2.01]), array([12.05]))
    """
    return Fit(X, y, intercept, sample_weight)


def ols_many(
    X: ArrayLike, Y: ArrayLike, intercept: bool = True, *, sample_weight: ArrayLike | None = None
) -> Fit:
    """Fit each column of Y, of shape (n, m), on the same X. Other parameters are as in `ols`.

    Each statistic that depends on y gains an axis of length m: `fits.weights[1]` is the m slopes.

    >>> fits = ols_many([0, 1, 2], [[1, 0], [3, 1], [5, 5]])
    >>> fits.weights[1].round(2)
    array([2. , 2.5])
    """
    return Fit(X, Y, intercept, sample_weight, multi_target=True)


class Fit:
    """A linear model with k weights, fitted to n rows. Statistics are computed on first access.

    The formulas are for an unweighted fit, X includes the column of ones, and "a line" has an
    intercept. A weighted fit applies them to the rows of X, y and e times √sample_weight, with
    weighted means; `fitted`, `residuals` and predictions stay in the units of y.

    A statistic that is 0 / 0, such as R² for a constant y, is nan.
    Every array is returned as a copy, so changing one in place does not change the fit.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        intercept: bool = True,
        sample_weight: ArrayLike | None = None,
        multi_target: bool = False,
    ) -> None:
        features = validation.validate_matrix(X, "X")
        if multi_target:
            self._y, self.target_name = validation.validate_matrix(y, "Y").copy(), "y"
        else:
            self._y = validation.validate_vector(y, "y").copy()
            [self.target_name] = labels.get_column_names(y) or ["y"]
        validation.check_rows_match(X=X, y=y)
        remedy = "To weight the rows, pass sample_weight=... by keyword."
        self.intercept = validation.validate_flag(intercept, "intercept", remedy)
        self._sample_weight = row_scale = None
        if sample_weight is not None:
            self._sample_weight = validation.validate_sample_weight(sample_weight, X=X, y=y)
            row_scale = np.sqrt(self._sample_weight)

        self.n, self._column_count = features.shape
        self.index = labels.get_row_index(X, y)
        self._labels = labels.get_column_labels(X)
        self._dummy_means = column_matching.compute_dummy_means(features, self._labels)
        self._names = _name_weights(X, self._column_count, self.intercept)
        self.degrees_of_freedom = self.n - len(self._names)
        if not self._names:
            raise ValueError("X has no columns and intercept is False, so there is nothing to fit.")
        if self.degrees_of_freedom < 0:
            raise ValueError(
                f"There are {len(self._names)} weights to find from only {self.n} rows, so many "
                "answers fit perfectly. Use fewer columns or more rows, or try solvers.ridge."
            )

        self.factorisation = Factorisation(features, self.intercept, row_scale)
        if not self.factorisation.is_full_rank:
            raise ValueError(_format_dependence_error(self.factorisation, self._names))
        self._solution = self.factorisation.solve_target(self._y)
        self._row_scale = 1.0 if row_scale is None else self._align_with_y(row_scale)

    @copied_property
    def weights(self) -> Array:
        """w = (XᵀX)⁻¹Xᵀy, with the intercept first. Shape (k,)."""
        return self._solution.weights  # solved once, in __init__

    @copied_property
    def names(self) -> list[str]:
        """The name of each weight."""
        return self._names

    @copied_property
    def y(self) -> Array:
        """The target that was fitted. Shape (n,)."""
        return self._y

    @copied_property
    def sample_weight(self) -> Array | None:
        """Each row's weight, or None for an unweighted fit. Shape (n,)."""
        return self._sample_weight

    # Predictions and residuals

    def predict(self, X_new: ArrayLike) -> Array:
        """Return ŷ = Xw for each row of `X_new`. Named columns are matched by name."""
        X, w = self._transform_rows(X_new), self._solution.scaled_weights
        return X @ w + self._solution.y_offset  # the solver shifted X and y, for accuracy

    @copied_property
    def fitted(self) -> Array:
        """ŷ = Xw = y − e, for the rows that were fitted. Shape (n,)."""
        return self._y - self.residuals

    @copied_property
    def residuals(self) -> Array:
        """e = y − ŷ. Shape (n,)."""
        # The solver computed y − Xw accurately, times √sample_weight in a weighted fit.
        return self._e / self._row_scale

    @copied_property
    def weighted_residuals(self) -> Array:
        """√sample_weight × e, which should have constant variance. Shape (n,)."""
        return self._e

    # Goodness of fit

    @copied_property
    def rss(self) -> FloatOrArray:
        """The residual sum of squares, Σe²."""
        rounding.check_square_range(self._rounding_error)
        return np.sum(self._e**2, axis=0)

    @copied_property
    @allow_zero_division
    def r2(self) -> FloatOrArray:
        """R² = 1 − RSS / TSS, where TSS = Σ(y − ȳ)², or Σy² if the columns hold no constant."""
        return 1 - self.rss / self._tss

    @copied_property
    @allow_zero_division
    def adjusted_r2(self) -> FloatOrArray:
        """1 − (RSS / (n − k)) / (TSS / (n − 1)). With no constant column, TSS is divided by n."""
        total_degrees_of_freedom = self.n - 1 if self.has_constant else self.n
        return 1 - self.sigma**2 / (self._tss / total_degrees_of_freedom)

    @copied_property
    def sigma(self) -> FloatOrArray:
        """The estimate of the errors' standard deviation, σ̂ = √(RSS / (n − k))."""
        self.require_degrees_of_freedom(1)
        return np.sqrt(self.rss / self.degrees_of_freedom)

    @copied_property
    @allow_zero_division
    def f_value(self) -> FloatOrArray:
        """F = (R² / p) / ((1 − R²) / (n − k)), for p features: explained variance over σ̂²."""
        explained, p = np.maximum(self._tss - self.rss, 0), self.feature_count or np.nan
        return (explained / p) / self.sigma**2

    @copied_property
    def f_p_value(self) -> FloatOrArray:
        """The probability of an F this large if every weight but the intercept were 0."""
        # fdtrc is the upper tail of the F distribution.
        return fdtrc(self.feature_count, self._test_degrees_of_freedom, self.f_value)

    # Uncertainty of the weights

    @copied_property
    def standard_errors(self) -> Array:
        """σ̂√diag((XᵀX)⁻¹), or σ̂ / √Σ(x − x̄)² for an unweighted line's slope. Shape (k,)."""
        # sigma * np.sqrt(np.diag(np.linalg.inv(X.T @ X))), without forming the inverse
        return self.sigma * self._align_with_y(self.unscaled_standard_errors)

    @copied_property
    def robust_standard_errors(self) -> Array:
        """HC3 standard errors, which do not assume constant variance. Shape (k,).

        Each weight is a sum Σcᵢyᵢ, and its error is √Σ(cᵢ·eᵢ / (1 − hᵢ))². For an unweighted
        line's slope, cᵢ = (xᵢ − x̄) / Σ(x − x̄)².
        """
        self.require_degrees_of_freedom(1)
        e, one_minus_h = self._e, self._one_minus_leverage
        if np.isnan(one_minus_h).any():
            raise ValueError(
                f"The row at position {np.isnan(one_minus_h).argmax()} has leverage 1: it alone "
                "determines a weight, so robust standard errors do not exist. Is it the only "
                "member of a category? Merge that category with another, or drop the row."
            )
        return self.factorisation.propagate_errors(e / one_minus_h)

    @copied_property
    @allow_zero_division
    def t_values(self) -> Array:
        """t = w / SE(w). Shape (k,)."""
        w = self._get_tested_weights(self.standard_errors)
        return w / self.standard_errors

    @copied_property
    def p_values(self) -> Array:
        """The probability of a t this far from 0, on either side, if w were 0. Shape (k,)."""
        # stdtr is the cumulative distribution function of Student's t.
        return 2 * stdtr(self._test_degrees_of_freedom, -np.abs(self.t_values))

    def weight_intervals(self, level: float = 0.95, *, robust: bool = False) -> Array:
        """Return w ± t* × SE(w) at confidence `level`, as k rows (low, high). `robust` uses HC3."""
        w, errors = self.weights, self._get_standard_errors(robust)
        margin = self._compute_critical_t(level) * errors
        return np.stack([w - margin, w + margin], axis=-1)

    @allow_zero_division
    def table(self, level: float = 0.95, *, robust: bool = False) -> pd.DataFrame:
        """Return a row for each weight. The parameters are as in `weight_intervals`."""
        if self._y.ndim > 1:
            raise ValueError("A table describes one fit. Use ols on one column of Y.")
        errors = self._get_standard_errors(robust)
        t = self._get_tested_weights(errors) / errors
        p = 2 * stdtr(self._test_degrees_of_freedom, -np.abs(t))
        intervals = self.weight_intervals(level, robust=robust)
        values = np.column_stack([self.weights, errors, t, p, intervals])
        columns = ["weight", "standard_error", "t", "p", "low", "high"]
        return pd.DataFrame(values, index=self._names, columns=columns)

    # Uncertainty of the predictions

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """Return ŷ ± t* × SE(ŷ), for the *mean* of y: a row (low, high) for each row of `X_new`.

        SE(ŷ)² = σ̂²xᵀ(XᵀX)⁻¹x, which for an unweighted line is σ̂²(1/n + (x − x̄)² / Σ(xᵢ − x̄)²).
        """
        y_hat, variance = self._predict_with_variance(self._transform_rows(X_new))
        margin = self._compute_critical_t(level) * np.sqrt(variance)
        return np.stack([y_hat - margin, y_hat + margin], axis=-1)

    def prediction_interval(
        self, X_new: ArrayLike, level: float = 0.95, *, sample_weight: ArrayLike | None = None
    ) -> Array:
        """Return ŷ ± t* × √(SE(ŷ)² + σ̂²), for *one new observation* at each row of `X_new`.

        The result is as in `confidence_interval`. A weighted fit needs `sample_weight`: one value,
        or one for each new row. It divides σ̂².
        """
        X = self._transform_rows(X_new)
        # The length of a single labelled row is its column count.
        weight = self._validate_new_sample_weight(sample_weight, X if len(X) == 1 else X_new)
        y_hat, variance = self._predict_with_variance(X)
        margin = self._compute_critical_t(level) * np.sqrt(variance + self.sigma**2 / weight)
        return np.stack([y_hat - margin, y_hat + margin], axis=-1)

    # Influence of each row

    @copied_property
    def leverage(self) -> Array:
        """h = diag(X(XᵀX)⁻¹Xᵀ): for an unweighted line, 1/n + (x − x̄)² / Σ(xᵢ − x̄)². Shape (n,)."""
        # X(XᵀX)⁻¹Xᵀ = QQᵀ, where Q is an orthonormal basis for the columns of X.
        h = [np.sum(Q**2, axis=1) for _, Q in self.factorisation.iterate_q_blocks()]
        return np.minimum(np.concatenate(h), 1)

    @copied_property
    @allow_zero_division
    def studentized_residuals(self) -> Array:
        """e / (σ̂√(1 − h)), where σ̂ comes from the fit with that row deleted. Shape (n,)."""
        self.require_degrees_of_freedom(2)
        e, one_minus_h = self._e, self._one_minus_leverage
        rss = self.rss - e**2 / one_minus_h
        leave_one_out.refine_deleted_rss(rss, self.rss, self.factorisation, self._y, one_minus_h)
        sigma = np.sqrt(rss / (self.degrees_of_freedom - 1))
        return e / (sigma * np.sqrt(one_minus_h))

    @copied_property
    @allow_zero_division
    def cooks_distance(self) -> Array:
        """D = e² / (kσ̂²) × h / (1 − h)²: how far ŷ moves if a row is deleted. Shape (n,)."""
        e, h, k = self._e, self._align_with_y(self.leverage), len(self._names)
        return e**2 / (k * self.sigma**2) * (h / self._one_minus_leverage**2)

    # Intermediate results, for this package's own use

    @property
    def has_constant(self) -> bool:
        """Whether the model has an intercept, a column of ones, or a full set of dummies."""
        return self.factorisation.spans_constant

    @property
    def feature_count(self) -> int:
        """p, the number of weights other than the constant's."""
        return len(self._names) - 1 if self.has_constant else len(self._names)

    @copied_property
    def unscaled_standard_errors(self) -> Array:
        """√diag((XᵀX)⁻¹): the standard errors if σ were 1. Shape (k,)."""
        return self.factorisation.root_row_norms

    def require_degrees_of_freedom(self, minimum: int) -> None:
        """Raise a ValueError if n − k is below `minimum`."""
        if self.degrees_of_freedom < minimum:
            raise ValueError(
                f"{self.n} rows and {len(self._names)} weights leave too few degrees of freedom to "
                f"estimate σ. Use at least {len(self._names) + minimum} rows, or fewer columns."
            )

    @cached_property
    def _e(self) -> Array:
        """The weighted residuals, not copied."""
        return rounding.zero_exact_residuals(self._solution.residuals, self._rounding_error)

    @cached_property
    def _rounding_error(self) -> FloatOrArray:
        return rounding.estimate_rounding_error(self._y * self._row_scale)

    @cached_property
    def _tss(self) -> FloatOrArray:
        y = centre_target(self._y, self._sample_weight) if self.has_constant else self._y
        return np.sum((y * self._row_scale) ** 2, axis=0)

    @cached_property
    def _one_minus_leverage(self) -> Array:
        one_minus_h = leave_one_out.compute_one_minus_leverage(self.factorisation, self.leverage)
        return self._align_with_y(one_minus_h)

    @property
    def _test_degrees_of_freedom(self) -> int:
        """The degrees of freedom of t, and of F's denominator."""
        return self.degrees_of_freedom

    def _compute_critical_t(self, level: float) -> float:
        """Return t*, such that a fraction `level` of Student's t lies within ±t*."""
        if validation.validate_positive(level, "level") >= 1:
            raise ValueError(f"level must lie between 0 and 1, as 0.95 does, but it is {level}.")
        return stdtrit(self._test_degrees_of_freedom, (1 + level) / 2)

    def _get_standard_errors(self, robust: bool) -> Array:
        if validation.validate_flag(robust, "robust", "Pass robust=True for HC3, the only kind."):
            return self.robust_standard_errors
        return self.standard_errors

    def _get_tested_weights(self, errors: Array) -> Array:
        """Return the weights, with 0 for those of an exact fit that are only rounding error."""
        error = self._align_with_y(self.unscaled_standard_errors) * self._rounding_error
        return rounding.zero_exact_weights(self.weights, errors, error, self.n)

    def _predict_with_variance(self, X: Array) -> tuple[Array, Array]:
        """Return ŷ and SE(ŷ)² for rows from `_transform_rows`."""
        y_hat = X @ self._solution.scaled_weights + self._solution.y_offset
        return y_hat, self._estimate_mean_variance(X)

    def _estimate_mean_variance(self, X: Array) -> Array:
        W, h = self.factorisation.whitener, np.empty(len(X))
        for rows in get_row_blocks(X):
            h[rows] = np.sum((X[rows] @ W) ** 2, axis=1)  # xᵀ(XᵀX)⁻¹x
        return self.sigma**2 * self._align_with_y(h)

    def _transform_rows(self, X_new: ArrayLike) -> Array:
        rows = column_matching.validate_new_rows(
            X_new, self._labels, self._column_count, self._dummy_means
        )
        return self.factorisation.transform_rows(rows)

    def _validate_new_sample_weight(
        self, sample_weight: ArrayLike | None, X_new: ArrayLike
    ) -> Array | float:
        if sample_weight is None:
            if self._sample_weight is None:
                return 1.0
            raise ValueError(
                "In a weighted fit, a row's error variance depends on its weight. "
                "Pass sample_weight for the new rows too, on the same scale."
            )
        inputs = {} if np.size(sample_weight) == 1 else {"X_new": X_new}
        return self._align_with_y(validation.validate_sample_weight(sample_weight, **inputs))

    def _align_with_y(self, vector: Array) -> Array:
        """Return `vector` as a column if there are several targets, so that it broadcasts."""
        return vector[:, None] if self._y.ndim == 2 else vector

    # Display

    @property
    def equation(self) -> str:
        """The fitted equation, to four significant digits."""
        return fit_summary.format_equation(self)

    def __repr__(self) -> str:
        return fit_summary.format_text(self)

    def _repr_html_(self) -> str:
        return fit_summary.format_html(self)


def _name_weights(X: ArrayLike, column_count: int, intercept: bool) -> list[str]:
    names = labels.get_column_names(X)
    if names is None:
        names = ["x"] if column_count == 1 else [f"x{j + 1}" for j in range(column_count)]
    return ["intercept", *names] if intercept else names


def _format_dependence_error(factorisation: Factorisation, names: list[str]) -> str:
    j, others = find_dependent_column(factorisation)
    if not others:
        return f"Column {names[j]!r} is all zeros, so it can have no weight. Drop it."
    if factorisation.intercept and others == [0]:
        return (
            f"Column {names[j]!r} is constant, so it repeats the intercept. Drop it, or, if it is "
            "your own column of ones, pass intercept=False."
        )
    return (
        f"The columns are dependent: {names[j]!r} can be worked out from "
        f"{format_list([repr(names[i]) for i in others])}, so many different weights fit equally "
        "well. Drop one of these columns. For dummies, use pd.get_dummies(X, drop_first=True); "
        "for powers of x, standardise x first or lower the degree."
    )
