"""`start`, `update` and `reset` on a student's directory."""

import json
import os
import shutil
import socket
from contextlib import chdir
from itertools import count
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_output

from course_utils import practice
from regression_course import cli
from regression_course.launch import handout
from regression_course.launch.notebook_paths import get_bundled_directory
from tests.regression_course.copies.notebooks import read_cells, write_cells
from tests.regression_course.publish.sample_lessons import read_directory

SOURCE, COPY = Path("source/01.ipynb"), Path("mine/01.ipynb")


@pytest.fixture(autouse=True)
def run_command(tmp_path, monkeypatch, capsys):
    """Copy source/ to mine/, and return a function that runs a command and returns its output."""
    monkeypatch.chdir(tmp_path)

    def run_on_copy(*arguments):
        capsys.readouterr()
        flags = ["--copy-only"] if arguments == ("start",) else []
        cli.main([*arguments, "mine", "--lessons", "source", *flags])
        return "".join(capsys.readouterr())

    write_cells(SOURCE, "a b")
    Path("source/data.csv").write_text("first")
    run_on_copy("start")
    return run_on_copy


def test_update_merges_backs_up_reports_and_then_changes_nothing(run_command):
    write_cells(COPY, "a b=mine")
    write_cells(SOURCE, "a=ours b=ours c")
    original = COPY.read_bytes()
    output = run_command("update")
    assert read_cells(COPY) == "a=ours b=mine NOTE c"
    assert "01.ipynb: updated (1 cell changed, 1 cell added). Your edits are kept" in output
    [backup] = Path("mine/backups").glob("*/01.ipynb")
    assert backup.read_bytes() == original and backup.parent.name in output
    files = read_directory(Path("mine"))
    assert "up to date" in run_command("update") and read_directory(Path("mine")) == files


def test_start_refreshes_a_notebook_that_was_only_run_and_makes_no_backup(run_command):
    notebook = nbformat.read(COPY, 4)
    notebook.cells[1].update(outputs=[new_output("stream", text="ran")], execution_count=9)
    nbformat.write(notebook, COPY)
    write_cells(SOURCE, "a=ours b")
    Path("source/data.csv").write_text("second")
    assert "waiting" not in run_command("start")
    assert read_cells(COPY) == "a=ours b" and "ran" in COPY.read_text()
    assert Path("mine/data.csv").read_text() == "second" and not Path("mine/backups").exists()


def test_start_leaves_edited_files_and_names_the_command_that_updates_them(run_command):
    write_cells(COPY, "a b=mine")
    Path("mine/data.csv").write_text("mine")
    assert "waiting" not in run_command("start")
    write_cells(SOURCE, "a=ours b")
    Path("source/data.csv").write_text("second")
    output = run_command("start")
    assert "waiting for 01.ipynb, data.csv" in output and "update mine --lessons source" in output
    assert read_cells(COPY) == "a b=mine" and not list(Path("mine").glob("*.new.*"))
    run_command("update")
    assert "waiting" not in run_command("start")


def test_edited_file_gets_each_new_version_beside_it_once(run_command):
    Path("mine/data.csv").write_text("mine")
    for text in "second", "third":
        Path("source/data.csv").write_text(text)
        run_command("update")
    assert Path("mine/data.new.csv").read_text() == "third"
    Path("mine/data.new.csv").write_text("also mine")
    Path("source/data.csv").write_text("fourth")
    assert "data.new-2.csv: the new version" in run_command("update")
    Path("mine/data.new-2.csv").unlink()
    assert "up to date" in run_command("update")
    assert sorted(p.read_text() for p in Path("mine").glob("*.csv")) == ["also mine", "mine"]


@pytest.mark.parametrize("kind", ["no base", "newer base", "damaged", "read-only", "link"])
def test_notebook_that_cannot_be_merged_is_untouched(run_command, kind):
    if kind == "no base":  # As 0.1.0 copied it.
        shutil.rmtree("mine/.regression-course")
        shutil.copy(SOURCE, COPY)
    elif kind == "newer base":
        COPY.write_text(COPY.read_text().replace('"version": 1', '"version": 2'))
    elif kind == "damaged":
        COPY.write_text('{"cells": [')
    elif kind == "read-only":
        COPY.chmod(0o444)
    else:
        COPY.symlink_to(COPY.rename("elsewhere.ipynb").resolve())
    original = COPY.read_bytes()
    for text in "a b=second", "a b=third":
        write_cells(SOURCE, text)
        run_command("update")
        assert COPY.read_bytes() == original and read_cells("mine/01.new.ipynb") == text


def test_damaged_notebook_gets_a_whole_one_beside_it_which_later_takes_its_name(run_command):
    COPY.write_text("{")
    assert "01.new.ipynb: the new version" in run_command("update")
    assert "up to date" in run_command("update")
    write_cells(Path("mine/01.new.ipynb"), "a b=mine")
    COPY.unlink()
    write_cells(SOURCE, "a=ours b")
    run_command("update")
    assert list(Path("mine").glob("*.ipynb")) == [COPY] and read_cells(COPY) == "a=ours b=mine"


def test_repeated_id_in_the_lesson_does_not_displace_an_answer(run_command):
    write_cells(COPY, "a b=mine")
    write_cells(SOURCE, "x=new a b")
    SOURCE.write_text(SOURCE.read_text().replace('"id": "x"', '"id": "b"'))
    run_command("update")
    assert [cell.source for cell in nbformat.read(COPY, 4).cells] == ["new", "a", "mine"]


def test_practice_file_is_removed_only_if_its_content_moved(run_command):
    for directory, name in ("lesson_20_old", "moved"), ("lesson_21", "last_week"):
        Path("source", directory).mkdir()
        Path("source", directory, "exercises.py").write_text(f"@exercise()\ndef {name}(): ...")
    run_command("start")
    Path("source/lesson_20_old").rename("source/lesson_22")
    shutil.rmtree("source/lesson_21")
    assert "lesson_20_old/exercises.py: removed" in run_command("start")
    assert sorted(p.parent.name for p in Path("mine").glob("*/*.py")) == ["lesson_21", "lesson_22"]


def test_updated_copy_is_handed_out_without_notes_new_versions_or_scores(run_command):
    write_cells(COPY, "a b=mine")
    notebook = nbformat.read(COPY, 4)
    notebook.cells[0].outputs = [new_output("display_data", {"text/plain": "Scorecard for SECRET"})]
    nbformat.write(notebook, COPY)
    Path("mine/data.csv").write_text("mine")
    write_cells(SOURCE, "a b=SECRET")
    Path("source/data.csv").write_text("SECRET")
    run_command("update")
    cli.main(["start", "class", "--copy-only", "--lessons", "mine"])
    assert read_cells("class/01.ipynb") == "a b=mine"
    assert not any(b"SECRET" in content for content in read_directory(Path("class")).values())


def test_update_is_repeated_after_a_stale_tab_overwrites_it(run_command):
    stale_content = COPY.read_bytes()
    write_cells(SOURCE, "a=ours b c")
    run_command("update")
    COPY.write_bytes(stale_content)
    write_cells(COPY, "a b=mine")
    run_command("update")
    assert read_cells(COPY) == "a=ours b=mine c"


@pytest.mark.parametrize("minor_version", [4, 5])
def test_lesson_without_cell_ids_is_merged(run_command, minor_version):
    def write_source(*sources):
        cells = [{"cell_type": "markdown", "metadata": {}, "source": s} for s in sources]
        notebook = {"nbformat": 4, "nbformat_minor": minor_version, "metadata": {}, "cells": cells}
        SOURCE.write_text(json.dumps(notebook))

    write_source("Same", "Same", "Task<!-- private -->", "Typo")
    run_command("update")
    COPY.write_text(COPY.read_text().replace("Task", "Answer"))
    write_source("Same", "Same", "Task<!-- private -->", "Fixed")
    run_command("update")
    sources = [cell.source for cell in nbformat.read(COPY, 4).cells]
    assert sources == ["Same", "Same", "Answer", "Fixed"]


def test_private_cell_reaches_neither_a_merge_nor_a_note(run_command):
    write_cells(COPY, "a b=mine")
    write_cells(SOURCE, "a b=SECRET c=SECRET2")
    notebook = nbformat.read(SOURCE, 4)
    for cell in notebook.cells[1:]:
        cell.metadata.tags = ["solution"]
    nbformat.write(notebook, SOURCE)
    run_command("update")
    assert not any(b"SECRET" in content for content in read_directory(Path("mine")).values())


def test_killed_update_leaves_whole_files_and_the_next_one_finishes(run_command, monkeypatch):
    class Killed(BaseException):
        pass

    write_cells(COPY, "a b=mine")
    write_cells(SOURCE, "a=ours b=ours")
    Path("source/data.csv").write_text("second")
    shutil.copytree("mine", "before")
    old_files = read_directory(Path("mine"))
    run_command("update")
    new_files, write_bytes = read_directory(Path("mine")), Path.write_bytes

    for write_limit in range(5):  # The manifest, a backup, the two files, the manifest again.
        write_indexes = count()

        def write_until_killed(path, content, limit=write_limit, indexes=write_indexes):
            if next(indexes) < limit:
                return write_bytes(path, content)
            write_bytes(path, content[: len(content) // 2])
            raise Killed

        shutil.rmtree("mine")
        shutil.copytree("before", "mine")
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Path, "write_bytes", write_until_killed)
            run_command("update")
        for name in "01.ipynb", "data.csv":
            assert Path("mine", name).read_bytes() in (old_files[name], new_files[name])
        Path("source/data.csv").write_text("third")
        assert "Warning" not in run_command("update")
        assert COPY.read_bytes() == new_files["01.ipynb"]
        assert Path("mine/data.csv").read_text() == "third"
        Path("source/data.csv").write_text("second")


def test_invalid_lesson_fails_the_update_after_the_rest_is_done(run_command):
    Path("source/00.ipynb").write_text("{")
    write_cells(SOURCE, "a=ours b")
    with pytest.raises(SystemExit, match="1 file could not be updated"):
        run_command("update")
    assert read_cells(COPY) == "a=ours b"


def test_damaged_record_is_reported_and_costs_no_work(run_command):
    Path("mine/.regression-course/delivered.json").write_text("[")
    Path("mine/data.csv").write_text("mine")
    assert "delivered.json cannot be read" in run_command("update")
    assert Path("mine/data.csv").read_text() == "mine"


def test_server_that_does_not_answer_blocks_the_merge_unless_it_has_stopped(
    run_command, monkeypatch
):
    monkeypatch.setattr("regression_course.copies.open_notebooks.TIMEOUT_SECONDS", 0.05)
    write_cells(SOURCE, "a=ours b")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        info = {"url": url, "token": "", "pid": os.getpid(), "root_dir": os.getcwd()}
        runtime_directory = Path(os.environ["JUPYTER_RUNTIME_DIR"])
        runtime_directory.mkdir()
        (runtime_directory / "jpserver-1.json").write_text(json.dumps(info))
        assert "01.ipynb: skipped, because it may be open" in run_command("update")
        with pytest.raises(SystemExit, match="01.ipynb was not reset"):
            run_command("reset", "01")
        assert read_cells(COPY) == "a b"
    if os.name != "nt":  # Windows takes seconds to refuse a connection.
        run_command("update")
        assert read_cells(COPY) == "a=ours b"


def test_course_never_replaces_an_instructors_lesson_of_the_same_name(run_command):
    name = "01-model-basics.ipynb"
    write_cells(Path("source", name), "a b")
    run_command("start")
    for arguments in ["update", "mine"], ["reset", "01", "mine"]:
        with pytest.raises(SystemExit, match="came from an instructor's lessons"):
            cli.main(arguments)
    cli.main(["start", "mine", "--copy-only"])
    cli.main(["update", "mine"])
    assert read_cells(Path("mine", name)) == "a b" and not list(Path("mine").glob("*.new.*"))


@pytest.mark.parametrize("was_trusted", [True, False])
def test_update_keeps_trust_and_never_adds_it(run_command, monkeypatch, was_trusted):
    monkeypatch.setattr(handout, "get_bundled_directory", Path("source").resolve)
    COPY.unlink()
    run_command("start")
    if not was_trusted:
        write_cells(COPY, "a b=unsigned")
    write_cells(SOURCE, "a=ours b")
    run_command("update")
    notary = NotebookNotary(data_dir=os.environ["JUPYTER_DATA_DIR"])
    assert notary.check_signature(nbformat.read(COPY, 4)) == was_trusted
    notary.store.close()


def test_reset_moves_one_lessons_notebook_and_progress_to_a_backup(run_command):
    write_cells(COPY, "a b=mine")
    with chdir("mine"):
        practice.check("predict", lambda x, w0, w1: w0 + w1 * x)
        practice.solution("fit_line")
        cli.main(["reset", "1", "--lessons", "../source"])
        assert "solution viewed" not in practice.scorecard("01").message
        assert "1 of 1 passed" in practice.scorecard("00").message
    [backup] = Path("mine/backups").iterdir()
    assert read_cells(COPY) == "a b" and read_cells(backup / "01.ipynb") == "a b=mine"
    assert (backup / "progress/exercises/fit_line.json").exists()


def test_saved_progress_is_not_handed_out(run_command):
    Path("source/.regression-course").mkdir()
    with chdir("source"):
        practice.solution("fit_line")
    assert "progress/exercises/ (saved progress)" in run_command("update")
    assert not Path("mine/progress").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["update"], "my-course is not a directory"),
        (["update", "."], "holds no lessons"),
        (["update", "source", "--lessons", "source"], "holds the originals"),
        (["update", str(get_bundled_directory())], "holds the originals"),
        (["reset", "07", "mine", "--lessons", "source"], "'07' does not name one lesson"),
    ],
)
def test_invalid_input_gives_a_message_and_changes_nothing(arguments, cause):
    files = read_directory(Path())
    with pytest.raises(SystemExit, match=cause):
        cli.main(arguments)
    assert read_directory(Path()) == files
