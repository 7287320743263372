"""Exercises for lesson 11: chance R², penalties, feature selection and principal components."""

import numpy as np
lazy from sklearn.decomposition import PCA
lazy from sklearn.feature_selection import SelectKBest, f_regression

from course_utils.model import ols
from course_utils.practice.authoring import exercise


def generate_noise_table_cases(rng):
    yield [np.array([[0.0], [0], [1], [1]]), np.array([[0.0], [1], [0], [1]])], [1, 2, 4, 5]
    yield list(rng.normal(size=(5, 12, 3))), rng.normal(size=12)
    yield list(rng.normal(size=(9, 30, 20))), rng.exponential(size=30)


@exercise(
    cases=generate_noise_table_cases,
    hints=[
        "Fit each table to the same `y`, and keep each fit's R².",
        "`ols(X, y).r2` is one table's score. Collect them in a list, and take `np.mean`.",
    ],
    reasoning="""One table's R² is a matter of luck. The mean over many tables shows what luck is
    worth, and so what a real model with as many columns has to beat.""",
)
def score_by_luck(tables, y):
    return np.mean([ols(X, y).r2 for X in tables])


@score_by_luck.mistake("That is the first table alone. Is your `return` inside the loop?")
def _(tables, y):
    return ols(tables[0], y).r2


@score_by_luck.mistake("That is the last table alone. Keep every score, and average them.")
def _(tables, y):
    return ols(tables[-1], y).r2


@score_by_luck.mistake("That is the mean of the *adjusted* R². Use `.r2`.")
def _(tables, y):
    return np.mean([ols(X, y).adjusted_r2 for X in tables])


@score_by_luck.mistake("That is the formula's value. Measure it instead, by fitting these tables.")
def _(tables, y):
    return tables[0].shape[1] / (len(y) - 1)


def generate_ridge_cases(rng):
    yield [[-1], [0], [1]], [-2, 0, 2], 2.0
    yield [[-1, -1], [0, 1], [1, 0]], [-3, 1, 2], 1.0
    for shape, penalty in (((20, 4), 7.5), ((5, 8), 0.3)):  # the last has more columns than rows
        X, y = rng.normal(size=shape), rng.normal(size=shape[0])
        yield X - X.mean(axis=0), y - y.mean(), penalty


@exercise(
    cases=generate_ridge_cases,
    hints=[
        "`X.T @ X` has a row and a column for each feature. `np.eye(X.shape[1])` is I.",
        "Build the matrix `X.T @ X + penalty * np.eye(X.shape[1])`. `np.linalg.solve(A, b)` finds "
        "the `w` for which `A @ w` is `b`.",
    ],
    reasoning="""Adding λ along the diagonal makes each column look longer than it is, with no more
    to say about `y`, so it earns a smaller weight. It also gives the equations just one answer,
    even when there are more columns than rows.""",
)
def ridge_weights(X, y, penalty):
    return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)


@ridge_weights.mistake("You added λ to every entry. Multiply it by `np.eye`, for the diagonal.")
def _(X, y, penalty):
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


@ridge_weights.mistake("Your penalty is n times too strong. Here λ is set against a *sum*.")
def _(X, y, penalty):
    return ridge_weights(X, y, len(y) * penalty)


@ridge_weights.mistake("You squared λ. It is the weights that are squared in the penalty.")
def _(X, y, penalty):
    return ridge_weights(X, y, penalty**2)


def generate_threshold_cases(rng):
    yield [5, 1], 2.0
    yield [-5, -1, 0, 2, 3], 2.0
    yield [0.5, -0.75, 0.125], 0.25
    yield rng.normal(0, 3, 12), 1.3


@exercise(
    cases=generate_threshold_cases,
    hints=[
        "Treat the size and the sign apart: `np.abs(w)` and `np.sign(w)`.",
        "Take `penalty` off each size. `np.maximum(sizes, 0)` stops them at zero. Then put the "
        "signs back.",
    ],
    reasoning="""The penalty pulls toward zero with the same force on either side, so it takes the
    same amount off every size. It cannot carry a weight past zero, because there the pull
    reverses. That stop is where the lasso's exact zeros come from.""",
)
def soft_threshold(w, penalty):
    return np.sign(w) * np.maximum(np.abs(w) - penalty, 0)


@soft_threshold.mistake("Small weights overshoot to the other side. Stop them at zero.")
def _(w, penalty):
    return w - penalty * np.sign(w)


@soft_threshold.mistake("Every negative weight became 0. Shrink the size, and keep the sign.")
def _(w, penalty):
    return np.maximum(w - penalty, 0)


@soft_threshold.mistake("The sizes are right, but the minus signs are lost. Put them back.")
def _(w, penalty):
    return np.abs(soft_threshold(w, penalty))


@soft_threshold.mistake("You removed the small weights. The large ones must shrink by λ too.")
def _(w, penalty):
    return np.where(np.abs(w) > penalty, w, 0)


def generate_feature_selection_cases(rng):
    for n, p, k, slope in ((15, 8, 2, 0), (40, 200, 5, 0), (50, 60, 3, 1)):
        X = rng.normal(size=(n, p))
        yield X, slope * X[:, 0] + rng.normal(size=n), k


@exercise(
    cases=generate_feature_selection_cases,
    hints=[
        "Two steps learn from `y`. Which rows does each of them get to see?",
        "`make_pipeline(SelectKBest(f_regression, k=k), LinearRegression())` is one model that "
        "does both steps. Import it from `sklearn.pipeline`, and cross-validate it on all of `X`.",
    ],
    reasoning="""The columns were chosen for agreeing with `y` on every row, including those that
    were later held out, so no fold was new to the model. In a pipeline, each round chooses its own
    columns from its own training rows, and chance agreements fail on the held-out fold.""",
)
def score_best_columns(X, y, k):
    from sklearn.feature_selection import SelectKBest, f_regression
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(SelectKBest(f_regression, k=k), LinearRegression())
    return cross_val_score(model, X, y, cv=5).mean()


@score_best_columns.bug(
    "Give this 100 rows and 2,000 columns of pure noise, with `k=20`. It reports a cross-validated "
    "R² far above zero, for a model that cannot predict anything."
)
def _(X, y, k):
    from sklearn.feature_selection import SelectKBest, f_regression
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score

    best = SelectKBest(f_regression, k=k).fit_transform(X, y)
    return cross_val_score(LinearRegression(), best, y, cv=5).mean()


@score_best_columns.mistake(
    "Every column was kept. Keep as many as the argument `k` says, chosen afresh in each round."
)
def _(X, y, k):
    return score_best_columns(X, y, X.shape[1])


@score_best_columns.mistake(
    "That is the R² on the rows that the model was fitted to. Keep the cross-validation."
)
def _(X, y, k):
    return ols(SelectKBest(f_regression, k=k).fit_transform(X, y), y).r2


def generate_correlated_feature_cases(rng):
    yield [[-2, -1], [-1, -2], [1, 2], [2, 1]], [-3, -1, 3, 1], 1
    for n, p, k in ((12, 4, 2), (8, 15, 3)):
        X, y = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)), rng.normal(size=n)
        yield X - X.mean(axis=0), y - y.mean(), k


@exercise(
    cases=generate_correlated_feature_cases,
    hints=[
        "Call the directions `V`: it has k rows, and a column per feature. The new features are "
        "`X @ V.T`. Fit `y` to those.",
        "If that fit's slopes are `c`, it predicts `X @ V.T @ c`. What is multiplying `X`?",
    ],
    reasoning="""Each component is a weighted sum of the features, and the prediction is a weighted
    sum of the components. So the whole is still a linear model in all the original features: PCA
    limits which weights are allowed, but drops no column.""",
    going_deeper=True,
)
def weights_through_components(X, y, k):
    from sklearn.decomposition import PCA

    V = PCA(k).fit(X).components_
    return V.T @ ols(X @ V.T, y).weights[1:]


@weights_through_components.mistake(
    "Those are the weights of the k components. Turn them back into one weight per feature."
)
def _(X, y, k):
    return ols(PCA(k).fit_transform(X), y).weights[1:]


@weights_through_components.mistake("Those are the predictions. Return the weights that give them.")
def _(X, y, k):
    return X @ weights_through_components(X, y, k)
