"""Lesson 00's data for tests/lessons/test_mutants.py."""


def draw_constrained_arguments(name, sampler):
    match name:
        case "predict":
            return {"x": sampler.draw_reals()}
