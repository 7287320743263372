"""The explorers of lesson 07: learning rates, conditioning, batches and local minima."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
lazy import plotly.graph_objects as go

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.common.figures import set_up_wave_axes
from course_utils.lessons.lesson_07_gradient_descent import figures
from course_utils.widgets import Choice, Explorer, LogSlider, Play, Point, Slider, Toggle, explore

_STEP_COUNT = 20


def learning_rate() -> Explorer:
    """Run 20 steps at one learning rate, and draw the path, the final line and the costs."""
    x, y = datasets.penguins_in_kg(sample=True)
    Phi = basis.with_intercept(x)
    min_cost, curvature = _compute_min_cost(Phi, y), solvers.greatest_curvature(Phi)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        contour_ax, data_ax, cost_ax = axes
        figures.cost_map(contour_ax, Phi, y)
        _draw_penguins(data_ax, x, y)
        _set_up_cost_axes(cost_ax, min_cost, y_max=300)
        cost_ax.set(xlim=(0, _STEP_COUNT), xticks=range(0, _STEP_COUNT + 1, 5), xlabel="step")
        plotting.label(cost_ax, 0.5, 0.58 * min_cost, f"least: {min_cost:.3f}", fontsize=11)
        for ax in axes:
            ax.set_box_aspect(1)

    def draw_frame(axes: Sequence[Axes], rate: float) -> None:
        contour_ax, data_ax, cost_ax = axes
        descent = solvers.gradient_descent(Phi, y, rate, _STEP_COUNT)
        figures.descent_path(contour_ax, descent.path)
        plotting.line(data_ax, *descent.weights)
        plotting.fit(cost_ax, np.arange(len(descent.costs)), descent.costs)
        final_cost = descent.costs[-1]
        if rate * curvature > 1:
            behaviour = "diverges" if descent.diverged else "overshoots, but closes in"
        else:
            behaviour = "crawls" if final_cost > 2 * min_cost else "glides in"
        contour_ax.set_title(
            f"The path {behaviour}. "
            f"After {_STEP_COUNT} steps, the cost is {_format_cost(final_cost)}."
        )

    return explore(
        draw_frame,
        draw_backdrop,
        panels=3,
        figsize=(9.6, 3.5),
        rate=LogSlider(0.01, 0.5, 40, value=0.0202, label="learning rate η", format="{:.3g}"),
        alt="At a small learning rate the weights creep toward the bottom of the bowl. At a larger "
        "one they zigzag to it, and past a sharp limit they fly outward and the cost climbs.",
    )


def step_by_step() -> Explorer:
    """Animate a descent from a draggable start, with an arrow for the next step."""
    x, y = datasets.penguins_in_kg(sample=True)
    Phi = basis.with_intercept(x)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        contour_ax, data_ax = axes
        figures.cost_map(contour_ax, Phi, y)
        _draw_penguins(data_ax, x, y)

    def draw_frame(axes: Sequence[Axes], step: int, start: np.ndarray) -> None:
        contour_ax, data_ax = axes
        descent = solvers.gradient_descent(Phi, y, learning_rate=0.1, steps=step + 1, start=start)
        w, w_next = descent.path[step], descent.weights
        figures.descent_path(contour_ax, descent.path[: step + 1])
        figures.draw_step_arrow(contour_ax, w, w_next)
        contour_ax.set_title(f"step {step}: cost {descent.costs[step]:.3f}")
        plotting.residuals(data_ax, x, y, Phi @ w)
        plotting.line(data_ax, *w)
        data_ax.set_title(plotting.line_equation(*w))

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        step=Play(0, 39, value=3, interval=250),
        start=Point(0, -2, label="the starting weights"),
        alt="Each step leaves its contour at a right angle. The steps shorten as the ground "
        "flattens, and the line that the weights describe swings toward ten penguins.",
    )


def path_on_bowl() -> go.Figure:
    """Draw the cost as a 3D surface, with the path of a descent at each of several rates."""
    x, y = datasets.penguins_in_kg(sample=True)
    Phi = basis.with_intercept(x)
    w_best, surface_height = solvers.least_squares(Phi, y), 25
    # Map a polar grid on the unit disc to the inside of a contour, so that the edge is level.
    radii, angles = np.meshgrid(np.linspace(0, 1, 13), np.linspace(0, 2 * np.pi, 41))
    disc = np.stack([radii * np.cos(angles), radii * np.sin(angles)]).reshape(2, -1)
    disc_to_ellipse = np.linalg.inv(np.linalg.cholesky(Phi.T @ Phi / len(y)).T)
    grid = w_best[:, None] + np.sqrt(surface_height) * disc_to_ellipse @ disc
    w0, w1, costs = np.vstack([grid, solvers.mse(Phi, y, grid)]).reshape(3, *radii.shape)

    slider_steps = []
    for rate in (0.01, 0.03, 0.1, 0.2, 0.3, 0.33, 0.35, 0.37):
        descent = solvers.gradient_descent(Phi, y, rate, _STEP_COUNT)
        points = np.column_stack([descent.path, descent.costs])
        path = plotting.scene_path(points[descent.costs < surface_height], dots=True)
        outcome = "climbs out" if descent.diverged else f"ends at a cost of {descent.costs[-1]:.3f}"
        slider_steps.append(plotting.scene_step(rate, [path], f"The path {outcome}"))

    minimum = [*w_best, _compute_min_cost(Phi, y)]
    return plotting.scene(
        [
            plotting.scene_surface(w0, w1, costs, plotting.BASIS, opacity=0.3, contours=True),
            plotting.scene_points(minimum, plotting.INK, symbol="diamond"),
        ],
        labels=("w₀ (kg)", "w₁ (kg per cm)", "cost J (kg²)"),
        steps=slider_steps,
        slider="learning rate η",
        start=5,
        eye=(-1.75, 1.05, 1.05),
        alt="The cost is an oval bowl. The path bounces between its two steeper walls while it "
        "works its way down to the lowest point.",
    )


def ravine() -> Explorer:
    """Show that standardising lowers a condition number due to units, but not to correlation."""
    cars = datasets.auto()
    y = (cars["mpg"] - cars["mpg"].mean()).to_numpy()
    mass = cars["weight"].to_numpy() / 1000
    second_features = {
        "model year": cars["year"].to_numpy(),
        "engine size (100 in³)": cars["displacement"].to_numpy() / 100,
    }

    def draw_backdrop(ax: Axes) -> None:
        ax.set(xlim=(-12, 2), ylim=(-5, 5), box_aspect=10 / 14)
        ax.set(xlabel="w₁, for the car's mass", ylabel="w₂, for the second feature")

    def draw_frame(ax: Axes, second: str, standardise: bool) -> None:
        X = np.column_stack([mass, second_features[second]])
        X = X - X.mean(axis=0)
        if standardise:
            X = X / X.std(axis=0)
        path = solvers.gradient_descent(X, y, 1 / solvers.greatest_curvature(X), steps=200).path
        # The descent has arrived once 1% of its initial distance from the minimum remains.
        distances = np.linalg.norm(path - solvers.least_squares(X, y), axis=1)
        step_count = np.argmax(distances < 0.01 * distances[0])
        figures.cost_contours(ax, X, y, [1, 4, 10, 20, 40])
        figures.descent_path(ax, path[: step_count + 1])
        correlation = plotting.format_number(np.corrcoef(X.T)[0, 1])
        ax.set_title(f"{step_count} steps to arrive. Correlation {correlation}")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(6.6, 4.3),
        second=Choice(list(second_features), label="second feature"),
        standardise=Toggle(label="standardise"),
        alt="With features on different scales, the contours form a narrow ravine. The path drops "
        "into it at once, then needs dozens of tiny steps to travel along it.",
    )


def batch_sizes() -> Explorer:
    """Run two passes of mini-batch descent through the penguins, at any batch size."""
    x, y = datasets.penguins_in_kg()
    Phi = basis.with_intercept(x)
    n, pass_count, min_cost = len(y), 2, _compute_min_cost(Phi, y)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        contour_ax, cost_ax = axes
        figures.cost_map(contour_ax, Phi, y)
        contour_ax.set(xlim=(-0.5, 4.5), ylim=(-1.5, 3.5))
        _set_up_cost_axes(cost_ax, min_cost, y_max=30)
        cost_ax.set(xlim=(0, pass_count), xticks=range(pass_count + 1))
        cost_ax.set_xlabel("passes through the data")
        plotting.label(cost_ax, 0.05, 0.65 * min_cost, f"least: {min_cost:.3f}", fontsize=11)

    def draw_frame(axes: Sequence[Axes], size: int, rate: float) -> None:
        contour_ax, cost_ax = axes
        step_count = pass_count * n // size
        descent = solvers.gradient_descent(Phi, y, rate, step_count, batch_size=size)
        marker = "o" if step_count < 40 else ""
        figures.descent_path(contour_ax, descent.path, marker=marker, linewidth=1.2)
        contour_ax.set_title(f"{step_count} steps")
        passes = np.linspace(0, pass_count, step_count + 1)
        plotting.fit(cost_ax, passes, descent.costs, linewidth=1.5)
        cost_ax.set_title(f"final cost {descent.costs[-1]:.3f}")

    divisors = [size for size in range(1, n + 1) if n % size == 0]
    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        size=Slider.over(divisors, value=1, label="rows per step"),
        rate=Slider.over([0.005, 0.01, 0.02, 0.05], value=0.05, label="learning rate η"),
        alt="With one penguin per step, the path staggers to the bottom in a fraction of a pass, "
        "then jitters around it. With all of them per step, two passes make only two steps.",
    )


def bumpy_cost() -> Explorer:
    """Fit ŷ = sin(wx) by descent, whose result depends on its start: the cost has local minima."""
    x, y = datasets.even_wave()
    x_grid, w_grid = np.linspace(0, 1, 161), np.linspace(-2, 30, 257)

    def compute_costs(weights: np.ndarray) -> np.ndarray:
        return np.mean((y - np.sin(np.outer(weights, x))) ** 2, axis=1)

    def run_descent(w: float) -> np.ndarray:
        path = [w]
        for _ in range(200):
            gradient = 2 * (np.sin(w * x) - y) @ (x * np.cos(w * x)) / len(x)
            w = w - gradient  # the learning rate is 1
            path.append(w)
        return np.array(path)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        cost_ax, data_ax = axes
        cost_ax.plot(w_grid, compute_costs(w_grid), color=plotting.MUTED, linewidth=1.5)
        cost_ax.set(xlim=(-2, 30), ylim=(0, 1.5), xlabel="w", ylabel="cost J")
        set_up_wave_axes(data_ax)
        plotting.data(data_ax, x, y)

    def draw_frame(axes: Sequence[Axes], start: int) -> None:
        cost_ax, data_ax = axes
        path = run_descent(start)
        w, costs = path[-1], compute_costs(path)
        figures.descent_path(
            cost_ax, np.column_stack([path, costs]), linewidth=3, markevery=[-1], markersize=12
        )
        cost_ax.set_title(f"comes to rest at a cost of {costs[-1]:.2f}")
        plotting.fit(data_ax, x_grid, np.sin(w * x_grid))
        data_ax.set_title(f"ŷ = sin({plotting.format_number(w, '.1f')} x)")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        start=Slider(1, 27, value=15, label="starting w"),
        alt="The cost has one deep dip and several shallow ones. A descent that starts near a "
        "shallow dip stops there, with a wave that wiggles too fast for the points.",
    )


def _compute_min_cost(Phi: np.ndarray, y: np.ndarray) -> float:
    return float(solvers.mse(Phi, y, solvers.least_squares(Phi, y)))


def _format_cost(cost: float) -> str:
    if cost < 100:
        return f"{cost:.3f}"
    if cost < 1e6:
        return f"{cost:,.0f}"
    return "over a million"


def _draw_penguins(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    ax.set(xlim=(-2, 4.5), ylim=(-1, 8), xlabel="flipper − 19 (cm)", ylabel="mass (kg)")
    plotting.data(ax, x, y, zorder=4)


def _set_up_cost_axes(ax: Axes, min_cost: float, y_max: float) -> None:
    """Set a logarithmic cost axis, with a dashed line at `min_cost`."""
    ax.set(yscale="log", ylim=(0.04, y_max), ylabel="cost J (kg²)")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.axhline(min_cost, color=plotting.INK, linestyle="--", linewidth=1.2)
