"""Reads, validates and merges a lesson's TOML question files."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from course_utils.formatting import format_suggestion
from course_utils.practice.loader import (
    COURSE_ROOT,
    LessonDirectory,
    describe_misnamed_files,
    find_instructor_root,
    find_lesson_directories,
    normalise_lesson_id,
    read_text_file,
)
from course_utils.practice.markup import BACKSLASH_ADVICE, collapse_whitespace, validate_markup

_PICTURE_KEYS = ("picture", "alt", "panels")
_QUESTION_KEYS = ("ask", "option", "topic", "going_deeper", "moved_from", *_PICTURE_KEYS)


@dataclass(frozen=True)
class Option:
    """One choice in a question. `why` is displayed when it is chosen."""

    text: str
    right: bool
    why: str


@dataclass(frozen=True)
class Question:
    """A question from the file `path`. Its `picture` is a function's name, or "".

    `original_lesson` is the lesson that first published it, which students' copies still name.
    """

    name: str
    original_lesson: str
    path: Path
    figures_directory: LessonDirectory | None
    ask: str
    options: tuple[Option, ...]
    topic: str
    going_deeper: bool
    picture: str = ""
    alt: str = ""
    panels: int = 1

    @property
    def progress_key(self) -> str:
        return f"{self.original_lesson}-{self.name}"


def read_questions(lesson: str) -> dict[str, Question]:
    """Return the questions of `lesson` by name. Raise ValueError if one of its files is invalid.

    The course's questions come first, unless the instructor's questions/NN.toml replaces them.
    Those in the instructor's lesson directories follow, and replace the course's of the same name.
    """
    root = find_instructor_root()
    course_directory = next(iter(find_lesson_directories(COURSE_ROOT, lesson)), None)
    course_questions, instructor_questions = {}, {}
    if (replacement_path := root / "questions" / f"{lesson}.toml").is_file():
        instructor_questions = _read_question_file(replacement_path, lesson, course_directory)
        if not instructor_questions:
            raise ValueError(f"{replacement_path} holds no questions.")
    elif course_directory:
        course_questions = read_directory_questions(course_directory)

    for directory in find_lesson_directories(root, lesson):
        for name, question in read_directory_questions(directory).items():
            if name in instructor_questions:
                raise ValueError(
                    f"The question {name!r} is defined in {instructor_questions[name].path} and "
                    f"again in {question.path}. Rename or delete one."
                )
            instructor_questions[name] = question
    return course_questions | instructor_questions


def find_moved_question(original_lesson: str, name: str) -> Question | None:
    """Return the question `name` whose `moved_from` is `original_lesson`, or None."""
    for root in find_instructor_root(), COURSE_ROOT:
        for directory in find_lesson_directories(root):
            if directory.lesson == original_lesson:
                continue
            with suppress(ValueError):  # An invalid file stops only its own lesson.
                question = read_directory_questions(directory).get(name)
                if question and question.original_lesson == original_lesson:
                    return question
    return None


def describe_missing_questions(lesson: str) -> str:
    """Return the error message for a `lesson` that has no questions."""
    lessons = ", ".join(directory.lesson for directory in find_lesson_directories(COURSE_ROOT))
    return (
        f"There are no questions for lesson {lesson!r}. The course's lessons are {lessons}. To add "
        "one, write lesson_NN_name/questions.toml beside the notebook."
        f"{describe_misnamed_files()}"
    )


def read_directory_questions(directory: LessonDirectory) -> dict[str, Question]:
    return _read_question_file(directory.questions_path, directory.lesson, directory)


def _read_question_file(
    path: Path, lesson: str, directory: LessonDirectory | None
) -> dict[str, Question]:
    if not path.is_file():
        return {}
    try:
        tables = tomllib.loads(read_text_file(path))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_describe_syntax_error(path, error)) from None
    questions = {}
    for name, table in tables.items():
        try:
            questions[name] = _parse_question(name, table, path, lesson, directory)
        except ValueError as error:
            raise ValueError(f"{path}, question {name!r}: {error}") from None
    return questions


def _describe_syntax_error(path: Path, error: tomllib.TOMLDecodeError) -> str:
    """Describe `error`, naming the question whose header is the last one above it."""
    lines = error.doc.split("\n")[: error.lineno]
    names = re.findall(r"^\s*\[+\s*([\w-]+)", "\n".join(lines), re.MULTILINE)
    location = f"{path}, question {names[-1]!r}" if names else path
    message = f"{location}: not valid TOML. {error}."
    return f"{message} {BACKSLASH_ADVICE}" if "\\" in lines[-1] else message


def _parse_question(
    name: str, table: object, path: Path, lesson: str, directory: LessonDirectory | None
) -> Question:
    if not isinstance(table, dict):
        raise ValueError("a question starts with its name in single square brackets.")
    _reject_unknown_keys(table, _QUESTION_KEYS, "it")
    ask, option_tables = _get_text(table, "ask", "it"), table.get("option")
    if not isinstance(option_tables, list) or len(option_tables) < 2:
        raise ValueError("it needs two or more options, each under [[NAME.option]].")
    options = tuple(
        _parse_option(option_table, f"option {number}")
        for number, option_table in enumerate(option_tables, 1)
    )
    if (right_count := sum(option.right for option in options)) != 1:
        raise ValueError(f"exactly one option must be `right`, but {right_count} are.")
    if len({option.text for option in options}) < len(options):
        raise ValueError("two of its options have the same text.")
    topic = _get_text(table, "topic", "it") if "topic" in table else ask
    if "moved_from" in table:
        lesson = normalise_lesson_id(_get_text(table, "moved_from", "it"))
    if not isinstance(going_deeper := table.get("going_deeper", False), bool):
        raise ValueError(f"`going_deeper` must be true or false, but it is {going_deeper!r}.")
    question = Question(name, lesson, path, directory, ask, options, topic, going_deeper)
    if table.keys().isdisjoint(_PICTURE_KEYS):
        return question

    picture, panels = _get_text(table, "picture", "it"), table.get("panels", 1)
    if type(panels) is not int or not 1 <= panels <= 4:
        raise ValueError(f"`panels` must be 1, 2, 3 or 4, but it is {panels!r}.")
    alt = _get_text(table, "alt", "a picture")
    return replace(question, picture=picture, alt=alt, panels=panels)


def _parse_option(table: object, subject: str) -> Option:
    if isinstance(table, dict):
        _reject_unknown_keys(table, ("right", "wrong", "why"), subject)
    if not isinstance(table, dict) or ("right" in table) == ("wrong" in table):
        raise ValueError(f'{subject} needs either right = "…" or wrong = "…".')
    is_right = "right" in table
    text = _get_text(table, "right" if is_right else "wrong", subject)
    return Option(text, is_right, _get_text(table, "why", subject))


def _get_text(table: Mapping[str, object], key: str, subject: str) -> str:
    value = table.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f'{subject} needs {key} = "…", with some text in the quotes.')
    validate_markup(value)
    return collapse_whitespace(value)


def _reject_unknown_keys(table: Mapping[str, object], keys: Sequence[str], subject: str) -> None:
    for key in table:
        if key not in keys:
            raise ValueError(f"{subject} has an unknown key {key!r}.{format_suggestion(key, keys)}")
