"""Lesson 11: too many features."""
