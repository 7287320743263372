"""Reads one sheet of a workbook into rows, with each cell as the spreadsheet shows it."""

import datetime
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from course_utils.formatting import format_list
from course_utils.tables.cells import UNCALCULATED, StoredNumber, get_value_type
from course_utils.tables.grid import SAMPLE_ROW_COUNT, Grid, validate_file_size, validate_table_size
from course_utils.tables.messages import RESAVE_ADVICE, quote_cell, resolve_name
from course_utils.tables.options import format_argument

# East Asian and Thai built-in date formats, which openpyxl does not know (ECMA-376, 18.8.30).
LOCAL_DATE_FORMAT_IDS = {*range(27, 37), *range(50, 59), *range(71, 82)}
type SparseRows = dict[int, dict[int, str]]  # by line, then by column number


class _SheetParser(WorkSheetParser):
    """openpyxl's public readers either omit merged ranges, or build every empty cell."""

    def parse_cell(self, element: Element) -> dict[str, Any]:
        cell = super().parse_cell(element)
        is_blank = cell["value"] is None and cell["data_type"] == "n"
        if is_blank and element.find(FORMULA_TAG) is not None:
            cell["value"] = UNCALCULATED
        return cell


def parse_workbook(data: bytes, name: str, sheet: str | None, notes: list[str]) -> Grid:
    """Return the rows of `sheet`, or else of the only sheet that holds a table."""
    with _translate_errors(name):
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    validate_file_size(f"Unpacked, {name}", size)
    with _translate_errors(name):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    titles = [worksheet.title for worksheet in book.worksheets]
    title = _choose_sheet(book, name) if sheet is None else resolve_name(sheet, titles, "sheet")
    if len(titles) > 1:
        notes.append(f"read the sheet {quote_cell(title)}, one of {len(titles)}")
    with _translate_errors(name):
        rows = _read_cells(book[title])
    used = {j for cells in rows.values() for j in cells} or {1}
    # Empty columns after the 50th are omitted, so that one distant cell does not widen the grid.
    columns = sorted(used.union(range(1, min(max(used), 50))))
    validate_table_size(len(rows), len(columns))
    lines = sorted(rows) or [1]
    cells = [[rows.get(line, {}).get(j, "") for j in columns] for line in lines]
    return Grid.from_cells(cells, lines, [len(columns)] * len(lines))


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # unsupported styles
            yield
    except Exception as error:  # zip, zlib, XML and openpyxl each raise their own types
        raise ValueError(
            f"{name} is damaged, or is not an .xlsx workbook. If it is a zip, unpack it. "
            f"If not: {RESAVE_ADVICE}"
        ) from error


def _choose_sheet(book: openpyxl.Workbook, name: str) -> str:
    with _translate_errors(name):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        samples = {sheet.title: _read_cells(sheet, SAMPLE_ROW_COUNT) for sheet in visible}
    used = [title for title, rows in samples.items() if rows]
    tables = [title for title in used if _is_table(samples[title])] or used
    if not tables:
        raise ValueError(f"{name} is empty: no sheet has anything in it.")
    if len(tables) > 1:
        titles = format_list([quote_cell(title) for title in tables], max_count=20)
        raise ValueError(
            f"{name} has tables on several sheets: {titles}. "
            f"Choose one, as in {format_argument('sheet', tables[0])}."
        )
    return tables[0]


def _is_table(rows: SparseRows) -> bool:
    """A cover sheet has an occasional date or version; a table has a column of values."""
    counts = Counter(j for row in rows.values() for j, cell in row.items() if get_value_type(cell))
    value_count = max(counts.values(), default=0)
    wide_row_count = sum(len(row) > 1 for row in rows.values())
    return wide_row_count >= 3 and (value_count >= 5 or 2 * value_count > wide_row_count)


def _read_cells(sheet: ReadOnlyWorksheet, max_row_count: int | None = None) -> SparseRows:
    book = sheet.parent
    ids = [style.numFmtId for style in book._cell_styles]
    formats = BUILTIN_FORMATS | dict(enumerate(book._number_formats, BUILTIN_FORMATS_MAX_SIZE))
    style_formats = {style: formats.get(number, "") for style, number in enumerate(ids)}
    dates = {style for style, number in enumerate(ids) if number in LOCAL_DATE_FORMAT_IDS}
    dates.update(book._date_formats)

    def format_row(cells: list[dict[str, Any]]) -> dict[int, str]:
        texts = (_format_cell(c["value"], style_formats.get(c["style_id"], "")) for c in cells)
        return {cell["column"]: text for cell, text in zip(cells, texts, strict=True) if text}

    with sheet._get_source() as source:
        parser = _SheetParser(
            source, sheet._shared_strings, True, book.epoch, dates, book._timedelta_formats
        )
        filled = ((line, row) for line, cells in parser.parse() if (row := format_row(cells)))
        rows = dict(islice(filled, max_row_count))
    lines = sorted(rows)
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        # A merged value belongs to each of its rows. Across columns, it is a title or a group name.
        if text := rows.get(merged.min_row, {}).get(merged.min_col):
            for i in range(bisect_left(lines, merged.min_row), bisect_right(lines, merged.max_row)):
                rows[lines[i]][merged.min_col] = text
    return rows


def _format_cell(value: object, number_format: str) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if _is_percent_format(number_format):
            return StoredNumber(f"{value * 100:.15g}%")
        if type(value) is int and set(number_format) == {"0"}:  # such as a postcode
            return str(value).zfill(len(number_format))
        return StoredNumber(repr(value).removesuffix(".0"))
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("\0", "").strip()


@cache
def _is_percent_format(number_format: str) -> bool:
    """A % in quotes or brackets, or after a backslash, _ or *, is only displayed."""
    return "%" in re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", number_format)
