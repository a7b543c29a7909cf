import csv

import pytest

from spsa import Reviews, SPSAClassifier, example


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def rated():
    """The example's texts and stars."""
    found = [row for row in rows(example.REVIEWS) if row["rating"]]
    return [row["review"] for row in found], [float(row["rating"]) for row in found]


@pytest.fixture(scope="session")
def labelled():
    found = rows(example.LABELS)
    return [row["text"] for row in found], [row["label"] for row in found]


@pytest.fixture(scope="session")
def default(rated, labelled):
    return SPSAClassifier(random_state=0).fit(*labelled, reviews=Reviews(*rated))
