"""A second `python start.py` against plain `jupyter lab`, until Lab's page is served.

Both use the clone's .venv, which the first, untimed round installs if need be.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import start
from tests.lab_server import fetch_text, run_server

ROUND_COUNT = 7
TARGET_RATIO = 1.3
COMMANDS = {
    "python start.py": [sys.executable, start.__file__, "--"],
    "jupyter lab": [str(start.VENV_PYTHON), "-m", "jupyterlab"],
}


def time_startup(command: list[str], directory: Path) -> float:
    environment = {
        name: str(directory / name) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")
    }
    start_time = time.perf_counter()
    with run_server(command, directory, environment) as server:
        fetch_text(server, "lab")
        return time.perf_counter() - start_time


def run_benchmark() -> None:
    subprocess.run([sys.executable, start.__file__, "--help"], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as directory:
        rounds = [
            [time_startup(command, Path(directory)) for command in COMMANDS.values()]
            for _ in range(1 + ROUND_COUNT)
        ]
    course_seconds, lab_seconds = map(statistics.median, zip(*rounds[1:], strict=True))
    ratio = course_seconds / lab_seconds
    print("| a second `python start.py` | `jupyter lab` | ratio | target |")
    print("| --- | --- | --- | --- |")
    print(
        f"| {course_seconds:.2f} s | {lab_seconds:.2f} s | {ratio:.2f} | at most {TARGET_RATIO} |"
    )


if __name__ == "__main__":
    run_benchmark()
