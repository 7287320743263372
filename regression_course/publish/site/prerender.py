"""Prerenders explorers' frames, in the format that browser/prerendered_explorer.js reads."""

import itertools
import json
import math
import random
import re
import statistics
import time
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict

from course_utils.widgets import Choice, Explorer, Slider
from regression_course.publish.site.grid import Axis, Grid, coarsen_grids

MAX_FRAME_BYTES = 4_000_000  # for each page, which leaves a megabyte for its other content
MAX_CPU_SECONDS = 45  # for each page
_CHUNK_CHARACTER_COUNT = 200_000  # enough to compress well, and few enough to decompress quickly
_SAMPLE_COUNT = 7

_SVG_COORDINATES = re.compile(r'<path d="[^"]*| [xy]="[-\d.]+"(?=[^<>]*>)')
_EXCESS_DECIMALS = re.compile(r"(?<=\.\d\d)\d+")  # below a hundredth of a point


class Chunk(TypedDict):
    """Consecutive frames, as a compressed JSON array in base64."""

    startIndex: int
    compressed: str


class PrerenderedExplorer(TypedDict):
    spec: dict[str, Any]
    grid: list[list[object]]  # each control's serialised values
    isSubsampled: bool
    initialFrame: dict[str, Any]
    backdropSvg: str
    chunks: list[Chunk]


class FrameError(Exception):
    """The drawing function of `explorer` raised an exception."""

    def __init__(self, explorer: Explorer, message: str) -> None:
        super().__init__(message)
        self.explorer = explorer


def prerender_explorers(
    explorers: Iterable[Explorer], max_bytes: int = MAX_FRAME_BYTES
) -> dict[Explorer, PrerenderedExplorer]:
    """Prerender one page's `explorers`, whose compressed frames share about `max_bytes`."""
    prerenderers = {explorer: _FramePrerenderer(explorer) for explorer in explorers}
    grids = [prerenderer.grid for prerenderer in prerenderers.values()]
    coarsen_grids(grids, max_bytes, MAX_CPU_SECONDS)
    while True:
        results = {explorer: each.render_explorer() for explorer, each in prerenderers.items()}
        frame_counts = [grid.frame_count for grid in grids]
        # Rendering replaced the sampled sizes with measured ones, which may exceed the budget.
        coarsen_grids(grids, 1.05 * max_bytes, math.inf)
        if frame_counts == [grid.frame_count for grid in grids]:
            return results


class _FramePrerenderer:
    """Renders one explorer on its `grid`. A setting is an index into each control's stops."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.controls = explorer, list(explorer.controls.values())
        self.stops, axes = [], []
        for control, value in zip(self.controls, explorer.get_values().values(), strict=True):
            stops = control.get_stops() if len(control.get_stops()) > 1 else [value]
            serialised_stops = [control.encode_value(stop) for stop in stops]
            initial_value = (
                value if control.encode_value(value) in serialised_stops else control.value
            )
            initial_index = serialised_stops.index(control.encode_value(initial_value))
            self.stops.append(stops)
            axes.append(Axis(len(stops), initial_index, isinstance(control, Slider)))
        self.grid = Grid(axes)
        self._chunks: list[Chunk] = []
        self._rendered_indices: list[list[int]] | None = None
        self._estimate_frame_cost()

    def _estimate_frame_cost(self) -> None:
        rng, frames, durations = random.Random(0), [], []
        for _ in range(_SAMPLE_COUNT):
            setting = [rng.randrange(axis.stop_count) for axis in self.grid.axes]
            start_time = time.thread_time()
            frames.append(self._render_frame(setting))
            durations.append(time.thread_time() - start_time)
        self.grid.bytes_per_frame = len(_compress_frames(frames)) / _SAMPLE_COUNT
        self.grid.seconds_per_frame = statistics.median_high(durations)

    def render_explorer(self) -> PrerenderedExplorer:
        """Render every setting of the grid, and record the measured size in the grid."""
        axes = self.grid.axes
        indices = [axis.indices for axis in axes]
        if indices != self._rendered_indices:
            frames = map(self._render_frame, itertools.product(*indices))
            self._chunks, self._rendered_indices = list(_split_into_chunks(frames)), indices
            byte_count = sum(len(chunk["compressed"]) for chunk in self._chunks)
            self.grid.bytes_per_frame = byte_count / self.grid.frame_count
        control_specs, initial_values, grid_values = [], [], []
        for control_index, axis in enumerate(axes):
            control_specs.append(self._build_control_spec(control_index))
            initial_values.append(self._serialise_stop(control_index, axis.initial_index))
            grid_values.append([self._serialise_stop(control_index, i) for i in axis.indices])
        return {
            "spec": self.explorer._spec | {"controls": control_specs, "start": initial_values},
            "grid": grid_values,
            "isSubsampled": any(axis.stride > 1 and not axis.is_fixed for axis in axes),
            "initialFrame": json.loads(self._render_frame([axis.initial_index for axis in axes])),
            "backdropSvg": _truncate_coordinates(self.explorer._renderer.static_svg),
            "chunks": self._chunks,
        }

    def _serialise_stop(self, control_index: int, stop_index: int) -> object:
        control = self.controls[control_index]
        if isinstance(control, Choice):  # two options may have equal values
            return stop_index
        return control.encode_value(self.stops[control_index][stop_index])

    def _build_control_spec(self, control_index: int) -> dict[str, Any]:
        """Return the control's specification, restricted to the prerendered stops."""
        spec, axis = self.controls[control_index].get_spec(), self.grid.axes[control_index]
        if axis.is_fixed or spec["kind"] == "words":
            value = self.stops[control_index][axis.initial_index]
            if "texts" in spec:
                text = spec["texts"][axis.initial_index]
            elif spec["kind"] == "toggle":
                text = "on" if value else "off"
            else:
                text = f"“{value}”"
            return {"kind": "fixed", "label": spec["label"], "text": text}
        if axis.is_slider:
            spec |= {key: [spec[key][i] for i in axis.indices] for key in ("stops", "texts")}
        return spec

    def _render_frame(self, setting: Sequence[int]) -> str:
        controls = zip(self.explorer.controls, self.stops, setting, strict=True)
        frame = self.explorer.render_frame(
            **{name: stops[index] for name, stops, index in controls}
        )
        if "error" in frame:
            raise FrameError(self.explorer, frame["error"])
        svg = _truncate_coordinates(frame["svg"])
        return json.dumps({"svg": svg, "whole": frame["whole"], "titles": frame["titles"]})


def _truncate_coordinates(svg: str) -> str:
    return _SVG_COORDINATES.sub(lambda match: _EXCESS_DECIMALS.sub("", match[0]), svg)


def _compress_frames(frames: Sequence[str]) -> str:
    return b64encode(zlib.compress(f"[{','.join(frames)}]".encode())).decode()


def _split_into_chunks(frames: Iterable[str]) -> Iterator[Chunk]:
    pending_frames: list[str] = []
    start_index = 0
    for frame in frames:
        if sum(map(len, pending_frames)) > _CHUNK_CHARACTER_COUNT:
            yield {"startIndex": start_index, "compressed": _compress_frames(pending_frames)}
            start_index += len(pending_frames)
            pending_frames = []
        pending_frames.append(frame)
    yield {"startIndex": start_index, "compressed": _compress_frames(pending_frames)}
