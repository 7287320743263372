"""Fixed subsets and transformations of the real data sets, shared by lessons and explorers."""

import numpy as np
lazy import pandas as pd

from course_utils.datasets.real import california, galton, penguins
from course_utils.validation import Array


def weighed_penguins() -> pd.DataFrame:
    """Return the 342 rows of `penguins` that have measurements."""
    return penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])


def ten_penguins() -> pd.DataFrame:
    """Return a fixed sample of 10 rows of `weighed_penguins`, sorted by flipper length."""
    sample = weighed_penguins().sample(10, random_state=2184)
    return sample.sort_values("flipper_length_mm", kind="stable")


def penguins_in_kg(sample: bool = False) -> tuple[Array, Array]:
    """Return flipper length and body mass, in units that keep the weights small.

    Parameters
    ----------
    sample : whether to use `ten_penguins` (n = 10) instead of `weighed_penguins` (n = 342).

    Returns
    -------
    x : shape (n,), the flipper length minus 19 cm, in cm.
    y : shape (n,), the body mass in kg.
    """
    table = ten_penguins() if sample else weighed_penguins()
    millimetres, grams = table[["flipper_length_mm", "body_mass_g"]].to_numpy().T
    return (millimetres - 190) / 10, grams / 1000


def shuffled_masses() -> Array:
    """Return a fixed random permutation of the penguins' body masses in kg, of shape (342,)."""
    return np.random.default_rng(0).permutation(weighed_penguins()["body_mass_g"].to_numpy() / 1000)


def residential_districts() -> pd.DataFrame:
    """Return `california` without the 69 districts that have over 20 rooms per household."""
    return california().query("AveRooms <= 20")


def one_child_per_family() -> pd.DataFrame:
    """Return one random row of `galton` for each of the 205 families, in a fixed random order."""
    sample = galton().groupby("family").sample(1, random_state=0)
    return sample.sample(frac=1, random_state=0).reset_index(drop=True)
