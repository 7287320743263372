"""Right answers to lesson 11's exercises, by the methods that students use."""

import numpy as np
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils import solvers

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBDACB"


def score_by_luck(tables, y):
    return sum(LinearRegression().fit(X, y).score(X, y) for X in tables) / len(tables)


def score_by_luck_by_statsmodels(tables, y):
    return np.mean([sm.OLS(y, sm.add_constant(X)).fit().rsquared for X in tables])


def ridge_weights(X, y, penalty):
    return Ridge(alpha=penalty, solver="svd").fit(X, y).coef_


def ridge_weights_by_inverse(X, y, penalty):
    return np.linalg.inv(X.T @ X + penalty * np.identity(len(X.T))) @ X.T @ y


def ridge_weights_by_extra_rows(X, y, penalty):
    p = X.shape[1]
    return np.linalg.lstsq(np.vstack([X, np.sqrt(penalty) * np.eye(p)]), np.r_[y, np.zeros(p)])[0]


def ridge_weights_by_statsmodels(X, y, penalty):
    return sm.OLS(y, X).fit_regularized(alpha=penalty / len(y), L1_wt=0).params


def ridge_weights_by_course_utils(X, y, penalty):
    return solvers.ridge(X, y, penalty)


def soft_threshold(w, penalty):
    return w - np.clip(w, -penalty, penalty)


def soft_threshold_by_cases(w, penalty):
    return np.where(w > penalty, w - penalty, np.where(w < -penalty, w + penalty, 0))


def soft_threshold_by_scaling(w, penalty):
    return w * np.maximum(1 - penalty / np.abs(w), 0)


def score_best_columns(X, y, k):
    scores = []
    for a, b in KFold(5).split(X):
        best = np.argsort(-np.abs(np.corrcoef(y[a], X[a].T)[0, 1:]))[:k]
        scores.append(LinearRegression().fit(X[a][:, best], y[a]).score(X[b][:, best], y[b]))
    return np.mean(scores)


def score_best_columns_by_scaled_pipeline(X, y, k):
    model = make_pipeline(StandardScaler(), SelectKBest(f_regression, k=k), LinearRegression())
    return cross_validate(model, X, y, cv=KFold(5), scoring="r2")["test_score"].mean()


def weights_through_components(X, y, k):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt[:k].T @ (U[:, :k].T @ y / s[:k])


def weights_through_components_by_eig(X, y, k):
    values, vectors = np.linalg.eig(X.T @ X)
    V = vectors[:, np.argsort(values)[::-1][:k]]
    return V @ np.linalg.lstsq(X @ V, y)[0]


def weights_through_components_by_eigh(X, y, k):
    V = np.linalg.eigh(np.cov(X.T))[1][:, -k:]
    return V @ solvers.least_squares(X @ V, y)


def weights_through_components_by_pipeline(X, y, k):
    pca, regression = make_pipeline(PCA(k), LinearRegression()).fit(X, y)
    return regression.coef_ @ pca.components_
