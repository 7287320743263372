"""The `exercise` decorator, which gives a solution its cases, hints and known mistakes."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from course_utils.practice.markup import validate_markup

type CaseGenerator = Callable[[np.random.Generator], Iterable[object]]
type Judge = Callable[..., bool | np.bool_ | str]


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, and the message for a student whose results equal its results."""

    function: Callable
    message: str

    def __post_init__(self) -> None:
        validate_markup(self.message)


@dataclass(eq=False)
class Exercise:
    """A function for the student to write, as `exercise` defines it. Calls run the solution."""

    function: Callable
    cases: CaseGenerator
    hints: Sequence[str]
    reasoning: str
    tolerance: float
    any_order: bool
    judge: Judge | None
    mistakes: list[Mistake] = field(default_factory=list, init=False)
    planted_bug: Mistake | None = field(default=None, init=False)
    draw_picture: Callable[..., str] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if isinstance(self.hints, str):
            raise TypeError(f"`hints` must be a list of strings. Write hints=[{self.hints!r}].")
        for text in [*self.hints, self.reasoning]:
            validate_markup(text)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def mistake(self, message: str) -> Callable[[Callable], None]:
        """Decorate a wrong implementation. `message` names the mistake and its correction."""
        return lambda function: self.mistakes.append(self._build_mistake(function, message))

    def bug(self, symptom: str) -> Callable[[Callable], None]:
        """Decorate a bug hunt's starter code. `symptom` must not reveal the cause."""
        return lambda function: setattr(self, "planted_bug", self._build_mistake(function, symptom))

    def picture(self, draw: Callable[..., str]) -> None:
        """Decorate `draw(ax, answer, expected, *arguments)`, which returns its alt text."""
        self.draw_picture = draw

    def _build_mistake(self, function: Callable, message: str) -> Mistake:
        try:
            inspect.signature(function).bind(*self.parameters)
        except TypeError:
            raise TypeError(f"A mistake must take ({', '.join(self.parameters)}).") from None
        return Mistake(function, message)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def location(self) -> str:
        """The file and the name, for error messages."""
        return f"{inspect.getfile(inspect.unwrap(self.function))}, exercise {self.name!r}"

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)

    @cached_property
    def source(self) -> str:
        """The solution's source code, without its decorator."""
        decorated = textwrap.dedent(inspect.getsource(self.function))
        def_line_number = ast.parse(decorated).body[0].lineno
        return "\n".join(decorated.split("\n")[def_line_number - 1 :]).rstrip()

    @cached_property
    def inputs(self) -> list[tuple]:
        """The arguments of each case. The seed is the exercise's name, so they never vary."""
        try:
            cases = list(self.cases(np.random.default_rng(list(self.name.encode()))))
        except Exception as error:
            raise RuntimeError(f"{self.location}: `cases(rng)` raised {error!r}.") from error
        if not cases:
            raise RuntimeError(f"{self.location}: `cases(rng)` must yield at least one case.")
        tuples = [case if isinstance(case, tuple) else (case,) for case in cases]
        return [tuple(map(_convert_numeric_list, arguments)) for arguments in tuples]


def _convert_numeric_list(value: object) -> object:
    """Convert a list of numbers to an array of floats. Return any other value unchanged."""
    if isinstance(value, list) and all(isinstance(item, int | float | list) for item in value):
        return np.array(value, dtype=float)
    return value


def exercise(
    *,
    cases: CaseGenerator,
    hints: Sequence[str],
    reasoning: str,
    tolerance: float = 1e-6,
    any_order: bool = False,
    judge: Judge | None = None,
    going_deeper: bool = False,
) -> Callable[[Callable], Exercise]:
    """Decorate a solution, making it an `Exercise`.

    Parameters
    ----------
    cases
        `cases(rng)` yields tuples of arguments, smallest first.
    hints, reasoning
        Text with inline markup. `reasoning` is displayed below the solution.
    tolerance
        The relative error allowed in each number.
    any_order
        Whether the answer is a collection whose order does not matter.
    judge
        `judge(answer, expected, *arguments)` replaces the comparison of values. It returns True
        to accept the answer, and False or a message to reject it.
    going_deeper
        Whether the scorecard counts it apart from the core. The loader reads this from the source
        without running it, so write the literal `True`.
    """
    return lambda function: Exercise(function, cases, hints, reasoning, tolerance, any_order, judge)
