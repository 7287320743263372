"""The `figures` command, and the export that is committed in figures/."""

import shutil

import mistune
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

from regression_course.launch.handout import Handout
from regression_course.publish.execution import read_lesson, run_lesson
from regression_course.publish.figures import (
    export_figures,
    find_key_figures,
    format_gallery,
    format_gallery_section,
    read_lessons_with_key_figures,
)
from tests.notebooks.markup import ROOT
from tests.regression_course.publish.sample_lessons import (
    EXPLORER_SOURCE,
    FIGURE_TEMPLATE,
    HTML_INJECTION,
    create_figure_cell,
    read_directory,
    write_lesson,
)

CAPTION = f"A *line* [rises](x) by $1 or $2. {HTML_INJECTION}"


def compare_export_with_lessons(export_directory, lessons_directory):
    """Return the differences from the stored lessons, in names, captions and cell source."""
    lessons = read_lessons_with_key_figures(Handout(lessons_directory, export_directory)).items()
    expected_names = {
        f"{figure.file_stem}.png" for lesson in lessons for figure in find_key_figures(*lesson)
    }
    actual_names = {path.name for path in export_directory.glob("*.png")}
    expected_lines = format_gallery(format_gallery_section(*lesson) for lesson in lessons).split(
        "\n"
    )
    actual_lines = (export_directory / "README.md").read_text().split("\n")
    return [
        *(f"{name} is missing" for name in sorted(expected_names - actual_names)),
        *(f"{name} is in no lesson" for name in sorted(actual_names - expected_names)),
        *(f"missing line: {line}" for line in expected_lines if line not in actual_lines),
        *(f"unexpected line: {line}" for line in actual_lines if line not in expected_lines),
    ]


def test_committed_figures_match_the_lessons():
    differences = compare_export_with_lessons(ROOT / "figures", ROOT / "notebooks")
    assert differences == [], "Run: regression-course figures figures"


@pytest.fixture(scope="module")
def lesson_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("figures") / "in/07-lines.ipynb"
    write_lesson(
        path,
        new_markdown_cell("# 07 · *Lines*"),
        create_figure_cell(FIGURE_TEMPLATE.format(CAPTION), "line"),
        new_code_cell(FIGURE_TEMPLATE.format("Not a key figure.")),
        create_figure_cell(EXPLORER_SOURCE, "tilt"),
    )
    return path


@pytest.fixture(scope="module")
def export_directory(lesson_path):
    directory = lesson_path.parents[1] / "out"
    export_figures(directory, lesson_path.parent, ["svg", "pdf"])
    return directory


@pytest.fixture(scope="module")
def executed_lesson_path(lesson_path):
    nbformat.write(run_lesson(lesson_path), lesson_path)
    return lesson_path


def test_each_key_figure_is_written_in_each_format(export_directory):
    files, stems = read_directory(export_directory), ("07-line", "07-tilt")
    names = {f"{stem}.{suffix}" for stem in stems for suffix in ("png", "svg", "pdf")}
    assert files.keys() == names | {"README.md", ".figures-files.json"}
    for stem in stems:
        assert Image.open(export_directory / f"{stem}.png").size == (1080, 600)
        assert len(files[f"{stem}.png"]) < 30_000
        assert files[f"{stem}.pdf"].startswith(b"%PDF") and b"<svg" in files[f"{stem}.svg"]
    assert b"0 thin False" in files["07-tilt.svg"]


def test_gallery_shows_title_and_caption_as_plain_text(export_directory):
    page = BeautifulSoup(mistune.html((export_directory / "README.md").read_text()), "html.parser")
    assert page.h2.text == "07 · Lines"
    assert [image["src"] for image in page.select("img")] == ["07-line.png", "07-tilt.png"]
    assert f"07-line.png: {CAPTION}" in page.text


@pytest.mark.slow
def test_raster_image_has_no_vector_file(tmp_path):
    cell = create_figure_cell("from PIL import Image\nImage.new('RGB', (2, 2))", "photo")
    export_figures(tmp_path / "out", write_lesson(tmp_path / "in/01.ipynb", cell), ["svg"])
    assert read_directory(tmp_path / "out").keys() == {
        "01-photo.png",
        "README.md",
        ".figures-files.json",
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit_cell, expected_difference",
    [
        (lambda cell: cell.metadata.course.update(figure="new"), "07-new.png is missing"),
        (lambda cell: cell.metadata.clear(), "07-line.png is in no lesson"),
        (lambda cell: cell.outputs[0].metadata["image/png"].update(alt="It falls"), "It falls"),
        (lambda cell: cell.update(source=cell.source.replace("0, 1", "0, 2")), "<!-- cell"),
    ],
    ids=["name", "metadata", "caption", "source"],
)
def test_edited_lesson_differs_from_its_export(
    export_directory, executed_lesson_path, tmp_path, edit_cell, expected_difference
):
    lessons = shutil.copytree(executed_lesson_path.parent, tmp_path / "in")
    assert compare_export_with_lessons(export_directory, lessons) == []
    notebook = read_lesson(executed_lesson_path)
    edit_cell(notebook.cells[1])
    nbformat.write(notebook, lessons / executed_lesson_path.name)
    assert expected_difference in "\n".join(compare_export_with_lessons(export_directory, lessons))


@pytest.mark.parametrize(
    "index, name, message",
    [(1, "../up", "letters, digits"), (2, "Line", "also called"), (0, "text", "no picture")],
)
def test_invalid_figure_metadata_names_the_cell(tmp_path, index, name, message):
    cells = [new_markdown_cell("Text"), create_figure_cell("", "line"), new_code_cell()]
    for cell in cells[1:]:
        cell.outputs = [nbformat.v4.new_output("display_data", {"image/png": ""})]
    cells[index].metadata.course = {"figure": name}
    with pytest.raises(ValueError, match=f"07-lines.ipynb, cell {index + 1} .*{message}"):
        list(find_key_figures(tmp_path / "07-lines.ipynb", nbformat.v4.new_notebook(cells=cells)))


def test_lessons_without_key_figures_are_rejected(tmp_path):
    lessons = write_lesson(tmp_path / "in/a.ipynb", new_code_cell("1"))
    with pytest.raises(ValueError, match="has a key figure. Give a cell"):
        export_figures(tmp_path / "out", lessons)
