"""Runs in a lesson's kernel: exports its feedback, exercises and widgets as structured data."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict

lazy from IPython import get_ipython
lazy from IPython.display import display
lazy from ipywidgets import Box, Widget, widget_serialization

from course_utils.practice import cards
from course_utils.practice.catalogue import find_exercise
from course_utils.practice.checker import Feedback
from course_utils.progress_files import NOT_ATTEMPTED
lazy from course_utils.practice.quiz_widget import Quiz
lazy from course_utils.widgets import Explorer
lazy from regression_course.publish.site.prerender import FrameError, prerender_explorers


class FeedbackMetadata(TypedDict):
    exercise_name: str
    is_blank_starter: bool


class ExerciseHelp(TypedDict):
    hints: list[str]
    solution_source: str
    explanation: str


class WidgetData(TypedDict):
    kind: str  # "explorer", "quiz", "unsupported" or "error"
    data: Any


class PageData(TypedDict):
    exercises: dict[str, ExerciseHelp]  # by name
    widgets: dict[str, list[WidgetData]]  # by model ID; a container has one entry for each leaf


def register_feedback_formatter() -> None:
    """Make each `Feedback` display without its hint prompt, and with `FeedbackMetadata`."""
    get_ipython().display_formatter.formatters["text/html"].for_type(Feedback, _format_feedback)


def _format_feedback(feedback: Feedback) -> tuple[str, dict[str, FeedbackMetadata]]:
    blocks = [block for block in feedback.blocks if not isinstance(block, cards.HintPrompt)]
    has_hint_prompt = len(blocks) < len(feedback.blocks)
    metadata: FeedbackMetadata = {
        "exercise_name": feedback.exercise_name,
        "is_blank_starter": feedback.status == NOT_ATTEMPTED and not has_hint_prompt,
    }
    card = cards.Card(feedback.heading, *blocks, colour=feedback.colour)
    return card._repr_html_(), {"feedback": metadata}


def display_page_data(exercise_names: Sequence[str], model_ids: Sequence[str]) -> None:
    """Display the `PageData` of the named exercises and widgets, as JSON."""
    page_data: PageData = {
        "exercises": _export_exercises(exercise_names),
        "widgets": _export_widgets(model_ids),
    }
    display({"application/json": page_data}, raw=True)


def _export_exercises(names: Iterable[str]) -> dict[str, ExerciseHelp]:
    exercises: dict[str, ExerciseHelp] = {}
    for name in names:
        try:
            exercise = find_exercise(name)
        except ValueError:  # the lesson has its own function called `check`
            continue
        exercises[name] = {
            "hints": list(exercise.hints),
            "solution_source": exercise.source,
            "explanation": exercise.reasoning,
        }
    return exercises


def _export_widgets(model_ids: Iterable[str]) -> dict[str, list[WidgetData]]:
    """Export each widget's leaves. If a frame fails, export only the error."""
    leaves = {}
    for model_id in model_ids:
        widget = widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
        leaves[model_id] = list(_find_leaf_widgets(widget))
    explorers = [
        leaf for widgets in leaves.values() for leaf in widgets if isinstance(leaf, Explorer)
    ]
    try:
        prerendered = prerender_explorers(dict.fromkeys(explorers)) if explorers else {}
    except FrameError as error:
        return {
            model_id: [{"kind": "error", "data": str(error)}] if error.explorer in widgets else []
            for model_id, widgets in leaves.items()
        }

    def export_leaf(widget: Widget) -> WidgetData:
        if isinstance(widget, Explorer):
            return {"kind": "explorer", "data": prerendered[widget]}
        if isinstance(widget, Quiz):
            return {"kind": "quiz", "data": widget.questions}
        return {"kind": "unsupported", "data": None}

    return {model_id: list(map(export_leaf, widgets)) for model_id, widgets in leaves.items()}


def _find_leaf_widgets(widget: Widget) -> Iterator[Widget]:
    if isinstance(widget, Box):
        for child in widget.children:
            yield from _find_leaf_widgets(child)
    else:
        yield widget
