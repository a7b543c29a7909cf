import pytest

from spsa.tables.options import ReadOptions
from spsa.tables.reviews import read_reviews


@pytest.fixture
def save(tmp_path):
    def save(content, name="reviews.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, name="reviews.csv", **choices):
        return read_reviews(save(content, name), ReadOptions(**choices))

    return read
