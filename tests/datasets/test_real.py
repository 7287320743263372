"""The data sets, against their published sizes and fits. statsmodels does the fitting."""

import re
import traceback

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.model_selection import train_test_split

from course_utils import datasets

SHAPES = {
    "california": (20_640, 9),
    "king_county": (21_613, 20),
    "penguins": (344, 8),
    "anscombe": (11, 8),
    "galton": (934, 8),
    "auto": (392, 9),
    "co2": (2_284, 3),
    "engel": (235, 2),
}


def fit_statsmodels(table, y, x):
    return sm.OLS(table[y], sm.add_constant(table[x]), missing="drop").fit()


@pytest.mark.parametrize("name", SHAPES)
def test_size_and_missing_values(name):
    table = getattr(datasets, name)()
    assert table.shape == SHAPES[name]
    assert table.isna().sum().sum() == {"penguins": 2 * 4 + 11, "co2": 59}.get(name, 0)


@pytest.mark.parametrize("name", SHAPES)
def test_changing_a_table_does_not_change_the_next_one(name):
    load_table = getattr(datasets, name)
    original = load_table().copy()
    modified = load_table()
    modified.iloc[0, :] = modified.iloc[5, :]
    modified["extra"] = 1
    pd.testing.assert_frame_equal(load_table(), original)


@pytest.mark.parametrize(
    "name, y, x, published",
    [
        ("penguins", "body_mass_g", "flipper_length_mm", ["-5780.83", "49.6856", "0.7590"]),
        ("auto", "mpg", "horsepower", ["39.9359", "-0.157845", "0.6059"]),
        ("galton", "childHeight", "midparentHeight", ["22.6362", "0.63736", None]),
        ("engel", "foodexp", "income", [None, "0.48518", None]),
        ("king_county", "price", "sqft_living", ["-43580.74", "280.6236", "0.4929"]),
        ("california", "MedHouseVal", "MedInc", ["0.4509", "0.4179", "0.4734"]),
        *[("anscombe", f"y{i}", f"x{i}", ["3.00", "0.500", "0.67"]) for i in (1, 2, 3, 4)],
    ],
)
def test_intercept_slope_and_r2(name, y, x, published):
    line = fit_statsmodels(getattr(datasets, name)(), y, x)
    for value, text in zip([*line.params, line.rsquared], published, strict=True):
        assert text is None or f"{value:.{len(text.split('.')[1])}f}" == text


def test_penguin_bills_show_simpsons_paradox():
    table = pd.get_dummies(datasets.penguins(), columns=["species"], dtype=float)
    species = ["species_Chinstrap", "species_Gentoo"]
    pooled = fit_statsmodels(table, "bill_depth_mm", "bill_length_mm")
    within = fit_statsmodels(table, "bill_depth_mm", ["bill_length_mm", *species])
    assert pooled.params["bill_length_mm"] == approx(-0.0850, abs=5e-5)
    assert within.params["bill_length_mm"] == approx(0.1999, abs=5e-5)


def test_california_has_scikit_learns_columns_and_row_order():
    table = datasets.california()
    train, test = train_test_split(table, test_size=0.2, random_state=42)
    features = table.columns[:-1]
    model = fit_statsmodels(train, "MedHouseVal", features)
    weights = model.params[features] * train[features].std(ddof=0)
    assert list(weights.round(4).items()) == [
        ("MedInc", 0.8544),
        ("HouseAge", 0.1225),
        ("AveRooms", -0.2944),
        ("AveBedrms", 0.3393),
        ("Population", -0.0023),
        ("AveOccup", -0.0408),
        ("Latitude", -0.8969),
        ("Longitude", -0.8698),
    ]
    errors = test.MedHouseVal - model.predict(sm.add_constant(test[features]))
    assert np.mean(errors**2) == approx(0.5559, abs=5e-5)
    assert (table.MedHouseVal == 5.00001).sum() == 965
    assert (table.HouseAge == 52).sum() == 1_273


def test_king_county_dates_and_zeros_are_restored():
    sales = datasets.king_county()
    assert sales.price.mean() == approx(540_088.14, abs=0.005)
    assert (sales.sqft_living == sales.sqft_above + sales.sqft_basement).all()
    assert set(sales.waterfront) == {0, 1}
    assert (sales.date == sales.date.dt.normalize()).all()
    # Sales close on working days, so a time zone's shift of one day would show here.
    assert sales.date.dt.day_name().isin(["Saturday", "Sunday"]).mean() < 0.03


def test_galton_family_labels_are_distinct():
    assert datasets.galton().family.nunique() == 205


def test_co2_year_includes_the_elapsed_fraction():
    year = datasets.co2().set_index("date").year
    assert year["2000-01-01"] == 2000
    assert year["1958-03-29"] == approx(1958 + (31 + 28 + 28) / 365, abs=1e-9)
    assert year["2000-12-30"] == approx(2000 + 364 / 366, abs=1e-9)


def test_traceback_suggests_the_nearest_name():
    with pytest.raises(AttributeError) as error:
        datasets.penguin()
    assert re.search("Did you mean.*penguins'", traceback.format_exception(error.value)[-1])


def test_dir_lists_every_data_set_and_each_has_a_docstring():
    assert set(SHAPES) < set(datasets.__all__) <= set(dir(datasets))
    assert all(getattr(datasets, name).__doc__ for name in datasets.__all__)
