"""The key that all forms of a word share, for search and topics.

>>> stems(["hôtel", "hotels", "chambres"], "fr")
['hotel', 'hotel', 'chambr']
>>> stems(["로그인이", "로그인을", "로그인"], "ko")
['로그인', '로그인', '로그인']

Words are tokens as `Vocabulary.words` spells them. A key depends on the word and the language
alone, so a query gets the same one as the reviews' words.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, cast

import Stemmer

from spsa.languages.pack import Pack, load_pack, pack_codes, read_entries, read_pairs
from spsa.text.characters import unaccented
from spsa_kernels.text.variants import can_stand_alone

_STACKED_SUFFIXES = 4
_SHORTEST_BASE = 3
# The rule that opinions are matched by, run as plain Python.
_can_stand_alone = cast(Any, can_stand_alone).py_func


def stems(words: Sequence[str], code: str) -> list[str]:
    """Each word's key. Where `code` has no pack, as "unknown" has none, only accents are folded."""
    if not words:
        return []
    lines = "\n".join(words)
    if code not in pack_codes():
        return unaccented(lines).split("\n")
    forms = _forms(code)
    # Accents go first, so that a word typed without them cannot get another stem.
    keys = [forms.standards.get(word, word) for word in _bare(lines, code).split("\n")]
    if forms.prefixes or forms.suffixes or forms.rewrites:
        keys = list(map(forms.base, keys))
    return keys if forms.replaces_stemmer else snowball(keys, code)


def snowball(words: list[str], code: str) -> list[str]:
    """The words' Snowball stems, or the words themselves in a language that has no stemmer."""
    name = load_pack(code).stemmer
    # A stemmer may not be shared between threads, and its cache only slows distinct words down.
    return Stemmer.Stemmer(name, 0).stemWords(words) if name else words


def standard_letters(text: str, code: str) -> str:
    """Composed text with each variant letter, such as a Traditional character, made standard."""
    for variant, standard in () if text.isascii() else _letter_spellings(code).items():
        text = text.replace(variant, standard)  # Several times as fast as `translate`.
    return text


def _bare(text: str, code: str) -> str:
    return unaccented(standard_letters(text, code))


@cache
def _letter_spellings(code: str) -> dict[str, str]:
    # A lone ASCII letter is a word of chat, such as "q" for "que".
    return {
        variant: standard
        for variant, standard in load_pack(code).pairs("forms", "spellings").items()
        if len(variant) == 1 >= len(standard) and not variant.isascii()
    }


class _Forms:
    """A pack's lists in standard letters without accents. Longer affixes come first."""

    def __init__(self, pack: Pack) -> None:
        def text(section: str, *keys: str) -> str:
            return _bare("\n".join(pack.text(section, key) for key in keys), pack.code)

        def affixes(*keys: str) -> tuple[str, ...]:
            return tuple(sorted(dict.fromkeys(read_entries(text("forms", *keys))), key=len)[::-1])

        spellings = read_pairs(text("forms", "spellings"))
        self.standards = {old: new for old, new in spellings.items() if " " not in new}
        self.prefixes, self.suffixes = affixes("prefixes"), affixes("suffixes", "endings")
        self.replaces_stemmer = bool(pack.text("forms", "endings"))
        self.rewrites = read_pairs(text("forms", "rewrites"))
        self._rewritten = tuple(sorted(self.rewrites, key=len, reverse=True))
        # Each listed noun's key, by the noun and by its base: Ukrainian кімната and кімнат.
        self._nouns: dict[str, str] = {}
        for listed in re.findall(r"[^\s,/]+", text("topics", "things", "vague")):
            noun = self._without_clear_prefix(self._rewrite(listed))
            base = next(iter(self._without_suffixes(noun)), noun)
            key = self._nouns.setdefault(base, noun) if len(base) >= _SHORTEST_BASE else noun
            self._nouns[noun] = key

    def base(self, word: str) -> str:
        """The longest listed noun that affixes leave, or else the word without its clear ones."""
        word = self._rewrite(word)
        candidates = shorter = [word, *self._without_prefixes(word)]
        for _ in range(_STACKED_SUFFIXES):
            shorter = list(
                dict.fromkeys(rest for one in shorter for rest in self._without_suffixes(one))
            )
            candidates = candidates + shorter
        if listed := [candidate for candidate in candidates if candidate in self._nouns]:
            return self._nouns[max(listed, key=len)]
        word = self._without_clear_prefix(word)
        for _ in range(_STACKED_SUFFIXES):
            rests = (rest for rest in self._without_suffixes(word) if not self._is_stub(rest))
            word = next(rests, word)
        return word

    def _is_stub(self, rest: str) -> bool:
        """Whether so little is left that unrelated words would get the same key."""
        return not _can_stand_alone(ord(rest[0]), len(rest), 1)

    def _rewrite(self, word: str) -> str:
        if word.endswith(self._rewritten):
            ending = next(filter(word.endswith, self._rewritten))
            if len(word) > len(ending):
                return word.removesuffix(ending) + self.rewrites[ending]
        return word

    def _without_clear_prefix(self, word: str) -> str:
        # Many words only begin with the letter of a one-letter prefix.
        rest = next(iter(self._without_prefixes(word)), word)
        return rest if len(word) - len(rest) > 1 else word

    def _without_prefixes(self, word: str) -> list[str]:
        found = filter(word.startswith, self.prefixes) if word.startswith(self.prefixes) else ()
        return _standing(word, [word.removeprefix(prefix) for prefix in found])

    def _without_suffixes(self, word: str) -> list[str]:
        found = filter(word.endswith, self.suffixes) if word.endswith(self.suffixes) else ()
        return list(map(self._rewrite, _standing(word, [word.removesuffix(one) for one in found])))


def _standing(word: str, rests: list[str]) -> list[str]:
    return [
        rest
        for rest in rests
        if rest and _can_stand_alone(ord(rest[0]), len(rest), len(word) - len(rest))
    ]


@cache
def _forms(code: str) -> _Forms:
    return _Forms(load_pack(code))
