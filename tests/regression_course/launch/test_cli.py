"""Argument handling of `regression-course start`."""

import tomllib
from pathlib import Path
from unittest.mock import create_autospec

import pytest

from regression_course.cli import main
from regression_course.launch import lab


def test_start_opens_the_first_lesson_and_passes_arguments_on(tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "open_lab", create_autospec(lab.open_lab))
    monkeypatch.chdir(tmp_path)
    main(["start", "--lecture", "--", "--port", "9000"])
    first_lesson = tmp_path.resolve() / "my-course" / "00-start-here.ipynb"
    lab.open_lab.assert_called_once_with(
        first_lesson.parent, first_lesson, True, ["--port", "9000"]
    )
    assert first_lesson.exists()


def test_version_is_the_projects(capsys):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"regression-course {project['version']}\n"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--lessons", "nowhere"], "nowhere is not a directory"),
        (["--lessons", "questions"], "questions holds no notebooks"),
        (["data.csv", "--lessons", "."], "data.csv is a file"),
        (["data.csv/mine", "--lessons", "."], ".*data.csv"),
    ],
)
def test_invalid_input_gives_a_one_line_message(arguments, cause, lessons, monkeypatch):
    monkeypatch.chdir(lessons)
    with pytest.raises(SystemExit, match=f"^regression-course: {cause}.*$"):
        main(["start", "--copy-only", *arguments])
    assert not (lessons / "my-course").exists()
