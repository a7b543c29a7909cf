"""Kinds of export that once gave a confident wrong answer. The files in cases/ are invented."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from spsa.core.errors import InputError
from spsa.tables.columns import Columns
from spsa.tables.options import ReadOptions
from spsa.tables.partitions import partitions
from spsa.tables.reviews import read_reviews
from spsa.tables.word_lists import read_word_list

CASES = Path(__file__).with_name("cases")


def case(name, **choices):
    return read_reviews(CASES / name, ReadOptions(**choices))


def parts_of(table):
    return [
        (review, side, table.texts[review][start:end])
        for review, _, side, start, end in table.parts.rows()
    ]


def test_the_hotels_average_is_not_the_guests_score():
    assert case("hotel_average.csv").columns.rating == "review_score_badge"
    alone = read_reviews(pl.read_csv(CASES / "hotel_average.csv").drop("review_score_badge"))
    assert alone.scale is None
    assert "'review_score' is the same for all reviews of one 'hotel_name'" in alone.describe()


def test_one_hotels_average_is_no_rating_but_all_fives_are(read):
    rows = "".join(f"Stay number {n},{{0}}\n" for n in range(12))
    assert read("text,score\n" + rows.format(8.4)).scale is None
    assert read("text,score\n" + rows.format(5)).scale == (1, 5)


def test_the_reviewers_average_is_not_the_rating():
    assert case("reviewer_average.csv").columns == Columns(
        ("리뷰 내용",), None, "별점", None, "가게 이름"
    )


def test_the_time_of_scraping_is_not_the_date():
    assert case("scrape_time.csv").columns.date == "comment_at"
    alone = read_reviews(pl.read_csv(CASES / "scrape_time.csv").drop("comment_at"))
    assert alone.dates is None
    assert "time of the export" in alone.describe()


@pytest.mark.parametrize("name", ["recommended_words.csv", "is_positive.csv"])
def test_yes_and_no_are_ratings(name):
    found = case(name)
    assert (found.scale, found.ratings.tolist()) == ((0, 1), [0, 1] * 6)


def test_a_survey_has_liked_and_disliked_answers():
    found = case("survey.csv")
    assert parts_of(found)[:2] == [
        (0, 1, "The soup was tasty and the waiter was kind."),
        (0, -1, "The soup was cold and the waiter was rude."),
    ]
    assert (found.scale, np.isnan(found.ratings).sum()) == ((0, 10), 3)
    assert (
        "3 ratings left blank (could not be read), first '*withheld*' in row 5" in found.describe()
    )


def test_text_in_a_nested_list():
    assert case("nested_text.json").texts[0] == (
        "Würde nicht wieder anfangen\nDer Ton ist grob.\nDer Lohn ist mies."
    )


def test_columns_that_start_late():
    assert case("late_title.csv.gz").texts[-1] == "Awful\nThe room was dirty."
    (streamed,) = partitions(CASES / "late_title.csv.gz", roles=["title"])
    assert streamed.read()["text"][-1] == "Awful\nThe room was dirty."
    found = case("late_key.jsonl.gz")
    assert (found.ratings[-1], str(found.dates[-1])) == (1, "2024-01-02")


def test_one_review_ten_times_counts_once():
    found = case("duplicate_rows.csv")
    assert found.frame["original"].to_list() == [None] * 13 + [12] * 9
    assert (len(found.distinct()), found.distinct().rows_read) == (13, 22)
    assert "9 duplicates" in found.describe()
    assert case("duplicate_rows.csv", keep_duplicates=True).n_duplicates == 0


def test_placeholders_are_left_out_and_counted():
    found = case("placeholder_titles.csv")
    assert found.texts == [
        "Lovely scent.",
        "Super\nGreat bottle.",
        "Poor\nIt leaked.",
        "Weak scent.",
    ]
    assert "2 cells with only a placeholder" in found.describe()


def test_liked_and_disliked_cells_keep_their_sides():
    found = case("liked_disliked.csv")
    parts = parts_of(found)
    assert parts[:2] == [(0, 1, "Location"), (0, -1, "Parking")]
    assert [part for part in parts if part[0] == 2] == [(2, -1, "Everything")]
    assert found.texts[-2:] == ["Lovely staff", "Lovely staff"]
    assert [(skipped.row, skipped.reason) for skipped in found.skipped] == [(7, "no text")]


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("two_typos.csv", "'6' in row 3"),
        ("rating_9.csv", "'9' in row 2"),
        ("rating_99.csv", "'99' in row 2"),
    ],
)
def test_stray_ratings_do_not_stretch_the_scale(name, named):
    found = case(name)
    assert (found.scale, np.nanmax(found.ratings)) == ((1, 5), 5)
    assert f"left blank (outside 1 to 5), first {named}" in found.describe()


def test_reversed_ratings_are_turned_round(read):
    found = read("text,rating\nGood,1\nBad,4\nFine,\n").with_reversed_ratings()
    np.testing.assert_equal(found.ratings, [5, 2, np.nan])
    assert "turned round" in found.describe()


def test_code_pages():
    assert case("cp1250.csv").texts[0] == "Świetny hotel, czysty pokój i miła obsługa."
    turkish = case("turkish_cp1254.csv")
    assert turkish.texts[0] == "Kılıfı yırtık çıktı, hiç beğenmedim."
    assert str(turkish.dates[0]) == "2022-10-01"


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("damaged_utf8.csv", "The room wasn’t clean."),
        ("one_bad_byte.csv", "电池很耐用，屏幕清晰。"),
    ],
)
def test_damaged_utf8_is_refused_or_read_with_its_rows_named(name, first):
    lines = (CASES / name).read_bytes().decode(errors="replace").splitlines()
    row = next(number for number, line in enumerate(lines, 1) if "\ufffd" in line)
    with pytest.raises(InputError, match=f"row {row}: some bytes.*--encoding utf-8"):
        case(name)
    found = case(name, encoding="utf-8")
    assert found.texts[0] == first
    assert f"1 row ({row}): damaged bytes" in found.describe()


@pytest.mark.parametrize(
    ("name", "texts", "ratings", "said"),
    [
        (
            "stray_quote.csv",
            ['"Best hotel ever', "Dirty bathroom and rude staff."],
            [5, 1, 4, 2, 3],
            "(2): a quotation mark",
        ),
        ("comma_shift.csv", ["Great stay, but the bed was awful"], [5, 1, 4], "(2): a ','"),
        (
            "line_break_mid.csv",
            ["The room was lovely.\nBut the bed was awful."],
            [1, 5, 1],
            "(2): a line break",
        ),
        (
            "line_break_last.csv",
            ["The room was lovely.\nBut the bed was awful."],
            [1, 5, 1],
            "(2): a line break",
        ),
        (
            "more_cells.csv",
            ["Great stay, kind staff.", "Dirty bathroom, rude staff, never again."],
            [5, 1, 4, 2],
            "(2, 3, 5): a ','",
        ),
    ],
)
def test_badly_quoted_rows_are_read_right_and_named(name, texts, ratings, said):
    found = case(name)
    assert (found.texts[: len(texts)], found.ratings.tolist()) == (texts, ratings)
    assert said in found.describe()


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("2024-W10-2", "2024-03-05"),
        ("Stayed 2 nights in May 2023", "2023-05-01"),
        ("2 nights · May 2023", "2023-05-01"),
        ("14 มีนาคม 2567", "2024-03-14"),
        ("14 जून 2024", "2024-06-14"),
        ("14 مارس 2024", "2024-03-14"),
        ("14 марта 2024 г.", "2024-03-14"),
        ("2024년 3월 14일", "2024-03-14"),
    ],
)
def test_dates_in_other_forms(cell, day):
    assert str(read_reviews(pl.DataFrame({"text": ["Fine"], "date": [cell]})).dates[0]) == day


def test_turkish_months():
    assert str(case("turkish_dates.csv").dates[0]) == "2022-10-01"


def test_a_row_of_totals_is_no_word(save):
    assert read_word_list(CASES / "wordlist_total.csv") == {"cramped": -2, "airy": 2}
    assert read_word_list(save("word,score\ngood,2\ntotal,-1\n")) == {"good": 2, "total": -1}


def test_files_that_are_nearly_all_blank_are_refused(read):
    with pytest.raises(InputError, match="reaches CQ1048576"):
        case("sparse_under_limit.xlsx")
    with pytest.raises(InputError, match="blank lines"):
        read(gzip.compress(b"text\n") + gzip.compress(b"\n" * 10_000_000) * 100, "blank.csv.gz")


def test_messages_name_no_folder(save, tmp_path):
    found = read_reviews(
        [save("text\nGood\n", "a/1.csv"), save("review\nBad\n \nn/a\n", "b/2.csv")]
    )
    assert str(tmp_path) not in found.describe()
    assert "4 of b/2.csv" in found.describe().replace("\\", "/")
