"""Reads a lesson, and executes it in a new kernel of the current Python environment."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from course_utils.progress_files import PROGRESS_VARIABLE

CELL_TIMEOUT_SECONDS = 300


class LessonError(ValueError):
    """A lesson could not be read, run or exported. The message names the lesson and the cell."""


def read_lesson(path: Path) -> NotebookNode:
    """Return the notebook at `path`, with its stored outputs."""
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise LessonError(f"{path} cannot be read as a notebook: {error}") from error


def describe_cell(notebook: NotebookNode, index: int) -> str:
    """Identify a cell for a message, by its number from 1 and its first line."""
    first_line = notebook.cells[index].source.strip().partition("\n")[0]
    return f'cell {index + 1} ("{first_line[:60]}")'


def get_lesson_title(path: Path, notebook: NotebookNode) -> str:
    """Return the heading that opens the first Markdown cell, or else the file's stem."""
    source = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    heading = re.match(r"\s*# +(.+)", source)
    return heading[1].strip() if heading else path.stem


def format_kernel_call(function: Callable[..., None], *arguments: object) -> str:
    """Return code that calls a module-level `function`, and defines no name in the notebook.

    Each of `arguments` must have a `repr` that is a Python literal.
    """
    module = f"__import__('importlib').import_module({function.__module__!r})"
    return f"{module}.{function.__name__}(*{arguments!r})"


def run_lesson(
    path: Path,
    timeout: int = CELL_TIMEOUT_SECONDS,
    setup_code: str = "",
    get_final_code: Callable[[NotebookNode], str] | None = None,
) -> NotebookNode:
    """Execute a notebook with no saved progress, and return it with the new outputs.

    Parameters
    ----------
    path
        The notebook, which is not modified. Its directory is the kernel's working directory.
    timeout
        The limit for each cell, in seconds.
    setup_code
        Runs before the first cell.
    get_final_code
        Takes the executed notebook, and returns code to run after the last cell. That code's
        outputs are returned in `metadata.final_outputs`.
    """
    notebook = read_lesson(path)
    setup_cell, final_cell = new_code_cell(setup_code), new_code_cell()
    # With no directories to search, "python3" can only be this environment's ipykernel.
    kernel_specs = KernelSpecManager(kernel_dirs=[])
    config = Config(KernelManager=Config(transport_encryption="auto"))  # or the kernel warns
    current_index = -1

    def start_cell(cell: NotebookNode, cell_index: int) -> None:
        nonlocal current_index
        current_index = cell_index - 1  # setup_cell is not in the notebook
        if get_final_code and cell is final_cell:
            final_cell.source = get_final_code(notebook)

    client = NotebookClient(
        NotebookNode(notebook, cells=[setup_cell, *notebook.cells, final_cell]),
        km=AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=kernel_specs, config=config
        ),
        timeout=timeout,
        record_timing=False,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_start=start_cell,
    )
    try:
        client.execute(cleanup_kc=True, env=os.environ | {PROGRESS_VARIABLE: "off"})
    except CellExecutionError as error:
        failure = f"raised {error.ename}: {error.evalue}"
    except CellTimeoutError:
        failure = f"was still running after {timeout} seconds"
    except DeadKernelError:
        failure = "stopped the kernel"
    else:
        if get_final_code:
            notebook.metadata.final_outputs = final_cell.outputs
        return notebook
    is_lesson_cell = 0 <= current_index < len(notebook.cells)
    location = describe_cell(notebook, current_index) if is_lesson_cell else "the export code"
    raise LessonError(f"{path.name}, {location} {failure}")
