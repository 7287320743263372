"""Right answers to lesson 00's exercises, by the methods that students use."""

import numpy as np

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "B"


def predict(x, w0, w1):
    return np.polyval([w1, w0], x)


def predict_by_dot_product(x, w0, w1):
    return np.array([1, x]) @ np.array([w0, w1])
