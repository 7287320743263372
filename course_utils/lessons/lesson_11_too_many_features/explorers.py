"""Explorers for lesson 11: noise features, principal components and double descent."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from course_utils import basis, datasets, plotting
from course_utils.lessons.lesson_11_too_many_features import figures
from course_utils.widgets import Explorer, Slider, Toggle, explore


def _predict_with_nested_models(X: np.ndarray, y_train: np.ndarray) -> np.ndarray:
    """Fit X's first rows to `y_train`. Row p of the result is ŷ from the first p features."""
    Phi = basis.with_intercept(X)
    # The QR factors of Φ's leading columns are leading blocks of Q and R, so one QR fits them all.
    Q, R = np.linalg.qr(Phi[: len(y_train)])
    weights = np.cumsum(np.linalg.inv(R) * (Q.T @ y_train), axis=1)
    return (Phi @ weights).T


def _compute_r2(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """Return R² along the last axis of `y_hat`."""
    return 1 - np.mean((y - y_hat) ** 2, axis=-1) / y.var()


def noise_columns() -> Explorer:
    """Add columns of dice rolls, and compare the training, adjusted and held-out R²."""
    mass, n, sample_count = datasets.shuffled_masses(), 100, 41
    feature_counts = [1, *range(5, 100, 5), 99]
    samples = [datasets.dice_rolls(n - 1, seed) for seed in range(sample_count)]
    # Indexed by sample, feature count and penguin.
    y_hat = np.array([_predict_with_nested_models(X, mass[:n])[feature_counts] for X in samples])
    training_r2_by_sample = _compute_r2(mass[:n], y_hat[..., :n])
    median_sample_indices = np.argsort(training_r2_by_sample, axis=0)[sample_count // 2]
    training_r2 = np.median(training_r2_by_sample, axis=0)
    held_out_r2 = np.median(_compute_r2(mass[n:], y_hat[..., n:]), axis=0)
    # Adjusted R² is 0 / 0 at the last count, where p = n − 1.
    chance_r2 = np.array(feature_counts[:-1]) / (n - 1)
    adjusted_r2 = np.append((training_r2[:-1] - chance_r2) / (1 - chance_r2), np.nan)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        prediction_ax, score_ax = axes
        figures.mass_prediction_axes(prediction_ax)
        prediction_ax.set_title("A typical set of dice")
        score_ax.set(xlim=(0, 102), ylim=(-3, 1.15), xlabel="columns of dice", ylabel="R²")
        score_ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
        score_ax.set_title(f"The median of {sample_count} sets")

    def draw_frame(axes: Sequence[Axes], p: int) -> None:
        prediction_ax, score_ax = axes
        index = feature_counts.index(p)
        predicted = y_hat[median_sample_indices[index], index]
        plotting.data(prediction_ax, mass[:n], predicted[:n], zorder=3)
        plotting.held_out(prediction_ax, mass[n : n + 60], predicted[n : n + 60], markersize=4.5)

        prefix = slice(index + 1)
        counts, style = feature_counts[prefix], {"linestyle": "-", "markevery": [index]}
        plotting.data(score_ax, counts, training_r2[prefix], **style)
        plotting.held_out(score_ax, counts, held_out_r2[prefix], markeredgewidth=2, **style)
        score_ax.plot(
            counts, adjusted_r2[prefix], "s-", color=plotting.INK, linewidth=1.2, markevery=[index]
        )
        adjusted_text = "undefined" if p == n - 1 else plotting.format_number(adjusted_r2[index])
        plotting.draw_note(
            score_ax,
            f"● training {training_r2[index]:.2f}\n■ adjusted {adjusted_text}\n"
            f"◇ held out {plotting.format_number(held_out_r2[index])}",
            "lower left",
        )

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        p=Slider.over(feature_counts, value=50, label="columns of dice"),
        alt="As columns of dice are added, the training R² climbs steadily to one. Adjusted R² "
        "wanders about zero, and R² on held-out penguins falls far below it.",
    )


def widest_direction() -> Explorer:
    """Rotate a line through two standardised features, to maximise the projected variance."""
    X = datasets.auto()[["weight", "horsepower"]].to_numpy()[::6]
    Z = (X - X.mean(axis=0)) / X.std(axis=0)

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-3.4, 3.4), ylim=(-3.4, 3.4), box_aspect=1)
        ax.set(xlabel="weight (standard units)", ylabel="horsepower (standard units)")
        plotting.data(ax, *Z.T)

    def draw_frame(ax: Axes, angle: int) -> None:
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        scores = Z @ direction
        projections = np.outer(scores, direction)
        plotting.draw_segments(ax, *Z.T, *projections.T, color=plotting.MUTED, linewidth=0.7)
        plotting.fit(ax, *np.outer(direction, [-5, 5]), linewidth=1.2)
        plotting.fit(ax, *projections.T, linestyle="none", marker="s", markersize=4)
        ax.set_title(f"{scores.var() / Z.var(axis=0).sum():.0%} of the variance kept")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.0, 4.3),
        angle=Slider(0, 180, 5, value=110, label="direction", format="{}°"),
        alt="Cars form a long, rising cloud. Dropped on to a line across the cloud they bunch "
        "together, and on to a line along it they stay spread out.",
    )


def _evaluate_ridge(
    X: np.ndarray, y: np.ndarray, n: int, penalties: Sequence[float]
) -> list[tuple[float, float, float]]:
    """Fit the first n rows, and return (training MSE, held-out MSE, ‖w‖) for each penalty."""
    X, y = X - X[:n].mean(axis=0), y - y[:n].mean()
    U, s, Vt = np.linalg.svd(X[:n], full_matrices=False)
    U, s, Vt = U[:, : n - 1], s[: n - 1], Vt[: n - 1]  # centring limits the rank to n − 1
    results = []
    for penalty in penalties:
        # With a penalty of 0, this is the minimum-norm solution of least squares.
        w = Vt.T @ (s / (s**2 + penalty) * (U.T @ y[:n]))
        squared_errors = (y - X @ w) ** 2
        results.append((squared_errors[:n].mean(), squared_errors[n:].mean(), np.sqrt(w @ w)))
    return results


def double_descent() -> Explorer:
    """Add features, and see the held-out error peak at as many weights as rows."""
    n, ridge_penalty = 40, 10
    feature_counts = [1, 2, 3, 5, 7, *range(10, 40, 5), 37, 39, 41, 45, 50, 60, 80, 120, 200, 400]
    samples = [datasets.noisy_sensors(p=max(feature_counts), seed=seed) for seed in range(25)]
    results = [
        [_evaluate_ridge(X[:, :p], y, n, [0, ridge_penalty]) for p in feature_counts]
        for X, y in samples
    ]
    medians = np.median(results, axis=0)  # indexed by feature count, penalty and statistic

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        error_ax, norm_ax = axes
        error_ax.set(yscale="log", ylim=(0.07, 30), ylabel="held-out MSE")
        norm_ax.set(yscale="log", ylim=(0.08, 15), ylabel="length of the weights, ‖w‖")
        for ax in axes:
            ax.set(xscale="log", xlim=(0.85, 470), xlabel="features (dotted: weights = rows)")
            ax.set_xticks([1, 10, n - 1, 400], ["1", "10", str(n - 1), "400"])
            ax.yaxis.set_major_formatter("{x:g}")
            ax.minorticks_off()
            ax.axvline(n - 1, color=plotting.MUTED, linestyle=":", linewidth=1.4)

    def draw_frame(axes: Sequence[Axes], p: int, ridge: bool) -> None:
        error_ax, norm_ax = axes
        index = feature_counts.index(p)
        training_mse, held_out_mse, norm = medians[: index + 1, 1 if ridge else 0].T
        counts, style = feature_counts[: index + 1], {"linestyle": "-", "markevery": [index]}
        plotting.held_out(error_ax, counts, held_out_mse, markeredgewidth=2, **style)
        plotting.fit(norm_ax, counts, norm, marker="s", **style)
        error_ax.set_title(f"MSE: training {training_mse[-1]:.2f}, held out {held_out_mse[-1]:.2f}")
        norm_ax.set_title(f"‖w‖ {norm[-1]:.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        p=Slider.over(feature_counts, value=400, label="features"),
        ridge=Toggle(label=f"ridge, λ = {ridge_penalty}"),
        alt="As features are added, held-out error falls, climbs to a sharp peak where the "
        "weights are as many as the rows, and then falls lower than before.",
    )
