import pytest

from course_utils.progress_files import PROGRESS_VARIABLE


@pytest.fixture(autouse=True)
def disable_progress_files(monkeypatch):
    monkeypatch.setenv(PROGRESS_VARIABLE, "off")
