"""Every lesson, as it is stored. `pytest tests/notebooks --lesson 05` checks one."""

import pytest

from regression_course.publish.execution import read_lesson
from regression_course.publish.refresh import MAX_NOTEBOOK_BYTES
from tests.notebooks.links import find_broken_links
from tests.notebooks.lint import lint_notebook
from tests.notebooks.markup import LESSONS, ROOT
from tests.notebooks.prose_numbers import find_unsupported_numbers

DOCUMENTATION_PATHS = [
    *ROOT.glob("*.md"),
    *sorted(ROOT.glob("docs/*.md")),
    *ROOT.glob("figures/*.md"),
]
parametrize_by_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def assert_no_messages(messages):
    if message := "\n".join(messages):
        pytest.fail(message, pytrace=False)


def test_notebooks_are_discovered():
    assert LESSONS


@parametrize_by_lesson
def test_numbers_in_the_prose_are_in_the_outputs(path):
    assert_no_messages(find_unsupported_numbers(read_lesson(path)))


@parametrize_by_lesson
def test_notebook_passes_lint_checks(path):
    assert_no_messages(lint_notebook(read_lesson(path)))


@parametrize_by_lesson
def test_notebook_is_within_the_size_limit(path):
    assert path.stat().st_size <= MAX_NOTEBOOK_BYTES, "Use fewer or simpler pictures."


@parametrize_by_lesson
def test_lesson_links_resolve(path):
    assert_no_messages(find_broken_links(path, root_directory=path.parent))


@pytest.mark.parametrize(
    "path", DOCUMENTATION_PATHS, ids=lambda path: path.relative_to(ROOT).as_posix()
)
def test_documentation_links_resolve(path):
    assert_no_messages(find_broken_links(path, root_directory=ROOT))
