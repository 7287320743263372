"""Compares what lesson 07's explorers draw with the closed form of gradient descent."""

import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose

from course_utils import datasets, explorers
from course_utils.plotting import DATA, FIT, INK, MUTED, RESIDUAL
from tests.lessons.frames import get_lines, get_title_numbers, parse_numbers, split_at_nan


class QuadraticCost:
    """The cost J(w) = ‖y − Φw‖² / n, computed without `solvers`."""

    def __init__(self, Phi, y):
        self.Phi, self.y = Phi, y
        self.w_best = np.linalg.lstsq(Phi, y)[0]
        self.min_cost = self.compute_costs(self.w_best)
        self.rate_limit = len(y) / np.linalg.norm(Phi, 2) ** 2  # 2 / L

    def compute_costs(self, weights):
        return np.mean((self.y - weights @ self.Phi.T) ** 2, axis=-1)

    def compute_path(self, rate, step_count, start=(0, 0)):
        """Return w_best + (I − ηH)ᵏ(start − w_best), for k from 0 to `step_count`."""
        contraction = np.eye(2) - rate * 2 * self.Phi.T @ self.Phi / len(self.y)
        powers = np.array([np.linalg.matrix_power(contraction, k) for k in range(step_count + 1)])
        return self.w_best + powers @ (start - self.w_best)


def make_penguin_cost(sample):
    x, y = datasets.penguins_in_kg(sample=sample)
    return QuadraticCost(np.vander(x, 2, increasing=True), y)


@pytest.fixture(scope="module")
def cost():
    return make_penguin_cost(sample=True)


@pytest.fixture(scope="module")
def rate_explorer():
    return explorers.learning_rate()


def get_fit_lines(explorer, **setting):
    """Return the coordinates of the one red line in each panel."""
    with explorer.borrow_figure(**setting) as figure:
        return [line for ax in figure.axes for line in get_lines(ax, FIT)]


def assert_contours(ax, cost, rises):
    assert_allclose(get_lines(ax, INK), [[cost.w_best]])
    contours = split_at_nan(get_lines(ax, MUTED)[0])
    for contour, rise in zip(contours, rises, strict=True):
        assert_allclose(cost.compute_costs(contour), cost.min_cost + rise)
        assert Path(contour).contains_point(cost.w_best)


def test_learning_rate_backdrop_has_the_contours_the_data_and_the_minimum(rate_explorer, cost):
    contour_ax, data_ax, cost_ax = rate_explorer.figure().axes
    assert_contours(contour_ax, cost, [0.25, 1, 3, 7, 14, 25, 40, 60])
    assert_allclose(get_lines(data_ax, DATA), [np.column_stack([cost.Phi[:, 1], cost.y])])
    assert_allclose(get_lines(cost_ax, INK)[0][:, 1], cost.min_cost)
    assert parse_numbers(cost_ax.texts[0].get_text()) == [round(cost.min_cost, 3)]


def test_learning_rate_draws_the_path_the_final_line_and_the_costs(rate_explorer, cost):
    assert next(iter(rate_explorer.controls)) == "rate"
    for rate in rate_explorer.controls["rate"].get_stops():
        path, line, costs = get_fit_lines(rate_explorer, rate=rate)
        expected = cost.compute_path(rate, 20)
        assert path == pytest.approx(expected)
        w0, w1 = expected[-1]
        assert_allclose(line[:, 1], w0 + w1 * line[:, 0])
        assert_allclose(costs, np.column_stack([range(21), cost.compute_costs(expected)]))


@pytest.mark.parametrize(
    ("rate", "behaviour", "cost_format"),
    [
        (0.0202, "crawls", "{:.3f}"),
        (0.15, "glides in", "{:.3f}"),
        (0.3, "overshoots, but closes in", "{:.3f}"),
        (0.39, "diverges", "{:,.0f}"),
        (0.5, "diverges", "over a million"),
    ],
)
def test_learning_rate_title_describes_the_path(rate_explorer, cost, rate, behaviour, cost_format):
    final_cost = cost_format.format(cost.compute_costs(cost.compute_path(rate, 20)[-1]))
    expected = f"The path {behaviour}. After 20 steps, the cost is {final_cost}."
    assert expected in rate_explorer.render_frame(rate=rate)["titles"]


def test_learning_rate_diverges_just_above_the_limit_and_not_below_it(rate_explorer, cost):
    rates, limit = rate_explorer.controls["rate"].get_stops(), cost.rate_limit
    assert min(rate for rate in rates if rate > limit) < 1.02 * limit
    for rate in [*rates, 0.999 * limit, 1.001 * limit]:
        cost_changes = np.diff(get_fit_lines(rate_explorer, rate=rate)[2][:, 1])
        if rate > limit:
            assert cost_changes[-1] > 0
        else:
            assert cost_changes.max() < 1e-12
        assert ("diverges" in rate_explorer.render_frame(rate=rate)["titles"]) == (rate > limit)


def test_some_rate_converges_in_ten_steps_and_the_largest_stable_one_does_not(rate_explorer, cost):
    costs_at_step_ten = [
        get_fit_lines(rate_explorer, rate=rate)[2][10, 1]
        for rate in rate_explorer.controls["rate"].get_stops()
        if rate < cost.rate_limit
    ]
    assert min(costs_at_step_ten) < 1.02 * cost.min_cost < costs_at_step_ten[-1] / 2


@pytest.mark.parametrize(("step", "start"), [(3, (0, -2)), (7, (6, 3))])
def test_step_by_step_draws_the_path_the_next_step_and_the_current_line(cost, step, start):
    *path, w_next = cost.compute_path(0.1, step + 1, start)
    w, x = path[-1], cost.Phi[:, 1]
    explorer = explorers.step_by_step()
    contour_ax, data_ax = explorer.figure(step=step, start=start).axes
    assert_allclose(get_lines(contour_ax, FIT), [path], atol=1e-9)
    [arrow] = contour_ax.texts
    assert_allclose([arrow.xyann, arrow.xy], [w, w_next])
    [line] = get_lines(data_ax, FIT)
    assert_allclose(line[:, 1], w[0] + w[1] * line[:, 0])
    segments = np.column_stack([x, cost.Phi @ w, x, cost.y]).reshape(-1, 2, 2)
    assert_allclose(split_at_nan(get_lines(data_ax, RESIDUAL)[0]), segments)
    expected = [step, round(cost.compute_costs(w), 3), *w.round(2)]
    assert get_title_numbers(explorer, step=step, start=start) == expected


def get_trace_points(trace):
    return np.stack([trace.x, trace.y, trace.z], axis=-1)


def test_path_on_bowl_draws_the_cost_surface_and_its_minimum(cost):
    surface, minimum, _ = map(get_trace_points, explorers.path_on_bowl().data)
    # Scenes round their coordinates, hence the tolerances.
    assert_allclose(surface[..., 2], cost.compute_costs(surface[..., :2]), atol=0.01)
    assert_allclose(minimum, [[*cost.w_best, cost.min_cost]], atol=0.001)
    centre, edge = surface[:, 0], surface[:, -1]
    assert_allclose(centre[:, 2], cost.min_cost, atol=0.001)
    assert_allclose(edge[:, 2], cost.min_cost + 25, atol=0.001)
    assert_allclose(edge[:-1, :2].mean(axis=0), cost.w_best, atol=0.001)  # a complete ellipse


def test_path_on_bowl_draws_the_descent_at_each_slider_step(cost):
    scene = explorers.path_on_bowl()
    [slider] = scene.layout.sliders
    rates = [float(step.label) for step in slider.steps]
    assert min(rates) < cost.rate_limit < max(rates)
    for rate, frame in zip(rates, scene.frames, strict=True):
        path = cost.compute_path(rate, 20)
        costs = cost.compute_costs(path)
        [trace] = frame.data
        expected = np.column_stack([path, costs])[costs < 25]
        assert_allclose(get_trace_points(trace), expected, atol=0.001)
        outcome = "climbs out" if rate > cost.rate_limit else f"ends at a cost of {costs[-1]:.3f}"
        assert frame.layout.title.text == f"The path {outcome}"
    initial_trace = scene.frames[slider.active].data[0]
    assert_allclose(get_trace_points(scene.data[-1]), get_trace_points(initial_trace))


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(
    ("second", "column", "unit"),
    [("model year", "year", 1), ("engine size (100 in³)", "displacement", 100)],
)
def test_ravine_draws_the_path_to_within_one_percent(second, column, unit, standardise):
    cars = datasets.auto()[["weight", column, "mpg"]]
    centred = (cars - cars.mean()).to_numpy()
    X = centred[:, :2] / (centred[:, :2].std(axis=0) if standardise else [1000, unit])
    cost = QuadraticCost(X, centred[:, 2])
    [ax] = explorers.ravine().figure(second=second, standardise=standardise).axes
    step_count, correlation = parse_numbers(ax.get_title("left"))
    path = cost.compute_path(cost.rate_limit / 2, int(step_count))
    assert_allclose(get_lines(ax, FIT), [path], atol=1e-9)
    distances = np.linalg.norm(path - cost.w_best, axis=1)
    assert distances[-1] < 0.01 * distances[0] <= distances[-2]
    assert correlation == round(cars["weight"].corr(cars[column]), 2)
    assert_contours(ax, cost, [1, 4, 10, 20, 40])


def test_standardising_shortens_the_ravine_path_unless_the_features_are_correlated():
    explorer = explorers.ravine()
    year, engine = explorer.controls["second"].get_stops()

    def count_steps(second, standardise):
        return get_title_numbers(explorer, second=second, standardise=standardise)[0]

    assert count_steps(year, True) < count_steps(year, False) / 10
    assert count_steps(engine, True) > count_steps(engine, False) / 2
    assert count_steps(engine, True) > 10 * count_steps(year, True)


def test_batch_sizes_draws_the_cost_on_all_rows_over_two_passes():
    explorer, cost = explorers.batch_sizes(), make_penguin_cost(sample=False)
    assert_contours(explorer.figure().axes[0], cost, [0.25, 1, 3, 7, 14, 25, 40, 60])
    for size, step_count in (1, 684), (19, 36), (342, 2):
        path, drawn_costs = get_fit_lines(explorer, size=size, rate=0.02)
        costs = cost.compute_costs(path)
        assert_allclose(drawn_costs, np.column_stack([np.linspace(0, 2, step_count + 1), costs]))
        expected = [step_count, round(costs[-1], 3)]
        assert get_title_numbers(explorer, size=size, rate=0.02) == expected
    full_batch_path, _ = get_fit_lines(explorer, size=342, rate=0.02)
    assert_allclose(full_batch_path, cost.compute_path(0.02, 2), atol=1e-9)


def test_batch_sizes_with_one_row_per_step_uses_each_row_once_per_pass():
    x, y = datasets.penguins_in_kg()
    rate = 0.05
    path, _ = get_fit_lines(explorers.batch_sizes(), size=1, rate=rate)
    # A step on the row (x, y) is 2η(y − w₀ − w₁x)·(1, x), which determines that row.
    w, steps = path[:-1], np.diff(path, axis=0)
    step_x = steps[:, 1] / steps[:, 0]
    step_y = steps[:, 0] / (2 * rate) + w[:, 0] + w[:, 1] * step_x
    expected = sorted(np.column_stack([x, y]).round(4).tolist())
    for pass_rows in np.split(np.column_stack([step_x, step_y]), 2):
        assert sorted(pass_rows.round(4).tolist()) == expected


def test_two_batch_sizes_reach_the_target_cost_that_the_lesson_sets():
    explorer, min_cost = explorers.batch_sizes(), make_penguin_cost(sample=False).min_cost
    for size, rate in (9, 0.05), (1, 0.005):
        _, costs = get_fit_lines(explorer, size=size, rate=rate)
        assert min_cost <= costs[-1, 1] < min_cost + 0.01


def compute_sine_costs(weights):
    x, y = datasets.even_wave()
    return np.array([np.mean((y - np.sin(w * x)) ** 2) for w in weights])


@pytest.mark.parametrize("start", [15, 2])
def test_bumpy_cost_follows_the_numerical_gradient_and_draws_the_final_sine(start):
    explorer = explorers.bumpy_cost()
    cost_ax, data_ax = explorer.figure(start=start).axes
    w_grid, cost_curve = get_lines(cost_ax, MUTED)[0].T
    assert_allclose(cost_curve, compute_sine_costs(w_grid))
    path, costs = get_lines(cost_ax, FIT)[0].T
    assert path[0] == start
    assert_allclose(costs, compute_sine_costs(path))
    gradients = (compute_sine_costs(path + 1e-5) - compute_sine_costs(path - 1e-5)) / 2e-5
    assert_allclose(np.diff(path), -gradients[:-1], atol=1e-8)
    assert_allclose(get_lines(data_ax, DATA), [np.column_stack(datasets.even_wave())])
    x_grid, y_hat = get_lines(data_ax, FIT)[0].T
    assert_allclose(y_hat, np.sin(path[-1] * x_grid))
    assert get_title_numbers(explorer, start=start) == [round(costs[-1], 2), round(path[-1], 1)]


def test_bumpy_cost_always_ends_at_a_local_minimum_and_only_sometimes_at_the_global_one():
    explorer = explorers.bumpy_cost()
    starts = explorer.controls["start"].get_stops()
    ends = np.array([get_fit_lines(explorer, start=start)[0][-1, 0] for start in starts])
    assert np.all(compute_sine_costs(ends) < compute_sine_costs(ends - 0.05))
    assert np.all(compute_sine_costs(ends) < compute_sine_costs(ends + 0.05))
    assert 0 < np.mean(abs(ends - 5) < 0.1) < 0.5
