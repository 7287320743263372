"""The notebook filter."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regression_course.launch.redaction import redact_file, strip_comments
from regression_course.launch.widget_state import WIDGET_VIEW


@pytest.fixture
def redact_cells(tmp_path):
    def redact_cells(*cells, kept_kinds=(), **metadata):
        path = tmp_path / "lesson.ipynb"
        nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
        content = redact_file(path, kept_kinds)[0].decode()
        nbformat.validate(nbformat.reads(content, 4))
        return content

    return redact_cells


@pytest.mark.parametrize(
    "source, expected",
    [
        ("a <!-- x --> b <!-- y --> c", "a  b  c"),
        ("<!--\nx\n\n```\ny\n```\n-->\nb", "\nb"),
        ("a <!-- x\n\n```\n--> b <!-- y -->", "a  b "),
        ("a\n\n<!-- never closed\n\nx", "a\n\n"),
        ("<div>\n    <!-- x -->\n</div>", "<div>\n    \n</div>"),
        ("- a\n\n    <!-- x -->\n- b", "- a\n\n    \n- b"),
        ("`<!--` a <!-- x --> `-->`", "`<!--` a  `-->`"),
        ("a ` b <!-- x -->\n\nc ` d", "a ` b \n\nc ` d"),
        ("```\n<!-- a -->\n```\n<!-- x -->", "```\n<!-- a -->\n```\n"),
        ("a <!--> b <!-- x --!> c", "a  b  c"),
        ("# a <!-- x -->\n| b <!-- y --> |\n| - |", "# a \n| b  |\n| - |"),
        ('a\n\n[//]: # (x)\n[comment]: <> "y"\n\nb', "a\n\n\n\n\nb"),
    ],
)
def test_comments_are_removed(source, expected):
    assert strip_comments(source)[0] == expected


@pytest.mark.parametrize(
    "source",
    [
        "```html\n<!-- a -->\n```",
        "~~~\n<!-- a -->\n~~~",
        "````\n```\n<!-- a -->\n```\n````",
        "> - a\n>   ```\n>   <!-- a -->\n>   ```",
        "```\n<!-- a fence that is never closed -->",
        "a\n\n    <!-- indented code -->",
        "`<!-- a -->` and ``b ` <!-- c -->``",
        "\\<!-- escaped -->",
        "a comment starts with <!-- and is hidden",
        "```\n[//]: # (a)\n```",
    ],
)
def test_visible_text_that_resembles_a_comment_is_kept(source):
    assert strip_comments(source) == (source, 0)


@pytest.mark.parametrize(
    "metadata",
    [
        {"tags": ["exercise", "solution"]},
        {"tags": ["Solutions"]},
        {"tags": ["remove-cell"]},
        {"tags": ["remove_cell"]},
        {"slideshow": {"slide_type": "notes"}},
    ],
    ids=str,
)
def test_private_cell_is_removed_with_outputs_attachments_and_metadata(redact_cells, metadata):
    metadata = metadata | {"rubric": "SECRET"}
    attachments = {"SECRET.png": {"image/png": "SECRET"}}
    content = redact_cells(
        new_code_cell("SECRET", metadata=metadata, outputs=[new_output("stream", text="SECRET")]),
        new_markdown_cell("![](attachment:SECRET.png)", metadata=metadata, attachments=attachments),
        public := new_code_cell("a = '<!-- b -->'", metadata={"slideshow": {"slide_type": "skip"}}),
    )
    assert "SECRET" not in content
    assert nbformat.reads(content, 4).cells == [public]


def test_attachment_that_only_a_comment_uses_is_removed(redact_cells):
    attachments = {"a b.png": {"image/png": "PUBLIC"}, "key.png": {"image/png": "SECRET"}}
    source = "![](attachment:a%20b.png) <!-- ![](attachment:key.png) -->"
    content = redact_cells(new_markdown_cell(source, attachments=attachments))
    assert "PUBLIC" in content and "SECRET" not in content


def test_widget_state_is_removed_and_the_poster_is_kept(redact_cells):
    output = new_output("display_data", {WIDGET_VIEW: {"model_id": "1"}, "image/png": "POSTER"})
    content = redact_cells(new_code_cell("a", outputs=[output]), widgets={"state": {"2": "SECRET"}})
    assert "POSTER" in content and "SECRET" not in content and WIDGET_VIEW not in content


def test_traceback_and_warning_do_not_quote_a_removed_cell(redact_cells):
    outputs = [
        new_output("stream", name="stdout", text="PUBLIC"),
        new_output("stream", name="stderr", text="RuntimeWarning\n  return SECRET"),
        new_output("error", ename="KeyError", evalue="1", traceback=["----> return SECRET"]),
    ]
    caller = new_code_cell("solve()", outputs=outputs)
    content = redact_cells(
        new_code_cell("def solve(): ...", metadata={"tags": ["solution"]}), caller
    )
    assert "PUBLIC" in content and "KeyError" in content and "SECRET" not in content
    assert redact_cells(caller).count("SECRET") == 2


def test_keeping_one_kind_keeps_no_other(redact_cells):
    content = redact_cells(
        new_markdown_cell("PUBLIC <!-- SECRET -->", metadata={"tags": ["solution"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["solution", "remove-cell"]}),
        kept_kinds={"solution"},
    )
    assert "PUBLIC" in content and "SECRET" not in content


def test_version_3_notebook_is_filtered(tmp_path):
    v3 = nbformat.v3
    cells = [v3.new_text_cell("markdown", "PUBLIC <!-- SECRET -->")]
    notebook = v3.new_notebook(worksheets=[v3.new_worksheet(cells=cells)])
    (path := tmp_path / "old.ipynb").write_text(v3.writes_json(notebook))
    content = redact_file(path)[0]
    assert b"PUBLIC" in content and b"SECRET" not in content
