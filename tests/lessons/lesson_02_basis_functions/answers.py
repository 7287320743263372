"""Right answers to lesson 02's exercises, by the methods that students use."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

from course_utils import basis, ols

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBADBC"


def power_columns(values, highest):
    return np.vander(values, highest + 1, increasing=True)


def power_columns_by_broadcasting(x, degree):
    return x[:, None] ** np.arange(degree + 1)


def power_columns_by_scikit_learn(x, degree):
    return PolynomialFeatures(degree).fit_transform(x.reshape(-1, 1))


def power_columns_by_pandas(x, degree):
    return pd.DataFrame({f"x^{k}": x**k for k in range(degree + 1)})


def power_columns_by_course_utils(x, degree):
    return basis.polynomial(x, degree)


def bump_columns(x, mus, s):
    return rbf_kernel(x[:, None], mus[:, None], gamma=0.5 / s**2)


def bump_columns_by_broadcasting(x, centres, width):
    return np.exp(-0.5 * ((x[:, None] - centres) / width) ** 2)


def bump_columns_by_normal_density(x, centres, width):
    return stats.norm.pdf(x[:, None], centres, width) * width * np.sqrt(2 * np.pi)


def bump_columns_by_course_utils(x, centres, width):
    return basis.rbf(x, centres, width, intercept=False)


def seasonal_fit(month, y):
    turn = np.exp(1j * np.radians(30 * month))
    X = np.column_stack([turn.real, turn.imag])
    return LinearRegression().fit(X, y).predict(X)


def seasonal_fit_by_course_utils(month, y):
    return ols(basis.fourier(month, 12, 1, intercept=False), y).fitted


def seasonal_fit_by_month_of_year(month, y):
    angle = np.pi * (month % 12) / 6
    return sm.OLS(y, sm.add_constant(np.c_[np.sin(angle), np.cos(angle)])).fit().fittedvalues


def seasonal_forecast(t, y, later):
    rows = [[s, s * s, np.cos(2 * np.pi * s), np.sin(2 * np.pi * s)] for s in [*t, *later]]
    return list(LinearRegression().fit(rows[: len(t)], y).predict(rows[len(t) :]))


def seasonal_forecast_by_course_utils(t, y, t_new):
    Phi, Phi_new = (
        np.hstack([basis.polynomial(s, 2), basis.fourier(s, 1, 1, intercept=False)])
        for s in (t, t_new)
    )
    return Phi_new @ np.linalg.lstsq(Phi, y)[0]


def seasonal_forecast_by_statsmodels(t, y, t_new):
    Phi, Phi_new = (
        sm.add_constant(np.c_[s, s**2, np.sin(2 * np.pi * s), np.cos(2 * np.pi * s)])
        for s in (t, t_new)
    )
    return sm.OLS(y, Phi).fit().predict(Phi_new)
