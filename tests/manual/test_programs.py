"""Every program in the manual of release 0.1.0 still runs, and gives what the manual says."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import spsa
from spsa.cluster.connection import connect
from tests.manual.programs import (
    N_ANSWERS,
    PROGRAMS,
    commands,
    run_command,
    run_python,
    run_shell,
    value_of,
)
from tests.orientation import invented

ROOT = Path(__file__).parents[2]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
CLASSES = ["negative", "neutral", "positive"]
_tested = []


def runs(name):
    """Give a test the pinned program of this name, as `program`."""
    _tested.append(name)
    return pytest.mark.parametrize("program", [PROGRAMS[name]], ids=[name])


def test_every_program_has_a_test():
    assert sorted(_tested) == sorted(PROGRAMS)


def summary_in(folder):
    return json.loads(Path(folder, "summary.json").read_bytes())


@pytest.fixture
def thin_walls(given):
    """The variables, with more guests who mind what the manual's sentence complains of."""
    complaints = [f"We heard room {number} through the thin walls. Awful." for number in range(12)]
    return given | {"texts": given["texts"] + complaints, "stars": given["stars"] + [1] * 12}


@runs("readme 1")
def test_the_first_steps(program):
    # The scripts install packages and run these very tests, so only spsa's part runs here.
    (run, *arguments), (test,) = commands(program)
    assert os.access(ROOT / run, os.X_OK) and os.access(ROOT / test, os.X_OK)
    shutil.rmtree("spsa-demo")
    run_command(["spsa", *arguments])
    assert Path("spsa-demo/report.html").stat().st_size


@runs("readme 2")
def test_the_tour_of_commands(program):
    _, search, _, evaluation, _, lexicon = run_shell(program)
    assert pl.read_csv("results/reviews.csv").height == 280
    assert "renovation" in search.stdout and "VADER" in evaluation.stdout
    pairs = [line.split()[::3] for line in lexicon.stdout.splitlines()]
    positive, negative = zip(*pairs, strict=True)
    assert "clean" in positive and "noise" in negative
    assert isinstance(spsa.load("hotel.spsa"), spsa.SPSAClassifier)


@runs("readme 3")
def test_the_first_model(program, thin_walls, capsys):
    after = run_python(program, **thin_walls)
    assert list(value_of(program, "model.predict", after)) == ["negative", "positive"]
    assert "awful" in capsys.readouterr().out


@runs("analyze 1")
def test_the_analyze_command(program):
    run_shell(program)
    written = {"report.html", "sentences.csv", "reviews.csv", "model.spsa", "summary.json", ".spsa"}
    assert written <= {path.name for path in Path("march").iterdir()}


@runs("analyze 2")
@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_analyze_in_python(program, given, library):
    frame = given["frame"] if library == "polars" else given["frame"].to_pandas()
    after = run_python(program, frame=frame)
    # The manual shows "room" as an example; which topic leads depends on the reviews and the model.
    leading = [topic["topic"] for topic in spsa.Analysis("march").summary["complaints"][:3]]
    assert value_of(program, "analysis.summary", after) == leading[0]
    assert "room" in leading
    sentence, probabilities = value_of(program, "analysis.sentence_texts", after)
    assert sentence == given["frame"]["title"][0]
    assert len(probabilities) == 3 and sum(probabilities) == pytest.approx(1, abs=1e-3)
    assert value_of(program, "spsa.Analysis", after).summary == after["analysis"].summary


@runs("classifier 1")
def test_the_classifier(program, thin_walls):
    after = run_python(program, **thin_walls)
    assert list(value_of(program, "model.predict", after)) == ["negative", "neutral"]


@runs("sampler 1")
def test_the_diagnostics(program, given):
    reviews = spsa.Reviews(given["texts"], given["stars"])
    after = run_python(program, model=spsa.SPSAClassifier(random_state=0).fit(reviews=reviews))
    r_hat, sizes, (burn_in, n_sweeps), verdicts = (
        eval(line, after) for line in program.strip().splitlines()
    )
    assert {"log_likelihood", "negative_share"} <= set(r_hat) == set(sizes)
    assert max(r_hat.values()) < 1.05 and min(burn_in, n_sweeps) > 0
    assert verdicts == (True, True)


@runs("evaluate 1")
def test_the_evaluate_command(program, given):
    run_shell("spsa analyze reviews.csv --out results")
    spsa.add_labels("results", (given["sentences"][:60], given["labels"][:60]))
    *printed, as_json = run_shell(program)
    assert all("VADER" in result.stdout for result in printed)
    assert json.loads(as_json.stdout)["n_labels"] == 60


@runs("evaluate 2")
def test_evaluate_in_python(program, given, capsys):
    after = run_python(program, **given)
    score = value_of(program, "found.methods", after)
    assert 0.4 < score.low < score.value < score.high <= 1
    assert json.loads(json.dumps(value_of(program, "found.to_dict", after)))["n_labels"] == 150
    assert "VADER" in capsys.readouterr().out


@runs("input-files 1")
def test_what_the_reader_prints(program):
    lines = ["Guest reviews", "", "Review title,Liked,Disliked,Review score"]
    for row in range(4, 1208):
        score = 1 + row % 10
        words = (
            "Lovely stay,The bed was superb,The lift was slow"
            if score > 5
            else "Awful stay,The street was central,The bed was filthy"
        )
        lines.append(f",,,{score}" if row in (17, 240, 981) else f"{words} on day {row},{score}")
    Path("export.csv").write_text("\n".join(lines))
    [result] = run_shell(program)
    for stated in program.strip().splitlines()[1:]:
        assert stated in result.stderr


@runs("label 1")
def test_the_labelling_loop(program):
    run_shell(program)
    assert summary_in("results")["evaluation"]["n_labels"] == N_ANSWERS


@runs("label 2")
def test_labelling_in_a_spreadsheet(program):
    run_shell("spsa analyze reviews.csv --out results")
    write, keep = commands(program)
    run_command(write)
    sheet = pl.read_csv("sheet.csv")
    assert sheet.height == 150
    assert sheet.columns == ["text", "label", "surroundings", "review_id", "picked"]
    sheet.with_columns(label=pl.lit("neu")).write_csv("sheet.csv")
    run_command(keep)
    answers = json.loads(Path("results/answers.json").read_bytes())["answers"]
    assert [answer["label"] for answer in answers] == ["neutral"] * 150


@runs("label 3")
def test_labelling_in_python(program, monkeypatch):
    run_shell("spsa analyze reviews.csv --out results")
    write_sheet = spsa.write_sheet

    def write_and_fill(folder, path, **options):
        write_sheet(folder, path, **options)
        pl.read_csv(path).with_columns(label=pl.lit("pos")).write_csv(path)

    monkeypatch.setattr(spsa, "write_sheet", write_and_fill)
    after = run_python(program, input=lambda prompt: "negative")
    assert len(after["answers"]) == 50
    answers = json.loads(Path("results/answers.json").read_bytes())["answers"]
    assert [answer["label"] for answer in answers] == ["negative"] * 50 + ["positive"] * 150


@runs("orientation 1")
def test_the_lexicon_command(program):
    german = {
        "positive": "ausgezeichnet super sauber freundlich ruhig".split(),
        "negative": "schlecht schmutzig laut kaputt unfreundlich".split(),
        "frames": ["Das {noun} war {adjective}.", "Wir fanden das {noun} {adjective}."],
    }
    texts, _ = invented.reviews(language=german)
    pl.DataFrame({"Bewertungstext": texts}).write_excel("bewertungen.xlsx")
    _, in_german, _ = run_shell(program)
    lexicon = pl.read_csv("lexicon.csv")
    assert lexicon.columns == ["word", "score", "count"]
    assert lexicon["score"].is_sorted(descending=True)
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")
    assert "sauber" in [line.split()[0] for line in in_german.stdout.splitlines()]
    assert spsa.load("hotel.spsa").predict(["Excellent."])[0] == "positive"


@runs("orientation 2")
def test_the_orientation_scorer(program):
    english = invented.ENGLISH | {"positive": [*invented.ENGLISH["positive"], "clean"]}
    after = run_python(program, texts=invented.reviews(language=english)[0])
    spotless, dingy = value_of(program, "scorer.score_words", after)
    assert spotless > 0 and np.isnan(dingy)
    assert list(value_of(program, "scorer.predict", after)) == ["negative"]
    classifier = value_of(program, "SPSAClassifier", after).fit(["Fine.", "Bad."], [1, -1])
    assert list(classifier.predict(["Shabby.", "Charming."])) == [-1, 1]


@runs("orientation 3")
def test_the_orientation_paper(program):
    texts, _ = invented.reviews()
    sides = invented.ENGLISH
    ratings = dict.fromkeys(sides["positive"], 1) | dict.fromkeys(sides["negative"], -1)
    variables = {"texts": texts, "sentences": " ".join(texts).split(". "), "ratings": ratings}
    scorer = run_python(program, OrientationScorer=spsa.OrientationScorer, **variables)["scorer"]
    assert scorer.point_words_ and set(scorer.point_words_) <= set(ratings)
    assert (
        scorer.score_words(sides["positive"]).mean() > scorer.score_words(sides["negative"]).mean()
    )


@runs("search 1")
def test_the_search_command(program):
    [result] = run_shell(program)
    assert "Corvane Central" in result.stdout and "[renovation]" in result.stdout


@runs("search 2")
def test_search_in_python(program):
    after = run_python(program)
    negative_share, least_change = value_of(program, "result.shares", after)
    assert 0 < negative_share < 1 and least_change > 0  # The example's building work has ended.
    options = "--group 'Corvane Central' --split 2025-04 --json"
    [printed] = run_shell(f"spsa search spsa-demo renovation {options}")
    as_dict = value_of(program, "result.to_dict", after)
    assert json.loads(printed.stdout) == json.loads(json.dumps(as_dict))


@runs("train-predict 1")
def test_train_and_predict(program, given):
    Path("exports").mkdir()
    rows = pl.DataFrame({"id": [f"r{n}" for n in range(280)], "text": given["texts"]})
    rows[:100].write_csv("exports/1.csv")
    rows[100:].write_csv("exports/2.csv")
    _, piped, _ = run_shell(program)
    assert pl.read_csv(piped.stdout_bytes)["label"].to_list() == ["negative"]
    scores = pl.read_parquet("scores.parquet")
    assert scores.columns == ["file", "row", "id", "text", "label", *CLASSES, "evidence"]
    assert scores["id"].equals(rows["id"])


@pytest.fixture(scope="module")
def scheduler():
    with connect("local", 1) as client:
        yield client.scheduler.address


@pytest.fixture
def on_this_machine(scheduler, folder, given):
    """Put a loopback cluster and a temporary folder in place of the manual's own."""
    for name in ("reviews", "new"):
        (folder / name).mkdir()
        rows = pl.DataFrame({"text": given["texts"], "stars": given["stars"]})
        rows.write_parquet(folder / name / "1.parquet")

    def move(program):
        program = program.replace("tcp://10.0.0.1:8786", scheduler)
        assert "10.0.0.1" not in program
        return program.replace("/shared/", f"{folder.as_posix()}/")

    return move


@runs("cluster 1")
def test_the_commands_on_dask(program, on_this_machine):
    setting_up, using = program.strip().split("\n\n")  # The fixture's cluster stands for the first.
    assert '".[dask]"' in setting_up and "dask" in EXTRAS
    run_shell(on_this_machine(using))
    run_shell("spsa train reviews --out here.spsa\nspsa predict here.spsa new --out here.csv")
    assert pl.read_csv("scores.csv").equals(pl.read_csv("here.csv"))


@runs("cluster 2")
def test_python_on_dask(program, on_this_machine, given):
    after = run_python(on_this_machine(program))
    after["client"].close()
    scores = pl.read_parquet("scores/*.parquet")[CLASSES]
    np.testing.assert_allclose(scores, after["model"].predict_proba(given["texts"]), atol=1e-6)


def check_benchmark_arguments(words):
    """Benchmarks take minutes and need public data, so their arguments are only parsed."""
    assert words[1:3] == ["-m", "benchmarks"]
    command = [sys.executable, *words[1:], "--help"]
    subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)


@runs("sampler 2")
def test_the_samplers_benchmarks(program):
    for words in commands(program):
        check_benchmark_arguments(words)


@runs("benchmarks 1")
def test_the_way_to_run_a_benchmark(program):
    (setup, extra), words = commands(program.replace("NAME", "quality"))
    assert os.access(ROOT / setup, os.X_OK) and extra in EXTRAS
    check_benchmark_arguments(words)
