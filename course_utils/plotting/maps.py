"""Draws values on a map, as a scatter plot or as the mean in each cell of a grid.

In an explorer's `draw`, prefer the grid: each frame is then one small image.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_utils.plotting.style import DATA

# The midpoint is grey, so that zero is distinct from the white of an empty cell.
_DIVERGING_COLORMAP = LinearSegmentedColormap.from_list(
    "diverging", ["#053061", "#4393c3", "#e4e4e4", "#d6604d", "#67001f"]
)


def set_up_map_axes(ax: Axes, longitude: ArrayLike, latitude: ArrayLike) -> None:
    """Fit the limits to these coordinates, with one scale in kilometres on both axes."""
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.set(xlabel="longitude (°)", ylabel="latitude (°)")
    ax.set(xlim=_compute_padded_limits(longitude), ylim=_compute_padded_limits(latitude))
    ax.set_aspect(1 / np.cos(np.radians(np.mean(ax.get_ylim()))))


def map_points(
    ax: Axes,
    longitude: ArrayLike,
    latitude: ArrayLike,
    values: ArrayLike | None = None,
    *,
    limits: tuple[float, float] | None = None,
    label: str | None = None,
    **style: Any,
) -> PathCollection:
    """Draw a dot at each location, coloured by its value.

    Parameters
    ----------
    longitude, latitude : shape (n,), in degrees
    values : shape (n,). None draws every dot in the data colour.
    limits : the values at the ends of the colour scale. (−a, a) selects a blue-to-red scale.
    label : adds a colour bar with this label
    **style : passed to `Axes.scatter`
    """
    x, y = np.asarray(longitude, dtype=float), np.asarray(latitude, dtype=float)
    if ax.get_autoscalex_on():
        set_up_map_axes(ax, x, y)
    style = {"s": 4 if len(x) > 1500 else 20, "linewidths": 0, "rasterized": True} | style
    if values is None:
        style.setdefault("color", DATA)
        return ax.scatter(x, y, **style)
    low, high = limits or (None, None)
    style = {"cmap": _select_colormap(limits), "vmin": low, "vmax": high} | style
    # Shuffle, so that the row order does not determine which colour is on top.
    order = np.random.default_rng(0).permutation(len(x))
    dots = ax.scatter(x[order], y[order], c=np.asarray(values, dtype=float)[order], **style)
    if label:
        draw_map_key(ax, limits or dots.get_clim(), label)
    return dots


def map_squares(
    ax: Axes,
    longitude: ArrayLike,
    latitude: ArrayLike,
    values: ArrayLike,
    *,
    limits: tuple[float, float] | None = None,
    label: str | None = None,
    across: int = 60,
) -> AxesImage:
    """Draw the mean of `values` in each cell of a square grid. Empty cells are transparent.

    In an explorer, call `set_up_map_axes` and `draw_map_key` in the backdrop, and pass `limits`
    but no `label`.

    Parameters
    ----------
    longitude, latitude, values, limits, label : as in `map_points`
    across : the number of columns in the grid
    """
    x, y = np.asarray(longitude, dtype=float), np.asarray(latitude, dtype=float)
    if ax.get_autoscalex_on():
        set_up_map_axes(ax, x, y)
    (west, east), (south, north) = ax.get_xlim(), ax.get_ylim()
    row_count = max(1, round(across * float(ax.get_aspect()) * (north - south) / (east - west)))
    is_inside = (west <= x) & (x < east) & (south <= y) & (y < north)
    columns = ((x[is_inside] - west) * (across / (east - west))).astype(int)
    rows = ((y[is_inside] - south) * (row_count / (north - south))).astype(int)
    cells = rows * across + columns
    counts = np.bincount(cells, minlength=row_count * across)
    sums = np.bincount(cells, np.asarray(values, dtype=float)[is_inside], len(counts))
    means = np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)

    # `imshow` would set the limits, which forces an explorer to render the whole figure.
    image = AxesImage(
        ax,
        cmap=_select_colormap(limits),
        interpolation="none",
        origin="lower",
        extent=(west, east, south, north),
    )
    image.set_data(means.reshape(row_count, across))
    image.set_clim(*(limits or (np.nanmin(means), np.nanmax(means))))
    ax.add_image(image)
    if label:
        draw_map_key(ax, image.get_clim(), label)
    return image


def draw_map_key(ax: Axes, limits: tuple[float, float], label: str) -> None:
    """Draw a colour bar beside the map, for marks drawn with the same `limits`."""
    scale = ScalarMappable(Normalize(*limits), _select_colormap(limits))
    ax.figure.colorbar(scale, cax=ax.inset_axes((1.04, 0, 0.045, 1)), label=label)


def _select_colormap(limits: tuple[float, float] | None) -> Colormap | str:
    is_symmetric = limits is not None and limits[0] == -limits[1]
    return _DIVERGING_COLORMAP if is_symmetric else "cividis"


def _compute_padded_limits(degrees: ArrayLike) -> tuple[float, float]:
    values = np.asarray(degrees, dtype=float)
    margin = 0.03 * np.ptp(values) or 0.01
    return values.min() - margin, values.max() + margin
