"""Classifies one cell: a number in some format, a date, a duration, a missing value or text."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# Never the name of a category, so these are missing values even in a text column.
ERROR_MARKERS = frozenset(
    {"n/a", "#n/a", "#na", "#nv", "<na>", "\\n", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}
    | {"#null!", "#spill!", "#calc!", "#error!", "#wert!"}
)
MISSING_CODES = frozenset({"na", "nan", "nat", "null", "?", "."})
MISSING_MARKERS = (
    (ERROR_MARKERS | MISSING_CODES)
    | {"", "-", "--", "---", "–", "—", "−", "..", "...", "…", ":", "*", "**", "***", "??", "???"}
    | {"n.a.", "n.a", "n/d", "n.d.", "nd", "nr", "k.a.", "none", "missing", "unknown", "blank"}
    | {"no data", "no answer", "no response", "not available", "not applicable", "not reported"}
    | {"not recorded", "not measured", "not stated", "unavailable", "suppressed", "withheld"}
    | {"unreliable", "confidential", "redacted", "refused", "tbd", "tbc", "(blank)", "(null)"}
    | {"(na)", "(d)", "(s)", "(x)", "[x]", "[c]", "[z]"}
)
UNCALCULATED = "(a formula with no saved result)"

# One character for one, so that a slice of a cell's shape is also a slice of the cell.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—‐‑‒\u00a0\u202f\u2009\u3000’￥￡", "------    '¥£"
)
_TO_SHAPE = TO_ASCII | str.maketrans("0123456789\1", "9" * 10 + "0")
_LEADING_ZERO = re.compile(r"0(?<![\d.,]0)")

CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₦₱฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|kr\.?|zł|Kč|Rs\.?"
_UNIT_WORD = r"(?:/\d+|[^\d\s,;:()+<>=?!*&~-])++(?:\^?-?\d)?"
_NUMBER = re.compile(
    rf"([-+(]?) *+(?P<currency>{CURRENCY}|%)? *+([-+(]?) *+"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?+(?:\.(?! ))?(?:[eE][-+]?\d+)?+) *+(\)?) *+"
    rf"(?P<unit>(?![.'_]|/\d|(?:st|nd|rd|th)\b){_UNIT_WORD}(?: {_UNIT_WORD}){{0,2}})? *+"
    r"(\)|(?:(?<=[.,]\d)|(?<=[.,]\d\d))-|)"  # 250.00- is a debit, but 50- is an age group
)
_DIGIT_PATTERNS = {
    mark: re.compile(
        rf"(?:\d*|(?!0)\d{{1,3}}([{other}' ])(?:\d{{3}}\1)*\d{{3}}"
        rf"|(?!0)\d\d?(?:,\d\d)+,\d{{3}}(?!,))"  # lakhs and crores: 12,34,567
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(?:[a-z]{3,9}, )?"  # 1.2.10 is a version
    r"(?P<date>\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(?:\d\d){1,2}|\d{4}年\d\d?月\d\d?日"
    rf"|\d{{4}}[- ]{MONTH}$"
    rf"|{_DAY}[- ]{MONTH}[-, ]+(?:\d\d){{1,2}}|{MONTH}(?: {_DAY},? |[- ])\d{{4}}|\d{{4}}-\d\d$)"
    r"(?:,?[ T]+(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?"
    r"(?P<zone>Z|UTC|[-+]\d\d:?(?:\d\d)?)?))?",
    re.IGNORECASE,
)
CLOCK = re.compile(r"\d+:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m)?", re.IGNORECASE)
DURATION_PART = r"(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ecs?)?)"
_DURATION = re.compile(rf"{CLOCK.pattern}|(?:{DURATION_PART},? ?){{2,4}}", re.IGNORECASE)


class StoredNumber(str):
    """The text of a value that was stored as a number, so its decimal mark is always a point."""

    def strip(self, characters: str | None = None) -> str:
        return self  # str.strip would return a plain str


class NumberFormat(NamedTuple):
    digits: slice
    currency: slice
    unit: slice
    sign: str  # "", "-" or "()"
    decimal_marks: str  # those under which the digits are valid: ".", "," or ".,"; "" if unmarked


def get_shape(text: str) -> str:
    """Replace each digit but a leading zero with 9. Rules then run once for each distinct shape."""
    return _LEADING_ZERO.sub("\1", text.replace("\1", "?")).translate(_TO_SHAPE)


@lru_cache(maxsize=4096)
def parse_number_format(shape: str) -> NumberFormat | None:
    """Return how `shape` writes a number, or None if it is not a number."""
    if not (match := _NUMBER.fullmatch(shape)):
        return None
    sign = "".join(match.group(1, 3, 5, 7))
    marks = "".join(m for m, valid in _DIGIT_PATTERNS.items() if valid.fullmatch(match["digits"]))
    if sign not in ("", "+", "-", "()") or not marks:
        return None
    marks = marks if re.search("[.,]", match["digits"]) else ""
    digits, currency, unit = (slice(*match.span(name)) for name in ("digits", "currency", "unit"))
    return NumberFormat(digits, currency, unit, sign.strip("+"), marks)


@lru_cache(maxsize=4096)
def get_value_type(cell: str) -> str | None:
    """Return "date", "duration", "number", "number <unit>" or None, for a cell or its shape."""
    shape = get_shape(cell)
    if DATE.fullmatch(shape):
        return "date"
    if _DURATION.fullmatch(shape):
        return "duration"
    if not (number := parse_number_format(shape)):
        return None
    unit = shape[number.unit]
    return "number" if re.fullmatch(f"{CURRENCY}|%?", unit) else f"number {unit}"


def infer_value_type(cells: Iterable[str]) -> str | None:
    """Return the commonest value type, or None if most of the non-missing cells are text."""
    counts = Counter(get_value_type(cell) for cell in cells if not is_missing(cell))
    text_count = counts.pop(None, 0)
    # Addresses also start with a number, but have many more endings than a quantity has units.
    common_count = sum(count for _, count in counts.most_common(3))
    if not counts or counts.total() < text_count or common_count < 0.9 * counts.total():
        return None
    return counts.most_common(1)[0][0]


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_MARKERS or cell == UNCALCULATED


def is_text(cell: str) -> bool:
    return not (is_missing(cell) or get_value_type(cell))
