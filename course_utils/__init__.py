"""What the notebooks of the regression course import. Each part is loaded on first use."""

from course_utils.public_names import install_name_hooks
lazy from course_utils import basis, datasets, diagnostics, explorers, plots, practice, solvers
lazy from course_utils.model import ols
lazy from course_utils.reports import report
lazy from course_utils.tables import read_table
lazy from course_utils.widgets import (
    Choice,
    LogSlider,
    Play,
    Point,
    Points,
    Slider,
    Toggle,
    explore,
)

__all__ = [
    "Choice",
    "LogSlider",
    "Play",
    "Point",
    "Points",
    "Slider",
    "Toggle",
    "basis",
    "datasets",
    "diagnostics",
    "explore",
    "explorers",
    "ols",
    "plots",
    "practice",
    "read_table",
    "report",
    "solvers",
]

install_name_hooks(globals())
