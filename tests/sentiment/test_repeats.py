"""Much repeated texts are thinned for the sampler, and so cost it no extra sweeps."""

import numpy as np
import polars as pl
import pytest

from spsa import Reviews, SPSAClassifier, example
from spsa.core.shards import LocalShards
from spsa.sentiment.rated_text import RatedText
from spsa.sentiment.repeats import sampled_documents
from spsa.sentiment.terms import TermText

REVIEWS = pl.read_csv(example.REVIEWS).drop_nulls(["review", "rating"])


def shard(texts, positions):
    terms = np.array([term for text in texts for term in text], np.int32)
    text = TermText(terms, np.cumsum([0, *map(len, texts)]), np.arange(len(texts) + 1))
    return RatedText(None, np.array(positions, float), None, None, None), text


@pytest.mark.parametrize("cut", [0, 1, 700, 1002])
def test_each_rating_keeps_its_share_of_the_first_copies_wherever_shards_are_cut(cut):
    texts = [[2, 4]] * 1000 + [[6] * 150] * 3 + [[4, 2], []]
    positions = [1] * 900 + [0] * 100 + [1, 1, 0.5, 1, 1]
    parts = slice(cut), slice(cut, None)
    shards = LocalShards([shard(texts[part], positions[part]) for part in parts])
    kept = np.flatnonzero(np.concatenate(sampled_documents(shards)))
    assert kept.tolist() == [*range(45), *range(900, 905), 1000, 1002, 1003, 1004]


def test_a_repeated_export_converges_as_soon_as_the_plain_one():
    texts, stars = REVIEWS["review"].to_list(), REVIEWS["rating"].to_list()
    once, often = (
        SPSAClassifier(random_state=0).fit(reviews=Reviews(texts * n, stars * n)) for n in (1, 100)
    )
    assert often.diagnostics_.converged
    assert often.diagnostics_.burn_in + often.diagnostics_.n_sweeps < 150
    assert len(often.theta_) == 100 * len(texts)
    assert (once.predict(texts) == often.predict(texts)).mean() > 0.9
