"""In a forked worker, whatever uses polars either works or fails at once with the remedy."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="fork is usual only on Linux")

PRELUDE = """
import json, multiprocessing
import polars as pl
import spsa
from spsa.tables.reviews import read_reviews

TEXTS = [f"Room {n} was {word}." for n in range(30) for word in ("lovely", "filthy")]
with open("r.csv", "w") as file:
    file.write("text,stars\\n" + "".join(f"{t},{5 if 'lovely' in t else 1}\\n" for t in TEXTS))

def outcome(code):
    try:
        eval(code)
    except RuntimeError as error:
        return str(error)
    return "works"

def in_worker(*codes):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(json.dumps(pool.map_async(outcome, codes).get(timeout=300)))
"""
REMEDY = 'get_context("spawn")'


def outcomes(program, folder):
    command = [sys.executable, "-c", PRELUDE + program]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_after_the_parent_has_analysed(tmp_path):
    program = """
spsa.analyze("r.csv", "out")
in_worker(
    "spsa.analyze('r.csv', 'other')",
    "spsa.evaluate('r.csv', (TEXTS, ['positive', 'negative'] * 30))",
    "spsa.evaluate('out', (TEXTS, ['positive', 'negative'] * 30))",
    "spsa.add_labels('out', (TEXTS, ['positive', 'negative'] * 30))",
    "spsa.write_sheet('out', 'sheet.csv')",
    "spsa.label('out', lambda question: 'neutral', count=1)",
    *(
        f"spsa.Analysis('out').{frame}"
        for frame in ("reviews", "sentences", "mentions", "problems", "groups")
    ),
)
in_worker(
    "spsa.SPSAClassifier().fit(reviews=spsa.Reviews(TEXTS)).predict(TEXTS)",
    "spsa.search('out', 'room').to_dict()",
)
"""
    with_tables, without_tables = outcomes(program, tmp_path)
    assert all(found == "works" or REMEDY in found for found in with_tables)
    assert REMEDY in with_tables[0] and not (tmp_path / "other").exists()
    assert without_tables == ["works", "works"]


def test_only_a_parent_that_has_used_polars_stops_its_workers(tmp_path):
    program = """
in_worker("read_reviews('r.csv')")
pl.read_csv("r.csv").group_by("stars").len()
in_worker("read_reviews('r.csv')")
"""
    [before], [after] = outcomes(program, tmp_path)
    assert before == "works"
    assert REMEDY in after
