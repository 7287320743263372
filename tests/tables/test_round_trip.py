"""A random table, written in a random style, is read back unchanged."""

import csv
import datetime
import random

import numpy as np
import openpyxl
import pytest

from course_utils import read_table

NAMES = ["Town", "Größe", "Price", "Share", "Day"]
TOWNS = ["Ayr", "Bray, East", "Côte", 'The "Lees"', "Total Eclipse", "Newport Pagnell", "St; Ives"]
SEEDS = [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 150))]


def generate_rows(rng):
    start = datetime.date(2020, 1, 25)  # the 25th can only be a day
    return [
        [
            rng.choice(TOWNS),
            rng.randint(-(10**7), 10**7) / 100,
            rng.randint(-500, 10 ** rng.randint(3, 7)),
            None if row > 1 and rng.random() < 0.1 else rng.randint(0, 999) / 10,
            start + datetime.timedelta(days=17 * row),
        ]
        for row in range(rng.randint(6, 40))
    ]


def generate_style(rng):
    """Return a function that formats a row's cells, and the separator."""
    decimal_mark, grouping_marks = rng.choice(
        [(".", ["", ",", " ", "'"]), (",", ["", ".", "\u00a0"])]
    )
    marks = str.maketrans({".": decimal_mark, ",": rng.choice(grouping_marks)})
    negative_format = rng.choice(["-{}", "−{}", "({})"])
    money_format = rng.choice(
        ["{}", "£{}", "{} €", "${}"] if decimal_mark == "." else ["{}", "{} €"]
    )
    share_format = rng.choice(["{}", "{}%", "{} %"])
    missing = rng.choice(["", "NA", "n/a", "#N/A", "-", "no data", ".."])
    date_format = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])

    def format_number(value, decimals, unit="{}"):
        if value is None:
            return missing
        digits = unit.format(f"{abs(value):,.{decimals}f}".translate(marks))
        return negative_format.format(digits) if value < 0 else digits

    def format_row(town, size, price, share, date):
        numbers = (
            format_number(size, 2),
            format_number(price, 0, money_format),
            format_number(share, 1, share_format),
        )
        return [town, *numbers, date.strftime(date_format) if date else ""]

    return format_row, rng.choice(",;\t|")


def add_non_data_lines(rng, header, lines, total):
    def choose_optional(*extra):
        return list(extra) if rng.random() < 0.4 else []

    if rng.random() < 0.3:
        lines.insert(rng.randint(1, len(lines)), [])
    is_total_first = rng.random() < 0.3
    return [
        *choose_optional(["Survey of towns"], ["Collected in 2020, by post"], []),
        *choose_optional(["# exported for the class"]),
        header,
        *choose_optional(["", "cm", "EUR", "%", ""]),
        *(choose_optional(total) + lines if is_total_first else lines + choose_optional(total)),
        *choose_optional([], ["Source: synthetic"]),
    ]


def compute_total_row(rng, rows):
    sums = [round(sum(row[j] or 0 for row in rows), 2) for j in (1, 2, 3)]
    return [rng.choice(["Total", "TOTAL", "Sum", ""]), *sums, None]


def assert_table_equals_rows(table, rows):
    assert list(table.columns) == NAMES
    towns, *numbers, days = zip(*rows, strict=True)
    assert table["Town"].tolist() == list(towns)
    assert table["Day"].dt.date.tolist() == list(days)
    np.testing.assert_allclose(table[NAMES[1:4]].to_numpy(float).T, np.array(numbers, float), 1e-14)


@pytest.mark.parametrize("seed", SEEDS)
def test_text_file_round_trips(seed, tmp_path):
    rng = random.Random(seed)
    rows, (format_row, sep) = generate_rows(rng), generate_style(rng)
    header = [rng.choice(["{}", " {} "]).format(name) for name in NAMES]
    lines = add_non_data_lines(
        rng, header, [format_row(*row) for row in rows], format_row(*compute_total_row(rng, rows))
    )
    encodings = ["utf-8", "utf-8-sig", "utf-16"]
    if "−" not in str(lines):
        encodings.append("cp1252")
    with open(tmp_path / "t.csv", "w", encoding=rng.choice(encodings), newline="") as file:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        newline = rng.choice(["\n", "\r\n", "\r"])
        csv.writer(file, delimiter=sep, quoting=quoting, lineterminator=newline).writerows(lines)
    assert_table_equals_rows(read_table(tmp_path / "t.csv"), rows)


@pytest.mark.parametrize("seed", range(20))
def test_workbook_round_trips(seed, tmp_path):
    rng = random.Random(seed)
    rows, book, margin = generate_rows(rng), openpyxl.Workbook(), rng.randint(0, 2)
    for line in add_non_data_lines(rng, NAMES, list(rows), compute_total_row(rng, rows)):
        book.active.append([None] * margin + line)
    book.save(tmp_path / "t.xlsx")
    assert_table_equals_rows(read_table(tmp_path / "t.xlsx"), rows)
