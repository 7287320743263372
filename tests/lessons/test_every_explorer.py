"""Checks that apply to every explorer. A new one is discovered automatically."""

from pathlib import Path

import nbformat
import pytest

from course_utils import explorers
from course_utils.widgets import Explorer
from regression_course.launch.notebook_paths import get_bundled_directory
from regression_course.publish.execution import run_lesson
from tests.lessons.explorer_checks import find_drawing_errors

LESSONS = sorted(get_bundled_directory().glob("*.ipynb"))


def get_package_name(explorer_name):
    return getattr(explorers, explorer_name).__module__.split(".")[2]


parametrize_by_explorer = pytest.mark.parametrize(
    "name", explorers.__all__, ids=lambda name: f"{get_package_name(name)}-{name}"
)


@pytest.mark.filterwarnings("error")
@parametrize_by_explorer
def test_ready_made_explorer_draws_without_errors(name):
    explorer = getattr(explorers, name)()
    assert len(explorer.alt) > 40, "alt must say what the picture shows"
    if isinstance(explorer, Explorer):
        assert find_drawing_errors(explorer) == []


@parametrize_by_explorer
def test_ready_made_explorer_is_tested_in_its_lessons_directory(name):
    test_source = (Path(__file__).parent / get_package_name(name) / "test_explorers.py").read_text()
    assert f"explorers.{name}" in test_source


def test_every_ready_made_explorer_is_in_a_lesson():
    code = "".join(cell.source for path in LESSONS for cell in nbformat.read(path, 4).cells)
    assert [name for name in explorers.__all__ if f"explorers.{name}(" not in code] == []


CHECK_NOTEBOOK_EXPLORERS = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from ipywidgets.widgets.widget import _instances
from tests.lessons.explorer_checks import find_drawing_errors

_explorers = [
    widget
    for widget in list(_instances.values())
    if hasattr(widget, "_renderer") and widget._renderer._draw.func.__module__ == "__main__"
]
assert _explorers, "the lesson calls explore, but no explorer of its own is open"
assert not (_errors := sum(map(find_drawing_errors, _explorers), [])), _errors
"""


def read_code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [path for path in LESSONS if any("explore(" in cell.source for cell in read_code_cells(path))],
    ids=lambda path: path.stem,
)
def test_explorer_defined_in_a_notebook_draws_without_errors(path, tmp_path):
    """The check runs after the last cell, so it detects interference from later cells."""
    cells = [*read_code_cells(path), nbformat.v4.new_code_cell(CHECK_NOTEBOOK_EXPLORERS)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / path.name)
    run_lesson(tmp_path / path.name)
