"""Measures each lesson's build time and page size, against `nbconvert --execute --to html`.

python -m benchmarks.publish [NN ...]

nbconvert does less: it prerenders no frames, so its sliders do nothing, and its page loads scripts
from the network. Our sizes exclude the downloadable notebook and the assets that all pages share.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import measure_median_times, print_table
from regression_course.launch.notebook_paths import find_notebooks, get_bundled_directory


def run_module(*arguments: object) -> None:
    process = subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True)
    if process.returncode:
        sys.exit(process.stderr.decode())


def format_total_size(paths: Iterable[Path]) -> str:
    return f"{sum(path.stat().st_size for path in paths if path.is_file()) / 1e6:.1f} MB"


def measure_lesson(path: Path) -> list[str]:
    with TemporaryDirectory() as directory:
        lessons, site = Path(directory, "lessons"), Path(directory, "site")
        lessons.mkdir()
        lesson_copy, page_name = shutil.copy(path, lessons), f"{path.stem}.html"
        commands = {
            "site": lambda: run_module("regression_course.cli", "site", site, "--lessons", lessons),
            "nbconvert": lambda: run_module("nbconvert", "--execute", "--to", "html", lesson_copy),
        }
        site_seconds, nbconvert_seconds = measure_median_times(commands, seconds=0).values()
        return [
            path.name[:2],
            f"{site_seconds:.1f} s",
            f"{nbconvert_seconds:.1f} s",
            f"{site_seconds / nbconvert_seconds:.1f}",
            format_total_size([site / page_name, *site.glob(f"assets/{path.stem}/*")]),
            format_total_size([lessons / page_name]),
        ]


def measure_whole_site() -> list[str]:
    with TemporaryDirectory() as directory:
        site = Path(directory)
        commands = {"site": lambda: run_module("regression_course.cli", "site", site)}
        [seconds] = measure_median_times(commands, seconds=0, min_rounds=1).values()
        shared_size = format_total_size(site.glob("assets/*"))
        return [f"{seconds:.0f} s", format_total_size(site.rglob("*")), shared_size]


if __name__ == "__main__":
    lesson_numbers = tuple(sys.argv[1:])
    paths = find_notebooks(get_bundled_directory())
    if lesson_numbers:
        paths = [path for path in paths if path.name.startswith(lesson_numbers)]
    header = ["lesson", "site", "nbconvert", "times as long", "our page", "nbconvert's page"]
    print_table("Web pages", header, map(measure_lesson, paths))
    if not lesson_numbers:
        print_table("The whole site", ["build", "size", "of which shared"], [measure_whole_site()])
