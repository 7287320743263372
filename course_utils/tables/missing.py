"""Marks the missing values in text columns, and describes those in any column."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from course_utils.formatting import format_count, format_list
from course_utils.tables.cells import ERROR_MARKERS, MISSING_CODES
from course_utils.tables.grid import Column, Mask
from course_utils.tables.messages import quote_cell
from course_utils.tables.options import ReadOptions, format_argument


def match_requested_missing(column: Column, options: ReadOptions) -> Mask:
    """Return the rows that `options.missing` names. 9 also names 9.0 and 9,00, but not 9,000."""
    if not options.missing:
        return np.zeros(len(column.codes), dtype=bool)
    markers = "|".join(map(re.escape, options.missing))
    pattern = re.compile(rf"(?:{markers})(?:(?<=\d)[.,](?:00?|0{{4,}}))?", re.IGNORECASE)
    return np.array([bool(pattern.fullmatch(text)) for text in column.texts])[column.codes]


def parse_text_column(column: Column, options: ReadOptions) -> pd.Series:
    """Return booleans, or the text as written. NA stays, since it may be Namibia or "none"."""
    is_missing = ~column.is_filled | match_requested_missing(column, options)
    if column.name not in options.text:
        lowercase = np.array([shape[:10].lower() for shape in column.shapes])
        is_missing |= column.expand_mask(np.isin(lowercase, list(ERROR_MARKERS)))
        is_null = is_missing | column.expand_mask(np.isin(lowercase, list(MISSING_CODES)))
        is_true, is_false = (column.expand_mask(lowercase == text) for text in ("true", "false"))
        if (is_true | is_false | is_null).all() and not is_null.all():
            return pd.Series(pd.arrays.BooleanArray(is_true, is_null) if is_null.any() else is_true)
    texts = np.array(list(map(str, column.texts.tolist())), dtype=object)[column.codes]
    texts[is_missing] = np.nan
    return pd.Series(texts)


def describe_missing_values(column: Column, values: pd.Series, is_text: bool) -> Iterator[str]:
    """Yield notes on the values that are missing, and on those that may be codes for it."""
    is_missing = values.isna().to_numpy()
    if count := int(is_missing.sum()):
        markers = column.get_texts(is_missing & column.is_filled)
        spellings = [quote_cell(marker) for marker in markers]
        if markers and not column.is_filled.all():
            spellings.append("a blank")
        verb = "is" if count == 1 else "are"
        suffix = f", written as {format_list(spellings)}" if spellings else ""
        yield f"{format_count(count, 'value')} of {column.name} {verb} missing{suffix}"
    codes = []
    if values.dtype.kind in "if" and len(numbers := values.to_numpy()[~is_missing]) > 3:
        codes = [f"{x:g}" for x in {numbers.min(), numbers.max()} if _is_sentinel(x, numbers)]
    elif values.dtype.kind == "O" and is_text:
        codes = [s for s in column.shapes if s.lower() in MISSING_CODES and (values == s).any()]
    for code in codes:
        yield (
            f"kept {quote_cell(code)} in {column.name}, though it may be a code for a missing "
            f"value ({format_argument('missing', [code])} makes it one)"
        )


def _is_sentinel(value: float, numbers: np.ndarray) -> bool:
    """Whether `value` is all nines, such as -999, and is far from the other `numbers`."""
    others = numbers[numbers != value]
    is_nines = re.fullmatch(r"-99[9.]*|999+", f"{value:g}")
    return bool(is_nines and len(others) and abs(others - value).min() > 2 * np.ptp(others))
