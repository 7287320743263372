"""Fits and diagnoses a student's own table. `report` lists the steps."""

from collections.abc import Sequence
from typing import Any

lazy import pandas as pd

from course_utils.atomic_write import write_file_atomically
lazy from course_utils.reports.analysis import analyse_design
lazy from course_utils.reports.findings import collect_findings
lazy from course_utils.reports.output import validate_output_path
lazy from course_utils.reports.page import Report
lazy from course_utils.reports.selection import select_design
lazy from course_utils.reports.source import load_source
lazy from course_utils.tables.reader import FilePath

__all__ = ["Report", "report"]


def report(
    table_or_path: pd.DataFrame | FilePath,
    target: str,
    features: Sequence[str] | None = None,
    out: FilePath | None = None,
    *,
    groups: str | None = None,
    categorical: Sequence[str] = (),
    **read_options: Any,
) -> Report:
    """Fit `target` by least squares, cross-validate the fit, and check the table and residuals.

    Parameters
    ----------
    table_or_path : a DataFrame, or the path of a file that `read_table` can read.
    target : the name of the column to predict.
    features : the names of the columns to predict from. By default, every usable column.
    out : the path of a self-contained HTML page to write. Only an earlier report is replaced.
    groups : the name of a column that marks related rows, such as those of one person.
        Intervals are then clustered, and cross-validation holds out whole groups.
    categorical : the names of columns whose numbers are category codes.
    **read_options : with a path, the keyword arguments of `read_table`.

    Returns
    -------
    A `Report`, which displays in a notebook. Its `fit.predict` takes rows like the table's.

    >>> from course_utils.tables import example_file
    >>> report(example_file(), "rent", ["area"]).fit.names
    ['intercept', 'Area']
    """
    output_path = None if out is None else validate_output_path(out, table_or_path)
    source = load_source(table_or_path, read_options)
    analysis = analyse_design(select_design(source, target, features, groups, categorical))
    result = Report(analysis, collect_findings(analysis))
    if output_path:
        write_file_atomically(output_path, result.to_html().encode())
    return result
