"""Refit the default model's built-in heads, on development sentences only."""

import json
import warnings
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import data as sets
from spsa.core.classes import encode_labels
from spsa.core.errors import FitWarning
from spsa.sentiment import built_in_heads
from spsa.sentiment.built_in_heads import KINDS, LEARNED_FEATURES, assemble_heads, built_in_weights
from spsa.sentiment.fine_tuning import CUE_PRECISION_FACTOR, class_weights, fit_softmax
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.sentiment.word_cache import Block
from spsa_kernels.sentiment import layout

# Each development set: the reviews that it pairs with, which name its domain, and its first row.
DEVELOPMENT = {
    "hotel_dev": ("hotel", 0),
    "restaurant": ("yelp", 3000),
    "dynasent": ("yelp", 3000),
    "sst": ("movie", 3000),
    "product": ("product", 3000),
    "dynasent_r2": ("yelp", 0),
    "cebab": ("yelp", 9000),
    "course": ("course", 0),
}
_MOST_WEIGHT_PER_SET = 1500
_PRECISION = 10.0
_BOTH_ALONE = 1 / built_in_heads.MOST_FROM_RATINGS  # the trust that leaves no "lists" in the blend
_NO_WEIGHTS = dict.fromkeys(KINDS, np.zeros((layout.N_FEATURES, 3)))


class Examples(NamedTuple):
    domain: str
    features: dict[str, np.ndarray]  # by kind of head
    codes: np.ndarray


def development_sentences(data: Path, name: str) -> tuple[list[str], np.ndarray]:
    texts, labels = sets.sentences(data, name)
    start = DEVELOPMENT[name][1]
    return list(texts[start:]), encode_labels(labels[start:])


def with_weights(
    model: SentimentModel, weights: dict[str, np.ndarray], trust: float | None = None
) -> SentimentModel:
    """A model that has seen no labels, with other built-in heads."""
    head = model.readout
    trusts = head.trusts if trust is None else np.full(len(head.trusts), trust)
    covered = [*map(head.reader.lists.covers, head.reader.codes), True]
    # What calibration added to the installed heads is kept.
    shifts = head.weights - assemble_heads(built_in_weights(), head.trusts, covered)
    assembled = assemble_heads(weights, trusts, covered) + shifts
    return replace(model, readout=replace(head, weights=assembled))


def _paired_reviews(data: Path, domain: str) -> Reviews:
    if domain != "course":
        return Reviews(*sets.reviews(data, domain, sets.PAPER_REVIEWS))
    # These sentences come without reviews, so the word lists rate them in their place.
    return Reviews(development_sentences(data, domain)[0])


def development_examples(data: Path, **switches) -> list[Examples]:
    examples = []
    for domain in dict.fromkeys(domain for domain, _ in DEVELOPMENT.values()):
        reviews = _paired_reviews(data, domain)
        warnings.filterwarnings("ignore", "There are no usable ratings", FitWarning)
        listed, unlisted = (
            train(Settings(**switches | {"word_lists": lists, "random_state": 0}), reviews=reviews)
            for lists in (True, False)
        )
        models = {"lists": (listed, 0), "ratings": (unlisted, 1), "both": (listed, _BOTH_ALONE)}
        for name in [name for name in DEVELOPMENT if DEVELOPMENT[name][0] == domain]:
            texts, codes = development_sentences(data, name)
            block = Block.from_texts(texts)
            features = {
                kind: with_weights(model, _NO_WEIGHTS, trust).readout.read(block)[1].features
                for kind, (model, trust) in models.items()
            }
            features["lists"][:, LEARNED_FEATURES] = 0
            examples.append(Examples(domain, features, codes))
    return examples


def fit_weights(examples: list[Examples], without: str | None = None) -> dict[str, np.ndarray]:
    """The three heads, fitted with one domain left out if it is named."""
    kept = [example for example in examples if example.domain != without]
    return {
        # Without word lists, unrated text teaches the words nothing.
        kind: _fit([e for e in kept if kind != "ratings" or e.domain != "course"], kind)
        for kind in KINDS
    }


def _fit(kept: list[Examples], kind: str) -> np.ndarray:
    codes = np.concatenate([example.codes for example in kept])
    weights = np.concatenate(
        [class_weights(e.codes) * min(1, _MOST_WEIGHT_PER_SET / len(e.codes)) for e in kept]
    )
    precisions = np.full(layout.N_FEATURES, _PRECISION)
    precisions[layout.FIRST_CUE : layout.FIRST_CUE + layout.N_CUES] *= CUE_PRECISION_FACTOR
    features = np.vstack([example.features[kind] for example in kept], dtype=float)
    return fit_softmax(features, codes, weights, precisions, np.zeros(3), _NO_WEIGHTS[kind])


def main(data: sets.DataOption = None) -> None:
    """Refit the built-in heads and write them into the package."""
    weights = fit_weights(development_examples(sets.require(data)))
    rounded = {kind: (weights[kind].round(3) + 0).tolist() for kind in KINDS}
    built_in_heads.PATH.write_text(json.dumps(rounded).replace("]], ", "]],\n ") + "\n")
    print(f"Wrote {built_in_heads.PATH}")
