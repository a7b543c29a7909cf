"""The head's tables: all that was learned or listed about each word and phrase."""

import numpy as np

from spsa.sentiment.listed_words import ListedWords
from spsa.sentiment.rating_check import RatingCheck
from spsa.sentiment.term_sums import POSITIVE_PART, as_polarity, as_trait, excess, log_odds
from spsa.sentiment.terms import TermIndex
from spsa_kernels.sentiment import layout
from spsa_kernels.sentiment.head import NEGATED_KEY
from spsa_kernels.text.codes import PUNCTUATION, SYMBOL, WORD


def word_features(
    terms: TermIndex,
    class_counts: np.ndarray,
    sentence_traits: np.ndarray,
    listed_words: ListedWords,
    check: RatingCheck,
) -> dict[str, np.ndarray]:
    """`class_counts` is (3, columns); `sentence_traits` is (terms, 3)."""
    n_words = terms.n_word_columns
    totals = class_counts.sum(axis=0)
    odds = log_odds((class_counts * POSITIVE_PART[:, None]).sum(axis=0), totals)

    def by_term(per_column: np.ndarray) -> np.ndarray:
        return np.append(per_column[:n_words], 0)[terms.word_columns]

    counts = by_term(totals)
    # A language that few reviews are in has weaker counts, and is scaled by itself.
    foreign = np.repeat(check.foreignness > 0, 2)
    polarity = np.add(
        *(as_polarity(by_term(odds), counts * own, 0.43) for own in (foreign, ~foreign))
    )
    slot = np.repeat(_opinion_slot(terms, polarity, counts, totals[n_words:]), 2)
    neutral, late, terse = sentence_traits.T
    traits = {
        "positive": polarity.clip(0),
        "negative": (-polarity).clip(0),
        "middling": as_trait(excess(by_term(class_counts[1]), counts, 30), counts, 0.07),
        "neutral": neutral,
        "late": late,
        "terse": terse,
        "slot": slot,
        "slot_polarity": polarity * np.tanh(3 * slot),
    }
    for name in ("middling", "neutral", "late", "terse", "slot"):
        for own in (foreign & (counts > 0), ~foreign & (counts > 0)):
            # Or a trait would tell the language, and not the sentiment.
            traits[name] = traits[name] - own * (traits[name] @ (counts * own)) / (counts @ own + 1)
    stacked = np.column_stack([traits[name] for name in layout.TRAITS]).astype(np.float32)

    kinds = terms.vocabulary.kinds
    seen = check.foreignness != 0
    foreignness = np.where(seen, check.foreignness, -listed_words.english) * (kinds == WORD)
    # Knowing a word is evidence only if the lists or the ratings could have given it a score.
    readable = (foreignness < 0) | (seen & (check.ratings != "useless"))
    evidence = listed_words.word_scores.any(axis=1) | (readable & np.isin(kinds, (WORD, SYMBOL)))
    codes, phrase_scores = _phrases(
        terms, as_polarity(odds[n_words:], totals[n_words:], 0.5), listed_words
    )
    return {
        "word_flags": (listed_words.flags | layout.EVIDENCE * evidence).astype(np.int32),
        "word_scores": np.column_stack([listed_words.word_scores, foreignness]).astype(np.float32),
        "word_traits": stacked.reshape(-1, 2, layout.N_TRAITS),
        "phrase_codes": codes,
        "phrase_scores": phrase_scores,
    }


def side_tables(terms: TermIndex, weights: np.ndarray) -> dict[str, np.ndarray]:
    """The words' weights from liked and disliked parts, by key, as class scores."""
    keys = (terms.vocabulary.keys[:, None] ^ np.array([0, NEGATED_KEY], np.uint64)).ravel()
    kept = (weights != 0) & np.repeat(terms.vocabulary.kinds != PUNCTUATION, 2)
    scores = np.outer(weights[kept], [-0.5, 0, 0.5])
    return {"side_keys": keys[kept], "side_weights": scores.astype(np.float32)}


def _opinion_slot(
    terms: TermIndex, polarity: np.ndarray, term_counts: np.ndarray, pair_counts: np.ndarray
) -> np.ndarray:
    """How far each word stands where opinions stand, as "spotless" does after "was".

    This tells opinions from topics that merely go with a rating, in any language.
    """
    counts = term_counts.reshape(-1, 2).sum(axis=1)
    strength = np.abs(polarity[::2])
    strength = strength - (strength * counts).sum() / max(counts.sum(), 1)
    slot = np.zeros(len(counts))
    firsts, seconds = terms.pair_words()
    for word, neighbour in ((firsts, seconds), (seconds, firsts)):
        opens = np.bincount(neighbour, pair_counts * strength[word], len(counts)) / (counts + 20)
        slot += np.bincount(word, pair_counts * opens[neighbour], len(counts)) / (counts + 5)
    return as_trait(slot, counts, 0.05)


def _phrases(
    terms: TermIndex, pair_scores: np.ndarray, listed_words: ListedWords
) -> tuple[np.ndarray, np.ndarray]:
    """The learned pairs, and after them the listed phrases as chains of ever longer prefixes."""
    n_learned = len(terms.pair_codes)
    first_pairs = np.array(
        [words[0] << 32 | words[1] for words, _ in listed_words.phrases], np.uint64
    )
    found = zip(first_pairs.tolist(), terms.pair_index.find(first_pairs).tolist(), strict=True)
    rows = {code: row for code, row in found if row >= 0}
    added: list[int] = []
    table = np.zeros(
        (n_learned + sum(len(words) for words, _ in listed_words.phrases), 5), np.float32
    )
    table[:, : layout.PHRASE_SCORE] = np.nan
    table[:n_learned, layout.PHRASE_SCORE] = pair_scores
    for words, scores in listed_words.phrases:
        prefix = words[0]
        for length, word in enumerate(words[1:], 2):
            code = prefix << 32 | word
            if code not in rows:
                rows[code] = n_learned + len(added)
                added.append(code)
            table[rows[code], layout.PHRASE_LENGTH] = length
            if length < len(words):
                table[rows[code], layout.PHRASE_CONTINUES] = 1
            prefix = len(terms.vocabulary) + rows[code]
        np.copyto(table[rows[code], : layout.PHRASE_SCORE], scores, where=~np.isnan(scores))
    codes = np.concatenate([terms.pair_codes, np.array(added, np.uint64)])
    return codes, table[: len(codes)]
