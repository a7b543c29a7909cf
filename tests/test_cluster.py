"""Training and scoring on two real worker processes."""

import logging
import socket

import dask.dataframe as dd
import numpy as np
import polars as pl
import psutil
import pytest
from typer.testing import CliRunner

from spsa import InputError, Reviews, SPSAClassifier, example
from spsa.cli import app
from spsa.cluster import files
from spsa.cluster.connection import connect
from spsa.core import dask_shards
from spsa.core.model_file import read as read_model

pytestmark = pytest.mark.filterwarnings("ignore:The chains")

REVIEWS = pl.read_csv(example.REVIEWS)
LABELS = pl.read_csv(example.LABELS)


@pytest.fixture(scope="module")
def client():
    with connect("local", 2) as client:
        yield client


@pytest.fixture(scope="module", params=["csv", "parquet"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviews")
    for number, part in enumerate(REVIEWS.iter_slices(27)):  # Enough parts to sum in a tree.
        getattr(part, f"write_{request.param}")(folder / f"{number:02}.{request.param}")
    return folder


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.spsa"
    run("train", example.REVIEWS, "--out", path)
    return path


def run(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def on(client):
    return "--scheduler", client.scheduler.address


def assert_same_model(one, other):
    one, other = read_model(one), read_model(other)
    assert one.header == other.header
    assert one.arrays.keys() == other.arrays.keys()
    for name, array in one.arrays.items():
        assert np.array_equal(array, other.arrays[name], equal_nan=True), name


def kill_a_worker_on_call(monkeypatch, client, owner, name, call_number):
    """Returns the list that the victim's process id goes into."""
    original, calls, killed = getattr(owner, name), [], []

    def with_a_kill(*args):
        calls.append(None)
        if len(calls) == call_number:
            holdings = client.has_what()
            busiest = max(holdings, key=lambda worker: len(holdings[worker]))
            killed.append(client.run(lambda: psutil.Process().pid)[busiest])
            psutil.Process(killed[0]).kill()
        return original(*args)

    monkeypatch.setattr(owner, name, with_a_kill)
    return killed


def test_the_local_cluster_is_two_processes_on_loopback(client):
    pids = set(client.run(lambda: psutil.Process().pid).values())
    assert len(pids - {psutil.Process().pid}) == 2
    sockets = [
        c for pid in {*pids, psutil.Process().pid} for c in psutil.Process(pid).net_connections()
    ]
    assert {c.laddr.ip for c in sockets if c.status == "LISTEN"} == {"127.0.0.1"}


def test_training_gives_the_same_model(client, folder, tmp_path):
    common = "train", folder, "--labels", example.LABELS, "--seed", 3, "--out"
    run(*common, tmp_path / "one")
    run(*common, tmp_path / "many", *on(client))
    assert_same_model(tmp_path / "one", tmp_path / "many")


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_scoring_gives_the_same_rows(client, folder, model_file, tmp_path, format):
    one, many = tmp_path / f"one.{format}", tmp_path / f"many.{format}"
    common = "predict", model_file, folder, "--keep", "hotel", "--out"
    assert run(*common, one).stderr == run(*common, many, *on(client)).stderr
    if format == "parquet":
        assert pl.read_parquet(one).equals(pl.read_parquet(many))
    else:
        assert one.read_bytes() == many.read_bytes()


def test_dask_columns(client):
    frame = dd.from_pandas(REVIEWS.to_pandas(), npartitions=3)
    paper = SPSAClassifier.paper(burn_in=5, n_sweeps=10, random_state=1)
    for model in (paper, SPSAClassifier(n_sweeps=10, burn_in=5, random_state=1)):
        labelled = LABELS["text"], LABELS["label"]
        phi = model.fit(*labelled, reviews=Reviews(REVIEWS["review"], REVIEWS["rating"])).phi_
        expected = model.predict_proba(REVIEWS["review"])
        model.fit(*labelled, reviews=Reviews(frame["review"], frame["rating"]))
        assert np.array_equal(model.phi_, phi)
        assert np.array_equal(model.predict_proba(frame["review"]).compute(), expected)
        assert (
            model.predict(frame["review"]).compute().tolist()
            == model.predict(REVIEWS["review"]).tolist()
        )
    with pytest.raises(InputError, match="partitioned like the texts"):
        Reviews(frame["review"], REVIEWS["rating"])


def test_a_worker_killed_while_sampling(client, model_file, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.CRITICAL)
    monkeypatch.setattr(dask_shards, "STEPS_PER_CHECKPOINT", 10)
    after_a_checkpoint = 17
    killed = kill_a_worker_on_call(
        monkeypatch, client, dask_shards.ClusterShards, "advance", after_a_checkpoint
    )
    for number, part in enumerate(REVIEWS.iter_slices(70)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    run("train", *sorted(tmp_path.iterdir()), "--out", tmp_path / "model", *on(client))
    assert killed
    assert_same_model(model_file, tmp_path / "model")
    client.wait_for_workers(2, timeout=120)


def test_a_worker_killed_while_scoring(client, folder, model_file, monkeypatch):
    expected = run("predict", model_file, folder).stdout
    killed = kill_a_worker_on_call(monkeypatch, client, files.Tally, "absorb", 2)
    assert run("predict", model_file, folder, *on(client)).stdout == expected
    assert killed
    client.wait_for_workers(2, timeout=120)


def test_an_unreachable_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr("spsa.cluster.connection._CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = run(
            "train", example.REVIEWS, "--out", tmp_path / "m", "--scheduler", address, code=1
        )
    assert f"Cannot reach a Dask scheduler at {address}" in result.stderr
    assert not list(tmp_path.iterdir())


def test_input_that_workers_cannot_take(client, model_file, monkeypatch):
    assert "standard input" in run("predict", model_file, "-", *on(client), code=1).stderr
    monkeypatch.setattr(files, "MAX_TEXT_FILE_BYTES", 1000)
    assert "Split it" in run("predict", model_file, example.REVIEWS, *on(client), code=1).stderr
