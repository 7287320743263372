"""Synthetic tables with the formatting of real files. expected.json holds the correct results."""

import json
from pathlib import Path

import numpy as np
import pytest

from course_utils import read_table, report

FILES = Path(__file__).with_name("files")
EXPECTED = json.loads((FILES / "expected.json").read_text())
READABLE = {name: expected for name, expected in EXPECTED.items() if "refuse" not in expected}


@pytest.mark.parametrize(("name", "expected"), READABLE.items())
def test_file_gives_the_expected_fit(name, expected):
    pairs = read_table(FILES / name)[[expected["feature"], expected["target"]]].dropna()
    assert len(pairs) == expected["n"]
    weights = pytest.approx([expected["intercept"], expected["slope"]], rel=1e-8)
    assert np.polyfit(*pairs.to_numpy(float).T, 1)[::-1] == weights
    assert report(FILES / name, expected["target"], [expected["feature"]]).fit.weights == weights


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mixed-decimals.csv", r'"Length".*"\d+,\d+".*"\d+\.\d+".*decimal='),
        ("ragged.csv", "line 3: it has 4 fields where the header has 3.*ragged="),
        ("saved-web-page.csv", "a web page, not a table"),
    ],
)
def test_file_is_refused(name, message):
    with pytest.raises(ValueError, match=message):
        read_table(FILES / name)


def test_notes_are_printed_and_stored(capsys):
    notes = read_table(FILES / "unlabelled-total.csv").attrs["notes"]
    printed = capsys.readouterr().out
    assert any("line 14, which is the sum of the rows above" in note for note in notes)
    assert all(note in printed for note in notes)
    assert len(read_table(FILES / "unlabelled-total.csv", keep_totals=True)) == 13


ORDINARY = json.loads((FILES / "keep-the-data/expected.json").read_text())
AMBIGUITIES = {
    "thousands-dots.csv": ('"Umsatz", "12.500" on line 2.*decimal=', {"decimal": ","}),
    "gap-then-absent.csv": ("second table.*line 5.*missing=", {"missing": ["absent"]}),
    "ditto-marks.csv": ("quotation mark on line 3", None),
    "split-decimals.csv": ("line 2: it has 4 fields where the header has 3", None),
}


@pytest.mark.parametrize(("name", "expected"), ORDINARY.items())
def test_ordinary_table_keeps_its_data(name, expected):
    path, options = FILES / "keep-the-data" / name, {}
    if name in AMBIGUITIES:
        assert expected["may_ask"]
        message, options = AMBIGUITIES[name]
        with pytest.raises(ValueError, match=message):
            read_table(path)
    if options is not None:
        table = read_table(path, **options)
        if "rows" in expected:
            assert len(table) == expected["rows"]
        else:
            assert table[expected["column"]].tolist() == expected["values"]
