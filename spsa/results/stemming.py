"""Learning from the reviews which words are forms of one another."""

import numpy as np
import polars as pl
import Stemmer

from spsa.results.languages import detect_language
from spsa.results.word_forms import SHORTEST_BASE, WordForms
from spsa.text.corpus import Corpus
from spsa.text.special_words import contractions

_MOST_HYPHENATED = 3000  # The report carries them all.


def learn_word_forms(texts: pl.Series, corpus: Corpus, languages: np.ndarray) -> WordForms:
    words = corpus.vocabulary.words
    language = detect_language(words, corpus.token_counts())
    examples = sorted(language.examples)
    stems = Stemmer.Stemmer(language.stemmer, 0).stemWords(words + examples)
    endings = _endings(words + examples, stems)
    return WordForms(words, stems[: len(words)], endings, contractions(), _hyphenated(texts, words))


def _endings(words: list[str], stems: list[str]) -> dict[str, dict[str, int]]:
    endings: dict[str, dict[str, int]] = {}
    for word, stem in zip(words, stems, strict=True):
        if word == stem:
            continue
        base = len(stem)
        while not word.startswith(stem[:base]):
            base -= 1
        if base >= SHORTEST_BASE and word.isalpha():
            shortest = endings.setdefault(word[base:], {})
            shortest[stem[base:]] = min(base, shortest.get(stem[base:], base))
    return endings


def _hyphenated(texts: pl.Series, words: list[str]) -> dict[str, list[str]]:
    """Pairs such as "wi-fi" that reviews also write as one word, or write more than once."""
    pairs = texts.str.extract_all(r"\p{L}+[-/]\p{L}+").explode().drop_nulls()
    pairs = pairs.str.to_lowercase().str.replace("/", "-", literal=True)
    counts = pairs.rename("pair").value_counts().sort("count", "pair", descending=True)
    counts = counts.with_columns(joined=pl.col("pair").str.replace("-", "", literal=True))
    is_word = pl.col("joined").is_in(pl.Series(words, dtype=pl.String).implode())
    kept = counts.filter(is_word | (pl.col("count") > 1))
    kept = kept.sort(is_word, descending=True, maintain_order=True).head(_MOST_HYPHENATED)
    kept = kept.unique("joined", keep="first", maintain_order=True)
    return {joined: pair.split("-") for pair, joined in kept.select("pair", "joined").rows()}
