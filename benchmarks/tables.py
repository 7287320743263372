"""Times `read_table` against pandas, and `report` against the same steps in other libraries.

python -m benchmarks.tables
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import format_milliseconds, format_speedup, measure_median_times, print_table
from course_utils import datasets, read_table, report

BASELINE_SCRIPT = """
import io, pandas as pd, statsmodels.api as sm
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

table = pd.read_csv(path).dropna()
y, X = table[target], pd.get_dummies(table.drop(columns=target), drop_first=True, dtype=float)
fit = sm.OLS(y, sm.add_constant(X)).fit()
fit.summary().as_html(), fit.get_influence().cooks_distance
sm.stats.het_breuschpagan(fit.resid, fit.model.exog), cross_val_score(LinearRegression(), X, y)
figure = Figure(figsize=(9.2, 6.6), layout="constrained")
a, b, c, d = figure.subplots(2, 2).flat
a.plot(fit.fittedvalues, y, "."), b.plot(fit.fittedvalues, fit.resid, "."), d.plot(fit.resid, ".")
sm.qqplot(fit.resid, ax=c)
figure.savefig(io.BytesIO(), dpi=130)
"""


def generate_table(row_count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(50, 20, (row_count, 5)).round(2)).add_prefix("x")
    table["count"] = rng.integers(0, 9000, row_count)
    table["town"] = rng.choice(list("ABCDE"), row_count)
    return table.assign(y=(table.x0 + rng.normal(0, 10, row_count)).round(2))


def read_silently(path: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        read_table(path)


def measure_peak_memory(run: Callable[[], object]) -> str:
    tracemalloc.start()
    run()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / 1e6:,.1f} MB"


def benchmark_read_table(directory: Path) -> Iterator[list[str]]:
    decimal_comma_options = {"sep": ";", "decimal": ","}
    cases = [(f"{n:,} rows × 8", generate_table(n), {}) for n in (100, 100_000, 1_000_000)]
    cases += [("King County", datasets.king_county(), {})]
    cases += [
        (
            "100,000 rows, decimal commas (pandas is told)",
            generate_table(100_000),
            decimal_comma_options,
        )
    ]
    distinct = pd.DataFrame(np.random.default_rng(0).normal(size=(100_000, 8))).add_prefix("x")
    cases += [("100,000 rows × 8, all distinct and of 17 digits", distinct, {})]
    for name, table, options in cases:
        table.to_csv(path := directory / "table.csv", index=False, **options)
        functions = {
            "ours": partial(read_silently, path),
            "pandas": partial(pd.read_csv, path, **options),
        }
        ours, baseline = measure_median_times(functions).values()
        times = format_milliseconds(ours), format_milliseconds(baseline), f"{ours / baseline:.1f}"
        yield [name, *times, measure_peak_memory(functions["ours"])]


def benchmark_report(directory: Path) -> Iterator[list[str]]:
    cases = [(f"{n:,} rows × 8", generate_table(n), "y") for n in (100, 100_000, 1_000_000)]
    cases += [("California", datasets.california(), "MedHouseVal")]
    page = directory / "page.html"
    for name, table, target in cases:
        table.to_csv(path := directory / "table.csv", index=False)
        run_baseline = partial(exec, BASELINE_SCRIPT, {"path": path, "target": target})
        functions = {"ours": partial(report, path, target, out=page), "baseline": run_baseline}
        ours, baseline = measure_median_times(functions).values()
        yield [
            name,
            format_milliseconds(ours),
            format_milliseconds(baseline),
            format_speedup(ours, baseline),
        ]

    run_process = partial(subprocess.run, check=True, capture_output=True)
    command = ["-m", "regression_course.cli", "report", path, "--target", target, "--out", page]
    script = ["-c", f"path, target = {str(path)!r}, {target!r}{BASELINE_SCRIPT}"]
    functions = {str(c): partial(run_process, [sys.executable, *c]) for c in (command, script)}
    ours, baseline = measure_median_times(functions).values()
    yield [
        f"{name}, as a command",
        *map(format_milliseconds, (ours, baseline)),
        format_speedup(ours, baseline),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        header = ["file", "`read_table`", "`read_csv`", "times as long", "peak memory"]
        print_table("Reading a table", header, benchmark_read_table(Path(directory)))
        header = ["table", "`report`", "the usual libraries", "faster by"]
        print_table("The report", header, benchmark_report(Path(directory)))
