"""Cards and their blocks, which display as HTML in a notebook and as plain text elsewhere."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

lazy from matplotlib.axes import Axes

from course_utils.practice.markup import CODE_STYLE, collapse_whitespace, render_inline_html
lazy from course_utils.plotting.pictures import AxesArray, Picture, get_figure

GREEN, AMBER, BLUE, GREY = "0,158,115", "217,142,0", "56,150,220", "128,128,128"

# Text inherits the page's colour and backgrounds are translucent, so a card suits every theme.
_CARD_STYLE = "border-left:4px solid rgb({0});background-color:rgba({0},0.1);padding:8px 14px"
_BLOCK_STYLE = "margin:6px 0 0"


class Block(Protocol):
    """One part of a card's body."""

    @property
    def plain_text(self) -> str: ...

    def html(self) -> str: ...


@dataclass(frozen=True)
class Prose:
    """An author's text, with inline markup. A blank line starts a paragraph."""

    words: str

    @property
    def paragraphs(self) -> list[str]:
        return [collapse_whitespace(part) for part in re.split(r"\n\s*\n", self.words.strip())]

    @property
    def plain_text(self) -> str:
        return "\n".join(self.paragraphs)

    def html(self) -> str:
        return "".join(
            f'<div style="{_BLOCK_STYLE}">{render_inline_html(paragraph)}</div>'
            for paragraph in self.paragraphs
        )


class HintPrompt(Prose):
    """The instruction for requesting hints, which a page without a kernel omits."""


@dataclass(frozen=True)
class Code:
    """Preformatted text with no markup, such as a student's code or output."""

    text: str

    @property
    def plain_text(self) -> str:
        return "\n".join(f"    {line}".rstrip() for line in self.text.splitlines())

    def html(self) -> str:
        style = f"{CODE_STYLE};{_BLOCK_STYLE};padding:6px 10px;white-space:pre-wrap"
        return f'<pre style="{style}">{escape(self.text)}</pre>'


@dataclass(frozen=True)
class Image:
    """The attributes of an <img> element."""

    src: str
    alt: str
    width: int

    @property
    def plain_text(self) -> str:
        return f"Picture: {self.alt}"

    def html(self) -> str:
        tag = f'<img src="{self.src}" alt="{escape(self.alt)}" width="{self.width}">'
        return f'<div style="{_BLOCK_STYLE}">{tag}</div>'


def render_image(ax: Axes | AxesArray, alt: str) -> Image:
    """Render the figure that contains `ax` (one Axes or an array of them) as an embedded PNG."""
    png, metadata = Picture(get_figure(ax), alt)._repr_png_()
    return Image(f"data:image/png;base64,{b64encode(png).decode()}", **metadata)


@dataclass(frozen=True)
class Text:
    """One line of text with no markup, which is a link if it has a `url`."""

    plain_text: str
    url: str = ""

    def html(self) -> str:
        text = self._render_text()
        return f'<a href="{escape(self.url)}">{text}</a>' if self.url else text

    def _render_text(self) -> str:
        return escape(self.plain_text)


class Markup(Text):
    """One line of an author's text, with inline markup."""

    def _render_text(self) -> str:
        return render_inline_html(self.plain_text)


class Paragraph:
    """A paragraph of inline `parts`, of which each string becomes `Text`."""

    def __init__(self, *parts: Block | str) -> None:
        self.parts = _convert_to_blocks(parts)

    @property
    def plain_text(self) -> str:
        return "".join(part.plain_text for part in self.parts)

    def html(self) -> str:
        return f'<div style="{_BLOCK_STYLE}">{"".join(part.html() for part in self.parts)}</div>'


class Table:
    """Rows of inline cells, of which each string becomes `Text`. The first row is the header."""

    def __init__(self, rows: Iterable[Sequence[Block | str]]) -> None:
        self.rows = [_convert_to_blocks(row) for row in rows]

    @property
    def plain_text(self) -> str:
        rows = [[cell.plain_text for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths, strict=True)) for row in rows)
        return "\n".join(f"  {line}".rstrip() for line in lines)

    def html(self) -> str:
        header, *body = self.rows
        rows = _render_row(header, "th") + "".join(_render_row(row, "td") for row in body)
        return f'<table style="{_BLOCK_STYLE};font-size:100%;color:inherit">{rows}</table>'


def _convert_to_blocks(parts: Iterable[Block | str]) -> list[Block]:
    return [Text(part) if isinstance(part, str) else part for part in parts]


def _render_row(cells: Iterable[Block], tag: str) -> str:
    start_tag = f'<{tag} style="text-align:left;padding:2px 24px 2px 0">'
    content = "".join(f"{start_tag}{cell.html()}</{tag}>" for cell in cells)
    return f'<tr style="background-color:transparent">{content}</tr>'


class Card:
    """A heading above `blocks`, of which each string becomes `Prose`. `colour` is "R,G,B"."""

    def __init__(self, heading: str, *blocks: Block | str, colour: str = BLUE) -> None:
        self.heading, self.colour = heading, colour
        self.blocks = [Prose(block) if isinstance(block, str) else block for block in blocks]

    def add_notice(self, text: str) -> None:
        """Append `text`, which has no markup, unless it is empty."""
        if text:
            self.blocks.append(Paragraph(text))

    @property
    def message(self) -> str:
        """The heading and the blocks, as plain text."""
        return "\n".join([self.heading, *(block.plain_text for block in self.blocks)])

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        body = "".join(block.html() for block in self.blocks)
        # The classes stop MathJax from reading the text between two dollar signs as a formula.
        return (
            '<div class="rc-card tex2jax_ignore mathjax_ignore" '
            f'style="{_CARD_STYLE.format(self.colour)};max-width:720px;line-height:1.45">'
            f"<strong>{escape(self.heading)}</strong>{body}</div>"
        )
