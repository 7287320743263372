"""Inspects a student's function without running it."""

import ast
import inspect
import linecache
import textwrap
import traceback
from collections.abc import Callable, Iterator
from tokenize import TokenError
from types import CodeType

_DATA_TYPES = int | float | list | dict | set


def is_stub(function: Callable) -> bool:
    """Return True if the body has only a docstring, imports, and `...` or `pass`."""
    definition = _parse_definition(function)
    return isinstance(definition, ast.FunctionDef) and all(map(_is_placeholder, definition.body))


def may_be_stub(function: Callable) -> bool:
    """Return True if there is no `def` to parse, and the code is too small to compute anything."""
    if not inspect.isfunction(function) or isinstance(_parse_definition(function), ast.FunctionDef):
        return False
    return function.__code__.co_stacksize <= 1 and not function.__code__.co_names


def dump_definition(function: Callable) -> list[str] | None:
    """Return the AST of the parameters and body, without the docstring. None if it is unknown."""
    definition = _parse_definition(function)
    if not isinstance(definition, ast.FunctionDef):
        return [ast.dump(definition)] if definition else None
    statements = definition.body[1:] if ast.get_docstring(definition) else definition.body
    return [ast.dump(node) for node in (definition.args, *statements)]


def find_global_data(function: Callable) -> list[str]:
    """Return the names of the global arrays, collections and numbers that `function` uses."""
    if not inspect.isfunction(function):
        return []
    names = list(dict.fromkeys(_iterate_nonlocal_names(function.__code__)))
    if definition := _parse_definition(function):
        variables = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
        names = [name for name in names if name in variables]
    return [name for name in names if _is_data(function.__globals__.get(name))]


def format_error_line(function: Callable, error: BaseException) -> str:
    """Return the student's line at which `error` arose, or "" if none is in its traceback."""
    namespace = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", None)
    lines = [
        f"line {number}: {linecache.getline(frame.f_code.co_filename, number).strip()}"
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace and number and frame.f_code.co_name != "<module>"
    ]
    return lines[-1].removesuffix(": ") if lines else ""


def _parse_definition(function: Callable) -> ast.stmt | None:
    """Return the statement that defines `function`, or None if its source is unavailable."""
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except OSError, TypeError, SyntaxError, TokenError:
        return None


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(value=value) | ast.Assign(targets=[ast.Name()], value=value):
            constant = value.value if isinstance(value, ast.Constant) else value
            return constant is None or constant is ...
    return False


def _iterate_nonlocal_names(code: CodeType) -> Iterator[str]:
    """Yield the names of the globals and attributes that `code` and its inner functions use."""
    local_names = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    yield from (name for name in code.co_names if name not in local_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_nonlocal_names(constant)


def _is_data(value: object) -> bool:
    if callable(value) or inspect.ismodule(value):
        return False
    return hasattr(value, "shape") or isinstance(value, _DATA_TYPES)
