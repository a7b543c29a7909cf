"""Other tools for the classifier's job, behind the same `fit` and `predict`."""

import ctypes
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from pathlib import Path
from types import MappingProxyType

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from spsa.core.classes import CLASSES
from spsa.core.shards import thread_count

NAMES = np.array(CLASSES)


def macro_f1(labels, predicted) -> float:
    return f1_score(labels, predicted, average="macro")


@contextmanager
def _zeroed_memory() -> Iterator[None]:
    """With under ten threads, fastText fills only part of its table and takes the rest for zeros.

    That holds for fresh memory. For memory that is used again, glibc is asked to clear it.
    """
    set_option = getattr(ctypes.CDLL(None), "mallopt", lambda *_: None)
    perturb, clears_to_zero = -6, 0xFF
    set_option(perturb, clears_to_zero)
    try:
        yield
    finally:
        set_option(perturb, 0)


class FastText:
    """Supervised fastText with bigrams, on lower-cased text with the punctuation set apart."""

    # The stock 100 dimensions and two million buckets make an 800 MB table, and are no more
    # accurate on so few reviews.
    LEAN = MappingProxyType(
        {"dim": 20, "bucket": 500_000, "wordNgrams": 2, "epoch": 10, "lr": 0.5, "verbose": 0}
    )

    def __init__(self, n_jobs: int | None = None):
        self.threads = thread_count(n_jobs)

    def fit(self, X=(), y=(), reviews=None):
        import fasttext

        texts, labels = list(X), list(y)
        if reviews is not None:
            texts += reviews.texts
            labels += list(NAMES[reviews.rating_classes()])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "train.txt"
            lines = zip(labels, self._clean(texts), strict=True)
            path.write_text("".join(f"__label__{a} {b}\n" for a, b in lines), encoding="utf-8")
            with _zeroed_memory():
                self.model = fasttext.train_supervised(str(path), thread=self.threads, **self.LEAN)
        return self

    def predict(self, X):
        found, _ = self.model.predict(self._clean(X))
        return [labels[0].removeprefix("__label__") for labels in found]

    @staticmethod
    def _clean(texts) -> list[str]:
        # Whole-text replacements, which are several times faster than a pattern per text.
        joined = "\0".join(texts).lower().replace("\n", " ")
        for mark in """.,!?;:()"'""":
            joined = joined.replace(mark, f" {mark} ")
        return joined.split("\0")


def minilm_vectors(texts) -> np.ndarray:
    return _encoded("sentence-transformers/all-MiniLM-L6-v2", texts)


class MiniLM:
    """all-MiniLM-L6-v2 sentence vectors, and logistic regression on the labels."""

    def fit(self, X, y, reviews=None):
        self.model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
        self.model.fit(minilm_vectors(X), y)
        return self

    def predict(self, X):
        return self.model.predict(minilm_vectors(X))


class DistilBERT:
    """DistilBERT fine-tuned on SST-2, with the two cuts around neutral tuned on the labels."""

    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

    def fit(self, X, y, reviews=None):
        scores = self._scores(X)
        pairs = combinations(np.quantile(scores, np.linspace(0, 1, 31)), 2)
        self.cuts = max(pairs, key=lambda cuts: macro_f1(y, NAMES[np.searchsorted(cuts, scores)]))
        return self

    def predict(self, X):
        return NAMES[np.searchsorted(self.cuts, self._scores(X))]

    def _scores(self, X) -> np.ndarray:
        return _encoded(self.name, X) @ [-1, 1]


class MultilingualBERT:
    """nlptown's BERT, trained on reviews in six languages. Its five stars are folded to three."""

    name = "nlptown/bert-base-multilingual-uncased-sentiment"

    def __init__(self):
        _network(self.name)  # Loading is no part of its speed.

    def predict(self, X):
        return NAMES[np.sign(_encoded(self.name, X).argmax(axis=1) - 2) + 1]


@cache
def _network(name: str):
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    classifies = name in (DistilBERT.name, MultilingualBERT.name)
    kind = AutoModelForSequenceClassification if classifies else AutoModel
    return AutoTokenizer.from_pretrained(name), kind.from_pretrained(name).eval(), {}


def _encoded(name: str, texts) -> np.ndarray:
    """Each text's logits or unit mean vector, computed once however many splits hold it."""
    import torch

    tokenizer, network, known = _network(name)
    new = sorted(set(texts) - known.keys(), key=len)
    for start in range(0, len(new), 64):
        batch = new[start : start + 64]
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=256, return_tensors="pt"
        )
        with torch.inference_mode():
            output = network(**inputs)[0]
        if output.ndim == 3:
            output = (output * inputs["attention_mask"][..., None]).sum(dim=1)
            output = torch.nn.functional.normalize(output)
        known.update(zip(batch, output.numpy(), strict=True))
    return np.array([known[text] for text in texts])
