"""What detection learns of each language from its pack, one script at a time."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spsa.core.memory import aligned
from spsa.languages.pack import Pack, load_pack, lookalikes, pack_codes
from spsa.text.array_cache import cached_arrays
from spsa.text.characters import script_number, unaccented
from spsa.text.corpus import tokenize
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.text import codes
from spsa_kernels.text.detection import GRAM_BITS, LANE_STEP, count_grams, votes_of_listed

_FUNCTION_LISTS = [
    *(("negation", key) for key in ("forward", "backward")),
    *(("grammar", key) for key in ("contrasts", "concessions", "conjunctions", "intensifiers")),
    *(("grammar", key) for key in ("we", "you", "determiners", "copulas", "joiners", "common")),
]
_CONTENT_LISTS = [
    *(("grammar", key) for key in ("diminishers", "wishes", "requests", "middling", "story")),
    *(("topics", key) for key in ("things", "vague")),
    ("negation", "exceptions"),
    ("exports", "fillers"),
    ("forms", "spellings"),
]
# The shares of running text that are listed function words, other listed words, and either of
# these typed without accents.
_SHARES = (0.45, 0.25, 0.05)
# A short list covers less of a text, and does not make each of its words likelier.
_LEAST_COUNTS = (250, 2500, 2500)
# Reviews in other scripts name brands in Latin letters, and the reverse is rare.
_LATIN_WEIGHT = 0.4
# In bits, for a language that has no pack, or that is usually written in another script.
_HANDICAP = 4.0
_NO_LANGUAGE = -10_000  # The head start of a lane that only pads the vectors.


class Families(NamedTuple):
    """Scripts that one language mixes are a family. The last family is all unlisted scripts."""

    scripts: np.ndarray
    owners: np.ndarray  # each script's family, and then the last family
    weights: np.ndarray  # how much a word counts towards its family
    members: list[list[Pack]]


class Profiles(NamedTuple):
    """Arguments of `spsa_kernels.text.detection.vote_words`."""

    grams: np.ndarray
    listed: tuple[np.ndarray, ...]
    n_lanes: int


@cache
def families() -> Families:
    packs = [*map(load_pack, pack_codes()), *lookalikes()]
    # Latin is a family of its own, though Hindi is typed in it too. Kana go with Han.
    first_scripts = {pack.scripts[0]: {pack.scripts[0]} for pack in packs}
    for pack in packs:
        first_scripts[pack.scripts[0]] |= set(pack.scripts).difference(first_scripts)
    groups = list(first_scripts.values())
    owners = {script: number for number, group in enumerate(groups) for script in sorted(group)}
    weights = [_LATIN_WEIGHT if "Latin" in group else 1 for group in groups]
    return Families(
        np.array([script_number(script) for script in owners], np.uint32),
        np.array([*owners.values(), len(groups)], np.int8),
        np.array([*weights, 1], np.float32),
        [*([pack for pack in packs if group.intersection(pack.scripts)] for group in groups), []],
    )


@cache
def lanes() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each family's weight, and (families, lanes) each lane's language and head start."""
    scripts, owners, weights, members = families()
    width = -(-max(map(len, members)) // LANE_STEP) * LANE_STEP
    unknown = len(pack_codes())
    numbers = {code: number for number, code in enumerate(pack_codes())}
    languages = np.full((len(members), width), unknown, np.int8)
    head_starts = np.full(languages.shape, _NO_LANGUAGE, np.float32)
    head_starts[:, 0] = 0  # A script that no pack uses has one lane, for the unknown language.
    for family, packs in enumerate(members):
        for lane, pack in enumerate(packs):
            languages[family, lane] = numbers.get(pack.code, unknown)
            is_home = script_number(pack.scripts[0]) in scripts[owners[:-1] == family]
            head_starts[family, lane] = 0 if pack.code in numbers and is_home else -_HANDICAP
    return weights, languages, head_starts


@cache
def load_profiles(family: int) -> Profiles:
    grams, *listed = cached_arrays(f"script-{family}", "", lambda: _learn(family))
    return Profiles(aligned(grams), tuple(listed), len(families().members[family]))


def _learn(family: int) -> list[np.ndarray]:
    packs = families().members[family]
    corpus = tokenize([text for pack in packs for text in _texts(pack)], 1)
    vocabulary, width = corpus.vocabulary, -(-len(packs) // LANE_STEP) * LANE_STEP
    grams = np.zeros((1 << GRAM_BITS, width), np.uint16)
    chances = np.zeros((len(vocabulary), width), np.float32)
    parts = [corpus.tokens[a:b] for a, b in pairwise(corpus.document_token_offsets)]
    for lane in range(len(packs)):
        own = _word_chances(parts[3 * lane : 3 * lane + 3], vocabulary)
        words = np.flatnonzero(own)
        chances[words, lane] = own[words]
        count_grams(vocabulary.letters, vocabulary.letter_offsets, words, lane, grams)
    votes = votes_of_listed(
        vocabulary.letters, vocabulary.letter_offsets, grams, chances, len(packs)
    )
    return [grams, vocabulary.index.slots, vocabulary.keys, chances > 0, votes]


def _texts(pack: Pack) -> list[str]:
    """A pack's function words, its other words, and both without accents."""
    function_words = "\n".join(pack.text(*place) for place in _FUNCTION_LISTS)
    content = "\n".join([pack.opinion_text, pack.letters, *(pack.text(*p) for p in _CONTENT_LISTS)])
    everything = f"{function_words}\n{content}"
    bare = unaccented(everything) if pack.accents_optional else everything
    texts = [function_words, content, bare if bare != everything else ""]
    return [text.replace(",", " ") for text in texts]


def _word_chances(parts: list[np.ndarray], vocabulary: Vocabulary) -> np.ndarray:
    """(V,) how likely each word is in running text. Short and often listed words are likelier."""
    chances = np.zeros(len(vocabulary))
    sightings = np.bincount(np.concatenate(parts[:2]), minlength=len(vocabulary))
    for tokens, share, least in zip(parts, _SHARES, _LEAST_COUNTS, strict=True):
        words = np.unique(tokens[vocabulary.kinds[tokens] == codes.WORD])
        lengths = vocabulary.letter_offsets[words + 1] - vocabulary.letter_offsets[words]
        weights = np.maximum(sightings[words], 1) / np.maximum(lengths, 2)
        if len(words):
            chances[words] += share * weights / (weights.mean() * max(len(words), least))
    return chances
