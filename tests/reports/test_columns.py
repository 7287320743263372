"""Which columns and rows the report fits, and what it says about the others."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from course_utils import datasets, read_table, report
from course_utils.tables import example_file

FILES = Path(__file__).with_name("files")
EXPECTED = json.loads((FILES / "expected.json").read_text())


def get_weights(result):
    return dict(zip(result.fit.names, result.fit.weights, strict=True))


def get_kinds(result):
    return [finding.kind for finding in result.findings]


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_student_file_gives_the_expected_weight_or_finding(name, expected):
    result = report(FILES / name, expected["target"])
    if weight := expected.get("weight"):
        actual = get_weights(result)[weight["name"]]
        assert actual == pytest.approx(weight["value"], abs=weight["tolerance"])
    else:
        texts = [*result.fit.names, *(finding.headline for finding in result.findings)]
        assert any(expected["fitted_or_in_finding"] in text for text in texts)


def test_unusable_columns_are_set_aside_and_cost_no_rows(flats, extract_text):
    extra = {"ID": range(500, 540), "Name": [f"flat {i}" for i in range(40)], "Year": 2020}
    extra |= {"Feet": flats.Area * 10.764, "Notes": ["damp"] + [None] * 39}
    flats = flats.assign(**extra)
    flats.loc[5, ["Area", "Feet"]] = np.nan
    flats.loc[6, "Feet"] = np.nan
    result = report(flats, "Rent")
    assert result.fit.n == 39
    assert result.fit.names == ["intercept", "Area", "[Side = East]", "[Side = West]"]
    text = extract_text(result.to_html())
    assert all(f"Set aside {name}" in text and name in result.no_findings_message for name in extra)
    assert "1 row where Area is missing: row 5" in text
    assert report(flats, "Rent", ["Side"]).fit.n == 40


@pytest.mark.parametrize(
    "values", [{"North": 1, "East": 2, "West": 3}, {"North": "a", "East": "a", "West": "b"}]
)
def test_category_stays_whole_and_redundant_column_is_set_aside(flats, values):
    flats.insert(0, "Code", flats.Side.map(values))
    expected = smf.ols("Rent ~ C(Side, Treatment('North')) + Area", flats).fit().params.to_numpy()
    result = report(flats, "Rent")
    assert result.fit.names == ["intercept", "Area", "[Side = East]", "[Side = West]"]
    assert result.fit.weights == pytest.approx(expected[[0, 3, 1, 2]])
    assert "Set aside Code: it can be worked out from Side." in repr(result)


def test_categories_that_are_missing_together_share_a_weight(flats):
    flats["Finish"] = ["bare", "bare", "painted", "painted"] * 10
    flats.loc[:5, ["Side", "Finish"]] = None
    result = report(flats, "Rent")
    X = {"east": flats.Side == "East", "west": flats.Side == "West", "gap": flats.Side.isna()}
    X = flats[["Area", "Rent"]].assign(**X, bare=flats.Finish == "bare").astype(float)
    expected = smf.ols("Rent ~ Area + east + west + gap + bare", X).fit().params
    assert result.fit.weights == pytest.approx(expected.to_numpy())
    assert result.fit.names[4] == "[Side = (missing) and Finish = (missing)]"
    assert result.fit.predict(flats) == pytest.approx(result.fit.fitted)
    with pytest.raises(ValueError, match="always occurred together.*row 0"):
        result.fit.predict(flats[:1].assign(Finish="bare"))


def test_partly_determined_category_is_set_aside_whole(flats):
    flats["Block"] = np.where(flats.Side == "North", np.resize(["a", "b"], 40), "c")
    result = report(flats, "Rent")
    assert result.fit.names == ["intercept", "Area", "[Side = East]", "[Side = West]"]
    assert get_kinds(result) == ["overlap"]


@pytest.mark.parametrize("name", ["Area", "Rent"])
@pytest.mark.parametrize("text", ["approx 80", "POA"])
def test_unreadable_cell_is_named_and_costs_one_row(flats, tmp_path, name, text):
    expected = report(flats.drop(index=7), "Rent").fit.weights
    flats[name] = flats[name].astype(object)
    flats.loc[7, name] = text
    flats.to_csv(path := tmp_path / "t.csv", index=False)
    sources = [(flats, "row 7."), (path, "line 9."), (read_table(path), "row 7 (line 9 of")]
    for source, location in sources:
        result = report(source, "Rent")
        (finding,) = result.findings
        assert f'"{text}", in {location}' in finding.evidence and name in finding.headline
        assert result.fit.weights == pytest.approx(expected)
        assert "No check found" not in repr(result) + result._repr_html_()


def test_column_in_mixed_units_is_a_finding(flats):
    flats["Lot"] = [f"{10 + i} {'kg' if i % 2 else 'lb'}" for i in range(40)]
    (finding,) = report(flats, "Rent").findings
    assert finding.kind == "unreadable" and "kg and lb" in finding.evidence


def test_scale_that_ends_in_text_is_a_category(flats):
    flats["Rooms"] = ["1", "2", "3", "4 or more"] * 10
    result = report(flats, "Rent")
    assert result.fit.n == 40 and "[Rooms = 4 or more]" in result.fit.names


def test_ambiguous_column_blocks_only_if_it_is_named(flats, tmp_path):
    flats["Let"] = [f"0{1 + i % 9}/0{1 + i % 7}/2024" for i in range(40)]
    flats.to_csv(path := tmp_path / "t.csv", index=False)
    assert report(path, "Rent", ["Area", "Side"]).findings == []
    (finding,) = report(path, "Rent").findings
    assert "date_order=" in finding.evidence
    for arguments in {"target": "Let"}, {"features": ["Let"]}, {"groups": "Let"}:
        with pytest.raises(ValueError, match="date_order="):
            report(path, **{"target": "Rent"} | arguments)
    assert "Let" in report(path, "Rent", date_order="dmy").fit.names


@pytest.mark.parametrize("dtype", [object, "category"])
def test_spelling_variants_are_named_but_not_merged(flats, dtype):
    flats["Side"] = flats.Side.replace("North", "SÃO")
    expected = report(flats, "Rent").fit.weights
    flats.loc[flats.index[flats.Side == "SÃO"][:3], "Side"] = ["SAO", "são", "SÃO "]
    names = {"table": flats.astype({"Side": dtype})}
    result = report(names["table"], "Rent")
    (finding,) = result.findings
    assert all(f'"{level}"' in finding.evidence for level in ["SÃO", "SAO", "são", "SÃO "])
    assert len(result.fit.names) == 7
    exec(finding.advice.split("`")[1], names)
    assert report(names["table"], "Rent").fit.weights == pytest.approx(expected)


@pytest.mark.parametrize("name", ["Side\u00a0\U0001f3e0", 'The "`side`"'])
def test_advice_runs_with_special_characters_in_a_column_name(flats, name):
    flats.loc[flats.index[flats.Side == "East"][:3], "Side"] = "east"
    table = flats.rename(columns={"Side": name})
    (finding,) = report(table, "Rent").findings
    exec(finding.advice.split("`")[1], {"table": table})
    assert set(table[name]) == {"North", "East", "West"}


def test_levels_that_differ_in_a_sign_are_not_variants(flats):
    flats["Side"] = flats.Side.map({"North": "A", "East": "A+", "West": "A-"})
    assert report(flats, "Rent").findings == []


def test_missing_category_is_a_level_and_costs_no_rows(flats, tmp_path):
    flats["Side"] = flats.Side.map({"North": "North", "East": "NA", "West": ""})
    flats["Area"] = flats.Area.astype(object).mask(flats.index == 3, "NA")
    flats.to_csv(path := tmp_path / "t.csv", index=False)
    fit = report(path, "Rent").fit
    assert (fit.n, fit.names[2:]) == (39, ["[Side = NA]", "[Side = (missing)]"])


def test_saved_index_with_gaps_is_set_aside(flats, tmp_path):
    flats.sample(30, random_state=0).to_csv(path := tmp_path / "t.csv")
    for source in path, pd.read_csv(path):
        assert report(source, "Rent").fit.names[:2] == ["intercept", "Area"]


def test_row_names_saved_by_r_are_set_aside(flats):
    flats.insert(0, "rownames", np.random.default_rng(3).choice(400_000, 40, replace=False))
    assert "rownames" not in report(flats, "Rent").fit.names


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "is_fitted"),
    [
        ("parcel", RNG.integers(10**8, 10**9, 40), False),
        ("No", RNG.permutation(40) + 1, False),
        ("tenant_id", RNG.integers(1, 15, 40), False),
        ("dose", np.arange(1, 41), True),
        ("NO", RNG.uniform(5, 90, 40).round(1), True),
        ("NO", RNG.choice(300, 40, replace=False), True),
        ("ID", RNG.uniform(5, 9, 40).round(2), True),
        ("salary", RNG.integers(10**5, 10**6, 40), True),
        ("budget", RNG.integers(10**4, 10**5, 40) * 10**4, True),
        ("NO", RNG.integers(5, 35, 40), True),
    ],
)
def test_identifier_needs_two_indicators(flats, name, values, is_fitted):
    flats[name] = values
    assert (name in report(flats, "Rent").fit.names) == is_fitted
    assert name in report(flats, "Rent", ["Area", name]).fit.names


def test_category_with_many_well_filled_levels_is_fitted():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"product": np.repeat(np.arange(150), 8), "x": rng.normal(size=1200)})
    table["y"] = rng.normal(size=150)[table["product"]] + table.x + rng.normal(size=1200)
    table["product"] = [f"item {code}" for code in table["product"]]
    expected = smf.ols("y ~ product + x", table).fit()
    assert report(table, "y").fit.fitted == pytest.approx(expected.fittedvalues.to_numpy())


def test_sparse_category_does_not_displace_the_numbers_that_it_determines():
    result = report(datasets.galton(), "childHeight")
    assert {"father", "mother"} <= set(result.fit.names)


def test_oversized_model_is_refused_before_it_is_allocated():
    rng = np.random.default_rng(2)
    table = pd.DataFrame({name: rng.integers(99, size=300_000) for name in "abcde"})
    table = table.astype("category").assign(y=rng.normal(size=300_000))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="300,000 rows × 491 weights.*1,178 MB.*a has 98"):
            report(table, "y")
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_unit_survives_a_split_but_not_a_log():
    flats = read_table(example_file()).drop(index=29)
    assert "RMSE is £" in report(flats.sample(frac=0.8, random_state=0), "Rent").verdict
    logged = report(flats.assign(Rent=np.log(flats.Rent)), "Rent")
    assert "£" not in logged.verdict
    assert "rows of a table made from made-up-rents.csv" in logged.scope


def test_advice_for_an_unreadable_target_gives_a_column_of_numbers(flats, tmp_path):
    flats.assign(Rent=["POA", *flats.Rent[1:]]).to_csv(path := tmp_path / "t.csv", index=False)
    (finding,) = report(read_table(path), "Rent").findings
    table = read_table(path, **eval(f"dict({finding.advice.split('`')[1]})"))
    assert table.Rent.dropna().tolist() == flats.Rent[1:].tolist()
