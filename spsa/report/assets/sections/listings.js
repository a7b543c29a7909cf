// The reviews behind a count, one item each.

const QUOTES_AT_FIRST = 3;
const QUOTES_ACROSS_AT_FIRST = 6;
const NONE_HELD = "This file's sample of the text has none of them.";

const heldNote = (held, total) => held < total && ` This file's sample of the text has ${count(held)} of them.`;

const quoteLegend = () =>
  html(
    "p",
    { class: "legend" },
    html("mark", {}, "the match"),
    html("span", { class: "pulls-negative" }, "pulled towards negative"),
    html("span", { class: "pulls-positive" }, "pulled towards positive"),
    html("span", { class: "aside" }, "another clause, not counted"),
  );

function labelColumn(label, size, held, list) {
  const name = facts.labels[label];
  return html(
    "div",
    { class: `quotes ${name}` },
    html("h4", {}, labelTag(name), html("span", {}, size)),
    held && smallPrint(held),
    list,
  );
}

function quotesOf(view, { matches }, clauses, explained, atFirst) {
  const draw = (clause) => quoteOf(view, clause, matches, explained);
  return growingList(bestClauses(view.text, clauses), countReviews(view.text, clauses), draw, atFirst);
}

// A column for each label, with the reviews in which any matching clause has it.
function quoteColumns(view, result) {
  const { text } = view;
  const columns = facts.labels.map((_, label) => {
    const clauses = numbersWhere(result.matches.clauses, (clause) => text.labels[clause] === label);
    const held = countReviews(text, clauses);
    const total = Math.max(held, result.saying[label]);
    const size = plural(total, result.sampled ? "sampled review" : "review");
    return (
      total && labelColumn(label, size, heldNote(held, total), quotesOf(view, result, clauses, true, QUOTES_AT_FIRST))
    );
  });
  if (!columns.some(Boolean)) return note(NONE_HELD);
  const overlaps = sum(result.saying) > result.reviews;
  return [
    quoteLegend(),
    html("div", { class: "columns" }, columns),
    overlaps &&
      smallPrint(
        "A review that says different things of it stands in several columns; in the shares, its one vote is divided.",
      ),
  ];
}

function quoteList(view, result, explained) {
  const { clauses } = result.matches;
  const held = heldNote(countReviews(view.text, clauses), result.reviews);
  const list = quotesOf(view, result, clauses, explained, QUOTES_ACROSS_AT_FIRST);
  return [held && smallPrint(held), explained && quoteLegend(), html("div", { class: "quotes across" }, list)];
}

function newestFirst({ days }) {
  const known = days.map((day) => (Number.isNaN(day) ? -Number.MAX_VALUE : day));
  return [...days.keys()].sort((a, b) => known[b] - known[a]);
}

// With nothing to search for, the answer is the reviews in view, or those of one label.
function reviewListing(view, only) {
  const { table, text, choice, chosen } = view;
  const inView = numbersWhere((table.newestFirst ??= newestFirst(table)), (review) => chosen.reviews[review]);
  const byLabel = facts.labels.map((_, label) => numbersWhere(inView, (review) => table.labels[review] === label));
  const listOf = (reviews, atFirst) => {
    const held = numbersWhere(reviews, (review) => text.places[review] >= 0);
    return [
      heldNote(held.length, reviews.length),
      growingList(held.values(), held.length, (review) => openingOf(view, review), atFirst),
    ];
  };
  const order = facts.period ? ", the newest first" : "";
  const filters = hasFilters(choice) && html("small", {}, filtersInWords(choice), ".");
  const size = (n) => [html("b", { id: "n-reviews" }, count(n)), n === 1 ? " review" : " reviews"];
  if (only >= 0) {
    const [held, list] = listOf(byLabel[only], QUOTES_ACROSS_AT_FIRST);
    const kind = only === NO_EVIDENCE ? "could not be read" : `read as ${facts.labels[only]}`;
    return [
      [size(byLabel[only].length), ` ${kind}${order}.`, filters],
      [held && smallPrint(held), html("div", { class: "quotes across" }, list)],
    ];
  }
  const columns = byLabel.map(
    (reviews, label) =>
      reviews.length && labelColumn(label, plural(reviews.length, "review"), ...listOf(reviews, QUOTES_AT_FIRST)),
  );
  return [[size(chosen.size), `${order}.`, filters], html("div", { class: "columns" }, columns)];
}
