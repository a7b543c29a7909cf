"""The kernels and the counting behind problems, against plain references."""

import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import spsa
from spsa import example
from spsa.results.problems.counting import best_rows, split_by
from spsa.text.corpus import tokenize
from spsa.text.lexicon import match_corpus
from spsa.text.word_breaks import word_starts
from spsa_kernels.results import statements
from spsa_kernels.text import codes, roles

quick = settings(derandomize=True, max_examples=40, deadline=None)
numbers = st.lists(st.integers(0, 4), max_size=30)
PIECES = [
    "the",
    "room",
    "was",
    "not",
    "very",
    "clean",
    "and",
    "no",
    "thin walls",
    "please add",
    ",",
    ".",
    "7",
    "服务员",
]


def plain_content_words(corpus, opens_word, found):
    rows, place = [], 0
    for clause, (start, end) in enumerate(itertools.pairwise(corpus.sentence_offsets)):
        opens = [at for at in range(start, end) if opens_word[at] and found.lengths[at]]
        place, earlier, reached = place + statements.CLAUSE_STEP, 0, []
        for at, following in itertools.pairwise([*opens, end]):
            bits, kind = found.roles[at], corpus.vocabulary.kinds[corpus.tokens[at]]
            if kind == codes.PUNCTUATION:
                place += statements.PUNCTUATION_STEP
            elif bits & roles.CONJUNCTION:
                place += statements.CONJUNCTION_STEP
            else:
                place += statements.LIGHT_STEP if bits & statements.LIGHT else statements.STEP
            reached = reached if found.negated[at] else []
            is_listed = found.qualities[at] or bits & (roles.THING | roles.REQUEST)
            is_phrase = found.scores[at] and found.lengths[at] > 1
            if is_listed or is_phrase or (kind == codes.WORD and not bits & roles.FUNCTION_WORD):
                reached += [at] * int(found.negated[at])
                rows.append((at, following - at, place, clause, reached == [at], earlier))
            earlier |= bits
    return rows


@quick
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25))
def test_content_words(pieces):
    corpus = tokenize(["Well " + " ".join(pieces)])
    found = match_corpus(corpus, "en")
    opens_word, kinds = word_starts(corpus, found), corpus.vocabulary.kinds
    columns = statements.content_words(
        corpus.tokens,
        corpus.sentence_offsets,
        kinds,
        np.arange(len(opens_word)),
        opens_word,
        tuple(found),
    )
    assert list(zip(*columns, strict=True)) == plain_content_words(corpus, opens_word, found)


@quick
@given(numbers)
def test_runs_have_the_same_key_only_if_they_are_equal(ids):
    runs = [(start, size) for size in (1, 2, 3) for start in range(len(ids) - size + 1)]
    starts, lengths = np.array(runs, np.int64).reshape(-1, 2).T
    keys = statements.run_keys(np.array(ids, np.int32), starts.copy(), lengths.astype(np.int32))
    contents = [tuple(ids[start : start + size]) for start, size in runs]
    assert len(set(keys)) == len(set(contents)) == len(set(zip(keys, contents, strict=True)))


@quick
@given(numbers, st.integers(0, 8))
def test_neighbours(steps, reach):
    places, wanted = np.cumsum(steps, dtype=np.int64), np.array(steps) != 2
    chosen = np.arange(0, len(steps), 2)
    expected = [
        (row, other)
        for row, word in enumerate(chosen)
        for other in np.flatnonzero(wanted)
        if other != word and abs(places[other] - places[word]) <= reach
    ]
    assert list(zip(*statements.neighbours(chosen, wanted, places, reach), strict=True)) == expected


@quick
@given(numbers, st.integers(1, 4))
def test_split_by(keys, least):
    rows = [[row for row, own in enumerate(keys) if own == key] for key in range(1, 5)]
    parts = split_by(np.array(keys, int) - 1, least)
    assert [part.tolist() for part in parts] == [own for own in rows if len(own) >= least]


@quick
@given(numbers)
def test_best_rows(merits):
    keys = np.arange(len(merits)) // 3
    expected = [3 * key + np.argmax(merits[3 * key : 3 * key + 3]) for key in sorted(set(keys))]
    assert best_rows(keys, np.array(merits, float)).tolist() == expected


def test_problems_do_not_depend_on_the_blocks_that_words_are_read_in(monkeypatch):
    def findings():
        summary = spsa.analyze(example.REVIEWS).summary
        return summary["problems"] + summary["strengths"]

    whole = findings()
    monkeypatch.setattr("spsa.results.scoring._BLOCK_TOKENS", 300)
    assert findings() == whole != []
