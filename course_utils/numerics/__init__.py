"""Floating-point algorithms behind the maths modules: factorisation, refinement, rank detection."""
