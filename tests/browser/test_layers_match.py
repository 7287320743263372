"""Compares frames composited in the browser with plain matplotlib's output, pixel by pixel."""

import io
from itertools import cycle

import numpy as np
import pytest
from PIL import Image

from course_utils import plotting
from course_utils.widgets import Slider, explore
from course_utils.widgets.explorer import read_view_script

pytestmark = [pytest.mark.browser, pytest.mark.slow]

X = np.linspace(0, 1, 30)


def draw_backdrop(ax):
    ax.plot(X, X**2, "o", markersize=14, label="points")
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="x")
    ax.grid()


def draw_legend_and_title(ax, k):
    ax.plot(X, X**k, label=f"power {k}")
    ax.legend(loc="upper left")
    ax.set_title(f"k = {k}")


def draw_below_backdrop(ax, k):
    ax.fill_between(X, X / k, zorder=0, color="orange")
    ax.bar([0.2, 0.4], [0.2 * k, 0.1], width=0.1)


def build_draw_function(modify_backdrop):
    """Return a drawing function that calls `modify_backdrop` only when k is 2."""

    def draw_frame(ax, k):
        ax.plot(X, X / k)
        if k == 2:
            modify_backdrop(ax)

    return draw_frame


DRAW_FUNCTIONS = {
    "legend and title": draw_legend_and_title,
    "below the backdrop": draw_below_backdrop,
    "image": lambda ax, k: ax.imshow(np.eye(k + 1), extent=(0, 0.5, 0.5, 1), aspect="auto"),
    "contours": lambda ax, k: ax.contourf(X, X, np.add.outer(X, X**k)),
    "annotation": lambda ax, k: ax.annotate("here", (k / 4, 0.5), (0.5, 0.9), arrowprops={}),
    "limits": build_draw_function(lambda ax: ax.set_ylim(-5, 5)),
    "ticks": build_draw_function(lambda ax: ax.set_xticks([0.1, 0.9], ["low", "high"])),
    "axis label": build_draw_function(lambda ax: ax.set_xlabel("another thing")),
    "grid": build_draw_function(lambda ax: ax.grid(False)),
    "scale": build_draw_function(lambda ax: ax.set_yscale("symlog")),
    "face colour": build_draw_function(lambda ax: ax.set_facecolor("yellow")),
    "a backdrop artist": build_draw_function(lambda ax: ax.lines[0].set_color("red")),
    "figure title": build_draw_function(lambda ax: ax.figure.suptitle("above it all")),
    "twin axes": build_draw_function(lambda ax: ax.twinx().plot(X, 50 * X)),
}


@pytest.fixture(scope="module")
def capture_pixels(browser):
    page = browser.new_page()
    page.set_content('<div style="width: 720px; height: 400px"></div>')
    script = read_view_script() + "picture = new Picture(document.body.firstChild)"
    page.add_script_tag(content=script)

    def capture_frame(static_svg, frame):
        page.evaluate("markup => picture.setStaticLayer(markup)", static_svg)
        page.evaluate("frame => picture.showFrame(frame)", frame)
        return np.asarray(Image.open(io.BytesIO(page.locator("div").screenshot())), dtype=int)

    return capture_frame


def render_reference_svg(draw, k, boxes):
    ax = plotting.axes()
    draw_backdrop(ax)
    draw(ax, k)
    ax.figure.set_layout_engine("none")
    for panel_ax, box in zip(ax.figure.axes, cycle(boxes), strict=False):  # Twin axes share a box.
        panel_ax.set_position(box)
    buffer = io.StringIO()
    ax.figure.savefig(buffer, format="svg", dpi=144)
    markup = buffer.getvalue()
    return markup[markup.index("<svg") :]


@pytest.mark.parametrize("name", DRAW_FUNCTIONS)
def test_layered_frames_match_plain_matplotlib(capture_pixels, name):
    explorer = explore(DRAW_FUNCTIONS[name], draw_backdrop, k=Slider(1, 3, value=1))
    for k in 2, 3:  # State that leaked from frame 2 would appear in frame 3.
        frame = explorer.render_frame(k=k)
        boxes = [panel["box"] for panel in frame["panels"]]
        actual = capture_pixels(explorer._still, frame)
        reference_svg = render_reference_svg(DRAW_FUNCTIONS[name], k, boxes)
        expected = capture_pixels("", {"svg": reference_svg, "whole": True})
        assert actual.std() > 10
        assert np.sum(np.abs(actual - expected).max(axis=2) > 90) < 15
    assert not frame["whole"]
