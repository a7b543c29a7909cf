"""Finding the files, the remedies where they are missing, and a default that needs none of it."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import spsa
from spsa.encoder import source


def python(code, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | variables
    )
    return done.stdout + done.stderr


def test_nothing_of_the_encoder_is_imported_without_the_switch(tmp_path):
    printed = python(f"""
import sys, spsa, spsa.cli, spsa.example, spsa.workflows.predict, spsa.workflows.evaluate
from pathlib import Path
found = spsa.analyze(Path(spsa.example.__file__).with_name("reviews.csv"), {str(tmp_path / "a")!r})
spsa.load(found.model_path).explain("Fine.")
heavy = ("spsa.encoder", "onnx", "tokenizers", "huggingface_hub", "torch")
print("imported", [name for name in sys.modules if name.startswith(heavy)])
""")
    assert "imported []" in printed


def test_a_saved_model_without_the_extra_gets_a_remedy(tiny, reviews, tmp_path, monkeypatch):
    spsa.SPSAClassifier(encoder=tiny).fit(reviews=reviews).save(tmp_path / "m.spsa")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(spsa.InputError, match=r"^[^\n]*`encoder` extra[^\n]*pip install[^\n]*$"):
        spsa.load(tmp_path / "m.spsa")


def test_offline_a_saved_model_gets_a_remedy_that_works(model, tmp_path):
    model.save(path := tmp_path / "m.spsa")
    (texts := tmp_path / "t.csv").write_text("text\nWe were moved three times.\n")
    code = f"""
import sys, spsa.cli
sys.argv = ["spsa", "predict", {str(path)!r}, {str(texts)!r}]
spsa.cli.main()"""
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    (line,) = python(code, **offline, SPSA_ENCODER_FOLDER="").strip().splitlines()
    assert source.DEFAULT.name in line
    assert source.FOLDER_VARIABLE in line
    folder = str(source.locate(source.DEFAULT))
    assert "Scored 1 row." in python(code, **offline, SPSA_ENCODER_FOLDER=folder)


def test_a_download_says_its_size_and_is_pinned(monkeypatch, capsys, tiny):
    import huggingface_hub as hub

    asked = []
    monkeypatch.delenv(source.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda _: type("File", (), {"size": 471e6}))
    monkeypatch.setattr(
        hub, "hf_hub_download", lambda _, name, revision: asked.append(revision) or tiny / name
    )
    assert source.locate(source.DEFAULT) == tiny
    assert asked == [source.DEFAULT.revision] * 3
    assert "471 MB" in capsys.readouterr().err


def test_a_copy_of_the_default_in_a_folder_gets_the_adapter(model, reviews):
    copy = spsa.SPSAClassifier(encoder=source.locate(source.DEFAULT), random_state=0)
    texts = ["We were moved three times."]
    found = copy.fit(reviews=reviews).predict_proba(texts)
    np.testing.assert_array_equal(found, model.predict_proba(texts))


def test_a_folder_that_moved_or_changed_is_noticed(tiny, reviews, tmp_path, monkeypatch):
    from safetensors.numpy import load_file, save_file

    monkeypatch.delenv(source.FOLDER_VARIABLE, raising=False)
    folder = shutil.copytree(tiny, tmp_path / "first")
    spsa.SPSAClassifier(encoder=folder).fit(reviews=reviews).save(tmp_path / "m.spsa")
    moved = folder.rename(tmp_path / "second")
    with pytest.raises(spsa.InputError, match=source.FOLDER_VARIABLE):
        spsa.load(tmp_path / "m.spsa")
    weights = load_file(moved / source.WEIGHTS)
    save_file({name: 2 * values for name, values in weights.items()}, moved / source.WEIGHTS)
    monkeypatch.setenv(source.FOLDER_VARIABLE, str(moved))
    with pytest.raises(spsa.InputError, match="not those of the encoder"):
        spsa.load(tmp_path / "m.spsa")


def test_a_damaged_folder_is_refused(tiny, reviews, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "cut")
    (folder / source.WEIGHTS).write_bytes((tiny / source.WEIGHTS).read_bytes()[:-100])
    with pytest.raises(spsa.InputError, match="whole BERT sentence encoder"):
        spsa.SPSAClassifier(encoder=folder).fit(reviews=reviews)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoder": 3}, "True, False"),
        ({"encoder": "./no/such/folder"}, "no folder"),
        ({"encoder": True, "head": False}, "paper"),
    ],
)
def test_bad_choices(reviews, options, message):
    with pytest.raises(spsa.InputError, match=message):
        spsa.SPSAClassifier(**options).fit(reviews=reviews)
