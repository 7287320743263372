"""`check`, which tests a student's function and composes the feedback."""

import inspect
from collections.abc import Callable

import numpy as np

from course_utils.practice import introspection, progress
from course_utils.practice.attempt import Attempt
from course_utils.practice.authoring import Exercise
from course_utils.practice.cards import (
    AMBER,
    GREEN,
    GREY,
    Block,
    Card,
    Code,
    HintPrompt,
    render_image,
)
from course_utils.practice.catalogue import find_exercise
from course_utils.practice.notebook_shell import display_if_discarded
from course_utils.practice.value_formatting import format_labelled_values, format_value
from course_utils.progress_files import FAILED, NOT_ATTEMPTED, PASSED
lazy from course_utils.plotting.pictures import axes

MAX_ERROR_LENGTH = 400  # characters
_COLOUR_BY_STATUS = {PASSED: GREEN, FAILED: AMBER, NOT_ATTEMPTED: GREY}


class Feedback(Card):
    """The result of a check. It is truthy if `passed`, and `message` is its plain text."""

    def __init__(self, name: str, status: str, *blocks: Block | str) -> None:
        super().__init__(f"{name}: {status}", *blocks, colour=_COLOUR_BY_STATUS[status])
        self.exercise_name = name
        self.status, self.passed = status, status == PASSED

    def __bool__(self) -> bool:
        return self.passed


@display_if_discarded
def check(name: str, function: Callable) -> Feedback:
    """Test `function`, your answer to the exercise `name`, on inputs that the lesson has not shown.

    The result has `.passed` and `.message`. The scorecard records it.

    >>> check("predict", lambda x, w0, w1: w0 + w1 * x).passed
    True
    """
    exercise = find_exercise(name)
    try:
        feedback = assess_function(exercise, function)
    except KeyboardInterrupt as interrupt:
        if not (line := introspection.format_error_line(function, interrupt)):
            raise
        advice = "You stopped the check at this line. Is it in a loop that never ends?"
        feedback = Feedback(name, FAILED, advice, Code(line))
    feedback.add_notice(progress.record_check(name, feedback.status))
    return feedback


def assess_function(exercise: Exercise, function: Callable) -> Feedback:
    """Return the feedback on `function` as an answer to `exercise`, without recording it."""
    name, bug = exercise.name, exercise.planted_bug
    prompt = f'Stuck? Run `practice.hint("{name}")`, and then `practice.solution("{name}")`.'
    stub_message = f"Replace the `...` and run the cell again. {prompt}"

    # Starters are recognised without being run, so that Run All is fast and its output is the same
    # on every machine.
    if introspection.is_stub(function):
        return Feedback(name, NOT_ATTEMPTED, stub_message)
    definition = introspection.dump_definition(function) if bug else None
    if bug and definition and definition == introspection.dump_definition(bug.function):
        return Feedback(name, NOT_ATTEMPTED, bug.message, HintPrompt(prompt))
    if problem := _check_signature(exercise, function):
        return Feedback(name, FAILED, problem)

    attempt = Attempt(exercise, function)
    case = attempt.find_first_failure()
    if case is None:
        return Feedback(name, PASSED, *_format_success_messages(attempt))
    if attempt.has_placeholder(case):
        return Feedback(name, NOT_ATTEMPTED, stub_message)
    if bug and attempt.matches_function(bug.function):
        if definition is None:
            return Feedback(name, NOT_ATTEMPTED, bug.message, HintPrompt(prompt))
        diagnosis = f"Your change has left the bug in place. {bug.message}"
    else:
        messages = (m.message for m in exercise.mistakes if attempt.matches_function(m.function))
        diagnosis = next(messages, "") or attempt.describe_failure(case)
    details = _build_failure_details(attempt, case)
    return Feedback(name, FAILED, diagnosis, *details, HintPrompt(prompt))


def _check_signature(exercise: Exercise, function: object) -> str | None:
    """Return the reason why `function` cannot take the exercise's arguments, or None."""
    name, parameters = exercise.name, exercise.parameters
    if not callable(function):
        return (
            "Pass the function itself, with no brackets after its name: "
            f'`practice.check("{name}", {name})`.'
        )
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        return f"Your function should take these arguments: `{name}({', '.join(parameters)})`."
    except ValueError:  # Some built-in functions have no signature.
        pass
    return None


def _format_success_messages(attempt: Attempt) -> list[str]:
    messages = [f"Right on all {len(attempt.exercise.inputs)} test inputs."]
    if mutated := attempt.find_mutated_parameters():
        messages.append(
            f"One caution: your function changes {_format_names(mutated)} in place. The check gave "
            "it copies, but in your notebook it would overwrite the data."
        )
    return messages


def _build_failure_details(attempt: Attempt, case: int) -> list[Block | str]:
    """Return the blocks that show the failing input, and what the function did with it."""
    exercise, result = attempt.exercise, attempt.run_case(case)
    blocks: list[Block | str] = []
    if (error := result.error) is not None:
        line = introspection.format_error_line(attempt.function, error)
        summary = f"{type(error).__name__}: {str(error)[:MAX_ERROR_LENGTH]}".removesuffix(": ")
        blocks.append(Code(f"{line}\n{summary}".strip()))
    if global_names := introspection.find_global_data(attempt.function):
        advice = (
            "Anything that it changes there stays changed for the next call."
            if attempt.is_nondeterministic
            else "The check brings its own data, so work from the arguments."
        )
        names = _format_names(global_names)
        blocks.append(f"Your function takes {names} from elsewhere in the notebook. {advice}")
    blocks += ["The smallest test input that fails:", Code(_format_case(attempt, case))]
    if difference := attempt.describe_largest_difference(case):
        blocks.append(difference)
    if result.stdout.strip():
        blocks += ["On that input, it printed:", Code(result.stdout.rstrip())]
    if exercise.draw_picture and (pair := attempt.get_drawable_pair(case)):
        try:
            blocks.append(_render_picture(exercise.draw_picture, *pair, *exercise.inputs[case]))
        except Exception as error:  # The author's error must not cost the student their feedback.
            blocks.append(Code(f"{exercise.location}: its picture could not be drawn: {error!r}"))
    return blocks


@np.errstate(all="ignore")
def _render_picture(draw_picture: Callable[..., str], *arguments: object) -> Block:
    ax = axes(figsize=(5.2, 3.0))
    alt = draw_picture(ax, *arguments)
    if not isinstance(alt, str):
        raise TypeError("the function must return the picture's alt text")
    return render_image(ax, alt)


def _format_case(attempt: Attempt, case: int) -> str:
    """Format the case's arguments, the expected value and the returned value."""
    exercise, result = attempt.exercise, attempt.run_case(case)
    arguments = zip(exercise.parameters, exercise.inputs[case], strict=False)
    inputs = {f"{name} = ": value for name, value in arguments}
    expected = attempt.compute_expected(case)
    outputs = {"expected: ": expected}
    if result.error is None:
        outputs["returned: "] = result.value
    digits = 12 if format_value(expected) == format_value(result.value) else 6
    return f"{format_labelled_values(inputs)}\n\n{format_labelled_values(outputs, digits)}"


def _format_names(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
