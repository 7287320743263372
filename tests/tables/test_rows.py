"""A row is dropped, or the header moved, only on evidence that is unlikely to be chance."""

import numpy as np
import pandas as pd
import pytest

from course_utils import report
from course_utils.tables.line_numbers import get_line_numbers

SHOPS = "shop,area,sales\nAsh,58.2,1240\nBay,91.7,1643\nCove,117.4,2905\nDell,176.1,3911\n"
SHOPS += "Elm,208.9,4787\nFen,44.3,1002\n"  # sums: 696.6 and 15488


@pytest.mark.parametrize(
    "ending",
    [
        "Total,696.6,15488",
        ",696.6,15488",
        "Whole chain,696.6,15488",
        "All shops,,15488",
        "Average,116.1,2581.3",
        "Total,696.6,15488\nAverage,116.1,2581.3",
        "Mean,116.1,2581\nMin,44.3,1002\nMax,208.9,4787",
        "Chain total,696.6,15488\nChain mean,116.1,2581.3",
        "Average,116.1,2581.3\nHighest,208.9,4787\nLowest,44.3,1002",
        "\n1. Figures are rounded.,,\n2. Provisional,,",
        "Source: our tills,,",
        "\nFigures were taken from the tills in May,,",
        "Exported:,2024-01-03",
        "(6 rows)",
    ],
)
def test_summary_or_footnote_is_left_out(read_contents, ending):
    assert read_contents(SHOPS + ending)["sales"].tolist() == [1240, 1643, 2905, 3911, 4787, 1002]


@pytest.mark.parametrize(
    ("ending", "is_doubtful"),
    [
        ("Total,150.0,3000", True),
        ("Average,80.0,2000", True),
        ("Gap,100.0,15488", True),
        ("Max,208.9,4787", True),
        ("\nGorse: Part Two,,", True),
        ("Max,100.0,2000", False),
        ("Notes on a Scandal,,", False),
        ("(500) Days of Summer,,", False),
        ("Total Wines,238.0,4300", False),
    ],
)
def test_row_in_doubt_is_kept(read_contents, ending, is_doubtful):
    table = read_contents(SHOPS + ending)
    assert len(table) == 7
    expected = [8 + ending.count("\n")] if is_doubtful else []
    assert [line for line, _ in table.attrs["doubtful_rows"]] == expected


def test_rows_after_a_summary_are_in_doubt(read_contents):
    table = read_contents(SHOPS + "Sum,696.6,15488\nRange,164.6,3785")
    assert table["shop"].tolist()[-2:] == ["Fen", "Range"]
    assert [line for line, _ in table.attrs["doubtful_rows"]] == [9]


def test_stale_total_raises_in_read_table_and_is_a_finding_in_the_report(read_contents, tmp_path):
    with pytest.raises(ValueError, match="Line 8 is labelled.*skip_lines"):
        read_contents(SHOPS + "Total,652.3,14486")
    (finding,) = [f for f in report(tmp_path / "t.csv", "sales").findings if "row" in f.kind]
    assert (finding.kind, "skip_lines=[8]" in finding.advice) == ("doubtful row", True)


def test_proportional_columns_count_once(read_contents):
    masses = [1203.7, 2871.2, 950.4, 4410.9, 3333.1]
    table = read_contents(
        "g,kg\n" + "".join(f"{m:.1f},{m / 1000:.4f}\n" for m in [*masses, sum(masses)])
    )
    assert len(table) == 6


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Average", "Max", "all fine", "N", ""])
def test_labelled_rows_of_ratings_are_kept(read_contents, label):
    rng = np.random.default_rng(0)
    for _ in range(60):
        row_count = rng.integers(4, 12)
        ratings = rng.integers(1, 6, (row_count, rng.choice([2, 3, 15])))
        table = pd.DataFrame(ratings).add_prefix("q")
        table.insert(0, "name", [*(f"p{i}" for i in range(row_count - 1)), label])
        assert len(read_contents(table.to_csv(index=False))) == row_count


def test_category_called_average_is_not_a_subtotal(read_contents):
    rng = np.random.default_rng(1)
    for _ in range(30):
        table = pd.DataFrame(rng.integers(1, 6, (30, 6))).add_prefix("q")
        table["grade"] = np.tile(np.repeat(["Poor", "Average", "Good"], 5), 2)
        assert len(read_contents(table.to_csv(index=False))) == 30


@pytest.mark.parametrize(
    ("text", "names", "row_count"),
    [
        ("Pupil,1,2,3\nAnn,7,5,9\nBob,4,8,6\n", ["Pupil", "1", "2", "3"], 2),
        ("Town,1/22/20,1/23/20\nAyr,7,5\nRye,4,8\n", ["Town", "1/22/20", "1/23/20"], 2),
        ("town,2019 sales\nAyr,7\nRye,4\nEly,5\n", ["town", "2019 sales"], 3),
        ("town,2020\nAyr,1750\nRye,2400\nEly,1320\n", ["town", "2020"], 3),
        ("sample,Na\nA1,7\nA2,4\n", ["sample", "Na"], 2),
        (",0,1\n0,0.5,0.7\n1,0.1,0.2\n", ["Column 1", "0", "1"], 2),
        ("# of rooms,price\nstudio,250\n2,300\n3,400\n", ["# of rooms", "price"], 3),
        ("grade,age\nK,\n1,7\n2,8\n", ["grade", "age"], 3),
        ("year,pay\n,GBP\n2001,7\n2002,8\n", ["year", "pay"], 2),
        ("nm,400,450,500\nA,0.1,0.3,0.5\nB,0.2,0.4,0.9\n", ["nm", "400", "450", "500"], 2),
        ("name,a,b,c\nAnn,absent,ill,late\nBob,1,2,7\nCy,3,5,4\n", ["name", "a", "b", "c"], 3),
        ("name\t\tage\nAnn\t\t19\nBartholomew\t21\nCy\t\t20\n", ["name", "age"], 3),
        ("land,x\nAruba,24.1\nChad,6.8\n,\n,\n,\nSource: synthetic,\n", ["land", "x"], 2),
        (
            "sex,died,lived,All\nf,81,233,314\nm,468,109,577\nAll,549,342,891\n",
            ["sex", "died", "lived", "All"],
            2,
        ),
        ("lat,lon,zone\n52.5,13.4,GMT\n\nday,mm\n2024-01-01,3\n2024-01-02,4\n", ["day", "mm"], 2),
        ("# x y\n1 2.5\n2 3.5\n", ["x", "y"], 2),
        ("#x,y\n1,2.5\n2,3.5\n", ["x", "y"], 2),
        ("Site,Oslo\nHeight,94\n\nyear,mm\n2001,5.2\n2002,6.1\n2003,4\n", ["year", "mm"], 3),
        (
            ",Pre,,Post,\nname,a,b,a,b\nAnn,1,2,3,4\n",
            ["name", "Pre a", "Pre b", "Post a", "Post b"],
            1,
        ),
        ("name,a,b\nAnn,absent,ill\nBob,1,2\nCy,3,5\n", ["name", "a", "b"], 3),
        ("name,start\nAnn,08:30\nBob,09:15\n", ["name", "start"], 2),
        ("name,town\nAnn,Ayr\nBob,Rye\n", ["name", "town"], 2),
        ("Ann,2019,2020\nBob,2015,2018\nCy,2001,2011\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("Ann,1:02:10\nBob,0:59:12\n", ["Column 1", "Column 2"], 2),
        ("1,2,3\n4,5,6\n", ["Column 1", "Column 2", "Column 3"], 2),
        ('id,note\n1,"one\ntwo, three"\n2,four\n', ["id", "note"], 2),
        ("address,town\n12 High St,Ayr\n4 Mill Lane,Rye\n", ["address", "town"], 2),
    ],
)
def test_header_is_found(read_contents, text, names, row_count):
    table = read_contents(text)
    assert (list(table.columns), len(table)) == (names, row_count)


def test_unnamed_last_column_can_be_confirmed(read_contents):
    text = "a,b,\n1,2,3\n4,5,\n7,8,9\n"
    with pytest.raises(ValueError, match='line 2.*ragged="pad" if the last column has no name'):
        read_contents(text)
    assert read_contents(text, ragged="pad")["Column 3"].dropna().tolist() == [3, 9]
    assert read_contents("a,b,\n1,2,check\n4,5,\n").shape == (2, 3)


def test_line_numbers_are_invalidated_by_reordering(read_contents):
    table = read_contents('Title\nname,x\nAnn,3\n\n"Bob\nLee",1\nCy,2\n')
    assert table.index.tolist() == [0, 1, 2]
    assert get_line_numbers(table.assign(square=table.x**2)).tolist() == [3, 5, 7]
    assert get_line_numbers(table.sort_values("x", ignore_index=True)) is None
    assert pd.concat([table, table]).attrs["lines"] == "3-3 5-5 7-7"
    assert get_line_numbers(pd.concat([table, table], ignore_index=True)) is None


def test_too_many_columns_are_refused(read_contents):
    with pytest.raises(ValueError, match="20,000 columns.*limits are 16,384"):
        read_contents("\n".join([",".join(["1"] * 20_000)] * 3))


def test_lines_longer_than_the_csv_field_limit_are_split(read_contents):
    table = pd.DataFrame(np.random.default_rng(2).normal(size=(3, 400))).add_prefix("c" * 400)
    np.testing.assert_array_equal(read_contents(table.to_csv(index=False)), table)
