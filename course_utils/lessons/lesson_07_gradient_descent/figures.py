"""The figures of lesson 07: contours of the cost, and paths of gradient descent."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_utils import plotting, solvers


def cost_contours(ax: Axes, Phi: np.ndarray, y: np.ndarray, rises: ArrayLike) -> None:
    """Draw contours of the cost J over two weights, and a cross at its minimum.

    Parameters
    ----------
    Phi : array of shape (n, 2)
    y : array of shape (n,)
    rises : array-like of shape (k,)
        The level of each contour, as J − min J.
    """
    w_best = solvers.least_squares(Phi, y)
    # J(w_best + d) = J(w_best) + ‖Φd‖² / n, so each contour is an ellipse.
    eigenvalues, eigenvectors = np.linalg.eigh(Phi.T @ Phi / len(y))
    angles = np.append(np.linspace(0, 2 * np.pi, 73), np.nan)  # NaN separates the contours
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle / np.sqrt(eigenvalues) @ eigenvectors.T
    contours = w_best + np.multiply.outer(np.sqrt(np.asarray(rises)), ellipse).reshape(-1, 2)
    ax.plot(*contours.T, color=plotting.MUTED, linewidth=0.8, alpha=0.7, zorder=1)
    ax.plot(*w_best, "P", color=plotting.INK, markersize=10, zorder=2)


def cost_map(ax: Axes, Phi: np.ndarray, y: np.ndarray) -> None:
    """Draw the cost's contours on equally scaled axes, so that angles are not distorted.

    Parameters
    ----------
    Phi, y : arrays of shapes (n, 2) and (n,)
        From `datasets.penguins_in_kg`, for which the limits and labels are chosen.
    """
    ax.set(xlim=(-1, 7), ylim=(-3.5, 4.5), box_aspect=1)
    ax.set(xlabel="w₀ (kg)", ylabel="w₁ (kg per cm)")
    cost_contours(ax, Phi, y, [0.25, 1, 3, 7, 14, 25, 40, 60])


def descent_path(ax: Axes, path: ArrayLike, **style: Any) -> Line2D:
    """Draw a descent as red dots joined by a line.

    Parameters
    ----------
    path : array-like of shape (steps + 1, 2)
        The starting weights, then the weights after each step.
    **style
        Passed to `Axes.plot`.
    """
    default_style = {"marker": "o", "markersize": 5, "markeredgewidth": 0, "linewidth": 1.5}
    w0, w1 = np.asarray(path).T
    return plotting.fit(ax, w0, w1, **(default_style | style))


def draw_step_arrow(ax: Axes, start: np.ndarray, end: np.ndarray) -> None:
    """Draw an arrow from the weights `start` to the weights `end`, each of shape (2,)."""
    style = {"arrowstyle": "-|>", "color": plotting.INK, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(end), tuple(start), arrowprops=style, zorder=4, annotation_clip=False)


def four_directions(ax: Axes) -> None:
    """Draw four labelled arrows from one point on elongated contours, for the quiz."""
    Phi, y, w = np.diag([1.0, 2.5]), np.zeros(2), np.array([-3.0, 0.9])
    ax.set(xlim=(-5.5, 2), ylim=(-2, 3.2), aspect="equal", xticks=[], yticks=[])
    ax.set(xlabel="w₀", ylabel="w₁")
    cost_contours(ax, Phi, y, solvers.mse(Phi, y, w) * np.array([0.1, 0.4, 1, 2]))
    gradient = solvers.gradient(Phi, y, w)
    tangent = np.array([-gradient[1], gradient[0]])
    label_box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for letter, direction in {"A": gradient, "B": -w, "C": -gradient, "D": tangent}.items():
        unit_vector = direction / np.linalg.norm(direction)
        draw_step_arrow(ax, w, w + 1.4 * unit_vector)
        label_x, label_y = w + 1.75 * unit_vector
        plotting.label(ax, label_x, label_y, letter, ha="center", weight="bold", bbox=label_box)
    descent_path(ax, [w], markersize=10, zorder=5)
