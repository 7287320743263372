"""Defines an explorer's controls, and builds them from the shorthand of `ipywidgets.interact`."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_STEP_COUNT = 10_000


class Control[Value]:
    """The base class of controls.

    A value has three representations: the explorer's trait (`validate_value`), the JSON that the
    browser exchanges (`encode_value`), and the argument of `draw` (`build_argument`).
    """

    kind: str  # A key of CONTROL_BUILDERS in browser/controls.js.
    label: str | None
    value: Value  # The initial value.

    def validate_value(self, value: Any) -> Value:
        """Return `value` as the trait stores it, or raise a ValueError."""
        return value

    def encode_value(self, value: Value) -> object:
        return value

    def decode_value(self, encoded: Any) -> Value:
        return self.validate_value(encoded)

    def build_argument(self, value: Value) -> Any:
        return value

    def get_spec(self) -> dict[str, Any]:
        """Return the JSON from which the browser builds the control."""
        return {"kind": self.kind, "label": self.label}

    def get_stops(self) -> list[Value]:
        """Return every selectable value, or only the initial one if they cannot be enumerated."""
        return [self.value]


class Slider(Control[float]):
    """A slider over evenly spaced numbers.

    Parameters
    ----------
    low, high, step : `draw` receives an int if all are ints, and otherwise a float
    value : the initial value. The default is the middle stop.
    label : the default is the control's name
    format : a format string for the displayed value, such as "{:.0f} mm"
    """

    kind = "slider"
    interval: int | None = None

    def __init__(
        self,
        low: float,
        high: float,
        step: float | None = None,
        *,
        value: float | None = None,
        label: str | None = None,
        format: str | None = None,
    ) -> None:
        if not -math.inf < low < high < math.inf:
            raise ValueError(f"low is {low} and high is {high}. Pass finite numbers, low < high.")
        if step is None:
            magnitude = 10.0 ** math.floor(math.log10(high - low))
            is_integer = isinstance(low, Integral) and isinstance(high, Integral)
            step = max(1, int(magnitude / 1000)) if is_integer else magnitude / 10
        if not 0 < step <= high - low or (high - low) / step >= MAX_STEP_COUNT + 1:
            raise ValueError(
                f"step is {step}. Pass one that divides the range from {low} to {high} "
                f"into 1 to {MAX_STEP_COUNT:,} parts."
            )
        stop_count = math.floor((high - low) / step + 1e-9) + 1
        # Rounding makes 0.1 * 3 equal 0.3, and adding 0 converts -0.0 to 0.0.
        decimal_places = 9 - math.floor(math.log10(step))
        stops = [round(low + step * index, decimal_places) + 0 for index in range(stop_count)]
        self._initialise_stops(stops, value, label, format)

    @classmethod
    def over(
        cls,
        stops: Iterable[float],
        *,
        value: float | None = None,
        label: str | None = None,
        format: str | None = None,
    ) -> Slider:
        """Return a slider over exactly these `stops`, as in `Slider.over([10, 20, 50, 100])`."""
        slider = cls.__new__(cls)
        slider._initialise_stops(list(stops), value, label, format)
        return slider

    def _initialise_stops(
        self, stops: list[float], value: float | None, label: str | None, format: str | None
    ) -> None:
        self._is_integer = all(isinstance(stop, Integral) for stop in stops)
        self._stops = sorted({int(stop) if self._is_integer else float(stop) for stop in stops})
        if len(self._stops) < 2:
            raise ValueError(f"stops is {stops}. Pass at least two different numbers.")
        self.label, self.format = label, format
        self.value = self._stops[(len(self._stops) - 1) // 2]
        if value is not None:
            self.value = self.validate_value(value)
            self._stops = sorted({*self._stops, self.value})

    def validate_value(self, value: object) -> float:
        low, high = self._stops[0], self._stops[-1]
        if not isinstance(value, Real) or not low <= float(value) <= high:
            raise ValueError(f"value is {value!r}. Pass a number from {low} to {high}.")
        if self._is_integer and value != math.floor(value):
            raise ValueError(
                f"value is {value!r}. Pass an integer, or give the slider float stops."
            )
        return int(float(value)) if self._is_integer else float(value)

    def get_stops(self) -> list[float]:
        return self._stops

    def get_spec(self) -> dict[str, Any]:
        template = self.format or ("{}" if self._is_integer else "{:.8g}")
        texts = [template.format(stop).replace("-", "−") for stop in self._stops]
        return super().get_spec() | {"stops": self._stops, "texts": texts, "play": self.interval}


class LogSlider(Slider):
    """A slider over `stops` logarithmically spaced numbers. Other parameters are as in `Slider`."""

    def __init__(
        self,
        low: float,
        high: float,
        stops: int = 41,
        *,
        value: float | None = None,
        label: str | None = None,
        format: str | None = None,
    ) -> None:
        if not 0 < low < high:
            raise ValueError(f"low is {low} and high is {high}. A LogSlider needs 0 < low < high.")
        inner_stops = [float(f"{stop:.3g}") for stop in np.geomspace(low, high, stops)[1:-1]]
        self._initialise_stops([float(low), *inner_stops, float(high)], value, label, format)


class Play(Slider):
    """A `Slider` that starts at `low`, with a button that steps it every `interval` ms."""

    interval = 150  # For `Play.over`, which bypasses __init__.

    def __init__(
        self,
        low: float,
        high: float,
        step: float | None = None,
        *,
        interval: int = 150,
        value: float | None = None,
        label: str | None = None,
        format: str | None = None,
    ) -> None:
        value = low if value is None else value
        super().__init__(low, high, step, value=value, label=label, format=format)
        self.interval = interval


class Choice(Control[Any]):
    """A group of radio buttons.

    Parameters
    ----------
    options : the values for `draw`, or a dict (or list of pairs) from displayed text to value
    value : the initial value. The default is the first option.
    label : the default is the control's name
    """

    kind = "choice"

    def __init__(
        self, options: Iterable | Mapping, *, value: object = None, label: str | None = None
    ) -> None:
        items = list(options.items() if isinstance(options, Mapping) else options)
        if not items:
            raise ValueError("options is empty. Pass at least one option.")
        are_pairs = all(isinstance(item, tuple | list) and len(item) == 2 for item in items)
        self._texts = [str(item[0] if are_pairs else item) for item in items]
        self._options = [item[1] if are_pairs else item for item in items]
        self.label = label
        self.value = self._options[0] if value is None else self.validate_value(value)

    def validate_value(self, value: object) -> Any:
        return self._options[self.encode_value(value)]

    def encode_value(self, value: object) -> int:
        for index, option in enumerate(self._options):
            if option is value or (np.isscalar(option) and np.isscalar(value) and option == value):
                return index
        raise ValueError(f"value is {value!r}. Pass one of the options: {', '.join(self._texts)}.")

    def decode_value(self, encoded: int) -> Any:
        return self.validate_value(self._options[encoded])

    def get_stops(self) -> list[Any]:
        return self._options

    def get_spec(self) -> dict[str, Any]:
        return super().get_spec() | {"texts": self._texts}


class Toggle(Control[bool]):
    """A checkbox, whose initial state is `value`."""

    kind = "toggle"

    def __init__(self, value: bool = False, *, label: str | None = None) -> None:
        self.value, self.label = self.validate_value(value), label

    def validate_value(self, value: object) -> bool:
        if value not in (False, True):
            raise ValueError(f"value is {value!r}. Pass True or False.")
        return bool(value)

    def get_stops(self) -> list[bool]:
        return [False, True]


class TextInput(Control[str]):
    """A single-line text field, which is what a string means as shorthand."""

    kind = "words"

    def __init__(self, value: str) -> None:
        self.value, self.label = value, None

    def validate_value(self, value: object) -> str:
        return str(value)


class Points(Control[tuple]):
    """Draggable points.

    Parameters
    ----------
    points : the initial data coordinates, shape (n, 2). `draw` receives an array of this shape.
    panel : the index of the panel that contains them
    label : their name for screen readers. The default is the control's name.
    """

    kind = "points"

    def __init__(self, points: ArrayLike, *, panel: int = 0, label: str | None = None) -> None:
        self.panel, self.label = panel, label
        self._point_count = len(np.atleast_2d(points))
        self.value = self.validate_value(points)

    def validate_value(self, value: ArrayLike) -> tuple:
        rows = np.atleast_2d(np.asarray(value, dtype=float))
        shape = (self._point_count, 2)
        if rows.shape != shape or not np.isfinite(rows).all():
            raise ValueError(f"value is {value!r}. Pass finite (x, y) pairs, of shape {shape}.")
        return tuple(map(tuple, rows.tolist()))

    def encode_value(self, value: tuple) -> list[list[float]]:
        return np.atleast_2d(value).tolist()

    def build_argument(self, value: tuple) -> NDArray[np.float64]:
        return np.array(value)

    def get_spec(self) -> dict[str, Any]:
        return super().get_spec() | {"panel": self.panel}


class Point(Points):
    """One draggable point. `draw` receives the array [x, y]. See `Points` for the options."""

    def __init__(self, x: float, y: float, *, panel: int = 0, label: str | None = None) -> None:
        super().__init__([(x, y)], panel=panel, label=label)

    def validate_value(self, value: ArrayLike) -> tuple:
        return super().validate_value(value)[0]


def build_control(shorthand: Any, default: Any = None) -> Control:
    """Build the control that `ipywidgets.interact` would. `default` is from `draw`'s signature."""
    match shorthand:
        case Control():
            return shorthand
        case bool() | np.bool_():
            return Toggle(bool(shorthand))
        case str():
            return TextInput(shorthand)
        case Real():
            return _build_slider_around(shorthand)  # type: ignore[arg-type]
        case tuple([Real(), Real()] | [Real(), Real(), Real()]):
            return Slider(*shorthand, value=default)
        case Iterable():
            return Choice(shorthand, value=default)
    raise ValueError(
        f"{shorthand!r} is not a control. Pass (low, high) for a slider, a list for a choice, "
        "or True or False for a toggle."
    )


def _build_slider_around(value: float) -> Slider:
    low, high = sorted((-value, 3 * value)) if value else (value, value + 1)
    return Slider(low, high, value=value)
