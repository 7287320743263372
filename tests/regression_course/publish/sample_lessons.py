"""Cell sources and helpers that build small lessons to publish."""

import nbformat
from nbformat.v4 import new_code_cell

HTML_INJECTION = (
    '<img src=x onerror="window.injected=1"></script><script>window.injected=1</script>'
)

# Each frame's title states the values of its controls.
EXPLORER_SOURCE = """
from course_utils import Choice, Point, Slider, explore, explorers, plots, practice

def draw(ax, slope, shape, marked, pin, name):
    ax.plot([0, 1], [0, slope], marker="o" if marked else "")
    ax.set_title(f"{slope:g} {shape} {marked}")

explore(
    draw, lambda ax: ax.set(xlim=(0, 1), ylim=(-2, 2)), alt="A line tilts.",
    slope=Slider(-1, 1, 0.5), shape=Choice(["thin", "thick"]), marked=False,
    pin=Point(0.5, 0), name="Ada",
)
"""
# `format` takes the alt text.
FIGURE_TEMPLATE = """
from course_utils import plots
ax = plots.axes()
plots.line(ax, 0, 1)
plots.show(ax, {!r})
"""
BLANK_EXERCISE_SOURCE = """
from course_utils import practice

def predict(x, w0, w1):
    ...

practice.check("predict", predict)
"""


def create_figure_cell(source, figure_name):
    return new_code_cell(source, metadata={"course": {"figure": figure_name}})


def write_lesson(path, *cells):
    """Write a notebook of `cells` to `path`, and return its directory."""
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), path)
    return path.parent


def read_directory(directory):
    """Return the content of every file under `directory`, by relative path."""
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}
