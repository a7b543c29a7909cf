import pytest

from spsa import Reviews, SPSAClassifier


@pytest.fixture(scope="session")
def model_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.spsa"
    reviews = Reviews(["A wonderful, great room.", "A filthy, awful room."] * 40, [5, 1] * 40)
    SPSAClassifier(random_state=0).fit(reviews=reviews).save(path)
    return path
