"""Renders an explorer's frames, reusing the backdrop whenever `draw` leaves it unchanged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypedDict

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from course_utils.plotting.pictures import PanelLayout
from course_utils.widgets import svg
from course_utils.widgets.layered_figure import LayeredFigure
from course_utils.widgets.panel import PanelGeometry, PanelView


class Frame(TypedDict, total=False):
    """What the browser receives for one setting: either `error`, or all the other keys."""

    svg: str
    whole: bool  # True if `svg` is the whole figure, and False if it is the dynamic layer.
    titles: str  # For screen readers.
    panels: list[PanelGeometry]
    error: str


class FrameRenderer:
    """Renders the static layer once, and the dynamic layer for each frame.

    The first frame that leaves the backdrop unchanged fixes the layout. A frame that changes
    limits, ticks or anything else in the static layer is rendered whole, and its figure is
    discarded, so that it cannot affect a later frame.
    """

    def __init__(
        self,
        draw: Callable[..., object],
        backdrop: Callable[..., object] | None,
        panels: PanelLayout,
        figsize: tuple[float, float] | None,
    ) -> None:
        self._draw = draw
        self._figure_factory = partial(LayeredFigure, backdrop, panels, figsize)
        self._reusable_figure: LayeredFigure | None = self._figure_factory()
        self.size_inches = self._reusable_figure.figure.get_size_inches().tolist()
        self.panel_count = len(self._reusable_figure.panels)
        self.static_svg = ""
        self._static_views: list[PanelView] = []
        self._static_positions: list[Bbox] = []

    def render_frame(self, arguments: dict[str, object]) -> Frame:
        """Return the frame that `draw(ax, **arguments)` produces."""
        with self._draw_temporarily(arguments) as (layered, fits_static_layer):
            if fits_static_layer and not self.static_svg:
                self.static_svg = svg.render_static_layer(layered)
            render_svg = svg.render_dynamic_layer if fits_static_layer else svg.render_whole_figure
            titles = [title.get_text() for panel in layered.panels for title in panel.titles]
            return {
                "svg": render_svg(layered),
                "whole": not fits_static_layer,
                "titles": ". ".join(filter(None, titles)).replace(r"\$", "$"),
                "panels": [panel.get_geometry() for panel in layered.panels],
            }

    @contextmanager
    def borrow_figure(self, arguments: dict[str, object]) -> Iterator[Figure]:
        """Yield the reusable figure with one frame drawn on it, and clear it afterwards."""
        with self._draw_temporarily(arguments) as (layered, _):
            yield layered.figure

    def create_figure(self, arguments: dict[str, object]) -> Figure:
        """Return a new figure with one frame drawn on it."""
        layered = self._create_layered_figure()
        self._draw_frame(layered, arguments)
        return layered.figure

    @contextmanager
    def _draw_temporarily(
        self, arguments: dict[str, object]
    ) -> Iterator[tuple[LayeredFigure, bool]]:
        # JupyterLab can be configured to handle widgets on a second thread, and matplotlib's text
        # layout is not thread-safe.
        with Figure._render_lock:  # type: ignore[attr-defined]
            layered = self._reusable_figure or self._create_layered_figure()
            self._reusable_figure = None  # An exception discards the figure.
            fits_static_layer = self._draw_frame(layered, arguments)
            yield layered, fits_static_layer
            if fits_static_layer:
                for panel in layered.panels:
                    panel.restore_backdrop()
                self._reusable_figure = layered

    def _create_layered_figure(self) -> LayeredFigure:
        layered = self._figure_factory()
        if self._static_positions:
            layered.set_positions(self._static_positions)
        return layered

    def _draw_frame(self, layered: LayeredFigure, arguments: dict[str, object]) -> bool:
        """Draw and lay out one frame. Return whether the static layer is valid for it."""
        is_backdrop_intact = layered.call_draw(self._draw, arguments)
        if is_backdrop_intact and self._static_views:
            for panel, view in zip(layered.panels, self._static_views, strict=True):
                panel.stabilise_limits(view)
            if layered.get_views() == self._static_views:
                return True
        layered.compute_layout()
        if is_backdrop_intact and not self._static_views:
            self._static_views = layered.get_views()
            self._static_positions = layered.get_positions()
            return True
        return False
