"""One pass over code points that finds tokens and sentences."""

import numpy as np

from spsa_kernels.jit import inline, int64, kernel
from spsa_kernels.keys import KEY_START, extend_key, mix, word_key
from spsa_kernels.text import codes
from spsa_kernels.text.boundaries import (
    is_abbreviation_period,
    is_ordinal_period,
    is_thai_sentence_break,
    is_wrapped_line,
    list_marker_length,
    read_stops,
    skip_blanks,
)
from spsa_kernels.text.words import (
    DEVANAGARI,
    append_folded,
    class_at,
    emoticon_length,
    folded_at,
    is_in_block,
    read_word,
    role_of,
    special_row,
)
from spsa_kernels.vectors import load8, mask_bits, store

# What the scanner knows about the current sentence.
_NOT_STARTED, _OPEN, _STOPPED = range(3)
_LOWEST_BIT = np.array([8, *((byte & -byte).bit_length() - 1 for byte in range(1, 256))], np.uint8)
_RUN = 256  # So many characters are passed over at once if they are all ASCII.


@kernel
def unseen_characters(chars: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The code points, with repeats, that the character table does not describe yet."""
    unseen = np.empty(len(chars), np.uint32)
    count = 0
    for start in range(0, len(chars), _RUN):
        run, bits = chars[start : start + _RUN], np.uint32(0)
        for position in range(len(run)):
            bits = np.uint32(bits | run[position])
        for position in range(len(run) if bits > 127 else 0):
            if table[run[position], codes.CLASS] == codes.UNSEEN:
                unseen[count] = run[position]
                count += 1
    return unseen[:count]


@kernel
def scan(
    chars: np.ndarray, text_offsets: np.ndarray, table: np.ndarray, specials: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Tokenize texts laid end to end.

    Returns each token's key, kind and span in its text; the tokens' letters with their offsets;
    sentence offsets into the tokens; sentence spans; and text offsets into the sentences.
    """
    # Upper bounds: pages that stay untouched take no memory.
    most = len(chars) + 1
    keys = np.empty(most, np.uint64)
    kinds = np.empty(most, np.uint8)
    spans = np.empty((most, 2), np.int32)
    letters = np.empty(most * (codes.CHARACTER_COLUMNS - codes.FOLDED), np.uint32)
    letter_offsets = np.empty(most, np.int64)
    sentence_offsets = np.empty(most, np.int64)
    sentence_spans = np.empty((most, 2), np.int32)
    document_offsets = np.empty(len(text_offsets), np.int64)
    letter_offsets[0] = document_offsets[0] = 0
    n_tokens = n_sentences = int64(0)
    for text in range(len(text_offsets) - 1):
        n_tokens, n_sentences = _scan_text(
            chars[text_offsets[text] : text_offsets[text + 1]],
            table,
            specials,
            (keys, kinds, spans, letters, letter_offsets),
            (sentence_offsets, sentence_spans),
            n_tokens,
            n_sentences,
        )
        document_offsets[text + 1] = n_sentences
    sentence_offsets[n_sentences] = n_tokens
    return (
        keys[:n_tokens],
        kinds[:n_tokens],
        spans[:n_tokens],
        letters,
        letter_offsets,
        sentence_offsets[: n_sentences + 1],
        sentence_spans[:n_sentences],
        document_offsets,
    )


@inline
def _scan_text(
    chars: np.ndarray,
    table: np.ndarray,
    specials: np.ndarray,
    tokens: tuple[np.ndarray, ...],
    sentences: tuple[np.ndarray, ...],
    n_tokens: int,
    n_sentences: int,
) -> tuple[int, int]:
    keys, kinds, spans, letters, letter_offsets = tokens
    sentence_offsets, sentence_spans = sentences
    state = _NOT_STARTED
    position = line_start = int64(0)
    opener = -1  # Where a quote or bracket ahead of the next sentence's first word stands.
    while position < len(chars):
        if state == _OPEN:
            position, count = _emit_plain_words(chars, position, tokens, n_tokens)
            if count > n_tokens:
                n_tokens, sentence_spans[n_sentences - 1, 1] = count, position
            if position == len(chars):
                break
        char_class = class_at(chars, position, table)
        start = letter_offsets[n_tokens]
        end = position + 1
        if char_class == codes.SPACE or char_class == codes.IGNORED or char_class == codes.MARK:
            # The rest of an entity such as &eacute; belongs to the sentence that ends in it.
            attached = state != _NOT_STARTED and sentence_spans[n_sentences - 1, 1] == position
            if attached and char_class != codes.SPACE:
                sentence_spans[n_sentences - 1, 1] = end
            elif attached and chars[position - 1] > 127:
                length = n_tokens - sentence_offsets[n_sentences - 1]
                state = _STOPPED if is_thai_sentence_break(chars, position, length) else state
            position = end
            continue
        if char_class == codes.NEWLINE or char_class == codes.PARAGRAPH:
            if char_class == codes.PARAGRAPH or not is_wrapped_line(
                chars, line_start, position, table
            ):
                state, opener = _NOT_STARTED, -1
            line_start = line_start if chars[position] == ord("\r") else end
            position = end
            continue

        closed, stops = end, False
        if char_class <= codes.DIGIT:
            if char_class == codes.DIGIT and state != _OPEN:
                marker = list_marker_length(chars, position, table)
                if marker:
                    position += marker
                    state, opener = _NOT_STARTED, -1
                    continue
            kind = codes.NUMBER if char_class == codes.DIGIT else codes.WORD
            end, letters_end = read_word(chars, position, table, specials, letters, start)
            closed = end
        else:
            kind, end, letters_end = _read_other(chars, position, table, letters, start)
            closed = end
            if char_class == codes.PERIOD or char_class == codes.STOP:
                letter, end, closed, stops = read_stops(chars, position, table)
                letters[start], letters_end = letter, start + 1
            if kind == codes.PUNCTUATION:
                if state != _OPEN:
                    leads = char_class != codes.BULLET and not stops
                    if opener < 0 and leads and class_at(chars, end, table) <= codes.SOLO:
                        opener = position
                    position = end
                    continue
                after_word = spans[n_tokens - 1, 1] == position and end == position + 1
                if after_word and char_class == codes.PERIOD:
                    role = role_of(specials, keys[n_tokens - 1])
                    silent = is_abbreviation_period(
                        chars, position, table, role, int64(spans[n_tokens - 1, 0])
                    ) or (
                        kinds[n_tokens - 1] == codes.NUMBER
                        and is_ordinal_period(
                            chars, position, table, specials, letters[start + 1 :]
                        )
                    )
                else:
                    # "Wi-Fi" and "A/C" are two words in a row.
                    joins = after_word and (
                        letters[start] == ord("-") or letters[start] == ord("/")
                    )
                    silent = char_class == codes.APOSTROPHE or (
                        joins and class_at(chars, end, table) <= codes.DIGIT
                    )
                if silent:
                    sentence_spans[n_sentences - 1, 1] = position = end
                    continue
                if chars[position] == ord("|") and is_in_block(
                    chars, spans[n_tokens - 1, 1] - 1, DEVANAGARI
                ):
                    letters[start], stops = ord("."), True  # Typed for the Hindi full stop.
                if letters[start] == ord(":"):
                    item = skip_blanks(chars, end, table)
                    stops = folded_at(chars, item, table) == ord("1") and (
                        list_marker_length(chars, item, table) == 2
                    )

        # A face after the full stop comments on the sentence before it.
        trails = state == _STOPPED and kind == codes.SYMBOL and char_class != codes.SIGN
        if state != _OPEN and not trails:
            sentence_offsets[n_sentences] = n_tokens
            sentence_spans[n_sentences, 0] = position if opener < 0 else opener
            n_sentences += 1
            state, opener = _OPEN, -1
        n_tokens = _emit(chars, position, end, kind, letters_end, specials, tokens, n_tokens)
        sentence_spans[n_sentences - 1, 1] = position = closed
        if stops:
            state = _STOPPED
    return n_tokens, n_sentences


@inline
def _emit_plain_words(
    chars: np.ndarray, position: int, tokens: tuple[np.ndarray, ...], n_tokens: int
) -> tuple[int, int]:
    """A short cut for lower-case ASCII words after a space, which most tokens are."""
    keys, kinds, spans, letters, letter_offsets = tokens
    one, size = np.uint64(1), np.uint64(len(chars))
    at, count = np.uint64(position), np.uint64(n_tokens)
    spelled = np.uint64(letter_offsets[count])
    while at < size and chars[at] == ord(" "):
        end, letters_end, key = at + one, spelled, KEY_START
        if end + np.uint64(8) <= size:
            length, key = _spell_short_word(chars, end, letters, spelled)
            end, letters_end = end + length, letters_end + length
        while end < size and np.uint32(chars[end] - ord("a")) < 26:
            letters[letters_end], key = chars[end], extend_key(key, chars[end])
            end, letters_end = end + one, letters_end + one
        if end == at + one or end == size:
            break
        # "Wasnt", "cannot" and "was n't" are for `read_word` and `_emit`.
        before, after = chars[end - np.uint64(2)], chars[end]
        is_not = (chars[end - one] == ord("t")) & ((before == ord("n")) | (before == ord("o")))
        if after == ord(" ") and end + np.uint64(2) < size:
            precedes_not = (chars[end + one] | 32 == ord("n")) | (chars[end + one] > 127)
            is_plain = not (precedes_not & (np.uint32(chars[end + np.uint64(2)] - ord("a")) >= 26))
        else:
            is_plain = (after == ord(",")) | (after == ord(".")) | (after == ord("!"))
            is_plain &= end + one == size or chars[end + one] == ord(" ")
        if is_not or not is_plain:
            break
        keys[count], kinds[count] = mix(key), codes.WORD
        spans[count, 0], spans[count, 1] = at + one, end
        at, spelled, count = end, letters_end, count + one
        letter_offsets[count] = spelled
    return int64(at), int64(count)


@inline
def _spell_short_word(
    chars: np.ndarray, start: np.uint64, letters: np.ndarray, spelled: np.uint64
) -> tuple[np.uint64, np.uint64]:
    """The length and the unmixed key of up to eight lower-case ASCII letters.

    It has no branch on the length, which a processor mispredicts for nearly every word.
    """
    eight = load8(chars, start)
    store(letters, spelled, eight)
    is_other = mask_bits(eight < ord("a")) | mask_bits(eight > ord("z"))
    length = np.uint64(_LOWEST_BIT[is_other])
    key = result = KEY_START
    for step in range(8):
        key = extend_key(key, chars[start + np.uint64(step)])
        result ^= (result ^ key) & np.uint64(-int64(is_other & ((2 << step) - 1) == 0))
    return length, result


@inline
def _read_other(
    chars: np.ndarray, position: int, table: np.ndarray, letters: np.ndarray, start: int
) -> tuple[int, int, int]:
    """Spell a token that is no run of letters; return its kind and its ends in text and letters."""
    face = emoticon_length(chars, position, table)
    if face:
        letters[start], letters[start + 1] = ord(":"), folded_at(chars, position + face - 1, table)
        return codes.SYMBOL, position + face, start + 2
    char_class = class_at(chars, position, table)
    letters_end = append_folded(chars[position], table, letters, start, start)
    end = position + 1
    if char_class == codes.SOLO:
        while class_at(chars, end, table) == codes.MARK:
            letters_end = append_folded(chars[end], table, letters, start, letters_end)
            end += 1
        return codes.WORD, end, letters_end
    if char_class >= codes.PICTURE:
        # Skin tones and variation selectors belong to the span, though not to the token.
        while char_class == codes.PICTURE and class_at(chars, end, table) == codes.IGNORED:
            end += 1
        return codes.SYMBOL, end, letters_end
    while end < len(chars) and chars[end] == chars[position]:
        end += 1
    return codes.PUNCTUATION, end, letters_end


@inline
def _emit(
    chars: np.ndarray,
    position: int,
    end: int,
    kind: int,
    letters_end: int,
    specials: np.ndarray,
    tokens: tuple[np.ndarray, ...],
    n_tokens: int,
) -> int:
    """Record the token just spelled; a contraction becomes two, its stem and "not"."""
    keys, kinds, spans, letters, letter_offsets = tokens
    start = letter_offsets[n_tokens]
    key = word_key(letters, start, letters_end)
    if letters_end - start >= 4 and letters[letters_end - 1] == ord("t"):
        before = letters[letters_end - 2]
        row = special_row(specials, key) if before == ord("n") or before == ord("o") else 0
        if int64(specials[row, codes.ROLE]) & codes.CONTRACTION:
            cut = end - 1
            while cut > position + 1 and chars[cut] | 32 != ord("n"):
                cut -= 1
            length = 0
            while specials[row, codes.STEM + length]:
                letters[start + length] = specials[row, codes.STEM + length]
                length += 1
            keys[n_tokens], kinds[n_tokens] = word_key(letters, start, start + length), kind
            spans[n_tokens, 0], spans[n_tokens, 1] = position, cut - (chars[cut - 1] == ord(" "))
            n_tokens += 1
            position, start, letters_end = cut, start + length, start + length + 3
            letter_offsets[n_tokens] = start
            letters[start], letters[start + 1], letters[start + 2] = ord("n"), ord("o"), ord("t")
            key = word_key(letters, start, letters_end)
    keys[n_tokens], kinds[n_tokens] = key, kind
    spans[n_tokens, 0], spans[n_tokens, 1] = position, end
    letter_offsets[n_tokens + 1] = letters_end
    return n_tokens + 1
