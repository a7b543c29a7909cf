"""Changes and stand-outs: real ones are found, and luck is not reported."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import spsa
from spsa.example import REVIEWS
from spsa.results.changes import find_changes, stretches_to_compare
from spsa.results.groups import rates_by_group
from spsa.results.periods import Periods
from spsa.results.significance import binomial_tail

PER_PERIOD = 2000


def dates_over(rng, n_periods, months):
    """2,000 reviews in each period, and the period of each."""
    edges = (np.datetime64("2023-01") + months * np.arange(n_periods + 1)).astype("M8[D]")
    periods = np.arange(n_periods).repeat(PER_PERIOD)
    return edges[periods] + rng.integers(np.diff(edges).astype(int)[periods]), periods


def problems_at(rng, rates, n_steady=24):
    """One problem with these rates by review, and others whose rates never change."""
    every = [rates, *np.geomspace(0.002, 0.2, n_steady)]
    return [
        SimpleNamespace(name=str(at), reviews=np.flatnonzero(rng.random(len(rates)) < rate))
        for at, rate in enumerate(every)
    ]


def changes_of(problems, dates, groups=None, split=None):
    compared = stretches_to_compare(dates, Periods.covering(dates).change_unit, split)
    groups = np.zeros(len(dates), int) if groups is None else groups
    return [(c["name"], c["direction"]) for c in find_changes(problems, dates, groups, compared)]


@pytest.mark.parametrize(("n_periods", "months"), [(2, 1), (6, 1), (2, 3), (8, 3), (3, 12)])
@pytest.mark.parametrize(
    ("rates", "direction"), [((0.01, 0.04), "rising"), ((0.04, 0.01), "falling")]
)
def test_a_change_between_1_and_4_percent_is_listed(n_periods, months, rates, direction):
    found = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        dates, periods = dates_over(rng, n_periods, months)
        problems = problems_at(rng, np.take(rates, periods == n_periods - 1))
        found += ("0", direction) in changes_of(problems, dates, rng.integers(50, size=len(dates)))
    assert found >= 18


def test_shuffled_dates_list_nothing():
    alarms = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        dates, periods = dates_over(rng, 8, 3)
        problems = problems_at(rng, np.where(periods == 7, 0.04, 0.01))
        alarms += bool(changes_of(problems, rng.permutation(dates)))
    assert alarms <= 6


def test_a_change_in_the_mix_of_groups_is_no_change():
    rng = np.random.default_rng(0)
    dates, periods = dates_over(rng, 2, 1)
    groups = 1 + (rng.random(len(dates)) < np.where(periods, 0.8, 0.2))
    problems = problems_at(rng, np.where(groups == 2, 0.2, 0.01), 0)
    assert changes_of(problems, dates) == [("0", "rising")]
    assert changes_of(problems, dates, groups) == []


def test_groups_of_one_review_do_not_hide_a_change():
    rng = np.random.default_rng(0)
    dates, periods = dates_over(rng, 2, 1)
    problems = problems_at(rng, np.where(periods, 0.05, 0.01), 0)
    assert changes_of(problems, dates, 1 + np.arange(len(dates))) == [("0", "rising")]


def test_a_split_finds_a_change_of_long_ago():
    rng = np.random.default_rng(0)
    dates, periods = dates_over(rng, 4, 12)
    problems = problems_at(rng, np.where(periods, 0.01, 0.05), 0)
    assert changes_of(problems, dates) == []
    assert changes_of(problems, dates, split=np.datetime64("2024-01-01")) == [("0", "falling")]


def test_too_few_dated_reviews_compare_nothing():
    dates = np.datetime64("2024-01-01") + 10 * np.arange(30)
    assert stretches_to_compare(dates, "month", None) == []


@given(st.integers(1, 3000), st.floats(0.001, 0.9), st.floats(0, 1))
def test_the_tail_is_the_binomials(total, share, excess):
    count = int(np.ceil(total * (share + excess * (0.999 - share))))
    expected = binom.sf(count - 1, total, share)
    assert binomial_tail(count, total, share) == pytest.approx(expected, rel=1e-6, abs=1e-200)


@pytest.fixture(scope="module")
def fifty_hotels(analysis_of):
    hotels = [f"Hotel {number % 50}" for number in range(4000)]
    return analysis_of(["Fine."] * len(hotels), hotel=hotels)


def test_a_stand_out_is_found_and_shuffled_groups_have_none(fifty_hotels):
    index, chosen = fifty_hotels.index, fifty_hotels.view().chosen
    in_first = np.arange(4000) % 50 == 0
    found = alarms = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        problems = [one.reviews for one in problems_at(rng, np.where(in_first, 0.25, 0.02))]
        found += rates_by_group(index, chosen, problems).stands_out[1, 0]
        shuffled = rng.permutation(4000)
        alarms += rates_by_group(index, chosen, [shuffled[p] for p in problems]).stands_out.any()
    assert found >= 36
    assert alarms <= 4


def test_a_groups_rate_stands_beside_the_others(fifty_hotels):
    reviews = np.array([0, 50, 100, 1, 2])
    rates = rates_by_group(fifty_hotels.index, fifty_hotels.view().chosen, [reviews])
    assert (rates.counts[1, 0], rates.rates[1, 0]) == (3, 3 / 80)
    assert rates.others_rates[1, 0] == 2 / 3920


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": "decade"}, "one of day, week"),
        ({"period": "day"}, "a trend can show 400"),
        ({"since": "2030"}, "No review is in that span; they run from 2024-01-04"),
        ({"since": "2025", "until": "2024"}, "wrong way round"),
        ({"split": "soon"}, "is no date"),
        ({"since": "2025", "date_column": "none"}, "no dates"),
    ],
)
def test_a_bad_span_says_why(options, message):
    with pytest.raises(spsa.InputError, match=message):
        spsa.analyze(REVIEWS, **options)


def test_the_span_and_the_period_are_the_users_to_choose(demo):
    analysis = spsa.analyze(REVIEWS, model=demo.model_path, since="2025", period="month")
    summary = analysis.summary
    assert list(summary["trend"]) == [f"2025-{month:02}" for month in range(1, 13)]
    assert summary["overall"] == demo.overview(since="2025")["overall"]
    assert summary["rows_used"] + len(summary["rows_skipped"]) == summary["rows_read"] == 280
    assert spsa.search(analysis, "bed").period == "month"
