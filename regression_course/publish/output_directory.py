"""Writes an export to a directory without overwriting or deleting any other file in it.

A hidden manifest maps each exported file to its digests. A file is replaced or deleted only if its
content matches one of them. The manifest is a stored format: earlier releases' must stay readable.
"""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from course_utils.atomic_write import write_file_atomically

type FileContents = dict[str, bytes]  # by relative path, with forward slashes
type Manifest = dict[str, list[str]]


def compute_digest(content: bytes) -> str:
    """Return a short hash that is unaffected by Git's conversion of line endings."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


class OutputDirectory:
    """The directory at `path`. Each `command` has its own manifest, so commands can share it."""

    def __init__(self, path: Path, command: str) -> None:
        self.path = path.resolve()
        self._manifest_name = f".{command}-files.json"
        self._reject_links(self._manifest_name)
        self._manifest = _read_manifest(self.path / self._manifest_name)

    def require_writable(self, names: Iterable[str]) -> None:
        """Raise ValueError if writing one of `names` would overwrite a file that is not owned."""
        for name in names:
            self._reject_links(name)
            path = self.path / name
            for parent in path.parents:
                if parent.exists() and not parent.is_dir():
                    raise ValueError(f"{parent} is a file, where a directory is needed.")
            if path.exists() and not self._owns_file(name):
                reason = "has been edited" if name in self._manifest else "is not from this command"
                raise ValueError(
                    f"{path} {reason}, and would be overwritten. "
                    "Move it, or pass another output directory."
                )

    def write_files(self, files: Mapping[str, bytes]) -> None:
        """Replace the previous export with `files`. If one cannot be written, none is."""
        self.require_writable(files)
        manifest = {name: [compute_digest(content)] for name, content in files.items()}
        # A killed process leaves both old and new files, so the interim manifest lists both.
        interim_manifest = self._manifest | {
            name: digests + self._manifest.get(name, []) for name, digests in manifest.items()
        }
        self._write_or_roll_back({self._manifest_name: _encode_manifest(interim_manifest), **files})
        for name in self._manifest.keys() - files.keys():
            if self._owns_file(name):
                self._delete_file(self.path / name)
        write_file_atomically(self.path / self._manifest_name, _encode_manifest(manifest))
        self._manifest = manifest

    def _write_or_roll_back(self, files: Mapping[str, bytes]) -> None:
        originals: dict[Path, bytes | None] = {}
        try:
            for name, content in files.items():
                path = self.path / name
                originals[path] = _read_if_exists(path)
                write_file_atomically(path, content)
        except BaseException:
            # In reverse order, no step needs more disk space than the write that it undoes.
            for path, original in reversed(originals.items()):
                if _read_if_exists(path) == original:
                    continue
                if original is None:
                    self._delete_file(path)
                else:
                    write_file_atomically(path, original)
            raise

    def _is_direct_path(self, name: str) -> bool:
        """Return True if `name` is inside the directory, through no symbolic link or `..`."""
        path = self.path / name
        return path.resolve() == path and path.is_relative_to(self.path)

    def _reject_links(self, name: str) -> None:
        if not self._is_direct_path(name):
            path = self.path / name
            raise ValueError(
                f"{path} leads to {path.resolve()} through a symbolic link. "
                "Remove the link, or pass another output directory."
            )

    def _owns_file(self, name: str) -> bool:
        """Return True if the command wrote the file, and it has not been edited since."""
        path = self.path / name
        if not (self._is_direct_path(name) and path.is_file()):
            return False
        return compute_digest(path.read_bytes()) in self._manifest.get(name, [])

    def _delete_file(self, path: Path) -> None:
        """Delete a file, and the subdirectories that this leaves empty."""
        path.unlink()
        for parent in path.parents:
            if parent == self.path or any(parent.iterdir()):
                break
            parent.rmdir()


def _read_if_exists(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _read_manifest(path: Path) -> Manifest:
    if not path.exists():
        return {}
    try:
        return {name: list(digests) for name, digests in json.loads(path.read_bytes()).items()}
    except ValueError, TypeError, AttributeError:
        raise ValueError(
            f"Manifest {path} is not a JSON object of lists. Pass an empty output directory."
        ) from None


def _encode_manifest(manifest: Manifest) -> bytes:
    """Encode as JSON with one file on each line, which keeps diffs short."""
    lines = (f"{json.dumps(name)}: {json.dumps(manifest[name])}" for name in sorted(manifest))
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
