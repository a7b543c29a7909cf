"""The key that all forms of a word share, for search and topics.

>>> stems(["hôtel", "hotels", "chambres"], "fr")
['hotel', 'hotel', 'chambr']
>>> stems(["로그인이", "로그인을", "로그인"], "ko")
['로그인', '로그인', '로그인']

Words are tokens as `Vocabulary.words` spells them. A key depends on the word and the language
alone, so a query gets the same one as the reviews' words.
"""

from collections.abc import Sequence
from functools import cache

import Stemmer

from spsa.languages.pack import load_pack, pack_codes
from spsa.text.characters import unaccented
from spsa_kernels.text.variants import can_stand_alone

_STACKED_AFFIXES = 2


def stems(words: Sequence[str], code: str) -> list[str]:
    """Each word's key. Where `code` has no pack, as "unknown" has none, only accents are folded."""
    if not words:
        return []
    lines = "\n".join(words)
    if code not in pack_codes():
        return unaccented(lines).split("\n")
    standards, prefixes, suffixes = _forms(code)
    # Accents go first, so that a word typed without them cannot get another stem.
    bare = unaccented(standard_letters(lines, code)).split("\n")
    bare = [standards.get(word, word) for word in bare]
    if prefixes or suffixes:
        bare = [_stripped(word, prefixes, suffixes) for word in bare]
    return snowball(bare, code)


def snowball(words: list[str], code: str) -> list[str]:
    """The words' Snowball stems, or the words themselves in a language that has no stemmer."""
    name = load_pack(code).stemmer
    # A stemmer may not be shared between threads, and its cache only slows distinct words down.
    return Stemmer.Stemmer(name, 0).stemWords(words) if name else words


def standard_letters(text: str, code: str) -> str:
    """Composed text with each variant letter, such as a Traditional character, made standard."""
    letters = _letter_spellings(code)
    return text.translate(letters) if letters and not text.isascii() else text


@cache
def _letter_spellings(code: str) -> dict[int, str]:
    # A lone Latin letter is a word of chat, such as "q" for "que".
    return {
        ord(variant): standard
        for variant, standard in load_pack(code).spellings.items()
        if len(variant) == len(standard) == 1 and not variant.isascii()
    }


@cache
def _forms(code: str) -> tuple[dict[str, str], tuple[str, ...], tuple[str, ...]]:
    """The standard spellings of words, and the prefixes and suffixes, longest first."""
    pack = load_pack(code)

    def bare(text: str) -> str:
        return unaccented(standard_letters(text, code))

    def affixes(key: str) -> tuple[str, ...]:
        return tuple(sorted(map(bare, pack.words("forms", key)), key=len, reverse=True))

    standards = {bare(old): bare(new) for old, new in pack.spellings.items() if " " not in new}
    return standards, affixes("prefixes"), affixes("suffixes")


def _stripped(word: str, prefixes: tuple[str, ...], suffixes: tuple[str, ...]) -> str:
    for affixes, remove in ((prefixes, str.removeprefix), (suffixes, str.removesuffix)):
        for _ in range(_STACKED_AFFIXES):
            for affix in affixes:
                rest = remove(word, affix)
                if rest and rest != word and can_stand_alone.py_func(ord(rest[0]), len(rest), len(affix)):
                    word = rest
                    break
    return word
