"""Exercises, questions and figures in an instructor's lesson directories."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

from course_utils import practice
from course_utils.practice.catalogue import exercise_names, find_exercise
from course_utils.practice.quizzes import quiz_data
from tests.lessons.discovery import run_as_cell

GUIDE_PATH = Path(__file__).parents[2] / "docs" / "writing-practice.md"
SOLUTION = "def scale(x):\n    return 2 * x  # é"
EXERCISES = f"""\
from course_utils.practice.authoring import exercise

@exercise(cases=lambda rng: [1, 2], hints=["Start with `def scale(x):`."], reasoning="Twice.")
{SOLUTION}
"""
QUESTIONS = """\
[extra]
ask = "Café?"
option = [{ right = "Yes", why = "It is." }, { wrong = "No", why = "It is." }]
"""
PICTURE_QUESTIONS = QUESTIONS + 'picture = "draw_dot"\nalt = "A dot."\n'
FIGURES = "FACTOR = 2\ndef draw_dot(ax):\n    ax.plot(1, FACTOR, 'o')\n"


def list_question_names(lesson):
    return list(practice.question_files.read_questions(lesson))


def is_course_exercise_working():
    return practice.check("predict", lambda x, w0, w1: w0 + w1 * x).passed


def test_example_in_the_guide_runs(write_file):
    blocks = dict(re.findall(r"```\w+\n# ([^\n]+)\n(.*?)```", GUIDE_PATH.read_text(), re.DOTALL))
    cell = blocks.pop("in the notebook")
    assert len(blocks) == 3
    for path, text in blocks.items():
        write_file(path, text)
    name = "mean_absolute_error"

    starter = run_as_cell(cell, {})[name]
    assert practice.check(name, starter).status == "not attempted yet"
    assert "divide by n" in practice.check(name, lambda a, b: np.linalg.norm(a - b, 1)).message
    assert practice.check(name, lambda a, b: np.linalg.norm(a - b, 1) / len(a)).passed
    assert "drop their signs" in practice.hint(name).message
    assert "</math>" in practice.solution(name)._repr_html_()
    [question] = quiz_data("01", "best-constant")
    assert "<mfrac>" in question["ask"] and question["picture"]["src"].startswith("data:image/png")
    scorecard = " ".join(practice.scorecard("01").message.split())
    assert f"{name} passed, 1 hint, solution viewed" in scorecard
    assert "1 of 7 passed" in scorecard and "0 of 7 right" in scorecard


@pytest.mark.parametrize("directory", ["lesson_01", "lesson_1_extra", "lesson_01_révision"])
def test_content_is_appended_to_the_lesson(write_file, directory):
    exercises, questions = exercise_names(), list_question_names("01")
    write_file(f"{directory}/exercises.py", EXERCISES)
    write_file(f"{directory}/questions.toml", QUESTIONS)
    assert exercise_names() == exercises | {"01": [*exercises["01"], "scale"]}
    assert list_question_names("01") == [*questions, "extra"]


@pytest.mark.parametrize(
    ("name", "text", "summary"),
    [("exercises.py", EXERCISES, "0 of 1 passed"), ("questions.toml", QUESTIONS, "0 of 1 right")],
    ids=["exercises", "questions"],
)
def test_either_file_defines_a_new_lesson(write_file, name, text, summary):
    write_file(f"lesson_20_splines/{name}", text)
    assert summary in practice.scorecard(20).message


def test_questions_are_appended_to_a_replacement_file(write_file):
    write_file("questions/01.toml", QUESTIONS.replace("extra", "first"))
    write_file("lesson_01_a/questions.toml", "# none yet")
    write_file("lesson_01_b/questions.toml", QUESTIONS)
    assert list_question_names("01") == ["first", "extra"]


def test_same_name_in_the_same_lesson_replaces_the_course_item(write_file):
    exercises, questions = exercise_names(), list_question_names("01")
    write_file("lesson_01/exercises.py", EXERCISES.replace("scale", "fit_line"))
    write_file("lesson_01/questions.toml", QUESTIONS.replace("extra", "swap"))
    assert (exercise_names(), list_question_names("01")) == (exercises, questions)
    assert practice.check("fit_line", lambda x: x + x).passed
    assert quiz_data("01", "swap")[0]["ask"] == "Café?"


@pytest.mark.parametrize(
    ("paths", "name", "other"),
    [
        (["lesson_20_a", "lesson_21_b"], "scale", "lesson_21_b"),
        (["lesson_01_a", "lesson_01_b"], "fit_line", "lesson_01_b"),
        (["lesson_20_a"], "fit_line", "lesson_01_model_basics"),
    ],
)
def test_ambiguous_exercise_name_raises_with_both_files(write_file, paths, name, other):
    for path in paths:
        write_file(f"{path}/exercises.py", EXERCISES.replace("scale", name))
    with pytest.raises(ValueError, match=f"{paths[0]}.exercises.py and again in .*{other}.exerc"):
        practice.hint(name)
    assert is_course_exercise_working()


@pytest.mark.parametrize("path", ["lesson_01_a/questions.toml", "questions/01.toml"])
def test_ambiguous_question_name_raises_with_both_files(write_file, path):
    first, second = write_file(path, QUESTIONS), write_file("lesson_01_b/questions.toml", QUESTIONS)
    with pytest.raises(ValueError, match=re.escape(f"{first} and again in {second}")):
        practice.quiz("01")


def test_edits_of_the_same_size_take_effect_at_once(write_file, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    source = "from . import figures\n" + EXERCISES.replace("2 * x", "1 * figures.FACTOR * x")
    path = write_file("lesson_20/exercises.py", source)
    write_file("lesson_20/questions.toml", PICTURE_QUESTIONS)
    write_file("lesson_20/figures.py", FIGURES)
    assert practice.check("scale", lambda x: 2 * x).passed
    assert "1 * figures" in practice.solution("scale").message
    [before] = quiz_data(20)

    write_file("lesson_20/figures.py", FIGURES.replace("2", "3"))
    assert practice.check("scale", lambda x: 3 * x).passed
    assert quiz_data(20)[0]["picture"] != before["picture"]

    write_file("lesson_20/exercises.py", source.replace("1 *", "5 *"))
    assert practice.check("scale", lambda x: 15 * x).passed
    assert "5 * figures" in practice.solution("scale").message
    assert not (path.parent / "__pycache__").exists()


def test_directories_do_not_share_modules(write_file):
    for lesson in 20, 21:
        source = "from .figures import FACTOR\n" + EXERCISES.replace("2 * x", "FACTOR * x")
        write_file(f"lesson_{lesson}/exercises.py", source.replace("scale", f"scale_{lesson}"))
        write_file(f"lesson_{lesson}/figures.py", f"FACTOR = {lesson}")
    assert [find_exercise(f"scale_{lesson}")(1) for lesson in (20, 21)] == [20, 21]


def test_picture_is_taken_from_figures_before_plots(write_file):
    write_file(
        "lesson_20/questions.toml", PICTURE_QUESTIONS.replace("draw_dot", "one_ringed_point")
    )
    expected = quiz_data("01", "read-residual")[0]["picture"]["src"]
    assert quiz_data(20)[0]["picture"]["src"] == expected
    write_file("lesson_20/figures.py", FIGURES.replace("draw_dot", "one_ringed_point"))
    assert quiz_data(20)[0]["picture"]["src"] != expected


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8")]
)
def test_newlines_and_byte_order_mark_do_not_matter(write_file, newline, encoding):
    write_file("lesson_20/exercises.py", EXERCISES.replace("\n", newline), encoding)
    write_file("lesson_20/questions.toml", QUESTIONS.replace("\n", newline), encoding)
    assert find_exercise("scale").source == SOLUTION
    assert quiz_data(20)[0]["ask"] == "Café?"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def scale(x):\n", "def scale(x)\n", "line 4: SyntaxError: expected ':'"),
        ("\n\n", "\nimport undefined\n", "line 2: ModuleNotFoundError"),
        ("hints=", "hint=", "line 3: TypeError: .*'hint'"),
        ('["Start with `def scale(x):`."]', '"Add."', "`hints` must be a list"),
        ('"Twice."', r'r"\(\betta\)"', "line 3: .*not valid LaTeX"),
        ("[1, 2]", "[]", "exercise 'scale': .*at least one case"),
        ("[1, 2]", "[undefined]", r"exercise 'scale': `cases\(rng\)` raised NameError"),
        ("[1, 2]", "[(1, 2)]", "exercise 'scale': the solution raised TypeError"),
        ("# é", '\n@scale.mistake("No.")\ndef scale(x): return x', "redefines the exercise"),
        ("# é", "\n" + EXERCISES, "and again in"),
    ],
    ids=lambda text: "".join(filter(str.isalpha, text))[:12],
)
def test_invalid_exercise_file_is_named_and_affects_no_other_lesson(write_file, old, new, cause):
    path = write_file("lesson_20/exercises.py", EXERCISES.replace(old, new))
    with pytest.raises((ValueError, RuntimeError), match=f"{re.escape(str(path))}.*{cause}"):
        practice.check("scale", lambda x: 2 * x)
    assert is_course_exercise_working() and "1 of 1 passed" in practice.scorecard("00").message

    write_file("lesson_20/exercises.py", EXERCISES)
    assert practice.check("scale", lambda x: 2 * x).passed


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_unreadable_file_blocks_only_its_own_lesson(write_file, encoding):
    write_file("lesson_01/exercises.py", EXERCISES, encoding)
    for name in "scale", "fit_line":
        with pytest.raises(ValueError, match="exercises.py is not UTF-8"):
            practice.hint(name)
    assert is_course_exercise_working()


@pytest.mark.parametrize(
    ("source", "cause"), [("1 / 0", "ZeroDivisionError"), ("def f(:", "SyntaxError")]
)
def test_error_in_figures_names_that_file(write_file, source, cause):
    write_file("lesson_20/figures.py", f"\n{source}")
    write_file("lesson_20/exercises.py", f"from . import figures\n{EXERCISES}")
    write_file("lesson_20/questions.toml", PICTURE_QUESTIONS)
    for call, argument in (practice.hint, "scale"), (practice.quiz, 20):
        with pytest.raises(ValueError, match=f"figures.py, line 2: {cause}"):
            call(argument)


def test_misnamed_directory_is_reported(write_file):
    write_file("lesson-20/exercises.py", EXERCISES)
    for call, *arguments in (practice.hint, "scale"), (practice.quiz, 20), (practice.quiz, 1, "x"):
        with pytest.raises(ValueError, match="lesson-20.* is ignored: .* lesson_NN_name"):
            call(*arguments)


def test_only_the_file_that_defines_the_exercise_is_run(write_file):
    write_file("lesson_00/exercises.py", EXERCISES + "open('imported', 'w').close()")
    assert is_course_exercise_working() and "scale" in practice.scorecard("00").message
    assert not Path("imported").exists()
    practice.hint("scale")
    assert Path("imported").exists()


def test_solution_without_a_return_raises_with_its_file(write_file):
    write_file("lesson_20/exercises.py", EXERCISES.replace("return 2 * x", "2 * x"))
    with pytest.raises(RuntimeError, match="exercises.py, exercise 'scale'.* needs a `return`"):
        practice.check("scale", lambda x: 2 * x)


def test_mistake_with_other_parameters_raises_with_its_line(write_file):
    write_file("lesson_20/exercises.py", EXERCISES + '@scale.mistake("No.")\ndef _(x, y): return x')
    with pytest.raises(ValueError, match=r"exercises.py, line 6: .* must take \(x\)"):
        practice.hint("scale")


@pytest.mark.parametrize(("body", "cause"), [("ax.plott()", "plott"), ("ax.plot()", "alt text")])
def test_failing_picture_is_reported_and_the_feedback_is_kept(write_file, body, cause):
    write_file("lesson_20/exercises.py", f"{EXERCISES}@scale.picture\ndef _(ax, *_): {body}")
    message = practice.check("scale", lambda x: 3 * x).message
    assert "expected: 2" in message
    assert re.search(f"exercises.py, exercise 'scale': its picture could not .*{cause}", message)


@pytest.mark.parametrize("path", ["lesson_20/exercise.py", "Lesson_20/exercises.py"])
def test_misnamed_file_is_named_in_the_error(write_file, path):
    written_path = write_file(path, EXERCISES)
    with pytest.raises(ValueError, match=f"{re.escape(str(written_path))} is ignored"):
        practice.hint("scale")
