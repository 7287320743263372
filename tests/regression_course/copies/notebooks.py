"""Builds and reads the small notebooks that these tests update."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook


def build_notebook(text):
    """Return a notebook from "a b=x": a code cell for each word, with that id and source."""
    pairs = [word.partition("=") for word in text.split()]
    cells = [new_code_cell(source or cell_id, id=cell_id) for cell_id, _, source in pairs]
    return new_notebook(cells=cells)


def format_cells(notebook):
    """The inverse of `build_notebook`, with "NOTE" for each of the update's notes."""
    return " ".join(
        "NOTE"
        if "course_note" in cell.metadata
        else cell.id + f"={cell.source}" * (cell.source != cell.id)
        for cell in notebook.cells
    )


def write_cells(path, text):
    """Replace the cells of the notebook at `path`, and keep its metadata, as an editor does."""
    notebook = build_notebook(text)
    if path.exists():
        notebook.metadata = nbformat.read(path, 4).metadata
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def read_cells(path):
    return format_cells(nbformat.read(path, 4))
