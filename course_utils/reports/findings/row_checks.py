"""Checks for rows that are not independent observations, or that dominate the fit."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc, stdtr

from course_utils.formatting import format_count, format_list, format_significant_digits
from course_utils.model import Fit
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import format_value
from course_utils.reports.findings.common import (
    DECIMAL_FACTORS,
    SIGNIFICANCE_LEVEL,
    Finding,
    Isolation,
    compute_log_residuals,
    format_log_advice,
    has_testable_residuals,
    isolate_rows,
)
from course_utils.tables.grid import Indices
from course_utils.tables.messages import format_literal
from course_utils.validation import Array

MAX_INFLUENTIAL_ROW_COUNT = 3
MIN_DUPLICATE_FRACTION = 0.1  # This many copies narrow the intervals by 5%.


def isolate_doubtful_rows(analysis: Analysis) -> Isolation | None:
    """Rows that `read_table` kept although they may be totals or footnotes."""
    design, source = analysis.design, analysis.design.source
    findings, rows = [], []
    for line, reason in source.table.attrs.get("doubtful_rows", []):
        if (row := source.find_row(line)) is None:
            continue
        outcome = "It is in the fit." if row in design.rows else "It is incomplete, so not fitted."
        if source.line_numbers is None:
            outcome += (
                f" The table has changed since it was read, so check that this row is still line "
                f"{line} of the file."
            )
        rows.append(row)
        findings.append(
            Finding(
                "doubtful row",
                f"One row may not be data: {source.format_rows([row])}",
                f"read_table kept it, but {reason.rstrip('.')}. {outcome}",
                f"If it is not an observation, {source.format_row_removal([row])}.",
            )
        )
    return isolate_rows(analysis, findings, rows)


def isolate_duplicate_rows(analysis: Analysis) -> Isolation | None:
    """More identical rows than chance would give, apart from their identifiers."""
    design, identifiers = analysis.design, analysis.design.identifiers
    min_copy_count = max(3, MIN_DUPLICATE_FRACTION * len(design.y))
    if analysis.is_exact or len(design.y) - len(pd.unique(design.y)) < min_copy_count:
        return None
    columns = [c for name, c in design.columns.items() if name not in identifiers]
    feature_codes = np.zeros(len(design.y), dtype=np.intp)
    for column in columns:
        if column is not design.target:
            feature_codes = _combine_codes(feature_codes, column.codes[design.rows])
        if len(design.y) - (feature_codes.max() + 1) < min_copy_count:
            return None
    row_codes = _combine_codes(feature_codes, pd.factorize(design.y)[0])
    copies = design.rows[pd.Index(row_codes).duplicated()]
    if len(copies) < min_copy_count or not _exceeds_chance(analysis, feature_codes, row_codes):
        return None

    source = design.source
    subset = f"subset={format_literal([c.cells.name for c in columns])}" if identifiers else ""
    remedy = source.format_row_removal(copies, f"table.drop_duplicates({subset})")
    exception = f" but {format_list(identifiers)}" if identifiers else ""
    finding = Finding(
        "repeats",
        "Many rows are duplicates of others",
        f"{format_count(len(copies), 'row')} repeat an earlier one in every column"
        f"{exception}: {source.format_rows(copies)}. If they are copies, the intervals are about "
        f"{1 - np.sqrt(1 - len(copies) / len(design.y)):.0%} too narrow, and the cross-validated "
        "error is too low.",
        f"If they are the same observations entered again, {remedy}.",
    )
    return isolate_rows(analysis, [finding], copies)


def isolate_total_row(analysis: Analysis) -> Isolation | None:
    """A row near the sum of the others. It lies close to the fit, so no residual reveals it."""
    design = analysis.design
    index = int(abs(design.y).argmax())
    names = []
    for name, x in {design.target.name: design.y, **design.numeric_features}.items():
        others = np.delete(x, index)
        ratio = x[index] / (others.sum() or np.inf)
        if 0.6 < ratio < 1.25 and abs(x[index]) > 4 * abs(others).max():
            names.append(name)
    if design.target.name not in names or len(names) < 1 + max(1, len(design.numeric_features) / 2):
        return None
    row, source = design.rows[index], design.source
    finding = Finding(
        "doubtful row",
        f"One row looks like a total: {source.format_rows([row])}",
        f"Its {design.target.name} is {format_value(design.y[index])}, and the other rows add up "
        f"to {format_value(design.y.sum() - design.y[index])}. It is also near their sum in "
        f"{format_list(names[1:])}. A total goes stale when rows are added or changed. It is in "
        "the fit, and dominates it.",
        f"If it is not an observation, {source.format_row_removal([row])}.",
    )
    return isolate_rows(analysis, [finding], [row])


def isolate_influential_rows(analysis: Analysis) -> Isolation | None:
    """Outliers that dominate the fit, found one at a time, as each can mask the next."""
    findings = []
    rows: list[int] = []
    current: Analysis | None = analysis
    while current and len(rows) < MAX_INFLUENTIAL_ROW_COUNT and has_testable_residuals(current):
        fit = current.fit
        shares, distances = _compute_error_shares(fit, fit.residuals), fit.cooks_distance
        is_large = (shares > 0.25) | ((distances > 1) & (shares > 0.01))
        outliers = [int(i) for i in np.flatnonzero(is_large) if _is_outlier(fit, shares[i])]
        if not outliers:
            break
        index = max(outliers, key=distances.__getitem__)
        share = shares[index]
        if _is_explained_by_skew(current, index):
            findings.append(_describe_skew(current, index, share))
            break
        rows.append(current.design.rows[index])
        refit = current.refit_without_rows(rows[-1:])
        findings.append(_describe_influential_row(current, index, share, refit))
        current = refit
    return isolate_rows(analysis, findings, rows)


def _combine_codes(first: Indices, second: Indices) -> Indices:
    return pd.factorize(first * (second.max() + 1) + second)[0]


def _exceeds_chance(analysis: Analysis, feature_codes: Indices, row_codes: Indices) -> bool:
    """Discrete data has identical rows by chance. Return True if that cannot explain these."""
    counts = np.bincount(row_codes)
    if np.gcd.reduce(counts) > 1 and len(counts) >= 10:  # Every row was copied equally often.
        return True
    # Of the rows that repeat an earlier row's features, how many repeat the latest one's target?
    # The order is shuffled, because sorting would put equal targets next to each other.
    y = analysis.design.y
    order = np.lexsort((np.random.default_rng(0).random(len(y)), feature_codes))
    is_repeat = np.diff(feature_codes[order]) == 0
    pair_count, match_count = is_repeat.sum(), np.sum(is_repeat & (np.diff(y[order]) == 0))
    resolution = np.diff(np.unique(y)).min()
    probability = max(
        np.sum((np.unique(values, return_counts=True)[1] / len(y)) ** 2)
        for values in (y, np.round(analysis.fit.residuals / resolution))
    )
    return bool(
        match_count > max(0.5, 3 * probability) * pair_count
        and bdtrc(match_count - 1, pair_count, probability) < SIGNIFICANCE_LEVEL
    )


def _compute_error_shares(fit: Fit, residuals: Array) -> Array:
    """Return the share of the squared error that omitting each row would remove."""
    return residuals**2 / np.maximum(1 - fit.leverage, 1e-12) / float(residuals @ residuals)


def _is_outlier(fit: Fit, share: float) -> bool:
    """Bonferroni's test, for a row whose omission removes `share` of the squared error."""
    degrees_of_freedom = fit.degrees_of_freedom - 1
    t = np.sqrt(degrees_of_freedom * share / max(1 - share, 1e-16))
    return bool(2 * stdtr(degrees_of_freedom, -t) * fit.n < SIGNIFICANCE_LEVEL)


def _is_explained_by_skew(analysis: Analysis, index: int) -> bool:
    fit, residuals = analysis.fit, compute_log_residuals(analysis)
    if residuals is None or fit.residuals[index] < 0:
        return False
    return not _is_outlier(fit, _compute_error_shares(fit, residuals)[index])


def _describe_skew(analysis: Analysis, index: int, share: float) -> Finding:
    design, name = analysis.design, analysis.design.target.name
    return Finding(
        "skew",
        f"The largest values of {name} sway the fit",
        f"The worst is {design.source.format_rows(design.rows[[index]])}: refitting without it "
        f"removes {share:.0%} of the squared error. On a log scale, that row is not unusual.",
        format_log_advice(analysis).strip(),
    )


def _suggest_corrections(analysis: Analysis, index: int, error: float, refit: Analysis) -> str:
    """Name each cell whose decimal point, if moved, would remove the row's held-out `error`."""
    design, corrections = analysis.design, []
    weights = dict(zip(refit.fit.names, refit.fit.weights, strict=True)) | {design.target.name: -1}
    for name, x in {design.target.name: design.y, **design.numeric_features}.items():
        others, values = np.delete(x, index), x[index] * DECIMAL_FACTORS
        values = values[(values >= others.min()) & (values <= others.max())]
        errors = abs(error + weights.get(name, 0) * (x[index] - values))
        is_number = design.columns[name].kind == "number"
        if is_number and (errors < min(2.5 * refit.fit.sigma, abs(error) / 3)).any():
            correction = format_value(values[errors.argmin()])
            corrections.append(f"its {name} of {format_value(x[index])} were {correction}")
    return f" It would fit if {', or if '.join(corrections[:3])}." if corrections else ""


def _describe_influential_row(
    analysis: Analysis, index: int, share: float, refit: Analysis | None
) -> Finding:
    design, fit, rows = analysis.design, analysis.fit, analysis.design.rows[[index]]
    held_out = fit.y[index] - fit.residuals[index] / (1 - fit.leverage[index])
    details = [
        f" Its {name} is {format_value(x[index])}, where the median is "
        f"{format_significant_digits(np.median(x))}."
        for name, x in design.numeric_features.items()
        if abs(x[index] - x.mean()) > 3 * x.std() and design.columns[name].kind == "number"
    ][:3]
    if refit:
        details.append(_suggest_corrections(analysis, index, fit.y[index] - held_out, refit))
    return Finding(
        "wild row",
        f"One row sways the fit: {design.source.format_rows(rows)}",
        f"Its {design.target.name} is {format_value(fit.y[index])}, where the other rows would "
        f"predict {format_significant_digits(held_out)}.{''.join(details)} Refitting without it "
        f"removes {share:.0%} of the squared error, and its Cook's distance is "
        f"{format_significant_digits(fit.cooks_distance[index])}.",
        "Check it for a typing error, such as a lost decimal point. To compare with the fit "
        f"without it, {design.source.format_row_removal(rows)}, but drop it for good only if it "
        "is wrong. If it is right, the model may have the wrong shape.",
    )
