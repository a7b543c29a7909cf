"""The three classes, and the codings of them that the estimators accept."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from spsa.core.arguments import as_list, is_missing
from spsa.core.errors import InputError

CLASSES = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = range(3)
_CODINGS: tuple[tuple[Any, ...], ...] = (CLASSES, (-1, 0, 1), (0, 1, 2))
_TWO_CLASS_CODINGS = (CLASSES[::2], (-1, 1), (0, 1), (0, 2))
_ACCEPTED = '"negative"/"neutral"/"positive", -1/0/1 or 0/1/2'


class Scores(NamedTuple):
    probabilities: np.ndarray  # (n, 3) negative, neutral, positive
    evidence: np.ndarray  # (n,) False where the model knows no word of the text

    @property
    def codes(self) -> np.ndarray:
        """The likeliest class of each text; neutral where there is no evidence."""
        return np.where(self.evidence, self.probabilities.argmax(axis=1), NEUTRAL)


def two_class_scores(scores: Scores) -> np.ndarray:
    """(n, 2) the probabilities of negative and positive, given that a text is one of the two."""
    polar = scores.probabilities[:, [NEGATIVE, POSITIVE]]
    return polar / polar.sum(axis=1, keepdims=True)


def find_coding(labels: list[Any], classes: Sequence[Any] | None = None) -> tuple[Any, ...]:
    """The one of the accepted codings that the labels are in. `classes` settles a doubt."""
    codings = _CODINGS if classes is None else [_stated_coding(classes)]
    if len(codings[0]) == 2:
        codings = [*codings, (0, 1)]  # `cross_val_predict` recodes the labels so before fitting.
    for row, label in enumerate(labels):
        scalar = isinstance(label, str | int | float | np.generic) and not is_missing(label)
        fitting = [coding for coding in codings if scalar and label in coding]
        if not fitting:
            raise InputError(_bad_label(labels, row, classes))
        codings = fitting
    if labels and classes is None and len(codings) > 1:
        raise InputError(
            "The labels hold only 0 and 1, which is ambiguous: neutral and positive in -1/0/1, or"
            " negative and neutral in 0/1/2. Pass classes=(-1, 0, 1) or classes=(0, 1, 2), or use"
            ' the names "negative", "neutral" and "positive". If they mean negative and positive,'
            " pass classes=(0, 1)."
        )
    return codings[0]


def encode_labels(labels: Any, classes: Sequence[Any] | None = None) -> np.ndarray:
    """Labels in any accepted coding as 0, 1 and 2."""
    labels = as_list(labels, "labels")
    coding = find_coding(labels, classes)
    codes = (NEGATIVE, POSITIVE) if len(coding) == 2 else range(3)
    return np.array([codes[coding.index(label)] for label in labels], np.int8)


def class_codes(labels: Any, n_sentences: int) -> np.ndarray:
    """Labels for the plain model, which takes names, or codes from 0 to 2, one per sentence."""
    labels = as_list(labels, "labels")
    check_one_label_each(n_sentences, len(labels))
    return encode_labels(labels, None if labels and isinstance(labels[0], str) else (0, 1, 2))


def check_one_label_each(n_sentences: int, n_labels: int) -> None:
    if n_labels != n_sentences:
        raise InputError(f"There are {n_sentences:,} sentences but {n_labels:,} labels.")


def _stated_coding(classes: Sequence[Any]) -> tuple[Any, ...]:
    stated = tuple(as_list(classes, "classes"))
    codings = _CODINGS + _TWO_CLASS_CODINGS
    if stated not in codings:
        raise InputError(
            f"classes must be {_ACCEPTED}, in that order, or only a negative and a positive class,"
            f" not {classes!r}."
        )
    return codings[codings.index(stated)]


def _bad_label(labels: list[Any], row: int, classes: Sequence[Any] | None) -> str:
    found = f"The label in row {row} is {labels[row]!r:.40}"
    numeric = all(isinstance(label, int | float | np.number) for label in labels)
    if numeric and any(label > 2 for label in labels):
        return (
            f"{found}, but labels are {_ACCEPTED}. If these are star ratings, pass them as"
            " fit(reviews=Reviews(texts, stars))."
        )
    wanted = f"{_ACCEPTED}, one coding throughout" if classes is None else f"{tuple(classes)}"
    return f"{found}, but labels must be {wanted}."
