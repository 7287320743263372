"""The wheel, built from the sdist and installed outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError

import pytest
from jupyter_client import BlockingKernelClient

from regression_course.launch.lab import PROJECTOR_SETTINGS
from regression_course.launch.notebook_paths import find_notebooks
from tests.lab_server import fetch_text, run_server

ROOT = Path(__file__).parents[3]
COMMAND = [sys.executable, "-m", "regression_course.cli", "start"]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def install_directory(tmp_path_factory):
    """The directory that the wheel is installed in. The libraries are those of the tests."""
    dist_directory, site_directory = (
        tmp_path_factory.mktemp("dist"),
        tmp_path_factory.mktemp("site") / "à part",
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", dist_directory, ROOT], check=True
    )
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", site_directory, *dist_directory.glob("*.whl")], check=True)
    return site_directory


def list_files(directory):
    paths = [path.relative_to(directory) for path in directory.rglob("*") if path.is_file()]
    return {p for p in paths if not any(s.startswith((".", "__pycache__")) for s in p.parts)}


def test_wheel_contains_every_file(install_directory):
    lessons = {"notebooks" / path for path in list_files(ROOT / "notebooks")}
    for package, added_files in [("course_utils", set()), ("regression_course", lessons)]:
        assert list_files(install_directory / package) == list_files(ROOT / package) | added_files
        assert (install_directory / package / "py.typed").exists()
    assert list(install_directory.glob("*/regression-course*"))
    assert list(install_directory.glob("etc/jupyter/jupyter_server_config.d/*.json"))


def test_start_serves_the_lessons_whatever_the_users_own_settings(install_directory, tmp_path):
    config = tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.json"
    other_kernel = tmp_path / "JUPYTER_DATA_DIR" / "kernels" / "python3" / "kernel.json"
    for path, content in [
        (config, {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "127.0.0.2"}}),
        (other_kernel, {"argv": ["no-such-python"], "display_name": "Old", "language": "python"}),
    ]:
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(content))
    first_lesson = find_notebooks(ROOT / "notebooks")[0].name

    command = [*COMMAND, "Zoë's cours d'été", "--"]
    with run_server(command, tmp_path, {"PYTHONPATH": str(install_directory)}) as server:
        assert server.hostname == "localhost"
        assert Path(server.root_dir) == tmp_path.resolve() / "Zoë's cours d'été"
        with pytest.raises(HTTPError, match="403"):
            fetch_text(server, "api/contents", token=False)
        page = fetch_text(server, f"?token={server.token}")
        assert f'"treePath": "{first_lesson}"' in page
        assert '"news": {"disabled": true}' in page
        assert '"can_install": false' in page

        cells = json.loads(fetch_text(server, f"api/contents/{first_lesson}"))["content"]["cells"]
        assert {cell["metadata"]["trusted"] for cell in cells if "outputs" in cell} == {True}

        kernel = json.loads(fetch_text(server, "api/kernels", b'{"name": "python3"}'))
        code = "from course_utils import datasets as d; print(len(d.penguins()), d.__file__)"
        output = execute_in_kernel(tmp_path / "runtime" / f"kernel-{kernel['id']}.json", code)
        assert output.startswith(f"344 {install_directory}")
    assert "without encryption" not in (tmp_path / "server.log").read_text()
    assert list(config.parent.iterdir()) == [config]


def execute_in_kernel(connection_file, code):
    client = BlockingKernelClient(connection_file=str(connection_file))
    client.load_connection_file()
    client.start_channels()
    messages = []
    try:
        client.wait_for_ready(60)
        client.execute_interactive(code, timeout=60, output_hook=messages.append)
    finally:
        client.stop_channels()
    return "".join(message["content"].get("text", "") for message in messages)


def test_lecture_adds_the_projectors_styles(lessons, tmp_path):
    with run_server([*COMMAND, "--lecture", "--lessons", lessons, "--"], tmp_path) as server:
        page = fetch_text(server, f"?token={server.token}")
        assert "custom/custom.css" in page
        assert f'"treePath": {json.dumps("00 début.ipynb")}' in page
        styles = (PROJECTOR_SETTINGS / "custom" / "custom.css").read_bytes().decode()
        assert fetch_text(server, "custom/custom.css") == styles
