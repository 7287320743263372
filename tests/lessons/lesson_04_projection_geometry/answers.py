"""Right answers to lesson 04's exercises, by the methods that students use."""

import numpy as np
import statsmodels.api as sm
from scipy import linalg
from scipy.spatial import distance
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import cosine_similarity

from course_utils import basis, ols, solvers

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBDABC"


def cosine_between(u, v):
    return 1 - distance.cosine(u, v)


def cosine_between_by_unit_vectors(a, b):
    return np.dot(a / np.linalg.norm(a), b / np.linalg.norm(b))


def cosine_between_by_scikit_learn(a, b):
    return cosine_similarity([a], [b])[0, 0]


def project_onto(column, target):
    return list(ols(column, target, intercept=False).fitted)


def project_onto_by_projection_matrix(a, y):
    return np.outer(a, a) / np.dot(a, a) @ y


def project_onto_by_cosine(a, y):
    return np.linalg.norm(y) * cosine_between(a, y) * a / np.linalg.norm(a)


def project_onto_by_statsmodels(a, y):
    return sm.OLS(y, a).fit().fittedvalues


def normal_weights(Phi, target):
    return tuple(np.linalg.pinv(Phi) @ target)


def normal_weights_by_inverse(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


def normal_weights_by_scipy(X, y):
    return linalg.lstsq(X, y)[0]


def normal_weights_by_scikit_learn(X, y):
    return LinearRegression(fit_intercept=False).fit(X, y).coef_


def normal_weights_by_statsmodels(X, y):
    return sm.OLS(y, X).fit().params


def normal_weights_by_course_utils(X, y):
    return solvers.normal_equations(X, y)


def new_direction(X, v):
    Q = np.linalg.qr(X).Q
    return v - Q @ (Q.T @ v)


def new_direction_by_hat_matrix(X, column):
    return (np.eye(len(X)) - X @ np.linalg.inv(X.T @ X) @ X.T) @ column


def new_direction_by_statsmodels(X, column):
    return sm.OLS(column, X).fit().resid


def new_direction_by_course_utils(X, column):
    return ols(X, column, intercept=False).residuals


def polynomial_fitted(x, y, degree):
    Phi = basis.polynomial(x, degree)
    return Phi @ solvers.least_squares(Phi, y)


def polynomial_fitted_by_polyfit(x, y, degree):
    return np.polyval(np.polyfit(x, y, degree), x)


def polynomial_fitted_by_polynomial_class(x, y, degree):
    return np.polynomial.Polynomial.fit(x, y, degree)(x)


def polynomial_fitted_by_pseudoinverse(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return X @ (np.linalg.pinv(X) @ y)


def polynomial_fitted_by_qr(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    Q, R = np.linalg.qr(X)
    return X @ linalg.solve_triangular(R, Q.T @ y)


def polynomial_fitted_by_standardising(x, y, degree):
    X = np.vander((x - x.mean()) / x.std(), degree + 1)
    return X @ np.linalg.solve(X.T @ X, X.T @ y)


def polynomial_fitted_by_scikit_learn(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    return LinearRegression(fit_intercept=False, tol=0).fit(X, y).predict(X)


def polynomial_fitted_by_statsmodels(x, y, degree):
    return sm.OLS(y, np.vander(x, degree + 1, increasing=True)).fit().fittedvalues


def polynomial_fitted_by_ols(x, y, degree):
    return ols(basis.polynomial(x, degree, intercept=False), y).fitted
