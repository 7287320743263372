"""Students' copies are merged by cell id, and call exercises and questions by name."""

from course_utils.practice.catalogue import find_exercise
from course_utils.practice.question_files import find_moved_question, read_questions
from tests.notebooks.ledger import find_problems, list_entries, read_ledger


def test_no_cell_id_is_replaced_or_reused():
    assert list(find_problems(list_entries(), read_ledger())) == []


def test_replaced_and_reused_ids_are_found():
    ledger = ["cell 01 a", "cell 01 b", "cell 01 c retired", "cell 01 d retired"]
    problems = find_problems(["cell 01 a", "cell 01 c", "cell 01 e"], ledger)
    assert [problem.partition(".")[0] for problem in problems] == [
        "cell 01 c is retired",
        "cell 01 e is new",
        "cell 01 b is gone",
    ]


def test_every_published_exercise_and_question_is_still_found():
    for line in read_ledger():
        match line.split():
            case ["exercise", name]:
                assert find_exercise(name).name == name
            case ["question", lesson, name]:
                assert name in read_questions(lesson) or find_moved_question(lesson, name), line
