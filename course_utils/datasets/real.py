"""Loads the bundled real data sets. Each call returns an independent copy.

docs/data.md has each set's origin, licence and known faults.
"""

from functools import cache
from pathlib import Path

lazy import pandas as pd


@cache
def _load_cached_table(name: str) -> pd.DataFrame:
    """Read a bundled file. The result is shared, so callers must copy it."""
    path = Path(__file__).with_name("files") / f"{name}.csv.gz"
    table = pd.read_csv(path)
    if "date" in table:
        table["date"] = pd.to_datetime(table["date"])
    return table


def penguins() -> pd.DataFrame:
    """344 Antarctic penguins. Two were not measured, and 11 have no recorded sex.

    Columns: species, island, bill_length_mm, bill_depth_mm, flipper_length_mm, body_mass_g,
    sex, year.
    """
    return _load_cached_table("penguins").copy()


def california() -> pd.DataFrame:
    """20,640 census block groups of 1990, as in scikit-learn. A row is a district, not a house.

    Columns: MedInc ($10,000s), HouseAge (years), AveRooms, AveBedrms, Population, AveOccup,
    Latitude, Longitude, and the target MedHouseVal ($100,000s, capped at 5.00001).
    """
    census = _load_cached_table("california")
    return pd.DataFrame(
        {
            "MedInc": census["MedInc"],
            "HouseAge": census["HouseAge"],
            "AveRooms": census["rooms"] / census["households"],
            "AveBedrms": census["bedrooms"] / census["households"],
            "Population": census["Population"],
            "AveOccup": census["Population"] / census["households"],
            "Latitude": census["Latitude"],
            "Longitude": census["Longitude"],
            "MedHouseVal": census["dollars"] / 100_000,
        },
        dtype=float,
        copy=True,
    )


def king_county() -> pd.DataFrame:
    """21,613 house sales in and around Seattle, from May 2014 to May 2015.

    Columns: date, price (dollars), bedrooms, bathrooms, sqft_living, sqft_lot, floors,
    waterfront, view, condition, grade, sqft_above, sqft_basement, yr_built, yr_renovated
    (0 means never), zipcode, lat, long, sqft_living15, sqft_lot15.
    """
    return _load_cached_table("king_county").astype({"price": float})


def auto() -> pd.DataFrame:
    """392 cars of 1970 to 1982.

    Columns: mpg, cylinders, displacement (cubic inches), horsepower, weight (pounds),
    acceleration (seconds to 60 mph), year (70 to 82), origin (1 America, 2 Europe, 3 Japan), name.
    """
    return _load_cached_table("auto").copy()


def anscombe() -> pd.DataFrame:
    """Anscombe's four sets of 11 points that share one fitted line: x1 with y1, up to x4, y4."""
    return _load_cached_table("anscombe").copy()


def galton() -> pd.DataFrame:
    """The heights, in inches, of 934 grown children from 205 families.

    Columns: family, father, mother, midparentHeight = (father + 1.08 mother) / 2, children,
    childNum, gender, childHeight.
    """
    return _load_cached_table("galton").copy()


def engel() -> pd.DataFrame:
    """The yearly budgets of 235 Belgian households, in francs. Columns: income, foodexp."""
    return _load_cached_table("engel").copy()


def co2() -> pd.DataFrame:
    """Carbon dioxide at Mauna Loa in 2,284 weeks of 1958 to 2001, of which 59 are missing.

    Columns: date, year (a decimal: 1990.5 is the middle of 1990), co2 (parts per million).
    """
    table = _load_cached_table("co2").copy()
    day = table["date"].dt
    table.insert(1, "year", day.year + (day.day_of_year - 1) / (365 + day.is_leap_year))
    return table
