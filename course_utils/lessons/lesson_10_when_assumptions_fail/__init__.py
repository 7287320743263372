"""Lesson 10: when assumptions fail."""
