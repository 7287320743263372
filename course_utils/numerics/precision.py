"""Floating-point primitives: exact shifts, extended-precision residuals and row blocking."""

import numpy as np

from course_utils.validation import Array

EPSILON = float(np.finfo(float).eps)  # machine epsilon, about 2e-16


def get_row_blocks(A: Array) -> list[slice]:
    """Return slices that split the rows of A into blocks that fit in the processor's cache."""
    size = max(32_768 // A.shape[1], 8 * A.shape[1])
    return [slice(start, start + size) for start in range(0, len(A), size)]


def compute_exact_shift[T: (float, Array)](low: T, high: T) -> T:
    """Return an offset that can be subtracted from values in [`low`, `high`] without rounding.

    Floats within a factor of two of each other subtract exactly (Sterbenz's lemma). So the offset
    is the midpoint for a range far from zero, such as years or timestamps, and otherwise 0.
    """
    half_range = high / 2 - low / 2
    midpoint = low + half_range
    is_far_from_zero = half_range <= abs(midpoint) / 3
    return midpoint * is_far_from_zero  # np.where would be much slower for floats


def compute_precise_residuals(A: Array, z: Array, Y: Array) -> tuple[Array, Array]:
    """Return e = Y − Az and Aᵀe, with about six extra digits. No entry of A may exceed 1.

    Each factor is split into a high part of few bits and a small low part. The high parts multiply
    and add exactly, so only the terms that contain a low part are rounded.
    """
    blocks = get_row_blocks(A)
    bit_count = (52 - max(A[blocks[0]].shape).bit_length()) // 2
    z_high = _extract_high_bits(z, bit_count, np.abs(z).max(axis=0))
    z_low = z - z_high
    residuals = np.empty_like(Y)
    product_high, product_low = np.zeros((2, *z.shape))
    for rows in blocks:
        A_high = _extract_high_bits(A[rows], bit_count, 1.0)
        A_low = A[rows] - A_high
        e, error = _add_with_error(Y[rows], -(A_high @ z_high))
        e, error = _add_with_error(e, error - A_high @ z_low - A_low @ z)
        residuals[rows] = e
        e_high = _extract_high_bits(e, bit_count, np.abs(e).max(axis=0))
        product_high, carry = _add_with_error(product_high, A_high.T @ e_high)
        product_low += carry + A_high.T @ (e - e_high + error) + A_low.T @ e
    return residuals, product_high + product_low


def _extract_high_bits(values: Array, bit_count: int, max_magnitude: Array | float) -> Array:
    """Adding and subtracting a large offset rounds away all but the leading `bit_count` bits."""
    offset = np.ldexp(1.5, np.frexp(max_magnitude)[1] + 52 - bit_count)
    high = values + offset
    high -= offset
    return high


def _add_with_error(a: Array, b: Array) -> tuple[Array, Array]:
    """Return the rounded a + b, and its exact rounding error (Knuth's two-sum)."""
    total = a + b
    b_rounded = total - a
    return total, (a - (total - b_rounded)) + (b - b_rounded)
