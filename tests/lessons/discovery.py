"""Discovers the lessons, their exercises and test data, and their notebooks' practice calls."""

import ast
import linecache
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from course_utils.practice.catalogue import exercise_names
from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory
from regression_course.publish.execution import read_lesson

NOTEBOOKS = {path.name[:2]: path for path in find_notebooks(get_bundled_directory())}
LESSONS = sorted({*NOTEBOOKS, *exercise_names()})
LESSON_OF_EXERCISE = {name: lesson for lesson, names in exercise_names().items() for name in names}
EXERCISES = [
    pytest.param(lesson, name, id=f"{lesson}-{name}") for name, lesson in LESSON_OF_EXERCISE.items()
]


def get_package_name(lesson):
    """Return the name of a lesson's directory, in course_utils/lessons/ and in tests/lessons/."""
    return "lesson_" + NOTEBOOKS[lesson].stem.replace("-", "_")


def load_test_data(lesson, module_name):
    """Return the globals of a module in a lesson's test directory, or {} if it is absent."""
    package_name = get_package_name(lesson)
    if not (Path(__file__).parent / package_name / f"{module_name}.py").exists():
        return {}
    return vars(import_module(f"tests.lessons.{package_name}.{module_name}"))


def collect_methods(module_name):
    """Return (exercise name, function) parameters for each function NAME or NAME_by_METHOD."""
    return [
        pytest.param(name, function, id=f"{lesson}-{function_name}")
        for name, lesson in LESSON_OF_EXERCISE.items()
        for function_name, function in load_test_data(lesson, module_name).items()
        if function_name == name or function_name.startswith(f"{name}_by_")
    ]


ALTERNATIVE_ANSWERS = collect_methods("answers")


@cache
def parse_code_cells(lesson):
    """Return (cell, syntax tree) for each code cell of a lesson."""
    assert lesson in NOTEBOOKS, f"lesson {lesson} has practice files but no notebook"
    cells = [cell for cell in read_lesson(NOTEBOOKS[lesson]).cells if cell.cell_type == "code"]
    return [(cell, ast.parse(TransformerManager().transform_cell(cell.source))) for cell in cells]


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def find_practice_calls(tree, function_name):
    """Return the literal arguments of each call of `practice.<function_name>`."""
    return [
        [argument.value for argument in node.args if isinstance(argument, ast.Constant)]
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == f"practice.{function_name}"
    ]


def run_as_cell(source, namespace):
    """Execute `source` so that `inspect` and tracebacks can find it, as IPython does."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def find_exercise_cell(lesson, name):
    """Return an exercise's cell, and a namespace with the imports and functions above it."""
    namespace = {"__name__": "__main__"}
    for cell, tree in parse_code_cells(lesson):
        if is_exercise(cell):
            if [name] in find_practice_calls(tree, "check"):
                return cell, namespace
            continue
        for node in tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
                try:
                    run_as_cell(ast.unparse(node), namespace)
                except NameError:  # A default argument refers to the lesson's data.
                    continue
    raise AssertionError(f'lesson {lesson} has no cell tagged "exercise" that checks {name}')
