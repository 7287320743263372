"""The indexes resolve every public name, list only those, and suggest one for a misspelling."""

import pytest

import course_utils
from course_utils import datasets, explorers, plots, practice


@pytest.mark.parametrize("package", [course_utils, datasets, explorers, plots, practice])
def test_dir_lists_exactly_the_public_names_and_each_resolves(package):
    assert dir(package) == sorted(package.__all__)
    assert all(getattr(package, name) is not None for name in dir(package))


@pytest.mark.parametrize(
    ("package", "misspelling", "expected"),
    [
        (datasets, "penguin", "penguins"),
        (explorers, "learningrate", "learning_rate"),
        (plots, "residual", "residuals"),
        (plots, "note", "draw_note"),
    ],
)
def test_misspelt_name_gets_a_suggestion(package, misspelling, expected):
    with pytest.raises(AttributeError, match=f"Did you mean '{expected}'"):
        getattr(package, misspelling)
