"""Measures each lesson in a new kernel: the time to its first explorer, Run All, and memory.

python -m benchmarks.lessons [NN ...]
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel

from benchmarks.timing import format_speedup, print_table
from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory
from regression_course.publish.execution import read_lesson

ROUND_COUNT = 3
BASELINE_SOURCE = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from ipywidgets import interact
from sklearn.linear_model import LinearRegression

@interact(slope=(0, 5))
def draw_line(slope):
    plt.plot([0, 1], [0, slope])
    plt.show()
"""
# Simulates the browser's requests. Point positions never repeat, so they fill the cache.
RANDOM_REQUESTS_SOURCE = """
import random
from ipywidgets.widgets.widget import _instances
from course_utils.widgets import Explorer, Points

def send_random_requests(count):
    explorers = [widget for widget in _instances.values() if isinstance(widget, Explorer)]
    for explorer in random.choices(explorers, k=count):
        values = {name: random.choice(c.get_stops()) for name, c in explorer.controls.items()}
        for name, control in explorer.controls.items():
            if isinstance(control, Points):
                values[name] = control.build_argument(control.value) * random.uniform(0.99, 1.01)
        request = {"id": "", "setting": explorer._encode_values(values), "prefetch": False}
        explorer._handle_request(None, request, [])
"""


class Kernel:
    def __init__(self, directory: Path) -> None:
        self.manager, self.client = start_new_kernel(cwd=str(directory), stderr=subprocess.DEVNULL)
        self.process = psutil.Process(self.manager.provisioner.pid)

    def run_cell(self, code: str, cell_id: str = "") -> bool:
        """Run a cell as JupyterLab does, and return whether it displayed an explorer."""
        content = {"code": code, "silent": False, "store_history": True}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        self.client.shell_channel.send(request)
        has_explorer = False
        while True:
            message = self.client.get_iopub_msg()
            content = message["content"]
            if message["msg_type"] == "error":
                raise RuntimeError(content["evalue"])
            has_explorer |= content.get("data", {}).get("text/plain", "").startswith("<Explorer")
            is_reply = message["parent_header"].get("msg_id") == request["msg_id"]
            if is_reply and content.get("execution_state") == "idle":
                return has_explorer

    def get_memory_mb(self) -> float:
        return self.process.memory_info().rss / 1e6

    def get_peak_memory_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


@contextmanager
def start_kernel() -> Iterator[Kernel]:
    kernel = Kernel(get_bundled_directory())
    try:
        yield kernel
    finally:
        kernel.client.stop_channels()
        kernel.manager.shutdown_kernel(now=True)


def time_cells(kernel: Kernel, cells: list[str]) -> tuple[float, float, int]:
    """Return the seconds to the first explorer and to the end, and that explorer's cell index."""
    start, explorer_timings = time.perf_counter(), []
    for index, code in enumerate(cells):
        if kernel.run_cell(code, str(index)):
            explorer_timings.append((time.perf_counter() - start, index))
    first_seconds, index = explorer_timings[0] if explorer_timings else (0.0, 0)
    return first_seconds, time.perf_counter() - start, index


def measure_memory_growth(kernel: Kernel, code: str, cell_id: str, run_count: int) -> str:
    initial_mb = kernel.get_memory_mb()
    for _ in range(run_count):
        kernel.run_cell(code, cell_id)
    return f"{kernel.get_memory_mb() - initial_mb:+.0f} MB"


def measure_lesson(path: Path) -> list[str]:
    cells = [cell.source for cell in read_lesson(path).cells if cell.cell_type == "code"]
    baseline_timings, lesson_timings = [], []
    for round_number in range(1, ROUND_COUNT + 1):
        with start_kernel() as kernel:
            baseline_timings.append(time_cells(kernel, [BASELINE_SOURCE])[1])
        with start_kernel() as kernel:
            *seconds, index = time_cells(kernel, cells)
            lesson_timings.append(seconds)
            if round_number == ROUND_COUNT:
                memory = [f"{kernel.get_peak_memory_mb():.0f} MB"]
                kernel.run_cell(RANDOM_REQUESTS_SOURCE)
                memory.append(measure_memory_growth(kernel, "send_random_requests(1000)", "", 1))
                memory.append(measure_memory_growth(kernel, cells[index], str(index), 20))
    baseline_seconds = statistics.median(baseline_timings)
    first_seconds, total_seconds = map(statistics.median, zip(*lesson_timings, strict=True))
    return [
        path.name[:2],
        f"{baseline_seconds:.2f} s",
        f"{first_seconds:.2f} s",
        format_speedup(first_seconds, baseline_seconds),
        f"{total_seconds:.1f} s",
        f"{total_seconds / baseline_seconds:.1f}",
        *memory,
    ]


if __name__ == "__main__":
    prefixes = tuple(sys.argv[1:]) or ("",)
    header = ["lesson", "the usual cell", "first explorer", "faster by", "Run All"]
    header += ["in usual cells", "peak memory", "1,000 moves", "20 re-runs"]
    paths = [
        path for path in find_notebooks(get_bundled_directory()) if path.name.startswith(prefixes)
    ]
    print_table("Lessons", header, map(measure_lesson, paths))
