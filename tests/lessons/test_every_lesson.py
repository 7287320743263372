"""How each lesson uses its practice, and whether its questions reveal their answers."""

import ast
import re
import shutil
from collections import Counter

import nbformat
import pytest

from course_utils import practice
from course_utils.practice.catalogue import exercise_names, find_exercise
from course_utils.practice.lesson_items import list_items
from course_utils.practice.question_files import read_questions
from regression_course.publish.execution import read_lesson, run_lesson
from tests.lessons.discovery import (
    LESSONS,
    NOTEBOOKS,
    find_practice_calls,
    is_exercise,
    load_test_data,
    parse_code_cells,
)

pytestmark = pytest.mark.parametrize("lesson", LESSONS)


def find_lesson_calls(lesson, function_name):
    return [
        call
        for _, tree in parse_code_cells(lesson)
        for call in find_practice_calls(tree, function_name)
    ]


def test_each_exercise_is_checked_once_and_in_order(lesson):
    check_calls = [
        find_practice_calls(tree, "check")
        for cell, tree in parse_code_cells(lesson)
        if is_exercise(cell)
    ]
    assert check_calls == [[[name]] for name in exercise_names()[lesson]]
    assert len(find_lesson_calls(lesson, "check")) == len(check_calls)


def test_each_question_is_asked_once(lesson):
    questions, quizzes = read_questions(lesson), find_lesson_calls(lesson, "quiz")
    assert {call[0] for call in quizzes} == {lesson}
    assert sorted(name for call in quizzes for name in call[1:] or questions) == sorted(questions)


def test_each_question_has_a_short_topic_of_its_own(lesson):
    topics = [question.topic for question in read_questions(lesson).values()]
    assert len(set(topics)) == len(topics) and max(map(len, topics)) <= 45


def test_practice_is_marked_going_deeper_exactly_if_its_section_is(lesson):
    expected, deeper_level = set(), 0
    for cell in read_lesson(NOTEBOOKS[lesson]).cells:
        if cell.cell_type == "markdown":
            for hashes, title in re.findall(r"^(#+) (.*)", cell.source, re.MULTILINE):
                if not deeper_level or len(hashes) <= deeper_level:
                    deeper_level = len(hashes) if title.startswith("Going deeper") else 0
        elif deeper_level:
            expected.update(re.findall(r'(?:check\(|quiz\("\d+", )"(.+?)"', cell.source))
    assert {item.name for item in list_items(lesson) if item.going_deeper} == expected


def test_feedback_and_quizzes_end_their_cells_so_that_they_show(lesson):
    for cell, tree in parse_code_cells(lesson):
        for function_name in "check", "quiz", "scorecard":
            if calls := find_practice_calls(tree, function_name):
                last = tree.body[-1]
                assert (
                    isinstance(last, ast.Expr) and find_practice_calls(last, function_name) == calls
                ), cell.source


def test_the_scorecard_comes_after_all_the_practice(lesson):
    order = [
        function_name
        for _, tree in parse_code_cells(lesson)
        for function_name in ("check", "quiz", "scorecard")
        if find_practice_calls(tree, function_name)
    ]
    assert list(filter(None, find_lesson_calls(lesson, "scorecard"))) == [[lesson]]
    assert order[-1] == "scorecard"


def test_lesson_has_the_minimum_exercise_and_question_counts(lesson):
    exercises = [find_exercise(name) for name in exercise_names()[lesson]]
    counts = (
        len(exercises),
        sum(bool(e.planted_bug) for e in exercises),
        len(read_questions(lesson)),
    )
    minimum_counts = (1, 0, 1) if lesson == "00" else (4, 1, 5)
    has_enough = all(
        count >= minimum for count, minimum in zip(counts, minimum_counts, strict=True)
    )
    assert has_enough, (
        f"it has {counts} exercises, bug hunts and questions, and needs {minimum_counts}"
    )


def test_quiz_agrees_with_an_independent_answer_key(lesson):
    options = [question.options for question in read_questions(lesson).values()]
    marked = "".join("ABCDE"[i] for each in options for i, o in enumerate(each) if o.right)
    assert marked == load_test_data(lesson, "answers")["RIGHT_OPTIONS"]


def test_length_and_position_do_not_reveal_the_right_option(lesson):
    questions, cue_counts = read_questions(lesson), Counter()
    for name, question in questions.items():
        [(right_index, right)] = [
            (i, len(o.text)) for i, o in enumerate(question.options) if o.right
        ]
        wrong = [len(option.text) for option in question.options if not option.right]
        assert right <= 1.2 * max(wrong) + 5, f"{name}: the right option is much the longest"
        cue_counts.update({f"option {right_index + 1}": 1, "last": right_index == len(wrong)})
        cue_counts.update({"longest": right > max(wrong), "shortest": right < min(wrong)})
    assert {cue: n for cue, n in cue_counts.items() if n > max(1, len(questions) / 2)} == {}


def test_questions_are_plain_text_that_fits_a_slide(lesson):
    for name, question in read_questions(lesson).items():
        options = [option.text for option in question.options]
        explanations = [option.why for option in question.options]
        assert 3 <= len(options) <= 5, name
        assert len(set(explanations)) == len(explanations), (
            f"{name}: two options share an explanation"
        )
        assert max(map(len, options)) < 100, name
        assert max(map(len, [question.ask, *explanations])) < 240, name
        assert not re.search(
            r"\\[a-zA-Z$]|</\w+>", " ".join([question.ask, *options, *explanations])
        ), name


def test_the_saved_quiz_shows_the_questions_and_no_answers(lesson):
    quiz = practice.quiz(lesson)
    saved = quiz._repr_mimebundle_()[0]
    for question, question_data in zip(
        read_questions(lesson).values(), quiz.questions, strict=True
    ):
        assert question.ask in saved["text/plain"] and question.alt in saved["text/plain"]
        assert question_data["ask"] in saved["text/html"]
        assert bool(question_data["picture"]) == bool(question.picture)
        for option, option_data in zip(question.options, question_data["options"], strict=True):
            assert option.text in saved["text/plain"] and option.why not in saved["text/plain"]
            assert (
                option_data["text"] in saved["text/html"]
                and option_data["why"] not in saved["text/html"]
            )
    quiz.close()


def get_printed_text(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


@pytest.mark.slow
def test_the_lesson_runs_with_the_solutions_filled_in(lesson, tmp_path):
    """Every check passes, and no other cell prints anything different."""
    path = shutil.copytree(NOTEBOOKS[lesson].parent, tmp_path / "course") / NOTEBOOKS[lesson].name
    untouched, solved = run_lesson(path), read_lesson(path)
    for cell in filter(is_exercise, solved.cells):
        [[name]] = find_practice_calls(ast.parse(cell.source), "check")
        above, check = cell.source.rsplit("practice.check(", 1)
        cell.source = f"{above}{find_exercise(name).source}\n\n\npractice.check({check}"
    nbformat.write(solved, path)

    for before, after in zip(untouched.cells, run_lesson(path).cells, strict=True):
        if is_exercise(after):
            assert after.outputs[-1].data["text/plain"].splitlines()[0].endswith(": passed")
        else:
            assert get_printed_text(after) == get_printed_text(before), after.source
