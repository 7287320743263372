"""Right answers to lesson 10's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from course_utils import diagnostics, ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "BCDACB"


def fan_statistic(feature, residuals):
    return len(feature) * np.corrcoef(feature, residuals**2)[0, 1] ** 2


def fan_statistic_by_linregress(x, e):
    return len(e) * stats.linregress(x, e**2).rvalue ** 2


def fan_statistic_by_statsmodels(x, e):
    return het_breuschpagan(e, sm.add_constant(x))[0]


def fan_statistic_by_course_utils(x, e):
    return diagnostics.breusch_pagan(ols(x, e)).statistic


def robust_slope_error(x, residuals, leverage):
    return sm.OLS(residuals, sm.add_constant(x)).fit().HC3_se[1]


def robust_slope_error_by_sandwich(x, e, h):
    pseudoinverse = np.linalg.pinv(sm.add_constant(x))
    return np.sqrt((pseudoinverse @ np.diag((e / (1 - h)) ** 2) @ pseudoinverse.T)[1, 1])


def robust_slope_error_by_course_utils(x, e, h):
    return ols(x, e).robust_standard_errors[1]


def weighted_slope(x, y, sd):
    return np.polyfit(x, y, 1, w=1 / sd)[0]


def weighted_slope_by_dividing_rows(x, y, spread):
    return np.linalg.lstsq(np.c_[1 / spread, x / spread], y / spread)[0][1]


def weighted_slope_by_curve_fit(x, y, spread):
    return optimize.curve_fit(lambda x, w0, w1: w0 + w1 * x, x, y, sigma=spread)[0][1]


def weighted_slope_by_scikit_learn(x, y, spread):
    return LinearRegression().fit(x[:, None], y, sample_weight=spread**-2).coef_[0]


def weighted_slope_by_statsmodels(x, y, spread):
    return sm.WLS(y, sm.add_constant(x), weights=1 / spread**2).fit().params[1]


def runs_statistic(residuals):
    return durbin_watson(residuals)


def runs_statistic_by_slices(e):
    return sum((e[1:] - e[:-1]) ** 2) / (e @ e)


def runs_statistic_by_pandas(e):
    return pd.Series(e).diff().pow(2).sum() / (len(e) * e.var())


def training_runs(time, y, train):
    kept = np.isin(np.arange(len(y)), train)
    return durbin_watson(y[kept] - np.polyval(np.polyfit(time[kept], y[kept], 1), time[kept]))


def training_runs_by_sorting_residuals(time, y, train):
    return durbin_watson(ols(time[train], y[train]).residuals[np.argsort(time[train])])


def training_runs_by_pandas(time, y, train):
    rows = pd.DataFrame({"time": time, "y": y}).iloc[train].sort_values("time")
    return diagnostics.durbin_watson(ols(rows["time"], rows["y"])).statistic
