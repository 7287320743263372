"""The report's page, its text and its command."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from course_utils import report
from course_utils.reports.findings import Finding
from regression_course.cli import main
from regression_course.launch.notebook_paths import get_bundled_directory

RELEASED_PAGE = Path(__file__).with_name("files") / "page-from-0.1.0.html"


def test_page_weights_and_intervals_match_statsmodels(flats, extract_text):
    expected_fit = smf.ols("Rent ~ Area + C(Side, Treatment('North'))", flats).fit()
    text = extract_text(report(flats, " rent ").to_html())
    for label, name in (
        ("Area for each 1 more", "Area"),
        (r"\[Side = East\] compared with North", "C(Side, Treatment('North'))[T.East]"),
    ):
        actual = re.search(rf"{label} (\S+) (\S+) to (\S+)", text).groups()
        expected = [expected_fit.params[name], *expected_fit.conf_int().loc[name]]
        assert list(map(float, actual)) == pytest.approx(expected, rel=1e-3)


def test_report_opens_with_each_column_as_read(flats, extract_text):
    flats["Let"] = pd.date_range("2024-03-01", periods=40)
    flats["Year"] = 2020
    flats.loc[[3, 4], "Area"] = None
    result = report(flats, "Rent", ["Area", "Side", "Year"])
    expected_rows = [
        f"Area number {flats.Area.min():g} {flats.Area.max():g} 2 feature",
        "Side category, 3 levels 0 feature",
        f"Rent number {flats.Rent.min():g} {flats.Rent.max():g} 0 target",
        "Let date 2024-03-01 2024-04-09 0 not chosen",
        "Year number 2020 2020 0 set aside",
    ]
    for text in extract_text(result.to_html()), " ".join(repr(result).split()):
        assert " ".join(expected_rows) in text[: text.index("RMSE")]


def test_names_and_cells_are_escaped(flats, extract_text):
    flats["Side"] = flats.Side.replace("East", "<script>alert(1)</script>")
    flats.loc[0, "Side"] = "<SCRIPT>alert(1)</script>"  # puts the cells in a finding's code
    result = report(flats.rename(columns={"Area": "<b>a_b", "Rent": r"$\x$"}), r"$\x$")
    assert "spellings" in [finding.kind for finding in result.findings]
    for page in result.to_html(), result._repr_html_():
        assert "<script" not in page.lower() and "<b>" not in page
        assert all(name in extract_text(page) for name in ("<script>alert(1)", "<b>a_b", r"$\x$"))
    assert not re.search(r'(src|href)="(?!data:)', result.to_html())


def test_later_edits_to_the_table_do_not_change_the_report(flats):
    result = report(flats, "Rent")
    expected = repr(result)
    flats.loc[:, "Area"] = 0.0
    assert repr(result) == expected


def test_findings_name_the_documented_lessons():
    documentation = (Path(__file__).parents[2] / "docs/report.md").read_text()
    rows = re.findall(r"^\| `([a-z ]+)`.*\| (\d\d) \|$", documentation, re.MULTILINE)
    assert len(rows) == 22
    for kind, number in rows:
        (notebook,) = get_bundled_directory().glob(f"{number}-*.ipynb")
        assert Finding(kind, "", "", "").lesson == notebook.stem


def test_importing_loads_no_heavy_library():
    code = (
        "import sys; from course_utils import report, tables; report, tables.__all__;"
        "assert not {'pandas', 'matplotlib'} & set(sys.modules);"
        "report(tables.example_file(), 'rent');"
        "assert not {'matplotlib', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_unknown_keyword_is_a_type_error(flats):
    for source in flats, "absent.csv":
        with pytest.raises(TypeError, match=r"report\(\).*'feature'. Did you mean 'features'"):
            report(source, "Rent", feature=["Area"])
    with pytest.raises(ValueError, match="Pass sep to read_table"):
        report(flats, "Rent", sep=";")


def test_command_writes_a_page(flats, tmp_path, extract_text):
    flats.to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    main(["report", str(tmp_path / "t.csv"), "--target", "rent", "--out", str(tmp_path / "p.html")])
    text = extract_text((tmp_path / "p.html").read_text())
    assert report(flats, "Rent").fit.equation in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--target Rnet --out p.html", 'Did you mean "Rent"'),
        ("--target Side --out p.html", "must be numbers"),
        ("--target Rent --features Rent --out p.html", "cannot be a feature"),
        ("--target Rent --groups Rent --out p.html", "cannot be the groups"),
        ("--target Rent --features Side --categorical Area --out p.html", '"Side" "Area"'),
        ("--target Rent --out t.csv", "the data itself"),
        ("--target Rent --out other.csv", "end its name in .html"),
        ("--target Rent --header 99 --out p.html", "no table here"),
    ],
)
def test_command_fails_in_one_line(flats, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    flats.to_csv("t.csv", index=False)
    with pytest.raises(SystemExit, match=message) as exit_info:
        main(["report", "t.csv", *arguments.split()])
    assert "\n" not in exit_info.value.code
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
    assert pd.read_csv("t.csv").equals(flats)


def test_unrelated_page_is_not_replaced(flats, tmp_path):
    page = tmp_path / "essay.html"
    embedded_report = report(flats, "Rent")._repr_html_()
    for body in "My essay", embedded_report:
        page.write_text(essay := f"<!DOCTYPE html><title>Predicting Rent</title>{body}")
        with pytest.raises(ValueError, match="not a page that the report wrote"):
            report(flats, "Rent", out=page)
        assert page.read_text() == essay


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_earlier_report_is_replaced(flats, tmp_path, newline):
    page = tmp_path / "page.html"
    page.write_text(RELEASED_PAGE.read_text(), newline=newline)
    for target in "Rent", "Area":
        report(flats, target, out=page)
        assert f"<title>Predicting {target}<" in page.read_text()


def test_failed_write_keeps_the_earlier_report(flats, tmp_path, monkeypatch):
    report(flats, "Rent", out=(page := tmp_path / "page.html"))
    expected = page.read_bytes()

    def write_partially(path, content):
        path.write_text(content[:100].decode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    with pytest.raises(OSError, match="No space"):
        report(flats, "Area", out=page)
    assert page.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [page]
