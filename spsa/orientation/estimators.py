"""scikit-learn estimators over the two kinds of orientation model."""

import math
import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spsa.core import model_file
from spsa.core.arguments import as_texts, check_whole
from spsa.core.errors import InputError
from spsa.orientation.fitting import fit_orientation
from spsa.orientation.model import OrientationModel
from spsa.orientation.parameters import (
    NEGATIVE_SEEDS,
    NOT_SAVED,
    PAPER,
    POSITIVE_SEEDS,
    OrientationParameters,
    check_parameters,
    check_tagger,
    seed_lists,
)
from spsa.orientation.phrases import Tagger
from spsa.orientation.pmi import PMIModel, fit_pmi
from spsa.text.corpus import Corpus, tokenize
from spsa.text.estimator import TextClassifier


class _OrientationEstimator(TextClassifier):
    """What both estimators share. Each supplies `fit` and `_score_texts`."""

    _model_type: Any
    model_: Any

    def score_words(self, words: Any) -> np.ndarray:
        """(n,) each word's orientation: positive above zero, NaN for an unknown word."""
        check_is_fitted(self)
        return self.model_.score_words(as_texts(words, "words"))

    def decision_function(self, X: Any) -> np.ndarray:
        """(n,) each text's mean orientation, which is zero for a text without evidence."""
        return np.nan_to_num(self._mean_scores(X))

    def predict(self, X: Any) -> np.ndarray:
        """(n,) "negative" where the mean is below zero, and "positive" otherwise."""
        negative = self.decision_function(X) < 0
        return self.classes_[np.where(negative, 0, 1)]

    def has_evidence(self, X: Any) -> np.ndarray:
        """(n,) whether anything in each text has a score."""
        return ~np.isnan(self._mean_scores(X))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `spsa.load` opens. A tagger or vectors in memory are left out."""
        check_is_fitted(self)
        parameters = {name: _storable(value) for name, value in self.get_params(False).items()}
        positive, negative = seed_lists(self.positive_seeds, self.negative_seeds)
        header = parameters | {"positive_seeds": positive, "negative_seeds": negative}
        kind = "PMIScorer" if isinstance(self, PMIScorer) else "OrientationScorer"
        model_file.write(path, model_file.Stored(kind, header, self.model_.to_arrays()))

    @classmethod
    def _from_stored(cls, stored: model_file.Stored) -> Self:
        seeds = {name: tuple(stored.header[name]) for name in ("positive_seeds", "negative_seeds")}
        return cls(**stored.header | seeds)._fitted(cls._model_type.from_arrays(stored.arrays))

    def _fitted(self, model: Any) -> Self:
        self.model_ = model
        self.classes_ = np.array(["negative", "positive"], dtype=object)
        return self

    def _corpus(self, X: Any, y: Any) -> Corpus:
        if isinstance(y, Mapping):
            raise InputError(
                "Ratings go by name: OrientationScorer().fit(texts, word_ratings=...)."
            )
        return tokenize(as_texts(X), self.n_jobs)

    def _mean_scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._score_texts(as_texts(X))

    def _score_texts(self, texts: list[str]) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.classifier_tags.multi_class = False
        return tags


def _storable(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.random.RandomState | np.random.Generator):
        return None  # Like the generator, this gives the next fit a fresh seed.
    return value if value is None or isinstance(value, str | Real | np.bool_) else NOT_SAVED


class OrientationScorer(_OrientationEstimator, OrientationParameters):
    """A sentiment lexicon for one domain, learned from text without ratings or labels.

    Parameters
    ----------
    positive_seeds, negative_seeds : words that name the two sides, in the texts' language.
    method : "bootstrap", or "references" for Kim and Shin's reference vectors.
    vectors : "skipgram", "glove", gensim's `KeyedVectors`, a mapping from words to vectors, or
        the path of a word2vec or GloVe file. "bootstrap" needs none.
    dimensions, window, epochs : of trained vectors. None means the paper's window and epochs:
        3 and 5 for skip-gram, 10 and 30 for GloVe.
    cutoff : for "references", how often a phrase must occur to give point words.
    tagger : for "references", a function from one sentence's tokens to Penn Treebank tags.
    min_count : rarer words get no score.
    negation : score a word differently after a negator.
    contrast : in a text's mean, weigh down what precedes "but" and what "although" concedes.
    n_jobs : threads; None means every core.
    random_state : a number or a NumPy generator. It makes trained vectors repeat, for which
        skip-gram runs on one thread.
    verbose : whether to show the training's progress; None shows it on a terminal.

    Attributes
    ----------
    lexicon_ : dict from word to score, which `SPSAClassifier(word_lists=[...])` accepts.
    counts_ : dict from word to its occurrences in the fitted texts.
    point_words_ : the K words that stand for the two sides: the paper's point words, or the
        default method's strongest words.
    point_map_ : (K, 2) their first two principal coordinates.

    Examples
    --------
    >>> texts = ["Excellent stay, clean room.", "Poor stay, dirty room."] * 50
    >>> OrientationScorer().fit(texts).predict(["So dirty.", "It was clean."]).tolist()
    ['negative', 'positive']
    """

    _model_type = OrientationModel

    @classmethod
    def paper(cls, **overrides: Any) -> Self:
        """Kim and Shin's method as published, with any parameter overridden."""
        return cls(**PAPER | overrides)

    def fit(
        self, X: Any, y: Any = None, *, word_ratings: Any = None, point_texts: Any = None
    ) -> Self:
        """Learn from the texts `X`; `y` is ignored.

        `word_ratings` maps words to known scores, where zero is neutral. `point_texts` are the
        texts whose phrases give the paper's point words, if not `X` itself.
        """
        check_parameters(self)
        point_texts = None if point_texts is None else as_texts(point_texts, "point_texts")
        return self._fitted(fit_orientation(self, self._corpus(X, y), word_ratings, point_texts))

    def _fitted(self, model: OrientationModel) -> Self:
        words = model.vocabulary.words
        self.lexicon_ = dict(zip(words, model.scores[:, 0].tolist(), strict=True))
        self.counts_ = dict(zip(words, model.counts.tolist(), strict=True))
        self.point_words_ = [words[row] for row in model.point_rows]
        self.point_map_ = model.point_map
        return super()._fitted(model)

    def _score_texts(self, texts: list[str]) -> np.ndarray:
        return self.model_.score_texts(
            texts, negation=self.negation, contrast=self.contrast, n_jobs=self.n_jobs
        )


@dataclass(eq=False, repr=False)
class PMIScorer(_OrientationEstimator):
    """Turney's PMI-IR: a phrase leans towards the seed that it is more often found near.

    A text's score is the mean over its two-word phrases that match Turney's tag patterns.
    `score_words` takes single words and two-word phrases.

    Parameters
    ----------
    positive_seeds, negative_seeds : words that name the two sides, in the texts' language.
    near : the greatest distance from a seed, in words and within one text.
    min_hits : a phrase that is near each side's seeds in fewer texts gets no score.
    smoothing : stands in for zero hits.
    tagger : a function from one sentence's tokens to Penn Treebank tags.
    n_jobs : threads; None means every core.

    Attributes
    ----------
    lexicon_ : dict from single word to score, in bits.
    """

    _model_type = PMIModel

    positive_seeds: Any = POSITIVE_SEEDS
    negative_seeds: Any = NEGATIVE_SEEDS
    _: KW_ONLY
    near: int = 10
    min_hits: int = 4
    smoothing: float = 0.01
    tagger: Tagger | None = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Count hits in the texts `X`; `y` is ignored."""
        seeds = seed_lists(self.positive_seeds, self.negative_seeds)
        check_whole("near", self.near)
        check_whole("min_hits", self.min_hits)
        check_tagger(self.tagger)
        if not (isinstance(self.smoothing, Real) and 0 < self.smoothing < math.inf):
            raise InputError(f"smoothing must be a number above zero, not {self.smoothing!r}.")
        corpus = self._corpus(X, y)
        return self._fitted(fit_pmi(corpus, seeds, self.near, self.min_hits, self.smoothing))

    def _fitted(self, model: PMIModel) -> Self:
        self.lexicon_ = model.word_scores()
        return super()._fitted(model)

    def _score_texts(self, texts: list[str]) -> np.ndarray:
        check_tagger(self.tagger)
        return self.model_.score_texts(tokenize(texts, self.n_jobs), self.tagger)
