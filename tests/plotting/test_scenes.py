"""nbval does not compare 3D scenes, so their geometry is checked here."""

import json
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from course_utils import plotting
from course_utils.plotting.scene_figure import PLOTLY_MIME

POINT_STEP = plotting.scene_step(0, [plotting.scene_points([0, 0, 0])])


def get_points(trace):
    return np.array([trace.x, trace.y, trace.z], dtype=float).T


def build_scene(traces, **options):
    return plotting.scene(traces, **{"labels": "xyz", "alt": "Some marks."} | options)


def get_limits(figure):
    return np.array([figure.layout.scene[f"{axis}axis"].range for axis in "xyz"]).T


def compute_mesh_area(mesh):
    a, b, c = (get_points(mesh)[list(indices)] for indices in (mesh.i, mesh.j, mesh.k))
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


@pytest.mark.parametrize(
    ("build_mark", "expected_mode"),
    [
        (plotting.scene_points, "markers"),
        (plotting.scene_path, "lines"),
        (partial(plotting.scene_path, dots=True), "lines+markers"),
    ],
)
def test_points_and_paths_keep_rows_in_order(build_mark, expected_mode):
    mark = build_mark([[7, 8, 9], [1, 2, 3]])
    assert get_points(mark).tolist() == [[7, 8, 9], [1, 2, 3]]
    assert mark.mode == expected_mode


@pytest.mark.parametrize("use_meshgrid", [False, True])
def test_surface_has_x_along_columns_and_y_along_rows(use_meshgrid):
    x, y = [0, 1, 2], [10, 20]
    x_grid, y_grid = np.meshgrid(x, y)
    coordinates = (x_grid, y_grid) if use_meshgrid else (x, y)
    (surface,) = build_scene([plotting.scene_surface(*coordinates, 3 * x_grid + y_grid)]).data
    assert_array_equal(surface.x, coordinates[0])
    assert_array_equal(surface.y, coordinates[1])
    assert_array_equal(surface.z, [[10, 13, 16], [20, 23, 26]])


def test_polygon_triangles_cover_its_area_once():
    pentagon = np.array([[0, 0], [4, 0], [4, 2], [1, 5], [0, 2]])  # Area 8 + 6.
    corners = pentagon @ [[1, 0, 0], [0, 0.6, 0.8]]  # A rotation preserves the area.
    mesh = plotting.scene_polygon(corners, "red")
    assert_allclose(get_points(mesh), corners)
    assert len(mesh.i) == 3
    assert compute_mesh_area(mesh) == approx(14)


def test_label_is_annotation_at_anchor_within_limits():
    label = plotting.scene_label([1, 2, 30], "y", shift=(4, -5))
    figure = build_scene([plotting.scene_points([0, 0, 0]), label])
    (annotation,) = figure.layout.scene.annotations
    assert (annotation.x, annotation.y, annotation.z) == (1, 2, 30)
    assert (annotation.xshift, annotation.yshift) == (4, -5)
    assert len(figure.data) == 1
    assert (get_limits(figure)[1] > [1, 2, 30]).all()


def test_segments_pair_each_start_with_its_end():
    mark = plotting.scene_segments([[0, 0, 0], [1, 1, 1]], [[0, 0, 2], [1, 1, 3]])
    gap = [np.nan] * 3
    assert_array_equal(get_points(mark), [[0, 0, 0], [0, 0, 2], gap, [1, 1, 1], [1, 1, 3], gap])


@pytest.mark.parametrize("vector", [(3, 0, 0), (0, 0, -3), (1, -2, 2)])
def test_arrow_head_is_circular_cone_with_apex_at_tip(vector):
    tail, vector = np.array([1.0, 2, 3]), np.array(vector)
    shaft, cone = plotting.scene_arrow(tail, tail + vector, head=0.3)
    base_centre, rim, tip = tail + 0.9 * vector, get_points(cone)[:-1], get_points(cone)[-1]
    assert_allclose(get_points(shaft), [tail, base_centre])
    assert_allclose(tip, tail + vector)
    assert_allclose((rim - base_centre) @ vector, 0, atol=1e-12)
    radius = 0.35 * 0.3
    assert_allclose(np.linalg.norm(rim - base_centre, axis=1), radius)
    # The faces are those of a pyramid on a regular 12-gon.
    half_side, apothem = radius * np.sin(np.pi / 12), radius * np.cos(np.pi / 12)
    assert compute_mesh_area(cone) == approx(12 * half_side * np.hypot(0.3, apothem))


@pytest.mark.parametrize(("head", "expected_length"), [(None, 0.5), (100, 3)])
def test_arrow_head_defaults_to_a_tenth_and_is_capped(head, expected_length):
    shaft, _, label = plotting.scene_arrow([0, 0, 0], [3, 0, 4], head=head, label="y")
    assert np.linalg.norm(get_points(shaft)[-1] - [3, 0, 4]) == approx(expected_length)
    assert (label.x, label.y, label.z, label.text) == (3, 0, 4, "y")


def test_zero_length_arrow_is_a_point():
    for mark in plotting.scene_arrow([1, 2, 3], [1, 2, 3]):
        assert (get_points(mark) == [1, 2, 3]).all()


def test_right_angle_is_square_along_its_two_directions():
    mark = plotting.scene_right_angle([1, 1, 1], [3, 4, 0], [0, 0, -7], size=0.5)
    assert_allclose(get_points(mark), [[1.3, 1.4, 1], [1.3, 1.4, 0.5], [1, 1, 0.5]])


def test_rounded_points_are_accurate_and_within_limits_at_any_scale():
    xyz = np.random.default_rng(0).normal(size=(50, 3)) * [1e-6, 1, 1e6] + [0, 2000, 0]
    figure = build_scene([plotting.scene_points(xyz)])
    low, high = get_limits(figure)
    assert (abs(get_points(figure.data[0]) - xyz) <= 1e-4 * (high - low)).all()
    assert (low < xyz).all() and (xyz < high).all()


def test_equal_axes_have_one_scale():
    figure = build_scene([plotting.scene_points([[0, 0, 0], [1, 5, 20]])], equal=True)
    low, high = get_limits(figure)
    scales = [figure.layout.scene.aspectratio[axis] for axis in "xyz"] / (high - low)
    assert scales == approx(scales[0], rel=1e-3)


def test_diagram_has_orthographic_camera_and_no_axes():
    scene = build_scene([plotting.scene_points(np.eye(3))], labels=None, eye=(1, 2, 3)).layout.scene
    assert scene.camera.projection.type == "orthographic"
    assert [scene.camera.eye[axis] for axis in "xyz"] == [1, 2, 3]
    assert [scene[f"{axis}axis"].visible for axis in "xyz"] == [False] * 3


def test_slider_replaces_only_step_traces_within_fixed_limits():
    steps = [
        plotting.scene_step(k, [plotting.scene_points([k, 0, 0])], f"at {k}") for k in (1, 2, 9)
    ]
    figure = build_scene([plotting.scene_points([0, 0, 0])], steps=steps, start=1)
    assert [trace.x for trace in figure.data] == [(0,), (2,)]
    assert (figure.layout.title.text, figure.layout.sliders[0].active) == ("at 2", 1)
    frames = {frame.name: frame for frame in figure.frames}
    for slider_step in figure.layout.sliders[0].steps:
        frame = frames[slider_step.args[0][0]]
        assert (frame.traces, frame.data[0].x) == ((1,), (int(slider_step.label),))
    assert figure.layout.scene.xaxis.range[1] > 9


def test_scene_displays_as_strict_json_with_its_alt_text():
    bundle = build_scene([plotting.scene_segments([0, 0, 0], [1, 1, 1])])._repr_mimebundle_()
    assert bundle["text/plain"] == "<3D scene: Some marks.>"
    assert json.loads(json.dumps(bundle[PLOTLY_MIME], allow_nan=False))["data"][0]["x"][2] is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plotting.scene_points(np.zeros((3, 5))), r"xyz has shape \(3, 5\).*\(n, 3\)"),
        (lambda: plotting.scene_segments(np.eye(3), [0, 0, 0]), r"\(3, 3\).*ends.*\(1, 3\)"),
        (lambda: plotting.scene_surface([0, 1], [0, 1, 2], np.zeros((2, 3))), "no grid"),
        (lambda: build_scene([]), "nothing to draw"),
        (lambda: build_scene([], alt=" "), "alt is empty"),
        (lambda: build_scene([], labels="xy"), "3 axes"),
        (lambda: build_scene([], steps=[POINT_STEP, plotting.scene_step(1, [])]), "steps differ"),
        (lambda: build_scene([], steps=[POINT_STEP], start=1), "start is 1"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()
