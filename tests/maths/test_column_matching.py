"""New rows, centres and weights are matched to the correct columns, or rejected."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from course_utils import basis, datasets, ols, solvers
from tests.maths.references import compute_exact_weights, generate_data

X, y = generate_data(12, 2)
TABLE = pd.DataFrame(X, columns=["a", "b"])
TOWNS = pd.Series(["Ayr", "Ely", "New_Quay", "Rye"] * 3)
SPECIES = pd.Series(["Adelie", "Chinstrap", "Gentoo"] * 4)
METHODS = ["predict", "confidence_interval", "prediction_interval"]


def compute_fitted(features):
    Phi = np.c_[np.ones(12), np.asarray(features, dtype=float)]
    return Phi @ compute_exact_weights(Phi, y)


def encode_levels(levels, **options):
    return TABLE[["a"]].join(pd.get_dummies(levels, **options))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("features", "new_rows", "message"),
    [
        (TABLE.a, TABLE.b, "columns are 'b'. Check 'a'"),
        (TABLE[["a"]], TABLE.b, "columns are 'b'. Check 'a'"),
        (TABLE.a, pd.Index(TABLE.b), "columns are 'b'. Check 'a'"),
        (TABLE.a.rename(2019), TABLE.b.rename(2020), "Check '2019'"),
        (TABLE.a, TABLE.assign(c=1).iloc[3].drop("a"), "Check 'a'"),
        (TABLE, TABLE.a[:2], "Check 'b'"),
        (TABLE, TABLE.a[:2].set_axis(["a", "b"]), "Check 'b'"),
        (TABLE, TABLE[["a", "b", "b"]], "exactly once.*Check 'b'"),
        (TABLE.set_axis([1, 2], axis=1), pd.Series([5, 6, 7], name=0), "is one column"),
        (pd.DataFrame(X), pd.DataFrame(X)[0][:2], "Check '1'"),
        (pd.DataFrame(X), TABLE.set_axis([1, 2], axis=1), "Check '0'"),
        (TABLE.set_axis([1, 2], axis=1), pd.DataFrame(X), "Check '2'"),
        (X, TABLE.a[:2], "is one column"),
        (X, pd.Series(X[:2, 0]), "one column.*double brackets"),
    ],
)
def test_other_columns_are_rejected(features, new_rows, message, method):
    with pytest.raises(ValueError, match=message):
        getattr(ols(features, y), method)(new_rows)


def test_series_is_a_column_unless_its_index_names_the_features():
    fit, expected = ols(TABLE.a, y), compute_fitted(TABLE.a)
    for column in (TABLE.a, TABLE.a.rename(None), TABLE.a.set_axis(list("abcdefghijkl")), TABLE):
        assert_allclose(fit.predict(column), expected)
    assert_allclose(fit.predict(TABLE.assign(columns="text").iloc[3]), expected[[3]])
    assert_allclose(fit.predict(TABLE.mean()), [y.mean()])
    assert_allclose(ols(X[:, 0], y).predict(TABLE.a), expected)


def test_labelled_row_takes_one_sample_weight():
    with pytest.raises(ValueError, match="X_new has 1 rows but sample_weight has 2"):
        ols(TABLE, y).prediction_interval(TABLE.iloc[0], sample_weight=[1, 2])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("drop_first", [True, False])
@pytest.mark.parametrize("dtype", [bool, int, float, "boolean"])
@pytest.mark.parametrize(
    ("levels", "prefix", "new_level"),
    [
        (TOWNS, "town", "York"),
        (TOWNS, "home_town", "Hove"),
        (TOWNS, "town", "Acle"),  # sorts first, so drop_first drops it and exposes Ayr
        (SPECIES, None, "Emperor"),
        (pd.Series([1, 2, 3] * 4), None, 4),
        (pd.Series(["f", "m"] * 6), "sex", "x"),
    ],
)
def test_unseen_level_is_rejected(levels, prefix, new_level, dtype, drop_first, method):
    fit = ols(encode_levels(levels, prefix=prefix, drop_first=True, dtype=dtype), y)
    new_levels = levels.mask(levels.index == 11, new_level)
    new_rows = encode_levels(new_levels, prefix=prefix, drop_first=drop_first, dtype=dtype)
    with pytest.raises(ValueError, match="no weight for a level that it never saw"):
        getattr(fit, method)(new_rows)


def test_unseen_level_in_a_single_row_is_named():
    fit = ols(encode_levels(SPECIES, prefix="is", drop_first=True), y)
    row = {"is_Chinstrap": 0, "is_Gentoo": 0, "a": 1.5, "is_Emperor": 1}
    for new_rows in (pd.DataFrame([row]), pd.Series(row)):
        with pytest.raises(ValueError, match=r"drop\(columns=\['is_Emperor'\]\)"):
            fit.predict(new_rows)


def test_unseen_level_beside_one_unprefixed_dummy_is_rejected():
    fit = ols(encode_levels(pd.Series(["f", "m"] * 6), drop_first=True), y)
    with pytest.raises(ValueError, match="'x' beside the fitted 'm'"):
        fit.predict(encode_levels(pd.Series(["f", "m", "x"] * 4), drop_first=True))


def test_full_set_of_dummies_has_no_reference_level():
    fit = ols(encode_levels(SPECIES, prefix="s"), y, intercept=False)
    with pytest.raises(ValueError, match="'s_Aardvark'"):
        fit.predict(encode_levels(SPECIES.mask(SPECIES.index == 0, "Aardvark"), prefix="s"))


@pytest.mark.parametrize("prefix", ["s", None])
def test_reference_dummy_and_empty_dummy_are_ignored(prefix):
    features = encode_levels(SPECIES, prefix=prefix, drop_first=True)
    levels = SPECIES.astype("category").cat.add_categories("Emperor")
    table, fit = encode_levels(levels, prefix=prefix), ols(features, y)
    assert_allclose(fit.predict(table), compute_fitted(features))
    assert_allclose(fit.predict(table.iloc[[0]]), compute_fitted(features)[[0]])


def test_unrelated_flags_are_ignored_in_every_subset_of_rows():
    flags = np.random.default_rng(0).integers(2, size=(2, 12))
    table = TABLE.assign(smoker=flags[0], urban=flags[1], n_rooms=np.arange(12) % 5, n_cars=1)
    table = table.join(pd.get_dummies(TOWNS, prefix="town")).assign(kind=SPECIES.astype("category"))
    features = table[["a", "smoker", "n_rooms"]]
    fit, expected = ols(features, y), compute_fitted(features)
    for size in (1, 2, 3, 12):
        for start in range(0, 12, size):
            rows = slice(start, start + size)
            assert_allclose(fit.predict(table[rows]), expected[rows])


def test_dummies_of_a_nested_category_are_ignored():
    penguins = datasets.penguins().dropna()  # only Adelie, the reference, live on Torgersen
    table = pd.get_dummies(penguins.query("island != 'Dream' or species != 'Adelie'"))
    fit = ols(table[["species_Chinstrap", "species_Gentoo"]], table.body_mass_g)
    expected = penguins.loc[table.index].groupby("species").body_mass_g.transform("mean")
    assert_allclose(fit.predict(table), expected)


def test_centres_are_matched_by_name():
    expected = rbf_kernel(X, X[:3], gamma=1 / 8)
    for centres in (TABLE[["b", "a"]][:3], TABLE.assign(town=TOWNS)[["town", "b", "a"]][:3], X[:3]):
        assert_allclose(basis.rbf(TABLE, centres, 2, intercept=False), expected, strict=True)
    assert_allclose(basis.rbf(TABLE, TABLE[["b", "a"]].iloc[0], 2)[:, 1:], expected[:, :1])


@pytest.mark.parametrize("build_basis", [basis.rbf, basis.sigmoid, basis.tanh])
def test_centres_from_another_column_are_rejected(build_basis):
    with pytest.raises(ValueError, match=r"centres must have .* Check 'a'.*centres.to_numpy\(\)"):
        build_basis(TABLE.a, TABLE.b[:3], 2)
    assert_allclose(build_basis(TABLE.a, TABLE[:3], 2), build_basis(X[:, 0], X[:3, 0], 2))


@pytest.mark.parametrize(
    "compute_cost",
    [
        lambda w: solvers.mse(TABLE, y, w),
        lambda w: solvers.gradient_descent(TABLE, y, 0.01, start=w).costs[0],
    ],
)
def test_labelled_weights_must_be_in_column_order(compute_cost):
    for index in (["a", "b"], None, ["const", "b"]):
        assert_allclose(compute_cost(pd.Series([1, 2], index)), np.mean((y - X @ [1, 2]) ** 2))
    with pytest.raises(ValueError, match="labelled 'b' and 'a'"):
        compute_cost(pd.Series({"b": 2, "a": 1}))


def test_flat_list_or_array_is_one_row_of_several_features():
    fit = ols(X, y)
    expected = fit.weights[0] + X[3] @ fit.weights[1:]
    for row in X[3], X[3].tolist():
        assert fit.predict(row) == pytest.approx([expected])


def test_complex_dtype_with_no_imaginary_part_is_real():
    assert ols(X + 0j, y).weights == pytest.approx(ols(X, y).weights)
