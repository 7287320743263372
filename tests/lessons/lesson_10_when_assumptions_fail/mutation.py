"""Lesson 10's data for tests/lessons/test_mutants.py."""

import numpy as np


def draw_constrained_arguments(name, sampler):
    rng, n = sampler.rng, sampler.n
    match name:
        case "runs_statistic" | "fan_statistic" | "robust_slope_error":
            return sampler.draw_line_residuals()
        case "training_runs":
            return {
                "time": np.sort(sampler.draw_reals(n)),
                "train": rng.permutation(n)[: 3 * n // 4],
            }
