"""The three-way merge, on examples and on seeded random edits of both sides."""

import random
from copy import deepcopy
from itertools import count

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from regression_course.copies.base import Base
from regression_course.copies.merge import is_edited, merge_notebooks
from tests.regression_course.copies.notebooks import build_notebook, format_cells


def build_base(lesson):
    return Base.from_lesson(lesson, "01.ipynb", is_bundled=True)


def merge_cells(old_lesson, student, new_lesson):
    return merge_notebooks(student, build_base(old_lesson), new_lesson).notebook


@pytest.mark.parametrize(
    ("student", "lesson", "expected"),
    [
        ("a b c d", "a b=ours c d", "a b=ours c d"),
        ("a b=mine c d", "a=ours b c d", "a=ours b=mine c d"),
        ("a b=mine c d", "a b=ours c d", "a b=mine NOTE c d"),
        ("a b=same c d", "a b=same c d", "a b=same c d"),
        ("s a t b c d u", "n a o b c d p", "s n a t o b c d u p"),
        ("a b c d", "a c d", "a c d"),
        ("a b s c d", "a c d", "a s c d"),
        ("a b=mine c d", "a c d", "a b=mine NOTE c d"),
        ("a c d", "a b c d=ours", "a c d=ours"),
        ("a c d", "a b=ours c d", "a NOTE c d"),
        ("a c d", "a c d", "a c d"),
        ("a=mine s b c d", "b c d a", "b c d a=mine s"),
        ("a b s c d", "c d a", "c d a s"),
        ("a b=mine c s d", "a x y d", "a x b=mine NOTE y s d"),
        ("d a b c", "a b=ours c d n", "d a b=ours c n"),
        ("b c a d", "b c d a", "b c a d"),
        ("w=a x=b y=c z=mine", "a=ours b c d", "a=ours b c z=mine"),  # The editor replaced ids.
        ("a b=mine c d", "w=a x=b y=c z=ours", "w=a x=mine y=c z=ours"),  # The instructor's did.
    ],
)
def test_merge_of_a_b_c_d(student, lesson, expected):
    notebooks = map(build_notebook, ["a b c d", student, lesson])
    assert format_cells(merge_cells(*notebooks)) == expected


def test_note_shows_the_new_version_and_replaces_only_an_unedited_note():
    versions = [build_notebook(text) for text in ("a", "a=second", "a=third", "a=```fourth")]
    student = merge_cells(versions[0], build_notebook("a=mine"), versions[1])
    student = merge_cells(versions[1], student, versions[2])
    assert format_cells(student) == "a=mine NOTE"
    assert "\n```python\nthird\n```\n" in student.cells[1].source
    student.cells[1].source += "\nMy remark."
    student = merge_cells(versions[2], student, versions[3])
    assert "\n``````python\n```fourth\n``````\n" in student.cells[1].source
    assert student.cells[2].source.endswith("My remark.")


def test_unedited_note_goes_when_the_cell_changes_again():
    versions = [build_notebook(text) for text in ("a", "a=second", "a=third")]
    student = merge_cells(versions[0], build_notebook("a=mine"), versions[1])
    student.cells[0].source = "second"
    assert format_cells(merge_cells(versions[1], student, versions[2])) == "a=third"


def test_corrected_metadata_arrives_and_viewing_does_not_block_it():
    old_lesson, student, new_lesson = (build_notebook("a") for _ in range(3))
    for notebook, value in (old_lesson, "old"), (student, "old"), (new_lesson, "new"):
        notebook.metadata.kernelspec = {"name": value}
        notebook.cells[0].metadata.tags = [value]
    student.cells[0].metadata.scrolled = True
    merged = merge_cells(old_lesson, student, new_lesson)
    assert merged.metadata.kernelspec.name == "new"
    assert merged.cells[0].metadata == {"tags": ["new"], "scrolled": True}


def test_running_is_not_editing_and_only_stale_outputs_are_replaced():
    def build_with_outputs(text, *output_texts):
        notebook = build_notebook(text)
        for cell, output_text in zip(notebook.cells, output_texts, strict=True):
            cell.outputs = [new_output("stream", text=output_text)]
        return notebook

    old_lesson = build_with_outputs("a b c", "old", "old", "old")
    student = build_with_outputs("a b c", "ran", "ran", "old")
    student.cells[0].metadata.tags = ["mine"]
    new_lesson = build_with_outputs("a=ours b c", "new", "new", "new")
    new_lesson.cells[2].metadata.slideshow = {"slide_type": "slide"}
    assert not is_edited(student, build_base(old_lesson))
    cells = merge_cells(old_lesson, student, new_lesson).cells
    assert [cell.outputs[0].text for cell in cells] == ["new", "ran", "new"]
    assert cells[0].metadata.tags == ["mine"] and cells[2].metadata.slideshow.slide_type == "slide"


def test_pasted_picture_and_changed_cell_type_are_edits():
    old_lesson, new_lesson = build_notebook("b"), build_notebook("")
    old_lesson.cells.append(new_markdown_cell("a", id="a"))
    student = build_notebook("")
    attachments = {"a.png": {"image/png": "AAAA"}}
    student.cells = [new_markdown_cell("b", id="b"), new_markdown_cell("a", id="a")]
    student.cells[1].attachments = attachments
    merged = merge_cells(old_lesson, student, new_lesson)
    assert format_cells(merged) == "b NOTE a NOTE" and merged.cells[2].attachments == attachments


def edit_randomly(notebook, rng, words, operations=("change", "add", "delete", "move")):
    notebook = deepcopy(notebook)
    cells = notebook.cells
    for operation in rng.choices(operations, k=rng.randint(0, 5)):
        if operation == "add" or not cells:
            word = next(words)
            cells.insert(rng.randint(0, len(cells)), new_code_cell(word, id=word))
        elif operation == "change":
            rng.choice(cells).source = next(words)
        else:
            cell = cells.pop(rng.randrange(len(cells)))
            if operation == "move":
                cells.insert(rng.randint(0, len(cells)), cell)
    return notebook


def list_student_sources(notebook):
    return [cell.source for cell in notebook.cells if cell.source.startswith("student")]


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_lose_nothing_and_a_second_merge_changes_nothing(seed):
    rng = random.Random(seed)
    student_words, lesson_words = (map(f"{w}{{}}".format, count()) for w in ("student", "lesson"))
    for _ in range(8):
        lesson = student = build_notebook("a b c d e f g h")
        for _ in range(4):
            student = edit_randomly(student, rng, student_words)
            new_lesson = edit_randomly(lesson, rng, lesson_words)
            merged = merge_cells(lesson, student, new_lesson)

            assert sorted(list_student_sources(merged)) == sorted(list_student_sources(student))
            merged_text = "\n".join(cell.source for cell in merged.cells) + "\n"
            old_sources = {cell.source for cell in lesson.cells}
            for cell in new_lesson.cells:
                assert cell.source in old_sources or f"{cell.source}\n" in merged_text
            assert len({cell.id for cell in merged.cells}) == len(merged.cells)
            nbformat.validate(merged)
            assert merge_cells(new_lesson, merged, new_lesson) == merged
            lesson, student = new_lesson, merged


@pytest.mark.parametrize("seed", range(8))
def test_lesson_order_is_followed_if_the_student_moved_nothing(seed):
    rng = random.Random(seed)
    student_words, lesson_words = (map(f"{w}{{}}".format, count()) for w in ("student", "lesson"))
    lesson = build_notebook("a b c d e f g h")
    for _ in range(20):
        student = edit_randomly(lesson, rng, student_words, ("change", "add"))
        new_lesson = edit_randomly(lesson, rng, lesson_words)
        lesson_ids = [cell.id for cell in new_lesson.cells]
        merged = merge_cells(lesson, student, new_lesson)
        assert [cell.id for cell in merged.cells if cell.id in lesson_ids] == lesson_ids
        assert merge_cells(lesson, lesson, new_lesson) == new_lesson
