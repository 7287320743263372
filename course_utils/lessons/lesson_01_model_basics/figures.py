"""The figures of lesson 01: a straight line, its residuals and its cost."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from course_utils import plotting
from course_utils.lessons.common.figures import penguin_axes


def draw_slope_triangle(ax: Axes, w0: float, w1: float, x_start: float, run: float) -> None:
    """Draw and label the run and rise of the line w0 + w1·x, from `x_start` to `x_start + run`."""
    x_end = x_start + run
    y_start, y_end = w0 + w1 * x_start, w0 + w1 * x_end
    ax.plot([x_start, x_end, x_end], [y_start, y_start, y_end], color=plotting.INK, linewidth=1.4)
    run_offset = -12 if w1 >= 0 else 12
    rise_offset = 0 if abs(w1) > 0.5 else run_offset  # A shallow line would cross the label.
    ax.annotate(
        f"Δx = {run:g}",
        xy=((x_start + x_end) / 2, y_start),
        xytext=(0, run_offset),
        textcoords="offset points",
        ha="center",
        va="center",
        annotation_clip=False,
    )
    ax.annotate(
        f"Δy = {plotting.format_number(y_end - y_start, 'g')}",
        xy=(x_end, (y_start + y_end) / 2),
        xytext=(7, rise_offset),
        textcoords="offset points",
        va="center",
        annotation_clip=False,
    )


def draw_residual_squares(ax: Axes, x: np.ndarray, y: np.ndarray, y_hat: np.ndarray) -> None:
    """Draw a square on each residual. `x`, `y` and `y_hat` have shape (n,).

    Set the limits and the box aspect of `ax` first: they determine each square's width.
    """
    x_per_y = np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim()) * (ax.get_box_aspect() or 1)
    x_outer = x - (y - y_hat) * x_per_y  # Each square extends away from a line of positive slope.
    corners = np.array([(x, y_hat), (x, y), (x_outer, y), (x_outer, y_hat)]).transpose(2, 0, 1)
    path = Path.make_compound_path_from_polys(corners)
    fill_colour = to_rgba(plotting.RESIDUAL, 0.25)
    ax.add_artist(PathPatch(path, facecolor=fill_colour, edgecolor=plotting.RESIDUAL))


def loss_shares(panels: Sequence[Axes], e: ArrayLike) -> None:
    """Draw each residual's percentage of the total loss as a bar.

    Parameters
    ----------
    panels : two Axes
        For the absolute loss and the squared loss.
    e : array of shape (n,)
        The residuals, in grams.
    """
    sizes = np.sort(np.abs(np.asarray(e)))
    losses = {"sizes": sizes, "squares": sizes**2}
    max_share = (sizes**2).max() / (sizes**2).sum()
    for ax, (name, loss) in zip(panels, losses.items(), strict=True):
        bars = ax.bar(range(len(sizes)), 100 * loss / loss.sum(), color=plotting.RESIDUAL)
        ax.bar_label(bars, fmt="%.0f%%", fontsize=10)
        ax.set_xticks(range(len(sizes)), [f"{size:.0f}" for size in sizes], fontsize=10)
        ax.set(title=f"Adding up the {name}", xlabel="size of each miss (g)")
        ax.set_ylim(0, 112 * max_share)  # A 12% margin holds the tallest bar's label.
    panels[0].set_ylabel("share of the total (%)")


def mean_against_line(panels: Sequence[Axes], x: ArrayLike, y: ArrayLike, y_hat: ArrayLike) -> None:
    """Compare the penguins' residuals from their mean mass with those from a line.

    Parameters
    ----------
    panels : two Axes
        For the mean and the line.
    x, y, y_hat : arrays of shape (n,)
        Flipper lengths, body masses, and the line's predictions.
    """
    x, y, y_hat = np.broadcast_arrays(x, y, y_hat)
    models = {"Always guess the mean": np.full(len(y), y.mean()), "Use the line": y_hat}
    for ax, (title, predictions) in zip(panels, models.items(), strict=True):
        penguin_axes(ax)
        plotting.residuals(ax, x, y, predictions, linewidth=0.8)
        plotting.data(ax, x, y)
        plotting.fit(ax, x, predictions)
        ax.set_title(title)
        plotting.draw_note(ax, f"MSE {np.mean((y - predictions) ** 2):,.0f} g²")


def question_mark(ax: Axes, x: float) -> None:
    """Draw a dotted vertical line and a question mark at the `x` whose y is to be predicted."""
    ax.axvline(x, color=plotting.MUTED, linestyle=":", linewidth=1.6)
    ax.text(x, 0.03, " ?", transform=ax.get_xaxis_transform(), fontsize=20, color=plotting.MUTED)


def read_off(ax: Axes, x: float, y: float) -> None:
    """Mark the prediction (x, y), with dotted lines to both axes. Set the limits of `ax` first."""
    left, bottom = ax.get_xlim()[0], ax.get_ylim()[0]
    ax.plot([x, x, left], [bottom, y, y], color=plotting.INK, linestyle=":", linewidth=1.6)
    plotting.fit(ax, [x], [y], marker="o", markersize=10)


def one_ringed_point(ax: Axes) -> None:
    """Draw a quiz figure: a line on a grid, with a circle round the point whose residual is −3."""
    ax.set(xlim=(0, 8), ylim=(0, 8), xticks=range(9), yticks=range(9), xlabel="x", ylabel="y")
    ax.grid(color="#DDDDDD")
    plotting.data(ax, [1, 2, 3, 4, 5, 6, 7], [1.7, 1.4, 3.4, 3.0, 5.3, 2, 6.6])
    plotting.line(ax, 0.5, 0.75)
    ax.plot(
        6, 2, "o", markersize=17, markerfacecolor="none", markeredgewidth=1.8, color=plotting.INK
    )
