"""Lesson 02: basis functions."""
