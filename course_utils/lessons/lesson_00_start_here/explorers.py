"""The explorer of lesson 00."""

import numpy as np
from matplotlib.axes import Axes

from course_utils import basis, datasets, plotting, solvers
from course_utils.lessons.common.figures import penguin_axes
from course_utils.widgets import Explorer, Points, explore


def drag_a_line() -> Explorer:
    """Drag two points that define a line, and compare its RMSE with the least-squares line's."""
    penguins = datasets.weighed_penguins()
    x, y = penguins["flipper_length_mm"].to_numpy(), penguins["body_mass_g"].to_numpy()
    Phi = basis.with_intercept(x)
    best_rmse = np.sqrt(solvers.mse(Phi, y, solvers.least_squares(Phi, y)))

    def draw_backdrop(ax: Axes) -> None:
        penguin_axes(ax)
        plotting.data(ax, x, y)

    def draw_frame(ax: Axes, ends: np.ndarray) -> None:
        plotting.fit(ax, *ends.T, linestyle="none", marker="o", markersize=9, clip_on=False)
        (x0, y0), (x1, y1) = ends
        if abs(x1 - x0) < 1:
            ax.set_title("An upright line predicts nothing: move the rings apart")
            return
        w1 = (y1 - y0) / (x1 - x0)
        w0 = y0 - w1 * x0
        plotting.residuals(ax, x, y, w0 + w1 * x, linewidth=0.5)
        plotting.line(ax, w0, w1)
        rmse = np.sqrt(solvers.mse(Phi, y, [w0, w1]))
        ax.set_title(f"Typical miss: {rmse:,.0f} g. The best line manages {best_rmse:,.0f} g.")

    return explore(
        draw_frame,
        draw_backdrop,
        ends=Points([(177, 5000), (226, 3900)], label="end of the line"),
        alt="Penguins with longer flippers are heavier. A line that slopes the wrong way misses "
        "most of them, until you drag its ends into the cloud.",
    )
