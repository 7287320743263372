"""Processes several lessons in parallel, and prints the progress."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from course_utils.formatting import format_count

MAX_KERNEL_COUNT = 4  # each uses a few hundred megabytes


def map_lessons[Result](function: Callable[[Path], Result], paths: Sequence[Path]) -> list[Result]:
    """Return `function(path)` for each of `paths`. An exception cancels the pending calls."""
    print(f"Running {format_count(len(paths), 'lesson')}.", flush=True)
    # Threads are enough, because each kernel is a separate process.
    executor = ThreadPoolExecutor(min(MAX_KERNEL_COUNT, os.cpu_count() or 1))
    try:
        futures = {executor.submit(function, path): path for path in paths}
        for completed_count, future in enumerate(as_completed(futures), 1):
            future.result()
            print(f"[{completed_count}/{len(paths)}] {futures[future].name}", flush=True)
        return [future.result() for future in futures]
    finally:
        executor.shutdown(cancel_futures=True)
