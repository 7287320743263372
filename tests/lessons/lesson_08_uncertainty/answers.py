"""Right answers to lesson 08's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression

from course_utils import ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "BCDACB"


def retest_score(first, average, correlation):
    return correlation * first + (1 - correlation) * average


def retest_score_by_regression_to_the_mean(score, mean, r):
    return score - (1 - r) * (score - mean)


def slope_standard_error(xs, ys):
    return stats.linregress(xs, ys).stderr


def slope_standard_error_by_correlation(x, y):
    return np.sqrt((1 - np.corrcoef(x, y)[0, 1] ** 2) / (len(x) - 2)) * y.std() / x.std()


def slope_standard_error_by_spread(x, y):
    return ols(x, y).sigma / (x.std() * np.sqrt(len(x)))


def slope_standard_error_by_polyfit(x, y):
    return np.sqrt(np.polyfit(x, y, 1, cov=True)[1][0, 0])


def slope_standard_error_by_statsmodels(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit().bse[1]


def slope_standard_error_by_course_utils(x, y):
    return ols(x, y).standard_errors[1]


def bootstrap_slopes(x, y, draws):
    return [np.polyfit(x[rows], y[rows], 1)[0] for rows in draws]


def bootstrap_slopes_by_broadcasting(x, y, draws):
    dx = x[draws] - x[draws].mean(axis=1, keepdims=True)
    return np.sum(dx * y[draws], axis=1) / np.sum(dx**2, axis=1)


def bootstrap_slopes_by_correlation(x, y, draws):
    return [np.corrcoef(x[rows], y[rows])[0, 1] * y[rows].std() / x[rows].std() for rows in draws]


def bootstrap_slopes_by_scikit_learn(x, y, draws):
    return [LinearRegression().fit(x[rows, None], y[rows]).coef_[0] for rows in draws]


def simulated_p_value(ours, others):
    return sum(other**2 >= ours**2 for other in others) / len(others)


def simulated_p_value_by_two_tails(t, flat_ts):
    return np.mean(flat_ts >= abs(t)) + np.mean(flat_ts <= -abs(t))


def simulated_p_value_by_pandas(t, flat_ts):
    return pd.Series(flat_ts).abs().ge(abs(t)).mean()


def slope_coverage(x, Y, truth, k):
    fits = [stats.linregress(x, y) for y in Y.T]
    return np.mean([f.slope - k * f.stderr < truth < f.slope + k * f.stderr for f in fits])


def slope_coverage_by_statsmodels(x, Y, true_slope, reach):
    results = [sm.OLS(y, sm.add_constant(x)).fit() for y in Y.T]
    return np.mean([abs(r.params[1] - true_slope) / r.bse[1] <= reach for r in results])


def range_for_one_child(x, y, at, multiplier):
    w, covariance = np.polyfit(x, y, 1, cov=True)
    row = np.array([at, 1])
    noise = np.sum((y - np.polyval(w, x)) ** 2) / (len(x) - 2)
    return row @ w + multiplier * np.sqrt(noise + row @ covariance @ row) * np.array([-1, 1])


def range_for_one_child_by_prediction_interval(x, y, x_new, t_star):
    return ols(x, y).prediction_interval([x_new])[0]


def range_for_one_child_by_statsmodels(x, y, x_new, t_star):
    result = sm.OLS(y, sm.add_constant(x)).fit()
    return result.get_prediction([1, x_new]).conf_int(obs=True)[0]
