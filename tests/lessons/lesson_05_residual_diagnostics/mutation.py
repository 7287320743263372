"""Lesson 05's data for tests/lessons/test_mutants.py."""


def draw_constrained_arguments(name, sampler):
    match name:
        case "estimate_sigma":
            return sampler.draw_line_residuals()
