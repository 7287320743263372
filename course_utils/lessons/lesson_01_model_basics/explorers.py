"""The explorers of lesson 01: the straight line, its cost, and the least-squares fit."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
lazy import plotly.graph_objects as go

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.common.figures import penguin_axes
from course_utils.lessons.lesson_01_model_basics import figures
from course_utils.widgets import Choice, Explorer, Point, Points, Slider, explore

# The controls set the line's height here. At x = 0, far from the data, it would interact with
# the slope.
PIVOT_MM = 200


def _load_ten_penguins() -> tuple[np.ndarray, np.ndarray]:
    """Return their flipper lengths and body masses."""
    penguins = datasets.ten_penguins()
    return penguins["flipper_length_mm"].to_numpy(), penguins["body_mass_g"].to_numpy()


def _fit_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return solvers.least_squares(basis.with_intercept(x), y)


def _compute_mse(x: np.ndarray, y: np.ndarray, w0: float, w1: float) -> float:
    return float(np.mean((y - w0 - w1 * x) ** 2))


def _standardise_values(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def _set_up_standardised_axes(ax: Axes, x_name: str, y_name: str) -> None:
    ax.set(xlim=(-3, 3), ylim=(-3, 3), box_aspect=1)
    ax.set(xlabel=f"{x_name} (standard units)", ylabel=f"{y_name} (standard units)")


def intercept_and_slope() -> Explorer:
    """Set the intercept and the slope so that the line passes through two points."""
    x, y = np.array([1.0, 5.0]), np.array([4.5, 2.5])

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlabel="x", ylabel="y", xlim=(-1.2, 6), ylim=(-5, 11), yticks=range(-4, 11, 2))
        ax.axvline(0, color=plotting.MUTED, linewidth=0.8)
        plotting.data(ax, x, y, markersize=11)

    def draw_frame(ax: Axes, w0: float, w1: float) -> None:
        plotting.line(ax, w0, w1)
        plotting.fit(ax, [0], [w0], marker="s", markersize=9)
        label_offset = 1.2 if w1 >= 0 else -1.2
        plotting.label(ax, -0.12, w0 + label_offset, f"w₀ = {w0:g}", plotting.FIT, ha="right")
        figures.draw_slope_triangle(ax, w0, w1, x_start=1.5, run=2)
        title = plotting.line_equation(w0, w1, "g", "g")
        if _compute_mse(x, y, w0, w1) == 0:
            title += ": both points hit"
        ax.set_title(title)

    return explore(
        draw_frame,
        draw_backdrop,
        w0=Slider(0.0, 6.0, 0.5, value=1, label="intercept w₀"),
        w1=Slider(-1.0, 1.0, 0.25, value=0.75, label="slope w₁"),
        alt="A line crosses the vertical axis at its intercept. A triangle under it shows the "
        "slope as rise over run. Two target points lie off the line.",
    )


def fit_by_hand() -> Explorer:
    """Minimise the MSE on ten penguins by hand. Each squared residual is drawn as a square."""
    x, y = _load_ten_penguins()
    best_mse = _compute_mse(x, y, *_fit_line(x, y))
    gauge_max = 900_000

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, gauge_ax = axes
        penguin_axes(data_ax)
        data_ax.set_box_aspect(0.6)
        plotting.data(data_ax, x, y, zorder=4)
        gauge_ax.set(xlim=(0, 2.6), xticks=[], ylim=(0, gauge_max), ylabel="mean square, MSE (g²)")
        gauge_ax.yaxis.set_major_formatter("{x:,.0f}")
        gauge_ax.axhline(best_mse, color=plotting.INK, linestyle="--", linewidth=1.4)
        plotting.label(gauge_ax, 1.25, best_mse, f"best\n{best_mse:,.0f}", linespacing=1.7)

    def draw_frame(axes: Sequence[Axes], height: float, slope: float) -> None:
        data_ax, gauge_ax = axes
        w0 = height - slope * PIVOT_MM
        mse = _compute_mse(x, y, w0, slope)
        figures.draw_residual_squares(data_ax, x, y, w0 + slope * x)
        plotting.line(data_ax, w0, slope)
        data_ax.set_title(plotting.line_equation(w0, slope, ",.0f", ".0f"))
        gauge_ax.fill_between([0.15, 1.1], min(mse, gauge_max), color=plotting.RESIDUAL)
        gauge_ax.set_title(f"MSE {mse:,.0f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AAAB",
        figsize=(9.6, 4.3),
        height=Slider(3500, 4900, 25, value=4500, label="height at 200 mm", format="{:,} g"),
        slope=Slider(0, 80, 1, value=10, label="slope", format="{} g/mm"),
        alt="A square stands on the gap between each of ten penguins and a line. A gauge compares "
        "their mean area with the smallest that any line achieves.",
    )


def line_and_bowl() -> Explorer:
    """Drag a point over the contours of the MSE, and see the line that has those weights."""
    x, y = _load_ten_penguins()
    heights, slopes = np.meshgrid(np.linspace(3200, 5200, 41), np.linspace(-25, 110, 41))
    weight_grid = np.array([heights.ravel(), slopes.ravel()])
    costs = np.reshape(solvers.mse(basis.with_intercept(x - PIVOT_MM), y, weight_grid), (41, 41))
    best_mse = _compute_mse(x, y, *_fit_line(x, y))

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        data_ax, cost_ax = axes
        penguin_axes(data_ax)
        plotting.data(data_ax, x, y)
        levels = [200_000, 300_000, 500_000, 800_000, 1_200_000]
        fill_colours = ["#cbb0d3", "#d9c5df", "#e5d8e9", "#efe7f2", "#f7f3f8", "white"]
        cost_ax.contourf(heights, slopes, costs, [0, *levels, costs.max()], colors=fill_colours)
        contours = cost_ax.contour(
            heights, slopes, costs, levels, colors=plotting.MUTED, linewidths=1
        )
        cost_ax.clabel(
            contours, levels[::2], fmt="{:,.0f}".format, fontsize=10, colors=plotting.INK
        )
        cost_ax.set(xlabel="height at 200 mm (g)", ylabel="slope (g per mm)")
        plotting.draw_note(cost_ax, f"best MSE: {best_mse:,.0f}", "lower right")

    def draw_frame(axes: Sequence[Axes], weights: np.ndarray) -> None:
        data_ax, cost_ax = axes
        height, slope = weights
        w0 = height - slope * PIVOT_MM
        plotting.residuals(data_ax, x, y, w0 + slope * x)
        plotting.line(data_ax, w0, slope)
        data_ax.set_title("A line here…")
        plotting.fit(cost_ax, [height], [slope], marker="o", markersize=10, clip_on=False)
        cost_ax.set_title(f"…is a point here: MSE {_compute_mse(x, y, w0, slope):,.0f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        weights=Point(3600, 0, panel=1, label="the line's two weights"),
        alt="Left, a line misses ten penguins. Right, that line is one point on a map of the "
        "cost, whose oval contours close in on a single lowest point.",
    )


def drag_a_point() -> Explorer:
    """Drag any of ten penguins, and see the least-squares line refitted."""
    initial_x, initial_y = _load_ten_penguins()

    def draw_backdrop(ax: Axes) -> None:
        penguin_axes(ax)
        w0, w1 = _fit_line(initial_x, initial_y)
        plotting.line(ax, w0, w1, color=plotting.MUTED, linewidth=1.2, linestyle=":")
        plotting.draw_note(ax, "dotted: the fit before you moved anything\n✚ the point of means")

    def draw_frame(ax: Axes, penguins: np.ndarray) -> None:
        x, y = penguins.T
        plotting.data(ax, x, y, clip_on=False)
        if np.ptp(x) == 0:
            ax.set_title("Every flipper is the same length, so no slope is best")
            return
        w0, w1 = _fit_line(x, y)
        plotting.residuals(ax, x, y, w0 + w1 * x)
        plotting.line(ax, w0, w1)
        ax.plot(x.mean(), y.mean(), "P", color=plotting.INK, markersize=11, zorder=4)
        ax.set_title(plotting.line_equation(w0, w1, ",.0f", ".1f"))

    return explore(
        draw_frame,
        draw_backdrop,
        penguins=Points(np.column_stack([initial_x, initial_y]), label="penguin"),
        alt="The best line through ten movable penguins always passes through their point of "
        "means, and tilts most for the penguins at the two ends.",
    )


def correlation_cloud() -> Explorer:
    """Set the correlation of standardised data, which equals its least-squares slope."""
    x, noise = np.random.default_rng(0).normal(size=(2, 120))
    x = _standardise_values(x)
    # Noise that is orthogonal to x makes the sample correlation exactly r.
    noise = _standardise_values(noise - np.mean(noise * x) * x)

    def draw_backdrop(ax: Axes) -> None:
        _set_up_standardised_axes(ax, "x", "y")

    def draw_frame(ax: Axes, r: float) -> None:
        y = r * x + np.sqrt(1 - r**2) * noise
        w0, w1 = _fit_line(x, y)
        plotting.data(ax, x, y)
        plotting.line(ax, w0, w1)
        ax.set_title(f"slope of the best line: {plotting.format_number(w1)}")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.0, 4.3),
        r=Slider(-1.0, 1.0, 0.05, value=0.5, label="correlation r", format="{:.2f}"),
        alt="A round cloud of made-up points narrows into a line as the correlation nears one, "
        "and the slope of the best line equals the correlation throughout.",
    )


def three_distances() -> Explorer:
    """Compare the lines that minimise vertical, perpendicular and horizontal distances."""
    penguins = datasets.weighed_penguins().iloc[::12]
    x = _standardise_values(penguins["bill_length_mm"].to_numpy())
    y = _standardise_values(penguins["body_mass_g"].to_numpy())
    r = np.mean(x * y)
    slopes = {"vertically": r, "at right angles": 1.0, "horizontally": 1 / r}
    # The x at which the segment from each point meets the line.
    x_on_line = {"vertically": x, "at right angles": (x + y) / 2, "horizontally": r * y}

    def draw_backdrop(ax: Axes) -> None:
        _set_up_standardised_axes(ax, "bill length", "mass")
        plotting.data(ax, x, y)
        for slope in slopes.values():
            plotting.line(ax, 0, slope, color=plotting.MUTED, linewidth=1, linestyle=":")

    def draw_frame(ax: Axes, measure: str) -> None:
        slope, x_end = slopes[measure], x_on_line[measure]
        plotting.draw_segments(ax, x, y, x_end, slope * x_end, color=plotting.RESIDUAL, zorder=1.8)
        plotting.line(ax, 0, slope)
        ax.set_title(f"slope {slope:.2f}, MSE for mass {_compute_mse(x, y, 0, slope):.2f}")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.6, 4.3),
        measure=Choice(list(slopes), label="measure misses"),
        alt="Through the same penguins, the line that minimises vertical misses is the "
        "shallowest, and the line that minimises horizontal misses is the steepest.",
    )


def fitted_plane() -> go.Figure:
    """Show the least-squares plane for fuel economy against weight and model year, in 3D."""
    cars = datasets.auto()
    X, y = np.column_stack([cars["weight"], 1900 + cars["year"]]), cars["mpg"].to_numpy()
    w = solvers.least_squares(basis.with_intercept(X), y)
    corner_pounds, corner_years = np.meshgrid([1500, 5200], [1969.5, 1982.5])
    corner_mpg = w[0] + w[1] * corner_pounds + w[2] * corner_years
    points, fitted_points = np.column_stack([X, y]), np.column_stack([X, w[0] + X @ w[1:]])
    return plotting.scene(
        [
            plotting.scene_surface(corner_pounds, corner_years, corner_mpg, opacity=0.2),
            plotting.scene_segments(fitted_points, points, width=2),
            plotting.scene_points(points, size=2.5),
        ],
        labels=("weight (lb)", "model year", "miles per gallon"),
        eye=(0.75, -1.75, 0.3),
        alt="Cars lie above and below a plane that falls with weight and rises with model year. "
        "An upright stroke joins each car to the plane.",
    )
