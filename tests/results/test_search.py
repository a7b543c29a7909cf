import datetime
import json
import subprocess
import sys

import numpy as np
import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from typer.testing import CliRunner

from spsa.cli import app
from spsa.core.errors import InputError
from spsa.results.periods import Periods
from spsa.results.query import query_words
from spsa.results.search import search
from spsa.results.shares import wilson
from spsa.text.corpus import tokenize
from spsa_kernels.results.totals import term_totals
from spsa_kernels.text.codes import PUNCTUATION

TEXTS = [
    "The renovation looks superb but the wifi is useless.",
    "They renovated the front desk. The desk in front was wonderful.",
    "Awful breakfast. Terrible breakfast. Horrible breakfast. Wonderful breakfast.",
    "Excellent breakfasts!",
    "房间很干净。早餐不好！",
    "कमरा बहुत गंदा था।",
    "The CAFE\u0301 wasn’t clean. Bed &amp; bath were <b>great</b><br />Paid <50 euros",
    "zxqv blorft",
    "We liked the park at the front\nDesk staff were rude about parking.",
    "The sauna \x1b[2Jwas \u202eawful.",
]


@pytest.fixture(scope="module")
def small(analysis_of):
    return analysis_of(TEXTS)


def marked(result):
    return sorted(quote.text[a:b] for quote in result.quotes for a, b in quote.highlights)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("renovation", [0, 1]),
        ("RENOVATING", [0, 1]),
        ('"renovated"', [1]),
        ("front desk", [1]),
        ("desk + wonderful", [1]),
        ("desk + wifi", []),
        ("wifi, sauna", [0, 9]),
        ("早餐", [4]),
        ("餐早", []),
        ("कमरा", [5]),
        ("café", [6]),
        ("wasn't clean", [6]),
        ("was not clean?", [6]),
        ("amp", []),
        ("breakfast wonderful", []),
        ("swimming", []),
        ("wifi OR sauna", [0, 9]),
        ("wifi or sauna", []),
        ("desk AND wonderful", [1]),
        ("<b>sauna</b>", [9]),
    ],
)
def test_a_query_finds_its_reviews(small, query, rows):
    assert search(small, query).reviews == len(rows)
    quoted = {quote.row for quote in search(small, query, quotes=9).quotes}
    assert quoted <= set(small.source_rows[rows])


def test_the_clause_with_the_match_decides(small):
    assert search(small, '"renovation"').shares.positive.share == 1
    assert search(small, "wifi").shares.negative.share == 1


def test_each_review_counts_once(small):
    result = search(small, "breakfast")
    assert (result.reviews, result.sentences) == (2, 5)
    assert result.shares.negative.share == pytest.approx(0.75 / 2)
    assert result.forms == ["breakfast", "breakfasts"]


def test_a_match_without_evidence_is_found_and_left_out_of_the_shares(small):
    result = search(small, "zxqv")
    assert (result.reviews, result.shares.reviews, result.shares.negative) == (1, 0, None)
    assert [(quote.text, quote.label) for quote in result.quotes] == [(TEXTS[7], "no evidence")]


def test_quotes_mark_the_match_in_the_original_wording(small):
    assert marked(search(small, "café")) == ["CAFE\u0301"]
    assert marked(search(small, "早餐")) == ["早餐"]
    assert [quote.text for quote in search(small, "早餐").quotes] == ["早餐不好！"]
    (quote,) = search(small, "bed & bath, bath").quotes
    assert quote.text == "Bed & bath were great"
    assert marked(search(small, "bed & bath")) == ["Bed & bath"]


@pytest.mark.parametrize("word", ["breakfast", "the", "rooms", "renovated", "staff"])
def test_counts_agree_with_a_plain_count(demo, word):
    stem = Stemmer.Stemmer("english").stemWord
    found = [
        at
        for at, text in enumerate(demo.sentence_texts)
        if stem(word) in map(stem, tokenize([text]).vocabulary.words)
    ]
    result = search(demo, word)
    assert result.sentences == len(found) > 0
    assert result.reviews == len(set(demo.sentence_reviews[found]))
    assert sum(shares.reviews for shares in result.trend.values()) == result.shares.reviews
    assert sum(shares.reviews for shares in result.groups.values()) == result.shares.reviews


def test_the_totals_kernel_agrees_with_searching(demo):
    index = demo.index
    totals = np.zeros((len(index.tokens.forms.words), 4))
    arrays = (
        index.tokens.words,
        index.tokens.forms.terms,
        index.tokens.by_clause,
        index.clauses_by_review,
    )
    term_totals(*map(np.array, (*arrays, index.clauses.labels)), totals)
    for word in [word for word in index.tokens.forms.words if word.isalpha()][::25]:
        result = search(demo, word, quotes=0)
        *votes, reviews = totals[index.tokens.forms.terms[index.tokens.forms.ids[word]]]
        assert (reviews, round(sum(votes))) == (result.reviews, result.shares.reviews)
        if result.shares.reviews:
            assert votes[0] / sum(votes) == pytest.approx(result.shares.negative.share)


def test_filters_divide_the_matches(demo):
    whole = search(demo, "breakfast")
    for name, shares in whole.groups.items():
        assert search(demo, "breakfast", group=name.upper()).shares == shares
    assert search(demo, "breakfast", group=list(whole.groups)).reviews == whole.reviews
    early = search(demo, "breakfast", until="2024")
    late = search(demo, "breakfast", since=datetime.date(2025, 1, 1))
    assert 0 < early.reviews == whole.reviews - late.reviews
    assert all(period.startswith("2024") for period in early.trend)
    comparison = search(demo, "breakfast", split="2025-01").comparison
    assert (comparison.before, comparison.after) == (early.shares, late.shares)


def test_the_demo_renovation_was_hated_and_then_loved(demo):
    comparison = search(demo, "renovation", split="2025-04-01").comparison
    assert comparison.positive_change.low > 0 > comparison.negative_change.high


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": " ?! "}, "no words"),
        ({"query": "a" * 501}, "500 characters"),
        ({"group": "Corvane"}, "nearest: 'Corvane Central'"),
        ({"since": "03/04/2024"}, "is no date"),
        ({"split": "2024-02-30"}, "is no date"),
        ({"since": "2025", "until": "2024"}, "wrong way round"),
    ],
)
def test_a_bad_search_says_why(demo, options, message):
    with pytest.raises(InputError, match=message):
        search(demo, **{"query": "bed"} | options)


def test_filters_need_their_columns(small, tmp_path):
    with pytest.raises(InputError, match="no dates"):
        search(small, "bed", since="2024")
    with pytest.raises(InputError, match="no groups"):
        search(small, "bed", group="a")
    with pytest.raises(InputError, match="holds no analysis"):
        search(tmp_path, "bed")


def test_the_command_prints_json_and_safe_text(small):
    def run(*arguments):
        return CliRunner().invoke(app, ["search", str(small.folder), *arguments]).stdout

    assert json.loads(run("front", "desk", "--json"))["reviews"] == 1
    assert "The [sauna]  [2Jwas  awful." in run("sauna")
    assert "desk + front" in run("desk front")


def test_a_plain_search_loads_neither_numba_nor_polars(demo):
    code = (
        "import sys; from spsa.results.search import search;"
        " assert search(sys.argv[1], 'front door, 早餐, submarines, wasn’t').reviews;"
        " assert not {'numba', 'polars'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, demo.folder], check=True)


@given(st.integers(1, 500), st.floats(0, 1))
def test_intervals_are_wilsons(n, share):
    count = round(n * share)
    expected = binomtest(count, n).proportion_ci(method="wilson")
    assert (wilson(count, n).low, wilson(count, n).high) == pytest.approx(expected, abs=1e-6)


def test_a_stray_date_does_not_stretch_the_trend():
    dates = np.append(np.datetime64("2024-01-01") + np.arange(366), np.datetime64("1970-01-01"))
    periods = Periods.covering(dates)
    assert (periods.unit, len(periods.names), periods.of(dates)[-1]) == ("month", 12, -1)


@given(
    st.lists(
        st.dates(datetime.date(1960, 1, 1), datetime.date(2040, 1, 1)), min_size=1, max_size=15
    )
)
def test_every_date_falls_in_its_period(dates):
    dates = np.array([*dates, None], "M8[D]")
    periods = Periods.covering(dates)
    *found, missing = periods.of(dates)
    assert missing == -1
    assert (min(found), max(found)) == (0, len(periods.names) - 1)
    assert (periods.edges[found] <= dates[:-1]).all()
    assert (dates[:-1] < periods.edges[1:][found]).all()


@given(
    st.lists(
        st.sampled_from(
            [*"abnt -'’Éßиё早がー4İ٣/", "جَيّـد", "))", "wasn't", "cannot", "कमरा", "5.0"]
        )
    )
)
@settings(max_examples=1500)
def test_a_query_is_read_as_the_tokenizer_reads_the_reviews(small, pieces):
    text = "".join(pieces)
    corpus = tokenize(["so " + text])  # A sentence cannot begin with a marker such as "4. ".
    tokens = corpus.tokens[corpus.vocabulary.kinds[corpus.tokens] != PUNCTUATION]
    expected = tuple(corpus.vocabulary.words[token] for token in tokens[1:])
    assert query_words(text, small.index.tokens.forms) == expected


def test_quotes_keep_a_comma_in_the_phrase(analysis_of):
    analysis = analysis_of(["A clean, quiet room.", "A clean room.", "A quiet room."])
    assert search(analysis, '"clean, quiet"').reviews == 1
    assert search(analysis, "clean, quiet").reviews == 3


def test_a_hyphen_does_not_split_a_search(analysis_of):
    analysis = analysis_of(["The wifi was slow.", "No Wi-Fi here.", "Not able to say.", "Notable!"])
    for query in ("wifi", "wi-fi", "wi fi"):
        assert search(analysis, query).reviews == 2
    assert search(analysis, '"wifi"').reviews == search(analysis, "notable").reviews == 1
