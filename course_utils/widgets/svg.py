"""Renders a `LayeredFigure` as SVG: its static layer, its dynamic layer, or the whole figure.

The static layer has an empty group, a *slot*, above each of its z-orders. The dynamic layer has
groups with the same IDs, which the browser inserts there, so artists stack as in matplotlib.
"""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import cast

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from course_utils.widgets.layered_figure import LayeredFigure

_MAX_VECTOR_SHAPE_COUNT = 1500  # A browser paints an artist with more shapes faster as an image.
_POINTS_PER_INCH = 72
_IMAGE_DPI = 144
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# picture.js sets this style once. Repeating it would make the browser restyle on every frame.
_DEFAULT_STYLE_PATTERN = re.compile(r"<defs>\s*<style.*?</style>\s*</defs>", re.DOTALL)


class _Slot(Artist):
    def __init__(self, gid: str, zorder: float) -> None:
        super().__init__()
        self.set(gid=gid, zorder=zorder)

    @allow_rasterization  # Flushes any pending raster image, so that it lies below the slot.
    def draw(self, renderer: RendererBase) -> None:
        renderer.open_group("slot", gid=self.get_gid())
        renderer.close_group("slot")


def render_whole_figure(layered: LayeredFigure) -> str:
    """Return the SVG of every visible artist."""
    _rasterise_dense_artists(artist for ax in layered.figure.axes for artist in ax.get_children())
    return _render_svg(layered.figure, layered.figure.draw)


def render_static_layer(layered: LayeredFigure) -> str:
    """Return the SVG of the figure with empty slots instead of its dynamic artists."""
    hidden_artists = [
        artist
        for panel in layered.panels
        for artist in panel.get_dynamic_artists()
        if artist.get_visible()
    ]
    slots = [
        panel.ax.add_artist(_Slot(f"slot-{panel_index}-{slot_index}", zorder))
        for panel_index, panel in enumerate(layered.panels)
        for slot_index, zorder in enumerate([-1e9, *_list_zorders(panel.static_artists)])
    ]
    for artist in hidden_artists:
        artist.set_visible(False)
    markup = render_whole_figure(layered)
    for artist in hidden_artists:
        artist.set_visible(True)
    for slot in slots:
        slot.remove()
    return markup


def render_dynamic_layer(layered: LayeredFigure) -> str:
    """Return the SVG of the dynamic artists, grouped by slot."""

    def draw_slots(renderer: RendererBase) -> None:
        for panel_index, panel in enumerate(layered.panels):
            artists, zorders = panel.get_dynamic_artists(), _list_zorders(panel.static_artists)
            _rasterise_dense_artists(artists)
            slot_indices = {artist: bisect_right(zorders, artist.zorder) for artist in artists}
            for slot_index, group in groupby(artists, slot_indices.get):
                renderer.open_group("slot", gid=f"slot-{panel_index}-{slot_index}")
                for artist in group:
                    artist.draw(renderer)
                _flush_raster_image(panel.ax.patch, renderer)
                renderer.close_group("slot")

    return _render_svg(layered.figure, draw_slots)


@allow_rasterization
def _flush_raster_image(vector_artist: Artist, renderer: RendererBase) -> None:
    """matplotlib writes rasterised artists only when a vector artist follows them."""


def _list_zorders(artists: Iterable[Artist]) -> list[float]:
    return sorted({artist.zorder for artist in artists})


def _rasterise_dense_artists(artists: Iterable[Artist]) -> None:
    for artist in artists:
        if _count_shapes(artist) > _MAX_VECTOR_SHAPE_COUNT:
            artist.set_rasterized(True)


def _count_shapes(artist: Artist) -> int:
    if isinstance(artist, Line2D) and artist.get_marker() not in ("None", "none", "", " "):
        return len(artist.get_xydata())  # type: ignore[arg-type]
    if isinstance(artist, QuadMesh):
        return artist.get_coordinates().size // 2  # type: ignore[union-attr]
    if isinstance(artist, Collection):
        return max(len(artist.get_offsets()), len(artist.get_paths()))  # type: ignore[arg-type]
    return 0


def _render_svg(figure: Figure, draw: Callable[[RendererBase], None]) -> str:
    buffer = io.StringIO()
    if figure.dpi != _POINTS_PER_INCH:
        figure.dpi = _POINTS_PER_INCH
    width, height = figure.get_size_inches()
    vector_renderer = RendererSVG(
        width * _POINTS_PER_INCH,
        height * _POINTS_PER_INCH,
        buffer,
        image_dpi=_IMAGE_DPI,
        metadata=_NO_METADATA,
    )
    renderer = MixedModeRenderer(figure, width, height, _IMAGE_DPI, vector_renderer)
    draw(cast(RendererBase, renderer))  # It delegates to a RendererBase.
    vector_renderer.finalize()
    markup = buffer.getvalue()
    return _DEFAULT_STYLE_PATTERN.sub("", markup[markup.index("<svg") :], count=1)
