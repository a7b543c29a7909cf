import csv
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

import spsa
from spsa import InputError, example
from spsa.cli import app
from spsa.core.classes import CLASSES
from spsa.evaluation.answers import Answer, load_answers, read_answers, updated


def by_length(question):
    return CLASSES[len(question.text) % 3]


def play(folder, *replies):
    """Give these replies and stop. Returns the sentences that were shown."""
    shown, replies = [], iter(replies)

    def ask(question):
        shown.append(question.text)
        return next(replies, None)

    spsa.label(folder, ask)
    return shown


def sheet_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_answer_is_on_disk_before_the_next_question(folder, reviews):
    saved = []

    def ask(question):
        saved.append(len(load_answers(folder)))
        shown = (question.before + question.text + question.after).strip("…")
        assert any(shown in review.replace("\n", " / ") for review in reviews.texts)
        return by_length(question)

    answers = spsa.label(folder, ask, count=30)
    assert saved == list(range(30))
    assert len({answer.text for answer in answers}) == 30
    assert all(answer.random for answer in answers)


def test_stopping_and_resuming_asks_what_one_sitting_would(folder):
    whole = spsa.label(folder, by_length, count=12)
    (folder / "answers.json").unlink()
    spsa.label(folder, by_length, count=5)
    assert spsa.label(folder, by_length, count=7) == whole


def test_skips_are_remembered_but_are_not_labels(folder):
    shown = play(folder, "skip", "positive")
    assert read_answers(folder).texts == [shown[1]]
    assert shown[0] not in play(folder, *["neutral"] * 5)


def test_undo_goes_back_step_by_step_and_across_sittings(folder):
    shown = play(folder, "undo", "positive", "negative", "undo", "neutral")
    assert shown[0] == shown[1]
    assert shown[2] == shown[4]
    assert [answer.label for answer in load_answers(folder)] == ["positive", "neutral"]
    assert play(folder, "undo", "undo")[1:] == [shown[2], shown[0]]
    assert read_answers(folder) is None


def test_two_sittings_at_once_lose_nothing(folder):
    asked = set()

    def ask(question):
        asked.add(question.text)
        return "neutral"

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda seed: spsa.label(folder, ask, count=20, seed=seed), (0, 1)))
    assert {answer.text for answer in load_answers(folder)} == asked


def test_labels_outlive_a_new_analysis_and_are_scored_in_it(folder):
    answers = spsa.label(folder, by_length, count=66)
    summary = spsa.analyze(pl.read_csv(example.REVIEWS).reverse().head(200), folder).summary
    assert load_answers(folder) == answers
    assert (summary["labels"], summary["evaluation"]["n_scored"]) == (66, 66)
    assert not {answer.text for answer in answers} & set(play(folder, *["skip"] * 20))


def test_a_bad_reply_is_refused(folder):
    with pytest.raises(InputError, match="not 'great'"):
        play(folder, "great")
    assert not load_answers(folder)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2}', "newer spsa"),
        ('{"format": 1, "answers": [{"te', "damaged"),
        ("[1]", "damaged"),
        (json.dumps({"format": 1, "answers": [{"text": "a", "label": 1, "random": True}]}), "1 is"),
    ],
)
def test_an_unreadable_file_of_answers_is_left_alone(folder, content, message):
    (folder / "answers.json").write_text(content)
    with pytest.raises(InputError, match=message):
        spsa.add_labels(folder, example.LABELS)
    assert (folder / "answers.json").read_text() == content


def test_a_correction_replaces_the_label_but_cannot_make_a_pick_random():
    earlier = [Answer("Nice  bed.", "negative", False), Answer("Cold.", "negative", True)]
    assert updated(earlier, [Answer("Nice bed. ", "positive", True)]) == [
        earlier[1],
        Answer("Nice bed. ", "positive", False),
    ]


def test_the_sheet_holds_the_picks_of_the_loop(folder, tmp_path):
    spsa.write_sheet(folder, tmp_path / "sheet.csv", count=3)
    assert [row["text"] for row in sheet_rows(tmp_path / "sheet.csv")] == play(
        folder, "neutral", "skip"
    )


@pytest.mark.parametrize("saved_as", ["semicolons.csv", "workbook.xlsx"])
def test_a_partly_filled_sheet_comes_back_as_a_spreadsheet_saves_it(folder, tmp_path, saved_as):
    sheet, saved = tmp_path / "sheet.csv", tmp_path / saved_as
    CliRunner().invoke(app, ["label", str(folder), "--sheet", str(sheet), "--count", "30"])
    rows = sheet_rows(sheet)
    rows[1]["picked"] = "by hand"
    for row, typed in zip(rows, ["Neg", " neutral", "POSITIVE"] * 8, strict=False):
        row["label"] = typed
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    if saved.suffix == ".csv":
        with saved.open("w", encoding="cp1252", errors="replace", newline="") as file:
            csv.writer(file, delimiter=";").writerows(cells)
    else:
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        book.save(saved)
    for _ in range(2):
        assert (
            CliRunner().invoke(app, ["label", str(folder), "--labels", str(saved)]).exit_code == 0
        )
    assert load_answers(folder) == [
        Answer(row["text"], label, row["picked"] == "random", row["review_id"])
        for row, label in zip(rows, CLASSES * 8, strict=False)
    ]


def test_every_wording_is_asked_once_and_in_no_order_of_the_file(folder, tmp_path):
    n = spsa.write_sheet(folder, tmp_path / "sheet.csv", count=10_000)
    texts = [row["text"] for row in sheet_rows(tmp_path / "sheet.csv")]
    sentences = list(spsa.Analysis(folder).sentence_texts)
    assert len({text.lower().rstrip(".!") for text in texts}) == n > 0.95 * len(sentences)
    assert 0.4 < sum(sentences.index(text) for text in texts[:200]) / 200 / len(sentences) < 0.6


def test_a_sheet_never_replaces_a_file(folder, tmp_path):
    (tmp_path / "sheet.csv").write_text("an hour's work")
    with pytest.raises(InputError, match="already exists"):
        spsa.write_sheet(folder, tmp_path / "sheet.csv")
    assert (tmp_path / "sheet.csv").read_text() == "an hour's work"


def test_a_small_collection_is_asked_once_through_and_formulas_stay_text(model, tmp_path):
    texts = ["=SUM(A1) is all the bill says", "Nice bed. NICE BED! 10/10", "@desk was rude"]
    model.save(tmp_path / "model.spsa")
    frame = pl.DataFrame({"review": texts})
    analysis = spsa.analyze(frame, tmp_path / "out", model=tmp_path / "model.spsa")
    assert spsa.write_sheet(analysis, tmp_path / "sheet.csv") == 3
    rows = sheet_rows(tmp_path / "sheet.csv")
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    pl.DataFrame(rows).with_columns(label=pl.lit("neutral")).write_csv(tmp_path / "filled.csv")
    spsa.add_labels(analysis, tmp_path / "filled.csv")
    assert play(analysis) == []
