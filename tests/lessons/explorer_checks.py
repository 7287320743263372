"""Renders an explorer across the range of each control, and lists its drawing errors."""

import itertools
import warnings

import numpy as np
from matplotlib.text import Text

from course_utils.widgets import Choice, Points


def get_test_values(explorer, control):
    """Return both ends and the middle, every option, or a panel's corners and centre."""
    if isinstance(control, Points):
        (left, right), (low, high) = explorer.render_frame()["panels"][control.panel]["limits"]
        positions = [
            (left, low),
            (right, high),
            (left, high),
            ((left + right) / 2, (low + high) / 2),
        ]
        return [[*np.atleast_2d(control.value)[:-1].tolist(), position] for position in positions]
    stops = control.get_stops()
    return stops if isinstance(control, Choice) else [stops[0], stops[len(stops) // 2], stops[-1]]


def get_test_settings(explorer):
    """Return settings that vary each control alone, then all of them at each extreme."""
    values = {name: get_test_values(explorer, c) for name, c in explorer.controls.items()}
    single_settings = [{name: value} for name in values for value in values[name]]
    combined_settings = [{name: values[name][end] for name in values} for end in (0, -1)]
    return single_settings + combined_settings if len(values) > 1 else single_settings


def find_drawing_errors(explorer):
    errors, frames_by_control = [], {name: set() for name in explorer.controls}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for setting in get_test_settings(explorer):
            frame = explorer.render_frame(**setting)
            if "error" in frame:
                errors.append(frame["error"])
                continue
            if frame["whole"]:
                errors.append(f"at {setting}, the axes or the backdrop change")
            if len(setting) == 1:
                frames_by_control[next(iter(setting))].add(frame["svg"])
            errors += [f"at {setting}, {error}" for error in _find_text_errors(explorer, setting)]
    return errors + [
        f"{name} changes nothing" for name in frames_by_control if len(frames_by_control[name]) < 2
    ]


def _find_text_errors(explorer, setting):
    with explorer.borrow_figure(**setting) as figure:
        renderer = figure.canvas.get_renderer()
        boxes = []
        for ax in figure.axes:
            for text in ax.get_children():
                if isinstance(text, Text) and text.get_visible() and text.get_text().strip():
                    text.draw(renderer)  # an annotation is positioned only when drawn
                    boxes.append((text.get_text(), Text.get_window_extent(text, renderer)))
        figure_box = figure.bbox.padded(1)
        for content, box in boxes:
            if not (figure_box.contains(*box.min) and figure_box.contains(*box.max)):
                yield f"{content!r} extends outside the figure"
        for (first, a), (second, b) in itertools.combinations(boxes, 2):
            if a.padded(-1).overlaps(b.padded(-1)):
                yield f"{first!r} overlaps {second!r}"
