"""pytest options for the whole suite.

pytest               everything but the tests marked slow
pytest --all         everything
pytest --lesson 05   only that lesson's tests
pytest --nbval-lax   the lessons must run, but their outputs may differ from the stored ones:
                     for versions of the dependencies other than those in constraints.txt
"""

import re
from collections.abc import Generator

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from course_utils.progress_files import PROGRESS_VARIABLE


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--all", action="store_true", help="run the tests marked slow too")
    parser.addoption("--lesson", metavar="NN", help="run only the tests of one lesson, such as 05")


def pytest_collectstart(collector: pytest.Collector) -> None:
    # nbval already skips PNGs and widget views. A scene's JSON can differ in its last bit.
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += ("application/vnd.plotly.v1+json",)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    # nbval starts a lesson's kernel here. Other tests' servers must still save progress.
    with pytest.MonkeyPatch.context() as monkeypatch:
        if isinstance(item, IPyNbCell):
            monkeypatch.setenv(PROGRESS_VARIABLE, "off")
        return (yield)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    config.hook.pytest_deselected(items=[item for item in items if not is_selected(item, config)])
    items[:] = [item for item in items if is_selected(item, config)]


def is_selected(item: pytest.Item, config: pytest.Config) -> bool:
    if item.get_closest_marker("slow") and not config.getoption("--all"):
        return False
    # A test names its lesson in its path, or else at the start of its parameters' id.
    match = re.search(r"(?:lesson_|^notebooks/|\[)(\d\d)[-_\]]", item.nodeid)
    return config.getoption("--lesson") in (None, match and match[1])
