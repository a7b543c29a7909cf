"""Votes of a text's words for the languages of one script.

Each language has a column, or lane, and their number is a multiple of LANE_STEP. `grams` counts the
runs of one to three letters in each language's listed words, by hash. `listed` is (slots, keys,
is_listed, votes) for the words that any of these languages list.
"""

import numpy as np

from spsa_kernels.jit import fast_kernel, inline, int64, kernel
from spsa_kernels.keys import find_slot
from spsa_kernels.text import codes
from spsa_kernels.vectors import load, prefetch, store

GRAM_BITS, LANE_STEP = 16, 32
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
# A text whose best language leads by less than this is open to what else is known of it.
WITHIN_REACH = 8
CLOSENESS_PER_BIT = 16
# A text of so many words is in an unknown language if the best one leads by little and lists few.
_SHORTEST_STRANGE_TEXT, _STRANGE_LEAD_PER_WORD, _LEAST_OWN_SHARE = 9, 0.8, 0.25
_STRANGE_LEAD = 6  # More than a default language can make up, and less than a whole export can.
NO_SCRIPT = -1
_FETCH_AHEAD = 24  # tokens, which take about as long as memory does to answer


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


@inline
def _main_family(
    tokens: np.ndarray, start: int, end: int, families: np.ndarray, weights: np.ndarray
) -> int:
    """The family that most of a text's words belong to, by weight."""
    present = 0
    for position in range(np.uint64(start), np.uint64(end)):
        present |= 1 << (families[np.uint64(tokens[position])] - NO_SCRIPT)
    present, main, most = present >> 1, int64(NO_SCRIPT), np.float32(0)
    is_mixed, family = present & (present - 1), 0
    while present >> family:
        if present >> family & 1:
            total = weights[family]
            if is_mixed:
                count = 0
                for position in range(np.uint64(start), np.uint64(end)):
                    count += families[np.uint64(tokens[position])] == family
                total *= np.float32(count)
            if total > most:
                main, most = family, total
        family += 1
    return main


@fast_kernel
def votes_of_listed(
    letters: np.ndarray, offsets: np.ndarray, grams: np.ndarray, chances: np.ndarray, n_lanes: int
) -> np.ndarray:
    """A row of zeros, then each listed word's votes, given its chance of coming next in a text."""
    votes = np.zeros((len(chances) + 1, chances.shape[1]), np.float32)
    for word in range(len(chances)):
        spelling, own = letters[offsets[word] : offsets[word + 1]], votes[word + 1]
        _spelling_chances(spelling, grams, own)
        for lane in range(len(own)):
            own[lane] += chances[word, lane]
        _to_votes(own, n_lanes, _script_weight(spelling[0]))
    return votes


@fast_kernel
def vote_words(
    vocabulary: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    grams: np.ndarray,
    listed: tuple[np.ndarray, ...],
    n_lanes: int,
    words: tuple[np.ndarray, ...],
) -> None:
    """Fill in the rows of `words`, the arrays of a `WordVotes`, for some words of one family."""
    keys, _, letters, letter_offsets = vocabulary
    slots, listed_keys, is_listed, listed_votes = listed
    _, in_any_list, in_list, votes = words
    for word in chosen:
        row, own = slots[find_slot(slots, listed_keys, keys[word])], votes[word, : grams.shape[1]]
        in_any_list[word] = row >= 0
        if row >= 0:
            for lane in range(len(own)):
                own[lane], in_list[word, lane] = listed_votes[row + 1, lane], is_listed[row, lane]
        else:
            spelling = letters[letter_offsets[word] : letter_offsets[word + 1]]
            _spelling_chances(spelling, grams, own)
            _to_votes(own, n_lanes, _UNLISTED_WEIGHT * _script_weight(spelling[0]))


@fast_kernel
def vote(
    tokens: np.ndarray,
    sentence_offsets: np.ndarray,
    text_offsets: np.ndarray,
    words: tuple[np.ndarray, ...],
    lanes: tuple[np.ndarray, ...],
    unknown: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """The arrays of a `Detection`, and how many of its texts are open.

    `lanes` is (each family's weight, and for each of its lanes the language and the head start).
    `unknown` is the language of a text that no lane fits. One without words gets the next number.
    """
    n_texts = len(text_offsets) - 1
    best, leads = np.empty(n_texts, np.int8), np.empty(n_texts, np.float32)
    closeness = np.zeros((n_texts, unknown + 1), np.uint8)
    totals, offsets = np.empty(lanes[2].shape[1], np.float32), (sentence_offsets, text_offsets)
    n_open = _vote_on_each(tokens, offsets, words, lanes, unknown, totals, (best, leads, closeness))
    return best, leads, closeness, n_open


@inline
def _vote_on_each(
    tokens: np.ndarray,
    offsets: tuple[np.ndarray, np.ndarray],
    words: tuple[np.ndarray, ...],
    lanes: tuple[np.ndarray, ...],
    unknown: int,
    totals: np.ndarray,
    found: tuple[np.ndarray, ...],
) -> int:
    """The loop over the texts. It stands apart because here no array's references are counted."""
    (sentences, texts), (best, leads, closeness), n_open = offsets, found, 0
    for text in range(len(best)):
        start, end = sentences[texts[text]], sentences[texts[text + 1]]
        best[text], leads[text] = _vote_on_text(
            tokens, start, end, words, lanes, unknown, totals, closeness[text]
        )
        n_open += leads[text] < WITHIN_REACH
    return n_open


@inline
def _vote_on_text(
    tokens: np.ndarray,
    start: int,
    end: int,
    words: tuple[np.ndarray, ...],
    lanes: tuple[np.ndarray, ...],
    unknown: int,
    totals: np.ndarray,
    closeness: np.ndarray,
) -> tuple[int, float]:
    """One text's language and its lead. Its closeness is filled in if the lead is small."""
    families, _, in_list, _ = words
    family = _main_family(tokens, start, end, families, lanes[0])
    if family == NO_SCRIPT:
        for language in range(len(closeness)):
            closeness[language] = 1
        return unknown + 1, 0.0
    languages, head_starts = lanes[1][family], lanes[2][family]
    step = 1 if end - start <= _MOST_WORDS else 1 + (end - start) // _MOST_WORDS
    sample = (start, end, step)
    n_listed, n_words = _add_votes(tokens, sample, words, family, True, head_starts, totals)
    leader, lead = _leader(totals)
    if n_listed < n_words and (lead < _SURE_LEAD or 2 * n_listed < n_words):
        _add_votes(tokens, sample, words, family, False, totals, totals)
        leader, lead = _leader(totals)
        if n_words >= _SHORTEST_STRANGE_TEXT and lead < _STRANGE_LEAD_PER_WORD * n_words:
            n_own = 0
            for position in range(start, end, step):
                n_own += families[tokens[position]] == family and in_list[tokens[position], leader]
            if n_own < _LEAST_OWN_SHARE * n_words:
                closeness[languages[leader]] = (WITHIN_REACH - _STRANGE_LEAD) * CLOSENESS_PER_BIT
                closeness[unknown] = WITHIN_REACH * CLOSENESS_PER_BIT
                return unknown, float(_STRANGE_LEAD)
    if lead < WITHIN_REACH:
        for lane in range(len(totals)):
            near = (WITHIN_REACH + totals[lane] - totals[leader]) * CLOSENESS_PER_BIT
            closeness[languages[lane]] = max(near, closeness[languages[lane]])
    return int64(languages[leader]), lead


@inline
def _add_votes(
    tokens: np.ndarray,
    sample: tuple[int, int, int],
    words: tuple[np.ndarray, ...],
    family: int,
    listed: bool,
    before: np.ndarray,
    totals: np.ndarray,
) -> tuple[int, int]:
    """Set `totals` to `before` plus the votes of a family's listed words, or of its unlisted ones.

    Returns the number of those that voted, and of all the family's words.
    """
    start, end, step = sample
    families, in_any_list, _, votes = words
    width, n_voted, n_words = len(totals), 0, 0
    for lane in range(0, width, LANE_STEP):
        low, high = load(before, lane), load(before, lane + 16)
        position, n_voted, n_words, previous = start, 0, 0, int64(-1)
        while position < end:
            word = np.uint64(tokens[np.uint64(position)])
            later = tokens[np.uint64(min(position + _FETCH_AHEAD, len(tokens) - 1))] * width + lane
            prefetch(votes, later)
            prefetch(votes, later + 16)
            # A word that is only repeated says no more of the language than it did once.
            is_own, previous = (families[word] == family) & (int64(word) != previous), int64(word)
            counts = is_own & (in_any_list[word] == listed)
            # A factor of 0 or 1 takes the place of a branch that could not be predicted.
            place, factor = int64(word) * width + lane, np.float32(counts)
            low, high = low + factor * load(votes, place), high + factor * load(votes, place + 16)
            n_voted, n_words = n_voted + counts, n_words + is_own
            position += step
        store(totals, lane, low)
        store(totals, lane + 16, high)
    return n_voted, n_words


@inline
def _leader(totals: np.ndarray) -> tuple[np.int32, np.float64]:
    """The lane with the most votes, and by how many it leads."""
    # A total in sixteenths of a bit and its lane make one integer, whose maximum vectorises.
    first = second = np.int32(-(2**31))
    for lane in range(np.uint64(len(totals))):
        first = max(first, _ranked(totals[lane], lane))
    for lane in range(np.uint64(len(totals))):
        rank = _ranked(totals[lane], lane)
        second = max(second, rank if rank != first else np.int32(-(2**31)))
    return 255 - (first & 255), ((first >> 8) - (second >> 8)) / 16


@inline
def _ranked(total: np.float32, lane: int) -> np.int32:
    return np.int32(np.int32(total * np.float32(16)) * 256 + 255 - np.int32(lane))


@inline
def _script_weight(letter: int) -> np.float32:
    """Chinese and Japanese share most of their characters, and kana all but settle which it is."""
    return np.float32(1.5 if 0x3041 <= letter <= 0x30FF else 0.5 if letter >= 0x3400 else 1)


@inline
def _spelling_chances(spelling: np.ndarray, grams: np.ndarray, chances: np.ndarray) -> None:
    """How likely each language is to have an unlisted word that is spelled so."""
    for lane in range(len(chances)):
        chances[lane] = _UNLISTED_SHARE
    first, second = int64(_EDGE), int64(_EDGE)
    for position in range(min(len(spelling) + 1, _LONGEST_WORD)):
        letter = int64(spelling[position]) if position < len(spelling) else _EDGE
        prefetch(grams, int64(_gram(0, second, letter)) * len(chances))
        prefetch(grams, int64(_gram(first, second, letter)) * len(chances))
        first, second = second, letter
    first, second = int64(_EDGE), int64(_EDGE)
    for position in range(min(len(spelling) + 1, _LONGEST_WORD)):
        letter = int64(spelling[position]) if position < len(spelling) else _EDGE
        if first == second == letter:
            continue  # Anyone may stretch a word.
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
