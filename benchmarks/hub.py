"""Ten students on a real JupyterHub, with hub/jupyterhub_config.py.

python -m benchmarks.hub

Run it as root, on a disposable Linux machine set up as in docs/hub.md, with the `bench` extra.
It adds Unix accounts, and removes them afterwards. The hub listens on loopback only.
"""

import random
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import requests

from benchmarks.hub_student import HUB_URL, Student
from benchmarks.timing import format_milliseconds, print_table
from tests.browser import lab

CONFIG_PATH = Path(__file__).parents[1] / "hub" / "jupyterhub_config.py"
CLASS_SIZE = 10
FIRST_LESSON = "my-course/00-start-here.ipynb"
LESSON = "my-course/06-real-data.ipynb"  # all of California
STOP_SERVERS_OPTION = "--JupyterHub.cleanup_servers=True"
MOVE_COUNT, MOVES_PER_SECOND = 100, 5


@contextmanager
def create_account(name: str) -> Iterator[Student]:
    student = Student(name, secrets.token_hex(12))
    subprocess.run(["useradd", "--create-home", name], check=True)  # fails if the name is taken
    try:
        subprocess.run(["chpasswd"], input=f"{name}:{student.password}", text=True, check=True)
        yield student
    finally:
        for process in psutil.process_iter(["username"]):  # servers outlive a failed check's hub
            if process.info["username"] == name:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        subprocess.run(["userdel", "--force", "--remove", name], capture_output=True)


@contextmanager
def run_hub(directory: str, students: list[Student], *options: str) -> Iterator[psutil.Process]:
    """Run a hub with its database in `directory`. Servers outlive it, unless `options` say so."""
    with tempfile.NamedTemporaryFile("w", dir=directory, suffix=".log", delete=False) as log:
        shutil.copy(CONFIG_PATH, directory)
        Path(directory, "students.txt").write_text("\n".join(student.name for student in students))
        command = [sys.executable, "-m", "jupyterhub", *options]
        process = psutil.Popen(command, cwd=directory, stdout=log, stderr=log)
        try:
            while "JupyterHub is now running" not in (log_text := Path(log.name).read_text()):
                if process.poll() is not None:
                    sys.exit(log_text)
                time.sleep(0.2)
            yield process
        finally:
            process.terminate()
            process.wait(120)


def is_refused(send_request: Callable[..., object], *arguments: object) -> bool:
    with suppress(requests.HTTPError):
        send_request(*arguments)
        return False
    return True


def check_logins(listed: Student, classmate: Student, unlisted: Student) -> None:
    assert is_refused(Student(listed.name, "not the password").log_in)
    assert is_refused(unlisted.log_in)
    assert is_refused(listed.send_request, "GET", f"user/{classmate.name}/api/contents/my-course")
    read_command = ["cat", Path(f"~{classmate.name}", FIRST_LESSON).expanduser()]
    assert subprocess.run(read_command, user=listed.name, capture_output=True).returncode != 0
    print("Refused: a wrong password, an unlisted account, a classmate's server and files.")


def check_edits_are_kept(student: Student) -> None:
    lesson = student.read_notebook(FIRST_LESSON)
    lesson["cells"][0]["source"] += "\n\nMy own note."
    student.write_notebook(FIRST_LESSON, lesson)
    student.stop_server()
    student.start_server()
    assert student.read_notebook(FIRST_LESSON)["cells"][0]["source"].endswith("My own note.")
    print("An edit survives the next login.")


def check_browser_login(student: Student) -> None:
    with lab.launch_chromium() as browser:
        page = browser.new_page()
        page.goto(HUB_URL)
        page.get_by_label("Username").fill(student.name)
        page.get_by_label("Password").fill(student.password)
        page.get_by_label("Password").press("Enter")
        page.get_by_text("| Idle").wait_for(timeout=lab.TIMEOUT_MS)
        page.locator(".jp-CodeCell .cm-content").first.press("Shift+Enter")
        explorer = lab.Explorer(page.locator(".rc-explorer").first)
        start = explorer.get_setting()
        assert list(explorer.move_every_control())[-1] != start
    print("In a browser, logging in opens lesson 00, and its explorer moves.")


def measure_latencies(student: Student) -> list[float]:
    rng, latencies = random.Random(student.name), []
    for _ in range(MOVE_COUNT):
        latencies.append(student.time_slider_move(rng))
        time.sleep(rng.expovariate(MOVES_PER_SECOND))
    return latencies


def get_resource_usage(processes: list[psutil.Process]) -> tuple[float, float]:
    """Return proportional set size in megabytes, and CPU time in seconds."""
    memory = sum(process.memory_full_info().pss for process in processes) / 1e6
    return memory, sum(sum(process.cpu_times()[:2]) for process in processes)


def measure_load(students: list[Student], hub_process: psutil.Process) -> Iterator[list[str]]:
    def format_latencies(seconds: list[float]) -> str:
        median, percentile_95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        return f"{format_milliseconds(median)}; 1 in 20 over {format_milliseconds(percentile_95)}"

    with ThreadPoolExecutor(len(students)) as pool:
        start = time.perf_counter()
        list(pool.map(lambda student: student.log_in().start_server(), students))
        yield ["all log in at once", f"{time.perf_counter() - start:.0f} s"]
        start = time.perf_counter()
        list(pool.map(lambda student: student.run_all_cells(LESSON), students))
        yield ["all press Run All at once", f"{time.perf_counter() - start:.0f} s"]
        yield [
            "a slider's round trip, one student moving",
            format_latencies(measure_latencies(students[0])),
        ]
        all_processes = [hub_process, *hub_process.children(recursive=True)]
        cpu_seconds_before = get_resource_usage(all_processes)[1]
        concurrent_latencies = sum(pool.map(measure_latencies, students), [])
        yield ["the same, all moving", format_latencies(concurrent_latencies)]
        yield [
            "processor time per move",
            format_milliseconds(
                (get_resource_usage(all_processes)[1] - cpu_seconds_before)
                / len(concurrent_latencies)
            ),
        ]
    names = {student.name for student in students}
    student_processes = [process for process in all_processes if process.username() in names]
    memory_per_student = get_resource_usage(student_processes)[0] / len(students)
    yield ["memory per student: a server and one kernel", f"{memory_per_student:.0f} MB"]
    yield [
        "memory of the hub and its proxy",
        f"{get_resource_usage(all_processes)[0] - get_resource_usage(student_processes)[0]:.0f} MB",
    ]


def run_benchmark() -> None:
    with ExitStack() as stack:
        names = [f"course-trial-{number}" for number in range(CLASS_SIZE + 1)]
        unlisted, *students = (stack.enter_context(create_account(name)) for name in names)
        directory = stack.enter_context(tempfile.TemporaryDirectory())
        hub_process = stack.enter_context(run_hub(directory, students, STOP_SERVERS_OPTION))
        title = f"{CLASS_SIZE} students on {psutil.cpu_count()} cores"
        print_table(title, ["what", "measured"], measure_load(students, hub_process))
        check_logins(students[0], students[1], unlisted)
        check_edits_are_kept(students[0])
        check_browser_login(students[1])


if __name__ == "__main__":
    run_benchmark()
