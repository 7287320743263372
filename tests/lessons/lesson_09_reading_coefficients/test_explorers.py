"""Checks what lesson 09's explorers draw against NumPy, scikit-learn and the theory."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from course_utils import datasets, explorers, plotting
from tests.lessons.frames import get_bar_lengths, get_lines, get_title_numbers

DISTRICTS = datasets.residential_districts()
ROOMS, INCOME, VALUE = (DISTRICTS[["AveRooms", "MedInc", "MedHouseVal"]] * [1, 10, 100]).T.values
BACKGROUND_GREY = "#C8C8C8"


def assert_on_line(points, coefficients):
    """Assert that `points` lie on the line whose (slope, intercept) are `coefficients`."""
    x, y = points.T
    assert np.ptp(x) > 0
    assert y == pytest.approx(np.polyval(coefficients, x))


def predict_from_income(values):
    return np.polyval(np.polyfit(INCOME, values, 1), INCOME)


@pytest.mark.parametrize("decile", [5, 10])
def test_income_slices_fits_one_decile(decile):
    explorer = explorers.income_slices()
    rows = np.array_split(np.argsort(INCOME, kind="stable"), 10)[decile - 1]
    slope, intercept = np.polyfit(ROOMS[rows], VALUE[rows], 1)

    [ax] = explorer.figure(tenth=decile).axes
    [points], [line] = get_lines(ax, plotting.DATA), get_lines(ax, plotting.FIT)
    assert points == pytest.approx(np.c_[ROOMS, VALUE][rows[::10]])
    assert_on_line(line, (slope, intercept))
    assert_on_line(get_lines(ax, plotting.MUTED)[0], np.polyfit(ROOMS, VALUE, 1))
    low, high, dollars_per_room = get_title_numbers(explorer, tenth=decile)
    income_range = np.quantile(INCOME, [(decile - 1) / 10, decile / 10])
    assert [low, high] == pytest.approx(income_range, abs=0.51)
    assert dollars_per_room == pytest.approx(1000 * slope, abs=50)


@pytest.mark.parametrize("percent", [0, 40, 100])
def test_residual_against_residual_subtracts_a_fraction_of_the_income_fit(percent):
    explorer = explorers.residual_against_residual()
    x, y = (
        centred - percent / 100 * predict_from_income(centred)
        for centred in (ROOMS - ROOMS.mean(), VALUE - VALUE.mean())
    )
    slope, intercept = np.polyfit(x, y, 1)

    [ax] = explorer.figure(removed=percent).axes
    assert_on_line(get_lines(ax, plotting.FIT)[0], (slope, intercept))
    assert get_title_numbers(explorer, removed=percent) == pytest.approx([1000 * slope], abs=50)
    sample = np.random.default_rng(0).choice(len(x), 200, replace=False)
    terciles = sum(INCOME[sample] >= np.quantile(INCOME, share) for share in (1 / 3, 2 / 3))
    points_by_label = {line.get_label(): line.get_xydata() for line in ax.lines}
    for tercile, label in enumerate(["low income", "middle income", "top income"]):
        assert points_by_label[label] == pytest.approx(np.c_[x, y][sample[terciles == tercile]])


@pytest.mark.parametrize("step", [0, 1700])
def test_gentoo_step_draws_parallel_lines_one_step_apart(step):
    explorer, penguins = explorers.gentoo_step(), datasets.weighed_penguins()
    depth, mass = penguins["bill_depth_mm"], penguins["body_mass_g"]
    is_gentoo = penguins["species"] == "Gentoo"
    slope, intercept = np.polyfit(depth, mass - step * is_gentoo, 1)
    rmse = np.std(mass - step * is_gentoo - slope * depth)

    [ax] = explorer.figure(step=step).axes
    points_by_label = {line.get_label(): line.get_xydata() for line in ax.lines}
    assert points_by_label["Gentoo"] == pytest.approx(np.c_[depth, mass][is_gentoo])
    for line, dummy in zip(get_lines(ax, plotting.FIT), [0, 1], strict=True):
        assert_on_line(line, (slope, intercept + step * dummy))
        assert list(line[:, 0]) == list(depth[is_gentoo == dummy].agg(["min", "max"]))
    assert get_title_numbers(explorer, step=step) == pytest.approx([slope, rmse], abs=0.5)


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("targeting", [0.0, 0.8])
def test_tutoring_confounder_shows_the_weight_of_hours(targeting, control):
    explorer, pupils = explorers.tutoring_confounder(), datasets.tutored_pupils(targeting)
    setting = {"targeting": targeting, "control": control}
    X = pupils[["hours", "earlier"] if control else ["hours"]]
    model = LinearRegression().fit(X, pupils["mark"])
    slope = model.coef_[0]
    intercept = pupils["mark"].mean() - slope * pupils["hours"].mean()
    # A component-plus-residual plot, which is the plain scatter plot when there is no control.
    adjusted_mark = intercept + slope * pupils["hours"] + pupils["mark"] - model.predict(X)

    diagram_ax, data_ax = explorer.figure(**setting).axes
    assert len(diagram_ax.patches) == (1 if targeting else 0)  # the arrow into tutoring
    [points] = get_lines(data_ax, plotting.DATA)
    assert points == pytest.approx(np.c_[pupils["hours"], adjusted_mark])
    assert_on_line(get_lines(data_ax, plotting.FIT)[0], (slope, intercept))
    assert_on_line(get_lines(data_ax, plotting.TRUTH)[0], (2, 5 + 0.8 * 50))
    assert get_title_numbers(explorer, **setting) == pytest.approx([slope], abs=0.05)


@pytest.mark.parametrize("percent", [30, 75])
def test_admissions_collider_fits_applicants_with_the_highest_totals(percent):
    explorer = explorers.admissions_collider()
    scores = np.random.default_rng(0).normal(50, 12, size=(2, 2000)).T
    totals = scores.sum(axis=1)
    is_admitted = totals > np.percentile(totals, 100 - percent)
    slope, intercept = np.polyfit(*scores[is_admitted].T, 1)

    _, ax = explorer.figure(admitted=percent).axes
    assert get_lines(ax, BACKGROUND_GREY) == [pytest.approx(scores[:300])]
    assert get_lines(ax, plotting.DATA) == [pytest.approx(scores[:300][is_admitted[:300]])]
    assert_on_line(get_lines(ax, plotting.FIT)[0], (slope, intercept))
    assert get_title_numbers(explorer, admitted=percent) == pytest.approx([slope], abs=0.005)


@pytest.mark.parametrize("r", [0.2, 0.9, 0.99])
def test_collinear_cloud_shows_refitted_weights_and_their_standard_deviations(r):
    X, Y = datasets.twin_features(r)
    model = LinearRegression().fit(X, Y)
    feature_ax, weight_ax, spread_ax = explorers.collinear_cloud().figure(r=r).axes
    [features] = get_lines(feature_ax, plotting.DATA)
    assert features == pytest.approx(X)
    assert np.corrcoef(features.T)[0, 1] == pytest.approx(r)
    assert get_lines(weight_ax, plotting.FIT) == [pytest.approx(model.coef_[:200])]
    assert get_lines(weight_ax, plotting.TRUTH)[0].tolist() == [[2, 1]]

    expected = [model.coef_[:, 0].std(), *model.predict([[1, 1], [1, -1]]).std(axis=1)]
    assert get_bar_lengths(spread_ax) == pytest.approx(expected)
    variances = np.array([1 / (1 - r**2), 1 + 2 / (1 + r), 1 + 2 / (1 - r)]) / len(X)
    assert get_bar_lengths(spread_ax) == pytest.approx(np.sqrt(variances), rel=0.07)


@pytest.mark.parametrize(
    ("remedy", "model", "transform"),
    [
        ("keep both", LinearRegression(), np.eye(2)),
        ("drop x₂", LinearRegression(), np.array([[1], [0]])),
        ("combine", LinearRegression(), np.array([[1], [1]])),
        ("penalise", Ridge(alpha=2), np.eye(2)),
    ],
)
def test_collinearity_remedies_shows_the_weights_of_each_remedy(remedy, model, transform):
    explorer = explorers.collinearity_remedies()
    X, Y = datasets.twin_features(0.99)
    slopes = model.fit(X @ transform, Y).coef_ @ transform.T

    [ax] = explorer.figure(remedy=remedy).axes
    assert get_lines(ax, plotting.FIT) == [pytest.approx(slopes[:200])]
    ols_slopes = LinearRegression().fit(X, Y).coef_
    assert get_lines(ax, BACKGROUND_GREY) == [pytest.approx(ols_slopes[:200])]
    w1 = slopes[:, 0]
    assert get_title_numbers(explorer, remedy=remedy) == [round(w1.mean(), 1), round(w1.std(), 2)]
