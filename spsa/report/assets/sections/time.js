// What changed: the problems that are rising or falling, and the sentiment by period.

const directionTag = ({ direction }) =>
  html("span", { class: `flag ${direction}` }, `${direction === "rising" ? "↗" : "↘"} ${direction}`);

const stretchNames = ({ since, split, until }) => [daysName(since, dayBefore(split)), daysName(split, until)];

function changesSection(view) {
  const { choice, figures, split } = view;
  const title = html("h2", {}, "What changed");
  if (!facts.period) return [title, note("These reviews have no dates, so nothing can be said of change.")];
  const periods = spanned(figures.trend, (row) => row.reviews);
  const undated = figures.undated.reviews;
  return [
    title,
    figures.changes.length
      ? html(
          "ul",
          { class: "changes" },
          figures.changes.map((one) => changeItem(choice, one)),
        )
      : note(whyNoChange(view)),
    figures.compared.length > 0 &&
      findingsOf(view.table, PROBLEM).length > 0 &&
      smallPrint(
        `Compared: ${figures.compared.map((one) => stretchNames(one).reverse().join(" against ")).join("; ")}.`,
        " A change is listed only if it is beyond chance, allowing for the number of problems and the mix of groups.",
      ),
    periods.length > 1 &&
      html(
        "div",
        { id: "trend" },
        html("figure", {}, html("h3", {}, "How the reviews read over time"), sentimentChart(periods, split)),
        periodTable(periods, [reviewsColumn(), ...SENTIMENT_COLUMNS, ...RATING_COLUMNS]),
      ),
    undated && smallPrint(`In no period, for want of a date near the others: ${plural(undated, "review")}.`),
  ];
}

function whyNoChange({ table, figures, split }) {
  if (!findingsOf(table, PROBLEM).length) return "No problems were found, so none can be followed over time.";
  if (figures.compared.length) return "No problem has risen or fallen by more than chance.";
  const sides = split ? `on each side of ${dayName(split)}` : "in each of two stretches";
  return `There are too few dated reviews to tell: it takes ${facts.fewestReviewsASide} ${sides}.`;
}

function changeItem(choice, change) {
  const side = (share, reviews, since, until) =>
    html(
      "div",
      {},
      html("b", {}, rate(share)),
      smallPrint(
        opening(choice, { problem: change.name, since, until }, plural(reviews, "review")),
        `, ${daysName(since, until)}`,
      ),
    );
  return html(
    "li",
    {},
    html("h4", {}, opening(choice, { problem: change.name }, named(change.name)), directionTag(change)),
    side(change.rate_before, change.reviews_before, change.since, dayBefore(change.split)),
    side(change.rate_after, change.reviews_after, change.split, change.until),
  );
}
