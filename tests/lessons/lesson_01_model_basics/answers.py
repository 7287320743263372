"""Right answers to lesson 01's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from statsmodels.tools import eval_measures

from course_utils import basis, ols, solvers

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CADBCB"


def residuals(xs, ys, intercept, slope):
    return [y - intercept - slope * x for x, y in zip(xs, ys, strict=True)]


def residuals_by_design_matrix(x, y, w0, w1):
    return y - sm.add_constant(x) @ [w0, w1]


def residuals_by_pandas(x, y, w0, w1):
    return pd.Series(y) - np.polyval([w1, w0], x)


def mean_squared_error(actual, predicted):
    return metrics.mean_squared_error(actual, predicted)


def mean_squared_error_by_norm(y, y_hat):
    return np.linalg.norm(y - y_hat) ** 2 / y.size


def mean_squared_error_by_statsmodels(y, y_hat):
    return eval_measures.mse(y, y_hat)


def line_cost(x, y, w0, w1):
    return (pd.Series(y) - np.polyval([w1, w0], x)).pow(2).mean()


def line_cost_by_course_utils(x, y, w0, w1):
    return solvers.mse(basis.with_intercept(x), y, [w0, w1])


def line_cost_by_scikit_learn(x, y, w0, w1):
    return metrics.mean_squared_error(y, w0 + w1 * x)


def fit_line(x, y):
    return np.polyfit(x, y, 1)[::-1]


def fit_line_by_correlation(x, y):
    w1 = np.corrcoef(x, y)[0, 1] * y.std() / x.std()
    return y.mean() - w1 * x.mean(), w1


def fit_line_by_standard_units(x, y):
    w1 = np.mean(stats.zscore(x) * stats.zscore(y)) * y.std() / x.std()
    return y.mean() - w1 * x.mean(), w1


def fit_line_by_raw_sums(x, y):
    w1 = (np.mean(x * y) - x.mean() * y.mean()) / (np.mean(x**2) - x.mean() ** 2)
    return np.mean(y - w1 * x), w1


def fit_line_by_pandas(x, y):
    w1 = pd.Series(x).cov(pd.Series(y)) / pd.Series(x).var()
    return y.mean() - w1 * x.mean(), w1


def fit_line_by_polynomial_class(x, y):
    return np.polynomial.Polynomial.fit(x, y, 1).convert().coef


def fit_line_by_linregress(x, y):
    line = stats.linregress(x, y)
    return line.intercept, line.slope


def fit_line_by_curve_fit(x, y):
    return optimize.curve_fit(lambda x, w0, w1: w0 + w1 * x, x, y)[0]


def fit_line_by_scikit_learn(x, y):
    model = LinearRegression().fit(x.reshape(-1, 1), y)
    return model.intercept_, model.coef_[0]


def fit_line_by_statsmodels(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit().params


def fit_line_by_course_utils(x, y):
    return ols(x, y).weights


def r_squared(y, y_hat):
    return metrics.r2_score(y, y_hat)


def r_squared_by_sums(y, y_hat):
    total = np.sum((y - np.mean(y)) ** 2)
    return (total - np.sum((y - y_hat) ** 2)) / total


def r_squared_by_variance(y, y_hat):
    return 1 - metrics.mean_squared_error(y, y_hat) / np.var(y)


def predict_many(X, w):
    return pd.Series(np.column_stack([np.ones(len(X)), X]) @ w)


def predict_many_by_rows(X, w):
    return [w[0] + np.dot(row, w[1:]) for row in X]


def predict_many_by_statsmodels(X, w):
    return sm.add_constant(X) @ w


def predict_many_by_course_utils(X, w):
    return basis.with_intercept(X) @ w
