"""The checker's feedback and isolation, hints, solutions and the scorecard."""

import io
import re
import signal
import sys
import warnings
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
lazy from sklearn.linear_model import LinearRegression

from course_utils import ols, practice
from course_utils.practice.cards import Code
from course_utils.practice.catalogue import find_exercise
from tests.lessons.discovery import run_as_cell


def check_cell(name, source, **notebook_globals):
    """Check the function `name` that the cell `source` defines."""
    return practice.check(name, run_as_cell(source, {"np": np, **notebook_globals})[name])


def check_without_source(name, source, **notebook_globals):
    """Like `check_cell`, but `inspect` cannot retrieve the source, as in a %%time cell."""
    namespace = {"np": np, **notebook_globals}
    exec(compile(source, "<timed exec>", "exec"), namespace)
    return practice.check(name, namespace[name])


with_and_without_source = pytest.mark.parametrize("check", [check_cell, check_without_source])


def compute_mse(y, y_hat):
    return sum((a - b) ** 2 for a, b in zip(y, y_hat, strict=True)) / len(y)


@pytest.mark.parametrize(
    "answer",
    [
        compute_mse,
        lambda a, b, unused=None: np.array(compute_mse(a, b)),
        lambda *arrays: np.float32(compute_mse(*arrays)),
        lambda a, b: compute_mse([*map(Fraction, a)], [*map(Fraction, b)]),
        partial(lambda power, a, b: (pd.Series(a - b) ** power).mean(), 2),
    ],
)
def test_any_right_method_passes(answer):
    result = practice.check("mean_squared_error", answer)
    assert result.passed and result and result.message.startswith("mean_squared_error: passed")


@pytest.mark.parametrize("container", [tuple, list, np.array, pd.Series])
def test_tuple_answer_may_use_any_container(container):
    assert practice.check("fit_line", lambda x, y: container(np.polyfit(x, y, 1)[::-1])).passed


@pytest.mark.parametrize(
    ("answer", "pattern"),
    [
        (lambda y, y_hat: 3.3333333333, "same answer for every input"),
        (lambda y, y_hat: 0, "same answer for every input"),
        (lambda y, y_hat: np.nan, "NaN"),
        (lambda y, y_hat: np.inf * compute_mse(y, y_hat), "returned: inf"),
        (
            lambda y, y_hat: [compute_mse(y, y_hat)],
            "numbers are right.*it is a sequence of 1 number.",
        ),
        (lambda y, y_hat: [2 * compute_mse(y, y_hat)], "yet\nYour answer has the wrong shape"),
        (lambda y, y_hat: str(compute_mse(y, y_hat)), "should be a single number, but it is text"),
        (lambda y, y_hat: compute_mse(y, y_hat) + 1j, "of type `complex"),
        (lambda y, y_hat: (e for e in y), "of type `generator`"),
        (lambda y, y_hat: [1, [2, 3]], "mixed or uneven"),
        (lambda y, y_hat: round(compute_mse(y, y_hat), 2), "the right one, rounded"),
        (lambda y, y_hat: 1.001 * compute_mse(y, y_hat), "close, but not the same"),
        (lambda y, y_hat: round(compute_mse(y, y_hat), 7), "right on simpler input"),  # tiny units
        (lambda y, y_hat: y.fill(0), "changes `y`, but returns nothing"),
        (lambda y, y_hat: max(y - y_hat, 0), "take one value at a time"),
        (lambda y, y_hat: np.eye(len(y) + 1) @ y, "shapes do not fit"),
        (lambda y: 0 * y, r"should take these arguments: `mean_squared_error\(y, y_hat\)`"),
        (lambda y, y_hat: sys.exit(), "To leave a function, use `return`"),
        (lambda y, y_hat: {}[object()], "stopped with an error"),  # a new address on each call
        (3.3, "Pass the function itself"),
    ],
)
def test_each_kind_of_failure_is_explained(answer, pattern):
    result = practice.check("mean_squared_error", answer)
    assert not result.passed and not result and result.status == "not right yet"
    assert re.search(pattern, result.message), result.message


def test_unrecognised_failure_shows_smallest_input_and_both_results():
    message = practice.check(
        "mean_squared_error", lambda y, y_hat: 3 * compute_mse(y, y_hat)
    ).message
    assert "y = [1, 3, 8]\n    y_hat = [2, 3, 5]" in message
    assert "expected: 3.33333\n    returned: 10\n" in message


def test_column_is_not_broadcast_into_a_match():
    result = practice.check("residuals", lambda x, y, w0, w1: (y - w0 - w1 * x)[:, None])
    assert "a sequence of 3 numbers, but it is an array of shape (3, 1)" in result.message


def test_difference_in_abbreviated_array_is_located():
    def corrupt_one_element(x, y, w0, w1):
        return y - w0 - w1 * x + (np.arange(len(x)) == 15)

    assert "differ most at [15]" in practice.check("residuals", corrupt_one_element).message


def test_mistake_is_named_only_if_it_explains_every_case():
    # The first case has 3 rows, so this equals the sum of squares on that case alone.
    result = practice.check("mean_squared_error", lambda y, y_hat: 3 * compute_mse(y, y_hat))
    assert "sum of the squares" not in result.message


def test_exception_shows_student_line_without_traceback():
    source = (
        "def helper(y):\n    return np.reshape(y, (7, 7))\ndef r_squared(y, y_hat):\n    helper(y)"
    )
    message = check_cell("r_squared", source).message
    assert "line 2: return np.reshape(y, (7, 7))\n    ValueError: cannot reshape" in message
    assert "course_utils" not in message and "Traceback" not in message


@with_and_without_source
@pytest.mark.parametrize("value", ["np.mean(e**2)", "sum(e[i] for i in range(3)) / len(y)"])
def test_global_data_is_reported(check, value):
    source = f"def mean_squared_error(y, y_hat):\n    return {value}"
    message = check("mean_squared_error", source, e=np.ones(3), y=np.ones(3), i=0).message
    assert "takes `e` from elsewhere" in message


def test_attribute_or_local_with_the_name_of_a_global_is_not_reported():
    source = "def mean_squared_error(y, y_hat):\n    mean = y.mean()\n    return mean / y.size"
    result = check_cell("mean_squared_error", source, mean=1.0, size=3)
    assert result.status == "not right yet" and "elsewhere" not in result.message


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (  # returns the list itself, so every result is the same object
            "residuals",
            "seen = []\ndef residuals(x, y, w0, w1):\n    seen.extend(y - w0 - w1 * x)\n"
            "    return seen",
        ),
        (  # repeating one input leaves this mean unchanged
            "mean_squared_error",
            "seen = []\ndef mean_squared_error(y, y_hat):\n    seen.extend((y - y_hat) ** 2)\n"
            "    return np.mean(seen)",
        ),
        (  # raises on the second case
            "power_columns",
            "seen = []\ndef power_columns(x, degree):\n"
            "    seen.extend(x**k for k in range(degree + 1))\n    return np.column_stack(seen)",
        ),
        (
            "mean_squared_error",
            "def mean_squared_error(y, y_hat, seen=[]):\n    seen.extend((y - y_hat) ** 2)\n"
            "    return np.mean(seen)",
        ),
    ],
)
def test_state_kept_between_calls_is_named(name, source):
    message = check_cell(name, source).message
    assert "Called twice on the same input" in message and "own data" not in message
    assert ("takes `seen` from elsewhere" in message) == source.startswith("seen")


@pytest.mark.parametrize(("factor", "is_right"), [(1, True), (3, False)])
def test_appending_to_a_log_is_not_reported_as_state(factor, is_right):
    source = "def mean_squared_error(y, y_hat):\n    log.append(y)\n"
    result = check_cell(
        "mean_squared_error", f"{source}    return {factor} * np.mean((y - y_hat) ** 2)", log=[]
    )
    assert result.passed == is_right and "Called twice" not in result.message


def test_mistake_in_complex_dtype_is_named_and_shown_as_real():
    def compute_half_limit(Phi):
        return 1 / np.linalg.eigvals(2 * Phi.T @ Phi / len(Phi)).astype(complex).max()

    message = practice.check("rate_limit", compute_half_limit).message
    assert "That is 1 / L" in message and "returned: 0.1875\n" in message  # L = 2 × 8 / 3


def test_complex_eigenvectors_that_a_library_rejects_are_explained():
    result = practice.check(
        "weights_through_components", lambda X, y, k: LinearRegression().fit(X + 0j, y).coef_
    )
    assert "use `np.linalg.eigh`" in result.message


def test_table_of_one_row_is_described_by_its_shape():
    message = practice.check(
        "range_for_one_child", lambda x, y, x_new, t_star: ols(x, y).prediction_interval([x_new])
    ).message
    assert "The numbers are right." in message and "an array of shape (1, 2)" in message


def test_exit_outside_ipython_leaves_stdin_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", stdin := io.StringIO())
    assert "use `return`" in check_cell("predict", "def predict(x, w0, w1):\n    exit()").message
    assert sys.stdin is stdin and not stdin.closed


@pytest.mark.parametrize(
    "body",
    [
        "...",
        "pass",
        '"""A docstring."""\n    ...',
        "return ...",
        "import math\n    ...",
        "raise NotImplementedError",
        "w1 = ...\n    w0 = ...\n    return w0, w1",
        "w1 = ...\n    return y.mean() - w1 * x.mean(), w1",
    ],
)
def test_starter_is_not_attempted(body):
    result = check_cell("fit_line", f"def fit_line(x, y):\n    {body}\n")
    assert not result.passed and result.message.startswith("fit_line: not attempted yet")
    assert 'practice.hint("fit_line")' in result.message


@pytest.mark.parametrize("body", ["...", "pass", '"""A docstring."""', "return ..."])
def test_starter_without_source_is_not_attempted(body):
    result = check_without_source("fit_line", f"def fit_line(x, y):\n    {body}")
    assert result.status == "not attempted yet"


def test_bug_hunt_without_source_is_recognised_by_its_results():
    source = "def line_cost(x, y, w0, w1):\n    return np.mean(y - w0 - w1 * x)"
    assert check_without_source("line_cost", source).status == "not attempted yet"


@with_and_without_source
def test_missing_return_counts_as_an_attempt(check):
    result = check("mean_squared_error", "def mean_squared_error(y, y_hat):\n    (y - y_hat) ** 2")
    assert result.status == "not right yet" and "returned nothing" in result.message


def test_bug_hunt_shows_its_symptom_until_it_is_fixed():
    start = 'def line_cost(x, y, w0, w1):\n    "Doc."\n    e = y - (w0 + w1*x)  # hm\n    return '
    untouched = check_cell("line_cost", start + "np.sum(e) / len(e)")
    assert untouched.status == "not attempted yet"
    assert "−95" in untouched.message and "squar" not in untouched.message
    changed = check_cell("line_cost", start + "np.mean(e)")
    assert changed.status == "not right yet" and "left the bug in place" in changed.message
    assert check_cell("line_cost", start + "np.mean(e * e)").passed


def test_symptom_of_line_cost_is_true():
    bug, x, y = find_exercise("line_cost").planted_bug.function, np.array([1, 2]), np.array([0, 10])
    assert (bug(x, y, 5, 0), bug(x, y, 100, 0)) == (0, -95)


def test_right_answer_that_mutates_its_argument_passes_with_a_warning():
    def subtract_in_place(y, y_hat):
        y -= y_hat
        return np.mean(y**2)

    result = practice.check("mean_squared_error", subtract_in_place)
    assert result.passed and "changes `y` in place" in result.message


@pytest.mark.parametrize("statement", ["pass", "print('still going')"])
def test_interrupting_an_infinite_loop_restores_global_state(statement):
    source = "def r_squared(y, y_hat):\n    y[:] = 0\n    while True:\n"
    source += f"        {statement}\n        tick()"
    ticks = iter(range(10_000, -1, -1))
    before = sys.stdout, np.geterr(), list(warnings.filters)
    result = check_cell(
        "r_squared", source, tick=lambda: next(ticks) or signal.raise_signal(signal.SIGINT)
    )
    assert not result.passed and "never ends" in result.message and "line 5" in result.message
    assert (sys.stdout, np.geterr(), warnings.filters) == before
    assert practice.check("r_squared", lambda y, y_hat: 1 - compute_mse(y, y_hat) / y.var()).passed


def test_long_output_and_answers_are_truncated():
    def print_many_lines(y, y_hat):
        print("debugging\n" * 100_000)
        return list(range(100_000))

    message = practice.check("mean_squared_error", print_many_lines).message
    assert "debugging" in message and len(message) < 2000


def test_student_output_is_escaped():
    def emit_html(y, y_hat):
        print("<b>printed</b>")
        raise ValueError("<i>`raised`</i>")

    html = practice.check("r_squared", emit_html)._repr_html_()
    assert "&lt;b&gt;printed" in html and "&lt;i&gt;`raised`" in html
    assert "<b>" not in html and "<i>" not in html


def test_wrong_line_is_drawn_beside_the_right_one():
    assert (
        '<img src="data:image/png' in practice.check("fit_line", lambda x, y: y[:2])._repr_html_()
    )
    for undrawable in (np.inf, 1), (1e308, 1e308), (np.nan, 1), "ab":
        result = practice.check("fit_line", lambda x, y, answer=undrawable: answer)
        assert not result.passed and "<img" not in result._repr_html_()


@pytest.mark.parametrize(
    "call", [partial(practice.check, function=compute_mse), practice.hint, practice.solution]
)
def test_unknown_name_suggests_the_closest(call):
    with pytest.raises(ValueError, match="no exercise 'fitline'. Did you mean 'fit_line'"):
        call("fitline")
    with pytest.raises(TypeError, match='in quotes: "compute_mse"'):
        call(compute_mse)


def test_each_call_reveals_one_more_hint():
    hints = find_exercise("fit_line").hints
    for count in 1, 2, 3, 3:
        message = practice.hint("fit_line").message
        assert [hint in message for hint in hints] == [i < count for i in range(3)]
    assert 'practice.solution("fit_line")' in message


def test_displayed_solution_passes():
    [code] = [block for block in practice.solution("fit_line").blocks if isinstance(block, Code)]
    assert code.text.startswith("def fit_line(x, y):") and check_cell("fit_line", code.text).passed


def test_scorecard_shows_the_latest_check_and_hint_and_solution_use():
    practice.check("mean_squared_error", lambda y, y_hat: 0)
    practice.check("mean_squared_error", compute_mse)
    practice.check("r_squared", find_exercise("r_squared").function)
    practice.check("r_squared", compute_mse)
    practice.check("line_cost", find_exercise("line_cost").planted_bug.function)
    practice.hint("fit_line"), practice.hint("fit_line"), practice.solution("fit_line")
    card = " ".join(practice.scorecard("01").message.split())
    for line in (
        "1 of 6 passed",
        "mean_squared_error passed",
        "line_cost not attempted yet fit_line not attempted yet, 2 hints, solution viewed",
        "r_squared not right yet",
    ):
        assert line in card
