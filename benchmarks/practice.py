"""Times each exercise's check, relative to the time to render one matplotlib figure.

python -m benchmarks.practice [LESSON ...]
"""

import io
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from benchmarks.timing import format_milliseconds, measure_median_times, print_table
from course_utils import practice
from course_utils.practice.cards import Image
from course_utils.practice.catalogue import exercise_names, find_exercise

MAX_TIME_RATIO = 0.1  # The target for a check that draws no picture, relative to one figure.


def render_figure() -> None:
    """Render thirty points and a line to PNG, as a notebook would."""
    figure, x = Figure(), np.arange(30)
    figure.subplots().plot(x, np.sin(x), "o", x, x / 30)
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def do_nothing(*arguments: object) -> None: ...


def render_feedback(name: str, function: Callable) -> str:
    result = practice.check(name, function)
    return repr(result) + result._repr_html_()


def measure_exercise(lesson: str, name: str) -> list[str]:
    """Return the table row for the exercise `name`."""
    exercise = find_exercise(name)
    answers = {
        "untouched": exercise.planted_bug.function if exercise.planted_bug else do_nothing,
        "right": exercise.function,
        "wrong": exercise.mistakes[-1].function,  # Every other mistake is tried before this one.
    }
    calls = {kind: partial(render_feedback, name, answer) for kind, answer in answers.items()}
    times = measure_median_times({**calls, "figure": render_figure}, seconds=0.5)
    cells = {kind: format_milliseconds(seconds) for kind, seconds in times.items()}
    if any(isinstance(block, Image) for block in practice.check(name, answers["wrong"]).blocks):
        cells["wrong"] += " (draws)"
        del answers["wrong"]
    ratio = max(times[kind] for kind in answers) / times["figure"]
    suffix = " (over)" if ratio > MAX_TIME_RATIO else ""
    return [lesson, name, *cells.values(), f"{ratio:.1%}{suffix}"]


def run_benchmark() -> None:
    names_by_lesson = exercise_names()
    lessons = sys.argv[1:] or names_by_lesson
    print_table(
        "Checking an exercise",
        ["lesson", "exercise", "untouched", "right", "wrong", "one figure", "slowest / figure"],
        (measure_exercise(lesson, name) for lesson in lessons for name in names_by_lesson[lesson]),
    )


if __name__ == "__main__":
    run_benchmark()
