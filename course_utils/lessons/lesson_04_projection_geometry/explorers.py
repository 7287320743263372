"""The explorers of lesson 04: least squares as an orthogonal projection."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
lazy import plotly.graph_objects as go

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.lesson_04_projection_geometry import figures, scenes
from course_utils.lessons.lesson_04_projection_geometry.figures import ORIGIN
from course_utils.lessons.lesson_04_projection_geometry.span import COLUMN_COLOUR, RotatedSpan
from course_utils.widgets import Explorer, Point, Slider, explore


def _fit_three_points() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the design matrix X, the target y and the least-squares weights."""
    x, y = datasets.three_points()
    X = basis.with_intercept(x)
    return X, y, solvers.least_squares(X, y)


def _normalise_vector(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


def _format_factor(value: float) -> str:
    """Format a factor of a product, in parentheses if it is negative."""
    text = plotting.format_number(value, "g")
    return f"({text})" if value < 0 else text


def projection() -> go.Figure:
    """Show ŷ as the orthogonal projection of y onto the span of the columns, in 3D."""
    X, y, w = _fit_three_points()
    return scenes.build_projection_scene(
        RotatedSpan(X, y, X @ w),
        alt="The data y is an arrow that rises out of the plane spanned by the columns. The fit ŷ "
        "lies in the plane, and the residual e joins it to y at a right angle.",
    )


def dot_product() -> Explorer:
    """Drag the vector b, and see its dot product with a fixed vector a."""
    a = np.array([3.0, 1.0])

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-6, 6), ylim=(-4, 4), aspect="equal")
        ax.set(xticks=range(-6, 7), yticks=range(-4, 5))
        ax.set(xlabel="first entry", ylabel="second entry")
        ax.grid(color="#E6E6E6")
        figures.draw_arrow(ax, ORIGIN, a, plotting.DATA)
        figures.label_vector(ax, a + (0.35, 0.1), "a", plotting.DATA)

    def draw_frame(ax: Axes, tip: np.ndarray) -> None:
        b = np.round(2 * tip) / 2  # Snapping to multiples of 0.5 makes an exact zero reachable.
        figures.draw_arrow(ax, ORIGIN, b, plotting.FIT)
        title = (
            f"{a[0]:g} × {_format_factor(b[0])} + {a[1]:g} × {_format_factor(b[1])}"
            f" = {plotting.format_number(a @ b, 'g')}"
        )
        if b.any():
            normal = _normalise_vector(np.array([-b[1], b[0]]))
            figures.label_vector(ax, b / 2 + 0.4 * normal, "b", plotting.FIT)
            if a @ b == 0:
                figures.draw_right_angle(ax, ORIGIN, a, b)
                title += ": a right angle"
        ax.set_title(title)

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.6, 4.3),
        tip=Point(1, 3, label="tip of b"),
        alt="Two arrows leave the origin. Their dot product is positive when the angle between "
        "them is sharp, zero when it is a right angle, and negative when it is wider.",
    )


def observation_space() -> go.Figure:
    """Show y, two columns and their span in 3D, with one axis for each observation."""
    X, y, _ = _fit_three_points()
    return scenes.build_observation_scene(
        X,
        y,
        alt="With one axis for each observation, y and the two columns are three arrows. The "
        "weighted sums of the columns fill a plane, and y sticks out of it.",
    )


def shortest_residual() -> go.Figure:
    """Move ŷ within the span, in 3D. The residual is shortest where it is perpendicular."""
    X, y, w = _fit_three_points()
    scales = np.arange(8, 24) / 20  # 0.4 to 1.15, including exactly 1
    return scenes.build_residual_scene(
        RotatedSpan(X, y, X @ w),
        np.outer(scales, w),
        alt="The prediction slides across the plane. The residual leans over and is long, until "
        "the prediction is right under y, where it stands perpendicular and is shortest.",
    )


def three_views() -> Explorer:
    """See one pair of weights as a line, a point on the cost contours and a vector in the span."""
    X, y, best_w = _fit_three_points()
    x = X[:, 1]
    span = RotatedSpan(X, y, X @ best_w)
    w0_grid, w1_grid = np.meshgrid(np.linspace(1, 5.2, 41), np.linspace(-1.9, 0.6, 41))
    weight_grid = np.array([w0_grid.ravel(), w1_grid.ravel()])
    costs = np.reshape(solvers.mse(X, y, weight_grid), w0_grid.shape)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, cost_ax, span_ax = axes
        data_ax.set(xlim=(-1.6, 3.6), ylim=(-3, 7), xlabel="x", ylabel="y", title="The data")
        plotting.data(data_ax, x, y)
        levels = [2.1, 2.5, 3.3, 4.5, 6.5, 9]
        cost_ax.contour(w0_grid, w1_grid, costs, levels, colors=plotting.MUTED, linewidths=1)
        cost_ax.set(xlabel="w₀", ylabel="w₁", title="The weights")
        figures.draw_span(span_ax, span)
        span_ax.set_anchor("N")

    def draw_frame(axes: Sequence[Axes], w0: float, w1: float) -> None:
        data_ax, cost_ax, span_ax = axes
        w = np.array([w0, w1])
        y_hat = X @ w
        e = y - y_hat
        plotting.residuals(data_ax, x, y, y_hat, linewidth=2.5)
        plotting.line(data_ax, w0, w1)
        plotting.fit(cost_ax, [w0], [w1], marker="o", markersize=10)
        figures.draw_prediction(span_ax, span, w)
        span_ax.set_title(f"The observations: ‖e‖ = {np.linalg.norm(e):.2f}")
        ones_dot_e, x_dot_e = map(plotting.format_number, X.T @ e)
        caption = f"1ᵀe = {ones_dot_e} and xᵀe = {x_dot_e}"
        plotting.label(span_ax, 3, -3.1, caption, ha="center", size=14)

    return explore(
        draw_frame,
        draw_backdrop,
        panels="ABCC",
        figsize=(9.6, 3.3),
        w0=Slider(2.0, 4.5, 0.25, value=2.5, label="intercept w₀"),
        w1=Slider(-1.25, 0.125, 0.125, value=-0.25, label="slope w₁"),
        alt="One pair of weights is a line among three points, a point on the contours of the "
        "cost, and an arrow in a plane. At the bottom of the bowl, the residual is perpendicular.",
    )


def r_squared_triangle() -> Explorer:
    """Vary the angle θ between centred y and centred ŷ, and see that R² = cos²θ."""
    x = np.linspace(0, 1, 30)
    X = basis.with_intercept(x)
    noise = np.random.default_rng(0).normal(size=len(x))
    # Noise that is orthogonal to the span makes the angle exactly θ.
    noise = _normalise_vector(noise - X @ solvers.least_squares(X, noise))
    trend = _normalise_vector(x - x.mean())
    y_mean, y_norm = 3, 5  # y_norm is the length of centred y.

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, triangle_ax = axes
        data_ax.set(xlim=(-0.05, 1.05), ylim=(0, 6), xlabel="x", ylabel="y")
        data_ax.axhline(y_mean, color=plotting.MUTED, linewidth=1, linestyle=":")
        triangle_ax.set(xlim=(-2, 5.8), ylim=(-0.9, 5.2), aspect="equal")
        triangle_ax.set_axis_off()

    def draw_frame(axes: Sequence[Axes], angle: int) -> None:
        data_ax, triangle_ax = axes
        theta = np.radians(angle)
        y = y_mean + y_norm * (np.cos(theta) * trend + np.sin(theta) * noise)
        y_hat = X @ solvers.least_squares(X, y)
        fit_norm, e_norm = float(np.linalg.norm(y_hat - y_mean)), float(np.linalg.norm(y - y_hat))
        plotting.data(data_ax, x, y)
        plotting.residuals(data_ax, x, y, y_hat)
        plotting.fit(data_ax, x, y_hat)
        data_ax.set_title(f"R² = {fit_norm**2 / y_norm**2:.2f}")
        figures.draw_r_squared_triangle(triangle_ax, fit_norm, e_norm)
        triangle_ax.set_title(f"squared lengths: {y_norm**2} = {fit_norm**2:.2f} + {e_norm**2:.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        angle=Slider(5, 85, 5, value=30, label="angle θ", format="{}°"),
        alt="Left, thirty points scatter about their best line. Right, centred y is the long side "
        "of a right triangle. As it tilts away from the fit, the scatter grows and R² falls.",
    )


def closing_columns() -> Explorer:
    """Make two columns nearly collinear within a fixed span: ŷ is unchanged, and ‖w‖ diverges."""
    X, y, _ = _fit_three_points()
    ones, x = X.T
    # The rows are an orthonormal basis of the span, and the two axes of the figure.
    plane_basis = np.array([_normalise_vector(ones), _normalise_vector(x.mean() - x)])
    a = plane_basis @ ones
    angles = [90, 75, 60, 45, 30, 25, 20, 15, 12, 10, 8, 6, 4, 3, 2, 1]

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-12, 7), ylim=(-1.3, 4), aspect="equal", xticks=[], yticks=[])
        ax.set(facecolor=(plotting.BASIS, 0.16), xlabel="the span, seen from straight above")
        ax.spines[:].set_visible(False)
        figures.draw_arrow(ax, ORIGIN, a, COLUMN_COLOUR)
        figures.label_vector(ax, a + (0, -0.55), "a", COLUMN_COLOUR)

    def draw_frame(ax: Axes, angle: int) -> None:
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        b = np.linalg.norm(a) * direction
        Phi = np.column_stack([ones, b @ plane_basis])
        w = solvers.least_squares(Phi, y)
        y_hat = w[0] * a + w[1] * b
        ax.plot(*np.array([ORIGIN, w[0] * a, y_hat]).T, "--", color=plotting.INK, linewidth=1.4)
        figures.draw_arrow(ax, ORIGIN, b, COLUMN_COLOUR)
        figures.label_vector(ax, b + 0.4 * direction + (0, 0.15), "b", COLUMN_COLOUR)
        plotting.fit(ax, *y_hat, marker="o", markersize=11)
        figures.label_vector(ax, y_hat + (0.55, 0.2), "ŷ", plotting.FIT)
        e_norm = np.linalg.norm(y - Phi @ w)
        ax.set_title(
            f"ŷ = {plotting.format_number(w[0], '.1f')} a + {w[1]:.1f} b, and ‖e‖ = {e_norm:.3f}"
        )

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(9.6, 3.5),
        angle=Slider.over(angles, value=60, label="angle between a and b", format="{}°"),
        alt="A dashed route reaches ŷ along one column and then the other. As the columns close "
        "up, the route runs far out and doubles back, but ŷ does not move.",
    )
