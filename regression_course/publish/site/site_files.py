"""Assembles the site: the lessons' pages, the index, and the shared style sheet and script."""

from collections.abc import Sequence
from importlib.resources import files as package_files
from pathlib import Path

lazy from plotly.offline import get_plotlyjs

from course_utils.practice.quizzes import BROWSER as QUIZ_ASSETS
from regression_course.publish.output_directory import FileContents
from regression_course.publish.site.lesson_page import LessonPage
from regression_course.publish.site.templates import TEMPLATES
lazy from course_utils.widgets.explorer import read_view_script

INDEX_NAME = "index.html"
_SITE_ASSETS = Path(__file__).with_name("browser")


def render_site_files(pages: Sequence[LessonPage]) -> FileContents:
    """Return every file of a site that has these `pages`, in this order."""
    texts = {
        INDEX_NAME: TEMPLATES.get_template("index.html").render(pages=pages),
        "assets/course.css": _bundle_style_sheets(),
        "assets/course.js": _bundle_scripts(),
    }
    if any(page.script_urls["scene"] for page in pages):
        texts["assets/plotly.min.js"] = get_plotlyjs()
    files: FileContents = {}
    for index, page in enumerate(pages):
        texts[page.file_name] = TEMPLATES.get_template("lesson.html").render(
            page=page,
            previous_page=pages[index - 1] if index > 0 else None,
            next_page=pages[index + 1] if index + 1 < len(pages) else None,
        )
        files |= page.files
    return files | {name: text.encode() for name, text in texts.items()}


def _bundle_style_sheets() -> str:
    explorer_css = package_files("course_utils.widgets") / "browser" / "explorer.css"
    paths = (explorer_css, QUIZ_ASSETS / "quiz.css", _SITE_ASSETS / "site.css")
    return "\n".join(path.read_text() for path in paths)


def _bundle_scripts() -> str:
    """Join the modules into one classic script, because a file: page cannot import modules."""
    quiz_js = (QUIZ_ASSETS / "quiz.js").read_text().replace("export function", "function")
    modules = [
        (_SITE_ASSETS / "page.js").read_text(),
        quiz_js + "course.mountQuiz = mount;",
        read_view_script() + (_SITE_ASSETS / "prerendered_explorer.js").read_text(),
    ]
    blocks = "".join(f"{{\n{module}\n}}\n" for module in modules)  # a scope for each module
    return f'"use strict";\nconst course = {{}};\n{blocks}'
