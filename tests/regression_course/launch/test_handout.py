"""The allow-list, through `regression-course start`."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from regression_course.cli import main
from regression_course.launch import lab
from tests.regression_course.publish.sample_lessons import read_directory, write_lesson

ALLOWED = {"01.ipynb", "questions/01.toml", "rents.CSV", "data/raw/a.csv.gz", "images/map.png"}
ALLOWED |= {f"lesson_13_extra/{name}" for name in ("exercises.py", "figures.py", "questions.toml")}
EXCLUDED = {
    "03-SOLUTIONS.ipynb": '03-SOLUTIONS.ipynb ("solution" in its path)',
    "solutions/key.py": 'solutions/ ("solution" in its path)',
    "solutions/plot.png": 'solutions/ ("solution" in its path)',
    "data/Answers.csv": 'data/Answers.csv ("answer" in its path)',
    "students/ada/01.IPYNB": "students/ (directory with notebooks)",
    "students/ada/data/survey.csv": "students/ (directory with notebooks)",
    "students/grades.csv": "students/ (directory with notebooks)",
    ".private/grades.csv": ".private/ (hidden)",
    "data/.grades.csv": "data/.grades.csv (hidden)",
    "lesson_13_extra/grading.txt": "lesson_13_extra/grading.txt (not a lesson",
    "lesson_14_answers/questions.toml": 'lesson_14_answers/ ("answer" in its path)',
    "data/lesson_01/questions.toml": "data/lesson_01/questions.toml (not a lesson",
    "helpers.py": "helpers.py (not a lesson",
    "exam [1].pdf": "exam [1].pdf (not a lesson",
    "notes.txt": "notes.txt (not a lesson",
    "secrets.toml": "secrets.toml (not a lesson",
    "01.ipynb.bak": "01.ipynb.bak (not a lesson",
}


@pytest.fixture
def lessons_directory(tmp_path):
    """An instructor's directory, below a parent whose name is a private word."""
    directory = tmp_path / "answers" / "week [1]"
    for name in [*ALLOWED, *EXCLUDED]:
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("x")
        if path.suffix.lower() == ".ipynb":
            write_lesson(
                path,
                new_markdown_cell("# Title<!-- SECRET -->"),
                new_markdown_cell("SECRET", metadata={"slideshow": {"slide_type": "notes"}}),
                new_code_cell("SECRET = 1", metadata={"tags": ["solution"]}),
            )
    return directory


def read_copy(directory):
    files = read_directory(directory)
    del files[".regression-course/delivered.json"]
    return files


@pytest.fixture
def copy_lessons(lessons_directory, tmp_path):
    def copy_lessons(*options):
        main(
            [
                "start",
                str(tmp_path / "out"),
                "--copy-only",
                "--lessons",
                str(lessons_directory),
                *options,
            ]
        )
        return read_copy(tmp_path / "out")

    return copy_lessons


def get_sources(content):
    return [cell.source for cell in nbformat.reads(content.decode(), 4).cells]


@pytest.mark.parametrize("options", [[], ["--lecture"]], ids=str)
def test_only_allowed_content_is_copied_and_the_rest_is_reported(
    copy_lessons, lessons_directory, capsys, options
):
    originals = read_directory(lessons_directory)
    files = copy_lessons(*options)
    assert files.keys() == ALLOWED
    assert get_sources(files["01.ipynb"]) == ["# Title"]
    assert read_directory(lessons_directory) == originals
    output = capsys.readouterr().out
    for line in [*EXCLUDED.values(), "01.ipynb:notes", "01.ipynb:solution", "01.ipynb:comments"]:
        assert f"\n  {line}" in output


@pytest.mark.parametrize(
    "pattern, expected",
    [
        ("*.py", {"helpers.py"}),
        ("**/*.py", {"helpers.py", "solutions/key.py"}),
        ("solutions/", {"solutions/key.py", "solutions/plot.png"}),
        ("./students/ada/*.IPYNB", {"students/ada/01.IPYNB"}),
        ("exam [1].pdf", {"exam [1].pdf"}),
        ("data", {"data/Answers.csv", "data/lesson_01/questions.toml"}),
        ("data/.grades.csv", {"data/.grades.csv"}),
        ("03-*", {"03-SOLUTIONS.ipynb"}),
    ],
)
def test_include_adds_exactly_the_matching_files(copy_lessons, capsys, pattern, expected):
    files = copy_lessons("--include", pattern)
    assert files.keys() == ALLOWED | expected
    assert not any(b"SECRET" in content for content in files.values())
    added = capsys.readouterr().out.partition("Added by --include:")[2]
    assert all(name in added for name in expected)


def test_include_with_a_kind_keeps_those_cells_and_adds_no_file(copy_lessons):
    files = copy_lessons("--include", "*.ipynb:solution")
    assert files.keys() == ALLOWED
    assert get_sources(files["01.ipynb"]) == ["# Title", "SECRET = 1"]


@pytest.mark.parametrize("pattern", ["typo.py", "../*.csv", "01.ipynb:typo", "", ":notes"])
def test_include_that_adds_nothing_is_reported(copy_lessons, lessons_directory, capsys, pattern):
    (lessons_directory.parent / "outside.csv").write_text("x")
    assert copy_lessons("--include", pattern).keys() == ALLOWED
    assert f"--include {pattern!r} adds nothing" in capsys.readouterr().out


def test_symbolic_link_is_followed_only_if_included(
    copy_lessons, lessons_directory, tmp_path, capsys
):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/large.csv").write_text("large")
    (lessons_directory / "02.ipynb").symlink_to("03-SOLUTIONS.ipynb")
    (lessons_directory / "linked").symlink_to(tmp_path / "shared")
    (lessons_directory / "cycle").symlink_to(".")
    (lessons_directory / "broken.csv").symlink_to("missing.csv")
    (lessons_directory / "loop.csv").symlink_to("loop.csv")
    assert copy_lessons().keys() == ALLOWED
    assert capsys.readouterr().out.count("(symbolic link)") == 5
    assert copy_lessons("--include", "linked")["linked/large.csv"] == b"large"


def test_lessons_directory_may_be_a_symbolic_link(lessons_directory, tmp_path):
    (link := tmp_path / "link").symlink_to(lessons_directory)
    main(["start", str(tmp_path / "out"), "--copy-only", "--lessons", str(link)])
    assert read_copy(tmp_path / "out").keys() == ALLOWED


@pytest.mark.parametrize("content", ["", "[]", '{"cells": [{"source": "SECRET"', '{"nbformat": 4}'])
def test_notebook_that_cannot_be_filtered_is_not_copied(
    copy_lessons, lessons_directory, capsys, content
):
    (lessons_directory / "00.ipynb").write_text(content)
    assert copy_lessons().keys() == ALLOWED
    assert "00.ipynb cannot be read as a notebook" in capsys.readouterr().err


def test_directory_with_only_private_notebooks_is_an_error(copy_lessons, lessons_directory):
    (lessons_directory / "01.ipynb").unlink()
    with pytest.raises(SystemExit, match="Every notebook .* 03-SOLUTIONS.ipynb .*--include"):
        copy_lessons()


def test_output_directory_that_contains_the_originals_gets_a_warning(lessons_directory, capsys):
    main(
        ["start", str(lessons_directory.parent), "--copy-only", "--lessons", str(lessons_directory)]
    )
    assert "contains the originals" in capsys.readouterr().out


def test_output_directory_with_an_earlier_copy_gets_a_warning(copy_lessons, capsys):
    copy_lessons("--include", "03-*")
    assert "is not empty" not in capsys.readouterr().out
    assert "03-SOLUTIONS.ipynb" in copy_lessons()
    assert "is not empty" in capsys.readouterr().out


@pytest.fixture
def opened_paths(monkeypatch, tmp_path):
    paths = []
    monkeypatch.setattr(lab, "open_lab", lambda _directory, path, *_: paths.append(path))
    monkeypatch.chdir(tmp_path)
    return paths


@pytest.mark.parametrize("is_lecture", [True, False], ids=["lecture", "same directory"])
def test_instructor_opens_the_originals_and_nothing_is_written(
    lessons_directory, tmp_path, opened_paths, is_lecture
):
    before = read_directory(tmp_path)
    main(
        [
            "start",
            "--lecture" if is_lecture else str(lessons_directory),
            "--lessons",
            str(lessons_directory),
        ]
    )
    assert opened_paths == [lessons_directory.resolve() / "01.ipynb"]
    assert read_directory(tmp_path) == before


def test_student_opens_the_first_lesson_that_was_copied(lessons_directory, tmp_path, opened_paths):
    (lessons_directory / "03-SOLUTIONS.ipynb").rename(lessons_directory / "00-answers.ipynb")
    main(["start", "--lessons", str(lessons_directory)])
    assert opened_paths == [tmp_path.resolve() / "my-course/01.ipynb"]
