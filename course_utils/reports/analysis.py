"""Fits a design, and computes its cross-validated error."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from course_utils import fit_summary as summary
from course_utils.reports.design import Design, DesignError, build_design
from course_utils.reports.fits import MAX_LEVERAGE, ClusteredFit, TableFit
from course_utils.reports.source import Rows
from course_utils.tables.grid import Indices
from course_utils.validation import Array


class Errors(NamedTuple):
    rmse: float
    mae: float


@dataclass
class Analysis:
    design: Design
    fit: TableFit
    model_errors: Errors  # cross-validated
    baseline_errors: Errors  # the same, for predicting the mean
    unscored_rows: Indices  # table rows that the rest of the data cannot predict
    holds_out_groups: bool

    @property
    def held_out_r2(self) -> float:
        model, baseline = self.model_errors.rmse, self.baseline_errors.rmse
        return 1 - (model / baseline) ** 2 if baseline else 0.0

    @property
    def is_exact(self) -> bool:
        return bool(summary.is_exact(self.fit) or self.fit.r2 > 1 - 1e-14)

    @cached_property
    def is_sorted_by_target(self) -> bool:
        """Whether the row order follows the target more closely than any other column."""
        design = self.design
        target_monotonicity, target_change_count = _measure_order(design.y)
        others = (
            _measure_order(column.values.iloc[design.rows].dropna().to_numpy())
            for name, column in design.columns.items()
            if column.kind in ("number", "date")
            and name not in (design.target.name, *design.identifiers)
        )
        # A column that rarely changes may be an outer sort key, with the target sorted within it.
        return target_monotonicity >= 0.75 and all(
            monotonicity < target_monotonicity or 4 * change_count <= target_change_count
            for monotonicity, change_count in others
        )

    def refit_with_changes(self, **changes: Any) -> Analysis | None:
        """Analyse the design with these fields changed; None if it cannot be fitted."""
        try:
            return analyse_design(build_design(replace(self.design, **changes)))
        except DesignError:
            return None

    def refit_without_rows(self, rows: Rows) -> Analysis | None:
        return self.refit_with_changes(skipped_rows=[*self.design.skipped_rows, *map(int, rows)])


def analyse_design(design: Design) -> Analysis:
    """Fit `design`, and cross-validate it by leaving out each group, or else each row."""
    codes, y = design.group_codes, design.y - design.y.mean()
    fit = TableFit(design) if codes is None else ClusteredFit(design)
    errors = np.full(fit.n, np.nan) if codes is None else _compute_group_holdout_errors(fit, codes)
    # With a weight for each group, no new group can be predicted, but a new row can.
    holds_out_groups = not np.isnan(errors).all()
    if codes is None or not holds_out_groups:
        codes = np.arange(fit.n)
        errors = fit.residuals / np.where(fit.leverage < MAX_LEVERAGE, 1 - fit.leverage, np.nan)
    # y sums to 0, so the mean of the other groups is −(this group's sum) / (their row count).
    errors_of_mean = y + (np.bincount(codes, y) / (fit.n - np.bincount(codes)))[codes]
    is_scored = ~np.isnan(errors)
    model, mean = _summarise_errors(errors[is_scored]), _summarise_errors(errors_of_mean[is_scored])
    return Analysis(design, fit, model, mean, design.rows[~is_scored], holds_out_groups)


def _compute_group_holdout_errors(fit: TableFit, codes: Indices) -> Array:
    """Return each row's error when its group is left out, or nan where that is undetermined.

    No refit is needed: the errors are (I − H)⁻¹e, where H is the group's block of the hat matrix.
    """
    Q, errors = fit.factorisation.compute_q(), np.empty(fit.n)
    order = np.argsort(codes, kind="stable")
    sizes = np.bincount(codes)[codes[order]]
    for size in np.unique(sizes):  # Groups of one size are decomposed in one call.
        rows = order[sizes == size].reshape(-1, size)
        U, singular_values, _ = np.linalg.svd(Q[rows], full_matrices=False)
        leverages, e = singular_values**2, fit.residuals[rows]
        is_free = leverages < MAX_LEVERAGE
        gains = leverages / np.where(is_free, 1 - leverages, np.inf)
        held_out = e + np.einsum("gik,gk->gi", U, gains * np.einsum("gik,gi->gk", U, e))
        is_undetermined = np.einsum("gik,gk->gi", U**2, ~is_free) > 1e-12
        errors[rows] = np.where(is_undetermined, np.nan, held_out)
    return errors


def _summarise_errors(errors: Array) -> Errors:
    return Errors(float(np.sqrt(np.mean(errors**2))), float(np.mean(abs(errors))))


def _measure_order(values: np.ndarray) -> tuple[float, int]:
    """Return the fraction of changes that go in the commoner direction, and their total count."""
    rises, falls = int(np.sum(values[1:] > values[:-1])), int(np.sum(values[1:] < values[:-1]))
    return max(rises, falls) / max(rises + falls, 1), rises + falls
