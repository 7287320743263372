"""Lists a lesson's exercises and questions, each with the student's result."""

from dataclasses import dataclass
from pathlib import Path

from course_utils.formatting import format_count
from course_utils.practice import progress
from course_utils.practice.catalogue import list_exercises, list_lessons
from course_utils.practice.loader import find_instructor_root
from course_utils.practice.question_files import Question, read_questions
from course_utils.progress_files import (
    FAILED,
    PASSED,
    ExerciseRecord,
    QuestionRecord,
    get_record_path,
)


@dataclass(frozen=True)
class Item:
    """An exercise or a question. A question is finished once it is answered, even wrongly."""

    name: str
    label: str
    is_exercise: bool
    going_deeper: bool
    status: str
    is_right: bool
    is_finished: bool
    updated: str
    record_path: Path


def list_practice_lessons() -> list[str]:
    """Return the identifier of each lesson that has a directory or a file in questions/."""
    question_files = find_instructor_root().glob("questions/*.toml")
    # A name with a second dot is hidden, or is a version that `update` saved beside the student's.
    return sorted({*list_lessons(), *(p.stem for p in question_files if "." not in p.stem)})


def list_items(lesson: str) -> list[Item]:
    """Return the exercises of `lesson`, and then its questions."""
    exercises = [_build_exercise_item(*pair) for pair in list_exercises(lesson).items()]
    return [*exercises, *map(_build_question_item, read_questions(lesson).values())]


def _build_exercise_item(name: str, going_deeper: bool) -> Item:
    record = progress.read_exercise_record(name)
    parts = [record.status]
    if record.status == FAILED and record.has_ever_passed:
        parts.append("but passed earlier")
    if record.hint_count:
        parts.append(format_count(record.hint_count, "hint"))
    if record.solution_viewed:
        parts.append("solution viewed")
    return Item(
        name=name,
        label=name,
        is_exercise=True,
        going_deeper=going_deeper,
        status=", ".join(parts),
        is_right=record.status == PASSED,
        is_finished=record.status == PASSED,
        updated=record.updated,
        record_path=get_record_path(ExerciseRecord, name),
    )


def _build_question_item(question: Question) -> Item:
    record = progress.read_question_record(question)
    verdict = "right" if record.first_was_right else "wrong"
    return Item(
        name=question.name,
        label=question.topic,
        is_exercise=False,
        going_deeper=question.going_deeper,
        status=verdict if record.answers else "not answered yet",
        is_right=record.first_was_right,
        is_finished=bool(record.answers),
        updated=record.updated,
        record_path=get_record_path(QuestionRecord, question.progress_key),
    )
