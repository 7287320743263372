"""Compares what lesson 05's explorers draw with NumPy, SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from course_utils import datasets, explorers
from course_utils.plotting import DATA, FIT, INK, MUTED, RESIDUAL, TRUTH
from tests.lessons.frames import get_lines, get_title_numbers, split_at_nan

PANEL_LETTERS = "ABCDEFGHIJ"


def fit_line(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def assert_on_line(points, w0, w1):
    assert_allclose(points[:, 1], w0 + w1 * points[:, 0], atol=1e-9)


def assert_vertical_segments(points, x, y_start, y_end):
    expected = np.column_stack([x, y_start, x, y_end]).reshape(-1, 2, 2)
    assert_allclose(split_at_nan(points), expected, atol=1e-9)


@pytest.mark.parametrize(("n", "sample"), [(10, 3), (6, 7)])
def test_errors_and_residuals_measures_from_the_true_and_the_fitted_line(n, sample):
    x, y = datasets.noisy_line(n, noise=0.5, seed=sample)
    fit, errors = fit_line(x, y), y - 1 - 2 * x
    explorer = explorers.errors_and_residuals()
    error_ax, residual_ax = explorer.figure(n=n, sample=sample).axes
    for ax in (error_ax, residual_ax):
        assert_allclose(get_lines(ax, DATA), [np.column_stack([x, y])])
        assert_on_line(get_lines(ax, TRUTH)[0], 1, 2)
    assert_vertical_segments(get_lines(error_ax, TRUTH)[1], x, 1 + 2 * x, y)
    assert_vertical_segments(get_lines(residual_ax, RESIDUAL)[0], x, fit.fittedvalues, y)
    assert_on_line(get_lines(residual_ax, FIT)[0], *fit.params)
    error_mean, error_mse, residual_mean, mse = get_title_numbers(explorer, n=n, sample=sample)
    assert [error_mean, residual_mean] == pytest.approx([errors.mean(), 0], abs=0.005)
    assert [error_mse, mse] == pytest.approx([np.mean(errors**2), fit.ssr / n], abs=0.0005)


@pytest.mark.parametrize(("rank", "probability"), [(1, 0.025), (8, 0.375), (20, 0.975)])
def test_normal_quantiles_pairs_each_quantile_with_the_residual_of_its_rank(rank, probability):
    penguins = datasets.weighed_penguins().iloc[::17][:20]
    e = np.sort(fit_line(penguins["flipper_length_mm"], penguins["body_mass_g"]).resid)
    expected = np.column_stack([stats.norm.ppf(np.linspace(0.025, 0.975, 20)), e])
    quantile = stats.norm.ppf(probability)
    explorer = explorers.normal_quantiles()
    density_ax, qq_ax = explorer.figure(rank=rank).axes

    slice_edges, shaded_area = density_ax.collections
    edge_x = [segment[0, 0] for segment in slice_edges.get_segments()]
    assert_allclose(stats.norm.cdf(edge_x), np.arange(1, 20) / 20)
    outline = shaded_area.get_paths()[0].vertices
    upper_edge = outline[outline[:, 1] > 0]
    assert_allclose(upper_edge[:, 1], stats.norm.pdf(upper_edge[:, 0]))
    assert upper_edge[:, 0].max() == pytest.approx(quantile)

    all_points, points_up_to_rank = get_lines(qq_ax, DATA)
    assert_allclose(all_points, expected)
    assert_allclose(points_up_to_rank, expected[:rank])
    assert_allclose(get_lines(qq_ax, INK), [[expected[rank - 1]]])
    assert_on_line(get_lines(qq_ax, MUTED)[0], 0, e.std())
    assert get_title_numbers(explorer, rank=rank) == pytest.approx(
        [100 * probability, quantile, rank, 20, round(e[rank - 1])], abs=0.005
    )


@pytest.mark.parametrize(("flaw", "strength", "sample"), [("curve", 0.7, 1), ("runs", 0.4, 6)])
def test_break_an_assumption_draws_five_plots_of_the_same_residuals(flaw, strength, sample):
    x, y = datasets.flawed_line(flaw, strength, seed=sample)
    fit = fit_line(x, y)
    e, ranks = stats.zscore(fit.resid), np.arange(1, 61)
    figure = explorers.break_an_assumption().figure(flaw=flaw, strength=strength, sample=sample)
    fitted_ax, histogram_ax, qq_ax, order_ax, actual_ax = figure.axes
    for ax, expected in (
        (fitted_ax, [fit.fittedvalues, e]),
        (qq_ax, [stats.norm.ppf((ranks - 0.5) / 60), np.sort(e)]),
        (order_ax, [ranks, e]),
        (actual_ax, [fit.fittedvalues, y]),
    ):
        assert_allclose(get_lines(ax, DATA), [np.column_stack(expected)])

    bars = histogram_ax.collections[0].get_paths()[0]
    edges = np.unique(bars.vertices[:, 0])
    centres = (edges[:-1] + edges[1:]) / 2
    heights = [sum(bars.contains_point((c, rank - 0.5)) for rank in ranks) for c in centres]
    assert heights == np.histogram(e, edges)[0].tolist()
    assert sum(heights) == 60


@pytest.mark.parametrize(
    ("case", "flaw", "strength", "diagnosis"),
    [
        (1, "curve", 0.7, "the relation is curved"),
        (2, "fan", 0.8, "the spread grows with ŷ"),
        (3, "curve", 0, "nothing is wrong with it"),
        (9, "fan", 0.8, "the spread grows with ŷ"),  # beyond the fixed cases
    ],
)
def test_line_up_identifies_the_real_plot_only_after_a_pick(case, flaw, strength, diagnosis):
    explorer = explorers.line_up(case)
    axes = explorer.figure().axes
    assert len({(len(ax.lines), ax.get_xlim(), ax.get_ylim()) for ax in axes}) == 1
    assert "real" not in explorer.render_frame()["svg"]

    fit = fit_line(*datasets.flawed_line(flaw, strength, seed=case))
    y_hat, e = np.transpose([get_lines(ax, DATA)[0] for ax in axes], (2, 0, 1))
    assert_allclose(y_hat, np.tile(fit.fittedvalues, (10, 1)))
    assert_allclose(e.std(axis=1), 1)
    assert_allclose(e @ fit.model.exog, 0, atol=1e-9)  # every panel shows a fit's residuals
    [real_index] = np.flatnonzero(np.isclose(e, stats.zscore(fit.resid)).all(axis=1))

    real_letter = PANEL_LETTERS[real_index]
    for pick in PANEL_LETTERS:
        svg = explorer.render_frame(pick=pick)["svg"]
        assert f"The real plot is {real_letter}: {diagnosis}." in svg
        assert ("Yes." in svg) == (pick == real_letter)
    has_border = [bool(get_lines(ax, FIT)) for ax in explorer.figure(pick="A").axes]
    assert np.flatnonzero(has_border).tolist() == [real_index]


@pytest.mark.parametrize("case", [0, 1.5, "2"])
def test_line_up_rejects_an_invalid_case(case):
    with pytest.raises(ValueError, match=f"case must be a positive integer, not {case!r}"):
        explorers.line_up(case)


def test_drag_an_outlier_draws_the_fit_and_each_measure_of_influence():
    explorer = explorers.drag_an_outlier()
    data_ax = explorer.figure().axes[0]
    x, y = get_lines(data_ax, DATA)[0].T
    w0, w1 = fit_line(x, y).params
    assert_on_line(get_lines(data_ax, MUTED)[0], w0, w1)

    def check_frame(point):
        """Compare the frame with statsmodels, and return the three measures for every point."""
        all_x, all_y = np.append(x, point[0]), np.append(y, point[1])
        fit = fit_line(all_x, all_y)
        influence = fit.get_influence()
        measures = influence.hat_matrix_diag, abs(fit.resid), influence.cooks_distance[0]
        data_ax, *gauge_axes = explorer.figure(point=point).axes
        assert_allclose(get_lines(data_ax, INK), [[point]])
        assert_on_line(get_lines(data_ax, FIT)[0], *fit.params)
        assert_vertical_segments(get_lines(data_ax, RESIDUAL)[0], all_x, fit.fittedvalues, all_y)
        for ax, values in zip(gauge_axes, measures, strict=True):
            drawn = np.vstack([*get_lines(ax, DATA), *get_lines(ax, INK)])[:, 1]
            assert_allclose(drawn, np.clip(values, *ax.get_ylim()), atol=1e-9)
        expected = [values[-1] for values in measures]
        assert get_title_numbers(explorer, point=point) == pytest.approx(expected, abs=0.005)
        return measures

    leverage, residual_size, cooks_distance = check_frame((3.5, 13))
    assert leverage.argmin() == residual_size.argmax() == len(x)
    assert cooks_distance[-1] < 1

    # The lesson sets two targets: influence without the largest residual, and harmless leverage.
    _, residual_size, cooks_distance = check_frame((19, 3))
    assert cooks_distance[-1] > 1
    assert residual_size[-1] < residual_size.max()
    leverage, _, cooks_distance = check_frame((19, w0 + w1 * 19))
    assert leverage[-1] > 0.8
    assert cooks_distance[-1] < 1e-9


@pytest.mark.parametrize(
    ("square", "log", "title"),
    [
        (False, False, "mpg fitted to hp"),
        (False, True, "log(mpg) fitted to hp"),
        (True, False, "mpg fitted to hp and hp²"),
        (True, True, "log(mpg) fitted to hp and hp²"),
    ],
)
def test_repair_the_cars_draws_the_selected_model_and_its_residuals(square, log, title):
    x, mpg = datasets.auto()[["horsepower", "mpg"]].to_numpy().T
    y = np.log(mpg) if log else mpg
    polynomial = np.polynomial.Polynomial.fit(x, y, 2 if square else 1)
    data_ax, residual_ax = explorers.repair_the_cars().figure(square=square, log=log).axes
    assert data_ax.get_title("left") == title
    assert_allclose(get_lines(data_ax, DATA), [np.column_stack([x, mpg])])
    grid, curve = get_lines(data_ax, FIT)[0].T
    assert_allclose(np.log(curve) if log else curve, polynomial(grid))
    expected = stats.zscore(np.column_stack([polynomial(x), y - polynomial(x)]))
    assert_allclose(get_lines(residual_ax, DATA), [expected])
