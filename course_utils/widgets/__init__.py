"""`explore` and its controls, which make any matplotlib drawing interactive."""

from course_utils.widgets.controls import Choice, LogSlider, Play, Point, Points, Slider, Toggle
from course_utils.widgets.explorer import Explorer, explore

__all__ = [
    "Choice",
    "Explorer",
    "LogSlider",
    "Play",
    "Point",
    "Points",
    "Slider",
    "Toggle",
    "explore",
]
