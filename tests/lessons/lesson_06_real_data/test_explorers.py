"""Checks what lesson 06's explorers draw against NumPy, SciPy and scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.preprocessing import scale

from course_utils import datasets, explorers, plotting
from course_utils.lessons.common.cross_validation import SubsetCrossValidator
from tests.lessons.frames import (
    assert_map_shows_means,
    get_bar_lengths,
    get_lines,
    get_title_numbers,
)

DISTRICTS = datasets.california()
X, _, y, _ = train_test_split(
    DISTRICTS.drop(columns="MedHouseVal"), DISTRICTS["MedHouseVal"], test_size=0.2, random_state=42
)
X_LOGGED = X.assign(**np.log(X[["AveRooms", "AveBedrms", "Population", "AveOccup"]]))


def assert_map_shows_residuals(ax, e):
    assert_map_shows_means(ax, X["Longitude"], X["Latitude"], 100 * np.asarray(e))


@pytest.mark.parametrize("feature", ["Population", "MedInc"])
def test_california_map_shows_percentile_ranks_and_correlation(feature):
    explorer = explorers.california_map()
    axes = explorer.figure(feature=feature).axes
    for ax, column in zip(axes, ["MedHouseVal", feature], strict=True):
        ranks = 100 * rankdata(DISTRICTS[column]) / len(DISTRICTS)
        assert_map_shows_means(ax, DISTRICTS["Longitude"], DISTRICTS["Latitude"], ranks)
    r = np.corrcoef(DISTRICTS[feature], DISTRICTS["MedHouseVal"])[0, 1]
    assert get_title_numbers(explorer, feature=feature) == pytest.approx([r], abs=0.005)


@pytest.mark.parametrize("threshold", [200, 340])
def test_dearest_districts_counts_and_maps_rows_above_threshold(threshold):
    explorer = explorers.dearest_districts()
    dollars = np.round(100_000 * DISTRICTS["MedHouseVal"])
    selected = DISTRICTS[dollars > 1000 * threshold]
    assert get_title_numbers(explorer, bar=threshold) == [len(selected), 1000 * threshold]

    histogram_ax, map_ax = explorer.figure(bar=threshold).axes
    values = 100 * selected["MedHouseVal"]
    assert_map_shows_means(map_ax, selected["Longitude"], selected["Latitude"], values)
    [threshold_line] = get_lines(histogram_ax, plotting.INK)
    assert list(threshold_line[:, 0]) == [threshold, threshold]
    # Bins are 10 wide, so a histogram's area is 10 times its row count.
    for histogram, rows in zip(histogram_ax.collections, [DISTRICTS, selected], strict=True):
        edges, heights = histogram.get_paths()[0].vertices.T
        assert abs(np.trapezoid(heights, edges)) == 10 * len(rows)


def test_dearest_districts_counts_only_capped_rows_above_500():
    explorer = explorers.dearest_districts()
    assert get_title_numbers(explorer, bar=500)[0] == 965
    assert get_title_numbers(explorer, bar=520)[0] == 0


@pytest.mark.parametrize(
    ("option", "model", "columns"),
    [
        (0, DummyRegressor(), X.columns),
        (1, LinearRegression(), ["MedInc"]),
        (8, LinearRegression(), X.columns),
    ],
)
def test_residual_map_shows_validation_residuals_and_their_permutation(option, model, columns):
    explorer = explorers.residual_map()
    y_hat = cross_val_predict(model, scale(X[columns]), y)
    residual_ax, permuted_ax = explorer.figure(model=option).axes
    assert_map_shows_residuals(residual_ax, y - y_hat)
    assert_map_shows_residuals(permuted_ax, np.random.default_rng(0).permutation(y - y_hat))
    expected = [r2_score(y, y_hat)]
    assert get_title_numbers(explorer, model=option) == pytest.approx(expected, abs=0.0005)


@pytest.mark.parametrize("columns", [["MedInc"], ["HouseAge", "Latitude", "Longitude"]])
def test_choose_the_features_shows_fit_to_selected_columns(columns):
    explorer, setting = explorers.choose_the_features(), {name: name in columns for name in X}
    Z = scale(X[columns])
    y_hat = cross_val_predict(LinearRegression(), Z, y)
    slopes = dict(zip(columns, 100 * LinearRegression().fit(Z, y).coef_, strict=True))

    weight_ax, map_ax = explorer.figure(**setting).axes
    names = [label.get_text() for label in weight_ax.get_yticklabels()]
    assert get_bar_lengths(weight_ax) == pytest.approx([slopes.get(name, 0) for name in names])
    assert_map_shows_residuals(map_ax, y - y_hat)
    expected = [len(columns), 8, r2_score(y, y_hat)]
    assert get_title_numbers(explorer, **setting) == pytest.approx(expected, abs=0.0005)


def test_choose_the_features_axes_contain_every_possible_bar():
    validator = SubsetCrossValidator(scale(X), y.to_numpy())
    subsets = [subset for size in range(9) for subset in combinations(range(8), size)]
    slopes = [100 * validator.fit_slopes(subset) for subset in subsets]
    low, high = explorers.choose_the_features().figure().axes[0].get_xlim()
    assert low < np.min(slopes) < np.max(slopes) < high


@pytest.mark.parametrize("count", [10, 35])
def test_bumps_on_the_map_shows_ridge_fit_to_gaussian_basis(count):
    explorer = explorers.bumps_on_the_map()
    positions = X[["Longitude", "Latitude"]]
    centres = positions.drop_duplicates().to_numpy()[:count]
    rbf_columns = np.exp(-cdist(positions, centres, "sqeuclidean") / (2 * 0.1**2))
    y_hat = cross_val_predict(Ridge(alpha=0.1), np.column_stack([X_LOGGED, rbf_columns]), y)

    centre_ax, residual_ax = explorer.figure(count=count).axes
    assert get_lines(centre_ax, plotting.DATA) == [pytest.approx(centres)]
    assert_map_shows_residuals(residual_ax, y - y_hat)
    expected = [count, r2_score(y, y_hat)]
    assert get_title_numbers(explorer, count=count) == pytest.approx(expected, abs=0.0005)


def score_across_border(features, border):
    """Fit south of `border`. Return the residuals, R² in the south and R² in the north."""
    Z, is_south = scale(features), X["Latitude"] < border
    model = LinearRegression().fit(Z[is_south], y[is_south])
    south_r2, north_r2 = (model.score(Z[rows], y[rows]) for rows in (is_south, ~is_south))
    return y - model.predict(Z), south_r2, north_r2


@pytest.mark.parametrize(
    ("model", "features", "border"),
    [
        ("eight features", X, 37.0),
        ("with logs", X_LOGGED, 35.0),
        ("income alone", X[["MedInc"]], 34.1),  # between two of the slider's stops
    ],
)
def test_leave_home_shows_southern_fit_and_scores_at_every_border(model, features, border):
    explorer = explorers.leave_home()
    map_ax, score_ax = explorer.figure(model=model, border=border).axes
    e, *scores = score_across_border(features, border)
    assert_map_shows_residuals(map_ax, e)
    assert list(map_ax.lines[-1].get_ydata()) == [border, border]
    assert list(score_ax.lines[-1].get_xdata()) == [border, border]
    title_scores = get_title_numbers(explorer, model=model, border=border)
    assert title_scores == pytest.approx(scores, abs=0.005)

    borders = np.linspace(34, 38, 17)
    south_r2, north_r2 = np.transpose([score_across_border(features, b)[1:] for b in borders])
    assert get_lines(score_ax, plotting.DATA)[-1] == pytest.approx(np.c_[borders, south_r2])
    *_, unclipped, clipped = get_lines(score_ax, plotting.HELD_OUT)
    north_points = np.where(north_r2[:, None] < -1, clipped, unclipped)
    assert north_points == pytest.approx(np.c_[borders, np.maximum(north_r2, -1)])
    assert np.all(np.isnan(unclipped[:, 1]) != np.isnan(clipped[:, 1]))
