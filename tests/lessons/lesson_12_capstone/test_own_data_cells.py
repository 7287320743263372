"""Lesson 12's last part, run from the notebook's own cells."""

import nbformat
import numpy as np
import pytest

from course_utils.tables import example_file
from regression_course.launch.notebook_paths import get_bundled_directory


def run_last_part(path=None):
    cells = nbformat.read(get_bundled_directory() / "12-capstone.ipynb", 4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    code = "\n".join(source for source in sources if "practice." not in source)
    code = code[code.index("from course_utils import read_table") :]
    if path:
        code = code.replace("file = tables.example_file()", f"file = {str(path)!r}")
    exec(code, namespace := {"np": np})
    return namespace


def test_unreadable_cell_does_not_change_the_target(tmp_path):
    text = example_file().read_text().replace("yes,£915", "yes,POA", 1)
    lines = [line for line in text.splitlines() if not line.startswith("Total")]
    (path := tmp_path / "rents.csv").write_text("\n".join(lines))
    namespace = run_last_part(path)
    assert namespace["target"] == "Rent"
    assert '"POA", in row 2' in namespace["second"].findings[0].evidence


def test_held_out_rows_can_be_predicted():
    namespace = run_last_part()
    test = namespace["my_test"]
    errors = test.Rent - namespace["report"](namespace["my_train"], "Rent").fit.predict(test)
    assert errors.count() == len(test.dropna())
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(56, rel=0.5)  # the cross-validated RMSE
