// The problems and the strengths, under their topics.

const FINDINGS_AT_FIRST = 8;
const QUOTES_WEIGHED = 20;

function findingsSection(shownView) {
  const view = { ...shownView, quotedSentences: new Set() };
  const { problems, strengths } = view.figures;
  // One scale serves both lists, so that their bars can be compared.
  const largest = Math.max(...[...problems, ...strengths].map((finding) => finding.share));
  return [
    findingsCard(view, "problems", "Problems", "negative", largest, facts.problemsNote),
    findingsCard(view, "strengths", "Strengths", "positive", largest),
  ];
}

function findingsCard(view, key, title, label, largest, remark) {
  const { choice, chosen, figures } = view;
  const { classAt, toggle } = folding(choice, key, figures[key].length, FINDINGS_AT_FIRST, key);
  const topics = new Map();
  figures[key].forEach((finding, at) => topics.set(finding.topic, [...(topics.get(finding.topic) ?? []), at]));
  const lists = [...topics].map(([topic, places]) =>
    html(
      "div",
      { class: classAt(places[0]) },
      html("h3", {}, named(topic ?? "In general")),
      html("ol", {}, places.map((at) => html("li", { class: classAt(at) }, findingItem(view, figures[key][at], label, largest)))),
    ),
  );
  const none = hasFilters(choice) ? `None of the report's ${key} comes up in these reviews.` : `No ${key} come up often enough to name.`;
  return html(
    "div",
    { class: `card findings ${label}`, id: key, tabindex: -1 },
    html(
      "div",
      { class: "heading" },
      html("h2", {}, html("span", { class: `tag ${label}`, "aria-hidden": true }, MARKS[label]), ` ${title}`),
      html("span", { class: "source" }, `Share of ${plural(chosen.size, "review")}`),
    ),
    remark && note(remark),
    lists.length ? lists : !(remark && !hasFilters(choice)) && note(none),
    toggle,
  );
}

function findingItem(view, finding, label, largest) {
  const { choice, chosen, figures } = view;
  const { name, mean_rating, others_rating } = finding;
  const change = figures.changes.find((one) => one.name === name);
  const cell = view.ownGroup?.rates.find((one) => one.problem === name);
  const details = [
    opening(choice, { problem: name }, plural(finding.reviews, "review")),
    mean_rating !== null && others_rating !== null && `rated ${rating(mean_rating)}, the others ${rating(others_rating)}`,
    Number.isFinite(cell?.others_rate) && `elsewhere ${rate(cell.others_rate)} of reviews`,
  ];
  return [
    html(
      "div",
      { class: "finding" },
      html("h4", {}, named(name), change && directionTag(change), cell?.stands_out && html("span", { class: "flag rising" }, "stands out")),
      meter(finding.share / largest, label),
      html("b", {}, rate(finding.share)),
    ),
    html("div", { class: "details" }, smallPrint(joined(details, " · ")), sparkline(finding.trend, chosen.periodSizes)),
    findingQuote(view, finding),
  ];
}

// A sentence that lists several findings is quoted for one of them only, if others can be had.
function findingQuote(view, { place }) {
  const { text, chosen, quotedSentences } = view;
  if (!text) return !view.textFault && html("blockquote", { class: "aside" }, "Loading the quotes…");
  const matches = matchesWhere(text, text.statements[place], (clause) => chosen.reviews[text.clauseReviews[clause]]);
  const weighed = [];
  for (const clause of bestClauses(text, matches.clauses)) {
    weighed.push(clause);
    if (!quotedSentences.has(text.clauseSentences[clause]) || weighed.length === QUOTES_WEIGHED) break;
  }
  if (!weighed.length) return smallPrint(NONE_HELD);
  quotedSentences.add(text.clauseSentences[weighed.at(-1)]);
  return quoteOf(view, weighed.at(-1), matches);
}
