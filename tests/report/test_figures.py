"""Every figure in the page is the one that Python gives, under any filter."""

import datetime

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from spsa.results.search import search
from tests.report.expected import assert_answer, assert_overview, assert_shares, assert_topics

QUERIES = ["breakfast", "the", "room + noisy", "rude, dirty", '"staff were"', "chambre", "blorft"]
_DATES = st.none() | st.dates(datetime.date(2023, 6, 1), datetime.date(2025, 1, 31)).map(str)


@st.composite
def views(draw, analysis):
    columns = analysis.index.reviews.columns
    names = st.sampled_from(["group", "rating", "language", *analysis.summary["filters"]])
    filters = {
        name: draw(
            st.lists(st.sampled_from(columns[name].names), min_size=1, max_size=4, unique=True)
        )
        for name in draw(st.lists(names, max_size=2, unique=True))
    }
    since, until = draw(_DATES), draw(_DATES)
    if since and until and since > until:
        since, until = until, since
    return {"filters": filters, "since": since, "until": until, "split": draw(_DATES)}


def subjects(analysis):
    names = [one["name"] for one in analysis.summary["problems"] + analysis.summary["strengths"]]
    labels = st.sampled_from([None, None, "negative", "positive"])
    queries = st.fixed_dictionaries({"query": st.sampled_from(QUERIES), "label": labels})
    return queries | st.fixed_dictionaries({"problem": st.sampled_from(names)})


def random_cases(count):
    return settings(max_examples=count, phases=[Phase.explicit, Phase.generate])


def assert_view(page, analysis, view, subject):
    page.visit(**view, **subject, **{"all.columns": "1"})
    assert_overview(page, analysis, view)
    if analysis.view(**view).chosen.reviews.any():
        assert_topics(page, analysis, view)
        assert_answer(page, analysis, **view, **subject)


def test_the_export_has_all_that_the_page_can_show(chain):
    summary = chain.summary
    assert {change["direction"] for change in summary["changes"]} == {"rising", "falling"}
    assert summary["groups"]["Hotel 3"]["stands_out"]
    assert summary["strengths"] and summary["duplicates"] == 100
    assert summary["undated"]["reviews"] and summary["ungrouped"]["reviews"]
    assert {"en", "fr"} <= set(summary["languages"])


def test_random_views(open_report, chain):
    page = open_report(chain)

    @random_cases(25)
    @example({"filters": {"group": ["Hotel 1"], "channel": ["App"]}}, {"query": "the"})
    @example({"filters": {"traveller": ["Solo & co", ""]}}, {"query": "breakfast"})
    @example({"filters": {}, "split": "2024-10-01"}, {"query": "noisy"})
    @given(views(chain), subjects(chain))
    def agree(view, subject):
        assert_view(page, chain, view, subject)

    agree()


@pytest.fixture(
    scope="module", params=[{"period": "week"}, {"period": "quarter", "split": "2024-09"}]
)
def otherwise_divided(request, analyze_chain):
    return analyze_chain(**request.param)


def test_the_periods_and_the_split_that_the_analysis_was_given(open_report, otherwise_divided):
    page = open_report(otherwise_divided, "#all.columns=1")
    assert otherwise_divided.summary["changes"]
    assert_overview(page, otherwise_divided, {"filters": {}})


@pytest.fixture(scope="module")
def squeezed(analyze_chain, chain):
    """A report with room for only a part of the text."""
    text_bytes = len(chain.report_path.read_bytes().split(b'id="text-data">')[1])
    limit = chain.report_path.stat().st_size - text_bytes // 2
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spsa.report.page.MAX_BYTES", limit)
        patch.setattr("spsa.report.page._LEAST_TEXT_SHARE", 0)
        analysis = analyze_chain()
    assert limit - text_bytes // 4 < analysis.report_path.stat().st_size <= limit
    return analysis


def test_with_a_sample_of_the_text_all_but_search_stays_exact(open_report, squeezed):
    page = open_report(squeezed)
    assert "a random" in page.text("#sampling")
    problem, topic = squeezed.summary["problems"][0], squeezed.summary["complaints"][0]
    exact = [{"problem": problem["name"]}, {"query": topic["query"], "label": "negative"}]

    @random_cases(5)
    @given(views(squeezed), st.sampled_from([*exact, {"query": topic["query"]}]))
    def agree(view, subject):
        assert_view(page, squeezed, view, subject)

    agree()
    page.visit(problem=problem["name"])
    assert "sample" not in page.text("#status")
    held = int(page.text("#results .growing span").split()[2])
    assert 0 < held < problem["reviews"]
    assert f"sample of the text has {held} of them" in page.text("#results")
    assert set(page.texts("#results mark")) <= {
        quote.text[start:end]
        for quote in search(squeezed, problem=problem["name"], quotes=20).quotes
        for start, end in quote.highlights
    }


def test_a_sampled_figure_says_so_beside_it(open_report, squeezed):
    page = open_report(squeezed)
    page.visit(query="served")
    result = search(squeezed, "served")
    assert page.number("#n-reviews") == result.reviews  # A single word has its total.
    assert_shares(page, result.shares)
    assert "sample" not in page.text("#status")
    assert all("sampled" in text for text in page.texts("#results .quotes h4"))
    assert page.texts("#results h3 small") == [" in the sample"] * 2

    for filters, query in [({}, "served until"), ({"channel": ["App"]}, "served")]:
        page.visit(filters, query=query)
        assert "sampled reviews" in page.text("#status")
        result = search(squeezed, query, filters=filters)
        assert page.number("#n-searched") < result.reviews_searched
        rate = page.number("#n-reviews") / page.number("#n-searched")
        assert rate == pytest.approx(result.rate.share, abs=0.04)
