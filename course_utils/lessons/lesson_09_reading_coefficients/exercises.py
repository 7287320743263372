"""Exercises for lesson 09: partial slopes, units, dummies and collinearity."""

import numpy as np

from course_utils.model import ols
from course_utils.practice.authoring import exercise


def generate_partial_slope_cases(rng):
    yield [1, 3, 2, 6], [0, 0, 1, 1], [5, 3, 12, 8]
    yield [-2, 0, 1, 4, 2], [3, 1, 2, -4, 0], [1, -2, 0, 7, 1]
    z = rng.normal(50, 10, 40)
    x = 0.3 * z + rng.normal(size=40)
    yield x, z, 4 * z - 2 * x + rng.normal(size=40)  # controlling for z flips the sign


@exercise(
    cases=generate_partial_slope_cases,
    hints=[
        "You need three fits. The first two both use `z` as their only feature.",
        "`ols(z, x).residuals` is what is left of `x`. Find what is left of `y`, and fit one to "
        "the other. The slope is `.weights[1]`.",
    ],
    reasoning="""The first two fits remove whatever a line in `z` predicts. The third asks whether
    rows with more `x` than predicted also have more `y` than predicted. Its slope equals the
    weight of `x` in a fit of `y` to `x` and `z` together.""",
)
def slope_holding_fixed(x, z, y):
    x_left = ols(z, x).residuals
    y_left = ols(z, y).residuals
    return ols(x_left, y_left).weights[1]


@slope_holding_fixed.mistake("That is the slope on `x` alone. Take `z` out of both first.")
def _(x, z, y):
    return ols(x, y).weights[1]


@slope_holding_fixed.mistake("You took `z` out of `y`, but not out of `x`. Take it out of both.")
def _(x, z, y):
    return ols(x, ols(z, y).residuals).weights[1]


@slope_holding_fixed.mistake("The last fit is the wrong way round. `ols` takes the feature first.")
def _(x, z, y):
    return slope_holding_fixed(y, z, x)


@slope_holding_fixed.mistake(
    "Those are residuals of `z`. To take `z` out of `x`, make it the feature: `ols(z, x)`."
)
def _(x, z, y):
    return ols(ols(x, z).residuals, ols(y, z).residuals).weights[1]


@slope_holding_fixed.mistake("That is both weights of the last fit. Return the slope alone.")
def _(x, z, y):
    return np.array([0, slope_holding_fixed(x, z, y)])


@slope_holding_fixed.mistake("That is the intercept, `.weights[0]`. The slope is `.weights[1]`.")
def _(x, z, y):
    return 0.0


@slope_holding_fixed.mistake(
    "You subtracted `z` itself. Subtract what `z` *predicts*, which leaves a fit's `.residuals`."
)
def _(x, z, y):
    return ols(x - z, y - z).weights[1]


def generate_mixed_unit_cases(rng):
    X = np.array([[0, 0], [1, 0], [0, 100], [1, 100]], dtype=float)
    yield X, X @ [5, 1]
    yield X, X @ [5, -1]  # the largest effect is negative
    yield X / [1, 50], X @ [5, 0.08]  # the columns' scales are similar
    yield X / [1, 50], X @ [5, 0.12]
    X = np.array([[10, 2], [12, 0], [8, 1], [9, -1], [11, -2]], dtype=float)
    yield X, X @ [1, 1.2]  # equal variances, different means
    for standardised_weights in ([1, -4, 2, 3], [-3, 1, 4, -2]):
        Z = rng.normal(size=(60, 4))
        Z[:, 1] += Z[:, 2]
        yield Z * [0.01, 1000, 1, 30], Z @ standardised_weights + rng.normal(0, 0.1, 60)
    Z = rng.normal(size=(60, 3))
    Z[:, 1] = Z[:, 2] + 0.05 * Z[:, 1]  # collinear, so the largest effects have the smallest t
    yield Z * [30, 1, 0.1], Z @ [1, 6, 3] + rng.normal(0, 0.01, 60)


@exercise(
    cases=generate_mixed_unit_cases,
    hints=[
        "A weight is a change in ŷ per *unit* of its column. Are the columns' units alike?",
        "A typical step in each column is `X.std(axis=0)`. How far does that step move ŷ?",
    ],
    reasoning="""A weight is in units of y per unit of its own column, so two raw weights cannot
    be compared. Multiplying each by its column's standard deviation puts them all in units of y.
    The absolute value stays, since a fall counts as much as a rise.""",
)
def rank_by_weight(X, y):
    w = ols(X, y).weights[1:]
    return np.argsort(-np.abs(w * X.std(axis=0)))


@rank_by_weight.bug(
    "To predict mass, this ranks height in metres above waist in centimetres. Give the same "
    "heights in millimetres, and height drops to last, though no prediction has changed."
)
def _(X, y):
    w = ols(X, y).weights[1:]
    return np.argsort(-np.abs(w))


@rank_by_weight.mistake(
    "You divided the weights by the standard deviations. Dividing a *column* by its standard "
    "deviation *multiplies* its weight by it."
)
def _(X, y):
    return np.argsort(-np.abs(ols(X, y).weights[1:] / X.std(axis=0)))


@rank_by_weight.mistake("The units are mended, but a large negative weight now comes last.")
def _(X, y):
    return np.argsort(-ols(X, y).weights[1:] * X.std(axis=0))


@rank_by_weight.mistake("The units are mended, but the order runs from smallest to largest.")
def _(X, y):
    return rank_by_weight(X, y)[::-1]


@rank_by_weight.mistake(
    "You multiplied by each column's variance. A typical step is its standard deviation."
)
def _(X, y):
    return np.argsort(-np.abs(ols(X, y).weights[1:] * X.var(axis=0)))


@rank_by_weight.mistake("A column's mean says where it lies. You need how much it *varies*.")
def _(X, y):
    return np.argsort(-np.abs(ols(X, y).weights[1:] * X.mean(axis=0)))


def generate_category_cases(rng):
    yield np.array(["cat", "dog", "cat"]), ["cat", "dog"]
    yield np.array(["red", "blue", "green", "red"]), ["red", "green", "blue"]
    yield np.array(["c", "b", "c", "a"]), ["a", "b", "c"]  # the baseline appears last
    yield rng.permutation(list("NESW") * 5), list("NESW")


@exercise(
    cases=generate_category_cases,
    hints=[
        "`labels == name` is True in the rows of that category. Which names need a column?",
        "Make one column for each of `names[1:]`, and join them with `np.column_stack`.",
    ],
    reasoning="""Each comparison gives one column. The baseline gets none: its rows are those that
    are zero throughout, and the intercept speaks for them. Taking the names as an argument keeps
    the columns the same for new data, even when a category is missing from it.""",
)
def dummy_columns(labels, names):
    return np.column_stack([labels == name for name in names[1:]]).astype(float)


@dummy_columns.mistake(
    "That is a column for every category. They add up to the intercept's column of ones, which "
    "is the dummy trap. Leave out the baseline, `names[0]`."
)
def _(labels, names):
    return np.column_stack([labels == name for name in names]).astype(float)


@dummy_columns.mistake("You left out the last category. The baseline is the first, `names[0]`.")
def _(labels, names):
    return np.column_stack([labels == name for name in names[:-1]]).astype(float)


@dummy_columns.mistake("Your dummies are rows. Join them side by side, with `np.column_stack`.")
def _(labels, names):
    return dummy_columns(labels, names).T


@dummy_columns.mistake(
    "That numbers the categories, which forces them into equal steps. Give each its own column."
)
def _(labels, names):
    return np.array([names.index(label) for label in labels], dtype=float)


@dummy_columns.mistake(
    "Your columns are in alphabetical order, as `pd.get_dummies` gives them. Follow `names`."
)
def _(labels, names):
    return dummy_columns(labels, np.unique(labels))


def generate_interaction_cases(rng):
    yield [0, 1, 2, 0, 1, 2], [0, 0, 0, 1, 1, 1], [1, 3, 5, 2, 7, 12]
    yield [-1, 2, 4, -1, 0, 3], [1, 1, 1, 0, 0, 0], [4, 3, -2, 2, 1, -1]
    x, dummy = rng.normal(10, 3, 40), rng.permutation(40) % 2.0
    yield x, dummy, x + dummy * (5 - 3 * x) + rng.normal(size=40)


@exercise(
    cases=generate_interaction_cases,
    hints=[
        "Fit three columns: `x`, `dummy`, and their product.",
        "Put 0 for the dummy in the formula, and collect the terms in x. Then do the same with 1.",
    ],
    reasoning="""Where the dummy is 0 the product vanishes, and the slope is w₁. Where it is 1 the
    product is x again, and the slope is w₁ + w₃. The lines are the same as those from fitting each
    group alone, but one fit also gives a standard error for their difference, w₃.""",
    going_deeper=True,
)
def group_slopes(x, dummy, y):
    w = ols(np.column_stack([x, dummy, x * dummy]), y).weights
    return w[1], w[1] + w[3]


@group_slopes.mistake("The product's weight is the *difference* in slope. Add it to the first.")
def _(x, dummy, y):
    baseline_slope, other_slope = group_slopes(x, dummy, y)
    return baseline_slope, other_slope - baseline_slope


@group_slopes.mistake("Those lines are parallel. Add the column `x * dummy` to let them differ.")
def _(x, dummy, y):
    slope = ols(np.column_stack([x, dummy]), y).weights[1]
    return slope, slope


@group_slopes.mistake("Keep the dummy's own column too, or the lines must meet at x = 0.")
def _(x, dummy, y):
    w = ols(np.column_stack([x, x * dummy]), y).weights
    return w[1], w[1] + w[2]


@group_slopes.mistake(
    "You added the dummy's weight, which lifts the line. The *product's* weight tilts it."
)
def _(x, dummy, y):
    w = ols(np.column_stack([x, dummy, x * dummy]), y).weights
    return w[1], w[1] + w[2]


@group_slopes.mistake("A list of three arrays is three *rows*. Join them with `np.column_stack`.")
def _(x, dummy, y):
    return ols([x, dummy, x * dummy], y).weights[[1, 3]]


def generate_vif_cases(rng):
    yield [[1, 2], [2, 1], [3, 4], [4, 3]], 0
    yield [[1, 5], [1, 7], [3, 5], [3, 7]], 1  # uncorrelated
    X = rng.normal(10, 1, (40, 4))
    X[:, 2] = X[:, 0] - X[:, 3] + rng.normal(0, 0.3, 40)  # collinearity among three columns
    yield X, 2
    yield X, 1


@exercise(
    cases=generate_vif_cases,
    hints=[
        "For this fit, column `j` is the target, and the other columns are the features.",
        "`np.delete(X, j, axis=1)` is the table without column `j`, and a fit has an `.r2`.",
    ],
    reasoning="""1 − R² is the share of the column's variance that the others cannot predict, and
    the weight is learned from that share alone. The target y plays no part, so the VIF can be
    known before any y is measured.""",
)
def inflation_factor(X, j):
    others = np.delete(X, j, axis=1)
    return 1 / (1 - ols(others, X[:, j]).r2)


@inflation_factor.mistake("That is the R² of the column on the others. Now take 1 / (1 − R²).")
def _(X, j):
    return 1 - 1 / inflation_factor(X, j)


@inflation_factor.mistake("That is 1 − R², the share that is left. The VIF is 1 divided by it.")
def _(X, j):
    return 1 / inflation_factor(X, j)


@inflation_factor.mistake("That is the factor for the standard error. The VIF is its square.")
def _(X, j):
    return np.sqrt(inflation_factor(X, j))


@inflation_factor.mistake("`.r2` is already squared. Do not square it again.")
def _(X, j):
    return 1 / (1 - (1 - 1 / inflation_factor(X, j)) ** 2)


@inflation_factor.mistake("Without `axis=1`, `np.delete` flattens the table and drops one number.")
def _(X, j):
    return 1 / (1 - ols(np.delete(X, j), X[:, j]).r2)


@inflation_factor.mistake(
    "Column `j` is still among the features, so it predicts itself perfectly. Leave it out."
)
def _(X, j):
    return np.inf


@inflation_factor.mistake("Keep the intercept in the fit of column `j` to the others.")
def _(X, j):
    return 1 / (1 - ols(np.delete(X, j, axis=1), X[:, j], intercept=False).r2)
