"""Random arguments for every exercise, over all that its task allows.

They are written from the tasks in the notebooks, and share no code with the exercises' cases.
A lesson's `mutation.draw_constrained_arguments` overrides the defaults here.
"""

from functools import cache

import numpy as np

from course_utils.practice.catalogue import find_exercise
from tests.lessons.discovery import LESSON_OF_EXERCISE, load_test_data

SAMPLE_COUNT = 60


class Sampler:
    """Draws the arguments of one call, which has `n` rows and `p` features."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.n, self.p = self.draw_integer(15, 30), self.draw_integer(2, 4)

    def draw_integer(self, low, high):
        return int(self.rng.integers(low, high, endpoint=True))

    def draw_reals(self, *shape):
        """Return values of either sign, whose mean and spread vary from call to call."""
        return self.rng.normal(self.rng.normal(), self.rng.uniform(0.3, 3), shape or None)

    def draw_mask(self):
        return self.rng.permutation(self.n) < self.draw_integer(3, self.n // 2)

    def draw_line_residuals(self):
        """Return x, with the residuals `e` and leverages `h` of a line fitted to random y."""
        x, y = self.draw_reals(self.n), self.draw_reals(self.n)
        hat_matrix = np.vander(x, 2) @ np.linalg.pinv(np.vander(x, 2))
        return {"x": x, "e": y - hat_matrix @ y, "h": np.diag(hat_matrix)}

    def draw_argument(self, parameter):
        """Return a value for a parameter whose name says what it holds."""
        n, p = self.n, self.p
        match parameter:
            case "w0" | "w1" | "score" | "mean" | "true_slope":
                return self.draw_reals()
            case "X" | "X_new" | "X_train" | "Phi":
                return self.draw_reals(n, p) * self.rng.uniform(0.3, 2, p)
            case "w" | "centres":
                return self.draw_reals(p)
            case "degree" | "highest":
                return self.draw_integer(1, 4)
            case "steps" | "max_steps" | "batch_size":
                return self.draw_integer(1, 8)
            case "p" | "k":
                return self.draw_integer(1, p)
            case "i":
                return self.draw_integer(0, n - 1)
            case "j":
                return self.draw_integer(0, p - 1)
            case "r":
                return self.rng.uniform(-1, 1)
            case "width" | "penalty" | "reach":
                return self.rng.uniform(0.1, 3)
            case "learning_rate":
                return self.rng.uniform(0.002, 0.02)
            case "level":
                return self.rng.uniform(0.5, 0.99)
            case "spread":
                return self.rng.uniform(0.1, 3, n)
            case "held" | "is_test":
                return self.draw_mask()
            case "dummy":
                return self.draw_mask().astype(float)
            case "fold":
                return self.rng.permutation(n) % self.rng.choice([2, 3, 5, n])
            case "house":
                return self.rng.integers(n, size=n)
            case "draws":
                return self.rng.integers(n, size=(5, n))
            case "Y":
                return self.draw_reals(n, 8)
            case "tables":
                return list(self.draw_reals(4, n, p))
        return self.draw_reals(n)


@cache
def draw_random_inputs(name):
    """Return SAMPLE_COUNT tuples of arguments for exercise `name`."""
    parameters, inputs = find_exercise(name).parameters, []
    mutation_data = load_test_data(LESSON_OF_EXERCISE[name], "mutation")
    draw_constrained_arguments = mutation_data.get("draw_constrained_arguments", lambda *_: None)
    for sampler in map(Sampler, range(SAMPLE_COUNT)):
        constrained = draw_constrained_arguments(name, sampler) or {}
        arguments = [
            constrained[parameter] if parameter in constrained else sampler.draw_argument(parameter)
            for parameter in parameters
        ]
        inputs.append(tuple(arguments))
    return inputs
