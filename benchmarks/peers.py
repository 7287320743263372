"""Rebuilds an explorer's drawing on other libraries. `benchmarks.sliders` runs this in a kernel."""

from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.contour import ContourSet
from matplotlib.lines import Line2D
from matplotlib.text import Text
lazy import bqplot
lazy import matplotlib.pyplot as plt

from course_utils import datasets
from course_utils.plotting.pictures import axes, get_figure
from course_utils.widgets import Explorer, Points, explore
from course_utils.widgets import explorer as explorer_module

DEFAULT_CACHE_CHARACTERS = explorer_module.MAX_CACHE_CHARACTERS


def build_baseline_explorer() -> Explorer:
    """Return the plain degree plot: one panel, twenty points and a polynomial fit."""
    x, y = datasets.wave()
    grid = np.linspace(0, 1, 200)

    def draw_backdrop(ax: Axes) -> None:
        ax.plot(x, y, "o")
        ax.set_ylim(-2, 2)

    def draw_frame(ax: Axes, degree: int) -> None:
        ax.plot(grid, np.polynomial.Polynomial.fit(x, y, degree)(grid))
        ax.set_title(f"degree {degree}")

    return explore(draw_frame, draw_backdrop, degree=(0, 15))


def enable_cache(explorer: Explorer) -> Explorer:
    explorer_module.MAX_CACHE_CHARACTERS = DEFAULT_CACHE_CHARACTERS
    return explorer


def disable_cache(explorer: Explorer) -> Explorer:
    """Disable prefetching and both caches, so that the kernel renders each frame."""
    for name in "MAX_PREFETCH_STEPS", "MAX_CACHE_CHARACTERS":
        assert f"const {name} = " in explorer._esm
        explorer._esm = explorer._esm.replace(f"const {name} = ", f"const {name} = 0 * ")
    explorer_module.MAX_CACHE_CHARACTERS = 0
    return explorer


def _list_settings(explorer: Explorer) -> list[dict[str, Any]]:
    """Return successive values of the first control, as keyword arguments."""
    name, control = next(iter(explorer.controls.items()))
    stops = control.get_stops()
    if isinstance(control, Points):
        step = 0.02 * np.ptp(explorer.render_frame()["panels"][control.panel]["limits"][0])
        stops = [np.add(control.value, (i * step, 0)) for i in range(16)]
    return [{name: stop} for stop in stops]


def _build_index_slider(settings: list) -> ipywidgets.IntSlider:
    return ipywidgets.IntSlider(0, 0, len(settings) - 1)


def show_with_interact(explorer: Explorer) -> None:
    """Use `interact` and matplotlib's inline backend, but skip the slow layout pass."""
    plt.close(plt.figure())  # Activates the inline backend.
    backdrop, panels, figsize = explorer._renderer._figure_factory.args
    settings = _list_settings(explorer)

    def show_frame(index: int) -> None:
        ax = axes(panels, figsize)
        if backdrop:
            backdrop(ax)
        values = explorer._merge_values(settings[index])
        explorer._renderer._draw(ax, **explorer._build_arguments(values))
        figure = get_figure(ax)
        figure.set_layout_engine("none")
        display(figure)

    ipywidgets.interact(show_frame, index=_build_index_slider(settings))


def show_with_bqplot(explorer: Explorer) -> ipywidgets.Widget:
    """Use bqplot for the same lines, markers and text. Every frame's data is precomputed."""
    settings = _list_settings(explorer)
    frames = [[_convert_axes(ax) for ax in explorer.figure(**setting).axes] for setting in settings]
    figures = []
    for panel_index, ax in enumerate(explorer.figure().axes):
        scales = {"x": _build_scale(ax.get_xscale(), ax.get_xlim())}
        scales["y"] = _build_scale(ax.get_yscale(), ax.get_ylim())
        marks = [
            getattr(bqplot, kind)(scales=scales, **state)
            for kind, state in frames[0][panel_index][1]
        ]
        x_axis = bqplot.Axis(scale=scales["x"], label=ax.get_xlabel())
        y_axis = bqplot.Axis(scale=scales["y"], label=ax.get_ylabel(), orientation="vertical")
        size = {"width": "320px", "height": "380px"}
        figures.append(bqplot.Figure(marks=marks, axes=[x_axis, y_axis], layout=size))

    def update_figures(change: dict[str, Any]) -> None:
        for figure, (title, marks) in zip(figures, frames[change["new"]], strict=True):
            figure.title = title
            for mark, (kind, state) in zip(figure.marks, marks, strict=False):
                if kind == type(mark).__name__:
                    _update_mark(mark, state)

    slider = _build_index_slider(settings)
    slider.observe(update_figures, "value")
    return ipywidgets.VBox([slider, ipywidgets.HBox(figures)])


def _update_mark(mark: bqplot.Mark, state: dict[str, Any]) -> None:
    with mark.hold_sync():
        for name in state.keys() & {"x", "y", "text"}:
            if not np.array_equal(getattr(mark, name), state[name], equal_nan=name != "text"):
                setattr(mark, name, state[name])


def _build_scale(kind: str, limits: tuple[float, float]) -> bqplot.Scale:
    return (bqplot.LogScale if kind == "log" else bqplot.LinearScale)(min=limits[0], max=limits[1])


def _convert_axes(ax: Axes) -> tuple[str, list[tuple[str, dict[str, Any]]]]:
    """Return a panel's title, and the kind and state of a bqplot mark for each of its artists."""
    marks = []
    for artist in [*ax.collections, *ax.lines, *ax.texts]:
        to_data = (artist.get_transform() - ax.transData).transform
        if isinstance(artist, ContourSet):
            marks += [
                ("Lines", {"x": segment[:, 0], "y": segment[:, 1], "colors": ["gray"]})
                for level in artist.allsegs
                for segment in level
            ]
        elif isinstance(artist, Line2D):
            x, y = to_data(artist.get_xydata()).astype(float).T
            kind = "Scatter" if artist.get_linestyle() == "None" else "Lines"
            colors = [to_hex(artist.get_color())]
            marks.append((kind, {"x": x, "y": y, "colors": colors}))
        elif type(artist) is Text:
            x, y = to_data([artist.get_position()]).T
            marks.append(("Label", {"x": x, "y": y, "text": [artist.get_text()]}))
    return ax.get_title("left"), marks
