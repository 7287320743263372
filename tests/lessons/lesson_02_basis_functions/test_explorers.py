"""What lesson 02's explorers draw, against NumPy."""

import numpy as np
import pytest
from scipy.special import expit

from course_utils import datasets, explorers, plotting
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan
from tests.lessons.lesson_02_basis_functions.references import (
    build_rbf_columns,
    build_seasonal_columns,
    compute_rmse,
    fit_weights,
)

X, Y = datasets.even_wave()
YEAR, CO2 = datasets.co2().dropna()[["year", "co2"]].to_numpy().T
TITLE_TOLERANCE = 0.0051  # for a number with two decimals


def build_family_columns(family, x, count):
    """Return a column of ones and `count` basis functions of `family`."""
    centres = np.linspace(0, 1, 2 * count + 1)[1::2]
    offsets = count * np.subtract.outer(x, centres)
    angles = 2 * np.pi * np.outer(x, range(1, count // 2 + 1))
    columns = {
        "polynomial": np.vander(x, count + 1, increasing=True)[:, 1:],
        "RBF": build_rbf_columns(x, centres, 0.6 / count),
        "sigmoid": expit(offsets / 0.3),
        "tanh": np.tanh(offsets / 0.6),
        "Fourier": np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(x), count),
    }
    return np.column_stack([np.ones(len(x)), columns[family]])


def predict_with_family(family, x, count):
    w = fit_weights(build_family_columns(family, X, count), Y)
    return build_family_columns(family, x, count) @ w


def get_basis_curves(ax):
    (curves,) = get_lines(ax, plotting.BASIS)
    return split_at_nan(curves)


def test_weighted_bumps_draws_each_weighted_rbf_and_their_sum():
    explorer, centres, w = explorers.weighted_bumps(), [0.3, 0.6, 0.9], [-0.7, 1.2, 0.3]
    setting = {"w1": w[0], "w2": w[1], "w3": w[2]}
    (ax,) = explorer.figure(**setting).axes
    assert get_lines(ax, plotting.DATA)[0] == pytest.approx(np.column_stack([X, Y]))
    for curve, centre, weight in zip(get_basis_curves(ax), centres, w, strict=True):
        assert curve[:, 1] == pytest.approx(weight * build_rbf_columns(curve[:, 0], centre, 0.14))
    grid, total = get_lines(ax, plotting.FIT)[0].T
    assert total == pytest.approx(build_rbf_columns(grid, centres, 0.14) @ w)
    Phi = build_rbf_columns(X, centres, 0.14)
    expected = [compute_rmse(Y, Phi @ w), compute_rmse(Y, Phi @ fit_weights(Phi, Y))]
    assert get_title_numbers(explorer, **setting) == pytest.approx(expected, abs=TITLE_TOLERANCE)


@pytest.mark.parametrize("count", [3, 9, 10])
def test_rbf_width_draws_the_least_squares_fit_and_its_basis_functions(count):
    explorer, centres = explorers.rbf_width(), np.linspace(0, 1, count)
    assert next(iter(explorer.controls)) == "width"
    for width in explorer.controls["width"].get_stops():
        Phi = np.column_stack([np.ones(len(X)), build_rbf_columns(X, centres, width)])
        w = fit_weights(Phi, Y)
        with explorer.borrow_figure(width=width, count=count) as figure:
            fit_ax, basis_ax = figure.axes
            grid, y_hat = get_lines(fit_ax, plotting.FIT)[0].T
            curves = get_basis_curves(basis_ax)
            rmse, max_weight = parse_numbers(fit_ax.get_title("left"))
        expected = w[0] + build_rbf_columns(grid, centres, width) @ w[1:]
        assert y_hat == pytest.approx(expected, abs=1e-4)
        for curve, centre in zip(curves, centres, strict=True):
            assert curve[:, 1] == pytest.approx(build_rbf_columns(curve[:, 0], centre, width))
        assert rmse == pytest.approx(compute_rmse(Y, Phi @ w), abs=TITLE_TOLERANCE)
        assert max_weight == pytest.approx(np.abs(w).max(), rel=0.05)


@pytest.mark.parametrize("family", ["polynomial", "RBF", "sigmoid", "tanh", "Fourier"])
def test_basis_gallery_draws_the_columns_and_their_least_squares_fit(family):
    explorer = explorers.basis_gallery()
    for count in [2, 4, 6, 8]:
        with explorer.borrow_figure(family=family, columns=count) as figure:
            curves = np.array(get_basis_curves(figure.axes[0]))
            grid, y_hat = get_lines(figure.axes[1], plotting.FIT)[0].T
        columns = build_family_columns(family, curves[0, :, 0], count)[:, 1:]
        assert curves[:, :, 1] == pytest.approx(columns.T)
        assert y_hat == pytest.approx(predict_with_family(family, grid, count), abs=1e-8)
        expected = [count, compute_rmse(Y, predict_with_family(family, X, count))]
        actual = get_title_numbers(explorer, family=family, columns=count)
        assert actual == pytest.approx(expected, abs=TITLE_TOLERANCE / 10)


@pytest.mark.parametrize(("reach", "reveal"), [(0.3, False), (1.0, True)])
def test_guess_the_basis_extends_each_fit_by_reach_and_names_it_on_request(reach, reveal):
    axes = explorers.guess_the_basis().figure(reach=reach, reveal=reveal).axes
    families = ["RBF", "Fourier", "polynomial", "sigmoid"]
    for ax, letter, family in zip(axes, "ABCD", families, strict=True):
        grid, y_hat = get_lines(ax, plotting.FIT)[0].T
        assert grid[[0, -1]] == pytest.approx([-reach, 1 + reach])
        assert y_hat == pytest.approx(predict_with_family(family, grid, 4))
        assert ax.get_title("left") == f"{letter}: {family if reveal else '?'}"


@pytest.mark.parametrize("harmonics", [1, 2, 3])
def test_fourier_period_draws_the_fit_to_detrended_co2_against_time_and_phase(harmonics):
    rows = np.flatnonzero((YEAR >= 1990) & (YEAR < 1996))[::3]
    t, co2 = YEAR[rows] - 1990, CO2[rows]
    detrended = co2 - np.polyval(np.polyfit(t, co2, 1), t)
    explorer = explorers.fourier_period()
    for period in explorer.controls["period"].get_stops():
        with explorer.borrow_figure(period=period, harmonics=harmonics) as figure:
            time_points, phase_points = (get_lines(ax, plotting.DATA)[0] for ax in figure.axes)
            time_curve, phase_curve = (get_lines(ax, plotting.FIT)[0] for ax in figure.axes)
            (rmse,) = parse_numbers(figure.axes[0].get_title("left"))
        Phi = build_seasonal_columns(t, 0, harmonics, period)
        w = fit_weights(Phi, detrended)
        np.testing.assert_allclose(time_points.T, [1990 + t, detrended], atol=1e-8)
        np.testing.assert_allclose(phase_points.T, [t % period / period, detrended], atol=1e-8)
        for t_grid, y_hat in [
            (time_curve[:, 0] - 1990, time_curve[:, 1]),
            (phase_curve[:, 0] * period, phase_curve[:, 1]),
        ]:
            expected = build_seasonal_columns(t_grid, 0, harmonics, period) @ w
            np.testing.assert_allclose(y_hat, expected, atol=1e-8)
        assert rmse == pytest.approx(compute_rmse(detrended, Phi @ w), abs=TITLE_TOLERANCE)


def test_co2_forecast_fits_before_1985_and_scores_both_periods():
    explorer, is_train = explorers.co2_forecast(), YEAR < 1985
    points = np.column_stack([YEAR, CO2])
    for degree in explorer.controls["degree"].get_stops():
        Phi = build_seasonal_columns(YEAR - 1980, degree)
        w = fit_weights(Phi[is_train], CO2[is_train])
        with explorer.borrow_figure(degree=degree) as figure:
            (ax,) = figure.axes
            assert np.array_equal(get_lines(ax, plotting.DATA)[0], points[is_train])
            assert np.array_equal(get_lines(ax, plotting.HELD_OUT)[0], points[~is_train])
            grid, y_hat = get_lines(ax, plotting.FIT)[0].T
            actual = parse_numbers(ax.get_title("left"))
        assert y_hat == pytest.approx(build_seasonal_columns(grid - 1980, degree) @ w)
        train_rmse = compute_rmse(CO2[is_train], Phi[is_train] @ w)
        test_rmse = compute_rmse(CO2[~is_train], Phi[~is_train] @ w)
        assert actual == pytest.approx([train_rmse, 1985, test_rmse], abs=TITLE_TOLERANCE)
