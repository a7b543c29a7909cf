import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spsa.evaluation.source_reviews import find_reviews, fold_groups, star_answers
from spsa.text.corpus import tokenize

REVIEWS = [
    "Great pool. The room wasn’t clean; we left after one night and went home.",
    "It has a great pool. Rude staff!",
    "Rude staff. Cold<br>food",
    "",
]


def found(sentences, reviews=REVIEWS):
    return [rows.tolist() for rows in find_reviews(tokenize(sentences), tokenize(reviews))]


def test_spelling_and_another_splitter_do_not_hide_a_review():
    sentences = ["we left after one night and went home", "GREAT POOL", "Cold food."]
    sentences.append("The room was n't clean ; we left after one night")
    assert found(sentences) == [[0], [0], [2], [0]]


def test_a_sentence_can_be_in_several_reviews_or_none():
    sentences = ["Rude staff.", "Unheard of.", "", "...", "a great", "Rude staff. Rude staff."]
    assert found(sentences) == [[1, 2], [], [], [], [], []]


runs = st.lists(st.sampled_from(["red", "blue"]), min_size=1, max_size=9).map(" ".join)


@given(st.lists(runs, min_size=1, max_size=6), st.lists(runs, min_size=1, max_size=6))
def test_agrees_with_a_plain_search(sentences, reviews):
    def holds(review, sentence):
        return sentence in review if len(sentence.split()) >= 6 else sentence == review

    expected = [[n for n, text in enumerate(reviews) if holds(text, s)] for s in sentences]
    assert found(sentences, reviews) == expected


def test_reviews_ids_and_wording_all_tie_sentences_together():
    texts = ["Great pool.", "we left after one night and went home", "A", "B", "b!", "C", "D"]
    sentences = tokenize(texts)
    origins = find_reviews(sentences, tokenize(REVIEWS))
    groups = fold_groups(sentences, origins, ["", "", "7", "7", "8", "", ""])
    assert groups.tolist() == [0, 0, 1, 1, 1, 2, 3]


def test_stars_are_copied_only_from_rated_reviews():
    origins = [np.array(rows, int) for rows in ([0], [1], [], [0, 1, 2, 3])]
    assert star_answers(origins, np.array([0, -1, 2, 2])).tolist() == [0, -1, -1, 2]
