"""What lesson 04's explorers and 3D scenes draw, against geometry in closed form."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.colors import same_color

from course_utils import datasets, explorers, plotting
from course_utils.lessons.lesson_04_projection_geometry.span import COLUMN_COLOUR, GRID_COLOUR
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan

# The least-squares line for x = (3, 1, −1) and y = (2, 1, 6) is 4 − x.
ONES, X_COLUMN, Y = np.array([[1, 1, 1], [3, 1, -1], [2, 1, 6]])
Y_HAT, E = np.array([[1, 3, 5], [1, -2, 1]])
SCENE_TOLERANCE = 5e-3  # A scene's coordinates are rounded.


def compute_cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def get_vertices(trace):
    return np.array([trace.x, trace.y, trace.z], dtype=float).T


def get_scene_paths(traces, colour):
    return [get_vertices(t) for t in traces if t.type == "scatter3d" and t.line.color == colour]


def get_scene_arrows(traces, colour):
    """Return the (tail, tip) of each 3D arrow: a shaft followed by an opaque head."""
    arrows = []
    for shaft, head in pairwise(traces):
        if head.type == "mesh3d" and head.color == colour and head.opacity in (None, 1):
            tip_index = 0 if len(head.x) == 3 else -1  # a triangle or a cone
            arrows.append((get_vertices(shaft)[0], get_vertices(head)[tip_index]))
    return arrows


def get_scene_vectors(traces, *colours):
    """Return the arrows that have these colours, as rows of tip − tail."""
    return np.array([tip - tail for c in colours for tail, tip in get_scene_arrows(traces, c)])


def get_right_angle_marks(traces):
    """Return the three vertices of each right-angle mark of non-zero size."""
    paths = get_scene_paths(traces, plotting.INK)
    return [path for path in paths if len(path) == 3 and np.ptp(path, axis=0).any()]


def get_arrows(ax, colour):
    """Return the (tail, tip) of each 2D arrow: a heptagon whose fourth vertex is the tip."""
    outlines = [p.get_xy() for p in ax.patches if same_color(p.get_facecolor(), colour)]
    return np.array([((outline[0] + outline[6]) / 2, outline[3]) for outline in outlines])


def assert_right_angle_mark(mark, corner, u, v, tolerance=1e-9):
    """Assert that `mark` completes a square at `corner`, with sides along `u` and `v`."""
    first_side, diagonal, second_side = mark - corner
    size = np.linalg.norm(first_side)
    assert size > 0.1
    assert first_side == pytest.approx(size * u / np.linalg.norm(u), abs=tolerance)
    assert second_side == pytest.approx(size * v / np.linalg.norm(v), abs=tolerance)
    assert diagonal == pytest.approx(first_side + second_side, abs=tolerance)
    assert first_side @ second_side == pytest.approx(0, abs=tolerance)


def test_three_points_are_the_worked_example():
    assert np.array_equal(datasets.three_points(), [X_COLUMN, Y])


def test_projection_preserves_every_length_and_angle():
    traces = explorers.projection().data
    actual = get_scene_vectors(
        traces, COLUMN_COLOUR, plotting.DATA, plotting.FIT, plotting.RESIDUAL
    )
    expected = np.array([ONES, X_COLUMN, Y, Y_HAT, E])
    assert actual @ actual.T == pytest.approx(expected @ expected.T, abs=10 * SCENE_TOLERANCE)
    (e_arrow,) = get_scene_arrows(traces, plotting.RESIDUAL)
    y_hat_and_y = get_scene_vectors(traces, plotting.FIT, plotting.DATA)
    assert np.array(e_arrow) == pytest.approx(y_hat_and_y, abs=SCENE_TOLERANCE)


@pytest.mark.parametrize("name", ["projection", "shortest_residual"])
def test_plane_is_the_span_and_occludes_no_arrow(name):
    scene = getattr(explorers, name)()
    (plane,) = [t for t in scene.data if t.type == "mesh3d" and t.color == plotting.BASIS]
    vectors_in_span = get_scene_vectors(scene.data, COLUMN_COLOUR, plotting.FIT)
    assert vectors_in_span[:, 2] == pytest.approx([0, 0, 0], abs=SCENE_TOLERANCE)
    assert np.ptp(plane.z) == 0
    assert -0.1 < plane.z[0] < 0
    assert scene.layout.scene.camera.eye.z > 0


def test_grid_lines_hold_one_weight_at_an_integer_and_end_on_the_plane_border():
    traces = explorers.projection().data
    columns = get_scene_vectors(traces, COLUMN_COLOUR)[:, :2]
    (grid,), (border,) = (
        get_scene_paths(traces, GRID_COLOUR),
        get_scene_paths(traces, plotting.BASIS),
    )
    end_points = np.array(split_at_nan(grid[:, :2]))
    constant_weight_indices = set()
    for start, end in end_points @ np.linalg.inv(columns):
        (index,) = np.flatnonzero(abs(start - end) < SCENE_TOLERANCE)
        assert start[index] == pytest.approx(round(start[index]), abs=SCENE_TOLERANCE)
        constant_weight_indices.add(index)
    assert constant_weight_indices == {0, 1}
    # In these coordinates, the parallelogram is the square [−1, 1] × [−1, 1].
    corners = border[:4, :2]
    half_sides = (corners[[1, 3]] - corners[0]) / 2
    coordinates = (end_points - corners.mean(axis=0)) @ np.linalg.inv(half_sides)
    assert abs(coordinates).max(axis=-1) == pytest.approx(1, abs=SCENE_TOLERANCE)


def test_projection_marks_right_angles_between_e_and_two_directions_in_the_span():
    traces = explorers.projection().data
    ones, _, y_hat, e = get_scene_vectors(traces, COLUMN_COLOUR, plotting.FIT, plotting.RESIDUAL)
    for mark, direction in zip(get_right_angle_marks(traces), [-y_hat, ones], strict=True):
        assert_right_angle_mark(mark, y_hat, direction, e, SCENE_TOLERANCE)


def test_initial_camera_preserves_the_right_angle():
    scene = explorers.projection()
    camera = scene.layout.scene.camera
    assert camera.projection.type == "orthographic"
    eye = np.array([camera.eye[axis] - camera.center[axis] for axis in "xyz"])
    vectors = get_scene_vectors(scene.data, plotting.FIT, plotting.RESIDUAL)
    projected_y_hat, projected_e = vectors - np.outer(vectors @ eye, eye) / (eye @ eye)
    assert compute_cosine(projected_y_hat, projected_e) == pytest.approx(0, abs=SCENE_TOLERANCE)
    assert np.linalg.norm(projected_e) > 0.85 * np.linalg.norm(E)


@pytest.mark.parametrize("name", ["projection", "observation_space", "shortest_residual"])
def test_scene_axes_have_equal_scales(name):
    layout = getattr(explorers, name)().layout.scene
    scales = [layout.aspectratio[axis] / np.ptp(layout[f"{axis}axis"].range) for axis in "xyz"]
    assert scales == pytest.approx([scales[0]] * 3, rel=1e-4)


def test_observation_space_draws_the_columns_and_the_components_of_y():
    scene = explorers.observation_space()
    arrows = get_scene_arrows(scene.data, COLUMN_COLOUR) + get_scene_arrows(
        scene.data, plotting.DATA
    )
    expected = [(np.zeros(3), tip) for tip in (ONES, X_COLUMN, Y)]
    assert np.array(arrows) == pytest.approx(np.array(expected), abs=SCENE_TOLERANCE)
    (component_path,) = get_scene_paths(scene.data, plotting.MUTED)
    assert component_path.tolist() == [[0, 0, 0], [2, 0, 0], [2, 1, 0], [2, 1, 6]]
    assert parse_numbers(scene.layout.scene.annotations[0].text) == Y.tolist()


def test_observation_space_steps_reveal_a_span_that_excludes_y():
    frames = explorers.observation_space().frames
    visibility = [[trace.visible for trace in frame.data] for frame in frames]
    assert visibility == [[False, False], [True, False], [True, True]]
    normal = np.cross(ONES, X_COLUMN)
    assert Y @ normal != 0
    for frame in frames:
        for vertices in map(get_vertices, frame.data):
            assert vertices @ normal == pytest.approx(0, abs=SCENE_TOLERANCE)
            assert np.linalg.matrix_rank(vertices, tol=0.1) == 2


def test_shortest_residual_steps_match_their_weights_and_mark_only_the_minimum():
    scene = explorers.shortest_residual()
    ones, x, y = get_scene_vectors(scene.data, COLUMN_COLOUR, plotting.DATA)
    e_norms, is_marked = [], []
    for step, frame in zip(scene.layout.sliders[0].steps, scene.frames, strict=True):
        w0, w1 = parse_numbers(step.label)
        e = Y - w0 * ONES - w1 * X_COLUMN
        (y_hat_arrow,) = get_scene_arrows(frame.data, plotting.FIT)
        (e_arrow,) = get_scene_arrows(frame.data, plotting.RESIDUAL)
        y_hat = w0 * ones + w1 * x
        expected = np.array([(np.zeros(3), y_hat), (y_hat, y)])
        assert np.array([y_hat_arrow, e_arrow]) == pytest.approx(expected, abs=SCENE_TOLERANCE)
        e_norm, angle = parse_numbers(frame.layout.title.text)
        assert [e_norm, np.linalg.norm(e_arrow[1] - e_arrow[0])] == pytest.approx(
            [np.linalg.norm(e)] * 2, abs=SCENE_TOLERANCE
        )
        assert angle == pytest.approx(np.degrees(np.arcsin(min(compute_cosine(e, E), 1))), abs=0.5)
        e_norms.append(e_norm)
        is_marked.append(bool(get_right_angle_marks(frame.data)))
    assert np.flatnonzero(is_marked).tolist() == [np.argmin(e_norms)]
    assert min(e_norms) == pytest.approx(np.sqrt(6), abs=5e-4)


@pytest.mark.parametrize(
    ("tip", "b", "title"),
    [
        ((-1.1, 2.9), (-1, 3), "3 × (−1) + 1 × 3 = 0: a right angle"),
        ((-2, -1), (-2, -1), "3 × (−2) + 1 × (−1) = −7"),
        ((2.4, 0.6), (2.5, 0.5), "3 × 2.5 + 1 × 0.5 = 8"),
        ((0, 0), (0, 0), "3 × 0 + 1 × 0 = 0"),
    ],
)
def test_dot_product_snaps_b_and_marks_only_a_right_angle(tip, b, title):
    (ax,) = explorers.dot_product().figure(tip=tip).axes
    assert get_arrows(ax, plotting.DATA) == pytest.approx(np.array([[(0, 0), (3, 1)]]))
    assert get_arrows(ax, plotting.FIT) == pytest.approx(np.array([[(0, 0), b]]))
    assert ax.get_title("left") == title
    marks = get_lines(ax, plotting.INK)
    assert len(marks) == title.count("right angle")
    for mark in marks:
        assert_right_angle_mark(mark, 0, np.array([3, 1]), np.array(b))


@pytest.mark.parametrize(
    ("w0", "w1", "caption"),
    [
        (4, -1, "1ᵀe = 0.00 and xᵀe = 0.00"),
        (3.25, -0.25, "1ᵀe = 0.00 and xᵀe = −6.00"),
        (2, -1.25, "1ᵀe = 6.75 and xᵀe = 8.75"),
    ],
)
def test_three_views_draws_the_same_weights_in_each_panel(w0, w1, caption):
    explorer, y_hat = explorers.three_views(), w0 + w1 * X_COLUMN
    data_ax, cost_ax, span_ax = explorer.figure(w0=w0, w1=w1).axes
    assert np.polyfit(*get_lines(data_ax, plotting.FIT)[0].T, 1) == pytest.approx([w1, w0])
    residuals = np.reshape(split_at_nan(get_lines(data_ax, plotting.RESIDUAL)[0]), (-1, 4))
    assert residuals == pytest.approx(np.column_stack([X_COLUMN, y_hat, X_COLUMN, Y]))
    assert get_lines(cost_ax, plotting.FIT)[0].tolist() == [[w0, w1]]

    # The 2D projection is linear, so it preserves weighted sums.
    (_, ones), (_, x) = get_arrows(span_ax, COLUMN_COLOUR)
    ((_, y),) = get_arrows(span_ax, plotting.DATA)
    tip = w0 * ones + w1 * x
    assert get_arrows(span_ax, plotting.FIT) == pytest.approx(np.array([[(0, 0), tip]]))
    assert get_arrows(span_ax, plotting.RESIDUAL) == pytest.approx(np.array([[tip, y]]))
    marks = get_lines(span_ax, plotting.INK)
    assert len(marks) == int((w0, w1) == (4, -1))
    for mark in marks:
        assert_right_angle_mark(mark, tip, -tip, y - tip)
    assert caption in [text.get_text() for text in span_ax.texts]
    assert get_title_numbers(explorer, w0=w0, w1=w1) == [round(np.linalg.norm(Y - y_hat), 2)]


def test_three_views_draws_the_span_as_the_scene_camera_sees_it():
    scene, ax = explorers.projection(), explorers.three_views().figure().axes[2]
    eye = np.array([scene.layout.scene.camera.eye[axis] for axis in "xyz"])
    screen_axes = np.array([(1, 0, 0), np.cross(eye, (1, 0, 0)) / np.linalg.norm(eye)])
    for colour in COLUMN_COLOUR, plotting.DATA:
        expected = get_scene_vectors(scene.data, colour) @ screen_axes.T
        assert get_arrows(ax, colour)[:, 1] == pytest.approx(expected, abs=SCENE_TOLERANCE)


def test_three_views_contours_are_level_sets_of_the_mse():
    (contours,) = explorers.three_views().figure().axes[1].collections
    for level, path in zip(contours.levels, contours.get_paths(), strict=True):
        mses = np.mean((Y - path.vertices @ [ONES, X_COLUMN]) ** 2, axis=1)
        assert len(mses) > 10
        assert mses == pytest.approx(level, rel=0.01)


@pytest.mark.parametrize(("angle", "r_squared"), [(30, 0.75), (45, 0.5), (60, 0.25)])
def test_r_squared_triangle_has_the_side_lengths_of_its_data(angle, r_squared):
    explorer = explorers.r_squared_triangle()
    data_ax, triangle_ax = explorer.figure(angle=angle).axes
    x, y = get_lines(data_ax, plotting.DATA)[0].T
    y_hat = np.polyval(np.polyfit(x, y, 1), x)
    assert np.corrcoef(x, y)[0, 1] ** 2 == pytest.approx(r_squared)
    assert get_lines(data_ax, plotting.FIT)[0] == pytest.approx(np.column_stack([x, y_hat]))
    residuals = np.reshape(split_at_nan(get_lines(data_ax, plotting.RESIDUAL)[0]), (-1, 4))
    assert residuals == pytest.approx(np.column_stack([x, y_hat, x, y]))

    explained_sum, residual_sum = np.sum((y_hat - y.mean()) ** 2), np.sum((y - y_hat) ** 2)
    origin, corner, apex = np.sqrt([(0, 0), (explained_sum, 0), (explained_sum, residual_sum)])
    sides = [
        get_arrows(triangle_ax, c)[0] for c in (plotting.DATA, plotting.FIT, plotting.RESIDUAL)
    ]
    expected = np.array([(origin, apex), (origin, corner), (corner, apex)])
    assert np.array(sides) == pytest.approx(expected)
    mark, arc = get_lines(triangle_ax, plotting.INK)
    assert_right_angle_mark(mark, corner, -corner, apex - corner)
    assert np.degrees(np.arctan2(arc[:, 1], arc[:, 0]))[[0, -1]] == pytest.approx([0, angle])
    assert f"θ = {angle}°" in [text.get_text() for text in triangle_ax.texts]
    expected = [r_squared, len(y) * y.var(), explained_sum, residual_sum]
    assert get_title_numbers(explorer, angle=angle) == pytest.approx(expected)


@pytest.mark.parametrize("angle", [90, 30, 10, 1])
def test_closing_columns_changes_the_weights_but_not_the_fit(angle):
    # ŷ is 3 times the column of ones, plus √8 perpendicular to it. Both columns have length √3.
    theta = np.radians(angle)
    a, b = np.sqrt(3) * np.array([(1, 0), (np.cos(theta), np.sin(theta))])
    y_hat = 3 * a + (0, np.sqrt(8))
    w_b = np.sqrt(8 / 3) / np.sin(theta)
    w_a = 3 - w_b * np.cos(theta)
    explorer = explorers.closing_columns()
    (ax,) = explorer.figure(angle=angle).axes
    assert get_arrows(ax, COLUMN_COLOUR) == pytest.approx(np.array([[(0, 0), a], [(0, 0), b]]))
    assert get_lines(ax, plotting.INK)[0] == pytest.approx(np.array([(0, 0), w_a * a, y_hat]))
    assert get_lines(ax, plotting.FIT)[0][0] == pytest.approx(y_hat)
    expected = [round(w_a, 1), round(w_b, 1), round(np.sqrt(6), 3)]
    assert get_title_numbers(explorer, angle=angle) == expected
