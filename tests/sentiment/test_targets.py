import numpy as np
import polars as pl
import pytest

import spsa
from spsa.core.errors import InputError
from spsa.example import REVIEWS
from spsa.results.search import search

# Model-written. Each sentence praises its first target and complains of its second.
ENGLISH = """
Superb breakfast, filthy bathroom.|breakfast|bathroom
The garden was lovely and the receptionist was rude.|garden|receptionist
The pasta was delicious while the steak was overcooked.|pasta|steak
Terrible battery, gorgeous screen.|screen|battery
The delivery was late and the packaging was excellent.|packaging|delivery
Great colleagues, awful pay.|colleagues|pay
The graphics are stunning, the story is boring.|graphics|story
Love the fabric but the zipper broke.|fabric|zipper
Although the lift is slow, the view is wonderful.|view|lift
The pool, the spa and the bar were great, and the beds were uncomfortable.|pool|beds
The lectures are clear; the quizzes are confusing.|lectures|quizzes
Friendly nurses - dreadful parking.|nurses|parking
great food terrible service|food|service
The app crashes constantly and the support team is helpful.|support|app
"""
OTHER_LANGUAGES = """
Petit déjeuner superbe, salle de bain sale.|petit déjeuner|salle de bain
Le jardin était magnifique et le serveur était désagréable.|jardin|serveur
Das Frühstück war hervorragend und das Zimmer war schmutzig.|Frühstück|Zimmer
La comida es deliciosa y el servicio es pésimo.|comida|servicio
La colazione era ottima e la camera era sporca.|colazione|camera
A comida estava ótima e o atendimento foi péssimo.|comida|atendimento
Het ontbijt was heerlijk en de kamer was vies.|ontbijt|kamer
Еда очень вкусная, а официант грубый.|еда|официант
Jedzenie było pyszne, a pokój był brudny.|jedzenie|pokój
Kahvaltı harika, oda çok kirli.|kahvaltı|oda
Makanannya enak dan pelayanannya sangat buruk.|makanan|pelayanan
早餐很好吃，房间很脏。|早餐|房间
料理は美味しいですが、接客が悪いです。|料理|接客
음식은 맛있고 직원은 불친절해요.|음식|직원
อาหารอร่อย ห้องน้ำสกปรก|อาหาร|ห้องน้ำ
الأكل لذيذ والخدمة سيئة|الأكل|الخدمة
"""
PLAIN_COMPLAINTS = """
Room is small and tight.|room
The bed was hard and lumpy.|bed
Portions are tiny and bland.|portions
The screen is dim and scratched.|screen
Walls are thin and damp.|walls
The towels were old and stained.|towels
Delivery was slow and expensive.|delivery
The sleeves are short and itchy.|sleeves
The lobby is dark and cramped.|lobby
Menu is limited and overpriced.|menu
The shower was cold and weak.|shower
La chambre est petite et étroite.|chambre
Das Zimmer ist klein und eng.|Zimmer
La habitación es pequeña y oscura.|habitación
Номер маленький и тесный.|номер
"""


def rows(block):
    return [line.split("|") for line in block.strip().splitlines()]


@pytest.fixture(scope="module")
def reviews():
    frame = pl.read_csv(REVIEWS)
    return spsa.Reviews(frame["review"], frame["rating"])


@pytest.fixture(scope="module")
def model(reviews):
    return spsa.SPSAClassifier(random_state=0).fit(reviews=reviews)


@pytest.mark.parametrize("block", [ENGLISH, OTHER_LANGUAGES], ids=["English", "others"])
def test_each_thing_in_a_mixed_sentence_gets_its_own_label(model, block):
    texts, praised, blamed = map(list, zip(*rows(block), strict=True))
    right = model.predict_towards(texts, praised) == "positive"
    right &= model.predict_towards(texts, blamed) == "negative"
    assert right.mean() >= 0.8, np.array(texts)[~right]


def test_two_faults_of_one_thing_are_a_complaint(model):
    texts, targets = map(list, zip(*rows(PLAIN_COMPLAINTS), strict=True))
    right = model.predict_towards(texts, targets) == "negative"
    assert right.mean() >= 0.8, np.array(texts)[~right]


def test_it_agrees_with_a_search(model):
    pairs = [(text, target) for text, *targets in rows(ENGLISH) for target in targets]
    for text, target in pairs[::3]:
        analysis = spsa.analyze(pl.DataFrame({"review": [text]}), model=model)
        shares = search(analysis, target).to_dict()["shares"]
        assert shares[model.predict_towards([text], [target])[0]]["share"] == 1


def test_a_target_is_found_in_any_form_and_its_clauses_vote(model):
    text = "The Wi-Fi was awful. Great rooms! The room was lovely. One room was filthy."
    found = model.predict_towards([text] * 2, ["wifi", "ROOM"])
    assert found.tolist() == ["negative", "positive"]


def test_a_text_is_neutral_towards_what_it_does_not_name(model):
    texts = ["The bathroom was filthy.", "The bathroom was filthy.", "", "Awful."]
    assert set(model.predict_towards(texts, ["room", "", "room", "!"])) == {"neutral"}
    assert model.predict_towards([], []).shape == (0,)


@pytest.mark.parametrize(("classes", "expected"), [((-1, 0, 1), [1, -1, 0]), ((0, 1), [1, 0, 1])])
def test_labels_are_in_the_coding_of_the_model(reviews, classes, expected):
    model = spsa.SPSAClassifier(classes=classes, random_state=0).fit(reviews=reviews)
    texts = ["Superb breakfast, filthy bathroom."] * 2 + ["A wonderful stay."]
    assert model.predict_towards(texts, ["breakfast", "bathroom", "pool"]).tolist() == expected


def test_unequal_lengths_are_refused(model):
    with pytest.raises(InputError, match="2 texts but 1 target"):
        model.predict_towards(["Good.", "Bad."], ["it"])


def test_a_model_with_a_set_language_cuts_and_scores_in_that_one(reviews):
    model = spsa.SPSAClassifier(language="fr", random_state=0).fit(reviews=reviews)
    assert model.predict_towards(["Hotel sale, spa super."], ["hotel"]).tolist() == ["negative"]
