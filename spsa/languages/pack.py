"""Reading the language packs. A pack's files are opened when they are first needed."""

import tomllib
from collections.abc import Container
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from spsa.core.errors import InputError

_FOLDER = Path(__file__).with_name("packs")

# What an opinion can say of a thing, in any language. "other" is number 0.
QUALITIES = tuple(
    """other verdict
    dirty smelly pests noisy slow late rude unhelpful unresponsive incompetent dishonest fake
    expensive charged broken damaged flimsy short-lived crashing buggy disconnecting locked-out
    inaccurate confusing difficult missing wrong small big crowded far old ugly dark cold hot wet
    weak uncomfortable unsafe harmful bland stale overcooked undercooked greasy salty sweet boring
    repetitive adverts disorganised stressful underpaid unfair
    clean fragrant quiet fast punctual friendly helpful competent honest genuine cheap free working
    durable accurate easy spacious compact near modern beautiful bright cosy comfortable safe tasty
    fresh generous varied fun flexible""".split()
)


class Opinion(NamedTuple):
    entry: str  # as the pack writes it, with any = or *
    score: float  # from -3 to 3
    quality: str  # such as "noisy", "verdict" or "other"


@dataclass(eq=False)
class Pack:
    """One language's lists. docs/language-packs.md says what each holds."""

    code: str
    _tables: dict[str, Any]

    @property
    def name(self) -> str:
        return self._tables["name"]

    @property
    def scripts(self) -> list[str]:
        return self._tables["scripts"]

    @property
    def letters(self) -> str:
        return self._tables.get("letters", "")

    @property
    def stemmer(self) -> str | None:
        return self._tables.get("stemmer")

    @property
    def stems_opinions(self) -> bool:
        """Whether an opinion entry also matches the words that have its stem."""
        return self._tables.get("stem_opinions", self.stemmer is not None)

    @property
    def accents_optional(self) -> bool:
        """Whether reviewers leave the language's accents out."""
        return self._tables.get("accents_optional", True)

    @property
    def capitalises_nouns(self) -> bool:
        return self._tables.get("topics", {}).get("capitalised", False)

    def tables_without(self, keys: Container[str]) -> dict[str, Any]:
        """The other sections and settings, as pack.toml holds them."""
        return {key: table for key, table in self._tables.items() if key not in keys}

    def words(self, section: str, key: str) -> list[str]:
        """One list, which is empty if the language has no use for it."""
        return read_entries(self.text(section, key))

    def text(self, section: str, key: str) -> str:
        """One list as it is written, for callers that tokenize it anyway."""
        return self._tables.get(section, {}).get(key, "")

    def pairs(self, section: str, key: str) -> dict[str, str]:
        """A list of entries such as `variant=standard`."""
        return read_pairs(self.text(section, key))

    @property
    def months(self) -> list[list[str]]:
        """The names of each month, from January on."""
        return [read_entries(names) for names in self._tables.get("exports", {}).get("months", [])]

    @cached_property
    def opinions(self) -> list[Opinion]:
        path = _FOLDER / self.code / "opinions.txt"
        return read_opinions(path) if path.exists() else []

    @property
    def opinion_text(self) -> str:
        """All opinion entries as one text, which is quicker to come by than `opinions`."""
        path = _FOLDER / self.code / "opinions.txt"
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        return "\n".join(line.partition(": ")[2] for line in lines if not line.startswith("#"))

    @cached_property
    def has_glossary(self) -> bool:
        return (_FOLDER / self.code / "glossary.txt").exists()

    @cached_property
    def glossary(self) -> list[tuple[str, str]]:
        """Each entry of the glossary with its English, in the order of the file."""
        if not self.has_glossary:
            return []
        lines = (_FOLDER / self.code / "glossary.txt").read_text("utf-8").splitlines()
        pairs = (line.partition(": ") for line in lines if not line.startswith("#"))
        return [(entry, english) for english, _, own in pairs for entry in read_entries(own)]


def read_opinions(path: Path) -> list[Opinion]:
    opinions, score = [], 0.0
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            score = float(line.strip("[] "))
        elif line and not line.startswith("#"):
            quality, _, entries = line.partition(": ")
            opinions += [Opinion(entry, score, quality) for entry in read_entries(entries)]
    return opinions


def symbol_opinions() -> list[Opinion]:
    """Emoji and emoticons, which every language shares."""
    return read_opinions(_FOLDER.with_name("symbols.txt"))


def read_pairs(text: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in read_entries(text))
    return {variant: standard for variant, _, standard in pairs}


@cache
def pack_codes() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in _FOLDER.glob("*/pack.toml")))


@cache
def load_pack(code: str) -> Pack:
    if code not in pack_codes():
        raise InputError(f"There is no language {code!r}. Choose from {', '.join(pack_codes())}.")
    return Pack(code, tomllib.loads((_FOLDER / code / "pack.toml").read_text("utf-8")))


@cache
def words_of_all_packs(section: str, key: str) -> frozenset[str]:
    """One list in every language at once, for text whose language is not known."""
    return frozenset(word for code in pack_codes() for word in load_pack(code).words(section, key))


@cache
def lookalikes() -> list[Pack]:
    """Languages without a pack, with just enough words to tell them from those that have one."""
    tables = tomllib.loads(_FOLDER.with_name("lookalikes.toml").read_text("utf-8"))
    return [Pack(code, table) for code, table in tables.items() if code not in pack_codes()]


def read_entries(text: str) -> list[str]:
    return [entry for piece in text.replace("\n", ",").split(",") if (entry := piece.strip())]
