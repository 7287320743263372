"""The record of which version of each file a student's directory has received."""

import sys
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regression_course.copies.state import read_state, write_state

_STATE_NAME = "delivered"


@dataclass
class Entry:
    """The record of one file.

    Attributes
    ----------
    digest
        Of the last version delivered, in place or beside the student's copy.
    stamp
        Of the inputs to that delivery. While they are the same, there is nothing to do.
    versions
        The digests of every version seen. A copy that has one of them is unedited.
    """

    digest: str = ""
    stamp: str = ""
    versions: list[str] = field(default_factory=list)

    def add_version(self, digest: str) -> None:
        if digest not in self.versions:
            self.versions = [*self.versions, digest]


class Manifest:
    """`entries` is keyed by relative path. An invalid file is reported, and counts as empty."""

    def __init__(self, course_directory: Path) -> None:
        self._course_directory = course_directory
        self.entries: defaultdict[str, Entry] = defaultdict(Entry)
        try:
            self._saved_state = read_state(course_directory, _STATE_NAME)
            self.entries.update({name: Entry(**data) for name, data in self._saved_state.items()})
        except (ValueError, TypeError) as error:
            self._saved_state = {}
            print(
                f"Warning: the record of delivered files is begun again: {error}. Data and "
                "practice files that differ from the new version now count as edited.",
                file=sys.stderr,
            )

    def save_entries(self) -> None:
        state = {name: asdict(entry) for name, entry in self.entries.items()}
        if state != self._saved_state:
            write_state(self._course_directory, _STATE_NAME, state)
            self._saved_state = state
