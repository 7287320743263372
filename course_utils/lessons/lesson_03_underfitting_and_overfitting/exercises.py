"""The exercises of lesson 03: held-out error, validation and cross-validation."""

import numpy as np

from course_utils import basis, solvers
from course_utils.practice.authoring import exercise


def _sample_quadratic(rng, n):
    x = rng.uniform(-1, 1, n)
    return x, 3 * x**2 - x - 1 + rng.normal(0, 0.4, n)


# The notebook defines `fit` and `score` with these names, so displayed solutions may call them.
def fit(x, y, degree):
    return solvers.least_squares(basis.polynomial(x, degree), y)


def score(w, x, y):
    return np.mean((y - basis.polynomial(x, len(w) - 1) @ w) ** 2)


def _compute_test_mse(x, y, x_test, y_test, degree):
    return score(fit(x, y, degree), x_test, y_test)


def generate_polynomial_cases(rng):
    yield [0, 1, 2], [5, 7, 9], 1
    yield [-1, 0, 1, 3], [0, -3, -4, 1], 2
    yield *_sample_quadratic(rng, 25), 3


@exercise(
    cases=generate_polynomial_cases,
    hints=[
        "Which weight is wrong? Look back at how lesson 01 read a line out of `LinearRegression`.",
        "`LinearRegression` fits an intercept of its own, and keeps it in `model.intercept_`. That "
        "leaves the column of ones with nothing to do.",
    ],
    reasoning="""`LinearRegression` stores its intercept apart from `coef_`. Given a column of ones
    as well, it sets that column's weight to 0, which then looks like the intercept. `predict` adds
    the real one, so the plot is right while the equation is wrong. With `fit_intercept=False`, the
    ones carry the intercept. Putting `model.intercept_` in the first place works too.""",
)
def equation_weights(x, y, degree):
    from sklearn.linear_model import LinearRegression

    model = LinearRegression(fit_intercept=False).fit(basis.polynomial(x, degree), y)
    return model.coef_


@equation_weights.bug(
    "For points that lie exactly on y = 5 + 2x, these weights spell out ŷ = 0.00 + 2.00 x. "
    "Yet `model.predict` hits every point."
)
def _(x, y, degree):
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(basis.polynomial(x, degree), y)
    return model.coef_


@equation_weights.mistake(
    "You found the intercept, but the 0 is still there, and moves every other weight to the wrong "
    "power. The intercept should take its place."
)
def _(x, y, degree):
    return np.insert(fit(x, y, degree), 1, 0)


@equation_weights.mistake("The 0 has gone, but the intercept is still missing. Put it first.")
def _(x, y, degree):
    return fit(x, y, degree)[1:]


@equation_weights.mistake("You added the intercept to every weight. It belongs in the first alone.")
def _(x, y, degree):
    w = fit(x, y, degree)
    return np.append(0, w[1:]) + w[0]


@equation_weights.mistake(
    "You found the intercept. Now return one flat list of weights, with the intercept in the "
    "place of the 0."
)
def _(x, y, degree):
    w = fit(x, y, degree)
    return w[0], np.append(0, w[1:])


def generate_holdout_cases(rng):
    yield [0, 1, 2, 3, 4, 5], [0, 2, 1, 3, 1, 6], np.arange(6) >= 3, 1
    yield [0, 1, 2, 3, 5], [1, 2, 4, 9, 6], np.arange(5) % 4 == 0, 1  # held out at both ends
    yield *_sample_quadratic(rng, 30), rng.permutation(30) < 12, 4


@exercise(
    cases=generate_holdout_cases,
    hints=[
        "`~held` is True for the training points. The weights come from those alone.",
        "Fit once, with `w = fit(x[~held], y[~held], degree)`. Then score that `w` on each set.",
    ],
    reasoning="""The held-out points play no part in finding `w`, so the curve cannot have bent
    toward their noise. That is what makes its misses on them a fair sample of its misses in
    future.""",
)
def errors_on_both_sets(x, y, held, degree):
    w = fit(x[~held], y[~held], degree)
    return score(w, x[~held], y[~held]), score(w, x[held], y[held])


@errors_on_both_sets.mistake("You fitted to all the points, so none was held out.")
def _(x, y, held, degree):
    w = fit(x, y, degree)
    return score(w, x[~held], y[~held]), score(w, x[held], y[held])


@errors_on_both_sets.mistake("You fitted a second curve to the held-out points. Fit only once.")
def _(x, y, held, degree):
    return [_compute_test_mse(x[rows], y[rows], x[rows], y[rows], degree) for rows in (~held, held)]


@errors_on_both_sets.mistake("You fitted to the held-out points. The training set is `~held`.")
def _(x, y, held, degree):
    return errors_on_both_sets(x, y, ~held, degree)


@errors_on_both_sets.mistake("Both numbers are right. Put the training error first.")
def _(x, y, held, degree):
    return errors_on_both_sets(x, y, held, degree)[::-1]


@errors_on_both_sets.mistake("Your training error counts every point. Score on `~held` alone.")
def _(x, y, held, degree):
    w = fit(x[~held], y[~held], degree)
    return score(w, x, y), score(w, x[held], y[held])


def generate_validation_cases(rng):
    yield [0, 1, 2, 3, 4], [0, 3, 1, 3, 5], [0.5, 2.5, 5], [1, 3, 5], 3
    yield [0, 1, 2, 3], [5, 4, 6, 6], [-1, 1.5, 4], [5, 6, 5], 2  # degree 0 is best
    # The line has one residual of size 4, and the constant has three of size 2 or less.
    yield [0, 1, 2], [0, 1, 2], [-1, 3, 4], [-1, 3, 0], 1
    # The line has the slope of the validation points, but a bias of 1.5.
    yield [0, 1, 2, 3, 4], [0, 1, 2, 3, 4], [3.5, 4, 5], [2, 2.5, 3.5], 1
    yield *_sample_quadratic(rng, 10), *_sample_quadratic(rng, 40), 7
    x, x_val = np.linspace(-2, 2, 9), np.linspace(-1.9, 1.9, 12)
    yield x, x**3 + rng.normal(0, 0.1, 9), x_val, x_val**3, 3  # the highest degree is best
    (x, y), (x_val, y_val) = _sample_quadratic(rng, 20), _sample_quadratic(rng, 20)
    yield x, y, x_val, y_val, 1  # the best degree exceeds `highest`
    yield x, y / 100, x_val, y_val / 100, 6  # small scale


@exercise(
    cases=generate_validation_cases,
    hints=[
        "Two of the arguments are never used. What were they for?",
        "Keep fitting to `x` and `y`, but measure each error on `x_val` and `y_val`.",
    ],
    reasoning="""The code compared training errors, which cannot rise with the degree, so the
    contest was settled before it began. On the validation points, a curve that has followed the
    training noise pays for it.""",
)
def pick_degree(x, y, x_val, y_val, highest):
    errors = []
    for degree in range(highest + 1):
        w = solvers.least_squares(basis.polynomial(x, degree), y)
        errors.append(np.mean((y_val - basis.polynomial(x_val, degree) @ w) ** 2))
    return np.argmin(errors)


@pick_degree.bug(
    "Give this ten noisy points along a straight line. With `highest=5` it picks degree 5, and "
    "with `highest=8` it picks degree 8."
)
def _(x, y, x_val, y_val, highest):
    errors = []
    for degree in range(highest + 1):
        w = solvers.least_squares(basis.polynomial(x, degree), y)
        errors.append(np.mean((y - basis.polynomial(x, degree) @ w) ** 2))
    return np.argmin(errors)


@pick_degree.mistake(
    "Now you both fit and score on the validation points, which makes them training points. "
    "Fit to one set, and score on the other."
)
def _(x, y, x_val, y_val, highest):
    return pick_degree(x_val, y_val, x_val, y_val, highest)


@pick_degree.mistake("You compare with `y_val`, but still predict at `x`. Predict at `x_val`.")
def _(x, y, x_val, y_val, highest):
    return np.argmin([_compute_test_mse(x, y, x, y_val, d) for d in range(highest + 1)])


@pick_degree.mistake("That is the smallest error. Return the degree that achieves it.")
def _(x, y, x_val, y_val, highest):
    return min(_compute_test_mse(x, y, x_val, y_val, d) for d in range(highest + 1))


@pick_degree.mistake("That is the degree with the *largest* validation error.")
def _(x, y, x_val, y_val, highest):
    return np.argmax([_compute_test_mse(x, y, x_val, y_val, d) for d in range(highest + 1)])


@pick_degree.mistake(
    "You score on the right points, but by the *size* of each miss. Keep the squares: the "
    "validation error is an MSE."
)
def _(x, y, x_val, y_val, highest):
    curves = [basis.polynomial(x_val, d) @ fit(x, y, d) for d in range(highest + 1)]
    return np.argmin([np.mean(np.abs(y_val - curve)) for curve in curves])


def generate_fold_cases(rng):
    yield [0, 1, 2, 3], [1, 3, 2, 8], np.array([0, 1, 0, 1]), 1
    yield [0, 1, 2, 3, 4], [2, 4, 9, 5, 6], np.array([0, 1, 0, 1, 0]), 1  # folds of unequal size
    yield [1, 2, 3, 5], [2, 4, 9, 7], np.array([2, 0, 1, 3]), 1  # leave-one-out
    yield *_sample_quadratic(rng, 26), rng.permutation(26) % 4, 3


def _compute_fold_mses(x, y, degree, splits):
    return [
        _compute_test_mse(x[train], y[train], x[test], y[test], degree) for train, test in splits
    ]


def _split_by_fold(fold):
    return [(fold != k, fold == k) for k in np.unique(fold)]


@exercise(
    cases=generate_fold_cases,
    hints=[
        "Loop over `np.unique(fold)`. In round `k`, `held = fold == k` is True for the points to "
        "hold out, and `~held` for the rest.",
        "In each round, `fit` to `x[~held]` and `y[~held]`, and `score` on `x[held]` and "
        "`y[held]`. Return the mean of those scores.",
    ],
    reasoning="""Each round starts afresh and fits without one fold, so every point is predicted
    once, by a curve that has not seen it. Averaging the rounds uses all the points for scoring,
    where a single split would use a few.""",
)
def error_across_folds(x, y, fold, degree):
    errors = []
    for k in np.unique(fold):
        held = fold == k
        w = fit(x[~held], y[~held], degree)
        errors.append(score(w, x[held], y[held]))
    return np.mean(errors)


@error_across_folds.mistake("Your fit has seen the points that score it. Refit without each fold.")
def _(x, y, fold, degree):
    return _compute_test_mse(x, y, x, y, degree)


@error_across_folds.mistake("You fitted to one fold and scored on the rest. Swap the two.")
def _(x, y, fold, degree):
    return np.mean(_compute_fold_mses(x, y, degree, [pair[::-1] for pair in _split_by_fold(fold)]))


@error_across_folds.mistake("That is the last round alone. Keep each round's MSE, and average.")
def _(x, y, fold, degree):
    return _compute_fold_mses(x, y, degree, _split_by_fold(fold))[-1]


@error_across_folds.mistake("That is the first round alone. Is your `return` inside the loop?")
def _(x, y, fold, degree):
    return _compute_fold_mses(x, y, degree, _split_by_fold(fold))[0]


@error_across_folds.mistake("The last fold never has its turn. Loop over `np.unique(fold)`.")
def _(x, y, fold, degree):
    return np.mean(_compute_fold_mses(x, y, degree, _split_by_fold(fold))[:-1])


@error_across_folds.mistake("That is the sum of the rounds' errors. Return their mean.")
def _(x, y, fold, degree):
    return np.sum(_compute_fold_mses(x, y, degree, _split_by_fold(fold)))


@error_across_folds.mistake(
    "You pooled all the squared misses, so a larger fold counts for more. Find each fold's own "
    "MSE, and return the mean of those."
)
def _(x, y, fold, degree):
    return np.average(
        _compute_fold_mses(x, y, degree, _split_by_fold(fold)), weights=np.bincount(fold)
    )


def generate_scaling_cases(rng):
    yield [[1, 100], [3, 500]], [[2, 700], [5, 100], [0, 300]]
    yield [[-4], [0], [1]], [[-1], [9]]
    yield rng.normal([5, -300, 0], [1, 80, 0.01], (20, 3)), rng.normal(0, 3, (6, 3))


@exercise(
    cases=generate_scaling_cases,
    hints=[
        "Each column has its own mean and standard deviation. `X.mean(axis=0)` gives one per "
        "column.",
        "Both come from `X`. Subtract the one from `X_new`, and divide by the other.",
    ],
    reasoning="""The weights were learned in the training rows' units, so new rows must be put in
    those same units. Their own mean and spread play no part: a single new row has no spread.""",
)
def standardise_like(X, X_new):
    return (X_new - X.mean(axis=0)) / X.std(axis=0)


@standardise_like.mistake("You used the new rows' own mean and spread. Take both from `X`.")
def _(X, X_new):
    return standardise_like(X_new, X_new)


@standardise_like.mistake("You used one mean for the whole table. Pass `axis=0`, for one a column.")
def _(X, X_new):
    return (X_new - X.mean()) / X.std()


@standardise_like.mistake("You divided by the variance. Use its square root, `X.std(axis=0)`.")
def _(X, X_new):
    return (X_new - X.mean(axis=0)) / X.var(axis=0)


@standardise_like.mistake("Only the mean is being divided. Put brackets around the subtraction.")
def _(X, X_new):
    return X_new - X.mean(axis=0) / X.std(axis=0)


@standardise_like.mistake("Your standard deviation divides by n − 1. Ours divides by n: `ddof=0`.")
def _(X, X_new):
    return (X_new - X.mean(axis=0)) / X.std(axis=0, ddof=1)
