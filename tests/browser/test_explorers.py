"""Tests an explorer with the keyboard and the mouse, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser import lab

pytestmark = pytest.mark.browser  # The first test is the quick suite's smoke test.
expect.set_options(timeout=60_000)

EXPLORER_SOURCE = """\
import time
from course_utils import Play, Point, explore

drawn_values = []

def draw(ax, k, t, point, colour, bold):
    drawn_values.append(k)
    time.sleep(600 if k == 50 else 0.03)
    ax.plot(*point, "o", color=colour)
    ax.set_title(f"<b>k</b> is {k}, {1 / (k - 7):.2f}", weight="bold" if bold else None)

explorer = explore(
    draw, lambda ax: ax.set(xlim=(0, 10), ylim=(0, 10)), alt="One dot.",
    k=(0, 200), t=Play(0, 3, interval=30), point=Point(5, 5), colour=["red", "blue"], bold=False,
)
explorer"""
BLOCKING_SOURCE = """\
from pathlib import Path

while not Path("unblock").exists():
    time.sleep(0.05)"""
CELL_SOURCES = [
    EXPLORER_SOURCE,
    "print(explorer.k, len(drawn_values))",
    "explorer.k = 20",
    BLOCKING_SOURCE,
]


@pytest.fixture(scope="module")
def notebook(browser, server):
    name = lab.write_notebook(server, "explorer.ipynb", *CELL_SOURCES)
    with lab.open_notebook(browser, server, name, (1280, 1300)) as opened_notebook:
        yield opened_notebook


@pytest.fixture
def explorer(notebook):
    notebook.run_cell(0)
    yield notebook.locate_explorer(0).wait_for_state()
    assert notebook.browser_errors == []


def read_kernel_state(notebook):
    """Return the kernel's value of k, and the number of frames that it has drawn."""
    notebook.run_cell(1)
    output = notebook.locate_cell(1).locator(".jp-OutputArea pre").inner_text()
    return [int(number) for number in output.split()]


def test_arrow_keys_update_picture_and_trait_without_scrolling(notebook, explorer):
    initial_box = explorer.root.bounding_box()
    for _ in range(3):
        explorer.root.get_by_role("slider", name="k").press("ArrowUp")
    assert explorer.get_setting()[0] == 103
    assert "&lt;b&gt;k&lt;/b&gt; is 103" in explorer.get_markup()
    assert explorer.root.bounding_box() == initial_box
    expect(explorer.root.get_by_role("img", name="One dot.")).to_be_visible()
    notebook.page.wait_for_timeout(1000)
    assert read_kernel_state(notebook)[0] == 103


@pytest.mark.slow
def test_fast_drag_skips_frames_and_never_blanks_picture(notebook, explorer):
    explorer.picture.evaluate(
        """picture => {
          window.blankCount = 0;
          const countBlankFrames = () => {
            if (!picture.shadowRoot.lastChild.textContent.includes(" is ")) blankCount++;
            if (picture.isConnected) requestAnimationFrame(countBlankFrames);
          };
          countBlankFrames();
          const slider = picture.closest(".rc-explorer").querySelector("input");
          for (slider.value = 101; slider.value < 200; slider.stepUp())
            slider.dispatchEvent(new Event("input"));
          slider.value = 199;
        }"""
    )
    assert explorer.get_setting()[0] == 199
    assert notebook.page.evaluate("blankCount") == 0
    k, frame_count = read_kernel_state(notebook)
    assert k == 199 and frame_count < 70  # Of 99 stops, including prefetched frames.


@pytest.mark.slow
def test_mouse_drags_slider_and_point(explorer):
    lab.drag_element(explorer.root.get_by_role("slider", name="k"), 400)
    assert explorer.get_setting()[0] == 200
    handle = explorer.root.locator(".rc-handle")
    lab.drag_element(handle, 100, -60)
    ((x, y),) = explorer.get_setting()[2]
    assert x > 6 and y > 6
    handle_box = handle.bounding_box()
    marker_box = explorer.picture.locator('use[style*="#ff0000"]').bounding_box()
    for start, size in ("x", "width"), ("y", "height"):
        marker_centre = marker_box[start] + marker_box[size] / 2
        assert handle_box[start] + handle_box[size] / 2 == pytest.approx(marker_centre, abs=2)


@pytest.mark.slow
def test_play_choice_toggle_and_reset(explorer):
    initial_setting = explorer.get_setting()
    explorer.root.get_by_role("button", name="Play").click()
    expect(explorer.root.get_by_role("slider", name="t")).to_have_value("3")
    explorer.root.get_by_role("radio", name="red").press("ArrowRight")
    explorer.root.get_by_role("checkbox", name="bold").press("Space")
    assert explorer.get_setting() == [100, 3, [[5, 5]], 1, True]
    explorer.root.get_by_role("button", name="Reset").click()
    assert explorer.get_setting() == initial_setting


@pytest.mark.slow
def test_setting_trait_moves_slider(notebook, explorer):
    notebook.run_cell(2)
    expect(explorer.root.get_by_role("slider", name="k")).to_have_value("20")
    assert explorer.get_setting()[0] == 20


@pytest.mark.slow
def test_draw_error_is_displayed_and_next_setting_recovers(explorer):
    slider = explorer.root.get_by_role("slider", name="k")
    slider.fill("7")
    expect(explorer.wait_for_state("error").root).to_contain_text("Drawing failed at k = 7")
    slider.press("ArrowRight")
    assert explorer.get_setting()[0] == 8


@pytest.mark.slow
def test_busy_kernel_shows_notice_until_frame_arrives(notebook, server, explorer):
    notebook.run_cell(3, wait=False)
    explorer.root.get_by_role("slider", name="k").press("Home")
    expect(explorer.root).to_contain_text("The kernel is busy")
    (server.lessons / "unblock").touch()
    assert explorer.get_setting()[0] == 0


@pytest.mark.slow
def test_interrupt_during_a_frame_is_reported_and_next_setting_recovers(notebook, explorer):
    slider = explorer.root.get_by_role("slider", name="k")
    slider.fill("50")
    expect(explorer.root).to_contain_text("The kernel is busy")
    notebook.execute_command("notebook:interrupt-kernel")
    expect(explorer.wait_for_state("error").root).to_contain_text("Drawing was interrupted")
    slider.press("End")
    assert explorer.get_setting()[0] == 200
