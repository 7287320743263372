"""What lesson 02's prose claims about basis functions."""

import numpy as np
import pytest

from course_utils import basis, datasets, explorers, plotting, solvers
from tests.lessons.frames import get_lines, get_title_numbers
from tests.lessons.lesson_02_basis_functions.references import (
    build_rbf_columns,
    build_seasonal_columns,
    compute_rmse,
    fit_weights,
)


@pytest.mark.parametrize("seed", range(1, 6))
def test_narrow_rbfs_underfit_and_wide_rbfs_need_large_ill_conditioned_weights(seed):
    x, y = datasets.even_wave(seed=seed)
    narrow, medium, wide = (basis.rbf(x, np.linspace(0, 1, 9), s) for s in (0.01, 0.07, 0.4))
    medium_rmse = compute_rmse(y, medium @ fit_weights(medium, y))
    assert compute_rmse(y, narrow @ fit_weights(narrow, y)) > 2 * medium_rmse
    w = fit_weights(wide, y)
    assert compute_rmse(y, wide @ w) < 1.2 * medium_rmse
    assert np.abs(w).max() > 1000 * np.abs(fit_weights(medium, y)).max()
    rounded_w = [float(f"{weight:.3g}") for weight in w]
    assert compute_rmse(y, wide @ rounded_w) > 10 * medium_rmse


def test_weight_sliders_can_reach_the_least_squares_rmse():
    x, y = datasets.even_wave()
    Phi = build_rbf_columns(x, [0.3, 0.6, 0.9], 0.14)
    w = fit_weights(Phi, y).round(1)
    rmse, best_rmse = get_title_numbers(explorers.weighted_bumps(), w1=w[0], w2=w[1], w3=w[2])
    assert rmse == best_rmse == round(compute_rmse(y, Phi @ w), 2)


@pytest.mark.parametrize("column_count", [2, 4, 6, 8])
def test_tanh_fit_equals_sigmoid_fit_and_fourier_fit_is_periodic(column_count):
    explorer = explorers.basis_gallery()

    def get_fitted_curve(family):
        with explorer.borrow_figure(family=family, columns=column_count) as figure:
            return get_lines(figure.axes[1], plotting.FIT)[0][:, 1]

    assert get_fitted_curve("tanh") == pytest.approx(get_fitted_curve("sigmoid"), abs=1e-9)
    fourier_curve = get_fitted_curve("Fourier")
    assert fourier_curve[0] == pytest.approx(fourier_curve[-1])


def test_each_basis_extrapolates_as_described():
    figure = explorers.guess_the_basis().figure(reach=1.0, reveal=True)
    predictions = {}
    for ax in figure.axes:
        _, family = ax.get_title("left").split(": ")
        (curve,) = get_lines(ax, plotting.FIT)
        predictions[family] = np.interp([-1, -0.8, 0.2, 1.8, 2], *curve.T)
    assert np.ptp(predictions["RBF"][[0, 1, 3, 4]]) < 1e-4
    left, near_left, _, near_right, right = predictions["sigmoid"]
    assert abs(left - near_left) + abs(right - near_right) < 1e-4
    assert abs(left - right) > 0.5
    assert predictions["Fourier"][1] == pytest.approx(predictions["Fourier"][2])
    assert abs(predictions["polynomial"][-1]) > 10


def test_period_of_one_year_minimises_the_rmse():
    explorer = explorers.fourier_period()
    rmses = {
        period: get_title_numbers(explorer, period=period, harmonics=2)
        for period in explorer.controls["period"].get_stops()
    }
    assert min(rmses, key=rmses.get) == 1


def test_seasonal_component_peaks_in_may_and_falls_faster_than_it_rises():
    year, co2 = datasets.co2().dropna()[["year", "co2"]].to_numpy().T
    w = solvers.least_squares(build_seasonal_columns(year - 1980, 2), co2)
    daily_component = build_seasonal_columns(np.arange(365) / 365, 2)[:, 3:] @ w[3:]
    assert 120 <= daily_component.argmax() < 151
    assert 243 <= daily_component.argmin() < 288


def test_forecast_rmse_far_exceeds_training_rmse_at_every_degree():
    explorer = explorers.co2_forecast()
    for degree in explorer.controls["degree"].get_stops():
        train_rmse, _, test_rmse = get_title_numbers(explorer, degree=degree)
        assert test_rmse > 4 * train_rmse
