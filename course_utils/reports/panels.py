"""Draws the diagnostic plots. Column names go in captions, so they are never parsed as maths."""

import base64
import io
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from course_utils import plotting
from course_utils.plotting.pictures import get_figure
from course_utils.reports.analysis import Analysis

PANEL_WIDTH, PANEL_HEIGHT = 4.6, 3.3  # inches


class Panel(NamedTuple):
    title: str
    caption: str
    draw_marks: Callable[[Axes], None]

    def draw_panel(self, ax: Axes) -> None:
        self.draw_marks(ax)
        ax.locator_params(nbins=5)
        for axis in ax.xaxis, ax.yaxis:
            if 1e4 < max(map(abs, axis.get_view_interval())) < 1e12:
                axis.set_major_formatter(EngFormatter(sep=""))

    def encode_png(self) -> str:
        """Return this panel alone as a Base64 PNG, so that panels can stack on a phone."""
        ax, png = plotting.axes(figsize=(PANEL_WIDTH, PANEL_HEIGHT)), io.BytesIO()
        self.draw_panel(ax)
        get_figure(ax).savefig(png, format="png", dpi=130, pil_kwargs={"compress_level": 3})
        return base64.b64encode(png.getvalue()).decode()


def choose_panels(analysis: Analysis) -> list[Panel]:
    fit = analysis.fit
    panels = [
        Panel(
            "Actual against predicted",
            f"Here y is {analysis.design.target.name}. Hope for points near the diagonal.",
            partial(plotting.draw_actual_against_predicted, y=fit.y, y_hat=fit.fitted),
        ),
        Panel(
            "Residuals against predictions",
            "Hope for a level band, with no bend and no fan.",
            partial(plotting.residuals_against_fitted, fitted=fit.fitted, residuals=fit.residuals),
        ),
        Panel(
            "Residuals against a normal curve",
            "Hope for a straight line. Heavy tails peel away at the ends.",
            partial(plotting.qq_plot, residuals=fit.residuals),
        ),
        Panel(
            "Residuals in the order of the rows",
            "The rows are ordered by the target, so a trend here is no fault."
            if analysis.is_sorted_by_target
            else "Hope for no pattern. Long runs mean that neighbours are alike.",
            partial(plotting.residuals_in_order, residuals=fit.residuals),
        ),
    ]
    return panels[:1] if analysis.is_exact else panels  # Its residuals are only rounding error.


def show_panels(panels: list[Panel]) -> None:
    """Display the panels as one picture in a notebook."""
    side = 2 if len(panels) > 1 else 1
    axes = plotting.axes((side, side), figsize=(side * PANEL_WIDTH, side * PANEL_HEIGHT))
    for ax, panel in zip(get_figure(axes).axes, panels, strict=True):
        panel.draw_panel(ax)
        ax.set_title(panel.title)
    plotting.show(axes, f"Diagnostic plots: {'; '.join(panel.title.lower() for panel in panels)}.")
