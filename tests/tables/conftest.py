import pytest

from course_utils import read_table


@pytest.fixture
def read_contents(tmp_path):
    """Return a function that writes text to t.csv, and reads it with `read_table`."""

    def read_text(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return read_table(tmp_path / "t.csv", **options)

    return read_text
