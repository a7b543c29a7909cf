import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.tables.reviews import read_reviews

LONG = "The room on the top floor was spotless, and the two people at the desk could not do enough."


def originals(**columns):
    return read_reviews(pl.DataFrame(columns)).frame["original"].to_list()


@pytest.mark.parametrize(
    ("columns", "same"),
    [
        ({"text": ["Great!"] * 2}, False),
        ({"text": ["Great!"] * 2, "date": ["2024-03-01"] * 2}, False),
        ({"text": ["Great!"] * 2, "date": ["2024-03-01 00:00:00"] * 2}, False),
        ({"text": ["Great!"] * 2, "date": ["2024-03-01 10:15:42"] * 2}, True),
        ({"text": ["Great!"] * 2, "review_id": ["a", "a"]}, True),
        ({"text": ["Great!"] * 2, "review_id": ["a", "b"]}, False),
        ({"text": ["Great!"] * 2, "author": ["Ann", "Ann"]}, True),
        ({"text": ["Great!"] * 2, "author": ["Ann", "Bob"]}, False),
        ({"text": ["Great!"] * 2, "author": ["Ann"] * 2, "product": ["A", "B"]}, False),
        ({"text": ["Great!"] * 2, "review_id": ["a", "a"], "product": ["A", "B"]}, True),
        ({"text": ["The sauna was filthy."] * 2}, False),
        ({"text": ["The sauna was filthy."] * 2, "date": ["2024-03-01"] * 2}, True),
        ({"text": [LONG] * 2}, True),
        ({"text": [LONG] * 2, "id": [1, 2], "product": ["A", "B"]}, True),
        ({"text": [LONG] * 2, "rating": [5, 1]}, False),
        ({"text": [LONG] * 2, "author": ["Ann", "Bob"]}, False),
    ],
)
def test_what_shows_two_rows_to_be_one_review(columns, same):
    assert originals(**columns) == [None, 0 if same else None]


@given(
    st.lists(st.tuples(st.sampled_from(["Great!", "Bad", LONG]), st.integers(1, 5)), max_size=30),
    st.sampled_from([2, 3]),
    st.booleans(),
)
def test_an_export_repeated_whole_gives_the_plain_one(rows, times, side_by_side):
    rows = rows + [(f"Room {number}", 3) for number in range(30)]
    repeated = [row for row in rows for _ in range(times)] if side_by_side else rows * times
    plain, copied = (
        read_reviews(pl.DataFrame(r, ["text", "rating"], orient="row")).distinct()
        for r in (rows, repeated)
    )
    assert copied.frame["text", "rating"].equals(plain.frame["text", "rating"])
    assert copied.parts.equals(plain.parts)


def test_short_reviews_on_a_page_that_was_scraped_twice():
    page = ["Great!", LONG, "Bad", "Fine"]
    found = originals(text=[*page, "Good", *page, "Odd", "Great!"])
    assert found == [None] * 5 + [0, 1, 2, 3, None, None]


def test_kept_columns_and_positions_follow_the_reviews():
    frame = pl.DataFrame({"text": [LONG, "", LONG, "Bad"], "trip": ["a", "b", "c", "d"]})
    found = read_reviews(frame, keep=["trip"])
    assert (found.extras["trip"].to_list(), found.positions.tolist()) == (list("acd"), [0, 2, 3])
    once = found.distinct()
    assert (once.extras["trip"].to_list(), once.positions.tolist()) == (list("ad"), [0, 3])


def among_others(text, ratings):
    texts = [f"We had room {number} that week." for number in range(100)]
    frame = {
        "text": texts + [text.format(n) for n in range(20)],
        "rating": [1, 3, 5, 5] * 25 + ratings * (20 // len(ratings)),
    }
    return read_reviews(pl.DataFrame(frame))


@pytest.mark.parametrize(
    "text",
    [
        "Loud {}.\nSent through the Acme guest portal",
        "[Gathered by Acme on behalf of the seller] Loud {}.",
        "(Translated by Google) Loud {}.",
        "Early Access Review\nLoud {}.",
        "Loud {}.… Read more",
    ],
)
def test_a_sites_own_words_are_left_out(text):
    found = among_others(text, [1, 3, 5, 5])
    assert found.texts[-1] == "Loud 19."
    assert "left out of 20 reviews" in found.describe()


def test_a_whole_cell_of_the_sites_own_words_is_no_review():
    assert len(among_others("The visitor only gave a mark this time.", [1, 3, 5, 5])) == 100


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("The staff were rude to all of us.", [1, 3, 5, 5]),
        ("It will not turn on any more.", [1]),
        ("The location", [1, 3, 5, 5]),
    ],
)
def test_what_many_people_wrote_stays(text, ratings):
    assert among_others(text, ratings).texts[-20:] == [text] * 20


def test_no_sentence_runs_from_one_part_into_the_next():
    from spsa.text.corpus import tokenize

    found = read_reviews(
        pl.DataFrame({"liked": [LONG.rstrip(".")], "disliked": ["the thin walls"]})
    )
    assert tokenize(found.texts).n_sentences == 2
