"""`scorecard`, which summarises the student's progress in one lesson or in the whole course."""

from collections.abc import Sequence

from course_utils.practice import progress
from course_utils.practice.cards import Block, Card, Markup, Paragraph, Table, Text
from course_utils.practice.lesson_items import Item, list_items, list_practice_lessons
from course_utils.practice.lesson_links import build_lesson_link, find_item_urls, find_notebook
from course_utils.practice.loader import normalise_lesson_id
from course_utils.practice.notebook_shell import display_if_discarded
from course_utils.practice.question_files import describe_missing_questions


@display_if_discarded
def scorecard(lesson: str | int | None = None) -> Card:
    """Summarise your checks and answers in `lesson` ("01"), or by default in the whole course."""
    card = _build_course_card() if lesson is None else _build_lesson_card(lesson)
    for problem in progress.get_store().problems.values():
        card.add_notice(f"Some progress is not saved: {problem}")
    return card


def _build_lesson_card(lesson: str | int) -> Card:
    lesson = normalise_lesson_id(lesson)
    if not (items := list_items(lesson)):
        raise ValueError(describe_missing_questions(lesson))
    urls = find_item_urls(lesson, items)
    headers = [
        ("Exercise", "Latest check: {} passed"),
        ("Question", "First answer: {} right"),
        ("Going deeper", "Counted apart: {} right"),
    ]
    tables = [
        Table(
            [
                (title, summary.format(_format_score(group))),
                *((Markup(item.label, urls.get(item, "")), item.status) for item in group),
            ]
        )
        for (title, summary), group in zip(headers, _group_items(items), strict=True)
        if group
    ]
    return Card(
        f"Scorecard for lesson {lesson}",
        *tables,
        "To hand this in, run this cell again and save the notebook. "
        "`practice.scorecard()` shows the whole course.",
    )


def _build_course_card() -> Card:
    items_by_lesson, errors = {}, []
    for lesson in list_practice_lessons():
        try:
            items_by_lesson[lesson] = list_items(lesson)
        except ValueError as error:
            errors.append(Paragraph(f"Lesson {lesson} is left out: {error}"))
    items_by_lesson = _select_assigned_lessons(items_by_lesson)

    rows: list[Sequence[Block | str]] = [
        ("Lesson", "Exercises passed", "First answers right", "Left to do", "Going deeper")
    ]
    for lesson, items in items_by_lesson.items():
        rows.append([build_lesson_link(lesson), *_format_summary(items)])
    rows.append(["All", *_format_summary([*items for items in items_by_lesson.values()])])
    next_step = _build_next_step(items_by_lesson)
    return Card("Scorecard for the course", next_step, Table(rows), *errors)


def _select_assigned_lessons(items_by_lesson: dict[str, list[Item]]) -> dict[str, list[Item]]:
    """Drop the lessons with no notebook and no progress, since a class may receive only some."""
    with_notebooks = {lesson for lesson in items_by_lesson if find_notebook(lesson)}
    return {
        lesson: items
        for lesson, items in items_by_lesson.items()
        if items
        if lesson in with_notebooks or not with_notebooks or any(item.updated for item in items)
    }


def _build_next_step(items_by_lesson: dict[str, list[Item]]) -> Block:
    """Link to the first unfinished core item, searching from the lesson last worked on."""
    lessons = list(items_by_lesson)
    update_times = [max(item.updated for item in items) for items in items_by_lesson.values()]
    start = update_times.index(max(update_times)) if lessons else 0
    for lesson in lessons[start:] + lessons[:start]:
        items = items_by_lesson[lesson]
        if unfinished := _find_unfinished_core(items):
            link, urls = build_lesson_link(lesson), find_item_urls(lesson, unfinished)
            if urls and any(item.updated for item in items):
                link = Text(link.plain_text, next(iter(urls.values())))
            return Paragraph("Go on with lesson ", link, ".")
    return Paragraph("You have passed every core exercise, and answered every core question.")


def _find_unfinished_core(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if not (item.is_finished or item.going_deeper)]


def _format_summary(items: Sequence[Item]) -> list[str]:
    exercises, questions, deeper = map(_format_score, _group_items(items))
    unfinished_count = len(_find_unfinished_core(items))
    return [exercises, questions, str(unfinished_count or "none"), deeper and f"{deeper} right"]


def _group_items(items: Sequence[Item]) -> list[list[Item]]:
    """Return the core exercises, the core questions, and the items in "Going deeper"."""
    core = [item for item in items if not item.going_deeper]
    return [
        [item for item in core if item.is_exercise],
        [item for item in core if not item.is_exercise],
        [item for item in items if item.going_deeper],
    ]


def _format_score(items: Sequence[Item]) -> str:
    return f"{sum(item.is_right for item in items)} of {len(items)}" if items else ""
