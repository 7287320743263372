"""Detects the separator of a text file, and splits the file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from course_utils.tables.cells import get_value_type
from course_utils.tables.grid import SAMPLE_ROW_COUNT, Grid, validate_table_size

ALIGNED = "  "  # columns aligned with spaces, whose cells may hold single spaces
SINGLE_COLUMN = "\x1f"  # a control character that no table contains
SEPARATORS = ("\t", ";", "|", ",", ALIGNED, " ", SINGLE_COLUMN)  # the first wins a tie
_QUOTED_FIELD = re.compile(r'(?<![^\s,;|])"((?:[^"]|"")*+)"(?![^\s,;|])')


def parse_delimited_text(text: str, separator: str | None, notes: list[str]) -> tuple[Grid, str]:
    """Return the rows of `text`, and the separator that was used."""
    if "\0" in text:
        text = text.replace("\0", "")
        notes.append("removed the NUL characters that pad some cells")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a").split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE):
        separator, lines[0] = separator or hint[1], ""
    separator = separator or _choose_separator(lines)
    lines, delimiter = _replace_spaces(lines, separator)
    starts, field_counts = zip(*_measure_records(lines, delimiter), strict=True)
    validate_table_size(len(starts), max(field_counts))
    names = delimiter.join(map(str, range(max(field_counts))))
    cells = pd.read_csv(
        io.BytesIO("\n".join([names, *lines, ""]).encode()),
        sep=delimiter,
        dtype=object,
        na_filter=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
    )
    return Grid.from_cells(cells.to_numpy(), starts, field_counts), separator


def _choose_separator(lines: list[str]) -> str:
    candidates = (line for line in lines if line.strip() and not line.startswith(("# ", "##")))
    sample = list(islice(candidates, SAMPLE_ROW_COUNT))
    text = "\n".join(sample[: 5 + 200_000 // max(map(len, sample), default=1)])
    text = _QUOTED_FIELD.sub(lambda match: "9" if get_value_type(match[1].strip()) else "x", text)
    sample = text.replace('"', "").split("\n")
    scores = {sep: score for sep in SEPARATORS if (score := _score_separator(sample, sep))}
    return max(scores, key=scores.__getitem__, default=SINGLE_COLUMN)


def _score_separator(lines: list[str], separator: str) -> tuple[int, ...] | None:
    """Rank by whether the header splits as the records do, then by whether there are values."""
    lines, delimiter = _replace_spaces(lines, separator)
    rows = [line.split(delimiter) for line in lines]
    value_counts = [
        sum(bool(get_value_type(cell.strip()[:99])) for cell in row[:50]) for row in rows
    ]
    is_single, is_space = separator == SINGLE_COLUMN, separator in (ALIGNED, " ")
    split = [i for i, row in enumerate(rows) if len(row) > 1 or is_single]
    records = [i for i in split if value_counts[i]]
    if not (candidates := records if len(records) > 1 or is_space or is_single else split):
        return None
    width = Counter(len(rows[i]) for i in candidates).most_common(1)[0][0]
    regular = [i for i in candidates if len(rows[i]) == width]
    body = rows[regular[0] if len(records) > 1 else 0 :]
    if 2 * sum(len(row) == width for row in body) < len(body):
        return None
    header = rows[max(regular[0] - (regular[0] in records), 0)]
    header_score = 2 if len(header) == width else int(len(header) > 1 and not is_space)
    if is_single:  # under a single name, 1,5 is one number
        header_score = 0 if re.search(r"[,;|\t]", header[0]) else 2
    value_count = sum(value_counts[i] for i in regular) if is_space else 0
    is_regular, is_tab = len(regular) == len(candidates), separator == "\t"  # tabs may only align
    is_explicit = not (is_space or is_single or (is_tab and not is_regular))
    return header_score, bool(records), is_explicit, is_regular, is_tab, value_count


def _replace_spaces(lines: list[str], separator: str) -> tuple[list[str], str]:
    """Return the lines and their one-character delimiter, which replaces any runs of spaces."""
    if separator not in (ALIGNED, " "):
        return lines, separator
    spaces = re.compile(r"\s{2,}|\t" if separator == ALIGNED else r"\s+")
    # Quoted fields keep their spaces, and a comment's # stays with its first word.
    protected = re.compile(rf'("[^"]*"|^#+\s+)|{spaces.pattern}')
    return [
        protected.sub(lambda match: match[1] or "\t", line.strip())
        if '"' in line or "#" in line
        else spaces.sub("\t", line.strip())
        for line in lines
    ], "\t"


def _measure_records(lines: list[str], separator: str) -> Iterator[tuple[int, int]]:
    """Yield each record's first line and field count, which pandas does not report."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if line <= SAMPLE_ROW_COUNT:
                validate_table_size(1, len(cells))
            if reader.line_num > line or line == len(lines):
                _validate_quotes(lines[line - 1 : reader.line_num], separator)
            yield line, len(cells) or 1
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"A quotation mark on line {line} opens a cell that would take in the lines below, or "
            "that line has a cell of over 131,072 characters. Correct it in the file. If the mark "
            'means "as above", type the value in its place.'
        ) from None


def _validate_quotes(lines: list[str], separator: str) -> None:
    """Raise csv.Error if a record's quote is unclosed, or encloses lines that are records."""
    try:
        (cells,) = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    except csv.Error as error:
        if len(lines) > 1 or "end of data" in str(error):
            raise
        return
    unquoted = [[cell.strip() for cell in line.split(separator)] for line in lines]
    if len(lines) > 1 and all(len(row) == len(cells) > 1 for row in unquoted):
        columns = zip(*unquoted, strict=True)
        if any(all(map(get_value_type, column)) or set(column) == {'"'} for column in columns):
            raise csv.Error
