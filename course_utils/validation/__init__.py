"""Input checks. Each converts an argument, or raises a ValueError that names the remedy."""

from course_utils.validation.arrays import (
    Array,
    Indices,
    check_rows_match,
    validate_array,
    validate_design_and_target,
    validate_matrix,
    validate_sample_weight,
    validate_vector,
)
from course_utils.validation.scalars import validate_flag, validate_integer, validate_positive

__all__ = [
    "Array",
    "Indices",
    "check_rows_match",
    "validate_array",
    "validate_design_and_target",
    "validate_flag",
    "validate_integer",
    "validate_matrix",
    "validate_positive",
    "validate_sample_weight",
    "validate_vector",
]
