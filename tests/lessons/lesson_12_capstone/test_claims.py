"""Checks lesson 12's claims with the notebook's own code, on its split and on other splits."""

from itertools import combinations
from types import SimpleNamespace
from unittest.mock import MagicMock

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold

from course_utils import explorers
from course_utils.lessons.lesson_12_capstone.explorers import (
    FEATURE_GROUPS,
    _load_training_rows,
    _predict_log_prices,
)
from regression_course.launch.notebook_paths import get_bundled_directory
from tests.lessons.frames import get_title_numbers

CELLS = nbformat.read(get_bundled_directory() / "12-capstone.ipynb", 4).cells
SOURCES = [cell.source for cell in CELLS if cell.cell_type == "code"]
[OWN_DATA_INDEX] = [index for index, source in enumerate(SOURCES) if "read_table(file)" in source]
HOUSE_SOURCES, OWN_DATA_SOURCES = SOURCES[:OWN_DATA_INDEX], SOURCES[OWN_DATA_INDEX:]


def run_cells(sources):
    """Return the variables that `sources` define, with drawing and practice mocked."""
    namespace = {"np": np}
    for source in sources:
        namespace.update(dict.fromkeys(["explorers", "plots", "practice"], MagicMock()))
        exec(source, namespace)
    return SimpleNamespace(**namespace)


def replace_in_cells(sources, old, new):
    assert any(old in source for source in sources)
    return [source.replace(old, new) for source in sources]


@pytest.fixture(scope="module")
def lesson():
    return run_cells(HOUSE_SOURCES)


@pytest.fixture(
    scope="module",
    params=[0, pytest.param(1, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.slow)],
)
def split(request):
    """The notebook's variables, for each seed of its train-test split. Its own seed is 0."""
    if request.param == 0:
        return request.getfixturevalue("lesson")
    # On another split, row 0 need not be a test row.
    sources = [source for source in HOUSE_SOURCES if "paid.loc[0]" not in source]
    return run_cells(replace_in_cells(sources, "default_rng(0)", f"default_rng({request.param})"))


def test_model_reaches_its_test_score_and_nominal_coverage(split):
    assert r2_score(np.log(split.paid), split.log_guess) > 0.85
    assert split.caught.mean() == pytest.approx(0.9, abs=0.02)
    baseline_mae = np.mean(abs(split.paid - split.price.median()))
    assert np.mean(abs(split.paid - split.guess)) < 0.4 * baseline_mae


def test_no_house_is_on_both_sides_of_the_split_or_of_a_fold(lesson):
    def get_locations(sales):
        return set(zip(sales["lat"], sales["long"], strict=True))

    assert not get_locations(lesson.train) & get_locations(lesson.test)
    assert len(lesson.train) + len(lesson.test) == len(lesson.sales)
    X = lesson.X
    for training_rows, validation_rows in KFold(5).split(X):
        assert not get_locations(X.iloc[training_rows]) & get_locations(X.iloc[validation_rows])


@pytest.mark.slow
def test_test_prices_affect_neither_predictions_nor_interval(lesson):
    split_statement = "train, test = shuffled[~is_test], shuffled[is_test]"
    corrupting_statements = split_statement + "\ntest = test.assign(price=1.0 + test.index)"
    corrupted = run_cells(replace_in_cells(HOUSE_SOURCES, split_statement, corrupting_statements))
    assert not np.allclose(corrupted.paid, lesson.paid)
    assert corrupted.log_guess == pytest.approx(lesson.log_guess)
    assert (corrupted.low, corrupted.high) == pytest.approx((lesson.low, lesson.high))


def test_most_repeat_sales_are_months_apart(lesson):
    gaps = lesson.twins.groupby(lesson.same)["date"].agg(np.ptp)
    assert np.mean(gaps > pd.Timedelta(days=60)) > 0.8


def test_resold_houses_keep_their_condition_and_gain_over_30_percent(lesson):
    resales = lesson.twins.sort_values("date").groupby(lesson.same)
    assert np.mean(resales["condition"].nunique() == 1) > 0.9
    assert np.median(resales["price"].last() / resales["price"].first()) > 1.3


def test_area_and_location_outscore_the_five_most_correlated_features(split):
    r = split.X.drop(columns="date").corrwith(split.y).abs()
    assert set(r.nlargest(5).index) == set(split.best_five)
    assert r["zipcode"] < 0.06
    assert r2_score(split.y, split.by_two) > r2_score(split.y, split.by_five) + 0.2
    assert r2_score(split.y, split.by_latitude) > r2_score(split.y, split.by_five) + 0.05


def test_target_scale_and_metric_each_reverse_the_model_ranking(split):
    price, back_transformed = split.price, np.exp(split.by_two)
    dollar_model_r2 = r2_score(price, split.in_dollars)
    assert r2_score(split.y, split.by_two) > dollar_model_r2 > r2_score(price, back_transformed)
    assert np.mean(abs(price - back_transformed)) < np.mean(abs(price - split.in_dollars))


def test_workbench_with_every_group_matches_the_notebooks_first_pipeline(lesson):
    assert _load_training_rows().index.equals(lesson.train.index)
    y_hat = lesson.cross_val_predict(lesson.build(lesson.engineer), lesson.X, lesson.y, cv=5)
    assert _predict_log_prices(FEATURE_GROUPS) == pytest.approx(y_hat, abs=1e-3)
    r2, _ = get_title_numbers(explorers.model_workbench(), **dict.fromkeys(FEATURE_GROUPS, True))
    assert r2 == round(r2_score(lesson.y, y_hat), 3)


def test_workbench_challenges_have_the_stated_answers(lesson):
    def compute_r2(groups):
        return r2_score(lesson.y, _predict_log_prices(groups))

    assert max(FEATURE_GROUPS, key=lambda group: compute_r2(["size", group])) == "zipcode"
    solutions = [set(s) for s in combinations(FEATURE_GROUPS, 4) if compute_r2(s) > 0.86]
    assert solutions == [{"size", "zipcode", "grade", "view"}]


def test_added_feature_removes_the_monthly_trend_in_residuals(split):
    assert split.ratio.median() > 1.04
    assert split.ratio.between(split.low, split.high).mean() < 0.89
    assert split.e.groupby(split.X["date"].dt.strftime("%Y-%m")).mean().abs().max() < 0.02


def test_weights_have_the_stated_order_and_sizes(split):
    assert list(split.names[split.order[:2]]) == ["log_area", "grade"]
    weights = dict(zip(split.names, split.weights, strict=True))
    assert -0.03 < weights["bedrooms"] < 0
    assert weights["waterfront"] / split.X["waterfront"].std() > 0.3


def test_back_transformed_predictions_are_medians_and_smeared_ones_are_means(split):
    predicted_total = np.exp(split.y_hat).sum()
    assert np.mean(split.e > 0) == pytest.approx(0.5, abs=0.03)
    assert predicted_total < 0.99 * split.price.sum()
    assert split.smear * predicted_total == pytest.approx(split.price.sum(), rel=0.005)


def test_percentage_interval_has_more_even_coverage_than_dollar_interval(split):
    quintiles = pd.qcut(split.y_hat, 5, labels=False)
    errors = split.price - np.exp(split.y_hat)
    dollar_coverage = errors.between(*errors.quantile([0.05, 0.95])).groupby(quintiles).mean()
    percentage_coverage = split.inside.groupby(quintiles).mean()
    assert dollar_coverage[0] > 0.97 and dollar_coverage[4] < 0.75
    assert percentage_coverage.between(0.85, 0.94).all()
    assert (percentage_coverage[[0, 4]] < 0.9).all()
    assert split.inside[split.X["grade"] <= 6].mean() < 0.83
    assert split.inside[split.X["waterfront"] == 1].mean() < 0.83
    assert stats.kurtosis(split.e) > 1


def test_one_outlier_decides_whether_the_example_file_beats_the_mean():
    variables = run_cells(OWN_DATA_SOURCES)
    uncorrected = variables.read_table(variables.file)
    assert variables.report(uncorrected, variables.target).analysis.held_out_r2 < 0
    assert variables.second.analysis.held_out_r2 > 0.9
    assert uncorrected["Area"].idxmax() == 29


def test_own_data_cells_need_only_a_new_file_name(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Area": rng.uniform(1, 9, 40)})
    table = table.assign(Yield=3 * table["Area"] + rng.normal(size=40), Soil=["clay", "sand"] * 20)
    table.to_csv(path := tmp_path / "fields.csv", index=False)
    variables = run_cells(
        replace_in_cells(OWN_DATA_SOURCES, "file = tables.example_file()", f"file = {str(path)!r}")
    )
    assert variables.target == "Yield"
    assert variables.second.fit.n == 40  # the example file's correction was not applied
