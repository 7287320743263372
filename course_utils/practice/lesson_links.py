"""Builds links from the running notebook to the student's lessons."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from course_utils.practice.cards import Text
from course_utils.practice.lesson_items import Item
from course_utils.practice.loader import get_notebook_lesson_id
from course_utils.practice.notebook_shell import find_notebook_directory
from course_utils.practice.progress import find_student_directory

_READ_ERRORS = (OSError, ValueError, KeyError, TypeError)  # A student's file may hold anything.


def find_notebook(lesson: str) -> Path | None:
    """Return the student's notebook for `lesson`, rather than a duplicate or a renamed one."""
    paths = sorted((find_student_directory() or Path.cwd()).glob("*.ipynb"))
    matches = [path for path in paths if get_notebook_lesson_id(path.stem) == lesson]
    if len(matches) > 1:
        matches.sort(key=lambda path: (not _has_delivered_name(path), len(path.name)))
    return next(iter(matches), None)


def _has_delivered_name(path: Path) -> bool:
    with suppress(*_READ_ERRORS):
        return json.loads(path.read_bytes())["metadata"]["course_base"]["name"] == path.name
    return False


def build_lesson_link(lesson: str) -> Text:
    """Return the lesson's number and title, as a link if the student has its notebook."""
    if not (path := find_notebook(lesson)):
        return Text(lesson)
    title = re.sub(r"^\d+|[-_]", " ", path.stem).strip() if lesson.isdigit() else ""
    relative_path = Path(os.path.relpath(path, find_notebook_directory()))
    return Text(f"{lesson} {title[:1].upper()}{title[1:]}".strip(), quote(relative_path.as_posix()))


def find_item_urls(lesson: str, items: Sequence[Item]) -> dict[Item, str]:
    """Return the URL of each of `items` that the student's notebook has, in its order."""
    urls: dict[Item, str] = {}
    if path := find_notebook(lesson):
        lesson_url = build_lesson_link(lesson).url
        with suppress(*_READ_ERRORS):
            for cell in json.loads(path.read_bytes())["cells"]:
                source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
                for item in items:
                    function = "check" if item.is_exercise else "quiz"
                    if re.search(rf"""{function}\([^)]*["']{re.escape(item.name)}["']""", source):
                        urls.setdefault(item, f"{lesson_url}#cell-id={quote(cell['id'])}")
    return urls
