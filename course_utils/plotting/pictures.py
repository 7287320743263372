"""Creates matplotlib figures without pyplot, and displays them with alt text."""

import io
import sys
from collections.abc import Sequence
from typing import Any, Literal, cast, overload

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
lazy from IPython.display import display

type PanelLayout = int | tuple[int, int] | str
# A NumPy array at run time. Annotated as one, its elements would not have the type Axes.
type AxesArray = Sequence[Axes]

PIXELS_PER_INCH = 100
_DEVICE_PIXEL_RATIO = 1.5  # For projectors and high-density screens.


@overload
def axes(  # type: ignore[overload-overlap]
    panels: Literal[1] = 1, figsize: tuple[float, float] | None = None, **subplot_options: Any
) -> Axes: ...
@overload
def axes(
    panels: PanelLayout, figsize: tuple[float, float] | None = None, **subplot_options: Any
) -> AxesArray: ...
def axes(
    panels: PanelLayout = 1, figsize: tuple[float, float] | None = None, **subplot_options: Any
) -> Axes | AxesArray:
    """Create a figure. Return its Axes if there is one panel, or else a 1D array of them.

    Parameters
    ----------
    panels : a number of columns, (rows, columns), or a mosaic such as "AB;AC". The array is in
        row-major order, or in alphabetical order for a mosaic.
    figsize : (width, height) in inches. The default depends on `panels`.
    **subplot_options : passed to `Figure.subplots` or `Figure.subplot_mosaic`

    >>> left, right = axes(2, sharey=True)
    """
    if figsize is None and panels != 1:
        is_one_row = isinstance(panels, int) or (isinstance(panels, tuple) and panels[0] == 1)
        figsize = (9.6, 3.9 if is_one_row else 5.2)
    figure = Figure(figsize=figsize, layout="constrained")
    FigureCanvasAgg(figure)
    if isinstance(panels, str):
        axes_by_name = figure.subplot_mosaic(panels, **subplot_options)
        subplots = np.array([axes_by_name[name] for name in sorted(axes_by_name)])
    else:
        shape = (1, panels) if isinstance(panels, int) else panels
        subplots = figure.subplots(*shape, squeeze=False, **subplot_options).ravel()
    return subplots[0] if len(subplots) == 1 else cast(AxesArray, subplots)


def get_figure(ax: Axes | AxesArray) -> Figure:
    """Return the figure that contains `ax`, which is one Axes or several."""
    return np.asarray(ax).flat[0].figure


def show(ax: Axes | AxesArray, alt: str) -> None:
    """Display the figure that contains `ax` (one Axes or several), with the alt text `alt`."""
    figure = get_figure(ax)
    display(Picture(figure, alt))
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # pyplot displays its open figures again when the cell ends.


class Picture:
    """A matplotlib figure with its alt text. IPython displays it as a PNG."""

    def __init__(self, figure: Figure, alt: str) -> None:
        self.figure = figure
        self.alt = " ".join(alt.split())

    def __repr__(self) -> str:
        return f"<Picture: {self.alt}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        png = io.BytesIO()
        dpi = _DEVICE_PIXEL_RATIO * PIXELS_PER_INCH
        self.figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 2})
        width = round(self.figure.get_figwidth() * PIXELS_PER_INCH)
        return png.getvalue(), {"alt": self.alt, "width": width}
