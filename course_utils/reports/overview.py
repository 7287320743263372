"""Summarises each column's type, range and role, over every row of the table, fitted or not."""

from course_utils.formatting import format_count
from course_utils.reports.columns import Column, format_value
from course_utils.reports.design import Design


def summarise_columns(design: Design) -> list[dict[str, str]]:
    """Return the cells of the overview, by heading, for each column."""
    return [_summarise_column(column, design) for column in design.columns.values()]


def format_overview(design: Design) -> str:
    """Return the overview as aligned text."""
    summaries = summarise_columns(design)
    rows = [list(summaries[0]), *(list(summary.values()) for summary in summaries)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    formats = [f"{alignment}{width}" for alignment, width in zip("<<>>><", widths, strict=True)]
    return "\n".join("  ".join(map(format, row, formats, strict=True)).rstrip() for row in rows)


def _summarise_column(column: Column, design: Design) -> dict[str, str]:
    values = column.values[column.is_present]
    type_name, minimum, maximum = "text", "", ""
    if column.kind == "category":
        type_name = f"category, {format_count(values.nunique(), 'level')}"
    elif column.kind != "unreadable":
        type_name = f"{column.kind}, {column.unit}" if column.unit else column.kind
        if len(values):
            minimum, maximum = format_value(values.min()), format_value(values.max())
    roles = {
        "target": column is design.target,
        "feature": column in design.features,
        "groups": design.groups and design.groups.name == column.name,
    }
    fallback = "set aside" if column.name in design.exclusions else "not chosen"
    return {
        "column": column.name,
        "type": type_name,
        "minimum": minimum,
        "maximum": maximum,
        "missing": f"{len(column.values) - len(values):,}",
        "use": ", ".join(role for role, applies in roles.items() if applies) or fallback,
    }
