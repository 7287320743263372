"""The 3D scenes of lesson 04. With three observations, each column is a vector in 3D."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy import plotly.graph_objects as go
lazy from plotly.basedatatypes import BasePlotlyType

from course_utils import plotting
from course_utils.lessons.lesson_04_projection_geometry.span import (
    CAMERA_ELEVATION,
    COLUMN_COLOUR,
    GRID_COLOUR,
    RotatedSpan,
    compute_plane_corners,
)

type Marks = list[BasePlotlyType | Marks]

ORIGIN = np.zeros(3)


def build_observation_scene(X: np.ndarray, y: np.ndarray, alt: str) -> go.Figure:
    """Draw y, shape (3,), and the columns of X, shape (3, 2). A slider adds their span."""
    ones, x = X.T
    component_path = np.array([ORIGIN, (y[0], 0, 0), (y[0], y[1], 0), y])
    vectors = [
        plotting.scene_path(component_path, plotting.MUTED, width=3, dash="dash"),
        _build_arrow(ORIGIN, y, plotting.DATA),
        _build_label(y, f"<b>y</b> = {_format_vector(y)}", plotting.DATA, (-40, 18), size=17),
        plotting.scene_points(ORIGIN, plotting.INK),
        _build_arrow(ORIGIN, ones, COLUMN_COLOUR),
        _build_arrow(ORIGIN, x, COLUMN_COLOUR),
        _build_label(ones, "<b>1</b>", COLUMN_COLOUR, (12, 8)),
        _build_label(x, "<b>x</b>", COLUMN_COLOUR, (14, 4)),
    ]
    combinations = [w0 * ones + w1 * x for w0 in range(5) for w1 in np.linspace(-1, 1, 5)]
    corners = [w0 * ones + w1 * x for w0, w1 in [(0, -1), (4, -1), (4, 1), (0, 1)]]
    steps = []
    for label, show_points, show_plane in [
        ("arrows", False, False),
        ("some sums", True, False),
        ("all sums", True, True),
    ]:
        points = plotting.scene_points(combinations, plotting.FIT, size=2.5)
        plane = plotting.scene_polygon(corners, plotting.BASIS, opacity=0.25)
        points.visible, plane.visible = show_points, show_plane
        steps.append(plotting.scene_step(label, [points, plane]))
    return plotting.scene(
        vectors,
        labels=("observation 1", "observation 2", "observation 3"),
        alt=alt,
        equal=True,
        eye=(-0.55, -1.95, 0.55),
        steps=steps,
        slider="show",
        height=480,
    )


def build_projection_scene(span: RotatedSpan, alt: str) -> go.Figure:
    """Draw y above the plane of `span`, with its projection ŷ and the residual e."""
    triangle = plotting.scene_polygon([ORIGIN, span.y_hat, span.y], plotting.RESIDUAL, opacity=0.1)
    prediction = _build_prediction(span, span.y_hat, ", the fit", ", the miss")
    return _build_diagram([_build_span(span), triangle, prediction], alt, height=400)


def build_residual_scene(span: RotatedSpan, weights: np.ndarray, alt: str) -> go.Figure:
    """Draw y above the plane of `span`. A slider takes ŷ through `weights`, of shape (steps, 2)."""
    steps = []
    for w in weights:
        y_hat = w @ span.columns
        e = span.y - y_hat
        angle = np.degrees(np.arctan2(e[2], np.hypot(e[0], e[1])))
        title = f"‖e‖ = {np.linalg.norm(e):.3f}, and e meets the plane at {angle:.0f}°"
        marks = _build_prediction(span, y_hat)
        steps.append(plotting.scene_step(_format_vector(w.round(6)), marks, title))
    scene = _build_diagram(_build_span(span), alt, steps=steps, slider="weights", height=480)
    # White text hides the tick labels, and leaves only the current value.
    scene.layout.sliders[0].update(font_color="white", currentvalue_font_color=plotting.INK)
    return scene


def _build_diagram(marks: Marks, alt: str, **options: Any) -> go.Figure:
    """Return a scene without axes, whose camera matches `project_to_2d`."""
    eye = (0, -2 * np.cos(CAMERA_ELEVATION), 2 * np.sin(CAMERA_ELEVATION))
    return plotting.scene(marks, labels=None, alt=alt, equal=True, eye=eye, **options)


def _build_span(span: RotatedSpan) -> Marks:
    """Return the plane with its grid, the two columns and y."""
    ones, x = span.columns
    corners = compute_plane_corners()
    starts, ends = span.compute_grid_lines()
    z_offset = np.array([0, 0, 0.04])  # The plane is lowered so that it hides no arrow within it.
    return [
        plotting.scene_polygon(corners - 1.5 * z_offset, plotting.BASIS, opacity=0.16),
        plotting.scene_segments(starts - z_offset, ends - z_offset, GRID_COLOUR, width=2),
        plotting.scene_path(corners[[0, 1, 2, 3, 0]] - z_offset, plotting.BASIS, width=3),
        plotting.scene_points(ORIGIN, plotting.INK, size=4),
        _build_flat_arrow(ones, COLUMN_COLOUR),
        _build_flat_arrow(x, COLUMN_COLOUR),
        _build_arrow(ORIGIN, span.y, plotting.DATA),
        _build_label(ones, "<b>1</b>", COLUMN_COLOUR, (10, -12)),
        _build_label(x, "<b>x</b>", COLUMN_COLOUR, (22, 6)),
        _build_label(span.y, "<b>y</b>, the data", plotting.DATA, (0, 20)),
        _build_label(corners[1], "the span of the columns", COLUMN_COLOUR, (-135, 16), size=16),
    ]


def _build_prediction(
    span: RotatedSpan, y_hat: np.ndarray, y_hat_suffix: str = "", e_suffix: str = ""
) -> Marks:
    """Return ŷ and e, labelled, with right-angle marks if e is perpendicular to the plane."""
    e = span.y - y_hat
    # Every slider step needs the same traces, so hidden marks have size 0.
    size = 0.55 if np.allclose(y_hat, span.y_hat) else 0
    y_hat_shift, e_shift = (-6 * len(y_hat_suffix), -22), (24 + 4 * len(e_suffix), -6)
    return [
        _build_arrow(ORIGIN, y_hat, plotting.FIT),
        _build_arrow(y_hat, span.y, plotting.RESIDUAL),
        plotting.scene_right_angle(y_hat, -y_hat, e, size),
        plotting.scene_right_angle(y_hat, span.columns[0], e, size),
        plotting.scene_path([y_hat, y_hat + size * span.columns[0]], plotting.INK, width=3),
        _build_label(y_hat, f"<b>ŷ</b>{y_hat_suffix}", plotting.FIT, y_hat_shift),
        _build_label(y_hat + 0.72 * e, f"<b>e</b>{e_suffix}", plotting.RESIDUAL, e_shift),
    ]


def _build_arrow(start: np.ndarray, end: np.ndarray, color: str) -> Marks:
    return plotting.scene_arrow(start, end, color, head=0.36, width=8)


def _build_flat_arrow(tip: np.ndarray, color: str) -> Marks:
    """Return an arrow in z = 0 with a triangular head: a cone seen end-on shows no direction."""
    head = 0.55 * tip / np.linalg.norm(tip)
    half_width = 0.42 * np.cross((0, 0, 1), head)
    base = tip - head
    return [
        plotting.scene_path([ORIGIN, base], color, width=7),
        plotting.scene_polygon([tip, base + half_width, base - half_width], color, opacity=1),
    ]


def _build_label(
    position: np.ndarray, text: str, color: str, shift: Sequence[float], size: int = 20
) -> go.layout.scene.Annotation:
    return plotting.scene_label(position, text, color, shift=shift, size=size, card=False)


def _format_vector(vector: np.ndarray) -> str:
    return f"({', '.join(plotting.format_number(entry, 'g') for entry in vector)})"
