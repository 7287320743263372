"""What the course's server does to a notebook when it is opened and saved."""

import asyncio
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_utils.progress_files import STATE_DIRECTORY
from regression_course.copies.state import find_last_lesson
from regression_course.launch.widget_state import WIDGET_VIEW
from regression_course.server.contents import CourseContentsManager
from regression_course.server.extension import remove_lesson_widgets


def build_widget_notebook(source="import course_utils"):
    data = {WIDGET_VIEW: {"model_id": "1"}, "image/png": "AAAA", "text/plain": "<Explorer: A>"}
    cell = new_code_cell(source, outputs=[new_output("display_data", data)])
    return new_notebook(cells=[cell], metadata={"widgets": {"state": {}}})


@pytest.fixture
def contents_manager(tmp_path):
    (tmp_path / STATE_DIRECTORY).mkdir()
    contents_manager = CourseContentsManager(root_dir=str(tmp_path))
    contents_manager.notary = nbformat.sign.NotebookNotary(
        data_dir=str(tmp_path), db_file=":memory:"
    )
    for name in "01.ipynb", "02.ipynb":
        nbformat.write(build_widget_notebook(), tmp_path / name)
    return contents_manager


def test_copy_with_dead_views_opens_with_a_prompt_that_is_never_saved(contents_manager, tmp_path):
    model = asyncio.run(contents_manager.get("01.ipynb", type="notebook"))
    poster, prompt = model["content"].cells[0].outputs
    assert set(poster.data) == {"image/png", "text/plain"} and "<button" in prompt.data["text/html"]
    asyncio.run(contents_manager.save(model, "01.ipynb"))
    assert nbformat.read(tmp_path / "01.ipynb", 4).cells[0].outputs == [poster]
    assert asyncio.run(contents_manager.get("01.ipynb"))["content"].cells[0].outputs == [
        poster
    ]  # An export.


def test_last_lesson_is_the_one_worked_on_and_not_one_only_read(contents_manager, tmp_path):
    for name, typed_text in ("02.ipynb", "# Mine"), ("01.ipynb", ""):
        model = asyncio.run(contents_manager.get(name, type="notebook"))
        model["content"].cells[0].source += typed_text
        asyncio.run(contents_manager.save(model, name))
    assert find_last_lesson(tmp_path) == tmp_path / "02.ipynb"
    (tmp_path / "02.ipynb").unlink()
    assert find_last_lesson(tmp_path) is None


@pytest.mark.parametrize("source", ["from course_utils import ols", "import ipywidgets"])
def test_extension_changes_only_lessons(source):
    original = build_widget_notebook(source)
    notebook = deepcopy(original)
    remove_lesson_widgets({"type": "notebook", "content": notebook})
    assert (notebook == original) == ("course_utils" not in source)
