"""Explorers for lesson 11: ridge, the lasso and the elastic net."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
lazy from sklearn.linear_model import enet_path

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.lesson_11_too_many_features import figures
from course_utils.widgets import Explorer, LogSlider, Point, Slider, Toggle, explore

TRAINING_ROW_COUNT = 75  # few enough for least squares to overfit with 60 columns
WEIGHT_LIMITS = (-40, 115)
CORRELATION_MATRIX = np.array([[1, 0.4], [0.4, 1]])  # XᵀX / n, for two standardised features
UNIT_DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
ANGLES = np.linspace(0, 2 * np.pi, 7201)
UNIT_CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])

type PathSolver = Callable[[np.ndarray, np.ndarray, list[float]], np.ndarray]


def _standardise_columns(X: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return (X - reference.mean(axis=0)) / reference.std(axis=0)


def _compute_ridge_path(Z: np.ndarray, y: np.ndarray, penalties: list[float]) -> np.ndarray:
    """Return the slopes, with a column for each penalty."""
    Phi = basis.with_intercept(Z)
    return np.column_stack([solvers.ridge(Phi, y, penalty)[1:] for penalty in penalties])


def _compute_elastic_net_path(
    Z: np.ndarray, y: np.ndarray, penalties: list[float], l1_ratio: float = 1
) -> np.ndarray:
    """Return the slopes for centred `Z`, with a column for each of the ascending `penalties`."""
    _, path, _ = enet_path(
        Z, y - y.mean(), l1_ratio=l1_ratio, alphas=penalties[::-1], tol=1e-8, max_iter=100_000
    )
    return path[:, ::-1]


def _set_up_stem_axes(ax: Axes, true_weights: np.ndarray) -> None:
    """Set up axes for weight against column index, and mark the non-zero true weights."""
    columns = np.flatnonzero(true_weights)
    ax.set(xlim=(-1, len(true_weights)), ylim=WEIGHT_LIMITS, xlabel="column", ylabel="weight")
    ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
    figures.true_weight_rings(ax, columns, true_weights[columns])
    note = "○ the true weights\n(all others are 0)"
    plotting.draw_note(ax, note, "upper right", color=plotting.TRUTH)


def _draw_weight_stems(ax: Axes, w: np.ndarray) -> None:
    """Draw a stem for each non-zero weight."""
    columns = np.flatnonzero(w)
    style = {"color": plotting.FIT, "linewidth": 3, "solid_capstyle": "round", "snap": False}
    # The offset of 0.01 gives a tiny weight's stem enough length to be drawn, as a dot.
    plotting.draw_segments(ax, columns, 0, columns + 0.01, w[columns], **style)


def _create_path_explorer(compute_path: PathSolver, penalty_slider: Slider, alt: str) -> Explorer:
    """Return an explorer of a regularisation path, on the data with 6 useful columns of 60."""
    X, y, _, _, true_weights = datasets.six_useful_features()
    n, penalties = TRAINING_ROW_COUNT, penalty_slider.get_stops()
    Z = _standardise_columns(X, reference=X[:n])
    path = compute_path(Z[:n], y[:n], penalties)
    validation_residuals = y[n:, None] - y[:n].mean() - Z[n:] @ path
    validation_r2 = 1 - np.mean(validation_residuals**2, axis=0) / y[n:].var()

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        path_ax, stem_ax = axes
        is_useful = true_weights != 0
        plotting.curves(path_ax, penalties, path[~is_useful].T, linewidth=0.8)
        plotting.curves(path_ax, penalties, path[is_useful].T, color=plotting.FIT, linewidth=2.2)
        figures.set_up_penalty_axis(path_ax, penalties)
        path_ax.set(ylabel="weight", ylim=WEIGHT_LIMITS)
        plotting.draw_note(path_ax, "thick: useful\nthin: useless", "lower right")
        _set_up_stem_axes(stem_ax, true_weights * X[:n].std(axis=0))

    def draw_frame(axes: Sequence[Axes], penalty: float) -> None:
        path_ax, stem_ax = axes
        index = penalties.index(penalty)
        w, (bottom, top) = path[:, index], WEIGHT_LIMITS
        plotting.draw_segments(path_ax, penalty, bottom, penalty, top, clip_on=False)
        path_ax.set_title(f"validation R² {plotting.format_number(validation_r2[index], '.3f')}")
        _draw_weight_stems(stem_ax, w)
        stem_ax.set_title(f"{np.sum(w == 0)} of {len(w)} weights are exactly 0")

    return explore(draw_frame, draw_backdrop, panels=2, penalty=penalty_slider, alt=alt)


def ridge_paths() -> Explorer:
    """Raise ridge's penalty, and see sixty weights shrink."""
    return _create_path_explorer(
        _compute_ridge_path,
        LogSlider(0.01, 10_000, 25, value=0.1, label="penalty λ", format="{:,g}"),
        alt="As the penalty grows, the weights drift toward zero, some after rising at first, "
        "and none of them stays there.",
    )


def lasso_paths() -> Explorer:
    """Raise the lasso's penalty, and see sixty weights reach zero one by one."""
    return _create_path_explorer(
        _compute_elastic_net_path,
        LogSlider(0.01, 100, 25, value=1, label="penalty λ", format="{:g}"),
        alt="As the penalty grows, the useless weights drop to exactly zero while the six useful "
        "ones are still large. A far heavier penalty removes those too.",
    )


def _compute_excess_cost(w: np.ndarray, w_ols: np.ndarray) -> np.ndarray:
    """Return J(w) − J(w_ols) for each row of `w`."""
    return np.sum((w - w_ols) @ CORRELATION_MATRIX * (w - w_ols), axis=-1)


def _minimise_in_l2_ball(w_ols: np.ndarray, radius: float) -> np.ndarray:
    if np.linalg.norm(w_ols) <= radius:
        return w_ols
    candidates = radius * UNIT_CIRCLE
    return candidates[np.argmin(_compute_excess_cost(candidates, w_ols))]


def _minimise_in_l1_ball(w_ols: np.ndarray, radius: float) -> np.ndarray:
    if np.abs(w_ols).sum() <= radius:
        return w_ols
    # On each edge the cost is a quadratic in t, where w = corner + t · edge and 0 ≤ t ≤ 1.
    corners, edges = radius * UNIT_DIAMOND[:-1], radius * np.diff(UNIT_DIAMOND, axis=0)
    weighted_edges = edges @ CORRELATION_MATRIX
    t = np.vecdot(w_ols - corners, weighted_edges) / np.vecdot(edges, weighted_edges)
    # Rounding keeps a minimum that is exactly at a corner from missing it by 1e-16.
    candidates = corners + np.clip(t, 0, 1).round(12)[:, None] * edges
    return candidates[np.argmin(_compute_excess_cost(candidates, w_ols))]


def _format_weight(weight: float) -> str:
    return "exactly 0" if weight == 0 else plotting.format_number(weight)


def circle_and_diamond() -> Explorer:
    """Minimise the cost within an L2 ball and an L1 ball, whose corners give exact zeros."""
    circle = UNIT_CIRCLE[::100]
    unit_contour = circle @ np.linalg.inv(np.linalg.cholesky(CORRELATION_MATRIX))  # excess cost 1
    constraints = [
        ("ridge", circle, _minimise_in_l2_ball),
        ("lasso", UNIT_DIAMOND, _minimise_in_l1_ball),
    ]

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax in axes:
            ax.set(xlim=(-4, 4), ylim=(-3, 3), box_aspect=0.75, xlabel="w₁", ylabel="w₂")
            ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
            ax.axvline(0, color=plotting.MUTED, linewidth=0.8)

    def draw_frame(axes: Sequence[Axes], best: np.ndarray, budget: float) -> None:
        for ax, (name, unit_ball, minimise_cost) in zip(axes, constraints, strict=True):
            w = minimise_cost(best, budget)
            contour = best + np.sqrt(_compute_excess_cost(w, best)) * unit_contour
            ax.fill(*(budget * unit_ball).T, color=plotting.BASIS, alpha=0.45, linewidth=0)
            ax.plot(*contour.T, color=plotting.MUTED, linewidth=1.6)
            ax.plot(*best, "P", color=plotting.INK, markersize=10, clip_on=False)
            plotting.fit(ax, *w, marker="o", markersize=10)
            ax.set_title(f"{name}: w₁ = {_format_weight(w[0])}, w₂ = {_format_weight(w[1])}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        figsize=(9.6, 4.1),
        best=Point(2.4, 0.9, panel=1, label="the least-squares weights"),
        budget=Slider(0.2, 2.6, 0.1, value=1.0, label="budget", format="{:.1f}"),
        alt="An oval contour of the cost touches a circle where neither weight is zero. It "
        "touches a diamond at a corner, where one weight is exactly zero.",
    )


def lasso_selections() -> Explorer:
    """Show which columns the lasso selects in each of twelve independent samples."""
    true_weights = np.sort(datasets.six_useful_features().true_weights)[::-1]  # useful ones first
    is_useful = true_weights != 0
    penalty_slider = LogSlider(1, 100, 21, value=3.98, label="penalty λ", format="{:g}")
    penalties, seeds = penalty_slider.get_stops(), range(1, 13)
    bottom, top = 12.7, 0.3

    def select_columns(seed: int, twin: bool) -> np.ndarray:
        """Return whether each weight is non-zero, with a column for each penalty."""
        X, y = datasets.rows_from_weights(true_weights, TRAINING_ROW_COUNT, seed)
        if twin:
            X[:, -1] = X[:, 0] + 0.05 * X[:, -1]
        return _compute_elastic_net_path(_standardise_columns(X, reference=X), y, penalties) != 0

    selections = {
        twin: np.array([select_columns(seed, twin) for seed in seeds]) for twin in (False, True)
    }

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-0.7, 59.7), ylim=(bottom, top), ylabel="sample", yticks=[1, 4, 8, 12])
        ax.set_xticks([2.5, 32.5], ["6 useful", "54 useless columns"])
        ax.tick_params(axis="x", length=0)
        ax.axvspan(-0.7, 5.5, color=plotting.TRUTH, alpha=0.18, linewidth=0)
        ax.axvline(5.5, color=plotting.TRUTH, linestyle="--", linewidth=1.2)

    def draw_frame(ax: Axes, penalty: float, twin: bool) -> None:
        is_selected = selections[twin][:, :, penalties.index(penalty)]
        if twin:  # highlight the first column and its near-copy
            for column in (0, len(true_weights) - 1):
                plotting.draw_segments(
                    ax, column, top, column, bottom, color="#F0E442", linewidth=11
                )
        rows, columns = np.nonzero(is_selected)
        plotting.draw_segments(
            ax, columns, rows + 0.7, columns, rows + 1.3, color=plotting.FIT, linewidth=6
        )
        mean_useful_count = is_selected[:, is_useful].sum(axis=1).mean()
        mean_useless_count = is_selected[:, ~is_useful].sum(axis=1).mean()
        exact_count = np.all(is_selected == is_useful, axis=1).sum()
        ax.set_title(
            f"Kept, on average: {mean_useful_count:.1f} useful, {mean_useless_count:.1f} useless. "
            f"Exactly right in {exact_count} of {len(seeds)}."
        )

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(9.6, 3.8),
        penalty=penalty_slider,
        twin=Toggle(label="last column mimics the first"),
        alt="In each of twelve samples the lasso keeps the six useful columns, and also a "
        "scattering of useless ones that differs from sample to sample.",
    )


def elastic_net_paths() -> Explorer:
    """Mix ridge into the lasso's penalty, and see near-copies of a feature share its weight."""
    X, y = datasets.three_copies()
    names = ["copy A", "copy B", "copy C", "separate", "useless"]
    penalty_slider = LogSlider(0.03, 30, 25, value=0.3, label="penalty λ", format="{:g}")
    penalties = penalty_slider.get_stops()
    l1_ratios = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1]
    paths = {ratio: _compute_elastic_net_path(X, y, penalties, ratio) for ratio in l1_ratios}
    bottom, top = -0.2, 2.2

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        path_ax, bar_ax = axes
        figures.set_up_penalty_axis(path_ax, penalties)
        path_ax.set(ylabel="weight", ylim=(bottom, top))
        plotting.draw_note(path_ax, "thick: copies\nthin: others", "upper right")
        plotting.set_up_coefficient_axes(bar_ax, names, (-0.5, 2.4))

    def draw_frame(axes: Sequence[Axes], mix: float, penalty: float) -> None:
        path_ax, bar_ax = axes
        path = paths[mix]
        w = path[:, penalties.index(penalty)]
        plotting.curves(path_ax, penalties, path[:3].T, color=plotting.FIT, linewidth=2.2)
        plotting.curves(path_ax, penalties, path[3:].T)
        plotting.draw_segments(path_ax, penalty, bottom, penalty, top, clip_on=False)
        plotting.coefficient_bars(bar_ax, names, w)
        bar_ax.set_title(f"the copies differ by up to {np.ptp(w[:3]):.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        mix=Slider.over(l1_ratios, value=1, label="lasso's share"),
        penalty=penalty_slider,
        alt="The lasso shares the weight very unevenly among three near-copies of one feature. "
        "With some ridge mixed in, their three paths run together.",
    )
