"""Lesson 04's data for tests/lessons/test_mutants.py."""

import numpy as np


def draw_constrained_arguments(name, sampler):
    match name:
        case "polynomial_fitted":
            return {"x": np.linspace(-1, 1, sampler.n), "degree": sampler.draw_integer(1, 9)}
