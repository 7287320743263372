"""Generates the mutants of a solution: copies of its source that each have one small change."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

TIES_ARE_IMPROBABLE = "Equality has probability 0, and rounding decides it, so both are right."
BINARY_OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
}
MODULE_NAMES = {"np", "np.linalg", "norm", "basis", "diagnostics", "solvers"}
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
REDUCTIONS = ["sum", "mean", "median", "max", "min", "std", "var"]
# Each name is replaced by the others in its group, as an attribute of NumPy or of an object.
CONFUSABLE_ATTRIBUTES = [
    REDUCTIONS,
    ["argmin", "argmax"],
    ["maximum", "minimum"],
    ["sin", "cos"],
    ["zeros", "ones"],
    ["exp", "expm1", "exp2"],
    ["log", "log1p", "log10"],
    ["sort", "argsort", "flip"],
    ["ppf", "cdf", "isf"],
    ["r2", "adjusted_r2"],
    ["fitted", "residuals"],
    ["weights", "standard_errors", "robust_standard_errors"],
    ["transform", "fit_transform"],
    ["statistic", "p_value"],
]


@dataclass(frozen=True)
class Mutant:
    description: str  # "original expression -> replacement"
    function: Callable
    is_boundary_change: bool  # `<` for `<=`, which differ only at a tie


def generate_mutants(exercise):
    """Yield each distinct mutant of the exercise's solution."""
    tree = ast.parse(exercise.source)
    variables = _get_variable_names(tree)
    seen = {ast.unparse(tree)}
    for node, parent in list(_walk_expressions(tree)):
        for text in _generate_replacements(node, variables):
            replacement = ast.parse(text, mode="eval").body
            _replace_child(parent, node, replacement)
            source = ast.unparse(tree)
            _replace_child(parent, replacement, node)
            if source not in seen:
                seen.add(source)
                namespace = dict(exercise.function.__globals__)
                exec(source, namespace)
                original = ast.unparse(node)
                is_boundary_change = original.replace("=", "") == text.replace("=", "")
                yield Mutant(f"{original} -> {text}", namespace[exercise.name], is_boundary_change)


def _get_variable_names(tree):
    """Return the names of the solution's parameters and local variables."""
    nodes = list(ast.walk(tree))
    assigned = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return sorted({*assigned, *(n.arg for n in nodes if isinstance(n, ast.arg))} - {"_"})


def _walk_expressions(parent):
    """Yield (node, parent) for each expression that is evaluated, other than a called name."""
    for node in ast.iter_child_nodes(parent):
        is_callee = isinstance(parent, ast.Call) and node is parent.func
        is_target = isinstance(getattr(node, "ctx", None), ast.Store)
        is_slice = any(isinstance(part, ast.Slice) for part in getattr(node, "elts", [node]))
        is_module = isinstance(parent, ast.Attribute) and ast.unparse(node) in MODULE_NAMES
        if isinstance(node, ast.expr) and not (is_callee or is_target or is_slice or is_module):
            yield node, parent
        yield from _walk_expressions(node)


def _replace_child(parent, old, new):
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _generate_replacements(node, variables):
    """Yield the source of each expression that may replace `node`."""
    text = ast.unparse(node)
    if isinstance(node, ast.Constant):
        if isinstance(node.value, bool):
            yield str(not node.value)
        elif isinstance(node.value, int | float):
            yield from map(str, [node.value + 1, node.value - 1, -node.value])
        return

    # Signs, abs, clipping at zero, and n against n − 1 apply to any value.
    yield from [f"-({text})", f"abs({text})", f"np.maximum({text}, 0)"]
    yield from [f"({text}) + 1", f"({text}) - 1"]
    match node:
        case ast.Name(id=name) if name in variables:
            yield from variables
            yield from [f"~{name}", f"{name}[1:]", f"{name}[:-1]"]
        case ast.UnaryOp(operand=operand):
            yield ast.unparse(operand)
        case ast.BinOp(left=left, op=operator, right=right):
            yield from map(ast.unparse, [left, right, ast.BinOp(right, operator, left)])
            for other in BINARY_OPERATORS[type(operator)]:
                yield ast.unparse(ast.BinOp(left, other(), right))
            if isinstance(operator, ast.Pow):
                yield f"abs({ast.unparse(left)})"
        case ast.Compare(left=left, comparators=comparators):
            for other in COMPARISONS:
                yield ast.unparse(ast.Compare(left, [other()], comparators))
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield ast.unparse(type(node)(items[::-1]))
            for index in range(len(items)):
                yield ast.unparse(type(node)(items[:index] + items[index + 1 :]))
        case ast.Subscript(value=value):
            yield ast.unparse(value)
        case ast.Attribute(value=value, attr=name):
            yield ast.unparse(value)
            yield from (f"({ast.unparse(value)}).{other}" for other in _get_confusable_names(name))
        case ast.Call():
            yield from map(ast.unparse, _generate_call_replacements(node))


def _generate_call_replacements(call):
    function, arguments, keywords = call.func, call.args, call.keywords
    yield from arguments  # removes abs, sqrt, exp, sort and the like
    yield ast.Call(function, arguments[::-1], keywords)
    yield ast.Call(function, arguments, [])  # removes axis=
    if not isinstance(function, ast.Attribute):
        return
    for other in _get_confusable_names(function.attr):
        yield ast.Call(ast.Attribute(function.value, other), arguments, keywords)
    if function.attr in REDUCTIONS:
        for name, value in [("axis", 0), ("axis", 1), ("ddof", 1)]:
            if name not in [keyword.arg for keyword in keywords]:
                added = ast.keyword(name, ast.Constant(value))
                yield ast.Call(function, arguments, [*keywords, added])


def _get_confusable_names(name):
    return [other for group in CONFUSABLE_ATTRIBUTES if name in group for other in group]
