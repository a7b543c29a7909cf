"""Filters, kept columns, frames and the workbook."""

import json

import openpyxl
import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import spsa
from spsa.cli import app
from spsa.example import REVIEWS


@pytest.fixture(scope="module")
def export():
    rows = pl.int_range(pl.len())
    return pl.read_csv(REVIEWS).with_columns(
        traveller=pl.Series(["Family", "Business", "Couple", None] * 70),
        booking=pl.format("Bk{}zq", rows),
        label=pl.format("tag {}", rows % 2),
        guest=pl.lit("Xanthippe"),
    )


@pytest.fixture(scope="module")
def analysis(export, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysts")
    choices = {"filter_columns": "traveller", "keep": ["booking", "label"]}
    return spsa.analyze(export, folder, model=demo.model_path, **choices)


def test_a_filter_gives_the_figures_of_those_rows_alone(export, analysis, demo):
    wanted = pl.col("traveller").is_in(["Family", "Couple"]) & (pl.col("rating") == 2)
    alone = spsa.analyze(export.filter(wanted), model=demo.model_path, rating_scale=(1, 5))
    filters = {"Traveller": ["family", "Couple"], "rating": 2}
    assert analysis.overview(filters=filters)["overall"] == alone.summary["overall"]
    found, expected = spsa.search(analysis, "room", filters=filters), spsa.search(alone, "room")
    assert (found.shares, found.rate, found.groups) == (
        expected.shares,
        expected.rate,
        expected.groups,
    )


def test_the_command_takes_the_same_filters(analysis):
    def run(*arguments):
        return CliRunner().invoke(app, ["search", str(analysis.folder), *arguments])

    flags = ["--filter", "traveller=Family", "--filter", "traveller=Couple", "--since", "2025"]
    choices = {"filters": {"traveller": ["Family", "Couple"]}, "since": "2025"}
    assert json.loads(run(*flags, "--json").stdout) == analysis.overview(**choices)
    found = json.loads(run("room", *flags, "--json").stdout)
    assert found["reviews"] == spsa.search(analysis, "room", **choices).reviews
    for flag, message in [
        ("traveller", "as in rating=1"),
        ("guest=Xanthippe", "--filter-column"),
        ("traveller=Famly", "nearest: 'Family'"),
    ]:
        assert message in run("room", "--filter", flag).stderr


def test_a_search_says_how_often_it_comes_up(analysis):
    result = spsa.search(analysis, "renovation", split="2025-04")
    assert result.rate.share == result.reviews / 280
    for name, rate in result.group_rates.items():
        assert rate == spsa.search(analysis, "renovation", group=name).rate
    assert result.comparison.rate_after == spsa.search(analysis, "renovation", since="2025-04").rate
    assert (
        result.trend_rates["2024 Q1"] == spsa.search(analysis, "renovation", until="2024-03").rate
    )


def test_a_topics_count_opens_exactly_those_reviews(analysis):
    for key, label in [("complaints", "negative"), ("praise", "positive")]:
        for topic in analysis.summary[key]:
            assert spsa.search(analysis, topic["query"], label=label).reviews == topic["reviews"]


def test_kept_columns_reach_the_tables_and_not_the_report(export, analysis):
    assert analysis.reviews["booking"].equals(export["booking"])
    assert analysis.reviews["input_label"].to_list() == export["label"].to_list()
    for name in ("sentences", "mentions"):
        frame = getattr(analysis, name)
        assert frame["booking"].to_list() == export["booking"].gather(frame["row"] - 1).to_list()
        assert pl.read_csv(analysis.folder / f"{name}.csv").columns == frame.columns
    assert "Bk1zq" not in analysis.report_path.read_text("utf-8")
    for path in analysis.folder.rglob("*.*"):
        assert path.is_dir() or b"Xanthippe" not in path.read_bytes()


def test_a_column_of_ids_is_no_filter(demo):
    frame = pl.DataFrame({"review": "Fine.", "booking": range(1001)})
    with pytest.raises(spsa.InputError, match=r"1,001 different values.*--keep"):
        spsa.analyze(frame, model=demo.model_path, filter_columns=["booking"])


def test_pandas_frames_join_back_on_the_sources_index(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = pd.read_csv(REVIEWS).iloc[[5, 3, 5, 9, 7]].set_axis(list("vwxyz"))
    source.loc["y", ["title", "review"]] = None
    analysis = spsa.analyze(source, model=demo.model_path)
    assert analysis.reviews.index.to_list() == list("vwxz")
    assert analysis.reviews["duplicate_of"].notna().to_list() == [False, False, True, False]
    for frame in (analysis.sentences, analysis.mentions):
        joined = frame[["text"]].join(source)
        assert all(
            text in f"{title} {review}"
            for text, title, review in joined[["text", "title", "review"]].values
        )
    assert isinstance(analysis.problems, pd.DataFrame)
    assert isinstance(analysis.groups, pd.DataFrame)
    assert not list(tmp_path.iterdir())
    with pytest.raises(spsa.InputError, match="no folder"):
        spsa.label(analysis, print)


def test_a_notebook_shows_the_summary_as_text(analysis_of):
    analysis = analysis_of(["The <img src=x> shower was broken and filthy."] * 3)
    assert "3 reviews" in analysis._repr_html_()
    assert "<img" not in analysis._repr_html_()


def test_the_workbook_holds_the_summarys_figures_and_text_as_text(export, demo, tmp_path):
    names = ["=1+1", "{=1+1}", "https://example.com", "007"]
    hotels = dict(zip(sorted(export["hotel"].unique()), names, strict=True))
    frame = export.with_columns(pl.col("hotel").replace(hotels))
    summary = spsa.analyze(frame, tmp_path, model=demo.model_path).summary
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert {"overview", "problems", "changes", "groups"} <= set(book.sheetnames)
    header, everything, *others = book["overview"].values
    everything = dict(zip(header, everything, strict=True))
    assert everything["reviews"] == 280
    assert everything["negative"] == pytest.approx(
        summary["overall"]["shares"]["negative"]["share"]
    )
    assert {row[1] for row in others if row[0] == "group"} == set(names)
    problems = [(row[0], row[2]) for row in book["problems"].values][1:]
    assert problems == [(one["name"], one["reviews"]) for one in summary["problems"]]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_word_list_teaches_the_analysis(export):
    frame = pl.concat([export.select("review"), pl.DataFrame({"review": ["So zorky."]})])
    for score, label in [(-1, "negative"), (1, "positive")]:
        assert spsa.analyze(frame, word_lists={"zorky": score}).reviews["label"][-1] == label
