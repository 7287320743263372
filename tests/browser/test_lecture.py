"""Tests `regression-course start --lecture` on a 1280 × 720 projector."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from regression_course.publish.execution import describe_cell, read_lesson
from tests.browser import lab, slides
from tests.browser.test_lessons import FIRST_LESSON, LESSON_NAMES

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with lab.run_jupyterlab(tmp_path_factory.mktemp("lecture"), "--lecture") as lab_server:
        yield lab_server


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_every_slide_fits_and_responds_to_input(browser, server, name):
    lesson = read_lesson(server.lessons / name)
    deck, problems = slides.group_cells_by_slide(lesson), []
    with lab.open_notebook(browser, server, name, slides.SCREEN_SIZE) as notebook:
        slides.start_slideshow(notebook, deck[0])
        for cell_indices in deck:
            slides.wait_for_slide(notebook, cell_indices)
            for problem in slides.find_slide_problems(notebook):
                problems.append(f"{describe_cell(lesson, cell_indices[0])}: {problem}")
            notebook.page.keyboard.press("PageDown")
        assert problems + notebook.browser_errors == []


def test_arrow_keys_move_slider_and_page_keys_change_slide(browser, server):
    deck = slides.group_cells_by_slide(read_lesson(server.lessons / FIRST_LESSON))
    with lab.open_notebook(browser, server, FIRST_LESSON, slides.SCREEN_SIZE) as notebook:
        page = notebook.page
        slides.start_slideshow(notebook, deck[0])
        page.keyboard.press("PageDown")
        slides.wait_for_slide(notebook, deck[1])
        explorer = lab.Explorer(page.locator(".jp-deck-mod-onscreen .rc-explorer"))
        initial_setting = explorer.get_setting()
        explorer.root.get_by_role("slider").first.press("ArrowRight")
        changed_setting = explorer.get_setting()
        assert changed_setting[0] > initial_setting[0]
        slides.wait_for_slide(notebook, deck[1])

        for key, slide_index in ("PageDown", 2), ("PageDown", 3), ("PageUp", 2), ("PageUp", 1):
            page.keyboard.press(key)
            slides.wait_for_slide(notebook, deck[slide_index])
        assert explorer.get_setting() == changed_setting

        # Running the slide's cell makes a new explorer, and stays on the slide.
        page.keyboard.press("Shift+Enter")
        page.wait_for_function(
            """setting => document.querySelector(".jp-deck-mod-onscreen .rc-picture")
                 ?.dataset.setting === JSON.stringify(setting)""",
            arg=initial_setting,
        )
        slides.wait_for_slide(notebook, deck[1])

        # The clicker works while the cursor is in the code, too.
        page.keyboard.press("Enter")
        page.locator(".jp-mod-editMode .cm-focused").wait_for()
        page.keyboard.press("PageDown")
        slides.wait_for_slide(notebook, deck[2])


def test_f5_before_kernel_is_ready_keeps_outputs(browser, server):
    other_name = lab.write_notebook(server, "other.ipynb", "1 + 1")
    stored_output = new_output("stream", text="stored")
    lesson = new_notebook(
        cells=[new_code_cell("6 * 7", outputs=[stored_output])],
        metadata=read_lesson(server.lessons / other_name).metadata,
    )
    nbformat.write(lesson, server.lessons / "slow-kernel.ipynb")
    with lab.open_notebook(browser, server, other_name, slides.SCREEN_SIZE) as notebook:
        page, blocked_routes = notebook.page, []

        def block_kernel_start(route):
            if route.request.method == "POST":
                blocked_routes.append(route)
            else:
                route.continue_()

        page.route("**/api/sessions?*", block_kernel_start)
        with page.expect_request(lambda r: r.method == "POST" and "/api/sessions" in r.url):
            notebook.execute_command("docmanager:open", path="slow-kernel.ipynb")
        output = page.locator(".jp-Deck .jp-OutputArea-output")
        output.get_by_text("stored").wait_for()
        page.keyboard.press("F5")
        page.wait_for_function(
            """() => document.querySelector(".Toastify__toast")
                 || !document.querySelector(".jp-Deck .jp-OutputArea-output")"""
        )
        assert output.all_inner_texts() == ["stored"]

        (route,) = blocked_routes
        route.continue_()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        page.keyboard.press("F5")
        output.get_by_text("42").wait_for()
