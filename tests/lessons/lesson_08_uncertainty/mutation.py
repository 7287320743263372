"""Lesson 08's data for tests/lessons/test_mutants.py."""

import numpy as np
from scipy import stats

from tests.lessons.mutants import TIES_ARE_IMPROBABLE

ACCEPTED_SURVIVORS = {
    "slope_coverage": {
        "distance <= reach * fits.standard_errors[1] -> "
        "distance < reach * fits.standard_errors[1]": TIES_ARE_IMPROBABLE
    }
}


def draw_constrained_arguments(name, sampler):
    rng, n = sampler.rng, sampler.n
    match name:
        case "simulated_p_value":
            flat_ts = sampler.draw_reals(n)
            return {"t": rng.choice(flat_ts), "flat_ts": flat_ts}
        case "range_for_one_child":
            return {"x_new": sampler.draw_reals(), "t_star": stats.t.ppf(0.975, n - 2)}


# Wrong methods, which the cases must reject.


def simulated_p_value_by_doubling_a_tail(t, flat_ts):
    return min(1, 2 * np.mean(flat_ts >= abs(t)))
