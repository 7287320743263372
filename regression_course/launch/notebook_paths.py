"""Locates the lessons' notebooks."""

import re
from pathlib import Path


def get_bundled_directory() -> Path:
    """Return the course's notebooks directory: in the package if installed, else beside it."""
    package_directory = Path(__file__).resolve().parents[1]
    installed_directory = package_directory / "notebooks"
    if installed_directory.is_dir():
        return installed_directory
    return package_directory.parent / "notebooks"


def find_notebooks(directory: Path) -> list[Path]:
    """Return the notebooks in `directory`, sorted by name. Raise ValueError if there are none."""
    notebooks = sorted(directory.glob("[!.]*.ipynb"))
    if not notebooks:
        cause = "holds no notebooks (.ipynb files)" if directory.is_dir() else "is not a directory"
        raise ValueError(f"{directory} {cause}. Pass --lessons the directory with the notebooks.")
    return notebooks


def get_new_version_path(path: Path, number: int) -> Path:
    """Return where `update` saves a version beside `path`: NAME.new, then NAME.new-2 and so on."""
    return path.with_stem(f"{path.stem}.new" if number == 1 else f"{path.stem}.new-{number}")


def find_older_copy(path: Path) -> Path | None:
    """Return the file that `path` was saved beside, if it is such a new version."""
    match = re.fullmatch(r"(.+)\.new(-\d+)?", path.stem)
    return path.with_stem(match[1]) if match and path.with_stem(match[1]).exists() else None
