"""Runs the checks. A finding must be both unlikely by chance and large enough to matter.

The first condition limits false alarms in small tables, and the second in very large ones.

One fault can trigger or mask the other checks: a mistyped cell looks like a curve. So a check that
can isolate its fault also returns the model without it, and the later checks run on that model.
"""

from collections.abc import Iterable

from course_utils.formatting import format_list
from course_utils.reports.analysis import Analysis
from course_utils.reports.findings import (
    column_checks,
    leakage_checks,
    model_checks,
    residual_checks,
    row_checks,
    value_checks,
)
from course_utils.reports.findings.common import (
    LOG_ADVICE_ENDING,
    Finding,
    format_log_instruction,
    has_testable_residuals,
)

__all__ = ["Finding", "collect_findings"]

COLUMN_CHECKS = [
    column_checks.detect_unreadable_columns,
    column_checks.detect_unreadable_cells,
    column_checks.detect_spelling_variants,
    column_checks.detect_overlapping_categories,
    column_checks.detect_incomplete_rows,
]
ISOLATING_CHECKS = [
    row_checks.isolate_doubtful_rows,
    row_checks.isolate_duplicate_rows,
    row_checks.isolate_total_row,
    value_checks.isolate_outlying_values,
    leakage_checks.isolate_transformed_target,
    row_checks.isolate_influential_rows,
    residual_checks.isolate_category_codes,
]
MODEL_CHECKS = [
    leakage_checks.detect_leak,
    model_checks.detect_no_signal,
    model_checks.detect_few_rows,
    model_checks.detect_single_row_slopes,
    model_checks.detect_binary_target,
    model_checks.detect_censoring,
    model_checks.detect_collinearity,
]
RESIDUAL_CHECKS = [
    residual_checks.detect_curvature,
    residual_checks.detect_heteroscedasticity,
    residual_checks.detect_autocorrelation,
    residual_checks.detect_grouped_errors,
    residual_checks.detect_heavy_tails,
]


def collect_findings(analysis: Analysis) -> list[Finding]:
    """Run every check. Faults in the data come before faults in the model."""
    findings = [finding for detect in COLUMN_CHECKS for finding in detect(analysis)]
    conditions: list[str] = []
    for isolate in ISOLATING_CHECKS:
        if isolation := isolate(analysis):
            findings += _append_conditions(isolation.findings, conditions)
            if isolation.analysis:
                analysis = isolation.analysis
                conditions.append(isolation.condition)
    for detect in MODEL_CHECKS + (RESIDUAL_CHECKS if has_testable_residuals(analysis) else []):
        findings += _append_conditions(detect(analysis), conditions)
    for index, finding in enumerate(findings):
        if finding.advice.endswith(LOG_ADVICE_ENDING):  # Once only, or it may be run twice.
            advice = finding.advice + format_log_instruction(analysis)
            findings[index] = finding._replace(advice=advice)
            break
    return findings


def _append_conditions(findings: Iterable[Finding], conditions: list[str]) -> list[Finding]:
    suffix = f" This was checked {format_list(conditions)}." if conditions else ""
    return [finding._replace(evidence=finding.evidence + suffix) for finding in findings]
