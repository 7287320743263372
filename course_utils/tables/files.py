"""Detects a file's format and encoding, and rejects formats that are not tables."""

import re
from pathlib import Path

from bs4.dammit import UnicodeDammit

from course_utils.formatting import format_list
from course_utils.tables.delimited import parse_delimited_text
from course_utils.tables.grid import Grid, validate_file_size
from course_utils.tables.messages import RESAVE_ADVICE
from course_utils.tables.options import ReadOptions
lazy from course_utils.tables.workbook import parse_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm")
UNSUPPORTED_FORMATS = {
    b"\xd0\xcf\x11\xe0": f"an old .xls workbook, or one with a password. {RESAVE_ADVICE}",
    b"%PDF": "a PDF, not a table. Look for a CSV or Excel download of the same data.",
    b"\x1f\x8b": "compressed. Unpack it first.",
    b"{\\rtf": "rich text. Save it as plain text.",
}


def read_grid(path: Path, options: ReadOptions, notes: list[str]) -> tuple[Grid, str | None]:
    """Return the cells and the separator (None for a workbook). The contents decide the format."""
    if not path.is_file():
        raise ValueError(_describe_missing_file(path))
    validate_file_size(path.name, path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        return parse_workbook(data, path.name, options.sheet, notes), None
    for signature, description in UNSUPPORTED_FORMATS.items():
        if data.startswith(signature):
            raise ValueError(f"{path.name} is {description}")
    # The order is fixed, because statistical detection misjudges UTF-8 that is mostly symbols.
    decoded = UnicodeDammit(data or b" ", user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or text[:1000].count("\0") > len(text[:1000]) / 4:
        raise ValueError(f"{path.name} is not UTF-8, UTF-16 or Windows-1252 text. {RESAVE_ADVICE}")
    _validate_text_format(path.name, text[:2000].strip())
    if options.sheet is not None:
        raise ValueError(f"{path.name} is a text file, so it has no sheets to choose from.")
    return parse_delimited_text(text, options.sep, notes)


def _validate_text_format(name: str, prefix: str) -> None:
    if not prefix:
        raise ValueError(f"{name} is empty. Download or export it again.")
    if prefix[0] == "<" and re.search(r"<(!doctype html|html|head|body|table)[\s>]", prefix, re.I):
        raise ValueError(
            f"{name} is a web page, not a table. Go back to the page, and use its Download or "
            "Raw button to save the data itself."
        )
    if re.match(r'<\?xml|\{\s*"|\[\s*[{\[]', prefix):
        kind = "XML" if prefix[0] == "<" else "JSON"
        raise ValueError(f"{name} is {kind}, not a table. Look for a CSV or Excel download.")


def _describe_missing_file(path: Path) -> str:
    if re.match(r"https?:", str(path)):
        return "That is a web address. Download the file, and pass its name."
    if path.is_dir():
        problem, directory = f"{path.resolve().name} is a folder, not a file.", path
    elif path.parent.is_dir():
        location = "this folder" if path.parent == Path() else f"the folder {path.parent.name}"
        problem, directory = f"There is no file {path.name} in {location}.", path.parent
    else:
        return f"There is no folder {path.parent}, so {path.name} cannot be read."
    tables = [file.name for file in directory.iterdir() if file.suffix.lower() in TABLE_SUFFIXES]
    tables.sort(key=lambda name: (not name.lower().startswith(path.stem.lower()[:4]), name))
    if not tables:
        return f"{problem} It holds no CSV, text or .xlsx files."
    return f"{problem} It holds {format_list(tables, max_count=15)}."
