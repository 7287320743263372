"""Checks for features that were computed from the target."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from course_utils.formatting import format_list
from course_utils.reports.analysis import Analysis
from course_utils.reports.findings.common import (
    Finding,
    Isolation,
    compute_correlation,
    format_omission_advice,
)
from course_utils.validation import Array

MIN_LINEAR_R2 = 0.995
MAX_SAMPLE_ROW_COUNT = 2_000


def isolate_transformed_target(analysis: Analysis) -> Isolation | None:
    """A feature that is a monotone function of the target, such as its log or rank."""
    design = analysis.design
    names = [
        name
        for name, x in design.numeric_features.items()
        if design.columns[name].kind == "number"
        # A sole feature that is linear in the target is a calibration.
        and (len(design.terms) > 1 or compute_correlation(x, design.y) ** 2 <= MIN_LINEAR_R2)
        and _is_monotone(x, design.y)
    ]
    if not names:
        return None
    subject, verb = format_list(names), "puts" if len(names) == 1 else "each put"
    evidence = (
        f"{subject} {verb} the rows in the same order as {design.target.name} does, or the "
        "reverse, as its log or its rank would."
    )
    headline = f"{subject} may be a leak: a function of {design.target.name}"
    finding = _describe_leak(analysis, evidence, names)._replace(headline=headline)
    features = [column for column in design.features if column.name not in names]
    return Isolation(
        [finding], analysis.refit_with_changes(features=features), f"without {subject}"
    )


def detect_leak(analysis: Analysis) -> Iterator[Finding]:
    """A feature, or a sum or product of features, that gives the target almost exactly."""
    design = analysis.design
    min_r2 = MIN_LINEAR_R2 if len(design.terms) > 1 else 0.9999
    names = [
        name
        for name, x in design.numeric_features.items()
        if len(x) >= 8 and compute_correlation(x, design.y) ** 2 > min_r2
    ]
    if names:
        verb = "alone follows" if len(names) == 1 else "each follow"
        yield _describe_leak(analysis, f"{format_list(names)} {verb} it almost exactly.", names)
    elif analysis.is_exact:
        yield _describe_leak(analysis, "The features give it exactly, with no noise left.", [])
    elif len(design.terms) > 1 and analysis.held_out_r2 > 0.9999:
        yield _describe_leak(analysis, "The features give it almost exactly.", [])
    elif factors := _find_factors(analysis):
        evidence = f"Multiplying or dividing {format_list(factors)} gives it almost exactly."
        yield _describe_leak(analysis, evidence, [])


def _is_monotone(x: Array, y: Array) -> bool:
    """Return True if the two orders agree, apart from ties and a very few rows."""
    step = len(y) // MAX_SAMPLE_ROW_COUNT + 1
    x, y = x[::step], y[::step]
    distinct_count = min(len(np.unique(x)), len(np.unique(y)))
    if len(y) < 12 or distinct_count < 5:
        return False
    x_ranks, y_ranks = (pd.Series(values).rank().to_numpy() for values in (x, y))
    correlation = compute_correlation(x_ranks, y_ranks)
    if correlation**2 < 0.8:  # Ties, or a sign of 0, would pass the test for inversions.
        return False
    has_no_inversion = (np.diff(y[np.lexsort((y, np.sign(correlation) * x))]) >= 0).all()
    return bool(has_no_inversion or (correlation**2 > 0.999 and distinct_count >= 30))


def _find_factors(analysis: Analysis) -> list[str]:
    """Return features whose product or ratio is the target, such as area × price per area."""
    design = analysis.design
    rows = np.flatnonzero(design.y > 0)[:: len(design.y) // MAX_SAMPLE_ROW_COUNT + 1]
    features = {name: x[rows] for name, x in design.numeric_features.items() if (x[rows] > 0).all()}
    if len(features) < 2 or len(rows) < len(features) + 8:
        return []
    logs = np.log([design.y[rows], *features.values()]).T
    logs -= logs.mean(axis=0)
    powers = np.linalg.lstsq(logs[:, 1:], logs[:, 0])[0].round()
    names = [name for name, power in zip(features, powers, strict=True) if power]
    is_exact = np.var(logs[:, 0] - logs[:, 1:] @ powers) < 1e-3 * np.var(logs[:, 0])
    return names if len(names) > 1 and is_exact else []


def _describe_leak(analysis: Analysis, evidence: str, names: list[str]) -> Finding:
    return Finding(
        "leak",
        f"{analysis.design.target.name} may have leaked into the features",
        f"{evidence} A precise measurement, a law of physics or a steady trend can do that. So can "
        "a column that was worked out from the target, or is the target in other units.",
        "Ask of each column whether you would know it before you knew the target. Leave out those "
        f"that you would not.{format_omission_advice(analysis, names)}",
    )
