"""What the page's scripts take from Python as it is: the rules' constants and the findings."""

from typing import Any

import numpy as np

from spsa.languages.pack import load_pack, pack_codes
from spsa.report.packing import CONTEXTS
from spsa.report.spellings import TOKEN_EDGE
from spsa.report.text_columns import VOTE_UNITS
from spsa.results import changes, significance
from spsa.results.analysis import Analysis
from spsa.results.findings import PROBLEM, STRENGTH, TOPIC, Finding, findings_of
from spsa.results.index import GROUP, LABELS, LANGUAGE, RATING
from spsa.results.periods import UNITS
from spsa.results.query_rules import query_rules
from spsa.results.quotes import MOST_REPEATS, QUOTE_REACH
from spsa.results.shares import Z_95
from spsa.results.view import MOST_GROUPS
from spsa.results.word_forms import SHORTEST_BASE

_MOST_RATING_STEPS = 11


def findings_shown(analysis: Analysis) -> list[Finding]:
    """The problems and strengths, and then the topics that the summary lists."""
    topics = {topic.name: topic for topic in findings_of(analysis.index, TOPIC)}
    listed = [topics[name] for name in _listed_topics(analysis.summary)]
    return findings_of(analysis.index, PROBLEM, STRENGTH) + listed


def page_facts(analysis: Analysis, findings: list[Finding]) -> dict[str, Any]:
    summary, view, forms = analysis.summary, analysis.view(), analysis.index.tokens.forms
    topics = _listed_topics(summary)
    return {
        "findings": [
            {"kind": one.kind, "name": one.name, "topic": one.topic}
            | (topics[one.name] if one.kind == TOPIC else {})
            for one in findings
        ],
        "problemsNote": summary.get("problems_note"),
        "withheld": summary["overall"]["withheld"],
        "scale": summary["rating_scale"],
        "ratingSteps": _rating_steps(analysis.ratings, summary["rating_scale"]),
        "groupTitle": summary["group_column"] or GROUP,
        "languageNames": [*language_names(summary).items()],
        "period": view.periods.unit,
        "periodNames": view.periods.names,
        "periodEdges": view.periods.edges.astype(np.int64).tolist(),
        "changeUnit": UNITS[view.change_unit],
        "split": summary["split"],
        "endings": [(ending, [*to.items()]) for ending, to in forms.endings.items()],
        "hyphenated": [*forms.hyphenated.items()],
        "contractions": [*forms.contractions.items()],
        **_constants(),
    }


def language_names(summary: dict[str, Any]) -> dict[str, str]:
    return {
        code: load_pack(code).name if code in pack_codes() else code.replace("und", "unknown")
        for code in summary["languages"]
    }


def _constants() -> dict[str, Any]:
    return {
        "labels": LABELS,
        "kinds": [PROBLEM, STRENGTH, TOPIC],
        "ownColumns": [GROUP, RATING, LANGUAGE],
        "z": Z_95,
        "mostGroups": MOST_GROUPS,
        "falseAlarmRate": significance.FALSE_ALARM_RATE,
        "fewestReviews": significance.FEWEST_REVIEWS,
        "stretchLengths": changes.STRETCH_LENGTHS,
        "fewestReviewsASide": changes.FEWEST_REVIEWS_A_SIDE,
        "smallestStratum": changes.SMALLEST_STRATUM,
        "queryRules": query_rules(),
        "shortestBase": SHORTEST_BASE,
        "mostRepeats": MOST_REPEATS,
        "quoteReach": QUOTE_REACH,
        "contexts": CONTEXTS,
        "tokenEdge": TOKEN_EDGE,
        "voteUnits": VOTE_UNITS,
    }


def _listed_topics(summary: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By name: the query, and what was found of the complaints and the praise in all reviews."""
    topics: dict[str, dict[str, Any]] = {}
    for key, label in [("complaints", "negative"), ("praise", "positive")]:
        for topic in summary[key]:
            facts = {"query": topic["query"], "addedWords": topic.get("added_words")}
            found = {"effect": topic["effect_on_mean"], "words": topic["words"]}
            topics.setdefault(topic["topic"], facts)[label] = found
    return topics


def _rating_steps(ratings: np.ndarray, scale: list[float] | None) -> list[float]:
    """The ratings that the histogram has a bar for. Any other counts with the nearest."""
    if not scale:
        return []
    low, high = scale
    if 2 <= high - low < _MOST_RATING_STEPS:
        return np.arange(low, high + 0.5).tolist()
    given = np.unique(ratings[~np.isnan(ratings)])
    return (given if len(given) <= _MOST_RATING_STEPS else np.linspace(low, high, 6)).tolist()
