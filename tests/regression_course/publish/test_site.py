"""The pages that `site` writes. tests/browser/test_site.py tests them in Chromium."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.practice.catalogue import find_exercise
from regression_course.cli import main
from regression_course.publish.site import build_site
from tests.regression_course.publish.sample_lessons import (
    BLANK_EXERCISE_SOURCE,
    read_directory,
    write_lesson,
)

FAILING_EXPLORER_SOURCE = """
from course_utils import explore
explore(lambda ax, n: ax.set_title(1 / (n - 2)), n=(0, 2))
"""
PLANTED_BUG_SOURCE = """
import numpy as np

def line_cost(x, y, w0, w1):
    e = y - (w0 + w1 * x)
    return np.sum(e) / len(e)

practice.check("line_cost", line_cost)
"""
INSTRUCTOR_EXERCISE_SOURCE = r"""
from course_utils.practice.authoring import exercise

@exercise(cases=lambda rng: [1, 2, 3], hints=[r"It equals \(x + x\)."], reasoning="Multiply.")
def double(x):
    return 2 * x
"""
# The source of each cell of one lesson, by the ID of the Markdown cell before it.
EXERCISE_SOURCES = {
    "blank": BLANK_EXERCISE_SOURCE,
    "planted-bug": PLANTED_BUG_SOURCE,
    "assertion": "%precision 3\npredict = lambda x, w0, w1: w0 + w1 * x\n"
    'assert practice.check("predict", predict).passed',
    "variable-name": 'name = "predict"\npractice.check(name, predict)\nprint("Checked.")',
    "comment": '# practice.check("predict", predict)',
    "unrelated-check": 'def check(name):\n    print(name)\ncheck("rows")',
    "unrelated-html": "from IPython.display import HTML\n"
    "HTML('<div class=\"rc-card\">Stuck? Run away.</div>')",
}


def read_page(path):
    return BeautifulSoup(path.read_text(), "html.parser")


@pytest.mark.slow
def test_links_resolve_to_pages_headings_and_copied_files(tmp_path, capsys):
    links = "[a](b%20c.ipynb#Why-R²?) [b](data/t.csv) [c](gone.ipynb) [d](../secret) [e](data:,x)"
    lessons = write_lesson(tmp_path / "in/index.ipynb", new_markdown_cell(f"# *First*\n{links}"))
    write_lesson(lessons / "b c.ipynb", new_markdown_cell("## Why R²?\n[back](./index.ipynb)"))
    (lessons / "data").mkdir()
    (lessons / "data/t.csv").write_text("x,y")
    (tmp_path / "secret").write_text("not for the site")
    site = tmp_path / "out"
    build_site(site, lessons)

    first, second = read_page(site / "index-lesson.html"), read_page(site / "b c.html")
    assert [link["href"] for link in first.select(".markdown [href]")] == [
        "b%20c.html#Why-R%C2%B2?",
        "files/data/t.csv",
    ]
    assert first.title.text == "First"
    assert second.h2["id"] == "Why-R²?" and second.h1.text == "b c"
    assert [link["href"] for link in second.select("main a")] == ["index-lesson.html"] * 2
    index = read_page(site / "index.html")
    assert [heading.text for heading in index.select("h2")] == ["b c", "First"]
    assert index.select_one(".lesson-list p").text == "a b c d e"
    assert read_directory(site / "files") == read_directory(lessons)
    output = capsys.readouterr()
    assert "[2/2]" in output.out
    assert "gone.ipynb is not in in/" in output.err and "data:,x is not in" in output.err


@pytest.mark.slow
def test_attachment_is_embedded_and_invalid_formula_is_reported(tmp_path, capsys):
    attachments = {"a.png": {"image/png": "AAAA"}}
    cell = new_markdown_cell("![A dot](attachment:a.png) $\\nosuch$", attachments=attachments)
    build_site(tmp_path / "out", write_lesson(tmp_path / "in/a.ipynb", cell))
    page = read_page(tmp_path / "out/a.html")
    assert page.img.attrs == {"src": "data:image/png;base64,AAAA", "alt": "A dot"}
    assert "$\\nosuch$" in page.main.text
    warning = capsys.readouterr().err
    assert "a.ipynb, cell 1" in warning and "$\\nosuch$ is shown as text" in warning


@pytest.mark.slow
@pytest.mark.parametrize(
    "source, message_pattern",
    [
        ("1 / 0", r'b\.ipynb, cell 2 \("1 / 0"\) raised ZeroDivisionError'),
        (FAILING_EXPLORER_SOURCE, r"b\.ipynb, cell 2 .*Drawing failed at n = 2.*ZeroDivisionError"),
    ],
    ids=["cell", "frame"],
)
def test_failure_names_the_cell_and_keeps_the_previous_site(tmp_path, source, message_pattern):
    lessons = write_lesson(tmp_path / "in/b.ipynb", new_markdown_cell("# Old"))
    site = tmp_path / "out"
    build_site(site, lessons)
    previous_files = read_directory(site)
    write_lesson(lessons / "b.ipynb", new_markdown_cell("# New"), new_code_cell(source))
    with pytest.raises(SystemExit, match=message_pattern):
        main(["site", str(site), "--lessons", str(lessons)])
    assert read_directory(site) == previous_files


def test_unowned_index_is_rejected_before_any_lesson_runs(tmp_path):
    lessons = write_lesson(tmp_path / "in/a.ipynb", new_code_cell("1 / 0"))
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ValueError, match="index.html is not from this command"):
        build_site(tmp_path, lessons)


@pytest.fixture(scope="module")
def rendered_cells(tmp_path_factory):
    """The HTML of each of `EXERCISE_SOURCES`, with its outputs."""
    directory = tmp_path_factory.mktemp("exercises")
    cells = []
    for name, source in EXERCISE_SOURCES.items():
        cells += [new_markdown_cell(name, id=name), new_code_cell(source)]
    build_site(directory / "out", write_lesson(directory / "in/a.ipynb", *cells))
    _, *fragments = (directory / "out/a.html").read_text().split('<div class="markdown"')
    return {
        name: BeautifulSoup(fragment, "html.parser")
        for name, fragment in zip(EXERCISE_SOURCES, fragments, strict=True)
    }


@pytest.mark.parametrize(
    "cell_name, exercise_name, has_card",
    [
        ("blank", "predict", False),
        ("planted-bug", "line_cost", True),
        ("assertion", "predict", False),
        ("variable-name", "predict", True),
    ],
)
def test_checked_exercise_has_hints_and_solution(
    rendered_cells, cell_name, exercise_name, has_card
):
    cell, exercise = rendered_cells[cell_name], find_exercise(exercise_name)
    assert len(cell.select(".exercise-help details")) == len(exercise.hints) + 1
    assert cell.select_one(".exercise-help pre").text == exercise.source
    assert bool(cell.select(".rc-card")) == has_card


def test_planted_bug_keeps_its_symptom_and_omits_the_hint_prompt(rendered_cells):
    card_text = rendered_cells["planted-bug"].select_one(".rc-card").text
    assert "The flat line" in card_text and "practice.hint" not in card_text


@pytest.mark.parametrize("cell_name", ["comment", "unrelated-check", "unrelated-html"])
def test_cell_that_checks_no_exercise_has_no_help(rendered_cells, cell_name):
    assert rendered_cells[cell_name].select(".exercise-help") == []


def test_html_output_that_resembles_feedback_is_unchanged(rendered_cells):
    assert rendered_cells["unrelated-html"].select_one(".rc-card").text == "Stuck? Run away."


@pytest.mark.slow
def test_instructor_exercise_has_hints_and_solution(tmp_path):
    source = 'from course_utils import practice\npractice.check("double", lambda x: 2 * x)'
    cells = new_code_cell(source), new_code_cell("import os\nos.chdir('..')")
    lessons = write_lesson(tmp_path / "in/01-a.ipynb", *cells)
    (lessons / "lesson_01_extras").mkdir()
    (lessons / "lesson_01_extras/exercises.py").write_text(INSTRUCTOR_EXERCISE_SOURCE)
    build_site(tmp_path / "out", lessons)
    hint, solution = read_page(tmp_path / "out/01-a.html").select(".exercise-help details")
    assert hint.math.text == "x+x"
    assert solution.pre.text == "def double(x):\n    return 2 * x"
