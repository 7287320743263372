"""The course's own files in a student's directory: small JSON objects, and backups."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from course_utils.atomic_write import write_file_atomically
from course_utils.progress_files import STATE_DIRECTORY

FORMAT_VERSION = 1
BACKUP_DIRECTORY = "backups"


def read_state(course_directory: Path, name: str) -> dict[str, Any]:
    """Return the state called `name`, or {} if there is none. Raise ValueError if it is invalid."""
    path = course_directory / STATE_DIRECTORY / f"{name}.json"
    try:
        data = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ValueError(f"{path} cannot be read ({error})") from error
    match data:
        case {"version": 1, "data": dict(state)}:
            return state
    raise ValueError(f"{path} is damaged, or is from a newer version of the course")


def write_state(course_directory: Path, name: str, state: dict[str, Any]) -> None:
    text = json.dumps({"version": FORMAT_VERSION, "data": state}, indent=1, sort_keys=True)
    write_file_atomically(course_directory / STATE_DIRECTORY / f"{name}.json", f"{text}\n".encode())


def find_last_lesson(course_directory: Path) -> Path | None:
    """Return the notebook that the student last worked on, if it is recorded and still exists."""
    try:
        name = read_state(course_directory, "last-lesson").get("name")
    except ValueError:
        return None
    path = course_directory / str(name)
    return path if name and path.is_file() else None


def record_last_lesson(course_directory: Path, lesson: Path) -> None:
    name = lesson.relative_to(course_directory).as_posix()
    write_state(course_directory, "last-lesson", {"name": name})


class Backup:
    """One command's backup directory, which is created when the first file is saved."""

    def __init__(self, course_directory: Path) -> None:
        self._course_directory = course_directory
        self.directory: Path | None = None

    def save_file(self, path: Path) -> None:
        """Copy `path`, which is in the course directory, to the same relative path here."""
        self.directory = self.directory or self._create_directory()
        backup_path = self.directory / path.relative_to(self._course_directory)
        write_file_atomically(backup_path, path.read_bytes())

    def _create_directory(self) -> Path:
        name = f"{datetime.now():%Y-%m-%d-%H%M%S}"
        while (directory := self._course_directory / BACKUP_DIRECTORY / name).exists():
            name += "+"
        directory.mkdir(parents=True)
        return directory
