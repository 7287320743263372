"""The three-way merge of a student's notebook with a new version of the lesson, by cell id.

The student's cells always win. Where both sides changed a cell, a note after it shows the new one.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass

from nbformat import NotebookNode

from regression_course.copies.base import (
    VIEW_KEYS,
    Base,
    CellDigests,
    compute_cell_digests,
    compute_metadata_digest,
)
from regression_course.copies.cell_order import merge_order
from regression_course.launch.notebook_files import NOTE_KEY, compute_content_digest, compute_digest

_CHANGED_NOTE = (
    "The course has changed the cell above. You had changed it too, so yours is kept. "
    "Take what you need from the new version below, then delete this note."
)
_DELETED_NOTE = (
    "The course has changed a cell that you had deleted from here. "
    "Take what you need from the new version below, then delete this note."
)
_REMOVED_NOTE = (
    "The course no longer has the cell above. You had changed it, so it is kept. "
    "You can delete this note."
)


@dataclass(frozen=True)
class MergeResult:
    """`counts` has the keys changed, added, moved, removed and noted, which count cells."""

    notebook: NotebookNode
    counts: Counter[str]


def is_edited(notebook: NotebookNode, base: Base) -> bool:
    """Return True if a cell was edited, added, deleted or moved. Running one is not an edit."""
    expected = [digests.content for _, digests in base.cells]
    return list(map(compute_content_digest, notebook.cells)) != expected


def merge_notebooks(student: NotebookNode, base: Base, lesson: NotebookNode) -> MergeResult:
    """Return `student` with the changes from `base` to `lesson`. No argument is modified."""
    notebook = deepcopy(student)
    base_cells = _align_cell_ids(notebook.cells, dict(base.cells), lesson.cells)
    student_cells = {cell.id: cell for cell in notebook.cells}
    lesson_cells = {cell.id: cell for cell in deepcopy(lesson.cells)}
    order, moved_ids = merge_order(list(base_cells), list(student_cells), list(lesson_cells))

    counts = Counter(moved=len(moved_ids & student_cells.keys()))
    revised_ids = {
        cell_id
        for cell_id in base_cells.keys() | lesson_cells.keys()
        if _get_content(base_cells.get(cell_id)) != _compute_content(lesson_cells.get(cell_id))
    }
    notebook.cells = []
    for cell_id in order:
        cell, note, change = _merge_cell(
            cell_id, base_cells.get(cell_id), student_cells.get(cell_id), lesson_cells.get(cell_id)
        )
        if change:
            counts[change] += 1
        if cell and not _is_outdated_note(cell, revised_ids):
            notebook.cells.append(cell)
        if note:
            while note.id in order:
                note.id = compute_digest(note.id)
            notebook.cells.append(note)
    if compute_metadata_digest(lesson) != base.metadata:
        notebook.metadata.update(deepcopy(lesson.metadata))
    return MergeResult(notebook, +counts)


def _get_content(base: CellDigests | None) -> str | None:
    return base.content if base else None


def _compute_content(cell: NotebookNode | None) -> str | None:
    return compute_content_digest(cell) if cell else None


def _align_cell_ids(
    student_cells: Sequence[NotebookNode],
    base_cells: Mapping[str, CellDigests],
    lesson_cells: Sequence[NotebookNode],
) -> dict[str, CellDigests]:
    """Give `student_cells` the lesson's ids, in place, and return `base_cells` with the same ids.

    Pasting a cell, or saving in some editors, replaces an id and keeps the content.
    """
    base_ids = _match_renamed_cells(student_cells, base_cells)
    for cell in student_cells:
        cell.id = base_ids.get(cell.id, cell.id)
    student_ids = {cell.id for cell in student_cells}
    lesson_ids = {
        base_id: lesson_id
        for lesson_id, base_id in _match_renamed_cells(lesson_cells, base_cells).items()
        if lesson_id not in student_ids
    }
    for cell in student_cells:
        cell.id = lesson_ids.get(cell.id, cell.id)
    return {lesson_ids.get(cell_id, cell_id): digests for cell_id, digests in base_cells.items()}


def _match_renamed_cells(
    cells: Sequence[NotebookNode], base_cells: Mapping[str, CellDigests]
) -> dict[str, str]:
    """Map each new id in `cells` to an id that they lack, if its base has the same content."""
    present_ids = {cell.id for cell in cells}
    missing_ids: dict[str, list[str]] = {}
    for cell_id, digests in base_cells.items():
        if cell_id not in present_ids:
            missing_ids.setdefault(digests.content, []).append(cell_id)
    return {
        cell.id: ids.pop(0)
        for cell in cells
        if cell.id not in base_cells and (ids := missing_ids.get(compute_content_digest(cell)))
    }


def _merge_cell(
    cell_id: str,
    base: CellDigests | None,
    student: NotebookNode | None,
    lesson: NotebookNode | None,
) -> tuple[NotebookNode | None, NotebookNode | None, str]:
    """Return the cell to keep, a note to follow it, and the key of `counts` to increment."""
    base_content = _get_content(base)
    student_content, lesson_content = _compute_content(student), _compute_content(lesson)
    if student_content == base_content:
        if not (base and student and lesson):
            return lesson, None, "added" if lesson else "removed"
        return _merge_unedited_cell(base, student, lesson)
    if lesson_content in (base_content, student_content):
        return student, None, ""
    return student, _build_note(cell_id, student, lesson), "noted"


def _merge_unedited_cell(
    base: CellDigests, student: NotebookNode, lesson: NotebookNode
) -> tuple[NotebookNode, None, str]:
    """Take the lesson's cell, but keep the student's metadata, and outputs that still apply."""
    student_digests = compute_cell_digests(student)
    is_changed = compute_content_digest(lesson) != base.content
    kept_keys = VIEW_KEYS if student_digests.metadata == base.metadata else student.metadata
    lesson.metadata.update({k: v for k, v in student.metadata.items() if k in kept_keys})
    if student_digests.outputs != base.outputs and not is_changed:
        lesson.outputs, lesson.execution_count = student.outputs, student.get("execution_count")
    return lesson, None, "changed" if is_changed else ""


def _build_note(
    subject_id: str, student: NotebookNode | None, lesson: NotebookNode | None
) -> NotebookNode:
    text = _REMOVED_NOTE if not lesson else _CHANGED_NOTE if student else _DELETED_NOTE
    note = NotebookNode(cell_type="markdown", source=f"> **Course update.** {text}")
    if lesson:
        note.source += f"\n\n{_format_as_markdown(lesson)}\n\n> **End of the update.**"
        if lesson.get("attachments"):
            note.attachments = lesson.attachments
    digest = compute_content_digest(note)
    note.id = f"note-{compute_digest([subject_id, digest])}"
    note.metadata = {
        NOTE_KEY: {"cell": subject_id, "digest": digest},
        "slideshow": {"slide_type": "skip"},
    }
    return note


def _format_as_markdown(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return cell.source
    fence = "```" + max(re.findall("`+", cell.source), key=len, default="")
    return f"{fence}python\n{cell.source}\n{fence}"


def _is_outdated_note(cell: NotebookNode, revised_ids: set[str]) -> bool:
    """Return True for an unedited note on a cell that the lesson has since changed again."""
    match cell.metadata.get(NOTE_KEY):
        case {"cell": str(subject_id), "digest": digest} if subject_id in revised_ids:
            return digest == compute_content_digest(cell)
    return False
