"""The classifiers as scikit-learn estimators."""

import copy
import os
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from spsa.core import model_file
from spsa.core.arguments import as_list
from spsa.core.classes import CLASSES, Scores, encode_labels, find_coding, two_class_scores
from spsa.sampling.diagnostics import Diagnostics
from spsa.sentiment.dask_columns import lazy_on_dask
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.scores import Explanation
from spsa.sentiment.settings import PAPER_MODEL, PAPER_SCHEDULE, Settings, SharedSettings
from spsa.sentiment.targets import score_towards
from spsa.sentiment.training import train
from spsa.text.estimator import TextClassifier


class _Classifier(SharedSettings, TextClassifier):
    def _settings(self) -> Settings:
        return Settings(**self.get_params(deep=False))

    def fit(self, X: Any = None, y: Any = None, *, reviews: Reviews | None = None) -> Self:
        """Learn from labelled sentences `X` and `y`, from rated `reviews`, or from both."""
        labels = [] if y is None else as_list(y, "labels")
        coding = find_coding(labels, self.classes)
        codes = None if y is None else encode_labels(labels, coding)
        return self._adopt(train(self._settings(), X, codes, reviews), coding)

    def _adopt(self, model: SentimentModel, coding: Any) -> Self:
        self.model_ = model
        self.classes_ = np.array(coding)
        self._vocabulary: dict[str, int] = {}
        return self

    def _fitted(self) -> SentimentModel:
        if "model_" not in vars(self):
            check_is_fitted(self, "model_")
        return self.model_

    def _score(self, X: Any) -> Scores:
        return self._fitted().score_texts(X, self.n_jobs)

    @lazy_on_dask
    def predict(self, X: Any) -> np.ndarray:
        """(n,) the likeliest class of each text, in the coding of the training labels."""
        return self._labels(self._score(X))

    def predict_towards(self, texts: Any, targets: Any) -> np.ndarray:
        """(n,) what each text says of its target: words of that text, in any form.

        A text is neutral towards a target that it does not name. With two classes, which leave no
        neutral, it then gets the label of the whole text.
        """
        return self._labels(score_towards(self._fitted(), texts, targets, self.n_jobs))

    def _labels(self, scores: Scores) -> np.ndarray:
        if len(self.classes_) == 2:
            return self.classes_[two_class_scores(scores).argmax(axis=1)]
        return self.classes_[scores.codes]

    @lazy_on_dask
    def predict_proba(self, X: Any) -> np.ndarray:
        """(n, 3) the probabilities of negative, neutral and positive; (n, 2) with two classes."""
        scores = self._score(X)
        return two_class_scores(scores) if len(self.classes_) == 2 else scores.probabilities

    @lazy_on_dask
    def has_evidence(self, X: Any) -> np.ndarray:
        """(n,) False for a text in which the model knows no word, as opposed to a neutral one."""
        return self._score(X).evidence

    def explain(self, text: str) -> Explanation:
        """The words and phrases of one text, with what each adds to the three scores."""
        return self._fitted().explain(text)

    def top_terms(self, n: int = 20) -> dict[str, list[tuple[str, float]]]:
        """The `n` most "negative" and most "positive" terms, with their log odds."""
        return self._fitted().top_terms(n)

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each term's column in `phi_`."""
        terms = self._fitted().terms
        if not self._vocabulary:
            names = terms.names()
            self._vocabulary = {name: column for column, name in enumerate(names)}
        return self._vocabulary

    @property
    def phi_(self) -> np.ndarray:
        """(3, V) the posterior mean of each class's distribution over terms."""
        return self._fitted().phi

    @property
    def phi_std_(self) -> np.ndarray:
        """(3, V) its posterior standard deviation."""
        return self._fitted().phi_std

    @property
    def theta_(self) -> np.ndarray:
        """(documents, 3) the posterior mean θ of the documents that the sampler saw."""
        theta = self._fitted().theta
        if theta is None:
            raise AttributeError("theta_ describes the training documents, and is not saved.")
        return theta

    @property
    def diagnostics_(self) -> Diagnostics | None:
        """R-hat and effective sample sizes; None with `sampler=False`."""
        return self._fitted().diagnostics

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file that `spsa.load` and the commands open."""
        stored = self._fitted().to_stored()
        stored.header["classes"] = self.classes_
        model_file.write(path, stored._replace(kind=self._kind()))

    def _kind(self) -> str:
        return "PSAClassifier" if isinstance(self, PSAClassifier) else "SPSAClassifier"

    @classmethod
    def _from_stored(cls, stored: model_file.Stored) -> Self:
        model = SentimentModel.from_stored(stored)
        estimator = cls(**{name: getattr(model.settings, name) for name in cls().get_params()})
        return estimator._adopt(model, stored.header.get("classes", CLASSES))


class SPSAClassifier(Settings, _Classifier):
    """Sentence sentiment learned from star ratings, with or without a few labelled sentences.

    The defaults are the most accurate; `SPSAClassifier.paper()` is S-PSA as published.

    Parameters
    ----------
    alpha, beta : float
        The Dirichlet priors of θ and φ.
    review_gamma, sentence_gamma : float
        Label noise, from 0 to under 10/3. `sentence_gamma` may hold one value per sentence, and
        counts only without the head; `Reviews(gamma=...)` gives one per review.
    n_trials : float
        How many pseudo-counts a rating or label is worth.
    n_chains, burn_in, n_sweeps, thin : int
        The sampler's schedule. With None it runs until R-hat is under 1.05.
    min_count : int
        Rarer terms are dropped.
    graded_stars : bool
        Give each star level its own mix of classes, in place of one class.
    anchor : float
        Pseudo-counts per token, where that is more than `n_trials`: holds long reviews to
        their ratings.
    negation, bigrams : bool
        Count negated words apart, and count pairs of words.
    sampler : bool
        False uses plain expected counts in place of the posterior.
    head : bool
        Score texts with the softmax head, in place of their expected θ.
    word_lists : bool, or word lists
        Whether to use the language packs' lists. Dicts of word scores, lexicon files and fitted
        `OrientationScorer`s, alone or in a list, add to those and override them.
    refine : bool
        Learn each star level's noise, and from it which words mark neutral sentences.
    language : str, optional
        The ISO 639-1 code of every text, or "unknown" for a language that has no pack. By default
        each text's language is detected.
    encoder : bool, a model's name on the Hugging Face hub, or a folder
        Ask a multilingual sentence encoder wherever the model is unsure: more accurate, and far
        slower. It needs the `encoder` extra, and True downloads 480 MB once.
    classes : sequence, optional
        The coding of the labels, where it could be (-1, 0, 1) or (0, 1, 2). Two classes, such as
        `["negative", "positive"]` or (0, 1), leave neutral out of the predictions.
    n_jobs : int, optional
        Threads; every core by default. The result does not depend on it.
    random_state : int, optional
    verbose : bool, optional
        Whether to show progress; by default on a terminal, for long fits.

    >>> reviews = Reviews(["Lovely staff, great pool.", "Dirty and rude."] * 20, [5, 1] * 20)
    >>> model = SPSAClassifier(random_state=0).fit(reviews=reviews)
    >>> model.predict(["The pool was lovely.", "The bed wasn't clean."]).tolist()
    ['positive', 'negative']
    """

    def __sklearn_clone__(self) -> Self:
        # The word lists are data. scikit-learn would unfit a fitted `OrientationScorer` among them.
        without_lists = copy.copy(self).set_params(word_lists=True)
        return TextClassifier.__sklearn_clone__(without_lists).set_params(
            word_lists=self.word_lists
        )

    @property
    def star_noise_(self) -> dict[float, list[float]]:
        """For each rating, the shares of negative, neutral and positive among its sentences."""
        return self._fitted().star_noise


@dataclass(eq=False, repr=False)
class PSAClassifier(_Classifier):
    """The paper's supervised model: each label, or rating, is one noiseless observation.

    The parameters are as in `SPSAClassifier`. `paper()` adds the published schedule.
    """

    beta: float = PAPER_MODEL["beta"]
    min_count: int = field(default=PAPER_MODEL["min_count"], kw_only=True)

    @classmethod
    def paper(cls, **overrides: Any) -> Self:
        return cls(**(PAPER_SCHEDULE | overrides))

    def _settings(self) -> Settings:
        one_trial = {"n_trials": 1, "review_gamma": 0.0, "sentence_gamma": 0.0}
        return Settings(**(PAPER_MODEL | one_trial | self.get_params(deep=False)))
