"""Isolates a notebook's drawing functions from later assignments to its global variables."""

from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any


def snapshot_globals(*functions: object) -> list[Any]:
    """Return copies of `functions` that are bound to the current values of their globals.

    Frames are drawn long after their cell ran. By then a later cell may have reassigned `x` and
    `y`, and `draw` would use different data from the backdrop's. Anything other than a function
    defined in `__main__` is returned unchanged.
    """
    snapshot: dict[str, object] = {}

    def bind_to_snapshot(value: object) -> object:
        if not isinstance(value, FunctionType) or value.__globals__.get("__name__") != "__main__":
            return value
        for name in ("__name__", "__builtins__", *_find_referenced_names(value.__code__)):
            if name in value.__globals__ and name not in snapshot:
                snapshot[name] = (
                    None  # A placeholder, which ends the search in recursive functions.
                )
                snapshot[name] = bind_to_snapshot(value.__globals__[name])
        return FunctionType(
            value.__code__,
            snapshot,
            value.__name__,
            value.__defaults__,
            value.__closure__,
            value.__kwdefaults__,
        )

    return [bind_to_snapshot(function) for function in functions]


def _find_referenced_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _find_referenced_names(constant)
