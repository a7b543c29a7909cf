"""Refit the word vectors that finding problems ships with, from a sentence encoder."""

import re
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from sklearn.preprocessing import normalize
from torch.nn import functional

from benchmarks.data import DataOption, require
from benchmarks.problem_examples import read_examples
from benchmarks.problem_examples.real import real_clauses
from benchmarks.problems_teacher import encode, load_encoder
from spsa.results.problems.word_vectors import VECTORS
from spsa.text.corpus import tokenize
from spsa.text.vocabulary import KeyIndex, keys_of, offsets_of
from spsa.text.word_forms import stems

ENGLISH_PACK = Path(__file__).parents[1] / "spsa" / "languages" / "packs" / "en"
# The length of a vector, and the schedule. A low rate keeps a rare word near the teacher's vector.
WIDTH, EPOCHS, BATCH, WORD_RATE = 256, 5, 512, 0.03


def fit_vectors(
    clauses: list[str], taught: np.ndarray, words: list[str], alone: np.ndarray
) -> np.ndarray:
    """A vector for each word, such that a clause's sum points where the teacher's vector does.

    `taught` and `alone` are the teacher's vectors of the clauses and of the single words. A word's
    vector is a linear map of the latter, which is all that a word outside the clauses has, plus a
    correction of its own.
    """
    torch.manual_seed(0)
    corpus = tokenize(clauses)
    rows_of = KeyIndex(keys_of(words)).find(corpus.vocabulary.keys)[corpus.tokens]
    bags = np.split(rows_of, corpus.document_token_offsets[1:-1])
    bags = [bag[bag >= 0] for bag in bags]
    taught, alone = (normalize(one) for one in (taught, alone))
    taught, alone = taught - taught.mean(axis=0), alone - alone.mean(axis=0)
    # The single words keep directions that reviews of other things than these would need.
    spread = np.cov(taught.T) + np.cov(alone.T) / 2
    axes = torch.tensor(np.linalg.eigh(spread)[1][:, ::-1][:, :WIDTH].astype(np.float32))
    targets, inputs = torch.tensor(taught) @ axes, torch.tensor(alone)
    linear, loudness = axes.clone().requires_grad_(), torch.nn.Linear(alone.shape[1], 1)
    own = torch.nn.Embedding.from_pretrained(
        torch.zeros(len(words), WIDTH + 1), freeze=False, sparse=True
    )

    def vectors(chosen: torch.Tensor) -> torch.Tensor:
        corrections = own(chosen)
        scales = torch.exp(loudness(inputs[chosen]) + 3 * corrections[:, -1:])
        return (inputs[chosen] @ linear + corrections[:, :-1]) * scales

    optimisers = [
        torch.optim.Adam([linear, *loudness.parameters()], 1e-3),
        torch.optim.SGD(own.parameters(), WORD_RATE),
    ]
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in torch.randperm(len(bags)).split(BATCH):
            members = [bags[row] for row in batch.tolist()]
            chosen, places = torch.tensor(np.concatenate(members)).unique(return_inverse=True)
            offsets = torch.tensor(offsets_of(list(map(len, members)))[:-1])
            sums = functional.embedding_bag(places, vectors(chosen), offsets, mode="sum")
            loss = (1 - functional.cosine_similarity(sums, targets[batch], eps=1e-3)).sum()
            loss.backward()
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            total += loss.item()
        print(f"Epoch {epoch + 1}: mean cosine with the teacher {1 - total / len(bags):.3f}")
    return vectors(torch.arange(len(words))).detach().numpy()


def vocabulary(clauses: list[str]) -> list[str]:
    """The teacher's whole words, those that the clauses repeat, and those of the English pack."""
    corpus = tokenize(clauses)
    uses = zip(corpus.vocabulary.words, np.bincount(corpus.tokens), strict=True)
    words = sorted(load_encoder().tokenizer.get_vocab()) + [word for word, n in uses if n > 1]
    for name in ("opinions.txt", "pack.toml"):
        words += re.findall("[a-z]+", (ENGLISH_PACK / name).read_text("utf-8"))
    return [word for word in dict.fromkeys(words) if word.isalpha() and word.isascii()]


def save_vectors(words: list[str], vectors: np.ndarray) -> None:
    """Each vector in eight bits on a scale of its own, under the hashes of its word and stem."""
    steps = np.abs(vectors).max(axis=1) / 127
    levels = np.rint(vectors / steps[:, None]).astype(np.int8)
    rows_of = dict(zip(words, range(len(words)), strict=True))
    for word, stem in sorted(
        zip(words, stems(words, "en"), strict=True), key=lambda pair: len(pair[0])
    ):
        rows_of.setdefault(stem, rows_of[word])
    keys = {"keys": keys_of(list(rows_of)), "rows": np.array([*rows_of.values()], np.int32)}
    VECTORS.write_bytes(save(keys | {"levels": levels, "steps": steps}))


def main(data: DataOption = None) -> None:
    """Refit the word vectors in spsa/results/problems, which takes about twenty minutes."""
    clauses = read_examples().clauses + real_clauses(require(data))[0]
    words = vocabulary(clauses)
    save_vectors(words, fit_vectors(clauses, encode(clauses), words, encode(words)))
