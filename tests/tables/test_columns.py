"""Each column is parsed on its own evidence, kept as text, or reported as ambiguous."""

import numpy as np
import pandas as pd
import pytest

from course_utils.tables.columns import parse_series
from course_utils.tables.options import ReadOptions
from course_utils.tables.reader import load_table


@pytest.fixture
def read_column(read_contents):
    def read_cells(cells, sep=",", **options):
        table = pd.DataFrame({"name": [f"r{i}" for i in range(len(cells))], "b": cells})
        return read_contents(table.to_csv(index=False, sep=sep), **options)

    return read_cells


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["74 bhp", "103.5 bhp", "0"], [74, 103.5, 0], "bhp"),
        (["153.6 m2", "80 m2"], [153.6, 80], "m2"),
        (["5.1 l/100km", "7 l/100km"], [5.1, 7], "l/100km"),
        (["1 year", "2 years", "9 years"], [1, 2, 9], "years"),
        (["$70/mo", "$1,200/mo"], [70, 1200], "$/mo"),
        (["%12.5", "%8"], [12.5, 8], "%"),
        (["$5", "7", "$ -"], [5, 7, 0], "$"),
        (["１２３", "４５．５", "－７"], [123, 45.5, -7], None),
        (["250.00-", "300.00"], [-250, 300], None),
        (["5h 45m", "2h", "30m"], [5.75, 2, 0.5], "h"),
        (["1:30:00", "26:00:36"], [1.5, 26.01], "h"),
        (["12:30 am", "2:15 PM"], [0.5, 14.25], "h"),
        (["3:45", "47:30"], [3.75, 47.5], "h or min"),
    ],
)
def test_numbers_and_units_are_parsed(read_column, cells, expected, unit):
    table = read_column(cells)
    assert table["b"].tolist() == pytest.approx(expected)
    assert table.attrs["units"].get("b") == unit


@pytest.mark.parametrize(
    "cells",
    [
        ["12 kg", "300 g", "14 kg"],
        ["5 m2", "6 m3", "7 m2"],
        ["80", "81", "82 approx"],
        ["59:12", "1:02:10"],
        ["1st", "2nd", "3rd", "3rd"],
        ["50-", "55-"],
        ["1. Married", "2. Married"],
        ["01.2024", "11.2024"],
        ["1/4", "3/4"],
        ["2009-10", "2010-11"],
        ["1234-56", "7890-34"],
    ],
)
def test_text_is_kept_as_written(read_column, cells):
    assert read_column(cells)["b"].tolist() == cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["15-Mar-70", "1-Jan-68", "2-Feb-69"], ["1970-03-15", "2068-01-01", "1969-02-02"]),
        (["15/03/70", "01/01/68"], ["1970-03-15", "2068-01-01"]),
        (["99/03/15", "01/04/20"], ["1999-03-15", "2001-04-20"]),
        (["11/23/05 2:30 pm", "12/1/05 12:05 AM"], ["2005-11-23 14:30", "2005-12-01 00:05"]),
        (["March 3rd, 2021", "Sep 2020"], ["2021-03-03", "2020-09-01"]),
        (["1987 Jan", "1987 Feb"], ["1987-01-01", "1987-02-01"]),
        (["2024年3月1日", "２０２４/３/２ 9:05"], ["2024-03-01", "2024-03-02 09:05"]),
        (
            ["2024-03-01T12:00+02:00", "2024-03-01 12:00 UTC"],
            ["2024-03-01 10:00Z", "2024-03-01 12:00Z"],
        ),
    ],
)
def test_dates_are_parsed(read_column, cells, expected):
    assert read_column(cells)["b"].tolist() == list(map(pd.Timestamp, expected))


def test_two_digit_year_may_come_first(read_column):
    cells = ["23/11/05", "24/01/17"]
    with pytest.raises(ValueError, match='2005-11-23 or 2023-11-05.*"dmy" or date_order="ymd"'):
        read_column(cells)
    assert read_column(cells, date_order="ymd")["b"].dt.year.tolist() == [2023, 2024]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;1.250\n2,25;950\n", [1250, 950]),
        ("a;b\n1,5;1.25\n2,25;1.125\n", [1.25, 1.125]),
        ("a\tb\nx\t1.250\ny\t2.500\n", None),
        ("a b\nx 1.250\ny 2.500\n", [1.25, 2.5]),
        ("a;b\nx;$ 450.000\ny;$ 380.000\n", None),
        ("a\tb\nx\t$450,000\ny\t$380,000\n", [450_000, 380_000]),
        ("a\tb\nx\t1,380,000\ny\t450,000\nz\t620,000\n", [1_380_000, 450_000, 620_000]),
        ("a;b\n12,5;1.025\n13,1;1.150\n11,9;0.998\n", [1.025, 1.15, 0.998]),
        ('a,b\n"2,5","45,000"\n3,"38,500"\n', [45000, 38500]),
        ("a;b\n2,5;45.000\n3;950\n", None),
        ("a;b\n10.2024;12.500\n11.2024;950\n", None),
        ('a,b\nx,"45,000"\ny,"38,500"\nz,"22,5"\n', None),
    ],
)
def test_decimal_mark_is_inferred_or_ambiguous(read_contents, text, expected):
    if expected is None:
        with pytest.raises(ValueError, match='"b".*decimal='):
            read_contents(text)
    else:
        assert read_contents(text)["b"].tolist() == expected


def test_ambiguous_column_does_not_block_the_others(tmp_path):
    (tmp_path / "t.csv").write_text("day,x\n01/02/2024,5\n03/04/2024,7\n")
    table = load_table(tmp_path / "t.csv", ReadOptions())
    assert table.to_dict("list") == {"day": ["01/02/2024", "03/04/2024"], "x": [5, 7]}
    assert "date_order=" in parse_series(table["day"], table.attrs).ambiguity


def test_na_is_text_in_a_text_column_and_missing_in_a_numeric_one(read_contents):
    table = read_contents("alley,front\nNA,65\nPaved,NA\nNA,80\n")
    assert table["alley"].tolist() == ["NA", "Paved", "NA"]
    assert table["front"].isna().tolist() == [False, True, False]


def test_missing_code_matches_its_value_only(read_column):
    table = read_column(["9", "9.0", "9,000", "19.5"], missing=["9"])
    np.testing.assert_array_equal(table["b"], [np.nan, np.nan, 9000, 19.5])


def test_readable_cells_of_a_text_column_keep_the_files_decimal_mark(read_contents):
    table = read_contents("a;b\n1,5;1.250\n2,5;approx 80\n3,5;950\n")
    parsed = parse_series(table["b"], table.attrs)
    np.testing.assert_array_equal(parsed.values, [1250, np.nan, 950])
    assert parsed.unreadable.tolist() == [False, True, False]
    assert '"approx 80" on line 3' in table.attrs["unreadable"]["b"]
