"""Scoring a stream of batches in order, in memory that does not grow with the input."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from spsa.core.classes import CLASSES
from spsa.core.errors import InputError
from spsa.core.phrasing import counted
from spsa.core.shards import thread_count
from spsa.tables.formats import open_tables
from spsa.tables.names import fit
from spsa.tables.options import ReadOptions
from spsa.tables.partitions import EMPTY_ROW, NO_TEXT, Partition
from spsa.tables.table import in_batches

if TYPE_CHECKING:
    from spsa.sentiment.model import SentimentModel

_RESULTS = ("label", *CLASSES, "evidence")
_NO_ROWS = {"row": pl.Int64} | dict.fromkeys(["file", "text", "skipped", "remark"], pl.String)


def rows_to_score(
    partitions: Sequence[Partition], advance: Callable[[float], None] = lambda _: None
) -> Iterator[pl.DataFrame]:
    """One or more batches with a `file` column. `advance` counts up to the number of partitions."""
    any_rows = False
    for partition in partitions:
        done = 0.0
        for batch in partition.batches():
            for piece in in_batches(batch.with_columns(file=pl.lit(partition.file))):
                any_rows = True
                yield piece
            if partition.source:
                advance(partition.source.share_read - done)
                done = partition.source.share_read
        advance(1 - done)
    if not any_rows:
        extras = dict.fromkeys(partitions[0].extras if partitions else (), pl.String)
        yield pl.DataFrame(schema=_NO_ROWS | extras)


def score_batch(batch: pl.DataFrame, model: "SentimentModel") -> pl.DataFrame:
    """`batch` with a label, three probabilities and the evidence of each `text`, on one thread."""
    scores = model.score_texts(batch["text"].to_list(), n_jobs=1)
    return batch.hstack(
        [
            pl.Series("label", CLASSES).gather(scores.codes),
            *map(pl.Series, CLASSES, scores.probabilities.T.astype(float).round(6)),
            pl.Series("evidence", scores.evidence, pl.Boolean),
        ]
    )


def output_columns(partitions: Sequence[Partition], with_text: bool) -> list[pl.Expr]:
    """What to select from a scored batch for the user."""
    several_files = len({partition.file for partition in partitions}) > 1
    before = ["file"] * several_files + ["row"]
    after = ["text"] * with_text + list(_RESULTS)
    kept = [
        pl.col(alias).alias(f"input_{name}" if name in before + after else name)
        for name, alias in (partitions[0].kept if partitions else {}).items()
    ]
    return [*map(pl.col, before), *kept, *map(pl.col, after)]


def check_replaceable(out: Path) -> None:
    """Refuse to write over reviews or labels, as `--out *.csv` would. Predictions may go."""
    try:
        columns = next(open_tables(out, ReadOptions())).sample.columns
    except InputError:
        return
    if "evidence" not in columns and any(
        fit(name, "text") or fit(name, "side") for name in columns
    ):
        raise InputError(f"{out} holds texts, not predictions. Delete it, or give another --out.")


def map_ahead(
    function: Callable[[pl.DataFrame], pl.DataFrame],
    batches: Iterable[pl.DataFrame],
    n_jobs: int | None,
) -> Iterator[pl.DataFrame]:
    """Results in order. Threads work a few batches ahead while the caller reads and writes."""
    n_threads = thread_count(n_jobs)
    pending: deque[Future[pl.DataFrame]] = deque()
    pool = ThreadPoolExecutor(n_threads, thread_name_prefix="spsa")
    try:
        for batch in batches:
            pending.append(pool.submit(function, batch))
            while pending and (len(pending) > n_threads + 1 or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class Tally:
    """Counts of the scored rows, for the closing message."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.firsts: dict[str, str] = {}  # The first row with a "remark", and the first "skipped".

    def add(self, scored: pl.DataFrame) -> pl.DataFrame:
        self.counts.update(rows=scored.height, no_evidence=int((~scored["evidence"]).sum()))
        for fault in ("remark", "skipped"):
            rows = scored["file", "row", fault].filter(~pl.col(fault).is_in([EMPTY_ROW, NO_TEXT]))
            if rows.height:
                self.counts[fault] += rows.height
                self.firsts.setdefault(fault, "{}, row {}: {}".format(*rows.row(0)))
        return scored

    def absorb(self, later: "Tally") -> None:
        self.counts += later.counts
        self.firsts = later.firsts | self.firsts

    def describe(self) -> str:
        message = f"Scored {counted(self.counts['rows'], 'row')}"
        if n_rows := self.counts["no_evidence"]:
            message += f"; {n_rows:,} gave no evidence"
        if n_rows := self.counts["remark"]:
            message += f".\n{counted(n_rows, 'row')} mended, first {self.firsts['remark']}"
        if n_rows := self.counts["skipped"]:
            return (
                f"{message}.\nWarning: {counted(n_rows, 'row')} could not be read and got no"
                f" evidence. The first is {self.firsts['skipped']}"
            )
        return f"{message}."
