"""Each exercise's cases must reject every change to its solution that changes the maths."""

from dataclasses import replace

import pytest

from course_utils import practice
from course_utils.practice.attempt import Attempt
from course_utils.practice.catalogue import find_exercise
from tests.lessons.discovery import ALTERNATIVE_ANSWERS, EXERCISES, collect_methods, load_test_data
from tests.lessons.mutants import generate_mutants
from tests.lessons.random_inputs import draw_random_inputs


def passes_cases(exercise, function):
    return Attempt(exercise, function).find_first_failure() is None


def copy_with_random_cases(exercise):
    return replace(exercise, cases=lambda rng: draw_random_inputs(exercise.name))


def find_survivors(exercise):
    """Return the mutants that pass the cases, but are not equivalent on random inputs."""
    randomised = copy_with_random_cases(exercise)
    return [
        mutant.description
        for mutant in generate_mutants(exercise)
        if passes_cases(exercise, mutant.function)
        # Random inputs cannot show that a change at a tie is harmless.
        and (mutant.is_boundary_change or not passes_cases(randomised, mutant.function))
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("lesson", "name"), EXERCISES)
def test_cases_kill_every_mutant_that_is_not_equivalent(lesson, name):
    # A survivor is accepted, with its reason, if no case should kill it.
    accepted_survivors = load_test_data(lesson, "mutation").get("ACCEPTED_SURVIVORS", {})
    assert find_survivors(find_exercise(name)) == list(accepted_survivors.get(name, {}))


@pytest.mark.parametrize(("name", "wrong_method"), collect_methods("mutation"))
def test_wrong_method_is_rejected_for_its_values(name, wrong_method):
    """These plausible methods are more than one mutation away from the solution."""
    result = practice.check(name, wrong_method)
    assert not result.passed and "returned: " in result.message, result.message


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer"), ALTERNATIVE_ANSWERS)
def test_solution_agrees_with_alternative_answer_on_random_inputs(name, answer):
    randomised = copy_with_random_cases(find_exercise(name))
    # Iterative solvers, such as `curve_fit`, stop short of full precision.
    assert passes_cases(replace(randomised, tolerance=max(randomised.tolerance, 1e-4)), answer)


@pytest.mark.parametrize(
    ("name", "weak_case", "survivor"),
    [
        ("retest_score", (80, 50, 0.4), "r -> abs(r)"),
        ("mean_squared_error", ([3], [1]), "np.mean(e ** 2) -> np.sum(e ** 2)"),
        ("mean_squared_error", ([1, 2], [0, 3]), "e ** 2 -> abs(e)"),
        ("estimate_sigma", ([0, 0, 0, 0], 1), "len(e) -> (len(e)) - 1"),
        ("standardise_like", ([[1], [3]], [[0], [5]]), "X.mean(axis=0) -> X.mean()"),
        ("simulated_p_value", (2, [1, 3]), "np.abs(flat_ts) >= abs(t) -> np.abs(flat_ts) > abs(t)"),
    ],
)
def test_weak_case_leaves_a_survivor(name, weak_case, survivor):
    assert survivor in find_survivors(replace(find_exercise(name), cases=lambda rng: [weak_case]))
