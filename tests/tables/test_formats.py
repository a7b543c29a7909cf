import datetime
import gzip
import json
import pickle
import zipfile
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.errors import InputError
from spsa.tables import frames, json_records, source, workbook
from spsa.tables.options import ReadOptions
from spsa.tables.partitions import partitions
from spsa.tables.reviews import read_reviews

FRAME = pl.DataFrame(
    {
        "text": ["Clean room.", "None", None, "Noisy\nstreet 😍"],
        "rating": [5, None, 2, 1.5],
        "date": [datetime.date(2024, 3, day) for day in (4, 5, 6, 7)],
        "hotel": ["A", "B", "A", None],
    },
    strict=False,
)
RECORDS = [{"text": "A clean room", "stars": 5}, {"text": "A noisy street", "stars": 1}]


def assert_is_the_frame(found):
    assert found.texts == ["Clean room.", "None", "Noisy\nstreet 😍"]
    np.testing.assert_equal(found.ratings, [5, np.nan, 1.5])
    assert found.dates.dtype == "datetime64[D]"
    assert found.dates.astype(str).tolist() == ["2024-03-04", "2024-03-05", "2024-03-07"]
    assert (found.groups, found.rows_read, len(found.skipped)) == (["A", "B", ""], 4, 1)


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("writer", ["csv", "ndjson", "json", "parquet", "excel"])
def test_every_format_whatever_the_name(tmp_path, writer, zipped):
    path = tmp_path / "export [1]"
    with path.open("wb") as file:
        getattr(FRAME, f"write_{writer}")(file)
    if zipped:
        path.write_bytes(gzip.compress(path.read_bytes()))
    assert_is_the_frame(read_reviews(path))


def test_data_frames():
    assert_is_the_frame(read_reviews(FRAME))
    assert_is_the_frame(read_reviews(FRAME.lazy()))
    assert_is_the_frame(read_reviews(FRAME.to_pandas().astype({"hotel": "category"})))
    assert_is_the_frame(read_reviews(FRAME.to_pandas().set_index("date")))
    with pytest.raises(InputError, match="not dict"):
        read_reviews({"text": ["Good"]})


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_from_pandas(read, orient):
    assert_is_the_frame(read(FRAME.to_pandas().to_json(orient=orient, date_format="iso"), "a.json"))


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"count": 2, "data": {"items": RECORDS}, "errors": [{"message": "Rate limit is near"}]},
        {"result": {"name": "Inn", "rating": 4.2, "reviews": RECORDS}},
        [{"description": "An inn by the sea", "stars": 3, "reviews": [r]} for r in RECORDS],
        [{"node": record} for record in RECORDS],
        [record | {"comments": [{"text": "Thank you for staying"}]} for record in RECORDS],
        [{"review": r, "author": {"name": "Ann", "location": "Oslo"}} for r in RECORDS],
        {"text": [r["text"] for r in RECORDS], "stars": [5, 1]},
        [["text", "stars"], *[list(r.values()) for r in RECORDS]],
        {"values": [["text", "stars"], *[list(r.values()) for r in RECORDS]]},
        {
            "reviews": [
                {"comment": r["text"], "starRating": stars, "reviewReply": {"comment": "Thanks"}}
                for r, stars in zip(RECORDS, ["FIVE", "ONE"], strict=True)
            ]
        },
        {
            "feed": {
                "entry": [
                    {"content": {"label": r["text"]}, "im:rating": {"label": str(r["stars"])}}
                    for r in RECORDS
                ]
            }
        },
        [
            {
                "text": {"text": r["text"], "languageCode": "en"},
                "originalText": {"text": r["text"]},
                "rating": r["stars"],
            }
            for r in RECORDS
        ],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_nested_json(read, document, indent):
    found = read(json.dumps(document, indent=indent), "a.json")
    assert (found.texts, found.ratings.tolist()) == ([r["text"] for r in RECORDS], [5, 1])
    assert found.groups is None


def test_the_hotel_around_reviews_is_their_group_but_a_person_is_not(read):
    for key, groups in (("hotels", ["Inn", "Inn"]), ("users", None)):
        content = json.dumps({key: [{"name": "Inn", "reviews": RECORDS}]})
        assert read(content, "a.json").groups == groups


def test_json_lines_are_numbered_by_line_and_may_mix_types(read):
    found = read(
        '{"text":"A","rating":5}\n\n{"text":["B","b"],"rating":"4/5"}\n{"rating":NaN}\n'
        '{"text":"Cut \\ud83d","rating":1}',
        "a.jsonl",
    )
    assert (found.texts, found.rows.tolist()) == (["A", "B\nb", "Cut"], [1, 3, 5])
    assert (found.ratings.tolist(), found.skipped[0].row) == ([5, 4, 1], 4)


@pytest.mark.parametrize("as_array", [False, True])
def test_a_key_that_few_records_have_is_found(read, as_array):
    records = [{"text": "Fine"}] * 5000
    records[3001] = {"text": "Bad", "rating": 1}
    content = json.dumps(records) if as_array else "\n".join(map(json.dumps, records))
    assert read(content, "a.json").ratings[3001] == 1


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"text":"A"}\n{"text":"B"}\n{"text":', "a.jsonl", "line 3: not valid JSON"),
        ('[{"text":"A"},\n{"text":"B"}', "a.json", "line 2: not valid JSON"),
        ("[" * 100_000, "a.json", "limit of 100 levels"),
        ('{"a":' * 150 + "1" + "}" * 150, "a.json", "limit of 100 levels"),
    ],
    ids=["lines", "array", "very deep", "deep"],
)
def test_bad_json(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@given(
    st.lists(st.text(max_size=20).map(lambda s: f"a{s}b"), min_size=1, max_size=20),
    st.sampled_from([None, 1]),
    st.integers(16, 200),
    st.booleans(),
)
def test_json_survives_any_block_size(tmp_path_factory, texts, indent, block, wrapped):
    records = [{"text": text, "rating": 4.5, "ok": False} for text in texts]
    path = tmp_path_factory.getbasetemp() / "any.json"
    document = {"reviews": records} if wrapped else records
    path.write_text(json.dumps(document, indent=indent, ensure_ascii=bool(indent)), "utf-8")
    with (
        mock.patch.object(source, "BLOCK_BYTES", block),
        mock.patch.object(json_records, "MAX_LOADED_LIST_BYTES", 300),
    ):
        assert read_reviews(path).texts == partitions(path)[0].read()["text"].to_list() == texts


def book(path, **sheets):
    made = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(path / "book.xlsx")
    return path / "book.xlsx"


def test_the_sheet_and_its_header_are_found(tmp_path):
    rows = [[], [None, "March"], [], [None, "Review", "Stars"], [None, "Good", 5], [None, 10, 1]]
    found = read_reviews(book(tmp_path, About=[["Notes"], ["Exported in March"]], Data=rows))
    assert (found.texts, found.rows.tolist()) == (["Good", "10"], [5, 6])
    assert "read the sheet 'Data'" in found.describe()


def test_a_sheet_per_branch_is_read_with_the_sheet_as_the_group(tmp_path):
    header = ["Review", "Stars"]
    found = read_reviews(
        book(
            tmp_path,
            Leeds=[header, ["Good", 5]],
            York=[["York"], header, ["Bad", 1], []],
            Notes=[["By Ann"]],
        )
    )
    assert (found.texts, found.groups) == (["Good", "Bad"], ["Leeds", "York"])


def test_sheets_that_tie_with_other_columns_are_asked_about(tmp_path):
    path = book(tmp_path, May=[["text"], ["Good"]], June=[["review"], ["Bad"]])
    with pytest.raises(InputError, match=r"'May', 'June'. Choose with --worksheet"):
        read_reviews(path)
    for worksheet, texts in (("june", ["Bad"]), ("2", ["Good"]), ("all", ["Good", "Bad"])):
        assert read_reviews(path, ReadOptions(worksheet=worksheet)).texts == texts
    with pytest.raises(InputError, match="no sheet 'July'"):
        read_reviews(path, ReadOptions(worksheet="July"))


def test_workbooks_past_the_limits_are_refused(tmp_path, monkeypatch):
    made = openpyxl.Workbook()
    made.active["A1"], made.active["XFD1048576"] = "text", "far"
    made.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="reaches XFD1048576"):
        read_reviews(tmp_path / "far.xlsx")
    path = book(tmp_path, Data=[["text"], ["Good"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", " " * (2 << 20))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_reviews(path)


def test_typed_columns(tmp_path):
    late = pd.Timestamp("2024-03-04 23:30", tz="America/Los_Angeles")
    made = {"review": [{"text": "Good", "stars": 4}], "date": [late], "photo": [b"\xff\xd8"]}
    pd.DataFrame(made | {"ids": [[1, 2]]}).to_parquet(tmp_path / "a.parquet")
    found = read_reviews(tmp_path / "a.parquet")
    assert (found.texts, found.ratings[0], str(found.dates[0])) == (["Good"], 4, "2024-03-04")


def test_a_folder_is_read_in_natural_order_and_each_file_once(save, tmp_path):
    for name in ("part-10.csv", "part-2.csv", "sub/part-1.csv", ".hidden.csv", "~$lock.xlsx"):
        save(f"text\n{name}\n", name)
    save("About these files", "README.txt")
    save("", "part-3.csv")
    found = read_reviews([tmp_path, tmp_path / "part-2.csv"])
    assert found.texts == ["part-2.csv", "part-10.csv", "sub/part-1.csv"]
    assert found.files == [str(tmp_path / name) for name in found.texts]


def test_partitions_travel_and_agree_with_reading_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "PIECE_BYTES", 100)
    rows = pl.DataFrame({"text": list("abcdefgh"), "rating": [1, 2, 3, 4, 5, 5, 9, 10]})
    rows.write_parquet(tmp_path / "a.parquet")
    rows.write_csv(tmp_path / "b.csv")
    rows.write_ndjson(tmp_path / "c.jsonl")
    found = pickle.loads(pickle.dumps(partitions(tmp_path)))
    assert len(found) > 3
    assert {partition.conventions.scale for partition in found} == {(1, 10)}
    names = ["row", "text", "rating"]
    whole = read_reviews(tmp_path).frame[names]
    assert pl.concat(partition.read() for partition in found)[names].equals(whole)
    assert pl.concat(batch for p in found for batch in p.batches())[names].equals(whole)


@pytest.mark.parametrize("name", ["hotel", "yelp", "product"])
@pytest.mark.parametrize("writer", ["csv", "excel"])
def test_real_reviews(data, tmp_path, name, writer):
    real = pl.read_ndjson(data / "reviews" / f"{name}.jsonl.gz", n_rows=500)
    real = real.with_columns(pl.col("text").str.head(30_000).str.strip_chars())
    with (tmp_path / "saved").open("wb") as file:
        getattr(real, f"write_{writer}")(file)
    found = read_reviews(tmp_path / "saved")
    assert (found.texts, found.scale) == (real["text"].to_list(), (1, 5))
    assert found.ratings.tolist() == real["rating"].to_list()


@pytest.mark.parametrize("name", ["late.jsonl", "late.json"])
def test_a_stream_sees_a_json_key_that_first_appears_late(tmp_path, name):
    rows = [{"text": f"Stay {number} was {'very ' * 200}fine."} for number in range(9000)]
    rows += [{"title": f"Awful stay {number}", "text": "We left early."} for number in range(3)]
    lines = "\n".join(map(json.dumps, rows))
    (tmp_path / name).write_text(lines if name.endswith("l") else json.dumps(rows))
    (found,) = partitions(tmp_path / name, roles=("title",))
    assert found.read()["text"][-1] == "Awful stay 2\nWe left early."
