"""General word lists and the user's own, as scores on one scale from -3 to 3."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.errors import InputError
from spsa.text.corpus import Corpus, tokenize
from spsa.text.function_words import CONCESSIONS, CONTRASTS, FUNCTION_WORDS, NEGATORS
from spsa.text.package_data import package_file
from spsa_kernels.sentiment.layout import COVERED, FOREIGN

_LISTS = Path(__file__).parent / "lists"
_STRONGEST = 3.0
_LONGEST_PICKED_LIST = 500
# VADER scores up to 4 and TextBlob up to 1; both are trusted less than words picked for reviews.
_VADER_WEIGHT, _TEXTBLOB_WEIGHT = 0.5, 1.3


@dataclass
class WordLists:
    """Listed words and phrases, each a document of `entries`. Later entries override earlier."""

    entries: Corpus
    scores: np.ndarray  # (entries, 2) for the COVERED and the FOREIGN head; NaN for no score
    english: np.ndarray  # (entries,) whether a general list holds it as an English opinion
    cues: dict[str, list[str]]
    general: bool  # whether the built-in English lists are among them
    own: bool  # and whether any of the user's are


def resolve_word_lists(word_lists: Any) -> bool | list[dict[str, float]]:
    """The `word_lists` parameter as plain data: off, the general lists, or those and the user's."""
    if word_lists is None or isinstance(word_lists, bool | np.bool_):
        return bool(word_lists)
    sources = word_lists if isinstance(word_lists, list | tuple) else [word_lists]
    return [_user_list(source) for source in sources] or False


def compile_word_lists(resolved: bool | list[dict[str, float]]) -> WordLists:
    return _built_in(resolved) if isinstance(resolved, bool) else _compile(True, resolved)


@cache
def _built_in(general: bool) -> WordLists:
    return _compile(general, [])


def _compile(general: bool, user_lists: list[dict[str, float]]) -> WordLists:
    cues = {"negator": NEGATORS, "contrast": CONTRASTS + CONCESSIONS, "question": ["?"]}
    english: dict[str, float] = {}
    universal: dict[str, float] = {}
    if general:
        cues |= _groups("cues.txt")
        english = (
            _textblob() | _vader() | dict.fromkeys(NEGATORS, 0.0) | _scored("review_words.txt")
        )
        universal = _scored("symbols.txt")
    covered, foreign = english | universal, dict(universal)
    for scores in user_lists:
        strongest = max(map(abs, scores.values())) or 1
        scaled = {word: score * _STRONGEST / strongest for word, score in scores.items()}
        foreign |= scaled
        if len(scaled) > _LONGEST_PICKED_LIST:
            # A lexicon that scores every word is mostly noise beside the general lists.
            cut = np.quantile(np.abs(list(scaled.values())), 0.9)
            scaled = {w: s for w, s in scaled.items() if abs(s) >= cut and w not in english}
        covered |= scaled
    cued = (word for words in cues.values() for word in words)
    entries = list(dict.fromkeys([*FUNCTION_WORDS, *cued, *covered, *foreign]))
    table = np.empty((len(entries), 2), np.float32)
    for head, scores in ((COVERED, covered), (FOREIGN, foreign)):
        table[:, head] = [scores.get(entry, np.nan) for entry in entries]
    in_english = np.array([bool(english.get(entry)) for entry in entries])
    return WordLists(tokenize(entries, 1), table, in_english, cues, general, bool(user_lists))


def _user_list(source: Any) -> dict[str, float]:
    if isinstance(source, str | os.PathLike):
        from spsa.tables.word_lists import read_word_list

        source = read_word_list(source)
    source = getattr(source, "lexicon_", source)
    if not isinstance(source, Mapping) or not source:
        raise InputError(
            "word_lists takes True, False, or word lists: a dict of word scores, the path of a"
            f" lexicon file or a fitted OrientationScorer; not {source!r:.60}."
        )
    as_texts(list(source), "the word list's words")
    for word, score in source.items():
        if not isinstance(score, Real) or not math.isfinite(score):
            raise InputError(f"The word list gives {word!r} the score {score!r}, not a number.")
    return {word: float(score) for word, score in source.items()}


def _groups(name: str) -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", (_LISTS / name).read_text(encoding="utf-8"))
    pieces = re.split(r"(?m)^\[(.+)\]$", text)
    return {title: words.split() for title, words in zip(pieces[1::2], pieces[2::2], strict=True)}


def _scored(name: str) -> dict[str, float]:
    inflected, written = {}, {}
    for score, entries in _groups(name).items():
        for entry in entries:
            word = entry.removesuffix("+").replace("_", " ")
            written[word] = float(score)
            if entry.endswith("+"):
                stem = word.removesuffix("e")
                forms = (f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing", f"{word}ly")
                inflected.update(dict.fromkeys(forms, float(score)))
    return inflected | written


def _vader() -> dict[str, float]:
    # Shorter entries are emoticons and chat shorthand, which clash with ordinary text.
    text = package_file("vaderSentiment", "vader_lexicon.txt")
    found = re.findall(r"(?m)^([a-z]{3,})\t(\S+)", text)
    return {word: _VADER_WEIGHT * float(score) for word, score in found}


def _textblob() -> dict[str, float]:
    senses = defaultdict(list)
    text = package_file("textblob", "en/en-sentiment.xml")
    for word, score in re.findall(r'<word form="([a-z]{3,})".*? polarity="([^"]+)"', text):
        senses[word].append(float(score))
    return {word: _TEXTBLOB_WEIGHT * sum(scores) / len(scores) for word, scores in senses.items()}
