"""Converts between a notebook and its bytes, with cell ids that are the same on every read."""

import hashlib
import json
from collections import Counter

lazy import nbformat  # Importing it takes a second.
lazy from nbformat import NotebookNode

NOTE_KEY = "course_note"  # In the metadata of a note that `update` inserted.


def compute_digest(value: object) -> str:
    """Return a 64-bit digest of bytes, or of a JSON value."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def compute_content_digest(cell: NotebookNode) -> str:
    return compute_digest([cell.cell_type, cell.source, cell.get("attachments") or {}])


def parse_notebook(content: bytes) -> NotebookNode:
    """Return a notebook in which every cell has a unique id. Raise ValueError if it is invalid."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        _assign_cell_ids(notebook)
    except (TypeError, AttributeError, KeyError, nbformat.ValidationError) as error:
        raise ValueError(error) from error
    return notebook


def _assign_cell_ids(notebook: NotebookNode) -> None:
    """`nbformat.reads` would assign random ids, and every update would then see new cells."""
    id_counts, used_ids = Counter(cell.get("id") for cell in notebook.cells), set()
    for cell in notebook.cells:
        content_digest = compute_content_digest(cell)  # This also rejects an incomplete cell.
        if not cell.get("id") or id_counts[cell.id] > 1:
            cell.id = content_digest
        while cell.id in used_ids:
            cell.id = compute_digest(cell.id)
        used_ids.add(cell.id)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)


def serialise_notebook(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()
