"""Right answers to lesson 06's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.tools import eval_measures

from course_utils import ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "BCADBC"


def dollar_errors(actual, guess):
    scores = metrics.root_mean_squared_error, metrics.mean_absolute_error
    return [1e5 * score(actual, guess) for score in scores]


def dollar_errors_by_statsmodels(y, y_hat):
    return 1e5 * eval_measures.rmse(y, y_hat), 1e5 * eval_measures.meanabs(y, y_hat)


def dollar_errors_by_pandas(y, y_hat):
    e = pd.Series(1e5 * y - 1e5 * y_hat)
    return e.pow(2).mean() ** 0.5, e.abs().mean()


def error_despite_cap(X, y, is_test, cap):
    rows = [i for i in range(len(y)) if y[i] < cap and not is_test[i]]
    model = LinearRegression().fit(X[rows], y[rows])
    return metrics.root_mean_squared_error(y[is_test], model.predict(X[is_test]))


def error_despite_cap_by_statsmodels(X, y, is_test, cap):
    train = np.logical_and(~is_test, y < cap)
    result = sm.OLS(y[train], sm.add_constant(X[train])).fit()
    return eval_measures.rmse(y[is_test], result.predict(sm.add_constant(X[is_test])))


def error_despite_cap_by_indexing_columns(X, y, is_test, cap):
    train = ~is_test & (y < cap)
    e = y[is_test] - ols(X[train, :], y[train]).predict(X[is_test, :])
    return np.linalg.norm(e) / np.sqrt(is_test.sum())


def scale_and_predict(old, targets, new):
    return make_pipeline(StandardScaler(), LinearRegression()).fit(old, targets).predict(new)


def scale_and_predict_by_not_scaling(X_train, y_train, X_new):
    return ols(X_train, y_train).predict(X_new)


def scale_and_predict_by_statsmodels(X_train, y_train, X_new):
    Z, Z_new = ((X - X_train.mean(axis=0)) / X_train.std(axis=0) for X in (X_train, X_new))
    return sm.OLS(y_train, sm.add_constant(Z)).fit().predict(sm.add_constant(Z_new))


def adjusted_score(y, y_hat, p):
    return 1 - (1 - metrics.r2_score(y, y_hat)) * (len(y) - 1) / (len(y) - p - 1)


def adjusted_score_by_sample_variance(y, y_hat, p):
    return 1 - np.sum((y - y_hat) ** 2) / (len(y) - p - 1) / np.var(y, ddof=1)


def adjusted_score_by_two_variances(y, y_hat, p):
    return 1 - np.var(y - y_hat, ddof=p + 1) / np.var(y, ddof=1)


def score_in_the_north(X, y, latitude, border):
    north = latitude >= border
    model = LinearRegression().fit(X[~north], y[~north])
    return model.score(X[north], y[north])


def score_in_the_north_by_r2_score(X, y, latitude, border):
    south = latitude < border
    return metrics.r2_score(y[~south], ols(X[south], y[south]).predict(X[~south]))


def score_in_the_north_by_statsmodels(X, y, latitude, border):
    south = latitude < border
    result = sm.OLS(y[south], sm.add_constant(X[south])).fit()
    return metrics.r2_score(y[~south], result.predict(sm.add_constant(X[~south])))
