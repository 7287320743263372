"""Checks what lesson 11's explorers draw against separate fits by scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler, scale

from course_utils import datasets, explorers, ols, plotting
from tests.lessons.frames import (
    get_bar_lengths,
    get_lines,
    get_title_numbers,
    parse_numbers,
    split_at_nan,
)

SOLVER_OPTIONS = {"tol": 1e-10, "max_iter": 200_000}


def get_polylines(ax, colour):
    """Return the NaN-separated parts of the last mark in `colour`, with shape (k, n, 2)."""
    return np.array(split_at_nan(get_lines(ax, colour)[-1]))


@pytest.mark.parametrize("p", [5, 50, 90])
def test_noise_columns_shows_the_medians_of_separate_fits(p):
    mass = datasets.shuffled_masses()
    scores, predictions = [], []
    for seed in range(41):
        X = datasets.dice_rolls(p, seed)
        fit = ols(X[:100], mass[:100])
        predictions.append(fit.predict(X))
        scores.append((fit.r2, fit.adjusted_r2, r2_score(mass[100:], predictions[-1][100:])))
    medians = np.median(scores, axis=0)

    prediction_ax, score_ax = explorers.noise_columns().figure(p=p).axes
    assert parse_numbers(score_ax.texts[0].get_text()) == pytest.approx(medians, abs=0.0051)
    colours = plotting.DATA, plotting.INK, plotting.HELD_OUT
    for colour, median in zip(colours, medians, strict=True):
        [curve] = get_lines(score_ax, colour)
        assert curve[-1] == pytest.approx([p, median])
    median_index = [training_r2 for training_r2, _, _ in scores].index(medians[0])
    points = np.c_[mass, predictions[median_index]]
    assert get_lines(prediction_ax, plotting.DATA) == [pytest.approx(points[:100])]
    assert get_lines(prediction_ax, plotting.HELD_OUT) == [pytest.approx(points[100:160])]


def test_noise_columns_has_no_adjusted_r2_when_the_fit_interpolates():
    _, score_ax = explorers.noise_columns().figure(p=99).axes
    assert "training 1.00\n■ adjusted undefined" in score_ax.texts[0].get_text()


@pytest.mark.parametrize(("angle", "component_index"), [(45, 0), (135, 1)])
def test_widest_direction_projects_on_to_principal_components(angle, component_index):
    explorer = explorers.widest_direction()
    Z = scale(datasets.auto()[["weight", "horsepower"]][::6])
    pca = PCA().fit(Z)
    component = pca.components_[component_index]
    projections = np.outer(Z @ component, component)

    [ax] = explorer.figure(angle=angle).axes
    assert get_lines(ax, plotting.DATA) == [pytest.approx(Z)]
    line, points = get_lines(ax, plotting.FIT)
    assert abs(line @ component) == pytest.approx(np.linalg.norm(line, axis=1))
    assert points == pytest.approx(projections)
    assert get_polylines(ax, plotting.MUTED) == pytest.approx(np.stack([Z, projections], axis=1))
    expected = [100 * pca.explained_variance_ratio_[component_index]]
    assert get_title_numbers(explorer, angle=angle) == pytest.approx(expected, abs=0.51)


@pytest.mark.parametrize(("ridge", "model"), [(False, LinearRegression()), (True, Ridge(10))])
def test_double_descent_shows_the_medians_of_separate_fits(ridge, model):
    explorer = explorers.double_descent()
    samples = [datasets.noisy_sensors(seed=seed) for seed in range(25)]
    error_ax, norm_ax = explorer.figure(p=120, ridge=ridge).axes
    [error_curve] = get_lines(error_ax, plotting.HELD_OUT)
    [norm_curve] = get_lines(norm_ax, plotting.FIT)
    assert error_curve[-1, 0] == norm_curve[-1, 0] == 120
    for p in (10, 39, 120):
        results = []
        for X, y in samples:
            e = y - model.fit(X[:40, :p], y[:40]).predict(X[:, :p])
            results.append(
                [np.mean(e[:40] ** 2), np.mean(e[40:] ** 2), np.linalg.norm(model.coef_)]
            )
        medians = np.median(results, axis=0)
        assert get_title_numbers(explorer, p=p, ridge=ridge) == pytest.approx(medians, abs=0.0051)
        assert [dict(error_curve)[p], dict(norm_curve)[p]] == pytest.approx(medians[1:])


@pytest.mark.parametrize(
    ("create_explorer", "model"),
    [(explorers.ridge_paths, Ridge()), (explorers.lasso_paths, Lasso(**SOLVER_OPTIONS))],
)
def test_path_explorers_show_scikit_learns_weights_and_scores(create_explorer, model):
    explorer = create_explorer()
    X, y, _, _, true_weights = datasets.six_useful_features()
    scaler = StandardScaler().fit(X[:75])
    Z, is_useful = scaler.transform(X), true_weights != 0
    for index, penalty in list(enumerate(explorer.controls["penalty"].get_stops()))[::4]:
        w = model.set_params(alpha=penalty).fit(Z[:75], y[:75]).coef_
        expected = [model.score(Z[75:], y[75:]), np.sum(w == 0), 60, 0]
        assert get_title_numbers(explorer, penalty=penalty) == pytest.approx(expected, abs=0.0006)

        path_ax, stem_ax = explorer.figure(penalty=penalty).axes
        points = np.c_[np.full(60, penalty), w]
        for colour, columns in (plotting.FIT, is_useful), (plotting.BASIS, ~is_useful):
            path_points = get_polylines(path_ax, colour)[:, index]
            assert path_points == pytest.approx(points[columns], abs=0.01)
        assert get_polylines(path_ax, plotting.INK)[0, :, 0].tolist() == [penalty, penalty]
        stem_tips = get_lines(stem_ax, plotting.FIT)[0][1::3]
        assert stem_tips == pytest.approx(np.c_[range(60), w][w != 0], abs=0.02)
    true_points = np.c_[range(60), true_weights * scaler.scale_][is_useful]
    assert get_lines(stem_ax, plotting.TRUTH) == [pytest.approx(true_points)]


@pytest.mark.parametrize("w_ols", [(2.4, 0.9), (2, 2), (-0.5, 2.8), (-3, 2.5), (0.3, -0.2)])
def test_circle_and_diamond_marks_the_constrained_minima(w_ols):
    explorer, radius = explorers.circle_and_diamond(), 1.5
    signs = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    constraints = {2: lambda w: radius**2 - w @ w, 1: lambda w: radius - signs @ w}

    def compute_cost(w):
        a, b = np.transpose(w - w_ols)
        return a**2 + 0.8 * a * b + b**2

    axes = explorer.figure(best=w_ols, budget=radius).axes
    for ax, (norm_order, constraint) in zip(axes, constraints.items(), strict=True):
        expected = minimize(
            compute_cost, [0, 0], constraints={"type": "ineq", "fun": constraint}, tol=1e-10
        ).x
        [[w]] = get_lines(ax, plotting.FIT)
        assert w == pytest.approx(expected, abs=0.002)
        title = ax.get_title("left")
        assert parse_numbers(title) == pytest.approx(expected, abs=0.007)
        assert title.count("exactly 0") == np.sum(abs(expected) < 1e-6)
        assert get_lines(ax, plotting.INK)[0].tolist() == [list(w_ols)]
        contour = get_lines(ax, plotting.MUTED)[-1]
        assert compute_cost(contour) == pytest.approx(compute_cost(w))
        assert np.linalg.norm(ax.patches[0].get_xy(), norm_order, axis=1) == pytest.approx(radius)


@pytest.mark.parametrize(("penalty", "twin"), [(1, False), (10, False), (10, True)])
def test_lasso_selections_marks_and_counts_the_non_zero_weights(penalty, twin):
    explorer, w = explorers.lasso_selections(), datasets.six_useful_features().true_weights
    w = np.sort(w)[::-1]
    is_selected = np.empty((12, 60), dtype=bool)
    for row in range(12):
        X, y = datasets.rows_from_weights(w, seed=row + 1)
        if twin:
            X[:, -1] = X[:, 0] + 0.05 * X[:, -1]
        is_selected[row] = Lasso(penalty, **SOLVER_OPTIONS).fit(scale(X), y).coef_ != 0

    [ax] = explorer.figure(penalty=penalty, twin=twin).axes
    rows, columns = np.nonzero(is_selected)
    assert get_polylines(ax, plotting.FIT).mean(axis=1) == pytest.approx(np.c_[columns, rows + 1])
    exact_count = np.all(is_selected == (w != 0), axis=1).sum()
    expected = [is_selected[:, :6].sum() / 12, is_selected[:, 6:].sum() / 12, exact_count, 12]
    actual = get_title_numbers(explorer, penalty=penalty, twin=twin)
    assert actual == pytest.approx(expected, abs=0.051)


@pytest.mark.parametrize(("l1_ratio", "penalty"), [(1, 0.3), (0.5, 0.03)])
def test_elastic_net_paths_shows_scikit_learns_weights(l1_ratio, penalty):
    explorer, (X, y) = explorers.elastic_net_paths(), datasets.three_copies()

    def fit_slopes(penalty):
        return ElasticNet(penalty, l1_ratio=l1_ratio, **SOLVER_OPTIONS).fit(X, y).coef_

    path_ax, bar_ax = explorer.figure(mix=l1_ratio, penalty=penalty).axes
    paths = np.vstack(
        [get_polylines(path_ax, plotting.FIT), get_polylines(path_ax, plotting.BASIS)]
    )
    expected_paths = np.column_stack([fit_slopes(alpha) for alpha in paths[0, :, 0]])
    assert paths[:, :, 1] == pytest.approx(expected_paths, abs=1e-3)
    assert get_polylines(path_ax, plotting.INK)[0, :, 0].tolist() == [penalty, penalty]
    w = fit_slopes(penalty)
    assert get_bar_lengths(bar_ax) == pytest.approx(w, abs=1e-3)
    actual = get_title_numbers(explorer, mix=l1_ratio, penalty=penalty)
    assert actual == pytest.approx([np.ptp(w[:3])], abs=0.0051)
