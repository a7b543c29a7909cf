import csv
import gzip
import io
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.errors import InputError
from spsa.tables import delimited, source
from spsa.tables.reviews import read_reviews

TEXTS = ["The café wasn’t clean; sorry, no.", 'A "fine" stay.\nThin walls.', "Parking was 12 €"]
RATINGS = [1, 3, 4.5]


def table(separator=",", rows=None, **dialect):
    file = io.StringIO()
    rows = rows or [("review", "rating"), *zip(TEXTS, RATINGS, strict=True)]
    csv.writer(file, delimiter=separator, lineterminator="\n", **dialect).writerows(rows)
    return file.getvalue()


SAVED_AS = {
    "comma": table(),
    "semicolon": table(";").replace("4.5", "4,5"),
    "tab": table("\t"),
    "bar": table("|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "backslashes": table(doublequote=False, escapechar="\\"),
    "space after comma": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "BOM": table().encode("utf-8-sig"),
    "UTF-16": table("\t").encode("utf-16"),
    "UTF-32": table().encode("utf-32"),
    "Windows-1252": table(";").encode("cp1252"),
    "CRLF": table().replace("\n", "\r\n"),
    "CR": table().replace("\n", "\r"),
    "title": "Guest reviews\nExported,2024-03-01\n\n" + table(),
    "padded title": "Reviews;\n;\n" + table(";"),
    "sep line": "sep=;\n" + table(";"),
    "empty rows": table().replace(",1\n", ",1\n\n,\n  \n") + "\n\n",
    "trailing separator": table().replace(",1\n", ",1,\n").replace(",3\n", ",3,,\n"),
    "no final line end": table().rstrip(),
    "gzip": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("name", ["reviews.csv", "reviews.txt"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, way, name):
    found = read(SAVED_AS[way], name)
    assert (found.texts, found.ratings.tolist(), found.rows_read) == (TEXTS, RATINGS, 3)


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1252", ["Nice café."]),
        ("cp1252", ["It wasn’t clean.", "£90 a night"]),
        ("cp1252", ["Très bon séjour, à côté de la gare.", "Chambre bruyante, hôtel déçu."]),
        ("cp1252", ["Schönes Zimmer, große Dusche.", "Frühstück war mäßig."]),
        ("cp1252", ["La habitación era pequeña.", "¡Qué baño más sucio!"]),
        ("cp1252", ["Não gostei da localização.", "Ótimo café da manhã."]),
        ("cp1252", ["La camera è pulita.", "Non ci tornerò più."]),
        ("cp1252", ["Værelset var dårligt.", "Søde folk på hotellet."]),
    ],
)
def test_windows_1252_is_recognised_and_named(read, encoding, texts):
    found = read(table(rows=[("text", "rating"), *((t, 3) for t in texts)]).encode(encoding))
    assert found.texts == texts
    assert "give --encoding" in found.describe()


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("utf-16-le", ["No byte-order mark."]),
        ("mac_roman", ["Très bon séjour, à côté de la gare.", "It wasn’t clean."]),
        ("cp1250", ["Śniadanie było świetne, obsługa miła.", "Łóżko twarde, głośno, zły wybór."]),
        ("cp1251", ["Номер был очень чистый и светлый.", "Завтрак ужасный, персонал грубый."]),
        ("gb18030", ["房间很干净，服务态度也很好。", "早餐不好，晚上很吵，不会再来了。"]),
        ("cp932", ["部屋はとてもきれいでした。", "朝食がおいしくなかったです。"]),
    ],
)
def test_other_code_pages_are_recognised(read, encoding, texts):
    content = table(rows=[("text", "rating"), *((t, 3) for t in texts)]).encode(encoding)
    assert read(content).texts == read(content, encoding=encoding).texts == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_the_first_block_may_end_inside_a_character(read, encoding, shift):
    texts = ["a" * (1 + shift)] + ["房间很干净😍" * 50] * 3500
    assert read("\n".join(["text", *texts]).encode(encoding)).texts == texts


def test_the_encoding_can_be_given(read):
    assert read("text\nŽádný\n".encode("iso8859-2"), encoding="iso8859-2").texts == ["Žádný"]


def test_the_first_accent_may_come_late(read):
    found = read(b"text\n" + b"A plain review\n" * 200_000 + "Nice café\n".encode("cp1252"))
    assert found.texts[-1] == "Nice café"


def test_damaged_utf8_is_not_taken_for_a_code_page(read):
    with pytest.raises(InputError, match="row 3: some bytes are damaged"):
        read("text\nTrès déçu\ncaf".encode() + b"e\xc3\nGood\n")


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    found = read('Title\n\ntext,rating\n"Two\nlines",5\n\n,4\nLast,1\n')
    assert found.rows.tolist() == [4, 7]
    assert [(s.row, s.reason) for s in found.skipped] == [(6, "no text")]
    assert "1 empty row" in found.describe()


def test_a_row_with_too_many_cells_is_skipped_and_not_misread(read):
    found = read("text,rating\nGood,5\nNice,but 2,4\nBad,1\n")
    assert (found.texts, found.rows_read) == (["Good", "Bad"], 3)
    assert found.skipped[0].row == 3
    assert "more cells than columns" in found.describe()


def test_short_rows_are_not_taken_for_broken_ones(read):
    found = read(
        "hotel,review,rating\nSea View,A lovely stay.\nOld Mill,Awful.\nInn,Fine.,3\nBy Ann\n"
    )
    assert (found.texts, found.groups) == (
        ["A lovely stay.", "Awful.", "Fine."],
        ["Sea View", "Old Mill", "Inn"],
    )
    assert "(2, 3): fewer cells" in found.describe()


def test_a_review_may_say_average(read):
    assert read("text,rating\nAverage,3\nBad,1\nAverage,2.0\n").texts == ["Average", "Bad"]


def test_repeated_headers_and_totals_are_not_reviews(read):
    found = read("text,rating\nGood,5\ntext,rating\nBad,4\nTotal,9\n")
    assert (found.texts, found.scale) == (["Good", "Bad"], (1, 5))
    assert [s.reason for s in found.skipped] == ["the header again", "a row of totals"]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('A 5" screen,2', 'A 5" screen'),
        ('"Luxury" it is not,2', '"Luxury" it is not'),
        ('"They said "sorry", at last",2', 'They said "sorry", at last'),
        ('"Never closed,2', '"Never closed'),
    ],
)
def test_stray_quotes_swallow_no_rows(read, line, text):
    found = read(f'text,rating\n{line}\nNext,5\n"Yes, fine",4\nA 7" one,3\n')
    assert found.texts == [text, "Next", "Yes, fine", 'A 7" one']


def test_a_sound_cell_with_a_number_on_its_own_line_needs_no_mending(read):
    with mock.patch.object(delimited, "read_irregular", side_effect=AssertionError):
        found = read('text,rating\n"My score:\n4\nGood, mostly",4\nBad,1\n')
    assert found.texts == ["My score:\n4\nGood, mostly", "Bad"]


def test_a_quote_that_cannot_be_repaired_names_its_row(read):
    with pytest.raises(InputError, match="row 3: a quotation mark is not closed"):
        read('rating,text\n5,Good\n2,"Cut off, in the')


def test_one_column_keeps_its_commas(read):
    assert read('review\nClean, quiet\n"Loud, dirty"\nNone\n').texts == [
        "Clean, quiet",
        "Loud, dirty",
        "None",
    ]


def test_without_a_header_the_first_row_is_a_review(read):
    found = read("1,The bed was too soft,2\n2,We loved the garden here,5\n3,Fine for one night,3\n")
    assert (found.rows.tolist(), found.ratings.tolist()) == ([1, 2, 3], [2, 5, 3])
    assert read("input_1\nGreat stay\nAwful bed\n").texts == ["Great stay", "Awful bed"]
    assert len(read("Great stay\nHotel\nAwful, really\n")) == 3


@pytest.mark.parametrize(
    "lines",
    [
        ["Clean, quiet", "Loud, dirty"],
        ['"Luxury" indeed', '"Quoted"', "[sic]"],
        ["[5 stars] Lovely", "Hotel", "Review"],
        ["Good hotel, good location", "Paid 1,200"],
        ["Location, location, location", "Hotel, restaurant, shop"],
        ["Great room\treally", "Bad bed", "Nice"],
    ],
)
def test_plain_text_is_one_text_a_line(read, lines):
    assert read("\n".join(lines), "texts.txt").texts == lines


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "no rows"),
        (b"text,rating\n", "a.csv", "no rows"),
        (b"text,rating\n,5\n", "a.csv", "row 2: no text"),
        (gzip.compress(b"text\n" + b"good\n" * 99)[:-12], "a.csv.gz", "truncated or damaged gzip"),
        (b'"text,rating"\n"Good,5"\n', "a.csv", "each whole row in one cell"),
        (b"%PDF-1.7\n", "a.csv", "a PDF"),
        (b"<html><table>", "a.xls", "web page"),
        (b"PK\x03\x04 and then nothing", "a.xlsx", "damaged"),
        (b"PAR1\0\0\0", "a.parquet", "damaged Parquet"),
        (bytes(range(256)) * 9, "a.csv", "not (a table or )?text"),
        (b"text\n" + b"a" * 1_000_001, "a.csv", "row 2: the text has 1,000,001 characters"),
        (gzip.compress(b"a" * (40 << 20), 1), "a.txt.gz", "limit of 32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_their_cause(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


cell = st.text(st.sampled_from('ab é漢😍,;\t|"\n\\=\u2028'), max_size=12).map(lambda s: f"a{s}b")


@given(
    st.lists(st.tuples(cell, st.integers(1, 5)), min_size=1, max_size=30),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([40, 62, 128, 1 << 20]),
    st.booleans(),
)
def test_any_table_survives_any_block_size(
    tmp_path_factory, rows, separator, encoding, line_end, block, stray
):
    content = table(separator, [("text", "rating"), *rows])
    if stray:  # Takes its block off the fast path.
        content, rows = f'{content}5" tv{separator}3\n', [*rows, ('5" tv', 3)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content.replace("\n", line_end).encode(encoding))
    with mock.patch.object(source, "BLOCK_BYTES", block):
        found = read_reviews(path)
    assert list(zip(found.texts, found.ratings, strict=True)) == rows
    assert found.rows.tolist() == list(range(2, len(rows) + 2))


pieces = [*'{}[]",;:\t\n\r\\ 15é\0', "text", "rating", "date", '"text"', "null", "A good stay"]


@given(
    st.binary(max_size=60) | st.lists(st.sampled_from(pieces)).map(lambda p: "".join(p).encode()),
    st.sampled_from(["", "text,rating\n", '{"text":"a"}\n', '[{"text":']),
    st.sampled_from(["csv", "txt", "json", "jsonl"]),
)
def test_any_bytes_are_read_or_refused(tmp_path_factory, content, start, suffix):
    path = tmp_path_factory.getbasetemp() / f"noise.{suffix}"
    path.write_bytes(start.encode() + content)
    try:
        found = read_reviews(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert all(found.texts)
        assert len(found.texts) == len(found.ratings) == found.rows_read - len(found.skipped)
