"""Tests the claims that lesson 07 makes about gradient descent, on seeds that it does not use."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, SGDRegressor

from course_utils import basis, datasets, solvers

pytestmark = pytest.mark.parametrize("seed", range(1, 6))


def test_descent_converges_from_any_start_below_the_rate_limit_and_diverges_above_it(seed):
    rng = np.random.default_rng(seed)
    Phi = basis.with_intercept(rng.normal(0.5, 1, (40, 3)))
    y = Phi @ rng.normal(size=4) + rng.normal(size=40)
    rate_limit = len(y) / np.linalg.norm(Phi, 2) ** 2  # 2 / L, from the largest singular value
    for start in rng.uniform(-100, 100, (3, 4)):
        below = solvers.gradient_descent(Phi, y, 0.99 * rate_limit, 1500, start=start)
        above = solvers.gradient_descent(Phi, y, 1.01 * rate_limit, 1500, start=start)
        assert below.weights == pytest.approx(np.linalg.lstsq(Phi, y)[0])
        assert above.costs[-1] > 1e6 * above.costs[0]


def test_small_batches_converge_in_fewer_passes_and_a_smaller_rate_reduces_their_noise(seed):
    x, y = datasets.penguins_in_kg()
    Phi = basis.with_intercept(x)
    min_cost = np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)

    def compute_excess_costs(batch_size, rate):
        step_count = 2 * len(y) // batch_size
        descent = solvers.gradient_descent(
            Phi, y, rate, step_count, batch_size=batch_size, seed=seed
        )
        return descent.costs - min_cost

    assert compute_excess_costs(9, 0.05)[-1] < compute_excess_costs(len(y), 0.05)[-1] / 100
    noise_at_large_rate = compute_excess_costs(1, 0.05)[-100:].mean()
    assert compute_excess_costs(1, 0.005)[-100:].mean() < noise_at_large_rate / 3


@pytest.mark.filterwarnings("error")
def test_sgd_regressor_fails_silently_on_unscaled_features_and_matches_once_standardised(seed):
    cars = datasets.auto()
    X = cars[["weight", "year"]].to_numpy()
    X, y = X - X.mean(axis=0), cars["mpg"] - cars["mpg"].mean()
    X_scaled = X / X.std(axis=0)
    model = SGDRegressor(penalty=None, random_state=seed)
    assert model.fit(X, y).score(X, y) < -1e6
    expected = LinearRegression().fit(X, y).score(X, y)
    assert model.fit(X_scaled, y).score(X_scaled, y) == pytest.approx(expected, abs=1e-3)
