"""Delivers a handout's files to a student's directory. `start` and `update` both use it."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from enum import Enum, auto
from itertools import count
from pathlib import Path

from course_utils.atomic_write import is_read_only, write_file_atomically
from regression_course.copies.base import read_base
from regression_course.copies.manifest import Entry, Manifest
from regression_course.copies.open_notebooks import OpenNotebooks
from regression_course.copies.state import Backup
from regression_course.copies.versions import (
    DamagedCopyError,
    FileVersion,
    NotebookVersion,
    OtherSourceError,
    Version,
)
from regression_course.launch.handout import Handout, is_notebook
from regression_course.launch.notebook_files import compute_digest
from regression_course.launch.notebook_paths import get_new_version_path
lazy from regression_course.copies.moved_practice import find_superseded_files


class Action(Enum):
    UNCHANGED = auto()
    ADDED = auto()
    UPDATED = auto()
    SAVED_BESIDE = auto()
    REMOVED = auto()
    PENDING = auto()  # Only `update` would deliver it.
    SKIPPED = auto()
    OTHER_SOURCE = auto()
    INVALID = auto()  # The source cannot be read as a notebook.
    FAILED = auto()


WRITING_ACTIONS = (Action.ADDED, Action.UPDATED, Action.SAVED_BESIDE)
ERROR_ACTIONS = (Action.INVALID, Action.FAILED)


@dataclass(frozen=True)
class Outcome:
    """What happened to one file. `path` is the student's file that it concerns."""

    action: Action
    path: Path
    reason: str = ""
    cell_counts: Counter[str] = field(default_factory=Counter)


class Delivery:
    """Brings `handout.output_directory` up to date.

    Missing files are added, and unedited ones replaced. If `is_full_update`, edited notebooks are
    also merged, after a backup, and any other edited file gets the new version beside it.
    """

    def __init__(self, handout: Handout, is_full_update: bool) -> None:
        self._handout, self._directory = handout, handout.output_directory
        self._is_full_update = is_full_update
        self._open_notebooks = OpenNotebooks()
        self._manifest = Manifest(self._directory)
        self._source_digests: dict[Path, str] = {}
        self.backup = Backup(self._directory)

    def deliver_files(self) -> dict[Path, Outcome]:
        """Deliver every file, continuing after a failure. Return the outcomes by source path."""
        self._directory.mkdir(parents=True, exist_ok=True)
        # Versions are recorded first, or a file written by a killed run would look edited.
        for source in self._handout.files:
            self._source_digests[source] = digest = compute_digest(source.read_bytes())
            if not is_notebook(source):
                self._get_entry(source).add_version(digest)
        with suppress(OSError):  # The second attempt reports the error.
            self._manifest.save_entries()
        outcomes = {source: self._try_delivering_file(source) for source in self._handout.files}
        try:
            outcomes |= {path: Outcome(Action.REMOVED, path) for path in self._remove_moved_files()}
            self._manifest.save_entries()
        except OSError as error:
            outcomes[self._directory] = Outcome(Action.FAILED, self._directory, str(error))
        return outcomes

    def _get_entry(self, source: Path) -> Entry:
        return self._manifest.entries[source.relative_to(self._handout.directory).as_posix()]

    def _get_copy_path(self, source: Path) -> Path:
        return self._directory / source.relative_to(self._handout.directory)

    def _try_delivering_file(self, source: Path) -> Outcome:
        path, entry = self._get_copy_path(source), self._get_entry(source)
        try:
            if path.exists() and entry.stamp == self._compute_stamp(source):
                return Outcome(Action.UNCHANGED, path)
            version = read_version(self._handout, source)
            outcome = self._deliver_version(version, path, entry)
        except OtherSourceError:
            return Outcome(Action.OTHER_SOURCE, path)
        except ValueError as error:
            return Outcome(Action.INVALID, path, str(error))
        except OSError as error:
            return Outcome(Action.FAILED, path, str(error))
        if outcome.action in (Action.UNCHANGED, *WRITING_ACTIONS):
            entry.digest, entry.stamp = version.digest, self._compute_stamp(source)
        return outcome

    def _compute_stamp(self, source: Path) -> str:
        """Digest what decides whether there is anything new, which is faster than finding out."""
        base = read_base(self._get_copy_path(source)) if is_notebook(source) else None
        options = [self._handout.is_bundled, sorted(self._handout.get_kept_kinds(source))]
        return compute_digest([self._source_digests[source], options, base and astuple(base)])

    def _deliver_version(self, version: Version, path: Path, entry: Entry) -> Outcome:
        """Deliver to the first of NAME, NAME.new, NAME.new-2 … that can take the version."""
        # A student who deleted their old copy may have moved their work to the new one.
        new_path = get_new_version_path(path, 1)
        if entry.digest and new_path.is_file() and not os.path.lexists(path):
            if reason := self._open_notebooks.get_reason_to_skip(new_path):
                return Outcome(Action.SKIPPED, new_path, reason)
            new_path.rename(path)

        is_delivered = entry.digest == version.digest
        for number in count():
            target = get_new_version_path(path, number) if number else path
            if not os.path.lexists(target):
                break
            try:
                if outcome := self._revise_copy(version, target, entry):
                    return outcome
            except DamagedCopyError:
                is_delivered = False

        if target != path and is_delivered:
            return Outcome(Action.UNCHANGED, path)
        if target != path and not self._is_full_update:
            return Outcome(Action.PENDING, path)
        write_file_atomically(target, version.build_copy())
        return Outcome(Action.ADDED if target == path else Action.SAVED_BESIDE, target)

    def _revise_copy(self, version: Version, path: Path, entry: Entry) -> Outcome | None:
        """Bring the existing copy at `path` up to date, or return None if it must be untouched."""
        revision = (
            version.revise_copy(path.read_bytes(), entry.versions) if path.is_file() else None
        )
        if revision is None:
            return None
        if revision.content is None:
            return Outcome(Action.UNCHANGED, path)
        if path.is_symlink() or is_read_only(path):
            return None
        if revision.is_edited and not self._is_full_update:
            return Outcome(Action.PENDING, path)
        if is_notebook(path):
            if reason := self._open_notebooks.get_reason_to_skip(path):
                return Outcome(Action.SKIPPED, path, reason)
            if self._is_full_update:
                self.backup.save_file(path)
        write_file_atomically(path, revision.content)
        return Outcome(Action.UPDATED, path, cell_counts=revision.cell_counts)

    def _remove_moved_files(self) -> list[Path]:
        """Delete unedited practice files that would now define an exercise or question twice."""
        current_paths = set(map(self._get_copy_path, self._handout.files))
        withdrawn_paths = [
            path
            for name, entry in self._manifest.entries.items()
            if name.startswith("lesson_") and not self._handout.is_bundled
            if (path := self._directory / name) not in current_paths
            if path.is_file() and compute_digest(path.read_bytes()) in entry.versions
        ]
        if not withdrawn_paths:
            return []
        paths = find_superseded_files(self._directory, withdrawn_paths, current_paths)
        for path in paths:
            path.unlink()
        return paths


def read_version(handout: Handout, source: Path) -> Version:
    """Return `source`, which is one of `handout.files`, as students receive it."""
    content = handout.read_file(source)
    if not is_notebook(source):
        return FileVersion(content)
    name = source.relative_to(handout.directory).as_posix()
    return NotebookVersion(content, name, handout.is_bundled)
