"""The S-PSA paper's baselines, and VADER, as scikit-learn estimators.

All take `fit(X, y, reviews=None)` and the labels that `SPSAClassifier` takes, so one loop can
compare them. `classes` settles labels that hold only 0 and 1. A `word_list` is a dict of word
scores, of which only the signs count; words are matched one token at a time.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from spsa.core.arguments import as_list, as_texts
from spsa.core.classes import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    check_one_label_each,
    encode_labels,
    find_coding,
)
from spsa.core.errors import InputError
from spsa.sentiment.reviews import Reviews
from spsa.text.corpus import tokenize
from spsa.text.estimator import TextClassifier
from spsa.text.grammar import negated_tokens

WordList = Mapping[str, float]


class _Baseline(TextClassifier):
    """Turns labels into the codes 0, 1 and 2 that subclasses work in, and back."""

    classes: Any

    def fit(self, X: Any = None, y: Any = None, reviews: Reviews | None = None) -> Self:
        texts = [] if X is None else as_texts(X, "X")
        labels = [] if y is None else as_list(y, "y")
        if y is not None:
            check_one_label_each(len(texts), len(labels))
        if reviews is not None and not isinstance(reviews, Reviews):
            raise InputError("reviews must be a Reviews, as in reviews=Reviews(texts, stars).")
        coding = find_coding(labels, self.classes)
        self._learn(texts, encode_labels(labels, coding), reviews or Reviews([]))
        self.classes_ = np.array(coding)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        texts = as_texts(X, "X")
        return self.classes_[self._codes(texts)] if texts else self.classes_[:0]

    def _learn(self, texts: list[str], codes: np.ndarray, reviews: Reviews) -> None:
        pass

    def _codes(self, texts: list[str]) -> np.ndarray:
        raise NotImplementedError


class VaderClassifier(_Baseline):
    """VADER (Hutto & Gilbert 2014), neutral where its compound score is within `cut` of zero.

    >>> VaderClassifier().fit().predict(["Lovely staff.", "We came by train."]).tolist()
    ['positive', 'neutral']
    """

    def __init__(self, cut: float = 0.05, *, classes: Any = None) -> None:
        self.cut = cut
        self.classes = classes

    def _codes(self, texts: list[str]) -> np.ndarray:
        scores = np.array([_vader().polarity_scores(text)["compound"] for text in texts])
        return NEUTRAL + (scores >= self.cut) - (scores <= -self.cut)


class LexiconClassifier(_Baseline):
    """Hu & Liu (2004): the polarity that more words have, a negator flipping those just after it.

    >>> LexiconClassifier({"clean": 1}).fit().predict(["It wasn't clean."]).tolist()
    ['negative']
    """

    def __init__(self, word_list: WordList, *, classes: Any = None) -> None:
        self.word_list = word_list
        self.classes = classes

    def _learn(self, texts: list[str], codes: np.ndarray, reviews: Reviews) -> None:
        _check_word_list(self.word_list)

    def _codes(self, texts: list[str]) -> np.ndarray:
        return NEUTRAL + np.sign(_polarity(texts, self.word_list)).astype(int)


class SVMClassifier(_Baseline):
    """A linear SVM on TF-IDF weights. Rated reviews join the sentences, labelled by their stars."""

    def __init__(
        self,
        *,
        ngram_range: tuple[int, int] = (1, 1),
        C: float = 1.0,
        class_weight: str | None = None,
        classes: Any = None,
    ) -> None:
        self.ngram_range = ngram_range
        self.C = C
        self.class_weight = class_weight
        self.classes = classes

    def _learn(self, texts: list[str], codes: np.ndarray, reviews: Reviews) -> None:
        self.pipeline_ = _fit_svm(
            [*texts, *reviews.texts],
            np.concatenate([codes, reviews.rating_classes()]),
            self.ngram_range,
            C=self.C,
            class_weight=self.class_weight,
        )

    def _codes(self, texts: list[str]) -> np.ndarray:
        return self.pipeline_.predict(texts)


class LexiconSVMClassifier(_Baseline):
    """Tan et al. (2008): an SVM taught by the `share` of texts that a word list is surest of.

    It reads neither labels nor stars, and never answers neutral.
    """

    def __init__(self, word_list: WordList, *, share: float = 0.4, classes: Any = None) -> None:
        self.word_list = word_list
        self.share = share
        self.classes = classes

    def _learn(self, texts: list[str], codes: np.ndarray, reviews: Reviews) -> None:
        texts = [*texts, *reviews.texts]
        self.pipeline_ = _fit_svm(texts, _surest(texts, self.word_list, self.share))

    def _codes(self, texts: list[str]) -> np.ndarray:
        return self.pipeline_.predict(texts)


class SLexiconSVMClassifier(LexiconSVMClassifier):
    """An SVM on the labelled sentences and the `share` of reviews that a word list is surest of."""

    def __init__(self, word_list: WordList, *, share: float = 0.2, classes: Any = None) -> None:
        super().__init__(word_list, share=share, classes=classes)

    def _learn(self, texts: list[str], codes: np.ndarray, reviews: Reviews) -> None:
        guesses = _surest(list(reviews.texts), self.word_list, self.share)
        self.pipeline_ = _fit_svm([*texts, *reviews.texts], np.concatenate([codes, guesses]))


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def _check_word_list(word_list: Any) -> None:
    if not isinstance(word_list, Mapping) or not word_list:
        raise InputError('word_list must be a dict of scores, such as {"good": 1, "bad": -1}.')


def _polarity(texts: list[str], word_list: WordList) -> np.ndarray:
    """Positive less negative words, per token of each text."""
    corpus, entries = tokenize(texts), tokenize(list(word_list))
    offsets = entries.document_token_offsets
    single = np.diff(offsets) == 1
    # The last place stands for every word that is not listed.
    signs = np.zeros(len(entries.vocabulary) + 1)
    signs[entries.tokens[offsets[:-1][single]]] = np.sign(list(word_list.values()))[single]
    votes = signs[entries.vocabulary.index.find(corpus.vocabulary.keys)][corpus.tokens]
    votes[negated_tokens(corpus)] *= -1
    ends = corpus.document_token_offsets
    totals = np.diff(np.concatenate([[0], votes.cumsum()])[ends])
    return totals / np.maximum(np.diff(ends), 1)


def _surest(texts: list[str], word_list: WordList, share: float) -> np.ndarray:
    """Codes for the most negative and the most positive texts, half the share each; else -1."""
    _check_word_list(word_list)
    if not 0 < share <= 1:
        raise InputError(f"share must be above 0 and at most 1, not {share!r}.")
    polarity = _polarity(texts, word_list)
    codes = np.full(len(texts), -1)
    for code, strength in ((NEGATIVE, -polarity), (POSITIVE, polarity)):
        rows = np.argsort(-strength, kind="stable")[: int(np.ceil(share * len(texts) / 2))]
        codes[rows[strength[rows] > 0]] = code
    return codes


def _fit_svm(
    texts: list[str], codes: np.ndarray, ngram_range: tuple[int, int] = (1, 1), **options: Any
) -> Any:
    """Learn from the texts whose code is not -1."""
    if len(texts) != len(codes):
        raise InputError("This baseline needs the sentences' labels, y.")
    texts, codes = [texts[row] for row in np.flatnonzero(codes >= 0)], codes[codes >= 0]
    if not texts:
        raise InputError("There is nothing to learn from: no label, rating or listed word.")
    vectorizer = TfidfVectorizer(ngram_range=ngram_range)
    if len(set(codes)) == 1 or not any(map(vectorizer.build_analyzer(), texts)):
        return DummyClassifier().fit(texts, codes)
    return make_pipeline(vectorizer, LinearSVC(random_state=0, **options)).fit(texts, codes)
