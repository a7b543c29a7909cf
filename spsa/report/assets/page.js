// Draws the overview's charts, and answers the search form.

const TYPING_PAUSE_MS = 150;
const MOST_FORMS = 8;
const sampled = facts.indexedReviews < facts.reviews;
const form = byId("search-form");
const loading = loadIndex();

function topicButton(query) {
  return html("button", { type: "button", class: "link", "data-query": query }, query.replaceAll('"', ""));
}

function drawOverview() {
  const rows = (pairs) => pairs.map(([name, tally]) => ({ name, ...tally }));
  const rating = facts.scale ? [["Rating", (row) => row.mean_rating?.toFixed(2) ?? "–", "number"]] : [];
  if (byId("trend")) show(byId("trend"), trendChart(rows(facts.trend), rating));
  if (byId("groups")) {
    const complaint = (row) => row.complaint && fill(topicButton(row.complaint), { "data-group": row.name }, []);
    show(byId("groups"), groupTable(rows(facts.groups), [...rating, ["Stand-out complaint", complaint, "words"]]));
  }
}

function shareFigures(shares) {
  const figures = CLASSES.map((name) =>
    html(
      "div",
      { class: "figure", id: `share-${name}` },
      labelTag(name),
      html("b", {}, percent(shares[name].share)),
      html("small", {}, `likely ${percent(shares[name].low)} to ${percent(shares[name].high)}`),
    ),
  );
  return [html("div", { class: "figures" }, figures), fill(shareBar(shares), { class: "bar tall" }, [])];
}

function comparison(result, split) {
  const [before, after] = [sharesOf(result.before), sharesOf(result.after)];
  const points = (share) =>
    Math.round(100 * share).toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−");
  const changes = (before.negative && after.negative ? ["negative", "positive"] : []).map((name) => {
    const { share, low, high } = difference(before[name], after[name]);
    const finding = low <= 0 && 0 <= high ? "could be chance" : "more than chance";
    return html("p", {}, labelTag(name), ` ${points(share)} points (${points(low)} to ${points(high)}): ${finding}`);
  });
  const rows = [
    { name: `Before ${dateOf(split)}`, shares: before },
    { name: "From then on", shares: after },
  ];
  return html("div", { id: "comparison" }, html("h3", {}, "Before and after"), shareTable("When", rows), changes);
}

function trendOf(result, split) {
  const [first, last] = result.periods;
  if (last <= first) return null;
  const rows = facts.periodNames.map((name, at) => ({ name, shares: sharesOf(result.trend[at]) }));
  const at = periodOf(split);
  const [start, end] = [facts.periodEdges[at], facts.periodEdges[at + 1]];
  const divider = at - first + (split - start) / (end - start);
  const chart = trendChart(rows.slice(first, last + 1), [], Number.isNaN(divider) ? null : divider);
  return html("div", { id: "result-trend" }, html("h3", {}, `These mentions by ${facts.period}`), chart);
}

function groupsOf(index, result) {
  const rows = result.groups
    .map((votes, at) => ({ name: index.groupNames[at], shares: sharesOf(votes) }))
    .filter((row) => row.name && row.shares.reviews);
  const heading = html("h3", {}, "These mentions by group");
  return rows.length > 1 && html("div", { id: "result-groups" }, heading, groupTable(rows));
}

function headline(result, exact) {
  const strong = (id, number) => html("b", { id }, count(number));
  if (exact) return [strong("n-reviews", exact.reviews), ` of all ${plural(facts.reviews, "review")} mention it.`];
  return [
    strong("n-reviews", result.reviews),
    " of ",
    strong("n-searched", result.reviewsSearched),
    `${sampled ? " sampled" : ""} reviews mention it, in `,
    strong("n-sentences", result.sentences),
    result.sentences === 1 ? " sentence." : " sentences.",
  ];
}

function noMatch(query, result) {
  const words = query.split(/\s+/);
  const apart = words.length > 1 && !/[+,]/.test(query);
  return [
    `No match in ${plural(result.reviewsSearched, sampled ? "sampled review" : "review")}. `,
    apart && ["For these words in any order, try ", topicButton(words.join(" + ")), "."],
  ];
}

async function answer() {
  const index = await loading;
  const query = form.elements.query.value.trim();
  const day = (name) => (form.elements[name]?.valueAsNumber ?? NaN) / DAY_MS;
  const filters = { group: Number(form.elements.group?.value ?? 0), since: day("since"), until: day("until") };
  const split = day("split");
  const alternatives = parseQuery(index, query);
  const [status, results] = [byId("status"), byId("results")];
  results.dataset.query = query;
  show(results);
  if (!alternatives.length) return show(status, query && "Type a word to search for.");
  if (filters.since > filters.until) return show(status, "The dates are the wrong way round.");

  const result = search(index, alternatives, { ...filters, split });
  const exact = sampled && !Object.values(filters).some(Boolean) && exactTotals(index, query, alternatives);
  const { reviews, votes } = exact || result;
  if (!reviews) return show(status, noMatch(query, result));
  const shares = sharesOf(votes);
  const notes = [
    result.forms.length > 1 && `Found as ${result.forms.slice(0, MOST_FORMS).join(", ")}.`,
    reviews > shares.reviews && `Left out of the shares for want of known words: ${count(reviews - shares.reviews)}.`,
    shares.reviews && !shares.negative && "That is most of them, so no shares are given.",
    sampled &&
      `${exact ? "The tables and charts below the shares" : "These figures"} come from a random` +
        ` ${count(facts.indexedReviews)} of the ${count(facts.reviews)} reviews.`,
  ];
  show(status, headline(result, exact), html("small", {}, notes.filter(Boolean).join(" ")));
  show(
    results,
    shares.negative && [shareFigures(shares), !Number.isNaN(split) && comparison(result, split)],
    html("h3", {}, "In their words"),
    quoteColumns(index, result),
    shares.negative && [trendOf(result, split), groupsOf(index, result)],
  );
}

async function prepareForm() {
  const { groupNames } = await loading;
  const options = groupNames.map((name, at) => new Option(name, at)).slice(1);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  if (form.elements.group) fill(form.elements.group, {}, options.sort((a, b) => compare(a.text, b.text)));
  document.body.dataset.ready = "true";
}

let typing;
function answerNow(event) {
  event?.preventDefault();
  clearTimeout(typing);
  return answer();
}

form.addEventListener("submit", answerNow);
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(answer, TYPING_PAUSE_MS);
});
document.addEventListener("click", async (event) => {
  const { query, group } = event.target.closest("button[data-query]")?.dataset ?? {};
  if (!query) return;
  const { groupNames } = await loading;
  // A finding above is about all reviews, or one group's; a suggestion keeps the filters.
  if (!event.target.closest("#search")) {
    form.reset();
    if (group) form.elements.group.value = Math.max(0, groupNames.indexOf(group));
  }
  form.elements.query.value = query;
  await answerNow();
  byId("search").focus({ preventScroll: true });
  byId("search").scrollIntoView();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  form.elements.query.select();
  form.elements.query.focus();
});

drawOverview();
prepareForm().catch(() => show(byId("status"), "This browser cannot open the search index; try a newer one."));
