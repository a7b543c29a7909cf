"""What a text says of one thing in it: the label of the clause that names the thing.

Search, topics, problems and `predict_towards` all go by `score_clauses`.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.classes import NEGATIVE, POSITIVE, Scores
from spsa.core.errors import InputError
from spsa.core.ragged import is_first, members, owners
from spsa.sentiment.model import SentimentModel
from spsa.text.characters import code_points, spelled
from spsa.text.clauses import ClauseCuts, split_clauses
from spsa.text.corpus import Corpus, tokenize
from spsa.text.detection import UNKNOWN, codes_of, detect_languages, language_number
from spsa.text.lexicon import match_corpus
from spsa.text.scorer import Passages, run_passages
from spsa.text.vocabulary import offsets_of
from spsa.text.word_forms import stems
from spsa_kernels.ragged import take_rows, used_ids
from spsa_kernels.text import clauses, codes

# What a neighbour that is surely positive adds to a clause's log odds of being positive, and takes
# from those of being negative. Across "but" it does the opposite.
_NEIGHBOUR_LEAN = 0.3
# What a neighbour that is surely an opinion takes from the log odds of being neutral. A few words
# seem more neutral to a model than a whole sentence does, and opinions come in company.
_NEIGHBOUR_OPINION = 1.0


def score_clauses(
    cuts: ClauseCuts, of_sentences: Scores, score_rows: Callable[[np.ndarray], Scores]
) -> Scores:
    """Each clause by its own words, which `score_rows` reads, and a little by its neighbours'.

    A sentence of one clause, and a clause that is only "but", take the sentence's scores.
    """
    sizes = np.diff(cuts.by_sentence)
    probabilities, evidence = (np.repeat(values, sizes, axis=0) for values in of_sentences)
    rows = np.flatnonzero(np.repeat(sizes > 1, sizes) & cuts.says_something)
    own = score_rows(rows)
    evidence[rows] = own.evidence
    known = own.probabilities * own.evidence[:, None]
    leans = known[:, POSITIVE] - known[:, NEGATIVE]
    opinions = known[:, POSITIVE] + known[:, NEGATIVE]
    links = cuts.links[rows[1:]]
    signs = (links == clauses.ADDS).astype(np.int8) - (links == clauses.TURNS)
    lean = _NEIGHBOUR_LEAN * _of_neighbours(leans, signs)
    opinion = _NEIGHBOUR_OPINION * _of_neighbours(opinions, np.abs(signs))
    odds = own.probabilities * np.exp(np.column_stack([-lean, -opinion, lean]))
    probabilities[rows] = odds / odds.sum(axis=1, keepdims=True)
    return Scores(probabilities, evidence)


def _of_neighbours(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sum of the values either side of each. `weights[i]` joins value i to the next."""
    sums = np.zeros_like(values)
    sums[1:] += weights * values[:-1]
    sums[:-1] += weights * values[1:]
    return sums


def score_towards(
    model: SentimentModel, texts: Any, targets: Any, n_jobs: int | None = None
) -> Scores:
    """A row per pair, from the clauses that name the target, which vote as they do in a search.

    Where no clause with evidence names it, there is none, and the probabilities are the text's.
    """
    texts, targets = as_texts(texts), as_texts(targets, "targets")
    if len(texts) != len(targets):
        raise InputError(
            f"There are {len(texts):,} texts but {len(targets):,} targets. Give one target for"
            " each text, and repeat a text to ask about several things in it."
        )
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    corpus = tokenize(list(numbers), n_jobs, spans=True)
    reader = model.readout.reader
    if reader.language:
        languages = np.full(corpus.n_documents, language_number(reader.language))
    else:
        languages = detect_languages(corpus).with_default(*reader.preferred_codes)
    cuts = split_clauses(corpus, match_corpus(corpus, languages))
    languages = codes_of(languages)
    languages[languages == UNKNOWN] = ""

    def score(offsets: np.ndarray, rows: np.ndarray) -> Scores:
        if not len(rows):
            return Scores(np.empty((0, 3)), np.empty(0, bool))
        passages = run_passages(list(numbers), corpus, languages, offsets, rows)
        return model.score_passages(passages, n_jobs)

    of_sentences = score(corpus.sentence_offsets, np.arange(corpus.n_sentences))
    scores = score_clauses(cuts, of_sentences, lambda rows: score(cuts.offsets, rows))
    # Each clause has one vote, and the probabilities only settle a tie.
    votes = np.eye(3)[scores.codes] + scores.probabilities / (1 + len(cuts.links))
    documents = np.array([numbers[text] for text in texts], np.int64)
    pairs, places = _places(corpus, languages, documents, tokenize(targets, n_jobs))
    rows = owners(cuts.offsets, places)
    counted = (is_first(pairs) | is_first(rows)) & scores.evidence[rows]
    totals = np.zeros((len(texts), 3))
    np.add.at(totals, pairs[counted], votes[rows[counted]])
    evidence = totals.sum(axis=1) > 0
    if unnamed := [texts[pair] for pair in np.flatnonzero(~evidence)]:
        totals[~evidence] = model.score_passages(Passages(unnamed), n_jobs).probabilities
    return Scores(totals / totals.sum(axis=1, keepdims=True), evidence)


def _places(
    corpus: Corpus, languages: np.ndarray, documents: np.ndarray, targets: Corpus
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs, and the tokens of their documents at which their targets begin, in any form."""
    # Joined up, "wi-fi" and "wifi" are alike. A match begins and ends where words do.
    text, edges = _joined_stems(corpus, languages)
    sought, target_edges = _joined_stems(targets, languages[documents])
    bounds, cuts = (
        edges[corpus.document_token_offsets],
        target_edges[targets.document_token_offsets],
    )
    ranges = zip(bounds[documents].tolist(), bounds[documents + 1].tolist(), strict=True)
    found = []
    for pair, ((start, end), (a, b)) in enumerate(
        zip(ranges, pairwise(cuts.tolist()), strict=True)
    ):
        while a < b and (start := text.find(sought[a:b], start, end)) >= 0:
            found += [pair, start, start + b - a]
            start += 1
    pairs, starts, ends = np.array(found, np.int64).reshape(-1, 3).T
    places = owners(edges, starts)
    whole = (edges[places] == starts) & (edges[owners(edges, ends)] == ends)
    return pairs[whole], places[whole]


def _joined_stems(corpus: Corpus, languages: np.ndarray) -> tuple[str, np.ndarray]:
    """The tokens' stems end to end, with nothing for punctuation, and the offsets of each."""
    vocabulary, offsets = corpus.vocabulary, corpus.document_token_offsets
    found, rows = [""], np.zeros(len(corpus.tokens), np.int64)
    for code in np.unique(languages).tolist():
        documents = np.flatnonzero(languages == code)
        words = used_ids(corpus.tokens, offsets, documents, len(vocabulary))
        words = words[vocabulary.kinds[words] != codes.PUNCTUATION]
        word_rows, tokens = np.zeros(len(vocabulary), np.int64), members(offsets, documents)
        word_rows[words] = len(found) + np.arange(len(words))
        rows[tokens] = word_rows[corpus.tokens[tokens]]
        found += stems(vocabulary.take(words).words, code)
    letters, edges = take_rows(code_points("".join(found)), offsets_of(list(map(len, found))), rows)
    return spelled(letters), edges
