"""Lesson 06: real data."""
