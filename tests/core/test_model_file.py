"""The model file, and saving when things go wrong."""

import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy

import spsa
from spsa import InputError
from spsa.core import model_file

STORED = model_file.Stored("SPSAClassifier", {"note": "é"}, {"values": np.arange(5000.0)})


@pytest.fixture
def path(tmp_path):
    model_file.write(tmp_path / "model.spsa", STORED)
    return tmp_path / "model.spsa"


def test_round_trip(path):
    stored = model_file.read(path)
    assert stored[:2] == STORED[:2]
    assert np.array_equal(stored.arrays["values"], STORED.arrays["values"])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:70], "truncated"),
        (lambda data: data[:-9] + b"\xff" + data[-8:], "damaged"),
        (lambda data: data.replace(b'format\\": 2', b'format\\": 3'), "newer spsa"),
        (lambda data: data.replace(b'version\\": 2', b'version\\": 3'), "newer spsa"),
        (lambda data: b"", "not an spsa model"),
        (lambda data: b"text,rating\n", "not an spsa model"),
        (lambda data: pickle.dumps(STORED), "not an spsa model"),
        (lambda data: safetensors.numpy.save(STORED.arrays), "not an spsa model"),
    ],
)
def test_a_bad_file_gets_a_one_line_reason(path, change, reason):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(InputError, match=reason) as caught:
        spsa.load(path)
    assert "\n" not in str(caught.value)


def test_missing_places(tmp_path):
    with pytest.raises(InputError, match="no model file"):
        spsa.load(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        model_file.write(tmp_path / "absent" / "model.spsa", STORED)


def save_in_a_process(path, preparation):
    script = f"""
import os, resource, signal, sys, numpy
from spsa.core import model_file
{preparation}
stored = model_file.Stored("PSAClassifier", {{}}, {{"ones": numpy.ones(10**5)}})
model_file.write(sys.argv[1], stored)
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits and signals")
class TestFailedSaves:
    def test_a_full_disk_keeps_the_old_file_and_leaves_no_draft(self, path):
        done = save_in_a_process(path, "resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))")
        assert "OSError" in done.stderr
        assert model_file.read(path).kind == "SPSAClassifier"
        assert list(path.parent.iterdir()) == [path]

    def test_a_kill_keeps_the_old_file(self, path):
        done = save_in_a_process(path, "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)")
        assert done.returncode == -signal.SIGKILL
        assert model_file.read(path).kind == "SPSAClassifier"
        assert save_in_a_process(path, "").returncode == 0
        assert model_file.read(path).kind == "PSAClassifier"
