"""The quiz widget. The browser explains each answer, and the kernel records it."""

from pathlib import Path
from typing import Any, TypedDict

import traitlets

from course_utils.practice import progress
from course_utils.practice.cards import Card
from course_utils.practice.question_files import Question
from course_utils.widgets.cell_widget import SHARED_SCRIPT, SHARED_STYLES, CellWidget


class QuestionState(TypedDict):
    """The indexes of the options that the student has chosen, and a note on what is recorded."""

    options: list[int]
    note: str


def _read_asset(name: str) -> str:
    return (Path(__file__).with_name("browser") / name).read_text()


class Quiz(CellWidget):
    """Displays `data`, which is `questions` serialised, or `static_card` where widgets cannot."""

    _esm = "\n".join([SHARED_SCRIPT, _read_asset("quiz.js"), _read_asset("kernel.js")])
    _css = SHARED_STYLES + _read_asset("quiz.css")

    questions: traitlets.List = traitlets.List().tag(sync=True)
    _states: traitlets.Dict = traitlets.Dict().tag(sync=True)  # A QuestionState by name.

    def __init__(
        self, questions: dict[str, Question], data: list[dict[str, Any]], static_card: Card
    ) -> None:
        self._questions_by_name, self._static_card = questions, static_card
        states = {}
        # A lecture saves no progress, and must not show the answers from its rehearsal.
        if progress.get_store().course_directory:
            states = {name: _build_state(question) for name, question in questions.items()}
        super().__init__(questions=data, _states=states)
        self.on_msg(self._record_answer)

    def _record_answer(self, _widget: Quiz, answer: dict[str, Any], _buffers: list[bytes]) -> None:
        question = self._questions_by_name[answer["id"]]
        problem = progress.record_answer(question, answer["option"])
        self._states = self._states | {question.name: _build_state(question, problem)}

    def __repr__(self) -> str:
        return self._static_card.message

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data.update({"text/plain": repr(self), "text/html": self._static_card._repr_html_()})
        # With these keys, the server shows the student's answers when it reopens the notebook.
        metadata["course_questions"] = [q.progress_key for q in self._questions_by_name.values()]
        return data, metadata


def _build_state(question: Question, problem: str = "") -> QuestionState:
    record = progress.read_question_record(question)
    texts = [option.text for option in question.options]
    note = ""
    if record.answers:
        verdict = "right" if record.first_was_right else "wrong"
        note = f"Your scorecard counts your first answer, which was {verdict}."
    return {
        "options": [texts.index(answer) for answer in record.answers if answer in texts],
        "note": problem or note,
    }
