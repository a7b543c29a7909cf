import numpy as np

from spsa import example
from spsa.tables.labels import read_labels
from spsa.tables.reviews import read_reviews


def test_the_reviews_need_no_options_to_read():
    table = read_reviews(example.REVIEWS)
    assert (len(table), table.scale, len(set(table.groups))) == (280, (1, 5), 4)
    assert not np.isnat(table.dates).any()
    assert len(set(table.texts)) == len(table)


def test_the_renovation_annoys_and_then_pleases():
    table = read_reviews(example.REVIEWS)
    ours = np.array(table.groups) == "Corvane Central"
    phase = np.searchsorted(np.array(["2024-09", "2025-04"], "datetime64[D]"), table.dates)
    before, during, after = (table.ratings[ours & (phase == n)].mean() for n in range(3))
    assert during + 0.5 < before < after - 0.5


def test_the_labelled_sentences_come_from_the_reviews():
    reviews = "\n".join(read_reviews(example.REVIEWS).texts)
    labels = read_labels(example.LABELS)
    assert len(labels) == 150
    assert all(text in reviews for text in labels.texts)
    assert np.bincount(labels.codes).min() >= 30
