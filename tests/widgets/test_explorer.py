"""Tests the kernel's side of an explorer: requests, caching, errors and cleanup."""

import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from course_utils import explore
from course_utils.widgets import cell_widget


def send_request(explorer, setting, prefetch):
    """Simulate a request from the browser, and return the custom messages sent in response."""
    messages = []
    explorer.send = messages.append
    explorer._handle_custom_msg({"id": "x", "setting": setting, "prefetch": prefetch}, [])
    return messages


def draw_title(ax, k):
    ax.set_title(f"k is {k}")


def set_limits(ax):
    ax.set(xlim=(0, 1), ylim=(-2, 2))


def test_request_sets_trait_unless_it_is_a_prefetch():
    explorer = explore(draw_title, k=(0, 9))
    (response,) = send_request(explorer, [8], prefetch=True)
    assert (response["frame"]["titles"], response["asked"], explorer.k) == ("k is 8", "x", 4)
    assert "k is 8" not in str(explorer.get_state())
    send_request(explorer, [1], prefetch=False)
    assert (explorer._shown["frame"]["titles"], explorer.k) == ("k is 1", 1)


def test_prefetch_of_duplicate_option_echoes_requested_setting():
    explorer = explore(draw_title, k={"one": 1, "unity": 1})
    (response,) = send_request(explorer, [1], prefetch=True)
    assert response["setting"] == [1]


def test_cache_avoids_redrawing_and_is_bounded(monkeypatch):
    drawn_values = []

    def draw_frame(ax, k):
        drawn_values.append(k)
        draw_title(ax, k)

    explorer = explore(draw_frame, k=(0, 99))
    limit = 5.5 * len(explorer.render_frame()["svg"])
    monkeypatch.setattr("course_utils.widgets.explorer.MAX_CACHE_CHARACTERS", limit)
    for k in [*range(10, 30), 29, 25]:
        explorer.render_frame(k=k)
    assert drawn_values == [49, *range(10, 30)]
    assert len(explorer._frame_cache) == 5


@pytest.mark.parametrize(
    "modify_backdrop",
    [
        lambda ax: ax.set_ylim(-5, 5),
        lambda ax: ax.set_xticks([0.1, 0.9]),
        lambda ax: ax.set_xlabel("x"),
        lambda ax: ax.set_facecolor("yellow"),
        lambda ax: ax.twinx(),
    ],
    ids=["limits", "ticks", "axis label", "face colour", "twin axes"],
)
def test_frame_that_modifies_backdrop_is_whole_and_does_not_affect_later_frames(modify_backdrop):
    def draw_frame(ax, k):
        ax.plot([0, 1], [0, k])
        if k == 0:
            modify_backdrop(ax)

    explorer = explore(draw_frame, set_limits, k=(0, 2))
    assert explorer.render_frame(k=0)["whole"]
    later_frame = explorer.render_frame(k=2)
    assert not later_frame["whole"]
    assert later_frame == explore(draw_frame, set_limits, k=(0, 2)).render_frame(k=2)


def test_draw_error_reports_setting_and_line_and_does_not_affect_later_frames():
    def draw_frame(ax, k):
        ax.plot([0, 1], [0, k], color="red")
        ax.set_title(f"{1 / k}")

    explorer = explore(draw_frame, set_limits, k=(0, 2))
    error = explorer.render_frame(k=0)["error"]
    assert "k = 0" in error and "1 / k" in error and "ZeroDivisionError" in error
    assert explorer.render_frame(k=2) == explore(draw_frame, set_limits, k=(0, 2)).render_frame(k=2)


def test_error_in_first_frame_appears_in_repr():
    # nbval compares the repr, so this fails a lesson's test.
    assert "ZeroDivisionError" in repr(explore(lambda ax, k: 1 / 0, k=(0, 2)))


def test_unknown_control_name_raises():
    with pytest.raises(ValueError, match="no control 'j'"):
        explore(draw_title, k=(0, 9)).figure(j=1)


def test_annotations_of_draw_are_not_evaluated():
    def draw_frame(ax: UndefinedType, k):  # noqa: F821
        draw_title(ax, k)

    assert explore(draw_frame, k=(0, 9)).render_frame()["titles"] == "k is 4"


def test_reassigning_notebook_global_does_not_change_frames():
    namespace = {"__name__": "__main__"}
    exec(
        "y = 1\n"
        "def format_title(*, name='y'): return f'{name} is {y}'\n"
        "def draw(ax, k): ax.set_title(format_title())",
        namespace,
    )
    explorer = explore(namespace["draw"], k=(0, 9))
    namespace["y"] = 2
    assert explorer.render_frame(k=0)["titles"] == "y is 1"


def test_mimebundle_has_png_with_alt_text():
    data, metadata = explore(draw_title, k=(0, 9), alt="An empty panel.")._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")
    assert metadata["image/png"]["alt"] == "An empty panel."
    assert data["text/plain"] == "<Explorer: An empty panel.>"


def test_rerunning_cell_closes_and_frees_its_explorers(monkeypatch):
    def create_explorer(cell_id, execution_id):
        header = {"metadata": {"cellId": cell_id}, "header": {"msg_id": execution_id}}
        shell = SimpleNamespace(parent_header=header)
        monkeypatch.setattr(cell_widget, "get_ipython", lambda: shell)
        return explore(draw_title, k=(0, 9))

    first, second = create_explorer("a", "1"), create_explorer("a", "1")
    in_other_cell = create_explorer("b", "2")
    assert first.comm and second.comm
    renderer_reference = weakref.ref(first._renderer)
    replacement = create_explorer("a", "3")
    gc.collect()
    assert (first.comm, second.comm, renderer_reference()) == (None, None, None)
    assert replacement.comm and in_other_cell.comm


def test_dense_artist_is_rasterised():
    x, y = np.random.default_rng(0).normal(size=(2, 20_640))
    explorer = explore(draw_title, lambda ax: ax.scatter(x, y, s=2), k=(0, 9))
    assert "<image" in explorer._still and explorer._still.count("<use") < 100
