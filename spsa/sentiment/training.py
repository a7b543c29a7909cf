"""The stages of a fit, in order: terms, survey, sampler, star noise, head, labels."""

import warnings
from numbers import Real
from typing import Any

import numpy as np

from spsa.errors import FitWarning, InputError
from spsa.sampling.gibbs import Posterior
from spsa.sentiment.built_in_heads import assemble_heads, built_in_weights
from spsa.sentiment.head import Head
from spsa.sentiment.labels import class_codes
from spsa.sentiment.lexicon import bind_lists
from spsa.sentiment.mixture import Mixture
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.priors import learn_posterior
from spsa.sentiment.rated_text import (
    RatedText,
    labelled_text,
    local_shards,
    numbered,
    rated_reviews,
)
from spsa.sentiment.reviews import Reviews, gamma_per_row
from spsa.sentiment.settings import Settings, check_settings, seed_of
from spsa.sentiment.star_noise import learn_star_noise
from spsa.sentiment.survey import Survey, SurveyedText, survey_reviews
from spsa.sentiment.tables import build_tables
from spsa.sentiment.terms import TermText, learn_terms
from spsa.sentiment.word_lists import compile_word_lists, resolve_word_lists
from spsa.shards import Shards
from spsa.text.inputs import as_texts

Scale = tuple[float, float]


def train(
    settings: Settings, sentences: Any = None, labels: Any = None, reviews: Reviews | None = None
) -> SentimentModel:
    """Fit a model on reviews, on labelled sentences (names, or 0 to 2), or on both."""
    settings = settled(settings)
    if (sentences is None) != (labels is None):
        raise InputError(
            "Sentences and labels go together. Reviews go in as fit(reviews=Reviews(texts, stars))."
        )
    if reviews is not None and not isinstance(reviews, Reviews):
        raise InputError(f"reviews must be Reviews(texts, stars), not {type(reviews).__name__}.")
    texts = [] if sentences is None else as_texts(sentences, "sentences")
    codes = class_codes([] if labels is None else labels, len(texts))
    gammas = gamma_per_row(settings.sentence_gamma, "sentence_gamma", len(texts))
    has_reviews = reviews is not None and len(reviews.texts) > 0
    if not texts and not has_reviews:
        raise InputError(
            "There is nothing to learn from: give labelled sentences, reviews or both."
        )

    parts = []
    # The head learns from the labels itself, and would overrate word scores that had seen them.
    if texts and not (settings.head and has_reviews):
        parts.append(labelled_text(texts, codes, gammas, settings))
    if reviews is not None and has_reviews:
        parts.append(rated_reviews(reviews, settings))
    shards = local_shards(parts, settings.n_jobs)
    scale = reviews.scale if reviews is not None else None
    model, posterior = learn(settings, shards, scale, has_reviews, len(texts) > 0)
    model.theta = np.concatenate(posterior.theta.collect(np.asarray))
    return model.with_labels(texts, codes) if settings.head and texts else model


def settled(settings: Settings) -> Settings:
    """Checked, and as plain data that a model file can hold."""
    check_settings(settings)
    gamma = settings.sentence_gamma
    return Settings(
        **{name: getattr(settings, name) for name in Settings.__dataclass_fields__}
        | {
            "word_lists": resolve_word_lists(settings.word_lists),
            "random_state": seed_of(settings.random_state),
            "sentence_gamma": gamma if isinstance(gamma, Real) else list(np.ravel(gamma)),
        }
    )


def learn(
    settings: Settings, shards: Shards, scale: Scale | None, has_reviews: bool, has_labels: bool
) -> tuple[SentimentModel, Posterior]:
    """Every stage that reads shards of `RatedText`, wherever those live."""
    shards = numbered(shards)
    surveyed = settings.head or (settings.word_lists and not has_labels)
    lists = compile_word_lists(settings.word_lists) if surveyed else None
    terms, texts = learn_terms(shards, lists and lists.entries.vocabulary, settings)
    rated_terms = shards.zip(texts)
    if lists:
        lexicon = bind_lists(lists, terms.vocabulary, settings.negation)
        survey = survey_reviews(rated_terms, lexicon, has_reviews)
        rated_terms = survey.shards.map(_rated_terms)
    if not settings.head and not rated_terms.sum(_n_rated):
        raise InputError(
            "No review has a rating and no sentence has a label: nothing to learn from."
        )
    posterior = learn_posterior(rated_terms, terms, settings)
    fitted = posterior.phi, posterior.phi_std, posterior.diagnostics
    if not settings.head or lists is None:
        readout = Mixture(terms, posterior.phi, settings.alpha)
        return SentimentModel(settings, readout, *fitted, {}, 1.0), posterior

    n_terms = len(terms.word_columns)
    useful = survey.ratings != "useless"
    if not useful and has_reviews and not has_labels:
        warnings.warn(_NOTHING_LEARNED, FitWarning, stacklevel=4)
    traits, star_noise = np.zeros((n_terms, 3)), {}
    if settings.refine and useful:
        levels, shares, traits = learn_star_noise(survey.shards, n_terms, survey.trust)
        star_noise = _by_rating(levels, shares, survey, scale)
    tables = build_tables(terms, posterior.word_counts * useful, traits, lexicon, survey)
    head = Head(
        terms, heads=assemble_heads(built_in_weights(), survey.trust, lists.general), **tables
    )
    return SentimentModel(settings, head, *fitted, star_noise, survey.trust), posterior


_NOTHING_LEARNED = (
    "There are no usable ratings and no labels, and the general word lists are off or do not cover"
    " this language, so most texts will have no evidence. Add ratings, labels or a word list."
)


def _rated_terms(shard: SurveyedText) -> tuple[RatedText, TermText]:
    return shard.rated, shard.text


def _n_rated(pair: tuple[RatedText, TermText]) -> int:
    return int(np.isfinite(pair[0].positions).sum())


def _by_rating(
    levels: np.ndarray, shares: np.ndarray, survey: Survey, scale: Scale | None
) -> dict[float, list[float]]:
    if survey.ratings == "listed":
        return {}
    low, high = scale or (0, 1)
    ratings = low + (high - low) * (1 - levels if survey.ratings == "reversed" else levels)
    return dict(sorted(zip(ratings.round(4).tolist(), shares.tolist(), strict=True)))
