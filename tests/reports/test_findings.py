"""By simulation: injected faults are found, and chance and negligible effects are not."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

from course_utils import read_table, report


def get_kinds(result):
    return [finding.kind for finding in result.findings]


def simulate_kinds(rng, n, inject_fault=lambda table, noise: {}):
    table = pd.DataFrame({"a": rng.uniform(1, 5, n), "b": rng.normal(size=n)})
    table["kind"], noise = rng.choice(["p", "q"], n), rng.normal(size=n)
    table["y"] = 10 + 2 * table.a + table.b + (table.kind == "q") + noise
    return {
        finding.kind for finding in report(table.assign(**inject_fault(table, noise)), "y").findings
    }


@pytest.mark.parametrize("n", [200, *(pytest.param(n, marks=pytest.mark.slow) for n in (30, 2000))])
def test_false_positive_rate_is_low_on_well_behaved_data(n):
    rng = np.random.default_rng(n)
    assert np.mean([bool(simulate_kinds(rng, n)) for _ in range(150)]) <= 0.05


FAULTS = {
    "curve": lambda t, e, size=1: {"y": t.y + size * (t.a - 3) ** 2},
    "fan": lambda t, e, size=1: {"y": t.y + size * (t.a - 1) * e},
    "runs": lambda t, e, size=1: {"y": t.y - e + lfilter([1], [1, -0.7 * size], e)},
    "heavy tails": lambda t, e, size=1: {"y": t.y + size * 7 * (t.index % 40 == 0)},
    "wild row": lambda t, e, size=1: {"y": t.y + size * 100 * (t.index == 7)},
    "collinearity": lambda t, e: {"c": t.a + 0.02 * np.roll(e, 1)},
    "leak": lambda t, e: {"c": (t.y / t.a).round(2)},
    "no signal": lambda t, e: {"y": e},
    "ceiling": lambda t, e: {"y": t.y.clip(upper=19)},
    "two values": lambda t, e: {"y": (t.y > 16).astype(int)},
    "lost rows": lambda t, e: {"b": t.b.where(t.index % 3 > 0)},
}


@pytest.mark.parametrize("kind", FAULTS)
def test_fault_is_found(kind):
    rng = np.random.default_rng(1)
    assert np.mean([kind in simulate_kinds(rng, 300, FAULTS[kind]) for _ in range(20)]) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["curve", "fan", "runs", "heavy tails", "wild row"])
def test_negligible_effect_in_a_large_table_is_ignored(kind):
    """At this size, a plain test of the curve, the fan or the runs gives p far below 0.001."""
    rng = np.random.default_rng(2)
    assert simulate_kinds(rng, 200_000, lambda t, e: FAULTS[kind](t, e, size=0.06)) == set()


def test_skewed_target_is_not_reported_as_a_typing_error():
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 3, 100)
    for _ in range(30):
        table = pd.DataFrame({"x": x, "y": np.exp(x + rng.normal(0, 0.7, 100))})
        findings = report(table, "y").findings
        assert "wild row" not in {finding.kind for finding in findings}
        assert any("log of y" in finding.advice for finding in findings)


def test_influential_row_share_matches_a_refit():
    rng = np.random.default_rng(5)
    x = rng.uniform(0, 10, 40)
    y = 20 + x + rng.normal(size=40)
    y[0] += 15
    squares = [np.polyfit(x[start:], y[start:], 1, full=True)[1][0] for start in (0, 1)]
    (finding,) = [
        f for f in report(pd.DataFrame({"x": x, "y": y}), "y").findings if "row" in f.kind
    ]
    assert f"removes {1 - squares[1] / squares[0]:.0%} of" in finding.evidence


def test_advice_for_a_cubic_removes_the_finding():
    rng = np.random.default_rng(6)
    table = pd.DataFrame({"x": rng.uniform(-2, 2, 200)})
    table["y"] = table.x**3 + rng.normal(0, 0.5, 200)
    assert "the cube of x" in report(table, "y").findings[0].advice
    assert report(table.assign(x2=table.x**2, x3=table.x**3), "y").findings == []


def test_few_rows_are_found():
    table = pd.DataFrame(np.random.default_rng(3).normal(size=(60, 21))).add_prefix("c")
    assert "few rows" in get_kinds(report(table, "c0"))


FEATURE_DISTRIBUTIONS = {
    "lognormal": lambda rng, n: rng.lognormal(3, 1, n).round(1),
    "heavy-tailed": lambda rng, n: rng.standard_t(3, n),
    "counts": lambda rng, n: rng.poisson(2, n),
    "doses": lambda rng, n: rng.choice([0, 1, 2, 5, 10, 100], n),
    "mostly zero": lambda rng, n: rng.uniform(50, 90, n) * (rng.random(n) < 0.3),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FEATURE_DISTRIBUTIONS)
def test_false_positive_rate_is_low_with_an_unusual_feature(name):
    rng = np.random.default_rng(7)

    def add_feature(table, noise):
        x, unrelated = (FEATURE_DISTRIBUTIONS[name](rng, len(table)) for _ in range(2))
        return {"x": x, "unrelated": unrelated, "y": table.y + x / x.std()}

    assert np.mean([bool(simulate_kinds(rng, 80, add_feature)) for _ in range(100)]) <= 0.05


def test_grunfeld_findings_do_not_hide_one_another():
    table = sm.datasets.grunfeld.load_pandas().data
    result = report(table, "invest", ["value", "capital"])
    findings = {finding.kind: finding for finding in result.findings}
    assert {"skew", "fan", "runs"} <= set(findings)
    residuals = sm.OLS(table.invest, sm.add_constant(table[["value", "capital"]])).fit().resid
    assert f"is {sm.stats.durbin_watson(residuals):.2f}," in findings["runs"].evidence
    assert '`groups="firm"`' in findings["groups"].advice
    clustered = report(table, "invest", ["value", "capital"], groups="firm")
    assert not {"runs", "groups"} & set(get_kinds(clustered))


def test_repeated_identifier_is_offered_as_groups(follow_advice):
    rng = np.random.default_rng(19)
    table = pd.DataFrame({"pupil_id": rng.integers(40, size=200), "x": rng.normal(size=200)})
    table["y"] = table.x + rng.normal(size=40)[table.pupil_id] + rng.normal(size=200)
    before, after = follow_advice(table.round(2), "y", "groups")
    assert (get_kinds(before), after.findings) == (["groups"], [])
    assert after.fit.group_count == table.pupil_id.nunique()


def test_influential_row_does_not_hide_a_curve():
    def add_faults(table, noise):
        return {"y": table.y + (table.a - 3) ** 2 + 300 * (table.index == 7)}

    assert simulate_kinds(np.random.default_rng(8), 200, add_faults) == {"wild row", "curve"}


@pytest.mark.parametrize(
    "transform",
    [np.log, np.reciprocal, pd.Series.rank, lambda y: np.log(y).round(1), lambda y: y // 3],
)
def test_monotone_function_of_the_target_is_a_leak(transform):
    rng = np.random.default_rng(9)
    table = pd.DataFrame({"school": rng.uniform(8, 18, 200)})
    table["wage"] = (0.8 * table.school + rng.uniform(-5, 5, 200)).round(2)
    (finding,) = report(table.assign(other=transform(table.wage)), "wage").findings
    assert finding.kind == "leak" and 'features=["school"]' in finding.advice


@pytest.mark.slow
@pytest.mark.parametrize(
    "errors", [{3: 10}, {3: 10, 20: 10}, {3: 10, 20: 100}, {3: 0.1}, {3: 0.1, 20: 10}]
)
@pytest.mark.parametrize(("low", "high", "slope"), [(150, 195, 0.9), (150, 195, 0), (25, 130, 3)])
def test_misplaced_decimal_points_are_named(errors, low, high, slope):
    rng, named_count = np.random.default_rng(10), 0
    for _ in range(10):
        table = pd.DataFrame({"x": rng.uniform(low, high, 60).round(1), "z": rng.normal(size=60)})
        table["y"] = slope * table.x + 9 * table.z + rng.normal(0, 5, 60)
        table.loc[list(errors), "x"] *= list(errors.values())
        findings = report(table, "y").findings
        cells = [f"{table.x[row]:,.6g} in row {row}".replace(",", "") for row in errors]
        evidence = findings[0].evidence.replace(",", "") if len(findings) == 1 else ""
        named_count += all(cell in evidence for cell in cells)
    assert named_count >= 8


def test_misplaced_decimal_point_within_the_range_is_named():
    rng = np.random.default_rng(18)
    table = pd.DataFrame({"x": rng.uniform(5, 200, 60).round()})
    table.loc[3, "x"] = 150
    table["y"] = 400 + 3 * table.x + rng.normal(0, 10, 60)
    table.loc[3, "x"] = 15
    (finding,) = report(table, "y").findings
    assert "It would fit if its x of 15 were 150." in finding.evidence


@pytest.mark.parametrize("code", [-200, -999, 98, -1, 32767])
@pytest.mark.parametrize("name", ["age", "y"])
def test_repeated_outlier_is_named_as_a_code(name, code):
    rng = np.random.default_rng(11)
    table = pd.DataFrame({"age": rng.integers(25, 66, 200), "z": rng.normal(size=200)})
    table["y"] = (30 + 0.4 * table.age + table.z + rng.normal(0, 2, 200)).round(1)
    table.loc[::25, name] = code
    (finding,) = report(table, "y").findings
    assert finding.kind == "code" and finding.headline.startswith(f"{code:,} in {name}")


def test_shared_regional_values_are_not_codes():
    assert "code" not in get_kinds(report(sm.datasets.scotland.load_pandas().data, "YES"))


def test_doubtful_row_is_a_finding_while_it_is_in_the_table(flats, tmp_path):
    flats.loc[40] = [55.0, "Total", 500.0]
    flats.to_csv(path := tmp_path / "t.csv", index=False)
    table = read_table(path)
    assert "line 42" in report(path, "Rent").findings[0].headline
    assert "row 40" in report(table[5:], "Rent").findings[0].headline
    assert report(table.drop(index=40), "Rent").findings == []


def test_stale_total_is_named(flats, follow_advice):
    expected = np.polyfit(flats.Area, flats.Rent, 1)[::-1]
    table = flats[["Area", "Rent"]].copy()
    table.loc[40] = [table.Area[:34].sum().round(1), table.Rent[:31].sum()]
    _, after = follow_advice(table, "Rent", "doubtful row")
    assert after.fit.weights == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "name", "rows", "value"),
    [
        ("wild row", "Rent", [7], 5000),
        ("wild row", "Area", [7, 9], [484, 652]),
        ("code", "Area", [7, 9, 30], -200),
    ],
)
def test_advice_leaves_out_the_faulty_rows(flats, follow_advice, kind, name, rows, value):
    expected = report(flats.drop(index=rows), "Rent").fit.weights
    flats.loc[rows, name] = value
    before, after = follow_advice(flats, "Rent", kind)
    assert (get_kinds(before), after.findings) == ([kind], [])
    assert after.fit.weights == pytest.approx(expected)


@pytest.mark.parametrize("code", [-200, 98])
def test_advice_leaves_out_a_frequent_code_and_no_measurement(follow_advice, code):
    rng = np.random.default_rng(20)
    table = pd.DataFrame({"age": rng.integers(20, 60, 200), "mass": rng.integers(60, 110, 200)})
    table["y"] = (3 * table.age + table.mass + rng.normal(0, 9, 200)).round(1)
    count = 50 if code < 0 else 10
    table.loc[: count - 1, "age"] = code
    assert 98 in table.mass[count:].tolist()
    _, after = follow_advice(table, "y", "code")
    assert after.fit.y == pytest.approx(table.y[count:].to_numpy())


def test_advice_keeps_the_lines_already_skipped(flats, tmp_path):
    flats.loc[7, "Rent"] = 5000
    flats.to_csv(path := tmp_path / "t.csv", index=False)
    assert "skip_lines=[3, 9]" in report(path, "Rent", skip_lines=[3]).findings[0].advice


def test_advice_drops_one_row_of_a_repeated_index(flats):
    flats.loc[7, "Rent"] = 5000
    table = flats.set_axis(flats.index % 20)
    code = report(table, "Rent").findings[0].advice.split("`")[1]
    assert eval(code, {"table": table}).Rent.tolist() == flats.Rent.drop(7).tolist()


def test_advice_removes_a_table_pasted_twice(flats, follow_advice):
    table = pd.concat([flats, flats], ignore_index=True).assign(id=range(80))
    before, after = follow_advice(table, "Rent", "repeats")
    assert get_kinds(before) == ["repeats"] and "29% too narrow" in before.findings[0].evidence
    assert after.fit.table().to_numpy() == pytest.approx(report(flats, "Rent").fit.table().values)


def test_duplicates_in_discrete_data_are_distinguished_from_chance():
    rng = np.random.default_rng(12)
    for n in 40, 150, 2000:
        table = pd.DataFrame(rng.integers(1, 6, (n, 2)), columns=["a", "b"])
        table["y"] = (0.5 * table.a + 0.3 * table.b + rng.normal(0, 0.6, n)).round()
        assert "repeats" not in get_kinds(report(table, "y"))
        doubled = pd.concat([table, table]).sample(frac=1, random_state=0)
        assert "repeats" in get_kinds(report(doubled, "y"))


def test_partly_copied_table_is_found(flats):
    assert get_kinds(report(pd.concat([flats, flats[:8]]), "Rent")) == ["repeats"]


@pytest.mark.parametrize("effects", [[0, 9, 12, 2], [0, 5, 1, 7, 2, 0, 6]])
def test_advice_turns_codes_into_a_category(follow_advice, effects):
    rng = np.random.default_rng(13)
    table = pd.DataFrame({"season": rng.integers(len(effects), size=120) + 1})
    table["x"] = rng.normal(size=120).round(2)
    table["y"] = (np.take(effects, table.season - 1) + table.x + rng.normal(size=120)).round(2)
    before, after = follow_advice(table, "y", "category codes")
    assert (get_kinds(before), after.findings) == (["category codes"], [])
    expected = sm.formula.ols("y ~ C(season) + x", table).fit().fittedvalues
    assert after.fit.fitted == pytest.approx(expected.to_numpy())


def test_smooth_curve_in_integers_is_not_reported_as_codes():
    rng = np.random.default_rng(14)
    table = pd.DataFrame({"dose": rng.integers(10, size=100)})
    table["y"] = (table.dose - 4) ** 2 + rng.normal(size=100)
    assert get_kinds(report(table, "y")) == ["curve"]


def test_exact_fit_with_replicates_has_no_copied_rows():
    table = pd.DataFrame({"x": np.repeat(np.arange(30), 3)})
    assert get_kinds(report(table.assign(y=3 * table.x + 1), "y")) == ["leak"]


def test_shrinking_spread_gets_robust_intervals_and_no_log(extract_text):
    rng = np.random.default_rng(15)
    table = pd.DataFrame({"x": rng.uniform(0, 10, 200)})
    table["y"] = 50 + 3 * table.x + (11 - table.x) * rng.uniform(-1, 1, 200)
    result = report(table, "y")
    (finding,) = result.findings
    assert finding.kind == "fan" and "log" not in finding.advice
    low, high = sm.formula.ols("y ~ x", table).fit(cov_type="HC3", use_t=True).conf_int().loc["x"]
    assert f"robust: {low:.4g} to {high:.4g}" in extract_text(result.to_html())


@pytest.mark.parametrize("keys", [["y"], ["kind", "y"]])
@pytest.mark.parametrize("ascending", [True, False])
def test_rows_sorted_by_the_target_are_not_autocorrelated(keys, ascending):
    rng = np.random.default_rng(16)
    table = pd.DataFrame({"x": rng.normal(size=200), "kind": rng.choice(list("pqrs"), 200)})
    table["y"] = table.x + rng.normal(size=200)
    ordered = pd.concat([table[:195].sort_values(keys, ascending=ascending), table[195:]])
    for features in None, ["x"]:
        assert report(ordered.assign(id=range(200)), "y", features).findings == []


def test_rising_time_series_is_still_checked_for_autocorrelation():
    steps = np.random.default_rng(17).uniform(0, 2, 100)
    table = pd.DataFrame({"year": np.arange(1900, 2000), "y": steps.cumsum()})
    assert "runs" in get_kinds(report(table, "y"))


def test_outlier_is_not_hidden_by_a_row_with_a_larger_cooks_distance():
    rng = np.random.default_rng(21)
    table = pd.DataFrame({"x": [*rng.uniform(0, 10, 34), 22]})
    table["y"] = 3 * table.x + rng.normal(size=35)
    table.loc[[5, 34], "y"] += [14, 11]
    influence = sm.formula.ols("y ~ x", table).fit().get_influence()
    assert influence.cooks_distance[0].argmax() == 34 and influence.cooks_distance[0][34] > 1
    assert abs(influence.resid_studentized_external).argmax() == 5
    assert "One row sways the fit: row 5" in [f.headline for f in report(table, "y").findings]


def test_slope_that_rests_on_one_row_is_reported():
    """Anscombe's fourth data set (1973)."""
    y = [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]
    table = pd.DataFrame({"x": [8] * 7 + [19] + [8] * 3, "y": y})
    (finding,) = report(table, "y").findings
    assert finding.kind == "leverage" and "in x comes from row 7" in finding.evidence
    assert report(table.assign(x=(table.x > 8).astype(int)), "y").findings == []


def test_nearly_linear_log_of_the_target_is_a_leak_and_not_a_curve():
    def add_log(table, noise):
        return {"y": table.y + 30, "log_y": np.log(table.y + 30)}

    assert simulate_kinds(np.random.default_rng(22), 200, add_log) == {"leak"}


def test_uncorrelated_column_of_a_balanced_design_is_not_a_leak():
    table = pd.DataFrame({"unit": np.repeat(range(7), 5), "y": np.tile(range(5), 7)})
    table["x"] = table.y + np.random.default_rng(23).normal(size=35)
    assert "leak" not in get_kinds(report(table, "y"))


def test_growth_curves_are_checked_for_autocorrelation():
    rng = np.random.default_rng(24)
    table = pd.DataFrame({"day": np.tile(range(12), 30)})
    table["y"] = 10 * table.day + np.repeat(rng.normal(0, 20, 30), 12) + rng.normal(0, 4, 360)
    assert sm.stats.durbin_watson(sm.formula.ols("y ~ day", table).fit().resid) < 0.5
    assert "runs" in get_kinds(report(table, "y"))


def test_step_in_a_measured_integer_is_a_curve_and_not_codes():
    rng = np.random.default_rng(25)
    table = pd.DataFrame({"minutes": rng.integers(45, 95, 300)})
    table["y"] = np.tanh((table.minutes - 67) / 2) + rng.normal(0, 0.2, 300)
    assert get_kinds(report(table, "y")) == ["curve"]


def test_advice_recovers_rows_lost_to_columns_that_are_missing_together(flats, follow_advice):
    expected = sm.formula.ols("Rent ~ Area + Side", flats).fit().fittedvalues
    flats[["Age", "Floor"]] = np.random.default_rng(29).uniform(1, 9, (40, 2)).round(1)
    flats.loc[:14, ["Age", "Floor"]] = np.nan
    _, after = follow_advice(flats, "Rent", "lost rows")
    assert after.fit.fitted == pytest.approx(expected.to_numpy())


def test_sorted_discrete_rows_are_not_duplicates():
    rng = np.random.default_rng(26)
    table = pd.DataFrame({"unit": rng.choice(["feet", "metres"], 120)})
    table["y"] = (np.where(table.unit == "feet", 43, 16) + rng.normal(0, 6, 120)).round()
    assert "repeats" not in get_kinds(report(table.sort_values(["unit", "y"]), "y"))


def test_advice_removes_many_scattered_duplicates(flats, follow_advice):
    table = pd.concat([flats, flats]).sample(frac=1, random_state=0, ignore_index=True)
    _, after = follow_advice(table, "Rent", "repeats")
    assert sorted(after.fit.y) == sorted(flats.Rent)


def test_stated_range_includes_an_unreported_outlier():
    rng = np.random.default_rng(27)
    table = pd.DataFrame({"x": [*rng.uniform(10, 20, 57).round(1), 45, -200, -200]})
    table["y"] = 3 * table.x.where(table.x > 0, 15) + rng.normal(size=60)
    assert f"runs from {table.x[:58].min():g} to 45." in report(table, "y").findings[0].evidence


def test_advice_reads_partly_numeric_labels_as_a_category(follow_advice):
    rng = np.random.default_rng(28)
    table = pd.DataFrame({"family": np.repeat([*map(str, range(1, 30)), "13A"], 4)})
    table["x"], table["y"] = rng.normal(size=(2, 120)).round(2)
    _, after = follow_advice(table, "y", "unreadable")
    expected = sm.formula.ols("y ~ family + x", table).fit().fittedvalues
    assert after.fit.fitted == pytest.approx(expected.to_numpy())


def test_code_for_a_log_removes_the_findings():
    rng = np.random.default_rng(7)
    table = pd.DataFrame({"x": rng.uniform(0, 3, 200)})
    table["y"] = np.exp(table.x + rng.normal(0, 0.2, 200))
    (advice,) = [f.advice for f in report(table, "y").findings if "np.log" in f.advice]
    exec(advice.split("`")[-2], {"table": table, "np": np})
    assert report(table, "y").findings == []
