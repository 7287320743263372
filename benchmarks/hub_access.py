"""Checks updates, restarts, removal from the roster and simultaneous logins on a real JupyterHub.

python -m benchmarks.hub_access

It has the requirements of benchmarks/hub.py, and likewise removes the accounts that it adds.
"""

import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import nbformat
import psutil
import requests

from benchmarks.hub import FIRST_LESSON, STOP_SERVERS_OPTION, create_account, is_refused, run_hub
from benchmarks.hub_student import HUB_URL, Student
from regression_course.copies.base import Base
from regression_course.launch.notebook_paths import get_bundled_directory

SIMULTANEOUS_LOGIN_COUNT = 120
STOP_TIMEOUT = 60  # seconds


def find_processes(student: Student) -> set[int]:
    processes = psutil.process_iter(["username", "status"])
    return {
        process.pid
        for process in processes
        if process.info["username"] == student.name and process.info["status"] != "zombie"
    }


def open_browser_session(student: Student) -> requests.Session:
    """Log in with the form, so that the session holds the hub's and the server's cookies."""
    session = requests.Session()
    session.get(f"{HUB_URL}hub/login")
    form = {"username": student.name, "password": student.password}
    session.post(f"{HUB_URL}hub/login", data=form | {"_xsrf": session.cookies["_xsrf"]})
    assert can_open_lab(session, student)
    return session


def can_open_lab(session: requests.Session, student: Student) -> bool:
    response = session.get(f"{HUB_URL}user/{student.name}/lab", timeout=60)
    return response.ok and "jupyter-config-data" in response.text


def check_update_at_login(directory: str, student: Student) -> None:
    """The student's server keeps running, with an edited copy of an older version of a lesson."""
    lesson = nbformat.read(get_bundled_directory() / Path(FIRST_LESSON).name, 4)
    corrected_source, lesson.cells[0].source = lesson.cells[0].source, "A typo."
    Base.from_lesson(lesson, Path(FIRST_LESSON).name, is_bundled=True).write_metadata(lesson)
    lesson.cells[1].source = "My own code."

    def read_sources_after_login() -> list[str]:
        open_browser_session(student)
        return [cell["source"] for cell in student.read_notebook(FIRST_LESSON)["cells"][:2]]

    with run_hub(directory, [student], STOP_SERVERS_OPTION):
        student.log_in().start_server()
        student.write_notebook(FIRST_LESSON, lesson)
        student.start_kernel(FIRST_LESSON)
        student.execute_code("pass")
        assert read_sources_after_login() == ["A typo.", "My own code."]
        student.socket.close()
        assert read_sources_after_login() == [corrected_source, "My own code."]
    print("A login corrects a closed lesson and skips an open one, with the server still running.")


def check_restart_and_removal(directory: str, kept: Student, removed: Student) -> None:
    students = [kept, removed]
    with run_hub(directory, students):
        for student in students:
            student.log_in().start_server()
            student.start_kernel(FIRST_LESSON)
            student.execute_code("result = 42")
        kept_session, removed_session = map(open_browser_session, students)
        kept_pids = find_processes(kept)
    assert find_processes(kept) == kept_pids, "stopping the hub stopped a server or kernel"
    assert find_processes(removed)

    with run_hub(directory, [kept]):
        kept.connect_to_kernel()
        assert kept.execute_code("print(result)") == "42\n"
        assert can_open_lab(kept_session, kept)
        print("After a restart, a student keeps their session, server, kernel and variables.")

        deadline = time.monotonic() + STOP_TIMEOUT
        while find_processes(removed):
            assert time.monotonic() < deadline, "the removed student still has processes"
            time.sleep(0.5)
        assert is_refused(removed.read_notebook, FIRST_LESSON)
        assert is_refused(removed.start_server)
        assert is_refused(Student(removed.name, removed.password).log_in)
        assert not can_open_lab(removed_session, removed)
        assert not removed_session.get(f"{HUB_URL}hub/spawn").ok
        assert not find_processes(removed)
        print("A removed student loses their server and kernel, token, cookies and login.")

    with run_hub(directory, students, STOP_SERVERS_OPTION):
        removed.log_in().start_server()
        assert removed.read_notebook(FIRST_LESSON)["cells"]
        print("Listed again, they can log in and open their lessons.")
    assert not find_processes(kept) and not find_processes(removed)
    print(f"{STOP_SERVERS_OPTION} stops every server.")


def check_simultaneous_logins(directory: str, students: list[Student]) -> None:
    """`sleep` replaces each server, so that every start stays pending and needs no memory."""

    def request_server(student: Student) -> int:
        url = f"{HUB_URL}hub/api/users/{student.name}/server"
        return requests.post(url, headers=student.log_in().headers, timeout=300).status_code

    command = [f"--Spawner.cmd={argument}" for argument in ("sh", "-c", "exec sleep 300")]
    with run_hub(directory, students, STOP_SERVERS_OPTION, *command):
        with ThreadPoolExecutor(len(students)) as pool:
            status_counts = Counter(pool.map(request_server, students))
        assert status_counts == {202: len(students)}, status_counts
        assert all(map(find_processes, students))
    print(f"{len(students)} simultaneous logins each start a process.")


def run_benchmark() -> None:
    with ExitStack() as stack:
        names = [f"course-trial-{number}" for number in range(SIMULTANEOUS_LOGIN_COUNT)]
        students = [stack.enter_context(create_account(name)) for name in names]
        check_update_at_login(stack.enter_context(tempfile.TemporaryDirectory()), students[2])
        check_restart_and_removal(stack.enter_context(tempfile.TemporaryDirectory()), *students[:2])
        check_simultaneous_logins(stack.enter_context(tempfile.TemporaryDirectory()), students)


if __name__ == "__main__":
    run_benchmark()
