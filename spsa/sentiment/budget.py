"""Keeping an analysis within a budget of sentences for the encoder, however large the export."""

from dataclasses import replace
from typing import Any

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
) -> tuple[BlendedModel, dict[str, Any]]:
    """The model to score these sentences with, and the summary's account of the encoder's part.

    Past the budget, the encoder reads a random sample, from which a pupil learns to stand in.
    """
    source = model.encoder.source
    account = {"name": str(source), "revision": source.revision, "sentences": len(sentences)}
    if model.pupil:
        return model, account | {"read": 0, "taught": True}
    first = model.unlabelled.score_passages(sentences, n_jobs)
    rows, wordings = model.doubts(first, sentences)
    # Sentences are drawn, not wordings, so the commonest wordings are the likeliest to be read.
    order = np.random.default_rng(seed).permutation(len(rows)).tolist()
    distinct = {wordings[place]: rows[place] for place in order}
    if len(distinct) <= _SENTENCES_SHARE * BUDGET:
        return model, account | {"read": len(distinct), "taught": False}

    sample, head = list(distinct)[:BUDGET], model.encoder.head
    pieces = model.encoder.vectors(sample, n_jobs, model.settings.verbose)
    logits = np.vstack([vectors @ head[:-1] + head[-1] for vectors in pieces])
    answered = ~np.isnan(logits[:, 0])
    read = [one for one, kept in zip(sample, answered, strict=True) if kept]
    rows = np.array([distinct[one] for one in read], np.int64)
    corpus, fast = sentences.corpus(n_jobs), logits_of(first)[rows]
    pupil = Pupil.learn(read, corpus, rows, fast, logits[answered])
    return replace(model, pupil=pupil, change=None), account | {"read": len(read), "taught": True}
