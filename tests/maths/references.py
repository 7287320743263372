"""Independent expected values: NIST's certified results, and exact rational arithmetic."""

import os
import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

NIST_DIR = Path(os.environ.get("NIST_STRD_DIR", "unset"))
NIST_SKIP_REASON = "set NIST_STRD_DIR to a directory with NIST's StRD linear regression .dat files"
NIST_NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_NAMES += [f"Wampler{k}" for k in range(1, 6)]


class NistProblem(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    intercept: bool
    weights: np.ndarray
    standard_errors: np.ndarray
    sigma: float
    r2: float


def load_nist_problem(name):
    lines = (NIST_DIR / f"{name}.dat").read_text().splitlines()
    header, data = "\n".join(lines[:60]), np.loadtxt(lines[60:])
    powers, weights, errors = np.array(
        re.findall(r"^ +B(\d+) +(\S+) +(\S+) *$", header, re.MULTILINE), dtype=float
    ).T
    X = data[:, 1:]
    if X.shape[1] == 1:
        X = X ** powers[powers > 0]
    sigma, r2 = (
        float(re.search(rf"{label} +([\d.E+-]+)", header)[1])
        for label in ("Standard Deviation", "R-Squared")
    )
    return NistProblem(X, data[:, 0], powers[0] == 0, weights, errors, sigma, r2)


def count_correct_digits(actual, expected):
    """Return the log relative error of the worst entry, up to 15. It is absolute where 0."""
    scale = np.where(np.equal(expected, 0), 1, np.abs(expected))
    error = np.abs(np.subtract(actual, expected)) / scale
    return float(np.clip(-np.log10(max(np.max(error), 1e-15)), 0, 15))


def convert_to_fractions(values):
    return np.frompyfunc(Fraction, 1, 1)(np.asarray(values).astype(object))


def solve_exactly(A, b):
    """One solution of a consistent system of fractions, by Gauss–Jordan elimination."""
    rows, pivots = np.column_stack([A, b]), []
    for j in range(A.shape[1]):
        i = len(pivots)
        if len(candidates := np.flatnonzero(rows[i:, j])):
            rows[[i, i + candidates[0]]] = rows[[i + candidates[0], i]]
            pivot_row = rows[i] / rows[i, j]
            rows -= np.outer(rows[:, j], pivot_row)
            rows[i] = pivot_row
            pivots.append(j)
    x = convert_to_fractions(np.zeros(A.shape[1]))
    x[pivots] = rows[: len(pivots), -1]
    return x


def compute_exact_weights(Phi, y, sample_weight=None):
    """The least-squares weights for independent columns, rounded only at the end."""
    Phi, y = convert_to_fractions(Phi), convert_to_fractions(y)
    weighted_transpose = (
        Phi.T if sample_weight is None else Phi.T * convert_to_fractions(sample_weight)
    )
    return solve_exactly(weighted_transpose @ Phi, weighted_transpose @ y).astype(float)


def compute_exact_minimum_norm_weights(Phi, y):
    """The minimum-norm solution is the one in the span of G = ΦᵀΦ: w = Gv with GGv = Φᵀy."""
    Phi, y = convert_to_fractions(Phi), convert_to_fractions(y)
    gram = Phi.T @ Phi
    return (gram @ solve_exactly(gram @ gram, Phi.T @ y)).astype(float)


def compute_exact_ridge_weights(X, y, penalty, intercept):
    """Solve the p × p normal equations of ridge in fractions. An intercept is not penalised."""
    Phi = convert_to_fractions(np.c_[np.ones(len(X)), X] if intercept else X)
    penalties = np.r_[np.zeros(int(intercept)), np.full(X.shape[1], penalty)]
    gram = Phi.T @ Phi + convert_to_fractions(np.diag(penalties))
    return solve_exactly(gram, Phi.T @ convert_to_fractions(y)).astype(float)


def generate_data(n=60, p=3, seed=0):
    """A well-conditioned X and y."""
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 2, size=(n, p))
    return X, 2 + X @ rng.normal(size=p) / 3 + rng.normal(size=n)
