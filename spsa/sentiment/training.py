"""The stages of a fit, in order: terms, rating check, sampler, star noise, head, labels."""

import warnings
from dataclasses import fields
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np

from spsa.core.arguments import as_list, as_texts, seed_of
from spsa.core.classes import class_codes
from spsa.core.errors import FitWarning, InputError
from spsa.core.shards import LocalShards, Shards
from spsa.sampling.gibbs import Posterior
from spsa.sentiment.built_in_heads import assemble_heads, built_in_weights
from spsa.sentiment.class_names import name_classes
from spsa.sentiment.head import Head
from spsa.sentiment.listed_words import bind_lists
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
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings, check_settings, gamma_per_row
from spsa.sentiment.side_weights import learn_side_weights
from spsa.sentiment.star_noise import learn_star_noise
from spsa.sentiment.terms import TermText, learn_terms
from spsa.sentiment.word_features import side_tables, word_features
from spsa.sentiment.word_lists import compile_word_lists, resolve_word_lists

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

    # The head learns from the labels itself, and would overrate word scores that had seen them.
    sampled = texts and (reviews is None or not settings.head)
    labelled = [labelled_text(texts, codes, gammas, settings)] if sampled else []
    shards = (
        reviews.shards(labelled, settings) if reviews else local_shards(labelled, settings.n_jobs)
    )
    model, posterior = _learn(settings, shards, reviews, labelled, len(texts) > 0)
    if isinstance(posterior.theta, LocalShards):  # On a cluster it may be too large to fetch.
        model.theta = np.concatenate(posterior.theta.values)
    return model.with_labels(texts, codes) if settings.head and texts else model


def _settled(settings: Settings) -> Settings:
    """Checked, and as plain data that a model file can hold."""
    check_settings(settings)
    plain = Settings(**{field.name: getattr(settings, field.name) for field in fields(Settings)})
    plain.word_lists = resolve_word_lists(settings.word_lists)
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
    checked = settings.head or (settings.word_lists and not has_labels)
    lists = compile_word_lists(settings.word_lists) if checked else None
    terms, texts = learn_terms(shards, lists.entries.vocabulary if lists else None, settings)
    rated_terms = shards.zip(texts)
    if lists:
        listed_words = bind_lists(lists, terms.vocabulary, settings.negation)
        check = check_ratings(rated_terms, listed_words, reviews is not None)
        rated_terms = check.shards.map(_rated_terms)
    if not settings.head and not rated_terms.sum(_n_rated):
        raise InputError(
            "No review has a rating and no sentence has a label: nothing to learn from."
        )
    posterior = learn_posterior(rated_terms, terms, settings)
    if not settings.head and reviews:
        examples = LocalShards(labelled) if labelled else rated_terms.map(itemgetter(0))
        posterior = name_classes(posterior, Mixture(terms, posterior.phi, settings.alpha), examples)
    fitted = posterior.phi, posterior.phi_std, posterior.diagnostics
    if not settings.head or lists is None:
        readout = Mixture(terms, posterior.phi, settings.alpha)
        return SentimentModel(settings, readout, *fitted, {}, 1.0), posterior

    n_terms = len(terms.word_columns)
    useful = check.ratings != "useless"
    if not useful and reviews and not has_labels:
        warnings.warn(_NOTHING_LEARNED, FitWarning, stacklevel=4)
    traits, star_noise = np.zeros((n_terms, 3)), {}
    if settings.refine and useful:
        levels, shares, traits = learn_star_noise(check.shards, n_terms, check.trust)
        star_noise = _by_rating(levels, shares, check, reviews.scale if reviews else None)
    tables = word_features(terms, posterior.word_counts * useful, traits, listed_words, check)
    side_weights = learn_side_weights(check.shards, n_terms, check.trust)
    tables |= side_tables(terms, side_weights)
    head = Head(
        terms, heads=assemble_heads(built_in_weights(), check.trust, lists.general), **tables
    )
    return SentimentModel(settings, head, *fitted, star_noise, check.trust), posterior


_NOTHING_LEARNED = (
    "There are no usable ratings and no labels, and the general word lists are off or do not cover"
    " this language, so most texts will have no evidence. Add ratings, labels or a word list."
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
