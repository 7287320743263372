"""Lesson 09: reading coefficients."""
