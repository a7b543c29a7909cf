"""What the reviews taught about each word and pair, in the units that the head expects.

Every figure compares a word with the others of its own language. Otherwise a language whose
speakers happen to rate low would itself be learned as a complaint.
"""

from functools import partial

import numpy as np

from spsa.sentiment.head import NEGATED_KEY
from spsa.sentiment.term_sums import POSITIVE_PART, as_polarity, as_trait, excess, log_odds
from spsa.sentiment.terms import TermIndex, within_languages
from spsa_kernels.sentiment import layout
from spsa_kernels.text.codes import PUNCTUATION

# The spreads that these scores have in ordinary reviews, which the head's weights expect.
_WORD_SPREAD, _PAIR_SPREAD, _MIDDLING_SPREAD, _SLOT_SPREAD = 0.43, 0.5, 0.07, 0.05
# A figure is half trusted once its word has been seen this often.
_MIDDLING_SMOOTHING, _NEIGHBOUR_SMOOTHING, _SLOT_SMOOTHING = 30, 20, 5


def word_features(
    terms: TermIndex, class_counts: np.ndarray, sentence_traits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The words' traits (V, 2, N_TRAITS), plain and negated, and the pairs' scores (P,).

    `class_counts` is (3, columns); `sentence_traits` is (terms, 3), from the star noise.
    """
    n_words, totals = terms.n_word_columns, class_counts.sum(axis=0)
    odds = within_languages(log_odds, terms.column_languages, POSITIVE_PART @ class_counts, totals)

    def by_term(per_column: np.ndarray) -> np.ndarray:
        return np.append(per_column[:n_words], 0)[terms.word_columns]

    counts, languages = by_term(totals), np.repeat(terms.word_languages, 2)
    as_word_polarity = partial(as_polarity, usual_spread=_WORD_SPREAD)
    polarity = within_languages(as_word_polarity, languages, by_term(odds), counts)
    slot = np.repeat(_opinion_slot(terms, polarity, counts, totals[n_words:]), 2)
    middling = within_languages(_middling, languages, by_term(class_counts[1]), counts)
    manners = dict(zip(("neutral", "late", "terse"), sentence_traits.T, strict=True))
    manners |= {"middling": middling, "slot": slot}
    traits = {
        "positive": polarity.clip(0),
        "negative": (-polarity).clip(0),
        "slot_polarity": polarity * np.tanh(3 * slot),
        **{name: within_languages(_centred, languages, v, counts) for name, v in manners.items()},
    }
    stacked = np.column_stack([traits[name] for name in layout.TRAITS]).astype(np.float32)
    pairs = terms.column_languages[n_words:], odds[n_words:], totals[n_words:]
    pair_scores = within_languages(partial(as_polarity, usual_spread=_PAIR_SPREAD), *pairs)
    return stacked.reshape(-1, 2, layout.N_TRAITS), pair_scores.astype(np.float32)


def _centred(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return values - (counts > 0) * (values @ counts) / (counts.sum() + 1)


def _middling(neutral_counts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return as_trait(excess(neutral_counts, counts, _MIDDLING_SMOOTHING), counts, _MIDDLING_SPREAD)


def side_tables(terms: TermIndex, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The words' weights from liked and disliked parts, by key, as class scores."""
    keys = (terms.vocabulary.keys[:, None] ^ np.array([0, NEGATED_KEY], np.uint64)).ravel()
    kept = (weights != 0) & np.repeat(terms.vocabulary.kinds != PUNCTUATION, 2)
    scores = np.outer(weights[kept], [-0.5, 0, 0.5])
    return keys[kept], scores.astype(np.float32)


def _opinion_slot(
    terms: TermIndex, polarity: np.ndarray, term_counts: np.ndarray, pair_counts: np.ndarray
) -> np.ndarray:
    """How far each word stands where opinions stand, as "spotless" does after "was".

    This tells opinions from topics that merely go with a rating, in any language.
    """
    counts = term_counts.reshape(-1, 2).sum(axis=1)
    strength = within_languages(_centred, terms.word_languages, np.abs(polarity[::2]), counts)
    slot = np.zeros(len(counts))
    firsts, seconds = terms.pair_words()
    for word, neighbour in ((firsts, seconds), (seconds, firsts)):
        # How polar the words beside each neighbour are, and then how polar each word's places are.
        opens = np.bincount(neighbour, pair_counts * strength[word], len(counts))
        opens = opens / (counts + _NEIGHBOUR_SMOOTHING)
        places = np.bincount(word, pair_counts * opens[neighbour], len(counts))
        slot += places / (counts + _SLOT_SMOOTHING)
    as_slot = partial(as_trait, usual_spread=_SLOT_SPREAD)
    return within_languages(as_slot, terms.word_languages, slot, counts)
