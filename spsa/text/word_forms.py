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
from typing import Any, NamedTuple, cast

import Stemmer

from spsa.languages.pack import load_pack, pack_codes, read_pairs
from spsa.text.characters import unaccented
from spsa_kernels.text.variants import can_stand_alone

_STACKED_SUFFIXES = 3
_MOST_CANDIDATES = 24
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
    bare = unaccented(standard_letters(lines, code)).split("\n")
    bare = [forms.standards.get(word, word) for word in bare]
    if forms.prefixes or forms.suffixes:
        bare = list(map(forms.without_affixes, bare))
    return snowball(bare, code)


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


@cache
def _letter_spellings(code: str) -> dict[str, str]:
    # A lone Latin letter is a word of chat, such as "q" for "que".
    return {
        variant: standard
        for variant, standard in load_pack(code).pairs("forms", "spellings").items()
        if len(variant) == 1 >= len(standard) and not variant.isascii()
    }


class _Forms(NamedTuple):
    """A pack's lists in standard letters without accents. Longer affixes come first."""

    standards: dict[str, str]
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]
    nouns: dict[str, str]  # each listed noun by itself and by its base, as in кімната, кімнат

    def without_affixes(self, word: str) -> str:
        """The longest listed noun that is left, or else the word without its clear affixes."""
        # Many words only begin with the letter of a one-letter prefix.
        starts = _rests(word, self.prefixes, at_end=False)
        clear = starts[0] if starts and len(word) - len(starts[0]) > 1 else word
        candidates = [word, *starts]
        for candidate in candidates:
            candidates += _rests(candidate, self.suffixes, at_end=True)
            if len(candidates) > _MOST_CANDIDATES:
                break
        if listed := [candidate for candidate in candidates if candidate in self.nouns]:
            return self.nouns[max(listed, key=len)]
        for _ in range(_STACKED_SUFFIXES):
            clear = next(iter(_rests(clear, self.suffixes, at_end=True)), clear)
        return clear


def _rests(word: str, affixes: tuple[str, ...], at_end: bool) -> list[str]:
    """What each affix that a word has would leave of it."""
    has, remove = (
        (word.endswith, word.removesuffix) if at_end else (word.startswith, word.removeprefix)
    )
    rests = [remove(affix) for affix in affixes if has(affix)] if has(affixes) else []
    return [
        rest
        for rest in rests
        if rest and _can_stand_alone(ord(rest[0]), len(rest), len(word) - len(rest))
    ]


@cache
def _forms(code: str) -> _Forms:
    pack = load_pack(code)

    def bare(text: str) -> str:
        return unaccented(standard_letters(text, code))

    def affixes(key: str) -> tuple[str, ...]:
        return tuple(sorted(map(bare, pack.words("forms", key)), key=len, reverse=True))

    spellings = read_pairs(bare(pack.text("forms", "spellings")))
    nouns = re.split(
        r"[\s,/]+", bare(" ".join(pack.text("topics", key) for key in ("things", "vague")))
    )
    suffixes = affixes("suffixes")
    keys: dict[str, str] = {}
    for noun in nouns:
        bases = [
            base for base in _rests(noun, suffixes, at_end=True)[:1] if len(base) >= _SHORTEST_BASE
        ]
        keys[noun] = keys.setdefault(bases[0], noun) if bases else noun
    return _Forms(
        {old: new for old, new in spellings.items() if " " not in new},
        affixes("prefixes"),
        suffixes,
        keys,
    )
