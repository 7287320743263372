"""Tracks what a frame adds to one Axes, and restores the Axes afterwards.

This reads private attributes of matplotlib. tests/browser/test_layers_match.py checks the result.
"""

import copy
from typing import Any, NamedTuple, TypedDict

from matplotlib.artist import Artist
from matplotlib.text import Text

type Limits = tuple[float, float]


class PanelView(NamedTuple):
    """The restorable properties of an Axes on which the static layer depends."""

    xlim: Limits
    ylim: Limits
    bounds: tuple[float, float, float, float]
    title_line_count: int
    label_properties: list[tuple[str, str, int]]


class PanelGeometry(TypedDict):
    """What the browser needs to convert between pixels and data coordinates."""

    box: list[float]  # Left, bottom, width and height, as fractions of the figure.
    limits: list[list[float]]  # Of x, then of y.
    log: list[bool]  # Whether x and y have logarithmic scales.


class Panel:
    """An Axes, with a record of its state after the backdrop was drawn."""

    def __init__(self, ax: Any) -> None:  # The stubs of `Axes` omit its private attributes.
        self.ax = ax
        self.titles: list[Text] = [ax._left_title, ax.title, ax._right_title]
        self._axis_labels: list[Text] = [ax.xaxis.label, ax.yaxis.label]
        self.titles_and_labels = self.titles + self._axis_labels
        self.static_artists: set[Artist] = set(ax.get_children()) - set(self.titles)
        self._saved_texts = [_copy_text(text, Text()) for text in self.titles_and_labels]
        self._xlim, self._is_x_autoscaled = ax.get_xlim(), ax.get_autoscalex_on()
        self._ylim, self._is_y_autoscaled = ax.get_ylim(), ax.get_autoscaley_on()
        self._data_limits = ax.dataLim.frozen()
        self._ignores_data_limits = ax.ignore_existing_data_limits
        self._container_count = len(ax.containers)
        self._colour_cycles = copy.deepcopy((ax._get_lines, ax._get_patches_for_fill))

    def get_dynamic_artists(self) -> list[Artist]:
        """Return the titles and the artists that the frame added, in drawing order."""
        artists = [artist for artist in self.ax.get_children() if artist not in self.static_artists]
        return sorted(artists, key=Artist.get_zorder)

    def stabilise_limits(self, static_view: PanelView) -> None:
        """Set autoscaled limits to those of `static_view`, widened if they would clip any data."""
        ax = self.ax
        if ax.get_autoscalex_on():
            ax.set_xlim(_widen_limits(static_view.xlim, ax.get_xlim()), auto=None)
        if ax.get_autoscaley_on():
            ax.set_ylim(_widen_limits(static_view.ylim, ax.get_ylim()), auto=None)

    def get_view(self) -> PanelView:
        ax = self.ax
        if ax.get_aspect() != "auto" and ax.get_axes_locator() is None:
            ax.apply_aspect()
        return PanelView(
            ax.get_xlim(),
            ax.get_ylim(),
            ax.get_position(original=True).bounds,
            max(len(title.get_text().splitlines()) for title in self.titles),
            [_get_text_properties(label) for label in self._axis_labels],
        )

    def get_unrestorable_state(self) -> list[object]:
        """Return the properties that `restore_backdrop` cannot reset."""
        ax = self.ax
        has_all_static_artists = self.static_artists <= set(ax.get_children())
        state = [ax.axison, ax.get_visible(), ax.get_frame_on(), ax.get_aspect()]
        state += [ax.get_box_aspect(), len(ax.child_axes), has_all_static_artists]
        for axis in (ax.xaxis, ax.yaxis):
            state += [axis.get_scale(), axis.get_visible(), axis.get_label_position(), axis.zorder]
            for ticker in (axis.major, axis.minor):
                state += [ticker.locator, *vars(ticker.locator).values()]
                state += [ticker.formatter, *vars(ticker.formatter).values()]
        return state

    def restore_backdrop(self) -> None:
        """Remove the frame's artists, and reset the titles, labels, limits and colour cycles."""
        ax = self.ax
        for artist in self.get_dynamic_artists():
            if artist not in self.titles:
                artist.remove()
        del ax.containers[self._container_count :]
        for text, saved_text in zip(self.titles_and_labels, self._saved_texts, strict=True):
            _copy_text(saved_text, text)
        ax.dataLim = self._data_limits.frozen()
        ax.ignore_existing_data_limits = self._ignores_data_limits
        ax.set_xlim(self._xlim, auto=self._is_x_autoscaled)
        ax.set_ylim(self._ylim, auto=self._is_y_autoscaled)
        ax._get_lines, ax._get_patches_for_fill = copy.deepcopy(self._colour_cycles)

    def get_geometry(self) -> PanelGeometry:
        ax = self.ax
        return {
            "box": [round(float(bound), 5) for bound in ax.get_position().bounds],
            "limits": [list(map(float, limits)) for limits in (ax.get_xlim(), ax.get_ylim())],
            "log": [ax.get_xscale() == "log", ax.get_yscale() == "log"],
        }


def _get_text_properties(text: Text) -> tuple[str, str, int]:
    return text.get_text(), str(text.get_color()), hash(text.get_fontproperties())


def _copy_text(source: Text, target: Text) -> Text:
    target.set_text(source.get_text())
    target.set_color(source.get_color())
    target.set_fontproperties(source.get_fontproperties())
    return target


def _widen_limits(limits: Limits, required: Limits) -> Limits:
    """Return the interval that contains both, in the direction of `required`."""
    low, high = min(*limits, *required), max(*limits, *required)
    return (low, high) if required[0] < required[1] else (high, low)
