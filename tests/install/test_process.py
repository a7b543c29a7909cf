"""The command as a process: its pipes, its terminal, signals and a full disk."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from spsa.core.files import replacing

SPSA = [sys.executable, "-m", "spsa"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_pipes_carry_utf8_whatever_the_code_page():
    windows_pipes = os.environ | {"PYTHONIOENCODING": "cp1252"}
    Path("评论.csv").write_text("text\n" + "房间很好\n房间很差\n" * 60, encoding="utf-8")
    arguments = "lexicon 评论.csv --positive 好 --negative 差 --keep-duplicates".split()
    done = subprocess.run([*SPSA, *arguments], env=windows_pipes, capture_output=True, check=True)
    assert "好" in done.stdout.decode()
    assert "评论.csv" in done.stderr.decode()


@posix_only
@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_predict_sends_a_terminal_no_control_characters(model_path, format):
    text = "The room was dirty \x1b]0;TITLE\x07\x1b[31mRED \x9b2J \u202eend"
    pl.DataFrame({"id\x1b[1m": ["\x1b[2J"], "text": [text]}).write_csv("escape.csv")
    command = [*SPSA, "predict", model_path, "escape.csv", "--keep", "1", "--format", format]
    screen, terminal = os.openpty()
    subprocess.run(command, stdout=terminal, stderr=terminal, check=True)
    os.close(terminal)
    received = b""
    with os.fdopen(screen, "rb", 0) as file, suppress(OSError):  # Linux ends it with an error.
        while piece := file.read(4096):
            received += piece
    shown = received.decode()
    assert "[31mRED" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")
    assert "\x9b2J" in subprocess.run(command, capture_output=True, check=True).stdout.decode()


@posix_only
@pytest.mark.parametrize(("signal_name", "name"), [("SIGTERM", "o.csv"), ("SIGHUP", "o.parquet")])
def test_a_signal_leaves_no_part_file(model_path, tmp_path, signal_name, name):
    number = getattr(signal, signal_name)
    with subprocess.Popen(
        [*SPSA, "predict", model_path, "--out", name],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # The tests may run under nohup.
    ) as process:
        while not list(tmp_path.glob(".spsa-*.part")):
            process.stdin.write(b"The room was wonderful, and so was the view.\n" * 10_000)
            process.stdin.flush()
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(timeout=120) == 128 + number
        assert b"Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize("name", ["o.csv", "o.parquet"])
def test_a_file_that_cannot_grow_is_named(model_path, tmp_path, name):
    import resource

    command = [*SPSA, "predict", model_path, "--out", name]
    subprocess.run(command, input=b"Great\n", capture_output=True, check=True)
    earlier = Path(name).read_bytes()
    done = subprocess.run(
        command,
        input="".join(f"Room {number} was great\n" for number in range(20_000)).encode(),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert done.returncode == 1
    assert done.stderr.decode().splitlines()[-1] == f"Error: {name}: {os.strerror(errno.EFBIG)}"
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: earlier}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["predict", "lexicon"])
def test_a_full_disk_behind_standard_output_is_named(model_path, name):
    Path("r.txt").write_text("".join(f"Excellent {n} bed\nPoor {n} bed\n" for n in range(60)))
    command = [*SPSA, name, *[model_path] * (name == "predict"), "r.txt"]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=buffered)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == f"Error: standard output: {os.strerror(errno.ENOSPC)}"


def test_a_library_error_without_a_number_names_the_file():
    with pytest.raises(OSError, match=r"0 written.*a\.npy"), replacing("a.npy"):
        raise OSError("8 requested and 0 written")  # As `numpy.save` reports a full disk.


def test_an_error_about_another_file_keeps_its_name():
    with pytest.raises(FileNotFoundError, match="missing"), replacing("a.npy"):
        np.load("missing.npy")
