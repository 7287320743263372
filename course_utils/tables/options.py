"""Validates the keyword arguments of `read_table`, and formats arguments for messages."""

import json
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from course_utils.tables.messages import format_literal

CHOICES = {
    "decimal": (".", ",", "both"),
    "date_order": ("dmy", "mdy", "ymd"),
    "ragged": ("skip", "pad"),
}
_uses_cli_flags = ContextVar("uses_cli_flags", default=False)


@dataclass
class ReadOptions:
    """The keyword arguments of `read_table`, validated and normalised."""

    sheet: str | None = None
    sep: str | None = None
    header: int | None = None
    skip_lines: Collection[int] = ()
    ragged: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    missing: Sequence[str] = ()
    text: Sequence[str] = ()
    keep_totals: bool = False

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                choices = " or ".join(format_argument(name, choice) for choice in allowed)
                raise ValueError(f"{format_argument(name, value)} is not a choice. Pass {choices}.")
        self.sep = {"tab": "\t", "\\t": "\t", "space": " "}.get(self.sep or "", self.sep)
        if self.sep is not None and (len(self.sep) != 1 or not self.sep.isascii()):
            raise ValueError(f'sep must be one ASCII character or "tab", not {self.sep!r}.')
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise ValueError(
                f"header must be a line number, not {self.header!r}. Pass "
                f"{format_argument('header', 0)} if the columns have no names."
            )
        self.skip_lines = {int(line) for line in convert_to_list(self.skip_lines)}
        self.missing = [str(marker).strip() for marker in convert_to_list(self.missing)]
        self.text = convert_to_list(self.text)


def convert_to_list(value: Any) -> list[Any]:
    """Return a scalar as a list of one item, and any other iterable as a list."""
    return [value] if isinstance(value, str | int | float) else list(value)


def format_argument(name: str, value: object) -> str:
    """Format a keyword argument as Python source, or as a flag inside `use_cli_flags`.

    >>> format_argument("skip_lines", [3])
    'skip_lines=[3]'
    >>> with use_cli_flags():
    ...     format_argument("skip_lines", [3])
    '--skip-lines 3'
    """
    if not is_cli():
        return f"{name}={format_literal(value)}"
    flag = "--" + name.replace("_", "-")
    if isinstance(value, range):
        return f"{flag} {value[0]}-{value[-1]}"
    if value is True:
        return flag
    literals = [json.dumps(item, ensure_ascii=False) for item in convert_to_list(value)]
    if any(literal.startswith(("-", '"-')) for literal in literals):  # It would parse as a flag.
        return " ".join(f"{flag}={literal}" for literal in literals)
    return " ".join([flag, *literals])


def use_cli_flags() -> AbstractContextManager[object]:
    """For a `with` block, in which messages name the command's flags and not Python's arguments."""
    return _uses_cli_flags.set(True)


def is_cli() -> bool:
    """Return True inside `use_cli_flags`."""
    return _uses_cli_flags.get()
