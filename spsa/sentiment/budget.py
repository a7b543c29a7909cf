"""Keeping an analysis within a budget of sentences for the encoder, however large the export."""

from dataclasses import replace
from itertools import compress

import numpy as np

from spsa.encoder.pupil import Pupil
from spsa.sentiment.blending import BlendedModel, logits_of
from spsa.text.scorer import Passages

# The most sentences that the encoder reads for one analysis.
BUDGET = 20_000
# A sentence's words are read again in its clauses and in its whole review. The encoder does all
# that only if the sentences take up no more than this share of the budget.
_SENTENCES_SHARE = 0.4


def within_budget(
    model: BlendedModel, sentences: Passages, seed: int, n_jobs: int | None
) -> BlendedModel:
    """Past the budget, the encoder reads a random sample, from which a pupil learns to stand in."""
    if model.pupil:
        return model
    first = model.unlabelled.score_passages(sentences, n_jobs)
    rows, wordings = model.doubts(first, sentences)
    # Sentences are drawn, not wordings, so the commonest wordings are the likeliest to be read.
    order = np.random.default_rng(seed).permutation(len(rows)).tolist()
    distinct = {wordings[place]: rows[place] for place in order}
    if len(distinct) <= _SENTENCES_SHARE * BUDGET:
        return model

    sample = list(distinct)[:BUDGET]
    rows = np.array([distinct[one] for one in sample])
    logits = model.answers(model.encoder.head, sentences, rows, sample, n_jobs)
    known = ~np.isnan(logits[:, 0])
    read, rows = list(compress(sample, known)), rows[known]
    pupil = Pupil.learn(read, sentences.corpus(n_jobs), rows, logits_of(first)[rows], logits[known])
    return replace(model, pupil=pupil, change=None)


def count_read(model: BlendedModel, sentences: Passages, n_jobs: int | None) -> int:
    """How many different sentences the encoder reads of these, or read to teach its pupil."""
    if model.pupil:
        return len(model.pupil.wording_keys)
    return len(set(model.doubts(model.fast.score_passages(sentences, n_jobs), sentences)[1]))
