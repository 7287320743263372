"""Lesson 07: gradient descent."""
