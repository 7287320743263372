"""The `refresh` command, and the post-processing of outputs."""

import io
from base64 import b64decode, b64encode

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image

from course_utils.plotting.scene_figure import PLOTLY_MIME
from regression_course.publish import outputs, refresh
from regression_course.publish.outputs import PNG_MIME
from regression_course.publish.refresh import refresh_notebook, refresh_notebooks
from tests.notebooks.lint import lint_notebook


def write_code_notebook(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def encode_png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return b64encode(buffer.getvalue()).decode()


def create_notebook_with_output(mime_bundle):
    return new_notebook(cells=[new_code_cell(outputs=[new_output("display_data", mime_bundle)])])


@pytest.mark.slow
def test_refresh_normalises_outputs_and_is_idempotent(tmp_path, capfd):
    path = write_code_notebook(
        tmp_path / "leçon.ipynb",
        "from course_utils import explore\n"
        "explore(lambda ax, k: ax.plot([0, k]), k=(0, 3), alt='A line.')",
        "print(1, flush=True); print(2); display(3); print(4)",
    )
    assert refresh_notebook(path)
    notebook = nbformat.read(path, 4)
    assert list(lint_notebook(notebook)) == []
    assert PNG_MIME in notebook.cells[0].outputs[0].data
    assert [output.get("text") for output in notebook.cells[1].outputs] == ["1\n2\n", None, "4\n"]
    refresh_notebooks([path])
    assert list(tmp_path.iterdir()) == [path]
    output = capfd.readouterr()
    assert f"{path}: unchanged" in output.out
    assert "without encryption" not in output.err


def test_refresh_continues_after_a_failure_and_then_raises(tmp_path, capsys):
    invalid, missing = tmp_path / "invalid.ipynb", tmp_path / "missing.ipynb"
    invalid.write_text("{")
    valid = write_code_notebook(tmp_path / "valid.ipynb", "6 * 7")
    with pytest.raises(ValueError) as raised:
        refresh_notebooks([invalid, missing, valid])
    assert str(raised.value) == f"Could not refresh {invalid}, {missing}."
    assert invalid.read_text() == "{"
    assert nbformat.read(valid, 4).cells[0].outputs[0].data == {"text/plain": "42"}
    output = capsys.readouterr()
    assert "invalid.ipynb cannot be read" in output.err
    assert f"{valid}: updated" in output.out


@pytest.mark.slow
def test_failing_cell_is_named_and_its_notebook_is_unchanged(tmp_path, capsys):
    path = write_code_notebook(tmp_path / "failing.ipynb", "x = 1", "x / 0")
    original_content = path.read_bytes()
    with pytest.raises(ValueError, match="Could not refresh .*failing.ipynb"):
        refresh_notebooks([path])
    assert path.read_bytes() == original_content
    assert 'failing.ipynb, cell 2 ("x / 0") raised ZeroDivisionError' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stored_x", "stored_mode", "is_reused"),
    [(1, "P", True), (2, "P", False), (1, "RGB", False)],
    ids=["unchanged", "changed", "JupyterLab's snapshot"],
)
def test_poster_is_rendered_only_when_needed(stored_x, stored_mode, is_reused, monkeypatch):
    def create_scene(x):
        return {"data": [{"x": [x]}], "layout": {"meta": {"alt": "A dot."}}}

    monkeypatch.setattr(outputs, "render_posters", lambda scenes: [b"new" for _ in scenes])
    stored_poster = encode_png(Image.new(stored_mode, (2, 2)))
    stored = create_notebook_with_output(
        {PLOTLY_MIME: create_scene(stored_x), PNG_MIME: stored_poster}
    )
    stored.cells[0].outputs[0].metadata[PNG_MIME] = {"alt": "A dot."}
    notebook = create_notebook_with_output({PLOTLY_MIME: create_scene(1)})
    outputs.add_posters(notebook, stored)
    [output] = notebook.cells[0].outputs
    assert output.data[PNG_MIME] == (stored_poster if is_reused else b64encode(b"new").decode())
    assert output.metadata[PNG_MIME] == {"alt": "A dot."}


def test_palette_is_reduced_only_to_meet_the_size_limit(monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (100, 100, 3), dtype=np.uint8)

    def count_bytes_and_colours():
        notebook = create_notebook_with_output({PNG_MIME: encode_png(Image.fromarray(noise))})
        byte_count = len(refresh.serialise_within_size_limit(notebook))
        image = Image.open(io.BytesIO(b64decode(notebook.cells[0].outputs[0].data[PNG_MIME])))
        return byte_count, len(image.getcolors())

    byte_count, colour_count = count_bytes_and_colours()
    assert colour_count > 128
    monkeypatch.setattr(refresh, "MAX_NOTEBOOK_BYTES", byte_count - 1)
    reduced_byte_count, reduced_colour_count = count_bytes_and_colours()
    assert reduced_byte_count < byte_count and 64 < reduced_colour_count <= 128
