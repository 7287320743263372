"""The three-way merge of the order of cell ids."""

from collections import defaultdict
from difflib import SequenceMatcher


def merge_order(
    base_ids: list[str], student_ids: list[str], lesson_ids: list[str]
) -> tuple[list[str], set[str]]:
    """Return the order of every id in `student_ids` or `lesson_ids`, and the ids that it moved.

    A cell that the student added or moved stays attached to the cell above it. So does one that
    the lesson removed, unless a new cell replaced it: then it is attached to that.
    """
    student_moves = _find_moved_ids(base_ids, student_ids)
    lesson_moves = _find_moved_ids(base_ids, lesson_ids) - student_moves
    attached_ids = student_moves | (set(student_ids) - (set(base_ids) & set(lesson_ids)))
    replacements = _find_replacements(base_ids, lesson_ids)
    attachments: defaultdict[str, list[str]] = defaultdict(list)  # By the id of their anchor.
    anchors, anchor = [""], ""  # "" is the top of the notebook.
    for cell_id in student_ids:
        if cell_id not in attached_ids:
            anchors.append(anchor := cell_id)
            continue
        if cell_id in replacements and replacements[cell_id] not in attached_ids:
            anchor = replacements[cell_id]
        attachments[anchor].append(cell_id)

    previous_id = ""
    for cell_id in lesson_ids:
        if cell_id in attached_ids:
            continue
        if cell_id in lesson_moves and cell_id in anchors:
            anchors.remove(cell_id)
        if cell_id not in anchors:
            anchors.insert(anchors.index(previous_id) + 1, cell_id)
        previous_id = cell_id
    order = [cell_id for anchor in anchors for cell_id in (anchor, *attachments[anchor])]
    return order[1:], lesson_moves


def _find_replacements(old_ids: list[str], new_ids: list[str]) -> dict[str, str]:
    """Map each removed id to the added one in its position, where a run gave way to as many."""
    opcodes = SequenceMatcher(None, old_ids, new_ids, autojunk=False).get_opcodes()
    return {
        old_id: new_id
        for _, old_start, old_end, new_start, new_end in opcodes
        if old_end - old_start == new_end - new_start
        for old_id, new_id in zip(
            old_ids[old_start:old_end], new_ids[new_start:new_end], strict=True
        )
        if old_id not in new_ids and new_id not in old_ids
    }


def _find_moved_ids(old_ids: list[str], new_ids: list[str]) -> set[str]:
    """Return the shared ids that lie outside the runs that the two orders have in common."""
    shared_ids = set(old_ids) & set(new_ids)
    old_ids, new_ids = ([i for i in ids if i in shared_ids] for ids in (old_ids, new_ids))
    blocks = SequenceMatcher(None, old_ids, new_ids, autojunk=False).get_matching_blocks()
    return shared_ids - {*old_ids[start : start + size] for start, _, size in blocks}
