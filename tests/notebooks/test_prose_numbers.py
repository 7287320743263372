"""The check of the numbers in prose, on small notebooks."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.notebooks.prose_numbers import find_unsupported_numbers


def make_prose_cell(source, *not_results):
    return new_markdown_cell(source, metadata={"course": {"not_results": list(not_results)}})


def make_stream_cell(text):
    return new_code_cell(outputs=[new_output("stream", text=text)])


def make_display_cell(data, source=""):
    return new_code_cell(source, outputs=[new_output("display_data", data)])


def check_cells(*cells):
    return find_unsupported_numbers(new_notebook(cells=list(cells)))


@pytest.mark.parametrize(
    ("source", "supporting_output", "other_output"),
    [
        ("R² is 0.759.", "0.759", "0.758"),
        ("75.9%", "0.759", "75.9"),
        ("76%", "0.759", "0.754"),
        ("76 per cent", "75.9%", "75%"),
        ("0.76", "76%", "76"),
        ("0.760", "0.7601", "0.76"),
        ("−5,781 g", "-5780.8", "5780.8"),
        ("5781", "5,781", "−5,781"),
        ("**−0.5**", "[-0.5  2. ]", "0.5"),
        ("4653", "[4653.]", "4650"),
        ("101 rows", "101", "x101"),
        (r"\$53,320 or \$9", "$53,320", "$53,321"),
        (r"−\$43,581", "-43580.74", "43580.74"),
        (r"$r \approx0.87$", "0.871", "0.88"),
        (r"$r \approx -0.87$", "-0.871", "0.871"),
        (r"$$\frac{1}{342}$$", "342", "1342"),
        (r"$20{,}640$", "20640", "640"),
        (r"$76\%$", "0.76", "76"),
        (r"$\hat y = 40 - 0.158\,x$", "ŷ = 40 − 0.158 x", "0.158"),
        (r"$40-0.158x$", "-0.158", "0.158"),
        (r"$\hat y = 40 + 0.158 x$", "0.158", "ŷ = 40 − 0.158 x"),
        ("$1 - 0.759$", "0.759", "0.241"),
        (r"$1.2 \times 10^{5}$", "1.23e+05", "1.2"),
        ("from 90-231 mm", "231", "-231"),
        ("- 0.5 in a list", "0.5", "-0.5"),
        ("| a |\n| - |\n| 0.5 |", "0.5", "0.6"),
        ("`0.25`", "0.25", "0.35"),
        ("### A heading with 342 birds", "342", "344"),
    ],
)
def test_a_number_needs_an_output_of_its_precision_and_sign(
    source, supporting_output, other_output
):
    assert not check_cells(make_prose_cell(source), make_stream_cell(supporting_output))
    assert len(check_cells(make_prose_cell(source), make_stream_cell(other_output))) == 1


@pytest.mark.parametrize(
    "source",
    [
        "Ten birds, 100 tries and degree 15.",
        "[Lesson 08](08-uncertainty.ipynb#A-95%-interval) and <https://example.org/3.11/2024>",
        "`x200`, `np.float128` and `sqft_living150`",
    ],
)
def test_small_integers_urls_and_identifiers_need_no_output(source):
    assert not check_cells(make_prose_cell(source))


def test_only_the_same_section_counts():
    assert not check_cells(
        make_prose_cell("## A"), make_stream_cell("0.5"), make_prose_cell("### B\n0.5")
    )
    assert not check_cells(make_stream_cell("0.5"), make_prose_cell("0.5\n\n## B"))
    assert not check_cells(make_stream_cell("0.5"), make_prose_cell("```\n# a comment\n```\n0.5"))
    assert check_cells(make_stream_cell("0.5"), make_prose_cell("## B\n0.5"))
    assert check_cells(make_prose_cell("0.5\n\n## B"), make_stream_cell("0.5"))


def test_tables_are_evidence_but_their_markup_is_not():
    table = make_display_cell(
        {"text/html": '<style>a {top: 0.7em}</style><td width="300">1</td><td>0.5'}
    )
    assert not check_cells(table, make_prose_cell("0.5"))
    assert len(check_cells(table, make_prose_cell("0.7, 300 and 10.5"))) == 3


@pytest.mark.parametrize("kind", ["Explorer", "Picture", "3D scene"])
def test_alt_text_is_not_evidence(kind):
    assert check_cells(
        make_display_cell({"text/plain": f"<{kind}: A slope of 0.5.>"}), make_prose_cell("0.5")
    )


def test_a_quiz_is_not_evidence():
    assert check_cells(
        make_display_cell({"text/html": "0.5"}, 'practice.quiz("01")'), make_prose_cell("0.5")
    )


def test_an_exemption_covers_its_own_cell_only():
    assert not check_cells(make_prose_cell("In 1990, 95% of 1,000", "1990", "95%", "1000"))
    assert len(check_cells(make_prose_cell("1990", "1990"), make_prose_cell("1990"))) == 1


def test_a_stale_exemption_fails():
    (message,) = check_cells(make_prose_cell("Long ago", "1990"))
    assert 'remove "1990"' in message


def test_message_names_the_cell_the_nearest_output_and_the_remedy():
    (message,) = check_cells(make_stream_cell("7 and 42%"), make_prose_cell("It supplies 41%."))
    for part in 'cell 2 ("It supplies', "nearest is 42%", '{"not_results": ["41%"]}':
        assert part in message
