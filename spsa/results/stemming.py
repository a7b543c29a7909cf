"""Learning from the reviews which words are forms of one another."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import polars as pl

from spsa.languages.pack import load_pack, pack_codes
from spsa.results.word_forms import SHORTEST_BASE, WordForms
from spsa.text.characters import unaccented
from spsa.text.corpus import Corpus
from spsa.text.special_words import contractions
from spsa.text.word_forms import stems
from spsa_kernels.ragged import count_ids, take_rows

_BLOCK_TEXTS = 10_000
_MOST_HYPHENATED = 3000  # The report carries them all.
# A word is taken to be of each language that holds this share of its uses.
_LEAST_SHARE_OF_USES = 0.1


def learn_word_forms(texts: Sequence[str], corpus: Corpus, languages: np.ndarray) -> WordForms:
    """`languages` holds each review's code. A word is stemmed in the languages that use it."""
    words = corpus.vocabulary.words
    plain = unaccented("\n".join(words)).split("\n") if words else []
    by_spelling: dict[str, str] = {}
    merged: dict[str, str] = {}  # from a stem to one that it is now the same as
    endings: dict[str, dict[str, int]] = {}

    def root(stem: str) -> str:
        while stem in merged:
            stem = merged[stem]
        return stem

    for code, ids in _words_by_language(corpus, languages):
        examples = load_pack(code).words("forms", "examples") if code in pack_codes() else []
        spellings = [plain[word] for word in ids]
        found = stems([words[word] for word in ids] + examples, code)
        _note_endings(spellings + examples, found, endings)
        # "café" in French and "cafe" in English have different stems, which become one.
        for spelling, stem in zip(spellings, found, strict=False):
            known = by_spelling.setdefault(spelling, stem)
            if known != stem and root(known) != root(stem):
                merged[root(stem)] = root(known)
    keys = [root(by_spelling[spelling]) or spelling for spelling in plain]
    return WordForms(words, keys, endings, contractions(), _hyphenated(texts, words))


def _words_by_language(corpus: Corpus, languages: np.ndarray) -> list[tuple[str, list[int]]]:
    """The commonest language first. Every word is in at least one."""
    codes, n_reviews = np.unique(languages, return_counts=True)
    main, *others = codes[np.argsort(-n_reviews, kind="stable")].tolist()
    total = corpus.token_counts()
    uses = {main: total.copy()}
    for code in others:
        reviews = np.flatnonzero(languages == code)
        tokens = take_rows(corpus.tokens, corpus.document_token_offsets, reviews)[0]
        uses[code] = count_ids(tokens, len(total))
        uses[main] -= uses[code]
    least = np.minimum(_LEAST_SHARE_OF_USES * total, reduce(np.maximum, uses.values()))
    return [(code, np.flatnonzero(own >= least).tolist()) for code, own in uses.items()]


def _note_endings(words: list[str], found: list[str], endings: dict[str, dict[str, int]]) -> None:
    for word, stem in zip(words, found, strict=True):
        if word == stem:
            continue
        base = len(stem)
        while not word.startswith(stem[:base]):
            base -= 1
        if base >= SHORTEST_BASE and word.isalpha():
            shortest = endings.setdefault(word[base:], {})
            shortest[stem[base:]] = min(base, shortest.get(stem[base:], base))


def _hyphenated(texts: Sequence[str], words: list[str]) -> dict[str, list[str]]:
    """Pairs such as "wi-fi" that reviews also write as one word, or write more than once."""
    blocks = (texts[at : at + _BLOCK_TEXTS] for at in range(0, len(texts), _BLOCK_TEXTS))
    pairs = pl.concat(
        pl.Series(block).str.extract_all(r"\p{L}+[-/]\p{L}+").explode() for block in blocks
    )
    pairs = pairs.drop_nulls().str.to_lowercase().str.replace("/", "-", literal=True)
    counts = pairs.rename("pair").value_counts().sort("count", "pair", descending=True)
    counts = counts.with_columns(joined=pl.col("pair").str.replace("-", "", literal=True))
    is_word = pl.col("joined").is_in(pl.Series(words, dtype=pl.String).implode())
    kept = counts.filter(is_word | (pl.col("count") > 1))
    kept = kept.sort(is_word, descending=True, maintain_order=True).head(_MOST_HYPHENATED)
    kept = kept.unique("joined", keep="first", maintain_order=True)
    return {joined: pair.split("-") for pair, joined in kept.select("pair", "joined").rows()}
