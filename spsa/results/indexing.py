"""Scoring a corpus clause by clause, and laying it out as an index."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spsa.results.index import NO_EVIDENCE, Index, members
from spsa.results.languages import Language
from spsa.results.word_forms import WordForms
from spsa.sentiment.model import SentimentModel
from spsa.tables.reviews import ReviewTable
from spsa.text.corpus import Corpus
from spsa.text.function_words import CONCESSIONS, CONTRASTS
from spsa.text.vocabulary import Vocabulary, keys_of, offsets_of
from spsa_kernels.results import clauses
from spsa_kernels.text import codes

_BINDERS = ["nothing", "anything", "everything", "all", "none", "help", "不"]
_READABLE_TOKENS = (7, 30)


def build_index(
    table: ReviewTable,
    corpus: Corpus,
    model: SentimentModel,
    language: Language,
    n_jobs: int | None,
) -> Index:
    scores = model.score_sentences(corpus, n_jobs=n_jobs)
    clause_offsets, sentence_offsets = split_clauses(corpus)
    sizes = np.diff(sentence_offsets)
    verdicts = np.repeat(verdicts_of(scores.probabilities, scores.evidence), sizes)
    confidence = np.repeat(scores.probabilities.max(axis=1), sizes)

    turning = np.flatnonzero(sizes > 1)
    if len(turning):
        parts = members(sentence_offsets, turning)
        lengths = np.diff(clause_offsets)[parts]
        own = model.score_sentences(runs_of(corpus, clause_offsets, parts), n_jobs=n_jobs)
        # A turning word keeps the verdict of its whole sentence.
        stated = _roles(corpus.vocabulary)[corpus.tokens[clause_offsets[parts]]] < clauses.CONTRAST
        stated |= lengths > 1
        verdicts[parts[stated]] = verdicts_of(own.probabilities, own.evidence)[stated]
        confidence[parts[stated]] = own.probabilities.max(axis=1)[stated]

    sentence_lengths = np.diff(corpus.sentence_offsets)
    shortest, longest = _READABLE_TOKENS
    readable = np.minimum(sentence_lengths / shortest, longest / sentence_lengths).clip(max=1)
    group_names, review_groups = numbered(table.groups or [""] * len(table), first=[""])
    forms = WordForms.learn(corpus.vocabulary.words, language.stemmer, sorted(language.examples))
    text, text_offsets = _end_to_end(table.texts)
    group_text, group_offsets = _end_to_end(group_names)
    index = Index(
        text=text,
        text_offsets=text_offsets,
        ratings=table.ratings,
        dates=np.full(len(table), "NaT", "M8[D]") if table.dates is None else table.dates,
        review_groups=review_groups,
        source_rows=table.rows,
        review_files=numbered(table.files)[1],
        review_offsets=corpus.document_offsets,
        sentence_offsets=sentence_offsets,
        sentence_spans=corpus.sentence_spans,
        probabilities=scores.probabilities.astype(np.float32, copy=False),
        evidence=scores.evidence,
        clause_offsets=clause_offsets,
        verdicts=verdicts,
        quotability=(255 * confidence * np.repeat(readable, sizes)).astype(np.uint8),
        tokens=corpus.tokens,
        token_spans=corpus.token_spans.astype(np.min_scalar_type(max(map(len, table.texts)))),
        group_text=group_text,
        group_offsets=group_offsets,
        word_text=np.frombuffer(forms.to_bytes(), np.uint8),
    )
    index.forms = forms
    return index


def split_clauses(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Offsets of clauses into tokens, and of sentences into clauses."""
    roles = _roles(corpus.vocabulary)
    offsets, firsts = clauses.clause_offsets(corpus.tokens, corpus.sentence_offsets, roles)
    return offsets.copy(), firsts


def verdicts_of(probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    return np.where(evidence, probabilities.argmax(axis=1), NO_EVIDENCE).astype(np.uint8)


def runs_of(corpus: Corpus, offsets: np.ndarray, rows: np.ndarray) -> Corpus:
    """A corpus whose documents are some of the runs of tokens that `offsets` cut it into."""
    chosen = replace(corpus, tokens=corpus.tokens[members(offsets, rows)])
    return chosen.runs_as_documents(offsets_of(offsets[rows + 1] - offsets[rows]))


def numbered(names: Sequence[str], first: Sequence[str] = ()) -> tuple[list[str], np.ndarray]:
    """The distinct names in order of appearance, and each name's place among them."""
    places = {name: place for place, name in enumerate(dict.fromkeys([*first, *names]))}
    return list(places), np.fromiter(map(places.get, names), np.int32, len(names))


def _roles(vocabulary: Vocabulary) -> np.ndarray:
    roles = np.full(len(vocabulary), clauses.WORD, np.uint8)
    roles[vocabulary.kinds == codes.PUNCTUATION] = clauses.PUNCTUATION
    for role, words in [
        (clauses.BINDER, _BINDERS),
        (clauses.COMMA, [","]),
        (clauses.CONTRAST, [*CONTRASTS, ";"]),
        (clauses.CONCESSION, CONCESSIONS),
    ]:
        ids = vocabulary.index.find(keys_of(words))
        roles[ids[ids >= 0]] = role
    return roles


def _end_to_end(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    encoded = [text.encode() for text in texts]
    return np.frombuffer(b"".join(encoded), np.uint8), offsets_of(list(map(len, encoded)))
