"""Draws rotatable 3D scenes, as plotly figures in the course's style."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import plotly.graph_objects as go
lazy from plotly.basedatatypes import BasePlotlyType

from course_utils.plotting.style import DATA, FIT, INK, RESIDUAL
lazy from course_utils.plotting.scene_figure import (
    Marks,
    Scene,
    Step,
    apply_diagram_style,
    build_scene,
)

_FLAT_LIGHTING = {"ambient": 1, "diffuse": 0, "specular": 0, "fresnel": 0}
_CONE_FACE_COUNT = 12


def scene(
    traces: Marks,
    *,
    labels: Sequence[str] | None,
    alt: str,
    title: str = "",
    eye: Sequence[float] = (1.5, -1.5, 0.7),
    equal: bool = False,
    ranges: Sequence[Sequence[float] | None] | None = None,
    steps: Sequence[Step] | None = None,
    slider: str = "step",
    start: int = 0,
    height: int = 460,
) -> Scene:
    """Build a 3D scene, which is displayed if it is a cell's last expression.

    Parameters
    ----------
    traces : the static marks. Each is any plotly 3D trace, or the result of `scene_points`,
        `scene_segments`, `scene_path`, `scene_surface`, `scene_polygon`, `scene_arrow`,
        `scene_label` or `scene_right_angle`.
    labels : the three axis titles. None draws a diagram, with no axes and no perspective.
    alt : what the scene shows, for a reader who cannot see it
    title : the title of the scene, and of any step that has none
    eye : the initial camera position. The box is about 1 wide, and centred on (0, 0, 0).
    equal : whether all axes have one scale, so that right angles look square
    ranges : (low, high) for each axis. None fits the marks of every step.
    steps, slider, start : a `scene_step` for each position of a slider, the slider's label,
        and the index of its initial position
    height : in pixels

    >>> scene([scene_points([[0, 0, 0], [1, 2, 3]])], labels=("x", "y", "z"), alt="Two points.")
    <3D scene: Two points.>
    """
    if not alt.strip():
        raise ValueError("alt is empty. Say in a sentence what the scene shows.")
    if labels is not None and len(labels) != 3:
        raise ValueError(f"labels is {labels!r}, but a scene has 3 axes. Pass 3 titles, or None.")
    figure = build_scene(traces, title, steps or [], start, slider, ranges, equal)
    figure.update_layout(
        meta={"alt": alt},
        height=height,
        scene_camera_eye=dict(zip("xyz", eye, strict=True)),
    )
    if labels is None:
        apply_diagram_style(figure)
    else:
        for axis, text in zip("xyz", labels, strict=True):
            figure.layout.scene[f"{axis}axis"].title.text = text
    return figure


def scene_step(label: object, traces: Marks, title: str = "") -> Step:
    """Return one position of a slider. All steps' `traces` need the same types, in one order."""
    return Step(str(label), traces, title)


def scene_points(
    xyz: ArrayLike,
    color: str | ArrayLike = DATA,
    *,
    size: float = 3.5,
    symbol: str = "circle",
    name: str = "",
) -> go.Scatter3d:
    """Return dots at the rows of `xyz`, shape (n, 3). A mark with a `name` is in the legend."""
    marker = {"color": color, "size": size, "symbol": symbol}
    return _build_scatter(xyz, name, mode="markers", marker=marker)


def scene_segments(
    starts: ArrayLike,
    ends: ArrayLike,
    color: str = RESIDUAL,
    *,
    width: float = 3,
    dash: str = "solid",
    name: str = "",
) -> go.Scatter3d:
    """Return a segment from each row of `starts` to that row of `ends`, each of shape (n, 3)."""
    starts, ends = _validate_points(starts, "starts"), _validate_points(ends, "ends")
    if len(starts) != len(ends):
        raise ValueError(
            f"starts has shape {starts.shape} but ends has shape {ends.shape}. "
            "Pass one end for each start."
        )
    gaps = np.full_like(starts, np.nan)
    points = np.stack([starts, ends, gaps], axis=1).reshape(-1, 3)
    return scene_path(points, color, width=width, dash=dash, name=name)


def scene_path(
    xyz: ArrayLike,
    color: str = FIT,
    *,
    width: float = 5,
    dash: str = "solid",
    dots: bool = False,
    name: str = "",
) -> go.Scatter3d:
    """Return a line through the rows of `xyz`, shape (n, 3), with a marker on each if `dots`."""
    return _build_scatter(
        xyz,
        name,
        mode="lines+markers" if dots else "lines",
        line={"color": color, "width": width, "dash": dash},
        marker={"color": color, "size": 3},
    )


def scene_surface(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    color: str = FIT,
    *,
    opacity: float = 0.35,
    colorscale: str | Sequence | None = None,
    contours: bool = False,
    name: str = "",
) -> go.Surface:
    """Return a translucent surface.

    Parameters
    ----------
    x, y : each of shape (rows, columns), or of shapes (columns,) and (rows,)
    z : shape (rows, columns)
    colorscale : a plotly colour scale such as "Blues_r", which maps z. It overrides `color`.
    contours : whether to draw lines of equal z
    """
    x, y, z = (np.asarray(values, dtype=float) for values in (x, y, z))
    if z.ndim != 2 or (x.shape, y.shape) not in [(z.shape, z.shape), (z.shape[1:], z.shape[:1])]:
        raise ValueError(
            f"x, y and z have shapes {x.shape}, {y.shape} and {z.shape}, which form no grid. "
            "Make x and y with np.meshgrid, and compute z from them."
        )
    return go.Surface(
        x=x,
        y=y,
        z=z,
        colorscale=colorscale or [[0, color], [1, color]],
        opacity=opacity,
        showscale=False,
        contours={axis: {"highlight": False, "show": contours and axis == "z"} for axis in "xyz"},
        lighting=_FLAT_LIGHTING,
        hoverinfo="skip",
        name=name,
        showlegend=bool(name),
    )


def scene_polygon(corners: ArrayLike, color: str, *, opacity: float = 0.2) -> go.Mesh3d:
    """Return a flat convex polygon, whose vertices in order are `corners`, shape (n, 3)."""
    vertices = _validate_points(corners, "corners")
    triangles = [(0, index, index + 1) for index in range(1, len(vertices) - 1)]
    return _build_mesh(vertices, triangles, color=color, opacity=opacity)


def scene_arrow(
    start: ArrayLike,
    end: ArrayLike,
    color: str = INK,
    *,
    label: str = "",
    head: float | None = None,
    width: float = 7,
    dash: str = "solid",
) -> list[BasePlotlyType]:
    """Return the shaft, head and label of an arrow, for a scene with `equal=True`.

    Parameters
    ----------
    start, end : the tail and the tip, each of shape (3,)
    head : the length of the head in data units. The default is a tenth of the arrow's length.
    """
    tail, tip = _validate_points(start, "start")[0], _validate_points(end, "end")[0]
    length = float(np.linalg.norm(tip - tail))
    direction = (tip - tail) / length if length else np.array([0.0, 0.0, 1.0])
    head_length = min(0.1 * length if head is None else head, 0.6 * length)
    base_centre = tip - head_length * direction

    # u and v are an orthonormal basis of the plane of the cone's base.
    u = _normalise_vector(np.cross(direction, np.eye(3)[np.argmin(np.abs(direction))]))
    v = np.cross(direction, u)
    count = _CONE_FACE_COUNT
    angles = 2 * np.pi * np.arange(count) / count
    unit_circle = np.outer(np.cos(angles), u) + np.outer(np.sin(angles), v)
    vertices = np.vstack([base_centre + 0.35 * head_length * unit_circle, tip])
    triangles = [(index, (index - 1) % count, count) for index in range(count)]

    shaft = scene_path([tail, base_centre], color, width=width, dash=dash)
    cone = _build_mesh(vertices, triangles, color=color)
    return [shaft, cone, scene_label(tip, label, color)] if label else [shaft, cone]


def scene_label(
    at: ArrayLike,
    text: str,
    color: str = INK,
    *,
    shift: Sequence[float] = (0, 16),
    size: float = 16,
    card: bool = True,
) -> go.layout.scene.Annotation:
    """Return a text annotation, which is drawn in front of every surface.

    Parameters
    ----------
    at : the anchor point, shape (3,)
    shift : the offset from the anchor in pixels, as (right, up)
    card : whether the text has a translucent white background
    """
    x, y, z = _validate_points(at, "at")[0].tolist()
    return go.layout.scene.Annotation(
        x=x,
        y=y,
        z=z,
        text=text,
        font={"color": color, "size": size},
        bgcolor="rgba(255,255,255,0.7)" if card else None,
        showarrow=False,
        xshift=shift[0],
        yshift=shift[1],
    )


def scene_right_angle(
    corner: ArrayLike, first: ArrayLike, second: ArrayLike, size: float = 0.25, color: str = INK
) -> go.Scatter3d:
    """Return a right-angle marker. It is square only if the two directions are orthogonal.

    Parameters
    ----------
    corner, first, second : the vertex and the two directions from it, each of shape (3,)
    size : the length of a side in data units
    """
    vertex = _validate_points(corner, "corner")[0]
    u = size * _normalise_vector(_validate_points(first, "first")[0])
    v = size * _normalise_vector(_validate_points(second, "second")[0])
    return scene_path([vertex + u, vertex + u + v, vertex + v], color, width=4)


def _build_scatter(xyz: ArrayLike, name: str, **style: Any) -> go.Scatter3d:
    x, y, z = _validate_points(xyz, "xyz").T
    return go.Scatter3d(x=x, y=y, z=z, name=name, showlegend=bool(name), hoverinfo="skip", **style)


def _build_mesh(
    vertices: NDArray, triangles: list[tuple[int, int, int]], **style: Any
) -> go.Mesh3d:
    x, y, z = vertices.T
    i, j, k = np.reshape(triangles, (-1, 3)).T.tolist()
    return go.Mesh3d(
        x=x, y=y, z=z, i=i, j=j, k=k, lighting=_FLAT_LIGHTING, hoverinfo="skip", **style
    )


def _validate_points(xyz: ArrayLike, parameter_name: str) -> NDArray[np.float64]:
    points = np.atleast_2d(np.asarray(xyz, dtype=float))
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(
            f"{parameter_name} has shape {np.shape(xyz)}, but 3D points need shape (n, 3) or (3,). "
            "Join three columns with np.column_stack([x, y, z])."
        )
    return points


def _normalise_vector(vector: NDArray) -> NDArray:
    return vector / (np.linalg.norm(vector) or 1.0)
