import shutil

import pytest

import spsa
from spsa import example
from spsa.sentiment.settings import Settings
from spsa.sentiment.training import train
from spsa.tables.labels import read_labels
from spsa.tables.reviews import read_reviews


@pytest.fixture(scope="session")
def reviews():
    table = read_reviews(example.REVIEWS)
    return spsa.Reviews(table.texts, table.ratings)


@pytest.fixture(scope="session")
def model(reviews):
    return train(Settings(random_state=0), reviews=reviews)


@pytest.fixture(scope="session")
def labels():
    return read_labels(example.LABELS)


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    return spsa.analyze(example.REVIEWS, tmp_path_factory.mktemp("checking") / "analysis").folder


@pytest.fixture
def folder(analysed, tmp_path):
    """An analysis of the demo's reviews, with no answers yet."""
    return shutil.copytree(analysed, tmp_path / "analysis")
