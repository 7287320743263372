"""Lesson 04: projection geometry."""
