"""Axis labels and limits that several lessons share."""

from matplotlib.axes import Axes


def penguin_axes(ax: Axes) -> None:
    """Set the labels and limits of `ax` for penguins' body mass against flipper length."""
    ax.set(xlabel="flipper length (mm)", ylabel="body mass (g)", xlim=(168, 235), ylim=(2400, 6600))


def set_up_wave_axes(ax: Axes) -> None:
    """Set the labels and limits of `ax` for the synthetic data of `datasets.wave`."""
    ax.set(xlabel="x", ylabel="y", xlim=(-0.02, 1.02), ylim=(-2, 2), yticks=range(-2, 3))
