"""The report's fit: its cross-validation, its clustered intervals, and new rows."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict

from course_utils import read_table, report
from course_utils.tables import example_file


@pytest.fixture
def grunfeld():
    """With unequal groups, in shuffled order."""
    return sm.datasets.grunfeld.load_pandas().data.sample(190, random_state=0)


@pytest.fixture
def dated_flats(flats):
    days = np.random.default_rng(1).integers(0, 300, 40)
    return flats.assign(Let=pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"))


def compute_refit_errors(model, X, y, is_scored=slice(None), **options):
    errors = (y - cross_val_predict(model, X, y, **options))[is_scored]
    return np.sqrt(np.mean(errors**2)), np.mean(abs(errors))


def fit_clustered(formula, table):
    groups = {"groups": pd.factorize(table.firm)[0]}
    return smf.ols(formula, table).fit(cov_type="cluster", cov_kwds=groups, use_t=True)


def test_cross_validated_errors_match_refits(flats):
    analysis = report(flats, "Rent").analysis
    X, y = pd.get_dummies(flats[["Area", "Side"]], drop_first=True), flats.Rent
    for actual, model in (
        (analysis.model_errors, LinearRegression()),
        (analysis.baseline_errors, DummyRegressor()),
    ):
        assert actual == pytest.approx(compute_refit_errors(model, X, y, cv=LeaveOneOut()))


def test_grouped_cross_validation_matches_refits(grunfeld):
    """One level occurs in one firm only, so those rows, and no others, cannot be scored."""
    is_strike = (grunfeld.firm == "IBM") & (grunfeld.year < 1940)
    table = grunfeld.assign(strike=is_strike)
    result = report(table, "invest", ["value", "capital", "strike"], groups="firm")
    analysis, X = result.analysis, table[["value", "capital", "strike"]]
    options = {"cv": LeaveOneGroupOut(), "groups": table.firm, "is_scored": ~is_strike}
    for actual, model in (
        (analysis.model_errors, LinearRegression(tol=0)),
        (analysis.baseline_errors, DummyRegressor()),
    ):
        assert actual == pytest.approx(compute_refit_errors(model, X, table.invest, **options))
    assert result.verdict.startswith("On groups that it has not seen")


def test_clustered_statistics_match_statsmodels(grunfeld, extract_text):
    expected = fit_clustered("invest ~ value + capital", grunfeld)
    result = report(grunfeld, "invest", ["value", "capital"], groups="firm")
    fit, columns = result.fit, [expected.params, expected.bse, expected.tvalues, expected.pvalues]
    for robust in False, True:
        expected_table = np.column_stack([*columns, expected.conf_int(0.1)])
        assert fit.table(0.9, robust=robust).to_numpy() == pytest.approx(expected_table)
    assert (fit.f_value, fit.f_p_value) == pytest.approx((expected.fvalue, expected.f_pvalue))
    prediction = expected.get_prediction(grunfeld[:5])
    # statsmodels' own prediction intervals do not use the 10 degrees of freedom of 11 groups.
    for method, errors in (
        (fit.confidence_interval, prediction.se_mean),
        (fit.prediction_interval, prediction.se_obs),
    ):
        ends = stats.t.interval(0.95, 10, prediction.predicted_mean, errors)
        assert method(grunfeld[:5]) == pytest.approx(np.column_stack(ends))
    for text, pattern in (
        (extract_text(result.to_html()), r"capital for each 1 more \S+ (\S+) to (\S+)"),
        (repr(result), r"\ncapital(?: +[-<\d.]+){4} +(\S+) +(\S+)"),
    ):
        actual = list(map(float, re.search(pattern, text).groups()))
        assert actual == pytest.approx(expected.conf_int().loc["capital"].tolist(), rel=1e-3)
        assert "clustered by firm (11 groups)" in text


def test_groups_and_their_labels_are_not_default_features(grunfeld):
    table = grunfeld.assign(ticker=grunfeld.firm.str.upper())
    table.iloc[0, table.columns.get_loc("firm")] = None
    fit = report(table, "invest", groups="firm").fit
    assert (fit.n, fit.names) == (189, ["intercept", "value", "capital", "year"])


def test_groups_can_also_be_a_feature(grunfeld):
    result = report(grunfeld, "invest", ["value", "firm"], groups="firm")
    expected = fit_clustered("invest ~ value + firm", grunfeld).bse["value"]
    assert result.fit.standard_errors[1] == pytest.approx(expected)
    assert result.verdict.startswith("On rows") and "holds out single rows" in repr(result)


def test_one_group_is_refused(flats):
    with pytest.raises(ValueError, match="every row in one group"):
        report(flats.assign(Town="Ely"), "Rent", groups="Town")


def test_robust_intervals_exist_with_a_one_row_category(flats):
    flats.loc[0, "Side"] = "South"
    expected = smf.ols("Rent ~ Area + Side", flats[1:]).fit(cov_type="HC3").bse["Area"]
    table = report(flats, "Rent").fit.table(robust=True)
    assert table.standard_error["Area"] == pytest.approx(expected)
    assert np.isfinite(table.to_numpy()).all()
    assert "The scores leave out row 0:" in repr(report(flats, "Rent"))


def test_predictions_from_text_and_dates_match_statsmodels(dated_flats):
    table = dated_flats.assign(Floor=[1, 2, 3, 4] * 10)
    encoded = table.assign(days=(table.Let - pd.Timestamp("2000-01-01")).dt.days)
    expected_fit = smf.ols("Rent ~ Area + Side + days + C(Floor)", encoded[:30]).fit()
    expected = expected_fit.get_prediction(encoded[30:])
    fit, test = report(table[:30], "Rent", categorical="Floor").fit, table[30:]
    as_text = test.astype({"Let": str, "Area": str, "Floor": float}).iloc[:, ::-1]
    for rows in test, as_text, test.to_dict("list"), test.rename(columns=str.lower):
        assert fit.predict(rows) == pytest.approx(expected.predicted_mean)
        assert fit.confidence_interval(rows) == pytest.approx(expected.conf_int())
        assert fit.prediction_interval(rows, 0.8) == pytest.approx(expected.conf_int(True, 0.2))
    for row in test.iloc[0], test.iloc[0].to_dict(), test[:1]:
        assert fit.predict(row) == pytest.approx(expected.predicted_mean[:1])


def test_encoded_rows_are_accepted(dated_flats):
    for features, X in (
        (["Side"], {"[Side = West]": [0, 1], "[Side = East]": [1, 0]}),
        (["Area", "Let"], {"Let": [10, 20], "Area": [50, 60]}),
    ):
        fit = report(dated_flats, "Rent", features).fit
        array = pd.DataFrame(X)[fit.names[1:]].to_numpy()
        for rows in pd.DataFrame(X), array, pd.DataFrame(array):
            assert fit.predict(rows) == pytest.approx(fit.weights[0] + array @ fit.weights[1:])


def test_rows_without_a_value_are_predicted_as_nan():
    table = read_table(example_file())
    fit = report(table, "Rent").fit
    predictions = fit.predict(table)
    assert (np.isnan(predictions) == table["Distance to centre"].isna()).all()
    assert predictions[table.notna().all(axis=1)] == pytest.approx(fit.fitted)
    assert np.isnan(fit.prediction_interval(table[:1].assign(District=None))).all()


def test_new_text_is_parsed_like_the_fitted_text(flats):
    """Alone, 01/02/2024 has two readings."""
    dates = pd.date_range("2024-02-01", periods=40)
    fit = report(flats.assign(Let=dates.strftime("%d/%m/%Y")), "Rent").fit
    assert fit.predict(flats[:1].assign(Let="01/02/2024")) == pytest.approx(fit.fitted[:1])


def test_unseen_level_costs_only_its_row(flats):
    expected = smf.ols("Rent ~ Area + Side", flats).fit().fittedvalues[:3].to_numpy()
    fit, rows = report(flats, "Rent").fit, flats[:4].copy()
    rows.loc[3, "Side"] = "South"
    with pytest.warns(UserWarning, match='"South" in the column "Side".*"East".*nan for row 3'):
        assert fit.predict(rows) == pytest.approx([*expected, np.nan], nan_ok=True)


def test_unreadable_new_cell_is_named(flats):
    fit, rows = report(flats, "Rent").fit, flats[:5].astype({"Area": object})
    rows.loc[2, "Area"] = "approx 80"
    with pytest.warns(UserWarning, match='"approx 80".*row 2'):
        assert np.isnan(fit.predict(rows)).tolist() == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("modify_rows", "message"),
    [
        (lambda t: t.drop(columns="Side"), 'no column "Side"'),
        (lambda t: t.assign(Area="large"), 'must hold numbers, but it holds "large"'),
        (lambda t: t.assign(Area="500 ft2"), "is in ft2, but the fit used m2"),
    ],
)
def test_new_rows_that_do_not_match_are_refused(flats, modify_rows, message):
    flats.attrs["units"] = {"Area": "m2"}
    with pytest.raises(ValueError, match=message):
        report(flats, "Rent").fit.predict(modify_rows(flats[:3]))
