"""An analysis folder through kills, a full disk, rival runs and the user's own files."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import polars as pl
import pytest

from spsa.core.errors import InputError
from spsa.example import LABELS, REVIEWS
from spsa.results.analysis import Analysis
from spsa.results.output_folder import OUTPUTS
from spsa.results.search import search
from spsa.workflows.analyze import analyze

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# Publishes files that all say "new", and is killed just before its Nth rename.
KILLED_RUN = """
import os, pathlib, signal, sys
from spsa.results.output_folder import OUTPUTS, staged
left, replace = int(sys.argv[2]), pathlib.Path.replace
def fatal(self, target):
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(self, target)
pathlib.Path.replace = fatal
with staged(pathlib.Path(sys.argv[1]), print) as run:
    for name in OUTPUTS:
        (run / name).write_text("new")
"""


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo.folder, tmp_path / "out")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in OUTPUTS}


def runs(folder):
    return list((folder / ".spsa").glob("run-*"))


def assert_consistent(folder):
    analysis = Analysis(folder)
    n = len(analysis.review_texts)
    assert json.loads((folder / "summary.json").read_text())["rows_used"] == n
    assert pl.read_csv(folder / "reviews.csv").height == n
    assert pl.read_csv(folder / "sentences.csv").height == len(analysis.sentence_texts)
    assert f"{n} reviews" in (folder / "report.html").read_text()
    assert len(runs(folder)) == 1


@posix_only
@pytest.mark.parametrize("renames", range(len(OUTPUTS) + 1))
def test_a_kill_at_any_step_leaves_one_whole_set_of_results(folder, renames):
    from spsa.results.output_folder import current_run

    before = contents(folder)
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, folder, str(renames)], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert all(data in (before[name], b"new") for name, data in contents(folder).items())
    current_run(folder)
    assert contents(folder) == (dict.fromkeys(OUTPUTS, b"new") if renames else before)


@posix_only
@pytest.mark.parametrize("renames", [0, 3])
def test_the_next_run_clears_up_after_a_kill(demo, folder, renames):
    subprocess.run([sys.executable, "-c", KILLED_RUN, folder, str(renames)], check=False)
    analyze(pl.read_csv(REVIEWS).head(50), folder, model=demo.model_path)
    assert_consistent(folder)


@posix_only
@pytest.mark.parametrize(
    "name", ["model.spsa", "report.html", "sentences.csv", "index.tokens.words.npy"]
)
def test_a_full_disk_leaves_the_earlier_results(folder, monkeypatch, name):
    import resource

    from spsa.core import files

    before = contents(folder)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def filling(path):
        if str(path).endswith(name):
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
        return original(path)

    original = files.replacing
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("replacing") is original:
            monkeypatch.setattr(module, "replacing", filling)
    try:
        with pytest.raises(OSError):
            analyze(pl.read_csv(REVIEWS).head(99), folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == before
    assert_consistent(folder)


def test_ctrl_c_leaves_the_earlier_results(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(folder)
    monkeypatch.setattr("spsa.workflows.writing.review_batches", interrupt)
    with pytest.raises(KeyboardInterrupt):
        analyze(pl.read_csv(REVIEWS).head(99), folder)
    assert contents(folder) == before
    assert_consistent(folder)


def test_rival_runs_and_a_search_corrupt_nothing(folder, tmp_path):
    commands = []
    for size in (120, 200):
        pl.read_csv(REVIEWS).head(size).write_csv(source := tmp_path / f"{size}.csv")
        commands.append([sys.executable, "-m", "spsa", "analyze", source, "--out", folder])
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(subprocess.run, one, capture_output=True) for one in commands]
        while not all(run.done() for run in running):
            assert search(folder, "breakfast").reviews_searched in (120, 200, 280)
            wait(running, timeout=0.05)
    assert [run.result().returncode for run in running] == [0, 0]
    assert_consistent(folder)


def test_an_open_analysis_outlives_the_next_run(folder):
    earlier = Analysis(folder)
    analyze(pl.read_csv(REVIEWS).head(50), folder)
    assert search(earlier, "breakfast").reviews_searched == 280
    assert search(folder, "breakfast").reviews_searched == 50


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_file_of_the_users_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        analyze(REVIEWS, tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_an_edited_output_counts_as_the_users(folder):
    with (folder / "sentences.csv").open("a") as file:
        file.write("my notes")
    before = contents(folder)
    with pytest.raises(InputError, match=r"sentences\.csv"):
        analyze(REVIEWS, folder)
    assert contents(folder) == before


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    with pytest.raises(InputError, match=r"report\.html"):
        analyze(REVIEWS, tmp_path, tell=lambda _: (tmp_path / "report.html").write_text("mine"))
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", ".spsa"}
    assert (tmp_path / "report.html").read_text() == "mine"


def test_earlier_results_are_not_read_as_reviews(folder):
    with pytest.raises(InputError, match="cannot be its input"):
        analyze([REVIEWS, folder / "reviews.csv"], folder)


def test_other_files_stay_and_deleted_outputs_come_back(folder):
    (folder / "notes.txt").write_text("mine")
    (folder / "report.html").unlink()
    analyze(REVIEWS, folder)
    assert (folder / "notes.txt").read_text() == "mine"
    assert_consistent(folder)


def test_the_folders_own_model_can_be_reused(folder):
    model = (folder / "model.spsa").read_bytes()
    analysis = analyze(pl.read_csv(REVIEWS).head(50), folder, model=folder / "model.spsa")
    assert analysis.summary["model_reused"]
    assert (folder / "model.spsa").read_bytes() == model
    assert_consistent(folder)


def test_a_model_that_the_user_put_there_is_used_and_stays_theirs(demo, tmp_path):
    model = shutil.copy(demo.model_path, tmp_path)
    analyze(REVIEWS, tmp_path, model=model)
    for options in [{}, {"model": model, "labels": pl.read_csv(LABELS).head(20)}]:
        with pytest.raises(InputError, match=r"model\.spsa"):
            analyze(REVIEWS, tmp_path, **options)
    assert (tmp_path / "model.spsa").read_bytes() == demo.model_path.read_bytes()


def test_a_newer_or_damaged_folder_says_so(folder):
    tokens = runs(folder)[0] / "index.tokens.words.npy"
    tokens.write_bytes(tokens.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        Analysis(folder)
    (folder / ".spsa" / "manifest.json").write_text('{"format": 3}')
    for action in (Analysis, lambda folder: analyze(REVIEWS, folder)):
        with pytest.raises(InputError, match="newer spsa"):
            action(folder)


def test_damage_to_any_file_of_the_index_is_refused(folder):
    for path in runs(folder)[0].iterdir():
        whole = path.read_bytes()
        middle = len(whole) * 3 // 4
        path.write_bytes(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
        with pytest.raises(InputError, match="damaged; run analyze again"):
            search(folder, "room")
        path.write_bytes(whole)
    assert search(folder, "room").reviews


@pytest.mark.parametrize("method", ["rename", "replace"])
def test_an_output_that_is_open_in_excel_changes_nothing(folder, monkeypatch, method):
    """A `rename` that fails was locked from the start, and a `replace` at the last moment."""
    before, original = contents(folder), getattr(Path, method)

    def locked(self, target):
        if target == folder / "reviews.csv":
            raise PermissionError(13, "Access is denied")
        return original(self, target)

    monkeypatch.setattr(Path, method, locked)
    with pytest.raises(InputError, match=r"reviews\.csv.*close the file"):
        analyze(pl.read_csv(REVIEWS).head(99), folder)
    monkeypatch.undo()
    assert contents(folder) == before
    assert_consistent(folder)
