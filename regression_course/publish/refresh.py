"""The `refresh` command: re-runs notebooks, and stores their normalised outputs."""

import sys
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from course_utils.atomic_write import write_file_atomically
from regression_course.launch.notebook_files import serialise_notebook
from regression_course.publish.execution import LessonError, read_lesson, run_lesson
from regression_course.publish.outputs import (
    PNG_MIME,
    add_posters,
    find_outputs,
    normalise_outputs,
    quantise_png,
)
from regression_course.publish.posters import PosterError

MAX_NOTEBOOK_BYTES = 1_000_000
PALETTE_SIZES = (256, 128, 64)


def refresh_notebooks(paths: Sequence[Path]) -> None:
    """Refresh each of `paths` and print the result, continuing after a failure.

    Raises ValueError at the end if any notebook failed. Those files are unchanged.
    """
    failed_paths = []
    for path in paths:
        try:
            status = "updated" if refresh_notebook(path) else "unchanged"
        except (LessonError, OSError) as error:
            print(f"{error}\n{path} was not modified.", file=sys.stderr)
            failed_paths.append(path)
            continue
        byte_count = path.stat().st_size
        message = f"{path}: {status}, {byte_count / 1000:.0f} KB"
        if byte_count > MAX_NOTEBOOK_BYTES:
            message += ", which is over 1 MB: use fewer or simpler pictures"
        print(message, flush=True)
    if failed_paths:
        raise ValueError(f"Could not refresh {', '.join(map(str, failed_paths))}.")


def refresh_notebook(path: Path) -> bool:
    """Re-run the notebook at `path` and store its outputs. Return True if the file changed."""
    notebook = run_lesson(path)
    normalise_outputs(notebook)
    try:
        add_posters(notebook, stored_notebook=read_lesson(path))
    except PosterError as error:
        raise LessonError(f"{path.name}: {error}") from error
    content = serialise_within_size_limit(notebook)
    if content == path.read_bytes():
        return False
    write_file_atomically(path, content)
    return True


def serialise_within_size_limit(notebook: NotebookNode) -> bytes:
    """Serialise `notebook`, after quantising its images to the largest palette that fits.

    If none of `PALETTE_SIZES` fits in `MAX_NOTEBOOK_BYTES`, the smallest is used.
    """
    originals = [(output, output.data[PNG_MIME]) for output in find_outputs(notebook, PNG_MIME)]
    for colour_count in PALETTE_SIZES:
        for output, original_png in originals:
            output.data[PNG_MIME] = quantise_png(original_png, colour_count)
        content = serialise_notebook(notebook)
        if len(content) <= MAX_NOTEBOOK_BYTES:
            break
    return content
