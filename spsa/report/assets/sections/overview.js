// How the reviews in view read and are rated, and those whose words and rating disagree.

const FEW_IN_VIEW = 30;
const TALLEST_RATING_BAR = 64;
const CONTRADICTIONS_AT_FIRST = 2;

function overviewSection(view) {
  const { overall } = view.figures;
  return [
    html(
      "div",
      {},
      html("h2", {}, "How the reviews read"),
      overall.shares.negative ? overallShares(view) : note(whyWithheld(view)),
      view.elsewhere?.shares.negative && sharesElsewhere(view.elsewhere),
      overall.reviews < FEW_IN_VIEW &&
        note(`With only ${plural(overall.reviews, "review")}, any figure here can be far off by chance.`),
    ),
    overall.mean_rating !== null && html("div", {}, html("h2", {}, "How they are rated"), ratingFigures(view)),
  ];
}

function overallShares({ choice, figures: { overall } }) {
  const { shares } = overall;
  const unread = overall.reviews - shares.reviews;
  const reviewsOf = (label, n) => opening(choice, { label }, plural(n, "review"));
  return [
    shareFigures(shares, (name) => reviewsOf(name, shares[name].share * shares.reviews)),
    unread &&
      smallPrint(
        "Left out, as the model knows none of their words: ",
        reviewsOf(facts.labels[NO_EVIDENCE], unread),
        ".",
      ),
  ];
}

function sharesElsewhere({ reviews, shares }) {
  const parts = CLASSES.map((name) => `${percent(shares[name].share)} ${name}`);
  return html("p", { class: "elsewhere" }, `Elsewhere, in ${plural(reviews, "review")}: ${parts.join(", ")}.`);
}

function whyWithheld({ table, figures: { overall } }) {
  if (overall.reviews === table.size) return facts.withheld;
  const unread = overall.reviews - overall.shares.reviews;
  return `${count(unread)} of ${plural(overall.reviews, "review")} could not be read, so no shares are given.`;
}

function ratingFigures({ table, chosen, elsewhere, figures: { overall } }) {
  const counts = ratingCounts(table, chosen);
  const bars = counts.map((n, at) =>
    html(
      "li",
      {},
      html("small", {}, count(n)),
      html("i", { style: `height:${(TALLEST_RATING_BAR * n) / Math.max(...counts)}px` }),
      html("b", {}, `${Number(facts.ratingSteps[at].toPrecision(3))}`),
    ),
  );
  const average = html(
    "div",
    { class: "figure" },
    html("span", { class: "tag" }, "average"),
    html("b", {}, rating(overall.mean_rating, 2)),
    html("small", {}, `from ${facts.scale[0]} to ${facts.scale[1]}`),
  );
  const unrated = overall.reviews - sum(counts);
  return [
    html("div", { class: "ratings" }, average, html("ol", { "aria-label": "Reviews by rating" }, bars)),
    Number.isFinite(elsewhere?.mean_rating) &&
      html("p", { class: "elsewhere" }, `Elsewhere: ${rating(elsewhere.mean_rating, 2)}.`),
    unrated && smallPrint(`Without a rating: ${plural(unrated, "review")}.`),
  ];
}

function contradictionsSection(view) {
  const { table, text, chosen } = view;
  const reviews = table.contradictions.filter((review) => chosen.reviews[review]);
  if (!reviews.length) return null;
  const held = reviews.filter((review) => text?.places[review] >= 0);
  const draw = (review) => [
    html("p", { class: "source" }, "Reads ", labelTag(facts.labels[table.labels[review]])),
    openingOf(view, review),
  ];
  return [
    html("h2", {}, "Words and rating disagree"),
    html(
      "p",
      { class: "lead" },
      `${plural(reviews.length, "review")} read${reviews.length === 1 ? "s" : ""} as the opposite of the rating given: a slip, irony, or the model's mistake.`,
      text && heldNote(held.length, reviews.length),
    ),
    html("div", { class: "across" }, growingList(held.values(), held.length, draw, CONTRADICTIONS_AT_FIRST)),
  ];
}
