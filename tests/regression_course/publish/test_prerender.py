"""Which settings are prerendered, and that each frame matches its setting."""

import itertools
import json
import zlib
from base64 import b64decode

import numpy as np

from course_utils import Slider, explore
from regression_course.publish.site.grid import Axis, Grid, coarsen_grids
from regression_course.publish.site.prerender import prerender_explorers


def decompress_frames(chunks):
    arrays = (zlib.decompress(b64decode(chunk["compressed"])) for chunk in chunks)
    return [frame for array in arrays for frame in json.loads(array)]


def create_slider_axis(stop_count, initial_index=0):
    return Axis(stop_count, initial_index, is_slider=True)


def test_grid_within_budget_keeps_every_stop():
    grid = Grid([create_slider_axis(50), create_slider_axis(20)], bytes_per_frame=1000)
    coarsen_grids([grid], max_bytes=1_000_000, max_seconds=1)
    assert grid.frame_count == 1000


def test_largest_grid_is_coarsened_and_keeps_its_end_and_initial_stops():
    small = Grid([create_slider_axis(100)], bytes_per_frame=1000)
    axes = [create_slider_axis(101, 37), create_slider_axis(16), create_slider_axis(90)]
    large = Grid(axes, bytes_per_frame=1000)
    coarsen_grids([small, large], max_bytes=3_000_000, max_seconds=1)
    assert small.frame_count == 100 and 2000 < large.frame_count <= 2900
    assert {0, 37, 100} <= set(large.axes[0].indices)


def test_time_budget_subsamples_a_long_slider_but_not_a_short_one():
    long = Grid([create_slider_axis(200)], bytes_per_frame=1, seconds_per_frame=0.5)
    short = Grid([create_slider_axis(16)], bytes_per_frame=1, seconds_per_frame=1)
    coarsen_grids([long, short], max_bytes=1e6, max_seconds=15)
    assert long.frame_count <= 16 and short.frame_count == 16


def test_subsampled_explorer_has_a_frame_for_every_setting():
    def draw_frame(ax, a, b):
        ax.plot(np.random.default_rng([a, round(10 * b)]).random(300))
        ax.set_title(f"{a} and {b:.1f} mm")

    b = Slider(0, 3, 0.1, value=0.7, format="{:.1f} mm")
    explorer = explore(draw_frame, lambda ax: ax.set(xlim=(0, 300), ylim=(0, 1)), a=(0, 40), b=b)
    result = prerender_explorers([explorer], max_bytes=150_000)[explorer]
    controls, chunks = result["spec"]["controls"], result["chunks"]
    labels = itertools.product(*(control["texts"] for control in controls))
    titles = [frame["titles"] for frame in decompress_frames(chunks)]
    assert titles == [f"{a} and {b}" for a, b in labels]
    assert result["isSubsampled"] and result["grid"] == [control["stops"] for control in controls]
    assert result["spec"]["start"] == [20, 0.7]
    assert result["initialFrame"]["titles"] == "20 and 0.7 mm"
    assert 75_000 < sum(len(chunk["compressed"]) for chunk in chunks) <= 1.05 * 150_000
    frame_counts = [len(decompress_frames([chunk])) for chunk in chunks[:-1]]
    assert [chunk["startIndex"] for chunk in chunks] == [0, *itertools.accumulate(frame_counts)]


def test_control_is_fixed_when_the_budget_is_too_small():
    def draw_frame(ax, a, b):
        ax.set_title(f"{a} {b}")

    explorer = explore(draw_frame, a=False, b=["x", "y"])
    explorer.b = "y"
    result = prerender_explorers([explorer], max_bytes=1)[explorer]
    assert result["spec"]["controls"][1] == {"kind": "fixed", "label": "b", "text": "y"}
    titles = [frame["titles"] for frame in decompress_frames(result["chunks"])]
    assert titles == ["False y", "True y"]


def test_coordinates_are_truncated_but_displayed_numbers_are_not():
    def draw_frame(ax, a):
        ax.plot([0, 1 / 3], [0, 1 / 7])
        ax.set_title('x="0.123456" 0.654321')

    explorer = explore(draw_frame, a=False)
    svg = prerender_explorers([explorer])[explorer]["initialFrame"]["svg"]
    assert "0.123456" in svg and "0.654321" in svg
    assert len(svg) < len(explorer.render_frame()["svg"])
