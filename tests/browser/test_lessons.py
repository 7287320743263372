"""Runs whole lessons in JupyterLab."""

import pytest
from playwright.sync_api import expect

from course_utils.plotting.scene_figure import PLOTLY_MIME
from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory
from tests.browser import lab

pytestmark = [pytest.mark.browser, pytest.mark.slow]
expect.set_options(timeout=60_000)

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
FIRST_LESSON = "01-model-basics.ipynb"
LESSON_NAMES = [path.name for path in find_notebooks(get_bundled_directory())]


def find_explorer_cells(notebook):
    sources = notebook.get_sources()
    widget_cells = notebook.find_cells_with_output(WIDGET_MIME)
    return [index for index in widget_cells if "quiz(" not in sources[index]]


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_every_explorer_and_scene_responds_to_input(browser, server, name):
    with lab.open_notebook(browser, server, name) as notebook:
        notebook.run_all_cells()
        assert find_explorer_cells(notebook)
        for index in find_explorer_cells(notebook):
            explorer = notebook.locate_explorer(index).wait_for_state()
            markups = {explorer.get_markup()}
            markups.update(explorer.get_markup() for _ in explorer.move_every_control())
            assert len(markups) > 1, f"the explorer in cell {index} is unresponsive"
        for index in notebook.find_cells_with_output(PLOTLY_MIME):
            scene = notebook.locate_cell(index).locator(".js-plotly-plot")
            initial_eye, final_eye = lab.rotate_scene(scene)
            assert final_eye != pytest.approx(initial_eye, abs=0.01)
        assert notebook.browser_errors == []


@pytest.mark.parametrize(
    ("term", "heading"),
    [("adjusted R²", "Going deeper: adjusted R²"), ("ridge", "Ridge shrinks the weights")],
)
def test_glossary_link_opens_lesson_at_heading(browser, server, term, heading):
    with lab.open_notebook(browser, server, "00-start-here.ipynb") as notebook:
        [index] = [i for i, text in enumerate(notebook.get_sources()) if f"| **{term}** |" in text]
        term_cell = notebook.page.get_by_role("cell", name=term, exact=True)
        row = notebook.locate_cell(index).get_by_role("row").filter(has=term_cell)
        row.get_by_role("link").click()
        lesson = notebook.page.locator(".jp-Notebook:visible")
        expect(lesson.get_by_role("heading", name=heading)).to_be_in_viewport()


def test_explorer_responds_after_anywidget_load_timeout(browser, server):
    source = "from course_utils import explorers\nexplorers.rbf_width()"
    name = lab.write_notebook(server, "slow.ipynb", source)
    with lab.open_notebook(browser, server, name) as notebook:
        # Expire anywidget's timeout immediately, as if a 3D scene had blocked the tab.
        notebook.page.evaluate(
            "() => { AbortSignal.timeout = () => ({ addEventListener: (_, expire) => expire() }) }"
        )
        with notebook.page.expect_event("pageerror", timeout=60_000) as error_event:
            notebook.run_all_cells()
        assert str(error_event.value) == lab.WIDGET_TIMEOUT_ERROR
        explorer = notebook.locate_explorer(0)
        explorer.root.get_by_role("slider").first.press("End")
        expect(explorer.picture).to_have_attribute("data-setting", "[0.4,9]")
