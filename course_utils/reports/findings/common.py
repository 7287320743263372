"""The types, statistics and advice that the checks share."""

from typing import NamedTuple

import numpy as np

from course_utils.formatting import format_list
from course_utils.reports.analysis import Analysis
from course_utils.reports.source import Rows
from course_utils.tables.options import format_argument, is_cli
from course_utils.validation import Array

SIGNIFICANCE_LEVEL = 0.005  # for each check, over all the columns or rows that it tests
LOG_ADVICE_ENDING = "fits better."
DECIMAL_FACTORS = np.array([1e-3, 1e-2, 1e-1, 1e1, 1e2, 1e3])  # for a misplaced decimal point
KINDS_BY_LESSON = {
    "02-basis-functions": ["curve"],
    "03-underfitting-and-overfitting": ["no signal"],
    "05-residual-diagnostics": ["wild row", "leverage"],
    "06-real-data": ["code", "ceiling"],
    "09-reading-coefficients": ["overlap", "category codes", "collinearity"],
    "10-when-assumptions-fail": ["repeats", "fan", "runs", "groups", "heavy tails"],
    "11-too-many-features": ["few rows"],
}


class Finding(NamedTuple):
    """One detected fault. `advice` encloses code in backticks."""

    kind: str
    headline: str
    evidence: str
    advice: str

    @property
    def lesson(self) -> str:
        """The file stem of the notebook that explains this kind. The capstone covers the rest."""
        lessons = (lesson for lesson, kinds in KINDS_BY_LESSON.items() if self.kind in kinds)
        return next(lessons, "12-capstone")


class Isolation(NamedTuple):
    """Findings, and the analysis without their fault, which `condition` describes."""

    findings: list[Finding]
    analysis: Analysis | None = None
    condition: str = ""


def isolate_rows(analysis: Analysis, findings: list[Finding], rows: Rows) -> Isolation | None:
    """Return `findings` with the analysis that omits `rows`."""
    if not findings:
        return None
    if not len(rows := np.intersect1d(rows, analysis.design.rows)):
        return Isolation(findings)
    labels = analysis.design.source.format_rows(rows) if len(rows) < 4 else None
    condition = f"without {labels or f'the {len(rows):,} rows named above'}"
    return Isolation(findings, analysis.refit_without_rows(rows), condition)


def has_testable_residuals(analysis: Analysis) -> bool:
    return not analysis.is_exact and analysis.fit.degrees_of_freedom >= 4


def compute_correlation(a: Array, b: Array) -> float:
    """Return Pearson's r, or 0 if either input is constant."""
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))


def compute_log_residuals(analysis: Analysis) -> Array | None:
    """Return the residuals of a fit to log y, or None unless it is clearly the better fit."""
    fit = analysis.fit
    if fit.y.min() <= 0:
        return None
    log_y = np.log(fit.y)
    residuals = fit.factorisation.solve_target(log_y[:, None]).residuals[:, 0]
    # Box and Cox: scaling by the geometric mean makes the two sums of squares comparable.
    return residuals if residuals @ residuals * np.exp(2 * log_y.mean()) < 0.9 * fit.rss else None


def format_categorical_advice(analysis: Analysis, *names: str) -> str:
    """Return an instruction that adds `names` to the `categorical` argument."""
    categorical = [*analysis.design.categorical, *names]
    return f"pass `{format_argument('categorical', categorical)}`"


def format_omission_advice(analysis: Analysis, names: list[str]) -> str:
    """Return a sentence, with a leading space, or "" if there is no such model to fit."""
    features = [column.name for column in analysis.design.features if column.name not in names]
    if not names or not features:
        return ""
    return f" To fit without {format_list(names)}, pass `{format_argument('features', features)}`."


def format_log_advice(analysis: Analysis) -> str:
    """Return a sentence, with a leading space, or "" if the log of the target is no better."""
    if compute_log_residuals(analysis) is None:
        return ""
    return f" The log of {analysis.design.target.name} {LOG_ADVICE_ENDING}"


def format_log_instruction(analysis: Analysis) -> str:
    """Return the sentences, with a leading space, that say how to fit the log."""
    target, instruction = analysis.design.target, "put it in that column's place"
    if target.cells.dtype.kind in "iuf" and not is_cli():
        statement = f"{target.expression} = np.log({target.expression})"
        instruction = analysis.design.source.format_edit(statement)
    return f" To try it, {instruction}. The predictions are then logs too."
