"""Display, `exit()` and the notebook's directory, in a real IPython kernel."""

import nbformat
import pytest

from regression_course.publish.execution import run_lesson

CHECK = 'practice.check("predict", predict)'
HINT = 'practice.hint("predict")'
SETUP_CELL = (
    "import os\nos.chdir('data')\nfrom course_utils import practice\ndef predict(x, w0, w1): ...\n"
)
EXIT_CALLS = ["exit()", "quit()", "exit(1)", "sys.exit()"]
# The source of a cell, and the start of each output that it must have, in order.
EXPECTED_OUTPUTS = {
    CHECK: ["predict: not attempted"],
    f"{HINT}\n{CHECK}": ["predict: hint 1", "predict: not attempted"],
    f"{CHECK}\n{HINT}": ["predict: not attempted", "predict: hint 2"],
    'practice.solution("predict")\npractice.quiz("00")\npractice.scorecard("00")\n1': [
        "predict: a solution",
        "Quiz",
        "Scorecard",
        "1",
    ],
    f"for _ in range(20):\n    {CHECK}": ["predict: not attempted"] * 20,
    f"result = {CHECK}\nassert not {CHECK}.passed\n{CHECK}.passed": ["False"],
    f"{CHECK};": [],
    f"if True:\n    {CHECK}": ["predict: not attempted"],
    f"def run_check():\n    {CHECK}\nrun_check()": ["predict: not attempted"],
    f"def get_feedback():\n    return {CHECK}\nget_feedback().passed": ["False"],
    f"'é'; False or {CHECK}; str({CHECK})\n2": ["predict: not attempted", "2"],
    '(practice\n  .check(\n  "predict", predict))\n3': ["predict: not attempted", "3"],
    f"%xmode Plain\n{CHECK}\n4": ["predict: not attempted", "4"],
    f"%%time\n{CHECK}": ["predict: not attempted"],
    "%run -i ../script.py": ["predict: not attempted"],
    'practice.quiz("20")  # after os.chdir': [
        "Quiz: to answer, run the lesson as far as this cell\nBeside the notebook?"
    ],
    "%config InteractiveShell.ast_node_interactivity = 'all'": [],
    f"{CHECK}\n5": ["predict: not attempted", "5"],
    "%config InteractiveShell.ast_node_interactivity = 'last_expr'": [],
}
QUESTION = """
[where]
ask = "Beside the notebook?"
option = [{ right = "Yes", why = "It is." }, { wrong = "No", why = "It is." }]
"""


def make_exiting_cell(call):
    return f"import sys\ndef predict(x, w0, w1):\n    {call}\n{CHECK}"


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The plain text of each cell's outputs, by the cell's source, all from one kernel."""
    sources = [SETUP_CELL, *EXPECTED_OUTPUTS, *map(make_exiting_cell, EXIT_CALLS)]
    sources.append("get_ipython().exit_now, get_ipython().ask_exit.__name__")
    directory = tmp_path_factory.mktemp("kernel")
    (directory / "data").mkdir()
    (directory / "lesson_20").mkdir()
    (directory / "lesson_20" / "questions.toml").write_text(QUESTION)
    (directory / "script.py").write_text(CHECK)
    path = directory / "answers.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]), path)
    cells = run_lesson(path).cells
    return {c.source: [o.data["text/plain"] for o in c.outputs if "data" in o] for c in cells}


@pytest.mark.parametrize("source", EXPECTED_OUTPUTS)
def test_card_is_displayed_once_unless_the_cell_uses_it(outputs, source):
    for actual, expected in zip(outputs[source], EXPECTED_OUTPUTS[source], strict=True):
        assert actual.startswith(expected)


@pytest.mark.parametrize("call", EXIT_CALLS)
def test_exit_in_an_answer_is_explained(outputs, call):
    [message] = outputs[make_exiting_cell(call)]
    assert "To leave a function, use `return`" in message and f"line 3: {call}" in message


def test_kernel_keeps_running_and_exit_is_restored(outputs):
    assert list(outputs.values())[-1] == ["(False, 'ask_exit')"]
