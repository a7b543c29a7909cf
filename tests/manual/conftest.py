"""The files and variables that the manual's programs assume."""

import shutil

import polars as pl
import pytest

from spsa import example
from tests.manual.programs import run_command


@pytest.fixture(scope="session")
def given():
    reviews, labels = pl.read_csv(example.REVIEWS), pl.read_csv(example.LABELS)
    return {
        "frame": reviews.rename({"rating": "stars"}),
        "texts": reviews["review"].to_list(),
        "stars": reviews["rating"].to_list(),
        "sentences": labels["text"].to_list(),
        "labels": labels["label"].to_list(),
    }


@pytest.fixture(scope="session")
def readers_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copy(example.REVIEWS, folder / "reviews.csv")
    shutil.copy(example.LABELS, folder / "labels.csv")
    pl.read_csv(example.REVIEWS).write_excel(folder / "reviews.xlsx")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run_command(["spsa", "demo"])
    return folder


@pytest.fixture(autouse=True)
def folder(readers_files, tmp_path, monkeypatch):
    """A working folder with the example as reviews and labels, and the demo's results."""
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
