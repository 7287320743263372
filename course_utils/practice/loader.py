"""Finds and loads lesson content, from the course's directories and from an instructor's.

This is the only module in `practice` that imports anything by name.
"""

import ast
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

from course_utils.formatting import format_suggestion
from course_utils.practice.authoring import Exercise
from course_utils.practice.notebook_shell import find_notebook_directory

COURSE_ROOT = Path(__file__).parents[1] / "lessons"
_DIRECTORY_NAME = re.compile(r"lesson_(\d+)(_\w+)?")
_CONTENT_PATTERNS = ["lesson*/exercises.py", "lesson*/questions.toml", "questions/*.toml"]


@dataclass(frozen=True)
class LessonDirectory:
    """A directory that may hold exercises.py, questions.toml and figures.py for `lesson`."""

    path: Path
    lesson: str

    @property
    def exercises_path(self) -> Path:
        return self.path / "exercises.py"

    @property
    def questions_path(self) -> Path:
        return self.path / "questions.toml"

    def list_exercise_names(self) -> list[str]:
        """Return the names of the functions decorated with `exercise`, without running the file."""
        return [name for name, _ in self.list_exercises()]

    def list_exercises(self) -> list[tuple[str, bool]]:
        """Return each exercise's name and its `going_deeper`, without running the file."""
        if not self.exercises_path.is_file():
            return []
        try:
            return _parse_exercises(read_text_file(self.exercises_path), self.exercises_path)
        except SyntaxError as error:
            raise ValueError(self._describe_error(error, self.exercises_path)) from None

    def load_exercise(self, name: str) -> Exercise:
        """Import exercises.py, and return the exercise called `name`."""
        exercise = getattr(self._import_module("exercises"), name, None)
        if not isinstance(exercise, Exercise):
            raise ValueError(
                f"{self.exercises_path} redefines the exercise {name!r}. Call its mistakes `_`."
            )
        return exercise

    def load_figures(self) -> ModuleType | None:
        """Import figures.py, or return None if there is none."""
        return self._import_module("figures") if (self.path / "figures.py").is_file() else None

    def _import_module(self, name: str) -> ModuleType:
        if self.path.parent == COURSE_ROOT:
            return import_module(f"course_utils.lessons.{self.path.name}.{name}")
        try:
            return import_module(f"{_create_package(self.path)}.{name}")
        except Exception as error:
            raise ValueError(self._describe_error(error, self.path / f"{name}.py")) from error

    def _describe_error(self, error: Exception, default_path: Path) -> str:
        """Describe `error`, with the innermost file and line that lie in this directory."""
        if isinstance(error, SyntaxError) and error.lineno:
            return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
        location = str(default_path)
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).parent == self.path:
                location = f"{frame.filename}, line {frame.lineno}"
        return f"{location}: {type(error).__name__}: {error}"


def normalise_lesson_id(lesson: str | int) -> str:
    """Return the lesson's identifier: "01" for 1, "1" or "01-model-basics"."""
    digits = re.match(r"\d+(?=-|$)", str(lesson))
    return digits[0].zfill(2) if digits else str(lesson)


def get_notebook_lesson_id(stem: str) -> str:
    """Return the identifier of the lesson in a notebook: "20" for "20-splines" or "20_splines"."""
    digits = re.match(r"\d+", stem)
    return normalise_lesson_id(digits[0]) if digits else stem


def find_lesson_directories(root: Path, lesson: str | None = None) -> list[LessonDirectory]:
    """Return the directories called lesson_NN_name in `root`, for one lesson or for all."""
    directories = [
        LessonDirectory(path, normalise_lesson_id(match[1]))
        for path in sorted(root.glob("lesson_*/"))
        if (match := _DIRECTORY_NAME.fullmatch(path.name))
    ]
    return [directory for directory in directories if lesson in (None, directory.lesson)]


def find_instructor_root() -> Path:
    """Return the directory in which an instructor's content is searched for.

    It is the working directory if that has any. Otherwise it is where the kernel started, which
    is the notebook's directory even after `os.chdir`.
    """
    if any(any(Path().glob(pattern)) for pattern in _CONTENT_PATTERNS):
        return Path.cwd()
    return find_notebook_directory()


def describe_misnamed_files() -> str:
    """Return a sentence for each file that is ignored because of its name or its directory's."""
    root = find_instructor_root()
    return "".join(
        f" {path} is ignored: name its directory lesson_NN_name, in letters, digits and "
        "underscores, and the file exercises.py or questions.toml."
        for pattern in ("lesson*/exercise*.py", "lesson*/question*.toml")
        for path in sorted(root.glob(pattern, case_sensitive=False))
        if not _DIRECTORY_NAME.fullmatch(path.parent.name)
        or path.name not in ("exercises.py", "questions.toml")
    )


def load_picture(name: str, directory: LessonDirectory | None) -> Callable:
    """Return the function `name` from the figures.py in `directory`, or else from `plots`."""
    figures = directory.load_figures() if directory else None
    if callable(function := getattr(figures, name, None)):
        return function
    plots = import_module("course_utils.plots")
    if name in plots.__all__:
        return getattr(plots, name)
    suggestion = format_suggestion(name, [*plots.__all__, *dir(figures)])
    raise ValueError(f"neither figures.py nor `plots` has a function {name!r}.{suggestion}")


def read_text_file(path: Path) -> str:
    """Read UTF-8 text, with or without a byte order mark. Raise ValueError if that fails."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None


@cache
def _parse_exercises(source: str, path: Path) -> list[tuple[str, bool]]:
    return [
        (node.name, _is_going_deeper(decorator))
        for node in ast.parse(source, path).body
        if isinstance(node, ast.FunctionDef)
        for decorator in node.decorator_list
        if _is_exercise_decorator(decorator)
    ]


def _is_going_deeper(decorator: ast.expr) -> bool:
    for keyword in decorator.keywords if isinstance(decorator, ast.Call) else []:
        match keyword:
            case ast.keyword("going_deeper", ast.Constant(True)):
                return True
    return False


def _is_exercise_decorator(node: ast.expr) -> bool:
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Name(id="exercise") | ast.Attribute(attr="exercise"):
            return True
    return False


class _UncachedLoader(SourceFileLoader):
    """Bypasses `__pycache__`, which misses a same-size edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec")


def _create_package(directory: Path) -> str:
    """Register `directory` as a package, and return a name that changes whenever a module does."""
    sources = tuple(path.read_bytes() for path in sorted(directory.glob("[!.]*.py")))
    name = f"_instructor_{abs(hash((directory, sources))):x}"
    if name not in sys.modules:
        spec = ModuleSpec(name, loader=None)
        spec.submodule_search_locations = [str(directory)]
        sys.modules[name] = module_from_spec(spec)
    sys.path_importer_cache[str(directory)] = FileFinder(str(directory), (_UncachedLoader, [".py"]))
    return name
