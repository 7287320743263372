"""Parses a column of numbers: its decimal mark, its unit and its values."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from course_utils.formatting import format_list
from course_utils.tables.cells import CURRENCY, TO_ASCII, get_value_type
from course_utils.tables.delimited import ALIGNED
from course_utils.tables.grid import Column, Mask, ParsedColumn
from course_utils.tables.messages import AmbiguityError, quote_cell
from course_utils.tables.options import format_argument
from course_utils.validation import Array

GROUPING_MARKS = {".": " ',", ",": " '.", "both": " '"}  # by decimal mark
_ACCOUNTING_ZERO = re.compile(rf"(?:{CURRENCY}) *-|- *(?:{CURRENCY})")
_DECISIVE_DIGITS = re.compile(r"^\D*0[.,]|\d[.,]\d+[.,]\d")
_INFINITY = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)


def infer_decimal_marks(column: Column) -> set[str]:
    """Return the decimal marks that `column` shows often enough to guide other columns."""
    shapes = (shape for shape in column.shapes if get_value_type(shape))
    if not column.value_type or all(re.fullmatch(r"\d\d?\.\d{4}", shape) for shape in shapes):
        return set()  # 10.2024 may be a month
    required_count = max(2, column.is_filled.sum() / 10)
    return {mark for mark in ".," if _match_marks(column, mark).sum() >= required_count}


def is_zero_padded(column: Column) -> bool:
    """Whether the column holds codes such as 007, or months such as 01.2024."""
    pattern = r"0\d\.\d{4}" if any(f and f.decimal_marks for f in column.formats) else r"0\d+"
    return any(re.fullmatch(pattern, shape) for shape in column.shapes)


def choose_decimal_mark(
    column: Column, requested: str | None, file_marks: set[str], separator: str | None
) -> str:
    """Return the decimal mark, from the column's own cells first. 1,250 alone is ambiguous."""
    mark_rows = {mark: rows for mark in ",." if (rows := _match_marks(column, mark)).any()}
    if requested != "both" and len({*mark_rows, requested} - {None}) > 1:
        raise AmbiguityError(
            f"The column {quote_cell(column.name)} mixes decimal commas and decimal points: "
            + " and ".join(map(column.describe_first_cell, mark_rows.values()))
            + (f" against {format_argument('decimal', requested)}" if requested else "")
            + f". Pass {format_argument('decimal', 'both')} if both are decimal marks, or "
            f"{format_argument('text', [column.name])} if these are not numbers."
        )
    is_ambiguous = _match_marks(column, ".,")
    # One cell such as 22,5 could be a typing error, unlike 0,5 or 1,380,000.
    is_decisive = column.expand_mask([_DECISIVE_DIGITS.search(shape) for shape in column.shapes])
    evidence = sum(int(rows.sum() + (rows & is_decisive).sum()) for rows in mark_rows.values())
    if requested or evidence >= min(2, int(is_ambiguous.sum())):
        return requested or next(iter(mark_rows), ".")
    candidates = file_marks or set(mark_rows)
    if not file_marks and separator != ";":
        ambiguous_text = "".join(column.get_texts(is_ambiguous))
        has_point = "," not in ambiguous_text and (mark_rows or separator in (" ", ALIGNED))
        is_dollars = "$" in ambiguous_text and "." not in ambiguous_text
        candidates = {"."} if separator == "," or has_point or is_dollars else set()
    if len(candidates) == 1 and candidates.issuperset(mark_rows):
        return min(candidates)
    raise AmbiguityError(
        f"In the column {quote_cell(column.name)}, {column.describe_first_cell(is_ambiguous)} may "
        "have a decimal mark or a thousands separator. Say which mark is the decimal one: "
        f"{format_argument('decimal', '.')} or {format_argument('decimal', ',')}."
    )


def parse_numbers(column: Column, mark: str) -> ParsedColumn:
    """Return the numbers, with NaN where a cell is not one, or is in another unit."""
    formats = [(shape, f) for shape, f in zip(column.shapes, column.formats, strict=True) if f]
    characters = set("".join(shape[number.digits] for shape, number in formats))
    literals = _extract_literals(column, mark)
    numbers = np.array(literals, dtype=float)
    unit_counts, is_other_unit = _count_units(column, numbers)
    unit, count = (unit_counts.most_common(1) or [("", 0)])[0]
    if unit_counts.total() - count > max(1, unit_counts.total() / 10):
        units = format_list(sorted(name or "bare numbers" for name in unit_counts))
        return ParsedColumn(problem=f"it mixes {units} (if these are units, convert to one)")
    numbers[is_other_unit] = np.nan

    values, is_nan = pd.Series(numbers), np.isnan(numbers)
    if not any(re.search(r"[.eEi]", literal) for literal in literals):
        largest = np.nanmax(abs(numbers), initial=0)
        if largest >= 2**63:
            return ParsedColumn(remarks=["kept {} as text, so as not to lose digits"])
        if largest >= 2**53 or not is_nan.any():  # a float holds only 15 digits
            integers = [None if nan else int(s) for s, nan in zip(literals, is_nan, strict=True)]
            values = pd.Series(integers, dtype="Int64" if is_nan.any() else "int64")
    remarks = {
        "read decimal commas in {}": mark != "." and "," in characters,
        "read thousands separators in {}": characters.intersection(GROUPING_MARKS[mark]),
        "read brackets in {} as minus signs": any(f.sign == "()" for _, f in formats),
        "read {} in per cent, so that 5% is 5": unit == "%",
        f"dropped the {unit} from the numbers in {{}}": unit not in ("", "%"),
        'read "$ -" in {} as 0': any(map(_ACCOUNTING_ZERO.fullmatch, column.shapes)),
    }
    applicable = [remark for remark, applies in remarks.items() if applies]
    return ParsedColumn(column.expand_values(values), unit, applicable, {"decimal": mark})


def _match_marks(column: Column, marks: str) -> Mask:
    """Return the rows whose numbers were typed, and are valid under exactly these marks."""
    rows = column.expand_mask([f and f.decimal_marks == marks for f in column.formats])
    return rows & ~column.is_stored_number[column.codes] if rows.any() else rows


def _extract_literals(column: Column, mark: str) -> list[str]:
    """Return each distinct text as a Python literal, or "nan" where it is not a number."""
    parts = [
        ("-" if f.sign else "", f.digits) if f else (_get_special_literal(shape), slice(0))
        for shape, f in zip(column.shapes, column.formats, strict=True)
    ]
    cells = [parts[k][0] + cell[parts[k][1]] for cell, k in column.iterate_texts()]
    text = "\0".join(cells).translate(TO_ASCII)
    if mark == "both":  # the last mark is the decimal one, unless it is repeated
        text = re.sub(r"[^\0]*([.,])\d+\1[^\0]*", lambda m: m[0].replace(m[1], ""), text)
        text = re.sub(r"[.,](?=\d*[.,])", "", text)
    literals = text.translate(str.maketrans(",", ".", GROUPING_MARKS[mark])).split("\0")
    if mark == "," and column.is_stored_number.any():
        return np.where(column.is_stored_number, _extract_literals(column, "."), literals).tolist()
    return literals


def _get_special_literal(shape: str) -> str:
    if match := _INFINITY.fullmatch(shape):
        return f"{match[1]}inf"
    return "0" if _ACCOUNTING_ZERO.fullmatch(shape) else "nan"


def _count_units(column: Column, numbers: Array) -> tuple[Counter[str], Mask]:
    """Return the row count of each unit, and which texts are not in the commonest."""
    if not any(f and max(f.currency.stop, f.unit.stop) > 0 for f in column.formats):
        return Counter(), np.zeros(len(numbers), dtype=bool)
    pairs = column.iterate_texts()
    raw_units = [
        text[f.currency] + text[f.unit] if (f := column.formats[k]) else "" for text, k in pairs
    ]
    spellings = {unit: unit.translate(TO_ASCII) for unit in set(raw_units)}
    spellings |= {u: f"{u}s" for u in spellings if len(u) > 1 and f"{u}s" in spellings}  # 1 year
    units = np.array([spellings[unit] for unit in raw_units], dtype=object)
    # A bare 0 needs no unit, and a currency sign is often on the first row only.
    is_money = any(re.fullmatch(CURRENCY, unit) for unit in spellings.values())
    is_counted = np.isfinite(numbers) & ((units != "") | (numbers != 0) & (not is_money))
    counts = Counter(units[column.codes][is_counted[column.codes]].tolist())
    return counts, is_counted & (units != max(counts, key=counts.__getitem__, default=""))
