"""The `figures` command: exports the lessons' key figures, with a Markdown gallery."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode
lazy from plotly.io import to_html
lazy from plotly.offline import get_plotlyjs

from course_utils.formatting import format_count
from course_utils.plotting.scene_figure import PLOTLY_MIME
from course_utils.practice.loader import normalise_lesson_id
from course_utils.practice.markup import render_inline_html
from regression_course.launch.handout import Handout
from regression_course.launch.redaction import mask_private_content
from regression_course.publish.batch import map_lessons
from regression_course.publish.execution import (
    LessonError,
    describe_cell,
    format_kernel_call,
    get_lesson_title,
    read_lesson,
    run_lesson,
)
from regression_course.publish.output_directory import FileContents, OutputDirectory, compute_digest
from regression_course.publish.outputs import PNG_MIME, quantise_png
from regression_course.publish.posters import PosterError, get_scene_alt_text, render_posters
from regression_course.publish.vector_formats import VECTOR_MIME_TYPES, register_vector_formatters

GALLERY_NAME = "README.md"
_GALLERY_INTRODUCTION = """\
# Figures

The lessons' key pictures, written by `regression-course figures DIR`. An explorer is shown at its \
first setting. The command also writes each 3D scene as a page that turns, and with \
`--format svg pdf` the other pictures as vector files.
"""


@dataclass(frozen=True)
class KeyFigure:
    """An image or 3D scene from a cell whose metadata has `course.figure`."""

    file_stem: str
    caption: str
    cell_source: str
    mime_bundle: NotebookNode


def export_figures(
    output_directory: Path,
    lessons_directory: Path,
    formats: Sequence[str] = (),
    include_patterns: Sequence[str] = (),
) -> None:
    """Run the lessons, and write their key figures and a gallery.

    Parameters
    ----------
    output_directory
        Unchanged if a lesson fails.
    lessons_directory, include_patterns
        Select what is published: see `Handout`.
    formats
        "svg", "pdf" or both, to write as well as PNG.
    """
    if unknown := set(formats) - VECTOR_MIME_TYPES.keys():
        raise ValueError(f"formats contains {min(unknown)!r}. Pass 'svg', 'pdf' or both.")
    handout = Handout(lessons_directory, output_directory, include_patterns)
    handout.print_summary(handout.lessons)
    paths = list(read_lessons_with_key_figures(handout))
    destination = OutputDirectory(output_directory, "figures")
    destination.require_writable([GALLERY_NAME])
    exports = map_lessons(partial(_export_lesson, handout=handout, formats=list(formats)), paths)
    files = {GALLERY_NAME: format_gallery(section for section, _ in exports).encode()}
    for path, (_, lesson_files) in zip(paths, exports, strict=True):
        if duplicates := files.keys() & lesson_files.keys():
            raise LessonError(f"{path.name}: an earlier lesson also exports {min(duplicates)}.")
        files |= lesson_files
    if any(name.endswith(".html") for name in files):
        files["plotly.min.js"] = get_plotlyjs().encode()
    destination.write_files(files)
    figure_count = sum(name.endswith(".png") for name in files)
    gallery_path = output_directory / GALLERY_NAME
    print(f"Wrote {format_count(figure_count, 'figure')}. The gallery is {gallery_path}")


def read_lessons_with_key_figures(handout: Handout) -> dict[Path, NotebookNode]:
    """Return each stored lesson that has a key figure, with its private cells masked."""
    notebooks = {}
    for path in handout.lessons:
        notebook, _ = mask_private_content(read_lesson(path), handout.get_kept_kinds(path))
        if any(map(_is_key_figure_cell, notebook.cells)):
            notebooks[path] = notebook
    if not notebooks:
        raise ValueError(
            f"No lesson in {handout.directory} has a key figure. "
            'Give a cell the metadata "course": {"figure": "its-name"}.'
        )
    return notebooks


def find_key_figures(path: Path, notebook: NotebookNode) -> Iterator[KeyFigure]:
    """Yield a lesson's key figures. A cell's second and later figures get a numeric suffix."""
    used_stems = set()
    for index, cell in enumerate(notebook.cells):
        if not _is_key_figure_cell(cell):
            continue
        name, location = (
            cell.metadata.course.figure,
            f"{path.name}, {describe_cell(notebook, index)}",
        )
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name):
            raise LessonError(
                f"{location}: course.figure is {name!r}. Use only letters, digits and hyphens."
            )
        outputs = list(filter(_is_figure_output, cell.get("outputs", [])))
        if not outputs:
            raise LessonError(f"{location} is marked as a key figure, but shows no picture.")
        for number, output in enumerate(outputs, 1):
            file_stem = f"{normalise_lesson_id(path.stem)}-{name}"
            if number > 1:
                file_stem += f"-{number}"
            if file_stem.casefold() in used_stems:
                raise LessonError(f"{location}: an earlier figure is also called {name!r}.")
            used_stems.add(file_stem.casefold())
            image_alt_text = output.metadata.get(PNG_MIME, {}).get("alt", "")
            caption = get_scene_alt_text(output.data.get(PLOTLY_MIME, {})) or image_alt_text
            yield KeyFigure(file_stem, caption, cell.source, output.data)


def _is_key_figure_cell(cell: NotebookNode) -> bool:
    return "figure" in cell.metadata.get("course", {})


def _is_figure_output(output: NotebookNode) -> bool:
    mime_bundle = output.get("data", {})
    return PNG_MIME in mime_bundle or PLOTLY_MIME in mime_bundle


def _export_lesson(path: Path, handout: Handout, formats: list[str]) -> tuple[str, FileContents]:
    """Run a lesson, and return its section of the gallery and its files."""
    setup_code = format_kernel_call(register_vector_formatters, formats) if formats else ""
    notebook = run_lesson(path, setup_code=setup_code)
    notebook, _ = mask_private_content(notebook, handout.get_kept_kinds(path))
    figures = list(find_key_figures(path, notebook))
    scenes = [figure for figure in figures if PLOTLY_MIME in figure.mime_bundle]
    try:
        posters = render_posters([scene.mime_bundle[PLOTLY_MIME] for scene in scenes], scale=1.5)
    except PosterError as error:
        raise LessonError(f"{path.name}: {error}") from error
    files = {}
    for scene, poster in zip(scenes, posters, strict=True):
        scene.mime_bundle[PNG_MIME] = b64encode(poster).decode()
        files[f"{scene.file_stem}.html"] = _render_scene_page(scene).encode()
    for figure in figures:
        files[f"{figure.file_stem}.png"] = b64decode(
            quantise_png(figure.mime_bundle[PNG_MIME], 256)
        )
        for file_format in formats:
            if content := figure.mime_bundle.get(VECTOR_MIME_TYPES[file_format]):
                files[f"{figure.file_stem}.{file_format}"] = b64decode(content)
    return format_gallery_section(path, notebook), files


def _render_scene_page(scene: KeyFigure) -> str:
    figure = scene.mime_bundle[PLOTLY_MIME]
    plot_html = to_html(
        figure,
        config=figure.get("config"),
        auto_play=False,
        include_plotlyjs="directory",
        full_html=False,
        default_height="85vh",
        validate=False,
        div_id="scene",
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(scene.file_stem)}</title>\n"
        '<main style="font-family: system-ui, sans-serif">'
        f"{plot_html}<p>{escape(scene.caption)}</p></main></html>\n"
    )


def format_gallery(sections: Iterable[str]) -> str:
    """Return the gallery's Markdown, from each lesson's `format_gallery_section`."""
    return "\n".join([_GALLERY_INTRODUCTION, *sections])


def format_gallery_section(path: Path, notebook: NotebookNode) -> str:
    """Return the Markdown that shows a lesson's key figures, with a digest of each one's cell."""
    title = Markup(render_inline_html(get_lesson_title(path, notebook))).striptags()
    paragraphs = [f"## {_escape_markdown(title)}", f"From {_escape_markdown(path.name)}."]
    for figure in find_key_figures(path, notebook):
        caption, file_name = _escape_markdown(figure.caption), f"{figure.file_stem}.png"
        digest = compute_digest(figure.cell_source.encode())
        paragraphs += [
            f"![{caption}](<{file_name}>)",
            f"[{_escape_markdown(file_name)}](<{file_name}>): {caption} <!-- cell {digest} -->",
        ]
    return "\n\n".join(paragraphs) + "\n"


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$~|]", r"\\\g<0>", " ".join(text.split()))
