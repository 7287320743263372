"""The explorers of lesson 02: basis functions, their weighted sums, and extrapolation."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.common.figures import set_up_wave_axes
from course_utils.lessons.lesson_02_basis_functions import figures
from course_utils.widgets import Choice, Explorer, LogSlider, Slider, Toggle, explore

# Each maps (x, p) to Φ: a column of ones and p basis functions on [0, 1]. Fourier needs an even p.
BASIS_FAMILIES: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "polynomial": basis.polynomial,
    "RBF": lambda x, p: basis.rbf(x, _compute_centres(p), 0.6 / p),
    "sigmoid": lambda x, p: basis.sigmoid(x, _compute_centres(p), 0.3 / p),
    "tanh": lambda x, p: basis.tanh(x, _compute_centres(p), 0.6 / p),
    "Fourier": lambda x, p: basis.fourier(x, 1, p // 2),
}


def _compute_centres(count: int) -> np.ndarray:
    """Return the midpoints of `count` equal subintervals of [0, 1]."""
    return (np.arange(count) + 0.5) / count


def _compute_rmse(Phi: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    return float(np.sqrt(solvers.mse(Phi, y, w)))


def _load_co2() -> tuple[np.ndarray, np.ndarray]:
    """Return the decimal year and the concentration (ppm) of each measurement."""
    table = datasets.co2().dropna()
    return table["year"].to_numpy(), table["co2"].to_numpy()


def weighted_bumps() -> Explorer:
    """Set the weights of three radial basis functions by hand, to minimise the RMSE."""
    x, y = datasets.even_wave()
    centres, width = [0.3, 0.6, 0.9], 0.14
    grid = np.linspace(0, 1, 120)
    Phi = basis.rbf(x, centres, width, intercept=False)
    Phi_grid = basis.rbf(grid, centres, width, intercept=False)
    best_rmse = _compute_rmse(Phi, y, solvers.least_squares(Phi, y))

    def draw_backdrop(ax: Axes) -> None:
        set_up_wave_axes(ax)
        ax.axhline(0, color=plotting.MUTED, linewidth=0.8)
        plotting.data(ax, x, y)
        ax.set_ylim(-2, 2.4)
        plotting.draw_note(ax, "thin: each bump × its weight; thick: their sum")

    def draw_frame(ax: Axes, w1: float, w2: float, w3: float) -> None:
        w = np.array([w1, w2, w3])
        plotting.curves(ax, grid, Phi_grid * w, linewidth=1.8)
        plotting.fit(ax, grid, Phi_grid @ w)
        rmse = _compute_rmse(Phi, y, w)
        ax.set_title(f"RMSE {rmse:.2f}. The best weights manage {best_rmse:.2f}.")

    return explore(
        draw_frame,
        draw_backdrop,
        figsize=(7.2, 3.8),
        w1=Slider(-1.5, 1.5, 0.1, value=0.4, label="left w₁", format="{:.1f}"),
        w2=Slider(-1.5, 1.5, 0.1, value=1.0, label="middle w₂", format="{:.1f}"),
        w3=Slider(-1.5, 1.5, 0.1, value=0.5, label="right w₃", format="{:.1f}"),
        alt="Three bumps, each stretched by its weight, add up to one smooth curve. It misses a "
        "wave of points until the first weight is positive and the last is negative.",
    )


def rbf_width() -> Explorer:
    """Vary the width and the number of radial basis functions in a least-squares fit."""
    x, y = datasets.even_wave()
    grid = np.linspace(0, 1, 241)
    # Each basis function is sampled at these multiples of the width from its centre, so that a
    # narrow one is as smooth as a wide one. NaN separates it from the next.
    offsets = np.append(np.linspace(-4, 4, 33), np.nan)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        fit_ax, basis_ax = axes
        set_up_wave_axes(fit_ax)
        fit_ax.set(xlabel="", xticklabels=[], ylim=(-1.7, 1.7))
        plotting.data(fit_ax, x, y)
        basis_ax.set(xlabel="x", xlim=fit_ax.get_xlim())
        basis_ax.set(ylabel="bumps", ylim=(0, 1.1), yticks=[0, 1])

    def draw_frame(axes: Sequence[Axes], width: float, count: int) -> None:
        fit_ax, basis_ax = axes
        centres = np.linspace(0, 1, count)
        Phi = basis.rbf(x, centres, width)
        w = solvers.least_squares(Phi, y)
        plotting.fit(fit_ax, grid, basis.rbf(grid, centres, width) @ w)
        basis_x = np.add.outer(centres, width * offsets).ravel()
        plotting.curves(basis_ax, basis_x, np.tile(np.exp(-(offsets**2) / 2), count))
        rmse = _compute_rmse(Phi, y, w)
        max_weight = float(f"{np.abs(w).max():.2g}")  # two significant digits
        fit_ax.set_title(f"RMSE {rmse:.2f}, largest weight {max_weight:,.12g}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="A;A;A;B",
        figsize=(7.2, 4.3),
        width=LogSlider(0.01, 0.4, 25, value=0.0216, label="width s"),
        count=Slider(3, 10, value=9, label="bumps"),
        alt="Narrow bumps give a fit made of spikes. Bumps about as wide as their spacing give a "
        "smooth wave. Much wider ones look alike, and need enormous weights.",
    )


def basis_gallery() -> Explorer:
    """Compare five families of basis functions, and their fits to the same data."""
    x, y = datasets.even_wave()
    grid = np.linspace(0, 1, 101)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        basis_ax, fit_ax = axes
        basis_ax.set(xlabel="x", ylabel="value in the column", xlim=(0, 1), ylim=(-1.1, 1.1))
        set_up_wave_axes(fit_ax)
        plotting.data(fit_ax, x, y)

    def draw_frame(axes: Sequence[Axes], family: str, columns: int) -> None:
        basis_ax, fit_ax = axes
        Phi = BASIS_FAMILIES[family](x, columns)
        Phi_grid = BASIS_FAMILIES[family](grid, columns)
        w = solvers.least_squares(Phi, y)
        plotting.curves(basis_ax, grid, Phi_grid[:, 1:], linewidth=1.8)
        basis_ax.set_title(f"{columns} {family} columns")
        plotting.fit(fit_ax, grid, Phi_grid @ w)
        fit_ax.set_title(f"Their fit, with an intercept: RMSE {_compute_rmse(Phi, y, w):.3f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        family=Choice(list(BASIS_FAMILIES), value="sigmoid"),
        columns=Slider(2, 8, 2, value=4),
        alt="Powers, bumps, steps and waves look nothing alike, yet a few columns of any of them "
        "add up to much the same curve through a wave of points.",
    )


def guess_the_basis() -> Explorer:
    """Identify the basis of each of four fits from how it extrapolates."""
    x, y = datasets.even_wave()
    families = {"A": "RBF", "B": "Fourier", "C": "polynomial", "D": "sigmoid"}
    column_count = 4
    grid = np.linspace(-1, 2, 241)
    curves = {}
    for family in families.values():
        w = solvers.least_squares(BASIS_FAMILIES[family](x, column_count), y)
        curves[family] = BASIS_FAMILIES[family](grid, column_count) @ w

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax in axes:
            ax.set(xlabel="x", ylabel="y", xlim=(-1, 2), ylim=(-2.5, 2.5), xticks=range(-1, 3))
            ax.axvspan(0, 1, color="#F0F0F0", zorder=0)
            plotting.data(ax, x, y, markersize=4)
            ax.label_outer()

    def draw_frame(axes: Sequence[Axes], reach: float, reveal: bool) -> None:
        margin = reach + 1e-9  # Rounding error must not exclude the end points.
        is_visible = (grid >= -margin) & (grid <= 1 + margin)
        for ax, (letter, family) in zip(axes, families.items(), strict=True):
            plotting.fit(ax, grid[is_visible], curves[family][is_visible], linewidth=2.2)
            ax.set_title(f"{letter}: {family if reveal else '?'}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=(2, 2),
        figsize=(9.6, 4.3),
        reach=Slider(0.0, 1.0, 0.1, value=0.1, label="look beyond the data"),
        reveal=Toggle(label="reveal the answers"),
        alt="Four fits to one wave are alike among the points. Beyond them, A returns to one "
        "level on both sides, B repeats, C shoots off, and D settles at two different levels.",
    )


def fourier_period() -> Explorer:
    """Find the period of a Fourier basis that fits six years of detrended CO₂."""
    first_year, last_year = 1990, 1996
    year, co2 = _load_co2()
    rows = np.flatnonzero((year >= first_year) & (year < last_year))[::3]
    year, co2 = year[rows], co2[rows]
    Phi_trend = basis.with_intercept(year)
    detrended = co2 - Phi_trend @ solvers.least_squares(Phi_trend, co2)
    t = year - first_year
    t_grid, phase_grid = np.linspace(0, last_year - first_year, 301), np.linspace(0, 1, 61)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        time_ax, phase_ax = axes
        time_ax.set(xlabel="year", ylabel="CO₂, less its rise (ppm)", xlim=(first_year, last_year))
        phase_ax.set(xlabel="share of one period", xlim=(0, 1), title="The periods, overlaid")
        for ax in axes:
            ax.set_ylim(-5.5, 5.5)
        plotting.data(time_ax, year, detrended)

    def draw_frame(axes: Sequence[Axes], period: float, harmonics: int) -> None:
        time_ax, phase_ax = axes
        Phi = basis.fourier(t, period, harmonics)
        w = solvers.least_squares(Phi, detrended)
        plotting.fit(time_ax, first_year + t_grid, basis.fourier(t_grid, period, harmonics) @ w)
        time_ax.set_title(f"RMSE {_compute_rmse(Phi, detrended, w):.2f} ppm")
        plotting.data(phase_ax, t / period % 1, detrended)
        plotting.fit(phase_ax, phase_grid, basis.fourier(phase_grid, 1, harmonics) @ w)

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AAABB",
        figsize=(9.6, 3.9),
        period=Slider(0.7, 1.3, 0.02, value=0.88, format="{:.2f} years"),
        harmonics=Slider(1, 3, value=1),
        alt="A wave of the wrong period drifts out of step with the seasons of CO₂, and its fit "
        "is nearly flat. At a period of one year, all the points stack into a single curve.",
    )


def co2_forecast() -> Explorer:
    """Fit a polynomial trend and seasons to CO₂ before 1985, and extrapolate to 2001."""
    year, co2 = _load_co2()
    split_year = 1985
    is_train, is_test = year < split_year, year >= split_year
    grid = np.arange(1958, 2002, 1 / 10)

    def build_design_matrix(year: np.ndarray, degree: int) -> np.ndarray:
        seasons = basis.fourier(year, 1, 2, intercept=False)
        return np.column_stack([basis.polynomial(year - 1980, degree), seasons])

    def draw_backdrop(ax: Axes) -> None:
        figures.co2_axes(ax)
        ax.set_ylim(300, 400)
        ax.axvline(split_year, color=plotting.MUTED, linestyle=":", linewidth=1.4)
        plotting.data(ax, year[is_train], co2[is_train], markersize=3, alpha=0.5, rasterized=True)
        plotting.held_out(ax, year[is_test], co2[is_test], markersize=2, rasterized=True)
        plotting.label(
            ax, split_year - 0.7, 394, "fitted to these years", plotting.DATA, ha="right"
        )
        plotting.label(ax, split_year + 0.7, 306, "hidden from the fit", plotting.INK)

    def draw_frame(ax: Axes, degree: int) -> None:
        Phi = build_design_matrix(year, degree)
        w = solvers.least_squares(Phi[is_train], co2[is_train])
        plotting.fit(ax, grid, build_design_matrix(grid, degree) @ w, linewidth=1.2)
        train_rmse = _compute_rmse(Phi[is_train], co2[is_train], w)
        test_rmse = _compute_rmse(Phi[is_test], co2[is_test], w)
        ax.set_title(
            f"RMSE {train_rmse:.2f} ppm before {split_year}, and {test_rmse:,.2f} ppm from then on"
        )

    return explore(
        draw_frame,
        draw_backdrop,
        degree=Slider(1, 8, value=2, label="degree of the trend"),
        alt="Curved trends all follow CO₂ closely up to 1985, where their data ends. After that "
        "they drift away from the measurements, and those of high degree leave the chart.",
    )
