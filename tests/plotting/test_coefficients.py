import pytest

from course_utils import plotting


def test_bars_extend_from_zero_to_each_weight():
    ax = plotting.axes()
    plotting.coefficient_bars(ax, "ab", [0.5, -2])
    bars = ax.patches[0].get_xy()[:8].reshape(2, 4, 2)
    assert bars[..., 0].tolist() == [[0, 0.5, 0.5, 0], [0, -2, -2, 0]]
    assert bars[..., 1].mean(axis=1) == pytest.approx(ax.get_yticks())
    assert ax.get_xlim()[0] < -2 and ax.get_xlim()[1] > 0.5


def test_weight_that_rounds_to_zero_has_no_sign():
    ax = plotting.axes()
    plotting.coefficient_bars(ax, "abc", [0.5, -0.001, -2])
    assert [text.get_text() for text in ax.texts] == ["+0.50", "0.00", "−2.00"]


def test_names_and_weights_of_different_lengths_raise():
    with pytest.raises(ValueError, match="2 names but 3 weights"):
        plotting.coefficient_bars(plotting.axes(), "ab", [1, 2, 3])
