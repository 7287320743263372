"""Copying a handout to a student's directory."""

from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from regression_course.copies.commands import copy_handout
from regression_course.launch.handout import Handout
from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory
from tests.regression_course.publish.sample_lessons import read_directory

EXPECTED_FILES = {"00 début.ipynb", "01-next.ipynb", "data.csv", "questions/01.toml"}


def copy_lessons(lessons, output_directory):
    return copy_handout(Handout(lessons, output_directory), "update")


def list_files(directory):
    return {
        name for name in read_directory(directory) if not name.startswith(".regression-course/")
    }


def test_copies_notebooks_and_the_files_beside_them(lessons, tmp_path):
    copy_lessons(lessons, tmp_path / "new" / "mine")
    assert list_files(tmp_path / "new" / "mine") == EXPECTED_FILES


def test_existing_files_are_kept_and_missing_files_are_restored(lessons, tmp_path):
    output_directory = tmp_path / "mine"
    copy_lessons(lessons, output_directory)
    (output_directory / "01-next.ipynb").write_text("my work")
    (output_directory / "data.csv").unlink()
    copy_lessons(lessons, output_directory)
    assert list_files(output_directory) == EXPECTED_FILES
    assert (output_directory / "01-next.ipynb").read_text() == "my work"


def test_a_copy_inside_the_lessons_is_not_copied_again(lessons):
    for _ in range(2):
        copy_lessons(lessons, lessons / "mine")
    assert list_files(lessons / "mine") == EXPECTED_FILES


def test_full_disk_leaves_no_partial_file(lessons, tmp_path, monkeypatch):
    def write_partially(target, content):
        target.write_text("{")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    assert not copy_lessons(lessons, tmp_path / "mine")
    assert list_files(tmp_path / "mine") == set()


def test_bundled_lessons_differ_only_by_their_base(tmp_path):
    copy_lessons(get_bundled_directory(), tmp_path / "mine")
    for path in find_notebooks(get_bundled_directory()):
        copy = nbformat.read(tmp_path / "mine" / path.name, 4)
        assert len(copy.metadata.pop("course_base").cells) == len(copy.cells)
        assert copy == nbformat.read(path, 4), path.name


@pytest.mark.parametrize("is_bundled", [True, False])
def test_only_the_courses_own_lessons_are_trusted(is_bundled, lessons, tmp_path, monkeypatch):
    if is_bundled:
        monkeypatch.setattr(
            "regression_course.launch.handout.get_bundled_directory", lessons.resolve
        )
    cells = [nbformat.v4.new_markdown_cell("<!-- The filtered copy is what is signed. -->")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), lessons / "01-next.ipynb")
    copy_lessons(lessons, tmp_path / "mine")
    (tmp_path / "JUPYTER_DATA_DIR").mkdir(exist_ok=True)
    notary = NotebookNotary(data_dir=str(tmp_path / "JUPYTER_DATA_DIR"))
    assert (
        notary.check_signature(nbformat.read(tmp_path / "mine" / "01-next.ipynb", 4)) == is_bundled
    )
    notary.store.close()
