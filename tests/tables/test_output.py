import csv
import errno
import gzip
import io
import sys
from itertools import repeat
from types import SimpleNamespace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spsa.core.errors import InputError
from spsa.tables.output import encode, guard_formulas, unguard_formulas, write_batches

FRAME = pl.DataFrame({"text": ["é, </script>", "two\nlines"], "score": [-1.5, 2.0]})


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_formulas_stay_text_and_numbers_stay_numbers(dtype):
    texts = ["=1+1", "+44 20", "- no soap", "@ten", " =A1", "\t1"]
    frame = pl.DataFrame({"=name": pl.Series(texts, dtype=dtype), "score": -1.5})
    written = encode(frame, "csv", header=True, bom=True)
    assert written.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(written.decode("utf-8-sig"))))
    assert rows == [["'=name", "score"], *([f"'{text}", "-1.5"] for text in texts)]


@given(st.lists(st.text("'=+-@ \ta", max_size=5), min_size=1))
def test_the_guard_is_undone_exactly(texts):
    guarded = pl.DataFrame({"text": texts}).select(text=guard_formulas(pl.col("text")))
    assert not any(text.strip().startswith(tuple("=+-@")) for text in guarded["text"])
    assert guarded.select(unguard_formulas(pl.col("text"))).to_series().to_list() == texts


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("a.csv", pl.read_csv),
        ("a.CSV.gz", lambda path: pl.read_csv(gzip.decompress(path.read_bytes()))),
        ("a.tsv", lambda path: pl.read_csv(path, separator="\t")),
        ("a.jsonl", pl.read_ndjson),
        ("a.parquet", pl.read_parquet),
    ],
)
def test_batches_make_one_table(tmp_path, name, reader):
    write_batches([FRAME, FRAME.clear(), FRAME], tmp_path / name)
    assert reader(tmp_path / name).equals(pl.concat([FRAME, FRAME]))


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
@pytest.mark.parametrize("error", [InputError("row 9"), KeyboardInterrupt()])
def test_a_failure_midway_leaves_the_earlier_file(tmp_path, name, error):
    def failing():
        yield FRAME
        raise error

    (tmp_path / name).write_text("earlier")
    with pytest.raises(type(error)) as caught:
        write_batches(failing(), tmp_path / name)
    assert str(caught.value) == str(error)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"end its name in .csv"):
        write_batches([FRAME], tmp_path / "a.xlsx")


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_a_full_disk_stops_an_endless_stream(monkeypatch, format):
    class FullDisk(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=FullDisk()))
    with pytest.raises(OSError, match="No space left"):
        write_batches(repeat(pl.DataFrame({"n": range(100_000)})), None, format)
