"""From a pack's lists to the tables of patterns and phrases that the kernels search."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spsa.languages.pack import Opinion, Pack, read_pairs
from spsa.text.array_cache import cached_arrays
from spsa.text.characters import unaccented
from spsa.text.corpus import tokenize
from spsa.text.trie import Pattern, Trie, ragged
from spsa.text.word_forms import snowball, standard_letters
from spsa_kernels.text import patterns as layout
from spsa_kernels.text import roles
from spsa_kernels.text.variants import LONGEST_HEAD, SHORTEST_HEAD

_ROLE_LISTS = {
    ("negation", "forward"): roles.FORWARD_NEGATOR,
    ("negation", "backward"): roles.BACKWARD_NEGATOR,
    ("negation", "exceptions"): roles.EXCEPTION,
    ("negation", "companions"): roles.HOLDS_NEGATOR,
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
_MOST_CHANGED_HEADS = 0.02
_SHORTEST_INFLECTED = 3


class Compiled(NamedTuple):
    """The kernels' arguments, which `spsa_kernels.text.patterns` lays out."""

    patterns: tuple[np.ndarray, ...]
    phrases: tuple[np.ndarray, ...]
    longest: np.ndarray
    standards: tuple[np.ndarray, np.ndarray]


def compile_pack(pack: Pack, opinions: Sequence[Opinion]) -> Compiled:
    """`opinions[i]` becomes entry i + 1. Of two that are written alike, the later counts."""
    inputs = repr(pack) + "\n".join([f"{one.entry} {one.score == 0}" for one in opinions])
    kind = "own" if len(opinions) == len(pack.opinions) else "extended"
    name = f"{pack.code}-{type(pack).__name__}-{kind}"
    build = partial(_compile, pack, opinions)
    # A few entries compile at once, and would only push a whole pack out of the cache.
    arrays = cached_arrays(name, inputs, build) if len(opinions) > 200 else build()
    slots, keys, table, sieve, phrase_slots, phrase_keys, longest, letters, offsets = arrays
    phrases = phrase_slots, phrase_keys, table
    return Compiled((slots, keys, table, sieve), phrases, longest, (letters, offsets))


def _compile(pack: Pack, opinions: Sequence[Opinion]) -> list[np.ndarray]:
    listed = role_entries(pack)
    written = {opinion.entry: number for number, opinion in enumerate(opinions, 1)}
    # The first entry to claim a stem keeps it: the latest one that has a score.
    written = dict(
        sorted(written.items(), key=lambda pair: (not opinions[pair[1] - 1].score, -pair[1]))
    )
    respelled, phrases = _spellings(pack)
    for entries in (listed, written):
        for variant, standard in phrases.items():
            for entry in [entry for entry in entries if standard in entry]:
                entries.setdefault(entry.replace(standard, variant), entries[entry])
    reader = _Reader(pack, [*written, *listed], respelled)
    trie = Trie()
    # Earlier claims stand, so a spelling without accents never displaces a word that is spelled so.
    for forms in reader.forms():
        _add_entries(trie, forms, listed, written)
    if pack.stems_opinions:
        _add_inflections(trie, pack, written)
        for head in _heads(trie, reader.words, reader.stems):
            trie.row((layout.HEAD, head))
    for number, variant in enumerate(respelled):
        trie.row((layout.RESPELLED, variant))[layout.STANDARD] = number
    for (section, key), kind in _AFFIX_LISTS.items():
        for affix in pack.words(section, key):
            letters = standard_letters(affix.strip("*"), pack.code)
            for spelling in (letters, unaccented(letters)):
                trie.row((kind, spelling))
    return [*trie.tables(), *ragged(list(respelled.values()))]


def _add_entries(
    trie: Trie, forms: "_Forms", listed: dict[str, int], written: dict[str, int]
) -> None:
    taken = set(trie.listed)
    for entry, bits in listed.items():
        if (path := forms.path(entry, stemmed=False)) and path not in taken:
            trie.add(path, 0, bits)
    taken = taken and set(trie.listed)
    negators = {
        path[0]
        for path in trie.listed
        if len(path) == 1 and trie.row(path[0])[layout.ROLES] & roles.NEGATOR
    }
    for entry, number in written.items():
        spelled, stemmed = forms.path(entry, stemmed=False), forms.path(entry, stemmed=True)
        is_phrase = len(spelled) > 1
        holds_negator = " " in entry and not negators.isdisjoint(spelled)
        for path in [stemmed] if is_phrase else {spelled, stemmed}:
            if path and path not in taken:
                trie.add(path, number, roles.HOLDS_NEGATOR * holds_negator)
        if stemmed != spelled and not is_phrase:
            row = trie.row(stemmed[0])
            row[layout.OPINION_LENGTH] = min(row[layout.OPINION_LENGTH] or len(entry), len(entry))
    for entry in (entry for entry, bits in listed.items() if bits & (roles.THING | roles.VAGUE)):
        stemmed = forms.path(entry, stemmed=True)
        if len(stemmed) == 1 and stemmed[0] in trie.patterns and entry not in written:
            trie.row(stemmed[0])[layout.NOUN_LENGTH] = len(entry)


def _add_inflections(trie: Trie, pack: Pack, written: dict[str, int]) -> None:
    """List the forms of opinions to which the stemmer gives another stem: parfait, parfaite."""
    groups = [endings.split("/") for endings in pack.words("forms", "inflections")]
    words = [entry for entry in written if entry.isalpha()] if groups else []
    forms = {
        word.removesuffix(first) + other: word
        for first, *others in groups
        for word in words
        if word.endswith(first) and len(word) - len(first) >= _SHORTEST_INFLECTED
        for other in others
    }
    spellings = [*words, *forms]
    stems = dict(zip(spellings, snowball(spellings, pack.code), strict=True))
    for form, word in forms.items():
        if stems[form] != stems[word]:
            for spelling in {form, unaccented(form) if pack.accents_optional else form}:
                if (path := ((layout.EXACT, spelling),)) not in trie.listed:
                    trie.add(path, written[word], 0)


def role_entries(pack: Pack) -> dict[str, int]:
    """Every entry of a pack's lists of grammar and topics, with its roles."""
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


def _heads(trie: Trie, words: list[str], stems: list[str]) -> set[str]:
    """How the words that have a listed stem begin, if that can be told from the stems."""

    def heads_of(stems: list[str]) -> list[str]:
        # A stem's last vowel may not be the word's: care, caring; happi, happy.
        cut = (
            max(stem.rstrip("aeiouy"), stem[:SHORTEST_HEAD], key=len)
            for stem in _unaccented_all(stems)
        )
        return [head[:LONGEST_HEAD] for head in cut]

    pairs = zip(_unaccented_all(words), heads_of(stems), strict=True)
    changed = [word for word, head in pairs if not word.startswith(head)]
    if len(changed) > _MOST_CHANGED_HEADS * len(words):
        return set()
    listed = [letters for kind, letters in trie.patterns if kind == layout.STEM]
    return set(heads_of(listed + changed))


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
        if self.pack.accents_optional and (bare := _unaccented_all(self.words)) != self.words:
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
