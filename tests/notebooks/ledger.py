"""The ledger of every cell id, exercise and question that students' copies may hold.

python -m tests.notebooks.ledger     adds the lessons' new entries

To remove a cell, write "retired" at the end of its line. No line is ever deleted.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import nbformat

from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory

LEDGER_PATH = Path(__file__).with_name("ledger.txt")


def list_entries() -> Iterator[str]:
    for path in find_notebooks(get_bundled_directory()):
        for cell in nbformat.read(path, 4).cells:
            yield f"cell {path.name[:2]} {cell.id}"
            source = cell.source if cell.cell_type == "code" else ""
            for name in re.findall(r'practice\.check\("(\w+)"', source):
                yield f"exercise {name}"
            for lesson, names in re.findall(r'practice\.quiz\("(\d+)"(.*)\)', source):
                yield from (f"question {lesson} {name}" for name in re.findall('"(.+?)"', names))


def read_ledger() -> list[str]:
    return LEDGER_PATH.read_text().splitlines()


def find_problems(entries: Iterable[str], ledger: list[str]) -> Iterator[str]:
    entries = set(entries)
    for entry in sorted(entries - set(ledger)):
        if f"{entry} retired" in ledger:
            yield f"{entry} is retired. Give the new cell a new id."
        else:
            yield f"{entry} is new. Run: python -m tests.notebooks.ledger"
    for line in ledger:
        if line.startswith("cell") and not line.endswith("retired") and line not in entries:
            yield f"{line} is gone. Restore the id if the cell was edited, or else retire it."


if __name__ == "__main__":
    ledger = read_ledger()
    new_entries = {entry for entry in list_entries() if f"{entry} retired" not in ledger}
    LEDGER_PATH.write_text("".join(f"{line}\n" for line in sorted({*ledger, *new_entries})))
