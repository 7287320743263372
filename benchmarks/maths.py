"""Accuracy, speed and memory of the maths, beside scikit-learn, statsmodels, NumPy and SciPy.

    NIST_STRD_DIR=directory python -m benchmarks.maths [--quick] [PART ...]

A PART is accuracy, fitting, other_jobs, ridge, cold_start or memory. The default is all of them.
`--quick` cuts the large sizes to a tenth, to check that everything runs.
"""

import subprocess
import sys
import tracemalloc
import warnings
from functools import partial

import numpy as np
import scipy.linalg
import scipy.stats
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from statsmodels.stats.outliers_influence import variance_inflation_factor

from benchmarks.timing import format_milliseconds, format_speedup, measure_median_times, print_table
from course_utils import basis, datasets, diagnostics, ols, solvers
from course_utils.model import ols_many
from course_utils.resampling import bootstrap
from tests.maths import references
from tests.maths.references import count_correct_digits, generate_data

IS_QUICK = "--quick" in sys.argv
LARGE_ROW_COUNT = 100_000 if IS_QUICK else 1_000_000
time_functions = partial(
    measure_median_times, seconds=0.02 if IS_QUICK else 0.4, min_rounds=1 if IS_QUICK else 3
)


def format_relative_speed(seconds, peer_seconds):
    if seconds <= peer_seconds:
        return format_speedup(seconds, peer_seconds)
    return f"{format_speedup(peer_seconds, seconds)} slower"


def solve_with_scikit_learn(X, y, intercept=True, **options):
    model = LinearRegression(fit_intercept=intercept, **options).fit(X, y)
    return np.r_[model.intercept_, model.coef_] if intercept else model.coef_


def build_design(X, intercept=True):
    return basis.with_intercept(X) if intercept else X


SOLVERS = {
    "ols": lambda X, y, intercept: ols(X, y, intercept).weights,
    "LinearRegression": solve_with_scikit_learn,
    "with tol=0": partial(solve_with_scikit_learn, tol=0),
    "statsmodels": lambda X, y, intercept: sm.OLS(y, build_design(X, intercept)).fit().params,
    "NumPy lstsq": lambda X, y, intercept: np.linalg.lstsq(build_design(X, intercept), y)[0],
    "SciPy gelsy": lambda X, y, intercept: scipy.linalg.lstsq(
        build_design(X, intercept), y, lapack_driver="gelsy"
    )[0],
}


def generate_ill_conditioned_problem(n):
    """Powers of integers. Each x occurs twice with opposite errors, so the weights are known."""
    rng = np.random.default_rng(0)
    x, errors = rng.integers(30, size=n // 2), rng.integers(1000, size=n // 2)
    Phi, w = basis.polynomial(np.tile(x, 2), 8), np.arange(1.0, 10)
    return Phi[:, 1:].copy(), Phi @ w + np.r_[errors, -errors], w


def measure_accuracy():
    def score_solvers(X, y, intercept, expected):
        return [
            count_correct_digits(solve(X, y, intercept), expected) for solve in SOLVERS.values()
        ]

    rows = {}
    if references.NIST_DIR.is_dir():
        rows = {
            name: score_solvers(*references.load_nist_problem(name)[:4])
            for name in references.NIST_NAMES
        }
        table = list(rows.values())
        rows |= {"**NIST, worst**": np.min(table, 0), "**NIST, mean**": np.mean(table, 0)}
    else:
        print(f"NIST's problems are left out: {references.NIST_SKIP_REASON}.")
    X, y, expected = generate_ill_conditioned_problem(LARGE_ROW_COUNT)
    rows[f"degree 8, {LARGE_ROW_COUNT:,} rows"] = score_solvers(X, y, True, expected)
    print_table(
        "Correct digits in the worst weight",
        ["problem", *SOLVERS],
        ([name, *(f"{score:.1f}" for score in row)] for name, row in rows.items()),
    )


def generate_fitting_problems():
    for n, p in [
        (50, 3),
        (1000, 10),
        (2000, 200),
        (LARGE_ROW_COUNT // 10, 20),
        (LARGE_ROW_COUNT, 1),
        (LARGE_ROW_COUNT, 20),
    ]:
        yield f"{n:,} × {p}", *generate_data(n, p)
    table = datasets.california()
    yield "California (DataFrame)", table.drop(columns="MedHouseVal"), table.MedHouseVal
    table = datasets.king_county()  # date is not numeric, and sqft_basement is dependent
    yield (
        "King County (DataFrame)",
        table.drop(columns=["price", "date", "sqft_basement"]),
        table.price,
    )
    yield (
        f"ill-conditioned, {LARGE_ROW_COUNT:,} × 8",
        *generate_ill_conditioned_problem(LARGE_ROW_COUNT)[:2],
    )


def time_fitting():
    def format_row(name, X, y):
        Phi = sm.add_constant(X)  # outside the timing, which favours statsmodels
        ours, *peers = time_functions(
            {
                "ols": lambda: ols(X, y).weights,
                "scikit-learn": lambda: LinearRegression().fit(X, y),
                "statsmodels": lambda: sm.OLS(y, Phi).fit().params,
            }
        ).values()
        cells = (
            f"{format_milliseconds(peer)} ({format_relative_speed(ours, peer)})" for peer in peers
        )
        return name, format_milliseconds(ours), *cells

    header = ["data", "ols", "LinearRegression", "statsmodels"]
    print_table(
        "One fit: each time (and our speed relative to it)",
        header,
        (format_row(*problem) for problem in generate_fitting_problems()),
    )


def compute_table(X, y, studentized=True):
    fit = ols(X, y)
    results = [fit.table(), fit.r2, fit.adjusted_r2, fit.f_p_value, fit.robust_standard_errors]
    results += [fit.leverage, fit.cooks_distance]
    if studentized:
        results.append(fit.studentized_residuals)
    return results


def compute_statsmodels_table(Phi, y, studentized=True):
    fit = sm.OLS(y, Phi).fit()
    results = [fit.bse, fit.pvalues, fit.conf_int(), fit.rsquared_adj, fit.f_pvalue, fit.HC3_se]
    influence = fit.get_influence()
    results += [influence.hat_matrix_diag, influence.cooks_distance]
    if studentized:
        results.append(influence.resid_studentized_external)
    return results


def run_numpy_descent(Phi, y, rate, steps):
    w, costs = np.zeros(Phi.shape[1]), []
    for _ in range(steps):
        e = Phi @ w - y
        costs.append(e @ e / len(y))
        w = w - rate * 2 / len(y) * (e @ Phi)
    return w, costs


def run_scipy_bootstrap(Phi, y, resamples):
    def refit_weights(rows):
        return np.linalg.lstsq(Phi[rows], y[rows])[0]

    rows = [np.arange(len(y))]
    return scipy.stats.bootstrap(
        rows, refit_weights, n_resamples=resamples, batch=20, method="percentile"
    )


def run_lstsq_bootstrap(Phi, y, row_groups, draw_count, resamples):
    rng = np.random.default_rng(0)
    drawn = (
        row_groups[rng.integers(len(row_groups), size=draw_count)].ravel() for _ in range(resamples)
    )
    return [np.linalg.lstsq(Phi[rows], y[rows])[0] for rows in drawn]


def build_jobs(n):
    """Map each job's name to (our function, peer name, peer function), for n rows × 8."""
    X, y = generate_data(n, 8)
    Phi, fit, rows = build_design(X), ols(X, y), np.arange(n)
    residuals, Y = fit.residuals, np.random.default_rng(0).normal(size=(n, 20))
    blocks = (rows[:, None] + np.arange(10)) % n
    sgd = SGDRegressor(penalty=None, learning_rate="constant", eta0=1e-3, max_iter=1, tol=None)
    return {
        "full table with influence": (
            lambda: compute_table(X, y),
            "statsmodels",
            (lambda: compute_statsmodels_table(Phi, y))
            if n <= 2000
            else None,  # it refits once for each row
        ),
        "the same without studentized residuals": (
            lambda: compute_table(X, y, False),
            "statsmodels",
            lambda: compute_statsmodels_table(Phi, y, False),
        ),
        "VIF": (
            lambda: diagnostics.vif(X),
            "statsmodels",
            lambda: [variance_inflation_factor(Phi, j) for j in range(1, 9)],
        ),
        "Breusch–Pagan": (
            lambda: diagnostics.breusch_pagan(fit),
            "statsmodels",
            lambda: sm.stats.het_breuschpagan(residuals, Phi),
        ),
        "Durbin–Watson with its p-value": (
            lambda: diagnostics.durbin_watson(fit),
            "statsmodels, no p-value",
            lambda: sm.stats.durbin_watson(residuals),
        ),
        "20 targets": (
            lambda: ols_many(X, Y),
            "LinearRegression",
            lambda: LinearRegression().fit(X, Y),
        ),
        "ridge": (lambda: solvers.ridge(Phi, y, 1), "Ridge", lambda: Ridge(1).fit(X, y)),
        "descent, 500 steps": (
            lambda: solvers.gradient_descent(Phi, y, 0.01, 500),
            "NumPy loop",
            lambda: run_numpy_descent(Phi, y, 0.01, 500),
        ),
        "stochastic descent, one pass": (
            lambda: solvers.gradient_descent(Phi, y, 5e-4, n, batch_size=1),
            "SGDRegressor, no path",
            lambda: sgd.fit(X, y),
        ),
        "bootstrap, 200 resamples": (
            lambda: bootstrap(fit, 200),
            "SciPy with lstsq",
            lambda: run_scipy_bootstrap(Phi, y, 200),
        ),
        "the same by blocks": (
            lambda: bootstrap(fit, 200, block=10),
            "lstsq loop",
            lambda: run_lstsq_bootstrap(Phi, y, blocks, n // 10, 200),
        ),
        "the same by clusters": (
            lambda: bootstrap(fit, 200, clusters=rows // 5),
            "lstsq loop",
            lambda: run_lstsq_bootstrap(Phi, y, rows.reshape(-1, 5), n // 5, 200),
        ),
    }


def time_other_jobs():
    jobs_by_size = {
        n: build_jobs(n) for n in ([100, 500, 5000] if IS_QUICK else [100, 2000, 20_000])
    }

    def format_row(name):
        cells, times = [], []
        for jobs in jobs_by_size.values():
            run, peer_name, run_peer = jobs[name]
            if run_peer:
                ours, peer = time_functions({"ours": run, "peer": run_peer}).values()
                cells.append(f"{format_milliseconds(ours)} ({format_relative_speed(ours, peer)})")
            else:
                [ours] = time_functions({"ours": run}).values()
                cells.append(format_milliseconds(ours))
            times.append(ours)
        return name, peer_name, *cells, f"{times[-1] / times[-2]:.1f}x"

    print_table(
        "Other jobs on 8 features: our time (and speed relative to the peer)",
        ["job", "peer", *(f"{n:,} rows" for n in jobs_by_size), "growth over the last tenfold"],
        map(format_row, jobs_by_size[100]),
    )


def measure_peak_bytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def generate_ridge_problems():
    for n, p in [(20_000, 100), (100, 2000), (100, 20_000), (100, 200_000), (1000, 5000)]:
        n, p = (n // 10, p // 10) if IS_QUICK else (n, p)
        yield f"{n:,} × {p:,}", *generate_data(n, p)
    X, y = generate_data(100, LARGE_ROW_COUNT // 50)
    X[:, 0] *= 1e8  # XXᵀ then loses the other columns, so ours takes the QR route
    yield f"100 × {X.shape[1]:,}, one column 10⁸ times the rest", X, y


def time_ridge():
    def format_row(name, X, y):
        run = partial(solvers.ridge, build_design(X), y, 1)
        run_peer = partial(Ridge(1).fit, X, y)
        ours, peer = time_functions({"ours": run, "peer": run_peer}).values()
        peaks = (f"{measure_peak_bytes(job) / X.nbytes:.1f}" for job in (run, run_peer))
        return (
            name,
            format_milliseconds(ours),
            f"{format_milliseconds(peer)} ({format_relative_speed(ours, peer)})",
            *peaks,
        )

    print_table(
        "Ridge: each time (and our speed relative to it), and peak memory in multiples of X",
        ["data", "ridge", "Ridge", "ridge's memory", "Ridge's memory"],
        (format_row(*problem) for problem in generate_ridge_problems()),
    )


def time_cold_start():
    data = "[[1], [2], [3], [4]], [1, 3, 2, 5]"
    programs = {
        "ols": f"from course_utils import ols; ols({data})",
        "ols, printing its table": f"from course_utils import ols; repr(ols({data}))",
        "LinearRegression": f"import sklearn.linear_model as m; m.LinearRegression().fit({data})",
    }
    run = partial(subprocess.run, check=True)
    times = time_functions(
        {name: partial(run, [sys.executable, "-c", code]) for name, code in programs.items()}
    )
    print_table(
        "A new Python process: import, then a first fit",
        ["fit", "time", "speed relative to scikit-learn"],
        (
            [name, format_milliseconds(seconds), format_speedup(seconds, times["LinearRegression"])]
            for name, seconds in times.items()
        ),
    )


def measure_memory():
    X, y = generate_data(LARGE_ROW_COUNT // 5, 20)
    Phi = build_design(X)
    runs = {
        "ols": lambda: ols(X, y),
        "ols with the full table and influence": lambda: compute_table(X, y),
        "LinearRegression": lambda: LinearRegression().fit(X, y),
        "statsmodels": lambda: sm.OLS(y, Phi).fit(),
        "statsmodels, table without studentized residuals": lambda: compute_statsmodels_table(
            Phi, y, False
        ),
    }

    def format_row(name):
        return name, f"{measure_peak_bytes(runs[name]) / X.nbytes:.2f}"

    title = f"Peak memory seen by tracemalloc, {len(X):,} × 20"
    print_table(title, ["job", "multiples of X"], map(format_row, runs))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The design matrix is rank-deficient")  # from statsmodels
    warnings.filterwarnings("ignore", category=scipy.linalg.LinAlgWarning)  # from Ridge
    parts = {
        "accuracy": measure_accuracy,
        "fitting": time_fitting,
        "other_jobs": time_other_jobs,
        "ridge": time_ridge,
        "cold_start": time_cold_start,
        "memory": measure_memory,
    }
    for name in [argument for argument in sys.argv[1:] if argument != "--quick"] or parts:
        parts[name]()
