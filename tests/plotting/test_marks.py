import numpy as np
import pytest
from matplotlib.colors import same_color
from numpy.testing import assert_array_equal

from course_utils import plotting

GAP = [np.nan, np.nan]


@pytest.fixture
def ax():
    return plotting.axes()


def test_roles_differ_in_colour_and_in_shape(ax):
    colours_by_role = {
        plotting.data: plotting.DATA,
        plotting.held_out: plotting.HELD_OUT,
        plotting.fit: plotting.FIT,
        plotting.truth: plotting.TRUTH,
    }
    shapes = set()
    for draw_role, colour in colours_by_role.items():
        mark = draw_role(ax, [1, 2], [3, 5])
        assert_array_equal(mark.get_xydata(), [[1, 3], [2, 5]])
        assert same_color(mark.get_color(), colour)
        shapes.add((mark.get_marker(), mark.get_linestyle()))
    assert len(shapes) == len(set(colours_by_role.values())) == len(colours_by_role)


def test_keyword_aliases_override_default_style(ax):
    mark = plotting.fit(ax, [0, 1], [0, 1], c="black", lw=9)
    assert (mark.get_color(), mark.get_linewidth()) == ("black", 9)


def test_line_spans_x_limits_without_changing_them(ax):
    ax.set_xlim(-1, 4)
    assert_array_equal(plotting.line(ax, 2, 3).get_xydata(), [[-1, -1], [4, 14]])
    assert ax.get_xlim() == (-1, 4)


def test_residuals_are_vertical_segments_from_prediction_to_target(ax):
    mark = plotting.residuals(ax, [1, 2], [5, 0], 3)
    assert_array_equal(mark.get_xydata(), [[1, 3], [1, 5], GAP, [2, 3], [2, 0], GAP])


def test_curves_draws_one_curve_per_column(ax):
    mark = plotting.curves(ax, [0, 1], [[1, 2], [3, 4]])
    assert_array_equal(mark.get_xydata(), [[0, 1], [1, 3], GAP, [0, 2], [1, 4], GAP])


@pytest.mark.parametrize("corner", ["upper left", "upper right", "lower left", "lower right"])
def test_note_lies_inside_requested_corner(ax, corner):
    extent = plotting.draw_note(ax, "MSE", corner).get_window_extent()
    box = extent.transformed(ax.transAxes.inverted())
    assert 0 < box.x0 < box.x1 < 1 and 0 < box.y0 < box.y1 < 1
    assert (box.y0 > 0.5, box.x0 > 0.5) == ("upper" in corner, "right" in corner)


def test_numbers_have_unicode_minus_and_no_negative_zero():
    assert [plotting.format_number(x) for x in (-1234.5, -0.001)] == ["−1,234.50", "0.00"]
    assert plotting.format_number(-0.001, ".0%") == "0%"
    assert plotting.line_equation(-1, -0.5) == "ŷ = −1.00 − 0.50 x"
    assert plotting.line_equation(1, -0.001) == "ŷ = 1.00 + 0.00 x"
