"""The stages of a fit: languages, terms, rating check, sampler, star noise, head, labels."""

import os
import warnings
from dataclasses import fields, replace
from numbers import Real
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.arguments import as_list, as_texts, seed_of
from spsa.core.classes import class_codes
from spsa.core.errors import FitWarning, InputError
from spsa.core.shards import LocalShards, Shards
from spsa.sampling.gibbs import Posterior
from spsa.sentiment.built_in_heads import assemble_heads, built_in_weights
from spsa.sentiment.calibration import calibrate
from spsa.sentiment.class_names import name_classes
from spsa.sentiment.head import Head
from spsa.sentiment.label_check import check_labels
from spsa.sentiment.mixture import Mixture
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.priors import learn_posterior
from spsa.sentiment.rated_text import (
    RatedText,
    labelled_text,
    local_shards,
    with_document_starts,
)
from spsa.sentiment.rating_check import RatingCheck, ScoredText, check_ratings
from spsa.sentiment.reading import read_shards, unread
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings, check_settings, gamma_per_row
from spsa.sentiment.side_weights import learn_side_weights
from spsa.sentiment.star_noise import learn_star_noise
from spsa.sentiment.terms import TermText, learn_terms
from spsa.sentiment.text_reader import TextReader
from spsa.sentiment.word_features import side_tables, word_features
from spsa.sentiment.word_lists import WordLists, resolve_word_lists
from spsa.text.detection import language_number
from spsa_kernels.text.codes import SYMBOL, WORD

Scale = tuple[float, float]


def train(
    settings: Settings, sentences: Any = None, labels: Any = None, reviews: Reviews | None = None
) -> SentimentModel:
    """Fit a model on reviews, on labelled sentences (names, or 0 to 2), or on both."""
    settings = _settled(settings)
    if (sentences is None) != (labels is None):
        raise InputError(
            "Sentences and labels go together. Reviews go in as fit(reviews=Reviews(texts, stars))."
        )
    if reviews is not None and not isinstance(reviews, Reviews):
        raise InputError(f"reviews must be Reviews(texts, stars), not {type(reviews).__name__}.")
    texts = [] if sentences is None else as_texts(sentences, "sentences")
    codes = class_codes([] if labels is None else labels, len(texts))
    gammas = gamma_per_row(settings.sentence_gamma, "sentence_gamma", len(texts))
    if reviews is not None and not reviews.count:
        reviews = None
    if not texts and reviews is None:
        raise InputError(
            "There is nothing to learn from: give labelled sentences, reviews or both."
        )

    if settings.encoder:  # Opened first, so that no fit is wasted if it cannot be had.
        from spsa.encoder.adapted import Encoder
        from spsa.sentiment.blending import BlendedModel

        encoder = Encoder.open(settings.encoder)

    # The head learns from the labels itself, and would overrate word scores that had seen them.
    sampled = texts and (reviews is None or not settings.head)
    labelled = [labelled_text(texts, codes, gammas, settings)] if sampled else []
    shards = (
        reviews.shards(labelled, settings) if reviews else local_shards(labelled, settings.n_jobs)
    )
    model, posterior = _learn(settings, shards, reviews, labelled, len(texts) > 0)
    if isinstance(posterior.theta, LocalShards):  # On a cluster it may be too large to fetch.
        model.theta = np.concatenate(posterior.theta.values)
    if settings.head and texts:
        check_labels(model, texts, codes)
    if settings.encoder:
        model = BlendedModel.of(model, encoder)
    return model.with_labels(texts, codes) if settings.head and texts else model


def _settled(settings: Settings) -> Settings:
    """Checked, and as plain data that a model file can hold."""
    check_settings(settings)
    plain = Settings(**{field.name: getattr(settings, field.name) for field in fields(Settings)})
    plain.word_lists = resolve_word_lists(settings.word_lists)
    if isinstance(settings.encoder, os.PathLike):
        plain.encoder = str(Path(settings.encoder).expanduser().absolute())
    plain.random_state = seed_of(settings.random_state)
    if not isinstance(settings.sentence_gamma, Real):
        plain.sentence_gamma = as_list(settings.sentence_gamma, "sentence_gamma")
    return plain


def _learn(
    settings: Settings,
    shards: Shards,
    reviews: Reviews | None,
    labelled: list[RatedText],
    has_labels: bool,
) -> tuple[SentimentModel, Posterior]:
    """Every stage that reads shards of `RatedText`, wherever those live."""
    shards = with_document_starts(shards)
    lists = WordLists(settings.word_lists, bool(settings.negation))
    is_checked = settings.head or (settings.word_lists and not has_labels)
    if is_checked or settings.negation:
        read, codes = read_shards(shards, lists, settings.language)
    else:
        read, codes = shards.map(unread), []
    terms, texts = learn_terms(read, settings)
    reader = TextReader(terms, lists.keeping(codes), codes, settings.language)
    rated_terms = shards.zip(texts)
    if is_checked:
        check = check_ratings(read.zip(texts), reader, reviews is not None)
        rated_terms = check.shards.map(_rated_terms)
    if not settings.head and not rated_terms.sum(_n_rated):
        raise InputError(
            "No review has a rating and no sentence has a label: nothing to learn from."
        )
    posterior = learn_posterior(rated_terms, terms, settings)

    readout: Head | Mixture
    star_noise: dict[float, list[float]] = {}
    if settings.head:
        if check.ratings == "useless" and reviews and not (has_labels or settings.encoder):
            warnings.warn(_NOTHING_LEARNED, FitWarning, stacklevel=4)
        traits = np.zeros((len(terms.word_columns), 3))
        if settings.refine and check.ratings != "useless":
            levels, shares, traits = learn_star_noise(check.shards, terms.word_languages.repeat(2))
            star_noise = _by_rating(levels, shares, check, reviews.scale if reviews else None)
        readout = _build_head(reader, check, posterior.word_counts, traits)
        if check.ratings in ("given", "reversed"):
            readout = calibrate(readout, check.shards)
    else:
        if reviews:
            examples = LocalShards(labelled) if labelled else rated_terms.map(itemgetter(0))
            unnamed = Mixture(reader, posterior.phi, settings.alpha)
            posterior = name_classes(posterior, unnamed, examples)
        readout = Mixture(reader, posterior.phi, settings.alpha)
    fitted = posterior.phi, posterior.phi_std, posterior.diagnostics
    return SentimentModel(settings, readout, *fitted, star_noise), posterior


def _build_head(
    reader: TextReader, check: RatingCheck, class_counts: np.ndarray, sentence_traits: np.ndarray
) -> Head:
    terms, lists = reader.terms, reader.lists
    is_taught = check.taught[terms.word_languages]
    traits, pair_scores = word_features(terms, class_counts, sentence_traits)
    # A word is evidence only if it stood in rated reviews, where it could have been given a score.
    is_rated = np.append(class_counts.any(axis=0), False)[terms.word_columns].reshape(-1, 2)
    known = is_taught & is_rated.any(axis=1) & np.isin(terms.vocabulary.kinds, (WORD, SYMBOL))
    trusts = np.append(check.trusts[[language_number(code) for code in reader.codes]], 0)
    covered = [*map(lists.covers, reader.codes), True]
    read = [
        code for code in reader.codes if check.taught[language_number(code)] or lists.covers(code)
    ]
    return Head(
        replace(reader, known=known, lists=lists.keeping(read)),
        traits * is_taught[:, None, None],
        pair_scores * is_taught[terms.pair_words()[0]],
        trusts,
        assemble_heads(built_in_weights(), trusts, covered),
        *side_tables(terms, learn_side_weights(check.shards, len(terms.word_columns))),
    )


_NOTHING_LEARNED = (
    "There are no usable ratings and no labels, and the packs are off or do not cover this"
    " language, so most texts will have no evidence. Add ratings, labels or a word list."
)


def _rated_terms(shard: ScoredText) -> tuple[RatedText, TermText]:
    return shard.rated, shard.text


def _n_rated(pair: tuple[RatedText, TermText]) -> int:
    return int(np.isfinite(pair[0].positions).sum())


def _by_rating(
    levels: np.ndarray, shares: np.ndarray, check: RatingCheck, scale: Scale | None
) -> dict[float, list[float]]:
    if check.ratings == "listed":
        return {}
    low, high = scale or (0, 1)
    ratings = low + (high - low) * (1 - levels if check.ratings == "reversed" else levels)
    return dict(sorted(zip(ratings.round(4).tolist(), shares.tolist(), strict=True)))
