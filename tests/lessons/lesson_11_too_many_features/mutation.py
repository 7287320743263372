"""Lesson 11's data for tests/lessons/test_mutants.py."""


def draw_constrained_arguments(name, sampler):
    n, p = sampler.n, sampler.p
    match name:
        case "ridge_weights" | "weights_through_components":
            X, y = sampler.draw_reals(n, p), sampler.draw_reals(n)
            return {"X": X - X.mean(axis=0), "y": y - y.mean()}
