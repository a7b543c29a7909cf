"""Votes of a text's words for the languages of one script.

Each language has a column, or lane, and their number is a multiple of 16. `grams` counts the runs
of one to three letters in each language's listed words, by hash. `listed` is (slots, keys,
chances): how likely each listed word is to be the next word of a text in each language.
"""

import numpy as np

from spsa_kernels.jit import fast_kernel, inline, int64, kernel
from spsa_kernels.keys import find_slot
from spsa_kernels.text import codes
from spsa_kernels.vectors import load, store

GRAM_BITS = 16
_EDGE = 32  # A space stands before and after each word.
_SMOOTHING = np.float32(
    6
)  # A shorter run of letters counts as this many sightings of a longer one.
_UNLISTED_SHARE = np.float32(0.3)  # Of the words in running text.
_LONGEST_WORD = 12  # Later letters add little, and their chances would underflow.
_MOST_WORDS = 96  # A longer text is sampled evenly.
# Votes are in bits. They are capped, so that one name or loan word cannot outvote a sentence.
_STRONGEST_VOTE = np.float32(9)
_UNLISTED_WEIGHT = np.float32(0.6)  # Spelling alone is weaker evidence than a listed word.
_SURE_LEAD = np.float32(14)  # With this lead from listed words, the others are not looked at.
_CLOSE = np.float32(3)  # A language this near to the best one is a contender.
_SHORTEST_STRANGE_TEXT, _LEAST_LISTED_SHARE = 10, 0.1
# What is known of a word.
_UNREAD, _FOREIGN, _UNLISTED, _VOTED, _LISTED = range(5)
NO_SCRIPT = -1


@inline
def _gram(first: int, second: int, third: int) -> np.uint64:
    packed = np.uint64(first) << np.uint64(42) | np.uint64(second) << np.uint64(21)
    packed = (packed | np.uint64(third)) * np.uint64(0x9E3779B97F4A7C15)
    return packed >> np.uint64(64 - GRAM_BITS)


@kernel
def count_grams(
    letters: np.ndarray, offsets: np.ndarray, words: np.ndarray, lane: int, grams: np.ndarray
) -> None:
    """Count the letters of these words in one lane. Row 0 of `grams` is the total."""
    for word in words:
        first, second = int64(_EDGE), int64(_EDGE)
        grams[_gram(0, first, second), lane] += 1
        for position in range(offsets[word], offsets[word + 1] + 1):
            letter = int64(letters[position]) if position < offsets[word + 1] else _EDGE
            grams[0, lane] += 1
            grams[_gram(0, 0, letter), lane] += 1
            grams[_gram(0, second, letter), lane] += 1
            grams[_gram(first, second, letter), lane] += 1
            first, second = second, letter


@kernel
def script_families(
    vocabulary: tuple[np.ndarray, ...], table: np.ndarray, scripts: np.ndarray, families: np.ndarray
) -> np.ndarray:
    """Each word's family: `families[i]` for `scripts[i]`, and the last for any other script."""
    _, kinds, letters, offsets = vocabulary
    found = np.empty(len(kinds), np.int8)
    for word in range(len(kinds)):
        script, place = table[letters[offsets[word]], codes.SCRIPT], 0
        while place < len(scripts) and scripts[place] != script:
            place += 1
        found[word] = families[place] if kinds[word] == codes.WORD else NO_SCRIPT
    return found


@kernel
def main_families(
    tokens: np.ndarray, offsets: np.ndarray, families: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The family that most of each text's words belong to, by weight."""
    found = np.empty(len(offsets) - 1, np.int8)
    totals = np.zeros(len(weights), np.float32)
    for text in range(len(found)):
        first, mixed = NO_SCRIPT, False
        for position in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            family = families[np.uint64(tokens[position])]
            mixed |= (family != first) & (min(family, first) != NO_SCRIPT)
            first = max(first, family)
        if mixed:
            totals[:] = 0
            for position in range(offsets[text], offsets[text + 1]):
                family = families[tokens[position]]
                if family != NO_SCRIPT:
                    totals[family] += weights[family]
            first = totals.argmax()
        found[text] = first
    return found


@fast_kernel
def vote(
    tokens: np.ndarray,
    offsets: np.ndarray,
    texts: np.ndarray,
    vocabulary: tuple[np.ndarray, ...],
    in_family: np.ndarray,
    grams: np.ndarray,
    listed: tuple[np.ndarray, ...],
    lanes: tuple[np.ndarray, np.ndarray],
    unknown: int,
    best: np.ndarray,
    contenders: np.ndarray,
) -> None:
    """Fill in the chosen texts' best language and, as bits, those that come close to it.

    `lanes` is each lane's language and its head start. `unknown` is the language of a text in which
    hardly a word is listed.
    """
    keys, _, letters, letter_offsets = vocabulary
    slots, listed_keys, chances = listed
    languages, head_starts = lanes
    width = len(head_starts)
    states = np.zeros(len(keys), np.uint8)
    votes = np.empty((len(keys), width), np.float32)
    totals = np.empty(width, np.float32)
    for text in texts:
        start, end = offsets[text], offsets[text + 1]
        step = 1 + (end - start - 1) // _MOST_WORDS
        for lane in range(width):
            totals[lane] = head_starts[lane]
        n_listed = n_unlisted = 0
        for position in range(start, end, step):
            word = np.uint64(tokens[np.uint64(position)])
            if states[word] == _UNREAD:
                row = slots[find_slot(slots, listed_keys, keys[word])]
                states[word] = (
                    _FOREIGN if not in_family[word] else _UNLISTED if row < 0 else _LISTED
                )
                if states[word] == _LISTED:
                    spelling = letters[letter_offsets[word] : letter_offsets[word + 1]]
                    _spelling_chances(spelling, grams, votes[word])
                    _add(votes[word], chances[row])
                    _to_votes(votes[word], len(languages), np.float32(1))
            if states[word] == _LISTED:
                _add(totals, votes[word])
                n_listed += 1
            else:
                n_unlisted += states[word] != _FOREIGN
        leader, lead = _leader(totals, len(languages))
        if n_unlisted and (lead < _SURE_LEAD or n_unlisted > n_listed):
            for position in range(start, end, step):
                word = np.uint64(tokens[np.uint64(position)])
                if states[word] == _UNLISTED:
                    spelling = letters[letter_offsets[word] : letter_offsets[word + 1]]
                    _spelling_chances(spelling, grams, votes[word])
                    _to_votes(votes[word], len(languages), _UNLISTED_WEIGHT)
                    states[word] = _VOTED
                if states[word] == _VOTED:
                    _add(totals, votes[word])
            leader, lead = _leader(totals, len(languages))
        n_words = n_listed + n_unlisted
        is_strange = n_words >= _SHORTEST_STRANGE_TEXT and n_listed < _LEAST_LISTED_SHARE * n_words
        best[text] = unknown if is_strange and lead < _SURE_LEAD else languages[leader]
        contenders[text] = np.uint64(1) << np.uint64(best[text])
        if lead < _CLOSE and not is_strange:
            for lane in range(len(languages)):
                if totals[lane] > totals[leader] - _CLOSE:
                    contenders[text] |= np.uint64(1) << np.uint64(languages[lane])


@inline
def _add(totals: np.ndarray, values: np.ndarray) -> None:
    for lane in range(0, len(totals), 16):
        store(totals, lane, load(totals, lane) + load(values, lane))


@inline
def _leader(totals: np.ndarray, n_lanes: int) -> tuple[int, np.float32]:
    """The lane with the most votes, and by how many it leads."""
    leader, first, second = 0, totals[0], np.float32(-1e9)
    for lane in range(1, n_lanes):
        total = totals[np.uint64(lane)]
        second = max(second, min(first, total))
        leader = lane if total > first else leader
        first = max(first, total)
    return leader, first - second


@inline
def _spelling_chances(spelling: np.ndarray, grams: np.ndarray, chances: np.ndarray) -> None:
    """How likely each language is to have an unlisted word that is spelled so."""
    for lane in range(len(chances)):
        chances[lane] = _UNLISTED_SHARE
    first, second = int64(_EDGE), int64(_EDGE)
    for position in range(min(len(spelling) + 1, _LONGEST_WORD)):
        letter = int64(spelling[position]) if position < len(spelling) else _EDGE
        total, ones = grams[0], grams[_gram(0, 0, letter)]
        before_twos, twos = grams[_gram(0, 0, second)], grams[_gram(0, second, letter)]
        before_threes, threes = grams[_gram(0, first, second)], grams[_gram(first, second, letter)]
        for lane in range(np.uint64(len(chances))):
            chance = (np.float32(ones[lane]) + np.float32(0.1)) / (total[lane] + _SMOOTHING)
            chance = (twos[lane] + _SMOOTHING * chance) / (before_twos[lane] + _SMOOTHING)
            chance = (threes[lane] + _SMOOTHING * chance) / (before_threes[lane] + _SMOOTHING)
            chances[lane] *= min(chance, np.float32(1))
        first, second = second, letter


@inline
def _to_votes(chances: np.ndarray, n_lanes: int, weight: np.float32) -> None:
    """Turn chances into each language's loss against the likeliest one, in bits."""
    highest = np.float32(1e-36)
    for lane in range(n_lanes):
        highest = max(highest, chances[lane])
    for lane in range(np.uint64(len(chances))):
        # The bits of a float are its logarithm to within a tenth, and come without a slow call.
        bits = np.float32(chances[lane] / highest).view(np.int32)
        loss = np.float32(bits) * np.float32(2.0**-23) - np.float32(127)
        chances[lane] = max(weight * loss, -weight * _STRONGEST_VOTE)
