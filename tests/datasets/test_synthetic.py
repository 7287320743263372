"""The synthetic data sets have the distributions that their docstrings state."""

import numpy as np
import pytest
from pytest import approx

from course_utils import datasets


@pytest.mark.parametrize("generate_points", [datasets.wave, datasets.noisy_line])
def test_seed_determines_the_points(generate_points):
    assert np.array_equal(generate_points(seed=3), generate_points(seed=3))
    assert not np.array_equal(generate_points(seed=3), generate_points(seed=4))


def test_wave_is_sin_5x_plus_noise():
    x, y = datasets.wave(20_000, noise=0.4, seed=1)
    assert np.array_equal(datasets.true_wave(x), np.sin(5 * x))
    assert np.all(np.diff(x) >= 0) and 0 <= x[0] < 0.001 and 0.999 < x[-1] <= 1
    assert np.std(y - np.sin(5 * x)) == approx(0.4, rel=0.02)


def test_noisy_line_has_the_requested_weights_and_noise():
    x, y = datasets.noisy_line(20_000, w0=3, w1=-2, noise=0.5, seed=1)
    assert np.polyfit(x, y, 1) == approx([-2, 3], abs=0.05)
    assert np.std(y - (3 - 2 * x)) == approx(0.5, rel=0.02)


def test_noise_scales_the_same_errors():
    x, y_low_noise = datasets.wave(noise=0.1)
    _, y_high_noise = datasets.wave(noise=0.3)
    assert y_high_noise - np.sin(5 * x) == approx(3 * (y_low_noise - np.sin(5 * x)))


@pytest.mark.parametrize("name, value", [("n", 0), ("n", 2.5), ("noise", -1), ("noise", np.nan)])
def test_invalid_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        datasets.wave(**{name: value})


@pytest.mark.parametrize("rho", [-0.5, 0, 0.8])
def test_ar1_errors_have_unit_variance_and_the_requested_correlation(rho):
    errors = datasets.errors_with_runs(rho, n=4, samples=50_000)
    lags = abs(np.subtract.outer(range(4), range(4)))
    assert np.cov(errors) == approx(rho**lags, abs=0.02)
