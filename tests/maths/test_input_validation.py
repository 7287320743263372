"""Each unusual input gives the expected result, or a ValueError that names the cause."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from course_utils import basis, datasets, diagnostics, ols, solvers
from course_utils.model import ols_many
from course_utils.resampling import bootstrap
from tests.maths.references import compute_exact_weights, generate_data

X, y = generate_data(12, 2)
TABLE, TARGET = pd.DataFrame(X, columns=["a", "b"]), pd.Series(y, name="price")
EXPECTED_WEIGHTS = compute_exact_weights(basis.with_intercept(X), y)
INDICES = np.arange(12)
DUMMIES = pd.get_dummies(pd.Series(list("uvw") * 4))
NANOSECONDS = 1_700_000_000_000_000_000 + 1001 * INDICES
FIT = ols(TABLE, TARGET)


@pytest.mark.parametrize(
    ("features", "target"),
    [
        (X.tolist(), tuple(y)),
        (X, y[:, None]),
        (TABLE, TARGET.to_frame()),
        (TABLE.astype("Float64"), TARGET.astype(object)),
        (np.asfortranarray(X[::-1]), y[::-1]),
        (sparse.csr_array(X), np.ma.array(y)),
    ],
)
def test_every_container_type_gives_the_same_weights(features, target):
    fit = ols(features, target)
    assert_allclose(fit.weights, EXPECTED_WEIGHTS, rtol=1e-13, strict=True)
    assert fit.residuals.shape == (12,)


@pytest.mark.parametrize("interval", [1, 1000, 10**6, 10**9])
def test_timestamps_are_fitted_accurately(interval):
    ticks_per_second = 10**9 if interval == 10**9 else 1000
    times = 1_700_000_000 * ticks_per_second + interval * INDICES
    fit, expected = ols(times, y), ols(INDICES, y)
    assert_allclose(fit.weights[1] * interval, expected.weights[1], rtol=1e-12)
    assert_allclose(
        fit.prediction_interval(times), expected.prediction_interval(INDICES), rtol=1e-12
    )


def test_float32_is_fitted_in_double_precision():
    X32, y32 = (X + 1000).astype("float32"), y.astype("float32")
    expected = compute_exact_weights(basis.with_intercept(X32), y32.astype(float))
    assert_allclose(ols(X32, y32).weights, expected, rtol=1e-12, strict=True)


def test_integers_do_not_overflow():
    assert basis.polynomial(np.array([2020], "int16"), 8)[0, 8] == pytest.approx(2020**8, 1e-15)
    x = (INDICES * 10).astype("int8")
    assert_allclose(solvers.normal_equations(x, x), [1])


def test_new_columns_are_matched_by_name():
    expected = basis.with_intercept(X) @ EXPECTED_WEIGHTS
    assert_allclose(FIT.predict(TABLE.assign(note="text")[["b", "note", "a"]]), expected)
    assert_allclose(FIT.predict(TABLE[["b", "a"]].iloc[3]), expected[[3]])
    assert_allclose(FIT.predict(pd.DataFrame(X)), expected)
    assert_allclose(FIT.predict(X[[3]]), expected[[3]])
    assert_allclose(ols(pd.DataFrame(X), y).predict(TABLE), expected)


@pytest.mark.parametrize("labels", [[0, 1], [1, 0], [2019, 2020]])
def test_numbered_columns_are_matched_too(labels):
    table = pd.DataFrame(X, columns=labels)
    assert_allclose(ols(table, y).predict(table[labels[::-1]]), FIT.fitted)


def test_fit_copies_its_inputs():
    inputs = [np.asfortranarray(X), y.copy(), np.ones(12)]
    fit = ols(*inputs[:2], sample_weight=inputs[2])
    assert_array_equal(inputs[0], X)
    for array in inputs:
        array[:] = 7
    for name in ("fitted", "r2", "leverage", "robust_standard_errors"):
        assert_allclose(getattr(fit, name), getattr(FIT, name))


@pytest.mark.parametrize("constant", [0, 0.1, -3e9])
def test_constant_y_gives_zero_slopes_and_nan_r2(constant):
    fit = ols(X, np.full(12, constant))
    assert_array_equal(fit.weights, [constant, 0, 0])
    assert fit.sigma == 0 and np.isnan(fit.r2) and np.isnan(fit.p_values[1:]).all()


def test_exact_fit_gives_nan_p_value_for_a_zero_weight():
    fit = ols(X, 0.1 + 0.3 * X[:, 0])
    assert fit.r2 == 1 and fit.p_values[1] == 0 and np.isnan(fit.p_values[2])


def test_only_outlier_of_an_exact_line_has_infinite_studentized_residual():
    assert ols(INDICES, 0.1 * INDICES + (INDICES == 4)).studentized_residuals[4] == np.inf


def test_intercept_only_fit_gives_mean_and_standard_deviation():
    fit = ols(np.empty((12, 0)), y)
    assert_allclose([*fit.weights, fit.sigma], [y.mean(), y.std(ddof=1)])


@pytest.mark.parametrize("gap", [1, 2e-2, 1e-7])
def test_a_row_with_leverage_one_has_no_influence_measure(gap):
    fit = ols(np.c_[X, X[:, 0] + gap * 3 * (INDICES == 5)], y)
    assert_array_equal(np.isnan(fit.cooks_distance), INDICES == 5)
    with pytest.raises(ValueError, match="position 5 has leverage 1"):
        fit.table(robust=True)


def test_raw_king_county_errors_name_the_columns():
    houses = datasets.king_county()
    with pytest.raises(ValueError, match="dates or times in column 'date'"):
        ols(houses.drop(columns="price"), houses.price)
    with pytest.raises(ValueError, match="'sqft_basement' .* from 'sqft_living' and 'sqft_above',"):
        ols(houses.drop(columns=["price", "date"]), houses.price)


CODES = pd.Series(INDICES % 3, name="code", dtype="category")


@pytest.mark.parametrize(
    "values",
    [
        CODES,
        CODES.to_frame(),
        CODES.array,
        pd.CategoricalIndex(CODES),
        CODES.cat.as_ordered(),
        CODES.cat.rename_categories([0.5, 1.5, 2.5]),
        pd.cut(TARGET, 3),
    ],
)
@pytest.mark.parametrize(
    "call",
    [
        lambda values: ols(values, y),
        lambda values: ols(X, values),
        lambda values: ols(X, y, sample_weight=values),
        lambda values: ols(INDICES, y).predict(values),
        lambda values: basis.polynomial(values, 2),
        lambda values: solvers.ridge(values, y, 1),
        basis.with_intercept,
        diagnostics.vif,
    ],
)
def test_categorical_dtype_is_rejected(values, call):
    with pytest.raises(ValueError, match="dtype 'category'.*get_dummies"):
        call(values)


def test_categorical_column_is_named_and_its_remedy_gives_group_means():
    with pytest.raises(ValueError, match="in column 'code' of X"):
        ols(TABLE.join(CODES), y)
    fit = ols(pd.get_dummies(CODES.to_frame(), drop_first=True), y)
    assert_allclose(fit.fitted[:3], y.reshape(4, 3).mean(axis=0))


@pytest.mark.parametrize("flag", [False, np.False_, 0])
def test_intercept_can_be_positional(flag):
    assert_allclose(ols(X, y, flag).weights, compute_exact_weights(X, y))


def mask_two_values(value, dtype=float):
    return TABLE.assign(b=TABLE.b.astype(dtype).mask(INDICES < 2, value))


INVALID_CALLS = [
    ("2 missing values in column 'b'", lambda: ols(mask_two_values(np.nan), y)),
    ("2 missing values in column 'b'", lambda: ols(mask_two_values(pd.NA, "Float64"), y)),
    ("2 infinite values in column 'b'", lambda: ols(mask_two_values(-np.inf), y)),
    ("1 missing value in y", lambda: ols([1, 2, 3], [1, None, 3])),
    ("1 missing value in y", lambda: ols(X, np.ma.array(y, mask=INDICES == 0))),
    ("missing values in column 'b' of X_new", lambda: FIT.predict(mask_two_values(np.nan))),
    ("column 'town'.*get_dummies", lambda: ols(TABLE.assign(town="Ely"), y)),
    ("column 1 of X.*get_dummies", lambda: ols([[1, "a"], [2, "b"]], [1, 2])),
    ("dates or times", lambda: ols(pd.date_range("2020", periods=12), y)),
    ("dates or times", lambda: ols(INDICES.astype("datetime64[ns]"), y)),
    ("Subtract the smallest", lambda: ols(NANOSECONDS, y)),
    ("column 't'.*Subtract the smallest", lambda: ols(TABLE.assign(t=NANOSECONDS), y)),
    ("complex", lambda: ols(X * 1j, y)),
    ("differ in length", lambda: ols([[1, 2], [3]], [1, 2])),
    ("rows and columns", lambda: ols(X[None], y)),
    ("no rows", lambda: ols([], [])),
    ("X has 12 rows but y has 11", lambda: ols(X, y[1:])),
    ("y must be one column", lambda: ols(y, X)),
    ("different pandas indexes", lambda: ols(TABLE, TARGET.sort_values())),
    ("different pandas indexes", lambda: solvers.ridge(TABLE, TARGET[::-1], 1)),
    ("different pandas indexes", lambda: ols(X, TARGET, sample_weight=TARGET.abs()[::-1])),
    ("different pandas indexes", lambda: bootstrap(FIT, clusters=DUMMIES.u[::-1])),
    ("Check 'b'", lambda: FIT.predict(TABLE.rename(columns={"b": "c"}))),
    ("rows of length 2", lambda: FIT.predict([[1, 2, 3]])),
    ("intercept must be True or False.*sample_weight=", lambda: ols(X[:4], y[:4], [9, 1, 1, 1])),
    ("intercept must be True or False", lambda: ols_many(X, X, TARGET)),
    ("but it is 'False'", lambda: basis.polynomial(y, 2, intercept="False")),
    ("but it is None", lambda: basis.rbf(y, [0], 1, intercept=None)),
    ("robust must be .* 'HC1'", lambda: FIT.table(robust="HC1")),
    ("robust must be .* 'no'", lambda: FIT.weight_intervals(robust="no")),
    ("degree must be .* False", lambda: basis.polynomial(y, False)),
    ("penalty must be .* True", lambda: solvers.ridge(X, y, True)),
    ("block must be .* True", lambda: bootstrap(FIT, block=True)),
    ("candidates is a dict", lambda: solvers.grid_search(X, y, {0: [1, 2], 1: [3, 4]})),
    ("'w' .* from 'intercept', 'u' and 'v',", lambda: ols(TABLE.join(DUMMIES), y)),
    ("'c' .* from 'a',", lambda: ols(TABLE.assign(c=TABLE.a * 2.54), y)),
    ("'c' .* from 'intercept' and 'a',", lambda: ols(TABLE.assign(c=TABLE.a + 273.15), y)),
    ("'c' is constant", lambda: ols(TABLE.assign(c=0.1), y)),
    ("'c' is all zeros", lambda: ols(TABLE.assign(c=0), y)),
    ("3 weights to find from only 2 rows", lambda: ols(X[:2], y[:2])),
    ("too few degrees of freedom.*at least 4 rows", lambda: ols(X[:3], y[:3]).p_values),
    ("Change its units", lambda: ols(X, y * 1e-200).sigma),
    ("Change its units", lambda: ols(X, y * 1e200).r2),
    ("above 0, but is not in 1", lambda: ols(X, y, sample_weight=INDICES)),
    ("for the new rows too", lambda: ols(X, y, sample_weight=INDICES + 1).prediction_interval(X)),
    ("between 0 and 1", lambda: FIT.confidence_interval(X, 95)),
    ("describes one fit", lambda: ols_many(X, X).table()),
    ("'c' is constant", lambda: diagnostics.vif(TABLE.assign(c=0.1))),
    ("result of ols", lambda: diagnostics.durbin_watson(y)),
    ("fit is exact", lambda: diagnostics.breusch_pagan(ols(INDICES, 2 * INDICES))),
    ("fit is exact", lambda: diagnostics.durbin_watson(ols(X + 100, (X + 100) @ [1.1, -1.1]))),
    ("many solutions", lambda: solvers.normal_equations(X[:, [0, 0]], y)),
    ("penalty must be", lambda: solvers.ridge(X, y, -1)),
    ("but start has 1", lambda: solvers.gradient_descent(X, y, 0.1, start=[0])),
    ("learning_rate must be", lambda: solvers.gradient_descent(X, y, 0)),
    ("steps must be a whole", lambda: solvers.gradient_descent(X, y, 0.1, 2.5)),
    ("but candidates has 1", lambda: solvers.grid_search(X, y, [[1, 2]])),
    ("25,000,000 points", lambda: solvers.grid_search(X, y, [range(5000)] * 2)),
    ("too large to store", lambda: basis.polynomial([1e200], 2)),
    ("width must be", lambda: basis.rbf(y, [0], 0)),
    ("2 coordinates", lambda: basis.rbf(X, [0, 1], 1)),
    ("either block or clusters", lambda: bootstrap(FIT, block=2, clusters=INDICES)),
    ("shorter than the 12", lambda: bootstrap(FIT, block=12)),
    ("in one cluster", lambda: bootstrap(FIT, clusters=["a"] * 12)),
    ("no label for 1", lambda: bootstrap(FIT, clusters=[None, *range(11)])),
]


@pytest.mark.parametrize(
    ("pattern", "call"), INVALID_CALLS, ids=[pattern for pattern, _ in INVALID_CALLS]
)
def test_error_names_the_cause(pattern, call):
    with pytest.raises(ValueError, match=pattern):
        call()
