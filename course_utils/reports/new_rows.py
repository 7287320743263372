"""Encodes rows like the table's, with text and dates, as rows of X."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from course_utils.formatting import format_list
from course_utils.reports.columns import MISSING_LEVEL, Column, read_category, read_values
from course_utils.reports.design import Design
from course_utils.tables.messages import format_labels, normalize_name, quote_cell, resolve_name
from course_utils.validation import Array


def convert_to_table(X_new: Any, design: Design) -> pd.DataFrame | None:
    """Return `X_new` with normalised column names, or None unless it is in the table's form."""
    names = [column.name for column in design.features]
    if isinstance(X_new, dict):
        is_one_row = all(np.ndim(value) == 0 for value in X_new.values())
        X_new = pd.DataFrame([X_new] if is_one_row else X_new)
    if isinstance(X_new, pd.Series):
        is_one_row = any(normalize_name(label) in names for label in X_new.index[:10_000])
        X_new = X_new.to_frame().T if is_one_row else X_new.to_frame()
        if not is_one_row and [normalize_name(X_new.columns[0])] != names:
            return None
    if not isinstance(X_new, pd.DataFrame):
        return None
    table = X_new.rename(columns=normalize_name)
    has_positional_labels = list(X_new.columns) == list(range(X_new.shape[1]))
    dummy_names = [term.name for term in design.terms if term.is_dummy]
    is_encoded = has_positional_labels or any(name in X_new for name in dummy_names)
    return None if is_encoded and not all(name in table for name in names) else table


def encode_table(table: pd.DataFrame, design: Design) -> Array:
    """Return X for `table`, with nan in each row that lacks a value that the fit needs."""
    values = {}
    for column in design.features:
        try:
            cells = table[resolve_name(column.name, list(table.columns))]
        except ValueError as error:
            raise ValueError(f"X_new must have each column that was fitted. {error}") from None
        if cells.ndim > 1:
            raise ValueError(f"X_new has two columns called {quote_cell(column.name)}.")
        if column.kind == "category":
            values[column.name] = _parse_new_levels(cells, column, design)
        else:
            values[column.name] = _parse_new_values(cells, column, table)

    is_complete = np.all([series.notna() for series in values.values()], axis=0)
    X = np.empty((len(table), len(design.terms)))
    for index, term in enumerate(design.terms):
        term_values = values[term.column.name]
        is_day_count = term.origin is not None and term_values.dtype.kind == "f"
        X[:, index] = term_values if is_day_count else term.encode_values(term_values)
        for alias in term.aliases:
            differs = is_complete & (X[:, index] != alias.encode_values(values[alias.column.name]))
            if differs.any():
                rows = format_labels(table.index[differs], "row")
                raise ValueError(
                    f"The fit has one weight for {term.name}, as those levels always occurred "
                    f"together. In X_new they do not: see {rows}."
                )
    X[~is_complete] = np.nan
    return X


def _parse_new_levels(cells: pd.Series, column: Column, design: Design) -> pd.Series:
    levels = read_category(column.name, cells).values
    fitted_levels = column.values.iloc[design.rows].drop_duplicates().sort_values().tolist()
    is_fitted = levels.isin(fitted_levels)
    if (is_unseen := ~is_fitted & (levels != MISSING_LEVEL)).any():
        unseen = format_list([quote_cell(level) for level in levels[is_unseen].unique()])
        # A random split often leaves a rare level in the test rows only.
        warnings.warn(
            f"The fit has no weight for {unseen} in the column {quote_cell(column.name)} of X_new. "
            f"The fitted levels are {format_list([quote_cell(level) for level in fitted_levels])}. "
            f"The result is nan for {format_labels(cells.index[is_unseen], 'row')}.",
            stacklevel=5,
        )
    return levels.where(is_fitted)


def _parse_new_values(cells: pd.Series, column: Column, table: pd.DataFrame) -> pd.Series:
    row_count, name, cells = len(cells), column.name, cells.infer_objects()
    combined = cells
    if cells.dtype.kind == column.cells.dtype.kind == "O":
        # A few new rows may not show the decimal mark or date order. The fitted cells do.
        fitted_cells = column.cells[column.is_present].drop_duplicates()
        combined = pd.concat([cells.astype(object), fitted_cells.astype(object)], ignore_index=True)
    parsed = read_values(name, combined, table.attrs)
    subject = f"The column {quote_cell(name)} of X_new"
    if parsed and parsed.kind == "unreadable":
        raise ValueError(f"{subject} cannot be read. {parsed.problem.rstrip('.')}.")
    if parsed is None or (parsed.kind, column.kind) == ("date", "number"):
        example = quote_cell(str(cells.dropna().iloc[0]))
        raise ValueError(f"{subject} must hold {column.kind}s, but it holds {example}.")
    if parsed.unit and column.unit and parsed.unit != column.unit:
        raise ValueError(f"{subject} is in {parsed.unit}, but the fit used {column.unit}.")
    if rows := [row for row in parsed.unreadable_rows if row < row_count]:
        warnings.warn(
            f"{subject} has unreadable cells, such as {quote_cell(str(cells.iloc[rows[0]]))}. "
            f"The result is nan for {format_labels(cells.index[rows], 'row')}.",
            stacklevel=5,
        )
    return parsed.values.iloc[:row_count]
