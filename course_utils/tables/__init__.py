"""Reads a student's CSV, text or .xlsx file as a DataFrame. `reader.load_table` lists the steps.

A row is dropped, a header moved or a number reinterpreted only on evidence that is very unlikely
to arise by chance. Otherwise the data is kept as written. If two interpretations give different
numbers, a ValueError names the argument that selects one.
"""

lazy from course_utils.tables.reader import example_file, read_table

__all__ = ["example_file", "read_table"]
