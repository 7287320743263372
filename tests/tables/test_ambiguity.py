"""Data is never dropped or changed silently, and ambiguous or invalid input raises an error."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from course_utils import read_table
from course_utils.tables import grid


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\nx,007\ny,012\nz,345\n", ["007", "012", "345"]),
        ("a,b\n1,NA\n2,FR\n3,DE\n", ["NA", "FR", "DE"]),
        ("a,b\nx,1\ny,2\nz,<5\n", ["1", "2", "<5"]),
        ("a,b\nx,$1\ny,€2\nz,$3\n", ["$1", "€2", "$3"]),
        ("a,b\nx,5%\ny,0.05\nz,7%\n", ["5%", "0.05", "7%"]),
        ("a,b\nx,9007199254740993\ny,1\nz,2\n", [9007199254740993, 1, 2]),
        ("a,b\nx,1\ny,2\nz,3\nw,-999\n", [1, 2, 3, -999]),
        ("a,b\nx,1\ny,2\nz,3\n", [1, 2, 3]),
        ("a,b\nAnn,4\nBo,9\nMax,9\n", [4, 9, 9]),
        ("a,b\n#1,4\n#2,9\n#3,8\n", [4, 9, 8]),
        ("a,b\nx,1e3\ny,2.5E-2\nz,.5\n", [1000, 0.025, 0.5]),
        ("a    b\nNew York    1.5\nOld Town    2.5\n", [1.5, 2.5]),
        ("b\n1,5\n2,25\n", [1.5, 2.25]),
        ("a,b,c\n,-,-\nx,1,5\ny,2,3\n", [1, 2]),
        ("a,b\nx,1\ny,2\na,b\nz,4\n", [1, 2, 4]),
        ("a,b\nx,1\ny,2\nz,6\nAverage,3\n", [1, 2, 6, 3]),
        ("a,b\nx,1\ny,2\nSubtotal,3\nz,4\nw,5\nSubtotal,9\nTotal,12\n", [1, 2, 4, 5]),
    ],
)
def test_values_are_preserved(read_contents, text, expected):
    assert read_contents(text)["b"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("a;b\nx;1.250\ny;2.500\n", "line 2.*decimal=", {"decimal": ","}, [1250, 2500]),
        ("a;b\nx;1,5\ny;2.5\n", '"b" mixes.*decimal=', {"decimal": "both"}, [1.5, 2.5]),
        (
            "a,b\n1,01/02/2024\n2,03/04/2024\n",
            '"b".*line 2.*date_order=',
            {"date_order": "dmy"},
            [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 4, 3)],
        ),
        ("a,b,c\n1,2,3\n4,5\n7,8,9\n", "line 3.*ragged=", {"ragged": "pad"}, [2, 5, 8]),
        ("a,b\n1,2\n4,5,6\n7,8\n9,1\n", "line 3.*ragged=", {"ragged": "skip"}, [2, 8, 1]),
        ("a,b\nx,10\ny,20\nTotal,35\n", "Line 4.*skip_lines=", {"skip_lines": [4]}, [10, 20]),
        (
            "a,b\n1,2\n3,4\n5,6\n\nc,d\n7,8\n",
            "second table.*line 6",
            {"skip_lines": range(6, 8)},
            [2, 4, 6],
        ),
    ],
)
def test_argument_resolves_the_ambiguity(read_contents, text, message, options, expected):
    with pytest.raises(ValueError, match=message):
        read_contents(text)
    assert read_contents(text, **options)["b"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "is empty"),
        ("a,b\n", "no rows of data"),
        ('{"a": [1, 2]}', "is JSON"),
        ("%PDF-1.7", "a PDF"),
        ('a,b\n1,"x\n2,y\n3,z\n', "quotation mark on line 2"),
    ],
)
def test_non_tabular_content_is_rejected(read_contents, text, message):
    with pytest.raises(ValueError, match=message):
        read_contents(text)


@pytest.mark.slow
def test_random_rows_are_not_classified_as_totals(read_contents):
    rng = np.random.default_rng(0)
    for _ in range(200):
        values = rng.integers(-3, 6, (rng.integers(4, 10), rng.integers(2, 5)))
        table = pd.DataFrame(values).add_prefix("c")
        assert read_contents(table.to_csv(index=False)).to_numpy().tolist() == values.tolist()


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [('5,"1,340"', [499, 1340]), ("5,007", ["499", "007"]), ("Source: synthetic", [498, 499])],
)
def test_format_change_after_the_sampled_rows_is_detected(read_contents, last_line, expected):
    regular_lines = "".join(f"{row},{row % 900}\n" for row in range(5000))
    assert read_contents(f"a,b\n{regular_lines}{last_line}\n")["b"].tolist()[-2:] == expected


def test_missing_file_error_lists_the_directory(tmp_path):
    (tmp_path / "prices.csv").touch()
    with pytest.raises(ValueError, match=r"no file price\.csv.*prices\.csv"):
        read_table(tmp_path / "price.csv")


def test_several_sheets_require_the_sheet_argument(tmp_path):
    book = openpyxl.Workbook()
    for sheet, scale in (book.active, 1), (book.create_sheet("Later"), 10):
        for row in ["a", "b"], *([x, scale * x * x] for x in range(4)):
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match='several sheets.*"Later".*sheet='):
        read_table(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", sheet="later")["b"].tolist() == [0, 10, 40, 90]


def test_formula_with_no_result_is_not_a_blank(tmp_path):
    book = openpyxl.Workbook()
    for row in ["a", "b"], [1, 2], [2, "=A3*2"], [3, 6], [4, 8]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="formula on line 3"):
        read_table(tmp_path / "t.xlsx")


def test_oversized_file_is_rejected(tmp_path, monkeypatch):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(ValueError, match="limit is 200 MB"):
        read_table(tmp_path / "big.csv")

    monkeypatch.setattr(grid, "MAX_FILE_SIZE", 1_000_000)
    with zipfile.ZipFile(tmp_path / "small.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "0" * 2_000_000)
    with pytest.raises(ValueError, match="Unpacked, small.xlsx is 2.0 MB"):
        read_table(tmp_path / "small.xlsx")
