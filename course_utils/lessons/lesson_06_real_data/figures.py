"""Figures for lesson 06: map labels, histograms and a quiz picture."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
lazy import pandas as pd

from course_utils import plotting


def california_cities(ax: Axes) -> None:
    """Label San Francisco and Los Angeles on a map, with leader lines from offshore."""
    plotting.label(ax, -124.5, 35.2, "San\nFrancisco", fontsize=10)
    plotting.label(ax, -124.0, 33.0, "Los Angeles", fontsize=10)
    line_starts = np.array([(-123.7, 35.8), (-119.6, 33.1)])
    cities = np.array([(-122.6, 37.6), (-118.5, 33.8)])
    plotting.draw_segments(ax, *line_starts.T, *cities.T, color=plotting.INK, linewidth=0.8)


def column_histograms(panels: Sequence[Axes], table: pd.DataFrame) -> None:
    """Draw each column's histogram over its whole range, with a triangle at its maximum.

    Parameters
    ----------
    panels : sequence of k Axes
    table : DataFrame of k numeric columns
    """
    for ax, name in zip(panels, table, strict=True):
        counts, edges = np.histogram(table[name], bins=52)
        ax.fill_between(edges, np.append(counts, 0), step="post", color=plotting.DATA, linewidth=0)
        ax.plot(edges[-1], 0, "^", color=plotting.INK, markersize=7, clip_on=False, zorder=4)
        ax.set(title=name, yticks=[], ylim=(0, None))
        ax.locator_params(axis="x", nbins=3)
        ax.spines["left"].set_visible(False)


def capped_residuals(ax: Axes) -> None:
    """Draw a quiz picture: the residuals of a synthetic target that is capped at 10."""
    rng = np.random.default_rng(0)
    x = rng.uniform(2, 11, 300)
    y = np.minimum(x + rng.normal(0, 1.3, len(x)), 10)
    y_hat = np.polyval(np.polyfit(x, y, 1), x)
    plotting.residuals_against_fitted(ax, y_hat, y - y_hat)
