"""The exercise checker, hints, worked solutions, quizzes and the scorecard."""

from course_utils.practice.checker import check
from course_utils.practice.hints import hint, solution
from course_utils.practice.quizzes import quiz
from course_utils.practice.scoring import scorecard
from course_utils.public_names import install_name_hooks

__all__ = ["check", "hint", "quiz", "scorecard", "solution"]

install_name_hooks(globals())
