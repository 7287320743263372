"""Formats numbers and equations for titles and labels."""


def format_number(value: float, spec: str = ",.2f") -> str:
    """Apply the format specification `spec`, with a Unicode minus sign and no negative zero.

    >>> format_number(-1234.5), format_number(-0.001)
    ('−1,234.50', '0.00')
    """
    text = format(value, spec)
    if text.startswith("-") and not text.strip("-0.,%"):
        text = format(0.0, spec)
    return text.replace("-", "−")


def line_equation(w0: float, w1: float, spec0: str = ",.2f", spec1: str = ",.2f") -> str:
    """Format a line's equation, with intercept `w0` in `spec0` and slope `w1` in `spec1`.

    >>> line_equation(1, -0.5)
    'ŷ = 1.00 − 0.50 x'
    """
    slope = format_number(w1, spec1)
    sign = "−" if slope.startswith("−") else "+"
    return f"ŷ = {format_number(w0, spec0)} {sign} {slope.lstrip('−')} x"
