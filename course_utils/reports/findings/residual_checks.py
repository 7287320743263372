"""Checks for patterns in the residuals."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import bdtrc, chdtrc, fdtrc, ndtr, stdtr

from course_utils import diagnostics
from course_utils.formatting import format_count, format_list, format_significant_digits
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import Column, read_category
from course_utils.reports.findings.common import (
    SIGNIFICANCE_LEVEL,
    Finding,
    Isolation,
    compute_correlation,
    format_categorical_advice,
    format_log_advice,
    has_testable_residuals,
)
from course_utils.tables.grid import Mask
from course_utils.tables.options import format_argument, is_cli
from course_utils.validation import Array

PREDICTION = "the prediction"
MIN_ERROR_SHARE = 0.02  # of the squared error, for a missing term to matter
MIN_ERROR_CORRELATION = 0.25
MAX_CODE_COUNT = 60
MAX_SPARSE_CODE_COUNT = 20  # for codes that do not count from 0 or 1, such as 10, 21, 35
MIN_GROUP_COUNT = 8


def isolate_category_codes(analysis: Analysis) -> Isolation | None:
    """Integer features whose values each have their own effect, which no simple curve follows."""
    design = analysis.design
    columns = [column for column in design.features if _may_be_codes(column, analysis)]
    if not columns or not has_testable_residuals(analysis):
        return None
    Q, level = analysis.fit.factorisation.compute_q(), SIGNIFICANCE_LEVEL / len(columns)
    shares = {c.name: share for c in columns if (share := _test_lack_of_fit(c, analysis, Q, level))}
    if not shares:
        return None
    names = list(shares)
    gains = format_list([f"{share:.0%} for {name}" for name, share in shares.items()])
    finding = Finding(
        "category codes",
        f"{format_list(names)} may need a weight for each value, as a category has",
        "A column of integers is fitted with one slope, so each step counts the same. A weight "
        f"for each value would remove part of the squared error: {gains}.",
        "If the numbers are codes, or the steps between them are unequal, "
        f"{format_categorical_advice(analysis, *names)}.",
    )
    features = [
        read_category(column.name, column.cells) if column.name in shares else column
        for column in design.features
    ]
    refit = analysis.refit_with_changes(features=features, categorical=design.categorical + names)
    return Isolation([finding], refit, f"with {format_list(names)} as categorical")


def detect_curvature(analysis: Analysis) -> Iterator[Finding]:
    """A square or cube of one feature, or of the prediction, that explains the residuals."""
    design, fit = analysis.design, analysis.fit
    variables = design.numeric_features | (
        {PREDICTION: fit.fitted} if len(design.terms) > 1 else {}
    )
    Q, e, curves = fit.factorisation.compute_q(), fit.residuals, []
    degrees_of_freedom = fit.degrees_of_freedom - 1
    for name, x in variables.items():
        z = (x - x.mean()) / (x.std() or 1)
        for power_name, power in ("square", z * z), ("square and the cube", z * z * z):
            added = power - Q @ (Q.T @ power)
            if (squared_norm := added @ added) <= 1e-9 * (power @ power):
                continue
            share = min((added @ e) ** 2 / squared_norm / fit.rss, 1 - 1e-12)
            if share <= MIN_ERROR_SHARE:
                continue
            t = np.sqrt(degrees_of_freedom * share / (1 - share))
            # Heteroscedasticity can resemble a curve, so the robust test must agree.
            robust_error = np.linalg.norm(added * (e - added * (added @ e) / squared_norm))
            t = min(t, abs(added @ e) / robust_error) if robust_error else t
            if 2 * stdtr(degrees_of_freedom, -t) * 2 * len(variables) < SIGNIFICANCE_LEVEL:
                curves.append((round(share, 6), name != PREDICTION, name, power_name))
    if not curves:
        return
    share, is_feature, name, power_name = max(curves)
    terms = f"the {power_name} of {name}" if is_feature else "squares and products of features"
    advice = f"Check in the plots that a few far rows are not making the bend. Then add {terms}."
    if is_feature and _may_be_codes(design.columns[name], analysis):
        remedy = format_categorical_advice(analysis, name)
        advice += f" If its numbers are labels, {remedy} instead."
    yield Finding(
        "curve",
        "The pattern bends, and the model does not",
        f"The residuals curve with {name}. Following that bend would remove at least "
        f"{share:.0%} of the squared error.",
        advice + format_log_advice(analysis),
    )


def detect_heteroscedasticity(analysis: Analysis) -> Iterator[Finding]:
    """Koenker's Breusch–Pagan test, on one column at a time so that the column can be named."""
    fit, squares = analysis.fit, analysis.fit.residuals**2
    if fit.n < 20:
        return
    variables = {PREDICTION: fit.fitted} | analysis.design.numeric_features
    for name, x in variables.items():
        if (
            chdtrc(1, fit.n * compute_correlation(x, squares) ** 2) * len(variables)
            > SIGNIFICANCE_LEVEL
        ):
            continue
        low, high = (np.sqrt(squares[rows].mean()) for rows in _select_outer_thirds(x))
        if max(low, high) <= 1.5 * min(low, high):
            continue
        advice = "Use the robust intervals in the table of weights, which allow unequal variances."
        if not is_cli():
            advice += " The report's `.fit.table(robust=True)` gives them too."
        if analysis.design.groups:
            advice = "Keep the clustered intervals for the weights: they already allow for this."
        # A log evens out only a spread that grows with the prediction.
        is_growing = compute_correlation(fit.fitted, squares) > 0
        yield Finding(
            "fan",
            "The errors are larger in some rows than in others",
            f"A typical residual is {format_significant_digits(low)} where {name} is low, and "
            f"{format_significant_digits(high)} where it is high. This heteroscedasticity does not "
            "bias the weights, but intervals that assume one variance may mislead.",
            advice + (format_log_advice(analysis) if is_growing else ""),
        )
        return


def detect_autocorrelation(analysis: Analysis) -> Iterator[Finding]:
    e, codes = analysis.fit.residuals, analysis.design.group_codes
    # Clustered intervals already allow for neighbours within one group.
    pairs = np.arange(len(e) - 1) if codes is None else np.flatnonzero(np.diff(codes))
    correlation = compute_correlation(e[pairs], e[pairs + 1])
    if correlation < MIN_ERROR_CORRELATION or analysis.is_sorted_by_target:
        return  # Sorting by the target makes any residuals autocorrelated.
    statistic, p_value = diagnostics.durbin_watson(analysis.fit)
    if codes is not None:
        p_value = ndtr(-correlation * np.sqrt(len(pairs)))
    if p_value < SIGNIFICANCE_LEVEL:
        yield Finding(
            "runs",
            "Neighbouring rows have similar errors",
            f"Durbin–Watson is {statistic:.2f}, where independent errors give about 2. With this "
            "autocorrelation, the intervals and the cross-validated error are likely to be too "
            "optimistic.",
            "If the rows are in order of time or place, add the trend or season that they share. "
            "If they come in groups, name the column that says which, as "
            f"{format_argument('groups', 'COLUMN')}. If they are sorted by a feature, look for a "
            "curve.",
        )


def detect_grouped_errors(analysis: Analysis) -> Iterator[Finding]:
    """An unused column of labels within which the residuals are correlated (one-way ANOVA)."""
    design, e = analysis.design, analysis.fit.residuals
    if design.groups:
        return
    columns = [
        column
        for name, column in design.columns.items()
        if (column.kind == "category" or name in design.identifiers)
        and name not in (feature.name for feature in design.features)
    ]
    for column in columns:
        is_labelled = column.is_present[design.rows]
        codes, errors = pd.factorize(column.codes[design.rows][is_labelled])[0], e[is_labelled]
        sizes = np.bincount(codes)
        if not MIN_GROUP_COUNT <= len(sizes) <= len(errors) / 2 or 2 * len(errors) < len(e):
            continue
        means = np.bincount(codes, errors) / sizes
        between = sizes @ (means - errors.mean()) ** 2 / (len(sizes) - 1)
        within = np.sum((errors - means[codes]) ** 2) / (len(errors) - len(sizes))
        correlation = (between - within) / (between + (sizes.mean() - 1) * within)
        p_value = fdtrc(len(sizes) - 1, len(errors) - len(sizes), between / max(within, 1e-300))
        if correlation > MIN_ERROR_CORRELATION and p_value * len(columns) < SIGNIFICANCE_LEVEL:
            yield Finding(
                "groups",
                f"Rows with the same {column.name} have similar errors",
                f"Within its {len(sizes):,} groups, the residuals correlate by {correlation:.2f}. "
                "The intervals treat the rows as independent, so they are likely to be too narrow.",
                f"Pass `{format_argument('groups', column.name)}`, for clustered intervals and a "
                "cross-validation that holds out whole groups.",
            )
            return


def detect_heavy_tails(analysis: Analysis) -> Iterator[Finding]:
    design, fit = analysis.design, analysis.fit
    t = np.nan_to_num(abs(fit.studentized_residuals))
    count, probability = int((t > 3.5).sum()), 2 * stdtr(fit.degrees_of_freedom - 1, -3.5)
    if count > max(1, 0.004 * fit.n) and bdtrc(count - 1, fit.n, probability) < SIGNIFICANCE_LEVEL:
        worst = design.source.format_rows(design.rows[np.argsort(-t)[: min(count, 3)]])
        yield Finding(
            "heavy tails",
            "Large misses are more common than a normal curve allows",
            f"{format_count(count, 'row')} miss by over 3.5 standard deviations, where normal "
            f"errors would give {fit.n * probability:.1f}. The worst: {worst}.",
            "Deal with any curve or unequal spread first, since either can cause this. Then check "
            f"those rows. If they are right, try Huber regression.{format_log_advice(analysis)}",
        )


def _may_be_codes(column: Column, analysis: Analysis) -> bool:
    if column.kind != "number" or column.unit:
        return False
    x = column.numbers[analysis.design.rows]
    if (x != x.round()).any():
        return False
    count = len(pd.unique(x))
    is_numbered = x.min() in (0, 1) and x.max() < 1.2 * count
    return 3 <= count <= min(len(x) / 4, MAX_CODE_COUNT if is_numbered else MAX_SPARSE_CODE_COUNT)


def _test_lack_of_fit(column: Column, analysis: Analysis, Q: Array, level: float) -> float:
    """Return the share of the RSS that dummies for `column` would remove, or 0 if not needed."""
    fit = analysis.fit
    values, codes = np.unique(column.numbers[analysis.design.rows], return_inverse=True)
    dummies = csr_array((np.ones(fit.n), (codes, np.arange(fit.n))))
    projection, sums = dummies @ Q, dummies @ fit.residuals
    gram = np.diag(np.bincount(codes)) - projection @ projection.T

    def compute_gain(basis: Array) -> tuple[float, int]:
        """The fall in RSS and the rank added by these functions of the column."""
        eigenvalues, vectors = np.linalg.eigh(basis.T @ gram @ basis)
        is_new = eigenvalues > 1e-6
        gains = (sums @ basis @ vectors[:, is_new]) ** 2 / eigenvalues[is_new]
        return float(gains.sum()), int(is_new.sum())

    gain, rank = compute_gain(np.eye(len(values)))
    if not 0 < rank < fit.degrees_of_freedom:
        return 0
    variance = max(fit.rss - gain, 1e-12 * fit.rss) / (fit.degrees_of_freedom - rank)
    if fdtrc(rank, fit.degrees_of_freedom - rank, gain / rank / variance) > level:
        return 0
    # A polynomial is evidence of a curve only if it has too few terms to fit any pattern.
    powers = np.vander((values - values.mean()) / values.std(), min(4, max(1, len(values) - 2)))
    curve_gain, curve_rank = compute_gain(np.linalg.qr(powers)[0])
    beyond_curve = gain - curve_gain - (rank - curve_rank) * variance
    is_irregular = beyond_curve > max(0.2 * gain, MIN_ERROR_SHARE * fit.rss)
    return gain / fit.rss if is_irregular else 0


def _select_outer_thirds(x: Array) -> tuple[Mask, Mask]:
    low, high = np.quantile(x, [1 / 3, 2 / 3])
    if low < high:
        return x <= low, x >= high
    return (x <= low, x > low) if low < x.max() else (x < low, x >= low)
