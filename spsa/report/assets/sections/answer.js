// The answer to a search, or to a click on a count: how often it comes up, when, where, and how it is felt.

const MOST_FORMS = 8;

// The line that states the answer, and all that goes below it.
function answerTo(view) {
  const { table, text, choice, chosen } = view;
  const label = facts.labels.indexOf(choice.label);
  const query = choice.query.trim();
  const finding = table.findings.find(({ kind, name }) => kind !== TOPIC && name === choice.problem);
  if (choice.label && label < 0) return [`There is no label “${shortened(choice.label)}”.`];
  if (choice.problem && !finding) return [`This report has no problem or strength “${shortened(choice.problem)}”.`];
  if (!text) return [view.textFault ?? "The reviews' text is still loading. The answer will come here."];
  if (!finding && !query) return reviewListing(view, label);
  if (query.length > rules.longest) return [`A query can have ${rules.longest} characters at most.`];
  if (!finding && !parseQuery(text, query).length) return ["Type a word to search for."];

  const result = search(table, text, chosen, { query, finding, label, split: view.split });
  const subject = html("q", {}, named(finding?.name ?? query));
  const { reviews, shares } = result.totals ?? result;
  if (!reviews) return [noMatch(view, subject, result, !finding && query)];
  // The clauses of a finding, or of one label, all read alike, so their shares would say nothing.
  const isFelt = !finding && label < 0;
  const likely = (name) => `likely ${percent(shares[name].low)} to ${percent(shares[name].high)}`;
  return [
    headline(view, subject, result, finding, label),
    [
      isFelt && shares.negative && shareFigures(shares, likely),
      html("h3", {}, "In their words"),
      isFelt ? quoteColumns(view, result) : quoteList(view, result, !finding),
      result.reviews > 0 && [
        comparisonOf(view, result, isFelt),
        trendOf(view, result, isFelt),
        groupsOf(view, result, isFelt),
      ],
    ],
  ];
}

function headline({ table, text, choice }, subject, result, finding, label) {
  const { reviews, searched, shares, rate: often } = result.totals ?? result;
  const verb = finding ? "say so" : (["complain of it", "are neutral on it", "praise it"][label] ?? "mention it");
  const isSampled = result.sampled && !result.totals;
  const unread = !finding && label < 0 ? reviews - shares.reviews : 0;
  const notes = [
    hasFilters(choice) && [filtersInWords(choice), "."],
    result.forms.length > 1 && ["Found as ", joined(result.forms.slice(0, MOST_FORMS).map(named), ", "), "."],
    label === NO_EVIDENCE && "These are the mentions that could not be read.",
    unread && `Left out of the shares for want of known words: ${count(unread)}.`,
    unread && !shares.negative && "That is most of them, so no shares are given.",
    isSampled && `This file searches a random ${count(text.size)} of the ${plural(table.size, "review")}.`,
  ];
  return [
    subject,
    ": ",
    html("b", { id: "n-reviews" }, count(reviews)),
    " of ",
    html("b", { id: "n-searched" }, count(searched)),
    `${isSampled ? " sampled" : ""} reviews (`,
    html("span", { id: "rate" }, rate(often.share)),
    `) ${verb}.`,
    html("small", {}, joined(notes, " ")),
  ];
}

function noMatch({ text, choice }, subject, result, query) {
  const searched = plural(result.searched, result.sampled ? "sampled review" : "review");
  if (result.hidden) {
    const hidden = plural(result.hidden, result.sampled ? "sampled review" : "review");
    return [subject, `: the filters hide all that match (${hidden}). `, clearButton()];
  }
  const [[part, ...parts], ...alternatives] = splitQuery(query || "");
  const apart = part.typed.trim().split(/\s+/).join(" + ");
  const helps =
    !parts.length && !alternatives.length && !part.exact && findMatches(text, parseQuery(text, apart)).starts.length;
  return [
    subject,
    `: no match in ${searched}. `,
    helps &&
      apart.includes(" + ") && ["For these words in any order, try ", opening(choice, { query: apart }, apart), "."],
  ];
}

const breakdown = (id, title, result, ...children) =>
  html("div", { id }, html("h3", {}, title, result.sampled && html("small", {}, " in the sample")), children);

const RATE_COLUMN = {
  key: "rate",
  title: "Share of reviews",
  kind: "number",
  cell: (row) => rate(row.rate?.share),
  value: (row) => row.rate?.share,
};

const breakdownColumns = (isFelt, sizes = reviewsColumn()) => [
  sizes,
  { title: "Out of", kind: "number", cell: (row) => count(row.searched) },
  RATE_COLUMN,
  ...(isFelt ? SENTIMENT_COLUMNS : []),
];

function comparisonOf({ split }, result, isFelt) {
  if (!result.comparison) return null;
  const [before, after] = result.comparison;
  const changes = [
    ["Comes up", difference(before.rate, after.rate), 1],
    ...(isFelt ? ["negative", "positive"] : []).map((name) => [
      labelTag(name),
      difference(before.shares[name], after.shares[name]),
      0,
    ]),
  ];
  const lines = changes.map(([title, change, digits]) => {
    if (!change) return null;
    const [share, low, high] = [change.share, change.low, change.high].map((one) => signed(100 * one, digits));
    const verdict = change.low <= 0 && 0 <= change.high ? "could be chance" : "more than chance";
    return html("p", {}, title, ` ${share} points (${low} to ${high}): ${verdict}`);
  });
  const rows = [
    { name: `Before ${dayName(split)}`, ...before },
    { name: "From then on", ...after },
  ];
  return breakdown(
    "comparison",
    "Before and after",
    result,
    tableOf([nameColumn("When"), ...breakdownColumns(isFelt)], rows),
    lines,
  );
}

function trendOf({ split }, result, isFelt) {
  const { trend, undated } = result;
  if (trend.length < 2) return null;
  const charts = [
    html("figure", {}, html("h4", {}, "How often it comes up, as a share of all reviews"), rateChart(trend, split)),
    isFelt && html("figure", {}, html("h4", {}, "How it is felt, where it comes up"), sentimentChart(trend, split)),
  ];
  return breakdown(
    "result-trend",
    "Over time",
    result,
    html("div", { class: isFelt ? "pair" : "" }, charts),
    periodTable(trend, breakdownColumns(isFelt)),
    undated && smallPrint(`In no period, for want of a date near the others: ${plural(undated, "review")}.`),
  );
}

function groupsOf({ choice, where }, result, isFelt) {
  if (where.n_groups < 2 || choice.values.get(GROUP)?.length === 1) return null;
  const rows = result.groups.sort((a, b) => b.reviews - a.reviews).slice(0, facts.mostGroups);
  const sizes = reviewsColumn((row) => viewLink(choice, inGroup(choice, row), "search", count(row.reviews)));
  const columns = [nameColumn(named(facts.groupTitle)), ...breakdownColumns(isFelt, sizes)];
  const isMinor = (row) => (isFelt ? row.reviews : row.searched) < FEW_REVIEWS;
  const first = isFelt ? NEGATIVE_COLUMN : RATE_COLUMN;
  const remarks = [
    rows.length < result.groups.length &&
      `These are the ${count(rows.length)} of ${count(result.groups.length)} groups in which it comes up most.`,
    rows.some(isMinor) && `Rows that rest on fewer than ${FEW_REVIEWS} reviews are grey, and come last.`,
    result.ungrouped && `Without a group: ${plural(result.ungrouped, "review")}.`,
  ];
  const table = rows.length > 0 && sortableTable(choice, "matches", "groups", columns, rows, { first, isMinor });
  return breakdown("result-groups", "Where it comes up", result, table, smallPrint(joined(remarks, " ")));
}
