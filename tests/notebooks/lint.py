"""Lint checks that every committed notebook must pass."""

import json
import re

from course_utils.plotting.scene_figure import PLOTLY_MIME
from regression_course.launch.widget_state import WIDGET_VIEW
from regression_course.publish.execution import describe_cell
from regression_course.publish.outputs import PNG_MIME

REFRESH_ADVICE = "Run regression-course refresh on the lesson."

_MACHINE_PATH = re.compile(
    r"(?<![\w./-])/(?:home|Users|tmp|root|work|opt|usr|var|private|mnt)/\w"
    r"|\b[A-Z]:\\+\w+\\|site-packages"
)
_BANNED_CODE = {
    r"\bsys\.path\b": "changes sys.path. Import from the installed package.",
    r"filterwarnings|simplefilter|catch_warnings|\bseterr\b|%%capture": (
        "silences warnings. Remove their cause."
    ),
    r"NBVAL_|PYTEST_VALIDATE": "disables the comparison of outputs. Print something stable.",
}


def lint_notebook(notebook):
    if "widgets" in notebook.metadata:
        yield f"The notebook holds widget state. {REFRESH_ADVICE}"
    execution_count = 0
    for index, cell in enumerate(notebook.cells):
        messages = list(_lint_cell(cell))
        if cell.cell_type == "code" and cell.source.strip():
            execution_count += 1
            if cell.execution_count != execution_count:
                messages.append(f"was not run in order from the top. {REFRESH_ADVICE}")
        yield from (f"{describe_cell(notebook, index)} {message}" for message in messages)


def _lint_cell(cell):
    if cell.metadata.get("slideshow", {}).get("slide_type") == "-":
        yield 'has slide_type "-", which hides it from the slides. Remove the key.'
    if any(tag.startswith(("nbval-", "raises-")) for tag in cell.metadata.get("tags", [])):
        yield "has a tag that disables the comparison of outputs. Remove it."
    if match := _MACHINE_PATH.search(cell.source):
        yield f"names a machine-specific path ({match[0]}…). Use a relative one."
    if cell.cell_type == "code":
        yield from (
            reason for pattern, reason in _BANNED_CODE.items() if re.search(pattern, cell.source)
        )
        for output in cell.outputs:
            yield from _lint_output(output)
        pictures = [output for output in cell.outputs if PNG_MIME in output.get("data", {})]
        if "figure" in cell.metadata.get("course", {}) and not pictures:
            yield "is marked as a key figure, but shows no picture."


def _lint_output(output):
    data = output.get("data", {})
    if output.output_type == "error":
        yield f"raised {output.ename}. A lesson must run to its end."
    if output.get("name") == "stderr":
        yield f"wrote to stderr: {output.text[:200]!r}. Remove the cause."
    texts = [output.get("text"), *(data[mime] for mime in data if mime.startswith("text/"))]
    if match := _MACHINE_PATH.search(json.dumps(texts).replace("\\n", " ")):
        yield f"shows a machine-specific path ({match[0]}…). Print the file's name alone."
    if WIDGET_VIEW in data:
        yield f"holds a widget view, which opens as an error. {REFRESH_ADVICE}"
    is_picture = PLOTLY_MIME in data or any(mime.startswith("image/") for mime in data)
    if (is_picture or "<Explorer" in data.get("text/plain", "")) and PNG_MIME not in data:
        yield f"has a picture with no PNG, which GitHub cannot show. Does it draw? {REFRESH_ADVICE}"
    elif is_picture and not output.metadata.get(PNG_MIME, {}).get("alt", "").strip():
        yield "has a picture with no alt text. Use plots.show(ax, alt), or pass alt=."
