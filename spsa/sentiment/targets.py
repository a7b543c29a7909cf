"""What a text says of one thing in it: the label of the clause that names the thing.

Search, topics, problems and `predict_towards` all go by `score_clauses`.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.classes import NEGATIVE, POSITIVE, Scores
from spsa.core.errors import InputError
from spsa.core.ragged import owners
from spsa.sentiment.model import SentimentModel
from spsa.text.clauses import ClauseCuts, split_clauses
from spsa.text.corpus import Corpus, tokenize
from spsa.text.detection import UNKNOWN, codes_of, detect_languages, language_number
from spsa.text.lexicon import match_corpus
from spsa.text.scorer import Passages, run_passages
from spsa.text.word_forms import stems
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
    totals = np.zeros((len(texts), 3))
    documents = [numbers[text] for text in texts]
    for pair, places in enumerate(_places(corpus, languages, documents, tokenize(targets, n_jobs))):
        rows = np.unique(owners(cuts.offsets, np.array(places, np.int64)))
        totals[pair] = votes[rows[scores.evidence[rows]]].sum(axis=0)
    evidence = totals.sum(axis=1) > 0
    if unnamed := [texts[pair] for pair in np.flatnonzero(~evidence)]:
        totals[~evidence] = model.score_passages(Passages(unnamed), n_jobs).probabilities
    return Scores(totals / totals.sum(axis=1, keepdims=True), evidence)


def _places(
    corpus: Corpus, languages: np.ndarray, documents: list[int], targets: Corpus
) -> Iterator[list[int]]:
    """For each target, the tokens of its document at which it begins, in any form or spelling."""
    keys = {
        code: (_keys(corpus, code), _keys(targets, code)) for code in np.unique(languages).tolist()
    }
    offsets, target_offsets = corpus.document_token_offsets, targets.document_token_offsets
    for pair, document in enumerate(documents):
        text_keys, target_keys = keys[languages[document]]
        start, end = offsets[document : document + 2]
        words = {
            place: text_keys[word]
            for place, word in enumerate(corpus.tokens[start:end].tolist(), start)
            if text_keys[word]
        }
        own = targets.tokens[target_offsets[pair] : target_offsets[pair + 1]].tolist()
        wanted = "".join(target_keys[word] for word in own)
        # Joined up, "wi-fi" and "wifi" are alike. A match begins and ends where words do.
        edges = np.cumsum([0, *map(len, words.values())]).tolist()
        joined, ends = "".join(words.values()), set(edges)
        yield [
            place
            for place, edge in zip(words, edges, strict=False)
            if wanted and joined.startswith(wanted, edge) and edge + len(wanted) in ends
        ]


def _keys(corpus: Corpus, code: str) -> list[str]:
    """Each word's stem, and nothing for punctuation."""
    is_word = (corpus.vocabulary.kinds != codes.PUNCTUATION).tolist()
    found = stems(corpus.vocabulary.words, code)
    return [stem if kept else "" for stem, kept in zip(found, is_word, strict=True)]
