"""A cached, read-only property that returns a copy of its value."""

from collections.abc import Callable
from copy import copy
from typing import Any


class copied_property[T](property):
    """Compute the value on first access, and return a copy on every access."""

    # Statistics are computed lazily from one another, so mutating one in place would corrupt the
    # rest. The base class is `property` because IPython's ?? shows no other descriptor's getter.

    def __init__(self, compute_value: Callable[[Any], T]) -> None:
        super().__init__(compute_value)
        self._compute_value = compute_value

    def __get__(self, instance: object, owner: type | None = None) -> T:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        cache, name = vars(instance), self.__name__
        if name not in cache:
            cache[name] = self._compute_value(instance)
        return copy(cache[name])

    def __repr__(self) -> str:
        return f"<property {self.__name__}>"

    def __set__(self, instance: object, value: object) -> None:
        name = self.__name__
        raise AttributeError(
            f"fit.{name} cannot be assigned. Change a copy instead: {name} = fit.{name}."
        )
