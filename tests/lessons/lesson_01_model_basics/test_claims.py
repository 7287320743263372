"""What lesson 01's prose claims about the least-squares line, mostly on independent samples."""

import numpy as np
import pytest

from course_utils import datasets, ols

TRUE_SLOPE = 50
SEEDS = range(1, 6)


def sample_linear_data(seed, n=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(170, 230, n)
    return x, TRUE_SLOPE * x - 5800 + rng.normal(0, 400, n)


@pytest.mark.parametrize("seed", SEEDS)
def test_residuals_sum_to_zero_and_are_orthogonal_to_centred_x(seed):
    x, y = sample_linear_data(seed)
    e = ols(x, y).residuals
    assert [e.sum(), np.sum((x - x.mean()) * e)] == pytest.approx([0, 0], abs=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_shifting_one_target_changes_the_slope_in_proportion_to_its_centred_x(seed):
    x, y = sample_linear_data(seed)
    slope = ols(x, y).weights[1]
    slope_changes = [ols(x, y + shift).weights[1] - slope for shift in 3000 * np.eye(len(x))]
    dx = x - x.mean()
    assert slope_changes == pytest.approx(3000 * dx / np.sum(dx**2), abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_r_squared_and_the_product_of_the_two_slopes_are_the_squared_correlation(seed):
    x, y = sample_linear_data(seed)
    slope_product = ols(x, y).weights[1] * ols(y, x).weights[1]
    assert [ols(x, y).r2, slope_product] == pytest.approx([np.corrcoef(x, y)[0, 1] ** 2] * 2)


def test_median_slope_error_decreases_with_sample_size():
    def compute_median_error(n):
        slopes = np.array([ols(*sample_linear_data(seed, n)).weights[1] for seed in range(40)])
        return np.median(abs(slopes - TRUE_SLOPE))

    assert compute_median_error(1000) < compute_median_error(10) / 4


def test_about_two_thirds_of_penguin_residuals_are_smaller_than_the_rmse():
    penguins = datasets.weighed_penguins()
    x, y = penguins["flipper_length_mm"], penguins["body_mass_g"]
    e = y - np.polyval(np.polyfit(x, y, 1), x)
    assert np.mean(abs(e) < np.sqrt(np.mean(e**2))) == pytest.approx(2 / 3, abs=0.03)
