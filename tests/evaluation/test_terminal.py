import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from spsa.cli import app
from spsa.evaluation.answers import load_answers

termios = pytest.importorskip("termios")
PROMPT = b"q quit > "


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process = descriptor, process

    def question(self):
        """Wait for the next prompt, and return the sentence that is highlighted."""
        screen = b""
        while not screen.endswith(PROMPT):
            assert select.select([self.descriptor], [], [], 120)[0], screen
            screen += os.read(self.descriptor, 4096)
        return " ".join(screen.decode().split("»")[1].split("«")[0].split())

    def press(self, key):
        # Keys are read once the terminal has left line mode, a moment after the prompt.
        while termios.tcgetattr(self.descriptor)[3] & termios.ICANON:
            assert self.process.poll() is None
            time.sleep(0.005)
        os.write(self.descriptor, key)

    def answer(self, key):
        sentence = self.question()
        self.press(key)
        return sentence


@contextmanager
def labelling(folder):
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "spsa", "label", folder],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "dumb", "PYTHONUTF8": "1"},
    )
    os.close(theirs)
    try:
        yield Terminal(ours, process)
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_a_killed_loop_resumes_with_no_answer_lost(folder):
    with labelling(folder) as terminal:
        shown = [terminal.answer(key) for key in (b"1", b"2", b"s", b"1", b"u", b"3")]
        unanswered = terminal.question()
        terminal.process.kill()
    assert shown[3] == shown[5]
    given = [(shown[0], "negative"), (shown[1], "neutral"), (shown[2], "skip")]
    given.append((shown[3], "positive"))
    assert [answer[:2] for answer in load_answers(folder)] == given

    with labelling(folder) as terminal:
        assert terminal.answer(b"2") == unanswered
        terminal.answer(b"\x03")
        assert terminal.process.wait(60) == 0
    assert [answer[:2] for answer in load_answers(folder)] == [*given, (unanswered, "neutral")]


def test_without_a_terminal_it_points_to_the_sheet(folder):
    result = CliRunner().invoke(app, ["label", str(folder)], input="1\n")
    assert result.exit_code == 1
    assert "--sheet" in result.stderr
