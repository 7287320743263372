import numpy as np
import pytest

from course_utils import plotting


def test_aspect_ratio_is_two_at_latitude_sixty():
    ax = plotting.axes()
    plotting.map_points(ax, [10, 12], [59, 61])
    assert ax.get_aspect() == pytest.approx(2)


def test_grid_cells_hold_means_and_empty_cells_are_masked():
    image = plotting.map_squares(plotting.axes(), [0, 0, 1], [0, 0, 1], [1, 5, 9], across=2)
    assert image.get_array().tolist() == [[3, None], [None, 9]]


def test_shuffling_keeps_values_paired_with_coordinates():
    x = np.arange(20.0)
    dots = plotting.map_points(plotting.axes(), x, x, 3 * x)
    assert dots.get_array().tolist() == (3 * dots.get_offsets()[:, 0]).tolist()
