"""The exercises of lesson 04: angles, projections and the normal equation."""

import numpy as np
lazy from sklearn.linear_model import LinearRegression

from course_utils.practice.authoring import exercise


def generate_vector_pair_cases(rng):
    yield [1, 0], [2, 2]
    yield [2, 1], [-1, 2]  # perpendicular
    yield [1, 2, 2], [-4, 0, -3]  # an obtuse angle
    yield rng.normal(0, 3, 20), rng.normal(1, 5, 20)


@exercise(
    cases=generate_vector_pair_cases,
    hints=[
        "Rearrange the formula so that the cosine stands alone.",
        "`a @ b` is the dot product, and `np.sqrt(a @ a)` is the length of `a`.",
    ],
    reasoning="""The dot product grows with both lengths. Dividing by them leaves only the
    directions: 1 for the same way, 0 for perpendicular, and −1 for opposite ways.""",
)
def cosine_between(a, b):
    return a @ b / (np.sqrt(a @ a) * np.sqrt(b @ b))


@cosine_between.mistake("That is the dot product. Divide it by both lengths.")
def _(a, b):
    return a @ b


@cosine_between.mistake("You divided by the *squared* lengths. A length is `np.sqrt(a @ a)`.")
def _(a, b):
    return a @ b / ((a @ a) * (b @ b))


@cosine_between.mistake("You divided by one length and multiplied by the other. Bracket the two.")
def _(a, b):
    return a @ b / np.linalg.norm(a) * np.linalg.norm(b)


@cosine_between.mistake("`len` counts the entries. The length of the arrow is `np.sqrt(a @ a)`.")
def _(a, b):
    return a @ b / (len(a) * len(b))


@cosine_between.mistake("`a * b` multiplies the entries but does not add them. `a @ b` does both.")
def _(a, b):
    return a * b / (np.linalg.norm(a) * np.linalg.norm(b))


def generate_projection_cases(rng):
    yield [1, 1], [1, 5]
    yield [2, 1], [-1, 2]  # perpendicular, so the projection is zero
    yield [1, -2, 2], [-3, 6, -6]  # already in the span
    yield rng.normal(0, 3, 25), rng.normal(2, 5, 25)


@exercise(
    cases=generate_projection_cases,
    hints=[
        "The answer is `w * a` for some number `w`. The residual is then `y - w * a`.",
        "Perpendicular means `a @ (y - w * a) == 0`. Multiply out, and solve for `w`.",
    ],
    reasoning="""A right angle means aᵀ(y − wa) = 0, so w = aᵀy / aᵀa. If `a` is all ones, the top
    is the sum of y and the bottom is n: the mean is a projection too.""",
)
def project_onto(a, y):
    w = (a @ y) / (a @ a)
    return w * a


@project_onto.mistake("That is the weight. The projection is a vector: the weight times `a`.")
def _(a, y):
    return (a @ y) / (a @ a)


@project_onto.mistake("That is right only if `a` has length 1. Divide the weight by `a @ a`.")
def _(a, y):
    return (a @ y) * a


@project_onto.mistake("You divided by the length of `a`. Divide by its square, `a @ a`.")
def _(a, y):
    return (a @ y) / np.linalg.norm(a) * a


@project_onto.mistake("That projects `a` onto `y`. The answer should be a multiple of `a`.")
def _(a, y):
    return project_onto(y, a)


@project_onto.mistake("That is the residual. Return the part of `y` that lies along `a`.")
def _(a, y):
    return y - project_onto(a, y)


@project_onto.mistake("Python reads `/ a @ a` as dividing by `a` first. Bracket it: `/ (a @ a)`.")
def _(a, y):
    return (a @ y / a @ a) * a


def generate_least_squares_cases(rng):
    yield [[1, 0], [1, 1], [1, 2]], [1, 0, 5]
    yield [[2], [-1], [3]], [4, 1, -2]  # no column of ones
    yield [[1, 2], [1, -1]], [0, 6]  # square, so the fit is exact
    yield rng.normal(1, 2, (30, 4)), rng.normal(0, 5, 30)


@exercise(
    cases=generate_least_squares_cases,
    hints=[
        "The normal equation has the form A w = b. What are A and b?",
        "A is `X.T @ X`, and b is `X.T @ y`. Hand both to `np.linalg.solve`.",
    ],
    reasoning="""`X.T @ X` holds the dot product of every column with every column, and `X.T @ y`
    that of every column with y. However many rows there are, that leaves one equation for each
    weight.""",
)
def normal_weights(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


@normal_weights.mistake("Those are the predictions, `X @ w`. Return the weights.")
def _(X, y):
    return X @ normal_weights(X, y)


@normal_weights.mistake("That is the right-hand side. Now solve for `w`, with `np.linalg.solve`.")
def _(X, y):
    return X.T @ y


@normal_weights.mistake(
    "That projects `y` onto each column alone, which works only for perpendicular columns. "
    "Solve the equations together."
)
def _(X, y):
    return X.T @ y / np.sum(X**2, axis=0)


@normal_weights.mistake("`/` divides entry by entry. To solve equations, use `np.linalg.solve`.")
def _(X, y):
    return (X.T @ y) / (X.T @ X)


@normal_weights.mistake(
    "That asks for a fit through every point, and there is usually none. Multiply both `X` and "
    "`y` by `X.T` first."
)
def _(X, y):
    return np.linalg.solve(X, y)


@normal_weights.mistake("`*` multiplies entry by entry. For dot products, use `@`.")
def _(X, y):
    return np.linalg.solve(X.T * X, X.T * y)


@normal_weights.mistake("The left-hand side is right. The right-hand side needs its `X.T` too.")
def _(X, y):
    return np.linalg.solve(X.T @ X, y)


@normal_weights.mistake("`np.linalg.solve` takes the square table first, and the vector second.")
def _(X, y):
    return np.linalg.solve(X.T @ y, X.T @ X)


def generate_new_column_cases(rng):
    yield [[1], [1], [1]], [1, 2, 6]
    yield [[1, 0], [1, 1], [1, 2]], [0, 1, 4]
    yield [[1, 0], [1, 1], [1, 2]], [5, 3, 1]  # already in the span
    yield rng.normal(1, 2, (30, 3)), rng.normal(0, 5, 30)


@exercise(
    cases=generate_new_column_cases,
    hints=[
        "Treat `column` as if it were the target. Which part of it can `X` not reach?",
        "Fit `column` to `X` by least squares, and return the residual.",
    ],
    reasoning="""The projection of the column onto the span is the part that the old columns can
    already make. The residual is the rest, and is perpendicular to all of them. If it is short
    beside the column, the newcomer nearly lies in the span, and its weight will be touchy.""",
)
def new_direction(X, column):
    w = np.linalg.lstsq(X, column)[0]
    return column - X @ w


@new_direction.mistake("That is the part that `X` can already make. Subtract it from `column`.")
def _(X, column):
    return column - new_direction(X, column)


@new_direction.mistake("Every sign is reversed. Subtract the projection from `column`.")
def _(X, column):
    return -new_direction(X, column)


@new_direction.mistake(
    "You subtracted the projection onto each column alone. Where the columns overlap, that takes "
    "the same part away twice. Project onto their whole span at once."
)
def _(X, column):
    return column - X @ (X.T @ column / np.sum(X**2, axis=0))


@new_direction.mistake("You subtracted the weights. The projection is `X @ w`.")
def _(X, column):
    return column - np.linalg.lstsq(X, column)[0]


def generate_ill_conditioned_cases(rng):
    yield [-1, 0, 1], [1, 0, 5], 1
    for n, degree in [(15, 11), (30, 12), (60, 12)]:
        x = np.linspace(0, 1, n)
        yield x, np.cos(7 * x) + rng.normal(0, 0.3, n), degree


@exercise(
    cases=generate_ill_conditioned_cases,
    tolerance=1e-3,
    hints=[
        "The algebra is right. Which step loses digits when columns nearly coincide?",
        "Never form `X.T @ X`. Give `X` and `y` themselves to a least-squares solver.",
    ],
    reasoning="""Forming `X.T @ X` squares the condition number, and at degree 12 that uses up
    every digit that the computer keeps. Nothing done afterwards can bring them back.
    `np.linalg.lstsq` works on `X` itself, and so does `solvers.least_squares` when the columns
    are this close.""",
)
def polynomial_fitted(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    w = np.linalg.lstsq(X, y)[0]
    return X @ w


@polynomial_fitted.bug(
    "This is right at low degrees. At degree 12, with x between 0 and 1, its residuals no longer "
    "add up to zero, although there is a column of ones."
)
def _(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    w = np.linalg.inv(X.T @ X) @ X.T @ y
    return X @ w


@polynomial_fitted.mistake(
    "`solve` is better than `inv`, but the digits were already lost in `X.T @ X`. Do not form it."
)
def _(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return X @ np.linalg.solve(X.T @ X, X.T @ y)


# The next two mistakes differ only by rounding error, so they share a message.
_GRAM_MATRIX_MESSAGE = (
    "That is a careful solver, but the digits were already lost in `X.T @ X`. Give it `X` and `y`."
)


@polynomial_fitted.mistake(_GRAM_MATRIX_MESSAGE)
def _(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return X @ (np.linalg.pinv(X.T @ X) @ X.T @ y)


@polynomial_fitted.mistake(_GRAM_MATRIX_MESSAGE)
def _(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return X @ np.linalg.lstsq(X.T @ X, X.T @ y)[0]


# `fit_intercept` changes which singular values are truncated, so each value is a mistake.
_TRUNCATION_MESSAGE = (
    "`LinearRegression` ignores the faintest patterns in the columns, as lesson 03 found, and at "
    "degree 12 the fit needs them. Pass `tol=0`, or use `np.linalg.lstsq`."
)


def _predict_with_default_tolerance(x, y, degree, fit_intercept):
    X = np.vander(x, degree + 1, increasing=True)
    return LinearRegression(fit_intercept=fit_intercept).fit(X, y).predict(X)


@polynomial_fitted.mistake(_TRUNCATION_MESSAGE)
def _(x, y, degree):
    return _predict_with_default_tolerance(x, y, degree, fit_intercept=True)


@polynomial_fitted.mistake(_TRUNCATION_MESSAGE)
def _(x, y, degree):
    return _predict_with_default_tolerance(x, y, degree, fit_intercept=False)


@polynomial_fitted.mistake("`np.linalg.lstsq` returns four things. Add `[0]` to take the weights.")
def _(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return X @ np.linalg.lstsq(X, y)


@polynomial_fitted.mistake("Those are the weights. Return the fitted values, `X @ w`.")
def _(x, y, degree):
    return np.linalg.lstsq(np.vander(x, degree + 1, increasing=True), y)[0]
