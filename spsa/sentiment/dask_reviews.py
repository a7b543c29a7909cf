"""Reviews that are read, tokenized and kept by the workers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spsa.core.arguments import is_dask
from spsa.core.dask_shards import ClusterShards, place
from spsa.core.errors import InputError
from spsa.core.shards import Shards
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.reviews import Reviews, usual_scale
from spsa.sentiment.settings import Settings

Scale = tuple[float, float] | None


class ClusterReviews(Reviews):
    """Reviews in pieces, each a future of a `Reviews`. They serve for training only."""

    def __init__(self, client: Any, pieces: Sequence[Any], scale: Scale) -> None:
        self._pieces = ClusterShards(client, pieces)
        self.scale = scale
        self.count = self._pieces.sum(_count) if pieces else 0

    def __repr__(self) -> str:
        return f"Reviews({self.count:,} texts on a Dask cluster, scale={self.scale})"

    def shards(self, before: list[RatedText], settings: Settings) -> Shards:
        client = self._pieces.client
        # Workers bring their own threads, and the word lists are needed here alone.
        own = self._pieces.map(Reviews.rated_text, replace(settings, n_jobs=1, word_lists=False))
        return ClusterShards(client, [place(client, part) for part in before] + own.futures)


class DaskReviews(ClusterReviews):
    """What `Reviews(texts, stars)` gives for Dask columns."""

    def __init__(
        self, texts: Any, stars: Any = None, *, scale: Scale = None, **others: Any
    ) -> None:
        import dask
        from distributed import get_client

        try:
            client = get_client()
        except ValueError:
            raise InputError(
                "Dask columns need a client: start distributed.Client first."
            ) from None
        columns = {"texts": texts, "stars": stars, **others}
        pieces = {}
        for name, column in columns.items():
            if is_dask(column) and column.npartitions == texts.npartitions:
                pieces[name] = column.to_delayed()
            elif column is None or isinstance(column, int | float):
                pieces[name] = [column] * texts.npartitions
            else:
                raise InputError(f"{name} must be a Dask column partitioned like the texts.")
        if scale is None and stars is not None:
            counts = stars.dropna().astype(float).value_counts().compute()
            scale = usual_scale(counts.to_dict())
        build = dask.delayed(Reviews)
        rows = (dict(zip(pieces, row, strict=True)) for row in zip(*pieces.values(), strict=True))
        super().__init__(client, client.compute([build(scale=scale, **row) for row in rows]), scale)


def _count(reviews: Reviews) -> int:
    return reviews.count
