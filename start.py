"""Install the course into .venv if necessary, and run it.

python start.py [DIR] [--lecture] ...             open the lessons in JupyterLab
python start.py update [DIR]                      get corrections, and keep your work
python start.py reset LESSON [DIR]                start one lesson afresh
python start.py site|figures|report|refresh ...   the course's other commands (try --help)
python start.py test [--all] ...                  lint, types and tests; arguments go to pytest

This file uses only old syntax, so that an old Python can print the version message.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent  # An error here? Use Python 3.15+: python3 start.py
MIN_PYTHON_VERSION = (3, 15)
COMMANDS = ("start", "update", "reset", "site", "figures", "report", "refresh", "--version")
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A stamp holds a hash of the installed requirements, or UNFINISHED. Its name records who created
# .venv, because one that the user created is never deleted.
OWN_STAMP = VENV / "course-installed.txt"
USER_STAMP = VENV / "course-added.txt"
UNFINISHED = "unfinished"
PIP_ERROR = 1  # pip's exit status when it stops cleanly; any other failure may be a partial install


def install_course(extras: str) -> None:
    """Bring .venv up to date. If it is already, this needs no network."""
    stamp = prepare_venv()
    installed = stamp.read_text() if stamp.exists() else UNFINISHED
    required = hash_requirements() + extras
    if installed.startswith(required):  # An install with the test extra also serves for lessons.
        return
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    stamp.write_text(UNFINISHED)
    pip = [str(VENV_PYTHON), "-m", "pip", "install", "-c", "constraints.txt", "-e", "." + extras]
    status = subprocess.call(pip, cwd=ROOT)
    if status == 0:
        stamp.write_text(required)
        return
    if status == PIP_ERROR:
        stamp.write_text(installed)
    if status != PIP_ERROR or extras or installed == UNFINISHED:
        sys.exit(
            "\nThe install did not finish; pip's reason is above. Installing needs the internet\n"
            "and about 1 GB of disk. Check both, then run the same command again."
        )
    print("\nCould not update the course's libraries, so using those installed before.", flush=True)


def hash_requirements() -> str:
    content = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return hashlib.sha256(content).hexdigest()


def prepare_venv() -> Path:
    """Create .venv, or rebuild it if it is ours and unusable. Return the path of its stamp."""
    if VENV_PYTHON.exists() and not OWN_STAMP.exists():
        if not is_venv_usable():
            sys.exit(
                f"{VENV} was made by another tool, and has no pip or a Python older than "
                f"{format_version(MIN_PYTHON_VERSION)}. Rename or delete it."
            )
        return USER_STAMP
    if not is_venv_usable() or OWN_STAMP.read_text() == UNFINISHED:
        create_empty_venv()
    return OWN_STAMP


def is_venv_usable() -> bool:
    """Return False if .venv's Python is too old, has no pip, or was upgraded or removed."""
    code = f"import pip, sys; sys.exit(sys.version_info < {MIN_PYTHON_VERSION})"
    command = [str(VENV_PYTHON), "-c", code]
    return VENV_PYTHON.exists() and subprocess.run(command, capture_output=True).returncode == 0


def create_empty_venv() -> None:
    if VENV.exists():
        VENV_PYTHON.unlink(missing_ok=True)  # First, so that an interrupted removal is detected.
        shutil.rmtree(VENV)
    VENV.mkdir()
    OWN_STAMP.write_text(UNFINISHED)
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot set up pip. On Debian or Ubuntu, install python3-venv.")


def run_checks(pytest_arguments: "list[str]") -> int:
    """Run every check, even after one fails, and return the exit status."""
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["pytest", "-n", "2", *pytest_arguments],
    ]
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Otherwise the workers oversubscribe the cores.
    failed_checks = [
        check for check in checks if subprocess.call([str(VENV_PYTHON), "-m", *check], cwd=ROOT)
    ]
    for check in failed_checks:
        print("Failed:", *check, file=sys.stderr)
    return 1 if failed_checks else 0


def run_command(arguments: "list[str]") -> int:
    if not arguments or arguments[0] not in COMMANDS:
        arguments = ["start", *arguments]
    os.environ["COURSE_START_SCRIPT"] = sys.argv[0]  # For messages that suggest a command.
    command = [str(VENV_PYTHON), "-P", "-m", "regression_course.cli", *arguments]
    if os.name != "nt":
        os.execv(VENV_PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec: leave Ctrl+C to the child.
    return subprocess.call(command)


def format_version(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def launch_course(arguments: "list[str]") -> int:
    if sys.version_info < MIN_PYTHON_VERSION:
        sys.exit(
            f"The course needs Python {format_version(MIN_PYTHON_VERSION)} or newer, and this is "
            f"{format_version(sys.version_info[:3])}.\n"
            "Get one from https://www.python.org/downloads/ and run this file with it."
        )
    if os.pathsep in str(ROOT):
        sys.exit(
            f"The path {ROOT} contains {os.pathsep!r}, which Python and Jupyter use to separate "
            "paths.\nRename that directory, or move the course. (macOS shows ':' in a name as '/'.)"
        )
    # pip would count a library on the user's path as installed, and leave it out of .venv.
    for name in "PYTHONPATH", "PYTHONHOME":
        os.environ.pop(name, None)
    is_test = arguments[:1] == ["test"]
    install_course("[test]" if is_test else "")
    # The editable install breaks if this directory moves, or has a non-ASCII name on Windows.
    os.environ["PYTHONPATH"] = str(ROOT)
    return run_checks(arguments[1:]) if is_test else run_command(arguments)


if __name__ == "__main__":
    try:
        sys.exit(launch_course(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to start again.")
    except OSError as error:
        sys.exit(f"Could not set the course up in {ROOT}: {error}")
