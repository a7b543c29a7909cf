"""Problems and strengths, as `analyze` finds them in small model-written exports."""

import itertools

import polars as pl
import pytest

import spsa
from spsa.results.findings import PROBLEM, STRENGTH, Finding, findings_of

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
