"""Extracts the visible text, headings and links from Markdown and HTML."""

import html
import re
from html.parser import HTMLParser
from pathlib import Path

import mistune

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SECTION_SEPARATOR = "\f"

_CODE_OR_MATHS = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\.|(?P<maths>\$\$.+?\$\$|\$(?:\\.|(?!\n\n)[^$\\])+\$)", re.DOTALL
)
_INLINE_TAGS = {"a", "b", "code", "em", "i", "span", "strong"}
_HEADING_TAGS = {f"h{level}" for level in range(1, 7)}


class Page(HTMLParser):
    """`text` has SECTION_SEPARATOR before each heading of the first two levels."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.headings, self.links, self.ids = "", [], [], []
        self._in_heading = self._is_hidden = False
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self.ids += [value for name, value in attrs if name == "id"]
        self._is_hidden = tag in ("script", "style")
        if tag in _HEADING_TAGS:
            self._in_heading = True
            self.headings.append("")
        if tag not in _INLINE_TAGS:
            self.text += SECTION_SEPARATOR if tag in ("h1", "h2") else "\n"

    def handle_endtag(self, tag):
        self._is_hidden = False
        self._in_heading &= tag not in _HEADING_TAGS
        if tag not in _INLINE_TAGS:
            self.text += "\n"

    def handle_data(self, data):
        if not self._is_hidden:
            self.text += data
        if self._in_heading:
            self.headings[-1] += data


def parse_markdown(source):
    """Return a Page. As in JupyterLab, maths is extracted first, so _ and * are not emphasis."""
    formulas = []

    def extract_formula(match):
        if not match["maths"]:
            return match[0]
        formulas.append(html.escape(match["maths"]))
        return f"@@{len(formulas) - 1}@@"

    markup = mistune.html(_CODE_OR_MATHS.sub(extract_formula, source))
    return Page(re.sub(r"@@(\d+)@@", lambda match: formulas[int(match[1])], markup))
