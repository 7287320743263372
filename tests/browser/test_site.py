"""The website in Chromium, opened from file: URLs with the network off."""

import itertools
import random
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from course_utils.practice.catalogue import find_exercise
from regression_course.publish.figures import export_figures
from regression_course.publish.site import build_site
from tests.browser.lab import TIMEOUT_MS, rotate_scene
from tests.notebooks.markup import LESSONS, ROOT
from tests.regression_course.publish.sample_lessons import (
    BLANK_EXERCISE_SOURCE,
    EXPLORER_SOURCE,
    FIGURE_TEMPLATE,
    HTML_INJECTION,
    create_figure_cell,
    write_lesson,
)

pytestmark = [pytest.mark.browser, pytest.mark.slow]

DESKTOP_VIEWPORT = {"width": 1280, "height": 900}
PHONE_VIEWPORT = {"width": 360, "height": 740}
# Preloading would make axe fetch the style sheet, which a file: page cannot do.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
LAST_HEADING = "Is R² = 50%?"
WIDE_FORMULA = f"$$\\hat y = {' + '.join(['w_1 x_1'] * 12)}$$"
ALIGNED_FORMULA = r"$$\begin{aligned} a + b + c &= d \\ e &= f + g + h \end{aligned}$$"
NUMBERED_FORMULA = r"$$u < v \tag{7}$$"
SCENE_SOURCE = """
import plotly.graph_objects as go
def create_traces(height):
    return [go.Scatter3d(x=[0, 1], y=[0, 1], z=[0, height])]
frames = [{"name": str(height), "data": create_traces(height)} for height in (1, 2)]
steps = [{"label": name, "method": "animate", "args": [[name]]} for name in "12"]
layout = {"meta": {"alt": "A line leans."}, "sliders": [{"steps": steps}]}
go.Figure(create_traces(1), layout, frames)
"""
REPORT_SOURCE = """
from course_utils import report
from course_utils.tables import example_file
report(example_file(), "rent")
"""


@pytest.fixture(scope="module")
def lessons_directory(browser, tmp_path_factory):
    return write_lesson(
        tmp_path_factory.mktemp("site") / "01 première.ipynb",
        new_markdown_cell(f"# A lesson {HTML_INJECTION}\n\n{WIDE_FORMULA}\n\n{HTML_INJECTION}"),
        new_markdown_cell(f"{ALIGNED_FORMULA}\n\n{NUMBERED_FORMULA}"),
        new_code_cell(EXPLORER_SOURCE),
        new_code_cell(FIGURE_TEMPLATE.format(HTML_INJECTION) + f"print({HTML_INJECTION!r})"),
        new_code_cell(BLANK_EXERCISE_SOURCE),
        new_code_cell('practice.quiz("00", "slope")'),
        new_markdown_cell(f"## {LAST_HEADING}"),
        create_figure_cell(SCENE_SOURCE, "line"),
        new_code_cell(REPORT_SOURCE),
        new_code_cell("import ipywidgets\nipywidgets.IntSlider()"),
    ).resolve()


@pytest.fixture(scope="module")
def page_path(lessons_directory):
    build_site(lessons_directory / "site #1", lessons_directory)
    return lessons_directory / "site #1/01 première.html"


@contextmanager
def open_offline_page(browser, path, viewport=DESKTOP_VIEWPORT):
    """Yield the page, and then assert that it logged no error and that no request failed."""
    page = browser.new_page(viewport=viewport, offline=True)
    page.set_default_timeout(TIMEOUT_MS)
    browser_errors = []

    def record_console_error(message):
        if message.type == "error":
            browser_errors.append(message.text)

    page.on("console", record_console_error)
    page.on("pageerror", lambda error: browser_errors.append(str(error)))
    page.on("requestfailed", lambda request: browser_errors.append(request.url))
    try:
        page.goto(path.as_uri())
        yield page
    finally:
        page.close()
    assert browser_errors == []


def assert_accessible_without_overflow(page):
    violations = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    serious_violations = [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious_violations == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def wait_for_frame(explorer):
    expect(explorer).to_have_attribute("data-state", "ready", timeout=TIMEOUT_MS)


def test_every_setting_shows_its_own_frame(browser, page_path):
    slopes = enumerate(["-1", "-0.5", "0", "0.5", "1"])
    settings = itertools.product(slopes, ["thick", "thin"], [True, False])
    with open_offline_page(browser, page_path) as page:
        explorer = page.locator(".rc-explorer")
        for (stop_index, slope), shape, is_marked in settings:
            explorer.get_by_role("slider").fill(str(stop_index))
            explorer.get_by_role("radio", name=shape).check()
            explorer.get_by_role("checkbox").set_checked(is_marked)
            wait_for_frame(explorer)
            assert explorer.locator(".rc-readout").text_content() == slope.replace("-", "−")
            svg_texts = explorer.locator("svg text").all_text_contents()
            assert f"{slope} {shape} {is_marked}" in svg_texts


def test_features_that_need_a_kernel_show_a_notice(browser, page_path):
    with open_offline_page(browser, page_path) as page:
        explorer_text = page.locator(".rc-explorer").inner_text()
        assert "Dragging needs Python" in explorer_text
        assert "name: “Ada” (changing it needs Python)" in explorer_text
        assert page.get_by_text("This cell's widget needs Python").is_visible()
        url = page.get_by_role("link", name="Download notebook").get_attribute("href")
        original = page_path.parents[1] / f"{page_path.stem}.ipynb"
        assert (page_path.parent / unquote(url)).read_bytes() == original.read_bytes()


def test_quiz_gives_feedback_and_exercise_help_expands(browser, page_path):
    with open_offline_page(browser, page_path) as page:
        verdicts = []
        for option in page.locator(".rc-option").all():
            option.click()
            verdicts.append(page.locator(".rc-why strong").first.inner_text())
        assert verdicts.count("Right.") == 1 < len(verdicts)
        exercise, solution = find_exercise("predict"), page.locator(".exercise-help pre")
        assert page.locator(".exercise-help summary").count() == len(exercise.hints) + 1
        assert not solution.is_visible()
        page.get_by_text("Solution", exact=True).click()
        assert solution.inner_text() == exercise.source


def test_aligned_equations_meet_at_their_equals_signs(browser, page_path):
    with open_offline_page(browser, page_path) as page:
        upper, lower = (sign.bounding_box() for sign in page.locator("mtd mo", has_text="=").all())
        assert upper["x"] == pytest.approx(lower["x"], abs=1) and upper["y"] < lower["y"]
        c, e = (page.locator("mtd mi", has_text=letter).bounding_box() for letter in "ce")
        assert c["x"] + c["width"] == pytest.approx(e["x"] + e["width"], abs=1)


def test_formulas_are_visible_on_a_phone(browser, page_path):
    with open_offline_page(browser, page_path, PHONE_VIEWPORT) as page:
        # A wide formula scrolls from its first symbol, and a numbered one fits with its number.
        for symbol in page.locator("mover").first, page.get_by_text("(7)"):
            symbol.evaluate("element => element.closest('p').scrollIntoView()")
            expect(symbol).to_be_in_viewport(ratio=0.9)


def test_scene_rotates_and_prints_as_its_poster(browser, page_path):
    with open_offline_page(browser, page_path.with_name("index.html")) as page:
        page.get_by_text("Sections").click()
        page.get_by_role("link", name=LAST_HEADING).click()
        page.wait_for_selector(".scene.interactive")
        expect(page.get_by_role("heading", name=LAST_HEADING)).to_be_in_viewport()
        initial_camera, final_camera = rotate_scene(page.locator(".scene-plot"))
        assert final_camera != pytest.approx(initial_camera, abs=0.1)
        page.emulate_media(media="print")
        assert page.locator("img.poster").is_visible() and page.locator(".rc-picture").is_visible()
        screen_only = page.locator(".site-header, .sections, .scene-plot, .rc-reset")
        assert screen_only.locator("visible=true").count() == 0


def test_scene_is_scaled_down_on_a_phone_and_its_slider_works(browser, page_path):
    with open_offline_page(browser, page_path, PHONE_VIEWPORT) as page:
        page.locator(".scene").scroll_into_view_if_needed()
        plot = page.locator(".interactive .scene-plot")
        assert plot.evaluate("plot => plot._fullLayout.width") > 1.5 * PHONE_VIEWPORT["width"]
        assert plot.bounding_box() == pytest.approx(page.locator(".scene").bounding_box(), abs=1)
        rail = plot.locator(".slider-rail-touch-rect")
        rail.click(position={"x": 0.8 * rail.bounding_box()["width"], "y": 5}, force=True)
        page.wait_for_function("document.querySelector('.scene-plot').data[0].z[1] === 2")


def test_report_has_its_tables_and_plots(browser, page_path):
    with open_offline_page(browser, page_path) as page:
        assert page.locator(".course-report").get_by_role("rowheader", name="Area").is_visible()
        assert page.get_by_alt_text("Diagnostic plots").evaluate("image => image.naturalWidth")


def test_html_in_text_is_not_executed(browser, page_path):
    with open_offline_page(browser, page_path) as page:
        assert page.evaluate("window.injected") is None
        assert page.title() == f"A lesson {HTML_INJECTION}"
        assert page.locator("pre.text-output").inner_text() == HTML_INJECTION
        assert page.get_by_alt_text(HTML_INJECTION).evaluate("image => image.naturalWidth") == 1080


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT], ids=["desktop", "phone"])
def test_pages_fit_the_viewport_and_are_accessible(browser, page_path, viewport):
    with open_offline_page(browser, page_path.with_name("index.html"), viewport) as page:
        assert_accessible_without_overflow(page)
        page.locator("h2 a").click()
        page.wait_for_load_state()
        page.locator(".rc-option").first.click()
        page.get_by_text("Solution", exact=True).click()
        page.locator(".scene").scroll_into_view_if_needed()
        page.wait_for_selector(".scene.interactive")
        assert_accessible_without_overflow(page)


def test_exported_scene_has_a_poster_and_a_page(browser, lessons_directory, tmp_path):
    export_figures(tmp_path, lessons_directory)
    [poster] = tmp_path.glob("*-line.png")
    assert len(Image.open(poster).getcolors()) > 20
    with open_offline_page(browser, poster.with_suffix(".html")) as page:
        page.wait_for_selector("#scene canvas")
        assert page.get_by_text("A line leans.").is_visible()


@pytest.fixture(scope="module")
def course_site(browser, tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    build_site(directory, ROOT / "notebooks")
    return directory


def assert_local_links_resolve(page):
    for url in page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)"):
        if url.startswith("file:"):
            html = Path.from_uri(url.partition("#")[0]).read_text()
            if anchor := unquote(urlsplit(url).fragment):
                assert BeautifulSoup(html, "html.parser").find(id=anchor), url


@pytest.mark.parametrize("stem", [path.stem for path in LESSONS])
def test_course_page_works_on_a_phone(browser, course_site, stem):
    path, rng = course_site / f"{stem}.html", random.Random(0)
    page_files = [path, *course_site.glob(f"assets/{stem}/*")]
    assert sum(file.stat().st_size for file in page_files) < 5_500_000
    with open_offline_page(browser, path, PHONE_VIEWPORT) as page:
        assert_local_links_resolve(page)
        assert page.locator("[id^=explorer-] > img, [id^=quiz-] > noscript").count() == 0
        for explorer in page.locator(".rc-explorer").all():
            for slider in explorer.get_by_role("slider").all():
                last_index = int(slider.get_attribute("max"))
                for stop_index in (0, last_index, rng.randint(0, last_index)):
                    slider.fill(str(stop_index))
                    wait_for_frame(explorer)
        for scene in page.locator(".scene").all():
            scene.scroll_into_view_if_needed()
            scene.and_(page.locator(".interactive")).wait_for()
        assert_accessible_without_overflow(page)
