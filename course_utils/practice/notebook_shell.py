"""Adapts practice to IPython: cards display from any line, and `exit()` is intercepted."""

import ast
import inspect
import io
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

lazy from IPython.core.interactiveshell import InteractiveShell
lazy from IPython.display import display


def get_shell() -> InteractiveShell | None:
    """Return the running IPython shell, or None, without importing IPython."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def find_notebook_directory() -> Path:
    """Return where the kernel started, even after `os.chdir`, or a script's working directory."""
    shell = get_shell()
    return Path(shell.starting_dir) if shell else Path.cwd()


def display_if_discarded[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Make `function` display its result when a notebook calls it and discards the result.

    IPython displays only a cell's last expression, so a call on an earlier line would be recorded
    on the scorecard and never seen. A result that the caller uses is left to the caller.
    """

    @wraps(function)
    def call_function(*arguments: P.args, **keywords: P.kwargs) -> R:
        result = function(*arguments, **keywords)
        if (shell := get_shell()) and _is_result_discarded(sys._getframe(1), shell):
            display(result)
        return result

    return call_function


@contextmanager
def intercept_exit() -> Iterator[None]:
    """Make `exit()` and `quit()` raise SystemExit and do nothing else, as `sys.exit()` does."""
    shell: Any = get_shell()
    stdin, ask_exit = sys.stdin, getattr(shell, "ask_exit", None)
    sys.stdin = io.StringIO()  # Python's own `exit` closes sys.stdin before it raises.
    if ask_exit:  # IPython's `exit` calls `ask_exit`, which shuts the kernel down.
        shell.ask_exit = sys.exit
    try:
        yield
    finally:
        sys.stdin = stdin
        if ask_exit:
            shell.ask_exit = ask_exit


def _is_result_discarded(caller: FrameType, shell: InteractiveShell) -> bool:
    """Return True if the call in progress is a statement whose value IPython will not display."""
    filename = caller.f_code.co_filename
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
    except SyntaxError:
        return False
    statement = _find_call_statement(tree, caller)
    if statement is None:
        return False
    if caller.f_code.co_name != "<module>" or not shell.compile.format_code_name(filename):
        return True  # The statement is not at the top level of a cell.
    mode = shell.ast_node_interactivity
    return mode == "none" or (mode != "all" and statement is not tree.body[-1])


def _find_call_statement(tree: ast.Module, caller: FrameType) -> ast.Expr | None:
    """Return the expression statement that ends with the call in progress in `caller`."""
    position = inspect.getframeinfo(caller, context=0).positions
    call_end = position and (position.end_lineno, position.end_col_offset)
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call() | ast.BoolOp() | ast.IfExp() as value):
                if (value.end_lineno, value.end_col_offset) == call_end:
                    return node
    return None
