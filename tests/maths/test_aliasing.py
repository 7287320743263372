"""Changing a returned array in place changes nothing else."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from course_utils import ols, solvers
from course_utils.model import Fit, ols_many
from tests.maths.references import generate_data

X, y = generate_data(12, 2)
FIT_BUILDERS = {
    "unweighted": lambda: ols(X, y),
    "weighted": lambda: ols(X, y, sample_weight=1 + y**2),
    "many": lambda: ols_many(X, np.c_[y, y**2]),
}


def find_mutable_attributes(fit):
    public = [name for name in dir(fit) if not name.startswith("_")]
    return [name for name in public if isinstance(getattr(fit, name), np.ndarray | list)]


@pytest.mark.parametrize("kind", FIT_BUILDERS)
def test_mutating_one_attribute_leaves_every_attribute_intact(kind):
    expected = FIT_BUILDERS[kind]()
    names = find_mutable_attributes(expected)
    assert {"y", "names", "weights", "residuals", "leverage"} < set(names)
    for mutated in names:
        fit = FIT_BUILDERS[kind]()
        values = getattr(fit, mutated)
        values *= 0
        for name in names:
            assert_array_equal(getattr(fit, name), getattr(expected, name), f"{mutated}: {name}")
        assert_array_equal(fit.predict(X), expected.predict(X))


def test_assignment_raises_attribute_error():
    fit = ols(X, y)
    with pytest.raises(AttributeError, match="fit.residuals cannot be assigned"):
        fit.residuals -= 1


def test_fit_can_be_pickled_and_documented():
    fit = ols(X, y)
    for clone in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        assert_array_equal(clone.residuals, fit.residuals)
    assert Fit.residuals.__doc__ == "e = y − ŷ. Shape (n,)."


def test_descent_weights_share_no_memory_with_the_path():
    descent = solvers.gradient_descent(X, y, 0.01)
    assert_array_equal(descent.weights, descent.path[-1])
    assert not np.shares_memory(descent.weights, descent.path)
