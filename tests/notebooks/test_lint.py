"""The notebook lint checks and the link checker detect each kind of error."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_utils.plotting.scene_figure import PLOTLY_MIME
from regression_course.launch.widget_state import WIDGET_VIEW
from regression_course.publish.outputs import PNG_MIME
from tests.notebooks.links import find_broken_links
from tests.notebooks.lint import lint_notebook


def make_code_cell(source="x", *outputs, **metadata):
    return new_code_cell(source, execution_count=1, outputs=list(outputs), metadata=metadata)


def make_display_cell(data, **metadata):
    return make_code_cell("x", new_output("display_data", data, metadata=metadata))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (new_code_cell("x", execution_count=2), "not run in order"),
        (new_code_cell("x"), "not run in order"),
        (
            make_code_cell("x", new_output("error", ename="Oops", evalue="", traceback=[])),
            "raised Oops",
        ),
        (make_code_cell("x", new_output("stream", name="stderr", text="Careful")), "stderr"),
        (
            make_code_cell("x", new_output("stream", text="Wrote\n/home/ada/a.csv")),
            "machine-specific path",
        ),
        (make_display_cell({"text/html": r"C:\Users\ada"}), "machine-specific path"),
        (make_code_cell("open('/tmp/a.csv')"), "machine-specific path"),
        (make_display_cell({WIDGET_VIEW: {}}), "widget view"),
        (make_display_cell({PLOTLY_MIME: {}}), "no PNG"),
        (make_display_cell({"text/plain": "<Explorer: A line.>"}), "no PNG"),
        (make_display_cell({PNG_MIME: ""}), "no alt text"),
        (make_code_cell(course={"figure": "bowl"}), "shows no picture"),
        (make_code_cell("sys.path.append('..')"), "sys.path"),
        (make_code_cell("warnings.filterwarnings('ignore')"), "silences"),
        (make_code_cell("# NBVAL_IGNORE_OUTPUT"), "disables"),
        (make_code_cell(tags=["nbval-skip"]), "disables"),
        (make_code_cell(slideshow={"slide_type": "-"}), "slide_type"),
    ],
)
def test_each_lint_error_is_reported(cell, expected):
    (message,) = lint_notebook(new_notebook(cells=[cell]))
    assert message.startswith("cell 1") and expected in message


def test_widget_state_is_reported_in_an_otherwise_clean_notebook():
    cells = [
        new_markdown_cell("https://example.org/home/a"),
        make_display_cell({PNG_MIME: ""}, **{PNG_MIME: {"alt": "A"}}),
    ]
    (message,) = lint_notebook(new_notebook(cells=cells, metadata={"widgets": {}}))
    assert "widget state" in message


@pytest.mark.parametrize(
    ("link", "resolves"),
    [
        ("a%20b.ipynb#It-is-a-share,-isn't-it?", True),
        ("a%20b.ipynb#it-is-a-share,-isn't-it?", False),
        ("a%20b.ipynb#R²-in-ols", False),
        ("a%20b.ipynb#cell-id=top", True),
        ("a%20b.ipynb#cell-id=other", False),
        ("a%20b.ipynb#not-a-heading", False),
        ("#whats-new-in-ols", True),
        ("#whats-new-in-ols-1", True),
        ("#whats-new-in-ols-2", False),
        ("https://example.org/nothing", True),
        ("missing.png", False),
        ("..", False),
    ],
)
def test_link_is_reported_only_if_broken(link, resolves, tmp_path):
    headings = "## It is a *share*, isn't it?\n### R² in `ols`"
    cells = [new_markdown_cell(headings, id="top"), make_code_cell("# not a heading")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "a b.ipynb")
    page = tmp_path / "page.md"
    page.write_text("# What's new in `ols`?\n" * 2 + f"[there]({link})")
    assert len(list(find_broken_links(page, root_directory=tmp_path))) == (0 if resolves else 1)
