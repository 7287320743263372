"""Exercises for lesson 06: error metrics, data leakage and held-out scores."""

import numpy as np
lazy from sklearn.preprocessing import StandardScaler

from course_utils.model import ols
from course_utils.practice.authoring import exercise


def _compute_r2(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.var(y)


def _compute_rmse(y, y_hat):
    return np.sqrt(np.mean((y - y_hat) ** 2))


def generate_prediction_cases(rng):
    yield [1, 3], [2, 10]
    yield [1, 2, 6], [1, 2, 6]  # zero residuals
    yield [1, 2, 3, 4], [1.5, 1, 3.25, -1]  # residuals of both signs
    yield rng.uniform(0.2, 5, 40), rng.uniform(0.2, 5, 40)


@exercise(
    cases=generate_prediction_cases,
    hints=[
        "Turn the residuals into dollars first: one unit of `y` is 100,000 dollars.",
        "The RMSE squares, averages and takes the root. The MAE averages `np.abs(e)`.",
    ],
    reasoning="""Both scores are in the units of the residuals, so converting the residuals
    converts both. The MSE is different: it is in squared units, and would grow by 100,000².""",
)
def dollar_errors(y, y_hat):
    e = 100_000 * (y - y_hat)
    return np.sqrt(np.mean(e**2)), np.mean(np.abs(e))


@dollar_errors.mistake("Those are in units of 100,000 dollars. Multiply both by `100_000`.")
def _(y, y_hat):
    return dollar_errors(y / 100_000, y_hat / 100_000)


@dollar_errors.mistake("Both are right, but in the wrong order. Return `(rmse, mae)`.")
def _(y, y_hat):
    return dollar_errors(y, y_hat)[::-1]


@dollar_errors.mistake("You converted the MSE, which is in squared units. Take its root first.")
def _(y, y_hat):
    return np.sqrt(100_000 * np.mean((y - y_hat) ** 2)), dollar_errors(y, y_hat)[1]


@dollar_errors.mistake("Your first number is a mean square. The RMSE needs a square root.")
def _(y, y_hat):
    return 100_000 * np.mean((y - y_hat) ** 2), dollar_errors(y, y_hat)[1]


@dollar_errors.mistake("In your MAE the misses cancel. Take each one's size, and then the mean.")
def _(y, y_hat):
    return dollar_errors(y, y_hat)[0], 100_000 * abs(np.mean(y - y_hat))


@dollar_errors.mistake("Your MAE keeps the signs. Take `np.abs` of each miss, and then the mean.")
def _(y, y_hat):
    return dollar_errors(y, y_hat)[0], 100_000 * np.mean(y - y_hat)


def generate_capped_target_cases(rng):
    yield [[1], [2], [3], [4], [2], [3]], [1, 2, 3, 5, 2, 5], np.arange(6) >= 4, 5
    yield [[1], [2], [3], [4], [5]], [1, 3, 2, 4, 3], np.arange(5) >= 3, 9  # no row is capped
    X = rng.normal(size=(60, 2))
    yield X, np.minimum(X @ [2, -1] + rng.normal(size=60), -0.5), np.arange(60) % 4 == 0, -0.5


@exercise(
    cases=generate_capped_target_cases,
    hints=[
        "Which test rows reach the last line? Could you pick those out without knowing `y`?",
        "Split first. Then apply `y < cap` to the training rows alone.",
    ],
    reasoning="""The code used the target to remove rows from the test set, and they were the rows
    that the model misses most. A new district does not arrive with its value attached, so no such
    filter can be run in use. You may filter the training rows, at a price, but score on every
    test row.""",
)
def error_despite_cap(X, y, is_test, cap):
    train = ~is_test & (y < cap)
    fit = ols(X[train], y[train])
    e = y[is_test] - fit.predict(X[is_test])
    return np.sqrt(np.mean(e**2))


@error_despite_cap.bug(
    "The training rows lie on ŷ = x, and the test rows are (2, 2) and (3, 5). The line misses "
    "the second by 2, yet with a cap of 5 this reports a perfect test error of 0."
)
def _(X, y, is_test, cap):
    keep = y < cap
    X, y, is_test = X[keep], y[keep], is_test[keep]
    fit = ols(X[~is_test], y[~is_test])
    e = y[is_test] - fit.predict(X[is_test])
    return np.sqrt(np.mean(e**2))


@error_despite_cap.mistake(
    "That score is honest, but for another model. This one should learn only from training rows "
    "below the cap."
)
def _(X, y, is_test, cap):
    return error_despite_cap(X, y, is_test, np.inf)


@error_despite_cap.mistake("Test rows have got into the fit. Train on `~is_test` rows only.")
def _(X, y, is_test, cap):
    return _compute_rmse(y[is_test], ols(X[y < cap], y[y < cap]).predict(X[is_test]))


@error_despite_cap.mistake("Python works out `&` before `<`. Put the comparison in brackets.")
def _(X, y, is_test, cap):
    return ~is_test & y < cap


@error_despite_cap.mistake("`if`, `and` and `not` take one value. On arrays, use `&` and `~`.")
def _(X, y, is_test, cap):
    return ~is_test and y < cap


def generate_scaling_cases(rng):
    yield [[1], [2], [3]], [1, 2, 3], [[10], [20]]
    yield [[1], [2], [4]], [5, 1, -2], [[3], [-1]]
    X = rng.normal([4, 1500], [2, 900], (40, 2))
    yield X, X @ [0.4, -0.001] + rng.normal(size=40), rng.normal([7, 900], [1, 300], (6, 2))


@exercise(
    cases=generate_scaling_cases,
    hints=[
        "How many scalers does the code fit? In whose units were the weights learned?",
        "Keep the scaler that was fitted to `X_train`, and call only its `transform` on `X_new`.",
    ],
    reasoning="""A second scaler moves the new rows' own mean to zero, so any batch, rich or poor,
    is predicted to be average. The scaler is part of the model: fit it once, on the training rows.
    A pipeline does that for you.""",
)
def scale_and_predict(X_train, y_train, X_new):
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(X_train)
    fit = ols(scaler.transform(X_train), y_train)
    return fit.predict(scaler.transform(X_new))


def _standardise_columns(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@scale_and_predict.bug(
    "Trained on (1, 1), (2, 2) and (3, 3), this predicts 1.18 and 2.82 for x = 10 and x = 20. "
    "Ask about x = 10 alone, and the prediction changes to 2."
)
def _(X_train, y_train, X_new):
    from sklearn.preprocessing import StandardScaler

    fit = ols(StandardScaler().fit_transform(X_train), y_train)
    return fit.predict(StandardScaler().fit_transform(X_new))


@scale_and_predict.mistake(
    "The new rows are no longer scaled, but the weights expect standard units. "
    "Use the training rows' scaler on them."
)
def _(X_train, y_train, X_new):
    return ols(_standardise_columns(X_train), y_train).predict(X_new)


@scale_and_predict.mistake(
    "Those are the predictions for the training rows. Transform `X_new`, and predict for that."
)
def _(X_train, y_train, X_new):
    return ols(X_train, y_train).fitted


@scale_and_predict.mistake(
    "Each `StandardScaler()` is a new scaler that has learned nothing. Give the first one a name, "
    "and use it again."
)
def _(X_train, y_train, X_new):
    return StandardScaler().transform(X_new)


def generate_adjusted_r2_cases(rng):
    yield [1, 2, 3, 6], [1.5, 1.5, 4.5, 4.5], 1
    yield [1, 2, 6, 7], [1, 2, 6, 7], 2  # zero residuals
    yield [-6, 0, -5, 3], [-3, -3, -1, -1], 1  # adjusted R² is negative
    X = rng.normal(size=(60, 5))
    y = X @ rng.normal(0, 5, 5) + rng.normal(0, 4, 60)
    yield y, ols(X, y).fitted, 5


@exercise(
    cases=generate_adjusted_r2_cases,
    hints=[
        "You need two sums of squares: of the residuals, and of `y - y.mean()`.",
        "Divide the first by `n - p - 1` and the second by `n - 1`, where `n = len(y)`.",
    ],
    reasoning="""Each fitted weight lets the model soak up some noise, so the residuals are a little
    too small. Dividing by n − p − 1 allows for p slopes and an intercept. The mean is a model with
    one weight, so its sum is divided by n − 1.""",
    going_deeper=True,
)
def adjusted_score(y, y_hat, p):
    n = len(y)
    left = np.sum((y - y_hat) ** 2) / (n - p - 1)
    total = np.sum((y - y.mean()) ** 2) / (n - 1)
    return 1 - left / total


@adjusted_score.mistake("That is plain R². Divide the two sums by n − p − 1 and n − 1.")
def _(y, y_hat, p):
    return _compute_r2(y, y_hat)


@adjusted_score.mistake("You divided by n − p. The intercept is a weight too: use n − p − 1.")
def _(y, y_hat, p):
    return adjusted_score(y, y_hat, p - 1)


@adjusted_score.mistake("The two divisors are swapped, so extra features *raise* your score.")
def _(y, y_hat, p):
    return 1 - (1 - _compute_r2(y, y_hat)) * (len(y) - p - 1) / (len(y) - 1)


@adjusted_score.mistake("That is the fraction alone, the share left over. Subtract it from 1.")
def _(y, y_hat, p):
    return 1 - adjusted_score(y, y_hat, p)


@adjusted_score.mistake("The bottom sum is divided by n, as `np.var` does. Divide it by n − 1.")
def _(y, y_hat, p):
    return 1 - (1 - _compute_r2(y, y_hat)) * len(y) / (len(y) - p - 1)


def generate_border_cases(rng):
    yield [[1], [2], [3], [1], [2], [3]], [1, 2, 3, 3, 4, 6], [30, 31, 32, 41, 42, 43], 40
    # One row is on the border.
    yield [[1], [2], [4], [1], [3], [5]], [2, 3, 7, 2, 4, 9], [1, 2, 3, 4, 5, 6], 4
    X, latitude = rng.normal(size=(50, 3)), rng.uniform(-10, 10, 50)
    yield X, X @ [1, -2, 0.5] + 0.2 * latitude + rng.normal(size=50), latitude, -2


@exercise(
    cases=generate_border_cases,
    hints=[
        "`south = latitude < border` picks the rows to fit, and `~south` picks the rest.",
        "Fit with `ols(X[south], y[south])`. Both MSEs in R² then use the northern rows alone.",
    ],
    reasoning="""The split follows the question: to learn how a model travels, hold out a place
    instead of random rows. R² compares the model with the northern rows' own mean, as
    scikit-learn's `score` does. The model never saw that mean, and can lose to it.""",
)
def score_in_the_north(X, y, latitude, border):
    south = latitude < border
    fit = ols(X[south], y[south])
    e = y[~south] - fit.predict(X[~south])
    return 1 - np.mean(e**2) / np.var(y[~south])


@score_in_the_north.mistake("That is the score at home, on the fitted rows. Score the others.")
def _(X, y, latitude, border):
    return ols(X[latitude < border], y[latitude < border]).r2


@score_in_the_north.mistake("Your fit has seen the north. Fit to the southern rows alone.")
def _(X, y, latitude, border):
    return _compute_r2(y[latitude >= border], ols(X, y).fitted[latitude >= border])


@score_in_the_north.mistake("R² can be negative, and that is the finding. Do not stop it at zero.")
def _(X, y, latitude, border):
    return max(0, score_in_the_north(X, y, latitude, border))


@score_in_the_north.mistake("A row exactly on the border belongs to the north. Use `<`, not `<=`.")
def _(X, y, latitude, border):
    return score_in_the_north(X, y, latitude, border + 1e-9)


@score_in_the_north.mistake("You compared with the southern mean. R² uses the scored rows' mean.")
def _(X, y, latitude, border):
    south = latitude < border
    y_hat = ols(X[south], y[south]).predict(X[~south])
    return 1 - (_compute_rmse(y[~south], y_hat) / _compute_rmse(y[~south], y[south].mean())) ** 2


@score_in_the_north.mistake("A row exactly on the border is left out. It belongs to the north.")
def _(X, y, latitude, border):
    rows = latitude != border
    return score_in_the_north(X[rows], y[rows], latitude[rows], border)


@score_in_the_north.mistake("The order matters in `r2_score`: the true values come first.")
def _(X, y, latitude, border):
    south = latitude < border
    return _compute_r2(ols(X[south], y[south]).predict(X[~south]), y[~south])
