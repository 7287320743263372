"""Formats numbers, counts and lists for messages and tables."""

from collections.abc import Iterable, Sequence
lazy from difflib import get_close_matches


def format_list(items: Sequence[str], max_count: int = 8) -> str:
    """Join `items` as in a sentence. Items beyond `max_count` are replaced by their count.

    >>> format_list(["a", "b", "c"]), format_list(["a", "b", "c"], max_count=2)
    ('a, b and c', 'a and 2 more')
    """
    if len(items) > max_count:
        items = [*items[: max_count - 1], f"{len(items) - max_count + 1} more"]
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} and {items[-1]}"


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, which takes a regular plural.

    >>> format_count(1, "row"), format_count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def format_suggestion(name: object, known_names: Iterable[str]) -> str:
    """Return a sentence that suggests the known name nearest to `name`, or "" if none is near.

    >>> format_suggestion("fit_lin", ["fit_line", "predict"])
    " Did you mean 'fit_line'?"
    """
    matches = get_close_matches(str(name).lower(), list(known_names), n=1, cutoff=0.4)
    return f" Did you mean {matches[0]!r}?" if matches else ""


def format_significant_digits(value: float) -> str:
    """Format `value` to four significant digits, or to whole units from 1,000 to 10⁸.

    >>> format_significant_digits(0.123456), format_significant_digits(-5780.83)
    ('0.1235', '-5,781')
    """
    value = discard_rounding_error(value)
    return f"{value:,.0f}" if 999.95 <= abs(value) < 1e8 else f"{value:z.4g}"


def discard_rounding_error(value: float) -> float:
    """Round to nine digits, so that a tie such as 0.12345 is displayed alike on every processor."""
    return float(f"{value:.9g}")
