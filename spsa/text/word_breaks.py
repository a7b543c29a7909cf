"""Whole words in scripts without spaces, whose tokens are single characters.

>>> from spsa.text.corpus import tokenize
>>> from spsa.text.lexicon import match_corpus
>>> corpus = tokenize(["服务员很热情, wifi 很快"])
>>> starts = word_starts(corpus, match_corpus(corpus, "zh"))
>>> spelled = [corpus.vocabulary.words[token] for token in corpus.tokens]
>>> "".join(" " * start + token for start, token in zip(starts.tolist(), spelled)).split()
['服务员', '很', '热情', ',', 'wifi', '很快']
"""

import numpy as np

from spsa.text import characters
from spsa.text.corpus import Corpus
from spsa.text.lexicon import Matches
from spsa.text.vocabulary import offsets_of
from spsa_kernels.text import codes, roles


def word_starts(corpus: Corpus, found: Matches) -> np.ndarray:
    """(N,) whether each token begins a word, as every token of a script with spaces does.

    What `found` holds from the packs is one word, and so is a run of katakana. ICU's dictionaries
    divide the rest, at about a microsecond a character.
    """
    vocabulary = corpus.vocabulary
    first_letters = vocabulary.letters[vocabulary.letter_offsets[:-1]]
    characters.describe(first_letters)
    is_unspaced = characters.TABLE[first_letters, codes.CLASS] == codes.SOLO
    starts = np.ones(len(corpus.tokens), bool)
    if not is_unspaced.any():
        return starts
    places = np.flatnonzero(is_unspaced[corpus.tokens])
    opens_run = np.isin(places, corpus.sentence_offsets) | (np.diff(places, prepend=-2) > 1)
    by_dictionary = _dictionary_starts(vocabulary.words, corpus.tokens[places], opens_run)
    # A lone listed character, such as 好, is as likely to be part of a word that no pack lists.
    lengths = found.lengths[places]
    is_listed = (found.entries[places] > 0) | (found.roles[places] & roles.ALL > 0)
    opens_listed = is_listed & (lengths > 1)
    follows_listed = np.zeros(len(starts) + 1, bool)
    follows_listed[(places + lengths)[opens_listed]] = True
    can_start = by_dictionary | opens_listed | follows_listed[places]
    starts[places] = opens_run | (can_start & (lengths > 0))
    return starts


def _dictionary_starts(words: list[str], tokens: np.ndarray, opens_run: np.ndarray) -> np.ndarray:
    from icu4py.breakers import WordBreaker  # Loading it takes longer than a small fit.

    pieces = [
        f" {words[token]}" if opens else words[token]
        for token, opens in zip(tokens.tolist(), opens_run.tolist(), strict=True)
    ]
    breaks = offsets_of(list(map(len, WordBreaker("".join(pieces), "und"))))
    return np.isin(offsets_of(list(map(len, pieces)))[:-1], breaks)
