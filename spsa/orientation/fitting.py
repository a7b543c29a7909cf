"""From texts and parameters to a score for each word, by either method."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from spsa.core.arguments import seed_of
from spsa.core.errors import FitWarning, InputError
from spsa.core.progress import progress
from spsa.core.shards import thread_count
from spsa.core.vectors import unit_rows
from spsa.orientation.contexts import word_profiles
from spsa.orientation.evidence import WordEvidence
from spsa.orientation.glove import cooccurrences, train_glove
from spsa.orientation.model import OrientationModel
from spsa.orientation.parameters import (
    NEGATIVE_SEEDS,
    POSITIVE_SEEDS,
    WINDOW_AND_EPOCHS,
    OrientationParameters,
    seed_lists,
)
from spsa.orientation.phrases import point_tokens
from spsa.orientation.reference_vectors import fit_reference_vectors
from spsa.orientation.review_ratings import rated_positivity, seeds_from_ratings
from spsa.orientation.self_training import fit_by_self_training
from spsa.orientation.skipgram import train_skipgram
from spsa.orientation.vector_files import as_word_vectors
from spsa.orientation.word_sets import read_word_sets
from spsa.orientation.word_vectors import WordVectors, word_sequence
from spsa.orientation.words import (
    SAME_SEEDS,
    CommonWords,
    checked_ratings,
    common_words,
    known_seeds,
    ratings_by_row,
)
from spsa.text.corpus import Corpus, tokenize
from spsa.text.vocabulary import Vocabulary

_FEWEST_TEXTS = 100  # A fit on fewer texts gets a warning.


def fit_orientation(
    parameters: OrientationParameters,
    corpus: Corpus,
    word_ratings: Any = None,
    point_texts: Sequence[str] | None = None,
    review_ratings: np.ndarray | None = None,
) -> OrientationModel:
    """`review_ratings` has a number per document, higher for better, or NaN."""
    if parameters.method == "references":
        return _by_references(parameters, corpus, word_ratings, point_texts)
    if point_texts is not None:
        raise InputError("Only OrientationScorer.paper() takes its point words from point_texts.")
    return _by_bootstrap(parameters, corpus, word_ratings, review_ratings)


def _by_bootstrap(
    parameters: OrientationParameters,
    corpus: Corpus,
    word_ratings: Any,
    review_ratings: np.ndarray | None,
) -> OrientationModel:
    counts = corpus.token_counts()
    words = common_words(corpus, counts, parameters.min_count)
    sets = read_word_sets(corpus, words, parameters.negation)
    evidence = WordEvidence(words, sets, word_profiles(corpus, counts, words, parameters.n_jobs))
    rated = rated_positivity(sets, review_ratings)
    if rated is None and review_ratings is not None:
        message = "The ratings are too few or too alike, or do not follow the words, so are unused."
        warnings.warn(message, FitWarning, 4)
    if rated is not None and word_ratings is None and _has_default_seeds(parameters):
        # The default seeds may be in the wrong language.
        seeds, ratings = seeds_from_ratings(evidence, rated), np.full(evidence.n_words, np.nan)
    else:
        seeds, ratings = _seeds_and_ratings(
            parameters, words.vocabulary, word_ratings, _in_texts(parameters)
        )
    if len(sets.sizes) < 2:
        raise InputError("A lexicon is learned by comparing texts; give each review as its own.")
    vectors = None
    if parameters.vectors is not None:
        trains = _trains_vectors(parameters)
        space = (
            train_vectors(parameters, corpus, words)
            if trains
            else as_word_vectors(parameters.vectors)
        )
        rows = space.vocabulary.index.find(words.vocabulary.keys)
        vectors = unit_rows(space.vectors[rows] - space.vectors.mean(axis=0)) * (rows >= 0)[:, None]
    model = fit_by_self_training(evidence, seeds, ratings, vectors, rated)
    if len(sets.sizes) < _FEWEST_TEXTS:
        message = f"{len(sets.sizes)} texts are too few to trust; a lexicon needs hundreds."
        warnings.warn(message, FitWarning, 4)
    if len(contrary := np.flatnonzero(model.scores[:, 0] * seeds < 0)):
        named = ", ".join(map(repr, words.vocabulary.take(contrary).words))
        warnings.warn(f"The texts put these seeds on the other side: {named}.", FitWarning, 4)
    return model


def _has_default_seeds(parameters: OrientationParameters) -> bool:
    given = seed_lists(parameters.positive_seeds, parameters.negative_seeds)
    return tuple(map(tuple, given)) == (POSITIVE_SEEDS, NEGATIVE_SEEDS)


def _by_references(
    parameters: OrientationParameters,
    corpus: Corpus,
    word_ratings: Any,
    point_texts: Sequence[str] | None,
) -> OrientationModel:
    counts = corpus.token_counts()
    source = corpus if point_texts is None else tokenize(point_texts, parameters.n_jobs)
    point_keys = source.vocabulary.keys[point_tokens(source, parameters.cutoff, parameters.tagger)]
    if _trains_vectors(parameters):
        words = common_words(corpus, counts, parameters.min_count)
        # Before the training, so that a missing seed costs no minutes.
        given = _seeds_and_ratings(
            parameters, words.vocabulary, word_ratings, _in_texts(parameters)
        )
        space = train_vectors(parameters, corpus, words)
    else:
        space = as_word_vectors(parameters.vectors)
        given = _seeds_and_ratings(parameters, space.vocabulary, word_ratings, "among the vectors")
    points = space.vocabulary.index.find(point_keys)
    counts = np.append(counts, 0)[corpus.vocabulary.index.find(space.vocabulary.keys)]
    return fit_reference_vectors(space, counts, np.sort(points[points >= 0]), *given)


def _trains_vectors(parameters: OrientationParameters) -> bool:
    return isinstance(parameters.vectors, str) and parameters.vectors in WINDOW_AND_EPOCHS


def train_vectors(
    parameters: OrientationParameters, corpus: Corpus, words: CommonWords
) -> WordVectors:
    text = word_sequence(corpus, words)
    window, epochs = WINDOW_AND_EPOCHS[parameters.vectors]
    window, epochs = parameters.window or window, parameters.epochs or epochs
    seed = seed_of(parameters.random_state) % 2**32  # gensim takes 32 bits.
    # gensim gives the same vectors for a seed only on one thread.
    workers = thread_count(parameters.n_jobs) if parameters.random_state is None else 1
    with progress("Training word vectors", epochs, parameters.verbose) as advance:
        if parameters.vectors == "glove":
            counts = cooccurrences(text, window, parameters.n_jobs)
            vectors = train_glove(
                counts, parameters.dimensions, epochs, seed, parameters.n_jobs, advance
            )
        else:
            vectors = train_skipgram(
                text, parameters.dimensions, window, epochs, seed, workers, advance
            )
    return WordVectors(words.vocabulary, vectors)


def _in_texts(parameters: OrientationParameters) -> str:
    return f"at least {parameters.min_count} times in the texts"


def _seeds_and_ratings(
    parameters: OrientationParameters, vocabulary: Vocabulary, word_ratings: Any, where: str
) -> tuple[np.ndarray, np.ndarray]:
    """Two (V,) arrays: each word's side as a seed, and its rating; NaN where it has none.

    `where` tells, in the message about a missing seed, where it was looked for.
    """
    nothing = np.full(len(vocabulary), np.nan)
    ratings = nothing if word_ratings is None else checked_ratings(word_ratings, vocabulary)
    positive, negative = seed_lists(parameters.positive_seeds, parameters.negative_seeds)
    by_references = parameters.method == "references"
    # Ratings stand in for the default seeds, which may be in the wrong language.
    use_positive, use_negative = (
        word_ratings is None or (tuple(seeds) != default and not by_references)
        for seeds, default in ((positive, POSITIVE_SEEDS), (negative, NEGATIVE_SEEDS))
    )
    positive = known_seeds(positive, vocabulary, "positive", where) if use_positive else []
    use_negative &= not by_references  # The paper names its sides by the positive seed alone.
    negative = known_seeds(negative, vocabulary, "negative", where) if use_negative else []
    high, low = (
        ratings_by_row(dict.fromkeys(side, 1.0), vocabulary) for side in (positive, negative)
    )
    seeds = np.nan_to_num(high) - np.nan_to_num(low)
    if (positive or negative) and not seeds.any():
        raise InputError(SAME_SEEDS)
    return np.where(seeds == 0, np.nan, seeds), ratings
