"""The labels that an analysis folder keeps. They name sentences by text, so they outlive a run."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.classes import CLASSES, check_one_label_each, encode_labels
from spsa.core.errors import InputError
from spsa.core.files import replacing
from spsa.results.analysis import Analysis
from spsa.tables.labels import LabelTable, read_labels

FORMAT_VERSION = 1
FILE_NAME = "answers.json"
SKIP = "skip"

Location = str | os.PathLike[str]


class Answer(NamedTuple):
    text: str
    label: str  # one of CLASSES, or SKIP
    random: bool  # False if someone chose the sentence, which makes it unfit for scoring
    review_id: str = ""


def load_answers(folder: Location) -> list[Answer]:
    """Every answer, oldest first."""
    path = Path(folder) / FILE_NAME
    if not path.exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer spsa; upgrade to open it.")
        answers = [Answer(**fields) for fields in stored["answers"]]
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or is not a file of spsa's answers.") from None
    for number, answer in enumerate(answers, 1):
        if list(map(type, answer)) != [str, str, bool, str] or answer.label not in (*CLASSES, SKIP):
            raise InputError(f"{path} is damaged: answer {number} is {answer!r:.120}.")
    return answers


@contextmanager
def editing_answers(folder: Location) -> Iterator[list[Answer]]:
    """Yield the answers to change in place. They are on disk, whole, when the block ends."""
    from filelock import FileLock

    # Reading under the lock keeps what another terminal has answered in the meantime.
    with FileLock(Path(folder) / ".spsa" / "answers.lock"):
        answers = load_answers(folder)
        yield answers
        lines = ",\n".join(json.dumps(answer._asdict(), ensure_ascii=False) for answer in answers)
        with replacing(Path(folder) / FILE_NAME) as file:
            file.write(f'{{"format": {FORMAT_VERSION}, "answers": [\n{lines}\n]}}\n'.encode())


def updated(earlier: Sequence[Answer], later: Sequence[Answer]) -> list[Answer]:
    """Both lists, where a later answer replaces an earlier one for the same sentence."""
    replaced = {_key(answer): answer for answer in earlier}
    kept = set(replaced) - set(map(_key, later))
    # A chosen sentence stays unscored, even from a sheet that lost its marks.
    picked = {key for key, answer in replaced.items() if not answer.random}
    return [answer for answer in earlier if _key(answer) in kept] + [
        answer._replace(random=False) if _key(answer) in picked else answer for answer in later
    ]


def answers_in(table: LabelTable) -> list[Answer]:
    labels = [CLASSES[code] for code in table.codes]
    random = [True] * len(table) if table.random is None else table.random.tolist()
    ids = table.review_ids or [""] * len(table)
    return list(map(Answer, table.texts, labels, random, ids))


def read_answers(folder: Location) -> LabelTable | None:
    """The folder's labels without its skips, or None if it has none."""
    return _table(load_answers(folder), str(Path(folder) / FILE_NAME))


def with_answers(labels: LabelTable | None, folder: Location) -> LabelTable | None:
    """`labels` and the folder's answers together. For a sentence in both, `labels` counts."""
    if labels is None:
        return read_answers(folder)
    answers = load_answers(folder)
    return _table(updated(answers, answers_in(labels)), labels.name) if answers else labels


def is_analysis(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return (Path(source) / ".spsa").is_dir() if is_path else isinstance(source, Analysis)


def as_analysis(source: Analysis | Location) -> Analysis:
    return source if isinstance(source, Analysis) else Analysis(source)


def as_label_table(source: Any) -> LabelTable | None:
    """Labels from a file, a frame, a pair (sentences, labels) or an analysis's answers."""
    if source is None or isinstance(source, LabelTable):
        return source
    if is_analysis(source):
        return read_answers(as_analysis(source).folder)
    if not isinstance(source, tuple):
        return read_labels(source)
    if len(source) != 2:
        raise InputError("labels must be a file, a frame or a pair (sentences, labels).")
    texts, codes = as_texts(source[0], "sentences"), encode_labels(source[1])
    check_one_label_each(len(texts), len(codes))
    answers = [Answer(text, CLASSES[code], True) for text, code in zip(texts, codes, strict=True)]
    return _table(answers, "labels")


def _key(answer: Answer) -> str:
    return " ".join(answer.text.split())


def _table(answers: Sequence[Answer], name: str) -> LabelTable | None:
    labelled = [answer for answer in answers if answer.label != SKIP]
    if not labelled:
        return None
    return LabelTable(
        name=name,
        texts=[answer.text for answer in labelled],
        codes=np.array([CLASSES.index(answer.label) for answer in labelled], np.int8),
        rows=np.arange(1, len(labelled) + 1),
        review_ids=[answer.review_id for answer in labelled],
        random=np.array([answer.random for answer in labelled]),
        n_blank=len(answers) - len(labelled),
        columns=("text", "label"),
    )
