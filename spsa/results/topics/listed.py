"""What the [topics] section of a language's pack says, in a form to look words up in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from spsa.languages.pack import Pack, load_pack, pack_codes
from spsa.results.word_forms import SHORTEST_BASE
from spsa.text.characters import unaccented
from spsa.text.lexicon import load_lexicon
from spsa.text.word_forms import standard_letters, stems

# Stands in for the entry of a noun that is too general to be a topic.
VAGUE = "?"
# "Park" has the stem of "parking", but lacks more letters than this, so it is no form of it.
ENDING_LOST = 2
# A weaker opinion that is no adjective, such as "woke", often strays from its quality's topic.
_PLAIN_OPINION = 2


class Key(NamedTuple):
    """A word or phrase joined up, so that "sound bar" and "soundbar" are alike."""

    letters: str  # standard ones, without accents
    stem: str


def keys_of(phrases: Sequence[Sequence[str]], code: str) -> list[Key]:
    found = iter(stems([word for words in phrases for word in words], code))
    spellings = _letters("\n".join(map("".join, phrases)), code).split("\n")
    return [
        Key(letters, "".join(next(found) for _ in words))
        for words, letters in zip(phrases, spellings, strict=False)
    ]


def _letters(text: str, code: str) -> str:
    return unaccented(standard_letters(text, code) if code in pack_codes() else text)


@dataclass(frozen=True, eq=False)
class ListedTopics:
    """A topic goes by its entry in the pack, such as "smell/scent/fragrance"."""

    code: str
    by_letters: dict[str, str] = field(default_factory=dict)
    # The length of each listed word that has the stem, and its entry.
    by_stem: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    # The entries that opinions of a quality may imply.
    by_quality: dict[str, list[str]] = field(default_factory=dict)
    broader: dict[str, str] = field(default_factory=dict)  # from "pizza" to "food/meal"
    capitalises_nouns: bool = False
    stems_are_words: bool = False  # as they are where only particles come off

    def entry(self, key: Key) -> str | None:
        """The entry that lists this word or another form of it."""
        letters = key.letters
        if letters in self.by_letters:
            return self.by_letters[letters]
        forms = self.by_stem.get(key.stem, ())
        near = [form for form in forms if form[0] - len(letters) <= ENDING_LOST]
        return min(near, key=lambda form: abs(form[0] - len(letters)))[1] if near else None

    def implied(self, key: Key, opinion: int, is_adjective: bool) -> list[str]:
        """The entries that a word may imply, given its row in the opinions of the lexicon."""
        entry, score, quality = load_lexicon(self.code).opinions[opinion]
        if quality not in self.by_quality or not (is_adjective or abs(score) >= _PLAIN_OPINION):
            return []
        # "Politics" and "polite" have one stem, so a form must keep close to what is listed.
        listed, written = _letters(re.sub(r"[\s'=*-]", "", entry), self.code), key.letters
        head = listed[: max(SHORTEST_BASE, len(listed) - ENDING_LOST)]
        is_form = abs(len(written) - len(listed)) <= 1 and head in written
        return self.by_quality[quality] if is_form or written.startswith(listed) else []


@cache
def listed_topics(code: str) -> ListedTopics:
    """Empty for a language without a pack."""
    if code not in pack_codes():
        return ListedTopics(code)
    pack = load_pack(code)
    listed = ListedTopics(
        code,
        capitalises_nouns=pack.capitalises_nouns,
        stems_are_words=not pack.stemmer,
    )
    entries = dict.fromkeys(pack.words("topics", "vague"), VAGUE)
    for entry in pack.words("topics", "things"):
        entries |= dict.fromkeys(entry.split("/"), entry)
    keys = keys_of([re.split(r"[\s'-]+", noun) for noun in entries], code)
    for (letters, stem), entry in zip(keys, entries.values(), strict=True):
        listed.by_letters[letters] = entry
        listed.by_stem.setdefault(stem, []).append((len(letters), entry))
    for noun, quality in _relations(pack, "implied"):
        listed.by_quality.setdefault(quality, []).append(entries[noun])
    for broad, narrow in _relations(pack, "narrower"):
        listed.broader[entries[narrow]] = entries[broad]
    return listed


def _relations(pack: Pack, key: str) -> list[tuple[str, str]]:
    """The pairs in a list of entries such as `price=expensive/cheap`."""
    lines = (line.split("=") for line in pack.words("topics", key))
    return [(noun, other) for noun, others in lines for other in others.split("/")]
