import polars as pl
import pytest
from typer.testing import CliRunner

from spsa.cli import app
from spsa.core.errors import InputError
from spsa.results.search import search
from spsa.workflows.analyze import analyze

TOPICS = {"Smell": ["odor"], "Eating": "food", "Breakfast": ["breakfast"], "Skiing": ["gondola"]}
MAY = ["The odor was awful.", "The scent is horrible.", "The pizza was great.", "Lovely pool."]
MAY += ["The breakfast was great."] * 12 + ["The brekfast was cold."]


@pytest.fixture
def run(demo):
    def analysis(texts, topics=TOPICS, out=None):
        frame = pl.DataFrame({"review": texts})
        return analyze(frame, out, topics=topics, model=demo.model_path, keep_duplicates=True)

    return analysis


def added(analysis):
    return {one["topic"]: one["added_words"] for one in analysis.summary["own_topics"]}


def test_topics_are_widened_from_the_reviews_and_count_as_their_search(run):
    analysis = run(MAY)
    assert added(analysis) == {
        "Smell": ["scent"],
        "Eating": ["pizza"],
        "Breakfast": ["brekfast"],
        "Skiing": [],
    }
    assert [one["mentions"] for one in analysis.summary["own_topics"]] == [2, 1, 13, 0]
    for topic in analysis.summary["complaints"]:
        assert search(analysis, topic["query"]).reviews == topic["mentions"]
        assert topic["added_words"] == added(analysis)[topic["topic"]]
    assert set(analysis.mentions["topic"].drop_nulls()) == {"Smell", "Eating", "Breakfast"}


@pytest.mark.parametrize("texts", [MAY, ["Nice view."], ["Zzz qqq xxx."]])
def test_every_month_has_the_same_rows(run, tmp_path, texts):
    summary = run(texts, out=tmp_path).summary
    assert [one["topic"] for one in summary["own_topics"]] == list(TOPICS)
    for key in ("complaints", "praise"):
        assert sorted(one["topic"] for one in summary[key]) == sorted(TOPICS)


def test_a_word_is_never_taken_from_the_topic_it_was_given_to(run):
    topics = {"Eating": ["food"], "Italian": ["pizza"], "A": ["odor"], "B": ["smell"]}
    assert not any(added(run(MAY, topics)).values())


def test_a_quoted_word_is_not_widened(run):
    assert added(run(MAY, {"Nose": ['"odor"']})) == {"Nose": []}


def test_a_word_does_not_count_others_that_only_share_its_stem(run):
    texts = ["The parking was awful."] * 3 + ["We walked in Central Park."] * 5
    assert run(texts, {"Cars": ["parking"]}).summary["own_topics"][0]["mentions"] == 3


@pytest.mark.parametrize(
    ("topics", "message"),
    [({"A": ["!!"]}, "no words to search"), ({"A": ["word", "x" * 500]}, "500 characters")],
)
def test_a_topic_that_no_search_could_count_is_refused(run, topics, message):
    with pytest.raises(InputError, match=message):
        run(MAY, topics)


def test_the_command_prints_the_added_words(tmp_path):
    (tmp_path / "topics.txt").write_text("Smell: odor\n")
    pl.DataFrame({"review": MAY}).write_csv(tmp_path / "may.csv")
    arguments = ["analyze", tmp_path / "may.csv", "--out", tmp_path / "out"]
    result = CliRunner().invoke(app, [*map(str, arguments), "--topics", f"{tmp_path}/topics.txt"])
    assert "Smell: in 2 reviews; 2 complain, 0 praise (added: scent)" in result.output
