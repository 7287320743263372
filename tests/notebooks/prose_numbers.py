"""Checks that each number in a lesson's prose appears in an output of the same section."""

import json
import re
from decimal import Decimal
from typing import NamedTuple

from regression_course.publish.execution import describe_cell
from tests.notebooks.markup import SECTION_SEPARATOR, Page, parse_markdown

_NUMBER = re.compile(
    r"""(?<![A-Za-z_\d.])
    (?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)
    (?:\.?e(?P<e>[-+]?\d+)|\ *×\ *10\^(?P<power>-?\d+))?
    (?P<percent>\ ?%|\ per\ ?cent\b)?""",
    re.VERBOSE,
)
_NORMALISATIONS = [
    (r"https?://\S+", " "),
    (r"−", "-"),
    (r"\\times", "×"),
    (r"\\%", "%"),
    (r"(?<=\d)\\,(?=\d{3})", ","),
    (r"\\(?:hat|bar|mathbf|text|mathrm)\b|\\[,;! ]", " "),
    (r"\\[A-Za-z]+", " = "),  # After \approx or \le, as after =, a minus is a sign.
    (r"\}\{", " = "),
    (r"\\?\$|[{}]", ""),
]


class Number(NamedTuple):
    text: str
    magnitude: Decimal  # It keeps its printed precision. 75.9% is 0.759.
    signs: frozenset[int]
    is_percentage: bool

    @property
    def needs_support(self):
        return self.is_percentage or self.magnitude.as_tuple().exponent < 0 or self.magnitude > 100

    def is_supported_by(self, printed):
        """Return True if rounding the printed number can give this one."""
        exponent = self.magnitude.as_tuple().exponent
        return (
            printed.magnitude.as_tuple().exponent <= exponent
            and abs(printed.magnitude - self.magnitude) <= Decimal(5).scaleb(exponent - 1)
            and bool(self.signs & printed.signs or not self.magnitude)
        )

    def matches_exemption(self, exemption):
        return any(
            (self.magnitude, self.is_percentage) == (exempt.magnitude, exempt.is_percentage)
            for exempt in parse_numbers(str(exemption))
        )


def parse_numbers(text):
    for pattern, replacement in _NORMALISATIONS:
        text = re.sub(pattern, replacement, text)
    for match in _NUMBER.finditer(text):
        percent = bool(match["percent"])
        exponent = int(match["e"] or match["power"] or 0) - (2 if percent else 0)
        magnitude = Decimal(f"{match['digits'].replace(',', '')}e{exponent}")
        signs = _infer_signs(text[: match.start()].rpartition("\n")[2], text[match.end() :])
        yield Number(
            f"-{match[0]}" if signs == {-1} else match[0], magnitude, frozenset(signs), percent
        )


def _infer_signs(before, after):
    if re.search(r"\w-$|%-$", before):
        # A range or a hyphen, unless it is the unspaced formula 1.5-0.2x.
        return {-1} if re.match(r"[xw]\b", after) else {1}
    if re.search(r"[\w)] +- +$", before):
        # In 1 - 0.76 the number may be either, but in 1 - 0.76 x it is a negative weight.
        return {-1} if re.match(r" *[a-z](?:\b|_)", after) else {-1, 1}
    return {-1} if re.search(r"- *$", before) else {1}


def get_output_texts(cell):
    """Yield a cell's text outputs, except alt text and quizzes, which are not computed."""
    if "practice.quiz(" in cell.source:
        return
    for output in cell.outputs:
        data = output.get("data", {})
        if output.output_type == "stream":
            yield output.text
        elif "text/html" in data:
            yield Page(data["text/html"]).text
        elif "text/markdown" in data:
            yield parse_markdown(data["text/markdown"]).text
        elif not re.search(r"<(Explorer|Picture|3D scene|Figure)\b", data.get("text/plain", "")):
            yield data.get("text/plain", "")


def find_unsupported_numbers(notebook):
    """Return a message for each unsupported number and each stale exemption."""
    messages, sections = [], [([], [])]
    for index, cell in enumerate(notebook.cells):
        cell_name, cell_numbers = describe_cell(notebook, index), []
        exemptions = cell.metadata.get("course", {}).get("not_results", [])
        if cell.cell_type == "code":
            sections[-1][1].extend(
                n for text in get_output_texts(cell) for n in parse_numbers(text)
            )
        elif cell.cell_type == "markdown":
            for part, text in enumerate(parse_markdown(cell.source).text.split(SECTION_SEPARATOR)):
                if part:
                    sections.append(([], []))
                for number in parse_numbers(text):
                    if number.needs_support:
                        cell_numbers.append(number)
                        if not any(map(number.matches_exemption, exemptions)):
                            sections[-1][0].append((cell_name, number))
        messages += [
            f'{cell_name}: remove "{exemption}" from not_results. No number that needs it is here.'
            for exemption in exemptions
            if not any(number.matches_exemption(exemption) for number in cell_numbers)
        ]
    for claims, printed in sections:
        messages += [
            _format_message(cell_name, number, printed)
            for cell_name, number in claims
            if not any(map(number.is_supported_by, printed))
        ]
    return list(dict.fromkeys(messages))


def _format_message(cell_name, number, printed):
    nearest = min(printed, key=lambda other: abs(other.magnitude - number.magnitude), default=None)
    exemption = json.dumps({"course": {"not_results": [number.text]}}, ensure_ascii=False)
    return (
        f"{cell_name}: no output of this section shows {number.text}"
        + (f" (the nearest is {nearest.text})" if nearest else "")
        + f". Correct it or print it. If it is not a result, add {exemption} as cell metadata."
    )
