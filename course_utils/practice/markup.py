r"""Converts authors' inline markup to HTML: `code`, *emphasis*, **bold** and \(LaTeX\)."""

import re
from html import escape, unescape

lazy import math_core

CODE_STYLE = "background-color:rgba(128,128,128,0.15);color:inherit"
BACKSLASH_ADVICE = (
    "A backslash between double quotes starts an escape. Write LaTeX in a 'literal string' in "
    """TOML ('''three quotes''' if it has an apostrophe), or in an r"raw string" in Python."""
)

_MATH_FONTS = "'STIX Two Math','Cambria Math','Latin Modern Math','DejaVu Math TeX Gyre',math"
_FORMULA = r"\\\( [^`]+? \\\)"
_MARKUP = re.compile(
    rf"""
    ` (?P<code> [^`]+ ) `
    | (?P<formula> {_FORMULA} )
    | (?<![\w*]) (?P<asterisks> \*\*? ) (?=[^\s*])
      (?P<emphasised> (?: {_FORMULA} | [^*`] )++ )
      (?<=\S) (?P=asterisks) (?![\w*])
    """,
    re.VERBOSE,
)
# The result of reading the start of \beta, \frac, \rho, \theta or \nu as a string escape.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f]|[\t\n](?=[A-Za-z])")


def render_inline_html(text: str) -> str:
    """Return `text` as one line of HTML. Everything but the markup is escaped."""
    return _replace_markup(escape(collapse_whitespace(text), quote=False))


def validate_markup(text: str) -> None:
    """Raise ValueError if a formula is invalid. `text` must still have its original whitespace."""
    _replace_markup(escape(text, quote=False))


def collapse_whitespace(text: str) -> str:
    """Replace each run of whitespace by one space, and strip both ends."""
    return " ".join(text.split())


def _replace_markup(escaped_text: str) -> str:
    return _MARKUP.sub(_render_match, escaped_text)


def _render_match(match: re.Match[str]) -> str:
    if match["code"]:
        return f'<code style="{CODE_STYLE};padding:1px 4px">{match["code"]}</code>'
    if match["formula"]:
        return _render_formula(unescape(match["formula"]))
    tag = "em" if match["asterisks"] == "*" else "strong"
    return f"<{tag}>{_replace_markup(match['emphasised'])}</{tag}>"


def _render_formula(formula: str) -> str:
    """Convert `formula`, which includes its delimiters, to MathML."""
    if control := _CONTROL_CHARACTER.search(formula):
        raise ValueError(
            f"the formula {formula!r} contains the control character {control[0]!r}. "
            f"{BACKSLASH_ADVICE} Keep a formula on one line."
        )
    if re.search(r"(?<!\\)%", formula):
        raise ValueError(rf"in the formula {formula}, % starts a LaTeX comment. Write \%.")
    converter, latex = math_core.LatexToMathML(fancy_error=False), formula[2:-2]
    try:
        mathml = converter.convert_with_local_state(latex, displaystyle=False)
    except math_core.LatexError as error:
        raise ValueError(f"the formula {formula} is not valid LaTeX, at offset {error}") from None
    # Styles are inline, since a card has no style sheet. Chromium lets an accent touch its letter.
    mathml = re.sub(r"(?=>.</mo></mover>)", ' style="padding-bottom:0.12em"', mathml)
    attributes = f'alttext="{escape(latex)}" style="font-family:{_MATH_FONTS}"'
    return mathml.replace("<math>", f"<math {attributes}>", 1)
