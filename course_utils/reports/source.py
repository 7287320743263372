"""Holds the input table, and formats references to its rows and instructions to change it.

An instruction must run from the interface in use: a DataFrame, a path in Python, or the command.
Code in an instruction is enclosed in backticks.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from course_utils.formatting import format_suggestion
from course_utils.tables.grid import Indices
from course_utils.tables.line_numbers import get_line_numbers, parse_recorded_lines
from course_utils.tables.messages import format_labels, format_literal
from course_utils.tables.options import ReadOptions, format_argument, is_cli
from course_utils.tables.reader import FilePath, load_table

type Rows = Indices | list[int]  # positions in the table
MAX_LISTED_ROW_COUNT = 30


@dataclass(frozen=True)
class Source:
    """The input of `report`. `read_options` is None for a DataFrame."""

    table: pd.DataFrame
    line_numbers: Indices | None
    read_options: ReadOptions | None

    def format_rows(self, rows: Rows) -> str:
        """Name rows by line number for a path, and by index label for a DataFrame."""
        if self.line_numbers is None:
            return format_labels(self.table.index[rows], "row")
        lines = format_labels(self.line_numbers[rows], "line")
        if self.read_options:
            return lines
        return f"{format_labels(self.table.index[rows], 'row')} ({lines} of the file)"

    def find_row(self, line: int) -> int | None:
        """Return the position of `line` of the file. An edited table is searched by index label."""
        label = int(np.searchsorted(parse_recorded_lines(self.table), line))
        if self.line_numbers is not None:
            return label
        rows = np.flatnonzero(self.table.index == label)
        return int(rows[0]) if len(rows) else None

    def format_row_removal(self, rows: Rows, expression: str = "") -> str:
        """Return an instruction that leaves out `rows`, as `expression` does from `table`."""
        rows = np.asarray(rows)
        if self.read_options and self.line_numbers is not None:
            lines = sorted({*self.read_options.skip_lines, *self.line_numbers[rows].tolist()})
            is_long = len(lines) > MAX_LISTED_ROW_COUNT
            if is_long and lines[-1] - lines[0] + 1 == len(lines):
                return f"pass `{format_argument('skip_lines', range(lines[0], lines[-1] + 1))}`"
            if is_long and expression and not is_cli():
                return self.format_edit(f"table = {expression}")
            return f"pass `{format_argument('skip_lines', lines)}`"
        if expression:
            return f"use `{expression}`"
        labels = self.table.index[rows].tolist()
        if self.table.index.is_unique and all(type(label) in (int, str) for label in labels):
            return f"use `table.drop(index={format_literal(labels)})`"
        return f"use `table.reset_index(drop=True).drop(index={rows.tolist()})`"

    def format_edit(self, statement: str) -> str:
        """Return an instruction to run `statement`, which changes a DataFrame called `table`."""
        if is_cli():
            return "make that change in a copy of the file"
        if self.read_options:
            return f"load the file as `table` with read_table, and run `{statement}`"
        return f"run `{statement}`"


def load_source(table_or_path: pd.DataFrame | FilePath, read_options: dict[str, Any]) -> Source:
    """Read the file, or wrap the DataFrame."""
    known = [field.name for field in fields(ReadOptions)]
    for keyword in read_options:
        if keyword not in known:
            hint = format_suggestion(keyword, ["features", "groups", "categorical", "out", *known])
            raise TypeError(f"report() got an unexpected keyword argument {keyword!r}.{hint}")
    if not isinstance(table_or_path, pd.DataFrame):
        options = ReadOptions(**read_options)
        table = load_table(table_or_path, options)
        return Source(table, get_line_numbers(table), options)
    if read_options:
        raise ValueError(f"The table is already read. Pass {min(read_options)} to read_table.")
    # A copy, so that later edits to the user's table do not change what the report shows.
    return Source(table_or_path.copy(), get_line_numbers(table_or_path), None)
