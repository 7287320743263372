"""Finds the exercise and question files whose content an instructor has moved to another file."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from course_utils.practice.loader import find_lesson_directories
from course_utils.practice.question_files import read_directory_questions


def find_superseded_files(
    directory: Path, withdrawn_paths: Collection[Path], current_paths: Collection[Path]
) -> list[Path]:
    """Return the `withdrawn_paths` that define a name that one of `current_paths` defines too.

    Any other withdrawn file may still serve a lesson that came from another handout.
    """
    names_by_path: dict[Path, set[str]] = {}
    for lesson in find_lesson_directories(directory):
        with suppress(ValueError):
            names_by_path[lesson.exercises_path] = set(lesson.list_exercise_names())
        with suppress(ValueError):
            questions = read_directory_questions(lesson).values()
            names_by_path[lesson.questions_path] = {question.progress_key for question in questions}
    current_names = {*names_by_path.get(path, ()) for path in current_paths}
    return [path for path in withdrawn_paths if current_names & names_by_path.get(path, set())]
