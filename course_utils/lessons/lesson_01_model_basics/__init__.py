"""Lesson 01: model basics."""
