"""Right answers to lesson 09's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder, scale
from statsmodels.stats.outliers_influence import variance_inflation_factor

from course_utils import diagnostics, ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBADCB"


def slope_holding_fixed(feature, control, target):
    return LinearRegression().fit(np.c_[feature, control], target).coef_[0]


def slope_holding_fixed_by_polyfit(x, z, y):
    x_left, y_left = (v - np.polyval(np.polyfit(z, v, 1), z) for v in (x, y))
    return x_left @ y_left / (x_left @ x_left)


def slope_holding_fixed_by_one_residual(x, z, y):
    return stats.linregress(ols(z, x).residuals, y).slope


def slope_holding_fixed_by_statsmodels(x, z, y):
    return sm.OLS(y, sm.add_constant(np.c_[x, z])).fit().params[1]


def rank_by_weight(X, y):
    sizes = abs(LinearRegression().fit(scale(X), y).coef_)
    return sorted(range(len(sizes)), key=lambda j: sizes[j], reverse=True)


def rank_by_weight_by_standardising_both(X, y):
    return np.argsort(np.abs(ols(stats.zscore(X), stats.zscore(y)).weights[1:]))[::-1]


def rank_by_weight_by_pandas(X, y):
    return (pd.DataFrame(X).std() * ols(X, y).weights[1:]).abs().sort_values(ascending=False).index


def dummy_columns(labels, names):
    return pd.get_dummies(pd.Categorical(labels, names), drop_first=True)


def dummy_columns_by_broadcasting(labels, names):
    return labels[:, None] == np.array(names[1:])


def dummy_columns_by_lists(labels, names):
    return [[int(label == name) for name in names[1:]] for label in labels]


def dummy_columns_by_selecting_columns(labels, names):
    return pd.get_dummies(labels)[names[1:]]


def dummy_columns_by_scikit_learn(labels, names):
    return OneHotEncoder(categories=[names], drop="first").fit_transform(labels[:, None])


def group_slopes(x, d, y):
    return [np.polyfit(x[d == group], y[d == group], 1)[0] for group in (0, 1)]


def group_slopes_by_correlation(x, dummy, y):
    groups = [(x[dummy == d], y[dummy == d]) for d in (0, 1)]
    return [np.corrcoef(a, b)[0, 1] * b.std() / a.std() for a, b in groups]


def group_slopes_by_statsmodels(x, dummy, y):
    table = pd.DataFrame({"x": x, "d": dummy, "y": y})
    w = sm.OLS.from_formula("y ~ x * d", table).fit().params
    return w["x"], w["x"] + w["x:d"]


def inflation_factor(table, column):
    return np.linalg.inv(np.corrcoef(table.T))[column, column]


def inflation_factor_by_scikit_learn(X, j):
    others = np.delete(X, j, axis=1)
    return 1 / (1 - LinearRegression().fit(others, X[:, j]).score(others, X[:, j]))


def inflation_factor_by_statsmodels(X, j):
    return variance_inflation_factor(sm.add_constant(X), j + 1)


def inflation_factor_by_course_utils(X, j):
    return diagnostics.vif(X)[j]
