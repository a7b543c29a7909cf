"""An overview in a few lines of plain text, for the terminal and for notebooks."""

from typing import Any

from spsa.core.classes import CLASSES
from spsa.core.phrasing import counted

_PROBLEMS, _STRENGTHS, _CHANGES, _STAND_OUTS, _TOPICS = 10, 5, 6, 6, 6


def headlines(figures: dict[str, Any]) -> list[str]:
    """`figures` is a summary, or what `Analysis.overview` gives."""
    overall = figures["overall"]
    shares = overall["shares"]
    parts = [counted(overall["reviews"], "review")]
    if "sentences" in figures:
        parts.append(counted(sum(figures["sentences"].values()), "sentence"))
    lines = [", ".join(parts) + "."]
    if shares:
        read = ", ".join(f"{shares[name]['share']:.0%} {name}" for name in CLASSES)
        lines.append(f"Of the {shares['reviews']:,} that could be read: {read}.")
    else:
        lines.append(overall["withheld"])
    if encoder := figures.get("encoder"):
        lines.append(encoder_line(encoder))
    lines += _section("Problems", [_finding(one) for one in figures["problems"][:_PROBLEMS]])
    if figures.get("problems_note"):
        lines += ["", figures["problems_note"]]
    lines += _section("Strengths", [_finding(one) for one in figures["strengths"][:_STRENGTHS]])
    lines += _changes(figures) + _stand_outs(figures["groups"])
    if figures.get("own_topics"):
        return lines + _section("Your topics", list(map(_own_topic, figures["own_topics"])))
    topics = [
        f"{title:<21}{', '.join(topic['topic'] for topic in figures[key][:_TOPICS])}"
        for title, key in [("Complaints by topic:", "complaints"), ("Praise by topic:", "praise")]
        if figures.get(key)
    ]
    return lines + [""] * bool(topics) + topics


def encoder_line(encoder: dict[str, Any]) -> str:
    read = counted(encoder["sentences_read"], "sentence")
    if encoder["taught"]:
        return (
            f"The encoder read {read}: the closest calls, and a sample that taught the fast model."
        )
    return f"The encoder read the {read} that the fast model was unsure of."


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", title, *(f"  {' '.join(line.splitlines())}" for line in lines)] if lines else []


def _finding(finding: dict[str, Any]) -> str:
    line = f"{finding['reviews']:6,} {finding['share']:6.1%}  {finding['name']}"
    if finding["mean_rating"] is not None and finding["others_rating"] is not None:
        line += f" (rated {finding['mean_rating']:.1f}, the others {finding['others_rating']:.1f})"
    return line


def _own_topic(topic: dict[str, Any]) -> str:
    added = f" (added: {', '.join(topic['added_words'])})" if topic["added_words"] else ""
    counts = f"{topic['complaints']:,} complain, {topic['praise']:,} praise"
    return f"{topic['topic']}: in {counted(topic['mentions'], 'review')}; {counts}{added}"


def _changes(figures: dict[str, Any]) -> list[str]:
    lines = [
        f"{one['direction']:<8} {one['name']}: {one['rate_before']:.1%} of reviews from"
        f" {one['since']}, {one['rate_after']:.1%} from {one['split']}"
        for one in figures["changes"][:_CHANGES]
    ]
    if not lines and figures["problems"] and figures["period"]:
        lines = [
            "No problem has risen or fallen by more than chance."
            if figures["compared"]
            else "There are too few dated reviews to tell."
        ]
    return _section("Changes", lines)


def _stand_outs(groups: dict[str, Any]) -> list[str]:
    found = [(name, one) for name, group in groups.items() for one in group.get("stands_out", ())]
    found.sort(key=lambda pair: pair[1]["others_rate"] - pair[1]["rate"])
    lines = [
        f"{name}: {one['problem']}, in {counted(one['reviews'], 'review')}"
        f" ({one['rate']:.1%}, the others {one['others_rate']:.1%})"
        for name, one in found[:_STAND_OUTS]
    ]
    return _section("Where a problem stands out", lines)
