"""Converts array-like arguments to finite float64 arrays.

`name` is the parameter's name, for the error message.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_utils.formatting import format_count, format_list
from course_utils.validation.labels import TableLike, get_column_labels, get_column_names, is_pandas

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]

MAX_EXACT_INTEGER = 2.0**53  # float64 represents every integer up to this, about 9e15
NUMERIC_KINDS = "biuf"  # dtype.kind of booleans, signed and unsigned integers, and floats


def validate_array(values: ArrayLike, name: str) -> Array:
    """Return `values` as an array of the same shape, of at most 2 dimensions. It may be a view."""
    array: np.ndarray = values if type(values) is np.ndarray else _convert_to_array(values, name)
    if array.ndim > 2:
        raise ValueError(f"{name} has shape {array.shape}. It needs rows and columns, no more.")
    if array.dtype.kind == "c" and not array.imag.any():  # as from np.linalg.eig
        array = array.real
    if array.dtype.kind not in NUMERIC_KINDS:
        array = _convert_objects(array, values, name)
    array = array.astype(float, copy=False)
    flat = array.ravel(order="K")
    if not np.vdot(flat, flat) < MAX_EXACT_INTEGER**2:  # one pass rules out nan, inf and overflow
        _check_finite(array, values, name)
        _check_integer_precision(array, values, name)
    return array


def validate_matrix(values: ArrayLike, name: str) -> Array:
    """Return `values` with shape (n, p), n ≥ 1. A scalar or a 1-D input becomes one column."""
    array = validate_array(values, name)
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if len(array) == 0:
        raise ValueError(f"{name} has no rows. Did a filter or dropna() remove them all?")
    return array


def validate_vector(values: ArrayLike, name: str) -> Array:
    """Return `values` with shape (n,). An input of shape (n, 1) is flattened."""
    array = validate_matrix(values, name)
    if array.shape[1] != 1:
        raise ValueError(f"{name} must be one column of numbers, but its shape is {array.shape}.")
    return array[:, 0]


def validate_design_and_target(Phi: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return `Phi` with shape (n, p), and `y` with shape (n,) or (n, m)."""
    design, target = validate_matrix(Phi, "Phi"), np.atleast_1d(validate_array(y, "y"))
    check_rows_match(Phi=Phi, y=y)
    if design.shape[1] == 0:
        raise ValueError("Phi has no columns, so there are no weights to find.")
    return design, target


def validate_sample_weight(sample_weight: ArrayLike, **inputs: ArrayLike) -> Array:
    """Return a copy of `sample_weight`, which must be positive and match the rows of `inputs`."""
    weight = validate_vector(sample_weight, "sample_weight").copy()
    for name, values in inputs.items():
        check_rows_match(**{name: values}, sample_weight=sample_weight)
    if count := np.count_nonzero(weight <= 0):
        raise ValueError(
            f"sample_weight must be above 0, but is not in {count} of the rows. "
            "To leave a row out, drop it from X and y."
        )
    return weight


def check_rows_match(**inputs: TableLike) -> None:
    """Raise unless two inputs, passed by name, have the same row count and pandas index."""
    (first_name, first), (second_name, second) = inputs.items()
    if _count_rows(first) != _count_rows(second):
        raise ValueError(
            f"{first_name} has {_count_rows(first)} rows but {second_name} has "
            f"{_count_rows(second)}. They need one row per observation: if some are missing, "
            "drop those rows from both together."
        )
    if is_pandas(first) and is_pandas(second) and not first.index.equals(second.index):
        raise ValueError(
            f"{first_name} and {second_name} have different pandas indexes, so their rows may not "
            "correspond. Was only one of them sorted or filtered? Pair them by label with "
            f"{second_name}.loc[{first_name}.index], or by position with {second_name}.to_numpy()."
        )


def _count_rows(values: TableLike) -> int:
    if hasattr(values, "shape"):
        return values.shape[0] if values.shape else 1
    return len(values) if hasattr(values, "__len__") else 1


def _convert_to_array(values: TableLike, name: str) -> np.ndarray:
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float), np.nan)
    if hasattr(type(values), "toarray"):  # a sparse matrix, as OneHotEncoder returns
        return values.toarray()
    is_table = is_pandas(values) and values.ndim == 2
    dtypes = list(values.dtypes) if is_table else [getattr(values, "dtype", None)]
    for j, dtype in enumerate(dtypes):
        # NumPy would turn integer levels into numbers. "dictionary" is Arrow's categorical dtype.
        if getattr(dtype, "kind", "") == "O" and str(dtype).startswith(("category", "dictionary")):
            labels = get_column_labels(values)
            location = f"column {labels[j]!r} of {name}" if labels else name
            raise ValueError(
                f"Found dtype 'category' in {location}, so its values are labels. For a feature, "
                "make dummies: pd.get_dummies(X, drop_first=True). If the levels are quantities, "
                "convert them with .astype(float)."
            )
    # Without a dtype, a table that mixes booleans and floats would become a slow object array.
    is_numeric = is_table and all(getattr(dtype, "kind", "O") in NUMERIC_KINDS for dtype in dtypes)
    try:
        return np.asarray(values, dtype=float if is_numeric else None)
    except TypeError, ValueError:
        return np.asarray(values, dtype=object)


def _convert_objects(array: np.ndarray, values: TableLike, name: str) -> Array:
    """Convert element by element, so that an error can name the column."""
    if array.dtype.kind in "US":  # NumPy converts a list of numbers and strings to strings
        array = np.asarray(values, dtype=object)
    columns = [
        [_convert_element(element, location) for element in column]
        for location, column in _locate_columns(array, values, name)
    ]
    return np.array(columns, dtype=float).T.reshape(array.shape)


def _convert_element(element: object, location: str) -> float:
    type_name = type(element).__name__.lower()
    if element is None or type_name in ("natype", "nattype"):
        return np.nan
    if isinstance(element, str | bytes):
        raise ValueError(
            f"Found text, such as {str(element)!r}, in {location}. If it names categories, make "
            "dummies: pd.get_dummies(X, drop_first=True). If it holds numbers, use pd.to_numeric."
        )
    if any(substring in type_name for substring in ("date", "time", "period")):
        raise ValueError(
            f"Found dates or times in {location}. Convert them to numbers in a unit that you "
            "choose, as in (dates - dates.min()).dt.days."
        )
    if np.asarray(element).ndim > 0:
        raise ValueError(f"The rows of {location} differ in length. Give each the same columns.")
    if "complex" in type_name or not hasattr(element, "__float__"):
        raise ValueError(f"Found a {type(element).__name__} in {location}. Pass real numbers.")
    return float(element)


def _check_finite(array: Array, values: TableLike, name: str) -> None:
    if np.isfinite(array).all():
        return
    problems = []
    for location, column in _locate_columns(array, values, name):
        for noun, mask in ("missing value", np.isnan(column)), ("infinite value", np.isinf(column)):
            if mask.any():
                problems.append(f"{format_count(int(mask.sum()), noun)} in {location}")
    remedy = "Drop those rows from X and y together, as in table.dropna(subset=[...])."
    if np.isinf(array).any():
        remedy = "Infinity often comes from log(0) or a division by 0. Correct or drop those rows."
    raise ValueError(f"Found {format_list(problems)}. {remedy}")


def _check_integer_precision(array: Array, values: TableLike, name: str) -> None:
    """Raise if float64 rounds a column of integers by over a millionth of its range."""
    table = array.reshape(_count_rows(array), -1)
    low, high = table.min(axis=0), table.max(axis=0)
    is_imprecise = np.spacing(np.abs(high)) > 1e-6 * high - 1e-6 * low
    for j in np.flatnonzero(is_imprecise & (np.abs(high) > MAX_EXACT_INTEGER)):
        original = values.astype(object) if is_pandas(values) else values
        column = np.asarray(original, dtype=object).reshape(table.shape)[:, j]
        integers = {int(value) for value in column if isinstance(value, int | np.integer)}
        if len(integers) > 1 and any(int(float(value)) != value for value in integers):
            location, _ = _locate_columns(array, values, name)[j]
            raise ValueError(
                f"The numbers in {location} differ only in their last digits, which floats cannot "
                "hold. Subtract the smallest first, as in t - t.min()."
            )


def _locate_columns(array: NDArray, values: TableLike, name: str) -> list[tuple[str, NDArray]]:
    """Pair each column of `array` with a phrase that identifies it in an error message."""
    if column_names := get_column_names(values):
        locations = [f"column {column_name!r} of {name}" for column_name in column_names]
    elif array.ndim == 2:
        locations = [f"column {j} of {name}" for j in range(array.shape[1])]
    else:
        locations = [name]
    return list(zip(locations, np.atleast_2d(array.T), strict=True))
