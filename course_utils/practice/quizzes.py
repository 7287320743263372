"""`quiz`, and the JSON data from which a browser renders one."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from course_utils.formatting import format_suggestion
from course_utils.practice.cards import Card, Image, render_image
from course_utils.practice.loader import (
    describe_misnamed_files,
    load_picture,
    normalise_lesson_id,
)
from course_utils.practice.markup import render_inline_html
from course_utils.practice.notebook_shell import display_if_discarded
from course_utils.practice.question_files import (
    Question,
    describe_missing_questions,
    find_moved_question,
    read_questions,
)
lazy from course_utils.plotting.pictures import axes
lazy from course_utils.practice.quiz_widget import Quiz

BROWSER = Path(__file__).with_name("browser")


@display_if_discarded
def quiz(lesson: str | int, *names: str) -> Quiz:
    """Ask the questions of `lesson` ("01") that are in `names`, or all of them if it is empty."""
    questions = _select_questions(lesson, names)
    data = [_serialise_question(question) for question in questions.values()]
    return Quiz(questions, data, _build_static_card(questions))


def quiz_data(lesson: str | int, *names: str) -> list[dict[str, Any]]:
    """Return what `quiz` would ask, as JSON data for `mount` in browser/quiz.js. Text is HTML."""
    questions = _select_questions(lesson, names)
    return [_serialise_question(question) for question in questions.values()]


def _select_questions(lesson: str | int, names: Sequence[str]) -> dict[str, Question]:
    lesson = normalise_lesson_id(lesson)
    questions = read_questions(lesson)
    for name in names:
        is_unknown = isinstance(name, str) and name not in questions
        if is_unknown and (moved_question := find_moved_question(lesson, name)):
            questions[name] = moved_question
    if not questions:
        raise ValueError(describe_missing_questions(lesson))
    for name in names:
        if not isinstance(name, str) or name not in questions:
            paths = dict.fromkeys(str(question.path) for question in questions.values())
            advice = format_suggestion(name, questions) or f" They are {', '.join(questions)}."
            raise ValueError(
                f"{name!r} is not among the questions in {' and '.join(paths)}.{advice}"
                f"{describe_misnamed_files()}"
            )
    return {name: questions[name] for name in names or questions}


def _serialise_question(question: Question) -> dict[str, Any]:
    return {
        "id": question.name,
        "ask": render_inline_html(question.ask),
        "picture": asdict(_render_picture(question)) if question.picture else None,
        "options": [
            {
                "text": render_inline_html(option.text),
                "right": option.right,
                "why": render_inline_html(option.why),
            }
            for option in question.options
        ],
    }


def _render_picture(question: Question) -> Image:
    # One panel sits beside the options, and several above them, so that the question fits a slide.
    figsize = (4.6, 3.2) if question.panels == 1 else (min(9.6, 3.8 * question.panels), 2.5)
    ax = axes(question.panels, figsize=figsize)
    try:
        load_picture(question.picture, question.figures_directory)(ax)
        return render_image(ax, question.alt)
    except Exception as error:
        problem = f"its picture {question.picture!r} could not be drawn: {error}"
        raise ValueError(f"{question.path}, question {question.name!r}: {problem}") from error


def _build_static_card(questions: dict[str, Question]) -> Card:
    """Return what a saved notebook shows: the questions, and no answers."""
    lines = []
    for question in questions.values():
        lines.append(question.ask)
        if question.picture:
            lines.append(f"Picture: {question.alt}")
        for letter, option in zip(ascii_uppercase, question.options, strict=False):
            lines.append(f"({letter}) {option.text}")
    return Card("Quiz: to answer, run the lesson as far as this cell", *lines)
