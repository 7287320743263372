"""Validates scalar parameters. `name` is the parameter's name, for the error message."""

import math
import reprlib
from numbers import Integral, Real

import numpy as np


def validate_integer(value: float, name: str, minimum: int) -> int:
    """Return `value` as an int, if it is integral and at least `minimum`."""
    if not (_is_number(value) and value >= minimum and float(value).is_integer()):
        raise ValueError(f"{name} must be a whole number, {minimum} or more, but it is {value!r}.")
    return int(value)


def validate_positive(value: float, name: str, *, allow_zero: bool = False) -> float:
    """Return `value` as a float, if it is finite and positive (or 0, with `allow_zero`)."""
    if not (_is_number(value) and (0 < float(value) < math.inf or (allow_zero and value == 0))):
        expected = "0 or more" if allow_zero else "above 0"
        raise ValueError(f"{name} must be a number, {expected}, but it is {value!r}.")
    return float(value)


def validate_flag(value: object, name: str, remedy: str = "") -> bool:
    """Return `value` as a bool. Truthiness would accept an argument meant for another parameter."""
    if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
        short_repr = " ".join(reprlib.repr(value).split())
        raise ValueError(f"{name} must be True or False, but it is {short_repr}. {remedy}".strip())
    return bool(value)


def _is_number(value: object) -> bool:
    """A bool is Real too, but one passed as a number is a misplaced flag."""
    return isinstance(value, Real) and not isinstance(value, bool)
