import os

import pytest

from regression_course.publish.posters import find_chromium
from tests.browser import lab


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        reason = "no Chromium or Chrome on PATH"
        if os.environ.get("COURSE_REQUIRE_BROWSER"):
            pytest.fail(reason)
        pytest.skip(reason)
    with lab.launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    # The name has a space and a non-ASCII character, as a student's directory may.
    with lab.run_jupyterlab(tmp_path_factory.mktemp("lab") / "mes leçons") as lab_server:
        yield lab_server
