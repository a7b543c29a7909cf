"""Kinds of sentence that trip sentiment tools, on a model fitted to real hotel reviews."""

import numpy as np
import pytest

from benchmarks import data as sets
from spsa import FitWarning, Reviews, SPSAClassifier
from spsa.sentiment import training

NEGATED_PRAISE = """
wasn't clean|The room wasn’t clean.|The bed was not comfortable.|Staff weren't friendly.
|The breakfast wasnt good.|We didn't enjoy our stay.|The area is not safe at night.
|It was never quiet.|The shower did n't work.|I wouldn't recommend it.|THE POOL WAS NOT NICE
|Reception wasn't helpful at all.
"""
ABSENT_FAULTS = """
No complaints about the bed.|No problems with the wifi.|We had no issues at check-in.
|No noise from the street.|Nothing to complain about.|No hassle with parking.
|We were not disappointed.|No bad smells anywhere.|Never had any trouble with the staff.
|No complaints at all.|No regrets.
"""
ABSENT_AMENITIES = """
No hot water.|No towels in the bathroom.|No air conditioning.|There was no heating.
|No toilet paper.|No one answered the phone.|No working lift.|No apology from the manager.
|No soap.|No water pressure.|No wifi in the room.
"""
TURNS = [
    ("lovely view", "the bed was awful"),
    ("great location", "the room was filthy"),
    ("friendly staff", "the food was terrible"),
    ("nice pool", "the service was rude"),
    ("good breakfast", "the street was very noisy"),
    ("beautiful lobby", "the bathroom was disgusting"),
    ("spacious room", "the carpet was stained"),
    ("comfortable bed", "the shower was broken"),
    ("excellent coffee", "the wifi was useless"),
    ("charming building", "the rooms are overpriced"),
]
PLAIN_FAULTS = """
The walls are thin.|The carpet was stained.|We waited an hour to check in.
|There was hair in the sink.|The room smelled of smoke.|The toilet kept running all night.
|They charged us twice.|The mattress sagged in the middle.|The window faced a brick wall.
|The paint was peeling.|You can hear everything through the walls.
"""
REQUESTS = """
Please add English, thank you.|Please fix the lift, thanks.|Would be nice to have a kettle.
|The room needs a desk.|Could you add more towels?|Please bring back the old menu.
|I wish they had a lift.|It would be great if the pool opened earlier.|The gym could use a fan.
|They should have more parking.
"""
FACTS = """
We arrived on Tuesday by train.|We stayed three nights in June.|I booked through a website.
|Our room was on the fourth floor.|We took a taxi from the airport.
|I was in town for a conference.|Breakfast is served from seven.
|We travelled with our two children.|The hotel has 120 rooms.|We flew in from Toronto.
|We checked out on Sunday.
"""
STRONG_COMPLAINTS = """
Filthy bathroom.|Rude staff.|The room was dirty.|Terrible service.|Broken shower.
|The bed was uncomfortable.|Awful breakfast.|Noisy all night.|The carpet stank.|Never again.
"""


def sentences(text):
    return [sentence.strip() for sentence in text.split("|")]


@pytest.fixture(scope="module")
def hotel(data):
    return sets.reviews(data, "hotel", 8000)


@pytest.fixture(scope="module", params=[0, 192], ids=["no labels", "192 labels"])
def model(request, data, hotel):
    reviews = Reviews(*(column[: sets.PAPER_REVIEWS] for column in hotel))
    labelled = sets.sentences(data, "hotel", request.param) if request.param else ()
    return SPSAClassifier(random_state=0).fit(*labelled, reviews=reviews)


def assert_mostly(model, texts, label):
    wrong = [
        text for text, found in zip(texts, model.predict(texts), strict=True) if found != label
    ]
    assert len(wrong) <= len(texts) / 5, wrong


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        (NEGATED_PRAISE, "negative"),
        (ABSENT_FAULTS, "positive"),
        (ABSENT_AMENITIES, "negative"),
        (PLAIN_FAULTS, "negative"),
        (REQUESTS, "negative"),
        (FACTS, "neutral"),
    ],
    ids=[
        "negated praise",
        "absent faults",
        "absent amenities",
        "plain faults",
        "requests",
        "facts",
    ],
)
def test_four_in_five_of_each_kind_are_right(model, kind, label):
    assert_mostly(model, sentences(kind), label)


def test_the_clause_after_but_decides(model):
    ends_badly = [f"{good} but {bad}." for good, bad in TURNS]
    ends_well = [f"{bad} but {good}." for good, bad in TURNS]
    assert_mostly(model, ends_badly, "negative")
    badly, well = (model.predict_proba(texts) @ [-1, 0, 1] for texts in (ends_badly, ends_well))
    assert (badly < well).all()


def test_whole_reviews_get_the_label_of_their_stars(model, hotel):
    texts, stars = (column[sets.PAPER_REVIEWS :] for column in hotel)
    found = model.predict(texts)
    assert np.mean(found[stars == 5] == "positive") > 0.9
    assert np.mean(found[stars == 1] == "negative") > 0.85


def test_nearly_all_five_stars(hotel):
    texts, stars = hotel
    rows = [*np.flatnonzero(stars == 5)[:1900], *np.flatnonzero(stars < 5)[:100]]
    model = SPSAClassifier(random_state=0).fit(
        reviews=Reviews([texts[i] for i in rows], stars[rows])
    )
    assert_mostly(model, sentences(STRONG_COMPLAINTS), "negative")
    assert_mostly(model, sentences(FACTS), "neutral")


@pytest.mark.parametrize("n", [150, 3000])
def test_misleading_stars_are_named_and_do_no_harm(hotel, n):
    texts, stars = (column[:n] for column in hotel)
    shuffled = np.random.default_rng(0).permutation(stars)
    for bad, message in [
        (shuffled, "no signal"),
        (6 - stars, "run against"),
        ([5] * n, "the same"),
    ]:
        with pytest.warns(FitWarning, match=message):
            model = SPSAClassifier(random_state=0).fit(reviews=Reviews(texts, bad))
        assert_mostly(model, sentences(STRONG_COMPLAINTS), "negative")


def test_the_stars_teach_that_a_grim_plot_is_no_complaint(data, monkeypatch):
    texts, stars = sets.reviews(data, "movie", 6000)

    def negative_shares():
        model = SPSAClassifier(random_state=0).fit(reviews=Reviews(texts[:4000], stars[:4000]))
        negative = model.predict(texts[4000:]) == "negative"
        return [negative[stars[4000:] == star].mean() for star in (5, 1)]

    best, worst = negative_shares()
    monkeypatch.setattr(training, "calibrate", lambda head, _: head)
    assert best < 0.8 * negative_shares()[0]
    assert worst > 0.8
