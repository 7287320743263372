"""Fits and scores for lesson 03's tests, computed without `basis` or `solvers`."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def compute_mse(predict, x, y):
    return np.mean((y - predict(x)) ** 2)


def fit_ridge_polynomial(x, y, penalty):
    """Fit degree 15 on standardised powers. Return the prediction function and ‖w‖."""
    powers = PolynomialFeatures(15, include_bias=False)
    model = make_pipeline(StandardScaler(), powers, StandardScaler(), Ridge(penalty, solver="svd"))
    model.fit(x[:, None], y)
    return lambda x_new: model.predict(x_new[:, None]), np.linalg.norm(model[-1].coef_)
