"""Validates the path of the page, so that only an earlier report is overwritten."""

import os
import re
from pathlib import Path

from course_utils.tables.reader import FilePath

# How page.html starts, in every release. A web page that only embeds a report does not match.
PAGE_SIGNATURE = re.compile(
    rb"<!DOCTYPE html>\s*<html lang=\"en\">\s*<head>\s*(<meta [^>]*>\s*)*"
    rb"<title>Predicting [^<]*</title>\s*<style>[^<]*</style>\s*</head>\s*"
    rb"<body>\s*<main>\s*<h1[^>]*>[^<]*</h1>\s*<div class=\"course-report "
)
SIGNATURE_BYTE_COUNT = 65_536


def validate_output_path(out: FilePath, table_or_path: object) -> Path:
    """Return `out` as a path, or raise ValueError if writing it would destroy another file."""
    path = Path(os.path.expanduser(out))
    if path.exists() and isinstance(table_or_path, str | os.PathLike):
        data_path = Path(os.path.expanduser(table_or_path))
        if data_path.exists() and path.samefile(data_path):
            raise ValueError(f"{path.name} is the data itself. Give the report another name.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report is a web page, so end its name in .html, unlike {path.name}.")
    if path.exists() and not _is_replaceable(path):
        raise ValueError(
            f"{path} exists, and is not a page that the report wrote. "
            "Move it, or give the report another name."
        )
    return path


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        prefix = file.read(SIGNATURE_BYTE_COUNT)
    return not prefix or PAGE_SIGNATURE.match(prefix) is not None
