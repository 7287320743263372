"""An instructor's private content reaches neither the website nor the figures."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from regression_course.cli import main
from tests.regression_course.publish.sample_lessons import (
    BLANK_EXERCISE_SOURCE,
    FIGURE_TEMPLATE,
    create_figure_cell,
    read_directory,
    write_lesson,
)

SOLUTION_METADATA = {"tags": ["solution"]}
NOTES_METADATA = {"slideshow": {"slide_type": "notes"}}
SECRET_EXPLORER_SOURCE = """
from course_utils import explore
explore(lambda ax, n: ax.plot([0, n]), n=(0, 1), alt="SECRET")
"""
LINKS = (
    "[a](02-answers.ipynb) [b](solutions/key.csv) ![c](ada/plot.png) [d](link.csv) "
    "[e](ada/../helpers.py) [f](.env) [g](rents.csv) [h](ada/work.ipynb)"
)


@pytest.fixture
def lessons(tmp_path):
    directory = write_lesson(
        tmp_path / "answers/01.ipynb",
        new_markdown_cell("# SECRET [a](notes.csv)", metadata=NOTES_METADATA),
        new_markdown_cell(
            f"# Title<!-- SECRET [a](notes.csv) -->\n\n{LINKS}\n\n```\n<!-- shown -->\n```"
        ),
        new_code_cell(
            "slope = 6 * 7  # SECRET\nprint('SECRET')", metadata={"tags": ["remove-cell"]}
        ),
        new_code_cell(
            SECRET_EXPLORER_SOURCE, metadata=SOLUTION_METADATA | {"course": {"figure": "key"}}
        ),
        new_code_cell("print(f'slope={slope}')"),
        create_figure_cell(FIGURE_TEMPLATE.format("A line."), "line"),
    )
    write_lesson(
        directory / "02-answers.ipynb",
        create_figure_cell(FIGURE_TEMPLATE.format("SECRET"), "other"),
    )
    write_lesson(directory / "ada/work.ipynb", new_markdown_cell("Extra <!-- SECRET -->"))
    (directory / "solutions").mkdir()
    for name in "solutions/key.csv", "ada/plot.png", "helpers.py", ".env", "notes.csv":
        (directory / name).write_text("SECRET")
    (directory / "link.csv").symlink_to("solutions/key.csv")
    (directory / "rents.csv").write_text("x,y")
    (directory / "setup.py").write_text("x = 1")
    return directory


def run_publish_command(command, lessons, *patterns):
    output_directory = lessons.parent / "out"
    options = [f"--include={pattern}" for pattern in patterns]
    main([command, str(output_directory), "--lessons", str(lessons), *options])
    return read_directory(output_directory)


def find_leaks(files):
    return {name for name, content in files.items() if b"SECRET" in content}


def test_site_runs_private_cells_and_publishes_none(lessons, capsys):
    originals = read_directory(lessons)
    files = run_publish_command("site", lessons)
    assert find_leaks(files) == set()
    assert {name for name in files if not name.startswith(("assets/", "."))} == {
        "index.html",
        "01.html",
        "files/01.ipynb",
        "files/rents.csv",
    }
    assert b"slope=42" in files["01.html"]
    assert b"&lt;!-- shown --&gt;" in files["01.html"]
    assert b"<!-- shown -->" in files["files/01.ipynb"]
    assert read_directory(lessons) == originals
    output = capsys.readouterr()
    assert '02-answers.ipynb ("answer" in its path)' in output.out
    assert 'cell 2 ("# Title"): solutions/key.csv is left out' in output.err


@pytest.mark.slow
def test_site_publishes_included_content_and_a_rebuild_withdraws_it(lessons):
    files = run_publish_command(
        "site", lessons, "02-*", "setup.py", "ada/*.ipynb", "01.ipynb:solution"
    )
    assert files["files/setup.py"] == b"x = 1"
    assert b"Extra" in files["files/ada/work.ipynb"]
    assert find_leaks(files) == {
        "index.html",
        "01.html",
        "assets/01/explorer-1.js",
        "files/01.ipynb",
        "02-answers.html",
        "files/02-answers.ipynb",
    }
    assert b"6 * 7" not in files["01.html"] + files["files/01.ipynb"]
    assert find_leaks(run_publish_command("site", lessons)) == set()


@pytest.mark.slow
def test_site_reports_unlinked_data_and_publishes_it_if_included(tmp_path, capsys):
    lessons = write_lesson(tmp_path / "in/a.ipynb", new_markdown_cell("[data](linked.csv)"))
    for name in "linked.csv", "included.csv", "grades.csv":
        (lessons / name).write_text("x,y")
    files = run_publish_command("site", lessons, "included.csv")
    assert {n for n in files if n.endswith(".csv")} == {"files/linked.csv", "files/included.csv"}
    assert "adds a file):\n  grades.csv\nWrote" in capsys.readouterr().out


@pytest.mark.slow
def test_site_does_not_prerender_a_private_explorer(tmp_path):
    source = "from course_utils import explore\nexplore(lambda ax, n: 1 / (n - 2), n=(0, 2))"
    lessons = write_lesson(
        tmp_path / "in/a.ipynb",
        new_code_cell(source, metadata=SOLUTION_METADATA),
        new_code_cell(SECRET_EXPLORER_SOURCE.replace("SECRET", "A line.")),
    )
    assert "assets/a/explorer-1.js" in run_publish_command("site", lessons)


@pytest.mark.slow
def test_site_rejects_a_notebook_that_cannot_be_filtered(tmp_path):
    lessons = write_lesson(tmp_path / "in/a.ipynb", new_markdown_cell("# A"))
    (lessons / "b.ipynb").write_text("{")
    with pytest.raises(SystemExit, match="b.ipynb cannot be read"):
        run_publish_command("site", lessons)


@pytest.mark.slow
def test_figures_exports_private_pictures_only_if_included(lessons, capsys):
    files = run_publish_command("figures", lessons)
    assert files.keys() == {"01-line.png", "README.md", ".figures-files.json"}
    assert find_leaks(files) == set()
    files = run_publish_command("figures", lessons, "02-*", "01.ipynb:solution", "setup.py")
    assert {"01-key.png", "02-other.png"} < files.keys()
    assert "Added by --include:\n  02-answers.ipynb\nRunning" in capsys.readouterr().out


@pytest.mark.slow
def test_site_publishes_no_feedback_or_help_from_a_private_cell(tmp_path):
    private_source = (
        "from course_utils import practice\n"
        'practice.check("line_cost", lambda x, y, w0, w1: print("SECRET"))\n'
        "def verify():\n"
        '    return practice.check("fit_line", lambda x, y: (0, 0)).passed'
    )
    lessons = write_lesson(
        tmp_path / "in/a.ipynb",
        new_code_cell(private_source, metadata=SOLUTION_METADATA),
        new_code_cell("verify()"),
        new_code_cell(BLANK_EXERCISE_SOURCE),
    )
    files = run_publish_command("site", lessons)
    assert files["a.html"].count(b"<summary>Solution</summary>") == 1
    assert re.findall(b"SECRET|line_cost|fit_line", b"".join(files.values())) == []
    page = run_publish_command("site", lessons, "a.ipynb:solution")["a.html"]
    assert page.count(b"<summary>Solution</summary>") == 3
