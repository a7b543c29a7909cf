"""64-bit keys that stand for words and phrases, and tables that number them.

A key depends on the letters alone, so shards agree on it without sharing a vocabulary.
"""

import numpy as np

from spsa_kernels.jit import inline, int64, kernel

KEY_START = np.uint64(0xCBF29CE484222325)


@inline
def mix(value: np.uint64) -> np.uint64:
    """The SplitMix64 finaliser: every input bit reaches every output bit."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inline
def extend_key(key: np.uint64, letter: int) -> np.uint64:
    """Take in one more letter. A word's key is the `mix` of KEY_START extended by all of its."""
    return (key ^ np.uint64(letter)) * np.uint64(0x9E3779B97F4A7C15)


@inline
def word_key(letters: np.ndarray, start: int, end: int) -> np.uint64:
    key = KEY_START
    for position in range(np.uint64(start), np.uint64(end)):
        key = extend_key(key, letters[position])
    return mix(key)


@inline
def home_slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """Where the search for a key begins, in a table whose length is a power of two."""
    return ((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & np.uint64(len(slots) - 1)


@inline
def find_slot(slots: np.ndarray, keys: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot that holds the number of `key`, or the free one (-1) where it belongs."""
    mask, slot = np.uint64(len(slots) - 1), home_slot(slots, key)
    while slots[slot] >= 0 and keys[np.uint64(slots[slot])] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def word_keys(letters: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for word in range(len(keys)):
        keys[word] = word_key(letters, offsets[word], offsets[word + 1])
    return keys


@kernel
def build_slots(keys: np.ndarray) -> np.ndarray:
    """An open-addressing table over distinct `keys`, at most a quarter full."""
    size = 64
    while size < 4 * len(keys):
        size *= 2
    slots = np.empty(size, np.int32)
    for slot in range(size):
        slots[slot] = -1
    for number in range(len(keys)):
        slots[find_slot(slots, keys, keys[number])] = number
    return slots


@kernel
def look_up(slots: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The position in `keys` of each wanted key, or -1."""
    numbers = np.empty(len(wanted), np.int32)
    for position in range(len(wanted)):
        numbers[position] = slots[find_slot(slots, keys, wanted[position])]
    return numbers


@kernel
def intern(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number keys as they first appear: each one's number, and each number's first place."""
    numbers = np.empty(len(keys), np.int32)
    firsts = np.empty(len(keys), np.int64)
    distinct = np.empty(len(keys), np.uint64)
    position = count = int64(0)
    while position < len(keys):
        slots = build_slots(distinct[:count])
        position, count = _intern_until_full(
            keys, position, count, slots, distinct, numbers, firsts
        )
    return numbers, firsts[:count]


@inline
def _intern_until_full(
    keys: np.ndarray,
    position: int,
    count: int,
    slots: np.ndarray,
    distinct: np.ndarray,
    numbers: np.ndarray,
    firsts: np.ndarray,
) -> tuple[int, int]:
    while position < len(keys) and 2 * count < len(slots):
        slot = find_slot(slots, distinct, keys[position])
        if slots[slot] < 0:
            slots[slot] = count
            distinct[count] = keys[position]
            firsts[count] = position
            count += 1
        numbers[position] = slots[slot]
        position += 1
    return position, count
