"""The allow-list: selects what students receive from a lessons directory.

Every command that publishes lessons reads them through a `Handout`.
"""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from course_utils.progress_files import STATE_DIRECTORY, is_record_directory
from regression_course.launch.notebook_paths import (
    find_notebooks,
    find_older_copy,
    get_bundled_directory,
)
lazy from regression_course.launch.redaction import redact_file

# Each kind of private content, by the name that `--include PATTERN:KIND` takes.
PRIVATE_KINDS = {
    "solution": "cells tagged solution",
    "remove-cell": "cells tagged remove-cell",
    "notes": "speaker notes",
    "comments": "Markdown comments",
    "update-notes": "notes that update inserted",
}
# These are not worth reporting.
_CACHE_NAMES = {"__pycache__", ".ipynb_checkpoints", ".DS_Store", STATE_DIRECTORY}
_PRIVATE_WORD = re.compile("solution|answer", re.IGNORECASE)
_ALLOWED_PATH = re.compile(
    r"[^/]+\.ipynb|questions/[^/]+\.toml"
    r"|lesson_\d+(_\w+)?/(exercises\.py|figures\.py|questions\.toml)"
    r"|.+\.(csv|tsv|dat|json|geojson|jsonl|arff)(\.(gz|bz2|xz|zip))?"
    r"|.+\.(xlsx?|ods|parquet|feather|npy|npz|dta|sav)"
    r"|.+\.(png|jpe?g|gif|svg|webp)",
    re.IGNORECASE,
)


class Handout:
    """The part of `lessons_directory` that students receive.

    Parameters
    ----------
    lessons_directory
        The instructor's directory. It is only read.
    output_directory
        Where the command writes. It is never part of the handout.
    include_patterns
        Glob patterns relative to `lessons_directory`. `PATTERN` adds the matching files and
        directories. `PATTERN:KIND` keeps one of `PRIVATE_KINDS` in the matching notebooks.

    Attributes
    ----------
    files
        Every selected file.
    included_files
        The files that `include_patterns` selected, whether or not the allow-list has them.
    lessons
        The selected top-level notebooks, in name order.
    """

    def __init__(
        self, lessons_directory: Path, output_directory: Path, include_patterns: Sequence[str] = ()
    ) -> None:
        notebooks = {path.name for path in find_notebooks(lessons_directory)}
        self.directory = lessons_directory.resolve()
        self.is_bundled = self.directory == get_bundled_directory()
        self.output_directory = output_directory.resolve()
        self.files: list[Path] = []
        self.included_files: list[Path] = []
        self._exclusion_reasons: dict[Path, str] = {}
        self._redacted: dict[Path, tuple[bytes, list[str]]] = {}
        self._matches = {pattern: self._expand_pattern(pattern) for pattern in include_patterns}
        self._requested_files = set().union(
            *(paths for pattern, paths in self._matches.items() if not _split_kind(pattern)[1])
        )
        self._requested_directories = {
            parent for path in self._requested_files for parent in path.parents
        }
        self._select_files(self.directory)
        self.lessons = [
            path for path in self.files if path.parent == self.directory and path.name in notebooks
        ]
        if not self.lessons:
            reasons = (f"{n} {self._exclusion_reasons[self.directory / n]}" for n in notebooks)
            raise ValueError(
                f"Every notebook in {lessons_directory} is left out: {'; '.join(sorted(reasons))}. "
                "Add one with --include PATTERN."
            )

    def get_kept_kinds(self, path: Path) -> set[str]:
        """Return the kinds of private content that `include_patterns` keeps in a notebook."""
        kinds = {
            _split_kind(pattern)[1] for pattern, paths in self._matches.items() if path in paths
        }
        return kinds - {""}

    def read_file(self, path: Path) -> bytes:
        """Return one of `files` as students receive it."""
        return self._redact_notebook(path)[0] if is_notebook(path) else path.read_bytes()

    def print_summary(self, files: Collection[Path]) -> None:
        """Print what is left out and why, and what `include_patterns` adds.

        Private cells and additions are listed only for `files`, the subset that is being written.
        """
        excluded = [
            f"{self._format_path(p)} {reason}" for p, reason in self._exclusion_reasons.items()
        ]
        for path in filter(is_notebook, files):
            try:
                removed_counts = Counter(self._redact_notebook(path)[1])
            except ValueError:
                continue  # `read_file` raises the error again, for the command to report
            excluded += [
                f"{self._format_path(path)}:{kind} ({PRIVATE_KINDS[kind]}: {count})"
                for kind, count in removed_counts.items()
            ]
        added = [self._format_path(path) for path in self.included_files if path in files]
        for heading, lines in [
            ("Left out for students (--include PATTERN adds an item):", excluded),
            ("Added by --include:", added),
        ]:
            if lines:
                print(heading, *lines, sep="\n  ", flush=True)
        for pattern, paths in self._matches.items():
            if paths.isdisjoint(self.files):
                print(f"Warning: --include {pattern!r} adds nothing from {self.directory}.")
        if excluded and self.directory.is_relative_to(self.output_directory):
            print(f"Warning: {self.output_directory} contains the originals. Do not hand it out.")

    def _redact_notebook(self, path: Path) -> tuple[bytes, list[str]]:
        if path not in self._redacted:
            self._redacted[path] = redact_file(
                path, self.get_kept_kinds(path), keeps_scorecards=self.is_bundled
            )
        return self._redacted[path]

    def _expand_pattern(self, pattern: str) -> set[Path]:
        """Return the files that `pattern` matches, or that are in a directory that it matches."""
        pattern = _split_kind(pattern)[0]
        if os.path.lexists(self.directory / pattern):  # a literal name may contain [ and ]
            pattern = glob.escape(pattern)
        patterns = [pattern, os.path.join(pattern, "**")] if pattern else []
        names = (n for p in patterns for n in glob.glob(p, root_dir=self.directory, recursive=True))
        return {self.directory / name for name in names if (self.directory / name).is_file()}

    def _select_files(self, directory: Path, parent_reason: str = "") -> None:
        for path in sorted(directory.iterdir()):
            if path.name in _CACHE_NAMES or path == self.output_directory:
                continue
            reason = parent_reason or self._get_exclusion_reason(path)
            if path.is_dir() and (not reason or path in self._requested_directories):
                self._select_files(path, reason)
            elif path in self._requested_files:
                self.files.append(path)
                self.included_files.append(path)
            elif not reason:
                self.files.append(path)
            else:
                self._exclusion_reasons[path] = reason

    def _get_exclusion_reason(self, path: Path) -> str:
        """Return why `path` is left out, or "" if it is allowed."""
        if path.name.startswith("."):
            return "(hidden)"
        if word := _PRIVATE_WORD.search(path.name):
            return f'("{word[0].lower()}" in its path)'
        if path.is_symlink() or path.resolve() != path:  # the latter finds Windows junctions
            return "(symbolic link)"
        if not os.access(path, os.R_OK):
            return "(no read permission)"
        if older_copy := find_older_copy(path):
            return f"(saved by update beside {older_copy.name})"
        if is_record_directory(path):
            return "(saved progress)"
        if path.is_dir():
            has_notebooks = any(map(is_notebook, path.rglob("*")))  # checkpoints count too
            return "(directory with notebooks)" if has_notebooks else ""
        if path.is_file() and _ALLOWED_PATH.fullmatch(self._format_path(path)):
            return ""
        return "(not a lesson, exercise or question file, data file or picture)"

    def _format_path(self, path: Path) -> str:
        name = path.relative_to(self.directory).as_posix()
        return f"{name}/" if os.path.isdir(path) else name


def is_notebook(path: Path) -> bool:
    return path.suffix.casefold() == ".ipynb"


def _split_kind(pattern: str) -> tuple[str, str]:
    """Split `PATTERN:KIND`. The kind is "" for a pattern that selects files."""
    path_pattern, separator, kind = pattern.rpartition(":")
    return (path_pattern, kind) if separator and kind in PRIVATE_KINDS else (pattern, "")
