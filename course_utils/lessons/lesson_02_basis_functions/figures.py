"""The figures of lesson 02: basis functions and their weighted sums."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_utils import basis, plotting


def co2_axes(ax: Axes) -> None:
    """Set the labels and limits of `ax` for the whole Mauna Loa CO₂ record."""
    ax.set(xlabel="year", ylabel="CO₂ (ppm)", xlim=(1957, 2003), ylim=(305, 380))


def matrix_times_weights(
    panels: Sequence[Axes], Phi: ArrayLike, w: ArrayLike, names: list[str]
) -> None:
    """Draw the steps of the product Φw as heat maps with their values.

    Parameters
    ----------
    panels : three Axes
        For Φ, its columns times their weights, and the row sums ŷ.
    Phi, w : arrays of shape (n, p) and (p,)
    names : list of p str
        The column headings of Φ.
    """
    Phi, w = np.asarray(Phi), np.asarray(w)
    weight_headings = [f"× {plotting.format_number(weight, 'g')}" for weight in w]
    tables = {
        "Φ: a row per point": (Phi, names),
        "each column × its weight": (Phi * w, weight_headings),
        "their sum": ((Phi @ w)[:, None], ["ŷ"]),
    }
    # A colour scale wider than the values keeps every cell pale enough for its text.
    colour_limit = 2.4 * max(np.abs(table).max() for table, _ in tables.values())
    for ax, (title, (table, headings)) in zip(panels, tables.items(), strict=True):
        ax.imshow(table, cmap="PuOr", vmin=-colour_limit, vmax=colour_limit, aspect="auto")
        for (row, column), value in np.ndenumerate(table):
            text = plotting.format_number(value, "g")
            plotting.label(ax, column, row, text, ha="center", fontsize=14)
        ax.set_xticks(range(len(headings)), headings, fontsize=14)
        ax.set(title=title, yticks=[])
        ax.spines[:].set_visible(False)


def three_weighted_bumps(ax: Axes) -> None:
    """Draw a quiz figure: the sum of RBFs centred at 1, 3 and 5, with weights 1, −2 and 0."""
    x = np.linspace(0, 6, 200)
    ax.set(xlabel="x", ylabel="ŷ", xlim=(0, 6), ylim=(-2.5, 2.5))
    ax.grid(color="#DDDDDD")
    ax.axhline(0, color=plotting.INK, linewidth=0.8)
    plotting.fit(ax, x, basis.rbf(x, [1, 3, 5], 0.45, intercept=False) @ [1, -2, 0])


def trend_and_seasons(
    panels: Sequence[Axes],
    year: np.ndarray,
    co2: np.ndarray,
    trend: np.ndarray,
    seasons: np.ndarray,
) -> None:
    """Draw a fit to the CO₂ record, and its seasonal component against the time of year.

    Parameters
    ----------
    panels : two Axes
        For the whole fit and the seasonal component.
    year, co2 : arrays of shape (n,)
        The decimal year and the concentration (ppm) of each measurement.
    trend, seasons : arrays of shape (n,)
        The two components, whose sum is the fitted values.
    """
    fit_ax, season_ax = panels[0], panels[1]
    co2_axes(fit_ax)
    plotting.data(fit_ax, year, co2, markersize=3, alpha=0.5)
    plotting.fit(fit_ax, year, trend + seasons, linewidth=1)
    fit_ax.set_title("Trend + seasons")

    phase = year % 1
    order = np.argsort(phase)
    plotting.data(season_ax, phase, co2 - trend)
    plotting.fit(season_ax, phase[order], seasons[order])
    season_ax.set(title="The seasons alone", ylabel="CO₂ above the trend (ppm)", xlim=(0, 1))
    season_ax.set_xticks([0, 0.25, 0.5, 0.75], ["1 Jan", "1 Apr", "1 Jul", "1 Oct"])
