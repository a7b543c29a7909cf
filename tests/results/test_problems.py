"""Problems and strengths, as `analyze` finds them in small model-written exports."""

import itertools

import polars as pl
import pytest

import spsa
from spsa.results.findings import PROBLEM, STRENGTH, Finding, findings_of
from spsa.results.problems import guessing

pytestmark = pytest.mark.filterwarnings("ignore::spsa.core.errors.FitWarning")

PRAISE = [
    "The staff were friendly and the location is great.",
    "Lovely garden, and the breakfast was delicious.",
    "Our room was clean and the beds were comfortable.",
    "We enjoyed the terrace and the view over the harbour.",
]
SMALL_ROOMS = [
    "The room was small.",
    "Tiny room.",
    "Our room felt cramped.",
    "The rooms are not spacious.",
]
DEAR_PARKING = ["Parking is expensive.", "The parking was overpriced.", "Very pricey garage."]


def analysed(complaints: list[str], others: list[str] = PRAISE, n: int = 300, **options):
    """An export whose first reviews are these complaints. Numbers keep its reviews distinct."""
    texts = itertools.islice(itertools.chain(complaints, itertools.cycle(others)), n)
    frame = pl.DataFrame({"review": [f"{text} ({row})" for row, text in enumerate(texts)]})
    if ratings := options.pop("ratings", None):
        frame = frame.with_columns(rating=pl.Series(ratings))
    return spsa.analyze(frame, **options)


def rows_by_name(analysis, kind: str = PROBLEM) -> dict[str, list[int]]:
    return {one.name: one.reviews.tolist() for one in findings_of(analysis.index, kind)}


def marked(finding: Finding) -> list[str]:
    index, (starts, lengths) = finding.index, finding.matches
    reviews = index.tokens.by_clause[index.clauses_by_review].searchsorted(starts, "right") - 1
    spans = zip(
        reviews,
        index.tokens.spans[starts, 0],
        index.tokens.spans[starts + lengths - 1, 1],
        strict=True,
    )
    return [index.reviews.texts[review][start:end] for review, start, end in spans]


@pytest.fixture(scope="module")
def hotel():
    return analysed(SMALL_ROOMS * 6 + DEAR_PARKING * 4 + ["Terrible.", "A waste of money."] * 15)


def test_paraphrases_are_one_problem_and_verdicts_are_none(hotel):
    assert list(rows_by_name(hotel).values()) == [list(range(24)), list(range(24, 36))]


def test_a_problem_is_named_in_its_reviews_words_under_its_topic(hotel):
    rooms, parking = findings_of(hotel.index, PROBLEM)
    assert rooms.name in " ".join(SMALL_ROOMS).lower()
    assert "room" in rooms.name
    assert (rooms.topic, parking.topic) == ("room", "parking")


def test_the_marked_words_hold_the_thing_and_the_negator(hotel):
    rooms = findings_of(hotel.index, PROBLEM)[0]
    assert marked(rooms)[:4] == [
        "room was small",
        "Tiny room",
        "room felt cramped",
        "rooms are not spacious",
    ]


def test_strengths_are_found_too(hotel):
    assert "staff were friendly" in rows_by_name(hotel, STRENGTH)
    assert hotel.summary["problems_note"] is None


def test_a_problem_is_found_inside_high_ratings():
    complaints = [f"{praise} {fault}" for praise in PRAISE for fault in DEAR_PARKING]
    others = [*PRAISE, "Awful, never again."]
    ratings = [5] * 12 + [5, 4, 5, 4, 1] * 50
    assert (
        list(range(12)) in rows_by_name(analysed(complaints, others, 262, ratings=ratings)).values()
    )


@pytest.mark.parametrize(
    "complaints",
    [
        ["It stopped working after a week.", "Mine doesn't work.", "Broken on arrival."],
        ["Please add English, thank you.", "There is no English.", "I wish it had English."],
        ["There is no kettle.", "The room lacks a kettle.", "A kettle would be nice."],
        ["The flange is warped.", "Terrible flange.", "The flange does not swivel."],
    ],
    ids=["no thing", "request", "missing thing", "unlisted words"],
)
def test_problems_of_other_kinds(complaints):
    (rows,) = rows_by_name(analysed(complaints * 5)).values()
    assert len(rows) >= 12
    assert max(rows) < 15


def test_a_denied_fault_is_no_problem():
    assert not rows_by_name(
        analysed(["The room was not noisy at all.", "It was never dirty."] * 10)
    )


@pytest.mark.parametrize(
    ("complaint", "praise"),
    [
        ("La chambre est trop petite.", "Le personnel est très aimable."),
        ("La habitación es muy pequeña.", "El personal es muy amable."),
        ("Das Zimmer ist zu klein.", "Das Personal ist sehr freundlich."),
        ("Номер очень грязный.", "Персонал очень вежливый."),
        ("Oda çok küçük.", "Personel çok güler yüzlü."),
        ("房间太小了。", "服务员很热情。"),
        ("部屋が狭いです。", "スタッフがとても親切です。"),
        ("방이 너무 좁아요.", "직원이 정말 친절해요."),
    ],
)
def test_other_languages(complaint, praise):
    ((name, rows),) = rows_by_name(analysed([complaint] * 10, [praise], 60)).items()
    assert rows == list(range(10))
    assert name.lower() in complaint.lower()


def test_one_quality_is_one_problem_across_languages():
    complaints = [
        "The staff were very rude.",
        "Le personnel est très impoli.",
        "Das Personal ist sehr unfreundlich.",
    ]
    assert list(rows_by_name(analysed(complaints * 4)).values()) == [list(range(12))]


def test_74_reviews_give_few_findings_and_say_why():
    analysis = analysed(
        SMALL_ROOMS * 2 + DEAR_PARKING + ["I do not know.", "They know nothing."], n=74
    )
    assert list(rows_by_name(analysis).values()) == [list(range(8))]
    assert "The sample is small: 74 reviews" in analysis.summary["problems_note"]


@pytest.mark.parametrize("text", ["The.", "👍", "Asante sana kwa chakula kizuri"])
def test_reviews_without_opinions_give_no_findings(text):
    analysis = analysed([], [text], n=250)
    assert analysis.summary["problems"] == analysis.summary["strengths"] == []
    assert analysis.summary["problems_note"].startswith("No problem was found")


REQUESTS = {
    "english": "Please add English, thank you.",
    "kettle": "A kettle would be nice.",
    "desk": "The room needs a desk.",
    "towels": "Could you add more towels?",
    "lift": "I wish they had a lift.",
    "fan": "The gym could use a fan.",
    "parking": "They should have more parking.",
    "dark mode": "Please add a dark mode.",
    "sync": "Please fix the sync, thanks.",
    "widget": "I would love a widget.",
    "subtitles": "It lacks subtitles.",
    "mirror": "If only there were a mirror.",
}


def test_four_requests_in_five_are_problems_named_for_what_is_wanted():
    found = rows_by_name(analysed([one for one in REQUESTS.values() for _ in range(6)], n=400))
    right = [
        any(
            wanted in name.lower() and rows == list(range(6 * at, 6 * at + 6))
            for name, rows in found.items()
        )
        for at, wanted in enumerate(REQUESTS)
    ]
    assert sum(right) >= 0.8 * len(REQUESTS), found


SMELLS = ["It stinks.", "Very smelly.", "It has a nasty odour.", "It smells foul."] * 4


def test_a_wording_with_no_sure_fault_joins_by_its_meaning():
    (rows,) = rows_by_name(analysed([*SMELLS, "There was a terrible smell."])).values()
    assert rows == list(range(len(SMELLS) + 1))


@pytest.mark.parametrize(
    ("complaints", "opposite"),
    [
        (SMELLS, "It was not smelly, sadly for the moaners."),
        (["It is too expensive.", "Overpriced.", "Very pricey."] * 5, "It is cheap."),
        (["The steak was overcooked.", "Burnt steak."] * 8, "The steak was undercooked."),
    ],
)
def test_an_opposite_does_not_join_though_its_words_are_alike(complaints, opposite):
    (rows,) = rows_by_name(analysed([*complaints, opposite])).values()
    assert len(complaints) not in rows
    assert len(rows) >= 0.9 * len(complaints)


def test_an_option_left_unticked_in_a_checklist_is_no_problem():
    form = "Performance\n{} The game crashes all the time\n{} Far too expensive\nHours played"
    found = rows_by_name(analysed([form.format("☐", "☑")] * 12, ["Great story."]))
    assert [("expensive" in name, rows) for name, rows in found.items()] == [(True, [*range(12)])]


def test_a_slow_thing_of_another_kind_is_left_out():
    queues = ["There was a long queue.", "The service was slow.", "We had a long wait."] * 6
    (rows,) = rows_by_name(analysed([*queues, "The wifi was slow."])).values()
    assert rows == list(range(len(queues)))


def test_the_ways_of_calling_pay_low_are_one_problem():
    words = ["baixo", "ruim", "injusto", "fraco"]
    complaints = [f"Salário {word} para a região." for word in words] * 6
    found = rows_by_name(analysed(complaints, ["A equipe é ótima."], 200))
    assert list(found.values()) == [list(range(24))]


def test_good_food_and_tasty_food_are_one_strength():
    praise = ["The food was good.", "Great food.", "Excellent food.", "The food was delicious."]
    assert len(rows_by_name(analysed([], praise, 200), STRENGTH)) == 1


def test_a_name_is_not_broken_off():
    complaints = ["Hay un olor a humedad.", "Fuerte olor a humedad.", "Había olor a tabaco."] * 4
    found = rows_by_name(analysed(complaints, ["El personal es muy amable."], 100))
    assert [name.endswith("olor a humedad") for name in found] == [True]


def test_reviews_of_long_clauses_alone_still_give_their_problem():
    filler = (
        "on every one of the many days of the very long holiday of our whole big family in the city"
    )
    found = rows_by_name(
        analysed([f"The room was dirty {filler}."] * 8, [f"We slept {filler}."], 60)
    )
    assert list(found.values()) == [list(range(8))]


BLOCKED_DRAINS = [
    "The shower drain was blocked.",
    "Our sink was clogged.",
    "Water pooled around my ankles in the tub.",
    "The bath took ages to drain.",
] * 3


def test_wordings_that_share_only_their_meaning_are_one_problem():
    found = rows_by_name(analysed(BLOCKED_DRAINS + ["The shower was on the left."] * 5))
    ((name, rows),) = found.items()
    assert rows == list(range(len(BLOCKED_DRAINS)))
    assert "drain" in name or "clogged" in name


def test_a_known_problem_is_one_entry_across_languages_and_named_in_the_commonest():
    complaints = ["El ascensor no funcionaba.", "El ascensor estaba averiado."] * 4
    complaints += ["The lift was out of order.", "Der Aufzug war leider kaputt."] * 3
    ((name, rows),) = rows_by_name(analysed(complaints)).items()
    assert rows == list(range(len(complaints)))
    assert "ascensor" in name


def test_like_problems_part_once_each_has_enough_reviews():
    smells = ["The room smelled of cigarette smoke.", "The room smelled of sewage."]
    assert len(rows_by_name(analysed(smells * 4))) == 1
    found = rows_by_name(analysed(smells * 12))
    assert sorted(found.values()) == [list(range(0, 24, 2)), list(range(1, 24, 2))]


def test_a_language_without_a_glossary_has_its_problems_from_the_statements(monkeypatch):
    monkeypatch.setattr(guessing, "can_be_bagged", lambda code: False)
    found = rows_by_name(analysed(["La chambre est trop petite."] * 10, ["Très bon accueil."], 60))
    assert list(found.values()) == [list(range(10))]


def test_a_name_keeps_the_word_that_its_negator_is_glued_to():
    assert list(rows_by_name(analysed(["Mine doesn't work."] * 5))) == ["doesn't work"]


def test_the_first_quote_is_a_clause_that_surely_states_the_problem():
    doubtful = "The parking spaces are ridiculously narrow."
    (problem, *_) = analysed([doubtful, *DEAR_PARKING * 4]).summary["problems"]
    assert problem["quotes"][0]["text"] in DEAR_PARKING
