"""A workbook's cells are read as the spreadsheet shows them."""

import datetime
import random

import openpyxl
import pandas as pd
import pytest

from course_utils import read_table


@pytest.fixture
def write_column(tmp_path):
    def write_cells(values, number_format="General"):
        book = openpyxl.Workbook()
        book.active.append(["name", "b"])
        for index, value in enumerate(values):
            book.active.append([f"r{index}", value])
            cell = book.active.cell(index + 2, 2)
            if isinstance(number_format, int):  # a built-in format that openpyxl cannot name
                cell.number_format = "0.00"
                cell._style.numFmtId = number_format
            elif number_format != "General":
                cell.number_format = number_format
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return write_cells


MARCH_DATES = [pd.Timestamp(2024, 3, 1), pd.Timestamp(2024, 3, 2)]


@pytest.mark.parametrize(
    ("values", "number_format", "expected"),
    [
        ([0.235, 0.07], "0.0%", [23.5, 7]),
        *(([3.5, 2], padded, [3.5, 2]) for padded in ("0.0_%", '0.0"%"', r"0.0\%", "0.0*%")),
        *(([45352, 45353], local, MARCH_DATES) for local in (31, 57, 'yyyy"年"m"月"d"日"')),
        ([7, 1234], "00000", ["00007", "01234"]),
        ([1.125, "2,5", "1.000,25"], "General", [1.125, 2.5, 1000.25]),
        (["１２", 13], "General", [12, 13]),
        ([datetime.time(8, 30), datetime.time(14, 15)], "General", [8.5, 14.25]),
        ([1.25, 0.0625], "[h]:mm", [30, 1.5]),
        ([True, False], "General", [True, False]),
    ],
)
def test_number_format_is_applied(write_column, values, number_format, expected):
    assert read_table(write_column(values, number_format))["b"].tolist() == expected


def test_merged_titles_and_group_names_are_not_repeated(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Marks"],
        ["Pupil", "Before", None, "After"],
        [None, "a", "b", "a", "b"],
        ["Ann", 1, 2, 3, 5],
        [None, 4, 7, 6, 9],
    ):
        book.active.append(row)
    for cells in "A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A5":
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert list(table.columns) == ["Pupil", "Before a", "Before b", "After a", "After b"]
    assert table["Pupil"].tolist() == ["Ann", "Ann"]


def test_damaged_workbook_is_refused_or_read_correctly(write_column):
    path, rng, refusal_count = write_column(range(300)), random.Random(0), 0
    intact = path.read_bytes()
    for _ in range(60):
        start = rng.randrange(4, len(intact) - 8)
        path.write_bytes(intact[:start] + rng.randbytes(8) + intact[start + 8 :])
        try:
            assert read_table(path)["b"].tolist() == list(range(300))
        except ValueError as error:
            assert any(cause in str(error) for cause in ("is damaged", "the limit"))
            refusal_count += 1
    assert refusal_count > 20
