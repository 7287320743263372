"""Separates a figure into a static layer, from `backdrop`, and a dynamic layer, from `draw`."""

from collections.abc import Callable

from matplotlib.axis import Axis
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from course_utils.plotting.pictures import PanelLayout, axes, get_figure
from course_utils.widgets.panel import Panel, PanelView


class LayeredFigure:
    """A figure with its backdrop drawn, which detects whether `draw` modifies that backdrop."""

    def __init__(
        self,
        backdrop: Callable[..., object] | None,
        panels: PanelLayout,
        figsize: tuple[float, float] | None,
    ) -> None:
        self.ax = axes(panels, figsize)
        self.figure = get_figure(self.ax)
        if backdrop is not None:
            backdrop(self.ax)
        self.figure.set_layout_engine("none")  # Layout is slow, so only `compute_layout` runs it.
        self.panels = [Panel(ax) for ax in self.figure.axes]
        # These become stale in ordinary frames too, so `Panel` compares their values instead.
        compared_by_value = {self.figure, *self.figure.axes}
        compared_by_value.update(text for panel in self.panels for text in panel.titles_and_labels)
        self._watched_artists = [
            artist
            for artist in self.figure.findobj()
            if artist not in compared_by_value and not isinstance(artist, Axis)
        ]

    def call_draw(self, draw: Callable[..., object], arguments: dict[str, object]) -> bool:
        """Call `draw`. Return whether `Panel.restore_backdrop` can undo all that it did."""
        for artist in self._watched_artists:
            artist.stale = False
        before = self._get_unrestorable_state()
        draw(self.ax, **arguments)
        after = self._get_unrestorable_state()
        return (
            not any(artist.stale for artist in self._watched_artists)
            and len(before) == len(after)
            and all(map(_is_unchanged, before, after, strict=True))
        )

    def compute_layout(self) -> None:
        ConstrainedLayoutEngine().execute(self.figure)

    def get_positions(self) -> list[Bbox]:
        return [panel.ax.get_position(original=True) for panel in self.panels]

    def set_positions(self, positions: list[Bbox]) -> None:
        for panel, position in zip(self.panels, positions, strict=True):
            panel.ax.set_position(position)
            panel.ax.set_in_layout(True)  # `set_position` excludes the Axes from later layouts.

    def get_views(self) -> list[PanelView]:
        return [panel.get_view() for panel in self.panels]

    def _get_unrestorable_state(self) -> list[object]:
        state = [*self.figure.get_children(), *self.figure.get_size_inches().tolist()]
        return state + [item for panel in self.panels for item in panel.get_unrestorable_state()]


def _is_unchanged(before: object, after: object) -> bool:
    return before is after or (isinstance(before, str | int | float) and before == after)
