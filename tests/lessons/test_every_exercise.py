"""Invariants of every exercise in the course."""

import subprocess
import sys
from collections import Counter
from copy import deepcopy
from importlib import import_module

import numpy as np
import pytest

from course_utils import practice
from course_utils.practice.authoring import Exercise
from course_utils.practice.cards import Prose
from course_utils.practice.catalogue import exercise_names, find_exercise
from tests.lessons.discovery import (
    ALTERNATIVE_ANSWERS,
    EXERCISES,
    find_exercise_cell,
    get_package_name,
    run_as_cell,
)

parametrize_by_exercise = pytest.mark.parametrize(("lesson", "name"), EXERCISES)
# In lesson 04, X is a design matrix "used as given", with its column of ones.
CONSTANT_COLUMNS = {("normal_weights", "X"), ("new_direction", "X")}


def test_names_are_unique_over_the_course():
    names = Counter(name for names in exercise_names().values() for name in names)
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("lesson", exercise_names())
def test_catalogue_lists_every_exercise_in_the_module(lesson):
    module = import_module(f"course_utils.lessons.{get_package_name(lesson)}.exercises")
    defined_names = [e.name for e in vars(module).values() if isinstance(e, Exercise)]
    assert sorted(defined_names) == sorted(exercise_names()[lesson])


@parametrize_by_exercise
def test_exercise_has_cases_hints_reasoning_and_mistakes(lesson, name):
    exercise = find_exercise(name)
    assert len(exercise.inputs) >= 3
    assert isinstance(exercise.hints, list | tuple) and len(exercise.hints) >= 2
    assert exercise.reasoning.strip()
    assert len(exercise.mistakes) >= 2
    assert [parameter.values[0] for parameter in ALTERNATIVE_ANSWERS].count(name) >= 2


@parametrize_by_exercise
def test_cases_have_no_degenerate_or_oddly_shaped_input(lesson, name):
    exercise = find_exercise(name)
    for parameter, *values in zip(exercise.parameters, *exercise.inputs, strict=True):
        [dimension_count] = {np.ndim(value) for value in values}
        assert dimension_count == 2 or not parameter[0].isupper(), parameter
        if dimension_count and parameter.split("_")[0] in ("x", "X", "y", "Y", "t", "e"):
            # A constant column, which includes a single row, has no spread to divide by.
            is_constant = any(np.any(np.ptp(value, axis=0) == 0) for value in values)
            assert not is_constant or (name, parameter) in CONSTANT_COLUMNS, parameter


@parametrize_by_exercise
def test_solution_passes_and_does_not_mutate_its_arguments(lesson, name):
    result = practice.check(name, find_exercise(name).function)
    assert result.passed and "in place" not in result.message, result.message


@parametrize_by_exercise
def test_the_solution_as_shown_passes_when_pasted_into_the_lesson(lesson, name):
    _, namespace = find_exercise_cell(lesson, name)
    result = practice.check(name, run_as_cell(find_exercise(name).source, namespace)[name])
    assert result.passed, result.message


@pytest.mark.parametrize(("name", "answer"), ALTERNATIVE_ANSWERS)
def test_alternative_answer_passes(name, answer):
    assert answer.__code__.co_code != find_exercise(name).function.__code__.co_code
    result = practice.check(name, answer)
    assert result.passed, result.message


@parametrize_by_exercise
def test_the_notebooks_starter_is_not_attempted(lesson, name):
    cell, namespace = find_exercise_cell(lesson, name)
    starter = run_as_cell(cell.source, namespace)[name]
    result = practice.check(name, starter)
    assert not result.passed
    assert result.status == "not attempted yet", result.message

    # A bug hunt's starter is recognised by its text. It must be wrong when it is run, too.
    wrapped_result = practice.check(name, lambda *arguments: starter(*arguments))
    assert not wrapped_result.passed
    if find_exercise(name).planted_bug:
        assert "left the bug in place" in wrapped_result.message, wrapped_result.message


@parametrize_by_exercise
def test_each_mistake_gets_its_own_message(lesson, name):
    for mistake in find_exercise(name).mistakes:
        result = practice.check(name, mistake.function)
        assert not result.passed, f"no case exposes: {mistake.message}"
        assert result.blocks[0] == Prose(mistake.message), f"expected: {mistake.message}\n{result}"
        assert "NameError" not in result.message and "could not be drawn" not in result.message


@parametrize_by_exercise
def test_a_hard_coded_answer_fails(lesson, name):
    exercise = find_exercise(name)
    for arguments in exercise.inputs[:1] + exercise.inputs[-1:]:
        answer = exercise(*deepcopy(arguments))
        assert not practice.check(name, lambda *_, answer=answer: answer).passed


def replace_with_nan(value):
    if isinstance(value, dict):
        return {key: replace_with_nan(part) for key, part in value.items()}
    if isinstance(value, tuple):
        return tuple(map(replace_with_nan, value))
    return np.full(np.shape(list(value) if isinstance(value, set) else value), np.nan)


@parametrize_by_exercise
@pytest.mark.parametrize(
    "corrupt_answer", [replace_with_nan, lambda value: [value]], ids=["nan", "extra-axis"]
)
def test_nan_and_the_wrong_shape_fail(lesson, name, corrupt_answer):
    solution = find_exercise(name)
    assert not practice.check(name, lambda *arguments: corrupt_answer(solution(*arguments))).passed


@parametrize_by_exercise
def test_printed_answer_is_diagnosed(lesson, name, capsys):
    solution = find_exercise(name)
    result = practice.check(name, lambda *arguments: print(solution(*arguments)))
    assert not result.passed and "You printed the answer; return it" in result.message
    assert capsys.readouterr().out == ""


@parametrize_by_exercise
def test_answer_that_mutates_its_arguments_does_not_affect_later_checks(lesson, name):
    solution = find_exercise(name)

    def overwrite_arguments(*arguments):
        answer = deepcopy(solution(*arguments))
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                argument[...] = 0
            elif hasattr(argument, "iloc"):
                argument.drop(argument.index, inplace=True)
        return answer

    assert practice.check(name, overwrite_arguments).passed
    assert practice.check(name, solution.function).passed


CHECK_UNTOUCHED_STARTERS = """
import sys
from course_utils import practice
from course_utils.practice.catalogue import exercise_names, find_exercise
from course_utils.progress_files import NOT_ATTEMPTED

def run_starter(*arguments):
    ...

for lesson, names in exercise_names().items():
    for name in names:
        bug = find_exercise(name).planted_bug
        assert practice.check(name, bug.function if bug else run_starter).status == NOT_ATTEMPTED
    heavy_modules = {"sklearn", "scipy", "pandas", "matplotlib", "ipywidgets"} & set(sys.modules)
    assert not heavy_modules, f"lesson {lesson} imports {heavy_modules}"
    loaded = [name.partition(".lessons.lesson_")[2][:2] for name in sys.modules]
    assert max(loaded) == lesson, loaded
"""


def test_untouched_checks_import_nothing_heavy_and_no_later_lesson():
    result = subprocess.run(
        [sys.executable, "-c", CHECK_UNTOUCHED_STARTERS], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
