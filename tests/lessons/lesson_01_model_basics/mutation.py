"""Lesson 01's data for tests/lessons/test_mutants.py."""


def draw_constrained_arguments(name, sampler):
    match name:
        case "predict_many":
            return {"w": sampler.draw_reals(sampler.p + 1)}
