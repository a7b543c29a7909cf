"""The encoder's part in an analysis or an evaluation. It imports the encoder only if that is on."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeGuard

from spsa.core.errors import InputError
from spsa.results.findings import Finding
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.settings import check_encoder
from spsa.text.scorer import Scorer

if TYPE_CHECKING:
    from spsa.sentiment.blending import BlendedModel

Choice = bool | str | os.PathLike[str]


def has_encoder(scorer: Scorer) -> TypeGuard["BlendedModel"]:
    return isinstance(scorer, SentimentModel) and bool(scorer.settings.encoder)


def with_encoder(scorer: Scorer, choice: Choice) -> Scorer:
    """A model that was made earlier, with the encoder that is now asked for, if one is."""
    if not choice:
        return scorer
    if not isinstance(scorer, SentimentModel):
        raise InputError("The encoder works with spsa's own model, not with another Scorer.")
    from spsa.encoder.adapted import Encoder
    from spsa.sentiment.blending import BlendedModel

    settings = replace(scorer.settings, encoder=choice if choice is True else str(choice))
    check_encoder(settings)
    if choice is True and has_encoder(scorer) and not scorer.pupil:
        return scorer
    return BlendedModel.of(replace(scorer, settings=settings), Encoder.open(choice))


def keep_to_budget(scoring: Scoring, seed: int) -> Scorer:
    """The scorer, with a pupil in the encoder's place if there is too much for that to read."""
    if not has_encoder(scoring.scorer):
        return scoring.scorer
    from spsa.sentiment.budget import within_budget

    return within_budget(scoring.scorer, scoring.sentences(), seed, scoring.n_jobs)


def describe_encoder(scoring: Scoring) -> dict[str, Any] | None:
    """The summary's `encoder`."""
    if not has_encoder(model := scoring.scorer):
        return None
    from spsa.sentiment.budget import count_read

    return {
        "name": str(model.encoder.source),
        "revision": model.encoder.source.revision or None,
        "sentences_read": count_read(model, scoring.sentences(), scoring.n_jobs),
        "taught": model.pupil is not None,
    }


def merge_by_meaning(
    index: Index, scoring: Scoring, problems: list[Finding], topics: list[Finding]
) -> tuple[list[Finding], str | None]:
    """The problems and strengths, merged if the encoder is on, and a note on what was left out."""
    if not has_encoder(model := scoring.scorer):
        return problems, None
    from spsa.results.paraphrases import merge_paraphrases

    return merge_paraphrases(
        index, problems, topics, lambda texts: model.encoder.meanings(texts, scoring.n_jobs)
    )
