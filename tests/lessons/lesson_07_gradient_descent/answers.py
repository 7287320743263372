"""Right answers to lesson 07's exercises, by the methods that students use."""

import numpy as np
from scipy import linalg

from course_utils import solvers

# The quiz's right options, in order. A model worked them out from the questions alone.
RIGHT_OPTIONS = "CBDACB"


def gradient_step(rows, targets, weights, eta):
    misses = [np.dot(row, weights) - target for row, target in zip(rows, targets, strict=True)]
    return [w - eta * 2 * np.mean(misses * rows[:, j]) for j, w in enumerate(weights)]


def gradient_step_by_course_utils(Phi, y, w, learning_rate):
    return w - learning_rate * solvers.gradient(Phi, y, w)


def gradient_step_by_gradient_descent(Phi, y, w, learning_rate):
    return solvers.gradient_descent(Phi, y, learning_rate, 1, start=w).weights


def gradient_step_by_updating_in_place(Phi, y, w, learning_rate):
    w += learning_rate * 2 * (y - Phi @ w) @ Phi / len(Phi)
    return w


def weights_after(Phi, y, eta, steps):
    return solvers.gradient_descent(Phi, y, eta, steps).weights


def weights_after_by_closed_form(Phi, y, learning_rate, steps):
    shrink = np.eye(Phi.shape[1]) - 2 * learning_rate * Phi.T @ Phi / len(y)
    best = np.linalg.lstsq(Phi, y)[0]
    return best - np.linalg.matrix_power(shrink, steps) @ best


def rate_limit(Phi):
    return len(Phi) / np.linalg.svd(Phi, compute_uv=False)[0] ** 2


def rate_limit_by_eigvals(Phi):
    return 2 / np.linalg.eigvals(2 * Phi.T @ Phi / len(Phi)).max()


def rate_limit_by_eig(Phi):
    return 2 / max(np.linalg.eig(2 * Phi.T @ Phi / len(Phi))[0])


def rate_limit_by_scipy(Phi):
    return 2 / np.max(linalg.eigvals(2 * Phi.T @ Phi / len(Phi)))


def rate_limit_by_spectral_norm(Phi):
    return 2 / np.linalg.norm(2 * Phi.T @ Phi / len(Phi), 2)


def rate_limit_by_course_utils(Phi):
    return 2 / solvers.greatest_curvature(Phi)


def steps_until_flat(Phi, y, eta, tolerance, most):
    return solvers.gradient_descent(Phi, y, eta, most, tolerance=tolerance).steps


def steps_until_flat_by_while_loop(Phi, y, learning_rate, tolerance, max_steps):
    w, steps = np.zeros(Phi.shape[1]), 0
    while steps < max_steps and np.linalg.norm(solvers.gradient(Phi, y, w)) > tolerance:
        w, steps = gradient_step(Phi, y, np.array(w), learning_rate), steps + 1
    return steps


def one_pass(Phi, y, w, eta, size):
    if len(y) == 0:
        return w
    return one_pass(Phi[size:], y[size:], gradient_step(Phi[:size], y[:size], w, eta), eta, size)


def one_pass_by_splitting(Phi, y, w, learning_rate, batch_size):
    for rows in np.split(np.arange(len(y)), range(batch_size, len(y), batch_size)):
        w -= learning_rate * 2 * Phi[rows].T @ (Phi[rows] @ w - y[rows]) / len(rows)
    return w
