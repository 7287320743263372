"""Writes a file so that an interruption leaves either its old content or its new content."""

import shutil
import stat
from pathlib import Path
from tempfile import TemporaryDirectory


def write_file_atomically(path: Path, content: bytes) -> None:
    """Write `content` to `path`, creating its parent directories.

    An existing file keeps its permissions. A symbolic link is kept, and its target is replaced.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # In a directory, the file gets the default permissions; NamedTemporaryFile's would be 0600.
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as directory:
        temporary_path = Path(directory, path.name)
        temporary_path.write_bytes(content)
        if path.exists():
            shutil.copymode(path, temporary_path)
        temporary_path.replace(path)


def is_read_only(path: Path) -> bool:
    """Return True for a write-protected file, which `write_file_atomically` would still replace."""
    return path.exists() and not path.stat().st_mode & stat.S_IWUSR
