import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_distances, cosine_similarity

from spsa import FitWarning, InputError, OrientationScorer, PMIScorer
from spsa.orientation.phrases import find_phrases, point_tokens
from spsa.orientation.word_vectors import principal_axes
from spsa.text.corpus import tokenize
from tests.orientation import invented

TEXTS, LABELS = invented.reviews()


def spelled_tags(tokens):
    return [token.upper() for token in tokens]


def matches_turney(first, second, third):
    nouns, adverbs = ("NN", "NNS"), ("RB", "RBR", "RBS")
    return (
        (first == "JJ" and second in nouns)
        or (first in adverbs and second == "JJ" and third not in nouns)
        or (first == "JJ" and second == "JJ" and third not in nouns)
        or (first in nouns and second == "JJ" and third not in nouns)
        or (first in adverbs and second in ("VB", "VBD", "VBN", "VBG"))
    )


TAGS = "JJ JJ JJ NN NNS NNP RB RBR RBS VB VBD VBN VBG VBZ DT".split()


@given(st.lists(st.lists(st.sampled_from(TAGS), max_size=8), max_size=5))
def test_phrases_follow_turneys_table(sentences):
    expected, start = [], 0
    for tags in sentences:
        triples = zip(tags, tags[1:], [*tags[2:], None], strict=False)
        expected += [start + i for i, triple in enumerate(triples) if matches_turney(*triple)]
        start += len(tags)
    corpus = tokenize([" ".join(tags) for tags in sentences])
    assert find_phrases(corpus, spelled_tags).starts.tolist() == expected


def test_point_words_are_the_modifiers_of_frequent_phrases():
    corpus = tokenize(["A beautiful film."] * 3 + ["It is very dull."] * 2 + ["A beautiful idea."])
    points = [{corpus.vocabulary.words[t] for t in point_tokens(corpus, n)} for n in (2, 3, 4)]
    assert points == [{"beautiful", "very", "dull"}, {"beautiful"}, set()]


def test_a_tagger_that_returns_pairs_is_refused():
    with pytest.raises(InputError, match="one tag"):
        find_phrases(tokenize(["good film"]), lambda tokens: [(t, "JJ") for t in tokens])


@pytest.mark.parametrize("shape", [(30, 5), (6, 40)])
def test_axes_are_the_pca_of_the_distance_matrix(shape):
    vectors = np.random.default_rng(0).normal(0.3, 1, shape)
    expected = PCA(2).fit_transform(cosine_distances(vectors))
    axes = principal_axes(vectors)
    np.testing.assert_allclose(axes * np.sign(axes[0] * expected[0]), expected, atol=1e-9)


def test_scores_are_equation_two_and_texts_their_mean():
    vectors = invented.vectors()
    scorer = OrientationScorer.paper(vectors=vectors, cutoff=2).fit(TEXTS)
    references = [
        np.mean([vectors[w] for w in scorer.point_words_ if w in invented.ENGLISH[side]], axis=0)
        for side in ("positive", "negative")
    ]
    expected = cosine_similarity(list(vectors.values()), references) @ [1, -1]
    np.testing.assert_allclose(scorer.score_words(list(vectors)), expected, atol=1e-6)
    mean = scorer.score_words(["lovely", "dirty", "room"]).mean()
    assert scorer.decision_function(["Not lovely but a dirty room"]) == pytest.approx([mean])


def test_the_seed_names_the_positive_side():
    scorer = OrientationScorer.paper(vectors=invented.vectors(), cutoff=2)
    assert invented.separates(scorer.fit(TEXTS))
    assert scorer.set_params(positive_seeds="dirty").fit(TEXTS).score_words(["lovely"]) < 0


def test_ratings_split_the_point_words_where_the_first_axis_is_not_sentiment():
    vectors = {
        word: np.r_[vector, 4 * (-1) ** place]
        for place, (word, vector) in enumerate(invented.vectors().items())
    }
    ratings = {"lovely": 1, "superb": 2, "dirty": -1, "rude": -3, "awful": 0}
    scorer = OrientationScorer.paper(vectors=vectors, cutoff=1)
    assert not invented.separates(scorer.fit(TEXTS))
    assert invented.separates(scorer.fit(TEXTS, word_ratings=ratings))
    assert set(scorer.point_words_) == {"lovely", "superb", "dirty", "rude"}


def test_point_texts_choose_the_point_words():
    scorer = OrientationScorer.paper(vectors=invented.vectors(), cutoff=1)
    scorer.fit(TEXTS, point_texts=["A lovely room.", "A dirty room."])
    assert scorer.point_words_ == ["lovely", "dirty"]
    with pytest.raises(InputError, match="Lower `cutoff`"):
        scorer.fit(TEXTS, point_texts=["Nothing here."])


def plain_pmi(documents, near, floor):
    hits, totals = {"excellent": Counter(), "poor": Counter()}, Counter()
    for tokens in documents:
        places = np.cumsum([token != "," for token in tokens])
        for seed, found in hits.items():
            at = [place for place, token in zip(places, tokens, strict=True) if token == seed]
            totals[seed] += bool(at)
            found.update(
                {
                    " ".join(tokens[i:j])
                    for i in range(len(tokens))
                    for j in range(i + 1, min(i + 2, len(tokens)) + 1)
                    if "," not in tokens[i:j]
                    and any(abs(place - p) <= near for place in places[i:j] for p in at)
                }
            )
    good, bad = hits.values()
    return {
        query: math.log2(
            (good[query] or 0.01) * totals["poor"] / ((bad[query] or 0.01) * totals["excellent"])
        )
        for query in good | bad
        if max(good[query], bad[query]) >= floor
    }


WORDS = "excellent poor cat dog fish bird eel".split()


@given(
    st.lists(st.lists(st.sampled_from([*WORDS, ","]), max_size=14), max_size=10),
    st.integers(1, 4),
    st.integers(1, 2),
)
def test_pmi_matches_a_plain_search(documents, near, floor):
    documents = [["excellent"], *documents, ["excellent"], ["poor"]]
    scorer = PMIScorer(near=near, min_hits=floor).fit([" ".join(d) for d in documents])
    expected = plain_pmi(documents, near, floor)
    queries = WORDS + [f"{first} {second}" for first in WORDS for second in WORDS]
    np.testing.assert_allclose(
        scorer.score_words(queries), [expected.get(query, np.nan) for query in queries], atol=1e-9
    )


def test_pmi_defaults_are_ten_words_four_hits_and_a_hundredth():
    texts = ["excellent " + "and " * 9 + "tenth eleventh"] * 4 + ["poor thrice"] * 3 + ["poor"] * 5
    scores = PMIScorer().fit(texts).score_words(["tenth", "eleventh", "thrice", "", "and and and"])
    np.testing.assert_allclose(scores, [math.log2(4 * 8 / (0.01 * 4)), *[np.nan] * 4])


def test_pmi_scores_a_text_by_its_phrases():
    scorer = PMIScorer().fit(["Excellent, lovely room. Big bed."] * 4 + ["Poor, dirty room."] * 4)
    texts = ["A lovely room and a dirty room, with a big bed.", "Lovely!", "A dirty room."]
    mean = scorer.score_words(["lovely room", "dirty room", "big bed"]).mean()
    assert scorer.decision_function(texts)[:2] == pytest.approx([mean, 0])
    assert scorer.has_evidence(texts).tolist() == [True, False, True]
    assert scorer.predict(texts).tolist() == ["positive", "positive", "negative"]


def test_pmi_seeds_may_be_phrases_and_missing_ones_are_named():
    texts = ["房间很干净"] * 4 + ["厕所很脏"] * 4 + ["干 厕所 净", "干"]
    with pytest.warns(FitWarning, match="'完美'"):
        scorer = PMIScorer(["干净", "完美"], "脏").fit(texts)
    assert scorer.score_words(["房间", "厕所"]) == pytest.approx(np.log2([400, 1 / 400]))
    with pytest.raises(InputError, match="'excellent'"):
        PMIScorer().fit(texts)
