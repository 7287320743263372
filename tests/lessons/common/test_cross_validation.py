"""Checks the subset cross-validator against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from course_utils.lessons.common.cross_validation import SubsetCrossValidator


def test_subset_cross_validator_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, columns = rng.normal(3, 1, (53, 4)), rng.normal(size=53), [1, 3]
    validator, ridge = SubsetCrossValidator(X, y, penalty=2), Ridge(alpha=2)
    expected = cross_val_predict(ridge, X[:, columns], y)
    assert validator.predict_out_of_fold(columns) == pytest.approx(expected)
    w1, w3 = ridge.fit(X[:, columns], y).coef_
    assert validator.fit_slopes(columns) == pytest.approx([0, w1, 0, w3])
