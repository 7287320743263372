"""Runs a student's function on an exercise's cases, and diagnoses how it fails."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from course_utils.practice.authoring import Exercise
from course_utils.practice.comparison import (
    AnswerFormatError,
    NormalisedAnswer,
    flatten_numbers,
    has_nan,
    is_close,
    is_pandas_object,
    iterate_arrays,
    normalise_answer,
)
from course_utils.practice.execution import CallResult, call_in_isolation
from course_utils.practice.introspection import may_be_stub
from course_utils.practice.value_formatting import MAX_ITEM_COUNT, format_value

MAX_DRAWABLE_MAGNITUDE = 1e100  # matplotlib overflows on values not far above this.
NEAR_MISS_TOLERANCE = 1e-2

# Explanations of beginners' commonest exceptions, by substrings of the libraries' messages.
_ERROR_EXPLANATIONS = {
    ("is ambiguous",): "`if`, `max`, `not`, `and` and `a < x < b` take one value at a time. For "
    "arrays, use `np.where`, `np.maximum`, `~`, `&` and `(a < x) & (x < b)`.",
    ("core dimension", "not aligned", "broadcast"): "Two shapes do not fit together. Print the "
    "`.shape` of each array in that line.",
    ("Found a complex", "Complex data"): "`np.linalg.eig` returns complex numbers, even when they "
    "are all real, and that line needs real ones. For a symmetric matrix such as `X.T @ X`, use "
    "`np.linalg.eigh`.",
}

type AnswerPair = tuple[NormalisedAnswer, NormalisedAnswer]


@cache
def _run_reference(exercise: Exercise, function: Callable, case: int) -> CallResult:
    """Run the exercise's solution, or one of its mistakes, once for each case."""
    return call_in_isolation(function, exercise.inputs[case])


class Attempt:
    """A function submitted for an exercise. A `case` is an index into `exercise.inputs`."""

    def __init__(self, exercise: Exercise, function: Callable) -> None:
        self.exercise, self.function = exercise, function
        self.cases = range(len(exercise.inputs))
        self._results: dict[int, CallResult] = {}

    def run_case(self, case: int) -> CallResult:
        """Return the function's result for `case`, calling it only the first time."""
        if case not in self._results:
            self._results[case] = call_in_isolation(self.function, self.exercise.inputs[case])
        return self._results[case]

    def compute_expected(self, case: int) -> object:
        """Return the solution's value for `case`."""
        result = _run_reference(self.exercise, self.exercise.function, case)
        if result.error is not None:
            problem = f"the solution raised {result.error!r} on case {case + 1}"
            raise RuntimeError(f"{self.exercise.location}: {problem}.") from result.error
        if result.value is None:
            raise RuntimeError(f"{self.exercise.location}: the solution needs a `return`.")
        return result.value

    def find_first_failure(self) -> int | None:
        """Return the first case that fails, or None if all pass."""
        return next((case for case in self.cases if self._check_case(case)), None)

    def matches_function(self, reference: Callable) -> bool:
        """Return True if the function returns or raises what `reference` does, on every case."""
        return all(
            self._matches_result(case, _run_reference(self.exercise, reference, case))
            for case in self.cases
        )

    def has_placeholder(self, case: int) -> bool:
        """Return True if the result shows that a starter's `...` has not been replaced."""
        result = self.run_case(case)
        parts = result.value if isinstance(result.value, tuple | list) else [result.value]
        return (
            any(part is ... for part in parts)
            or "'ellipsis'" in str(result.error)
            or repr(result.error) == "NotImplementedError()"
            or (result.value is None and may_be_stub(self.function))
        )

    def find_mutated_parameters(self) -> list[str]:
        """Return the parameters whose arrays or tables the function modified in place."""
        inputs, parameters = self.exercise.inputs, self.exercise.parameters
        mutated = [
            name
            for case, result in self._results.items()
            for name, before, after in zip(parameters, inputs[case], result.arguments, strict=False)
            if _is_mutated(before, after)
        ]
        return list(dict.fromkeys(mutated))

    def describe_failure(self, case: int) -> str:
        """Return the diagnosis of a failure that matches none of the exercise's mistakes."""
        result = self.run_case(case)
        if self.is_nondeterministic:
            return (
                "Called twice on the same input, your function gave two different results. Does "
                "it add to a list or a total that outlasts the call? Start that afresh *inside* "
                "the function. Random numbers have the same effect."
            )
        if result.error is None and result.value is None:
            if result.stdout.strip():
                return "You printed the answer; return it. `print` shows a value and discards it."
            if mutated := self.find_mutated_parameters():
                return f"Your function changes `{mutated[0]}`, but returns nothing. Add a `return`."
            return "Your function returned nothing. Does it end with `return` and the answer?"
        if result.error is None and self._is_constant():
            return "Your function gives the same answer for every input. Use its arguments."
        return self._check_case(case) or ""

    @cached_property
    def is_nondeterministic(self) -> bool:
        """Whether the first case gives a different result once every case has been run."""
        results = [self.run_case(case) for case in self.cases]
        repeated = call_in_isolation(self.function, self.exercise.inputs[0])
        # A result that cannot be compared, such as None, does not even match itself.
        return self._matches_result(0, results[0]) and not self._matches_result(0, repeated)

    def get_drawable_pair(self, case: int) -> AnswerPair | None:
        """Return the answer and the expected one, if the answer is well formed and finite."""
        try:
            answer, expected = self._normalise_pair(case, self.compute_expected(case))
        except AnswerFormatError:
            return None
        arrays = [array for array in iterate_arrays(answer) if array.dtype == float]
        is_drawable = all(np.all(np.abs(array) < MAX_DRAWABLE_MAGNITUDE) for array in arrays)
        return (answer, expected) if is_drawable else None

    def describe_largest_difference(self, case: int) -> str:
        """Locate the largest error in an array that is displayed abbreviated. Otherwise ""."""
        if self.exercise.judge or (pair := self.get_drawable_pair(case)) is None:
            return ""
        answer, expected = pair
        if not (isinstance(answer, np.ndarray) and isinstance(expected, np.ndarray)):
            return ""
        if answer.dtype != float or answer.shape != expected.shape or answer.size <= MAX_ITEM_COUNT:
            return ""
        index = np.unravel_index(np.argmax(np.abs(answer - expected)), answer.shape)
        return (
            f"They differ most at {list(map(int, index))}, where {expected[index]:.8g} was "
            f"expected and {answer[index]:.8g} returned."
        )

    def _normalise_pair(self, case: int, reference: object) -> AnswerPair:
        any_order = self.exercise.any_order
        answer = normalise_answer(self.run_case(case).value, reference, any_order)
        return answer, normalise_answer(reference, reference, any_order)

    def _check_case(self, case: int) -> str | None:
        """Return the reason why `case` fails, or None if it passes."""
        if (error := self.run_case(case).error) is not None:
            return _explain_error(error)
        try:
            answer, expected = self._normalise_pair(case, self.compute_expected(case))
        except AnswerFormatError as format_error:
            if self._has_expected_numbers():
                return f"The numbers are right. {format_error}"
            return str(format_error)
        if has_nan(answer):
            return (
                "Your answer holds NaN, “not a number”. That comes from 0 / 0, the mean of "
                "nothing, or the root or log of a negative number."
            )
        verdict = self._judge_answer(answer, expected, case)
        if isinstance(verdict, str):
            return verdict
        if verdict:
            return None
        arguments = self.exercise.inputs[case]
        if not self.exercise.judge and is_close(answer, expected, NEAR_MISS_TOLERANCE, arguments):
            if _is_rounded(answer, expected):
                return "Your answer is the right one, rounded. Return it with all of its digits."
            return (
                "Your answer is close, but not the same. Compare your method with the lesson's, "
                "step by step, and round nothing on the way."
            )
        if case > 0:
            return "Your function is right on simpler input, but not on this. What is new here?"
        return "That is not the expected answer. Try working this input by hand."

    def _judge_answer(
        self, answer: NormalisedAnswer, expected: NormalisedAnswer, case: int
    ) -> bool | str:
        """Return True to accept `answer`, and False or the judge's message to reject it."""
        exercise, arguments = self.exercise, self.exercise.inputs[case]
        if exercise.judge is None:
            return is_close(answer, expected, exercise.tolerance, arguments)
        # An answer on which the judge raises, such as infinite weights, is rejected.
        verdict = call_in_isolation(exercise.judge, (answer, expected, *arguments)).value
        return verdict if isinstance(verdict, str) else bool(verdict)

    def _matches_result(self, case: int, other: CallResult) -> bool:
        result, exercise = self.run_case(case), self.exercise
        if result.error is not None or other.error is not None:
            return format_value(result.error) == format_value(other.error)
        try:
            pair = self._normalise_pair(case, other.value)
            if is_close(*pair, exercise.tolerance, exercise.inputs[case]):
                return True
            # A judge takes only answers in the solution's format, which a mistake may not have.
            self._normalise_pair(case, self.compute_expected(case))
        except AnswerFormatError:
            return False
        return exercise.judge is not None and self._judge_answer(*pair, case) is True

    def _has_expected_numbers(self) -> bool:
        """Return True if every result has the expected numbers in order, however nested."""
        tolerance = self.exercise.tolerance
        for case, arguments in enumerate(self.exercise.inputs):
            actual = flatten_numbers(self.run_case(case).value)
            expected = flatten_numbers(self.compute_expected(case))
            if has_nan(actual) or not is_close(actual, expected, tolerance, arguments):
                return False
        return True

    def _is_constant(self) -> bool:
        first_value = self.run_case(0).value
        pairs = (self._normalise_pair(case, first_value) for case in self.cases)
        try:
            return all(is_close(*pair, 0, ()) and not has_nan(pair) for pair in pairs)
        except AnswerFormatError:
            return False


def _is_rounded(answer: NormalisedAnswer, expected: NormalisedAnswer) -> bool:
    """Return True if `answer` is `expected` rounded to some number of decimals."""
    actual, exact = flatten_numbers(answer), flatten_numbers(expected)
    return any(np.array_equal(actual, exact.round(decimals)) for decimals in range(-6, 13))


def _explain_error(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return (
            "`exit()` and `quit()` shut down Python itself, so the check stopped your function "
            "there. To leave a function, use `return` and the answer."
        )
    explanations = [
        explanation
        for substrings, explanation in _ERROR_EXPLANATIONS.items()
        if any(substring in str(error) for substring in substrings)
    ]
    return " ".join(["Your function stopped with an error.", *explanations])


def _is_mutated(before: object, after: np.ndarray) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    return is_pandas_object(before) and not before.equals(after)
