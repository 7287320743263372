"""Right answers to lesson 05's exercises, by the methods that students use."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression

from course_utils import ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBADCB"


def estimate_sigma(misses, features):
    return math.hypot(*misses) / math.sqrt(len(misses) - (features + 1))


def estimate_sigma_by_standard_deviation(e, p):
    return np.std(e, ddof=p + 1)


def estimate_sigma_by_pandas(e, p):
    return pd.Series(e).std(ddof=p + 1)


def residual_plot_points(x, y):
    fit = ols(x, y)
    return [fit.fitted, fit.residuals]


def residual_plot_points_by_scikit_learn(x, y):
    y_hat = LinearRegression().fit(x[:, None], y).predict(x[:, None])
    return y_hat, y - y_hat


def residual_plot_points_by_statsmodels(x, y):
    result = sm.OLS(y, sm.add_constant(x)).fit()
    return result.fittedvalues, result.resid


def qq_points(misses):
    n = len(misses)
    return [NormalDist().inv_cdf((2 * k + 1) / (2 * n)) for k in range(n)], sorted(misses)


def qq_points_by_linspace(e):
    return stats.norm.ppf(np.linspace(0.5 / len(e), 1 - 0.5 / len(e), len(e))), pd.Series(
        e
    ).sort_values()


def qq_points_by_statsmodels(e):
    plot = sm.ProbPlot(e, a=0.5)
    return plot.theoretical_quantiles, plot.sample_quantiles


def line_leverage(x):
    return [np.polyval(np.polyfit(x, lifted, 1), x[i]) for i, lifted in enumerate(np.eye(len(x)))]


def line_leverage_by_hat_matrix(x):
    X = sm.add_constant(x)
    return np.diag(X @ np.linalg.inv(X.T @ X) @ X.T)


def line_leverage_by_standard_units(x):
    return (1 + stats.zscore(x) ** 2) / len(x)


def line_leverage_by_statsmodels(x):
    return sm.OLS(x**2, sm.add_constant(x)).fit().get_influence().hat_matrix_diag


def line_leverage_by_course_utils(x):
    return ols(x, np.zeros(len(x))).leverage


def cook_by_refitting(x, y, row):
    return ols(x, y).cooks_distance[row]


def cook_by_refitting_by_polyfit(x, y, i):
    kept = np.arange(len(x)) != i
    full, without = (np.polyval(np.polyfit(a, b, 1), x) for a, b in [(x, y), (x[kept], y[kept])])
    return np.sum((full - without) ** 2) / (2 * np.var(y - full, ddof=2))


def cook_by_refitting_by_statsmodels(x, y, i):
    return sm.OLS(y, sm.add_constant(x)).fit().get_influence().cooks_distance[0][i]
