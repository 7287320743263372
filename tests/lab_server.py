"""Runs a command that starts JupyterLab, and sends requests to that server."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


@contextmanager
def run_server(command, directory: Path, environment=None):
    """Yield the server's info file (url, token and so on) as soon as the server responds."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    runtime_directory, log_path = directory / "runtime", directory / "server.log"
    environment = {
        **os.environ,
        **(environment or {}),
        "JUPYTER_RUNTIME_DIR": str(runtime_directory),
    }
    command = [*command, "--no-browser", "--allow-root", f"--port={port}"]
    with log_path.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while not (server := _find_ready_server(runtime_directory)):
            assert process.poll() is None and time.monotonic() < deadline, log_path.read_text()
            time.sleep(0.01)
        yield server
    finally:
        process.terminate()
        process.wait(60)


def _find_ready_server(runtime_directory):
    for file in runtime_directory.glob("jpserver-*.json"):
        try:
            server = SimpleNamespace(**json.loads(file.read_text()))
            fetch_text(server, "api/status")
        except HTTPError:
            raise
        except OSError, ValueError:  # the file is half written, or the port is not yet open
            continue
        return server
    return None


def fetch_text(server, path, data=None, token=True, method=None):
    """Return the response body. With `data`, the request is a POST."""
    headers = {"Authorization": f"token {server.token}"} if token else {}
    request = Request(server.url + path, data, headers, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read().decode()
