"""start.py's decisions, with mocks of pip and venv. CI runs it with the real ones."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

ROOT = Path(__file__).parents[1]


def copy_script(directory):
    directory.mkdir(exist_ok=True)
    for name in "start.py", "pyproject.toml", "constraints.txt":
        shutil.copy(ROOT / name, directory)
    return directory / "start.py"


@pytest.fixture
def script(tmp_path, monkeypatch):
    """The script's globals. `call` mocks pip and the checks, and `probe` the test of .venv."""
    script = SimpleNamespace(**runpy.run_path(str(copy_script(tmp_path))))

    def create_venv(directory, **options):
        script.VENV_PYTHON.parent.mkdir(parents=True)
        script.VENV_PYTHON.touch()

    script.call = Mock(return_value=0)
    script.probe = Mock(return_value=SimpleNamespace(returncode=0))
    monkeypatch.setattr(subprocess, "run", script.probe)
    monkeypatch.setattr(venv, "create", create_venv)
    monkeypatch.setattr(subprocess, "call", script.call)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    return script


def test_install_runs_only_when_requirements_change(script):
    for extras, install_count in [("", 1), ("", 1), ("[test]", 2), ("", 2), ("[test]", 2)]:
        script.install_course(extras)
        assert script.call.call_count == install_count
    (script.ROOT / "constraints.txt").write_text("numpy==99")
    script.install_course("")
    assert script.call.call_count == 3


@pytest.mark.parametrize("pip_result", [KeyboardInterrupt, [-9]], ids=["Ctrl+C", "pip killed"])
def test_venv_is_rebuilt_after_an_interrupted_install(script, pip_result):
    script.install_course("")
    script.call.side_effect = pip_result
    with pytest.raises((KeyboardInterrupt, SystemExit)):
        script.install_course("[test]")
    (partial_library := script.VENV / "partial_library").touch()
    script.call.side_effect = None
    script.install_course("")
    assert script.call.call_count == 3
    assert not partial_library.exists()


def test_unusable_venv_is_rebuilt(script):
    script.install_course("")
    (old_library := script.VENV / "old_library").touch()
    script.probe.return_value.returncode = 1
    script.install_course("")
    assert script.call.call_count == 2
    assert not old_library.exists()


@pytest.mark.parametrize(("version", "is_usable"), [((3, 14, 9), False), ((3, 15, 0), True)])
def test_venv_with_an_older_python_is_unusable(script, monkeypatch, version, is_usable):
    script.install_course("")
    script.is_venv_usable()
    probe_code = script.probe.call_args.args[0][-1]
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as result:
        patch.setitem(sys.modules, "pip", Mock())
        patch.setattr(sys, "version_info", version)
        exec(probe_code, {})
    assert (result.value.code == 0) == is_usable


def test_users_own_venv_is_never_deleted(script):
    script.VENV_PYTHON.parent.mkdir(parents=True)
    script.VENV_PYTHON.write_text("user's")
    script.install_course("")
    script.call.return_value = -9
    for _ in range(2):
        with pytest.raises(SystemExit, match="did not finish"):
            script.install_course("[test]")
    script.probe.return_value.returncode = 1
    with pytest.raises(SystemExit, match="has no pip or a Python older than 3.15"):
        script.install_course("")
    assert script.VENV_PYTHON.read_text() == "user's"


def test_failed_first_install_gets_a_plain_message(script):
    script.call.return_value = 1
    for _ in range(2):
        with pytest.raises(SystemExit, match="needs the internet"):
            script.install_course("")


def test_failed_update_keeps_the_installed_libraries(script, capsys):
    script.install_course("")
    (library := script.VENV / "library").touch()
    script.call.return_value = 1
    with pytest.raises(SystemExit):
        script.install_course("[test]")
    (script.ROOT / "constraints.txt").write_text("numpy==99")
    script.install_course("")
    assert "using those installed before" in capsys.readouterr().out
    assert library.exists()


def test_pip_does_not_see_the_users_python_path(script):
    os.environ["PYTHONPATH"] = "user_libraries"
    python_paths = []
    script.call.side_effect = lambda *_, **__: (
        python_paths.append(os.environ.get("PYTHONPATH")) or 0
    )
    script.launch_course(["test"])
    assert python_paths[:2] == [None, str(script.ROOT)]


def test_old_python_gets_a_plain_message(script, monkeypatch):
    ast.parse((ROOT / "start.py").read_text(), feature_version=(3, 7))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="3.15 or newer.* 3.14.2"):
        patch.setattr(sys, "version_info", (3, 14, 2))
        script.launch_course([])
    assert not script.VENV.exists()


def test_path_separator_in_the_path_gets_a_plain_message(tmp_path):
    path = copy_script(tmp_path / f"stats 2026{os.pathsep}27")
    result = subprocess.run([sys.executable, path], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"The path {path.parent.resolve()} contains")
    assert not path.with_name(".venv").exists()


@pytest.mark.parametrize(("statuses", "expected"), [([0, 0, 0, 0], 0), ([0, 1, 0, 0], 1)])
def test_every_check_runs_and_any_failure_counts(script, statuses, expected):
    script.call.side_effect = statuses
    assert script.run_checks(["--all"]) == expected
    commands = [call.args[0] for call in script.call.call_args_list]
    assert [command[2] for command in commands] == ["ruff", "ruff", "mypy", "pytest"]
    assert commands[-1][-1] == "--all"
