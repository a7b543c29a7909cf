"""The liked and disliked parts of reviews: where they stand in each text."""

from typing import Any, NamedTuple

import numpy as np

from spsa.core.arguments import as_texts
from spsa.core.errors import InputError
from spsa.text.corpus import Corpus

DISLIKED, LIKED = -1, 1
_BETWEEN_PARTS = "\n\n"  # A blank line always ends a sentence.


class SidedParts(NamedTuple):
    """Stretches of reviews that their authors gave as liked or disliked, in reading order."""

    reviews: np.ndarray  # (n,) the review that holds each part
    spans: np.ndarray  # (n, 2) its characters in that review
    sides: np.ndarray  # (n,) LIKED or DISLIKED

    def sentence_sides(self, corpus: Corpus) -> np.ndarray:
        """(S,) the side of the part in which each sentence starts, or 0."""
        places = (corpus.sentence_documents << 32) + corpus.sentence_spans[:, 0]
        edges = (self.reviews.astype(np.int64)[:, None] << 32) + self.spans
        between_edges = np.zeros(edges.size + 1, np.int8)
        between_edges[1::2] = self.sides
        return between_edges[np.searchsorted(edges.ravel(), places, side="right")]


NO_PARTS = SidedParts(np.empty(0, np.int64), np.empty((0, 2), np.int64), np.empty(0, np.int8))


def join_parts(texts: Any, liked: Any, disliked: Any) -> tuple[list[str], SidedParts]:
    """Each review as one text, from up to three columns of which any may be None."""
    given = {"texts": (0, texts), "liked": (LIKED, liked), "disliked": (DISLIKED, disliked)}
    columns = {
        name: as_texts(column, name) for name, (_, column) in given.items() if column is not None
    }
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{name} has {len(column):,}" for name, column in columns.items())
        raise InputError(f"Each column needs one value per review, but {counts}.")
    sides = [given[name][0] for name in columns]
    joined, parts = [], []
    for review, cells in enumerate(zip(*columns.values(), strict=True)):
        text = ""
        for side, cell in zip(sides, cells, strict=True):
            text += (_BETWEEN_PARTS if text and cell else "") + cell
            if side and cell:
                parts.append((review, len(text) - len(cell), len(text), side))
        joined.append(text)
    table = np.array(parts, np.int64).reshape(-1, 4)
    return joined, SidedParts(table[:, 0], table[:, 1:3], table[:, 3].astype(np.int8))


def sided_parts(parts: Any) -> SidedParts:
    """The liked and disliked rows of a `ReviewTable`'s frame of parts."""
    sided = parts.filter(parts["side"] != 0)
    return SidedParts(*(sided[key].to_numpy() for key in ("review", ["start", "end"], "side")))
