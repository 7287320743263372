"""Finds the rows that summarise the others.

Evidence is counted in digits: a match that chance would give once in 1,000 times is worth 3.
"""

import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from course_utils.tables.cells import UNCALCULATED
from course_utils.tables.grid import Grid, Mask, ParsedColumn
from course_utils.tables.messages import ReadLog, format_labels, quote_cell
from course_utils.tables.options import format_argument
from course_utils.validation import Array

REQUIRED_DIGITS = 4.0
LABEL_DIGITS = 1.5  # for a label such as Average, or for a blank where other rows have names
MAX_CANDIDATE_COUNT = 20
SUM = r"(?:grand |sub-? ?)?total[se]?|totaal|sum(?:me|ma|a)?|(?:ins)?gesamt|итого|合计|合計"
MEAN = r"averages?|avg\.?|mean|mittelwert|durchschnitt|moyenne|promedio|平均"
STATISTICS: dict[str, tuple[str, Callable[..., Array | float]]] = {
    "sum": (SUM, np.nansum),
    "average": (MEAN, np.nanmean),
    "median": ("median", np.nanmedian),
    "minimum": (r"min(?:imum|\.)?|lowest", np.nanmin),
    "maximum": (r"max(?:imum|\.)?|highest", np.nanmax),
    "count": ("count|n", lambda rows, axis: np.isfinite(rows).sum(axis)),
    "deviation": (r"sd|std?\.? ?dev\.?|std|standard deviation", partial(np.nanstd, ddof=1)),
}
_NAMED_GROUPS = "|".join(f"(?P<{name}>{pattern})" for name, (pattern, _) in STATISTICS.items())
_LABEL = re.compile(
    rf"\W*(?:{_NAMED_GROUPS})\s*(?:\(.*\))?\W*"
    rf"|(?P<mention>(?:.*\W)?(?:{SUM}|{MEAN}|all|overall)(?:\W.*)?)",
    re.IGNORECASE,
)
type Labels = dict[int, tuple[str, str]]  # by row: a statistic's name or "mention", and the cell


def find_totals(grid: Grid, parsed: Iterable[ParsedColumn], log: ReadLog) -> Mask:
    """Return which rows are totals, averages and the like."""
    numbers = [p.values for p in parsed if p.values is not None and p.values.dtype.kind != "M"]
    if not numbers or len(grid.lines) < 3:
        return np.zeros(len(grid.lines), dtype=bool)
    values = np.array([column.to_numpy(float, na_value=np.nan) for column in numbers]).T
    values[np.isinf(values)] = np.nan
    labels = _find_labels(grid)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # empty columns
        totals = _find_subtotals(values, labels)
        # Any other label that recurs is a category, such as the grade Average.
        counts = Counter(label for row, label in labels.items() if row not in totals)
        labels = {row: label for row, label in labels.items() if 0 < counts[label] <= 2}
        last_row, unnamed_rows = len(values) - 1, _find_unnamed_rows(grid)
        nearest = sorted(labels, key=lambda row: min(row, last_row - row))[:MAX_CANDIDATE_COUNT]
        candidates = {last_row, 0, *nearest, *unnamed_rows} - set(totals)
        for row in sorted(candidates, reverse=True):
            statistic = _identify_statistic(grid, values, row, labels, unnamed_rows, totals, log)
            if statistic:
                totals[row] = f"{statistic} of the rows {'above' if row else 'below'}"
    # A block of summaries may go on with rows such as "Out of" or "Range".
    block = [row for row in totals if row in candidates and max(last_row - 8, last_row / 2) < row]
    for row in range(min(block, default=last_row) + 1, last_row + 1):
        log.doubtful_rows[int(grid.lines[row])] = "it comes after a summary, and may be another"
    for description in dict.fromkeys(totals.values()):
        lines = sorted(grid.lines[row] for row in totals if totals[row] == description)
        verb, pronoun = ("is", "it") if len(lines) == 1 else ("are each", "them")
        log.notes.append(
            f"left out {format_labels(lines)}, which {verb} {description} "
            f"({format_argument('keep_totals', True)} keeps {pronoun})"
        )
    return np.isin(np.arange(len(values)), list(totals))


def _find_labels(grid: Grid) -> Labels:
    labels: Labels = {}
    for column in reversed(grid.columns):  # The leftmost label takes precedence.
        matches = [_LABEL.fullmatch(shape) if len(shape) < 40 else None for shape in column.shapes]
        names = [match and match.lastgroup for match in matches]
        for row in np.flatnonzero(column.expand_mask(names)).tolist():
            labels[row] = str(names[column.shape_codes[column.codes[row]]]), column.get_cell(row)
    return labels


def _find_unnamed_rows(grid: Grid) -> list[int]:
    """Return the last rows, or the first, if they alone are blank in the first used column."""
    is_filled = next(column.is_filled for column in grid.columns if column.is_filled.any())
    blank = np.flatnonzero(~is_filled).tolist()
    is_at_end = all(row == 0 or not is_filled[row:].any() for row in blank[:4])
    return blank if len(blank) <= min(3, len(is_filled) / 3) and is_at_end else []


def _list_omissions(
    row: int, row_count: int, labels: Labels, unnamed_rows: list[int]
) -> list[frozenset[int]]:
    """Return each set of rows that a summary in `row` may exclude.

    A neighbour may be another summary, or a pupil called Max, so both interpretations are tried.
    """
    nearby = {row} | {i for i in labels if abs(i - row) < 8}
    summaries = {i for i in nearby if i == row or labels[i][0] != "mention"}.union(unnamed_rows)
    tail = range(min(nearby), row_count) if row in labels and row >= row_count - 8 else [row]
    return list(dict.fromkeys(map(frozenset, (tail, summaries, [row]))))


def _identify_statistic(
    grid: Grid,
    values: Array,
    row: int,
    labels: Labels,
    unnamed_rows: list[int],
    totals: Iterable[int],
    log: ReadLog,
) -> str | None:
    """Return the statistic that `row` holds. If the evidence falls short, record the doubt."""
    label, text = labels.get(row, ("", ""))
    is_unique = label in STATISTICS and list(labels.values()).count((label, text)) == 1
    is_marked = bool(label) or row in unnamed_rows
    # Mean, Min and Max on neighbouring rows are each other's evidence.
    neighbours = {labels[i][0] for i in (row - 1, row + 1) if i in labels} - {label, "mention"}
    actual, line, doubt = values[row], int(grid.lines[row]), ""
    for omitted in _list_omissions(row, len(values), labels, unnamed_rows):
        others = np.delete(values, list(omitted.union(totals)), axis=0)
        if len(others) < 2:
            continue
        for name in [label] if label in STATISTICS else ["sum", "average"]:
            digits = _count_matching_digits(actual, others, name, is_marked)
            if not len(digits):
                continue
            evidence = digits.sum() + LABEL_DIGITS * is_marked
            if label == "sum" or is_unique and neighbours:
                return f"the {name}"
            is_eligible = (is_marked or len(digits) > 1) and name in ("sum", "average")
            if is_eligible and evidence >= REQUIRED_DIGITS:
                return f"the {name}"
            is_largest = name == "sum" and (actual > np.nanmax(abs(others), axis=0)).any()
            notable_digits = (1 if len(others) >= 5 else 2) if is_largest else 3
            if is_unique or row in unnamed_rows or evidence >= notable_digits:
                doubt = f"it matches the {name} of the other rows, though that could be chance"
    if label == "sum" or label == "average" and is_unique:
        cells = grid.get_row(row).cells
        if grid.columns[cells.index(text)].value_type or UNCALCULATED in cells:
            return f"labelled as the {label}"  # no record has Total among years
        doubt = doubt or f"it is labelled {quote_cell(text)}, though it is not the others' {label}"
        sums = np.nansum(others, axis=0)
        if label == "sum" and is_unique and ((actual > 0.9 * sums) & (sums > 0)).any():
            log.row_ambiguity = (
                f"Line {line} is labelled {quote_cell(text)} and is large, but it is not the sum "
                f"of the other rows. Pass {format_argument('skip_lines', [line])} to leave it out, "
                f"or {format_argument('keep_totals', True)} if it is data."
            )
    if doubt:
        log.doubtful_rows[line] = doubt
    return None


def _count_matching_digits(actual: Array, others: Array, statistic: str, is_marked: bool) -> Array:
    """Return the evidence from each matching column that is not proportional to another."""
    expected = np.asarray(STATISTICS[statistic][1](others, axis=0))
    sample = others[:: len(others) // 200 + 1]
    data_step, actual_step = _infer_decimal_step(sample), _infer_decimal_step(actual[None])
    error = abs(actual - expected)
    if statistic == "sum":  # each term may have been rounded
        tolerance = np.minimum(data_step * len(others) ** 0.5, 0.01 * abs(expected))
    else:
        tolerance = np.minimum(actual_step, 10 * data_step) / 2
    is_match = (error <= tolerance + 1e-9 * abs(expected)) & (actual != 0)
    if statistic == "average" and not is_marked:  # an experiment's centre point is an average too
        is_match &= actual_step < data_step
    match_count, filled_count = int(is_match.sum()), int(np.isfinite(actual).sum())
    if statistic != "sum" and 2 * match_count < filled_count:
        return np.zeros(0)
    digits: dict[int, float] = {}
    for j in np.flatnonzero(is_match)[:20].tolist():
        column, step = np.nan_to_num(sample[:, j]), min(data_step[j], actual_step[j])
        if any(_is_proportional(sample[:, [j, k]], statistic != "sum") for k in digits):
            continue
        # Prices that are all multiples of 50,000 match far more easily than their digits suggest.
        width = step * math.gcd(*(round(x / step) for x in (actual[j], *column))) + 2 * error[j]
        scale = max(2 * column.std(), abs(actual[j]) if statistic == "sum" else 0, width)
        digits[j] = -math.log10(max(width / scale, np.mean(column == actual[j])))
    # Among many columns, a few match by chance.
    penalty = math.log10(math.comb(filled_count, match_count)) / max(match_count, 1)
    return np.array(list(digits.values())) - penalty


def _is_proportional(pair: Array, allow_offset: bool) -> bool:
    """Whether one column's match follows from the other's."""
    a, b = np.nan_to_num(pair - np.nanmean(pair, axis=0) if allow_offset else pair).T
    return bool((a @ b) ** 2 >= 0.9998 * (a @ a) * (b @ b))


def _find_subtotals(values: Array, labels: Labels) -> dict[int, str]:
    """Return the labelled rows, if nearly all summarise the group above, or the group below."""
    rows = np.array(sorted(i for i in labels if labels[i][0] in ("sum", "average", "mention")), int)
    if len(rows) < 2:
        return {}
    records, actual = values.copy(), values[rows]
    records[rows] = np.nan
    step, starts = _infer_decimal_step(records[:: len(records) // 200 + 1]), np.append(0, rows)
    sums = np.add.reduceat(np.nan_to_num(records), starts)
    counts = np.add.reduceat(np.isfinite(records).astype(int), starts)
    # The average of a group of equal values is no evidence.
    spread = np.where(actual != values[rows - 1], np.nanstd(records, axis=0), 0)
    for description, expected, count, scale, max_required in (
        ("the sum of the group above", sums[:-1], counts[:-1], abs(actual), 2),
        ("the sum of the group below", sums[1:], counts[1:], abs(actual), 2),
        ("the average of the group above", (sums / counts)[:-1], counts[:-1], spread, np.inf),
    ):
        is_match = (abs(actual - expected) <= step / 2 + 1e-9 * abs(actual)) & (scale > 0)
        is_subtotal = is_match.sum(1) >= np.clip(np.isfinite(actual).sum(1) / 2, 1, max_required)
        digits = np.log10(np.where(is_match, scale / step, 1)).max(1, initial=0) + LABEL_DIGITS
        is_informative = is_subtotal & (count > 1).any(1)
        is_consistent = is_subtotal.sum() >= max(0.8 * (count > 0).any(1).sum(), 0.6 * len(rows))
        evidence = digits[is_informative].sum()
        if is_consistent and is_informative.sum() >= 2 and evidence >= REQUIRED_DIGITS:
            return dict.fromkeys(rows[is_subtotal].tolist(), description)
    return {}


def _infer_decimal_step(rows: Array) -> Array:
    """Return the last decimal place that each column uses: 1, 0.1, 0.01 and so on."""
    step = np.full(rows.shape[1], 1e-9)
    for decimals in range(8, -1, -1):
        step[~(abs(rows - rows.round(decimals)) > 1e-14 * abs(rows)).any(0)] = 10.0**-decimals
    return step
