"""Runs the steps of `read_table`: cells, header, records, column values and totals."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from course_utils.formatting import format_count, format_list
from course_utils.tables.columns import parse_column
from course_utils.tables.files import read_grid
from course_utils.tables.grid import Grid, ParsedColumn
from course_utils.tables.header import find_header
from course_utils.tables.line_numbers import record_line_numbers
from course_utils.tables.messages import ReadLog, format_labels, quote_cell, resolve_name
from course_utils.tables.missing import describe_missing_values, parse_text_column
from course_utils.tables.numeric import infer_decimal_marks
from course_utils.tables.options import ReadOptions, format_argument
from course_utils.tables.rows import select_records
from course_utils.tables.totals import find_totals

type FilePath = str | os.PathLike[str]


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    sep: str | None = None,
    header: int | None = None,
    skip_lines: Collection[int] = (),
    ragged: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
    keep_totals: bool = False,
) -> pd.DataFrame:
    """Read a CSV, text or .xlsx file, detect its layout and types, and print what was done.

    If the file is ambiguous, a ValueError names the line or column, and the argument to pass.

    Parameters
    ----------
    sheet : the name of a workbook's sheet.
    sep : the character between fields, or "tab" or "space".
    header : the line that holds the names, counted from 1; 0 if none does.
    skip_lines : lines to leave out, such as [3, 17] or range(40, 60).
    ragged : "skip" lines with the wrong number of fields, or "pad" the short ones.
    decimal : ".", "," or "both".
    date_order : "dmy", "mdy" or "ymd".
    missing : further markers of a missing value, such as ["absent", "-999"].
    text : the names of columns to keep as written.
    keep_totals : whether to keep rows that summarise the others.

    Returns
    -------
    A DataFrame. `attrs["notes"]` holds the printed notes, and `attrs["units"]` the units.

    >>> from course_utils.tables import example_file
    >>> flats = read_table(example_file())  # doctest: +ELLIPSIS
    Read ... rows and ... columns from made-up-rents.csv...
    """
    options = ReadOptions(
        sheet, sep, header, skip_lines, ragged, decimal, date_order, missing, text, keep_totals
    )
    table = load_table(path, options)
    if message := next(iter(table.attrs["ambiguous"].values()), table.attrs["row_ambiguity"]):
        raise ValueError(message)
    size = f"{format_count(len(table), 'row')} and {format_count(table.shape[1], 'column')}"
    print(f"Read {size} from {table.attrs['file']}.", *table.attrs["notes"], sep="\n- ")
    return table


def example_file() -> Path:
    """Return the path of a small CSV file of synthetic rents, with typical formatting faults."""
    return Path(__file__).with_name("made-up-rents.csv")


def load_table(path: FilePath, options: ReadOptions) -> pd.DataFrame:
    """Read without printing. Ambiguous data is kept as written, and its error goes in `attrs`."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f'path must be a name such as "prices.csv", not a {type(path).__name__}.')
    file, log = Path(os.path.expanduser(path)), ReadLog()
    grid, separator = read_grid(file, options, log.notes)
    if skipped := sorted(options.skip_lines):
        log.notes.append(f"skipped {format_labels(skipped)}, as asked")
        grid = grid.drop_rows(np.isin(grid.lines, skipped))
    header = find_header(grid, options, log.notes)
    grid = select_records(grid, header, separator, options, log)
    names = _name_columns(grid, bool(header.cells), log.notes)
    if not len(grid.lines):
        raise ValueError(f"{file.name} has no rows of data under {quote_cell(', '.join(names))}.")
    options.text = [resolve_name(name, names) for name in options.text]

    marks = {m for c in grid.columns if c.name not in options.text for m in infer_decimal_marks(c)}
    parsed = {c.name: parse_column(c, options, marks, separator) for c in grid.columns}
    if not options.keep_totals and (is_total := find_totals(grid, parsed.values(), log)).any():
        grid = grid.drop_rows(is_total)
        parsed = {c.name: parse_column(c, options, marks, separator) for c in grid.columns}

    doubtful_rows = sorted(item for item in log.doubtful_rows.items() if item[0] in grid.lines)
    for line, reason in doubtful_rows:
        skip = format_argument("skip_lines", [line])
        log.notes.append(f"kept line {line}, but {reason} ({skip} leaves it out)")
    table = _build_table(grid, parsed, options, log.notes)
    units = {name: unit.strip("()[]") for name, unit in zip(names, header.units, strict=False)}
    units |= {name: column.unit for name, column in parsed.items() if column.unit}
    units = {name: unit for name, unit in units.items() if unit and name in parsed}
    table.attrs = record_line_numbers(table, grid.lines) | {
        "file": file.name,
        "notes": log.notes,
        "units": units,
        "medians": {n: float(table[n].median()) for n in units if table[n].dtype.kind in "if"},
        "text": options.text,
        "row_ambiguity": log.row_ambiguity,
        "doubtful_rows": [list(item) for item in doubtful_rows],
        "ambiguous": {name: p.ambiguity for name, p in parsed.items() if p.ambiguity},
        "unreadable": {name: p.problem for name, p in parsed.items() if p.problem},
        "settings": {name: p.settings for name, p in parsed.items() if p.problem},
    }
    return table


def _name_columns(grid: Grid, has_header: bool, notes: list[str]) -> list[str]:
    """Assign each column a unique name, and drop those with neither a name nor a value."""
    original_names = {column.name for column in grid.columns}
    names: dict[str, bool] = {}  # whether each column is kept
    unnamed = []
    for j, column in enumerate(grid.columns):
        name, copy_count = column.name or f"Column {j + 1}", 1
        while name in names or (name != column.name and name in original_names):
            copy_count += 1
            name = f"{column.name or 'Column'} ({copy_count})"
        if column.name and name != column.name:
            notes.append(f"two columns are called {column.name}, so the later one is now {name}")
        names[name] = bool(column.name or column.is_filled.any())
        if has_header and names[name] and not column.name:
            unnamed.append(name)
        column.name = name
    if unnamed:
        notes.append(f"the header has no name for {format_list(unnamed)}")
    grid.columns = [column for column in grid.columns if names[column.name]]
    return list(names)


def _build_table(
    grid: Grid, parsed: dict[str, ParsedColumn], options: ReadOptions, notes: list[str]
) -> pd.DataFrame:
    """Use a column's values only if no cell would be lost, and note what was done."""
    table, names_by_remark, column_notes = {}, defaultdict(list), []
    for column in grid.columns:
        result = parsed[column.name]
        values = None if result.problem else result.values
        if reason := result.problem or result.ambiguity:
            column_notes.append(f"kept {column.name} as text, because {reason.rstrip('.')}")
        else:
            for remark in result.remarks:
                names_by_remark[remark].append(column.name)
        if values is None:
            values = parse_text_column(column, options)
        table[column.name] = values
        column_notes += describe_missing_values(column, values, is_text=not reason)
    notes += [text.replace("{}", format_list(names), 1) for text, names in names_by_remark.items()]
    notes += column_notes
    return pd.DataFrame(table, copy=False)
