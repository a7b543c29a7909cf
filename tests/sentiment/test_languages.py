"""Each text is read with its own language's pack, and the stars teach within a language."""

import numpy as np
import pytest

import spsa
from benchmarks import data as sets
from spsa import InputError, Reviews, SPSAClassifier
from spsa.core.classes import NEGATIVE, POSITIVE
from spsa.sentiment import rated_text, word_lists
from spsa.text.scorer import Passages

pytestmark = pytest.mark.filterwarnings("error::spsa.FitWarning")

# Praise, and a complaint that needs the language's own negation.
OPINIONS = {
    "de": ("Das Personal war sehr freundlich.", "Das Zimmer war nicht sauber."),
    "fr": ("Le personnel est très aimable.", "La chambre n'était pas propre."),
    "es": ("El personal fue muy amable.", "La habitación no estaba limpia."),
    "tr": ("Personel çok güler yüzlüydü.", "Oda hiç temiz değildi."),
    "cs": ("Personál byl velmi milý.", "Pokoj nebyl čistý."),
    "ru": ("Персонал очень вежливый.", "Еда была не вкусная."),
    "ar": ("الخدمة ممتازة", "الغرفة ليست نظيفة"),
    "zh": ("服务非常好。", "房间不干净。"),
    "ja": ("スタッフがとても親切でした。", "料理は美味しくなかった。"),
    "ko": ("직원들이 정말 친절해요.", "방이 깨끗하지 않아요."),
}
UNCOVERED = ["החדר היה מלוכלך והצוות היה גס", "A szoba koszos volt, és a személyzet nem segített."]
FRENCH_FACTS = [f"Nous avons pris le {thing} avec nos amis." for thing in ("train", "menu", "bus")]


def fit(texts, stars, **parameters):
    return SPSAClassifier(random_state=0, **parameters).fit(reviews=Reviews(texts, stars))


@pytest.fixture(scope="module")
def english(rated):
    return fit(*rated)


@pytest.mark.parametrize("code", OPINIONS)
def test_a_language_that_training_never_saw(english, code):
    assert Reviews(OPINIONS[code]).languages().tolist() == [code] * 2
    assert english.predict(OPINIONS[code]).tolist() == ["positive", "negative"]


def test_text_that_nothing_covers_has_no_evidence(english):
    assert Reviews(UNCOVERED).languages().tolist() == ["", ""]
    assert not english.has_evidence(UNCOVERED).any()
    assert english.predict([f"{UNCOVERED[0]} 🤮"]) == "negative"


def test_a_pack_without_opinions_gives_evidence_only_with_ratings(english):
    danish = [
        "Værelset var ikke rent, og jeg kunne ikke sove.",
        "Jeg synes, at det var meget dejligt.",
    ]
    assert Reviews(danish * 30).languages()[0] == "da"
    assert not english.has_evidence(danish).any()
    with pytest.warns(spsa.FitWarning, match="no usable ratings"):
        assert not fit(danish * 30, None).has_evidence(danish).any()
    assert fit(danish * 30, [1, 5] * 30).predict(danish).tolist() == ["negative", "positive"]


def test_a_text_scores_the_same_among_other_languages(english):
    texts = [*np.ravel(list(OPINIONS.values())), *UNCOVERED, "Super!", "Dirty.", ""]
    alone = [english.predict_proba([text])[0] for text in texts]
    assert np.array_equal(english.predict_proba(texts), alone)


def test_a_language_that_rates_low_is_no_complaint(rated, english, monkeypatch):
    french = [f"{fact} {OPINIONS['fr'][1]}" for fact in FRENCH_FACTS] * 30
    mixed = rated[0] + french, rated[1] + [1] * len(french)
    model = fit(*mixed)
    found = model.predict([*FRENCH_FACTS, OPINIONS["fr"][0]])
    assert found.tolist() == ["neutral"] * 3 + ["positive"]
    assert np.mean(model.predict(rated[0]) == english.predict(rated[0])) > 0.97
    assert {"room", "fr:chambre"} <= model.vocabulary_.keys()
    assert not any(term.startswith("fr:") for term, _ in model.top_terms()["negative"])
    monkeypatch.setattr(rated_text, "_MOST_TOKENS_PER_SHARD", 900)
    assert np.array_equal(fit(*mixed).predict_proba(mixed[0]), model.predict_proba(mixed[0]))


def test_a_stated_language_overrides_detection(rated, english, tmp_path):
    # "Sale" is an offer in English, and dirty in French.
    assert english.predict(["The sale"]) == "neutral"
    assert english.model_.in_language("fr").score_texts(["The sale"]).codes == NEGATIVE
    passages = Passages(["Sale."] * 3, languages=np.array(["fr", "", "hu"]))
    assert english.model_.score_passages(passages).evidence.tolist() == [True, False, False]
    assert english.model_.weigh_words(passages).passages.tolist() == [0]
    fit(OPINIONS["fr"], [5, 1], language="fr").save(tmp_path / "model.spsa")
    assert spsa.load(tmp_path / "model.spsa").predict(["The sale"]) == "negative"
    with pytest.raises(InputError, match=r"language .* must be one of .* not 'French'"):
        fit(*rated, language="French")


def test_a_saved_model_keeps_the_lists_that_it_was_trained_with(english, tmp_path, monkeypatch):
    english.save(tmp_path / "model.spsa")
    monkeypatch.setattr(word_lists, "_built_in", lambda *_: word_lists.lists_as_json("en", {}, []))
    loaded, texts = spsa.load(tmp_path / "model.spsa"), ["The sink was revolting."]
    assert np.array_equal(loaded.predict_proba(texts), english.predict_proba(texts))
    assert not loaded.has_evidence(OPINIONS["de"]).any()


def test_a_language_is_read_as_if_it_were_alone(data):
    hotel, (texts, stars) = (
        sets.reviews(data, "hotel", 3000),
        sets.reviews(data, "id_product", 1500),
    )
    alone, mixed = fit(texts, stars), fit(hotel[0] + texts, np.append(hotel[1], stars))
    found = mixed.predict(texts)
    assert np.mean(found == alone.predict(texts)) > 0.95
    assert np.mean(found[stars == 5] == "negative") < 0.05


@pytest.mark.parametrize(("name", "n"), [("ko_restaurant", 200), ("fr_restaurant", 227)])
def test_a_small_export_gets_sound_labels(data, name, n):
    texts, stars = sets.reviews(data, name, n)
    codes = fit(texts, stars).model_.score_texts(texts).codes
    assert np.mean(codes[stars == 1] == NEGATIVE) > 0.7
    assert np.mean(codes[stars == 5] == POSITIVE) > 0.8


def test_skewed_ratings_are_not_called_meaningless(data):
    texts, stars = sets.reviews(data, "yelp", 1500)
    for rows in np.flatnonzero(stars >= 4)[:800].reshape(8, 100):
        model = fit([texts[row] for row in rows], stars[rows])
        assert list(model.star_noise_) == [4, 5]


def test_a_few_foreign_texts_in_a_long_batch_score_as_they_do_alone():
    english = ["The staff were lovely and the room was clean.", "The bed was not comfortable."]
    model = SPSAClassifier(n_jobs=2).fit(reviews=Reviews(english * 10, [5, 1] * 10))
    foreign = [*(text for pair in OPINIONS.values() for text in pair), *UNCOVERED]
    texts = [text for one in foreign for text in [*english * 50, one]]
    alone = {text: model.predict_proba([text])[0] for text in set(texts)}
    assert np.array_equal(model.predict_proba(texts), [alone[text] for text in texts])
