"""Lesson 12's data for tests/lessons/test_mutants.py."""

import numpy as np
import pandas as pd

from tests.lessons.mutants import TIES_ARE_IMPROBABLE

ACCEPTED_SURVIVORS = {
    "share_caught": {
        "np.exp(y_hat + low) <= price -> np.exp(y_hat + low) < price": TIES_ARE_IMPROBABLE,
        "price <= np.exp(y_hat + high) -> price < np.exp(y_hat + high)": TIES_ARE_IMPROBABLE,
    }
}


def draw_constrained_arguments(name, sampler):
    rng, n, p = sampler.rng, sampler.n, sampler.p
    match name:
        case "years_since_work":
            built = rng.integers(1990, 2016, n)
            renovated = rng.integers(built, 2017) * sampler.draw_mask()
            return {"sold": rng.integers(2010, 2016, n), "built": built, "renovated": renovated}
        case "predict_prices":
            return {"train": _draw_sales(rng, n), "new": _draw_sales(rng, n)}
        case "expected_prices":
            return {"y_hat": sampler.draw_reals(p), "e": rng.normal(0, 0.5, n)}
        case "share_caught":
            y_hat, e = sampler.draw_reals(n), rng.normal(0, 0.5, 2 * n)
            return {"e": e, "y_hat": y_hat, "price": np.exp(rng.normal(y_hat, 0.5))}


def _draw_sales(rng, row_count):
    area, price = rng.uniform(500, 5000, row_count), rng.uniform(1e5, 2e6, row_count)
    return pd.DataFrame({"area": area, "grade": rng.integers(3, 13, row_count), "price": price})


# Wrong methods, which the cases must reject.


def share_already_seen_by_distinct_houses(house, is_test):
    return np.mean(np.isin(np.unique(house[is_test]), house[~is_test]))


def share_caught_by_symmetric_range(e, y_hat, price, level):
    return np.mean(np.abs(np.log(price) - y_hat) <= np.quantile(np.abs(e), level))
