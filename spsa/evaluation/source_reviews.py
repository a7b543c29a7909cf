"""Which reviews labelled sentences come from, and which must share a fold."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from spsa.evaluation.same_words import without_punctuation, wordings
from spsa.text.corpus import Corpus

# A run of this many words is no accident, even inside what we take for a longer sentence.
_TELLING_WORDS = 6
# A stock phrase is in many reviews, and tying it to all of them would chain the labels together.
_MOST_TIES = 3


def find_reviews(sentences: Corpus, reviews: Corpus) -> list[np.ndarray]:
    """For each document of `sentences`, the reviews that hold its words, in ascending order.

    Case, spacing and punctuation don't count, nor where another tool split the sentences.
    """
    sentences, reviews = without_punctuation(sentences), without_punctuation(reviews)
    ids = reviews.vocabulary.index.find(sentences.vocabulary.keys)[sentences.tokens]
    runs = np.split(ids, sentences.document_token_offsets[1:-1])
    counts = reviews.token_counts()
    # Each run is looked for only where its rarest word stands.
    rarest = {
        row: int(counts[run].argmin()) for row, run in enumerate(runs) if len(run) and min(run) >= 0
    }
    is_anchor = np.zeros(len(counts), bool)
    is_anchor[[runs[row][place] for row, place in rarest.items()]] = True
    places = np.flatnonzero(is_anchor[reviews.tokens])
    places = places[np.argsort(reviews.tokens[places], kind="stable")]
    ends = np.cumsum(counts * is_anchor)
    at_boundary = np.zeros(len(reviews.tokens) + 1, bool)
    at_boundary[reviews.sentence_offsets] = True
    review_offsets = reviews.document_token_offsets

    found = [np.empty(0, np.int64)] * len(runs)
    for row, place in rarest.items():
        run = runs[row]
        anchor = run[place]
        starts = places[ends[anchor] - counts[anchor] : ends[anchor]] - place
        starts = starts[(starts >= 0) & (starts + len(run) <= len(reviews.tokens))]
        for step, word in enumerate(run):
            starts = starts[reviews.tokens[starts + step] == word]
        if len(run) < _TELLING_WORDS:
            starts = starts[at_boundary[starts] & at_boundary[starts + len(run)]]
        owners = np.searchsorted(review_offsets, starts, side="right") - 1
        found[row] = np.unique(owners[starts + len(run) <= review_offsets[owners + 1]])
    return found


def fold_groups(
    sentences: Corpus, source_reviews: Sequence[np.ndarray], review_ids: Sequence[str] | None
) -> np.ndarray:
    """A number per sentence, shared by all that a review, a review id or their wording ties."""
    ties: list[tuple[int, Hashable]] = [
        (row, ("wording", wording)) for row, wording in enumerate(wordings(sentences).tolist())
    ]
    ties += [(row, ("id", name)) for row, name in enumerate(review_ids or ()) if name]
    for row, found in enumerate(source_reviews):
        ties += [(row, ("review", review)) for review in found[:_MOST_TIES].tolist()]
    first_row: dict[Hashable, int] = {}
    pairs = np.array([(row, first_row.setdefault(tie, row)) for row, tie in ties])
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(source_reviews),) * 2)
    return connected_components(graph, directed=False)[1]


def star_answers(source_reviews: Sequence[np.ndarray], rating_classes: np.ndarray) -> np.ndarray:
    """The class of each sentence's rating (the commonest, given several reviews), or -1."""
    answers = np.full(len(source_reviews), -1)
    for row, found in enumerate(source_reviews):
        rated = rating_classes[found]
        if (rated >= 0).any():
            answers[row] = np.bincount(rated[rated >= 0]).argmax()
    return answers
