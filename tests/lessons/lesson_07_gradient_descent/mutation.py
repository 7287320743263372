"""Lesson 07's data for tests/lessons/test_mutants.py."""

import numpy as np

from course_utils import solvers
from tests.lessons.mutants import TIES_ARE_IMPROBABLE

ACCEPTED_SURVIVORS = {
    "steps_until_flat": {
        "np.linalg.norm(gradient) < tolerance -> "
        "np.linalg.norm(gradient) <= tolerance": TIES_ARE_IMPROBABLE
    }
}


def draw_constrained_arguments(name, sampler):
    rng = sampler.rng
    match name:
        case "steps_until_flat":
            return {"learning_rate": rng.uniform(0.01, 0.1), "tolerance": rng.uniform(0.1, 3)}


# Wrong methods, which the cases must reject.


def one_pass_by_equal_batches(Phi, y, w, learning_rate, batch_size):
    for rows in np.array_split(np.arange(len(y)), np.ceil(len(y) / batch_size)):
        w = w - learning_rate * solvers.gradient(Phi[rows], y[rows], w)
    return w
