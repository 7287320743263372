"""Compares answers. The container may differ, but the shape and the values must agree."""

from collections.abc import Iterator, KeysView, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, TypeIs

import numpy as np
lazy import pandas as pd

from course_utils.formatting import format_count

# A small entry inherits the rounding error of its larger neighbours, so its tolerance is at least
# that of an entry this fraction of the largest.
MIN_RELATIVE_MAGNITUDE = 1e-3
# Relative to the largest input: an expected value below ZERO_THRESHOLD counts as zero, and then
# the answer may differ from it by ZERO_TOLERANCE.
ZERO_THRESHOLD, ZERO_TOLERANCE = 1e-12, 1e-10

_REAL_TYPES = Real | Decimal | np.bool_

type NormalisedAnswer = (
    np.ndarray | np.generic | str | tuple[NormalisedAnswer, ...] | dict[object, NormalisedAnswer]
)


class AnswerFormatError(Exception):
    """An answer has the wrong type or shape. The message is for the student."""


def normalise_answer(
    answer: Any, expected: object, any_order: bool = False, subject: str = "Your answer"
) -> NormalisedAnswer:
    """Convert `answer` to an array, or a tuple or dict of them, with the structure of `expected`.

    `any_order` sorts 1-D arrays. If the structures differ, raise AnswerFormatError with a message
    that begins with `subject`.
    """
    if isinstance(expected, Mapping):
        has_keys = isinstance(answer, Mapping) or is_pandas_object(answer)
        if not has_keys or set(answer.keys()) != set(expected):
            raise AnswerFormatError(f"{subject} should be a dict with the keys {list(expected)}.")
        return {
            key: normalise_answer(answer[key], part, any_order, f"The entry {key!r}")
            for key, part in expected.items()
        }
    if isinstance(expected, tuple):
        is_sequence = isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) > 0
        if not is_sequence or len(answer) != len(expected):
            is_flat = is_sequence and getattr(answer, "ndim", 1) == 1
            found = f"it has {len(answer)}" if is_flat else f"it is {_describe_type(answer)}"
            raise AnswerFormatError(f"{subject} should have {len(expected)} parts, but {found}.")
        return tuple(
            normalise_answer(part, expected[index], any_order, f"Part {index + 1} of your answer")
            for index, part in enumerate(answer)
        )
    return _normalise_array(answer, expected, any_order, subject)


def is_close(
    answer: NormalisedAnswer, expected: NormalisedAnswer, tolerance: float, arguments: tuple
) -> bool:
    """Return True if two answers agree to a relative `tolerance`.

    `arguments`, the inputs of the case, set the scale of rounding error where `expected` is zero.
    """
    expected_arrays = list(iterate_arrays(expected))
    scale = max(map(_compute_max_magnitude, [*arguments, *expected_arrays]), default=0.0)
    pairs = zip(iterate_arrays(answer), expected_arrays, strict=True)
    return all(_is_array_close(*pair, tolerance, scale) for pair in pairs)


def iterate_arrays(answer: NormalisedAnswer) -> Iterator[np.ndarray]:
    """Yield the arrays in `answer`, depth first."""
    if isinstance(answer, tuple | dict):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from iterate_arrays(part)
    else:
        yield np.asarray(answer)


def flatten_numbers(value: object) -> np.ndarray:
    """Return the numbers in `value` as a 1-D array, however they are nested. Others become NaN."""
    array = _convert_to_array(value)
    if array is not None and array.dtype == float:
        return array.ravel()
    if isinstance(value, tuple | list) and not any(part is value for part in value):
        return np.concatenate([flatten_numbers(part) for part in value])
    return np.array([np.nan])


def has_nan(answer: NormalisedAnswer) -> bool:
    """Return True if any number in `answer` is NaN."""
    return any(array.dtype == float and np.isnan(array).any() for array in iterate_arrays(answer))


def is_pandas_object(value: object) -> TypeIs[pd.Series | pd.DataFrame]:
    """Return True for a Series or a DataFrame, without importing pandas."""
    return hasattr(value, "reindex_like")


def _normalise_array(
    answer: object, expected: object, any_order: bool, subject: str
) -> NormalisedAnswer:
    any_order = any_order or isinstance(expected, set | frozenset)
    expected_array = _convert_to_array(expected, any_order)
    if expected_array is None:
        raise AnswerFormatError(f"An answer of type {type(expected).__name__} cannot be compared.")
    array = _convert_to_array(_align_labels(answer, expected), any_order)
    if array is None or (
        array.size and expected_array.size and array.dtype != expected_array.dtype
    ):
        raise AnswerFormatError(f"{subject} {_describe_mismatch(answer, expected)}")
    # An unordered collection's length is part of its value, not of its format.
    is_collection = any_order and array.ndim == expected_array.ndim == 1
    if array.shape != expected_array.shape and not is_collection:
        mismatch = _describe_mismatch(answer, expected)
        raise AnswerFormatError(f"{subject} has the wrong shape. It {mismatch}")
    return array[()]


def _is_array_close(
    actual: np.ndarray, expected: np.ndarray, tolerance: float, scale: float
) -> bool:
    if actual.shape != expected.shape:
        return False
    if actual.dtype != float or expected.dtype != float:
        return all(
            a == b
            if isinstance(a, str) or isinstance(b, str)
            else _is_array_close(np.asarray(a, float), np.asarray(b, float), tolerance, scale)
            for a, b in zip(actual.flat, expected.flat, strict=True)
        )
    magnitude = _compute_max_magnitude(expected)
    if magnitude <= ZERO_THRESHOLD * scale:
        absolute_tolerance = ZERO_TOLERANCE * scale
    else:
        absolute_tolerance = tolerance * MIN_RELATIVE_MAGNITUDE * magnitude
    with np.errstate(all="ignore"):
        is_near = np.abs(actual - expected) < tolerance * np.abs(expected) + absolute_tolerance
    return bool(np.all(is_near | (actual == expected) | (np.isnan(actual) & np.isnan(expected))))


def _compute_max_magnitude(value: object) -> float:
    """Return the largest finite absolute value in `value`, or 0 if it is not numeric."""
    array = _convert_to_array(value)
    if array is None or array.dtype != float:
        return 0.0
    return float(np.max(np.abs(array), initial=0.0, where=np.isfinite(array)))


def _convert_to_array(value: object, any_order: bool = False) -> np.ndarray | None:
    """Return an array of floats, or of objects if `value` contains text, or else None."""
    if isinstance(value, KeysView) or (any_order and isinstance(value, set | frozenset)):
        value = list(value)
    try:
        if isinstance(value, np.ma.MaskedArray):
            value = np.ma.filled(value.astype(float), np.nan)
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)  # sparse
        # `np.linalg.eig` returns a complex dtype even when every eigenvalue is real.
        if array.dtype.kind == "c":
            rounding_error = ZERO_THRESHOLD * _compute_max_magnitude(array.real)
            if not np.any(abs(array.imag) > rounding_error):
                array = array.real
        if array.dtype.kind in "biuf" or all(isinstance(item, _REAL_TYPES) for item in array.flat):
            array = array.astype(float)
        elif all(isinstance(item, str | _REAL_TYPES) for item in array.flat):
            array = np.asarray(value, dtype=object)
        else:
            return None
        return np.sort(array) if any_order and array.ndim == 1 else array
    except TypeError, ValueError, OverflowError:
        return None


def _align_labels(answer: Any, expected: object) -> object:
    """Reorder a DataFrame's columns, or a Series' string labels, to match `expected`."""
    if not (is_pandas_object(expected) and type(answer) is type(expected)):
        return answer
    labels, expected_labels = answer.keys(), expected.keys()
    are_strings = all(isinstance(label, str) for label in expected_labels)
    if are_strings and labels.is_unique and set(labels) == set(expected_labels):
        return answer[expected_labels]
    return answer


def _describe_mismatch(answer: object, expected: object) -> str:
    return f"should be {_describe_type(expected)}, but it is {_describe_type(answer)}."


def _describe_type(value: object) -> str:
    """Describe the type and shape of `value` to a beginner."""
    if isinstance(value, bool | np.bool_):
        return "True or False"
    if isinstance(value, str):
        return "text"
    array = _convert_to_array(value, any_order=True)
    if array is None:
        if isinstance(value, list | tuple):
            return f"a {type(value).__name__} of mixed or uneven things"
        return "`None`" if value is None else f"of type `{type(value).__name__}`"
    if array.ndim == 0:
        return "a single number"
    if array.ndim > 1:
        return f"an array of shape {array.shape}"
    container = "a set" if isinstance(value, set | frozenset) else "a sequence"
    return (
        f"{container} of {format_count(len(array), 'number' if array.dtype == float else 'name')}"
    )
