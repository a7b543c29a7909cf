"""The language of the reviews, as far as word forms and topics depend on it."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

_STRUCTURAL = ("determiners", "intensifiers", "copulas", "joiners", "common")
_WITHOUT_STEMMER = ("chinese", "japanese")
_COMMONEST_WORDS = 3000
# Running text is about half function words; another language's list matches far fewer.
_LEAST_SHARE = 0.12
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
    commonest = np.argsort(-counts)[:_COMMONEST_WORDS]
    frequencies = counts[commonest] / max(1, counts.sum())
    shares = dict(zip((vocabulary[word] for word in commonest), frequencies.tolist(), strict=True))

    def share(words: frozenset[str]) -> float:
        return sum(shares.get(word, 0.0) for word in sorted(words))

    best = max(_languages(), key=lambda language: share(language.function_words))
    if share(best.function_words) < _LEAST_SHARE:
        best = Language(None, examples=_languages()[0].examples)
    common = best.common
    for other in _languages():
        unshared = other.function_words - best.function_words
        if share(unshared) >= _LEAST_SHARE_OF_A_SECOND_LANGUAGE:
            common |= unshared
    return Language(**{**vars(best), "common": common})


@cache
def _languages() -> list[Language]:
    text = files("spsa.analysis").joinpath("languages.toml").read_text("utf-8")
    languages = []
    for name, table in tomllib.loads(unicodedata.normalize("NFC", text.casefold())).items():
        pattern = table.pop("not_things", Language.not_things)
        lists = {
            role: frozenset(re.split(r",\s*" if "," in words else r"\s+", words.strip()))
            for role, words in table.items()
        }
        languages.append(Language(name, not_things=pattern, **lists))
    return languages
