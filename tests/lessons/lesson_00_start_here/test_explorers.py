"""What lesson 00's explorer draws, against NumPy."""

import numpy as np
import pytest

from course_utils import datasets, explorers, plotting
from tests.lessons.frames import get_lines, get_title_numbers, split_at_nan

X, Y = datasets.weighed_penguins()[["flipper_length_mm", "body_mass_g"]].to_numpy().T
BEST_LINE = np.poly1d(np.polyfit(X, Y, 1))
BEST_RMSE = np.std(Y - BEST_LINE(X))


def test_drag_a_line_draws_the_line_through_its_ends_with_residuals_and_rmse():
    explorer, ends = explorers.drag_a_line(), [(220, 5000), (180, 3800)]
    y_hat = 3800 + 30 * (X - 180)
    (ax,) = explorer.figure(ends=ends).axes
    (points,), (markers, line) = get_lines(ax, plotting.DATA), get_lines(ax, plotting.FIT)
    (residuals,) = get_lines(ax, plotting.RESIDUAL)
    assert points == pytest.approx(np.column_stack([X, Y]))
    assert markers == pytest.approx(np.array(ends))
    assert np.polyfit(*line.T, 1) == pytest.approx([30, -1600])
    assert np.reshape(split_at_nan(residuals), (-1, 4)) == pytest.approx(
        np.column_stack([X, y_hat, X, Y])
    )
    expected = [np.sqrt(np.mean((Y - y_hat) ** 2)), BEST_RMSE]
    assert get_title_numbers(explorer, ends=ends) == pytest.approx(expected, abs=0.5)


def test_drag_a_line_reaches_the_best_rmse_on_the_least_squares_line():
    ends = [(180, BEST_LINE(180)), (220, BEST_LINE(220))]
    assert get_title_numbers(explorers.drag_a_line(), ends=ends) == [round(BEST_RMSE)] * 2


def test_drag_a_line_draws_no_line_between_vertically_aligned_ends():
    (ax,) = explorers.drag_a_line().figure(ends=[(200, 3000), (200, 5000)]).axes
    assert [line.tolist() for line in get_lines(ax, plotting.FIT)] == [[[200, 3000], [200, 5000]]]
    assert "move the rings apart" in ax.get_title("left")
