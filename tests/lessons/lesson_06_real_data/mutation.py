"""Lesson 06's data for tests/lessons/test_mutants.py."""

import numpy as np

from course_utils import ols


def draw_constrained_arguments(name, sampler):
    n, p = sampler.n, sampler.p
    match name:
        case "dollar_errors":
            return {"y": np.exp(sampler.draw_reals(n) / 3)}
        case "adjusted_score":
            y, Phi = sampler.draw_reals(n), np.column_stack([np.ones(n), sampler.draw_reals(n, p)])
            return {"y": y, "y_hat": Phi @ np.linalg.lstsq(Phi, y)[0], "p": p}
        case "error_despite_cap":
            y = sampler.draw_reals(n)
            cap = np.quantile(y, 0.85)
            return {"y": np.minimum(y, cap), "cap": cap}
        case "score_in_the_north":
            latitude = sampler.draw_reals(n)
            return {"latitude": latitude, "border": np.sort(latitude)[n // 2]}


# Wrong methods, which the cases must reject.


def error_despite_cap_by_capped_predictions(X, y, is_test, cap):
    train = ~is_test & (y < cap)
    y_hat = np.minimum(ols(X[train], y[train]).predict(X[is_test]), cap)
    return np.sqrt(np.mean((y[is_test] - y_hat) ** 2))
