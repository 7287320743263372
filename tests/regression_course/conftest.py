import nbformat
import pytest


@pytest.fixture(autouse=True)
def isolate_jupyter_directories(tmp_path, monkeypatch):
    """Keep these tests out of the real user's Jupyter directories."""
    for name in "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR":
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture
def lessons(tmp_path):
    """An instructor's directory: two notebooks, files beside them, and cache files."""
    directory = tmp_path / "leçons à moi"
    for name in "questions/01.toml", "data.csv", ".ipynb_checkpoints/x.ipynb", "__pycache__/x.pyc":
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text("x")
    for name in "00 début.ipynb", "01-next.ipynb":
        nbformat.write(nbformat.v4.new_notebook(), directory / name)
    return directory
