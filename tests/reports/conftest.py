"""A well-behaved table, and the three interfaces from which a report can be run."""

import html
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from course_utils import read_table, report
from course_utils.reports.page import Report
from regression_course.cli import main


@pytest.fixture
def flats():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Area": rng.uniform(30, 90, 40).round(1)})
    table["Side"] = ["North"] * 20 + ["East", "West"] * 10
    table["Rent"] = (9 * table.Area + 80 * (table.Side == "East") + rng.normal(0, 40, 40)).round()
    return table.sample(frac=1, random_state=0, ignore_index=True)


@pytest.fixture
def extract_text():
    return lambda page: " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


@pytest.fixture(params=["DataFrame", "read_table", "path", "command"])
def follow_advice(request, tmp_path, monkeypatch):
    """Return a function that reports on a table, and again after running one finding's code."""
    path = tmp_path / "table.csv"

    def run_command(target, code):
        results = []

        def record_report(self):
            results.append(self)
            return ""

        monkeypatch.setattr(Report, "to_html", record_report)
        out = str(tmp_path / "page.html")
        main(["report", str(path), "--target", target, "--out", out, *shlex.split(code)])
        return results[0]

    def run_python(table_or_path, target, code):
        namespace = {"report": report, "table": table_or_path, "target": target}
        if not code.startswith("table"):
            return eval(f"report(table, target, {code})", namespace)
        if isinstance(table_or_path, pd.DataFrame):
            return eval(f"report({code}, target)", namespace)
        namespace["table"] = read_table(table_or_path)
        exec(code, namespace)
        return report(namespace["table"], target)

    def follow_finding(table, target, kind):
        table.to_csv(path, index=False)
        source = table.set_axis([f"r{i}" for i in range(len(table))])
        if request.param != "DataFrame":
            source = read_table(path) if request.param == "read_table" else path

        def run_advice(code):
            if request.param == "command":
                return run_command(target, code)
            return run_python(source, target, code)

        before = run_advice("")
        (finding,) = [finding for finding in before.findings if finding.kind == kind]
        return before, run_advice(finding.advice.split("`")[-2])

    return follow_finding
