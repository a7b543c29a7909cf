"""Accuracy on the seven-set protocol (docs/benchmarks.md): peers, ablations and learning curves.

The built-in heads are refitted with the tested domain left out, for every variant.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from sklearn.model_selection import GroupKFold

from benchmarks import data as sets
from benchmarks import heads, languages, sides
from benchmarks.measure import print_table
from benchmarks.peers import NAMES, DistilBERT, FastText, MiniLM, macro_f1
from spsa import Reviews, SPSAClassifier
from spsa.baselines import SVMClassifier, VaderClassifier
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train

ROWS = 3000
SEEDS = (0, 1, 2)
ABLATIONS = {
    "counts in place of the sampler": {"sampler": False},
    "one class per star level": {"graded_stars": False},
    "no anchor": {"anchor": 0.0},
    "no negation or contrast": {"negation": False},
    "no bigrams": {"bigrams": False},
    "no star-noise refinement": {"refine": False},
}
PARTS = ("default", "peers", "ablations", "curves", "folds", "sides", "languages", "ends")

# Fits on (set name, sentences, labels) and returns a function from texts to labels.
Method = Callable[[str, np.ndarray, np.ndarray], Callable]


class Protocol:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.sentences = {name: sets.sentences(data, name, ROWS) for name in sets.SETS}
        self.reviews = cache(self._reviews)
        self.weights = cache(self._weights)
        self.unlabelled = cache(self._unlabelled)

    def _reviews(self, domain: str, n: int | None, stars: bool = True) -> Reviews:
        texts, ratings = sets.reviews(self.data, domain, n)
        return Reviews(texts, ratings if stars else None)

    def _weights(self, *switches) -> dict[str, dict[str, np.ndarray]]:
        examples = heads.development_examples(self.data, **dict(switches))
        return {domain: heads.fit_weights(examples, domain) for domain in set(sets.SETS.values())}

    def _unlabelled(self, domain: str, n: int | None, stars: bool, *switches) -> SentimentModel:
        model = train(
            Settings(random_state=0, **dict(switches)), reviews=self.reviews(domain, n, stars)
        )
        # One set of heads serves with and without word lists.
        shaping = [switch for switch in switches if switch[0] != "word_lists"]
        return heads.with_weights(model, self.weights(*shaping)[domain])

    def taught(self, name, X, y, n_reviews=sets.PAPER_REVIEWS, stars=True, **switches):
        domain = sets.SETS[name]
        if n_reviews == 0:
            model = heads.with_weights(
                train(Settings(random_state=0), X, y), self.weights()[domain]
            )
        else:
            model = self.unlabelled(domain, n_reviews, stars, *switches.items())
        return model.with_labels(X, y)

    def ours(self, **options) -> Method:
        def fit(name, X, y):
            model = self.taught(name, X, y, **options)
            return lambda texts: NAMES[model.score_texts(texts).codes]

        return fit

    def estimator(self, make: Callable, reviews: bool = True) -> Method:
        def fit(name, X, y):
            paired = self.reviews(sets.SETS[name], sets.PAPER_REVIEWS) if reviews else None
            return make().fit(list(X), list(y), reviews=paired).predict

        return fit

    def splits(self, name: str, n_labels: int):
        X, y = self.sentences[name]
        for seed in SEEDS if n_labels else SEEDS[:1]:
            known, held = sets.protocol_split(len(X), seed, n_labels)
            yield X[known], y[known], list(X[held]), y[held]

    def row(self, title: str, method: Method, n_labels: int = 192) -> list:
        scores = [
            np.mean(
                [
                    macro_f1(y, method(name, *known)(X))
                    for *known, X, y in self.splits(name, n_labels)
                ]
            )
            for name in sets.SETS
        ]
        return [title, *scores, np.mean(scores)]

    def calibration_row(self) -> list:
        errors = [
            np.mean(
                [
                    calibration_error(y, self.taught(name, *known).score_texts(X).probabilities)
                    for *known, X, y in self.splits(name, 192)
                ]
            )
            for name in sets.SETS
        ]
        return ["expected calibration error, 192 labels", *errors, np.mean(errors)]

    def by_review(self, name: str) -> float:
        X, y = self.sentences[name]
        groups = [
            row["review_id"] for row in sets.rows(self.data / "sentences" / f"{name}.jsonl.gz")
        ]
        folds = GroupKFold(5).split(X, y, groups)
        method = self.ours(n_reviews=None)
        return np.mean([macro_f1(y[b], method(name, X[a], y[a])(X[b])) for a, b in folds])


def calibration_error(labels: np.ndarray, probabilities: np.ndarray, bins: int = 10) -> float:
    confidence, right = probabilities.max(axis=1), NAMES[probabilities.argmax(axis=1)] == labels
    return np.abs(np.bincount((confidence * bins).astype(int), confidence - right)).sum() / len(
        right
    )


def _peer_rows(protocol: Protocol, transformers: bool, paper_sweeps: int):
    schedule = {"burn_in": paper_sweeps // 2, "n_sweeps": paper_sweeps, "random_state": 0}
    bigram_svm = lambda: SVMClassifier(ngram_range=(1, 2), class_weight="balanced")  # noqa: E731
    peers = {
        "S-PSA as published": (lambda: SPSAClassifier.paper(**schedule), True),
        "TF-IDF + SVM, sentences and reviews": (bigram_svm, True),
        "TF-IDF + SVM, sentences only": (bigram_svm, False),
        "fastText, sentences and reviews": (FastText, True),
        "VADER": (VaderClassifier, False),
    }
    if transformers:
        peers |= {
            "MiniLM + logistic regression": (MiniLM, False),
            "DistilBERT SST-2": (DistilBERT, False),
        }
    for title, (make, reviews) in peers.items():
        yield protocol.row(title, protocol.estimator(make, reviews))


def _ablation_rows(protocol: Protocol):
    for title, switches in {"default": {}, **ABLATIONS}.items():
        methods = protocol.ours(**switches), protocol.ours(**switches, word_lists=False)
        yield title, *(protocol.row("", method, n)[-1] for method in methods for n in (0, 192))
    headless = protocol.estimator(lambda: SPSAClassifier(head=False, random_state=0))
    yield "no head", protocol.row("", headless, 0)[-1], protocol.row("", headless)[-1], "", ""
    unrated = protocol.ours(stars=False)
    yield (
        "reviews without stars",
        protocol.row("", unrated, 0)[-1],
        protocol.row("", unrated)[-1],
        "",
        "",
    )
    yield "no reviews", "", protocol.row("", protocol.ours(n_reviews=0))[-1], "", ""


def _curve_rows(protocol: Protocol):
    for n_reviews in (500, sets.PAPER_REVIEWS, None):
        method = protocol.ours(n_reviews=n_reviews)
        yield n_reviews or "all", *(protocol.row("", method, n)[-1] for n in (0, 50, 192, 800))


def main(
    data: sets.DataOption = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Any of {', '.join(PARTS)}.")] = None,
    transformers: Annotated[bool, typer.Option(help="Add the three neural peers.")] = False,
    paper_sweeps: Annotated[int, typer.Option(help="After half as many to burn in.")] = 1000,
) -> None:
    """Macro-F1 on seven public sets: the default, its ablations and its peers; other languages."""
    protocol = Protocol(sets.require(data))
    parts, header = part or PARTS, ["", *sets.SETS, "mean"]
    if "default" in parts:
        rows = [
            protocol.row("default, 192 labels", protocol.ours()),
            protocol.row("default, no labels", protocol.ours(), 0),
            protocol.row("no word lists, 192 labels", protocol.ours(word_lists=False)),
            protocol.calibration_row(),
        ]
        print_table("The default", header, rows)
    if "peers" in parts:
        print_table("Peers, 192 labels", header, _peer_rows(protocol, transformers, paper_sweeps))
    if "ablations" in parts:
        print_table(
            "Ablations",
            [
                "mean macro-F1",
                "no labels",
                "192 labels",
                "no lists or labels",
                "no lists, 192 labels",
            ],
            _ablation_rows(protocol),
        )
    if "curves" in parts:
        print_table("Curves", ["reviews \\ labels", 0, 50, 192, 800], _curve_rows(protocol))
    if "folds" in parts:
        rows = [(name, protocol.by_review(name)) for name in ("yelp", "movie")]
        print_table("All reviews, five folds by review", ["set", "macro-F1"], rows)
    if "sides" in parts:
        print_table("Liked and disliked columns", sides.HEADER, sides.side_rows(protocol.data))
    if "languages" in parts:
        rows = languages.six_language_rows(protocol.data, transformers)
        print_table("Six languages, no labels", languages.SIX_HEADER, rows)
    if "ends" in parts:
        rows = languages.rating_end_rows(protocol.data)
        print_table("Whole reviews against their stars", languages.ENDS_HEADER, rows)
