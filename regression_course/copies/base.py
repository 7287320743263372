"""The update base: digests of what each cell held when the student received it.

It is stored in the notebook's own metadata, so one atomic write changes both, and a notebook that
is restored from a backup or overwritten by a stale browser tab brings its own base.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

lazy from nbformat import NotebookNode

from regression_course.launch.notebook_files import compute_content_digest, compute_digest

METADATA_KEY = "course_base"
FORMAT_VERSION = 1
VIEW_KEYS = ("collapsed", "scrolled", "execution", "jp-MarkdownHeadingCollapsed")


class CellDigests(NamedTuple):
    """Only `content` shows whether a cell was edited. Running or tagging it changes the rest."""

    content: str
    metadata: str
    outputs: str


@dataclass(frozen=True)
class Base:
    """`name` is the lesson's relative path, and `metadata` a digest of the notebook's own."""

    name: str
    is_bundled: bool
    metadata: str
    cells: tuple[tuple[str, CellDigests], ...]

    @classmethod
    def from_lesson(cls, lesson: NotebookNode, name: str, is_bundled: bool) -> Self:
        cells = tuple((cell.id, compute_cell_digests(cell)) for cell in lesson.cells)
        return cls(name, is_bundled, compute_metadata_digest(lesson), cells)

    @classmethod
    def from_metadata(cls, metadata: dict[str, Any]) -> Self | None:
        """Return the recorded base, or None if it is missing, damaged or of a newer format."""
        match metadata.get(METADATA_KEY):
            case {
                "version": 1,
                "name": str(name),
                "bundled": bool(is_bundled),
                "metadata": str(digest),
                "cells": [*lines],
            }:
                rows = [str(line).split() for line in lines]
                if all(len(row) == 4 for row in rows):
                    cells = tuple((cell_id, CellDigests(*digests)) for cell_id, *digests in rows)
                    return cls(name, is_bundled, digest, cells)
        return None

    def write_metadata(self, notebook: NotebookNode) -> None:
        notebook.metadata[METADATA_KEY] = {
            "version": FORMAT_VERSION,
            "name": self.name,
            "bundled": self.is_bundled,
            "metadata": self.metadata,
            "cells": [" ".join([cell_id, *digests]) for cell_id, digests in self.cells],
        }


def read_base(path: Path) -> Base | None:
    """Return the base of the notebook at `path`, or None if it has none or is not a notebook."""
    try:
        return Base.from_metadata(json.loads(path.read_bytes())["metadata"])
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None


def compute_metadata_digest(node: NotebookNode) -> str:
    """Digest a notebook's or a cell's metadata, without the base and what viewing it changes."""
    ignored_keys = (METADATA_KEY, *VIEW_KEYS)
    return compute_digest({k: v for k, v in node.metadata.items() if k not in ignored_keys})


def compute_cell_digests(cell: NotebookNode) -> CellDigests:
    outputs_digest = compute_digest(cell.get("outputs", []))
    return CellDigests(compute_content_digest(cell), compute_metadata_digest(cell), outputs_digest)
