"""The language of the reviews, as far as word forms and topics depend on it."""

import re
import tomllib
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from spsa.results.english import parts_of_speech

_STRUCTURAL = ("determiners", "intensifiers", "copulas", "joiners", "common")
_WITHOUT_STEMMER = ("chinese", "japanese")
_COMMONEST_WORDS = 3000
# Running text is about half function words; another language's list matches far fewer.
_LEAST_SHARE = 0.15
_LEAST_SHARE_IN_LEXICON = 0.6
_LEAST_SHARE_OF_A_SECOND_LANGUAGE = 0.01


@dataclass(frozen=True)
class Language:
    """One table of languages.toml, with `common` widened by the other languages in the reviews."""

    name: str | None
    determiners: frozenset[str] = frozenset()
    intensifiers: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    joiners: frozenset[str] = frozenset()
    common: frozenset[str] = frozenset()
    vague: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()
    certain: frozenset[str] = frozenset()
    examples: frozenset[str] = frozenset()
    not_things: str = "(?!)"

    @property
    def stemmer(self) -> str:
        return "english" if self.name is None or self.name in _WITHOUT_STEMMER else self.name

    @property
    def function_words(self) -> frozenset[str]:
        return frozenset().union(*(getattr(self, role) for role in _STRUCTURAL))


def detect_language(vocabulary: list[str], counts: np.ndarray) -> Language:
    """The language whose function words make up most of the text, or one that has no name."""
    commonest = np.argsort(-counts)[:_COMMONEST_WORDS].tolist()
    uses = {vocabulary[at]: int(counts[at]) for at in commonest if vocabulary[at][0].isalpha()}
    total = max(1, sum(uses.values()))

    def share(words: Container[str]) -> float:
        return sum(n for word, n in uses.items() if word in words) / total

    best = max(_languages(), key=lambda language: share(language.function_words))
    if share(best.function_words) < _LEAST_SHARE:
        # Reviews such as "Great location" have hardly any function words.
        english = _languages()[0]
        is_english = share(parts_of_speech()) >= _LEAST_SHARE_IN_LEXICON
        best = english if is_english else Language(None, examples=english.examples)
    common = best.common
    for other in _languages():
        unshared = other.function_words - best.function_words
        if share(unshared) >= _LEAST_SHARE_OF_A_SECOND_LANGUAGE:
            common |= unshared
    return replace(best, common=common)


@cache
def _languages() -> list[Language]:
    text = files("spsa.results").joinpath("languages.toml").read_text("utf-8")
    languages = []
    for name, table in tomllib.loads(unicodedata.normalize("NFC", text.casefold())).items():
        pattern = table.pop("not_things", Language.not_things)
        lists = {
            role: frozenset(re.split(r",\s*" if "," in words else r"\s+", words.strip()))
            for role, words in table.items()
        }
        languages.append(Language(name, not_things=pattern, **lists))
    return languages
