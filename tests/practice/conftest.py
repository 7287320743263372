import pytest

from course_utils.practice import progress


@pytest.fixture(autouse=True)
def isolated_state(monkeypatch, tmp_path):
    """Reset the progress record, and work in a directory with no instructor's content."""
    progress._get_cached_store.cache_clear()
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes a file beside the notebook, without translating newlines."""

    def write_text(relative_path, text, encoding="utf-8"):
        path = tmp_path / relative_path
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write_text
