"""The text that the page searches and quotes, made to fit a number of bytes. text.js reads it back.

Where the reviews do not all fit, the page gets a random sample of whole reviews, and each word's
totals over all of them.
"""

import numpy as np

from spsa.core.ragged import members, owners
from spsa.report.drivers import find_drivers
from spsa.report.packing import Block, Packed, by_context, pack_lines, pack_numbers, pack_steps
from spsa.report.spellings import spell
from spsa.results.findings import Finding
from spsa.results.index import Index
from spsa.results.scoring import Scoring
from spsa.text.vocabulary import offsets_of
from spsa_kernels.results.totals import term_totals

VOTE_UNITS = 100  # The words' totals are stored in hundredths of a vote.
# First guesses at the packed size; the real size decides.
_FEWEST_BYTES_PER_TOKEN, _USUAL_BYTES_PER_TOKEN = 1.5, 1.9
_BUDGET_BYTES_PER_COUNTED_WORD = 200
_HEADROOM = 0.95  # A sample aims this far under the budget, so that it seldom needs a second try.


def pack_text(index: Index, scoring: Scoring, findings: list[Finding], budget: int) -> Block:
    n_reviews = len(index.reviews)
    share = budget / max(len(index.tokens) * _USUAL_BYTES_PER_TOKEN, 1)
    if len(index.tokens) * _FEWEST_BYTES_PER_TOKEN < budget:
        block = _pack(index, scoring, findings, np.arange(n_reviews))
        if block.size <= budget:
            return block
        share = budget / block.size
    totals = _word_totals(index, budget // _BUDGET_BYTES_PER_COUNTED_WORD)
    shuffled = np.random.default_rng(0).permutation(n_reviews)
    while True:
        share *= _HEADROOM
        reviews = np.sort(shuffled[: int(share * n_reviews)])
        block = _pack(index, scoring, findings, reviews, totals)
        if block.size <= budget or not len(reviews):
            return block
        share *= budget / block.size


def _word_totals(index: Index, n_words: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest words, and for every word the votes and the number of its reviews."""
    terms = index.tokens.forms.terms
    totals = np.zeros((len(terms), 4))
    term_totals(
        index.tokens.words,
        terms,
        index.tokens.by_clause,
        index.clauses_by_review,
        index.clauses.labels,
        totals,
    )
    return np.argsort(-totals[terms, 3], kind="stable")[:n_words], totals[terms]


def _pack(
    index: Index,
    scoring: Scoring,
    findings: list[Finding],
    reviews: np.ndarray,
    totals: tuple[np.ndarray, np.ndarray] | None = None,
) -> Block:
    sentences = members(index.sentences.by_review, reviews)
    clauses = members(index.clauses.by_sentence, sentences)
    spellings = spell(index, reviews)
    # The page keeps the words in their order, which settles ties in reading a query.
    words = np.union1d(spellings.words, totals[0] if totals else spellings.words[:0])
    forms, sources = index.tokens.forms, index.sentences.source_columns
    stemmed = ((forms.words[word], forms.stems[word]) for word in words.tolist())
    columns = {
        "reviewSteps": pack_steps([reviews]),
        "reviewLengths": pack_numbers(np.diff(index.sentences.by_review)[reviews]),
        "sentenceLengths": pack_numbers(np.diff(index.clauses.by_sentence)[sentences]),
        "sources": pack_numbers(sources.codes[sentences]),
        "sourceNames": pack_lines(sources.names),
        "clauseLengths": pack_numbers(np.diff(index.tokens.by_clause)[clauses]),
        "labels": pack_numbers(index.clauses.labels[clauses]),
        "quotability": pack_numbers(index.clauses.quotability[clauses]),
        "spellings": pack_numbers(by_context(spellings.tokens)),
        "drivers": pack_numbers(find_drivers(index, scoring, sentences)),
        "written": pack_lines(spellings.texts),
        "spellingWords": pack_numbers(np.searchsorted(words, spellings.words)),
        "words": pack_lines(f"{word} {stem}" if stem != word else word for word, stem in stemmed),
        **_pack_matches(index, findings, reviews),
    }
    if totals:
        scaled = totals[1][words] * [VOTE_UNITS, VOTE_UNITS, VOTE_UNITS, 1]
        columns["totals"] = pack_numbers(scaled.round().ravel())
    return Block(columns, {"reviews": len(reviews), "lastToken": int(spellings.tokens[-1:].sum())})


def _pack_matches(index: Index, findings: list[Finding], reviews: np.ndarray) -> dict[str, Packed]:
    """Where the findings are stated, counted in the tokens of these reviews alone."""
    by_review = index.tokens_by_sentence[index.sentences.by_review]
    is_kept = np.zeros(len(index.reviews), bool)
    is_kept[reviews] = True
    dropped_before = offsets_of(np.diff(by_review) * ~is_kept)
    starts, lengths = [], [np.empty(0, np.int32)]
    for finding in findings:
        holders = owners(by_review, finding.matches.starts)
        starts.append((finding.matches.starts - dropped_before[holders])[is_kept[holders]])
        lengths.append(finding.matches.lengths[is_kept[holders]])
    return {
        "matchCounts": pack_numbers(np.array([len(one) for one in starts])),
        "matchSteps": pack_steps(starts),
        "matchLengths": pack_numbers(np.concatenate(lengths)),
    }
