"""nbval, as this project configures it, on a notebook whose stored outputs were tampered with."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_utils.plotting.scene_figure import PLOTLY_MIME
from tests.notebooks.markup import ROOT


def make_display_case(mime, fresh, stored):
    source = f"display({ {mime: fresh}!r}, raw=True)"
    return source, new_output("display_data", {mime: stored})


CELLS = {
    "same": ("print(0.759)", new_output("stream", text="0.759\n")),
    "printed": ("print(0.759)", new_output("stream", text="0.758\n")),
    "text/plain": make_display_case("text/plain", "0.759", "0.758"),
    "text/html": make_display_case("text/html", "0.759", "0.758"),
    "text/markdown": make_display_case("text/markdown", "0.759", "0.758"),
    "picture": make_display_case("image/png", "AAAA", "BBBB"),
    "scene": make_display_case(PLOTLY_MIME, {"x": 0.1 + 0.2}, {"x": 0.3}),
    "progress": (
        "import os; print(os.environ['COURSE_PROGRESS'])",
        new_output("stream", text="off\n"),
    ),
    "broken": ("1 / 0", new_output("stream", text="")),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected_failures"),
    [
        ([], {"printed", "text/plain", "text/html", "text/markdown", "broken"}),
        (["--nbval-lax"], {"broken"}),
    ],
    ids=["strict", "lax"],
)
def test_a_changed_number_fails_unless_the_run_is_lax(options, expected_failures, tmp_path):
    for name in "conftest.py", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    cells = [
        new_code_cell(source, outputs=[output], execution_count=count)
        for count, (source, output) in enumerate(CELLS.values(), start=1)
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    command = [sys.executable, "-m", "pytest", "--tb=no", "-rf", *options, "lesson.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    failed = re.findall(r"FAILED lesson.ipynb::Cell (\d+)", report)
    assert {list(CELLS)[int(number)] for number in failed} == expected_failures, report
