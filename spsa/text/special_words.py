"""The few words that change how the text around them is cut."""

from functools import cache

import numpy as np

from spsa.languages.pack import load_pack, pack_codes, words_of_all_packs
from spsa.text.vocabulary import keys_of
from spsa_kernels.text import codes

# Text is cut before its language is known, so these lists of every pack apply to every text.
_SENTENCE_LISTS = {
    "titles": codes.TITLE,
    "before_names": codes.NAMING,
    "abbreviations": codes.ABBREVIATION,
    "before_numbers": codes.NUMBERING,
    "after_ordinals": codes.COUNTED,
}
_ADDRESS_PARTS = {
    codes.DOMAIN: "com org net edu gov info io co uk de fr nl au eu",
    codes.LINK_START: "http https www",
}


@cache
def contractions() -> dict[str, str]:
    """The words that read as another word and "not", such as "wasnt"."""
    lists = (load_pack(code).pairs("negation", "contractions") for code in pack_codes())
    return {word: stem for pairs in lists for word, stem in pairs.items()}


@cache
def special_words() -> np.ndarray:
    """The table that the scanner searches (see `spsa_kernels.text.codes`)."""
    roles = dict.fromkeys(contractions(), codes.CONTRACTION)
    lists = [(role, words_of_all_packs("sentences", key)) for key, role in _SENTENCE_LISTS.items()]
    lists += [(role, frozenset(words.split())) for role, words in _ADDRESS_PARTS.items()]
    for role, words in lists:
        roles |= {word: roles.get(word, 0) | role for word in words}
    table = np.zeros((1 + len(roles), codes.SPECIAL_COLUMNS), np.uint64)
    table[1:, codes.KEY] = keys_of(list(roles))
    table[1:, codes.ROLE] = list(roles.values())
    for row, stem in enumerate(contractions().values(), 1):
        table[row, codes.STEM : codes.STEM + len(stem)] = [ord(letter) for letter in stem]
    return table[np.argsort(table[:, codes.KEY])]
