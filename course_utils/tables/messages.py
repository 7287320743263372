"""Formats labels, cells and literals for messages, and resolves the names that a user types."""

import difflib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from course_utils.formatting import format_list

RESAVE_ADVICE = 'Open it in a spreadsheet program, and save it as .xlsx or "CSV UTF-8".'


class AmbiguityError(ValueError):
    """A column has two interpretations. It blocks only the callers that use that column."""


@dataclass
class ReadLog:
    notes: list[str] = field(default_factory=list)
    doubtful_rows: dict[int, str] = field(default_factory=dict)  # the reason, by line
    row_ambiguity: str = ""  # the error message for a doubtful row that would dominate a fit


def format_labels(labels: Iterable[object], noun: str = "line") -> str:
    """Return `noun` followed by the list of `labels`.

    >>> format_labels([3]), format_labels([3, 5, 9])
    ('line 3', 'lines 3, 5 and 9')
    """
    texts = [str(label) for label in labels]
    return f"{noun}{'' if len(texts) == 1 else 's'} {format_list(texts)}"


def quote_cell(text: str, max_length: int = 40) -> str:
    """Return `text` in quotation marks, on one line, truncated to `max_length` characters."""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return f'"{text if len(text) <= max_length else text[: max_length - 1] + "…"}"'


def format_literal(value: object) -> str:
    """Return Python source for `value`. Backticks are escaped, as they delimit code in advice."""
    if isinstance(value, list):
        return f"[{', '.join(map(format_literal, value))}]"
    if isinstance(value, dict):
        pairs = (f"{format_literal(key)}: {format_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, str):
        source = json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
        return source.replace("`", r"\x60")
    return repr(value.item() if isinstance(value, np.generic) else value)


def normalize_name(name: object) -> str:
    """Collapse the whitespace in `name`, and convert it to Unicode NFC."""
    return unicodedata.normalize("NFC", " ".join(str(name).split()))


def resolve_name(requested: object, names: Sequence[str], noun: str = "column") -> str:
    """Return the name that matches `requested`, ignoring case and padding, or raise ValueError.

    >>> resolve_name(" price", ["Area", "Price"])
    'Price'
    """
    if requested in names:
        return str(requested)
    key, keys = _fold_name(requested), {name: _fold_name(name) for name in names}
    matches = [name for name in names if keys[name] == key]
    if len(matches) == 1:
        return matches[0]
    if matches:
        options = " or ".join(map(quote_cell, matches))
        raise ValueError(f"{quote_cell(str(requested))} could be {options}. Type it exactly.")
    similar = difflib.get_close_matches(key, keys.values(), 1)
    similar += [other for other in keys.values() if key and key in other]
    nearest = next((name for name in names if keys[name] in similar[:1]), None)
    suggestion = "" if nearest is None else f" Did you mean {quote_cell(nearest, 80)}?"
    known = format_list([quote_cell(name) for name in names], max_count=25)
    raise ValueError(
        f"There is no {noun} {quote_cell(str(requested))}.{suggestion} The {noun}s are {known}."
    )


def _fold_name(name: object) -> str:
    return unicodedata.normalize("NFKC", normalize_name(name)).casefold()
