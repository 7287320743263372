"""Parses one column of text as numbers, dates or durations."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.cells import UNCALCULATED, StoredNumber, get_value_type, is_missing
from course_utils.tables.dates import parse_dates, parse_durations
from course_utils.tables.grid import Column, ParsedColumn
from course_utils.tables.messages import AmbiguityError, quote_cell
from course_utils.tables.missing import match_requested_missing
from course_utils.tables.numeric import choose_decimal_mark, is_zero_padded, parse_numbers
from course_utils.tables.options import ReadOptions, format_argument


def parse_column(
    column: Column, options: ReadOptions, file_marks: set[str], separator: str | None
) -> ParsedColumn:
    """Parse the cells that are values, and name the first that is not."""
    if (is_requested := match_requested_missing(column, options)).any():
        cells = np.where(is_requested, "", column.texts[column.codes])
        column = Column.from_cells(column.name, cells, column.lines)
    try:
        result = _parse_values(column, options, file_marks, separator)
    except AmbiguityError as error:
        return ParsedColumn(ambiguity=str(error))
    if result.values is None:
        return result
    is_marker = column.expand_mask([is_missing(shape) for shape in column.shapes])
    result.unreadable = result.values.isna().to_numpy() & ~is_marker
    count = int(result.unreadable.sum())
    if count > result.values.count():  # The shapes match, but not the values, as in 1234-56.
        return ParsedColumn()
    if count:
        expected = "date" if result.values.dtype.kind == "M" else "number"
        result.problem = f"{column.describe_first_cell(result.unreadable)} is not a {expected}"
        if result.unit:
            result.problem += f" in {result.unit}"
        if count > 1:
            result.problem += f", nor {'is' if count == 2 else 'are'} {count - 1:,} more"
        if len(texts := column.get_texts(result.unreadable)) <= 5:
            result.problem += f" (correct it, or pass {format_argument('missing', texts)})"
    return result


def parse_series(series: pd.Series, attrs: Mapping[Hashable, Any]) -> ParsedColumn:
    """Parse a DataFrame's column of text by the reader's rules. `attrs` is the DataFrame's."""
    name = str(series.name)
    if ambiguity := attrs.get("ambiguous", {}).get(name):
        return ParsedColumn(ambiguity=ambiguity)
    sample = series.dropna().iloc[:: series.count() // 200 + 1]
    if not any(get_value_type(str(cell).strip()) for cell in sample):
        return ParsedColumn()
    cells = [
        StoredNumber(cell) if isinstance(cell, Real) else str(cell).replace("\0", "").strip()
        for cell in series.astype(object).where(series.notna(), "").tolist()
    ]
    column = Column.from_cells(name, cells, series.index)
    options = ReadOptions(text=attrs.get("text", ()), **attrs.get("settings", {}).get(name, {}))
    result = parse_column(column, options, set(), ",")
    if result.values is not None:
        result.values = result.values.set_axis(series.index).rename(series.name)
    return result


def _parse_values(
    column: Column, options: ReadOptions, file_marks: set[str], separator: str | None
) -> ParsedColumn:
    if column.name in options.text:
        return ParsedColumn()
    if (is_formula := column.expand_mask(column.shapes == UNCALCULATED)).any():
        raise AmbiguityError(
            f"The formula on line {column.lines[is_formula][0]} of the column "
            f"{quote_cell(column.name)} has no saved result. Open the workbook in a spreadsheet "
            f"program and save it, or pass {format_argument('text', [column.name])}."
        )
    if not column.value_type:
        return ParsedColumn()
    if column.value_type == "date":
        return parse_dates(column, options.date_order)
    if column.value_type != "number" and "duration" in map(get_value_type, column.shapes):
        return parse_durations(column)
    if is_zero_padded(column):
        return ParsedColumn(remarks=["kept {} as text, so as not to lose leading zeros"])
    return parse_numbers(
        column, choose_decimal_mark(column, options.decimal, file_marks, separator)
    )
