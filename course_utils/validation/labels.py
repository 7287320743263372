"""Reads the labels of data frames by duck typing, so that pandas is not imported."""

from numbers import Integral
from typing import Any

lazy import pandas as pd

type TableLike = Any  # an ArrayLike, or a data frame or series from any library


def is_pandas(values: object) -> bool:
    """Return True if `values` is a pandas DataFrame or Series."""
    return hasattr(values, "iloc")


def get_column_labels(values: TableLike) -> list[str] | None:
    """Return a data frame's column labels, or a Series' name, as strings."""
    if _is_data_frame(values):
        return [str(label) for label in values.columns]
    name = getattr(values, "name", None)
    return None if name is None else [str(name)]


def get_column_names(values: TableLike) -> list[str] | None:
    """Return the column labels, or None if they are only pandas' default integers."""
    labels = get_column_labels(values)
    if not labels or are_default_labels(labels):
        return None
    is_numbered_series = not _is_data_frame(values) and isinstance(values.name, Integral)
    return None if is_numbered_series else labels


def get_row_index(*inputs: TableLike) -> pd.Index | None:
    """Return the index of the first pandas input, or None."""
    return next((values.index for values in inputs if is_pandas(values)), None)


def are_default_labels(labels: list[str]) -> bool:
    """Return True if `labels` are "0", "1", "2" and so on."""
    return labels == [str(j) for j in range(len(labels))]


def _is_data_frame(values: object) -> bool:
    return hasattr(type(values), "columns")  # on the type: a Series exposes its index as attributes
