"""Renders a lesson's Markdown as sanitised HTML, with MathML for its formulas.

As in JupyterLab, placeholders replace the formulas while the Markdown is parsed, so that their `_`,
`*` and `|` are not markup. The MathML goes in last, so the sanitiser need not allow any.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape, unescape

import mistune
import nh3
import pygments
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

_CODE_OR_FORMULA = re.compile(
    r"(?P<fence>`+|~~~).+?(?P=fence)"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|(?!\n\n)[^$\\`])+)\$"
    r"|\\.",
    re.DOTALL,
)
_PLACEHOLDER = re.compile("\ue000\\d+\ue001")  # delimited by private-use characters
_IMAGE_TAG = re.compile(r"""<img\b(?:"[^"]*"|'[^']*'|[^"'>])*>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")

_ALLOWED_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {
    "*": {"id"},
    "pre": {"class"},  # syntax highlighting
    "span": {"class"},
    "td": {"colspan", "rowspan", "style"},  # column alignment
    "th": {"colspan", "rowspan", "style"},
}
# An excerpt is repeated in the navigation, where it must have no link, image or ID.
_EXCERPT_SANITISER = nh3.Cleaner(tags=nh3.ALLOWED_TAGS - {"a", "img"}, attributes={})


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    html: Markup


def highlight_code(code: str, language: str = "python") -> Markup:
    """Return `code` as a <pre> element. An unknown `language` gets no highlighting."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    spans = pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
    return Markup(f'<pre class="code"><code>{spans}</code></pre>')


class MarkdownRenderer(mistune.HTMLRenderer):
    """Renders one page's Markdown cells, which share LaTeX macros and equation numbers.

    Parameters
    ----------
    resolve_url
        Maps a URL in the lesson to its URL on the site, or to None if it is not published.
    print_warning
        Reports a formula that cannot be converted. The page shows that formula's source.

    Attributes
    ----------
    headings
        Every heading rendered so far.
    introduction
        The first paragraph under the title, without its links.
    """

    def __init__(
        self, resolve_url: Callable[[str], str | None], print_warning: Callable[[str], None]
    ) -> None:
        super().__init__(escape=False, allow_harmful_protocols=True)  # `_sanitiser` does both
        self.headings: list[Heading] = []
        self.introduction = Markup()
        self._resolve_url, self._print_warning = resolve_url, print_warning
        self._formulas: dict[str, re.Match[str]] = {}  # by placeholder
        self._converted_formulas: dict[str, str] = {}
        self._convert_markdown = mistune.create_markdown(
            renderer=self, plugins=["table", "strikethrough", "url"]
        )
        self._latex_converter = LatexToMathML(
            macros={"mbox": r"\text{#1}"},
            allow_unreliable_rendering=True,  # \widetilde
            global_group=True,
            fancy_error=False,
        )
        self._sanitiser = nh3.Cleaner(
            attributes=_ALLOWED_ATTRIBUTES,
            attribute_filter=self._filter_attribute,
            filter_style_properties={"text-align"},
            url_schemes=nh3.ALLOWED_URL_SCHEMES | {"attachment", "data", "file"},
            link_rel=None,
        )

    def render_cell(self, source: str) -> Markup:
        """Return the HTML for the Markdown in `source`."""
        html = self._convert_markdown(_CODE_OR_FORMULA.sub(self._extract_formula, source))
        return self._insert_mathml(self._sanitiser.clean(str(html)))

    def _filter_attribute(self, _tag: str, name: str, value: str) -> str | None:
        value = self._restore_latex(value)  # MathML must not be inserted into an attribute
        return self._resolve_url(value) if name == "href" else value

    def _render_excerpt(self, html: str) -> Markup:
        return self._insert_mathml(_EXCERPT_SANITISER.clean(html))

    def _extract_text(self, html: str) -> str:
        return self._restore_latex(unescape(nh3.clean(html, tags=set())))

    def _extract_formula(self, match: re.Match[str]) -> str:
        if not (match["display"] or match["environment"] or match["inline"]):
            return match[0]
        placeholder = f"\ue000{len(self._formulas)}\ue001"
        self._formulas[placeholder] = match
        return placeholder

    def _restore_latex(self, text: str) -> str:
        def get_source(match: re.Match[str]) -> str:
            formula = self._formulas.get(match[0])
            return formula[0] if formula else ""

        return _PLACEHOLDER.sub(get_source, text)

    def _insert_mathml(self, html: str) -> Markup:
        def get_mathml(match: re.Match[str]) -> str:
            placeholder = match[0]
            # An excerpt repeats a formula, which must be numbered and reported only once.
            if placeholder in self._formulas and placeholder not in self._converted_formulas:
                formula = self._formulas[placeholder]
                self._converted_formulas[placeholder] = self._convert_formula(formula)
            return self._converted_formulas.get(placeholder, "")

        return Markup(_PLACEHOLDER.sub(get_mathml, html))

    def _convert_formula(self, formula: re.Match[str]) -> str:
        is_display = not formula["inline"]
        latex = formula["display"] or formula["environment"] or formula["inline"]
        try:
            mathml = self._latex_converter.convert_with_global_state(
                _adapt_latex(latex), displaystyle=is_display
            )
        except LatexError as error:
            self._print_warning(f"{formula[0]} is shown as text, as it did not convert: {error}")
            return escape(formula[0])
        return f'<span class="formula">{mathml}</span>' if is_display else mathml

    def _replace_image_tag(self, tag: re.Match[str]) -> str:
        attributes = {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(tag[0])}
        return self.image(attributes.get("alt", ""), attributes.get("src", ""))

    # mistune calls the remaining methods, which are named after its token types.

    def heading(self, text: str, level: int, **_attributes: object) -> str:
        anchor = self._extract_text(text).replace(" ", "-")  # JupyterLab's, so links still work
        while any(anchor == heading.anchor for heading in self.headings):
            anchor += "-"
        self.headings.append(Heading(level, anchor, self._render_excerpt(text)))
        return f'<h{level} id="{escape(anchor)}">{text}</h{level}>\n'

    def paragraph(self, text: str) -> str:
        if not self.introduction and self.headings and self.headings[-1].level == 1:
            self.introduction = self._render_excerpt(text)
        return super().paragraph(text)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        site_url = self._resolve_url(self._restore_latex(unescape(url)))
        alt_text = escape(self._extract_text(text))
        if not site_url:
            return alt_text
        if site_url.lower().startswith(("http:", "https:")):  # the page must load offline
            return f'<a href="{escape(site_url)}">{alt_text or escape(site_url)}</a>'
        return f'<img src="{escape(site_url)}" alt="{alt_text}">'

    def block_code(self, code: str, info: str | None = None) -> str:
        return str(highlight_code(self._restore_latex(code), (info or "text").split(" ")[0]))

    def inline_html(self, html: str) -> str:
        return _IMAGE_TAG.sub(self._replace_image_tag, html)

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"


def _adapt_latex(latex: str) -> str:
    """Rewrite two constructs that JupyterLab accepts and math-core does not."""
    latex = re.sub(r"\\(begin|end)\{split\}", r"\\\1{aligned}", latex)
    has_equation_environment = re.search(r"\\begin\{(equation|align|gather|multline)\*?\}", latex)
    if r"\tag" in latex and not has_equation_environment:
        return f"\\begin{{equation}}{latex}\n\\end{{equation}}"
    return latex
