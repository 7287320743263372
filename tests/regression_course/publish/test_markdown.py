"""Markdown and LaTeX on the website."""

import re

import pytest
from bs4 import BeautifulSoup

from regression_course.publish.execution import read_lesson
from regression_course.publish.site.markdown import MarkdownRenderer
from tests.notebooks.links import find_anchors
from tests.notebooks.markup import LESSONS
from tests.regression_course.publish.sample_lessons import HTML_INJECTION

pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning")


def create_renderer(resolve_url=str, print_warning=pytest.fail):
    return MarkdownRenderer(resolve_url, print_warning)


def render_markdown(*sources, **options):
    html = "".join(map(create_renderer(**options).render_cell, sources))
    return BeautifulSoup(html, "html.parser")


def test_formula_is_not_parsed_as_markdown():
    page = render_markdown("| a | b |\n|-|-|\n| $|a_1 * b_2 * c|$ | $x < y$ |\n\n$$\\frac{a}{b}$$")
    assert [cell.math.text for cell in page.select("td")] == ["|a1∗b2∗c|", "x<y"]
    assert page.select_one("math[display=block] mfrac").text == "ab"


def test_bold_symbols_are_bold_and_capital_phi_is_upright():
    page = render_markdown(r"$\mathbf{1} + 1 + \boldsymbol{\beta} + \Phi$")
    bold_one = "\N{MATHEMATICAL BOLD DIGIT ONE}"
    assert page.math.text == f"{bold_one}+1+\N{MATHEMATICAL BOLD ITALIC SMALL BETA}+Φ"
    assert page.find("mi", string="Φ")["mathvariant"] == "normal"


@pytest.mark.parametrize(
    "source",
    [
        r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$",
        r"$$\begin{split} a &= b \\ c &= d \end{split}$$",
        r"\begin{align*} a &= b \\ c &= d \end{align*}",
    ],
)
def test_aligned_equations_are_a_table(source):
    rows = render_markdown(source).select("mtr")
    cell_texts = [[cell.text for cell in row.select("mtd") if cell.text] for row in rows]
    assert cell_texts == [["a", "=b"], ["c", "=d"]]


@pytest.mark.parametrize(
    "source, expected_text",
    [
        (r"$$a \tag{2}$$", "a(2)"),
        (r"\begin{equation} a \tag{2} \end{equation}", "a(2)"),
        (r"$\mbox{mass}$", "mass"),
    ],
)
def test_tag_and_mbox_are_converted(source, expected_text):
    assert render_markdown(source).math.text == expected_text


def test_macro_applies_to_later_cells():
    page = render_markdown(r"$\newcommand{\cost}{J(w)}$", r"$\cost$")
    assert page.select("math")[-1].text == "J(w)"


def test_dollar_signs_in_code_or_escaped_are_text():
    page = render_markdown("\\$5 and \\$6, `$a$`\n\n```sh\necho $a $b\n```\n\n    echo $c_ $d")
    assert [block.text for block in page.select("p, pre")] == [
        "$5 and $6, $a$",
        "echo $a $b",
        "echo $c_ $d",
    ]


def test_invalid_formula_is_shown_as_text_and_reported_once():
    warnings = []
    page = render_markdown("# $x<_$ and $y$", print_warning=warnings.append)
    assert page.h1.text == "$x<_$ and y"
    [warning] = warnings
    assert warning.startswith("$x<_$ is shown as text")


def test_safe_html_is_kept():
    page = render_markdown(
        '<details><summary>Why?</summary>\n\n*So* H<sub>2</sub>\n\n</details><a id="x">'
    )
    assert len(page.select("details > summary, details em, details sub, a#x")) == 4


def test_column_alignment_and_syntax_highlighting_are_kept():
    page = render_markdown("| a |\n| -: |\n| 1 |\n\n```python\nimport x\n```\n\n```nosuch\ny\n```")
    assert page.td["style"] == "text-align:right"
    assert page.select_one("pre.code .kn").text == "import"
    assert page.select("pre.code")[1].text == "y"


@pytest.mark.parametrize(
    "source",
    [
        HTML_INJECTION,
        f"# {HTML_INJECTION}",
        f"so {HTML_INJECTION}",
        f"$\\text{{{HTML_INJECTION}}}$",
        f"```\n{HTML_INJECTION}\n```",
        f"![{HTML_INJECTION}](a.png)",
        '![$" onerror="x$](a.png) [a]($"onclick="x$)',
        '<b onclick="x" style="y">bold</b> <a id="$x$" onclick="x">',
        "&lt;script&gt;x&lt;/script&gt; $\\href{javascript:x}{y}$",
        '[a](javascript:x) <a href="javascript:x">b</a> &#xe000;7&#xe001;',
    ],
)
def test_markdown_cannot_produce_a_script(source):
    for element in render_markdown(source, print_warning=print).find_all():
        assert element.name != "script"
        assert [name for name in element.attrs if name.startswith(("on", "style"))] == []
        assert element.name == "a" or "href" not in element.attrs
        assert not element.get("href", "").startswith("javascript:")


def test_formula_in_an_attribute_stays_latex():
    page = render_markdown('![$x^2$](a.png) <a id="$y$">a</a>')
    assert (page.img["alt"], page.a["id"], page.math) == ("$x^2$", "$y$", None)


@pytest.mark.parametrize(
    "source",
    ["[a](x.ipynb)", '<a href="x.ipynb">a</a>', "![a](x.png)", '<img src="x.png" alt="a">'],
)
def test_unresolved_link_or_image_is_text(source):
    page = render_markdown(source, resolve_url=lambda url: None)
    assert page.text.strip() == "a" and page.select("[href], img") == []


@pytest.mark.parametrize(
    "template", ["![a]({})", '<img src="{}" alt="a">', "<IMG alt='a' width=9 SRC={}>"]
)
def test_remote_image_becomes_a_link(template):
    page = render_markdown(template.format("https://example.org/a.png"))
    assert (page.a["href"], page.a.text, page.img) == ("https://example.org/a.png", "a", None)


def test_introduction_and_headings_are_collected_without_links_or_ids():
    renderer = create_renderer()
    renderer.render_cell('Preface\n\n# Title\n\n[*One*](a) <b id="b">$x$</b>\n\nTwo\n\n## [A](a) b')
    renderer.render_cell("## A b")
    assert renderer.introduction == "<em>One</em> <b><math><mi>x</mi></math></b>"
    assert [(heading.anchor, heading.html) for heading in renderer.headings] == [
        ("Title", "Title"),
        ("A-b", "A b"),
        ("A-b-", "A b"),
    ]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson_formulas_convert_and_headings_keep_their_anchors(path):
    cells = read_lesson(path).cells
    page = render_markdown(*(cell.source for cell in cells if cell.cell_type == "markdown"))
    assert [formula.text for formula in page.select("math") if "\\" in formula.text] == []
    expected_ids = {anchor for anchor in find_anchors(path) if not anchor.startswith("cell-id=")}
    assert expected_ids <= {element["id"] for element in page.select("[id]")}
    for element in page.select("code"):
        element.decompose()
    assert re.findall(r"\\[a-z]+", page.text) == []
