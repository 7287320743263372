"""Checks on how the columns were read."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from course_utils.formatting import format_count, format_list
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import Column
from course_utils.reports.findings.common import (
    Finding,
    format_categorical_advice,
    format_omission_advice,
)
from course_utils.tables.messages import format_literal, quote_cell
from course_utils.tables.options import format_argument


def detect_unreadable_columns(analysis: Analysis) -> Iterator[Finding]:
    for name, exclusion in analysis.design.exclusions.items():
        if exclusion.kind == "unreadable":
            yield Finding(
                "unreadable",
                f"{name} could not be read, so the model does without it",
                f"{analysis.design.columns[name].problem.rstrip('.')}.",
                "Settle how the column is to be read, and run the report again.",
            )


def detect_unreadable_cells(analysis: Analysis) -> Iterator[Finding]:
    design, source = analysis.design, analysis.design.source
    excluded = [design.columns[name] for name in design.exclusions]
    for column in [design.target, *design.features, *excluded]:
        if not (rows := column.unreadable_rows):
            continue
        texts = list(dict.fromkeys(map(str, column.cells.iloc[rows])))
        outcome = f"The fit leaves out {'that row' if len(rows) == 1 else 'those rows'}."
        if column in excluded:
            outcome = f"The column is set aside: {design.exclusions[column.name].reason}."
        advice = "If you know the value, correct it where the data is kept."
        if "file" in source.table.attrs and len(texts) <= 5:
            earlier = source.read_options.missing if source.read_options else []
            argument = format_argument("missing", [*earlier, *texts])
            action = "pass" if source.read_options else "call read_table again, adding"
            advice += f" If it is unknown, {action} `{argument}`."
        advice += " If it stands for a very high or low value, leaving it out distorts the model."
        is_numeric_feature = column in design.features and column.kind == "number"
        if is_numeric_feature and 3 * column.cells.nunique() <= len(column.cells):
            remedy = format_categorical_advice(analysis, column.name)
            advice += f" If the column holds labels, not amounts, {remedy}."
        yield Finding(
            "unreadable",
            f"{format_count(len(rows), 'cell')} of {column.name} could not be read",
            f"Among its {column.kind}s, it has {format_list(list(map(quote_cell, texts)))}, in "
            f"{source.format_rows(rows)}. {outcome}",
            advice,
        )


def detect_spelling_variants(analysis: Analysis) -> Iterator[Finding]:
    """Levels that differ only in case, accents or spaces. Only the user knows if they are one."""
    design = analysis.design
    columns = {c.name: c for c in [*design.features, design.groups] if c}
    for column in columns.values():
        if column.kind != "category" or not (variant_sets := _group_variants(column)):
            continue
        replacements = {other: first for first, *others in variant_sets for other in others}
        examples = [" / ".join(map(format_literal, variants)) for variants in variant_sets]
        cells = column.expression
        if column.cells.dtype == "category":
            cells += ".astype(object)"
        statement = f"{column.expression} = {cells}.replace({format_literal(replacements)})"
        yield Finding(
            "spellings",
            f"{column.name} may spell one category in several ways",
            f"These differ only in case, accents or spaces, and were kept apart: "
            f"{format_list(examples)}.",
            "If they mean the same, merge them into the commonest spelling: "
            f"{analysis.design.source.format_edit(statement)}.",
        )


def detect_overlapping_categories(analysis: Analysis) -> Iterator[Finding]:
    for name, exclusion in analysis.design.exclusions.items():
        if exclusion.kind == "overlap":
            yield Finding(
                "overlap",
                f"{name} overlaps another category, so the model does without it",
                f"It was set aside because {exclusion.reason}, so their weights cannot be told "
                "apart. Its other levels may still hold information.",
                "Combine the overlapping columns into one category, or choose between them.",
            )


def detect_incomplete_rows(analysis: Analysis) -> Iterator[Finding]:
    design = analysis.design
    lost_fraction = 1 - len(design.rows) / len(design.source.table)
    if lost_fraction <= 0.2:
        return
    name = max(design.incomplete_rows, key=lambda name: len(design.incomplete_rows[name]))
    # Columns are often missing together, and omitting only one of them then recovers no rows.
    counts = {
        column.name: np.sum(design.target.is_present & ~column.is_usable)
        for column in design.features
    }
    omitted = [other for other, count in counts.items() if 2 * count > max(counts.values())]
    advice = "Find out why they are missing."
    if name in counts:
        advice += format_omission_advice(analysis, omitted)
    yield Finding(
        "lost rows",
        f"Missing values cost {lost_fraction:.0%} of the rows",
        f"{name} is missing in {np.sum(~design.columns[name].is_present):,} rows. "
        "If the lost rows differ from the rest, the fit describes only the rest.",
        advice,
    )


def _group_variants(column: Column) -> list[list[str]]:
    """Return each set of equivalent spellings, with the commonest first."""
    spellings: dict[str, list[str]] = {}
    counts = column.values.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    for level in counts.index:
        key = unicodedata.normalize("NFKD", level).casefold()
        spellings.setdefault(re.sub(r"[\s\u0300-\u036f\u200b\ufeff]", "", key), []).append(level)
    return [variants for variants in spellings.values() if len(variants) > 1]
