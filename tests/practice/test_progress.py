"""Progress files, and the scorecards that read them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_utils import practice
from course_utils.practice import progress
from course_utils.practice.catalogue import find_exercise
from course_utils.practice.lesson_items import list_items
from course_utils.practice.question_files import read_questions
from course_utils.progress_files import STATE_DIRECTORY
from regression_course.publish.execution import run_lesson

PREDICT_PATH = Path("progress/exercises/predict.json")
QUESTION_TOML = """[mine]
ask = "Which `one`?"
option = [{ right = "Yes", why = "So." }, { wrong = "No", why = "So." }]
"""


@pytest.fixture(autouse=True)
def mark_student_directory(tmp_path):
    (tmp_path / STATE_DIRECTORY).mkdir()


def pass_exercise(name="predict"):
    return practice.check(name, find_exercise(name).function)


def answer_question(lesson, name, is_right):
    quiz = practice.quiz(lesson, name)
    index = [option["right"] for option in quiz.questions[0]["options"]].index(is_right)
    quiz._handle_custom_msg({"id": name, "option": index}, [])
    return quiz._states[name]


def read_scorecard(*arguments):
    return " ".join(practice.scorecard(*arguments).message.split())


def test_progress_survives_a_restart_and_a_move(tmp_path, tmp_path_factory, monkeypatch):
    pass_exercise()
    practice.hint("predict"), practice.hint("predict"), practice.solution("predict")
    wrong_option = answer_question("00", "slope", is_right=False)["options"]
    moved_directory = shutil.copytree(tmp_path, tmp_path_factory.mktemp("usb") / "course")
    (moved_directory / "scratch").mkdir()
    monkeypatch.chdir(moved_directory / "scratch")
    assert practice.quiz("00", "slope")._states["slope"]["options"] == wrong_option
    assert "was wrong" in answer_question("00", "slope", is_right=True)["note"]
    assert "hint 1 of" in practice.hint("predict").message
    card = read_scorecard("00")
    assert "predict passed, 2 hints, solution viewed" in card and "slope means wrong" in card


def test_version_1_files_are_read(write_file):
    Path("progress").mkdir()
    write_file(
        PREDICT_PATH,
        '{"version": 1, "updated": "2027-01-08T09:00:00.000+00:00", "status": "passed",\r\n'
        '"has_ever_passed": true, "hint_count": 1, "solution_viewed": false}',
        encoding="utf-8-sig",
    )
    write_file(
        "progress/questions/00-slope.json",
        '{"version": 1, "updated": "", "answers": ["Since reworded"], "first_was_right": true}',
    )
    assert "predict passed, 1 hint Question First answer: 1 of 1 right" in read_scorecard("00")


def test_starter_does_not_erase_a_pass_but_a_wrong_attempt_is_the_latest():
    def predict_height(x, w0, w1): ...

    practice.check("predict", predict_height)
    assert not Path("progress").exists()
    pass_exercise()
    practice.check("predict", predict_height)
    assert "1 of 1 passed" in read_scorecard("00")
    practice.check("predict", lambda x, w0, w1: x)
    assert "0 of 1 passed predict not right yet, but passed earlier" in read_scorecard("00")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("}", "", "is damaged"),
        ('"version": 1', '"version": 2', "newer version"),
        ('"hint_count": 1', '"hint_count": "1"', "is damaged"),
        ("not attempted yet", "<b>", "is damaged"),
        ("{", '{"mine": 1,', "is damaged"),
        ("", "", "is read-only"),
    ],
)
def test_unusable_file_is_kept_and_named_and_the_lesson_goes_on(old, new, cause):
    practice.hint("predict")
    content = PREDICT_PATH.read_text().replace(old, new)
    PREDICT_PATH.write_text(content)
    PREDICT_PATH.chmod(0o444 if "read-only" in cause else 0o644)
    feedback = pass_exercise()
    assert feedback.passed and "Not saved: progress/exercises/predict.json" in feedback.message
    assert "1 of 1 passed" in read_scorecard("00") and cause in read_scorecard()
    assert PREDICT_PATH.read_text() == content

    PREDICT_PATH.chmod(0o644)
    PREDICT_PATH.unlink()
    assert "Not saved" not in pass_exercise().message + read_scorecard()
    assert json.loads(PREDICT_PATH.read_text())["status"] == "passed"


def test_repaired_file_keeps_its_first_answer():
    answer_question("00", "slope", is_right=False)
    path = Path("progress/questions/00-slope.json")
    content = path.read_text()
    path.write_text("")
    answer_question("00", "slope", is_right=True)
    path.write_text(content)
    assert "was wrong" in answer_question("00", "slope", is_right=True)["note"]


def test_quiz_says_when_it_cannot_save():
    Path("progress").write_text("A file is in the way.")
    assert answer_question("00", "slope", is_right=True)["note"].startswith("Not saved: ")


def test_two_kernels_keep_each_others_work():
    pass_exercise("residuals")
    code = "from course_utils import practice as p; p.hint('residuals'); p.hint('fit_line')"
    subprocess.run([sys.executable, "-c", code], check=True)
    practice.solution("residuals")
    card = read_scorecard("01")
    assert "passed, 1 hint, solution viewed" in card and "not attempted yet, 1 hint" in card


def test_script_outside_a_course_directory_writes_nothing():
    Path(STATE_DIRECTORY).rmdir()
    pass_exercise()
    assert "1 of 1 passed" in read_scorecard("00") and list(Path().iterdir()) == []


def test_site_and_refresh_neither_read_nor_write_progress(tmp_path):
    pass_exercise()
    source = 'from course_utils import practice as p\np.hint("fit_line")\np.scorecard("00")'
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), "a.ipynb")
    outputs = run_lesson(tmp_path / "a.ipynb").cells[0].outputs
    assert "0 of 1 passed" in outputs[-1].data["text/plain"]
    assert list(Path("progress").rglob("*.json")) == [PREDICT_PATH]


def test_corrected_answer_key_marks_the_first_answer_again(write_file):
    write_file("lesson_20/questions.toml", QUESTION_TOML)
    answer_question("20", "mine", is_right=False)
    corrected = QUESTION_TOML.replace('right = "Yes"', 'wrong = "Yes"')
    write_file("lesson_20/questions.toml", corrected.replace('wrong = "No"', 'right = "No"'))
    assert "1 of 1 right Which `one`? right" in read_scorecard("20")


def test_moved_question_answers_to_its_old_call_and_keeps_its_record(write_file):
    path = write_file("lesson_20/questions.toml", QUESTION_TOML)
    answer_question("20", "mine", is_right=True)
    path.unlink()
    write_file("lesson_21/questions.toml", f'{QUESTION_TOML}moved_from = "20"')
    assert "was right" in answer_question("20", "mine", is_right=False)["note"]
    assert "1 of 1 right" in read_scorecard("21")


def finish_core(lesson):
    for item in list_items(lesson):
        if item.is_exercise and not item.going_deeper:
            progress.record_check(item.name, "passed")
    for question in read_questions(lesson).values():
        if not question.going_deeper:
            progress.record_answer(question, [o.right for o in question.options].index(True))


def test_core_alone_scores_full_marks():
    finish_core("09")
    card = read_scorecard("09")
    assert "4 of 4 passed" in card and "5 of 5 right" in card and "apart: 0 of 2" in card
    assert "09 4 of 4 5 of 5 none 0 of 2 right" in read_scorecard()


def test_course_card_lists_the_students_lessons_and_links_to_the_next_item():
    sources = ['practice.check("residuals", f)', 'practice.quiz("01", "swap")']
    cells = [new_code_cell(source, id=f"c{index}") for index, source in enumerate(sources)]
    for name in "00-a", "01-the <b>", "01-the <b>-Copy1", "3_c":
        nbformat.write(new_notebook(cells=cells), f"{name}.ipynb")
    assert "Go on with lesson 00 A." in read_scorecard()
    pass_exercise("residuals")
    link = '<a href="01-the%20%3Cb%3E.ipynb#cell-id=c1">01 The &lt;b&gt;</a>'
    assert link in practice.scorecard()._repr_html_()
    assert '#cell-id=c1">swapping x and y</a>' in practice.scorecard("01")._repr_html_()
    finish_core("01")
    assert "Go on with lesson 03 C." in read_scorecard()
    assert "All 6 of 12 6 of 13 13" in read_scorecard()
    finish_core("03"), finish_core("00")
    assert "passed every core exercise" in read_scorecard()


def test_course_card_names_an_invalid_lesson_and_shows_the_rest(write_file):
    write_file("questions/01.toml", "[")
    write_file("questions/02.new.toml", QUESTION_TOML)
    card = read_scorecard()
    assert "Lesson 01 is left out" in card and "02 0 of 4 0 of 6 10 03" in card
