"""Lesson 08: uncertainty."""
