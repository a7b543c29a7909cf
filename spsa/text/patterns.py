"""From a pack's lists to the tables of patterns and phrases that the kernels search."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import Opinion, Pack, read_pairs
from spsa.text.characters import code_points, unaccented
from spsa.text.corpus import tokenize
from spsa.text.vocabulary import KeyIndex, offsets_of
from spsa.text.word_forms import snowball, standard_letters
from spsa_kernels.keys import word_keys
from spsa_kernels.text import patterns as layout
from spsa_kernels.text import roles
from spsa_kernels.text.variants import LONGEST_HEAD, SHORTEST_HEAD

_ROLE_LISTS = {
    ("negation", "forward"): roles.FORWARD_NEGATOR,
    ("negation", "backward"): roles.BACKWARD_NEGATOR,
    ("negation", "exceptions"): roles.EXCEPTION,
    ("grammar", "contrasts"): roles.CONTRAST | roles.BARRIER,
    ("grammar", "concessions"): roles.CONCESSION | roles.BARRIER,
    ("grammar", "conjunctions"): roles.CONJUNCTION,
    ("grammar", "intensifiers"): roles.INTENSIFIER,
    ("grammar", "diminishers"): roles.DIMINISHER,
    ("grammar", "excess"): roles.EXCESS,
    ("grammar", "wishes"): roles.WISH,
    ("grammar", "requests"): roles.REQUEST,
    ("grammar", "middling"): roles.MIDDLING,
    ("grammar", "story"): roles.STORY,
    ("grammar", "we"): roles.WE,
    ("grammar", "you"): roles.YOU,
    ("grammar", "determiners"): roles.DETERMINER,
    ("grammar", "copulas"): roles.COPULA,
    ("grammar", "joiners"): roles.JOINER,
    ("grammar", "common"): roles.COMMON,
    ("topics", "things"): roles.THING,
    ("topics", "vague"): roles.VAGUE,
}
# Lists that a pack may leave out, and the lists of its grammar that then stand in for them.
_DERIVED_LISTS = {
    "barriers": (roles.BARRIER, ["conjunctions"]),
    "skipped": (roles.SKIPPED, ["intensifiers", "excess", "determiners", "copulas"]),
}
_AFFIX_LISTS = {
    ("forms", "prefixes"): layout.CLITIC_PREFIX,
    ("forms", "suffixes"): layout.CLITIC_SUFFIX,
    ("negation", "prefixes"): layout.NEGATING_PREFIX,
    ("negation", "suffixes"): layout.NEGATING_SUFFIX,
}

# Heads are of no use if the stemmer changes the start of more words than this, as Arabic's does.
_MOST_CHANGED_HEADS = 0.01

Pattern = tuple[int, str]  # Its kind and its letters.


class Compiled(NamedTuple):
    """The kernels' arguments, which `spsa_kernels.text.patterns` lays out."""

    patterns: tuple[np.ndarray, ...]
    phrases: tuple[np.ndarray, ...]
    longest: np.ndarray
    standards: tuple[np.ndarray, np.ndarray]


def compile_pack(pack: Pack, opinions: Sequence[Opinion]) -> Compiled:
    """`opinions[i]` becomes entry i + 1. Of two that are written alike, the later counts."""
    listed = _role_entries(pack)
    written = {opinion.entry: number for number, opinion in enumerate(opinions, 1)}
    respelled, phrases = _spellings(pack)
    for entries in (listed, written):
        for variant, standard in phrases.items():
            for entry in [entry for entry in entries if standard in entry]:
                entries.setdefault(entry.replace(standard, variant), entries[entry])
    reader = _Reader(pack, [*written, *listed], respelled)
    trie = _Trie()
    # Earlier claims stand, so a spelling without accents never displaces a word that is spelled so.
    for forms in reader.forms():
        taken = set(trie.listed)
        for entry, bits in listed.items():
            if (path := forms.path(entry, stemmed=False)) and path not in taken:
                trie.add(path, 0, bits)
        taken = taken and set(trie.listed)
        for entry, number in sorted(written.items(), key=lambda item: -item[1]):
            for stemmed in (False, True):
                if (path := forms.path(entry, stemmed)) and path not in taken:
                    trie.add(path, number, 0)
    for head in _heads(reader.words, reader.stems) if pack.stems_opinions else ():
        trie.row((layout.HEAD, head))
    for number, variant in enumerate(respelled):
        trie.row((layout.RESPELLED, variant))[layout.STANDARD] = number
    for (section, key), kind in _AFFIX_LISTS.items():
        for affix in pack.words(section, key):
            letters = standard_letters(affix.strip("*"), pack.code)
            for spelling in (letters, unaccented(letters)):
                trie.row((kind, spelling))
    return Compiled(*trie.tables(), _ragged(list(respelled.values())))


def _role_entries(pack: Pack) -> dict[str, int]:
    lists = [(pack.words(*place), bits) for place, bits in _ROLE_LISTS.items()]
    for key, (bits, stand_ins) in _DERIVED_LISTS.items():
        derived = [word for other in stand_ins for word in pack.words("grammar", other)]
        lists.append((pack.words("negation", key) or derived, bits))
    entries: dict[str, int] = {}
    for words, bits in lists:
        for word in words:
            for entry in word.split("/") if bits == roles.THING else [word]:
                entries[entry] = entries.get(entry, 0) | bits
    return entries


def _spellings(pack: Pack) -> tuple[dict[str, str], dict[str, str]]:
    """The variant spellings of single tokens, and those where either side is several tokens."""
    spelled = standard_letters(pack.text("forms", "spellings"), pack.code)
    pairs = [(old, new) for old, new in read_pairs(spelled).items() if old != new]
    lengths = np.diff(tokenize(list(map(" ".join, pairs)), 1).document_token_offsets).tolist()
    single = {old: new for (old, new), length in zip(pairs, lengths, strict=True) if length == 2}
    return single, {old: new for old, new in pairs if old not in single}


def _unaccented_all(words: list[str]) -> list[str]:
    return unaccented("\n".join(words)).split("\n")


def _heads(words: list[str], stems: list[str]) -> set[str]:
    """How the words that have these stems begin. A stem's last letter may not be the word's."""
    heads = [
        stem[: max(len(stem) - 1, SHORTEST_HEAD)][:LONGEST_HEAD] for stem in _unaccented_all(stems)
    ]
    kept = sum(map(str.startswith, _unaccented_all(words), heads))
    return set(heads) if kept >= (1 - _MOST_CHANGED_HEADS) * len(words) else set()


class _Forms(NamedTuple):
    """The patterns of each piece of an entry between spaces, as spelled and as stemmed."""

    spelled: dict[str, tuple[Pattern, ...]]
    stemmed: dict[str, tuple[Pattern, ...]]

    def path(self, entry: str, stemmed: bool) -> tuple[Pattern, ...]:
        pieces = self.stemmed if stemmed else self.spelled
        if " " not in entry:
            return pieces.get(entry, ())
        return sum([pieces.get(piece, ()) for piece in entry.split(" ")], ())


class _Reader:
    """Cuts entries into tokens with the tokenizer that reads the reviews."""

    def __init__(self, pack: Pack, entries: list[str], respelled: dict[str, str]) -> None:
        self.pack = pack
        self.pieces = list(dict.fromkeys(" ".join(entries).split(" ")))
        self.corpus = tokenize([piece.strip("=*") for piece in self.pieces], 1)
        lines = standard_letters(self.corpus.vocabulary.lines, pack.code)
        self.words = [respelled.get(word, word) for word in lines.split("\n")]
        self.stems = snowball(self.words, pack.code)

    def forms(self) -> Iterator[_Forms]:
        """The entries' patterns with their accents, and then without."""
        yield self._forms(self.words, self.stems)
        if (bare := _unaccented_all(self.words)) != self.words:
            yield self._forms(bare, snowball(bare, self.pack.code))

    def _forms(self, words: list[str], stems: list[str]) -> _Forms:
        exact = [(layout.EXACT, word) for word in words]
        loose = [(layout.STEM, stem) for stem in stems] if self.pack.stems_opinions else exact
        tokens, offsets = self.corpus.tokens.tolist(), self.corpus.document_token_offsets.tolist()
        forms = _Forms({}, {})
        for piece, (start, end) in zip(self.pieces, pairwise(offsets), strict=True):
            if start == end:
                continue
            *before, last = tokens[start:end]
            path = tuple(exact[token] for token in before) if before else ()
            if "*" in (piece[0], piece[-1]):
                kind = layout.BEGINNING if piece[-1] == "*" else layout.ENDING
                spelled = stemmed = (kind, words[last])
            else:
                spelled, stemmed = exact[last], exact[last] if piece[0] == "=" else loose[last]
            forms.spelled[piece], forms.stemmed[piece] = (*path, spelled), (*path, stemmed)
        return forms


class _Trie:
    def __init__(self) -> None:
        self.patterns: dict[Pattern, list[int]] = {}
        self.phrases: dict[tuple[Pattern, ...], list[int]] = {}
        self.listed: set[tuple[Pattern, ...]] = set()

    def row(self, pattern: Pattern) -> list[int]:
        return self.patterns.setdefault(pattern, [0] * layout.PATTERN_COLUMNS)

    def add(self, path: tuple[Pattern, ...], entry: int, bits: int) -> None:
        row = self.row(path[0])
        for length in range(2, len(path) + 1):
            following = self.row(path[length - 1])
            self.row(path[0])[layout.IN_PHRASE] = following[layout.IN_PHRASE] = 1
            if not following[layout.SIGNATURE]:
                following[layout.SIGNATURE] = 1 << len(self.phrases) % 31
            row[layout.FOLLOWERS] |= following[layout.SIGNATURE]
            row = self.phrases.setdefault(path[:length], [0] * layout.PATTERN_COLUMNS)
        row[layout.ENTRY] = row[layout.ENTRY] or entry
        row[layout.ROLES] |= bits
        self.listed.add(path)

    def tables(self) -> tuple[tuple[np.ndarray, ...], tuple[np.ndarray, ...], np.ndarray]:
        """The patterns, the phrases, and the length of the longest pattern of each kind."""
        paths = [*((pattern,) for pattern in self.patterns), *self.phrases]
        nodes = dict(zip(paths, range(len(paths)), strict=True))
        rows = [*self.patterns.values(), *self.phrases.values()]
        table = np.array(rows, np.int32).reshape(-1, layout.PATTERN_COLUMNS)
        kinds = np.array([kind for kind, _ in self.patterns], np.uint64)
        letters, offsets = _ragged([letters for _, letters in self.patterns])
        patterns = KeyIndex(word_keys(letters, offsets) + kinds)
        edges = [nodes[path[:-1]] << 32 | nodes[path[-1:]] for path in self.phrases]
        phrases = KeyIndex(np.array(edges, np.uint64))
        longest = np.zeros(layout.N_KINDS, np.int64)
        np.maximum.at(longest, kinds.astype(np.int64), np.diff(offsets))
        sieve = layout.build_sieve(kinds, letters, offsets)
        return (
            (patterns.slots, patterns.keys, table, sieve),
            (phrases.slots, phrases.keys, table),
            longest,
        )


def _ragged(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    return code_points("".join(words)), offsets_of(list(map(len, words)))
