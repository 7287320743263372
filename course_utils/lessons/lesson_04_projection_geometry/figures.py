"""The 2D figures of lesson 04: vectors, their span, and the right angle of least squares."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from course_utils import basis, plotting, solvers
from course_utils.lessons.lesson_04_projection_geometry.span import (
    COLUMN_COLOUR,
    GRID_COLOUR,
    RotatedSpan,
    compute_plane_corners,
    project_to_2d,
)

ORIGIN = np.zeros(2)
ARROWHEAD_LENGTH = 0.35  # in data units


def draw_arrow(ax: Axes, start: ArrayLike, end: ArrayLike, color: str) -> None:
    """Draw an arrow from `start` to `end`, each of shape (2,). `ax` needs an equal aspect."""
    tail, tip = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    length = float(np.linalg.norm(tip - tail))
    head = (tip - tail) * ARROWHEAD_LENGTH / max(length, ARROWHEAD_LENGTH)
    normal = np.array([head[1], -head[0]])
    # Points on the arrow's axis, each with the half-width there as a fraction of the head's length.
    profile = [(tail, 0.08), (tip - head, 0.08), (tip - head, 0.38)]
    right_side = [point + half_width * normal for point, half_width in profile]
    left_side = [point - half_width * normal for point, half_width in reversed(profile)]
    ax.add_artist(Polygon([*right_side, tip, *left_side], color=color, linewidth=0.5, zorder=3))


def draw_right_angle(
    ax: Axes, corner: ArrayLike, u: ArrayLike, v: ArrayLike, size: float = 0.4
) -> None:
    """Draw a square of side `size` at `corner`, between the directions `u` and `v`.

    `corner`, `u` and `v` have shape (2,). `ax` needs an equal aspect.
    """
    u, v = np.asarray(u), np.asarray(v)
    u, v = size * u / np.linalg.norm(u), size * v / np.linalg.norm(v)
    vertices = np.asarray(corner) + np.array([u, u + v, v])
    ax.plot(*vertices.T, color=plotting.INK, linewidth=1.3)


def label_vector(ax: Axes, position: ArrayLike, name: str, color: str) -> None:
    """Write `name` in bold, centred on `position`, of shape (2,)."""
    x, y = np.asarray(position)
    plotting.label(ax, x, y, name, color, ha="center", fontsize=14, fontweight="bold", clip_on=True)


def draw_span(ax: Axes, span: RotatedSpan) -> None:
    """Draw the plane of `span` with its grid, its two columns, and y above it."""
    ax.set(xlim=(-2.5, 9.4), ylim=(-2.6, 3.4), aspect="equal")
    ax.set_axis_off()
    corners = project_to_2d(compute_plane_corners())
    ax.fill(*corners.T, facecolor=(plotting.BASIS, 0.16), edgecolor=plotting.BASIS)
    starts, ends = map(project_to_2d, span.compute_grid_lines())
    plotting.draw_segments(ax, *starts.T, *ends.T, color=GRID_COLOUR, linewidth=0.8)
    for vector, name, color, label_offset in [
        (span.columns[0], "1", COLUMN_COLOUR, (0.2, -0.45)),
        (span.columns[1], "x", COLUMN_COLOUR, (-0.5, 0.1)),
        (span.y, "y", plotting.DATA, (0, 0.5)),
    ]:
        tip = project_to_2d(vector)
        draw_arrow(ax, ORIGIN, tip, color)
        label_vector(ax, tip + label_offset, name, color)


def draw_prediction(ax: Axes, span: RotatedSpan, w: np.ndarray) -> None:
    """Add ŷ and e for the weights `w`, of shape (2,), to the figure that `draw_span` drew."""
    rotated_y_hat = w @ span.columns
    y_hat, y = project_to_2d(rotated_y_hat), project_to_2d(span.y)
    draw_arrow(ax, ORIGIN, y_hat, plotting.FIT)
    draw_arrow(ax, y_hat, y, plotting.RESIDUAL)
    label_vector(ax, y_hat + (0.4, -0.35), "ŷ", plotting.FIT)
    label_vector(ax, (y_hat + y) / 2 + (0.6, -0.1), "e", plotting.RESIDUAL)
    if np.allclose(rotated_y_hat, span.y_hat):
        draw_right_angle(ax, y_hat, -y_hat, y - y_hat, size=0.5)


def draw_r_squared_triangle(ax: Axes, fit_norm: float, e_norm: float) -> None:
    """Draw the right triangle whose legs are centred ŷ and e, with these lengths."""
    y_hat, y = (fit_norm, 0), (fit_norm, e_norm)
    draw_arrow(ax, ORIGIN, y, plotting.DATA)
    draw_arrow(ax, ORIGIN, y_hat, plotting.FIT)
    draw_arrow(ax, y_hat, y, plotting.RESIDUAL)
    draw_right_angle(ax, y_hat, (-1, 0), (0, 1), size=0.25)
    theta = np.arctan2(e_norm, fit_norm)
    arc, radius = np.linspace(0, theta, 12), min(0.9, 0.35 * fit_norm)
    ax.plot(radius * np.cos(arc), radius * np.sin(arc), color=plotting.INK, linewidth=1.3)
    plotting.label(ax, -0.2, 0.1, f"θ = {np.degrees(theta):.0f}°", plotting.INK, ha="right")
    plotting.label(
        ax, fit_norm / 2 - 0.2, e_norm / 2 + 0.35, "centred y", plotting.DATA, ha="right"
    )
    plotting.label(ax, fit_norm / 2, -0.45, "centred ŷ", plotting.FIT, ha="center")
    plotting.label(ax, fit_norm + 0.25, e_norm / 2, "e", plotting.RESIDUAL)


def three_predictions(ax: Axes) -> None:
    """Draw a quiz figure: y, and three points in a column's span, of which Q is its projection."""
    column, y = np.array([2.0, 1.0]), np.array([2.0, 3.5])
    ax.set(xlim=(-0.5, 8), ylim=(-0.5, 4.5), aspect="equal")
    ax.set(xlabel="observation 1", ylabel="observation 2")
    ax.axline((0, 0), (column[0], column[1]), color=plotting.BASIS)
    draw_arrow(ax, ORIGIN, y, plotting.DATA)
    label_vector(ax, y + (0, 0.45), "y", plotting.DATA)
    for name, weight in {"P": 1, "Q": 1.5, "R": 3.5}.items():
        point = weight * column
        plotting.draw_segments(ax, *y, *point, color=plotting.MUTED, linestyle=":")
        plotting.fit(ax, *point, marker="o")
        label_vector(ax, point + (0.3, -0.45), name, plotting.FIT)


def inverse_against_careful(
    panels: Sequence[Axes], x: np.ndarray, y: np.ndarray, degree: int = 12
) -> None:
    """Compare polynomial fits by the explicit inverse (ΦᵀΦ)⁻¹Φᵀy and by `solvers.least_squares`.

    Parameters
    ----------
    panels : two Axes
        For the two fits at `degree`, and the largest difference in ŷ at each degree up to it.
    x, y : arrays of shape (n,)
    """
    fit_ax, error_ax = panels
    degrees = range(1, degree + 1)
    max_differences = []
    for d in degrees:
        Phi = basis.polynomial(x, d)
        w_stable = solvers.least_squares(Phi, y)
        w_inverse = np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y
        max_differences.append(np.abs(Phi @ (w_inverse - w_stable)).max())

    grid = np.linspace(x.min(), x.max(), 200)
    Phi_grid = basis.polynomial(grid, degree)
    plotting.data(fit_ax, x, y)
    plotting.fit(fit_ax, grid, Phi_grid @ w_stable, label="least_squares")
    plotting.fit(
        fit_ax, grid, Phi_grid @ w_inverse, color=plotting.INK, linestyle="--", label="the inverse"
    )
    fit_ax.set(xlabel="x", ylabel="y", title=f"Degree {degree}")
    fit_ax.legend()
    error_ax.semilogy(degrees, max_differences, "o-", color=plotting.INK)
    error_ax.set(xlabel="degree", ylabel="largest gap in ŷ", title="How far the inverse is out")
