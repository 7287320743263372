"""`hint` and `solution`, which display help for an exercise and record its use."""

from course_utils.practice import progress
from course_utils.practice.cards import Card, Code
from course_utils.practice.catalogue import find_exercise
from course_utils.practice.notebook_shell import display_if_discarded


@display_if_discarded
def hint(name: str) -> Card:
    """Show one more hint for the exercise `name`, below those that you have seen."""
    hints = find_exercise(name).hints
    shown_counts = progress.get_store().shown_hint_counts
    count = shown_counts[name] = min(shown_counts[name] + 1, len(hints))
    if count < len(hints):
        footer = "Run this again for the next hint."
    else:
        footer = f'That is the last hint. `practice.solution("{name}")` works it through.'
    numbered_hints = [f"{number}. {text}" for number, text in enumerate(hints[:count], 1)]
    card = Card(f"{name}: hint {count} of {len(hints)}", *numbered_hints, footer)
    card.add_notice(progress.record_hints(name, count))
    return card


@display_if_discarded
def solution(name: str) -> Card:
    """Show the solution of the exercise `name`, and its reasoning. The scorecard records this."""
    exercise = find_exercise(name)
    card = Card(f"{name}: a solution", Code(exercise.source), exercise.reasoning)
    card.add_notice(progress.record_solution(name))
    return card
