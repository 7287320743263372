"""Separates the records from empty lines, comments, repeated names, footnotes and ragged lines."""

import re
from collections.abc import Container

import numpy as np

from course_utils.formatting import format_count
from course_utils.tables.cells import get_value_type, is_text
from course_utils.tables.grid import Grid, Mask, Row
from course_utils.tables.header import Header
from course_utils.tables.messages import ReadLog, format_labels
from course_utils.tables.options import ReadOptions, format_argument

FOOTNOTE = re.compile(
    r"(sources?|(foot)?notes?|quelle|fuente|fonte|generated|exported|downloaded)"
    r"( on| at| by| from)? ?:"
    r"|[*†‡¹²³]+ |©|\(?\d+ (rows|records)\b",
    re.IGNORECASE,
)
SENTENCE = re.compile(r"( \S+){4}| \w{4,}\.$")


def select_records(
    grid: Grid, header: Header, separator: str | None, options: ReadOptions, log: ReadLog
) -> Grid:
    """Return the rows under `header`, without those that are not records."""
    grid = grid.drop_rows(grid.lines <= header.last_line)
    for column, name in zip(grid.columns, header.names, strict=False):
        column.name = name
    is_empty, get_row = grid.is_empty, grid.get_row
    is_dropped = is_empty.copy()

    def drop_rows(indexes: list[int], description: str) -> None:
        if indexes:
            is_dropped[indexes] = True
            log.notes.append(f"skipped {description} on {format_labels(grid.lines[indexes])}")

    has_value = np.zeros_like(is_empty)
    value_columns = {j: column for j, column in enumerate(grid.columns) if column.value_type}
    for column in value_columns.values():
        types = column.value_type, "number"
        has_value |= column.expand_mask([get_value_type(shape) in types for shape in column.shapes])
    valueless = np.flatnonzero(~has_value & ~is_empty).tolist()
    # Rows are slow to build, so the first cell selects the candidates.
    first = next((column for column in grid.columns if column.is_filled.any()), grid.columns[0])
    has_prefix = first.expand_mask([re.match(r"[-=_+:`#/]", shape) for shape in first.shapes])
    is_dropped[[i for i in valueless if has_prefix[i] and get_row(i).is_horizontal_rule]] = True
    drop_rows([i for i in valueless if has_prefix[i] and get_row(i).is_comment], "the comment")
    pairs = zip(header.cells, grid.columns, strict=False)
    if matches := [(column.texts == cell)[column.codes] for cell, column in pairs]:
        drop_rows(np.flatnonzero(np.all(matches, axis=0)).tolist(), "the repeated names")

    follows_gap = np.zeros_like(is_empty)
    follows_gap[1:] = is_dropped[:-1] | (np.diff(grid.lines) > 1) & (separator is None)
    if len(header.names) > 1:
        indexes = np.flatnonzero(~is_dropped)[1:]
        if footer := _find_footer(grid, indexes.tolist(), has_value, follows_gap, header, log):
            drop_rows(footer, f"the footnote that starts {get_row(footer[0]).excerpt},")

    for i in valueless:
        if follows_gap[i] and not is_dropped[i] and has_value[i + 1 : i + 4].any():
            _reject_second_table(get_row(i), int(grid.lines[-1]), value_columns, options)
    if len(kept := grid.lines[~is_dropped]):
        if (inner := is_empty & (grid.lines > kept[0]) & (grid.lines < kept[-1])).any():
            log.notes.append(f"skipped the empty {format_labels(grid.lines[inner])}")
        if separator is not None:
            is_dropped |= _find_ragged_rows(grid, ~is_dropped, header, separator, options, log)
    del grid.columns[len(header.names) :]
    return grid.drop_rows(is_dropped)


def _find_footer(
    grid: Grid, indexes: list[int], has_value: Mask, follows_gap: Mask, header: Header, log: ReadLog
) -> list[int]:
    """Return the last of `indexes`, from the first that is a footnote."""
    value_columns = {j for j, column in enumerate(grid.columns) if column.value_type}
    start = len(indexes)
    for position in reversed(range(len(indexes))):
        i = indexes[position]
        row = grid.get_row(i)
        is_labelled = bool(FOOTNOTE.match(row.filled_cells[0]))
        if not is_labelled and (has_value[i] or not value_columns and len(row.filled_cells) > 1):
            break
        # Any one of these could be chance: "Hazel,," is a record whose values are not known yet.
        in_values = len(row.filled_cells) == 1 and any(map(is_text, _get_cells(row, value_columns)))
        is_short = len(row.cells) < len(header.names)
        indicators = [
            follows_gap[i],
            in_values,
            is_short,
            bool(SENTENCE.search(row.filled_cells[0])),
        ]
        if is_labelled or sum(map(bool, indicators)) >= 2:
            start = position
        elif any(indicators):
            log.doubtful_rows[row.line] = "it has no values, and may be a footnote"
    return indexes[start:]


def _get_cells(row: Row, indexes: Container[int]) -> list[str]:
    return [cell for j, cell in enumerate(row.cells) if j in indexes]


def _reject_second_table(
    row: Row, last_line: int, value_columns: Container[int], options: ReadOptions
) -> None:
    cells = _get_cells(row, value_columns)
    texts = [cell for cell in cells if is_text(cell) and cell not in options.missing]
    if texts and len(set(texts)) == len(texts):
        raise ValueError(
            f"A second table may start on line {row.line}: {row.excerpt}. "
            f"Pass {format_argument('skip_lines', range(row.line, last_line + 1))} to read the "
            f"first, {format_argument('header', row.line)} to read the second, or "
            f"{format_argument('missing', texts[:5])} if that line is data."
        )


def _find_ragged_rows(
    grid: Grid,
    is_record: Mask,
    header: Header,
    separator: str,
    options: ReadOptions,
    log: ReadLog,
) -> Mask:
    """A line with too many fields, or too few, may have its values under the wrong names."""
    width = len(header.names)
    named_count = max((j + 1 for j, name in enumerate(header.names) if name), default=width)
    field_counts = grid.field_counts
    # Every line may end in a separator, but one extra field on a few lines shifts their values.
    is_long = field_counts > max(width, int(np.bincount(field_counts[is_record]).argmax()))
    for column in grid.columns[width:]:
        is_long |= column.is_filled
    if separator == "," and named_count < width and options.ragged != "pad":
        # Trailing commas can hide a split number: the last value then has no name above it.
        last, unnamed = grid.columns[named_count - 1 : named_count + 1]
        shapes = set(last.shapes) - {""}
        is_long |= unnamed.expand_mask([shape in shapes for shape in unnamed.shapes])
    is_short = is_record & (field_counts < named_count)
    if options.ragged == "pad" and is_short.any():
        lines = format_labels(grid.lines[is_short])
        log.notes.append(f"filled out the short {lines} with missing values")
        is_short[:] = False
    is_ragged = is_record & is_long | is_short
    if is_ragged.any() and options.ragged != "skip":
        first, count = int(is_ragged.argmax()), int(is_ragged.sum())
        pad, skip = (format_argument("ragged", choice) for choice in ("pad", "skip"))
        advice = "Is there a separator inside a value, as in 1,340? Put it in quotation marks,"
        if is_short[first]:
            advice = f"Pass {pad} if only its last values are missing,"
        elif field_counts[first] == width:
            advice += f" or pass {pad} if the last column has no name,"
            width = named_count
        reference = "the header" if header.cells else "the first row"
        others = f" (and {format_count(count - 1, 'more line')} would not fit)" if count > 1 else ""
        raise ValueError(
            f"Cannot read line {grid.lines[first]}: it has "
            f"{format_count(field_counts[first], 'field')} where {reference} has {width}{others}. "
            f"{advice} or pass {skip} to leave such lines out."
        )
    if is_ragged.any():
        log.notes.append(f"skipped the ragged {format_labels(grid.lines[is_ragged])}, as asked")
    return is_ragged
