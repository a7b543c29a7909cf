"""Putting the page together."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from spsa.report.packing import CONTEXTS, layout_of, size_of
from spsa.report.payload import Payload, build_payload
from spsa.results.analysis import Analysis
from spsa.results.contradictions import sentence_shares
from spsa.results.findings import TOPIC, findings_of
from spsa.results.index import LABELS, Index
from spsa.results.periods import Periods
from spsa.results.query_rules import query_rules
from spsa.results.quotes import MOST_REPEATS, QUOTE_REACH, pieces
from spsa.results.scoring import Scoring
from spsa.results.shares import Z_95
from spsa.results.word_forms import SHORTEST_BASE
from spsa.text.markup import plain_text

MAX_BYTES = 15_000_000
_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("unpack.js", "query.js", "search.js", "elements.js", "chart.js", "quotes.js", "page.js")
# Everything but the search index: markup, scripts and the overview's figures.
_USUAL_OTHER_BYTES = 320_000
_CONTRADICTIONS_SHOWN = 4


def render_report(analysis: Analysis, scoring: Scoring) -> bytes:
    summary, index = analysis.summary, analysis.index
    payload = build_payload(index, scoring, _before_base64(MAX_BYTES - _USUAL_OTHER_BYTES))
    page = _render(summary, index, payload)
    if (excess := len(page) - MAX_BYTES) > 0:
        budget = size_of(payload.columns) - _before_base64(excess + _USUAL_OTHER_BYTES)
        page = _render(summary, index, build_payload(index, scoring, budget))
    return page


def _before_base64(size: int) -> int:
    return size * 3 // 4


def _render(
    summary: dict[str, Any],
    index: Index,
    payload: Payload,
) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"count": "{:,}".format, "percent": "{:.0%}".format}
    script = "\n".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    style = (_ASSETS / "report.css").read_text("utf-8")
    facts = _facts(summary, index) | payload.facts | {"layout": layout_of(payload.columns)}
    packed = b"".join(part for column in payload.columns.values() for part in column.parts)
    page = environment.get_template("report.html.jinja").render(
        summary=summary,
        facts=facts,
        rating_counts=_rating_counts(index.reviews.ratings, summary["rating_scale"]),
        contradictions=_contradictions(index),
        pieces=pieces,
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        facts_json=Markup(_script_safe(facts)),
        packed=Markup(base64.b64encode(packed).decode()),
    )
    return page.encode(errors="replace")


def _facts(summary: dict[str, Any], index: Index) -> dict[str, Any]:
    """What the page's scripts take from Python, so as not to work it out a second time."""
    periods = Periods.covering(index.reviews.dates, summary["period"])
    topics = {topic.name: topic for topic in findings_of(index, TOPIC)}
    return {
        # Without their folders, which would tell the report's readers of the sender's disk.
        "files": [Path(name).name for name in summary["files"]],
        "reviews": len(index.reviews),
        "sentences": len(index.sentences),
        "scale": summary["rating_scale"],
        "trend": list(summary["trend"].items()),
        "groups": [(name[:200], group) for name, group in summary["groups"].items()],
        "topicTotals": [
            [topic["query"], *topics[topic["topic"]].mentions.votes.sum(axis=0)]
            for topic in summary["complaints"] + summary["praise"]
        ],
        "period": periods.unit,
        "periodNames": periods.names,
        "periodEdges": periods.edges.astype(np.int64).tolist(),
        "endings": [(ending, [*to.items()]) for ending, to in index.tokens.forms.endings.items()],
        "shortestBase": SHORTEST_BASE,
        "queryRules": query_rules(),
        "labels": LABELS,
        "z": Z_95,
        "mostRepeats": MOST_REPEATS,
        "hyphenated": [*index.tokens.forms.hyphenated.items()],
        "contexts": CONTEXTS,
        "quoteReach": QUOTE_REACH,
        "contractions": [*index.tokens.forms.contractions.items()],
    }


def _script_safe(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _rating_counts(ratings: np.ndarray, scale: list[float] | None) -> list[tuple[str, int]]:
    """Reviews by rating, rounded to at most eleven steps."""
    if not scale:
        return []
    low, high = scale
    rated = ratings[~np.isnan(ratings)]
    if 2 <= high - low <= 10:
        steps = np.arange(low, high + 0.5)
    else:
        steps = np.unique(rated) if len(np.unique(rated)) <= 11 else np.linspace(low, high, 6)
    counts = np.bincount(np.searchsorted((steps[1:] + steps[:-1]) / 2, rated, "right"), None, 11)
    return [(f"{step:.3g}", count) for step, count in zip(steps, counts.tolist(), strict=False)]


def _contradictions(index: Index) -> list[dict[str, Any]]:
    reviews = np.flatnonzero(index.reviews.contradictions)
    clearness = index.reviews.probabilities[reviews].max(axis=1) + np.ptp(
        sentence_shares(index.sentences)[reviews], axis=1
    )
    return [
        {
            "text": re.sub(r"\n\s*", "\n", plain_text(index.reviews.texts[review])),
            "label": LABELS[index.reviews.labels[review]],
            "rating": index.reviews.ratings[review],
            "row": index.reviews.source_rows[review],
        }
        for review in reviews[np.argsort(-clearness, kind="stable")[:_CONTRADICTIONS_SHOWN]]
    ]
