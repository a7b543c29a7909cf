"""Reading a query and finding its matches. The report's search.js does the same in the page."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spsa.core.errors import InputError
from spsa.results.index import Index, owners
from spsa.results.word_forms import WordForms

MAX_QUERY_CHARACTERS = 500
# The page is given these, so that both read a query alike.
OR_SIGNS, AND_SIGNS, QUOTES = ",，、،", "+＋", '"“”„«»'
_BLOCK_TOKENS = 1 << 18
_LETTERS = re.compile("[a-zà-öø-ÿа-я]+")
_IDEOGRAPHS = re.compile("[\u4e00-\u9fa5ぁ-ゖァ-ヺー]+")


class Phrase(NamedTuple):
    words: list[str]
    exact: bool


class Matches(NamedTuple):
    """Runs of tokens, in order."""

    starts: np.ndarray
    lengths: np.ndarray


def parse(query: str, forms: WordForms) -> list[list[Phrase]]:
    """Alternatives, each of phrases that must share a sentence: `wifi, front desk + rude`."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A query can have {MAX_QUERY_CHARACTERS} characters at most.")
    alternatives = []
    for alternative in _split(query, OR_SIGNS):
        phrases = [_phrase(part.strip(), forms) for part in _split(alternative, AND_SIGNS)]
        if phrases := [phrase for phrase in phrases if phrase.words]:
            alternatives.append(phrases)
    if not alternatives:
        raise InputError("The query has no words to search for.")
    return alternatives


def _split(text: str, signs: str) -> list[str]:
    return text.translate(dict.fromkeys(map(ord, signs), signs[0])).split(signs[0])


def _phrase(text: str, forms: WordForms) -> Phrase:
    exact = len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES
    words = plain_words(text.strip(QUOTES), forms)
    return Phrase(tokenized_words(text) if words is None else words, exact)


def tokenized_words(text: str) -> list[str]:
    from spsa.text.corpus import tokenize
    from spsa_kernels.text.codes import PUNCTUATION

    corpus = tokenize([text])
    tokens = corpus.tokens[corpus.vocabulary.kinds[corpus.tokens] != PUNCTUATION]
    return [corpus.vocabulary.words[token] for token in tokens]


def plain_words(text: str, forms: WordForms) -> list[str] | None:
    """What the tokenizer would give, where that is plain; loading it takes longer than a search."""
    words: list[str] = []
    for piece in unicodedata.normalize("NFC", text.casefold()).replace("-", " ").split():
        if stem := forms.contractions.get(re.sub("n['’]t$", "nt", piece)):
            words += [stem, "not"]
        elif _IDEOGRAPHS.fullmatch(piece):
            words += piece
        elif _LETTERS.fullmatch(piece) or (piece[0].isalnum() and piece in forms.ids):
            words.append(piece)
        else:
            return None
    return words


def find(index: Index, alternatives: Sequence[Sequence[Phrase]]) -> Matches:
    found = []
    for phrases in alternatives:
        starts = [find_phrase(index, phrase) for phrase in phrases]
        if len(phrases) > 1:
            sentences = [owners(index.sentence_tokens, one) for one in starts]
            held = sum(np.bincount(one, minlength=len(index.evidence)) > 0 for one in sentences)
            shared = np.asarray(held) == len(phrases)
            starts = [one[shared[where]] for one, where in zip(starts, sentences, strict=True)]
        for one, phrase in zip(starts, phrases, strict=True):
            found.append((one, np.full(len(one), len(phrase.words))))
    all_starts, lengths = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(all_starts, kind="stable")
    return Matches(all_starts[order], lengths[order])


def find_phrase(index: Index, phrase: Phrase, starts: np.ndarray | None = None) -> np.ndarray:
    """Where the phrase begins. `starts`, if known, are the places of its first word."""
    first, *others = (index.forms.matching(word, phrase.exact) for word in phrase.words)
    if starts is None:
        starts = places_of(index.tokens, first)
    starts = starts[starts + len(others) < len(index.tokens)]
    for step, wanted in enumerate(others, 1):
        starts = starts[wanted[index.tokens[starts + step]]]
    if others:
        ends = index.sentence_tokens[owners(index.sentence_tokens, starts) + 1]
        starts = starts[starts + len(others) < ends]
    return starts


def places_of(tokens: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The positions of the tokens whose word is wanted."""
    blocks = range(0, len(tokens) if wanted.any() else 0, _BLOCK_TOKENS)
    found = [at + np.flatnonzero(wanted.take(tokens[at : at + _BLOCK_TOKENS])) for at in blocks]
    return np.concatenate([np.empty(0, np.int64), *found])
