"""What lesson 03's explorers draw, against NumPy, scikit-learn and simulation."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial

from course_utils import datasets, explorers, plotting
from tests.lessons.frames import get_lines, get_title_numbers, split_at_nan
from tests.lessons.lesson_03_underfitting_and_overfitting.references import (
    compute_mse,
    fit_ridge_polynomial,
)

TRAINING_SET, TEST_SET = datasets.wave(20), datasets.wave(200, seed=1)
TITLE_TOLERANCE = 0.05  # relative, for a number with two significant digits


@pytest.mark.parametrize("name", ["polynomial_degree", "ridge_taming"])
def test_explorer_draws_the_training_and_test_sets(name):
    ax = getattr(explorers, name)().figure().axes[0]
    assert np.array_equal(get_lines(ax, plotting.DATA)[0].T, TRAINING_SET)
    assert np.array_equal(get_lines(ax, plotting.HELD_OUT)[0].T, TEST_SET)


def test_polynomial_degree_draws_each_fit_with_its_errors_and_weight_norm():
    explorer = explorers.polynomial_degree()
    assert next(iter(explorer.controls)) == "degree"
    assert explorer.controls["degree"].get_stops() == list(range(16))
    expected_rows = []
    for degree in range(16):
        fit = Polynomial.fit(*TRAINING_SET, degree)
        mses = [compute_mse(fit, *TRAINING_SET), compute_mse(fit, *TEST_SET)]
        expected_rows.append([*mses, np.linalg.norm(fit.convert().coef)])
        with explorer.borrow_figure(degree=degree) as figure:
            fit_ax, error_ax, norm_ax = figure.axes
            grid, y_hat = get_lines(fit_ax, plotting.FIT)[0].T
            (train_series,) = get_lines(error_ax, plotting.DATA)
            (test_series,) = get_lines(error_ax, plotting.HELD_OUT)
            (norm_series,) = get_lines(norm_ax, plotting.FIT)
        assert y_hat == pytest.approx(fit(grid), rel=1e-3, abs=1e-3)
        degrees, values = np.transpose([train_series, test_series, norm_series])
        assert degrees.tolist() == [[d] * 3 for d in range(degree + 1)]
        assert values == pytest.approx(np.array(expected_rows), rel=1e-3)
        actual = get_title_numbers(explorer, degree=degree)
        assert actual == pytest.approx(expected_rows[-1], rel=TITLE_TOLERANCE)
    assert (np.diff(train_series[:, 1]) <= 0).all()


@pytest.mark.parametrize("degree", [1, 6, 14])
def test_fresh_samples_draws_twelve_fits_their_expectation_and_the_true_curve(degree):
    ax = explorers.fresh_samples().figure(degree=degree).axes[0]
    curves = split_at_nan(get_lines(ax, plotting.BASIS)[0])
    assert len(curves) == 12
    for seed, curve in enumerate(curves):
        fit = Polynomial.fit(*datasets.even_wave(20, seed=seed), degree)
        assert curve[:, 1] == pytest.approx(fit(curve[:, 0]), abs=1e-4)
    x = np.linspace(0, 1, 20)
    grid, mean_curve = get_lines(ax, plotting.FIT)[0].T
    assert mean_curve == pytest.approx(Polynomial.fit(x, np.sin(5 * x), degree)(grid), abs=1e-4)
    grid, true_curve = get_lines(ax, plotting.TRUTH)[0].T
    assert true_curve == pytest.approx(np.sin(5 * grid))


@pytest.mark.parametrize("degree", [1, 2, 6, 14])
def test_fresh_samples_bias_and_variance_match_a_simulation(degree):
    rng, x, grid = np.random.default_rng(7), np.linspace(0, 1, 20), np.linspace(0, 1, 201)
    samples = np.sin(5 * x)[:, None] + rng.normal(0, 0.2, (20, 5000))
    fits = np.vander(2 * grid - 1, degree + 1) @ np.polyfit(2 * x - 1, samples, degree)
    bias_squared = np.mean((fits.mean(axis=1) - np.sin(5 * grid)) ** 2)
    variance = fits.var(axis=1).mean()
    y_test = np.sin(5 * grid)[:, None] + rng.normal(0, 0.2, fits.shape)

    explorer = explorers.fresh_samples()
    actual = get_title_numbers(explorer, degree=degree)
    assert actual == pytest.approx([degree, bias_squared, variance], rel=0.05, abs=0.001)
    ax = explorer.figure(degree=degree).axes[1]
    bars = {container.get_label(): container[degree - 1] for container in ax.containers}
    heights = {label: bar.get_height() for label, bar in bars.items()}
    expected = {"noise": 0.2**2, "bias²": bias_squared, "variance": variance}
    assert heights == pytest.approx(expected, rel=0.05, abs=0.001)
    (marker,) = get_lines(ax, plotting.INK)[0]
    assert marker == pytest.approx([degree, np.mean((y_test - fits) ** 2)], rel=0.04)
    bar_edges = [*(bar.get_y() for bar in bars.values()), marker[1]]
    assert bar_edges == pytest.approx(np.cumsum([0, *heights.values()]))


@pytest.mark.parametrize("n", [20, 70, 300])
def test_more_data_draws_and_scores_the_fits_to_the_visible_points(n):
    explorer, expected = explorers.more_data(), []
    for ax, degree in zip(explorer.figure(n=n).axes, (1, 12), strict=True):
        x, y = np.transpose([dot[0] for dot in split_at_nan(get_lines(ax, plotting.DATA)[0])])
        assert len(x) == n
        assert x.min() < 0.25 and x.max() > 0.75  # a random subset, not the first n in order of x
        fit = Polynomial.fit(x, y, degree)
        grid, y_hat = get_lines(ax, plotting.FIT)[0].T
        assert y_hat == pytest.approx(fit(grid), rel=1e-3, abs=1e-3)
        expected += [compute_mse(fit, x, y), compute_mse(fit, *datasets.wave(2000, seed=4))]
    assert get_title_numbers(explorer, n=n) == pytest.approx(expected, rel=TITLE_TOLERANCE)


@pytest.mark.parametrize("penalty", [1e-10, 1e-4, 1.0, 1000.0])
def test_ridge_taming_matches_scikit_learn(penalty):
    explorer = explorers.ridge_taming()
    predict, weight_norm = fit_ridge_polynomial(*TRAINING_SET, penalty)
    grid, y_hat = get_lines(explorer.figure(penalty=penalty).axes[0], plotting.FIT)[0].T
    assert y_hat == pytest.approx(predict(grid), rel=1e-4, abs=1e-4)
    expected = [compute_mse(predict, *TRAINING_SET), compute_mse(predict, *TEST_SET), weight_norm]
    actual = get_title_numbers(explorer, penalty=penalty)
    assert actual == pytest.approx(expected, rel=TITLE_TOLERANCE)
