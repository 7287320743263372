"""Formats a fit's equation and coefficient table, as text and as HTML.

No displayed digit depends on rounding error, so a notebook prints the same on every processor.
"""

from html import escape
from typing import Protocol

import numpy as np

from course_utils.formatting import discard_rounding_error, format_significant_digits
from course_utils.numerics.rounding import NEGLIGIBLE_FRACTION, estimate_negligible_change
from course_utils.validation import Array


class FitStatistics(Protocol):
    """The members of `model.Fit` that a summary reads."""

    n: int
    degrees_of_freedom: int
    intercept: bool
    target_name: str

    @property
    def has_constant(self) -> bool: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def y(self) -> Array: ...
    @property
    def sample_weight(self) -> Array | None: ...
    @property
    def weights(self) -> Array: ...
    @property
    def unscaled_standard_errors(self) -> Array: ...
    @property
    def standard_errors(self) -> Array: ...
    @property
    def t_values(self) -> Array: ...
    @property
    def p_values(self) -> Array: ...
    @property
    def r2(self) -> float: ...
    @property
    def adjusted_r2(self) -> float: ...
    @property
    def sigma(self) -> float: ...
    @property
    def f_value(self) -> float: ...
    @property
    def f_p_value(self) -> float: ...
    def weight_intervals(self) -> Array: ...


def format_equation(fit: FitStatistics) -> str:
    """Return the fit as one line, such as "ŷ = -0.01 + 2.01·x"."""
    if fit.weights.ndim > 1:
        return f"{fit.weights.shape[1]:,} fits on the same X"
    first, *rest = [
        f"{format_significant_digits(w)}·{_escape_unprintable(name)}"
        for w, name in zip(zero_negligible_weights(fit), fit.names, strict=True)
    ]
    if fit.intercept:
        first = first.removesuffix("·intercept")
    rest = [f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in rest]
    target = "ŷ" if fit.target_name == "y" else f"predicted {_escape_unprintable(fit.target_name)}"
    return " ".join([target, "=", first, *rest])


def format_text(fit: FitStatistics) -> str:
    """Return the equation, the table in aligned columns, and the goodness of fit."""
    if fit.weights.ndim > 1:
        return format_equation(fit)
    rows = _format_cells(fit)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)])
        for name, *cells in rows
    ]
    return "\n".join([format_equation(fit), "", *lines, "", _format_footer(fit)])


def format_html(fit: FitStatistics) -> str:
    """Return the content of `format_text` as HTML, with the column names escaped."""
    heading = f"<p><strong>{escape(format_equation(fit))}</strong></p>"
    if fit.weights.ndim > 1:
        return heading
    header, *rows = [[escape(cell) for cell in row] for row in _format_cells(fit)]
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{name}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for name, *cells in rows
    )
    # These two classes stop MathJax from reading the dollar signs in a name as delimiters.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{heading}'
        f'<table style="margin-left:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        f"<p>{escape(_format_footer(fit))}</p></div>"
    )


def is_exact(fit: FitStatistics) -> bool:
    """Return True if the residuals, of any target if there are several, are only rounding error."""
    return fit.degrees_of_freedom == 0 or bool(np.any(fit.sigma <= _estimate_tolerance(fit)))


def zero_negligible_weights(fit: FitStatistics) -> Array:
    """Return the weights, with 0 for any that rounding error alone could have produced."""
    w, tolerances = fit.weights, fit.unscaled_standard_errors * _estimate_tolerance(fit)
    return np.where(np.abs(w) > tolerances, w, 0.0)


def _estimate_tolerance(fit: FitStatistics) -> Array:
    y, weight = fit.y, fit.sample_weight
    return estimate_negligible_change(y if weight is None else (y.T * np.sqrt(weight)).T)


def _format_cells(fit: FitStatistics) -> list[list[str]]:
    """Return the table's rows, with the header first."""
    columns = {
        "": [_escape_unprintable(name) for name in fit.names],
        "weight": [format_significant_digits(w) for w in zero_negligible_weights(fit)],
    }
    if not is_exact(fit):
        low, high = fit.weight_intervals().T
        columns |= {
            "std error": [format_significant_digits(error) for error in fit.standard_errors],
            "t": [_format_t_value(t) for t in fit.t_values],
            "p": [_format_p_value(p) for p in fit.p_values],
            "95% low": [format_significant_digits(bound) for bound in low],
            "95% high": [format_significant_digits(bound) for bound in high],
        }
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def _format_footer(fit: FitStatistics) -> str:
    size = f"n = {fit.n:,}" if fit.sample_weight is None else f"n = {fit.n:,}, weighted"
    if np.isnan(fit.r2):
        return f"{size}. y never varies, so R² is undefined."
    if is_exact(fit):
        return f"{size}, R² = 1. The fit is exact, so there is no noise to measure."
    r2_note = "" if fit.has_constant else " (about zero: no intercept)"
    parts = [
        size,
        f"R² = {_format_decimals(fit.r2, 4)}{r2_note}",
        f"adjusted R² = {_format_decimals(fit.adjusted_r2, 4)}",
        f"σ = {format_significant_digits(fit.sigma)}",
    ]
    if not np.isnan(fit.f_value):
        f_value = format_significant_digits(fit.f_value if fit.r2 > NEGLIGIBLE_FRACTION else 0)
        parts.append(f"F = {f_value} (p: {_format_p_value(fit.f_p_value)})")
    return ", ".join(parts)


def _escape_unprintable(name: str) -> str:
    """Replace line breaks and terminal control codes with their escape sequences."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)


def _format_decimals(value: float, decimal_count: int) -> str:
    return f"{discard_rounding_error(value):z.{decimal_count}f}"


def _format_t_value(t: float) -> str:
    return _format_decimals(t, 2) if abs(t) < 1e4 else f"{discard_rounding_error(t):.3g}"


def _format_p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else _format_decimals(p, 3)
