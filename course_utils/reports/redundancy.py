"""Finds the features that others determine. A category is kept whole or not at all.

Dropping one dummy would silently merge its level with the baseline, and falsify the other weights.
"""

from itertools import groupby

import numpy as np

from course_utils.formatting import format_list
from course_utils.reports.columns import Exclusion
from course_utils.reports.terms import Term, build_matrix
from course_utils.tables.grid import Indices
from course_utils.validation import Array

RANK_TOLERANCE = 1e-7


def remove_redundant_terms(
    terms: list[Term], rows: Indices
) -> tuple[list[Term], dict[str, Exclusion]]:
    """Return the linearly independent terms, and each removed column's `Exclusion`.

    Columns with more terms take precedence, then categories, then earlier columns. A dummy that
    equals another column's, as when two categories are missing together, becomes its alias.
    """
    X = build_matrix(terms, rows)
    X -= X.mean(axis=0)
    X /= np.maximum(X.max(axis=0), -X.min(axis=0))  # so that the squares cannot overflow
    X /= np.sqrt(np.einsum("ij,ij->j", X, X))
    if np.linalg.eigvalsh(X.T @ X)[0] > 1e-9:
        return terms, {}
    R = np.linalg.qr(X, "r")  # has the lengths and angles of X's columns, in fewer rows

    blocks = [list(block) for _, block in groupby(range(len(terms)), lambda j: terms[j].column)]
    blocks.sort(key=lambda block: (-len(block), not terms[block[0]].is_dummy))
    kept: list[int] = []
    basis, exclusions = np.zeros((len(R), 0)), {}
    for block in blocks:
        new_basis = _extend_basis(basis, R[:, block])
        rank = new_basis.shape[1]
        aliases = _find_aliases(R, block, kept, terms) if 0 < rank < len(block) else {}
        if rank + len(aliases) == len(block):
            kept += [index for index in block if index not in aliases]
            basis = np.hstack([basis, new_basis])
            for index, original in aliases.items():
                terms[original].aliases.append(terms[index])
        else:
            indices = _find_determining_terms(R, block, kept, basis, rank)
            others = format_list(list(dict.fromkeys(terms[j].column.name for j in indices)))
            exclusions[terms[block[0]].column.name] = (
                Exclusion("overlap", f"some of its levels can be worked out from {others}")
                if rank > 0
                else Exclusion("redundant", f"it can be worked out from {others}")
            )
    return [terms[index] for index in sorted(kept)], exclusions


def _extend_basis(basis: Array, columns: Array) -> Array:
    """Return an orthonormal basis for the part of `columns` that is orthogonal to `basis`."""
    for _ in range(2):  # The second projection corrects rounding error.
        columns = columns - basis @ (basis.T @ columns)
    U, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    return U[:, singular_values > RANK_TOLERANCE]


def _find_aliases(R: Array, block: list[int], kept: list[int], terms: list[Term]) -> dict[int, int]:
    cosines = R[:, block].T @ R[:, kept]
    pairs = ((block[i], kept[j]) for i, j in np.argwhere(cosines > 1 - 1e-12))
    return {index: original for index, original in pairs if terms[original].is_dummy}


def _find_determining_terms(
    R: Array, block: list[int], kept: list[int], basis: Array, rank: int
) -> list[int]:
    columns = R[:, block]
    null_space = np.linalg.svd(columns - basis @ (basis.T @ columns))[2][rank:].T
    weights = np.linalg.lstsq(R[:, kept], columns @ null_space)[0]
    return [kept[index] for index in np.flatnonzero(abs(weights).max(axis=1) > 1e-6)]
