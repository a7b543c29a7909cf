import polars as pl
import pytest

from spsa.core.errors import InputError
from spsa.tables.labels import read_labels
from spsa.tables.output import write_table
from spsa.tables.word_lists import read_word_list


def labelled(*labels):
    return read_labels(pl.DataFrame({"text": ["Fine"] * len(labels), "label": labels}))


@pytest.mark.parametrize(
    "labels",
    [
        (" neg", "NEU", "Positive"),
        (-1, 0, 1),
        (0, 1, 2),
        (-1.0, 0.0, 1.0),
        ("-1,0", "0E+00", "1."),
        ("−1", "0", "+1"),
        ("Négatif", "neutral.", "好评"),
        ("-", "neutral", "+"),
    ],
)
def test_loose_spellings(labels):
    assert labelled(*labels).codes.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ((0, 1, 1), "labels 0 and 1 .* are ambiguous"),
        ((1, 2), "ambiguous"),
        ((-1, 2), "ambiguous"),
        (("negative", "postive"), "row 2: 'postive' is not a label"),
        ((1, 5), "row 2: '5' is not a label"),
        (("", None), "no labels yet"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(InputError, match=message):
        labelled(*labels)


def test_a_half_filled_sheet_comes_back(tmp_path):
    sheet = {
        "sentence": ["=1+1 is the price", "Not yet", "- no towels", "'Tis fine"],
        "label": ["neu", None, "negative", "pos"],
        "review": [7, 8, 7, None],
        "picked": ["random", "random", "model", "Random"],
    }
    write_table(pl.DataFrame(sheet), tmp_path / "sheet.csv")
    found = read_labels(tmp_path / "sheet.csv")
    assert found.texts == ["=1+1 is the price", "- no towels", "'Tis fine"]
    assert (found.codes.tolist(), found.rows.tolist(), found.n_blank) == ([1, 0, 2], [2, 4, 5], 1)
    assert found.review_ids[0] == found.review_ids[1] != found.review_ids[2]
    assert found.random.tolist() == [True, False, True]
    assert "1 negative, 1 neutral, 1 positive; 1 row without a label" in found.describe()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("review;sentiment\nBad bed;neg\nNice view;pos\n", "a.csv"),
        ("Bad bed,negative\nNice view,positive\n", "a.csv"),
        ("Bad bed,negative\nNice view,positive\n", "a.txt"),
        ("neg\tBad bed\npos\tNice view\n", "a.txt"),
        ("Bad bed\t-1\nNice view\t1\n", "a.tsv"),
        ("text,predicted_label,my verdict\nBad bed,pos,neg\nNice view,neg,pos\n", "a.csv"),
    ],
)
def test_other_layouts(save, content, name):
    found = read_labels(save(content, name))
    assert (found.texts, found.codes.tolist()) == (["Bad bed", "Nice view"], [0, 2])
    assert found.review_ids is found.random is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nGood,pos\n,neg\n", "row 3: a label but no text"),
        ("text,label\nGood,pos\nBad,sadly,neg\n", "row 3: more cells"),
        ("review,comment,label\nA,B,pos\n", "'comment'. Save it as a UTF-8 CSV with the columns"),
        ("text,rating\nGood,5\n", "no column of labels among 'text', 'rating'"),
    ],
)
def test_bad_label_files(save, content, message):
    with pytest.raises(InputError, match=message):
        read_labels(save(content))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("word,score,count\nnull,1.5,3\n'-ish,-2,9\nunknown,,1\n", "a.csv"),
        ("Word;Score\nnull;1,5\n-ish;−2\n", "a.csv"),
        ("null\t1.5\n-ish\t-2\n", "a.txt"),
        ("null,1.5\n-ish,-2\n", "a.txt"),
        ("null 1.5\n-ish -2\n", "a.txt"),
        ('{"null": 1.5, "-ish": -2}', "a.json"),
    ],
)
def test_word_lists(save, content, name):
    assert read_word_list(save(content, name)) == {"null": 1.5, "-ish": -2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,score\ngood,high\n", "row 2: the score 'high' is not a finite number"),
        ("word,score\ngood,inf\n", "not a finite number"),
        ("word,score\ngood,1\ngood,2\n", "row 3: 'good' is listed before"),
        ("word,count\ngood,12\n", "needs the columns 'word' and 'score'"),
        ("score,count\n1.5,12\n", "needs the columns"),
        ("word,score\n", "no words"),
    ],
)
def test_bad_word_lists(save, content, message):
    with pytest.raises(InputError, match=message):
        read_word_list(save(content))
