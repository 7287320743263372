"""Post-processes a notebook's outputs: normalises them, adds posters and quantises images."""

import io
from base64 import b64decode, b64encode
from collections.abc import Iterator

from nbformat import NotebookNode
from PIL import Image

from course_utils.plotting.scene_figure import PLOTLY_MIME
from regression_course.launch.widget_state import remove_widgets
from regression_course.publish.posters import get_scene_alt_text, render_posters

PNG_MIME = "image/png"


def find_outputs(notebook: NotebookNode, mime_type: str) -> Iterator[NotebookNode]:
    """Yield every output that has data of `mime_type`."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if mime_type in output.get("data", {}):
                yield output


def normalise_outputs(notebook: NotebookNode) -> None:
    """Remove, in place, whatever varies between runs or machines, including widget state."""
    remove_widgets(notebook)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = _merge_streams(cell.outputs)


def _merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Merge adjacent outputs only, so that text printed after an image stays after it."""
    merged: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "stream" and merged and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def add_posters(notebook: NotebookNode, stored_notebook: NotebookNode) -> None:
    """Add a PNG to each 3D scene of `notebook`, in place.

    A scene that is unchanged since `stored_notebook` reuses its poster, and needs no browser.
    """
    outputs = list(find_outputs(notebook, PLOTLY_MIME))
    stored_outputs = list(filter(_has_poster, find_outputs(stored_notebook, PLOTLY_MIME)))
    for output in outputs:
        output.metadata[PNG_MIME] = {"alt": get_scene_alt_text(output.data[PLOTLY_MIME])}
        for stored_output in stored_outputs:
            if stored_output.data[PLOTLY_MIME] == output.data[PLOTLY_MIME]:
                output.data[PNG_MIME] = stored_output.data[PNG_MIME]
    changed_outputs = [output for output in outputs if PNG_MIME not in output.data]
    posters = render_posters([output.data[PLOTLY_MIME] for output in changed_outputs])
    for output, poster in zip(changed_outputs, posters, strict=True):
        output.data[PNG_MIME] = b64encode(poster).decode()


def _has_poster(output: NotebookNode) -> bool:
    if PNG_MIME not in output.metadata or PNG_MIME not in output.data:
        return False
    # JupyterLab overwrites a poster with its own snapshot, which never has a palette.
    return decode_image(output.data[PNG_MIME]).mode == "P"


def decode_image(base64_image: str) -> Image.Image:
    """Decode an image as a notebook stores it."""
    return Image.open(io.BytesIO(b64decode(base64_image)))


def quantise_png(base64_png: str, colour_count: int) -> str:
    """Return the PNG on a white background, with a palette of at most `colour_count` colours."""
    image = decode_image(base64_png)
    if image.mode == "P" and image.getcolors(colour_count):
        return base64_png
    background = Image.new("RGBA", image.size, "white")
    image = Image.alpha_composite(background, image.convert("RGBA")).convert("RGB")
    # MAXCOVERAGE preserves the colours of small marks, and k-means keeps the background white.
    image = image.quantize(colour_count, Image.Quantize.MAXCOVERAGE, kmeans=1)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", optimize=True)
    return b64encode(buffer.getvalue()).decode()
