"""Repeats, liked and disliked columns and mixed languages, from the file to the findings."""

import json
import warnings

import polars as pl
import pytest

import spsa
from spsa.example import REVIEWS

ROW_KEYS = {"files", "rows_read", "rows_used", "duplicates", "reading", "row"}
LONG = "The shower was filthy, and nobody at the front desk seemed to care about it in the least."


def findings(summary):
    """The summary without what tells where the rows were."""
    drop_rows = lambda pairs: {key: value for key, value in pairs if key not in ROW_KEYS}  # noqa: E731
    return json.loads(json.dumps(summary), object_pairs_hook=drop_rows)


@pytest.mark.parametrize("together", [True, False])
def test_every_row_three_times_gives_the_findings_of_the_plain_export(together):
    plain = pl.read_csv(REVIEWS)
    tripled = pl.concat([plain] * 3)
    if together:
        tripled = plain[[row for row in range(plain.height) for _ in range(3)]]
    once, thrice = spsa.analyze(plain), spsa.analyze(tripled)
    assert findings(thrice.summary) == findings(once.summary)
    assert thrice.summary["duplicates"] == thrice.reviews["duplicate_of"].count() == 560
    assert thrice.reviews["row"].to_list() == list(range(1, 841))
    assert thrice.sentences.drop("row").equals(once.sentences.drop("row"))
    assert spsa.search(thrice, "bed").shares == spsa.search(once, "bed").shares


def test_duplicates_can_be_kept(demo):
    doubled = pl.concat([pl.read_csv(REVIEWS)] * 2)
    analysis = spsa.analyze(doubled, model=demo.model_path, keep_duplicates=True)
    assert (analysis.summary["overall"]["reviews"], analysis.summary["duplicates"]) == (560, 0)


def test_a_review_under_several_products_counts_once_overall_and_once_for_each(analysis_of):
    texts = [LONG, "A lovely shower.", LONG, LONG]
    analysis = analysis_of(texts, False, product=["Tap", "Tap", "Hose", "Hose"])
    assert analysis.summary["overall"]["reviews"] == 2
    assert {name: one["reviews"] for name, one in analysis.summary["groups"].items()} == {
        "Tap": 2,
        "Hose": 1,
    }
    assert analysis.reviews["duplicate_of"].to_list() == [None, None, 1, 1]
    (quote,) = spsa.search(analysis, "shower", group="Hose").quotes
    assert (quote.row, quote.group) == (3, "Hose")


def test_a_liked_or_disliked_column_is_a_prior_that_clear_wording_overrules(demo):
    frame = pl.DataFrame(
        {
            "liked": ["The location", "Nothing", "Breakfast. The bed was absolutely disgusting."],
            "disliked": ["Parking. Would have loved a fridge", "Everything", "Nothing really"],
        }
    )
    analysis = spsa.analyze(frame, model=demo.model_path)
    assert analysis.sentences.select("text", "label", "column").rows() == [
        ("The location", "positive", "liked"),
        ("Parking.", "negative", "disliked"),
        ("Would have loved a fridge", "negative", "disliked"),
        ("Everything", "negative", "disliked"),
        ("Breakfast.", "positive", "liked"),
        ("The bed was absolutely disgusting.", "negative", "liked"),
    ]
    assert analysis.reviews["label"][1] == "negative"
    assert spsa.search(analysis, "parking").shares.negative.share == 1


def test_what_the_reader_tells_the_terminal_reaches_the_summary_and_the_report(demo, tmp_path):
    told = []
    frame = pl.DataFrame({"review": [LONG, "", LONG, "Fine."], "stars": ["1", "2", "1", "n/a"]})
    analysis = spsa.analyze(frame, tmp_path, model=demo.model_path, tell=told.append)
    lines = [line.strip() for line in told[0].splitlines()]
    assert analysis.summary["reading"] == lines
    assert any("1 duplicate" in line for line in lines)
    page = analysis.report_path.read_text("utf-8")
    assert all(line.replace("'", "&#39;") in page for line in lines)


def test_shares_are_withheld_where_most_reviews_could_not_be_read():
    unknown = [f"Zxqv{letter} blorft{letter} qwmp{letter}" for letter in "abcdefghijklmnopq"]
    with warnings.catch_warnings(action="ignore"):
        analysis = spsa.analyze(pl.DataFrame({"review": [*unknown, "😍", "😍 👍", "👍"]}))
    overall = analysis.summary["overall"]
    assert overall["shares"] is None
    assert "17 of 20 reviews could not be read" in overall["withheld"]
    assert "%" not in analysis._repr_html_()


@pytest.fixture(scope="module")
def mixed(analysis_of):
    return analysis_of(
        [
            "The hotel has a lovely cafe and large rooms.",
            "Nous avons aimé cet hôtel et son café, mais les chambres sont très petites.",
            "La chambre était vraiment sale et nous ne reviendrons pas.",
            "Die Zimmer waren leider nicht sauber.",
            "로그인이 안돼요",
            "로그인을 못해요",
            "로그인 오류",
        ]
    )


def test_each_review_has_its_language(mixed):
    assert mixed.reviews["language"].to_list() == ["en", "fr", "fr", "de", "ko", "ko", "ko"]
    assert mixed.summary["languages"] == {"ko": 3, "fr": 2, "en": 1, "de": 1}
    assert spsa.search(mixed, "hotel", filters={"language": "fr"}).reviews == 1


@pytest.mark.parametrize(
    ("query", "reviews"),
    [
        *[(word, 2) for word in ("hotel", "hôtel", "cafe", "café", "chambre", "chambres")],
        *[
            (word, 1)
            for word in ('"hotel"', '"hôtel"', '"café"', "room", "zimmer", "etait", "lárge")
        ],
        ("로그인", 3),
    ],
)
def test_search_finds_the_forms_of_each_language(mixed, query, reviews):
    assert spsa.search(mixed, query).reviews == reviews
