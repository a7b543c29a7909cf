"""The search box, and the quotes and whole reviews that it finds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selenium.webdriver import Keys

from spsa.core.classes import CLASSES
from spsa.core.errors import InputError
from spsa.example import REVIEWS
from spsa.results.query import parse_query
from spsa.results.search import search
from spsa.workflows.analyze import analyze
from tests.report.expected import assert_answer
from tests.results.test_own_scorer import BreakfastHater, ExplainedHater
from tests.results.test_search import TEXTS


@pytest.fixture(scope="module")
def varied(analysis_of):
    more = [
        "😍😍 𝒜 lovely Straße, 4.5 stars",
        "Book on example.com for $12.50 :) 😍 ΟΔΟΣ ışık İyi ホテルー Wi-Fi",
        "The &#34;spa&#34; was a &amp;quot;joke&amp;quot; (a bad one).",
        "Lunch was delicious but far too expensive, although the garden is lovely.",
        "A clean, quiet room.",
        "The room was quiet and dirty.",
    ]
    return analysis_of([*more, *TEXTS])


def test_the_page_counts_and_quotes_as_the_command_does(open_report, demo):
    page = open_report(demo)
    queries = ["renovation", "renovating", "the", "hot water", "wifi, parking", "room + clean"]
    for query in [*queries, '"rooms"', "didn't", "but", "submarine"]:
        page.ask(query)
        quotes = assert_answer(page, demo, query).quotes
        for name in CLASSES:
            expected = [quote.text for quote in quotes if quote.label == name]
            assert page.texts(f".quotes.{name} blockquote")[: len(expected)] == expected


def test_other_scripts_and_markup(open_report, varied):
    page = open_report(varied)
    for query, mark in [
        ("早餐", "早餐"),
        ("कमरा", "कमरा"),
        ("café", "CAFE\u0301"),
        ("was not clean", "wasn’t clean"),
        ("bed & bath", "Bed & bath"),
        ("STRASSE", "Straße"),
        ("4.5", "4.5"),
    ]:
        page.visit(query=query)
        assert assert_answer(page, varied, query).reviews == 1
        assert page.texts(".quotes mark") == [mark]


def test_entities_show_as_their_characters(open_report, varied):
    page = open_report(varied, "#query=spa")
    expected = 'The "spa" was a "joke" (a bad one).'
    assert page.text(".quotes blockquote") == search(varied, "spa").quotes[0].text == expected


def test_the_page_reads_any_query_as_the_tokenizer_does(open_report, varied):
    page = open_report(varied)
    forms = varied.index.tokens.forms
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
        script = """
            const { text } = viewOf(currentChoice());
            const spelled = (ids) => ids.map((id) => text.words[id]).sort();
            const alternatives = parseQuery(text, arguments[0]);
            return alternatives.map((all) => all.map((one) => one.forms.map(spelled)));"""
        assert page.run(script, query) == expected

    agree()


def test_quotes_or_and_tags_mean_what_they_do_in_the_command(open_report, varied):
    page = open_report(varied)
    for query, n_reviews in [('"clean, quiet"', 1), ("garden OR dirty", 2), ("<b>room</b>", 2)]:
        page.ask(query)
        assert assert_answer(page, varied, query).reviews == n_reviews


def test_only_a_suggestion_that_finds_something_is_made(open_report, varied):
    page = open_report(varied)
    for query in ["submarine OR zeppelin", '"dirty room"', "dirty zeppelin"]:
        page.visit(query=query)
        assert "no match" in page.text("#status") and not page.texts("#status a")
    page.visit(query="dirty room")
    page.click("#status a")
    assert page.find("#query").get_property("value") == "dirty + room"
    assert page.number("#n-reviews") == 1


def test_a_quote_shows_the_deciding_clause_and_its_words(open_report, varied):
    page = open_report(varied, "#query=useless")
    assert page.text(".quotes.negative blockquote") == TEXTS[0]
    assert "useless" in page.texts(".quotes .pulls-negative")
    assert "superb" in page.texts(".quotes .aside")


def test_no_clause_that_counts_is_greyed(open_report, varied):
    page = open_report(varied)
    page.ask("lunch + expensive")
    assert page.texts(".quotes mark") == ["Lunch", "expensive"] * 2
    greyed = set(page.texts(".quotes .aside"))
    assert "garden" in greyed and not greyed & {"Lunch", "delicious", "too", "expensive"}


def test_a_whole_review_has_its_parts_apart_named_and_marked(open_report, demo, tmp_path):
    source = tmp_path / "export.csv"
    source.write_text(
        "title,liked,disliked\n"
        "Mixed stay,The pool. And the bar,Parking was tight. So was the pool\n"
        "Fine,The garden,The stairs\n"
    )
    page = open_report(analyze(source, tmp_path / "out", model=demo.model_path), "#query=parking")
    page.click(".quotes .review summary")
    page.wait_for("document.querySelector('.quotes .review dl')")
    assert page.visible(".quotes .review :is(dt, dd)") == [
        *["title", "Mixed stay"],
        *["liked", "The pool. And the bar"],
        *["disliked", "Parking was tight. So was the pool"],
    ]
    assert page.texts(".quotes .review mark") == ["Parking"]


def test_each_column_says_its_size_and_every_quote_opens(open_report, chain):
    view = {"filters": {"group": ["Hotel 2"]}}
    page = open_report(chain)
    page.visit(query="breakfast", **view)
    for name in CLASSES:
        size = search(chain, "breakfast", label=name, **view).reviews
        assert page.texts(f".quotes.{name} h4 > :last-child") == [f"{size} reviews"] * (size > 0)
    page.each(".quotes .review", "node.open = true")
    page.wait_for("!document.querySelector('.quotes .review:not(:has(dl))')")
    reviews = page.texts(".quotes .review dd")
    assert len(reviews) == len(page.texts(".quotes blockquote")) >= 6
    assert set(reviews) <= set(chain.review_texts)
    assert all("Hotel 2" in source for source in page.texts(".quotes summary"))


def test_filters_that_hide_every_match_say_so_and_can_be_cleared(open_report, chain):
    page = open_report(chain, "#by.language=en&query=chambre")
    assert "the filters hide all that match (30 reviews)" in page.text("#status")
    page.click("#status .clear")
    assert page.number("#n-reviews") == 30


def test_an_empty_box_shows_the_filtered_reviews(open_report, chain):
    page = open_report(chain, "#by.language=fr")
    assert page.number("#n-reviews") == 30
    reviews = page.visible("#results dd")
    assert reviews and all(review.startswith("La chambre") for review in reviews)


def test_by_keyboard_from_a_problem_to_its_reviews(open_report, chain):
    page = open_report(chain)
    page.find("#problems .details a").send_keys(Keys.ENTER)
    assert page.run("return document.activeElement.id") == "search"
    page.driver.switch_to.active_element.send_keys("/")
    page.driver.switch_to.active_element.send_keys("the")
    page.wait_for("document.body.dataset.shows === '#query=the'")
    before = len(page.texts(".quotes.positive li"))
    page.find(".quotes.positive button").send_keys(Keys.ENTER)
    assert len(page.texts(".quotes.positive li")) > before


@pytest.mark.parametrize(("scorer", "marked"), [(BreakfastHater, 0), (ExplainedHater, 3)])
def test_a_scorer_of_ones_own_fills_the_report(open_report, tmp_path, scorer, marked):
    analysis = analyze(REVIEWS, tmp_path, model=scorer())
    page = open_report(analysis, "#query=breakfast")
    assert assert_answer(page, analysis, "breakfast").shares.negative.share == 1
    drivers = page.texts(".quotes .pulls-negative")
    assert [word.lower() for word in drivers] == ["breakfast"] * marked
