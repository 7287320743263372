"""The `regression-course` command. Each subcommand loads only the modules that it uses."""

import argparse
import os
import re
import shlex
import sys
from pathlib import Path
lazy import subprocess
lazy from importlib.metadata import version

from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory
lazy from course_utils.progress_files import find_course_directory
lazy from course_utils.reports import report
lazy from course_utils.tables.options import ReadOptions, use_cli_flags
lazy from regression_course.copies import commands as copies
lazy from regression_course.copies.state import find_last_lesson
lazy from regression_course.launch import lab
lazy from regression_course.launch.handout import Handout
lazy from regression_course.publish.figures import export_figures
lazy from regression_course.publish.refresh import refresh_notebooks
lazy from regression_course.publish.site import build_site

DEFAULT_DIRECTORY = Path("my-course")


def _run_start(options: argparse.Namespace) -> None:
    has_own_lessons = options.lessons != get_bundled_directory()
    # A lecture needs the private cells, which must never be written to a student's directory.
    is_lecture = options.lecture and has_own_lessons and not options.copy_only
    if is_lecture or options.output_directory.resolve() == options.lessons.resolve():
        first_lesson = options.lessons.resolve() / find_notebooks(options.lessons)[0].name
        print(f"Using the originals in {first_lesson.parent}. Nothing is copied or left out.")
    else:
        first_lesson = _copy_lessons(options)
    if not options.copy_only:
        directory = first_lesson.parent
        last_lesson = None if options.lecture else find_last_lesson(directory)
        print("Opening JupyterLab. Keep this window open; Ctrl+C twice stops it.", flush=True)
        lab.open_lab(directory, last_lesson or first_lesson, options.lecture, options.lab_arguments)


def _copy_lessons(options: argparse.Namespace) -> Path:
    """Copy the handout to the student's directory, and return the path of its first lesson."""
    directory = options.output_directory
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file. Pass a directory for your copy of the lessons.")
    handout = Handout(options.lessons, directory, options.include_patterns)
    if options.copy_only and not handout.is_bundled and any(directory.glob("*")):
        print(
            f"Warning: {handout.output_directory} is not empty. Nothing in it is removed, and "
            "edited files are not filtered. To make a copy for students, name a new directory."
        )
    if not copies.copy_handout(handout, _format_update_command(options)) and options.copy_only:
        raise ValueError("Some files were not copied.")
    return handout.output_directory / handout.lessons[0].name


def _format_update_command(options: argparse.Namespace) -> str:
    """Return the `update` command that matches this `start` command, ready to paste."""
    arguments = ["update"]
    if options.output_directory != DEFAULT_DIRECTORY:
        arguments.append(str(options.output_directory))
    if options.lessons != get_bundled_directory():
        arguments += ["--lessons", str(options.lessons)]
    for pattern in options.include_patterns:
        arguments += ["--include", pattern]
    script = os.environ.get("COURSE_START_SCRIPT")  # With start.py, the command is not on PATH.
    command = ["python", script, *arguments] if script else ["regression-course", *arguments]
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)


def _run_update(options: argparse.Namespace) -> None:
    copies.update_copies(_build_copy_handout(options))


def _run_reset(options: argparse.Namespace) -> None:
    copies.reset_lesson(_build_copy_handout(options), options.lesson)


def _build_copy_handout(options: argparse.Namespace) -> Handout:
    directory = options.output_directory
    if directory is None and not DEFAULT_DIRECTORY.is_dir():
        directory = find_course_directory(Path.cwd())
    return Handout(options.lessons, directory or DEFAULT_DIRECTORY, options.include_patterns)


def _run_site(options: argparse.Namespace) -> None:
    build_site(options.output_directory, options.lessons, options.include_patterns)


def _run_figures(options: argparse.Namespace) -> None:
    export_figures(
        options.output_directory, options.lessons, options.formats, options.include_patterns
    )


def _run_refresh(options: argparse.Namespace) -> None:
    refresh_notebooks(options.notebooks)


def _run_report(options: argparse.Namespace) -> None:
    keywords = {
        name: value
        for name, value in vars(options).items()
        if hasattr(ReadOptions, name) or (name in ("groups", "categorical") and value)
    }
    if "skip_lines" in keywords:
        keywords["skip_lines"] = [*lines for lines in keywords["skip_lines"]]
    with use_cli_flags():
        report(options.file, options.target, options.features, options.out, **keywords)
    print(f"Wrote {options.out}")


class _VersionAction(argparse.Action):
    """Like action="version", but other commands do not pay for the look-up."""

    def __call__(self, parser: argparse.ArgumentParser, *_arguments: object, **_: object) -> None:
        print(parser.prog, version("regression-course"))
        parser.exit()


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-course", description="A course on linear regression, in Jupyter notebooks."
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary, add_arguments, run in [
        ("start", "copy the lessons and open them in JupyterLab", _add_start_arguments, _run_start),
        ("update", "get corrections, and keep your work", _add_update_arguments, _run_update),
        ("reset", "start one lesson afresh", _add_reset_arguments, _run_reset),
        (
            "site",
            "write the course as a website that works offline",
            _add_export_arguments,
            _run_site,
        ),
        ("figures", "export the lessons' key pictures", _add_figures_arguments, _run_figures),
        ("refresh", "re-run lessons and store their outputs", _add_refresh_arguments, _run_refresh),
        ("report", "fit and diagnose a table of your own", _add_report_arguments, _run_report),
    ]:
        command = commands.add_parser(name, help=summary)
        command.set_defaults(run=run)
        add_arguments(command)
    return parser


def _add_start_arguments(command: argparse.ArgumentParser) -> None:
    command.description = (
        "Copies the files that DIR lacks, refreshes those that you never edited, and opens "
        "JupyterLab at the lesson that you last worked on."
    )
    command.epilog = "Arguments after -- go to JupyterLab, as in: -- --no-browser --port 9000"
    command.add_argument(
        "output_directory",
        metavar="DIR",
        type=_parse_path,
        nargs="?",
        default=DEFAULT_DIRECTORY,
        help="the directory for your copy (default: %(default)s)",
    )
    command.add_argument("--copy-only", action="store_true", help="stop after copying")
    command.add_argument(
        "--lecture",
        action="store_true",
        help="set JupyterLab up for a projector; with --lessons, open the originals",
    )
    _add_handout_arguments(command)


def _add_update_arguments(command: argparse.ArgumentParser) -> None:
    command.description = (
        "Merges the current lessons into your copies, after a backup. Every cell that you changed "
        "or added is kept. A file that cannot be merged gets the new version beside it."
    )
    _add_copy_arguments(command)


def _add_reset_arguments(command: argparse.ArgumentParser) -> None:
    command.description = (
        "Moves a lesson's notebook and progress to DIR/backups, and gives you a fresh copy."
    )
    command.add_argument(
        "lesson", metavar="LESSON", help="its number, such as 03, or its file name"
    )
    _add_copy_arguments(command)


def _add_copy_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "output_directory",
        metavar="DIR",
        type=_parse_path,
        nargs="?",
        help=f"the directory with your copy (default: {DEFAULT_DIRECTORY}, or the one you are in)",
    )
    _add_handout_arguments(command)


def _add_export_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "output_directory", metavar="DIR", type=_parse_path, help="the directory to write to"
    )
    _add_handout_arguments(command)


def _add_figures_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--format",
        dest="formats",
        choices=["svg", "pdf"],
        nargs="+",
        action="extend",
        default=[],
        help="formats to write as well as PNG",
    )
    _add_export_arguments(command)


def _add_handout_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--lessons",
        metavar="DIR",
        type=_parse_path,
        default=get_bundled_directory(),
        help="a directory of your own notebooks, to use instead of the course's",
    )
    command.add_argument(
        "--include",
        dest="include_patterns",
        metavar="PATTERN",
        action="append",
        default=[],
        help="add files that are left out, such as '*.py', or private cells, such as "
        "'03-*.ipynb:solution'; may be repeated",
    )


def _add_refresh_arguments(command: argparse.ArgumentParser) -> None:
    command.description = (
        "Re-runs each notebook, and replaces its outputs with ones fit to commit: no widget state, "
        "a poster for each 3D scene, and compressed pictures. A notebook that fails is unchanged."
    )
    command.add_argument("notebooks", metavar="NOTEBOOK", type=_parse_path, nargs="+")


def _add_report_arguments(command: argparse.ArgumentParser) -> None:
    add_argument = command.add_argument
    add_argument("file", metavar="FILE", type=_parse_path, help="a CSV, text or .xlsx file")
    add_argument("--target", metavar="COLUMN", required=True, help="the column to predict")
    add_argument(
        "--features", metavar="COLUMN", nargs="+", action="extend", help="(all the other columns)"
    )
    add_argument("--groups", metavar="COLUMN", help="the column that groups related rows")
    add_argument(
        "--categorical", metavar="COLUMN", nargs="+", action="extend", help="numeric category codes"
    )
    add_argument("--out", metavar="PAGE.html", type=_parse_path, required=True)
    _add_read_table_arguments(command)


def _add_read_table_arguments(command: argparse.ArgumentParser) -> None:
    """Add a flag for each keyword argument of `read_table`."""
    group = command.add_argument_group("reading the file", argument_default=argparse.SUPPRESS)
    add_flag = group.add_argument
    add_flag("--sheet", metavar="NAME", help="the sheet of a workbook")
    add_flag("--sep", metavar="CHARACTER", help='the separator between fields, or "tab" or "space"')
    add_flag("--header", metavar="LINE", type=int, help="the line with the names; 0 if none has")
    add_flag(
        "--skip-lines",
        metavar="LINE",
        type=_parse_line_range,
        nargs="+",
        action="extend",
        help="such as 3 17 40-59",
    )
    add_flag("--ragged", choices=["skip", "pad"], help="for lines with the wrong number of fields")
    add_flag("--decimal", metavar="MARK", help='".", "," or "both"')
    add_flag("--date-order", choices=["dmy", "mdy", "ymd"], help="for dates such as 01/02/2024")
    add_flag("--missing", metavar="WORD", nargs="+", action="extend", help="more words for missing")
    add_flag("--text", metavar="COLUMN", nargs="+", action="extend", help="columns to keep as text")
    add_flag("--keep-totals", action="store_true", help="keep rows that sum up the others")


def _parse_line_range(text: str) -> range:
    """Parse a line number, or an inclusive range such as 40-59."""
    if not (match := re.fullmatch(r"(\d+)(?:-(\d+))?", text)):
        raise argparse.ArgumentTypeError(f"expected a line or a range (3, 40-59), not {text!r}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _parse_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # Windows shells do not expand ~.


def main(arguments: list[str] | None = None) -> None:
    """Run a subcommand. Invalid input ends in a one-line message, not a traceback."""
    arguments = sys.argv[1:] if arguments is None else arguments
    lab_arguments = []
    if arguments[:1] == ["start"] and "--" in arguments:
        separator_index = arguments.index("--")
        arguments, lab_arguments = arguments[:separator_index], arguments[separator_index + 1 :]
    options = _build_parser().parse_args(arguments, argparse.Namespace(lab_arguments=lab_arguments))
    try:
        options.run(options)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"regression-course: {cause}")
    except ValueError as error:
        sys.exit(f"regression-course: {' '.join(str(error).splitlines())}")
    except KeyboardInterrupt:
        sys.exit("regression-course: interrupted.")


if __name__ == "__main__":
    main()
