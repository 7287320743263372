"""Stores a student's progress, as one JSON file for each exercise and each question.

With a file for each item, two open lessons never write the same one, damage costs one item, and
an exercise keeps its record if it moves to another lesson. docs/your-work.md has the format.
"""

import json
import os
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

from course_utils.atomic_write import is_read_only, write_file_atomically

FORMAT_VERSION = 1
STATE_DIRECTORY = ".regression-course"  # It marks a student's directory.
PROGRESS_DIRECTORY = "progress"
PROGRESS_VARIABLE = "COURSE_PROGRESS"  # With the value "off", no file is read or written.
PASSED, FAILED, NOT_ATTEMPTED = "passed", "not right yet", "not attempted yet"


@dataclass(frozen=True)
class Record:
    """The progress on one item. `updated` is the ISO 8601 time of its last change."""

    directory_name: ClassVar[str]
    updated: str = field(default="", compare=False)


@dataclass(frozen=True)
class ExerciseRecord(Record):
    """`status` is the result of the latest attempt. An untouched starter is not an attempt."""

    directory_name = "exercises"
    status: str = NOT_ATTEMPTED
    has_ever_passed: bool = False
    hint_count: int = 0
    solution_viewed: bool = False


@dataclass(frozen=True)
class QuestionRecord(Record):
    """`answers` holds the text of each option chosen, in order, so that options may be moved."""

    directory_name = "questions"
    answers: list[str] = field(default_factory=list)
    first_was_right: bool = False


def is_progress_enabled() -> bool:
    return os.environ.get(PROGRESS_VARIABLE) != "off"


def find_course_directory(path: Path) -> Path | None:
    """Return the nearest student's directory at or above `path`, or None."""
    directories = (path, *path.parents)
    return next((d for d in directories if os.path.isdir(d / STATE_DIRECTORY)), None)


def get_record_path(kind: type[Record], key: str) -> Path:
    """Return the path of an item's file, relative to the student's directory."""
    return Path(PROGRESS_DIRECTORY, kind.directory_name, f"{quote(key, safe='')}.json")


def is_record_directory(path: Path) -> bool:
    names = ExerciseRecord.directory_name, QuestionRecord.directory_name
    return path.parent.name == PROGRESS_DIRECTORY and path.name in names


class ProgressStore:
    """The records under `course_directory`, or only in memory if that is None.

    A file that is damaged or read-only is never replaced. Its record is then kept in memory, and
    `problems` says why, by relative path.
    """

    def __init__(self, course_directory: Path | None) -> None:
        self.course_directory = course_directory
        self.problems: dict[Path, str] = {}
        # Not stored, or a `hint` call left in a lesson would reveal one more on each day.
        self.shown_hint_counts: Counter[str] = Counter()
        # Each record that is not in its file, with what the file then held (None if invalid).
        self._unsaved: dict[Path, tuple[Record, Record | None]] = {}

    def read_record[R: Record](self, kind: type[R], key: str) -> R:
        """Return an item's record, which is empty if it has none or its file is invalid."""
        path = get_record_path(kind, key)
        try:
            stored = self._read_file(kind, path)
        except ValueError as error:
            stored, self.problems[path] = None, str(error)
        unsaved, previously_stored = self._unsaved.get(path, (None, None))
        if isinstance(unsaved, kind) and stored in (previously_stored, None, kind()):
            if stored == kind() and previously_stored is None and path in self.problems:
                self.problems[path] = f"{path.as_posix()} is missing. Try that item again."
            return unsaved
        if stored is None:
            return kind()
        self._unsaved.pop(path, None)  # The file was repaired, and takes precedence.
        self.problems.pop(path, None)
        return stored

    def write_record(self, key: str, record: Record) -> str:
        """Store `record`. Return a message if it could not be saved, and otherwise ""."""
        path, stored = get_record_path(type(record), key), None
        record = replace(record, updated=datetime.now(UTC).isoformat(timespec="milliseconds"))
        if self.course_directory is None:
            self._unsaved[path] = record, None
            return ""
        try:
            if record != (stored := self._read_file(type(record), path)):
                _write_file(self.course_directory, path, record)
        except ValueError as error:
            self._unsaved[path], self.problems[path] = (record, stored), str(error)
            return f"Not saved: {error}"
        self._unsaved.pop(path, None)
        self.problems.pop(path, None)
        return ""

    def _read_file[R: Record](self, kind: type[R], path: Path) -> R:
        if self.course_directory is None:
            return kind()
        try:
            return _parse_record(kind, (self.course_directory / path).read_bytes())
        except FileNotFoundError:
            return kind()
        except OSError as error:
            raise ValueError(f"{path.as_posix()} cannot be read ({error.strerror}).") from None
        except ValueError as error:
            raise ValueError(f"{path.as_posix()} {error}") from None


def _parse_record[R: Record](kind: type[R], content: bytes) -> R:
    damage_error = ValueError("is damaged. Repair it, or delete it to begin a new record.")
    try:
        data = json.loads(content)
    except ValueError, RecursionError:
        raise damage_error from None
    version = data.pop("version", None) if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError("is from a newer version of the course. Upgrade the course.")
    is_valid = (
        version == FORMAT_VERSION
        and _get_types(data) == _get_types(asdict(kind()))
        and data.get("status", PASSED) in (PASSED, FAILED, NOT_ATTEMPTED)
        and all(isinstance(answer, str) for answer in data.get("answers", []))
    )
    if not is_valid:
        raise damage_error
    return kind(**data)


def _get_types(values: dict[str, object]) -> dict[str, type]:
    return {name: type(value) for name, value in values.items()}


def _write_file(course_directory: Path, path: Path, record: Record) -> None:
    if is_read_only(course_directory / path):
        raise ValueError(f"{path.as_posix()} is read-only.")
    text = json.dumps({"version": FORMAT_VERSION, **asdict(record)}, indent=2, ensure_ascii=False)
    try:
        write_file_atomically(course_directory / path, f"{text}\n".encode())
    except OSError as error:
        raise ValueError(f"{path.as_posix()} cannot be written ({error.strerror}).") from None
