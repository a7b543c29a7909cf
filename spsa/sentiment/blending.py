"""The default model together with the encoder, which is asked wherever the default is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex
from scipy.special import softmax

from spsa.core import model_file
from spsa.core.arguments import as_texts
from spsa.core.classes import CLASSES, NEUTRAL, Scores, class_codes
from spsa.encoder.adapted import Encoder
from spsa.encoder.pupil import Pupil
from spsa.encoder.source import Source
from spsa.encoder.wording import wording
from spsa.sentiment.fine_tuning import class_weights, fit_softmax
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.scores import Explanation
from spsa.text.scorer import Passages

# Precisions of the Gaussian prior on what labels change: the weights of features, and the bias.
_FEATURE_PRECISION, _BIAS_PRECISION = 25.0, 3.0
# The encoder reads only part of a text with more characters, while the default model reads it all.
_LONGEST = 500
_LETTER = regex.compile(r"\p{L}")


class Blend(NamedTuple):
    """When the encoder is asked, and how the two answers are added up. Model files keep theirs."""

    sure: float = 0.6  # from this probability on, the default model answers alone
    fast: float = 0.7  # the weight of the default model's logits
    encoder: float = 0.5  # the weight of the encoder's
    neutral: float = -0.4  # added to the neutral logit, which the encoder overrates in new domains


@dataclass(eq=False, kw_only=True)
class BlendedModel(SentimentModel):
    """What it inherits is the default model, which stars, columns and labels teach as ever."""

    encoder: Encoder
    pupil: Pupil | None = None  # if there is one, it answers in the encoder's place
    blend: Blend = field(default_factory=Blend)
    change: np.ndarray | None = None  # what labels have added to the encoder's or pupil's head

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
        probabilities[rows] = softmax(self.blend.fast * logits_of(first)[rows] + second, axis=1)
        evidence[rows] = True
        return Scores(probabilities, evidence)

    def _second_opinions(
        self, first: Scores, passages: Passages, n_jobs: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The passages on which the encoder has a say, and what it adds to their logits."""
        rows, wordings = self.doubts(first, passages)
        head = self._head if self.change is None else self._head + self.change
        logits = self.answers(head, passages, rows, wordings, n_jobs) * self.blend.encoder
        logits[:, NEUTRAL] += self.blend.neutral
        logits[~first.evidence[rows]] /= self.blend.encoder  # Alone, it speaks with full weight.
        answered = ~np.isnan(logits[:, 0])
        return rows[answered], logits[answered]

    def doubts(self, first: Scores, passages: Passages) -> tuple[np.ndarray, list[str]]:
        """The passages with words of which the default model is unsure, and their wordings."""
        is_short = np.diff(passages.spans, axis=1)[:, 0] <= _LONGEST
        unsure = ~first.evidence | (is_short & (first.probabilities.max(axis=1) < self.blend.sure))
        found = {row: wording(passages[row]) for row in np.flatnonzero(unsure).tolist()}
        rows = [row for row, text in found.items() if _LETTER.search(text)]
        return np.array(rows, np.int64), [found[row] for row in rows]

    @property
    def _head(self) -> np.ndarray:
        """From features to logits. The encoder's features are its vectors, a pupil's its logits."""
        return np.eye(4, 3) if self.pupil else self.encoder.head

    def answers(
        self,
        head: np.ndarray,
        passages: Passages,
        rows: np.ndarray,
        wordings: Sequence[str],
        n_jobs: int | None,
    ) -> np.ndarray:
        """These passages' features, put through a head. NaN where one cannot be read."""
        if not len(rows):
            return np.empty((0, head.shape[1]))
        if self.pupil:
            fast = logits_of(self.unlabelled.score_passages(passages, n_jobs))[rows]
            features = self.pupil.logits(wordings, passages.corpus(n_jobs), rows, fast)
            return features @ head[:-1] + head[-1]
        places = {one: place for place, one in enumerate(dict.fromkeys(wordings))}
        pieces = self.encoder.vectors(list(places), n_jobs, self.settings.verbose)
        answers = np.vstack([vectors @ head[:-1] + head[-1] for vectors in pieces])
        return answers[[places[one] for one in wordings]]

    @cached_property
    def unlabelled(self) -> SentimentModel:
        """The default model without any labels. A pupil builds on it, so labels can change."""
        return self.fast.with_labels([], [])

    def with_labels(self, sentences: Any, labels: Any) -> "BlendedModel":
        """Each of the two models learns from the labels on its own."""
        texts = as_texts(sentences, "sentences")
        fast, codes = self.fast.with_labels(texts, labels), class_codes(labels, len(texts))
        n_features, wordings = len(self._head), list(map(wording, texts))
        design = self.answers(
            np.eye(n_features),
            Passages(texts),
            np.arange(len(texts)),
            wordings,
            fast.settings.n_jobs,
        )
        read, change = ~np.isnan(design[:, 0]), None
        if read.any():
            design, codes = design[read], codes[read]
            precisions = np.append(np.full(n_features - 1, _FEATURE_PRECISION), _BIAS_PRECISION)
            weights, before = class_weights(codes), design @ self._head
            change = fit_softmax(design, codes, weights, precisions, before, np.empty((0, 3)))
        return replace(self, **_default_fields(fast), change=change)

    def explain(self, text: str) -> Explanation:
        alone = self.fast.explain(text)
        first = Scores(alone.probabilities[None], np.array([alone.has_evidence]))
        rows, second = self._second_opinions(first, Passages([alone.text]), 1)
        if not len(rows):
            return alone
        weight = self.blend.fast * alone.has_evidence
        spans = [
            span._replace(scores=tuple(weight * score for score in span.scores))  # type: ignore[arg-type]
            for span in alone.spans
        ]
        scores = weight * alone.scores + second[0]
        label, bias = CLASSES[scores.argmax()], weight * alone.bias
        return Explanation(alone.text, spans, bias, scores, softmax(scores), label, True, second[0])

    def to_stored(self) -> model_file.Stored:
        stored = self.fast.to_stored()
        stored.header["encoder"] = self.encoder.source._asdict() | {"blend": self.blend._asdict()}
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
            blend=Blend(**named["blend"]),
            change=stored.arrays.get("encoder.change"),
        )


def logits_of(scores: Scores) -> np.ndarray:
    """Centred log probabilities; zeros where there is no evidence."""
    logs = np.log(scores.probabilities.astype(float).clip(min=1e-12))
    return (logs - logs.mean(axis=1, keepdims=True)) * scores.evidence[:, None]


def _default_fields(model: SentimentModel) -> dict[str, Any]:
    return {one.name: getattr(model, one.name) for one in fields(SentimentModel)}
