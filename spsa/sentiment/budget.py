"""Keeping an analysis within a budget of sentences for the encoder, however large the export.

Past the budget, the encoder reads a random sample, which teaches a pupil to stand in for it. The
rest of the budget goes to the closest calls, where the encoder most often overrules the pupil.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from spsa.encoder.pupil import Lessons, Pupil, wording_keys
from spsa.sentiment.blending import BlendedModel, logits_of, worded
from spsa.text.scorer import Passages
from spsa_kernels.text.codes import WORD

# The most different sentences that the encoder reads for one analysis.
BUDGET = 32_000
# Without a pupil the encoder reads a sentence's words again in its clauses, so it does without one
# only if the sentences take up no more than this share of the budget.
_UNAIDED_SHARE = 0.5
# The share of the budget that teaches the pupil. More lessons gain less than more close calls.
_LESSONS_SHARE = 0.125
# The words that the encoder reads alone, for each sentence of the budget. Six cost as much as one.
_WORDS_PER_SENTENCE = 0.25


def within_budget(
    model: BlendedModel, sentences: Passages, seed: int, n_jobs: int | None
) -> BlendedModel:
    """The model itself if it keeps to the budget on these sentences, or else one that does."""
    first = model.fast.score_passages(sentences, n_jobs)
    rows = model.unsure(first, sentences)
    if not model.pupil:
        # Sentences are drawn, not wordings, so the commonest wordings are the likeliest lessons.
        shuffled = np.random.default_rng(seed).permutation(rows)
        most = int(_UNAIDED_SHARE * BUDGET)
        drawn = list(islice(_new_wordings(sentences, shuffled), most + 1))
        if len(drawn) <= most:
            return model
        model = _with_pupil(model, sentences, drawn[: int(_LESSONS_SHARE * BUDGET)], n_jobs)

    margins = model.guesses(first, sentences, rows, n_jobs)[1]
    closest = np.argsort(margins, kind="stable")[: np.count_nonzero(margins < model.close_call)]
    taught = _lesson_keys(model)
    beyond = islice(_new_wordings(sentences, rows[closest], taught), BUDGET - len(taught), None)
    if not (first_beyond := next(beyond, None)):
        return model
    margin = float(margins[np.searchsorted(rows, first_beyond[0])])
    # Just under that sentence's margin, so that no rounding can bring it inside.
    return replace(model, close_call=margin - 1e-9)


def count_read(model: BlendedModel, sentences: Passages, n_jobs: int | None) -> int:
    """How many different sentences the encoder reads of these, or read to teach its pupil."""
    first = model.fast.score_passages(sentences, n_jobs)
    rows, taught = model.unsure(first, sentences), _lesson_keys(model)
    asked = rows[model.guesses(first, sentences, rows, n_jobs)[1] < model.close_call]
    return len(taught) + sum(1 for _ in _new_wordings(sentences, asked, taught))


def _lesson_keys(model: BlendedModel) -> list[int]:
    return model.pupil.lesson_keys.tolist() if model.pupil else []


def _new_wordings(
    sentences: Passages, rows: np.ndarray, known_keys: Iterable[int] = ()
) -> Iterator[tuple[int, str]]:
    """The first of these rows to have each wording, with that wording."""
    seen = set(known_keys)
    for row, text in worded(sentences, rows):
        if (key := wording_keys([text]).item()) not in seen:
            seen.add(key)
            yield row, text


def _with_pupil(
    model: BlendedModel, sentences: Passages, drawn: list[tuple[int, str]], n_jobs: int | None
) -> BlendedModel:
    """The pupil learns what the encoder says without labels, so that those can be changed."""
    corpus, head = sentences.corpus(n_jobs), model.encoder.head
    rows = np.array([row for row, _ in drawn], np.int64)
    both = model.answers(np.hstack([head, model.taught_head]), sentences, rows, n_jobs)
    is_read = ~np.isnan(both[:, 0])
    logits, with_labels = np.hsplit(both[is_read], 2)

    counts = corpus.token_counts() * (corpus.vocabulary.kinds == WORD)
    n_words = min(int(_WORDS_PER_SENTENCE * BUDGET), int(np.count_nonzero(counts)))
    words = corpus.vocabulary.take(np.argsort(-counts, kind="stable")[:n_words])
    word_logits = model.answers(head, Passages(words.words), np.arange(n_words), n_jobs)
    is_known = ~np.isnan(word_logits[:, 0])

    wordings = [text for _, text in compress(drawn, is_read)]
    lessons = Lessons(wordings, rows[is_read], logits, words.keys[is_known], word_logits[is_known])
    fast = logits_of(model.unlabelled.score_passages(sentences, n_jobs))
    pupil = Pupil.learn(lessons, corpus, fast)
    # The pupil's head takes over as much as it can of what labels have done to the encoder's.
    features = np.c_[logits, np.ones(len(logits))]
    gram = features.T @ features + np.eye(4)  # a ridge, since three logits say only two things
    pupil.head += np.linalg.solve(gram, features.T @ (with_labels - logits))
    return replace(model, pupil=pupil)
