"""Matches a second table (new rows, basis centres, weights) to the columns of the first."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from course_utils.formatting import format_list
from course_utils.validation.arrays import NUMERIC_KINDS, Array, validate_array
from course_utils.validation.labels import (
    TableLike,
    are_default_labels,
    get_column_labels,
    is_pandas,
)

type Mask = NDArray[np.bool_]


def match_columns(
    values: TableLike, name: str, expected: list[str] | None, source: str
) -> TableLike:
    """Return the `expected` columns of `values`, in that order.

    Columns are matched by label if both sides have labels, and otherwise by position. `name` and
    `source` are the parameters that `values` and `expected` came from, for the error message.
    """
    values = _transpose_labelled_row(values, expected)
    actual = get_column_labels(values)
    if not expected or not actual or actual == expected:
        return values
    indexes: dict[str, list[int]] = {}
    for j, label in enumerate(actual):
        indexes.setdefault(label, []).append(j)
    unmatched = [label for label in expected if len(indexes.get(label, [])) != 1]
    has_default_labels = are_default_labels(expected) or are_default_labels(actual)
    if has_default_labels and indexes.keys().isdisjoint(expected):
        return values
    if unmatched or len(set(expected)) < len(expected):
        raise ValueError(
            f"{name} must have each column of {source} exactly once, but its columns are "
            f"{_quote_labels(actual)}. Check {_quote_labels(unmatched or expected)}. Build {name} "
            f"in the same way as {source}, with the same levels for any dummies. If only the names "
            f"differ, pass {name}.to_numpy() to match by position."
        )
    if is_pandas(values):
        return values.iloc[:, [indexes[label][0] for label in expected]]
    return values[expected]  # other data frame libraries


def validate_new_rows(
    X_new: TableLike, expected: list[str] | None, column_count: int, dummy_means: dict[str, float]
) -> Array:
    """Return `X_new` with shape (row count, `column_count`), its columns in the `expected` order.

    `dummy_means` is the result of `compute_dummy_means` for the fitted X.
    """
    X_new = _transpose_labelled_row(X_new, expected)
    array = validate_array(match_columns(X_new, "X_new", expected, "X"), "X_new")
    is_one_row = array.ndim < 2 and column_count != 1
    if is_one_row and is_pandas(X_new):
        raise ValueError(
            f"X_new is a Series of {len(array)} rows, so it is one column, but the model was "
            f"fitted on rows of length {column_count}. Pass every column of X. For a single row, "
            "use double brackets, as in table.iloc[[0]]."
        )
    rows = array if array.ndim == 2 else array.reshape((1, -1) if is_one_row else (-1, 1))
    if rows.shape[1] != column_count:
        raise ValueError(
            f"The model was fitted on rows of length {column_count}, but those of X_new have "
            f"length {rows.shape[1]}. Build X_new in the same way as X."
        )
    if dummy_means and is_pandas(X_new) and X_new.shape[1:] > (column_count,):
        _reject_unseen_dummies(X_new, expected or [], dummy_means)
    return rows


def compute_dummy_means(X: Array, labels: list[str] | None) -> dict[str, float]:
    """Return the mean of each labelled column of X that holds only 0 and 1."""
    if not labels:
        return {}
    candidates = np.flatnonzero(_is_binary(X[0]))
    return {labels[j]: X[:, j].mean() for j in candidates if _is_binary(X[:, j]).all()}


def check_weight_order(Phi: TableLike, w: TableLike, name: str) -> None:
    """Raise if `w` labels its weights, and a label is at another index among Phi's columns."""
    if not is_pandas(w) or not (expected := get_column_labels(Phi)):
        return
    actual = [str(label) for label in w.index]
    if not are_default_labels(actual) and any(
        label != column and label in expected
        for label, column in zip(actual, expected, strict=False)
    ):
        raise ValueError(
            f"{name} is labelled {_quote_labels(actual)}, but the columns of Phi are "
            f"{_quote_labels(expected)}. Put them in the same order, as in {name}.loc[Phi.columns]."
        )


def _transpose_labelled_row(values: TableLike, expected: list[str] | None) -> TableLike:
    """A Series is a column, unless its index names expected columns, as `table.iloc[0]` does."""
    is_series = is_pandas(values) and values.ndim == 1
    # An integer index never counts, because it could equally hold row numbers.
    if is_series and expected and values.index.dtype.kind == "O":
        index_labels = set(map(str, values.index))
        if str(values.name) not in expected and not index_labels.isdisjoint(expected):
            return values.to_frame().T.infer_objects()
    return values


def _reject_unseen_dummies(
    table: TableLike, fitted_labels: list[str], dummy_means: dict[str, float]
) -> None:
    """Raise if ignoring an extra column would predict a new level as the reference level."""
    dtypes = {str(label): dtype for label, dtype in table.dtypes.items()}
    for category in _group_dummies(table, fitted_labels, dummy_means):
        first = next(iter(category))
        seen = [label for label in category if label in dummy_means]
        unseen = [label for label in category if label not in seen and category[label].any()]
        if not seen or not unseen:
            continue
        # Adjacent integer flags are common, so without a prefix one alone is no evidence.
        if "_" not in first and len(seen) == 1 and dtypes[first].kind != "b":
            continue
        # drop_first drops the first level, so that column is the reference if it completes the set.
        has_reference = sum(dummy_means[label] for label in seen) < 1 - 1e-12
        if has_reference and unseen == [first] and np.any(list(category.values()), axis=0).all():
            continue
        original_labels = [label for label in table.columns if str(label) in unseen]
        raise ValueError(
            f"X_new has {_quote_labels(unseen)} beside the fitted {_quote_labels(seen)}, like "
            "dummies of one category. The fit has no weight for a level that it never saw: drop "
            "those rows, or refit with that level. If they belong to the reference level, or the "
            f"columns are unrelated, pass X_new.drop(columns={original_labels})."
        )


def _group_dummies(
    table: TableLike, fitted_labels: list[str], dummy_means: dict[str, float]
) -> Iterator[dict[str, Mask]]:
    """Yield each set of 0/1 columns that `pd.get_dummies` could have made from one category.

    Its columns are never 1 in the same row. They share a prefix (`town_Ely`, `town_Rye`), or
    have none and are adjacent, non-empty and of one dtype (`Ely`, `Rye`).
    """
    groups: dict[object, tuple[dict[str, Mask], Mask]] = {}
    run_index = 0  # identifies a run of adjacent dummies with no prefix
    for label, (_, column) in zip(get_column_labels(table) or [], table.items(), strict=True):
        prefix, separator, _ = label.partition("_")
        is_candidate = label in dummy_means or label not in fitted_labels
        ones = _read_dummy(column) if is_candidate else None
        if ones is None or not (separator or ones.any()):
            run_index += 1
            continue
        if separator:
            run_index += 1
        key = prefix if separator else (run_index, column.dtype)
        members, covered = groups.get(key, ({}, np.zeros_like(ones)))
        if (covered & ones).any():
            yield members
            members, covered = {}, ones
        groups[key] = members | {label: ones}, covered | ones
    yield from (members for members, _ in groups.values())


def _read_dummy(column: TableLike) -> Mask | None:
    """Return where `column` is 1, or None unless it holds only 0 and 1."""
    if column.dtype.kind not in NUMERIC_KINDS:
        return None
    values = column.to_numpy(float, na_value=np.nan)
    return values == 1 if _is_binary(values).all() else None


def _is_binary(values: Array) -> Mask:
    return (values == 0) | (values == 1)


def _quote_labels(labels: list[str]) -> str:
    return format_list([repr(label) for label in labels])
