"""Every `>>>` example in the package's docstrings, and in the reference page, runs as shown."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import course_utils

PACKAGE_DIRECTORY = Path(course_utils.__file__).parent
MODULE_NAMES = [
    ".".join(path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )
    for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))
    if ">>> " in path.read_text()
]
OPTION_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("name", MODULE_NAMES)
def test_docstring_examples_pass(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(import_module(name), optionflags=OPTION_FLAGS)
    assert result.attempted and not result.failed


def test_reference_page_examples_pass():
    page = (Path(__file__).parents[2] / "docs" / "reference.md").read_text()
    examples = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "reference", "", 0)
    result = doctest.DocTestRunner(optionflags=OPTION_FLAGS).run(examples)
    assert result.attempted and not result.failed
