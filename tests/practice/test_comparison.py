"""Every type of answer that an exercise may return, with right and wrong versions of each."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
lazy from sklearn.linear_model import LinearRegression

from course_utils.practice.authoring import exercise
from course_utils.practice.checker import assess_function

NO_HELP = {"hints": [], "reasoning": ""}
TABLE = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})
SERIES = pd.Series({"a": 1.0, "b": 2.0})


def is_accepted(expected, answer, argument=1.0, **options):
    decorate = exercise(cases=lambda rng: [(argument,)], **NO_HELP, **options)
    return assess_function(decorate(lambda x: expected), lambda x: answer).passed


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (1e-9, [1.0000001e-9], [0.0, 2e-9, 1e-8]),
        (1e12, [1e12 + 1], [1.001e12]),
        (0.0, [1e-15, -0.0, 0], [1e-6, np.nan, [], None]),
        (2.0, [2 + 0j, np.complex128(2 + 1e-15j)], [2 + 1e-3j, 2j, 3 + 0j]),
        (np.array([1.0, 0.0]), [np.array([1, 0], complex)], [np.array([1, 1j])]),
        (np.eye(2), [sparse.eye_array(2)], [2 * sparse.eye_array(2), sparse.eye_array(3)]),
        (np.inf, [float("inf")], [-np.inf, 1e308]),
        (True, [np.True_, 1], [False, 0.7, [True], "True"]),
        (np.array([1e4, 0.1]), [[1e4, 0.1]], [[1e4, 0.101], [[1e4, 0.1]], [1e4], {1e4, 0.1}]),
        (np.array([1.0, 0.0]), [[1, 1e-13]], [[1, 1e-7], np.ma.array([1, 0], mask=[0, 1])]),
        (np.array([2.0, 2.0]), [(2, 2), pd.Series([2, 2], index=[7, 3])], [2.0, [2.0]]),
        (np.eye(2), [[[1, 0], [0, 1]], pd.DataFrame(np.eye(2))], [np.eye(2).ravel()]),
        ((1e6, 1e-4), [[1e6, 1e-4]], [(1e6, 2e-4), (1e6,), (1e6, 1e-4, 0), {1e6, 1e-4}]),
        ((np.ones(2), 3), [([1, 1], 3.0)], [(1, 3), (3, [1, 1])]),
        ({4, 1}, [[4, 1], np.array([1, 4]), pd.Index([4, 1])], [[1], [1, 4, 4], [1, 5], set()]),
        (set(), [[], np.array([], dtype=int)], [[0], 0]),
        ({100_000, 5}, [[5, 100_000]], [[5, 100_001]]),
        ({"b", "a"}, [["a", "b"], {"a": 1, "b": 2}.keys()], [["a"], "ab"]),
        ("age", [np.str_("age")], ["Age", ["age"], 0]),
        (["b", "a"], [pd.Index(["b", "a"]), np.array(["b", "a"])], [["a", "b"], [1, 0]]),
        ({"a": 1.0, "b": 2.0}, [{"b": 2, "a": 1}, SERIES], [{"a": 1}, {"a": 2, "b": 1}, [1, 2]]),
        (SERIES, [SERIES[::-1], [1, 2]], [pd.Series({"b": 1.0, "a": 2.0})]),
        (TABLE, [TABLE[["b", "a"]], TABLE.to_numpy()], [TABLE.T, TABLE["a"], TABLE[:1]]),
        (
            TABLE.assign(c=["x", "y"]),
            [(TABLE + 1e-12).assign(c=["x", "y"])],
            [TABLE.assign(c=["y", "x"]), (TABLE + 1).assign(c=["x", "y"])],
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_equivalent_answers_pass_and_others_fail(expected, right, wrong):
    assert [answer for answer in right if not is_accepted(expected, answer)] == []
    assert [answer for answer in wrong if is_accepted(expected, answer)] == []


def test_any_order_applies_to_an_array_too():
    assert is_accepted(np.array([1, 4]), {4, 1}, any_order=True)
    assert not is_accepted(np.array([1, 4]), [4, 1])


def test_ill_conditioned_exercise_sets_its_own_tolerance():
    assert is_accepted(1.0, 1.001, tolerance=1e-2) and not is_accepted(1.0, 1.1, tolerance=1e-2)


def test_zero_allows_rounding_error_on_the_scale_of_the_inputs():
    assert is_accepted(0.0, 1e-7, argument=1e8) and not is_accepted(0.0, 1e-7, argument=1.0)


def generate_samples(rng):
    for n in (8, 30, 100):
        yield rng.exponential(size=n), np.random.default_rng(n)


@exercise(
    cases=generate_samples,
    judge=lambda answer, expected, *_: abs(answer - expected) < 0.1 * expected or "Too far off.",
    **NO_HELP,
)
def compute_bootstrap_error(values, rng):
    return rng.choice(values, (2000, len(values))).mean(axis=1).std()


@compute_bootstrap_error.mistake("That is the variance.")
def _(values, rng):
    return compute_bootstrap_error(values, rng) ** 2


def test_judge_accepts_other_random_draws_and_still_names_mistakes():
    def resample_by_counts(values, rng):
        return np.std(
            rng.multinomial(len(values), np.ones(len(values)) / len(values), 4000) @ values
        ) / len(values)

    assert assess_function(compute_bootstrap_error, resample_by_counts).passed
    assert (
        "the variance"
        in assess_function(compute_bootstrap_error, lambda *a: resample_by_counts(*a) ** 2).message
    )
    rejected = assess_function(compute_bootstrap_error, lambda values, rng: values.std())
    assert not rejected.passed and "Too far off." in rejected.message
    assert "rng = a seeded random generator" in rejected.message


def test_dataframe_argument_is_copied_and_estimator_answer_is_rejected():
    def generate_tables(rng):
        for n in (4, 40):
            yield pd.DataFrame(rng.normal(size=(n, 2)), columns=["size", "price"])

    @exercise(cases=generate_tables, **NO_HELP)
    def compute_slope(table):
        return np.polyfit(table["size"], table["price"], 1)[0]

    def fit_after_pop(table):
        price = table.pop("price")
        return LinearRegression().fit(table, price).coef_[0]

    assert "changes `table` in place" in assess_function(compute_slope, fit_after_pop).message
    message = assess_function(
        compute_slope, lambda t: LinearRegression().fit(t[["size"]], t["price"])
    ).message
    assert "of type `LinearRegression`" in message and "price" in message


def test_failing_solution_raises_instead_of_giving_feedback():
    broken = exercise(cases=lambda rng: [1], **NO_HELP)(lambda x: x / 0)
    with pytest.raises(RuntimeError, match="solution raised ZeroDivisionError"):
        assess_function(broken, lambda x: x)


def test_answer_on_which_the_judge_raises_is_rejected():
    def judge_rounded(answer, expected, x):
        return round(answer) == expected

    assert is_accepted(2.0, 2.2, judge=judge_rounded) and not is_accepted(
        2.0, np.inf, judge=judge_rounded
    )
