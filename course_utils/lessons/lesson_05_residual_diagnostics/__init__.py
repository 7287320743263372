"""Lesson 05: residual diagnostics."""
