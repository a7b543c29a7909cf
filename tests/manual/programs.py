"""The released manual's programs, and the means to run them as a reader would."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from spsa.cli import app

_PINNED = Path(__file__).with_name("programs.txt").read_text(encoding="utf-8")
_, *_parts = re.split(r"^==> (.+) \(\w+\)\n", _PINNED, flags=re.MULTILINE)
PROGRAMS = dict(zip(_parts[::2], _parts[1::2], strict=True))
N_ANSWERS = 30


def commands(program):
    """The words of each command. Where commands follow a `$`, other lines are their output."""
    lines = program.splitlines()
    lines = [line[2:] for line in lines if line.startswith("$ ")] or lines
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def run_command(words):
    """Run `spsa ...` or `echo TEXT | spsa ...`, in this process to spare the start-up."""
    typed = None
    if words[0] == "echo":
        _, typed, _, *words = words
    assert words[0] == "spsa"
    if words[1] == "label" and len(words) == 3:
        return _label_on_a_terminal(words[2])
    result = CliRunner().invoke(app, words[1:], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def run_shell(program):
    return [run_command(words) for words in commands(program)]


def run_python(program, **variables):
    """The program's variables afterwards."""
    exec(program, variables)
    return variables


def value_of(program, start, variables):
    """The value of the program's line that starts so, whose result the manual states."""
    [line] = [line for line in program.splitlines() if line.startswith(start)]
    return eval(line, variables)


def _label_on_a_terminal(folder):
    from tests.evaluation.test_terminal import labelling  # Skips the test on Windows.

    with labelling(folder) as terminal:
        for number in range(N_ANSWERS):
            terminal.answer(b"%d" % (1 + number % 3))
        terminal.answer(b"q")
        assert terminal.process.wait() == 0
