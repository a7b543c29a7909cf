import numpy as np
import pytest

from spsa.text import array_cache


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Asks the cache for an array that says which build made it."""
    builds = []

    def build():
        builds.append(None)
        return [np.array([len(builds)]), np.empty(0, np.uint32)]

    monkeypatch.setattr(array_cache, "_cache_folder", lambda: tmp_path)
    return lambda inputs: array_cache.cached_arrays("test", inputs, build)[0][0]


def test_arrays_are_built_again_when_their_inputs_or_sources_change(fetch, monkeypatch):
    assert [fetch("a"), fetch("a"), fetch("b")] == [1, 1, 2]
    monkeypatch.setattr(array_cache, "_sources", lambda: "a pack was edited")
    assert fetch("b") == 3


def test_a_truncated_file_is_replaced(fetch, tmp_path):
    fetch("a")
    path = tmp_path / "test.arrays"
    path.write_bytes(path.read_bytes()[:-4])
    assert [fetch("a"), fetch("a")] == [2, 2]


@pytest.mark.parametrize("folder", [None, "gone"])
def test_no_writable_folder_is_needed(fetch, tmp_path, monkeypatch, folder):
    (tmp_path / "gone").write_text("A file, so that nothing can be written under it.")
    monkeypatch.setattr(array_cache, "_cache_folder", lambda: folder and tmp_path / folder)
    assert [fetch("a"), fetch("a")] == [1, 2]
