"""Checks on the target, the weights and the cross-validated score."""

from collections.abc import Iterator

import numpy as np

from course_utils.formatting import format_list, format_significant_digits
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import format_value
from course_utils.reports.findings.common import Finding


def detect_no_signal(analysis: Analysis) -> Iterator[Finding]:
    if analysis.held_out_r2 < 0.01 and not analysis.is_exact:
        yield Finding(
            "no signal",
            "The model gains little or nothing on the mean",
            f"On unseen rows its RMSE is {format_significant_digits(analysis.model_errors.rmse)}, "
            f"against {format_significant_digits(analysis.baseline_errors.rmse)} for always "
            "predicting the mean. A feature may still be related to the target, but too weakly to "
            "help predict one row.",
            "Deal with any other finding first. Then try fewer features, or better ones.",
        )


def detect_few_rows(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.fit
    if fit.n < 4 * len(fit.names) and fit.r2 - analysis.held_out_r2 > 0.1:
        yield Finding(
            "few rows",
            "There are few rows for so many weights",
            f"{len(fit.names):,} weights rest on {fit.n:,} rows. R² is {fit.r2:.2f} on those rows, "
            f"but {analysis.held_out_r2:z.2f} on unseen ones, so the fit has learnt some noise.",
            "Collect more rows, use fewer features, or try ridge.",
        )


def detect_single_row_slopes(analysis: Analysis) -> Iterator[Finding]:
    """The fit passes through such a row, so its residual is small whether or not it is right."""
    design = analysis.design
    for name, x in design.numeric_features.items():
        index = int(abs(x - x.mean()).argmax())
        share = 1 - (len(x) - 1) * np.delete(x, index).var() / (len(x) * x.var())
        if share > 0.9 and len(x) >= 8 and not np.isin(x, (0, 1)).all():
            yield Finding(
                "leverage",
                f"The weight of {name} rests on one row",
                f"{share:.0%} of the variation in {name} comes from "
                f"{design.source.format_rows(design.rows[[index]])}, so the other rows can "
                "hardly check the slope.",
                "Check that row. If it is right, collect more rows like it, or take logs of a "
                "column that spans orders of magnitude.",
            )


def detect_binary_target(analysis: Analysis) -> Iterator[Finding]:
    y = analysis.design.y
    if ((y == y.min()) | (y == y.max())).all():
        yield Finding(
            "two values",
            f"{analysis.design.target.name} takes only two values",
            "A line can predict values outside them, and its intervals are only rough.",
            "With the values coded as 0 and 1, read a prediction as the rough chance of a 1. Or "
            "use logistic regression.",
        )


def detect_censoring(analysis: Analysis) -> Iterator[Finding]:
    y = analysis.design.y
    values, counts = np.unique(y, return_counts=True)
    for end, neighbours, adjective in (
        (-1, slice(-11, -1), "largest"),
        (0, slice(1, 11), "smallest"),
    ):
        if len(values) > 30 and counts[end] > max(8, 0.02 * len(y), 5 * counts[neighbours].max()):
            yield Finding(
                "ceiling",
                f"{analysis.design.target.name} piles up at its {adjective} value",
                f"{counts[end]:,} rows are exactly {format_value(values[end])}. That may be a "
                "limit, or a code, and a line cannot follow it.",
                "Find out how those rows were recorded, and distrust predictions near that value.",
            )


def detect_collinearity(analysis: Analysis) -> Iterator[Finding]:
    """A high VIF matters only where it leaves a weight uncertain."""
    design, fit = analysis.design, analysis.fit
    if analysis.is_exact:
        return
    vifs = {}
    for index, term in enumerate(design.terms, start=1):
        if not term.is_dummy and abs(fit.t_values[index]) < 5:
            # diag((XᵀX)⁻¹) is 1 / RSS for the fit of that column on the others.
            vif = (
                fit.n
                * (design.numeric_features[term.name].std() * fit.unscaled_standard_errors[index])
                ** 2
            )
            if vif > 10:
                vifs[term.name] = vif
    if vifs:
        yield Finding(
            "collinearity",
            "Some features carry nearly the same information",
            f"The other features nearly give {format_list(list(vifs))} (VIF up to "
            f"{format_significant_digits(max(vifs.values()))}). Predictions for rows like these "
            "hardly suffer, but the weights are hard to tell apart, and may have surprising signs.",
            "To predict, you may need do nothing. Combine columns that measure one thing. If you "
            "drop one, the weights of the others change their meaning.",
        )
