"""The import structure that docs/architecture.md describes. Lazy imports count as imports."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("course_utils", "regression_course")
ANSWER_DECORATOR = re.compile(r"@(exercise|\w+\.mistake|\w+\.bug)\(")


def get_module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def parse_without_answers(path):
    """Solutions and wrong answers are notebook code, so they import as a student would."""
    tree = ast.parse(path.read_text())
    tree.body = [node for node in tree.body if not ANSWER_DECORATOR.match(ast.unparse(node))]
    return tree


PATHS = [path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py"))]
TREES = {get_module_name(path): parse_without_answers(path) for path in PATHS}


def read_documented_layers():
    """Return the module names in each row of the table of layers, from the first row down."""
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    names = [re.findall(r"`([\w/]+?)/?`", cell) for cell in first_cells]
    return [[name.replace("/", ".") for name in row] for row in names]


LAYERS = read_documented_layers()
LAYER_INDEXES = {name: index for index, layer in enumerate(LAYERS) for name in layer}
MATHS = {name for layer in LAYERS[: LAYER_INDEXES["plotting"]] for name in layer}
WIDGET_LIBRARIES = {"anywidget", "ipywidgets"}
FORBIDDEN_IMPORTS = {
    **dict.fromkeys(MATHS, {"matplotlib", "plotly", *WIDGET_LIBRARIES}),
    "plotting": WIDGET_LIBRARIES,
    "widgets": MATHS - set(LAYERS[0]),
}


def get_layer_name(module):
    """Return the documented name that contains `module`, or else its top-level package."""
    if module == "course_utils":
        return "__init__"
    name = re.sub(r"lesson_\d+\w*", "lesson_NN_name", module.removeprefix("course_utils."))
    matches = [layer for layer in LAYER_INDEXES if f"{name}.".startswith(f"{layer}.")]
    return max(matches, key=len, default=module.partition(".")[0])


def find_imports(tree):
    """Yield each imported module. For `from a import b`, that is a.b if it is a module, or a."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"relative import: {ast.unparse(node)}"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in TREES else node.module


IMPORTS = {module: set(find_imports(tree)) - {module} for module, tree in TREES.items()}
EDGES = [(module, target) for module, targets in IMPORTS.items() for target in sorted(targets)]


def test_documented_layers_are_exactly_the_modules():
    layer_names = {get_layer_name(module) for module in TREES if module != "course_utils.lessons"}
    assert layer_names == set(LAYER_INDEXES)


def test_no_module_imports_from_a_later_layer():
    def get_layer_index(module):
        return LAYER_INDEXES.get(get_layer_name(module), 0)

    assert [edge for edge in EDGES if get_layer_index(edge[1]) > get_layer_index(edge[0])] == []


def test_there_is_no_import_cycle():
    sorted_modules = set(TopologicalSorter(IMPORTS).static_order())  # It raises on a cycle.
    assert sorted_modules >= set(TREES)


def test_maths_imports_no_plotting_plotting_no_widgets_and_widgets_no_maths():
    assert [
        (module, target)
        for module, target in EDGES
        if get_layer_name(target) in FORBIDDEN_IMPORTS.get(get_layer_name(module), ())
    ] == []


def test_no_lesson_imports_another():
    def get_lesson_numbers(edge):
        return set(re.findall(r"\.lesson_(\d+)", " ".join(edge)))

    assert [edge for edge in EDGES if len(get_lesson_numbers(edge)) > 1] == []


def test_only_exercise_answers_import_inside_a_function():
    assert [
        (module, function.name)
        for module, tree in TREES.items()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        if any(find_imports(function))
    ] == []


@pytest.mark.parametrize("module", ["course_utils", "course_utils.plots", "course_utils.explorers"])
def test_index_has_no_logic_and_exports_all_that_it_imports(module):
    docstring, *imports, exports, hook_call = TREES[module].body
    assert all(isinstance(node, ast.ImportFrom) for node in imports)
    imported_names = [alias.name for node in imports for alias in node.names]
    imported_names.remove(hook_call.value.func.id)
    assert sorted(imported_names) == sorted(ast.literal_eval(exports.value))
    assert len(set(imported_names)) == len(imported_names)


def test_every_imported_library_is_a_run_time_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    libraries = {target.partition(".")[0] for _, target in EDGES}
    libraries -= {*PACKAGES, *sys.stdlib_module_names}
    distributions = packages_distributions()
    imported = {canonicalize_name(distributions[library][0]) for library in libraries}
    assert imported - declared == set()


def test_importing_the_package_loads_no_heavy_library():
    code = (
        "import sys\n"
        "from course_utils import basis, datasets, diagnostics, explorers, ols, practice, solvers\n"
        "print(*{'matplotlib', 'pandas', 'plotly', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_only_the_loader_imports_by_a_computed_name():
    importers = {module for module, target in EDGES if target == "importlib"}
    assert importers == {"course_utils.practice.loader"}
