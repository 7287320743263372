"""Reads back what an explorer drew, for comparison with an independent computation."""

import re

import numpy as np
from matplotlib.colors import same_color
from scipy.stats import binned_statistic_2d


def parse_numbers(text):
    """Return the numbers in `text`, which may have true minus signs and thousands separators."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text.replace("− ", "-").replace("−", "-"))
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def get_title_numbers(explorer, **setting):
    """Return the numbers in the titles of all panels, in reading order."""
    return parse_numbers(explorer.render_frame(**setting)["titles"])


def get_lines(ax, colour):
    """Return the (n, 2) coordinates of each line or set of markers that has `colour`."""
    return [line.get_xydata() for line in ax.lines if same_color(line.get_color(), colour)]


def split_at_nan(points):
    """Split a mark that is drawn as one NaN-separated line into its strokes."""
    strokes = np.split(points, np.flatnonzero(np.isnan(points).any(axis=1)) + 1)
    strokes = [stroke[~np.isnan(stroke).any(axis=1)] for stroke in strokes]
    return [stroke for stroke in strokes if len(stroke)]


def get_bar_lengths(ax):
    """Return the signed lengths of `coefficient_bars`, from the top down."""
    [polygon] = ax.patches
    return polygon.get_xy()[1::4, 0]  # each bar has four vertices


def assert_map_shows_means(ax, longitude, latitude, values, tolerance=1e-6):
    """Assert that each cell of the image on `ax` holds the mean of the `values` inside it."""
    [image] = ax.images
    actual = image.get_array().filled(np.nan)
    west, east, south, north = image.get_extent()
    expected = binned_statistic_2d(
        latitude, longitude, values, bins=actual.shape, range=[(south, north), (west, east)]
    ).statistic
    assert image.origin == "lower"
    np.testing.assert_allclose(actual, expected, atol=tolerance)
