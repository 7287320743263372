"""The explorers of lesson 03: model complexity, bias and variance, sample size and ridge."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import CARETDOWN

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.common.figures import set_up_wave_axes
from course_utils.widgets import Explorer, LogSlider, Slider, explore

GRID = np.linspace(0, 1, 201)
NOISE_STD = 0.2
MAX_DEGREE = 15


def _format_two_digits(value: float | np.ndarray) -> str:
    """Format a positive scalar to two significant digits, without an exponent."""
    rounded = float(f"{value:.2g}")
    decimal_count = max(0, 1 - int(np.floor(np.log10(rounded))))
    return f"{rounded:,.{decimal_count}f}"


def _format_errors(train_mse: float | np.ndarray, test_mse: float | np.ndarray) -> str:
    return f"MSE: training {_format_two_digits(train_mse)}, held out {_format_two_digits(test_mse)}"


def _load_training_set() -> tuple[np.ndarray, np.ndarray]:
    return datasets.wave(20)


def _load_test_set() -> tuple[np.ndarray, np.ndarray]:
    return datasets.wave(200, seed=1)


def _draw_training_and_test_sets(ax: Axes) -> None:
    set_up_wave_axes(ax)
    plotting.held_out(ax, *_load_test_set(), markersize=3.5)
    plotting.data(ax, *_load_training_set(), zorder=4)


def polynomial_degree() -> Explorer:
    """Vary a polynomial's degree, and see its fit, its training and held-out MSE, and ‖w‖."""
    x, y = _load_training_set()
    x_test, y_test = _load_test_set()
    curves, train_mses, test_mses, weight_norms = [], [], [], []
    for degree in range(MAX_DEGREE + 1):
        Phi = basis.polynomial(x, degree)
        w = solvers.least_squares(Phi, y)
        curves.append(basis.polynomial(GRID, degree) @ w)
        train_mses.append(float(solvers.mse(Phi, y, w)))
        test_mses.append(float(solvers.mse(basis.polynomial(x_test, degree), y_test, w)))
        weight_norms.append(float(np.linalg.norm(w)))

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        fit_ax, error_ax, norm_ax = axes
        _draw_training_and_test_sets(fit_ax)
        plotting.draw_note(fit_ax, "● 20 training points\n◇ 200 held out", "lower left")
        error_ax.set(ylabel="MSE", yscale="log", ylim=(5e-4, 1e3))
        error_ax.set_yticks([0.001, 0.1, 10, 1000], ["0.001", "0.1", "10", "1,000"])
        norm_ax.set(xlabel="degree", ylabel="‖w‖", yscale="log", ylim=(0.005, 1e12))
        norm_ax.set_yticks([1, 1e6, 1e12], ["1", "10⁶", "10¹²"])
        for ax in error_ax, norm_ax:
            ax.set(xlim=(-0.5, MAX_DEGREE + 0.5), xticks=range(0, MAX_DEGREE + 1, 3))
            ax.minorticks_off()

    def draw_frame(axes: Sequence[Axes], degree: int) -> None:
        fit_ax, error_ax, norm_ax = axes
        plotting.fit(fit_ax, GRID, curves[degree])
        # Each series stops at `degree`, and has a marker only there.
        stop = degree + 1
        style = {"linestyle": "-", "markevery": [degree]}
        plotting.data(error_ax, range(stop), train_mses[:stop], **style)
        plotting.held_out(error_ax, range(stop), test_mses[:stop], markeredgewidth=2, **style)
        plotting.fit(norm_ax, range(stop), weight_norms[:stop], marker="s", **style)
        error_ax.set_title(
            f"● training {_format_two_digits(train_mses[degree])}, "
            f"◇ held out {_format_two_digits(test_mses[degree])}"
        )
        norm_ax.set_title(f"size of the weights {_format_two_digits(weight_norms[degree])}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels="AB;AB;AB;AC;AC",
        figsize=(9.6, 4.3),
        degree=Slider(0, MAX_DEGREE, value=1),
        alt="As the degree rises, the curve bends toward every training point and the training "
        "error falls. The held-out error falls, then climbs, and the weights grow enormous.",
    )


def fresh_samples() -> Explorer:
    """Refit a polynomial to 12 samples, and split its expected MSE into noise, bias², variance."""
    n = 20
    x = np.linspace(0, 1, n)
    samples = np.column_stack([datasets.even_wave(n, NOISE_STD, seed)[1] for seed in range(12)])
    degrees = range(1, 15)
    true_curve = datasets.true_wave(GRID)
    # The fitted curve is linear in y: it is S @ y, where S is the smoother matrix. So its mean and
    # its variance over all possible samples have closed forms.
    smoothers = {
        d: basis.polynomial(GRID, d) @ solvers.least_squares(basis.polynomial(x, d), np.eye(n))
        for d in degrees
    }
    mean_curves = {d: S @ datasets.true_wave(x) for d, S in smoothers.items()}
    noise = NOISE_STD**2
    bias_squared = np.array([np.mean((mean_curves[d] - true_curve) ** 2) for d in degrees])
    variance = np.array([noise * np.mean(np.sum(smoothers[d] ** 2, axis=1)) for d in degrees])
    expected_mse = noise + bias_squared + variance

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        fit_ax, error_ax = axes
        set_up_wave_axes(fit_ax)
        plotting.truth(fit_ax, GRID, true_curve, zorder=4)
        plotting.draw_note(
            fit_ax, "thin: 12 fits\nthick: the average fit\ndashed: the truth", "lower left"
        )
        error_ax.bar(degrees, noise, color="#CCCCCC", label="noise")
        error_ax.bar(
            degrees, bias_squared, bottom=noise, color=plotting.FIT, hatch="//", label="bias²"
        )
        error_ax.bar(
            degrees, variance, bottom=noise + bias_squared, color=plotting.BASIS, label="variance"
        )
        error_ax.set(xlabel="degree", ylabel="expected MSE on new points", xticks=degrees[::2])
        error_ax.set(xlim=(0.3, 14.7), ylim=(0, 1.15 * expected_mse.max()))
        error_ax.legend(loc="upper center", reverse=True)

    def draw_frame(axes: Sequence[Axes], degree: int) -> None:
        fit_ax, error_ax = axes
        index = degrees.index(degree)
        plotting.curves(fit_ax, GRID[::2], smoothers[degree][::2] @ samples)
        plotting.fit(fit_ax, GRID, mean_curves[degree])
        fit_ax.set_title(f"Degree {degree}, refitted on fresh samples")
        error_ax.plot(
            degree, expected_mse[index], marker=CARETDOWN, markersize=12, color=plotting.INK
        )
        error_ax.set_title(f"bias² {bias_squared[index]:.3f}, variance {variance[index]:.3f}")

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        degree=Slider(1, 14, value=1),
        alt="Lines fitted to fresh samples agree with each other and all miss the true wave. "
        "Curves of high degree are right on average, but each one strays in its own way.",
    )


def more_data() -> Explorer:
    """Vary the sample size for a line that underfits and a polynomial that overfits."""
    x, y = datasets.wave(500, seed=3)
    order = np.random.default_rng(0).permutation(len(x))  # `wave` sorts its points by x.
    x, y = x[order], y[order]
    x_test, y_test = datasets.wave(2000, seed=4)
    degrees = (1, 12)

    def draw_backdrop(axes: Sequence[Axes]) -> None:
        for ax, degree in zip(axes, degrees, strict=True):
            set_up_wave_axes(ax)
            plotting.truth(ax, GRID, datasets.true_wave(GRID))
            plotting.draw_note(ax, f"degree {degree}", "lower left")

    def draw_frame(axes: Sequence[Axes], n: int) -> None:
        for ax, degree in zip(axes, degrees, strict=True):
            Phi = basis.polynomial(x[:n], degree)
            w = solvers.least_squares(Phi, y[:n])
            # Very short segments with round caps render as dots, in far less SVG than markers.
            style = {"linewidth": 6 if n <= 60 else 3.5, "solid_capstyle": "round", "snap": False}
            plotting.draw_segments(
                ax, x[:n], y[:n], x[:n] + 1e-4, y[:n], color=plotting.DATA, **style
            )
            plotting.fit(ax, GRID, basis.polynomial(GRID, degree) @ w)
            test_mse = solvers.mse(basis.polynomial(x_test, degree), y_test, w)
            ax.set_title(_format_errors(solvers.mse(Phi, y[:n], w), test_mse))

    return explore(
        draw_frame,
        draw_backdrop,
        panels=2,
        n=Slider.over([20, 25, 30, 40, 50, 70, 100, 150, 200, 300], value=20, label="points"),
        alt="With few points, a line misses the wave and a curve of degree 12 swings wildly. With "
        "hundreds, the curve settles on the wave, and the line misses it as badly as ever.",
    )


def ridge_taming() -> Explorer:
    """Vary the ridge penalty on a polynomial of degree 15."""
    x, y = _load_training_set()
    x_test, y_test = _load_test_set()

    def compute_powers(x_new: np.ndarray) -> np.ndarray:
        return basis.polynomial((x_new - x.mean()) / x.std(), MAX_DEGREE, intercept=False)

    def build_design_matrix(x_new: np.ndarray) -> np.ndarray:
        """Standardise each power with its training mean and standard deviation."""
        X = compute_powers(x)
        return basis.with_intercept((compute_powers(x_new) - X.mean(axis=0)) / X.std(axis=0))

    Phi, Phi_test, Phi_grid = map(build_design_matrix, (x, x_test, GRID))

    def draw_frame(ax: Axes, penalty: float) -> None:
        w = solvers.ridge(Phi, y, penalty)
        plotting.fit(ax, GRID, Phi_grid @ w)
        errors = _format_errors(solvers.mse(Phi, y, w), solvers.mse(Phi_test, y_test, w))
        ax.set_title(f"{errors}; ‖w‖ {_format_two_digits(float(np.linalg.norm(w[1:])))}")

    return explore(
        draw_frame,
        _draw_training_and_test_sets,
        penalty=LogSlider(1e-10, 1e3, 27, value=1e-10, label="penalty λ", format="{:.3g}"),
        alt="With almost no penalty, a curve of degree 15 swings between the points. A moderate "
        "penalty smooths it, and a heavy one flattens it toward the mean.",
    )
