"""The files that state the Python version and the libraries agree with each other."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    "name",
    ["environment.yml", "README.md", ".github/workflows/pages.yml", ".github/workflows/test.yml"],
)
def test_python_version_is_the_same_everywhere(name):
    version = start.format_version(start.MIN_PYTHON_VERSION)
    assert PROJECT["requires-python"] == f">={version}"
    assert set(re.findall(r"(?i)python\b[^\d\n]{1,12}(3\.\d+)", (ROOT / name).read_text())) == {
        version
    }


@pytest.mark.parametrize(
    ("system", "machine"),
    [
        ("linux", "x86_64"),
        ("darwin", "x86_64"),
        ("darwin", "arm64"),
        ("win32", "AMD64"),
        ("win32", "ARM64"),
    ],
)
def test_every_dependency_has_one_pin_within_its_bound(system, machine):
    environment = {"sys_platform": system, "platform_machine": machine}
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(environment)]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert len(versions) == len(pins) and not any(pin.url for pin in pins)
    for line in sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"]):
        requirement = Requirement(line)
        applies = not requirement.marker or requirement.marker.evaluate(environment)
        if applies and requirement.name != PROJECT["name"]:
            assert requirement.specifier, line
            assert versions[canonicalize_name(requirement.name)] in requirement.specifier, line


def test_traceback_contains_no_escaped_colour_codes():
    """IPython 9.19 with Pygments 3.0 prints them as text, in every traceback."""
    command = [sys.executable, "-m", "IPython", "--colors=neutral", "--HistoryManager.enabled=0"]
    result = subprocess.run([*command, "-c", "x = 'a'; 1 / 0"], capture_output=True, text=True)
    assert "ZeroDivisionError" in result.stdout and "\x1b[" in result.stdout
    assert "^[[" not in result.stdout
