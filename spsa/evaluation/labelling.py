"""The labelling loop: ask, save, ask again."""

from collections.abc import Callable

from spsa.core.classes import CLASSES
from spsa.core.errors import InputError
from spsa.evaluation.answers import (
    SKIP,
    Answer,
    Location,
    as_analysis,
    editing_answers,
    load_answers,
    updated,
)
from spsa.evaluation.questions import Question, Questions
from spsa.results.analysis import Analysis

UNDO = "undo"


def label(
    analysis: Analysis | Location,
    ask: Callable[[Question], str | None],
    *,
    count: int | None = None,
    seed: int = 0,
) -> list[Answer]:
    """Put sentences of an analysis to `ask`, one at a time, and return all the folder's answers.

    `ask` returns "negative", "neutral", "positive", "skip", "undo", or None to stop. The loop
    also ends after `count` new labels, or when no sentence is left. Each answer is on disk before
    the next question.
    """
    analysis = as_analysis(analysis)
    answers = load_answers(analysis.folder)
    questions = Questions(analysis, seed)
    goal = None if count is None else count_labels(answers) + count
    undone: Answer | None = None
    while goal is None or count_labels(answers) < goal:
        waiting = [questions.again(undone)] if undone else questions.following(answers)
        if not waiting or (reply := ask(waiting[0])) is None:
            break
        if reply not in (*CLASSES, SKIP, UNDO):
            raise InputError(
                f"ask must return {', '.join(CLASSES)}, {SKIP}, {UNDO} or None, not {reply!r}."
            )
        last = answers[-1] if answers else None
        with editing_answers(analysis.folder) as answers:
            if reply != UNDO:
                random = undone is None or undone.random
                answer = Answer(waiting[0].text, reply, random, waiting[0].review_id)
                answers[:], undone = updated(answers, [answer]), None
            elif last and last in answers:
                answers.remove(undone := last)
    return answers


def count_labels(answers: list[Answer]) -> int:
    return sum(answer.label != SKIP for answer in answers)
