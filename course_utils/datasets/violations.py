"""Synthetic data that violates one assumption of the linear model, by a chosen amount."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from course_utils.validation import Array

FLAWS = ("curve", "fan", "heavy tails", "runs", "outlier")
VIOLATIONS = ("fan", "runs", "skew", "heavy tails", "curve", "omitted variable")
LAYOUTS = ("even", "shuffled", "lopsided")


def flawed_line(
    flaw: str, strength: float = 1.0, n: int = 60, seed: int = 0
) -> tuple[Array, Array]:
    """Generate `n` points of y = 5 + x + ε, whose errors have one pattern.

    Parameters
    ----------
    flaw : "curve", "fan", "heavy tails", "runs" or "outlier".
    strength : from 0, where the errors are independent and standard normal, to 1.

    Returns
    -------
    x, y : shape (n,). x is evenly spaced on [0, 10], in random order.

    >>> x, y = flawed_line("fan", strength=0.5)
    """
    if flaw not in FLAWS:
        raise ValueError(f"There is no flaw {flaw!r}. Choose from: {', '.join(FLAWS)}.")
    if not 0 <= strength <= 1:
        raise ValueError(f"strength must be from 0 to 1, not {strength}.")
    if not isinstance(n, int | np.integer) or n < 3:
        raise ValueError(f"n counts the points, so it must be an integer of at least 3, not {n!r}.")
    rng = np.random.default_rng(seed)
    x, errors = rng.permutation(np.linspace(0, 10, n)), rng.standard_normal(n)
    x_scaled = (x - 5) / 5
    if flaw == "curve":
        errors += 4.5 * strength * (x_scaled**2 - 1 / 3)
    elif flaw == "fan":
        errors *= 1 + 0.95 * strength * x_scaled
    elif flaw == "heavy tails":  # Small errors shrink and large ones grow.
        errors *= (np.abs(errors) / 1.3) ** strength
    elif flaw == "runs":
        errors = _apply_ar1_filter(errors, rho=0.92 * np.sqrt(strength))
    else:
        row = int(np.argmin(np.abs(x - 4)))
        errors[row] += strength * (5 - errors[row])
    return x, 5 + x + errors


def errors_with_runs(rho: float, n: int = 100, samples: int = 1000, seed: int = 1) -> Array:
    """Generate standard normal errors of shape (n, samples). Adjacent rows correlate by `rho`."""
    if not -1 < rho < 1:
        raise ValueError(f"rho must be strictly between -1 and 1, not {rho}.")
    return _apply_ar1_filter(_sample_noise(n, samples, seed)[0], rho)


def broken_samples(
    violation: str,
    strength: float = 1.0,
    layout: str = "even",
    n: int = 100,
    samples: int = 1000,
    seed: int = 1,
) -> tuple[Array, Array]:
    """Generate many samples of y = x + ε that share one x. The true slope is 1.

    Parameters
    ----------
    violation : what happens to the errors at a `strength` of 1.
        "fan": their standard deviation is proportional to x.
        "runs": adjacent rows have a correlation of 0.8.
        "skew", "heavy tails": they are far from normal, with the same mean and variance.
        "curve": they include a parabola, whose slope is 0 at the mean of x.
        "omitted variable": they include a second cause of y, which rises by 0.5 per unit of x.
    strength : from 0, where the errors are independent and standard normal, to 1.
    layout : the distribution of x.
        "even": ascending in equal steps, like time.
        "shuffled": those values in random order.
        "lopsided": ascending and right-skewed, like incomes.

    Returns
    -------
    x, Y : shapes (n,) and (n, samples).
    """
    if violation not in VIOLATIONS:
        raise ValueError(f"violation must be one of {VIOLATIONS}, not {violation!r}.")
    if not 0 <= strength <= 1:
        raise ValueError(f"strength must be from 0 to 1, not {strength}.")
    x = _generate_x(layout, n, seed)[:, None]
    noise, other_noise = _sample_noise(n, samples, seed)
    if strength == 0:
        errors = noise
    elif violation == "fan":
        errors = noise * x**strength / np.sqrt(np.mean(x ** (2 * strength)))
    elif violation == "runs":
        errors = errors_with_runs(0.8 * strength, n, samples, seed)
    elif violation == "skew":
        errors = np.expm1(strength * noise - strength**2 / 2) / np.sqrt(np.expm1(strength**2))
    elif violation == "heavy tails":
        errors = noise * np.exp(strength * other_noise - strength**2)
    elif violation == "curve":
        errors = noise + 0.3 * strength * (x - x.mean()) ** 2
    else:
        errors = noise + 0.5 * strength * (x - x.mean())
    return x[:, 0], x + errors


def _apply_ar1_filter(noise: Array, rho: float) -> Array:
    """Return an AR(1) process along the rows, with the variance of `noise`."""
    errors = noise.copy()
    for row in range(1, len(errors)):
        errors[row] = rho * errors[row - 1] + np.sqrt(1 - rho**2) * noise[row]
    return errors


def _generate_x(layout: str, n: int, seed: int) -> Array:
    if layout not in LAYOUTS:
        raise ValueError(f"layout must be one of {LAYOUTS}, not {layout!r}.")
    if layout == "lopsided":  # Lognormal quantiles, so that the leverage does not depend on `seed`.
        x = np.exp([NormalDist().inv_cdf((row + 0.5) / n) for row in range(n)])
        return 6 * x / x.max()
    x = np.linspace(0.5, 6, n)
    return x if layout == "even" else np.random.default_rng([seed, 1]).permutation(x)


@lru_cache(maxsize=1)
def _sample_noise(n: int, samples: int, seed: int) -> Array:
    """Return a shared array, cached because sampling it takes longer than a slider's refit."""
    return np.random.default_rng(seed).normal(size=(2, n, samples))
