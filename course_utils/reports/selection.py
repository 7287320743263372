"""Resolves the arguments of `report` to columns, and sets aside those that are not features."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from course_utils.formatting import format_count
from course_utils.reports.columns import Column, Exclusion, read_category, read_column, read_values
from course_utils.reports.design import Design, build_design
from course_utils.reports.source import Source
from course_utils.tables.grid import Mask
from course_utils.tables.messages import normalize_name, quote_cell, resolve_name
from course_utils.tables.options import convert_to_list, format_argument

type Names = str | Sequence[str] | None
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_])|[a-z]I[dD]$")
COUNTER_NAME = re.compile(r"index|row|obs|case|number|no\.?|nr\.?|#", re.IGNORECASE)
PLACEHOLDER_NAME = re.compile(r"|Unnamed: 0|rownames|Column 1")  # from pandas, R or read_table
MIN_SERIAL_DIGIT_COUNT = 8


def select_design(
    source: Source, target: str, features: Names, groups: Names, categorical: Names
) -> Design:
    """Read every column, and build the design that the arguments of `report` describe."""
    table = source.table
    names = [normalize_name(label) for label in table.columns]
    if repeated := pd.Index(names)[pd.Index(names).duplicated()].tolist():
        raise ValueError(f"Two columns are called {quote_cell(repeated[0])}. Rename one of them.")
    cells = {name: table.iloc[:, index] for index, name in enumerate(names)}
    target = resolve_name(target, names)
    categorical = _resolve_names(categorical, names)
    requested = _resolve_names(features, names)
    group_names = _resolve_names(groups, names)
    _validate_roles(target, None if features is None else requested, group_names, categorical)

    columns = {
        name: _read_target(name, cells[name], source)
        if name == target
        else read_column(name, cells[name], table.attrs, name in categorical)
        for name in names
    }
    for name in [*requested, *group_names]:
        if columns[name].is_ambiguous:
            raise ValueError(columns[name].problem)
    group_column = read_category(group_names[0], cells[group_names[0]]) if group_names else None

    if features is None:
        requested = [name for name in names if name != target and name not in group_names]
    explicit = [*categorical, *([] if features is None else requested)]
    exclusions = {}
    for name, column in columns.items():
        if name == target:
            continue
        exclusion = _find_exclusion(column, columns[target].is_present, name in explicit)
        if not exclusion and name not in explicit:
            exclusion = _find_identifier(column, columns[target], name == names[0])
            exclusion = exclusion or _find_group_label(column, group_column)
        if exclusion:
            exclusions[name] = exclusion
    design = Design(
        source,
        columns,
        target=columns[target],
        features=[columns[name] for name in requested if name not in exclusions],
        groups=group_column,
        categorical=categorical,
        identifiers=[name for name, item in exclusions.items() if item.kind == "identifier"],
        exclusions={name: item for name, item in exclusions.items() if name in requested},
    )
    return build_design(design)


def _resolve_names(argument: Names, names: Sequence[str]) -> list[str]:
    labels = [] if argument is None else convert_to_list(argument)
    return list(dict.fromkeys(resolve_name(label, names) for label in labels))


def _validate_roles(
    target: str, features: list[str] | None, groups: list[str], categorical: list[str]
) -> None:
    roles = {"a feature": features or [], "the groups": groups, "categorical": categorical}
    for role, names in roles.items():
        if target in names:
            raise ValueError(f"{quote_cell(target)} is the target, so it cannot be {role} too.")
    if len(groups) > 1:
        raise ValueError(f"groups takes one column, but it has {len(groups)}: {groups}.")
    if features is not None and (unused := [name for name in categorical if name not in features]):
        raise ValueError(
            f"{quote_cell(unused[0])} is categorical, but is not a feature. "
            f"Pass {format_argument('features', [*features, *unused])}."
        )


def _read_target(name: str, cells: pd.Series, source: Source) -> Column:
    column = read_values(name, cells, source.table.attrs)
    subject = f"The target {quote_cell(name)}"
    if column and column.kind == "unreadable":
        raise ValueError(f"{subject} must be numbers. {column.problem.rstrip('.')}.")
    if column is None or column.kind != "number":
        row = int(cells.notna().to_numpy().argmax())
        raise ValueError(
            f"{subject} must be numbers, but {source.format_rows([row])} holds "
            f"{quote_cell(str(cells.iloc[row]))}. Choose a column of amounts."
        )
    if not column.is_present.any():
        raise ValueError(f"{subject} has no values.")
    return column


def _find_exclusion(column: Column, has_target: Mask, is_explicit: bool) -> Exclusion | None:
    """Return why `column` cannot be fitted. One that the user named is kept if at all possible."""
    if column.kind == "unreadable":
        return Exclusion("unreadable", "it cannot be read as values")
    row_count, values = int(has_target.sum()), column.values[has_target & column.is_present]
    if values.empty:
        return Exclusion("missing", "it has no values")
    if column.kind == "category":
        level_count = values.nunique()
        if level_count == len(values) > 1:
            return Exclusion("identifier", "no value repeats, so it is an identifier or free text")
        # A weight needs three rows, or five once there are over 100 weights to overfit with.
        max_level_count = max(min(len(values) / 3, 100), len(values) / 5, min(2, len(values) - 1))
        if not is_explicit and level_count > max_level_count:
            return Exclusion(
                "sparse",
                f"it has {format_count(level_count, 'level')} in only "
                f"{format_count(len(values), 'value')}",
            )
    elif not is_explicit and 2 * len(values) < row_count:
        missing_count = row_count - len(values)
        return Exclusion("missing", f"it is missing in {missing_count:,} of {row_count:,} rows")
    return None


def _find_identifier(column: Column, target: Column, is_first: bool) -> Exclusion | None:
    """Recognise a label made of integers. No single indicator, such as the name, suffices."""
    if column.kind != "number" or column.unit:
        return None
    rows = column.is_present & target.is_present
    values = column.numbers[rows]
    if (values < 0).any() or (values != values.round()).any():
        return None
    if ID_NAME.search(column.name):
        return Exclusion("identifier", "it holds integers, and is named as an identifier")
    codes, distinct = pd.factorize(values)
    distinct_count = len(distinct)
    if 2 * distinct_count < len(values):  # Half may repeat, as in a table pasted in twice.
        return None
    # Measured integers can fill their range too, but they repeat unevenly.
    is_permutation = np.ptp(values) < 1.5 * distinct_count and np.ptp(np.bincount(codes)) == 0
    is_counter = is_permutation or (np.diff(distinct) > 0).all()
    if COUNTER_NAME.fullmatch(column.name) and is_counter:
        return Exclusion("identifier", "it counts the rows, and is named as a row number")
    # In a file with no header, no column has a name, so the lack of one is no evidence.
    has_header = not re.fullmatch(r"Column \d+", target.name)
    if is_first and has_header and PLACEHOLDER_NAME.fullmatch(column.name):
        return Exclusion("identifier", "it is a first column of integers, like a saved index")
    digit_count = len(f"{values.min():.0f}")
    if (
        distinct_count >= 10
        and MIN_SERIAL_DIGIT_COUNT <= digit_count == len(f"{values.max():.0f}")
        and (values % 10).any()  # Amounts this large are usually rounded ...
        and np.ptp(target.numbers[rows]) > 0
        and np.corrcoef(values, target.numbers[rows])[0, 1] ** 2 < 0.5  # ... or predictive.
    ):
        return Exclusion("identifier", f"its {digit_count}-digit integers look like serial numbers")
    return None


def _find_group_label(column: Column, groups: Column | None) -> Exclusion | None:
    """Recognise a category that is of no use for a new group, as no two groups share a level."""
    if groups is None or column.kind != "category":
        return None
    rows = groups.is_present
    if pd.Series(groups.codes[rows]).groupby(column.codes[rows]).nunique().max() > 1:
        return None
    return Exclusion("group label", f"each of its levels occurs in only one {groups.name}")
