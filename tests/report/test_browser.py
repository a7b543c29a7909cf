import math

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.data import generated_reviews
from spsa.core.errors import InputError
from spsa.example import REVIEWS
from spsa.results.query import parse_query
from spsa.results.search import search
from spsa.workflows.analyze import analyze
from tests.results.test_own_scorer import BreakfastHater, ExplainedHater
from tests.results.test_search import TEXTS

CLASSES = ("negative", "neutral", "positive")


def ask(page, query, group=None, **dates):
    """Fill in the form as a user does, and wait for the answer."""
    if group:
        page.select_option("[name=group]", label=group)
    for name, value in dates.items():
        page.fill(f"[name={name}]", value)
    page.fill("[name=query]", query)
    page.press("[name=query]", "Enter")
    assert page.get_attribute("#results", "data-query") == query


def number(page, name):
    return int(page.inner_text(f"#n-{name}").replace(",", ""))


def percent(share):
    return pytest.approx(100 * share, abs=0.5001)


def assert_shares(page, shares):
    for name in CLASSES if shares.reviews else ():
        words = page.inner_text(f"#share-{name}").split()
        figures = [float(word[:-1]) for word in words if word.endswith("%")]
        assert figures == list(map(percent, vars(getattr(shares, name)).values()))


def table_of(page, selector):
    """Reviews and the negative share, by row."""
    rows = page.eval_on_selector_all(
        f"{selector} tbody tr", "rows => rows.map(row => [...row.cells].map(c => c.textContent))"
    )
    return {row[0]: (int(row[1]), float(row[2][:-1] or math.inf)) for row in rows}


def expected_table(rows):
    return {
        name: (shares.reviews, percent(shares.negative.share) if shares.reviews else math.inf)
        for name, shares in rows.items()
    }


def assert_same_as_search(page, analysis, query, **filters):
    ask(page, query, **filters)
    result = search(analysis, query, **filters)
    if not result.reviews:
        assert "No match" in page.inner_text("#status")
        return result
    shown = [number(page, name) for name in ("reviews", "sentences", "searched")]
    assert shown == [result.reviews, result.sentences, result.reviews_searched], query
    assert_shares(page, result.shares)
    return result


def test_the_page_counts_as_the_command_does(open_report, demo):
    page = open_report(demo)
    queries = ["renovation", "renovating", "the", "hot water", "wifi, parking", "room + clean"]
    for query in [*queries, '"rooms"', "didn't", "but", "submarine"]:
        result = assert_same_as_search(page, demo, query)
        if result.shares.reviews:
            assert table_of(page, "#result-trend") == expected_table(result.trend)
        if len(result.groups) > 1:
            assert table_of(page, "#result-groups") == expected_table(result.groups)


def test_filters_and_the_comparison(open_report, demo):
    page = open_report(demo)
    filters = {"since": "2024-09-05", "until": "2025-08-07", "split": "2025-04-05"}
    result = assert_same_as_search(page, demo, "renovation", group="Corvane Central", **filters)
    assert 0 < result.reviews < search(demo, "renovation").reviews
    sides = {"Before 2025-04-05": result.comparison.before, "From then on": result.comparison.after}
    assert table_of(page, "#comparison") == expected_table(sides)
    change = result.comparison.positive_change
    assert f"({100 * change.low:+.0f} to {100 * change.high:+.0f})" in page.inner_text(
        "#comparison"
    )
    assert table_of(page, "#result-trend") == expected_table(result.trend)


def test_other_scripts_and_markup(open_report, analysis_of):
    analysis = analysis_of(["😍😍 𝒜 lovely Straße, 4.5 stars", *TEXTS])
    page = open_report(analysis)
    for query, mark in [
        ("早餐", "早餐"),
        ("कमरा", "कमरा"),
        ("café", "CAFE\u0301"),
        ("was not clean", "wasn’t clean"),
        ("bed & bath", "Bed & bath"),
        ("STRASSE", "Straße"),
        ("4.5", "4.5"),
    ]:
        assert assert_same_as_search(page, analysis, query).reviews == 1
        assert page.locator(".quotes mark").all_text_contents() == [mark]


def test_the_page_reads_any_query_as_the_tokenizer_does(open_report, analysis_of):
    analysis = analysis_of(
        [*TEXTS, "Book on example.com for $12.50 :) 😍 ΟΔΟΣ ışık İyi ホテルー Wi-Fi"]
    )
    page = open_report(analysis)
    forms = analysis.index.tokens.forms
    pieces = "Bed breakfasting wasn’t cant can't renovates 早餐 example.com 12.50 $ :) 😍 οδος ışık"
    pieces += " İYİ ホテルー ＷＩＦＩ front-desk café's & + , ? \" unknown OR AND <b> wi-fi 1,5 “"

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(pieces.split()), max_size=4).map(" ".join))
    def agree(query):
        try:
            alternatives = parse_query(query, forms)
        except InputError:
            alternatives = []
        expected = [
            [
                [
                    sorted(forms.words[at] for at in forms.matching(word, exact).nonzero()[0])
                    for word in words
                ]
                for words, exact in phrases
            ]
            for phrases in alternatives
        ]
        script = """async query => {
            const index = await loading;
            const spelled = (ids) => ids.map((id) => index.words[id]).sort();
            return parseQuery(index, query).map((all) => all.map((one) => one.forms.map(spelled)));
        }"""
        assert page.evaluate(script, query) == expected

    agree()


def test_a_quote_shows_the_deciding_clause_and_its_words(open_report, analysis_of):
    page = open_report(analysis_of(TEXTS))
    ask(page, "wifi")
    assert page.inner_text(".quotes.negative blockquote") == TEXTS[0]
    assert "useless" in page.locator(".quotes .pulls-negative").all_inner_texts()
    assert "superb" in page.locator(".quotes .aside").all_inner_texts()


def test_users_text_stays_text(open_report, analysis_of):
    markup = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!-- {{ 7 * 7 }}"
    texts = [f"The pool was awful {markup}"] * 20 + ["The pool was wonderful."] * 20
    groups = [markup] * 20 + ["__proto__"] * 20
    page = open_report(analysis_of(texts, rating=[5] + [1] * 19 + [5] * 20, hotel=groups))
    ask(page, "pool")
    for part in ("#complaints", "#groups", "#result-groups", ".quotes.negative"):
        assert "</script><script>alert(1)" in page.inner_text(part)
    assert (page.locator("script").count(), page.locator("img").count()) == (3, 0)


def test_by_keyboard_from_a_topic_to_its_sentences(open_report, demo):
    page = open_report(demo)
    for _ in range(page.locator("nav a").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    topic = demo.summary["complaints"][0]
    assert number(page, "reviews") == topic["mentions"]
    assert page.evaluate("document.activeElement.id") == "search"
    page.keyboard.press("/")
    page.keyboard.type("the")
    page.wait_for_selector("#results[data-query=the]")
    before = page.locator(".quotes.positive li").count()
    page.press(".quotes.positive button", "Enter")
    assert page.locator(".quotes.positive li").count() > before


def test_a_groups_complaint_and_a_topics_word_open_their_searches(open_report, demo):
    page = open_report(demo)
    name = "Tarmac Fields Airport Lodge"
    page.click(f"#groups button[data-group='{name}']")
    query = demo.summary["groups"][name]["complaint"]
    assert query == "shuttle"
    assert number(page, "searched") == search(demo, query, group=name).reviews_searched
    chip = page.locator(".chips button").first
    chip.click()
    assert number(page, "searched") == 280
    assert number(page, "reviews") == search(demo, chip.get_attribute("data-query")).reviews > 1


def test_it_fits_a_phone(open_report, demo):
    page = open_report(demo)
    page.set_viewport_size({"width": 360, "height": 700})
    ask(page, "renovation", split="2025-04-01")
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_evaluation_is_shown_only_with_labels(open_report, demo, analysis_of):
    shown = open_report(demo).inner_text("#evaluation")
    assert all(verdict in shown for verdict in demo.summary["evaluation"]["verdicts"])
    assert not open_report(analysis_of(["..."])).locator("#evaluation").count()


@pytest.fixture
def squeezed(tmp_path, monkeypatch, demo):
    """Half a million tokens in a report of a given size."""

    def analyze_within(limit):
        monkeypatch.setattr("spsa.report.page.MAX_BYTES", limit)
        # Too little for the rest of the page, so that the index must be packed a second time.
        monkeypatch.setattr("spsa.report.page._USUAL_OTHER_BYTES", 20_000)
        filler = generated_reviews(2500)[0]
        real = list(demo.review_texts)
        frame = pl.DataFrame({"review": filler + real})
        analysis = analyze(frame, tmp_path, model=demo.model_path)
        assert 0.7 * limit < analysis.report_path.stat().st_size <= limit
        return analysis

    return analyze_within


def test_past_the_limit_the_quotes_are_a_sample_and_the_counts_whole(open_report, squeezed):
    analysis = squeezed(1_700_000)
    page = open_report(analysis)
    assert "Counts cover every review" in page.inner_text("#sampling")
    for query in ["ba", "ba da", "hot water", "room + clean", "breakfast"]:
        assert assert_same_as_search(page, analysis, query).reviews
    assert page.locator(".quotes mark").first.inner_text().lower().startswith("breakfast")


def test_far_past_it_words_keep_their_totals_and_the_rest_says_sampled(open_report, squeezed):
    analysis = squeezed(700_000)
    page = open_report(analysis)
    assert "use a random" in page.inner_text("#sampling")
    for query in ["ba", "rooms", analysis.summary["praise"][0]["query"]]:
        ask(page, query)
        result = search(analysis, query)
        assert number(page, "reviews") == result.reviews
        assert_shares(page, result.shares)
    ask(page, "ba + da")
    assert "sampled reviews" in page.inner_text("#status")
    share = number(page, "reviews") / number(page, "searched")
    assert share == pytest.approx(search(analysis, "ba + da").reviews / 2780, abs=0.05)


def test_the_page_quotes_what_the_command_does(open_report, demo):
    page = open_report(demo)
    for query in ["breakfast", "the", "room + clean"]:
        ask(page, query)
        quotes = search(demo, query).quotes
        for name in CLASSES:
            shown = page.locator(f".quotes.{name} blockquote").all_text_contents()
            assert shown == [quote.text for quote in quotes if quote.label == name]


def test_a_review_under_two_hotels_counts_once_and_for_each(open_report, analysis_of):
    long = "The pool was filthy, and nobody at the desk seemed to care about it in the least."
    analysis = analysis_of([long, long, "A lovely pool."], False, hotel=["North", "South", "South"])
    page = open_report(analysis)
    result = assert_same_as_search(page, analysis, "pool")
    assert result.reviews == 2
    assert table_of(page, "#result-groups") == {"North": (1, 100), "South": (2, 50)}
    assert assert_same_as_search(page, analysis, "pool", group="South").reviews == 2


@pytest.mark.parametrize(("scorer", "marked"), [(BreakfastHater, 0), (ExplainedHater, 3)])
def test_a_scorer_of_ones_own_fills_the_report(open_report, tmp_path, scorer, marked):
    analysis = analyze(REVIEWS, tmp_path, model=scorer())
    page = open_report(analysis)
    assert assert_same_as_search(page, analysis, "breakfast").shares.negative.share == 1
    drivers = page.locator(".quotes .pulls-negative").all_inner_texts()
    assert [word.lower() for word in drivers] == ["breakfast"] * marked
