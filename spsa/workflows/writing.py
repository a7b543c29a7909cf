"""From the scored index to the findings, and from both to the files of an analysis folder."""

import json
from functools import partial
from pathlib import Path

from spsa.core.files import replacing
from spsa.core.memory import release_memory
from spsa.core.progress import progress
from spsa.core.shards import meanwhile
from spsa.report.page import render_report
from spsa.report.workbook import workbook_bytes
from spsa.results import output_folder
from spsa.results.analysis import Analysis
from spsa.results.finding_frames import group_frame, mention_batches, opinions, workbook_sheets
from spsa.results.findings import TOPIC, Finding, finding_table
from spsa.results.frames import review_batches, sentence_batches
from spsa.results.matching import find_query
from spsa.results.problems.finding import find_problems
from spsa.results.scoring import Scoring
from spsa.results.storage import save_index
from spsa.results.summary import describe_findings
from spsa.results.topics.descriptors import find_descriptors
from spsa.results.topics.finding import find_topics
from spsa.results.topics.measuring import measure_topics
from spsa.results.topics.nouns import Nouns
from spsa.results.topics.widening import widen_topics
from spsa.tables.output import write_batches, write_table
from spsa.workflows.encoding import merge_by_meaning


def add_findings(analysis: Analysis, scoring: Scoring, own_topics: dict[str, list[str]]) -> None:
    """Find the topics and the problems, and put them in the index and the summary."""
    index = analysis.index
    nouns = Nouns(index, scoring)
    queries = widen_topics(nouns, own_topics) if own_topics else find_topics(nouns)
    findings = [
        Finding(index, TOPIC, one.name, None, find_query(index, one.query)) for one in queries
    ]
    release_memory()
    problems, note = find_problems(index, scoring, nouns, findings)
    problems, left_out = merge_by_meaning(index, scoring, problems, findings)
    analysis.summary["problems_note"] = " ".join(filter(None, [note, left_out])) or None
    index.findings = finding_table(findings + problems)
    release_memory()
    topics = measure_topics(index, queries, findings)
    describe = partial(find_descriptors, index, scoring.listed)
    summary = analysis.summary | describe_findings(analysis.view(), topics, describe)
    analysis.summary = json.loads(json.dumps(summary))  # Just as a folder would give it back.
    del scoring.listed_tokens


def write_results(run: Path, analysis: Analysis, scoring: Scoring) -> None:
    index, summary = analysis.index, analysis.summary
    release_memory()
    # Packing the report mostly runs outside the interpreter, and what follows mostly inside it.
    with (
        progress("Writing the results", 4) as advance,
        meanwhile(partial(render_report, analysis, scoring), scoring.n_jobs) as report,
    ):
        write_batches(sentence_batches(index), run / output_folder.SENTENCES)
        write_batches(review_batches(index), run / output_folder.REVIEWS)
        advance(1)
        write_batches(mention_batches(index, opinions(index)), run / output_folder.MENTIONS)
        advance(1)
        groups = group_frame(analysis.view())
        write_table(groups, run / output_folder.GROUPS)
        write_file(run / output_folder.WORKBOOK, workbook_bytes(workbook_sheets(summary, groups)))
        release_memory()
        save_index(run, index, summary)
        as_json = json.dumps(summary, ensure_ascii=False, indent=1).encode(errors="replace")
        write_file(run / output_folder.SUMMARY, as_json)
        advance(1)
        write_file(run / output_folder.REPORT, report.result())
        advance(1)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
