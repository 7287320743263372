"""What `start`, `update` and `reset` do to a student's directory, and what they print."""

import sys
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path

from course_utils.atomic_write import write_file_atomically
from course_utils.formatting import format_count
from course_utils.progress_files import STATE_DIRECTORY
from regression_course.copies.base import read_base
from regression_course.copies.delivery import (
    ERROR_ACTIONS,
    WRITING_ACTIONS,
    Action,
    Delivery,
    Outcome,
    read_version,
)
from regression_course.copies.open_notebooks import OpenNotebooks
from regression_course.copies.state import Backup
from regression_course.launch.handout import Handout
from regression_course.launch.notebook_paths import find_older_copy
lazy from course_utils.practice.lesson_items import list_items
lazy from course_utils.practice.loader import get_notebook_lesson_id

_REPORTED_BY_START = (Action.UPDATED, Action.REMOVED, *ERROR_ACTIONS)
_INSTRUCTOR_ADVICE = (
    "came from an instructor's lessons. Add `--lessons DIR`, as you did for `start`"
)


def copy_handout(handout: Handout, update_command: str) -> bool:
    """Add missing files and refresh unedited ones. Return False if a read or write failed."""
    outcomes = _deliver_files(Delivery(handout, is_full_update=False), handout)
    actions = [outcome.action for outcome in outcomes]
    added_count = actions.count(Action.ADDED)
    addition = f" ({format_count(added_count, 'file')} added)" if added_count else ""
    print(f"Your lessons are in {handout.output_directory}{addition}.")
    _print_outcomes([o for o in outcomes if o.action in _REPORTED_BY_START], handout)
    if pending := [o for o in outcomes if o.action in (Action.PENDING, Action.SKIPPED)]:
        names = ", ".join(_format_path(outcome.path, handout) for outcome in pending)
        print(f"Updates are waiting for {names}.")
        print(f"To get them and keep your work, run: {update_command}")
    return Action.FAILED not in actions


def update_copies(handout: Handout) -> None:
    """Merge the handout into the student's copies. Raise ValueError at the end if a file failed."""
    directory = handout.output_directory
    _validate_course_directory(handout)
    if handout.is_bundled:
        bases = list(filter(None, map(read_base, directory.glob("*.ipynb"))))
        if bases and not any(base.is_bundled for base in bases):
            raise ValueError(f"The notebooks in {directory} {_INSTRUCTOR_ADVICE}.")
    delivery = Delivery(handout, is_full_update=True)
    outcomes = [o for o in _deliver_files(delivery, handout) if o.action != Action.UNCHANGED]
    print(f"In {directory}:" if outcomes else f"{directory} is up to date.")
    _print_outcomes(outcomes, handout)
    if delivery.backup.directory:
        print(f"The notebooks as they were before are in {delivery.backup.directory}")
    if failure_count := sum(outcome.action in ERROR_ACTIONS for outcome in outcomes):
        raise ValueError(f"{format_count(failure_count, 'file')} could not be updated.")


def reset_lesson(handout: Handout, lesson: str) -> None:
    """Back up a lesson's notebook and progress, and replace them with a fresh copy and none."""
    directory = handout.output_directory
    _validate_course_directory(handout)
    source = _find_lesson(handout, lesson)
    path, version = directory / source.name, read_version(handout, source)
    if handout.is_bundled and (base := read_base(path)) and not base.is_bundled:
        raise ValueError(f"{path} {_INSTRUCTOR_ADVICE}.")
    notebooks = [path, *(p for p in directory.glob("*.ipynb") if find_older_copy(p) == path)]
    open_notebooks = OpenNotebooks()
    for notebook in notebooks:
        if reason := open_notebooks.get_reason_to_skip(notebook):
            raise ValueError(f"{path.name} was not reset: {reason}, then run this again.")
    with chdir(directory):  # An instructor's exercises are found from the working directory.
        items = list_items(get_notebook_lesson_id(source.stem))
    records = list(filter(Path.is_file, (directory / item.record_path for item in items)))
    old_files = [*filter(Path.is_file, notebooks), *records]
    backup = Backup(directory)
    for old_file in old_files:
        backup.save_file(old_file)
    for old_file in old_files:
        old_file.unlink()
    write_file_atomically(path, version.build_copy())
    print(f"{path} is a fresh copy (exercises and questions cleared: {len(records)}).")
    if backup.directory:
        print(f"Your earlier work on it is in {backup.directory}")


def _validate_course_directory(handout: Handout) -> None:
    directory = handout.output_directory
    if not directory.is_dir():
        raise ValueError(f"{directory} is not a directory. Pass the DIR that holds your lessons.")
    if directory == handout.directory:
        raise ValueError(f"{directory} holds the originals. Pass the DIR that holds the copies.")
    is_copy = (directory / STATE_DIRECTORY).is_dir() or any(directory.glob("*.ipynb"))
    if not is_copy and any(directory.glob("[!.]*")):
        raise ValueError(f"{directory} holds no lessons. Pass the DIR that holds yours.")


def _find_lesson(handout: Handout, lesson: str) -> Path:
    """Return the notebook with the file name `lesson`, or else the only one with that number."""
    stem = lesson.removesuffix(".ipynb")
    matches = [path for path in handout.lessons if path.stem == stem] or [
        path
        for path in handout.lessons
        if get_notebook_lesson_id(path.stem) == get_notebook_lesson_id(stem)
    ]
    if len(matches) != 1:
        names = ", ".join(path.stem for path in matches or handout.lessons)
        raise ValueError(f"{lesson!r} does not name one lesson. Pass one of {names}.")
    return matches[0]


def _deliver_files(delivery: Delivery, handout: Handout) -> list[Outcome]:
    outcomes = delivery.deliver_files()
    handout.print_summary([path for path in outcomes if outcomes[path].action in WRITING_ACTIONS])
    return list(outcomes.values())


def _print_outcomes(outcomes: Collection[Outcome], handout: Handout) -> None:
    for outcome in outcomes:
        line = f"  {_format_path(outcome.path, handout)}: {_describe_outcome(outcome)}"
        print(line, file=sys.stderr if outcome.action in ERROR_ACTIONS else sys.stdout, flush=True)


def _describe_outcome(outcome: Outcome) -> str:
    match outcome.action:
        case Action.ADDED:
            return "added."
        case Action.SAVED_BESIDE:
            return (
                "the new version. Your own file cannot be merged, and is untouched. Copy any work "
                "from it into this one, and then delete yours."
            )
        case Action.REMOVED:
            return "removed, because its content has moved to another file."
        case Action.SKIPPED:
            return f"skipped, because {outcome.reason}, then run this again."
        case Action.OTHER_SOURCE:
            return f"skipped, because it {_INSTRUCTOR_ADVICE}."
        case Action.INVALID | Action.FAILED:
            return f"not copied. {outcome.reason}"
    counts = outcome.cell_counts
    changes = [
        f"{format_count(counts[change], 'cell')} {change}"
        for change in ("changed", "added", "moved", "removed")
        if counts[change]
    ]
    description = f"updated ({', '.join(changes)})." if changes else "updated."
    if counts["noted"]:
        description += (
            f" Your edits are kept, and {format_count(counts['noted'], 'note')} headed "
            '"Course update" will show where the course changed the same cell.'
        )
    return description


def _format_path(path: Path, handout: Handout) -> str:
    return path.relative_to(handout.output_directory).as_posix()
