"""Synthetic data with several features: confounded, collinear or high-dimensional."""

from typing import NamedTuple

import numpy as np
lazy import pandas as pd
lazy from sklearn.datasets import make_regression
lazy from sklearn.model_selection import train_test_split

from course_utils.validation import Array


class SyntheticSplit(NamedTuple):
    """Training rows, test rows, and the weights that generated both."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array
    true_weights: Array


def tutored_pupils(targeting: float = 0.8, n: int = 200, seed: int = 0) -> pd.DataFrame:
    """Generate `n` pupils, whose exam mark rises by exactly 2 for each weekly hour of tutoring.

    Parameters
    ----------
    targeting : the strength of the confounding. At 0, the hours are assigned at random. At 1,
        the pupils with the lowest earlier marks always get the most.

    Returns
    -------
    A table of `n` rows, with the columns earlier (last year's mark), hours and mark.
    """
    if not 0 <= targeting <= 1:
        raise ValueError(f"targeting must be from 0 to 1, not {targeting}.")
    earlier_z, hours_noise, mark_noise = np.random.default_rng(seed).normal(size=(3, n))
    earlier = 50 + 10 * earlier_z
    hours = 5 + 1.4 * (np.sqrt(1 - targeting**2) * hours_noise - targeting * earlier_z)
    mark = 5 + 0.8 * earlier + 2 * hours + 3 * mark_noise
    return pd.DataFrame({"earlier": earlier, "hours": hours, "mark": mark})


def twin_features(r: float, n: int = 50, repeats: int = 1000, seed: int = 0) -> tuple[Array, Array]:
    """Generate two features whose sample correlation is exactly `r`, and `repeats` targets.

    Returns
    -------
    X : shape (n, 2), standardised.
    Y : shape (n, repeats). Each column is 2x₁ + x₂ plus its own standard normal errors.
    """
    if not -1 <= r <= 1:
        raise ValueError(f"r is a correlation, so it must be from -1 to 1, not {r}.")
    rng = np.random.default_rng(seed)
    x1, orthogonal = rng.normal(size=(2, n))
    x1 = (x1 - x1.mean()) / x1.std()
    orthogonal -= orthogonal.mean() + np.mean(orthogonal * x1) * x1
    X = np.column_stack([x1, r * x1 + np.sqrt(1 - r**2) * orthogonal / orthogonal.std()])
    return X, (X @ [2, 1])[:, None] + rng.normal(size=(n, repeats))


def dice_rolls(p: int, seed: int = 0) -> np.ndarray:
    """Generate `p` rolls of a die for each weighed penguin, as integers of shape (342, p).

    A larger `p` adds columns, and leaves the first ones unchanged.
    """
    return np.random.default_rng(seed).integers(1, 7, (p, 342)).T


def six_useful_features() -> SyntheticSplit:
    """Return 60 independent standard normal features, of which 6 of the first 10 affect y.

    The first 10 are from scikit-learn's `make_regression`. The errors have standard deviation 25.

    Returns
    -------
    X, y : shapes (225, 60) and (225,).
    X_test, y_test : shapes (75, 60) and (75,).
    true_weights : shape (60,).
    """
    X, y, w = make_regression(300, 10, n_informative=6, noise=25, coef=True, random_state=42)
    X = np.hstack([X, np.random.default_rng(0).normal(size=(300, 50))])
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.25, random_state=42)
    return SyntheticSplit(X, y, X_test, y_test, np.append(w, np.zeros(50)))


def rows_from_weights(w: Array, n: int = 75, seed: int = 0) -> tuple[Array, Array]:
    """Generate a sample like `six_useful_features` from the true weights `w`, of shape (p,).

    Returns
    -------
    X, y : shapes (n, p) and (n,).
    """
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, len(w)))
    return X, X @ w + rng.normal(0, 25, n)


def three_copies(n: int = 60, seed: int = 0) -> tuple[Array, Array]:
    """Generate three nearly collinear features, an independent one, and an irrelevant one.

    Returns
    -------
    X : shape (n, 5), standardised.
    y : shape (n,), the sum of the first four features plus errors of standard deviation 2.
    """
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 5))
    X[:, :3] = rng.normal(size=(n, 1)) + 0.1 * X[:, :3]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return X, X[:, :4].sum(axis=1) + rng.normal(0, 2, n)


def noisy_sensors(n: int = 240, p: int = 400, seed: int = 0) -> tuple[Array, Array]:
    """Generate `p` sensor readings and a target that all depend on five latent variables.

    Returns
    -------
    X : shape (n, p). Each column is a linear combination of the latent variables, plus noise.
    y : shape (n,), their sum plus errors of standard deviation 0.3: the irreducible MSE is 0.09.
    """
    rng = np.random.default_rng(seed)
    latent = rng.normal(size=(n, 5)) / np.sqrt(5)
    y = latent.sum(axis=1) + rng.normal(0, 0.3, n)
    return latent @ rng.normal(size=(5, p)) + rng.normal(0, 0.6, (n, p)), y
