"""Memory stays within a few times X, which rules out a square matrix of its longer side."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from course_utils import diagnostics, ols, solvers
from course_utils.resampling import bootstrap
from tests.maths.references import generate_data

X, y = generate_data(60_000, 20)
TABLE = pd.DataFrame(X).astype({0: int, 1: "float32"})
NEARLY_DEPENDENT = np.c_[X[:, 1:], X[:, 1] + 1e-6 * X[:, 0]]


def compute_all_statistics(fit):
    return (
        fit.table(robust=True),
        fit.studentized_residuals,
        fit.cooks_distance,
        repr(fit),
        diagnostics.durbin_watson(fit),
        diagnostics.breusch_pagan(fit),
    )


JOBS = {
    "array": lambda: compute_all_statistics(ols(X, y)),
    "table": lambda: compute_all_statistics(ols(TABLE, y)),
    "ill-conditioned": lambda: compute_all_statistics(ols(NEARLY_DEPENDENT, y)),
    "weighted": lambda: compute_all_statistics(ols(X, y, sample_weight=1 + y**2)),
    "no intercept": lambda: compute_all_statistics(ols(X, y, intercept=False)),
    "weighted, no intercept": lambda: compute_all_statistics(
        ols(X, y, False, sample_weight=1 + y**2)
    ),
    "intervals": lambda: ols(X, y).prediction_interval(X),
    "vif": lambda: diagnostics.vif(X),
    "bootstrap": lambda: bootstrap(ols(X, y), 10),
    "ridge": lambda: solvers.ridge(X, y, 1),
    "descent": lambda: solvers.gradient_descent(X, y, 0.01, 100),
    "stochastic descent": lambda: solvers.gradient_descent(X, y, 0.001, 1000, batch_size=1),
    "wide": lambda: solvers.least_squares(X.T, y[:20]),
    "wide ridge": lambda: solvers.ridge(X.T, y[:20], 1),
    "wide curvature": lambda: solvers.greatest_curvature(X.T),
    "wide descent": lambda: solvers.gradient_descent(X.T, y[:20], 1e-6, 2),
}


def measure_peak_bytes(run_job):
    compute_all_statistics(ols(X[:99], y[:99]))  # so that imports are not counted
    solvers.ridge(X[:2], y[:2], 1)
    tracemalloc.start()
    try:
        run_job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", JOBS)
def test_peak_memory_is_at_most_three_times_x(name):
    assert measure_peak_bytes(JOBS[name]) <= 3 * X.nbytes


@pytest.mark.parametrize("penalty", [0, 1e-6])
def test_peak_memory_of_wide_ridge_with_dependent_rows(penalty):
    Phi = X[:10_000].T[[*range(19), 0]]
    assert measure_peak_bytes(lambda: solvers.ridge(Phi, y[:20], penalty)) <= 10 * Phi.nbytes
