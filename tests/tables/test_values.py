import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.errors import InputError
from spsa.tables.options import ReadOptions
from spsa.tables.reviews import read_reviews


def column(name, cells, **choices):
    frame = pl.DataFrame({"text": ["Fine"] * len(cells), name: list(map(str, cells))})
    return read_reviews(frame, ReadOptions(**choices))


@pytest.mark.parametrize(
    "cell",
    "4|4.0|4,0| 4 |4/5|4.0 out of 5 stars|4,0 von 5 Sternen|★★★★☆|bubble_40|⭐️⭐️⭐️⭐️|４|4 stars"
    "|FOUR|ui_bubble_rating bubble_40|Rated 4 out of 5|4 of 5 bubbles|4,0 sur 5 étoiles|4星|四星"
    "|4 - Good|4 étoiles sur 5|4.0 颗星，最多 5 颗星|5つ星のうち4.0|Four stars".split("|"),
)
def test_four_of_five(cell):
    found = column("rating", [cell, "1"])
    assert (found.ratings.tolist(), found.scale) == ([4, 1], (1, 5))


@pytest.mark.parametrize(
    ("cells", "scale"),
    [
        ([10, 30, 50], (10, 50)),
        ([40, 50], (10, 50)),
        (range(1, 11), (1, 10)),
        ([8.0, 9.2, 10], (1, 10)),
        ([2.5, 9.6], (1, 10)),
        ([0, 7, 10], (0, 10)),
        ([5, 5, 4], (1, 5)),
        ([1, 2], (1, 5)),
        ([0.5, 3, 5], (0.5, 5)),
        (range(5), (0, 4)),
        (["true", "false"], (0, 1)),
        ([-1, 0, 1], (-1, 1)),
        (["3/10", "4/10"], (1, 10)),
        ([20, 60, 100], (20, 100)),
        (["35%", "45%"], (0, 100)),
        ([*range(1, 8)] * 20, (1, 7)),
    ],
)
def test_the_scale_is_found_and_printed(cells, scale):
    found = column("rating", cells)
    assert found.scale == scale
    assert f"({scale[0]:g} to {scale[1]:g})" in found.describe()


def test_the_scale_can_be_given():
    assert column("rating", [2, 4], rating_scale=(1, 10)).scale == (1, 10)
    with pytest.raises(InputError, match="row 2: the rating '8' is outside the scale of 1 to 5"):
        column("rating", [2, 8], rating_scale=(1, 5))


@pytest.mark.parametrize("slip", [7, 55, -1, 2024])
def test_one_slip_does_not_stretch_the_scale(slip):
    found = column("rating", [1, 2, 3, 4, 5] * 4 + [slip])
    assert (found.scale, np.isnan(found.ratings).tolist()) == ((1, 5), [False] * 20 + [True])
    assert f"'{slip}' in row 21" in found.describe()


def test_ratings_with_their_own_top_are_converted():
    assert column("rating", ["4/5", "2/5", "6/10"]).ratings.tolist() == [4, 2, 3]


@pytest.mark.parametrize("blank", ["", " ", "n/a", "-", "#N/A", "NULL", "0"])
def test_a_review_without_a_rating_is_kept(blank):
    found = column("rating", [5, blank, 1])
    np.testing.assert_equal(found.ratings, [5, np.nan, 1])
    assert "1 review without a rating" in found.describe()


@pytest.mark.parametrize("cell", ["great", "2024-04-05", "3 nights", "4-5", "inf"])
def test_what_is_not_a_rating_names_its_row(cell):
    with pytest.raises(InputError, match=f"row 2: '{cell}' in the column 'rating' is not a rating"):
        column("rating", [5, cell, cell])
    found = column("rating", [5, cell, 1])
    np.testing.assert_equal(found.ratings, [5, np.nan, 1])
    assert f"'{cell}' in row 2" in found.describe()


def test_exports_on_different_scales_are_brought_to_one(save):
    five, ten = save("text,stars\nA,1\nB,5\n", "a.csv"), save("text,score\nC,1\nD,10\n", "b.csv")
    found = read_reviews([five, ten])
    assert (found.ratings.tolist(), found.scale) == ([1, 5, 1, 5], (1, 5))
    assert "converted" in found.describe()


def test_files_of_one_kind_share_a_scale_unless_they_plainly_differ(save):
    ten = save("text,rating\n" + "C,9\nD,10\n" * 5, "b.csv")
    assert read_reviews([save("text,rating\nA,2\n", "a.csv"), ten]).ratings[0] == 2
    with pytest.raises(InputError, match="stops at 5"):
        read_reviews([save("text,rating\n" + "A,5\nB,3\n" * 60, "a.csv"), ten])


@pytest.mark.parametrize(
    "cell",
    "2024-03-14|2024/3/14|2024-03-14T23:30:00-08:00|2024-03-14 00:10:00.123456+01|20240314|45365"
    "|14/03/2024|3/14/24 9:05 PM|14.03.2024|March 14th, 2024|14-Mar-24|14. März 2024|03 14, 2024"
    "|14 de marzo de 2024|2024年3月14日|Reviewed in the United States on March 14, 2024"
    "|Thu, 14 Mar 2024 10:00:00 GMT|1710410400|1710410400000|Thu Mar 14 10:00:00 +0000 2024"
    "|March 14, 2024 at 10:00 a.m.|mar. 14 mars 2024".split("|"),
)
def test_dates_as_written(cell):
    assert column("date", [cell]).dates.tolist() == [datetime.date(2024, 3, 14)]


def test_a_month_is_its_first_day():
    assert set(column("date", ["March 2024", "2024-03", "03/2024"]).dates.astype(str)) == {
        "2024-03-01"
    }


def test_the_whole_column_settles_day_or_month_first():
    assert str(column("date", ["03/04/2024"] * 2000 + ["13/04/2024"]).dates[0]) == "2024-04-03"
    assert str(column("date", ["03/04/2024", "04/13/2024"]).dates[0]) == "2024-03-04"
    assert str(column("date", ["03.04.2024"]).dates[0]) == "2024-04-03"


def test_an_order_that_the_column_leaves_open_is_asked_for():
    with pytest.raises(InputError, match=r"'03/04/2024' in row 1.*--date-order dmy or"):
        column("date", ["03/04/2024", "05/06/2024"])
    assert str(column("date", ["03/04/2024"], date_order="mdy").dates[0]) == "2024-03-04"
    with pytest.raises(InputError, match="row 2: '13/04/2024' is not a date with the month first"):
        column("date", ["03/04/2024", "13/04/2024"], date_order="mdy")
    with pytest.raises(InputError, match="mixes day and month orders"):
        column("date", ["13/04/2024", "04/13/2024"])


def test_unreadable_dates_are_reported():
    found = column("date", ["2024-03-14", "yesterday", "2024-03-15", ""])
    assert np.isnat(found.dates).tolist() == [False, True, False, True]
    assert "first 'yesterday' in row 2" in found.describe()
    found = column("date", ["2 weeks ago", "a month ago"])
    assert found.dates is None
    assert "does not hold calendar dates" in found.describe()


@given(
    st.lists(st.dates(datetime.date(1990, 1, 1), datetime.date(2040, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y", "%d.%m.%y", "%d %b %Y", "%Y%m%d"]),
)
def test_dates_are_right_or_asked_about(days, pattern):
    try:
        found = column("date", [day.strftime(pattern) for day in days])
    except InputError as error:
        assert "--date-order" in str(error)
        assert all(day.day <= 12 for day in days)
    else:
        assert found.dates.tolist() == days


@pytest.mark.parametrize("name", ["Rating (1-10)", "Score out of 10", "Note /10"])
def test_a_scale_in_the_name_counts(name):
    assert column(name, [2, 5]).scale == (1, 10)
