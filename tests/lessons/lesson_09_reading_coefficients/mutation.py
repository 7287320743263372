"""Lesson 09's data for tests/lessons/test_mutants.py."""

import numpy as np
from scipy import stats

from course_utils import ols


def draw_constrained_arguments(name, sampler):
    rng, n, p = sampler.rng, sampler.n, sampler.p
    match name:
        case "dummy_columns":
            names = rng.permutation(list("abcde"))[:p].tolist()
            return {"labels": rng.permutation(np.resize(names, n)), "names": names}


# Wrong methods, which the cases must reject.


def rank_by_weight_by_t_statistic(X, y):
    centred = X - X.mean(axis=0)
    unscaled_standard_errors = np.sqrt(np.diag(np.linalg.inv(centred.T @ centred)))
    return np.argsort(-np.abs(ols(X, y).weights[1:] / unscaled_standard_errors))


def rank_by_weight_by_correlation(X, y):
    return np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))


def rank_by_weight_by_ranks(X, y):
    return stats.rankdata(-np.abs(ols(X, y).weights[1:] * X.std(axis=0))) - 1


def inflation_factor_by_strongest_pair(X, j):
    return 1 / (1 - np.max(np.delete(np.corrcoef(X.T)[j], j) ** 2))
