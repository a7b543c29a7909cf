"""What a model answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spsa.core.classes import CLASSES, Scores


class Span(NamedTuple):
    """A word or phrase, `text[start:end]`, and what it adds to each class's score."""

    start: int
    end: int
    text: str
    scores: tuple[float, float, float]


@dataclass(frozen=True)
class Explanation:
    """Why a text got its label: `bias`, `encoder` and the spans' scores add up to `scores`.

    With the default model `scores` are logits, whose softmax is `probabilities`; with the paper's
    they are the probabilities themselves. A phrase's span overlaps those of its words.
    """

    text: str
    spans: list[Span]
    bias: np.ndarray
    scores: np.ndarray
    probabilities: np.ndarray
    label: str
    has_evidence: bool
    encoder: np.ndarray = field(default_factory=lambda: np.zeros(3))  # zeros if it was not asked

    def __str__(self) -> str:
        rows = [(span.text, span.scores) for span in self.spans] + [("(bias)", tuple(self.bias))]
        rows += [("(encoder)", tuple(self.encoder))] * bool(self.encoder.any())
        width = max(len(name) for name, _ in rows)
        lines = [f"{self.label:{width}}" + "".join(f"{name:>10}" for name in CLASSES)]
        lines += [f"{name:{width}}" + "".join(f"{s:+10.2f}" for s in three) for name, three in rows]
        return "\n".join(lines)


class Parts(NamedTuple):
    """A read-out's scores for some texts, and the runs of tokens that they come from."""

    scores: np.ndarray  # (texts, 3)
    last_tokens: np.ndarray  # (runs,)
    lengths: np.ndarray  # (runs,)
    contributions: np.ndarray  # (runs, 3)


def joined_scores(blocks: Sequence[Scores]) -> Scores:
    return (
        blocks[0] if len(blocks) == 1 else Scores(*map(np.concatenate, zip(*blocks, strict=True)))
    )
