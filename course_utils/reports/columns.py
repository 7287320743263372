"""Converts each column of the table to numbers, dates or categories."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from course_utils.tables.columns import parse_series
from course_utils.tables.grid import Indices, Mask
from course_utils.tables.messages import format_literal
from course_utils.validation import Array

MISSING_LEVEL = "(missing)"
POSTCODE_NAME = re.compile(r"zip|zip.?code|post(al)?.?code|plz|fips", re.IGNORECASE)
MAX_SCALE_LEVEL_COUNT = 12  # for a scale written partly in numbers, such as 1, 2, 3, 4+


class Exclusion(NamedTuple):
    """Why a column was set aside."""

    kind: Literal[
        "unreadable", "missing", "identifier", "sparse", "group label", "redundant", "overlap"
    ]
    reason: str


@dataclass(eq=False)
class Column:
    """`values` holds floats, datetimes or a Categorical of str; `cells` is the user's Series."""

    name: str
    cells: pd.Series
    kind: Literal["number", "date", "category", "unreadable"]
    values: pd.Series
    unit: str = ""
    problem: str = ""  # why the column is unreadable
    is_ambiguous: bool = False  # It has two interpretations, and `problem` asks which is meant.
    unreadable_rows: list[int] = field(default_factory=list)

    @cached_property
    def is_present(self) -> Mask:
        """Whether each row has a value. A missing category is a level, but is not present."""
        if self.kind == "number":
            return np.isfinite(self.numbers)
        if self.kind == "category":
            return (self.values != MISSING_LEVEL).to_numpy()
        return self.values.notna().to_numpy()

    @property
    def is_usable(self) -> Mask:
        """Whether each row can be fitted, if this column is a feature."""
        return np.ones(len(self.cells), bool) if self.kind == "category" else self.is_present

    @property
    def numbers(self) -> Array:
        return self.values.to_numpy(float)

    @property
    def codes(self) -> Indices:
        """An integer for each row, equal where the values are equal."""
        return pd.factorize(self.values, use_na_sentinel=False)[0]

    @property
    def expression(self) -> str:
        """Python source for this column of a DataFrame called `table`."""
        return f"table[{format_literal(self.cells.name)}]"


def read_column(
    name: str, cells: pd.Series, attrs: Mapping[Hashable, Any], as_category: bool = False
) -> Column:
    """Infer the kind of `cells`. Text is parsed by the rules of `read_table`."""
    if as_category or cells.dtype == "category" or name in attrs.get("text", ()):
        return read_category(name, cells)
    if POSTCODE_NAME.fullmatch(name) and not _has_fractions(cells):
        return read_category(name, cells)
    column = read_values(name, cells, attrs)
    if column is None or cells.dtype.kind == "b":
        return read_category(name, cells)
    is_partly_text = len(column.unreadable_rows) > max(2, 0.05 * len(cells))
    is_partly_text |= column.kind == "unreadable" and not column.is_ambiguous
    if is_partly_text and cells.nunique() <= min(MAX_SCALE_LEVEL_COUNT, len(cells) / 3):
        return read_category(name, cells)
    return column


def read_values(name: str, cells: pd.Series, attrs: Mapping[Hashable, Any]) -> Column | None:
    """Read `cells` as numbers or dates. Return None if they are text."""
    values, unreadable_rows = cells.infer_objects(), []
    unit = attrs.get("units", {}).get(name, "")
    # pandas keeps attrs through a log or a rescaling, after which the file's unit is wrong.
    if values.dtype.kind in "if" and (median := attrs.get("medians", {}).get(name)) is not None:
        low, high = values.astype(float).quantile([0.2, 0.8])
        unit = unit if low <= median <= high else ""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    if values.isna().all():
        values = pd.Series(np.nan, index=cells.index)
    if values.dtype.kind not in "biufmM":
        parsed = parse_series(values.rename(name), attrs)
        if parsed.values is None:
            if problem := parsed.ambiguity or parsed.problem:
                return Column(name, cells, "unreadable", cells, "", problem, bool(parsed.ambiguity))
            return None
        values, unit = parsed.values, parsed.unit or unit
        unreadable_rows = np.flatnonzero(parsed.unreadable).tolist()
    if values.dtype.kind == "M":
        values = values.dt.tz_convert(None) if values.dt.tz else values
        return Column(name, cells, "date", values, unreadable_rows=unreadable_rows)
    if values.dtype.kind == "m":
        values, unit = values / pd.Timedelta(days=1), "day"
    numbers = pd.Series(values.to_numpy(float, na_value=np.nan))
    return Column(name, cells, "number", numbers, unit, unreadable_rows=unreadable_rows)


def read_category(name: str, cells: pd.Series) -> Column:
    """Read `cells` as levels, spelt as they are. Missing cells share `MISSING_LEVEL`."""
    try:
        codes, distinct = pd.factorize(cells, sort=True)
    except TypeError:  # The cells are unhashable, or cannot be ordered.
        codes, distinct = pd.factorize(cells.map(str, na_action="ignore"), sort=True)
    labels = np.array([*map(_format_level, distinct), MISSING_LEVEL], dtype=object)
    label_codes, levels = pd.factorize(labels)
    values = pd.Categorical.from_codes(label_codes[codes], levels)  # Code -1 selects the last.
    return Column(name, cells, "category", pd.Series(values))


def format_value(value: float | pd.Timestamp) -> str:
    """Return a number or date with the digits that identify its cell.

    >>> format_value(1935.0), format_value(123456.5), format_value(pd.Timestamp("2024-03-01"))
    ('1935', '123,456.5', '2024-03-01')
    """
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if 1e6 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:z,.7g}" if abs(value) >= 1e4 else f"{value:z.6g}"


def _format_level(value: object) -> str:
    # One missing cell turns a column of integers into floats, which must give the same levels.
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value) if str(value).strip() else MISSING_LEVEL


def _has_fractions(cells: pd.Series) -> bool:
    return cells.dtype.kind == "f" and bool((cells.dropna() % 1 > 0).any())
