"""A quiz in real JupyterLab, and on a page with no kernel."""

import pytest
from playwright.sync_api import expect

from course_utils.practice.loader import COURSE_ROOT, find_lesson_directories
from course_utils.practice.quizzes import BROWSER, quiz_data
from tests.browser import lab

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LESSONS = [directory.lesson for directory in find_lesson_directories(COURSE_ROOT)]
FORMULA_QUESTION = r"""
[formula]
ask = 'Is \(\frac{a}{b}\) $5 or $10, given `\(c\)`?'
option = [
    { right = '\(\sqrt{x}\)', why = 'Since \(x^2 < y\).' },
    { wrong = "Neither", why = "It is one of them." },
]
"""


def test_quiz_is_answered_by_click_and_by_keyboard_and_scored(browser, server):
    name = lab.write_notebook(
        server,
        "quiz.ipynb",
        'from course_utils import practice\npractice.quiz("01", "read-residual", "distance")',
        'practice.scorecard("01")',
    )
    with lab.open_notebook(browser, server, name) as notebook:
        notebook.run_cell(0)
        residual, distance = (
            notebook.locate_cell(0).locator(".rc-question").nth(i) for i in (0, 1)
        )

        residual.get_by_role("button", name="+3").click()
        expect(residual.get_by_role("status")).to_contain_text("Not this one. The size is right")
        residual.get_by_role("button", name="−3").click()
        expect(residual.get_by_role("status")).to_contain_text("Right. The point is at")
        assert residual.get_by_alt_text("A rising line").evaluate("img => img.naturalWidth") > 0

        for key in "Tab", "Tab", "ArrowDown", "Enter":
            notebook.page.keyboard.press(key)
        expect(distance.get_by_role("status")).to_contain_text("Right. These are the residuals")
        for key in "ArrowUp", "ArrowUp", "Space":
            notebook.page.keyboard.press(key)
        expect(distance.get_by_role("status")).to_contain_text("Not this one. The best line does")

        notebook.run_cell(1)
        card = notebook.locate_cell(1).locator(".rc-card")
        expect(card).to_contain_text("1 of 6 right")
        expect(card.get_by_role("row", name="reading a residual")).to_contain_text("wrong")
        expect(card.get_by_role("row", name="which distances")).to_contain_text("right")
        assert notebook.browser_errors == []


def assert_fraction_is_rendered(output):
    numerator, denominator = (output.locator("mfrac > mi").nth(i).bounding_box() for i in (0, 1))
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    expect(output).to_contain_text(r"$5 or $10, given \(c\)?")
    assert output.locator("mjx-container").count() == 0


def test_formulas_render_live_and_after_reopening(browser, server):
    (server.lessons / "lesson_20").mkdir()
    (server.lessons / "lesson_20" / "questions.toml").write_text(FORMULA_QUESTION)
    source = 'from course_utils import practice\npractice.quiz("20")'
    name = lab.write_notebook(server, "formulas.ipynb", source)
    with lab.open_notebook(browser, server, name) as notebook:
        notebook.run_all_cells()
        quiz = notebook.locate_cell(0).locator(".rc-quiz")
        assert_fraction_is_rendered(quiz)
        quiz.get_by_role("button", name=r"\sqrt{x}").click()
        expect(quiz.get_by_role("status").locator("msup")).to_be_visible()
        notebook.save_file()
    with lab.open_notebook(browser, server, name) as notebook:
        assert_fraction_is_rendered(notebook.locate_cell(0).locator(".rc-card"))


@pytest.fixture
def slide_page(browser):
    """A slide-sized page with no Jupyter, on which `showQuiz(questions)` mounts a quiz."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_content('<main style="width: 1100px; font-size: 32px"></main>')
    page.add_style_tag(path=BROWSER / "quiz.css")
    script = """
        window.answers = [];
        window.showQuiz = (questions) =>
          mount(document.querySelector("main"), questions, (answer) => answers.push(answer));"""
    page.add_script_tag(content=(BROWSER / "quiz.js").read_text("utf-8") + script, type="module")
    page.wait_for_function("'showQuiz' in window")
    yield page
    page.close()


def test_mount_needs_no_jupyter(slide_page):
    slide_page.evaluate("questions => showQuiz(questions)", quiz_data("01", "swap"))
    slide_page.get_by_role("button", name="Exactly 2").click()
    slide_page.get_by_role("button", name="Less than").click()
    assert slide_page.evaluate("answers") == [
        {"id": "swap", "option": 1, "right": False, "first": True},
        {"id": "swap", "option": 2, "right": True, "first": False},
    ]


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_question_fits_a_slide_with_its_longest_explanation(slide_page, lesson):
    max_height_script = """async (question) => {
      showQuiz([question]);
      await document.querySelector("img")?.decode();
      return Math.max(...[...document.querySelectorAll("button")].map((button) => {
        button.click();
        return document.querySelector("main").offsetHeight;
      }));
    }"""
    heights = {
        question["id"]: slide_page.evaluate(max_height_script, question)
        for question in quiz_data(lesson)
    }
    assert all(100 < height <= 660 for height in heights.values()), heights
