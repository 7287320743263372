"""Figures for lesson 12: exploratory plots, the map of King County and a quiz picture."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
lazy import pandas as pd

from course_utils import plotting

# The (longitude, latitude) of each city, and of its label.
CITY_AND_LABEL_POSITIONS = {
    "Seattle": ((-122.33, 47.61), (-122.52, 47.62)),
    "Bellevue": ((-122.20, 47.61), (-121.82, 47.72)),
    "Auburn": ((-122.23, 47.31), (-121.84, 47.25)),
}


def correlation_heat_map(ax: Axes, table: pd.DataFrame) -> None:
    """Draw the correlation matrix of `table`'s columns: red is positive, and blue negative."""
    correlations, names = table.corr().to_numpy(), list(table.columns)
    ax.imshow(correlations, aspect="auto", cmap="RdBu_r", vmin=-1, vmax=1)
    ax.set_xticks(range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(names)), names)
    ax.tick_params(length=0, labelsize=10)
    ax.spines[:].set_visible(False)
    for (row, column), r in np.ndenumerate(correlations):
        text, colour = plotting.format_number(r), "white" if abs(r) > 0.5 else plotting.INK
        plotting.label(ax, column, row, text, colour, ha="center", fontsize=9, in_layout=False)


def pair_plot(panels: Sequence[Axes], table: pd.DataFrame) -> None:
    """Draw each column against each other, with histograms on the diagonal.

    Parameters
    ----------
    panels : k × k Axes
        A grid, or a flat sequence in row-major order.
    table : DataFrame of k numeric columns
    """
    names = list(table.columns)
    for (row, column), ax in np.ndenumerate(np.array(panels).reshape(len(names), len(names))):
        x, y = table[names[column]], table[names[row]]
        if row == column:
            counts, edges = np.histogram(x, bins=min(40, x.nunique()))
            heights = np.append(counts, 0)
            ax.fill_between(edges, heights, step="post", color=plotting.DATA, linewidth=0)
        else:
            plotting.data(ax, x, y, markersize=2.5, alpha=0.35)
        ax.set(xlabel=names[column], ylabel=names[row], xticks=[], yticks=[])
        ax.label_outer()


def county_axes(ax: Axes) -> None:
    """Set up a map of western King County, where nearly all the sales are, and label its cities."""
    plotting.set_up_map_axes(ax, [-122.7, -121.56], [47.16, 47.78])
    for name, (city_position, label_position) in CITY_AND_LABEL_POSITIONS.items():
        alignment = "right" if label_position[0] < city_position[0] else "left"
        plotting.label(ax, *label_position, name, fontsize=10, ha=alignment)
        plotting.draw_segments(ax, *city_position, *label_position, linewidth=0.8, zorder=4)


def residuals_by_month(ax: Axes, dates: pd.Series, residuals: ArrayLike) -> None:
    """Draw each month's mean residual, with an error bar of two standard errors either way.

    Parameters
    ----------
    dates : Series of n datetimes
    residuals : array-like of shape (n,)
    """
    row_months = dates.to_numpy().astype("datetime64[M]")
    months = np.unique(row_months)
    monthly_residuals = [np.asarray(residuals)[row_months == month] for month in months]
    means = np.array([e.mean() for e in monthly_residuals])
    margins = np.array([2 * e.std() / np.sqrt(len(e)) for e in monthly_residuals])
    x = np.arange(len(months))
    ax.axhline(0, color=plotting.MUTED, linewidth=1.3, linestyle="--")
    plotting.residuals(ax, x, means + margins, means - margins)
    plotting.data(ax, x, means)
    ax.set_xticks(x[::4], [month.item().strftime("%b\n%Y") for month in months[::4]])
    ax.set(xlabel="month of sale", ylabel="mean residual")


def ranges_of_one_width(ax: Axes) -> None:
    """Draw a quiz picture: prices with multiplicative errors, and a band of constant width."""
    rng = np.random.default_rng(0)
    predicted = np.exp(rng.uniform(np.log(100), np.log(1000), 800))
    price = predicted * np.exp(rng.normal(0, 0.2, len(predicted)))
    x, margin = np.array([100, 1000]), np.quantile(abs(price - predicted), 0.9)
    ax.fill_between(x, x - margin, x + margin, color=plotting.FIT, alpha=0.15, linewidth=0)
    ax.set(xlabel="predicted price ($1000s)", ylabel="sale price ($1000s)")
    plotting.draw_actual_against_predicted(ax, price, predicted)
    ax.set(xlim=(50, 1050), ylim=(0, None))
