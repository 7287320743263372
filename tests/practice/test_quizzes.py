"""Question files, replacement files in questions/, and the recording of answers."""

import json

import numpy as np
import pytest

from course_utils import plots, practice
from course_utils.practice.loader import COURSE_ROOT
from course_utils.practice.markup import render_inline_html
from course_utils.practice.quizzes import quiz_data

VALID_TOML = """
[mine]
ask = "Is 1 < 2 in <b>Malmö</b>?"
[[mine.option]]
right = "Yes"
why = "It is."
[[mine.option]]
wrong = "No"
why = "Count again."
"""


def test_replacement_file_takes_precedence_and_is_reread(write_file):
    assert "swap" in [question["id"] for question in quiz_data("01")]
    write_file("questions/01.toml", VALID_TOML, encoding="utf-8-sig")  # as Notepad may save it
    [question] = json.loads(json.dumps(quiz_data("01")))
    assert question["ask"] == "Is 1 &lt; 2 in &lt;b&gt;Malmö&lt;/b&gt;?"
    assert [option["right"] for option in question["options"]] == [True, False]
    assert "Malmö" in practice.scorecard("01").message


def test_replacement_file_can_define_a_new_lesson(write_file):
    write_file("questions/week-two.toml", VALID_TOML)
    assert "Malmö" in repr(practice.quiz("week-two"))
    assert "0 of 1 right" in practice.scorecard("week-two").message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"It is."', '"It is.', "not valid TOML"),
        ('"Count again."', '"Count again."\n[mine]', "not valid TOML"),
        ("ask =", "aks =", "unknown key 'aks'. Did you mean 'ask'"),
        ('right = "Yes"', 'wrong = "Yes"', "but 0 are"),
        ('wrong = "No"', 'right = "No"', "but 2 are"),
        ('wrong = "No"', 'wrong = "No"\nright = "No"', "option 2 needs either"),
        ('wrong = "No"', 'wrong = "Yes"', "have the same text"),
        ('right = "Yes"', "right = true", "option 1 needs right"),
        ('why = "Count again."', "", "option 2 needs why"),
        ('"It is."', '" "', "option 1 needs why"),
        ('[[mine.option]]\nwrong = "No"\nwhy = "Count again."', "", "two or more options"),
        ("[mine]", '[mine]\ngoing_deeper = "yes"', "`going_deeper` must be true or false"),
        ("[mine]", "[mine]\ntopic = 1", "needs topic"),
        ("[mine]", "[[mine]]", "single square brackets"),
        (
            "[mine]",
            '[mine]\npicture = "one_ringed_pint"\nalt = "A."',
            "Did you mean 'one_ringed_point'",
        ),
        ("[mine]", '[mine]\npicture = "one_ringed_point"', "a picture needs alt"),
        ("[mine]", '[mine]\nalt = "A line."', "needs picture"),
        ("[mine]", '[mine]\npicture = "one_ringed_point"\nalt = "A."\npanels = 0', "`panels` must"),
        ("[mine]", '[mine]\npicture = "residuals"\nalt = "A."', "could not be drawn"),
        ('"It is."', r'"\(x\)"', "not valid TOML.*'literal string'"),
        ('"It is."', r"'It's \(x\)'", "not valid TOML.*three quotes"),
        ('"It is."', r"'\(\frac{1}\)'", "is not valid LaTeX"),
        ('"Yes"', r"'\(\betta\)'", "Unknown command"),
        ('"Yes"', r"'\\(x\\)'", "is not valid LaTeX"),
        ('"Yes"', r"'\(95% + x\)'", "starts a LaTeX comment"),
        *[
            ('"Yes"', rf'"\\({command}\\)"', "control character.*'literal string'")
            for command in [r"\beta", r"\theta", r"\frac12", r"\nu", r"\rho", r"\epsilon"]
        ],
    ],
    ids=lambda text: "".join(filter(str.isalpha, text))[:20],
)
def test_invalid_question_is_named_with_its_file(write_file, old, new, cause):
    write_file(
        "questions/01.toml", VALID_TOML.replace("mine", "valid") + VALID_TOML.replace(old, new)
    )
    with pytest.raises(ValueError, match=rf"01\.toml, question 'mine': .*{cause}"):
        practice.quiz("01")


def test_empty_or_misencoded_file_is_named(write_file):
    write_file("questions/01.toml", "# nothing yet")
    with pytest.raises(ValueError, match=r"01\.toml holds no questions"):
        practice.quiz("01")
    write_file("questions/01.toml", VALID_TOML, encoding="cp1252")
    with pytest.raises(ValueError, match=r"01\.toml is not UTF-8"):
        practice.quiz("01")


def test_unknown_question_or_lesson_suggests_known_ones():
    with pytest.raises(
        ValueError, match="'r_squared' is not among .*toml. Did you mean 'r-squared'"
    ):
        practice.quiz("01", "r_squared")
    for call in practice.quiz, practice.scorecard:
        with pytest.raises(ValueError, match="for lesson '99'. The course's lessons are 00, 01"):
            call("99")


@pytest.mark.parametrize("lesson", [1, "1", "01-model-basics"], ids=["number", "digit", "file"])
def test_lesson_is_a_number_or_a_notebook_stem(lesson):
    assert quiz_data(lesson, "swap") == quiz_data("01", "swap")


def test_ringed_point_has_the_residual_of_the_right_option():
    ax = plots.axes()
    plots.one_ringed_point(ax)
    points, line, ring = (mark.get_xydata() for mark in ax.lines)
    [(x, y)] = ring.tolist()
    [right] = [o["text"] for o in quiz_data("01", "read-residual")[0]["options"] if o["right"]]
    assert [x, y] in points.tolist()
    assert y - np.interp(x, *line.T) == float(right.replace("−", "-"))


def test_formulas_are_mathml_in_the_widget_and_in_the_saved_html(write_file):
    text = VALID_TOML.replace('"Yes"', r"'\(x\)'").replace('"It is."', r"'\(y\)'")
    write_file("questions/01.toml", text.replace('"Is 1 < 2 in <b>Malmö</b>?"', r"'\(z\)?'"))
    quiz = practice.quiz("01")
    [question] = quiz.questions
    option = question["options"][0]
    x, y, z = (render_inline_html(rf"\({letter}\)") for letter in "xyz")
    assert x.endswith("<mi>x</mi></math>")
    assert (option["text"], option["why"], question["ask"]) == (x, y, f"{z}?")
    saved = quiz._repr_mimebundle_()[0]
    assert x in saved["text/html"] and z in saved["text/html"] and y not in saved["text/html"]
    assert r"(A) \(x\)" in saved["text/plain"]


def test_escapes_and_dollars_outside_formulas_stay_valid(write_file):
    write_file("questions/01.toml", VALID_TOML.replace("Yes", r"$5\tor\n$10, \\(unclosed"))
    assert quiz_data("01")[0]["options"][0]["text"] == r"$5 or $10, \(unclosed"


def test_copy_of_the_course_file_gives_the_same_quiz(write_file):
    expected = quiz_data("01")
    [course_path] = COURSE_ROOT.glob("lesson_01_*/questions.toml")
    write_file("questions/01.toml", course_path.read_text())
    assert quiz_data("01") == expected
