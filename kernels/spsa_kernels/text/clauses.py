"""Where one opinion ends in a sentence and the next begins.

`read` is (roles, lengths, leans), with an item per token. The roles are those of the packs and the
four below, and a lean is a listed opinion's score once negation has been applied.
"""

import numpy as np

from spsa_kernels.jit import helper, inline, int64, kernel
from spsa_kernels.text import roles

# What the packs do not say of a token: any punctuation, a comma or the like, a semicolon, and a
# word whose ending means "but".
MUTE, PAUSE, STOP, TURNING_END = (roles.ALL + 1 << bit for bit in range(4))
# How a clause stands to the one before it. A CONNECTIVE is only a word such as "but".
OPENS, ADDS, TURNS, CONNECTIVE = range(1, 5)

_NOUN = roles.THING | roles.VAGUE
_TURN = roles.CONTRAST | roles.CONCESSION
_PREDICATE = roles.NEGATOR | roles.COPULA | roles.MIDDLING | roles.EXCESS | roles.REQUEST
_NO_NOUN = roles.FUNCTION_WORD | _PREDICATE | roles.WISH | roles.STORY
_ENDS_SUBJECT = roles.COMMON | roles.COPULA | roles.JOINER
_LEADS_IN = roles.DETERMINER | roles.INTENSIFIER | roles.EXCESS | roles.FORWARD_NEGATOR
# What a piece between two commas or conjunctions holds.
_HAS_NOUN, _HAS_PREDICATE, _HAS_SUBJECT, _SUBJECT_FIRST = (1 << bit for bit in range(4))
_STATEMENT = _HAS_NOUN | _HAS_PREDICATE

# Fewer words than this ahead of an aside are its subject: "The room, however, was dirty".
_SHORTEST_STATEMENT = 4
# In a piece of so few words, one that no pack lists is the subject: "superb shakshuka".
_LONGEST_REMARK = 3
# Opinions part with no word between them only if both are this strong.
_PLAIN_OPINION = 2


@kernel
def clause_links(sentence_offsets: np.ndarray, read: tuple[np.ndarray, ...]) -> np.ndarray:
    """(N,) the link of the clause that begins at each token, or 0 where none does."""
    links = np.zeros(len(read[0]), np.uint8)
    for sentence in range(len(sentence_offsets) - 1):
        start, end = sentence_offsets[sentence], sentence_offsets[sentence + 1]
        links[start] = OPENS
        _cut_at_turns(start, end, read, links)
        _cut_each(start, end, read, links, False)
        _cut_each(start, end, read, links, True)
    return links


@helper
def _cut_at_turns(start: int, end: int, read: tuple[np.ndarray, ...], links: np.ndarray) -> None:
    """Cut at "but", "although" and semicolons."""
    bits, lengths, _ = read
    last_word = last_pause = start
    for position in range(start, end):
        if bits[position] & PAUSE:
            last_pause = position
        elif lengths[position] and not bits[position] & (MUTE | _TURN):
            last_word = position
    words, conceding = int64(0), False
    for position in range(start, last_word):
        own = bits[position]
        if own & TURNING_END or (words and (own & STOP or (own & PAUSE and conceding))):
            links[_next_word(position, read)] = ADDS if own & STOP else TURNS
            words, conceding = 0, False
        elif own & _TURN and not words:
            conceding = own & roles.CONCESSION != 0
            if conceding:
                links[position] = CONNECTIVE if links[position] else 0
                links[_next_word(position, read)] = OPENS
        elif own & _TURN:
            is_set_off = bits[position + lengths[position]] & PAUSE != 0
            aside = is_set_off or (own & roles.CONCESSION != 0 and last_pause > position)
            if not (aside and bits[position - 1] & PAUSE and words < _SHORTEST_STATEMENT):
                links[position], links[_next_word(position, read)] = CONNECTIVE, TURNS
                words, conceding = 0, False
        elif lengths[position] and not own & MUTE:
            words += 1


@inline
def _next_word(position: int, read: tuple[np.ndarray, ...]) -> int:
    """The token after this word or phrase, and after any commas. The sentence must have one."""
    bits, lengths, _ = read
    position += lengths[position]
    while bits[position] & PAUSE:
        position += 1
    return position


@helper
def _cut_each(
    start: int, end: int, read: tuple[np.ndarray, ...], links: np.ndarray, unmarked: bool
) -> None:
    """Cut each clause that a sentence has so far."""
    for position in range(start + 1, end + 1):
        if position == end or links[position]:
            if unmarked:
                _cut_between_opposites(start, position, read, links)
            else:
                _cut_at_joins(start, position, read, links)
            start = position


@helper
def _cut_at_joins(start: int, end: int, read: tuple[np.ndarray, ...], links: np.ndarray) -> None:
    """Cut at a comma or "and" that has a subject and something said of it on either side."""
    bits, lengths, _ = read
    left, left_lean = int64(0), 0.0
    # Where pieces began that lack a predicate ("the spa") or a noun ("friendly"), and which.
    loose_join, loose = start, int64(0)
    join = start
    while join < end:
        first, is_conjunction = join, False
        while first < end and bits[first] & (PAUSE | roles.CONJUNCTION):
            is_conjunction |= bits[first] & roles.CONJUNCTION != 0
            first += lengths[first]
        stop = first
        while stop < end and not bits[stop] & (PAUSE | roles.CONJUNCTION):
            stop += 1
        holds, lean = _read_piece(first, stop, read)
        stands_alone = holds & _HAS_SUBJECT or lean * left_lean < 0
        if left & holds & _STATEMENT == _STATEMENT and stands_alone:
            # "..., the spa and the bar were great" and "..., friendly and helpful staff"
            shared = _HAS_NOUN if holds & _SUBJECT_FIRST else _HAS_PREDICATE
            _cut_join(loose_join if is_conjunction and loose == shared else join, read, links)
            left, left_lean, loose = holds, lean, 0
        else:
            partial = holds & _STATEMENT if left & _STATEMENT == _STATEMENT else 0
            if partial == _HAS_NOUN and not holds & _HAS_SUBJECT:
                partial = 0
            if partial != loose or partial == _HAS_PREDICATE:
                loose_join, loose = join, partial
            left, left_lean = left | holds, left_lean + lean
        join = stop


@inline
def _read_piece(start: int, end: int, read: tuple[np.ndarray, ...]) -> tuple[int, float]:
    """What a piece holds, and its lean. A subject stands before any verb or preposition."""
    bits, lengths, leans = read
    holds, lean, words = int64(0), 0.0, int64(0)
    may_be_subject, introduced, opens_unlisted = True, False, False
    for position in range(start, end):
        own = bits[position]
        if not lengths[position] or own & MUTE:
            continue
        is_known = own & (_NOUN | roles.WE) != 0
        is_subject = own & roles.COPULA != 0 and holds & _HAS_NOUN != 0
        if is_known or not (own & _NO_NOUN or leans[position]):
            holds |= _HAS_NOUN
            is_subject = may_be_subject and (is_known or introduced)
            opens_unlisted |= may_be_subject
        if is_subject:
            holds |= _HAS_SUBJECT | (0 if holds & _HAS_PREDICATE else _SUBJECT_FIRST)
        if own & roles.DETERMINER:
            introduced = True
        elif own & _ENDS_SUBJECT and not is_known:
            may_be_subject = False
        if own & _PREDICATE or leans[position]:
            holds |= _HAS_PREDICATE
        lean, words = lean + leans[position], words + 1
    if opens_unlisted and lean and words <= _LONGEST_REMARK:
        holds |= _HAS_SUBJECT
    return holds, lean


@inline
def _cut_join(position: int, read: tuple[np.ndarray, ...], links: np.ndarray) -> None:
    """A comma stays with the words before it, and a conjunction is a clause by itself."""
    bits, lengths, _ = read
    while bits[position] & PAUSE:
        position += 1
    links[position] = CONNECTIVE
    while bits[position] & (PAUSE | roles.CONJUNCTION):
        position += lengths[position]
    links[position] = ADDS


@helper
def _cut_between_opposites(
    start: int, end: int, read: tuple[np.ndarray, ...], links: np.ndarray
) -> None:
    """Cut "great food terrible service", where praise and a complaint each have a listed noun.

    Thai, Korean and Arabic join most opinions with no word or mark of its own.
    """
    bits, lengths, leans = read
    lean, noun_first, noun = 0.0, False, int64(-1)  # `noun` is the last since the last opinion.
    for position in range(start, end):
        if abs(leans[position]) >= _PLAIN_OPINION:
            if lean * leans[position] < 0 and noun >= 0:
                after = position + lengths[position]
                if noun_first or (after < end and bits[after] & _NOUN):
                    cut = noun if noun_first else position
                    while bits[cut - 1] & _LEADS_IN and not leans[cut - 1] and not links[cut - 1]:
                        cut -= 1
                    links[cut] = ADDS
            elif not lean:
                noun_first = noun >= 0
            lean, noun = leans[position], -1
        elif bits[position] & _NOUN and not (noun >= 0 and noun + lengths[noun] == position):
            noun = position
