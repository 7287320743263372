"""Times functions in one interleaved run, and prints results as Markdown tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence


def measure_median_times(
    functions: Mapping[str, Callable[[], object]], seconds: float = 1.0, min_rounds: int = 3
) -> dict[str, float]:
    """Return each function's median time in seconds, after one warm-up call.

    Calls are interleaved, so that background load affects all the functions equally. They repeat
    for `seconds`, and at least `min_rounds` times.
    """
    for function in functions.values():
        function()
    times: dict[str, list[float]] = {name: [] for name in functions}
    round_count, deadline = 0, time.perf_counter() + seconds
    while round_count < min_rounds or time.perf_counter() < deadline:
        for name, function in functions.items():
            start = time.perf_counter()
            function()
            times[name].append(time.perf_counter() - start)
        round_count += 1
    return {name: statistics.median(durations) for name, durations in times.items()}


def format_milliseconds(seconds: float) -> str:
    """Format a duration as a table cell, such as "0.0712 ms" or "1,333 ms"."""
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def format_speedup(seconds: float, peer_seconds: float) -> str:
    """Format the ratio `peer_seconds` / `seconds` as a table cell, such as "2.5x"."""
    return f"{peer_seconds / seconds:.1f}x"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table under a heading, flushing each row as it is generated."""
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header)):
        print("|", " | ".join(cells), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
