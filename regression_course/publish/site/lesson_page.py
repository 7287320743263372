"""Runs one lesson, and renders its cells as the body of a page and that page's assets."""

import ast
import io
import json
import os
import re
import sys
from base64 import b64decode
from collections.abc import Iterator
from functools import partial
from mimetypes import guess_extension
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from IPython.core.inputtransformer2 import TransformerManager
from markupsafe import Markup
from nbformat import NotebookNode

from course_utils.plotting.scene_figure import PLOTLY_MIME
from course_utils.practice import cards
from course_utils.practice.markup import render_inline_html
from regression_course.launch.handout import Handout
from regression_course.launch.redaction import mask_private_content
from regression_course.launch.widget_state import WIDGET_VIEW
from regression_course.publish.execution import (
    LessonError,
    describe_cell,
    format_kernel_call,
    get_lesson_title,
    read_lesson,
    run_lesson,
)
from regression_course.publish.output_directory import FileContents
from regression_course.publish.outputs import (
    PNG_MIME,
    add_posters,
    decode_image,
    find_outputs,
    normalise_outputs,
)
from regression_course.publish.posters import PosterError, get_scene_alt_text, get_scene_size
from regression_course.publish.site.kernel_export import (
    ExerciseHelp,
    FeedbackMetadata,
    PageData,
    WidgetData,
    display_page_data,
    register_feedback_formatter,
)
from regression_course.publish.site.markdown import MarkdownRenderer, highlight_code
from regression_course.publish.site.templates import TEMPLATES

type ImageAttributes = dict[str, str | int]

_MACROS: Any = TEMPLATES.get_template("macros.html").module
# The page omits the source of a cell that only displays one of these.
_WIDGET_CALL = re.compile(r"\s*(explorers\.\w+|practice\.quiz)\([^()]*\)\s*")
_SCORECARD_CALL = re.compile(r"\s*practice\.scorecard\([^()]*\)\s*")
_ANSI_ESCAPE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def get_page_name(path: Path) -> str:
    """Return the file name of a lesson's page, which must not collide with the index."""
    return "index-lesson.html" if path.stem.casefold() == "index" else f"{path.stem}.html"


def get_download_name(path: Path, handout: Handout) -> str:
    """Return the path within the site of one of `handout.files`."""
    return f"files/{path.relative_to(handout.directory).as_posix()}"


def build_lesson_page(path: Path, handout: Handout) -> LessonPage:
    """Run and render a lesson. Private cells run, as later cells may need them, and are masked."""
    notebook = run_lesson(
        path,
        setup_code=format_kernel_call(register_feedback_formatter),
        get_final_code=partial(_format_export_code, path=path, handout=handout),
    )
    notebook, _ = mask_private_content(notebook, handout.get_kept_kinds(path))
    page_data: PageData = next(
        output.data["application/json"]
        for output in notebook.metadata.final_outputs
        if "application/json" in output.get("data", {})
    )
    for output in find_outputs(notebook, WIDGET_VIEW):
        output.metadata.widgets = page_data["widgets"][output.data[WIDGET_VIEW].model_id]
    normalise_outputs(notebook)
    try:
        add_posters(notebook, stored_notebook=read_lesson(path))
    except PosterError as error:
        print(f"{path.name}: its 3D scenes will rotate, but not print. {error}", file=sys.stderr)
    return LessonPage(path, notebook, page_data["exercises"], handout)


def _format_export_code(notebook: NotebookNode, path: Path, handout: Handout) -> str:
    """Return code that exports the exercises and widgets of the public cells only."""
    notebook, _ = mask_private_content(notebook, handout.get_kept_kinds(path))
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    exercise_names = [name for cell in code_cells for name in _find_exercise_names(cell)]
    model_ids = [
        output.data[WIDGET_VIEW].model_id for output in find_outputs(notebook, WIDGET_VIEW)
    ]
    return format_kernel_call(display_page_data, exercise_names, model_ids)


def _get_feedback_metadata(output: NotebookNode) -> FeedbackMetadata | None:
    return output.get("metadata", {}).get("text/html", {}).get("feedback")


def _find_exercise_names(cell: NotebookNode) -> list[str]:
    """Return the exercises whose feedback a code cell displays, or that it passes to `check`."""
    displayed = filter(None, map(_get_feedback_metadata, cell.outputs))
    names = [feedback["exercise_name"] for feedback in displayed]
    # A cell such as `assert practice.check("predict", predict).passed` displays no feedback.
    try:
        tree = ast.parse(TransformerManager().transform_cell(cell.source))
    except SyntaxError:  # the cell is tagged raises-exception or skip-execution
        return names
    for node in ast.walk(tree):
        match node:
            case ast.Call(
                func=ast.Name(id="check") | ast.Attribute(attr="check"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                names.append(name)
    return list(dict.fromkeys(names))


class LessonPage:
    """The rendered content of an executed and masked `notebook`, for the templates.

    Attributes
    ----------
    files
        The images, scripts and downloads that the page refers to.
    script_urls
        The scripts that mount the page's interactive elements, by kind.
    thumbnail
        The first image, which the index shows.
    """

    def __init__(
        self,
        path: Path,
        notebook: NotebookNode,
        exercises: dict[str, ExerciseHelp],
        handout: Handout,
    ) -> None:
        self._path, self._notebook = path, notebook
        self._exercises, self._handout = exercises, handout
        self._markdown = MarkdownRenderer(self._resolve_url, self._print_warning)
        self.file_name = get_page_name(path)
        self.title = Markup(render_inline_html(get_lesson_title(path, notebook)))
        self.files: FileContents = {}
        self.script_urls: dict[str, list[str]] = {"quiz": [], "explorer": [], "scene": []}
        self.thumbnail: ImageAttributes | None = None
        self.notebook_url = self._add_download(path)
        blocks: list[Markup] = []
        for index, cell in enumerate(notebook.cells):
            self._cell_index = index
            blocks += self._render_cell(cell)
        self.body = Markup("\n").join(blocks)
        self.introduction = self._markdown.introduction
        self.has_title_heading = any(heading.level == 1 for heading in self._markdown.headings)
        self.sections = [heading for heading in self._markdown.headings if heading.level == 2]

    def _render_cell(self, cell: NotebookNode) -> Iterator[Markup]:
        if cell.cell_type == "markdown":
            yield _MACROS.render_markdown(self._markdown.render_cell(cell.source), cell.get("id"))
        elif cell.cell_type == "raw":
            yield _MACROS.render_text_output(cell.source)
        elif _SCORECARD_CALL.fullmatch(cell.source):
            yield _MACROS.render_python_notice("The scorecard", self.notebook_url)
        elif cell.source.strip():
            yield from self._render_code_cell(cell)

    def _render_code_cell(self, cell: NotebookNode) -> Iterator[Markup]:
        if not _WIDGET_CALL.fullmatch(cell.source):
            yield highlight_code(cell.source)
        for output in cell.outputs:
            feedback = _get_feedback_metadata(output)
            # Feedback on a blank starter only says to edit the cell, which needs a notebook.
            if not (feedback and feedback["is_blank_starter"]):
                yield from self._render_output(output)
        for name in _find_exercise_names(cell):
            if exercise := self._exercises.get(name):
                yield _MACROS.render_exercise_help(
                    [Markup(cards.Prose(hint).html()) for hint in exercise["hints"]],
                    highlight_code(exercise["solution_source"]),
                    Markup(cards.Prose(exercise["explanation"]).html()),
                    self.notebook_url,
                )

    def _render_output(self, output: NotebookNode) -> Iterator[Markup]:
        mime_bundle = output.get("data", {})
        if output.output_type == "stream":
            yield _MACROS.render_text_output(_ANSI_ESCAPE.sub("", output.text))
        elif output.output_type == "error":
            yield _MACROS.render_text_output(f"{output.ename}: {output.evalue}")
        elif "widgets" in output.metadata:
            yield from self._render_widgets(output)
        elif scene := mime_bundle.get(PLOTLY_MIME):
            element_id = self._add_mount_script("scene", scene)
            alt_text = get_scene_alt_text(scene) or "A plotly figure"
            poster = self._add_image(output)
            yield _MACROS.render_scene(element_id, poster, alt_text, *get_scene_size(scene))
        elif "text/html" in mime_bundle:  # not sanitised: the lesson's code is trusted to run
            yield _MACROS.render_html_output(Markup(mime_bundle["text/html"]))
        elif image := self._add_image(output):
            yield _MACROS.render_image(image)
        elif source := mime_bundle.get("text/markdown") or mime_bundle.get("text/latex"):
            yield _MACROS.render_markdown(self._markdown.render_cell(source))
        elif "text/plain" in mime_bundle:
            yield _MACROS.render_text_output(_ANSI_ESCAPE.sub("", mime_bundle["text/plain"]))

    def _render_widgets(self, output: NotebookNode) -> Iterator[Markup]:
        widgets: list[WidgetData] = output.metadata.widgets
        for widget in widgets:
            kind, data = widget["kind"], widget["data"]
            if kind == "error":
                raise LessonError(f"{self._format_location()}: {data}")
            if kind == "quiz":
                yield _MACROS.render_quiz(self._add_mount_script(kind, data))
            elif kind == "explorer":
                element_id, poster = self._add_mount_script(kind, data), self._add_image(output)
                yield _MACROS.render_explorer(
                    element_id, poster, data["isSubsampled"], self.notebook_url
                )
        if len(widgets) > 1:
            yield _MACROS.render_python_notice("Working these widgets together", self.notebook_url)
        elif widgets and widgets[0]["kind"] == "unsupported":
            yield _MACROS.render_python_notice("This cell's widget", self.notebook_url)

    def _resolve_url(self, url: str) -> str | None:
        """Return the site's URL for a URL in the current cell, or warn and return None."""
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "mailto") or url.startswith(("#", "data:image/")):
            return url
        name, directory = unquote(parts.path), self._handout.directory
        attachments = self._notebook.cells[self._cell_index].get("attachments", {})
        if parts.scheme == "attachment" and name in attachments:
            mime_type, content = next(iter(attachments[name].items()))
            return f"data:{mime_type};base64,{content}"
        path = Path(os.path.normpath(directory / name))
        if not parts.scheme and not parts.netloc:
            if path in self._handout.lessons:
                page_url = quote(get_page_name(path))
                return f"{page_url}#{parts.fragment}" if parts.fragment else page_url
            if path in self._handout.files:
                return self._add_download(path)
        is_excluded = path.is_relative_to(directory) and os.path.isfile(path)
        reason = "is left out" if is_excluded else f"is not in {directory.name}/"
        self._print_warning(f"{url} {reason}; not linked.")
        return None

    def _format_location(self) -> str:
        return f"{self._path.name}, {describe_cell(self._notebook, self._cell_index)}"

    def _print_warning(self, message: str) -> None:
        print(f"{self._format_location()}: {message}", file=sys.stderr)

    def _add_image(self, output: NotebookNode) -> ImageAttributes | None:
        """Add the output's image to `files`, if it has one, and return its <img> attributes."""
        mime_type = next((key for key in output.data if key.startswith("image/")), None)
        if mime_type is None:
            return None
        data, metadata = output.data[mime_type], output.metadata.get(mime_type, {})
        attributes = {"alt": metadata.get("alt") or "The picture that this cell draws."}
        if mime_type == PNG_MIME:
            image, buffer = decode_image(data), io.BytesIO()
            image.save(buffer, "WEBP", lossless=True, quality=25, method=2)  # a third of the size
            content, suffix = buffer.getvalue(), ".webp"
            width = metadata.get("width", image.width)
            attributes |= {"width": width, "height": round(width * image.height / image.width)}
        else:
            content = data.encode() if mime_type == "image/svg+xml" else b64decode(data)
            suffix = guess_extension(mime_type) or ""
        attributes["src"] = self._add_asset(f"picture-{len(self.files)}{suffix}", content)
        self.thumbnail = self.thumbnail or attributes
        return attributes

    def _add_mount_script(self, kind: str, data: object) -> str:
        """Add a script that mounts an element, and return the element's ID."""
        # The script embeds `data`, because a file: page cannot fetch it.
        element_id = f"{kind}-{len(self.script_urls[kind]) + 1}"
        element = f'document.getElementById("{element_id}")'
        script = f"course.mount{kind.capitalize()}({element}, {json.dumps(data)});\n"
        self.script_urls[kind].append(self._add_asset(f"{element_id}.js", script.encode()))
        return element_id

    def _add_asset(self, name: str, content: bytes) -> str:
        return self._add_file(f"assets/{self._path.stem}/{name}", content)

    def _add_download(self, path: Path) -> str:
        return self._add_file(get_download_name(path, self._handout), self._handout.read_file(path))

    def _add_file(self, name: str, content: bytes) -> str:
        """Add a file to `files`, and return its URL."""
        self.files[name] = content
        return quote(name)
