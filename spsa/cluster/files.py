"""Files that the workers read for themselves, for `spsa train` and `spsa predict`."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from spsa.core.dask_shards import ClusterShards, place
from spsa.core.errors import InputError
from spsa.core.scales import Scale
from spsa.results.predictions import Tally, output_columns, rows_to_score, score_batch
from spsa.sentiment.dask_reviews import ClusterReviews
from spsa.sentiment.model import SentimentModel
from spsa.sentiment.parts import sided_parts
from spsa.sentiment.reviews import Reviews
from spsa.tables.duplicates import find_originals
from spsa.tables.options import ReadOptions
from spsa.tables.output import encode
from spsa.tables.partitions import Partition, common_scale, partitions
from spsa.tables.parts import part_spans

MAX_TEXT_FILE_BYTES = 2**30


def cluster_partitions(
    client: Any,
    sources: Sequence[str],
    choices: ReadOptions,
    roles: Sequence[str],
    keep: Sequence[str] = (),
) -> list[Partition]:
    if "-" in sources:
        raise InputError("Dask workers cannot read standard input; name files or a folder.")

    def on_workers(function: Callable[..., Any], found: Sequence[Partition]) -> list[Any]:
        _check_sizes(found)
        return _placed(client, found).collect(function)

    found = partitions(sources, choices, roles, keep, on_workers)
    _check_sizes(found)
    return found


def read_on_workers(
    client: Any, found: Sequence[Partition], choices: ReadOptions
) -> ClusterReviews:
    scale = common_scale(found)
    shards = _placed(client, found).map(_read, scale, choices.keep_duplicates)
    return ClusterReviews(client, shards.futures, scale)


def score_on_workers(
    client: Any,
    found: Sequence[Partition],
    model: SentimentModel,
    with_text: bool,
    format: str,
    tally: Tally,
    advance: Callable[[float], None],
) -> Iterator[pl.DataFrame | np.ndarray]:
    """Batches for `write_batches`, in order. Few tasks run ahead, so that memory stays bounded."""
    columns = output_columns(found, with_text)
    extras = dict.fromkeys(found[0].extras if found else (), pl.lit(""))
    yield score_batch(next(rows_to_score([])).with_columns(**extras), model).select(columns)
    job = place(client, (model, columns, format))
    ahead = 2 * sum(client.nthreads().values())
    pending: deque[Any] = deque()
    for place_in_input, partition in enumerate(found, 1):
        pending.append(client.submit(_score, place(client, partition), job, pure=False))
        while len(pending) > (ahead if place_in_input < len(found) else 0):
            counted, batches = pending.popleft().result()
            tally.absorb(counted)
            advance(1)
            yield from batches


def _placed(client: Any, found: Sequence[Partition]) -> ClusterShards:
    return ClusterShards(client, [place(client, partition) for partition in found])


def _check_sizes(found: Sequence[Partition]) -> None:
    for partition in found:
        path = Path(partition.file)
        if partition.source and path.stat().st_size > MAX_TEXT_FILE_BYTES:
            raise InputError(
                f"{path} is over 1 GB, the limit with --scheduler, since one worker takes a whole"
                " text file. Split it, convert it to Parquet, or leave out --scheduler."
            )


def _read(partition: Partition, scale: Scale | None, keep_duplicates: bool) -> Reviews:
    rows = partition.read().filter(pl.col("skipped").is_null())
    rows = rows if keep_duplicates else rows.filter(find_originals(rows).is_null())
    reviews = Reviews(rows["text"], rows.get_column("rating", default=None), scale=scale)
    reviews.parts = sided_parts(part_spans(rows, partition.columns.parts))
    return reviews


def _score(
    partition: Partition, job: tuple[SentimentModel, list[pl.Expr], str]
) -> tuple[Tally, list[Any]]:
    model, columns, format = job
    tally = Tally()
    frames = (tally.add(score_batch(b, model)).select(columns) for b in rows_to_score([partition]))
    if format == "parquet":
        return tally, list(frames)
    # Encoded here, and sent as arrays that need no pickling, to spare the one process that writes.
    return tally, [np.frombuffer(encode(frame, format), np.uint8) for frame in frames]
