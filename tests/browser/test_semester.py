"""A student's work across restarts and an update, in real JupyterLab."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from regression_course.launch.notebook_paths import get_bundled_directory
from regression_course.launch.widget_state import WIDGET_VIEW
from tests.browser import lab
from tests.lab_server import fetch_text, run_server

pytestmark = [pytest.mark.browser, pytest.mark.slow]
expect.set_options(timeout=60_000)

LESSON = "01-model-basics.ipynb"
ANSWER = 'practice.check("residuals", lambda x, y, w0, w1: y - w0 - w1 * x)'
RUN_BUTTON = "Run the lesson to here"
WIDGET_SOURCES = [
    "from course_utils import explorers, practice\nexplorers.drag_a_line()",
    'practice.quiz("00", "slope")',
    "import ipywidgets\nipywidgets.IntSlider(7)",
]


def find_cell(notebook, text):
    return next(index for index, source in enumerate(notebook.get_sources()) if text in source)


def run_update(directory, *options):
    command = [sys.executable, "-m", "regression_course.cli", "update", "course", *options]
    environment = os.environ | {
        "JUPYTER_RUNTIME_DIR": str(directory / "runtime"),
        "JUPYTER_DATA_DIR": str(directory / "jupyter"),
    }
    return subprocess.check_output(command, cwd=directory, env=environment, text=True)


def assert_saved_outputs_are_shown(notebook):
    """Every explorer of the course's lesson must show its poster, and every quiz its text."""
    cells = nbformat.read(get_bundled_directory() / LESSON, 4).cells
    sources, widget_count = notebook.get_sources(), 0
    for cell in cells:
        for output in cell.get("outputs", []):
            text = output.get("data", {}).get("text/plain", "")
            if text.startswith(("<Explorer", "Quiz")):
                locator = notebook.locate_cell(sources.index(cell.source))
                selector = ".jp-RenderedImage img" if text[0] == "<" else ".rc-card"
                expect(locator.locator(selector)).to_be_visible()
                expect(locator.get_by_role("button", name=RUN_BUTTON)).to_have_count(1)
                widget_count += 1
    assert widget_count >= 12 and notebook.find_cells_with_output(WIDGET_VIEW) == []


def test_work_survives_restarts_and_an_update(browser, tmp_path):
    with lab.run_jupyterlab(tmp_path) as server, lab.open_notebook(browser, server, LESSON) as day:
        day.set_source(find_cell(day, 'check("residuals"'), ANSWER)
        day.set_source(find_cell(day, 'check("line_cost"'), 'def (\npractice.check("line_cost", 1)')
        day.run_all_cells()
        quiz_index = find_cell(day, '"read-residual"')
        quiz = day.locate_cell(quiz_index)
        quiz.get_by_role("button", name="+3").click()
        expect(quiz).to_contain_text("your first answer, which was wrong")
        day.save_file()
    saved_text = (server.lessons / LESSON).read_text()
    assert WIDGET_VIEW not in saved_text and "widgets" not in json.loads(saved_text)["metadata"]

    with lab.run_jupyterlab(tmp_path) as server:
        assert f'"treePath": "{LESSON}"' in fetch_text(server, f"?token={server.token}")
        assert list(server.lessons.glob(".regression-course/workspaces/*"))
        with lab.open_notebook(browser, server, LESSON) as day:
            assert_saved_outputs_are_shown(day)
            day.save_file()
        assert RUN_BUTTON not in (server.lessons / LESSON).read_text()

        lessons = shutil.copytree(get_bundled_directory(), tmp_path / "corrected")
        lesson = nbformat.read(lessons / LESSON, 4)
        lesson.cells[0].source += "\n\nA correction."
        exercise = next(cell for cell in lesson.cells if 'check("residuals"' in cell.source)
        exercise.source = f"# A better starter.\n{exercise.source}"
        lesson.cells.append(new_code_cell("practice.scorecard()"))
        nbformat.write(lesson, lessons / LESSON)

        with lab.open_notebook(browser, server, LESSON) as day:
            assert_saved_outputs_are_shown(day)
            quiz = day.locate_cell(quiz_index)
            expect(quiz).to_contain_text("Your first answer was marked wrong: “+3”")
            quiz.get_by_role("button", name=RUN_BUTTON).click()
            expect(quiz.get_by_role("button", name="✗ +3")).to_be_enabled()
            quiz.get_by_role("button", name="−3").click()
            expect(quiz).to_contain_text("your first answer, which was wrong")

            # This quiz comes after the exercise that has a syntax error.
            quiz = day.locate_cell(find_cell(day, '"swap"'))
            quiz.get_by_role("button", name=RUN_BUTTON).click()
            quiz.get_by_role("button", name="Less than 0.5").click()
            expect(quiz).to_contain_text("your first answer, which was right")
            day.save_file()
            saved_content = (server.lessons / LESSON).read_bytes()
            output = run_update(tmp_path, "--lessons", lessons)
            assert f"{LESSON}: skipped, because it is open" in output
            assert (server.lessons / LESSON).read_bytes() == saved_content

            day.page.close()  # The kernel keeps running, as when a student closes the tab.
            lab.wait_until_disconnected(server)
            output = run_update(tmp_path, "--lessons", lessons)
            assert f"{LESSON}: updated (1 cell changed, 1 cell added)" in output

        with lab.open_notebook(browser, server, LESSON) as day:
            sources = day.get_sources()
            assert sources[0].endswith("A correction.")
            assert "# A better starter." in sources[sources.index(ANSWER) + 1]
            day.run_all_cells()
            card = day.locate_cell(find_cell(day, 'scorecard("01")')).locator(".rc-card")
            expect(card).to_contain_text("1 of 6 passed")
            expect(card).to_contain_text("1 of 6 right")
            expect(card.get_by_role("row", name="reading a residual")).to_contain_text("wrong")

            card = day.locate_cell(len(sources) - 1).locator(".rc-card")
            expect(card.get_by_role("row", name="Model basics")).to_contain_text("1 of 61 of 69")
            card.get_by_role("link").first.click()
            next_exercise = day.page.get_by_text("def mean_squared_error")
            expect(next_exercise).to_be_in_viewport()
            card = day.locate_cell(len(sources) - 1).locator(".rc-card")
            card.get_by_role("link", name="02 Basis").click()
            expect(day.page.get_by_role("tab", name="02-basis")).to_be_visible()


def assert_fallbacks_are_shown(notebook):
    expect(notebook.locate_cell(0).locator(".jp-RenderedImage img")).to_be_visible()
    expect(notebook.locate_cell(1).locator(".rc-card")).to_contain_text("A line is")
    expect(notebook.locate_cell(2)).to_contain_text("IntSlider(value=7)")


def test_each_kind_of_widget_reopens_in_our_lab_and_in_a_plain_one(browser, server, tmp_path):
    name = lab.write_notebook(server, "kinds.ipynb", *WIDGET_SOURCES)
    command = [sys.executable, "-m", "jupyterlab", server.lessons, "--expose-app-in-browser"]
    environment = {
        "JUPYTER_DATA_DIR": str(server.lessons.parent / "jupyter"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
    }
    with run_server(command, tmp_path, environment) as plain_server:
        for saving_server in server, plain_server:
            with lab.open_notebook(browser, saving_server, name) as notebook:
                notebook.run_all_cells()
                notebook.locate_cell(2).locator(".widget-slider").wait_for()
                notebook.save_file()
            for opening_server in server, plain_server:
                with lab.open_notebook(browser, opening_server, name) as notebook:
                    assert_fallbacks_are_shown(notebook)
                    notebook.save_file()


def test_running_one_cell_in_a_new_kernel_offers_the_way_back(browser, server):
    name = lab.write_notebook(server, "one-cell.ipynb", *WIDGET_SOURCES)
    with lab.open_notebook(browser, server, name) as notebook:
        notebook.run_cell(1)
        cell = notebook.locate_cell(1)
        expect(cell).to_contain_text("NameError")
        cell.get_by_role("button", name=RUN_BUTTON).click()
        expect(cell.locator(".rc-option").first).to_be_enabled()


@pytest.mark.parametrize("method", ["shutdown", "restartKernel"])
def test_stopped_kernel_is_reported_and_the_button_recovers(browser, server, method):
    with lab.open_notebook(browser, server, LESSON) as notebook:
        quiz_index = find_cell(notebook, '"read-residual"')
        quiz = notebook.locate_cell(quiz_index)
        quiz.get_by_role("button", name=RUN_BUTTON).click()
        expect(quiz.locator(".rc-option").first).to_be_enabled()
        explorer_index = notebook.find_cells_with_output(WIDGET_VIEW)[0]
        explorer = notebook.locate_explorer(explorer_index).wait_for_state()
        notebook.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{method}()")
        expect(explorer.root).to_contain_text("The kernel has stopped")
        quiz = notebook.locate_cell(quiz_index)
        expect(quiz).to_contain_text("no answer can be recorded")
        expect(quiz.locator(".rc-option").first).to_be_disabled()

        quiz.get_by_role("button", name=RUN_BUTTON).click()
        expect(quiz.locator(".rc-option").first).to_be_enabled()
        expect(quiz).to_be_in_viewport()
        explorer = notebook.locate_explorer(explorer_index)
        assert explorer.get_setting() not in list(explorer.move_every_control())


def test_button_waits_for_a_kernel_that_is_starting(browser, server):
    with lab.open_notebook(browser, server, LESSON) as notebook:
        page, blocked_routes = notebook.page, []
        page.route(
            "**/api/sessions?*",
            lambda r: blocked_routes.append(r) if r.request.method == "POST" else r.continue_(),
        )
        with page.expect_request(lambda r: r.method == "POST" and "/api/sessions" in r.url):
            notebook.execute_command("docmanager:open", path="00-start-here.ipynb")
        page.locator(".jp-Notebook:visible").get_by_role("button", name=RUN_BUTTON).first.click()
        blocked_routes.pop().continue_()
        lab.Explorer(page.locator(".rc-explorer")).wait_for_state()


def test_only_an_error_in_the_lessons_own_cell_stops_a_run_and_later_cells_link_to_it(
    browser, server
):
    lesson = nbformat.read(server.lessons / LESSON, 4)
    lesson.cells.insert(2, new_code_cell("my_typo"))
    broken_cell = next(cell for cell in lesson.cells if "their mean" in cell.source)
    broken_cell.source = "another_typo"
    nbformat.write(lesson, server.lessons / "broken.ipynb")
    with lab.open_notebook(browser, server, "broken.ipynb") as notebook:
        notebook.run_all_cells()
        notebook.page.wait_for_function(
            """() => jupyterapp.shell.currentWidget.content.widgets.at(-2).model.outputs.length"""
        )
        assert notebook.find_cells_with_output(WIDGET_VIEW)
        cell = notebook.locate_cell(find_cell(notebook, '"swap"'))
        cell.get_by_role("link", name="an earlier cell").click()
        expect(notebook.page.get_by_text("another_typo").first).to_be_in_viewport()


def test_stopped_server_is_reported(browser, tmp_path):
    page = browser.new_page()
    notebook = lab.Notebook(page)
    with lab.run_jupyterlab(tmp_path) as server:
        notebook.load_file(server, lab.write_notebook(server, "a.ipynb", *WIDGET_SOURCES[:2]))
        notebook.run_all_cells()
        explorer = notebook.locate_explorer(0).wait_for_state()
    expect(explorer.root).to_have_attribute("data-state", "offline")
    expect(page.locator(".rc-option").first).to_be_disabled()
    page.close()
