import numpy as np
import polars as pl
import pytest
import Stemmer

from benchmarks.data import reviews
from spsa.results.languages import _languages, detect_language
from spsa.results.search import search
from spsa.results.topic_words import find_things
from spsa.text.corpus import tokenize
from spsa.workflows.analyze import analyze


def names(analysis, kind, count=15):
    return [topic["topic"] for topic in analysis.summary[kind][:count]]


def planted(n=600):
    """Complaints whose cost in stars is known. The commonest costs least."""
    rng = np.random.default_rng(0)
    costs = {"carpet": (0.5, 0.1), "front desk": (0.25, 2.0), "shower": (0.25, 1.0)}
    texts, ratings = [], []
    for _ in range(n):
        met = [thing for thing, (rate, _) in costs.items() if rng.random() < rate]
        said = [f"The {thing} was {rng.choice(['awful', 'terrible'])}." for thing in met]
        texts.append(" ".join([*said, "We had a great time.", "The garden is wonderful."]))
        ratings.append(5 - sum(costs[thing][1] for thing in met))
    return texts, ratings


def test_complaints_are_ranked_by_their_effect_on_the_rating(analysis_of):
    texts, ratings = planted()
    analysis = analysis_of(texts, rating=ratings)
    assert names(analysis, "complaints") == ["front desk", "shower", "carpet"]
    assert names(analysis, "praise") == ["garden"]
    effects = [topic["effect_per_review"] for topic in analysis.summary["complaints"]]
    assert effects == pytest.approx([-2, -1, -0.1], abs=0.2)


def test_topics_are_found_in_reviews_without_articles(analysis_of):
    analysis = analysis_of(["Friendly staff, great location", "Dirty bathroom", "Awful wifi!"] * 5)
    assert set(names(analysis, "complaints")) == {"bathroom", "wifi"}
    assert set(names(analysis, "praise")) == {"staff", "location"}


@pytest.mark.parametrize("shuffled", [False, True])
def test_without_telling_ratings_the_commonest_complaint_leads(analysis_of, shuffled):
    texts, ratings = planted()
    columns = {"rating": np.random.default_rng(1).permutation(ratings)} if shuffled else {}
    analysis = analysis_of(texts, **columns)
    assert names(analysis, "complaints", 1) == ["carpet"]
    assert analysis.summary["complaints"][0]["effect_on_mean"] is None


def test_a_topic_counts_as_its_search_does(demo):
    for topic in demo.summary["complaints"] + demo.summary["praise"]:
        result = search(demo, topic["query"]).to_dict()
        assert (result["reviews"], result["shares"]) == (topic["mentions"], topic["shares"])


@pytest.mark.parametrize(
    ("language", "things", "opinions", "patterns"),
    [
        (
            "german",
            ["Zimmer", "Frühstück", "Personal"],
            ["schlecht", "schön", "teuer"],
            ["Das {} war sehr {}.", "Wir fanden das {} leider {}.", "Und das {} ist zu {}."],
        ),
        (
            "french",
            ["chambre", "salle de bain", "piscine"],
            ["sale", "propre", "grande"],
            ["La {} était très {}.", "Nous avons une {} qui est {}.", "Et la {} est trop {}."],
        ),
        (
            "russian",
            ["номер", "завтрак", "персонал"],
            ["плохой", "отличный", "ужасный"],
            ["У нас {} был очень {}.", "Но {} тут {}.", "А {} не {}."],
        ),
        (
            "japanese",
            ["朝食", "部屋", "スタッフ"],
            ["よかった", "ひどかった", "きれい"],
            ["{}がとても{}です。", "この{}は{}です。", "でも{}も{}です。"],
        ),
        (
            "chinese",
            ["早餐", "房间", "服务员"],
            ["干净", "糟糕", "漂亮"],
            ["这个{}很{}。", "我们的{}太{}了！", "{}也不{}。"],
        ),
    ],
)
def test_things_are_found_in_other_languages(analysis_of, language, things, opinions, patterns):
    texts = [pattern.format(t, o) for pattern in patterns for t in things for o in opinions]
    corpus = tokenize(texts)
    found = detect_language(corpus.vocabulary.words, corpus.token_counts())
    assert found.name == language
    assert {thing.name for thing in find_things(analysis_of(texts).index, found)} == set(things)


@pytest.mark.parametrize("language", _languages(), ids=lambda language: language.name)
def test_each_language_has_a_stemmer_and_is_spelled_as_the_tokenizer_spells(language):
    assert language.stemmer in Stemmer.algorithms()
    corpus = tokenize(sorted(language.function_words))
    assert detect_language(corpus.vocabulary.words, corpus.token_counts()).name == language.name
    assert language.function_words <= set(corpus.vocabulary.words)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hotel", {"room", "staff", "service", "bathroom", "front desk", "bed"}),
        ("yelp", {"food", "service", "waitress", "manager", "table", "price"}),
    ],
)
def test_real_complaints_are_things(data, tmp_path, name, expected):
    texts, stars = reviews(data, name, 3565)
    analysis = analyze(pl.DataFrame({"text": texts, "rating": stars}), tmp_path)
    assert len(expected & set(names(analysis, "complaints"))) >= 4
    listed = names(analysis, "complaints") + names(analysis, "praise")
    assert not {"great", "the", "good", "bad", "time", "thing", "was"} & set(listed)


def test_a_topic_lists_the_words_that_set_it_apart(analysis_of):
    texts = ["The bed was uncomfortable.", "The staff were rude.", "The pool was not clean."] * 9
    texts += [f"The {thing} was terrible." for thing in ("bed", "staff", "pool")] * 10
    words = {one["topic"]: one["words"] for one in analysis_of(texts).summary["complaints"]}
    assert words == {
        "bed": ["uncomfortable", "terrible"],
        "staff": ["rude", "terrible"],
        "pool": ["not clean", "terrible"],
    }
