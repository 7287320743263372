"""Holds a file's cells as text, by row and by column, and limits their number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from course_utils.tables.cells import (
    NumberFormat,
    StoredNumber,
    get_shape,
    infer_value_type,
    parse_number_format,
)
from course_utils.tables.messages import quote_cell

type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]
SAMPLE_ROW_COUNT = 120  # the non-empty rows that decide the separator, the sheet and the header
MAX_FILE_SIZE = 200_000_000  # bytes
MAX_COLUMN_COUNT = 16_384  # as in a spreadsheet
MAX_CELL_COUNT = 100_000_000


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def excerpt(self) -> str:
        return quote_cell(", ".join(self.filled_cells))

    @property
    def is_comment(self) -> bool:
        """#3 may be a rank, #ff0000 a colour and "# of rooms" a name."""
        return bool(re.match(r"(#+|//)(?! ?of\b)(\s|[^\W\d]+ )", self.cells[0]))

    @property
    def is_horizontal_rule(self) -> bool:
        """Whether the row is a line of dashes, or a code fence."""
        return all(re.fullmatch(r":?[-=_+]{3,}:?|```\w*", cell) for cell in self.filled_cells)


@dataclass
class Column:
    """Row i holds `texts[codes[i]]`, and text k has the shape `shapes[shape_codes[k]]`."""

    name: str
    texts: NDArray[np.object_]
    codes: Indices
    shapes: NDArray[np.object_]
    shape_codes: Indices
    lines: Indices | pd.Index  # each row's line in the file, or a DataFrame's index

    @classmethod
    def from_cells(cls, name: str, cells: ArrayLike, lines: Indices | pd.Index) -> Self:
        codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
        texts = np.array([text.strip() for text in distinct.tolist()], dtype=object)
        all_shapes = get_shape("\0".join(texts.tolist())).split("\0")[: len(texts)]
        shape_codes, shapes = pd.factorize(np.array(all_shapes, dtype=object))
        return cls(name, texts, codes, shapes, shape_codes, lines)

    def select_rows(self, rows: Mask) -> Self:
        codes, used_texts = pd.factorize(self.codes[rows])
        shape_codes, used = pd.factorize(self.shape_codes[used_texts])
        texts, shapes = self.texts[used_texts], self.shapes[used]
        return type(self)(self.name, texts, codes, shapes, shape_codes, self.lines[rows])

    def expand_mask(self, mask_by_shape: Sequence[object] | Mask) -> Mask:
        """Convert one truth value for each shape into one boolean for each row."""
        return np.array(mask_by_shape, dtype=bool)[self.shape_codes][self.codes]

    def expand_values(self, value_by_text: pd.Series) -> pd.Series:
        return pd.Series(value_by_text.array.take(self.codes))

    def iterate_texts(self) -> Iterator[tuple[str, int]]:
        """Yield each distinct text, with the index of its shape."""
        return zip(self.texts.tolist(), self.shape_codes.tolist(), strict=True)

    def get_cell(self, row: int | np.integer) -> str:
        return self.texts[self.codes[row]]

    def get_texts(self, rows: Mask) -> list[str]:
        return list(self.texts[pd.unique(self.codes[rows])])

    def describe_first_cell(self, rows: Mask) -> str:
        """Quote and locate the first of `rows`."""
        location = "in row" if isinstance(self.lines, pd.Index) else "on line"
        return f"{quote_cell(self.get_cell(rows.argmax()))} {location} {self.lines[rows.argmax()]}"

    @cached_property
    def formats(self) -> list[NumberFormat | None]:
        return [parse_number_format(shape) for shape in self.shapes]

    @cached_property
    def is_stored_number(self) -> Mask:
        """Whether each distinct text was stored as a number."""
        return np.fromiter(map(type, self.texts), object, len(self.texts)) == StoredNumber

    @cached_property
    def is_filled(self) -> Mask:
        return self.expand_mask(self.shapes != "")

    @cached_property
    def value_type(self) -> str | None:
        """The type of an evenly spaced sample of the cells; None for a text column."""
        codes = self.codes[self.is_filled]
        return infer_value_type(self.shapes[self.shape_codes[codes[:: len(codes) // 200 + 1]]])


@dataclass
class ParsedColumn:
    values: pd.Series | None = None  # None if the whole column is text
    unit: str = ""
    remarks: list[str] = field(default_factory=list)  # what was done, with {} for the name
    settings: dict[str, str | None] = field(default_factory=dict)  # options that repeat the parse
    unreadable: Mask = field(default_factory=lambda: np.zeros(0, bool))  # not values, nor missing
    problem: str | None = None  # why the values cannot replace the text
    ambiguity: str | None = None  # the error message, if there are two interpretations


@dataclass
class Grid:
    columns: list[Column]
    lines: Indices
    field_counts: Indices

    @classmethod
    def from_cells(cls, cells: ArrayLike, lines: ArrayLike, field_counts: ArrayLike) -> Self:
        """`cells` has shape (rows, columns); the other two have one entry for each row."""
        lines = np.array(lines)
        columns = [Column.from_cells("", column, lines) for column in np.asarray(cells, object).T]
        return cls(columns, lines, np.array(field_counts))

    def drop_rows(self, rows: Mask) -> Grid:
        if not rows.any():
            return self
        columns = [column.select_rows(~rows) for column in self.columns]
        return Grid(columns, self.lines[~rows], self.field_counts[~rows])

    def get_row(self, index: int) -> Row:
        columns = self.columns[: self.field_counts[index]]
        return Row(int(self.lines[index]), tuple(column.get_cell(index) for column in columns))

    @property
    def is_empty(self) -> Mask:
        return ~np.any([column.is_filled for column in self.columns], axis=0)


def validate_file_size(name: str, byte_count: int) -> None:
    if byte_count > MAX_FILE_SIZE:
        raise ValueError(
            f"{name} is {byte_count / 1e6:,.1f} MB, and the limit is {MAX_FILE_SIZE / 1e6:.0f} MB. "
            "Save fewer rows or columns, or load it with pandas."
        )


def validate_table_size(row_count: int, column_count: int) -> None:
    if column_count > MAX_COLUMN_COUNT or row_count * column_count > MAX_CELL_COUNT:
        raise ValueError(
            f"The table has {column_count:,} columns and {row_count:,} or more rows. The limits "
            f"are {MAX_COLUMN_COUNT:,} columns and {MAX_CELL_COUNT:,} cells. Save fewer columns, "
            "or load it with pandas."
        )
