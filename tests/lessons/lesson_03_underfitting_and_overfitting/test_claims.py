"""What lesson 03's prose claims about underfitting and overfitting."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from course_utils import datasets
from tests.lessons.lesson_03_underfitting_and_overfitting.references import (
    compute_mse,
    fit_ridge_polynomial,
)

TEST_SET = datasets.wave(200, seed=1)


def compute_pipeline_mse(x, y, *steps):
    """Return the training MSE of a scikit-learn pipeline."""
    model = make_pipeline(*steps).fit(x[:, None], y)
    return compute_mse(model.predict, x[:, None], y)


def test_degree_5_has_lower_test_mse_than_degrees_1_and_15_on_most_samples():
    win_count = 0
    for seed in range(10, 60):
        x, y = datasets.wave(20, seed=seed)
        mses = {d: compute_mse(Polynomial.fit(x, y, d), *TEST_SET) for d in (1, 5, 15)}
        win_count += mses[5] < min(mses[1], mses[15])
    assert win_count >= 40


def test_training_set_has_unusually_low_noise():
    lesson_variance, *other_variances = (
        compute_mse(datasets.true_wave, *datasets.wave(20, seed=seed)) for seed in range(200)
    )
    assert lesson_variance < np.quantile(other_variances, 0.1)
    assert lesson_variance == pytest.approx(0.2**2 / 2, rel=0.05)


def test_validation_mse_is_optimistic_for_the_selected_model_but_not_for_a_fixed_one():
    is_optimistic = []
    for seed in range(5000, 5400):
        x, y = datasets.wave(20, seed=seed)
        validation_set = datasets.wave(10, seed=seed + 1000)
        test_set = datasets.wave(10, seed=seed + 2000)
        fits = [Polynomial.fit(x, y, degree) for degree in range(10)]
        selected = min(fits, key=lambda fit: compute_mse(fit, *validation_set))
        is_optimistic.append(
            [
                compute_mse(fit, *validation_set) < compute_mse(fit, *test_set)
                for fit in (selected, fits[4])
            ]
        )
    selected_rate, fixed_rate = np.mean(is_optimistic, axis=0)
    assert selected_rate > 0.58
    assert abs(fixed_rate - 0.5) < 0.07


@pytest.mark.parametrize("seed", range(10, 15))
def test_large_sample_removes_overfitting_but_not_underfitting(seed):
    training_set, test_set = datasets.wave(1000, seed=seed), datasets.wave(3000, seed=99)
    assert compute_mse(Polynomial.fit(*training_set, 12), *test_set) < 0.046
    assert compute_mse(Polynomial.fit(*training_set, 1), *test_set) > 0.18


def test_standardised_years_give_the_least_squares_cubic_and_raw_years_do_not():
    year, co2 = datasets.co2().dropna()[["year", "co2"]].to_numpy().T
    min_mse = compute_mse(Polynomial.fit(year, co2, 3), year, co2)
    steps = PolynomialFeatures(3), LinearRegression()
    assert compute_pipeline_mse(year, co2, StandardScaler(), *steps) == pytest.approx(min_mse)
    assert compute_pipeline_mse(year, co2, *steps) > 1.5 * min_mse


def test_degree_15_needs_zero_tolerance_as_well_as_scaling():
    x, y = datasets.wave(20)
    min_mse = compute_mse(Polynomial.fit(x, y, 15), x, y)
    transformers = StandardScaler(), PolynomialFeatures(15)
    assert compute_pipeline_mse(x, y, *transformers, LinearRegression()) > 2 * min_mse
    actual = compute_pipeline_mse(x, y, *transformers, LinearRegression(tol=0))
    assert actual == pytest.approx(min_mse, rel=1e-3)


def test_moderate_penalty_has_lower_median_test_mse_than_either_extreme():
    samples = [datasets.wave(20, seed=seed) for seed in range(10, 31)]

    def compute_median_mse(penalty):
        fits = [fit_ridge_polynomial(x, y, penalty) for x, y in samples]
        return np.median([compute_mse(predict, *TEST_SET) for predict, _ in fits])

    assert compute_median_mse(1) < min(compute_median_mse(1e-6), compute_median_mse(1000)) / 2


@pytest.mark.parametrize("seed", [6, 7, 8])
def test_large_weight_norm_does_not_imply_overfitting(seed):
    fit = Polynomial.fit(*datasets.wave(2000, seed=seed), 15)
    assert np.linalg.norm(fit.convert().coef) > 1e6
    assert compute_mse(fit, *datasets.wave(5000, seed=9)) == pytest.approx(0.2**2, rel=0.1)


def test_on_every_twentieth_car_degrees_2_and_3_tie_and_higher_ones_fail_on_the_heaviest():
    cars = datasets.auto()
    pounds, mpg = cars["weight"].to_numpy(), cars["mpg"].to_numpy()
    is_train = np.arange(len(cars)) % 20 == 0
    fits = [Polynomial.fit(pounds[is_train], mpg[is_train], degree) for degree in range(10)]
    test_mses = [compute_mse(fit, pounds[~is_train], mpg[~is_train]) for fit in fits]
    assert set(np.argsort(test_mses)[:2]) == {2, 3}
    assert test_mses[2] == pytest.approx(test_mses[3], rel=0.01)
    for fit in fits[4:]:
        assert pounds[np.argmax(abs(mpg - fit(pounds)))] > pounds[is_train].max()
