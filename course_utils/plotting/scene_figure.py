"""Builds a 3D scene's plotly figure: its axes, its slider and its display in Jupyter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.basedatatypes import BasePlotlyType
lazy from IPython.display import display

from course_utils.plotting.style import INK, MUTED

PLOTLY_MIME = "application/vnd.plotly.v1+json"

_PLOTLY_CONFIG = {
    "scrollZoom": False,  # The mouse wheel scrolls the notebook.
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["zoom3d", "tableRotation", "resetCameraLastSave3d"]],
}
_NO_ANIMATION = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
_DIAGRAM_ZOOM = 3.0  # Scales the box, since an orthographic camera ignores its distance.

# A mark is a plotly trace or annotation. Sequences may nest, because an arrow is several marks.
type Marks = Sequence[BasePlotlyType | Marks]
type MarkJson = dict[str, Any]


class Step(NamedTuple):
    """One position of a scene's slider."""

    label: str
    traces: Marks
    title: str


class Scene(go.Figure):
    """A plotly figure that has alt text, and displays with JupyterLab's own copy of plotly.js."""

    @property
    def alt(self) -> str:
        return self.layout.meta["alt"]

    def __repr__(self) -> str:
        return f"<3D scene: {self.alt}>"

    def _repr_mimebundle_(self, *args: object, **kwargs: object) -> dict[str, Any]:
        figure = {**self.to_plotly_json(), "config": _PLOTLY_CONFIG}
        return {PLOTLY_MIME: figure, "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_(), raw=True)


def build_scene(
    traces: Marks,
    title: str,
    steps: Sequence[Step],
    start: int,
    slider: str,
    ranges: Sequence[Sequence[float] | None] | None,
    equal: bool,
) -> Scene:
    """Build a figure with a plotly frame for each step. The parameters are those of `scene`."""
    static_marks = list(_serialise_marks(traces))
    marks_by_step = [list(_serialise_marks(step.traces)) for step in steps] or [[]]
    titles = [step.title or title for step in steps] or [title]
    trace_types = {tuple(trace["type"] for trace in _select_traces(m)) for m in marks_by_step}
    if len(trace_types) > 1:
        raise ValueError(
            f"steps differ in their trace types: {sorted(trace_types)}. "
            "Give every step the same kinds of mark, in the same order."
        )
    if not -len(marks_by_step) <= start < len(marks_by_step):
        raise ValueError(f"start is {start}, but steps has length {len(steps)}. Count from 0.")

    all_marks = static_marks + [mark for marks in marks_by_step for mark in marks]
    limits = [
        _compute_limits(all_marks, axis) if axis_range is None else list(map(float, axis_range))
        for axis, axis_range in zip("xyz", ranges or [None] * 3, strict=True)
    ]
    for mark in all_marks:
        _round_coordinates(mark, limits)

    static_count = len(_select_traces(static_marks))
    frames = [
        {
            "name": str(index),
            "data": _select_traces(marks),
            "traces": list(range(static_count, static_count + len(_select_traces(marks)))),
            "layout": {
                "title": {"text": titles[index]},
                "scene": {"annotations": _select_annotations(static_marks + marks)},
            },
        }
        for index, marks in enumerate(marks_by_step)
    ]
    initial_marks = static_marks + marks_by_step[start]
    layout = _build_layout(limits, equal)
    layout["title"]["text"] = titles[start]
    layout["scene"]["annotations"] = _select_annotations(initial_marks)
    layout["margin"] = {"l": 0, "r": 0, "t": 36 if any(titles) else 0, "b": 0}
    if steps:
        layout["sliders"] = [_build_slider(slider, steps, start % len(steps))]
    return Scene(_select_traces(initial_marks), layout, frames if steps else None)


def apply_diagram_style(figure: Scene) -> None:
    """Hide the axes and use an orthographic projection, which keeps parallel lines parallel."""
    scene = figure.layout.scene
    for axis in "xyz":
        scene[f"{axis}axis"].visible = False
        scene.aspectratio[axis] *= _DIAGRAM_ZOOM
    scene.camera.update(projection_type="orthographic", center_z=0)


def _serialise_marks(marks: BasePlotlyType | Marks) -> Iterator[MarkJson]:
    if isinstance(marks, Sequence):
        for mark in marks:
            yield from _serialise_marks(mark)
    else:
        yield marks.to_plotly_json()


def _select_traces(marks: list[MarkJson]) -> list[MarkJson]:
    return [mark for mark in marks if "type" in mark]


def _select_annotations(marks: list[MarkJson]) -> list[MarkJson]:
    return [mark for mark in marks if "type" not in mark]


def _compute_limits(marks: list[MarkJson], axis: str) -> list[float]:
    values = np.concatenate([[], *(np.ravel(mark.get(axis, [])) for mark in marks)]).astype(float)
    values = values[np.isfinite(values)]
    if not values.size:
        raise ValueError(f"The scene has nothing to draw: no mark in traces has a finite {axis}.")
    margin = 0.04 * np.ptp(values) or 0.5
    limits = [values.min() - margin, values.max() + margin]
    return np.round(limits, _compute_decimal_places(limits)).tolist()


def _compute_decimal_places(limits: Sequence[float]) -> int:
    """Return the precision that resolves 1/10,000 of an axis, which is far less than a pixel."""
    return 4 - int(np.floor(np.log10(abs(limits[1] - limits[0]))))


def _round_coordinates(mark: MarkJson, limits: list[list[float]]) -> None:
    """Round in place, so that a saved notebook is small and identical on every processor."""
    for axis, axis_limits in zip("xyz", limits, strict=True):
        if axis in mark:
            values = np.asarray(mark[axis], dtype=float).round(_compute_decimal_places(axis_limits))
            values = values + 0.0  # Converts -0.0 to 0.0.
            mark[axis] = np.where(np.isfinite(values), values, np.array(None)).tolist()


def _build_layout(limits: list[list[float]], equal: bool) -> dict[str, Any]:
    spans = np.abs(np.diff(limits).ravel())
    aspect_ratio = 1.25 * spans / spans.max() if equal else np.array([1.15, 1.15, 0.85])
    axes = {
        f"{axis}axis": {
            "range": axis_limits,
            "autorange": False,
            "nticks": 6,
            "tickfont": {"size": 11},
            "title": {"font": {"size": 13}},
            "exponentformat": "none",
            "gridcolor": "#DDDDDD",
            "zeroline": False,
            "showbackground": True,
            "backgroundcolor": "#F8F8F8",
            "showspikes": False,
        }
        for axis, axis_limits in zip("xyz", limits, strict=True)
    }
    return {
        "template": {"layout": {"paper_bgcolor": "white"}},  # Replaces plotly's 7 KB default.
        "font": {"family": "DejaVu Sans, Verdana, sans-serif", "size": 14, "color": INK},
        "title": {"x": 0.02, "y": 0.97, "yanchor": "top", "font": {"size": 17}},
        "legend": {"x": 0.01, "y": 0.98, "itemsizing": "constant"},
        "uirevision": "keep",
        "scene": {
            **axes,
            "aspectmode": "manual",
            "aspectratio": dict(zip("xyz", aspect_ratio.round(5).tolist(), strict=True)),
            "camera": {"center": {"x": 0, "y": 0, "z": -0.15}},  # Keeps the axis titles in view.
            "dragmode": "turntable",
        },
    }


def _build_slider(name: str, steps: Sequence[Step], start: int) -> dict[str, Any]:
    return {
        "active": start,
        "x": 0.08,
        "len": 0.84,
        "pad": {"t": 0, "b": 8},
        "bordercolor": MUTED,
        "transition": {"duration": 0},
        "currentvalue": {"prefix": f"{name}: "},
        "steps": [
            {"label": step.label, "method": "animate", "args": [[str(index)], _NO_ANIMATION]}
            for index, step in enumerate(steps)
        ],
    }
