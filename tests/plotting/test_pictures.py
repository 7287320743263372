import io
from unittest.mock import Mock

import pytest
from PIL import Image
lazy from matplotlib import pyplot

from course_utils import plotting


@pytest.fixture
def display(monkeypatch):
    display = Mock()
    monkeypatch.setattr("course_utils.plotting.pictures.display", display)
    return display


@pytest.mark.parametrize(
    ("panels", "expected_positions"),
    [
        (2, [(0, 0), (0, 1)]),
        ((2, 2), [(0, 0), (0, 1), (1, 0), (1, 1)]),
        ("AB;AC", [(0, 0), (0, 1), (1, 1)]),
    ],
)
def test_axes_are_returned_in_row_major_order(panels, expected_positions):
    specs = [ax.get_subplotspec() for ax in plotting.axes(panels)]
    assert [(spec.rowspan.start, spec.colspan.start) for spec in specs] == expected_positions


@pytest.mark.parametrize("panels", [1, 2])
def test_show_displays_one_png_with_its_alt_text(panels, display):
    plotting.show(plotting.axes(panels, figsize=(4, 2)), "Nothing\n  yet.")
    display.assert_called_once()
    (picture,) = display.call_args.args
    png, metadata = picture._repr_png_()
    assert Image.open(io.BytesIO(png)).size == (600, 300)
    assert metadata == {"alt": "Nothing yet.", "width": 400}
    assert repr(picture) == "<Picture: Nothing yet.>"


def test_show_closes_pyplot_figure(display):
    pyplot.switch_backend("agg")
    figure, ax = pyplot.subplots()
    plotting.show(ax, "Nothing yet.")
    assert not pyplot.fignum_exists(figure.number)
