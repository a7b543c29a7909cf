"""Turning a classifier stored in format 1 into format 2, which is all that the rest reads.

Format 1 had one vocabulary for all languages, with the word lists bound into it, and two heads:
one for English and one for any other text. The numbers here describe that format, and never change.
"""

from typing import Any

import numpy as np

from spsa.core.model_file import Stored
from spsa.languages.pack import Opinion
from spsa.sentiment.built_in_heads import assemble_heads, built_in_weights
from spsa.sentiment.head import NO_TUNING
from spsa.sentiment.word_lists import OTHER, exact_entry, lists_as_json
from spsa.text.vocabulary import Vocabulary
from spsa_kernels.sentiment import layout
from spsa_kernels.text.codes import PUNCTUATION

_ENGLISH, _FOREIGN, _FOREIGNNESS, _PAIR_SCORE = 0, 1, 2, 2  # columns of word and phrase scores
_EVIDENCE = 32  # a word flag
# The low two bits of a word's flags held its part in negation. Each other bit was one list.
_NEGATION_LISTS = {"forward": 1, "barriers": 2, "skipped": 3}
_GRAMMAR_BITS = {"contrasts": 2, "intensifiers": 3, "wishes": 4, "middling": 10, "story": 11}
_GRAMMAR_BITS |= {"we": 12, "you": 13, "excess": 15}
_CUES = ("negator", "contrast", "middling", "story", "we", "you", "question", "excess")
# Where each of its 36 features stands now.
_FEATURES = [
    *range(layout.INTENSIFIED + 1),
    *(layout.FIRST_CUE + list(layout.CUES).index(cue) for cue in _CUES),
    *range(layout.FIRST_TUNED, layout.MIXED + 1),
    *(layout.LENGTH, layout.BIAS, layout.SEVERAL),
]
# With less of its vocabulary foreign than this, a model learned nothing of other languages, and
# reads them with the installed packs.
_LEAST_FOREIGN_SHARE = 0.1


def from_format_1(stored: Stored) -> Stored:
    header: dict[str, Any] = stored.header | {"languages": ["en"], "by_language": False}
    arrays = {name: array for name, array in stored.arrays.items() if not name.startswith("head.")}
    arrays["known"] = np.empty(0, bool)
    if header["settings"]["head"]:
        old = {name.removeprefix("head."): array for name, array in stored.arrays.items()}
        arrays |= _head_arrays(old, header["trust"])
    return Stored(stored.kind, header, arrays)


def _head_arrays(old: dict[str, np.ndarray], trust: float) -> dict[str, np.ndarray]:
    weights, change = np.zeros((2, layout.N_FEATURES, 4), np.float32), NO_TUNING.change.copy()
    weights[:, _FEATURES], change[_FEATURES] = old["heads"], old["head_change"]
    lists = {"en": _ENGLISH}
    is_counted = (old["word_columns"].reshape(-1, 2) >= 0).any(axis=1)
    if np.mean(old["word_scores"][is_counted, _FOREIGNNESS] > 0) >= _LEAST_FOREIGN_SHARE:
        lists[OTHER] = _FOREIGN
    else:
        weights[_FOREIGN] = assemble_heads(built_in_weights(), [0], [True])[0]
    return {
        **{
            f"lists.{code}": np.frombuffer(_lists(old, column).encode(), np.uint8)
            for code, column in lists.items()
        },
        "known": old["word_flags"] & _EVIDENCE != 0,
        "head.word_traits": old["word_traits"],
        "head.pair_scores": old["phrase_scores"][: len(old["pair_codes"]), _PAIR_SCORE].copy(),
        "head.trusts": np.array([trust, trust * (OTHER in lists)]),
        "head.weights": weights,
        "head.side_keys": NO_TUNING.keys,
        "head.side_weights": NO_TUNING.weights,
        "tuning.change": change,
        "tuning.review_change": change,
        "tuning.keys": old["taught_keys"],
        "tuning.weights": old["taught_weights"],
    }


def _lists(old: dict[str, np.ndarray], column: int) -> str:
    """The word lists that one of the two heads read with, as a pack of their own."""
    vocabulary, flags = Vocabulary.from_arrays(old), old["word_flags"]
    words = vocabulary.words

    def listed(chosen: np.ndarray) -> str:
        rows = np.flatnonzero(chosen & (vocabulary.kinds != PUNCTUATION))
        return ", ".join(words[row] for row in rows)

    tables: dict[str, Any] = {
        "negation": {key: listed(flags & 3 == role) for key, role in _NEGATION_LISTS.items()},
        "grammar": {key: listed(flags >> bit & 1 == 1) for key, bit in _GRAMMAR_BITS.items()},
        "marks": {"question": "?" * ("?" in words)},
    }
    # The contrast cue was on concessions too.
    tables["grammar"]["concessions"] = listed((flags >> 9 & 1 == 1) & (flags >> 2 & 1 == 0))
    # A phrase was stored as its last word and the word, or shorter phrase, that came before.
    spelled = [[word] for word in words]
    for code in old["phrase_codes"].tolist():
        spelled.append([*spelled[code >> 32], words[code & 0xFFFFFFFF]])
    word_scores = old["word_scores"][:, column]
    # A negator that had no score keeps its zero, or it would now count as a complaint.
    is_listed = (word_scores != 0) | (flags & 3 == _NEGATION_LISTS["forward"])
    scores = np.append(np.where(is_listed, word_scores, np.nan), old["phrase_scores"][:, column])
    opinions = [
        Opinion(entry, float(scores[row]), "other")
        for row in np.flatnonzero(~np.isnan(scores))
        if (entry := exact_entry(spelled[row]))
    ]
    return lists_as_json("en", tables, opinions)
