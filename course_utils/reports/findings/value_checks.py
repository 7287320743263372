"""Checks for cells that are probably not measurements: codes, and misplaced decimal points.

A value is suspect if a gap separates it from the rest of its column. A skewed column has such
values too, so the fit to the other rows then decides whether the row's target supports it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from course_utils.formatting import format_count, format_list, format_significant_digits
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import Column, format_value
from course_utils.reports.findings.common import (
    DECIMAL_FACTORS,
    SIGNIFICANCE_LEVEL,
    Finding,
    Isolation,
    isolate_rows,
)
from course_utils.reports.terms import build_matrix
from course_utils.tables.grid import Indices
from course_utils.tables.messages import format_literal
from course_utils.tables.options import format_argument
from course_utils.validation import Array

MAX_OUTLYING_VALUE_COUNT = 5  # distinct values at each end of a column
MIN_ROW_COUNT = 10


@dataclass
class Outlier:
    """One distinct value of a column, which a gap separates from the rest."""

    column: Column
    value: float
    rows: Indices  # positions in the table
    others: Array  # the column's values that are not beyond a gap

    @property
    def gap(self) -> float:
        return float(max(self.value - self.others.max(), self.others.min() - self.value))

    @property
    def is_extreme(self) -> bool:
        """Whether the gap is wider than the whole range of the other values."""
        return bool(self.gap > max(np.ptp(self.others), 5 * self.others.std()))

    @property
    def is_anomalous(self) -> bool:
        """Whether it is far enough that neither a long tail nor a series of doses explains it."""
        low, high = self.others.min(), self.others.max()
        if not self.is_extreme or len(self.others) < MIN_ROW_COUNT:
            return False
        if self.is_repeated:
            return bool(self.gap > 25 * np.diff(np.unique(self.others)).max())
        if min(low, self.value) <= 0 or self.is_in_long_tail:
            return False
        return bool(max(self.value / high, low / self.value) > max(3, high / low))

    @property
    def is_implausible(self) -> bool:
        """Whether it is too far to be a measurement, whatever the target is in its rows."""
        has_wrong_sign = self.is_extreme and self.value < 0 <= self.others.min()
        return bool(has_wrong_sign or self.gap > 20 * np.ptp(self.others))

    @property
    def is_repeated(self) -> bool:
        return len(self.rows) >= (2 if self.is_extreme else 3)

    @property
    def is_in_long_tail(self) -> bool:
        """Whether it lies above a non-negative column whose skewness exceeds 1."""
        others, deviations = self.others, self.others - self.others.mean()
        is_skewed = (deviations**2 * deviations).mean() > others.std() ** 3
        return bool(is_skewed and others.min() >= 0 and self.value > others.max())

    @property
    def corrections(self) -> Array:
        """The values, near the range of the others, that moving the decimal point gives."""
        values, margin = self.value * DECIMAL_FACTORS, 0.5 * self.others.std()
        return values[(values > self.others.min() - margin) & (values < self.others.max() + margin)]


def isolate_outlying_values(analysis: Analysis) -> Isolation | None:
    design = analysis.design
    if len(design.y) < MIN_ROW_COUNT:
        return None
    columns = [c for c in [design.target, *design.features] if c.kind == "number"]
    candidates = [
        outlier
        for column in columns
        for outlier in _find_outliers(column, design.rows)
        if _is_candidate(outlier, analysis)
    ]
    if not any(_justifies_refit(outlier, analysis) for outlier in candidates):
        return None
    # All the candidates are left out together, so that they cannot mask one another.
    candidate_rows = np.concatenate([outlier.rows for outlier in candidates])
    if (reference := analysis.refit_without_rows(candidate_rows)) is None:
        return None
    level = SIGNIFICANCE_LEVEL / len(candidates)
    suspects = [outlier for outlier in candidates if _is_suspect(outlier, reference, level)]
    findings = [_describe_code(code, suspects, analysis) for code in suspects if code.is_repeated]
    for column in columns:
        if cells := [cell for cell in suspects if cell.column is column and not cell.is_repeated]:
            findings.append(_describe_mistyped_cells(cells, suspects, analysis))
    return isolate_rows(analysis, findings, [row for outlier in suspects for row in outlier.rows])


def _find_outliers(column: Column, rows: Indices) -> Iterator[Outlier]:
    x = column.numbers[rows]
    distinct = np.unique(x)
    low = distinct[_count_values_beyond_gap(-distinct[::-1], x, -1)]
    high = distinct[-1 - _count_values_beyond_gap(distinct, x, 1)]
    others = x[(x >= low) & (x <= high)]
    if low < high:
        for value in distinct[(distinct < low) | (distinct > high)]:
            yield Outlier(column, float(value), rows[x == value], others)


def _count_values_beyond_gap(distinct: Array, x: Array, sign: int) -> int:
    """Return how many of the largest values lie beyond a gap. `distinct` is sorted sign·x."""
    for count in range(min(MAX_OUTLYING_VALUE_COUNT, len(distinct) // 3), 0, -1):
        # The values from the middle of the rest, up to the first one beyond the gap.
        upper = distinct[(len(distinct) - count - 1) // 2 : len(distinct) - count + 1]
        scales = [upper, np.log(upper)] if upper[0] > 0 else [upper]
        if all(np.diff(v)[-1] > 2 * np.diff(v)[:-1].max() for v in scales):
            others = x[sign * x < upper[-1]]
            quartile_range = np.ptp(np.quantile(others, [0.25, 0.75]))
            if 2 * len(others) > len(x) and upper[-1] - upper[-2] > 0.2 * quartile_range:
                return count
    return 0


def _is_candidate(outlier: Outlier, analysis: Analysis) -> bool:
    others = outlier.others
    if outlier.is_repeated and 2 * len(np.unique(others)) < len(others):
        # Where every value repeats, as a region's income does, repetition is no evidence. A code
        # is also easy to type (-999, 98, 0), or implausible.
        digit_count = len(set(filter(str.isdigit, format_value(outlier.value))))
        if digit_count > 2 and not outlier.is_implausible:
            return False
    if outlier.is_in_long_tail:  # A long tail is measured on a log scale.
        logs = np.log(others[others > 0])
        if np.log(outlier.value) - logs.max() < 1.5 * logs.std():
            return False
    if outlier.column is analysis.design.target:  # A single outlying target is an influential row.
        return bool(outlier.is_repeated and outlier.gap > 2 * others.std())
    return outlier.is_repeated or outlier.is_extreme or len(outlier.corrections) > 0


def _justifies_refit(outlier: Outlier, analysis: Analysis) -> bool:
    """Most columns end in a small gap by chance, and their rows then have small residuals."""
    if outlier.is_repeated or outlier.is_extreme:
        return True
    fit, indices = analysis.fit, np.searchsorted(analysis.design.rows, outlier.rows)
    spread = fit.sigma * np.sqrt(1 - fit.leverage[indices])
    return bool((abs(fit.residuals[indices]) > 2 * spread).any())


def _is_suspect(outlier: Outlier, reference: Analysis, level: float) -> bool:
    """Test the mean of `outlier.rows` against `reference`, which was fitted without them."""
    if outlier.is_repeated and outlier.is_implausible:
        return True
    design, fit = reference.design, reference.fit
    x = build_matrix(design.terms, outlier.rows).mean(axis=0, keepdims=True)
    residual = design.target.numbers[outlier.rows].mean() - fit.predict(x)[0]
    leverage = np.sum((fit.factorisation.transform_rows(x) @ fit.factorisation.whitener) ** 2)
    sigma = max(fit.sigma, 1e-9 * design.y.std())
    t = abs(residual) / (sigma * np.sqrt(1 / len(outlier.rows) + leverage))
    is_contradicted = abs(residual) > sigma and 2 * stdtr(fit.degrees_of_freedom, -t) < level
    if outlier.column is design.target:
        return bool(is_contradicted)
    if outlier.column.name not in design.numeric_features:
        return outlier.is_anomalous
    weight = fit.weights[1 + [term.name for term in design.terms].index(outlier.column.name)]

    def compute_error(value: float | Array) -> Array:
        """The size of the residual if the cell held `value`."""
        return np.asarray(abs(residual + weight * (outlier.value - value)))

    typical_error = compute_error(outlier.others.mean())
    if outlier.is_anomalous:
        # A weak feature can contradict nothing, so it is enough that the rows look ordinary.
        spread = np.hypot(sigma, weight * outlier.others.std()) / np.sqrt(len(outlier.rows))
        if typical_error < 3 * spread:
            return True
    if not is_contradicted:
        return False
    if outlier.is_repeated:
        # A code's rows are typical. On a curve that levels off, they resemble the nearest rows.
        nearest = np.clip(outlier.value, outlier.others.min(), outlier.others.max())
        return bool(typical_error < min(compute_error(nearest), abs(residual)))
    if outlier.is_extreme:
        return bool(typical_error < abs(residual) / 2)
    return bool(compute_error(outlier.corrections).min() < min(abs(residual) / 2, 3 * sigma))


def _format_code_removal(outlier: Outlier, analysis: Analysis) -> str:
    """Return an instruction that selects the rows by value, or else one that lists them."""
    source, column = analysis.design.source, outlier.column
    cells = pd.unique(column.cells.iloc[outlier.rows]).tolist()
    expression = f"table[~{column.expression}.isin({format_literal(cells)})]"
    has_literals = all(type(cell) in (int, float, str) for cell in cells)
    # `missing` matches the text of cells, in every column.
    is_exclusive = outlier.is_implausible or not any(
        other.kind == "number" and outlier.value in other.numbers
        for other in analysis.design.columns.values()
        if other is not column
    )
    if source.read_options and is_exclusive and outlier.value.is_integer() and not column.unit:
        missing = [*source.read_options.missing, str(int(outlier.value))]
        return f"pass `{format_argument('missing', missing)}`"
    return source.format_row_removal(outlier.rows, expression if has_literals else "")


def _describe_code(outlier: Outlier, suspects: list[Outlier], analysis: Analysis) -> Finding:
    source, column, value = analysis.design.source, outlier.column, format_value(outlier.value)
    remedy = _format_code_removal(outlier, analysis)
    return Finding(
        "code",
        f"{value} in {column.name} is likely to be a code",
        f"{column.name} is exactly {value} in {source.format_rows(outlier.rows)}. "
        f"{_describe_range(column, suspects, analysis)} The fit takes {value} for a measurement."
        f"{_describe_effect(column, outlier.rows, analysis)}",
        f"If it stands for a missing value, leave those rows out: {remedy}. If it stands for "
        '"none" or "not applicable", give those rows a dummy column of their own.',
    )


def _describe_mistyped_cells(
    cells: list[Outlier], suspects: list[Outlier], analysis: Analysis
) -> Finding:
    source, column = analysis.design.source, cells[0].column
    rows = np.sort(np.concatenate([outlier.rows for outlier in cells]))
    values = [f"{format_value(cell.value)} in {source.format_rows(cell.rows)}" for cell in cells]
    return Finding(
        "wild row",
        f"{format_count(len(rows), 'value')} of {column.name} may be mistyped",
        f"{column.name} is {format_list(values)}. {_describe_range(column, suspects, analysis)}"
        f"{_describe_effect(column, rows, analysis)}",
        "Check for a lost decimal point, a wrong unit or a code. To compare with the fit without "
        f"{'that row' if len(rows) == 1 else 'those rows'}, {source.format_row_removal(rows)}. "
        "Correct or drop a value for good only if it is wrong.",
    )


def _describe_range(column: Column, suspects: list[Outlier], analysis: Analysis) -> str:
    """The range includes the outlying values that are not reported, unlike `Outlier.others`."""
    reported = [outlier.value for outlier in suspects if outlier.column is column]
    rest = np.setdiff1d(column.numbers[analysis.design.rows], reported)
    low, high = format_value(rest[0]), format_value(rest[-1])
    return f"The rest of the column runs from {low} to {high}."


def _describe_effect(column: Column, rows: Indices, analysis: Analysis) -> str:
    if analysis.is_exact or (refit := analysis.refit_without_rows(rows)) is None:
        return ""
    effect = (
        f" Refitting without {'that row' if len(rows) == 1 else 'those rows'} removes "
        f"{1 - refit.fit.rss / analysis.fit.rss:.0%} of the squared error"
    )
    if column.name in refit.design.numeric_features:
        weights = [fit.weights[fit.names.index(column.name)] for fit in (analysis.fit, refit.fit)]
        change = " to ".join(map(format_significant_digits, weights))
        effect += f", and changes the column's weight from {change}"
    return f"{effect}."
