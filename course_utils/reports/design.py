"""Selects the rows and terms to fit, from the selected columns."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from course_utils.formatting import format_count, format_list
from course_utils.reports.columns import Column, Exclusion
from course_utils.reports.redundancy import remove_redundant_terms
from course_utils.reports.source import Source
from course_utils.reports.terms import Term, create_terms
from course_utils.tables.grid import Indices
from course_utils.tables.messages import quote_cell
from course_utils.tables.options import format_argument
from course_utils.validation import Array

MAX_WEIGHT_COUNT = 2_000
MAX_MATRIX_SIZE = 50_000_000  # rows × weights; the report holds about three copies of X


class DesignError(ValueError):
    """The selected rows and columns cannot be fitted."""


@dataclass(frozen=True)
class Design:
    """What to fit. Rows are positions in the table. `build_design` sets the last three fields."""

    source: Source
    columns: dict[str, Column]  # every column of the table
    target: Column
    features: list[Column]
    groups: Column | None
    categorical: list[str]
    identifiers: list[str]  # whether or not they were candidates for features
    exclusions: dict[str, Exclusion]
    skipped_rows: list[int] = field(default_factory=list)
    rows: Indices = field(default_factory=lambda: np.arange(0))
    terms: list[Term] = field(default_factory=list)
    incomplete_rows: dict[str, Indices] = field(default_factory=dict)  # by first missing column

    @cached_property
    def y(self) -> Array:
        return self.target.numbers[self.rows]

    @cached_property
    def numeric_features(self) -> dict[str, Array]:
        """The values of each term that is not a dummy, by name."""
        terms = (term for term in self.terms if not term.is_dummy)
        return {term.name: term.encode_values(term.column.values)[self.rows] for term in terms}

    @cached_property
    def group_codes(self) -> Indices | None:
        """Each row's group, numbered from 0."""
        return pd.factorize(self.groups.codes[self.rows])[0] if self.groups else None

    def describe_incomplete_rows(self) -> list[str]:
        descriptions = []
        for name, rows in self.incomplete_rows.items():
            column, cause = self.columns[name], "missing"
            if column.unreadable_rows:
                cause = "missing or unreadable"
            elif column.kind == "number" and np.isinf(column.numbers[rows]).any():
                cause = "missing or infinite"
            count, labels = format_count(len(rows), "row"), self.source.format_rows(rows)
            descriptions.append(f"{count} where {name} is {cause}: {labels}")
        return descriptions


def build_design(design: Design) -> Design:
    """Keep the complete rows, and set aside the features that are redundant on them."""
    design = _select_complete_rows(design)
    _validate_design(design)
    varying = {term.column.name for term in design.terms}
    exclusions = {
        column.name: Exclusion("redundant", "it is the same in every row that is used")
        for column in design.features
        if column.name not in varying
    }
    terms, redundant = remove_redundant_terms(design.terms, design.rows) if varying else ([], {})
    exclusions |= redundant
    features = [column for column in design.features if column.name not in exclusions]
    design = replace(design, features=features, exclusions=design.exclusions | exclusions)
    if any(name in design.incomplete_rows for name in exclusions):
        return build_design(design)  # A column that is set aside must cost no rows.
    if not terms:
        reasons = "".join(
            f" {name}: {design.columns[name].problem.rstrip('.') or exclusion.reason}."
            for name, exclusion in design.exclusions.items()
        )
        target = quote_cell(design.target.name)
        raise DesignError(f"There is no column to predict {target} from.{reasons}")
    return replace(design, terms=terms)


def _select_complete_rows(design: Design) -> Design:
    is_kept = np.ones(len(design.source.table), dtype=bool)
    is_kept[design.skipped_rows] = False
    masks = {c.name: c.is_usable for c in [design.target, *design.features]}
    if groups := design.groups:
        masks[groups.name] = masks.get(groups.name, True) & groups.is_present
    incomplete_rows = {}
    for name, is_usable in masks.items():
        if len(rows := np.flatnonzero(is_kept & ~is_usable)):
            incomplete_rows[name] = rows
            is_kept &= is_usable
    rows = np.flatnonzero(is_kept)
    terms = [term for column in design.features for term in create_terms(column, rows)]
    return replace(design, rows=rows, terms=terms, incomplete_rows=incomplete_rows)


def _validate_design(design: Design) -> None:
    """Raise DesignError, before X is allocated, if the design cannot be fitted."""
    row_count, weight_count = len(design.rows), len(design.terms) + 1
    term_counts = Counter(term.column.name for term in design.terms)
    smallest = sorted(term_counts, key=term_counts.__getitem__)[:1]
    example = f", as in {format_argument('features', smallest)}" if len(term_counts) > 1 else ""
    if row_count < weight_count + 2:
        losses = "; ".join(design.describe_incomplete_rows())
        raise DesignError(
            f"{format_count(row_count, 'complete row')} cannot support "
            f"{format_count(weight_count, 'weight')}.{f' Left out: {losses}.' if losses else ''} "
            f"Add rows, or choose fewer columns{example}."
        )
    if weight_count > MAX_WEIGHT_COUNT or row_count * weight_count > MAX_MATRIX_SIZE:
        largest = [f"{name} has {count:,}" for name, count in term_counts.most_common(5)]
        raise DesignError(
            f"The model is too large: {row_count:,} rows × {weight_count:,} weights is "
            f"{row_count * weight_count:,} numbers ({row_count * weight_count * 8e-6:,.0f} MB). "
            f"The limits are {MAX_WEIGHT_COUNT:,} weights and {MAX_MATRIX_SIZE:,} numbers. Of the "
            f"weights, {format_list(largest)}. Use fewer rows, levels or columns{example}."
        )
    if np.ptp(design.y) == 0:
        target = quote_cell(design.target.name)
        raise DesignError(f"{target} is the same in every row: there is nothing to predict.")
    if design.groups and not np.any(design.group_codes):
        raise DesignError(
            f"{format_argument('groups', design.groups.name)} puts every row in one group. "
            "Clustered intervals need at least two."
        )
