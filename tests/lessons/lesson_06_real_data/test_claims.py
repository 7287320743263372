"""Checks lesson 06's claims with the notebook's own code, on its split and on other splits."""

import ast
from functools import cache
from itertools import combinations
from types import SimpleNamespace
from unittest.mock import MagicMock

import nbformat
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.preprocessing import scale

from course_utils import datasets, explorers, ols
from course_utils.lessons.common.cross_validation import SubsetCrossValidator
from course_utils.lessons.lesson_06_real_data.explorers import _load_training_rows
from regression_course.launch.notebook_paths import get_bundled_directory
from tests.lessons.frames import get_title_numbers

CELLS = nbformat.read(get_bundled_directory() / "06-real-data.ipynb", 4).cells
parametrize_seed = pytest.mark.parametrize("seed", [0, 1, 2])


def get_code_sources(cells):
    return [cell.source for cell in cells if cell.cell_type == "code"]


def find_cell_index(text):
    [index] = [index for index, cell in enumerate(CELLS) if text in cell.source]
    return index


@pytest.fixture(scope="module")
def lesson():
    """The notebook's variables after all cells have run, with drawing and practice mocked."""
    namespace = {}
    for source in get_code_sources(CELLS):
        exec(source, namespace)
        namespace.update(dict.fromkeys(["explorers", "plots", "practice"], MagicMock()))
    return SimpleNamespace(**namespace)


@pytest.fixture(scope="module")
def validation_r2(lesson):
    """The cross-validated R² of each of the notebook's models, by name."""
    return {
        name: r2_score(lesson.y, cross_val_predict(model, lesson.X, lesson.y))
        for name, model in lesson.models.items()
    }


@cache
def split_districts(seed):
    X = datasets.california()
    y = X.pop("MedHouseVal")
    return train_test_split(X, y, test_size=0.2, random_state=seed)


def test_eight_feature_model_matches_reference_values(lesson):
    model = lesson.models["eight features"]
    y, y_hat = lesson.y_test, model.predict(lesson.X_test)
    assert r2_score(y, y_hat) == pytest.approx(0.5758, abs=5e-5)
    assert mean_squared_error(y, y_hat) == pytest.approx(0.5559, abs=5e-5)
    assert 1e5 * mean_absolute_error(y, y_hat) == pytest.approx(53_320, abs=0.5)
    assert (y - y_hat).mean() == pytest.approx(0.0035, abs=5e-5)
    assert (y - y_hat).min() == pytest.approx(-9.875, abs=5e-4)
    weights = [2.0719, 0.8544, 0.1225, -0.2944, 0.3393, -0.0023, -0.0408, -0.8969, -0.8698]
    assert [model[-1].intercept_, *model[-1].coef_] == pytest.approx(weights, abs=5e-5)


def test_model_selected_by_cross_validation_reaches_test_r2_of_70_percent(lesson, validation_r2):
    assert max(validation_r2, key=validation_r2.get) == "logs and bumps"
    assert lesson.models["logs and bumps"].score(lesson.X_test, lesson.y_test) >= 0.70


def test_no_cell_reads_test_rows_between_split_and_final_scores():
    start = find_cell_index("= train_test_split(") + 1
    stop = find_cell_index("## The test rows get")
    names = {
        node.id
        for source in get_code_sources(CELLS[start:stop])
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Name)
    }
    assert {"X", "y", "centres"} <= names
    assert not names & {"X_test", "y_test", "districts", "features", "values", "place", "datasets"}


def test_explorers_use_only_the_notebooks_training_rows(lesson):
    X, y = _load_training_rows()
    assert X.equals(lesson.X)
    assert np.array_equal(y, lesson.y)


def test_explorers_report_the_scores_of_the_notebooks_models(lesson, validation_r2):
    X, y = lesson.X, lesson.y
    for name, explorer, setting in [
        ("eight features", explorers.choose_the_features(), dict.fromkeys(X.columns, True)),
        ("income alone", explorers.residual_map(), {}),
        ("logs and bumps", explorers.bumps_on_the_map(), {"count": 100}),
    ]:
        assert get_title_numbers(explorer, **setting)[-1] == round(validation_r2[name], 3)
    is_south = X["Latitude"] < 36
    north_r2 = clone(lesson.eight).fit(X[is_south], y[is_south]).score(X[~is_south], y[~is_south])
    assert get_title_numbers(explorers.leave_home(), border=36.0)[-1] == round(north_r2, 2)


@parametrize_seed
def test_each_model_improves_test_score_on_other_splits(lesson, seed, monkeypatch):
    X, X_test, y, y_test = split_districts(seed)
    centres = X[["Longitude", "Latitude"]].drop_duplicates()[: len(lesson.centres)]
    monkeypatch.setitem(lesson.logs_and_bumps.__globals__, "centres", centres)
    scores = [clone(model).fit(X, y).score(X_test, y_test) for model in lesson.models.values()]
    assert scores == sorted(scores)
    assert scores[0] < 0
    assert scores[-1] >= 0.70


@parametrize_seed
def test_scaling_preserves_predictions_and_only_training_residuals_have_zero_mean(lesson, seed):
    X, X_test, y, y_test = split_districts(seed)
    scaled, unscaled = clone(lesson.eight).fit(X, y), ols(X, y)
    assert scaled.predict(X_test) == pytest.approx(unscaled.predict(X_test), abs=1e-8)
    assert abs(unscaled.residuals.mean()) < 1e-10
    assert 1e-5 < abs(np.mean(y_test - unscaled.predict(X_test))) < 0.05


@parametrize_seed
def test_latitude_and_longitude_help_only_together(seed):
    X, _, y, _ = split_districts(seed)

    def compute_r2_gain(*added_columns):
        return ols(X[["MedInc", *added_columns]], y).r2 - ols(X[["MedInc"]], y).r2

    assert max(X.columns[1:], key=compute_r2_gain) == "HouseAge"
    assert max(X.columns[2:], key=lambda name: compute_r2_gain("HouseAge", name)) == "Latitude"
    assert compute_r2_gain("HouseAge", "Latitude") < compute_r2_gain("Latitude", "Longitude")
    assert compute_r2_gain("Latitude") + compute_r2_gain("Longitude") < 0.02
    assert compute_r2_gain("Latitude", "Longitude") > 0.1


def test_income_and_coordinates_are_the_best_three_features(lesson):
    X, y = lesson.X, lesson.y.to_numpy()
    validator = SubsetCrossValidator(scale(X), y)

    def compute_validation_rss(columns):
        return np.sum((y - validator.predict_out_of_fold(columns)) ** 2)

    best_columns = min(combinations(range(8), 3), key=compute_validation_rss)
    assert list(X.columns[list(best_columns)]) == ["MedInc", "Latitude", "Longitude"]


@parametrize_seed
def test_residuals_are_heteroscedastic_right_skewed_and_spatially_correlated(seed):
    X, _, y, _ = split_districts(seed)
    fit = ols(X, y)
    e, y_hat = fit.residuals, fit.fitted
    assert e[(y_hat > 2) & (y_hat < 3.5)].std() > 1.3 * e[y_hat < 1.5].std()
    assert np.sum(e > 3 * e.std()) > 5 * np.sum(e < -3 * e.std())

    def compute_between_cell_variance(residuals):
        cells = X[["Longitude", "Latitude"]].round(1).assign(e=residuals)
        return cells.groupby(["Longitude", "Latitude"])["e"].transform("mean").var()

    permuted = np.random.default_rng(seed).permutation(e)
    assert compute_between_cell_variance(e) > 3 * compute_between_cell_variance(permuted)


@parametrize_seed
def test_occupancy_outliers_attenuate_its_weight(seed):
    X, _, y, _ = split_districts(seed)
    is_inlier = X["AveOccup"] < 20
    assert np.sum(~is_inlier) <= 10
    assert ols(X[is_inlier], y[is_inlier]).weights[6] < 20 * ols(X, y).weights[6] < 0


def test_occupancy_outliers_give_southern_model_negative_r2_in_the_north(lesson):
    X, y = lesson.features, lesson.values
    is_south = X["Latitude"] < 35
    is_northern_inlier = ~is_south & (X["AveOccup"] <= X["AveOccup"][is_south].max())
    full_model, income_model = (
        clone(lesson.models[name]).fit(X[is_south], y[is_south])
        for name in ("eight features", "income alone")
    )
    assert full_model.score(X[is_south], y[is_south]) > income_model.score(X[is_south], y[is_south])
    assert full_model.score(X[~is_south], y[~is_south]) < -1
    assert np.sum(~is_south & ~is_northern_inlier) < 10
    assert full_model.score(X[is_northern_inlier], y[is_northern_inlier]) > 0.4
    assert income_model.score(X[~is_south], y[~is_south]) > 0.4


def test_coordinate_slopes_bias_southern_log_model_in_the_north(lesson):
    X, y = lesson.take_logs(lesson.features), lesson.values
    is_south = X["Latitude"] < 35

    def compute_northern_bias(features):
        y_hat = ols(features[is_south], y[is_south]).predict(features[~is_south])
        return abs(np.mean(y[~is_south] - y_hat))

    without_coordinates = X.drop(columns=["Latitude", "Longitude"])
    assert compute_northern_bias(X) > 1.5 * compute_northern_bias(without_coordinates)
