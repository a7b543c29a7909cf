"""Putting the page together."""

import base64
import hashlib
import json
from functools import cache
from pathlib import Path, PurePath
from typing import Any

import jinja2
from markupsafe import Markup

from spsa.core.phrasing import counted
from spsa.report.facts import findings_shown, language_names, page_facts
from spsa.report.review_columns import pack_reviews
from spsa.report.text_columns import pack_text
from spsa.results.analysis import Analysis
from spsa.results.findings import TOPIC
from spsa.results.headlines import encoder_line
from spsa.results.quotes import pieces
from spsa.results.scoring import Scoring
from spsa.text.markup import plain_text

MAX_BYTES = 20_000_000
# The text gets this share of MAX_BYTES even where the reviews' other columns leave less.
_LEAST_TEXT_SHARE = 0.2
_TEXT_FACTS_BYTES = 2000  # Room for the description of the text's columns.
_ASSETS = Path(__file__).parent / "assets"
# Each folder's scripts use only those of the folders before it, and page.js starts them.
_SCRIPT_FOLDERS = ("data", "figures", "parts", "sections")


def render_report(analysis: Analysis, scoring: Scoring) -> bytes:
    """The text comes last in the page, so that all else works while it is still loading."""
    summary, index = analysis.summary, analysis.index
    findings = findings_shown(analysis)
    reviews = pack_reviews(index, summary["filters"], findings)
    facts = page_facts(analysis, findings) | {"reviews": reviews.describe()}
    opening = _render_opening(summary, _data("facts", facts) + _data("reviews", reviews.as_text()))
    room = max(MAX_BYTES - len(opening) - _TEXT_FACTS_BYTES, int(_LEAST_TEXT_SHARE * MAX_BYTES))
    text = pack_text(index, scoring, [one for one in findings if one.kind != TOPIC], room)
    closing = _data("text-facts", text.describe()) + _data("text", text.as_text())
    return opening + f"{closing}</body>\n</html>\n".encode()


def _render_opening(summary: dict[str, Any], data: str) -> bytes:
    scripts = [path for name in _SCRIPT_FOLDERS for path in sorted((_ASSETS / name).glob("*.js"))]
    script = '"use strict";\n' + _joined([*scripts, _ASSETS / "page.js"])
    page = _template().render(
        summary=summary,
        files=[PurePath(name).name for name in summary["files"]],
        reading=_without_folders(summary["reading"], summary),
        warnings=_without_folders(summary["warnings"], summary),
        languages=language_names(summary),
        style=Markup(_joined([_ASSETS / "report.css", _ASSETS / "media.css"])),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=Markup(data),
    )
    return page.encode(errors="replace")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": "{:,}".format,
        "percent": "{:.0%}".format,
        "rate": "{:.1%}".format,
        "counted": counted,
        "encoder_line": encoder_line,
        "plain": plain_text,
        "pieces": pieces,
    }
    return environment.get_template("report.html.jinja")


def _joined(paths: list[Path]) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths)


def _data(name: str, value: dict[str, Any] | str) -> str:
    """An element that the browser neither shows nor runs. A string must be Base64."""
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="text/plain" id="{name}-data">{value}</script>\n'


def _without_folders(lines: list[str], summary: dict[str, Any]) -> list[str]:
    """A folder's name, even in a relative path, can tell of other clients or of the sender."""
    paths = {*summary["files"], *(row["file"] for row in summary["rows_skipped"])}
    for path in sorted(paths, key=len, reverse=True):
        lines = [line.replace(path, PurePath(path).name) for line in lines]
    return lines
