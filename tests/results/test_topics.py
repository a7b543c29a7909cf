from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.data import reviews
from spsa.languages.pack import QUALITIES, load_pack, pack_codes
from spsa.results.findings import TOPIC, findings_of
from spsa.results.search import search
from spsa.results.topics.listed import VAGUE, listed_topics
from spsa.workflows.analyze import analyze

CASES = Path(__file__).with_name("topic_cases")


def found(analysis):
    return {topic.name for topic in findings_of(analysis.index, TOPIC)}


def assert_counts_as_search(analysis):
    for topic in analysis.summary["complaints"] + analysis.summary["praise"]:
        result = search(analysis, topic["query"]).to_dict()
        assert (result["reviews"], result["shares"]) == (topic["mentions"], topic["shares"])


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
    assert len(demo.summary["complaints"]) > 5
    assert_counts_as_search(demo)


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
def test_topics_are_found_in_other_languages(analysis_of, language, things, opinions, patterns):
    texts = [pattern.format(t, o) for pattern in patterns for t in things for o in opinions]
    analysis = analysis_of(texts)
    assert analysis.summary["language"] == language
    assert found(analysis) == set(things)


@pytest.mark.parametrize("code", pack_codes())
def test_a_pack_relates_only_nouns_and_qualities_that_exist(code):
    listed = listed_topics(code)
    implied = {entry for entries in listed.by_quality.values() for entry in entries}
    assert set(listed.by_quality) <= set(QUALITIES)
    assert VAGUE not in {*implied, *listed.broader, *listed.broader.values()}
    assert not set(listed.broader) & set(listed.broader.values())
    assert bool(implied) == bool(load_pack(code).text("topics", "implied"))


@pytest.mark.parametrize(
    ("file", "first"),
    [("pay.csv", "pay"), ("salario.csv", "salário"), ("slang.csv", "paket")],
)
def test_the_main_complaint_is_first_with_or_without_an_article(file, first):
    analysis = analyze(CASES / file, keep_duplicates=True)
    assert names(analysis, "complaints", 1) == [first]
    assert not {"ga", "gak", "yg"} & found(analysis)


def test_topics_are_whole_nouns_in_a_script_without_spaces():
    topics = found(analyze(CASES / "katakana.csv", keep_duplicates=True))
    assert {"ケーキ", "ステーキ", "ソース", "ジュース"} <= topics
    assert not [name for name in topics if name.startswith("ー")]


def test_spellings_are_one_topic():
    analysis = analyze(CASES / "slash_and_hyphen.csv", keep_duplicates=True)
    mentions = [(one["topic"], one["mentions"]) for one in analysis.summary["complaints"]]
    assert mentions == [("wifi", 24), ("A/C", 12)]


@pytest.mark.parametrize(
    ("pattern", "synonyms"),
    [
        ("The {} is horrible.", "smell/scent/fragrance"),
        ("The {} was broken.", "elevator/lift"),
        ("Terrible {} for this job.", "pay/salary/wages"),
        ("The {} is awful.", "screen/display"),
        ("The {} was very slow.", "delivery/shipping"),
        ("Too many {}, it is awful.", "ads/adverts/advertisements"),
        ("The {} was very boring.", "story/plot/storyline"),
        ("Le {} est trop élevé, c'est nul.", "prix/tarif"),
        ("El {} es horrible.", "olor/aroma"),
        ("Das {} ist sehr schlecht.", "WLAN/Internet"),
        ("{} очень плохой.", "запах/аромат"),
        ("{}太差了。", "物流/快递/配送"),
    ],
)
def test_synonyms_are_one_topic(analysis_of, pattern, synonyms):
    words = synonyms.split("/")
    analysis = analysis_of([pattern.format(word) for word in words * 4 + words[:1]])
    (topic,) = findings_of(analysis.index, TOPIC)
    assert (topic.name, len(topic.reviews)) == (words[0], 4 * len(words) + 1)


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("Awful shakshuka.", "shakshuka"),
        ("Gimbal is terrible.", "gimbal"),
        ("Kickstand very flimsy.", "kickstand"),
        ("We hated it, the ear pads are awful.", "ear pads"),
        ("Zero benefits, terrible pension.", "pension"),
        ("Trottinette très décevante, je ne recommande pas.", "trottinette"),
        ("Das ist schade, Rasenmäher ist sehr schlecht.", "Rasenmäher"),
        ("Monopatín muy malo, no lo recomiendo.", "monopatín"),
        ("Самокат очень плохой, не рекомендую.", "самокат"),
        ("Hulajnoga bardzo słaba, nie polecam.", "hulajnoga"),
        ("Skuter sangat jelek, saya kecewa.", "skuter"),
        ("雨伞太差了。", "雨伞"),
        ("スクーターは最悪でした。", "スクーター"),
        ("킥보드가 너무 별로예요.", "킥보드"),
    ],
)
def test_a_noun_needs_no_article_and_no_place_in_a_pack(analysis_of, text, noun):
    assert noun in found(analysis_of([text] * 6))


def test_each_language_of_a_mixed_export_has_its_topics(analysis_of):
    texts = ["The bed was awful and the service was bad."] * 40
    texts += ["La piscine était sale et le service était nul.", "房间很脏。"] * 5
    texts += ["Das Bad war sehr schmutzig und das Frühstück war schlecht."] * 5
    analysis = analysis_of(texts)
    mentions = {topic.name: len(topic.reviews) for topic in findings_of(analysis.index, TOPIC)}
    assert mentions == {"service": 45, "bed": 40, "piscine": 5, "房间": 5, "Frühstück": 5}
    assert_counts_as_search(analysis)


def test_a_language_without_a_pack_has_topics_by_frequency():
    texts = ["החדר היה מלוכלך", "הבריכה הכי יפה"] * 40
    frame = pl.DataFrame({"text": texts, "rating": [1, 5] * 40})
    assert "החדר" in names(analyze(frame, keep_duplicates=True), "complaints")


def test_a_few_sentences_make_no_topic(analysis_of):
    texts = ["I don't know, it was awful.", "The know was bad.", "The bed was bad."] * 2
    assert names(analysis_of(texts + ["The pool was filthy."] * 3), "complaints") == ["pool"]


def test_verbs_names_and_parts_of_longer_nouns_are_no_topics(analysis_of):
    texts = ["We would never pay for this awful stay.", "I think the Hilton is terrible."]
    texts += ["The front desk was awful."]
    assert found(analysis_of(texts * 6)) == {"front desk"}


def test_a_noun_is_quoted_where_other_words_have_its_stem(analysis_of):
    texts = ["The parking was awful."] * 5 + ["We walked in Central Park."] * 5
    (topic,) = analysis_of(texts).summary["complaints"]
    assert (topic["query"], topic["mentions"]) == ('"parking"', 5)


def test_opinions_and_rare_kinds_count_towards_their_topic(analysis_of):
    texts = ["The price is awful.", "Totally overpriced.", "The food was bad."] * 4
    texts += ["The rice was awful.", "The soup was awful."] + ["The pizza was awful."] * 40
    queries = {one["query"] for one in analysis_of(texts).summary["complaints"]}
    assert queries == {"price, overpriced", "food, rice, soup", "pizza"}


WORDS = (
    'the,was,awful,great,wi-fi,wifi,A/C,Parking,park,check-in,房间,很,差,salle de bain,ß,+,",OR,.'
)


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(WORDS.split(",")), min_size=1, max_size=8), max_size=8))
def test_whatever_the_words_a_topic_counts_as_its_search_does(analysis_of, texts):
    analysis = analysis_of([" ".join(words) for words in texts] * 4 + ["The wifi was awful."] * 4)
    assert analysis.summary["complaints"]
    assert_counts_as_search(analysis)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hotel", {"room", "staff", "service", "bathroom", "price", "bed"}),
        ("yelp", {"food", "service", "staff", "manager", "wait", "price"}),
    ],
)
def test_real_complaints_are_nouns(data, tmp_path, name, expected):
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
