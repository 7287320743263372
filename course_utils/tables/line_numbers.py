"""Keeps each row's line in the file in a DataFrame's `attrs`."""

import zlib

import numpy as np
import pandas as pd

from course_utils.tables.grid import Indices


def record_line_numbers(table: pd.DataFrame, lines: Indices) -> dict[str, object]:
    """Return the attrs. Ranges such as "2-13 15-40" stay cheap, since pandas copies them often."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    checksums = {name: _compute_checksum(column) for name, column in table.items()}
    return {"lines": " ".join(f"{run[0]}-{run[-1]}" for run in runs), "checksums": checksums}


def get_line_numbers(table: pd.DataFrame) -> Indices | None:
    """Return each row's line, or None unless the columns from the file are still as read."""
    checksums = table.attrs.get("checksums", {})
    columns = [(name, column) for name, column in table.items() if name in checksums]
    if not columns or any(_compute_checksum(column) != checksums[name] for name, column in columns):
        return None
    return parse_recorded_lines(table)


def parse_recorded_lines(table: pd.DataFrame) -> Indices:
    """Return the line of each row as it was read, whatever has happened to `table` since."""
    runs = [run.split("-") for run in table.attrs["lines"].split()]
    return np.concatenate([np.arange(int(first), int(last) + 1) for first, last in runs])


def _compute_checksum(column: pd.Series) -> int:
    values = column.to_numpy()
    data = repr(values.tolist()).encode() if values.dtype == object else values.tobytes()
    return zlib.crc32(data)
