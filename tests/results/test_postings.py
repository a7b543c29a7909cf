"""The inverted index and the look-ups around it, against plain scans."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.ragged import OwnerTable, owners
from spsa.results.matching import find_phrase
from spsa.results.postings import Postings
from spsa.results.query import Phrase


@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5), min_size=6, max_size=6))
def test_postings_hold_each_terms_places_in_order(words, terms):
    postings = Postings.of(np.array(words, np.int32), np.array(terms, np.int32))
    for term in range(-1, 6):
        expected = [place for place, word in enumerate(words) if terms[word] == term]
        assert postings.of_term(term).tolist() == expected


@given(st.lists(st.sampled_from([1, 2, 7, 63, 64, 65, 200])))
def test_the_owner_table_agrees_with_a_binary_search(lengths):
    offsets = np.cumsum([0, *lengths])
    members = np.arange(offsets[-1])
    assert OwnerTable(offsets).owners(members).tolist() == owners(offsets, members).tolist()


def test_phrases_are_found_where_a_scan_finds_them(analysis_of):
    rng = np.random.default_rng(0)
    words = ["room", "rooms", "the", "the", "the", "desk", "but", "clean"]
    texts = [". ".join(" ".join(rng.choice(words, 5)) for _ in range(3)) for _ in range(30)]
    index = analysis_of(["sauna the", *texts, "the rooms spa"]).index
    spelled = [index.tokens.forms.words[word] for word in index.tokens.words]
    sentences = owners(index.tokens_by_sentence, np.arange(len(spelled)))
    queries = [tuple(rng.choice(words, n)) for n in (1, 2, 3) * 10]
    for query in [*queries, ("the", "sauna"), ("spa", "the"), ("room", "spa"), ("the", "pool")]:
        for exact in (False, True):
            seen, wanted = (
                [word if exact else word.replace("rooms", "room") for word in some]
                for some in (spelled, query)
            )
            expected = [
                at
                for at in range(len(seen))
                if seen[at : at + len(query)] == wanted
                and sentences[at] == sentences[at + len(query) - 1]
            ]
            assert find_phrase(index, Phrase(query, exact)).tolist() == expected
