"""Solvers for the weights w that minimise the cost J(w) = ‖y − Φw‖² / n.

`Phi` is the design matrix Φ, of shape (n, p). No function adds a column of ones to it.
"""

import math
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import count, islice, repeat

import numpy as np
from numpy.typing import ArrayLike

from course_utils.numerics.descent import compute_divergence_threshold, compute_path_costs
from course_utils.numerics.factorisation import Factorisation
from course_utils.numerics.rank_deficiency import solve_least_squares
from course_utils.numerics.ridge import (
    find_intercept_column,
    is_well_conditioned,
    solve_ridge_stably,
)
from course_utils.validation import (
    Array,
    validate_array,
    validate_design_and_target,
    validate_integer,
    validate_matrix,
    validate_positive,
    validate_vector,
)
from course_utils.validation.column_matching import check_weight_order

MAX_GRID_SIZE = 10_000_000


def least_squares(Phi: ArrayLike, y: ArrayLike) -> Array:
    """Return the weights that minimise ‖y − Φw‖²: w = (ΦᵀΦ)⁻¹Φᵀy, without its loss of digits.

    If many weights tie (dependent columns, or p > n), it returns those with the least ‖w‖.

    Parameters
    ----------
    Phi : array-like of shape (n, p)
    y : array-like of shape (n,), or (n, m) for m targets

    Returns
    -------
    array of shape (p,) or (p, m)

    >>> least_squares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    Phi, y = validate_design_and_target(Phi, y)
    return solve_least_squares(Phi, y)  # np.linalg.solve(Phi.T @ Phi, Phi.T @ y), made accurate


def normal_equations(Phi: ArrayLike, y: ArrayLike) -> Array:
    """Solve ΦᵀΦw = Φᵀy directly, which loses digits if the columns are nearly dependent.

    Shapes are as in `least_squares`.

    >>> normal_equations([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    Phi, y = validate_design_and_target(Phi, y)
    if not Factorisation(Phi).is_full_rank:
        raise ValueError(
            "The columns of Phi are dependent, so the normal equations have many solutions. "
            "Drop a column, or use least_squares, which returns the one with the least ‖w‖."
        )
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


def ridge(Phi: ArrayLike, y: ArrayLike, penalty: float) -> Array:
    """Return the weights that minimise ‖y − Φw‖² + λ‖w‖², which solve (ΦᵀΦ + λI)w = Φᵀy.

    `penalty` is λ ≥ 0, scikit-learn's `alpha`. The intercept, which is the weight of Φ's first
    column of ones, is not penalised. Shapes are as in `least_squares`.

    >>> ridge([[1, -1], [1, 0], [1, 1]], [1, 3, 5], penalty=2).round(6)
    array([3., 1.])
    """
    Phi, y = validate_design_and_target(Phi, y)
    penalty = validate_positive(penalty, "penalty", allow_zero=True)
    n, p = Phi.shape
    intercept = find_intercept_column(Phi)
    if p <= n:
        identity = np.eye(p)
        identity[intercept] = 0  # no penalty on the intercept
        with np.errstate(over="ignore", invalid="ignore"):  # an overflow is not well-conditioned
            A = Phi.T @ Phi + penalty * identity
        if is_well_conditioned(A, y):
            return np.linalg.solve(A, Phi.T @ y)
    return solve_ridge_stably(Phi, y, penalty, intercept)  # the same weights, without forming A


def mse(Phi: ArrayLike, y: ArrayLike, w: ArrayLike) -> float | Array:
    """Return the cost J(w) = ‖y − Φw‖² / n.

    `y` has shape (n,) and `w` (p,). If `w` has shape (p, m), the result is its m columns' costs.

    >>> float(mse([[1, 0], [1, 1]], [1, 3], w=[1, 0]))
    2.0
    """
    Phi, y, w = _validate_cost_inputs(Phi, y, w)
    return np.mean((y - Phi @ w) ** 2, axis=0)


def gradient(Phi: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """Return ∇J = 2Φᵀ(Φw − y) / n, the direction in which the cost rises fastest.

    The arguments are as in `mse`, and the result has the shape of `w`.

    >>> gradient([[1, 0], [1, 1]], [1, 3], w=[0, 0])
    array([-4., -3.])
    """
    Phi, y, w = _validate_cost_inputs(Phi, y, w)
    return 2 * (Phi.T @ (Phi @ w - y)) / len(y)


def greatest_curvature(Phi: ArrayLike) -> float:
    """Return L, the largest eigenvalue of the Hessian 2ΦᵀΦ / n. Descent diverges if η > 2 / L.

    >>> round(greatest_curvature([[1, -2], [1, 2]]), 6)
    8.0
    """
    Phi = validate_matrix(Phi, "Phi")
    n, p = Phi.shape
    gram = Phi.T @ Phi if p <= n else Phi @ Phi.T  # both have the same non-zero eigenvalues
    return float(np.linalg.eigvalsh(2 * gram / n).max())


def grid_search(Phi: ArrayLike, y: ArrayLike, candidates: Sequence[ArrayLike]) -> Array:
    """Return the combination of `candidates` with the least cost, with shape (p,).

    `y` has shape (n,), and `candidates` holds p lists: the values to try for each weight.

    >>> grid_search([[1, 0], [1, 1], [1, 2]], [1, 3, 5], [range(5), range(5)])
    array([1., 2.])
    """
    Phi, y = validate_design_and_target(Phi, y)
    y, axes = validate_vector(y, "y"), _validate_candidates(Phi, candidates)
    grid = np.reshape(np.meshgrid(*axes), (len(axes), -1))  # a column for each combination
    chunks = np.array_split(grid, 1 + grid.shape[1] * len(y) // 1_000_000, axis=1)  # limits memory
    costs = np.hstack([mse(Phi, y, w) for w in chunks])
    return grid[:, costs.argmin()].copy()


@dataclass(frozen=True, repr=False, eq=False)
class Descent:
    """The result of `gradient_descent`. Row 0 of `path` and of `costs` is the start."""

    path: Array  # (steps + 1, p)
    costs: Array  # (steps + 1,): the MSE on all the rows
    weights: Array  # (p,): a copy of the last row of `path`
    diverged: bool
    converged: bool  # whether the last ‖∇J‖ is below the tolerance

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return len(self.path) - 1

    def __repr__(self) -> str:
        outcome = "diverged" if self.diverged else f"cost {self.costs[-1]:.4g}"
        return f"Descent({self.steps} steps, {outcome})"


@np.errstate(over="ignore", invalid="ignore")  # divergence is reported in the result
def gradient_descent(
    Phi: ArrayLike,
    y: ArrayLike,
    learning_rate: float,
    steps: int = 100,
    *,
    start: ArrayLike | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    tolerance: float = 0.0,
) -> Descent:
    """Repeat w ← w − η∇J, where η is `learning_rate` and ∇J = 2Φᵀ(Φw − y) / n.

    Parameters
    ----------
    Phi, y : array-likes of shape (n, p) and (n,)
    steps, tolerance
        It stops after `steps`, once ‖∇J‖ on all the rows is below `tolerance`, or on divergence.
    start : array-like of shape (p,), default zeros
    batch_size, seed : int
        Each step uses `batch_size` rows (by default, all), shuffled by `seed` for each epoch.

    Returns
    -------
    Descent
        The `path`, its `costs`, the last `weights`, and whether it `converged` or `diverged`.

    >>> descent = gradient_descent([[1, -1], [1, 0], [1, 1]], [1, 3, 5], learning_rate=0.3)
    >>> descent.weights.round(6), descent.path.shape, descent.diverged
    (array([3., 2.]), (101, 2), False)
    """
    Phi, y, w = _validate_descent_inputs(Phi, y, start)
    learning_rate = validate_positive(learning_rate, "learning_rate")
    tolerance = validate_positive(tolerance, "tolerance", allow_zero=True)
    divergence_threshold = compute_divergence_threshold(Phi, y, w)

    path = [w]
    for Phi_batch, y_batch in _generate_batches(Phi, y, batch_size, steps, seed):
        batch_gradient = 2 / len(y_batch) * (Phi_batch.T @ (Phi_batch @ w - y_batch))
        is_diverging = not np.abs(batch_gradient).max() <= divergence_threshold
        if is_diverging or _has_converged(Phi, y, w, tolerance):
            break
        w = w - learning_rate * batch_gradient
        path.append(w)
    return _summarise_descent(Phi, y, np.array(path), learning_rate, batch_size, tolerance)


def _generate_batches(
    Phi: Array, y: Array, batch_size: int | None, steps: int, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Yield the rows of Φ and y for each step. An epoch uses every row once."""
    n, steps = len(y), validate_integer(steps, "steps", minimum=0)
    size = n if batch_size is None else validate_integer(batch_size, "batch_size", minimum=1)
    if size >= n:
        return repeat((Phi, y), steps)
    rng = np.random.default_rng(seed)
    epochs = (rng.permutation(n) for _ in count())
    batches = (order[i : i + size] for order in epochs for i in range(0, n, size))
    return ((Phi[rows], y[rows]) for rows in islice(batches, steps))


def _has_converged(Phi: Array, y: Array, w: Array, tolerance: float) -> bool:
    if tolerance == 0:
        return False
    return bool(np.linalg.norm(2 * (Phi.T @ (Phi @ w - y)) / len(y)) < tolerance)


def _summarise_descent(
    Phi: Array, y: Array, path: Array, rate: float, batch_size: int | None, tolerance: float
) -> Descent:
    """Drop the points whose cost overflowed, and classify the outcome."""
    costs = compute_path_costs(Phi, y, path)
    is_finite = np.isfinite(costs)
    if not (is_finite[0] and np.isfinite(np.sum(Phi**2))):
        raise ValueError("The squares of Phi or y are too large to store. Standardise them.")
    path, costs = path[is_finite], costs[is_finite]
    converged = _has_converged(Phi, y, path[-1], tolerance)
    if not is_finite.all():
        diverged = True
    elif batch_size is not None and batch_size < len(y):  # the cost may rise without diverging
        diverged = bool(costs[-1] > 100 * max(costs[0], np.mean(y**2)))
    else:
        diverged = not converged and rate * greatest_curvature(Phi) > 2 + 1e-12
    return Descent(path, costs, path[-1].copy(), diverged, converged)


def _validate_descent_inputs(
    Phi: ArrayLike, y: ArrayLike, start: ArrayLike | None
) -> tuple[Array, Array, Array]:
    check_weight_order(Phi, start, "start")
    Phi, y = validate_design_and_target(Phi, y)
    w = np.zeros(Phi.shape[1]) if start is None else validate_vector(start, "start")
    _check_weight_count(Phi, w, "start")
    return Phi, validate_vector(y, "y"), w


def _validate_cost_inputs(Phi: ArrayLike, y: ArrayLike, w: ArrayLike) -> tuple[Array, Array, Array]:
    """Return Φ, y and w, with y shaped so that y − Φw cannot broadcast a column against a row."""
    check_weight_order(Phi, w, "w")
    Phi, y = validate_design_and_target(Phi, y)
    w = np.atleast_1d(validate_array(w, "w"))
    _check_weight_count(Phi, w, "w")
    if y.shape[1:] == w.shape[1:]:
        return Phi, y, w
    y = validate_vector(y, "y")
    return Phi, y if w.ndim == 1 else y[:, None], w


def _validate_candidates(Phi: Array, candidates: Sequence[ArrayLike]) -> list[Array]:
    if hasattr(candidates, "keys"):  # iteration would yield the keys
        raise ValueError(
            f"candidates is a {type(candidates).__name__}. Pass a list with one list of values "
            "for each column of Phi, in order."
        )
    axes = [validate_vector(values, "candidates") for values in candidates]
    _check_weight_count(Phi, axes, "candidates")
    if (grid_size := math.prod(map(len, axes))) > MAX_GRID_SIZE:
        raise ValueError(
            f"candidates gives a grid of {grid_size:,} points, and the limit is {MAX_GRID_SIZE:,}. "
            "Pass fewer values, or use least_squares."
        )
    return axes


def _check_weight_count(Phi: Array, w: Sized, name: str) -> None:
    if len(w) != Phi.shape[1]:
        raise ValueError(
            f"Phi needs a weight for each of its columns ({Phi.shape[1]}), but {name} has "
            f"{len(w)}. For an intercept, add the column of ones with basis.with_intercept."
        )
