"""Formats a case's arguments and results for feedback."""

import re
from collections.abc import Mapping

import numpy as np

from course_utils.practice.comparison import is_pandas_object

MAX_VALUE_LENGTH = 700  # characters
MAX_ITEM_COUNT = 24  # A longer collection is abbreviated.


def format_labelled_values(values: Mapping[str, object], digits: int = 6) -> str:
    """Return a line for each label and its value, with continuation lines aligned."""
    lines = []
    for label, value in values.items():
        text = format_value(value, digits)
        if len(text) > MAX_VALUE_LENGTH:
            text = f"{text[:MAX_VALUE_LENGTH]} …"
        lines.append(label + text.replace("\n", "\n" + " " * len(label)))
    return "\n".join(lines)


def format_value(value: object, digits: int = 6) -> str:
    """Format `value` like a Python literal, to `digits` significant digits, with no addresses."""

    def format_item(item: object) -> str:
        return "[...]" if item is value else format_value(item, digits)

    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if isinstance(value, complex) and value.imag == 0:
        value = value.real
    if isinstance(value, float):
        return f"{value:z.{digits}g}"
    if isinstance(value, np.ndarray):
        text = np.array2string(
            value, 72, separator=", ", formatter={"all": format_item}, threshold=MAX_ITEM_COUNT
        )
        return f"{text}  (shape {value.shape})" if value.size > MAX_ITEM_COUNT else text
    if isinstance(value, tuple | list | Mapping) and len(value) > MAX_ITEM_COUNT:
        return f"a {type(value).__name__} of {len(value)} items"
    if isinstance(value, tuple | list):
        items = ", ".join(map(format_item, value))
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, Mapping):
        items = ", ".join(f"{key!r}: {format_item(item)}" for key, item in value.items())
        return f"{{{items}}}"
    if is_pandas_object(value):
        return value.to_string(max_rows=8, float_format=format_item)
    if isinstance(value, np.random.Generator):
        return "a seeded random generator"
    return re.sub(r" at 0x\w+", "", repr(value))
