"""The default model together with the encoder, which is asked wherever the default is unsure."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import regex
from scipy.special import softmax

from spsa.core import model_file
from spsa.core.arguments import as_texts
from spsa.core.classes import CLASSES, Scores, class_codes
from spsa.encoder.adapted import Encoder
from spsa.encoder.blend import Blend
from spsa.encoder.pupil import Pupil
from spsa.encoder.source import Source
from spsa.encoder.wording import wording
from spsa.sentiment.fine_tuning import class_weights, fit_softmax
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.scores import Explanation
from spsa.text.scorer import Passages

# Precisions of the Gaussian prior on what labels change: the weights of features, and the bias.
_FEATURE_PRECISION, _BIAS_PRECISION = 20.0, 6.0
# The encoder reads only part of a text with more characters, while the default model reads it all.
_LONGEST = 500
# Limits for a close call: one that takes in every margin, and one that takes in only zero.
_ANY_MARGIN, _NO_MARGIN = 1e6, 1e-9
_LETTER = regex.compile(r"\p{L}")


@dataclass(eq=False, kw_only=True)
class BlendedModel(SentimentModel):
    """What it inherits is the default model, which stars, columns and labels teach as ever."""

    encoder: Encoder
    blend: Blend = field(default_factory=Blend)
    change: np.ndarray | None = None  # what labels have added to the encoder's head
    pupil: Pupil | None = None  # if there is one, it answers in the encoder's place
    close_call: float = _ANY_MARGIN  # except where its margin (see `guesses`) is under this

    @classmethod
    def of(cls, model: SentimentModel, encoder: Encoder, **more: Any) -> "BlendedModel":
        return cls(**_default_fields(model), encoder=encoder, **more)

    @cached_property
    def fast(self) -> SentimentModel:
        return SentimentModel(**_default_fields(self))

    def score_texts(self, texts: Any, n_jobs: int | None = None) -> Scores:
        texts = as_texts(texts)
        return self._blended(self.fast.score_texts(texts, n_jobs), Passages(texts), n_jobs)

    def score_passages(self, passages: Passages, n_jobs: int | None = None) -> Scores:
        return self._blended(self.fast.score_passages(passages, n_jobs), passages, n_jobs)

    def _blended(self, first: Scores, passages: Passages, n_jobs: int | None) -> Scores:
        rows, second = self._second_opinions(first, passages, n_jobs)
        probabilities, evidence = first.probabilities.copy(), first.evidence.copy()
        logits = self.blend.fast_part(logits_of(first)[rows]) + second
        probabilities[rows] = softmax(logits, axis=1)
        evidence[rows] = True
        return Scores(probabilities, evidence)

    def _second_opinions(
        self, first: Scores, passages: Passages, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The passages on which the encoder has a say, and what it adds to their logits."""
        rows = self.unsure(first, passages)
        second, margins = self.guesses(first, passages, rows, n_jobs)
        limit = min(self.close_call, _NO_MARGIN) if passages.are_clauses else self.close_call
        asked = np.flatnonzero(margins < limit)
        logits = self.answers(self.taught_head, passages, rows[asked], n_jobs)
        second[asked] = self.blend.encoder_part(logits, ~first.evidence[rows[asked]])
        answered = ~np.isnan(second[:, 0])
        return rows[answered], second[answered]

    def unsure(self, first: Scores, passages: Passages) -> np.ndarray:
        """The passages on which the default model needs a second opinion."""
        is_short = np.diff(passages.spans, axis=1)[:, 0] <= _LONGEST
        is_doubted = first.probabilities.max(axis=1) < self.blend.sure
        return np.flatnonzero(~first.evidence | (is_short & is_doubted))

    def guesses(
        self, first: Scores, passages: Passages, rows: np.ndarray, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """What the pupil adds to these passages' logits, and their margins; else NaN and zero.

        A margin is the lead of the best class over the next, times the tokens that the encoder
        would have to read. So it is least where reading gains the most for its time.
        """
        if not self.pupil:
            return np.full((len(rows), 3), np.nan), np.zeros(len(rows))
        logits = self._pupil_features(self.pupil, passages, rows, n_jobs) @ self.pupil.head
        second = self.blend.encoder_part(logits, ~first.evidence[rows])
        ranked = np.sort(self.blend.fast_part(logits_of(first)[rows]) + second, axis=1)
        n_tokens = np.diff(passages.corpus(n_jobs).document_token_offsets)[rows] + 2  # both ends
        return second, np.nan_to_num(ranked[:, 2] - ranked[:, 1]) * n_tokens

    def _pupil_features(
        self, pupil: Pupil, passages: Passages, rows: np.ndarray, n_jobs: int | None
    ) -> np.ndarray:
        fast = logits_of(self.unlabelled.score_passages(passages, n_jobs))
        return pupil.features(passages.corpus(n_jobs), rows, fast)

    @property
    def taught_head(self) -> np.ndarray:
        """The encoder's head, with what labels have added."""
        return self.encoder.head + (0 if self.change is None else self.change)

    def answers(
        self, head: np.ndarray, passages: Passages, rows: np.ndarray, n_jobs: int | None
    ) -> np.ndarray:
        """The encoder's vectors for these passages, put through a head. NaN where it has none."""
        answers = np.full((len(rows), head.shape[1]), np.nan)
        wordings = dict(worded(passages, rows))
        if wordings:
            places = {one: place for place, one in enumerate(dict.fromkeys(wordings.values()))}
            pieces = self.encoder.vectors(list(places), n_jobs, self.settings.verbose)
            distinct = np.vstack([vectors @ head[:-1] + head[-1] for vectors in pieces])
            has_letters = np.isin(rows, list(wordings))
            answers[has_letters] = distinct[[places[one] for one in wordings.values()]]
        return answers

    @cached_property
    def unlabelled(self) -> SentimentModel:
        """The default model without any labels. A pupil builds on it, so labels can change."""
        return self.fast.with_labels([], [])

    def with_labels(self, sentences: Any, labels: Any) -> "BlendedModel":
        """The default model, the encoder and any pupil each learn from the labels on their own."""
        texts = as_texts(sentences, "sentences")
        fast, codes = self.fast.with_labels(texts, labels), class_codes(labels, len(texts))
        head, pupil = self.encoder.head, self.pupil
        examples = Passages(texts), np.arange(len(texts)), fast.settings.n_jobs
        change = _change_of(head, self.answers(np.eye(len(head)), *examples), codes)
        if pupil:
            unchanged, features = np.eye(*pupil.head.shape), self._pupil_features(pupil, *examples)
            pupil = replace(pupil, head=unchanged + _change_of(unchanged, features, codes))
        blend = Blend.for_labels(len(texts))
        return replace(self, **_default_fields(fast), blend=blend, change=change, pupil=pupil)

    def explain(self, text: str) -> Explanation:
        alone = self.fast.explain(text)
        first = Scores(alone.probabilities[None], np.array([alone.has_evidence]))
        rows, second = self._second_opinions(first, Passages([alone.text]), 1)
        if not len(rows):
            return alone

        def weighed(scores: Any) -> np.ndarray:
            return self.blend.fast_part(np.array(scores)) * alone.has_evidence

        spans = [span._replace(scores=tuple(weighed(span.scores).tolist())) for span in alone.spans]
        scores = weighed(alone.scores) + second[0]
        label, bias = CLASSES[scores.argmax()], weighed(alone.bias)
        return Explanation(alone.text, spans, bias, scores, softmax(scores), label, True, second[0])

    def to_stored(self) -> model_file.Stored:
        stored = self.fast.to_stored()
        stored.header["encoder"] = self.encoder.source._asdict() | {
            "blend": self.blend._asdict(),
            "close_call": self.close_call,
        }
        parts = {
            "adapter": self.encoder.adapter,
            "pupil": self.pupil.to_arrays() if self.pupil else {},
            "encoder": {} if self.change is None else {"change": self.change},
        }
        for part, arrays in parts.items():
            stored.arrays.update({f"{part}.{name}": array for name, array in arrays.items()})
        return stored

    @classmethod
    def around(cls, fast: SentimentModel, stored: model_file.Stored) -> "BlendedModel":
        """The model in a file, whose default model has been read already."""
        named = stored.header["encoder"]
        adapter, pupil = (
            {n.removeprefix(part): a for n, a in stored.arrays.items() if n.startswith(part)}
            for part in ("adapter.", "pupil.")
        )
        encoder = Encoder(Source(*(named[key] for key in Source._fields)), adapter)
        encoder.check()  # What is missing is said now, before any output is begun.
        return cls.of(
            fast,
            encoder,
            pupil=Pupil(**pupil) if pupil else None,
            close_call=named["close_call"],
            blend=Blend(**named["blend"]),
            change=stored.arrays.get("encoder.change"),
        )


def worded(passages: Passages, rows: np.ndarray) -> Iterator[tuple[int, str]]:
    """Those of these rows that hold a letter, each with its wording."""
    for row in rows.tolist():
        if _LETTER.search(text := wording(passages[row])):
            yield row, text


def _change_of(head: np.ndarray, features: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """What labels add to a head. The last feature is a one, and a row with NaN is left out."""
    read = ~np.isnan(features[:, 0])
    if not read.any():
        return np.zeros_like(head)
    features, codes = features[read], codes[read]
    precisions = np.append(np.full(len(head) - 1, _FEATURE_PRECISION), _BIAS_PRECISION)
    weights, before = class_weights(codes), features @ head
    return fit_softmax(features, codes, weights, precisions, before, np.empty((0, 3)))


def logits_of(scores: Scores) -> np.ndarray:
    """Centred log probabilities; zeros where there is no evidence."""
    logs = np.log(scores.probabilities.astype(float).clip(min=1e-12))
    return (logs - logs.mean(axis=1, keepdims=True)) * scores.evidence[:, None]


def _default_fields(model: SentimentModel) -> dict[str, Any]:
    return {one.name: getattr(model, one.name) for one in fields(SentimentModel)}
