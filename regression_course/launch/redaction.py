"""The notebook filter: removes an instructor's private content from a notebook."""

import re
from collections.abc import Collection, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from regression_course.launch.notebook_files import NOTE_KEY, parse_notebook, serialise_notebook
from regression_course.launch.widget_state import remove_widgets

_COMMENT = re.compile(
    r"<!--(?P<closed>-?>|.*?--!?>)?|^ {0,3}\[(?://|comment)\]: *(?:#|<>)\s+[(\"'][^\n]*",
    re.DOTALL | re.MULTILINE,
)
_MARKER = "\U000f0000"  # a private-use character
_parse_markdown = mistune.create_markdown(renderer=None)


def redact_file(
    path: Path, kept_kinds: Collection[str] = (), keeps_scorecards: bool = False
) -> tuple[bytes, list[str]]:
    """Return the file for students, and the kind of each item removed.

    A notebook with nothing to remove is returned byte for byte.
    """
    content = path.read_bytes()
    try:
        original = parse_notebook(content)
        notebook, removed_kinds = mask_private_content(original, kept_kinds)
        notebook.cells = [cell for cell in notebook.cells if not cell.metadata.get(_MARKER)]
        # Widget state is stored for the whole notebook, and outlives the cell that created it.
        remove_widgets(notebook)
        if not keeps_scorecards:
            _remove_scorecards(notebook)
        if notebook != original:
            content = serialise_notebook(notebook)
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from error
    return content, removed_kinds


def mask_private_content(
    notebook: NotebookNode, kept_kinds: Collection[str] = ()
) -> tuple[NotebookNode, list[str]]:
    """Return a copy without private content, and the kind of each item removed.

    An empty code cell replaces each private cell, so that cell indexes match the author's file.
    """
    notebook, removed_kinds = deepcopy(notebook), []
    has_removed_code = False
    for index, cell in enumerate(notebook.cells):
        if kinds := sorted(_get_cell_kinds(cell).difference(kept_kinds)):
            removed_kinds += kinds
            has_removed_code |= cell.cell_type == "code"
            notebook.cells[index] = new_code_cell(metadata={_MARKER: True})
        elif cell.cell_type == "markdown" and "comments" not in kept_kinds:
            cell.source, comment_count = strip_comments(cell.source)
            removed_kinds += ["comments"] * comment_count
            for name in list(cell.get("attachments", {})):
                if f"attachment:{unquote(name)}" not in unquote(cell.source):
                    del cell.attachments[name]
    if has_removed_code:
        _remove_quoted_source(notebook)
    return notebook, removed_kinds


def strip_comments(source: str) -> tuple[str, int]:
    """Return Markdown without its comments, and their count. Code is left unchanged."""
    offset = comment_count = 0
    while match := _COMMENT.search(source, offset):
        # Only the parser knows whether an offset is in code, so mark it and find its token.
        offset = match.start() + len("<!--") if match[0][0] == "<" else match.end() - 1
        tokens = _parse_markdown(source[:offset] + _MARKER + source[offset:])
        token_type = next(_find_marked_token_types(tokens), None)
        is_unclosed = match[0] == "<!--"
        if token_type in ("codespan", "block_code") or source.endswith("\\", 0, match.start()):
            continue
        if is_unclosed and token_type != "block_html":  # rendered as text
            continue
        source = source[: match.start()] + ("" if is_unclosed else source[match.end() :])
        offset, comment_count = match.start(), comment_count + 1
    return source, comment_count


def _find_marked_token_types(tokens: Any) -> Iterator[str]:
    for token in tokens:
        if _MARKER in token.get("raw", ""):
            yield token["type"]
        yield from _find_marked_token_types(token.get("children", []))


def _get_cell_kinds(cell: NotebookNode) -> set[str]:
    """Return the private kinds of a cell. Tags match in any case, and with _ for -."""
    tags = cell.metadata.get("tags") or []
    tags = tags.replace(",", " ").split() if isinstance(tags, str) else tags
    kinds = {tag.strip().casefold().replace("_", "-").removesuffix("s") for tag in tags}
    kinds &= {"solution", "remove-cell"}
    if (cell.metadata.get("slideshow") or {}).get("slide_type") == "notes":
        kinds.add("notes")
    if NOTE_KEY in cell.metadata:  # It may quote a private cell.
        kinds.add("update-notes")
    return kinds


def _remove_scorecards(notebook: NotebookNode) -> None:
    """Remove the author's scores, which a student would take for their own and could hand in."""
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).get("text/plain", "").startswith("Scorecard for "):
                cell.outputs.remove(output)


def _remove_quoted_source(notebook: NotebookNode) -> None:
    """Remove tracebacks and warnings, which can quote a function from a removed cell."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for output in cell.outputs:
                if output.output_type == "error":
                    output.traceback = [f"{output.ename}: {output.evalue}"]
