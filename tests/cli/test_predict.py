import gzip
import io
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from spsa.cli import app
from spsa.core.classes import CLASSES
from spsa.results.predictions import map_ahead
from spsa.sentiment.reviews import Reviews
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables import source

TEXTS = ["A wonderful room.", "", "Filthy, awful.\nNever again.", "zxqv blorft", "=Great café"]


@pytest.fixture(scope="module")
def model():
    reviews = Reviews(["A wonderful, great room.", "A filthy, awful room."] * 40, [5, 1] * 40)
    return train(Settings(random_state=0), reviews=reviews)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    model.save("m.spsa")
    pl.DataFrame({"id": list("abcde"), "guest": "Ann Lee", "text": TEXTS}).write_csv("texts.csv")


def predict(arguments="", **more):
    arguments = ["predict", "m.spsa", *arguments.split()]
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **more)


def table(result):
    return pl.read_csv(io.BytesIO(result.stdout_bytes))


@pytest.mark.parametrize(
    ("name", "reader"),
    [("o.csv", pl.read_csv), ("o.jsonl", pl.read_ndjson), ("o.parquet", pl.read_parquet)],
)
def test_a_row_out_for_each_row_in(model, name, reader):
    for _ in range(2):  # The second run replaces the first's file.
        result = predict(f"texts.csv --out {name}")
        assert (result.exit_code, result.stdout) == (0, "")
    found = reader(name)
    assert found.columns == ["row", "text", "label", *CLASSES, "evidence"]
    assert found["row"].to_list() == [2, 3, 4, 5, 6]
    assert found["evidence"].to_list() == [True, False, True, False, True]
    assert found["label"][[0, 2]].to_list() == ["positive", "negative"]
    assert found["text"][4] == "'" * (name == "o.csv") + "=Great café"
    np.testing.assert_allclose(found[CLASSES], model.score_texts(TEXTS).probabilities, atol=1e-6)
    assert "Scored 5 rows; 2 gave no evidence." in result.stderr


def test_mended_and_unread_rows_are_counted_over_all_files(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("text,stars\nGood,1\nNice, but cold,2\nNice,but 2,3\n")
    message = predict("a.csv b.csv --keep stars --keep STARS --out o.csv").stderr
    assert "2 rows mended, first a.csv, row 3" in message
    assert "2 rows could not be read and got no evidence. The first is a.csv, row 4" in message
    assert pl.read_csv("o.csv").columns[:4] == ["file", "row", "stars", "text"]


@pytest.mark.parametrize(
    "content",
    [
        b"Great, really\n\nAwful\n",
        b'text\n"Great, really"\n\nAwful\n',
        b"n,review\n1,Great\n2,\n3,Awful\n\n",
        b'{"text":"Great"}\n{}\n{"text":"Awful"}\n',
        b'["Great", null, "Awful"]',
        gzip.compress(b"Great\r\n\r\nAwful"),
    ],
)
def test_standard_input(content):
    lines = predict("--format jsonl", input=content).stdout.splitlines()
    found = [(row["label"], row["evidence"]) for row in map(json.loads, lines)]
    assert found == [("positive", True), ("neutral", False), ("negative", True)]


def test_no_rows_give_a_header():
    assert predict(input=b"").stdout == "row,text,label,negative,neutral,positive,evidence\n"


def test_columns_are_copied_only_when_asked_for():
    assert "Ann Lee" not in predict("texts.csv").output
    found = table(predict("texts.csv --keep ID --no-text"))
    assert (found.columns[:3], found["id"].to_list()) == (["row", "id", "label"], list("abcde"))
    assert "input_text" in table(predict("texts.csv --keep text")).columns


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_folder_streams_in_order(tmp_path, monkeypatch, jobs):
    monkeypatch.setattr(source, "BLOCK_BYTES", 1000)
    (tmp_path / "parts").mkdir()
    rows = pl.DataFrame({"text": [f"{TEXTS[i % 5]} Room {i}" for i in range(900)]})
    rows[:300].write_csv("parts/1.csv")
    rows[300:600].write_ndjson("parts/2.jsonl")
    rows[600:].write_parquet("parts/10.parquet")
    predict(f"parts --jobs {jobs} --out o.parquet")
    found = pl.read_parquet("o.parquet")
    assert found["text"].equals(rows["text"].str.strip_chars())
    assert found["file", "row"].row(-1) == ("parts/10.parquet", 300)


def test_reading_stays_a_few_batches_ahead_of_writing():
    taken = []
    batches = (taken.append(number) or number for number in range(100))
    for done, result in enumerate(map_ahead(lambda batch: batch, batches, 2)):
        assert result == done
        assert len(taken) <= done + 4
    assert len(taken) == 100


def test_a_row_that_cannot_be_read_keeps_its_place_and_is_reported():
    result = predict(input=b"text,id\nGreat,1\nGreat,but awful,2\nAwful,3\n")
    assert table(result)["evidence"].to_list() == [True, False, True]
    assert "standard input, row 3: more cells" in result.stderr


def test_damaged_bytes_are_refused_or_named():
    damaged = "text\nIt wasn’t clean.\nA caf".encode() + b"\xc3\n"
    assert "row 3: some bytes are damaged" in predict(input=damaged).stderr
    result = predict("--encoding utf-8", input=damaged)
    assert table(result)["text"][0] == "It wasn’t clean."
    assert "row 3: damaged bytes" in result.stderr


@pytest.mark.parametrize("name", ["o.csv", "o.parquet"])
def test_a_fault_late_in_the_input_leaves_the_earlier_output(tmp_path, monkeypatch, name):
    monkeypatch.setattr(source, "BLOCK_BYTES", 1000)
    predict(f"texts.csv --out {name}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = predict(f"--out {name}", input='{"text":"Good"}\n' * 900 + '{"text":')
    assert result.exit_code == 1
    assert "line 901: not valid JSON" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("texts.csv --out texts.csv", "is also an input"),
        (". --out texts.csv", "is also an input"),
        ("texts.csv --out m.spsa", "is also an input"),
        ("- --out texts.csv", "holds texts, not predictions"),
        ("texts.csv --out o.xlsx", "end its name in"),
        ("texts.csv --format xml", "must be one of"),
        ("texts.csv --keep nothing", "no column 'nothing'"),
        ("m.spsa", "it is a model"),
    ],
)
def test_bad_arguments_get_one_line_and_change_nothing(tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = predict(arguments, input="Good\n")
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_it_ends_quietly_when_the_reader_of_its_output_leaves(tmp_path):
    (tmp_path / "many.txt").write_text("A wonderful room.\n" * 50_000)
    command = [sys.executable, "-m", "spsa", "predict", "m.spsa", "many.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"row,text")
        process.stdout.close()
        assert b"rror" not in process.stderr.read()


def test_reading_tables_loads_no_compiler_and_no_scikit_learn():
    code = (
        "import sys; from spsa.tables import reviews, labels, word_lists;"
        "reviews.read_reviews('texts.csv'); assert not {'numba', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
