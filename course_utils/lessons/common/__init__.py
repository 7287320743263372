"""Content that two or more lessons share."""
