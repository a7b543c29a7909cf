import polars as pl
import pytest

from spsa.core.errors import InputError
from spsa.tables.columns import Columns
from spsa.tables.options import ReadOptions
from spsa.tables.reviews import read_reviews

KINDS = {
    "T": ["The room was clean and bright.", "Nobody fixed the cold shower.", "Fine for one night."],
    "P": ["Thank you so much for your kind words, we hope to see you again soon."] * 2 + ["Sorry."],
    "H": ["Lovely stay", "Never again", "All right"],
    "R": ["5", "1", "3"],
    "N": ["2", "4", "4"],
    "M": ["65", "80", "99"],
    "D": ["2024-03-14", "2024-04-15", "2024-05-16"],
    "E": ["2024-06-01", "2024-06-02", "2024-06-03"],
    "G": ["Seaside", "Old Mill", "Seaside"],
    "U": ["Ann Lee", "Bob van der Ray", "Cy Dunn"],
    "I": ["a1", "b2", "c3"],
    "Z": ["房间很干净，服务也很好。", "早餐不好，晚上很吵。", "一般般，没有什么特别的。"],
}


def frame(header):
    """`name:K` makes a column of kind K."""
    return pl.DataFrame({part[:-2]: KINDS[part[-1]] for part in header.split(",")})


def chosen(header, **choices):
    return read_reviews(frame(header), ReadOptions(**choices)).columns


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("review:T,reply:P,rating:R,hotel_rating:N,helpful_votes:N", "review,,rating,,"),
        (
            "Hotel_Address:P,Review_Date:D,Average_Score:N,Hotel_Name:G,Reviewer_Nationality:U,"
            "Negative_Review:T,Review_Total_Negative_Word_Counts:N,Positive_Review:P,"
            "Reviewer_Score:R,Tags:P,days_since_review:N",
            "Negative_Review+Positive_Review,,Reviewer_Score,Review_Date,Hotel_Name",
        ),
        (
            "Review date:D,Guest name:U,Reservation number:N,Review title:H,Positive review:T,"
            "Negative review:P,Review score:R,Staff:N,Location:N,Property reply:P",
            "Positive review+Negative review,Review title,Review score,Review date,",
        ),
        (
            "title:H,text:T,rating:R,travelDate:E,publishedDate:D,user.name:U,user.userLocation:U,"
            "ownerResponse.text:P,placeInfo.name:G,placeInfo.rating:N,locationId:I",
            "text,title,rating,publishedDate,placeInfo.name",
        ),
        (
            "reviewerID:I,asin:I,reviewerName:U,reviewText:T,overall:R,summary:H,reviewTime:D",
            "reviewText,summary,overall,reviewTime,asin",
        ),
        (
            "customer_id:I,product_id:I,product_title:G,star_rating:R,total_votes:N,"
            "review_headline:H,review_body:T,review_date:D",
            "review_body,review_headline,star_rating,review_date,product_title",
        ),
        (
            "Id:I,ProductId:I,ProfileName:U,Score:R,Time:D,Summary:H,Text:T",
            "Text,Summary,Score,Time,ProductId",
        ),
        (
            "name:U,text:T,textTranslated:P,stars:R,totalScore:N,publishedAtDate:D,"
            "responseFromOwnerText:P,responseFromOwnerDate:E",
            "text,,stars,publishedAtDate,",
        ),
        (
            "Review Id:I,Review Created (UTC):D,Review Username:U,Review User Email:U,"
            "Review Title:H,Review Content:T,Review Stars:R,Company Response:P,Location Name:G",
            "Review Content,Review Title,Review Stars,Review Created (UTC),Location Name",
        ),
        (
            "reviewId:I,userName:U,content:T,score:R,thumbsUpCount:N,at:D,replyContent:P,repliedAt:E",
            "content,,score,at,",
        ),
        (
            "Package Name:G,Review Submit Date and Time:D,Review Last Update Date and Time:E,"
            "Star Rating:R,Review Title:H,Review Text:T,Developer Reply Text:P",
            "Review Text,Review Title,Star Rating,Review Submit Date and Time,Package Name",
        ),
        (
            "name:G,reviews.date:D,reviews.dateAdded:E,reviews.rating:R,reviews.text:T,"
            "reviews.title:H,reviews.username:U",
            "reviews.text,reviews.title,reviews.rating,reviews.date,",
        ),
        ("text:T,ratings.service:N,ratings.overall:R", "text,,ratings.overall,,"),
        ("Name:U,Location:U,Review:T,Rating:R", "Review,,Rating,,"),
        ("comments:T,listing_id:I,reviewer_name:U,date:D", "comments,,,date,listing_id"),
        (
            "Gast:U,Bewertungstext:T,Bewertung:R,Bewertungsdatum:D,Überschrift:H,Unterkunft:G",
            "Bewertungstext,Überschrift,Bewertung,Bewertungsdatum,Unterkunft",
        ),
        (
            "Auteur:U,Avis:T,Note:R,Date de l'avis:D,Nom de l'hôtel:G,Réponse:P",
            "Avis,,Note,Date de l'avis,Nom de l'hôtel",
        ),
        ("Título:H,Comentario:T,Puntuación:R,Fecha:D", "Comentario,Título,Puntuación,Fecha,"),
        ("recensione:T,voto:R,data:D,struttura:G", "recensione,,voto,data,struttura"),
        ("Отзыв:T,Оценка:R,Дата:D,Отель:G", "Отзыв,,Оценка,Дата,Отель"),
        (
            "用户名:U,评论内容:Z,评分:R,评论时间:D,酒店名称:G,商家回复:P",
            "评论内容,,评分,评论时间,酒店名称",
        ),
        ("a:U,b:P,c:R,d:D", "b,,c,d,"),
        ("text:T,nights:N,context:P", "text,,,,"),
        ("text:T,rate:M,Good for:P,dob:D", "text,,,,"),
        ("text:T,sentiment_score:R", "text,,,,"),
        ("Why did you pick that?:T,Rating:R,Notes:I", "Why did you pick that?,,Rating,,"),
        (
            "Timestamp:D,What did you like?:T,What could we improve?:P,How would you rate us?:R",
            "What did you like?+What could we improve?,,How would you rate us?,Timestamp,",
        ),
        ("review_text:T,author_title:U,raw_review_text:P,firm:G", "review_text,,,,firm"),
        ("Likes:T,Dislikes:P,Overall_rating:R", "Likes+Dislikes,,Overall_rating,,"),
        (
            "Why did you say so?:T,Anything else?:P,What is your name?:U",
            "Why did you say so?+Anything else?,,,,",
        ),
        ("text:T,pros:H,cons:H,likes:N", "text+pros+cons,,,,"),
        ("text:T,rating:R,customer_company:G,user_location:G,country:G", "text,,rating,,"),
        ("^text.*$:T,*:R", "(^text.*$),,,,"),
    ],
    ids=lambda value: value[:30],
)
def test_columns_of_real_exports(header, expected):
    text, *others = expected.split(",")
    assert chosen(header) == Columns(tuple(text.split("+")), *(name or None for name in others))


@pytest.mark.parametrize(
    ("name", "side"),
    [
        ("What do you like best about it?", 1),
        ("What did you like least?", -1),
        ("What did you like or dislike?", 0),
        ("Was hat Ihnen nicht so gut gefallen?", -1),
        ("Qu'avez-vous le plus aimé ?", 1),
        ("Недостатки", -1),
        ("장점", 1),
    ],
)
def test_the_side_that_a_column_asks_about(name, side):
    assert set(read_reviews(frame(f"{name}:T")).parts["side"]) == {side}


@pytest.mark.parametrize(
    "header",
    [
        'Q1,Q2\nHow satisfied are you?,Any comments?\n"{""ImportId"":1}","{""ImportId"":2}"',
        "How satisfied are you?,Any comments?,ID\nResponse,Open-Ended Response,",
    ],
)
def test_a_survey_tools_header_of_several_rows(read, header):
    found = read(header + "\nVery satisfied,We liked the soup.\nDissatisfied,The soup was cold.\n")
    assert (found.texts, found.ratings.tolist()) == (
        ["We liked the soup.", "The soup was cold."],
        [5, 2],
    )


def test_pros_and_cons_may_repeat_but_ticked_options_are_no_text(read):
    found = read(
        "pros,cons,Who did you travel with today?\n"
        + "Good pay,Long hours,With my own family\n" * 30
    )
    assert found.columns.text == ("pros", "cons")


def test_the_choice_is_printed():
    described = read_reviews(frame("review:T,reply:P,rating:R")).describe()
    assert "text: 'review', rating: 'rating' (1 to 5), date: none, group: none" in described


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("review:T,comment:P", "text: 'review', 'comment'. Choose with --text-column"),
        ("text:T,rating_a:R,rating_b:N", "rating: 'rating_a', 'rating_b'. Choose with --rating"),
        ("a:U,b:R", "no column that looks like review text"),
        ("name:U,reply:P,rating:R", "no column that looks like review text"),
    ],
)
def test_a_real_tie_lists_the_candidates(header, message):
    with pytest.raises(InputError, match=message):
        chosen(header)


def test_flags_overrule_and_forgive_case():
    header = "review:T,Other Text:P,title:H,rating:R,n:N,who:U,date:D"
    choices = {"rating_column": "5", "group_column": "WHO", "date_column": "none"}
    assert chosen(header, text_columns=["other_text"], **choices) == Columns(
        ("Other Text",), "title", "n", None, "who"
    )
    with pytest.raises(InputError, match=r"no column 'reveiw'. Did you mean 'review'"):
        chosen(header, text_columns=["reveiw"])


def test_roles_that_are_not_asked_for_cannot_fail():
    assert read_reviews(frame("text:T,rating_a:R,rating_b:N"), roles=()).scale is None


def test_liked_and_disliked_are_both_read_without_their_fillers(read):
    found = read(
        "title,liked,disliked\nGood,The big pool,No Negative\n,No Positive,The thin walls\n"
        ",Quiet room,Nothing!\n,No Positive,No Negative\n,😍,No hot water\n"
    )
    assert found.texts == ["Good\nThe big pool", "The thin walls", "Quiet room", "😍\nNo hot water"]
    assert [skipped.row for skipped in found.skipped] == [5]


def test_a_title_that_is_the_name_of_the_place_is_not_text():
    found = read_reviews(pl.DataFrame({"title": ["Grand Luxury"] * 6, "text": KINDS["T"] * 2}))
    assert found.texts == KINDS["T"] * 2


def test_unused_columns_are_nowhere_in_the_result():
    found = read_reviews(frame("name:U,reviewer:U,text:T,rating:R"))
    assert "Ann" not in found.frame.write_csv() + found.describe()


def test_spellings_of_a_group_are_merged_but_ids_are_not(read):
    groups = ["Café Sol", "café  sol ", "Cafe\u0301 Sol", "Café Sol", "", "aB1", "Ab1"]
    found = read("text,hotel\n" + "".join(f"Good,{group}\n" for group in groups))
    assert found.groups == ["Café Sol"] * 4 + ["", "aB1", "Ab1"]


def test_a_hotel_rating_counts_only_if_it_differs_between_its_reviews(read):
    header = "text,hotel,hotel_rating\n"
    assert read(header + "Good,A,4\nBad,B,3\n" * 3).scale is None
    classed = "text,hotel,stars,score\n" + "Good,A,4,9\nBad,A,4,2\nBad,B,3,1\n" * 2
    assert read(classed).columns.rating == "score"
    assert read(header + "Good,A,4\nBad,B,3\nBad,A,1\n" * 2).scale == (1, 5)


def test_a_first_file_with_little_in_it_does_not_decide_for_the_rest(save):
    paths = [save("text,hotel\n", "a.csv"), save("text,hotel\nGood,Inn\n", "b.csv")]
    assert read_reviews(paths).groups == ["Inn"]
