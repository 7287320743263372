"""What lesson 01's explorers and scene draw, against NumPy."""

import numpy as np
import pytest
from scipy.stats import zscore

from course_utils import datasets, explorers, plotting
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan

X, Y = datasets.ten_penguins()[["flipper_length_mm", "body_mass_g"]].to_numpy().T
BEST_MSE = np.var(Y - np.polyval(np.polyfit(X, Y, 1), X))


def get_line_weights(ax, colour=plotting.FIT):
    """Return (w0, w1) of the first line that has `colour`."""
    return np.polyfit(*get_lines(ax, colour)[0].T, 1)[::-1]


def get_residual_segments(ax):
    """Return one row (x0, y0, x1, y1) for each residual."""
    (residuals,) = get_lines(ax, plotting.RESIDUAL)
    return np.reshape(split_at_nan(residuals), (-1, 4))


def compute_mse(height, slope):
    return np.mean((Y - height - slope * (X - 200)) ** 2)


@pytest.mark.parametrize(
    ("w0", "w1", "hits_both_points"), [(1, 0.75, False), (5.5, -1, False), (5, -0.5, True)]
)
def test_intercept_and_slope_draws_the_line_and_its_slope_triangle(w0, w1, hits_both_points):
    (ax,) = explorers.intercept_and_slope().figure(w0=w0, w1=w1).axes
    (targets,), (_, intercept) = get_lines(ax, plotting.DATA), get_lines(ax, plotting.FIT)
    ((start, corner, end),) = get_lines(ax, plotting.INK)
    assert get_line_weights(ax) == pytest.approx([w0, w1])
    assert intercept.tolist() == [[0, w0]]
    assert start[1] == pytest.approx(w0 + w1 * start[0])
    assert [*(corner - start), *(end - corner)] == pytest.approx([2, 0, 0, 2 * w1])
    assert [parse_numbers(text.get_text()) for text in ax.texts] == [[w0], [2], [2 * w1]]
    assert parse_numbers(ax.get_title("left")) == [w0, w1]
    assert np.allclose(targets[:, 1], w0 + w1 * targets[:, 0]) == hits_both_points
    assert ax.get_title("left").endswith("both points hit") == hits_both_points


def test_fit_by_hand_draws_a_square_on_each_residual():
    ax = explorers.fit_by_hand().figure(height=4000, slope=30).axes[0]
    assert get_lines(ax, plotting.DATA)[0] == pytest.approx(np.column_stack([X, Y]))
    assert get_line_weights(ax) == pytest.approx([-2000, 30])
    (patch,) = ax.patches
    squares = patch.get_path().vertices.reshape(len(X), 5, 2)[:, :4]
    assert squares[:, :2].reshape(-1, 4) == pytest.approx(np.column_stack([X, 30 * X - 2000, X, Y]))
    ax.apply_aspect()
    for square in squares:
        a, b, c, d = ax.transData.transform(square)
        side = b[1] - a[1]
        assert [*(c - b), *(d - a)] == pytest.approx([-side, 0, -side, 0], abs=1e-6)


@pytest.mark.parametrize(("height", "slope"), [(4000, 30), (4900, 0)])
def test_fit_by_hand_gauge_shows_the_mse_and_its_minimum(height, slope):
    explorer, mse = explorers.fit_by_hand(), compute_mse(height, slope)
    ax = explorer.figure(height=height, slope=slope).axes[1]
    (bar,), (best_line,) = ax.collections, get_lines(ax, plotting.INK)
    assert bar.get_paths()[0].vertices[:, 1].max() == pytest.approx(min(mse, ax.get_ylim()[1]))
    assert best_line[:, 1] == pytest.approx(BEST_MSE)
    assert parse_numbers(ax.texts[0].get_text()) == [round(BEST_MSE)]
    actual = get_title_numbers(explorer, height=height, slope=slope)
    assert actual == pytest.approx([height - 200 * slope, slope, mse], abs=0.5)


def test_line_and_bowl_draws_the_same_weights_as_a_line_and_as_a_point():
    explorer = explorers.line_and_bowl()
    data_ax, cost_ax = explorer.figure(weights=(4000, 30)).axes
    assert get_line_weights(data_ax) == pytest.approx([-2000, 30])
    assert get_residual_segments(data_ax) == pytest.approx(
        np.column_stack([X, 30 * X - 2000, X, Y])
    )
    assert get_lines(cost_ax, plotting.FIT)[0].tolist() == [[4000, 30]]
    actual = get_title_numbers(explorer, weights=(4000, 30))
    assert actual == pytest.approx([compute_mse(4000, 30)], abs=0.5)


def test_line_and_bowl_contours_are_level_sets_of_the_mse():
    ax = explorers.line_and_bowl().figure().axes[1]
    _, contours = ax.collections
    for level, path in zip(contours.levels, contours.get_paths(), strict=True):
        mses = [compute_mse(*vertex) for vertex in np.vstack(path.to_polygons(closed_only=False))]
        assert mses == pytest.approx([level] * len(mses), rel=0.02)
    assert f"best MSE: {BEST_MSE:,.0f}" in [text.get_text() for text in ax.texts]


def test_drag_a_point_refits_the_line_and_keeps_the_initial_fit():
    explorer, y = explorers.drag_a_point(), np.append(Y[:-1], 2500)
    points = np.column_stack([X, y])
    w1, w0 = np.polyfit(X, y, 1)
    (ax,) = explorer.figure(penguins=points).axes
    assert get_lines(ax, plotting.DATA)[0] == pytest.approx(points)
    assert get_line_weights(ax) == pytest.approx([w0, w1])
    assert get_line_weights(ax, plotting.MUTED) == pytest.approx(np.polyfit(X, Y, 1)[::-1])
    assert get_residual_segments(ax) == pytest.approx(np.column_stack([X, w0 + w1 * X, X, y]))
    assert get_lines(ax, plotting.INK)[0][0] == pytest.approx(points.mean(axis=0))
    assert get_title_numbers(explorer, penguins=points) == [round(w0), round(w1, 1)]


def test_drag_a_point_draws_no_fit_when_x_is_constant():
    points = np.column_stack([np.full(len(Y), 200), Y])
    (ax,) = explorers.drag_a_point().figure(penguins=points).axes
    assert get_lines(ax, plotting.FIT) == []
    assert "no slope is best" in ax.get_title("left")


@pytest.mark.parametrize("r", [-0.9, 0.0, 0.35])
def test_correlation_cloud_has_correlation_and_slope_r(r):
    explorer = explorers.correlation_cloud()
    (ax,) = explorer.figure(r=r).axes
    (points,) = get_lines(ax, plotting.DATA)
    assert np.cov(points.T, ddof=0) == pytest.approx(np.array([[1, r], [r, 1]]), abs=1e-12)
    assert get_line_weights(ax) == pytest.approx([0, r], abs=1e-12)
    assert get_title_numbers(explorer, r=r) == [r]


@pytest.mark.parametrize("measure", ["vertically", "at right angles", "horizontally"])
def test_three_distances_draws_each_distance_and_the_line_that_minimises_it(measure):
    points = zscore(datasets.weighed_penguins()[["bill_length_mm", "body_mass_g"]].to_numpy()[::12])
    x, y = points.T
    principal_axis = np.linalg.svd(points).Vh[0]
    slope, segment_normal = {
        "vertically": (np.polyfit(x, y, 1)[0], (1, 0)),
        "at right angles": (principal_axis[1] / principal_axis[0], principal_axis),
        "horizontally": (1 / np.polyfit(y, x, 1)[0], (0, 1)),
    }[measure]
    explorer = explorers.three_distances()
    (ax,) = explorer.figure(measure=measure).axes
    starts, ends = np.hsplit(get_residual_segments(ax), 2)
    assert get_lines(ax, plotting.DATA)[0] == pytest.approx(points)
    assert get_line_weights(ax) == pytest.approx([0, slope])
    assert starts == pytest.approx(points)
    assert ends[:, 1] == pytest.approx(slope * ends[:, 0])
    assert (ends - starts) @ segment_normal == pytest.approx(0, abs=1e-12)
    expected = [slope, np.mean((y - slope * x) ** 2)]
    assert get_title_numbers(explorer, measure=measure) == pytest.approx(expected, abs=0.005)


def test_fitted_plane_joins_each_car_to_the_least_squares_plane():
    pounds, year, mpg = datasets.auto()[["weight", "year", "mpg"]].to_numpy(float).T
    year = 1900 + year
    Phi = np.column_stack([np.ones(len(mpg)), pounds, year])
    w = np.linalg.lstsq(Phi, mpg)[0]
    plane, residuals, points = (
        np.array([trace.x, trace.y, trace.z], dtype=float)
        for trace in explorers.fitted_plane().data
    )
    tolerance = 1e-3  # A scene's coordinates are rounded.
    assert points == pytest.approx(np.array([pounds, year, mpg]), abs=tolerance)
    assert plane[2] == pytest.approx(w[0] + w[1] * plane[0] + w[2] * plane[1], abs=tolerance)
    for corners, feature in zip(plane, [pounds, year], strict=False):
        assert corners.min() < feature.min() and feature.max() < corners.max()
    expected = np.column_stack([pounds, year, Phi @ w, pounds, year, mpg])
    assert np.reshape(split_at_nan(residuals.T), (-1, 6)) == pytest.approx(expected, abs=tolerance)
