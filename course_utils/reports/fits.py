"""Subclasses of `Fit` for the report: prediction from raw tables, and clustered errors."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course_utils.descriptors import copied_property
from course_utils.model import Fit
from course_utils.reports.design import Design
from course_utils.reports.new_rows import convert_to_table, encode_table
from course_utils.reports.terms import build_matrix
from course_utils.validation import Array

MAX_LEVERAGE = 1 - 1e-9  # Above this, a row or group alone determines a weight.


class TableFit(Fit):
    """A `Fit` whose `X_new` may be a table with the original columns, text and dates included.

    The result is nan for a row of such a table that lacks a value that the fit needs.
    """

    def __init__(self, design: Design) -> None:
        names = [term.name for term in design.terms]
        X = pd.DataFrame(build_matrix(design.terms, design.rows), columns=names, copy=False)
        super().__init__(X, design.y)
        self.target_name, self._design = design.target.name, design

    def predict(self, X_new: ArrayLike) -> Array:
        """Return ŷ = Xw. A DataFrame's columns are matched by name, and encoded as in the fit."""
        return self._apply_to_rows(super().predict, X_new)

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """Return ŷ ± t* × SE(ŷ), for the *mean* of y: a row (low, high) for each new row."""
        return self._apply_to_rows(partial(super().confidence_interval, level=level), X_new)

    def prediction_interval(
        self, X_new: ArrayLike, level: float = 0.95, *, sample_weight: ArrayLike | None = None
    ) -> Array:
        """Return ŷ ± t* × √(SE(ŷ)² + σ²), for *one new observation* at each new row."""
        method = partial(super().prediction_interval, level=level, sample_weight=sample_weight)
        return self._apply_to_rows(method, X_new)

    @copied_property
    def robust_standard_errors(self) -> Array:
        """HC3 standard errors. A row of leverage 1 has no residual, and is given variance σ²."""
        h, row_errors = self.leverage, np.full(self.n, self.sigma)
        np.divide(self._e, 1 - h, out=row_errors, where=h < MAX_LEVERAGE)
        return self.factorisation.propagate_errors(row_errors)

    def _apply_to_rows(self, method: Callable[[ArrayLike], Array], X_new: ArrayLike) -> Array:
        table = convert_to_table(X_new, self._design)
        if table is None:
            return method(X_new)
        X = encode_table(table, self._design)
        is_incomplete = ~np.isfinite(X).all(axis=1)
        X[is_incomplete] = 0
        result = method(X)
        result[is_incomplete] = np.nan
        return result


class ClusteredFit(TableFit):
    """A `TableFit` whose tests and intervals allow for correlated errors within each group.

    It uses the CR1 sandwich estimator, and Student's t with `group_count` − 1 degrees of freedom.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.group_count = int(np.max(np.asarray(design.group_codes))) + 1

    @copied_property
    def standard_errors(self) -> Array:
        """Clustered standard errors."""
        return np.linalg.norm(self._group_scores @ self.factorisation.inverse_gram_root.T, axis=0)

    @copied_property
    def robust_standard_errors(self) -> Array:
        """The clustered standard errors, which already allow for unequal variances."""
        return self.standard_errors

    @copied_property
    def f_value(self) -> float:
        """The Wald statistic per feature, or nan if the groups are too few to estimate it."""
        scale = self.unscaled_standard_errors[1:]  # so that the rank does not depend on units
        scores = self._group_scores @ self.factorisation.inverse_gram_root[1:].T / scale
        weights = self.weights[1:] / scale
        solution, _, rank, _ = np.linalg.lstsq(scores.T, weights, rcond=1e-9)
        return float(solution @ solution / len(weights)) if rank == len(weights) else np.nan

    @cached_property
    def _group_scores(self) -> Array:
        """Each group's Qᵀe, times the small-sample correction. Shape (groups, weights)."""
        scores = np.zeros((self.group_count, len(self.names)))
        codes = np.asarray(self._design.group_codes)
        for rows, Q in self.factorisation.iterate_q_blocks():
            np.add.at(scores, codes[rows], Q * self._e[rows, None])
        correction = self.group_count / (self.group_count - 1) * (self.n - 1)
        return scores * np.sqrt(correction / self.degrees_of_freedom)

    @property
    def _test_degrees_of_freedom(self) -> int:
        return self.group_count - 1

    def _estimate_mean_variance(self, X: Array) -> Array:
        R = np.asarray(np.linalg.qr(self._group_scores, "r"))
        return np.sum((X @ (self.factorisation.whitener @ R.T)) ** 2, axis=1)
