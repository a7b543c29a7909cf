// The problems and the strengths, under their topics.

const FINDINGS_AT_FIRST = 8;
const QUOTES_WEIGHED = 8;

function findingsSection(shownView) {
  const view = { ...shownView, quotedSentences: new Set(), isUsual: usualLanguageTest(shownView) };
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
  const { item, toggle } = folding(choice, key, figures[key].length, FINDINGS_AT_FIRST, key);
  const entry = (at) => item(at, "li", "", () => findingItem(view, figures[key][at], label, largest));
  const lists = byTopic(figures[key]).map(({ topic, places }) =>
    item(places[0], "div", "", () => [html("h3", {}, named(topic ?? "In general")), html("ol", {}, places.map(entry))]),
  );
  const none = hasFilters(choice)
    ? `None of the report's ${key} comes up in these reviews.`
    : `No ${key} come up often enough to name.`;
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

// A topic stands where its commonest finding ranks. Findings without a topic each keep their own rank.
function byTopic(findings) {
  const blocks = [];
  findings.forEach(({ topic }, at) => {
    const block = (topic ? blocks : blocks.slice(-1)).find((one) => one.topic === topic);
    if (block) block.places.push(at);
    else blocks.push({ topic, places: [at] });
  });
  return blocks;
}

function findingItem(view, finding, label, largest) {
  const { choice, chosen, figures } = view;
  const { name } = finding;
  const change = figures.changes.find((one) => one.name === name);
  const cell = view.ownGroup?.rates.find((one) => one.problem === name);
  const details = [
    opening(choice, { problem: name }, plural(finding.reviews, "review")),
    ratingsBeside(finding),
    Number.isFinite(cell?.others_rate) && `elsewhere ${rate(cell.others_rate)} of reviews`,
  ];
  return [
    html(
      "div",
      { class: "finding" },
      html(
        "h4",
        {},
        named(name),
        change && directionTag(change),
        cell?.stands_out && html("span", { class: "flag rising" }, "stands out"),
      ),
      meter(finding.share / largest, label),
      html("b", {}, rate(finding.share)),
    ),
    html(
      "div",
      { class: "details" },
      smallPrint(
        joined(
          details.map((part) => part && html("span", { class: "whole" }, part)),
          " · ",
        ),
      ),
      sparkline(finding.trend, chosen.periodSizes),
    ),
    findingQuote(view, finding),
  ];
}

// The best quote that is in the reviews' usual language and not yet in use, or else the best of all.
function findingQuote(view, { place }) {
  const { text, chosen, quotedSentences } = view;
  if (!text) return !view.textFault && html("blockquote", { class: "aside" }, "Loading the quotes…");
  const matches = matchesWhere(text.statements[place], (clause) => chosen.reviews[text.clauseReviews[clause]]);
  const weighed = [];
  for (const clause of bestClauses(text, matches.clauses)) if (weighed.push(clause) === QUOTES_WEIGHED) break;
  if (!weighed.length) return smallPrint(NONE_HELD);
  const fits = (one) => !quotedSentences.has(text.clauseSentences[one]) && view.isUsual(text.clauseReviews[one]);
  const clause = weighed.find(fits) ?? weighed[0];
  quotedSentences.add(text.clauseSentences[clause]);
  return html("div", { class: "quote" }, quoteOf(view, clause, matches));
}

// A test of whether a review is in the commonest language of those in view.
function usualLanguageTest({ table, chosen }) {
  if (!table.columns.has(LANGUAGE)) return () => true;
  const { codes, values } = table.columns.get(LANGUAGE);
  const counts = values.map(() => 0);
  for (let review = 0; review < table.size; review++) counts[codes[review]] += chosen.reviews[review];
  return (review) => counts[codes[review]] === Math.max(...counts);
}
