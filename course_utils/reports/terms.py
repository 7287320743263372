"""Builds the columns of X. A term records its encoding, so that new rows are encoded alike."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from course_utils.reports.columns import MISSING_LEVEL, Column
from course_utils.tables.grid import Indices
from course_utils.validation import Array


@dataclass(eq=False)
class Term:
    """A number, the days since `origin`, or the dummy for `level` compared with `baseline`."""

    column: Column
    level: str | None = None
    baseline: str | None = None
    origin: pd.Timestamp | None = None
    aliases: list[Term] = field(default_factory=list)  # other columns' identical dummies

    @property
    def is_dummy(self) -> bool:
        return self.level is not None

    @property
    def name(self) -> str:
        if not self.is_dummy:
            return self.column.name
        levels = (f"{term.column.name} = {term.level}" for term in [self, *self.aliases])
        return f"[{' and '.join(levels)}]"

    @property
    def description(self) -> str:
        """The comparison that this term's weight makes."""
        if self.is_dummy:
            baselines = (str(term.baseline) for term in [self, *self.aliases])
            return f"compared with {' and '.join(baselines)}"
        if self.origin is not None:
            return "for each day more"
        return " ".join(filter(None, ["for each 1", self.column.unit, "more"]))

    def encode_values(self, values: pd.Series) -> np.ndarray:
        """Return this term for `values`, which are read as `self.column.values` were."""
        if self.is_dummy:
            return (values == self.level).to_numpy()
        if self.origin is not None:
            values = (values - self.origin) / pd.Timedelta(days=1)
        return values.to_numpy(float)


def create_terms(column: Column, rows: Indices) -> list[Term]:
    """Return the terms for `column` on these rows. A constant column has none."""
    values = column.values.iloc[rows]
    if column.kind != "category":
        if not values.min() < values.max():
            return []
        return [Term(column, origin=values.min() if column.kind == "date" else None)]
    counts = values.value_counts(sort=False)
    counts = counts[counts > 0]
    if len(counts) < 2:
        return []
    baseline = counts.drop(MISSING_LEVEL, errors="ignore").idxmax()
    return [Term(column, level, baseline) for level in counts.index if level != baseline]


def build_matrix(terms: list[Term], rows: Indices) -> Array:
    """Return X, of shape (len(rows), len(terms))."""
    X = np.empty((len(rows), len(terms)), order="F")
    for index, term in enumerate(terms):
        X[:, index] = term.encode_values(term.column.values)[rows]
    return X
