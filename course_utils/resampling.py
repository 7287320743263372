"""The bootstrap: refits a model on rows drawn with replacement from its own data."""

import math
from collections.abc import Callable
from copy import deepcopy
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from course_utils.formatting import format_list
from course_utils.model import Fit
from course_utils.numerics.refitting import Refitter
from course_utils.validation import Array, Indices, check_rows_match, validate_integer

MAX_DEFICIENT_FRACTION = 0.01  # redrawing more resamples than this makes intervals too narrow
MIN_TRIAL_COUNT, MAX_TRIAL_COUNT = 100, 10_000  # resamples drawn to estimate that fraction

type Sampler = Callable[[np.random.Generator], Indices]


def bootstrap(
    fit: Fit,
    resamples: int = 1000,
    *,
    block: int | None = None,
    clusters: ArrayLike | None = None,
    seed: int = 0,
) -> Array:
    """Refit the weights on each of `resamples` sets of rows, drawn with replacement.

    A rank-deficient resample, such as one that misses a rare category, is drawn again. If over 1%
    are, the spread would be too small, so it raises a ValueError that names the column.

    Parameters
    ----------
    fit : the result of `ols` or `ols_many`, with k weights
    block : int, optional
        Draw runs of this many consecutive rows, which wrap from the last row to the first.
    clusters : array-like of shape (n,), optional
        Each row's cluster label. Draw whole clusters.

    Returns
    -------
    array of shape (k, resamples), or (k, m, resamples) for m targets

    >>> from course_utils import ols
    >>> slopes = bootstrap(ols(range(8), [0, 2, 4, 5, 5, 5, 5, 6]), resamples=500)[1]
    >>> slopes.shape
    (500,)
    """
    if not isinstance(fit, Fit):
        raise ValueError(f"fit has type {type(fit).__name__}. Call bootstrap(ols(X, y)).")
    fit.require_degrees_of_freedom(1)
    resamples = validate_integer(resamples, "resamples", minimum=1)
    draw_rows, unit = _select_sampler(fit, block, clusters)
    refitter = Refitter(fit.factorisation, fit.weights, fit.weighted_residuals)
    rng = np.random.default_rng(seed)

    weights: list[Array] = []
    while len(weights) < resamples:
        rows = draw_rows(rng)  # by default, rng.integers(n, size=n)
        w = refitter.refit_weights(rows)  # ols(X[rows], y[rows]), with any sample_weight[rows]
        if w is not None:
            weights.append(w)
        if refitter.refit_count == min(resamples, MAX_TRIAL_COUNT):
            _check_deficient_fraction(fit, refitter, partial(draw_rows, deepcopy(rng)), unit)
    return np.stack(weights, axis=-1)


def _select_sampler(fit: Fit, block: int | None, clusters: ArrayLike | None) -> tuple[Sampler, str]:
    """Return a function that draws one resample, and the name of the unit that it draws."""
    n = fit.n
    if clusters is not None:
        if block is not None:
            raise ValueError("Pass either block or clusters, not both.")
        return partial(_draw_clusters, _encode_clusters(clusters, fit)), "clusters"
    if block is None:
        return lambda rng: rng.integers(n, size=n), "rows"
    block = validate_integer(block, "block", minimum=1)
    if block >= n:
        raise ValueError(
            f"block must be shorter than the {n} rows, or no resample differs, but it is {block}."
        )
    return partial(_draw_blocks, n, block), "blocks"


def _draw_blocks(n: int, length: int, rng: np.random.Generator) -> Indices:
    starts = rng.integers(n, size=math.ceil(n / length))
    return (starts[:, None] + np.arange(length)).ravel()[:n] % n


def _draw_clusters(codes: Indices, rng: np.random.Generator) -> Indices:
    cluster_count = codes.max() + 1
    drawn = rng.integers(cluster_count, size=cluster_count)
    draw_counts = np.bincount(drawn, minlength=cluster_count)
    return np.repeat(np.arange(len(codes)), draw_counts[codes])


def _encode_clusters(clusters: ArrayLike, fit: Fit) -> Indices:
    """Return each row's cluster as an integer from 0."""
    labels = np.asarray(clusters, dtype=object)
    if labels.shape != (fit.n,):
        raise ValueError(
            f"clusters needs one label for each of the {fit.n} rows, but has shape {labels.shape}."
        )
    if fit.index is not None:
        check_rows_match(X=fit.index.to_series(), clusters=clusters)
    codes, _ = pd.factorize(labels)
    if missing_count := np.count_nonzero(codes < 0):
        raise ValueError(f"clusters has no label for {missing_count} of the rows. Give each one.")
    if codes.max() == 0:
        raise ValueError("clusters puts every row in one cluster, so no resample would differ.")
    return codes


def _check_deficient_fraction(
    fit: Fit, refitter: Refitter, draw_rows: Callable[[], Indices], unit: str
) -> None:
    """Raise if too many resamples are rank-deficient. Draw more until that is clear."""
    while _is_fraction_undecided(refitter.deficient_count, refitter.refit_count):
        for _ in range(MIN_TRIAL_COUNT):
            refitter.refit_weights(draw_rows())
    fraction = refitter.deficient_count / refitter.refit_count
    if fraction <= MAX_DEFICIENT_FRACTION:
        return
    first_feature = int(fit.intercept)
    names, counts = fit.names[first_feature:], refitter.undetermined_counts[first_feature:]
    undetermined = [repr(names[j]) for j in np.argsort(-counts, kind="stable") if counts[j] > 0]
    raise ValueError(
        f"{fraction:.1%} of the resamples are rank-deficient, and the limit is "
        f"{MAX_DEFICIENT_FRACTION:.0%}: too few {unit} determine the weight of "
        f"{format_list(undetermined or ['the intercept'])}, so the bootstrap's intervals would be "
        "too narrow. Merge rare categories (the reference level too), drop that column, or, if "
        "the rows are independent, use fit.weight_intervals()."
    )


def _is_fraction_undecided(deficient_count: int, trial_count: int) -> bool:
    """Return True if the trials are few, or the count is within 3 standard errors of its limit."""
    limit = MAX_DEFICIENT_FRACTION * trial_count
    is_close = deficient_count > 0 and abs(deficient_count - limit) < 3 * limit**0.5
    return trial_count < MIN_TRIAL_COUNT or (is_close and trial_count < MAX_TRIAL_COUNT)
