"""Finds the column names among titles, comments, group names and units."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from statistics import median_high

import numpy as np

from course_utils.formatting import format_count, format_list
from course_utils.tables.cells import get_value_type, infer_value_type, is_missing, is_text
from course_utils.tables.grid import SAMPLE_ROW_COUNT, Grid, Row
from course_utils.tables.messages import normalize_name
from course_utils.tables.options import ReadOptions, format_argument

YEAR = re.compile(r"(19|20)\d\d")
MAX_UNIT_LENGTH = 15


@dataclass
class Header:
    names: list[str]  # "" where a column has none
    last_line: int  # the records start after it
    cells: tuple[str, ...] = ()  # the header line as written; empty if the file has none
    units: tuple[str, ...] = ()


def find_header(grid: Grid, options: ReadOptions, notes: list[str]) -> Header:
    is_usable = ~grid.is_empty & (grid.lines >= (options.header or 0) - 1)
    usable = map(grid.get_row, np.flatnonzero(is_usable).tolist())
    rows = list(islice((row for row in usable if not row.is_horizontal_rule), SAMPLE_ROW_COUNT))
    if not rows:
        raise ValueError("There is no table here: the lines to be read are all empty.")
    layout = _Layout(rows)
    if options.header is None:
        index = layout.find_header_index()
    else:
        index = next((i for i, row in enumerate(rows) if row.line == options.header), None)
        if index is None and options.header:
            raise ValueError(f"Line {options.header} is empty, so it cannot hold the names.")
    if index is None:
        start = 0
        if options.header is None:
            start = next((i for i, row in enumerate(rows) if layout.is_record(row)), 0)
            _log_skipped_titles(rows[:start], notes)
            notes.append(
                f"line {rows[start].line} looks like data, so the columns are numbered "
                f"({format_argument('header', rows[start].line)} takes their names from it)"
            )
        return Header([""] * len(rows[start].cells), rows[start].line - 1)

    row, titles = rows[index], rows[:index]
    names = [re.sub(r"^#+(?! ?of\b)\s*(?=.)", "", row.cells[0]), *row.cells[1:]]
    if titles and _has_group_names(titles[-1], row):
        names = _join_names(titles.pop().cells, names)
        notes.append(f"joined the names on lines {row.line - 1} and {row.line}")
    if (options.header or 0) > 1:
        notes.append(f"skipped the {format_count(row.line - 1, 'line')} above the names")
    else:
        _log_skipped_titles(titles, notes)
    if options.header is None and any(get_value_type(row.cells[j]) for j in layout.get_types(row)):
        argument = format_argument("header", 0)
        notes.append(
            f"took the numbers on line {row.line} for names ({argument} keeps them as data)"
        )
    header = Header([normalize_name(name) for name in names], row.line, row.cells)
    for below in rows[index + 1 : -1]:
        if below.cells == row.cells or not layout.is_annotation(below):
            break
        if header.last_line == row.line and max(map(len, below.cells)) <= MAX_UNIT_LENGTH:
            header.units = below.cells
            notes.append(
                f"line {below.line} gives units, not data: {format_list(below.filled_cells)}"
            )
        else:
            notes.append(
                f"line {below.line} describes the columns, and is not data "
                f"({format_argument('header', below.line)} takes their names from it)"
            )
        header.last_line = below.line
    return header


class _Layout:
    """The first rows of a file, and the type of each column that holds values."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        rows = [row for row in rows if not row.is_comment] or rows
        records = [row for row in rows if any(map(get_value_type, row.cells))] or rows
        self.width = median_high(len(row.filled_cells) for row in records)
        self.columns = list(zip_longest(*(row.cells for row in records), fillvalue=""))
        self.types = [infer_value_type(cells) for cells in self.columns]

    def get_types(self, row: Row) -> dict[int, str]:
        """Return the value type of each column of values that `row` fills."""
        pairs = enumerate(zip(row.cells, self.types, strict=False))
        return {j: value_type for j, (cell, value_type) in pairs if cell and value_type}

    def find_header_index(self) -> int | None:
        """Return the first row that names the columns, unless a later one replaces it."""
        best = None
        for index, row in enumerate(self.rows):
            if row.is_comment:
                continue
            if self.is_record(row) or not any(self.types) and best is not None:
                if len(row.filled_cells) >= self.width:
                    break
            elif self._is_wide_enough(row) and (
                best is None or self._replaces_header(index, self.rows[best])
            ):
                best = index
        above = self.rows[index - 1]
        if best is None and index and above.is_comment and len(above.cells) == len(row.cells):
            return index - 1
        return best

    def is_record(self, row: Row) -> bool:
        """Whether the row has a value of its column's type, and no name among the values."""
        types = {j: t for j, t in self.get_types(row).items() if not is_missing(row.cells[j])}
        matches = [get_value_type(row.cells[j]) == t for j, t in types.items()]
        return bool(types) and all(matches) and not (row.is_comment or self._has_number_names(row))

    def is_annotation(self, row: Row) -> bool:
        """Whether the row gives units or descriptions. "Ann,K" is a record: it has a name."""
        types = self.get_types(row)
        texts = {row.cells[j] for j in types if not is_missing(row.cells[j])}
        if any(get_value_type(row.cells[j]) in (types[j], "number") for j in types) or any(
            row.cells[j] in self.columns[j] and is_text(row.cells[j]) for j in types
        ):
            return False
        labels = [cell for j, cell in enumerate(row.cells) if j not in types and is_text(cell)]
        if any(not re.fullmatch(r"(?i)[(\[].*|units?", label) for label in labels):
            return len(texts) >= 3 and max(map(len, texts)) > MAX_UNIT_LENGTH
        if not row.cells[0] or row.cells[0][0] in "([-" or labels:
            return bool(texts) or set(row.filled_cells) == {"-"}
        return len(texts) >= 2 or any(text[0] in "([" for text in texts)

    def _has_number_names(self, row: Row) -> bool:
        """Whether the row is like "0,1,2", "nm,400,450,500" or "Town,2019,2020" above non-years."""
        indexes = list(self.get_types(row))
        cells = [row.cells[j] for j in indexes]
        if row is self.rows[0] and all(map(str.isdecimal, cells)):
            steps = {int(b) - int(a) for a, b in pairwise(cells)}
            is_spaced = len(cells) > 2 and len(steps) == 1 and min(steps) > 0
            if is_spaced and (0 not in indexes or cells[0] == "0") or row.cells[:2] == ("", "0"):
                return True
        if not all(map(YEAR.fullmatch, cells)) or len(set(cells)) < len(cells):
            return False
        below = [cell for j in indexes for cell in self.columns[j][1:]]
        return 2 * sum(bool(YEAR.fullmatch(cell)) for cell in below) < len(below)

    def _is_wide_enough(self, row: Row) -> bool:
        return (
            2 * (len(row.filled_cells) + (row.cells[0] == "" and len(row.cells) == 2)) > self.width
        )

    def _replaces_header(self, index: int, header: Row) -> bool:
        """Whether this row names more columns than `header`, or starts a table after a gap."""
        row = self.rows[index]
        names = [row.cells[j] for j in self.get_types(row)]
        if not all(is_text(name) or YEAR.fullmatch(name) for name in names):
            return False
        counts = [sum(map(bool, other.cells[1:])) for other in (row, header)]
        is_detail = header.cells[0].endswith(":") or any(map(get_value_type, header.cells[1:2]))
        follows_gap = index > 1 and row.line > self.rows[index - 1].line + 1 and len(set(names)) > 1
        return bool(names) and (counts[0] + is_detail > counts[1] or follows_gap)


def _has_group_names(upper: Row, row: Row) -> bool:
    """Whether the line above the header is needed to tell the columns apart."""
    has_repeats = len(set(row.filled_cells)) < len(row.filled_cells)
    has_gaps = any(a and not b for a, b in zip(upper.cells, row.cells, strict=False))
    return upper.line == row.line - 1 and len(upper.filled_cells) > 1 and (has_repeats or has_gaps)


def _join_names(groups: tuple[str, ...], names: list[str]) -> list[str]:
    """A group's name is written above its first column only."""
    joined, current = [], ""
    for group, name in zip_longest(groups, names, fillvalue=""):
        current = group or current
        joined.append(group if name in ("", group) else f"{current} {name}")
    return joined


def _log_skipped_titles(titles: list[Row], notes: list[str]) -> None:
    if titles:
        count = format_count(len(titles), "title line")
        notes.append(f"skipped {count}, starting with {titles[0].excerpt}")
