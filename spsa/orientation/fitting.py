"""From texts and settings to a lexicon, by either method."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from spsa.core.errors import FitWarning, InputError
from spsa.core.progress import progress
from spsa.core.shards import thread_count
from spsa.orientation.bootstrap import Bootstrap
from spsa.orientation.contexts import word_profiles
from spsa.orientation.glove import cooccurrences, train_glove
from spsa.orientation.lexicon import Lexicon
from spsa.orientation.passages import read_passages
from spsa.orientation.phrases import point_tokens
from spsa.orientation.references import reference_lexicon
from spsa.orientation.settings import (
    NEGATIVE_SEEDS,
    POSITIVE_SEEDS,
    TRAINERS,
    Settings,
    seed_lists,
)
from spsa.orientation.skipgram import train_skipgram
from spsa.orientation.space import Space, running_words, unit_rows
from spsa.orientation.vector_files import as_space
from spsa.orientation.words import (
    SAME_SEEDS,
    CommonWords,
    common_words,
    known_seeds,
    rate_rows,
    rated_words,
)
from spsa.text.corpus import Corpus, tokenize
from spsa.text.vocabulary import Vocabulary

FEWEST_PASSAGES = 100


def fit_lexicon(
    settings: Settings,
    corpus: Corpus,
    word_ratings: Any = None,
    point_texts: Sequence[str] | None = None,
) -> Lexicon:
    if settings.method == "references":
        return _by_references(settings, corpus, word_ratings, point_texts)
    if point_texts is not None:
        raise InputError("Only OrientationScorer.paper() takes its point words from point_texts.")
    return _by_bootstrap(settings, corpus, word_ratings)


def _by_bootstrap(settings: Settings, corpus: Corpus, word_ratings: Any) -> Lexicon:
    counts = corpus.token_counts()
    words = common_words(corpus, counts, settings.min_count)
    seeds, ratings = _given(settings, words.vocabulary, word_ratings, _in_texts(settings))
    passages = read_passages(corpus, words, settings.negation)
    if len(passages.sizes) < 2:
        raise InputError("A lexicon is learned by comparing texts; give each review as its own.")
    vectors = None
    if settings.vectors is not None:
        trains = _trains(settings)
        space = train_space(settings, corpus, words) if trains else as_space(settings.vectors)
        rows = space.vocabulary.index.find(words.vocabulary.keys)
        vectors = unit_rows(space.vectors[rows] - space.vectors.mean(axis=0)) * (rows >= 0)[:, None]
    profiles = word_profiles(corpus, counts, words, settings.n_jobs)
    lexicon = Bootstrap(words, passages, profiles, seeds, ratings).fit(vectors)
    if len(passages.sizes) < FEWEST_PASSAGES:
        message = f"{len(passages.sizes)} texts are too few to trust; a lexicon needs hundreds."
        warnings.warn(message, FitWarning, 4)
    if len(contrary := np.flatnonzero(lexicon.scores[:, 0] * seeds < 0)):
        named = ", ".join(map(repr, words.vocabulary.take(contrary).words))
        warnings.warn(f"The texts put these seeds on the other side: {named}.", FitWarning, 4)
    return lexicon


def _by_references(
    settings: Settings, corpus: Corpus, word_ratings: Any, point_texts: Sequence[str] | None
) -> Lexicon:
    counts = corpus.token_counts()
    source = corpus if point_texts is None else tokenize(point_texts, settings.n_jobs)
    point_keys = source.vocabulary.keys[point_tokens(source, settings.cutoff, settings.tagger)]
    if _trains(settings):
        words = common_words(corpus, counts, settings.min_count)
        # Before the training, so that a missing seed costs no minutes.
        given = _given(settings, words.vocabulary, word_ratings, _in_texts(settings))
        space = train_space(settings, corpus, words)
    else:
        space = as_space(settings.vectors)
        given = _given(settings, space.vocabulary, word_ratings, "among the vectors")
    points = space.vocabulary.index.find(point_keys)
    counts = np.append(counts, 0)[corpus.vocabulary.index.find(space.vocabulary.keys)]
    return reference_lexicon(space, counts, np.sort(points[points >= 0]), *given)


def _trains(settings: Settings) -> bool:
    return isinstance(settings.vectors, str) and settings.vectors in TRAINERS


def train_space(settings: Settings, corpus: Corpus, words: CommonWords) -> Space:
    text = running_words(corpus, words)
    window, epochs = TRAINERS[settings.vectors]
    window, epochs = settings.window or window, settings.epochs or epochs
    seed = int(np.random.default_rng().integers(2**31))
    workers = thread_count(settings.n_jobs)
    if settings.random_state is not None:
        seed, workers = int(settings.random_state) % 2**32, 1  # gensim repeats only with one.
    with progress("Training word vectors", epochs, settings.verbose) as advance:
        if settings.vectors == "glove":
            counts = cooccurrences(text, window, settings.n_jobs)
            vectors = train_glove(
                counts, settings.dimensions, epochs, seed, settings.n_jobs, advance
            )
        else:
            vectors = train_skipgram(
                text, settings.dimensions, window, epochs, seed, workers, advance
            )
    return Space(words.vocabulary, vectors)


def _in_texts(settings: Settings) -> str:
    return f"at least {settings.min_count} times in the texts"


def _given(
    settings: Settings, vocabulary: Vocabulary, word_ratings: Any, where: str
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's value as a seed and as a rated word, or NaN."""
    nothing = np.full(len(vocabulary), np.nan)
    ratings = nothing if word_ratings is None else rated_words(word_ratings, vocabulary)
    positive, negative = seed_lists(settings.positive_seeds, settings.negative_seeds)
    by_references = settings.method == "references"
    # Ratings stand in for the default seeds, which may be in the wrong language.
    own_positive, own_negative = (
        word_ratings is None or (tuple(seeds) != default and not by_references)
        for seeds, default in ((positive, POSITIVE_SEEDS), (negative, NEGATIVE_SEEDS))
    )
    positive = known_seeds(positive, vocabulary, "positive", where) if own_positive else []
    own_negative &= not by_references  # The paper names its sides by the positive seed alone.
    negative = known_seeds(negative, vocabulary, "negative", where) if own_negative else []
    high, low = (rate_rows(dict.fromkeys(side, 1.0), vocabulary) for side in (positive, negative))
    seeds = np.nan_to_num(high) - np.nan_to_num(low)
    if (positive or negative) and not seeds.any():
        raise InputError(SAME_SEEDS)
    return np.where(seeds == 0, np.nan, seeds), ratings
