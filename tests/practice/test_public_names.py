"""The names that release 0.1.0 documented, and what a first check imports."""

import subprocess
import sys

from course_utils import practice
from course_utils.practice.authoring import exercise
from course_utils.practice.checker import assess_function
from course_utils.progress_files import ExerciseRecord

FIRST_CHECK_SCRIPT = """
import sys
from course_utils import practice

practice.catalogue.find_exercise, practice.cards.Prose, practice.quizzes.quiz_data
assert practice.check("mean_squared_error", lambda a, b: ((a - b) ** 2).mean()).passed
practice.hint("fit_line"), practice.solution("fit_line"), practice.scorecard("01")
print(*sys.modules)
"""
HEAVY_MODULES = {"IPython", "ipywidgets", "math_core", "matplotlib", "pandas", "scipy", "sklearn"}


def test_first_check_imports_one_lesson_and_no_heavy_library():
    modules = subprocess.check_output([sys.executable, "-c", FIRST_CHECK_SCRIPT], text=True).split()
    assert HEAVY_MODULES.isdisjoint(modules)
    lessons = {name.split(".")[2] for name in modules if ".lessons.lesson_" in name}
    assert lessons == {"lesson_01_model_basics"}


def test_catalogue_gives_help_without_recording_it():
    assert "fit_line" in practice.catalogue.exercise_names()["01"]
    fit_line = practice.catalogue.find_exercise(name="fit_line")
    assert len(fit_line.hints) == 3 and fit_line.source.startswith("def fit_line(x, y):")
    assert practice.progress.read_exercise_record("fit_line") == ExerciseRecord()
    assert " ".join(fit_line.reasoning.split()[:5]) in practice.solution("fit_line").message


def test_prose_renders_each_paragraph():
    html = practice.cards.Prose(words="*One*\n\n1 < 2").html()
    assert "<em>One</em></div><div" in html and "1 &lt; 2" in html


def test_quiz_data_and_browser_assets_are_available():
    assert practice.quiz("01", "swap").questions == practice.quizzes.quiz_data("01", "swap")
    assert ".rc-quiz" in (practice.quizzes.BROWSER / "quiz.css").read_text()
    script = (practice.quizzes.BROWSER / "quiz.js").read_text()
    assert "export function mount(element, questions, onAnswer" in script


def test_exercise_takes_every_documented_keyword_and_decorator():
    @exercise(
        cases=lambda rng: [[1, 2], [3, 5]],
        hints=["Add."],
        reasoning="Twice.",
        tolerance=1e-3,
        any_order=True,
        judge=lambda answer, expected, x: answer.sum() == expected.sum(),
    )
    def double_values(x):
        return 2 * x

    @double_values.mistake("That is four times.")
    def _(x):
        return 2 * double_values(x)

    @double_values.bug("It is too small.")
    def _(x):
        return x

    @double_values.picture
    def _(ax, answer, expected, x):
        return f"{answer} against {expected}"

    def return_unchanged(x):
        return x

    assert double_values.source == "def double_values(x):\n    return 2 * x"
    assert assess_function(double_values, lambda x: set(x + x)).passed
    assert (
        "not attempted yet\nIt is too" in assess_function(double_values, return_unchanged).message
    )
    message = assess_function(double_values, lambda x: 4 * x).message
    assert "four times" in message and "Picture: [4. 8.] against [2. 4.]" in message
