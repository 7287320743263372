"""Lesson 03: underfitting and overfitting."""
