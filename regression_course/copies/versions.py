"""The new version of one file, and what it would make of an existing copy."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from jupyter_core.paths import jupyter_data_dir
lazy import nbformat
lazy from nbformat import NotebookNode
lazy from nbformat.sign import NotebookNotary

from regression_course.copies.base import Base
from regression_course.launch.notebook_files import (
    compute_content_digest,
    compute_digest,
    parse_notebook,
    serialise_notebook,
)
lazy from regression_course.copies.merge import is_edited, merge_notebooks


@dataclass(frozen=True)
class Revision:
    """What a copy becomes. `content` is None if it is up to date."""

    content: bytes | None = None
    is_edited: bool = False
    cell_counts: Counter[str] = field(default_factory=Counter)


type Version = FileVersion | NotebookVersion


class DamagedCopyError(ValueError):
    """The student's copy cannot be read as a notebook."""


class OtherSourceError(ValueError):
    """The course's own lesson would replace one that came from an instructor."""


class FileVersion:
    """A file that is replaced whole, and only if the student has not changed it."""

    def __init__(self, content: bytes) -> None:
        self._content, self.digest = content, compute_digest(content)

    def build_copy(self) -> bytes:
        return self._content

    def revise_copy(self, content: bytes, known_digests: Collection[str]) -> Revision | None:
        """Return what a copy with `content` becomes, or None if it must be left as it is."""
        if content == self._content:
            return Revision()
        return Revision(self._content) if compute_digest(content) in known_digests else None


class NotebookVersion:
    """A notebook, which is merged into any copy that records its base. See `FileVersion`."""

    def __init__(self, content: bytes, name: str, is_bundled: bool) -> None:
        self._lesson = parse_notebook(content)
        self._base = Base.from_lesson(self._lesson, name, is_bundled)
        self._base.write_metadata(self._lesson)
        self.digest = _compute_notebook_digest(self._lesson)

    def build_copy(self) -> bytes:
        content = serialise_notebook(self._lesson)
        self._trust_notebook(content)
        return content

    def revise_copy(self, content: bytes, known_digests: Collection[str]) -> Revision | None:
        try:
            student = parse_notebook(content)
        except ValueError as error:
            raise DamagedCopyError from error
        base = Base.from_metadata(student.metadata)
        if base is None or base.name != self._base.name:
            return Revision() if _compute_notebook_digest(student) == self.digest else None
        if self._base.is_bundled and not base.is_bundled:
            raise OtherSourceError
        if (base.cells, base.metadata) == (self._base.cells, self._base.metadata):
            return Revision()
        result = merge_notebooks(student, base, self._lesson)
        self._base.write_metadata(result.notebook)
        merged_content = serialise_notebook(result.notebook)
        self._trust_notebook(merged_content, previous_content=content)
        return Revision(merged_content, is_edited(student, base), result.counts)

    def _trust_notebook(self, content: bytes, previous_content: bytes | None = None) -> None:
        """As `jupyter trust` does, unless the notebook had untrusted `previous_content`.

        Trust lets stored scripts run, so only the course's own lessons are given it.
        """
        if not self._base.is_bundled:
            return
        os.makedirs(jupyter_data_dir(), mode=0o700, exist_ok=True)
        notary = NotebookNotary(data_dir=jupyter_data_dir())
        if previous_content is None or notary.check_signature(_read_unchanged(previous_content)):
            notary.sign(_read_unchanged(content))
        notary.store.close()


def _read_unchanged(content: bytes) -> NotebookNode:
    return nbformat.reader.reads(content.decode("utf-8-sig"))


def _compute_notebook_digest(notebook: NotebookNode) -> str:
    return compute_digest(list(map(compute_content_digest, notebook.cells)))
