"""Records the student's checks, hints and quiz answers."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from course_utils.practice.notebook_shell import find_notebook_directory, get_shell
from course_utils.practice.question_files import Question
from course_utils.progress_files import (
    NOT_ATTEMPTED,
    PASSED,
    ExerciseRecord,
    ProgressStore,
    QuestionRecord,
    find_course_directory,
    is_progress_enabled,
)

_get_cached_store = cache(ProgressStore)


def find_student_directory() -> Path | None:
    """Return the directory that `start` made, or else the notebook's. A script may have none."""
    directory = find_notebook_directory()
    return find_course_directory(directory) or (directory if get_shell() else None)


def get_store() -> ProgressStore:
    return _get_cached_store(find_student_directory() if is_progress_enabled() else None)


def read_exercise_record(name: str) -> ExerciseRecord:
    return get_store().read_record(ExerciseRecord, name)


def read_question_record(question: Question) -> QuestionRecord:
    """Return the record, marked by the current answer key if the option chosen still exists."""
    record = get_store().read_record(QuestionRecord, question.progress_key)
    for option in question.options:
        if record.answers[:1] == [option.text]:
            return replace(record, first_was_right=option.right)
    return record


# Each function below returns a message if the record could not be saved, and otherwise "".


def record_check(name: str, status: str) -> str:
    if status == NOT_ATTEMPTED:
        return ""
    record = read_exercise_record(name)
    has_ever_passed = record.has_ever_passed or status == PASSED
    record = replace(record, status=status, has_ever_passed=has_ever_passed)
    return get_store().write_record(name, record)


def record_hints(name: str, hint_count: int) -> str:
    record = read_exercise_record(name)
    record = replace(record, hint_count=max(record.hint_count, hint_count))
    return get_store().write_record(name, record)


def record_solution(name: str) -> str:
    return get_store().write_record(name, replace(read_exercise_record(name), solution_viewed=True))


def record_answer(question: Question, option_index: int) -> str:
    record, option = read_question_record(question), question.options[option_index]
    record = QuestionRecord(
        answers=list(dict.fromkeys([*record.answers, option.text])),
        first_was_right=record.first_was_right if record.answers else option.right,
    )
    return get_store().write_record(question.progress_key, record)
