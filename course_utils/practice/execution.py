"""Calls a function on one case, isolating the notebook from its side effects."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from course_utils.practice.notebook_shell import intercept_exit

MAX_STDOUT_LENGTH = 600  # characters


@dataclass(frozen=True)
class CallResult:
    """The outcome of one call. `arguments` are the function's copies, as it left them."""

    arguments: tuple
    stdout: str
    value: object = None
    error: BaseException | None = None


class _TruncatingBuffer(io.StringIO):
    """Keeps the first MAX_STDOUT_LENGTH characters, since an infinite loop may print."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_STDOUT_LENGTH - self.tell()])
        return len(text)


def call_in_isolation(function: Callable, arguments: tuple) -> CallResult:
    """Call `function` on deep copies of `arguments`. Only KeyboardInterrupt propagates."""
    copies, stdout = deepcopy(arguments), _TruncatingBuffer()
    with (
        redirect_stdout(stdout),
        intercept_exit(),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            value = function(*copies)
        except (Exception, SystemExit) as error:
            return CallResult(copies, stdout.getvalue(), error=error)
    # A later call may mutate the returned object. One that cannot be copied is no valid answer.
    with suppress(Exception):
        value = deepcopy(value)
    return CallResult(copies, stdout.getvalue(), value)
