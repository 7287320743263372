"""Parses columns of dates, clock times and durations."""

import datetime
import re

import numpy as np
import pandas as pd

from course_utils.tables.cells import CLOCK, DATE, DURATION_PART, MONTH, TO_ASCII
from course_utils.tables.grid import Column, ParsedColumn
from course_utils.tables.messages import AmbiguityError, quote_cell
from course_utils.tables.options import format_argument

DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
SECONDS_PER_UNIT = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_TWELVE_HOUR_TIME = re.compile(r"(\d++)([\d:.]++) ?([ap])m(.*)", re.IGNORECASE)
_NEEDS_ORDER = re.compile(r"\d\d?[-/.]\d")


def parse_dates(column: Column, requested_order: str | None) -> ParsedColumn:
    """Return a date or NaT for each row."""
    matches = [DATE.fullmatch(shape) for shape in column.shapes]
    days, times = [], []
    for text, shape_index in column.iterate_texts():
        match, text = matches[shape_index], text.translate(TO_ASCII)
        days.append(text[slice(*match.span("date"))] if match else "")
        times.append(text[slice(*match.span("time"))] if match else "")
    distinct = dict.fromkeys(days)
    if all(re.fullmatch(r"\d{4}-\d\d", d) and int(d[2:4]) + 1 == int(d[5:]) for d in distinct if d):
        return ParsedColumn()  # seasons, such as 2010-11
    order = None
    if unordered := [day for day in distinct if _NEEDS_ORDER.match(day)]:
        order = requested_order or _choose_order(unordered, days, column)
    iso_days = {day: _format_iso_date(day, order or "dmy") for day in distinct}
    times = [_convert_to_24_hours(time).upper().replace("UTC", "Z") for time in times]
    texts = [iso_days[d] and f"{iso_days[d]} {t}".strip() for d, t in zip(days, times, strict=True)]
    has_zone = any(match and match["zone"] for match in matches)
    dates = pd.to_datetime(pd.Series(texts), format="ISO8601", errors="coerce", utc=has_zone)
    remark = "read {} as dates"
    if order:
        remark += f", {DATE_ORDERS[order]}"
    if any(match and not re.search(r"\d{4}", match["date"]) for match in matches):
        remark += ", with two-digit years from 1969 to 2068"
    if has_zone:
        remark += ", in UTC"
    dates = column.expand_values(dates.dt.as_unit("us"))
    return ParsedColumn(dates, "", [remark], {"date_order": order})


def parse_durations(column: Column) -> ParsedColumn:
    """Return hours. 3:45 is 3.75, which is right whether its first part is hours or minutes."""
    clocks = [shape for shape in column.shapes if CLOCK.fullmatch(shape)]
    has_hours = {shape.count(":") == 2 or shape[-1] in "mM" for shape in clocks}
    if len(has_hours) > 1:
        return ParsedColumn(problem="it mixes times of two and three parts (write each as h:mm:ss)")
    hours = pd.Series([_parse_hours(text.translate(TO_ASCII).lower()) for text in column.texts])
    unit = "h or min" if False in has_hours else "h"
    remark = f"read the times in {{}} in {unit}, so that 1:30 is 1.5"
    return ParsedColumn(column.expand_values(hours), unit, [remark])


def _choose_order(unordered: list[str], days: list[str], column: Column) -> str:
    """Return the order under which every date is valid, unless another gives different dates."""
    interpretations = {
        order: [_format_iso_date(day, order) for day in unordered] for order in DATE_ORDERS
    }
    is_valid = np.array([[bool(date) for date in dates] for dates in interpretations.values()])
    name, is_date = column.name, is_valid.any(axis=0)
    orders = [
        order for order, valid in zip(DATE_ORDERS, is_valid, strict=True) if valid[is_date].all()
    ]

    def describe_date(index: int) -> str:
        return column.describe_first_cell(column.codes == days.index(unordered[index]))

    if not orders:
        first, second = (int((is_date & ~valid).argmax()) for valid in is_valid[:2])
        raise AmbiguityError(
            f"The dates in the column {quote_cell(name)} fit neither day first nor month first: "
            f"{describe_date(second)} and {describe_date(first)}. Correct the file, or pass "
            f"{format_argument('text', [name])} to keep them as text."
        )
    if "dmy" in orders and all("." in day for day in unordered):  # dots never have the month first
        orders = [order for order in orders if order != "mdy"]
    for index, dates in enumerate(zip(*(interpretations[order] for order in orders), strict=True)):
        if len(set(dates)) > 1:
            raise AmbiguityError(
                f"In the column {quote_cell(name)}, {describe_date(index)} may be "
                f"{' or '.join(dates)}. "
                f"Pass {' or '.join(format_argument('date_order', order) for order in orders)}."
            )
    return orders[0]


def _format_iso_date(text: str, order: str) -> str:
    """Return the date as YYYY-MM-DD, or "" if it is invalid. `order` is for all-digit dates."""
    numbers = re.findall(r"\d+", text)
    if month := re.search(MONTH, text, re.IGNORECASE):
        parts = {"m": str(MONTH_NAMES.index(month[0][:3].lower()) + 1)}
        parts |= dict(zip("yd", reversed(numbers), strict=False))
    else:
        parts = dict(zip(order if _NEEDS_ORDER.match(text) else "ymd", numbers, strict=False))
    try:
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 1900 if year >= 69 else 2000
        date = datetime.date(year, int(parts["m"]), int(parts.get("d", 1)))
    except KeyError, ValueError:
        return ""
    return date.isoformat() if year >= 1000 else ""


def _convert_to_24_hours(time: str) -> str:
    if not (match := _TWELVE_HOUR_TIME.match(time)):
        return time
    return f"{int(match[1]) % 12 + (12 if match[3] in 'pP' else 0):02}{match[2]}{match[4]}"


def _parse_hours(text: str) -> float:
    if CLOCK.fullmatch(text):
        first, minutes, seconds = map(float, [*_convert_to_24_hours(text).split(":"), "0"][:3])
        return first + minutes / 60 + seconds / 3600 if max(minutes, seconds) < 60 else np.nan
    if not re.fullmatch(rf"(?:{DURATION_PART},? ?)+", text):
        return np.nan
    return (
        sum(float(n) * SECONDS_PER_UNIT[unit[0]] for n, unit in re.findall(DURATION_PART, text))
        / 3600
    )
