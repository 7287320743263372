"""Right answers to lesson 03's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from course_utils import basis, ols, solvers

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "BDACBC"


def equation_weights(x, y, degree):
    model = LinearRegression().fit(np.vander(x, degree + 1, increasing=True), y)
    return [model.intercept_, *model.coef_[1:]]


def equation_weights_by_polyfit(x, y, degree):
    return np.polyfit(x, y, degree)[::-1]


def equation_weights_by_dropping_the_ones(x, y, degree):
    model = LinearRegression().fit(basis.polynomial(x, degree, intercept=False), y)
    return np.r_[model.intercept_, model.coef_]


def equation_weights_by_statsmodels(x, y, degree):
    return sm.OLS(y, basis.polynomial(x, degree)).fit().params


def equation_weights_by_course_utils(x, y, degree):
    return solvers.least_squares(basis.polynomial(x, degree), y)


def _compute_error(x, y, a, b, degree):
    return np.square(np.polyval(np.polyfit(x, y, degree), a) - b).mean()


def errors_on_both_sets(x, y, held, degree):
    squares = np.square(np.polyval(np.polyfit(x, y, degree, w=~held), x) - y)
    return [np.average(squares, weights=rows) for rows in (~held, held)]


def errors_on_both_sets_by_pipeline(x, y, held, degree):
    model = make_pipeline(PolynomialFeatures(degree, include_bias=False), LinearRegression())
    y_hat = model.fit(x[~held, None], y[~held]).predict(x[:, None])
    return [mean_squared_error(y[rows], y_hat[rows]) for rows in (~held, held)]


def errors_on_both_sets_by_course_utils(x, y, held, degree):
    Phi = basis.polynomial(x, degree, intercept=False)
    fit = ols(Phi[~held], y[~held])
    return np.mean(fit.residuals**2), np.mean((y[held] - fit.predict(Phi[held])) ** 2)


def pick_degree(x, y, a, b, highest):
    return min(range(highest + 1), key=lambda degree: _compute_error(x, y, a, b, degree))


def pick_degree_by_root_mean_square(x, y, x_val, y_val, highest):
    return pd.Series(
        [_compute_error(x, y, x_val, y_val, d) ** 0.5 for d in range(highest + 1)]
    ).idxmin()


def pick_degree_by_r_squared(x, y, x_val, y_val, highest):
    models = [make_pipeline(PolynomialFeatures(d), LinearRegression()) for d in range(highest + 1)]
    return np.argmax([m.fit(x[:, None], y).score(x_val[:, None], y_val) for m in models])


def error_across_folds(x, y, fold, degree):
    X, split = np.vander(x, degree + 1), PredefinedSplit(fold)
    scoring = "neg_mean_squared_error"
    return -cross_val_score(LinearRegression(), X, y, cv=split, scoring=scoring).mean()


def error_across_folds_by_fold_count(x, y, fold, degree):
    masks = [fold == k for k in range(fold.max() + 1)]
    return sum(_compute_error(x[~m], y[~m], x[m], y[m], degree) for m in masks) / len(masks)


def error_across_folds_by_pipeline(x, y, fold, degree):
    model = make_pipeline(PolynomialFeatures(degree, include_bias=False), LinearRegression())
    scoring = "neg_mean_squared_error"
    return -cross_val_score(model, x[:, None], y, cv=PredefinedSplit(fold), scoring=scoring).mean()


def standardise_like(old, new):
    return StandardScaler().fit(old).transform(new)


def standardise_like_by_scipy(X, X_new):
    return stats.zmap(X_new, X)


def standardise_like_by_pandas(X, X_new):
    return (pd.DataFrame(X_new) - pd.DataFrame(X).mean()) / pd.DataFrame(X).std(ddof=0)
