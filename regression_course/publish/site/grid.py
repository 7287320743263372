"""Chooses which settings of a page's explorers to prerender, within a size and a time budget."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_PREFERRED_MIN_STOP_COUNT = 16  # a slider this short is subsampled only as a last resort
_MIN_STOP_COUNT = 5
_LARGE_GRID_FRAME_COUNT = 1000


@dataclass
class Axis:
    """One control's stops, by index. Subsampling keeps the first, the last and the initial one."""

    stop_count: int
    initial_index: int
    is_slider: bool
    stride: int = 1
    is_fixed: bool = False

    @property
    def indices(self) -> list[int]:
        """The stops to prerender."""
        if self.is_fixed:
            return [self.initial_index]
        strided = range(self.initial_index % self.stride, self.stop_count, self.stride)
        return sorted({0, *strided, self.stop_count - 1})


@dataclass
class Grid:
    """One explorer's axes, and the estimated cost of one frame."""

    axes: list[Axis]
    bytes_per_frame: float = 0
    seconds_per_frame: float = 0

    @property
    def frame_count(self) -> int:
        return math.prod(len(axis.indices) for axis in self.axes)

    def subsample_longest_slider(self, min_stop_count: int) -> bool:
        """Increase its stride. Return False if no slider has more than `min_stop_count` stops."""
        sliders = [axis for axis in self.axes if axis.is_slider]
        longest = max(sliders, key=lambda axis: len(axis.indices), default=None)
        if longest is None or len(longest.indices) <= min_stop_count:
            return False
        longest.stride += 1
        return True

    def fix_last_control(self) -> bool:
        """Fix the last adjustable control. Return False if there are fewer than two."""
        adjustable_axes = [axis for axis in self.axes if len(axis.indices) > 1]
        if len(adjustable_axes) <= 1:
            return False
        adjustable_axes[-1].is_fixed = True
        return True


def coarsen_grids(grids: Sequence[Grid], max_bytes: float, max_seconds: float) -> None:
    """Coarsen `grids` in place until their total cost is within budget, or they are minimal."""
    _reduce_cost(grids, _estimate_bytes, max_bytes, _subsample_long_slider)
    _reduce_cost(grids, _estimate_seconds, max_seconds, _subsample_long_slider)
    _reduce_cost(grids, _estimate_bytes, max_bytes, _subsample_or_fix_control)
    # A slow build is preferable to a fixed control.
    _reduce_cost(grids, _estimate_seconds, 3 * max_seconds, _subsample_or_fix_control)


def _reduce_cost(
    grids: Sequence[Grid],
    estimate_cost: Callable[[Grid], float],
    budget: float,
    coarsen_grid: Callable[[Grid], bool],
) -> None:
    """Repeatedly coarsen the costliest grid that exceeds an equal share of `budget`."""
    while sum(map(estimate_cost, grids)) > budget:
        for grid in sorted(grids, key=estimate_cost, reverse=True):
            if estimate_cost(grid) > budget / len(grids) and coarsen_grid(grid):
                break
        else:
            return


def _estimate_bytes(grid: Grid) -> float:
    return grid.frame_count * grid.bytes_per_frame


def _estimate_seconds(grid: Grid) -> float:
    return grid.frame_count * grid.seconds_per_frame


def _subsample_long_slider(grid: Grid) -> bool:
    if grid.frame_count > _LARGE_GRID_FRAME_COUNT:
        return grid.subsample_longest_slider(_PREFERRED_MIN_STOP_COUNT // 2)
    return grid.subsample_longest_slider(_PREFERRED_MIN_STOP_COUNT)


def _subsample_or_fix_control(grid: Grid) -> bool:
    return grid.subsample_longest_slider(_MIN_STOP_COUNT) or grid.fix_last_control()
