"""The few words that change how the text around them is cut."""

from functools import cache

import numpy as np

from spsa.text.vocabulary import keys_of
from spsa_kernels.text import codes

_REGULAR_STEMS = "is are was were do does did has have had could should would must might need"
CONTRACTIONS = {f"{stem}nt": stem for stem in _REGULAR_STEMS.split()} | {
    "cant": "can",
    "cannot": "can",
    "wont": "will",
    "shant": "shall",
    "aint": "is",
}
_ROLES = {
    # A period after a title never ends the sentence; after an abbreviation only a capital does.
    codes.TITLE: "mr mrs ms dr prof st mt sr sra mme mlle vs approx incl bzw ggf inkl evtl ca",
    codes.ABBREVIATION: "etc min mins hr hrs ft sq apt ave blvd rd inc ltd jr dept esp nr oz lb"
    " lbs km jan feb apr aug sept oct nov dec tel usw",
    codes.DOMAIN: "com org net edu gov info io co uk de fr nl au eu",
    codes.LINK_START: "http https www",
}


@cache
def special_words() -> np.ndarray:
    """The table that the scanner searches (see `spsa_kernels.text.codes`)."""
    roles = {word: role for role, words in _ROLES.items() for word in words.split()}
    roles |= dict.fromkeys(CONTRACTIONS, codes.CONTRACTION)
    table = np.zeros((1 + len(roles), codes.SPECIAL_COLUMNS), np.uint64)
    table[1:, codes.KEY] = keys_of(list(roles))
    table[1:, codes.ROLE] = list(roles.values())
    for row, word in enumerate(roles, 1):
        stem = CONTRACTIONS.get(word, "")
        table[row, codes.STEM : codes.STEM + len(stem)] = [ord(letter) for letter in stem]
    return table[np.argsort(table[:, codes.KEY])]
