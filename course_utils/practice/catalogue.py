"""Looks up exercises by name, among the course's and an instructor's."""

from course_utils.formatting import format_suggestion
from course_utils.practice.authoring import Exercise
from course_utils.practice.loader import (
    COURSE_ROOT,
    LessonDirectory,
    describe_misnamed_files,
    find_instructor_root,
    find_lesson_directories,
)


def exercise_names(lesson: str | None = None) -> dict[str, list[str]]:
    """Return the exercises' names by lesson, for one `lesson` or for all, the course's first.

    >>> exercise_names("00")
    {'00': ['predict']}
    """
    lessons = list_lessons() if lesson is None else [lesson]
    return {lesson: names for lesson in lessons if (names := list(list_exercises(lesson)))}


def list_lessons() -> list[str]:
    """Return the identifiers of the lessons that have a directory, the course's or their own."""
    roots = COURSE_ROOT, find_instructor_root()
    return sorted({found.lesson for root in roots for found in find_lesson_directories(root)})


def list_exercises(lesson: str) -> dict[str, bool]:
    """Return whether each exercise of `lesson` is in "Going deeper", by name."""
    return {
        name: is_going_deeper
        for root in (COURSE_ROOT, find_instructor_root())
        for directory in find_lesson_directories(root, lesson)
        for name, is_going_deeper in directory.list_exercises()
    }


def find_exercise(name: str) -> Exercise:
    """Return the exercise called `name`, importing only the file that defines it.

    An instructor's exercise replaces the course's if both are in the same lesson. Any other
    repeated name raises ValueError. Nothing is recorded on the scorecard.
    """
    if not isinstance(name, str):
        example = getattr(name, "__name__", "fit_line")
        raise TypeError(f'The name of the exercise comes first, in quotes: "{example}".')
    names_by_directory, errors_by_lesson = _scan_instructor_directories()
    matches = [
        directory
        for directory, names in names_by_directory.items()
        for defined_name in names
        if defined_name == name
    ]
    for directory in find_lesson_directories(COURSE_ROOT):
        if name in directory.list_exercise_names():
            if not any(match.lesson == directory.lesson for match in matches):
                matches.append(directory)
            break

    if not matches:
        for directory in find_lesson_directories(COURSE_ROOT):
            names_by_directory[directory] = directory.list_exercise_names()
        suggestion = format_suggestion(name, [*names for names in names_by_directory.values()])
        message = f"There is no exercise {name!r}.{suggestion}{describe_misnamed_files()}"
        if errors_by_lesson:
            message += " It may be in an invalid file:"
        raise ValueError("\n".join([message, *errors_by_lesson.values()]))
    if len(matches) > 1:
        raise ValueError(
            f"The exercise {name!r} is defined in {matches[0].exercises_path} and again in "
            f"{matches[1].exercises_path}. Rename the first."
        )
    # A file that cannot be parsed may replace any exercise of its own lesson, but of no other.
    if error := errors_by_lesson.get(matches[0].lesson):
        raise ValueError(error)
    return matches[0].load_exercise(name)


def _scan_instructor_directories() -> tuple[dict[LessonDirectory, list[str]], dict[str, str]]:
    """Return each directory's exercise names, and by lesson, the error of an unparsable file."""
    names_by_directory, errors_by_lesson = {}, {}
    for directory in find_lesson_directories(find_instructor_root()):
        try:
            names_by_directory[directory] = directory.list_exercise_names()
        except ValueError as error:
            errors_by_lesson[directory.lesson] = str(error)
    return names_by_directory, errors_by_lesson
