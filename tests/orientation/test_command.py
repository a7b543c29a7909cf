import subprocess
import sys
from xml.etree import ElementTree

import polars as pl
import pytest
from typer.testing import CliRunner

from spsa import OrientationScorer, Reviews, SPSAClassifier
from spsa.cli import app
from spsa.orientation import drawing
from spsa.tables.word_lists import read_word_list
from tests.orientation import invented

TEXTS = [*invented.reviews()[0], "1 + 1 = 2", "2 + 2 = 4"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"review": TEXTS}).write_csv("reviews.csv")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(app, ["lexicon", "reviews.csv", *arguments])


def printed_sides(result):
    assert result.exit_code == 0, result.output
    rows = [line.split() for line in result.stdout.splitlines()[1:]]
    return {row[0] for row in rows}, {row[3] for row in rows}


def test_the_strongest_words_are_printed_and_nothing_is_written_unasked(folder):
    positive, negative = printed_sides(run("--top", "8"))
    assert positive == set(invented.ENGLISH["positive"])
    assert negative == set(invented.ENGLISH["negative"])
    assert [path.name for path in folder.iterdir()] == ["reviews.csv"]


def test_the_csv_is_the_whole_lexicon_and_a_safe_word_list():
    assert run("--out", "words.csv").exit_code == 0
    scorer = OrientationScorer().fit(TEXTS)
    assert read_word_list("words.csv") == pytest.approx(scorer.lexicon_, abs=1e-4)
    table = pl.read_csv("words.csv")
    assert table.columns == ["word", "score", "count"]
    assert table["score"].is_sorted(descending=True)
    assert table.filter(word="lovely")["count"].item() == " ".join(TEXTS).count("lovely")
    assert "=" in scorer.lexicon_
    assert not table["word"].str.contains("^[=+@-]").any()


def test_the_classifier_takes_the_lexicon_as_a_word_list():
    texts, labels = invented.reviews(language=invented.RUSSIAN)
    pl.DataFrame({"review": texts}).write_csv("reviews.csv")
    assert run("--positive", "отличный", "--negative", "плохой", "-o", "words.csv").exit_code == 0
    # The classifier's own reviews are in English, so only the list can tell it these words.
    english, sides = invented.reviews()
    reviews = Reviews(english, [5 if side == "positive" else 1 for side in sides])
    for words in ("words.csv", OrientationScorer("отличный", "плохой").fit(texts).lexicon_):
        model = SPSAClassifier(word_lists=[words], random_state=0).fit(reviews=reviews)
        probabilities = model.predict_proba(texts)
        right = (probabilities[:, 2] > probabilities[:, 0]) == [x == "positive" for x in labels]
        assert right.mean() > 0.8


def test_own_seeds_and_ratings(folder):
    positive, _ = printed_sides(
        run("--positive", "rude, dirty", "--negative", "lovely", "--top", "8")
    )
    assert positive == set(invented.ENGLISH["negative"])
    (folder / "known.csv").write_text("word,score\nrude,1\nlovely,-1\n")
    assert printed_sides(run("--word-ratings", "known.csv", "--top", "8"))[0] == positive


def test_the_papers_method_with_a_vector_file(folder):
    lines = [" ".join([word, *map(str, row)]) for word, row in invented.vectors().items()]
    (folder / "vectors.txt").write_text("\n".join(lines))
    positive, _ = printed_sides(run("--paper", "--vectors", "vectors.txt", "--top", "8"))
    assert positive == set(invented.ENGLISH["positive"])


def test_the_map_names_the_point_words(folder):
    pytest.importorskip("matplotlib")
    assert run("--map", "map.svg").exit_code == run("--map", "map.PNG").exit_code == 0
    labels = {text.strip() for text in ElementTree.parse("map.svg").getroot().itertext()}
    assert labels & set(invented.ENGLISH["positive"])
    assert labels & set(invented.ENGLISH["negative"])
    assert (folder / "map.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--negative", "schlecht", "--out", "words.csv"], "'schlecht'"),
        (["--positive", " , "], "--positive needs"),
        (["--out", "reviews.csv"], "also an input"),
        (["--out", "words.xyz"], ".csv"),
        (["--map", "map.doc"], ".png"),
        (["--map", "map.png", "--out", "words.csv"], "`plot` extra"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(arguments, message, folder, monkeypatch):
    monkeypatch.setattr(drawing, "find_spec", lambda name: None)
    before = (folder / "reviews.csv").read_bytes()
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


def test_the_command_leaves_the_slow_libraries_unimported():
    script = (
        "import sys; from spsa.cli import app;"
        "app(['lexicon', 'reviews.csv'], standalone_mode=False);"
        "assert not {'sklearn', 'matplotlib', 'gensim', 'textblob'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def write_rated(language, high, low, **columns):
    texts, sides = invented.reviews(language=language)
    stars = [high if side == "positive" else low for side in sides]
    pl.DataFrame({"review": texts, "rating": stars} | columns).write_csv("reviews.csv")
    return stars


def test_ratings_take_the_place_of_seeds_in_any_language():
    write_rated(invented.RUSSIAN, 5, 1)
    positive, negative = printed_sides(run("--top", "3"))
    assert positive <= set(invented.RUSSIAN["positive"]) and len(positive) == 3
    assert negative <= set(invented.RUSSIAN["negative"]) and len(negative) == 3
    assert run("--rating-column", "none").exit_code != 0


def test_a_scale_that_runs_backwards_gives_the_same_sides():
    write_rated(invented.ENGLISH, 1, 5)
    assert printed_sides(run("--top", "8"))[0] == set(invented.ENGLISH["positive"])


@pytest.mark.filterwarnings("ignore:The ratings are too few")
def test_ratings_that_do_not_follow_the_words_change_nothing(folder):
    stars = write_rated(invented.ENGLISH, 5, 1)
    write_rated(invented.ENGLISH, 5, 1, rating=pl.Series(stars).shuffle(0))
    assert run("-o", "rated.csv").exit_code == 0
    assert run("-o", "unrated.csv", "--rating-column", "none").exit_code == 0
    assert (folder / "rated.csv").read_text("utf-8") == (folder / "unrated.csv").read_text("utf-8")


def test_a_doubt_about_the_ratings_does_not_stop_it():
    texts, sides = invented.reviews()
    stars = [5 if side == "positive" else 1 for side in sides]
    frame = pl.DataFrame({"review": texts, "rating a": stars, "rating b": stars[::-1]})
    frame.write_csv("reviews.csv")
    result = run("--top", "8")
    assert printed_sides(result)[0] == set(invented.ENGLISH["positive"])
    assert "The ratings are not used" in result.stderr
