// Every figure of the overview, for the reviews that a filter leaves. The twin of view.py.
//
// The figures have the names that summary.json gives them. What Python keys by period or by group is
// a list here, whose entries have a `name`.

const [PROBLEM, STRENGTH, TOPIC] = facts.kinds;

const findingsOf = (table, kind) => table.findings.filter((finding) => finding.kind === kind);

// Adds up reviews: their labels, and the ratings of those that have one.
class Tally {
  votes = noVotes();
  points = 0;
  rated = 0;

  add(table, review) {
    this.votes[table.labels[review]]++;
    if (Number.isNaN(table.ratings[review])) return;
    this.points += table.ratings[review];
    this.rated++;
  }

  describe() {
    const { votes, points, rated } = this;
    return { votes, reviews: sum(votes), mean_rating: meanOf(points, rated), shares: sharesOf(votes) };
  }
}

const meanOf = (total, n) => (n ? total / n : null);

function describeView(table, chosen, split) {
  const [overall, undated, trend] = [new Tally(), new Tally(), facts.periodNames.map(() => new Tally())];
  for (let review = 0; review < table.size; review++) {
    if (!chosen.reviews[review]) continue;
    overall.add(table, review);
    (chosen.periods[review] < 0 ? undated : trend[chosen.periods[review]]).add(table, review);
  }
  const measure = (reviews) => measureFinding(table, chosen, overall, reviews);
  const ranked = (kind) =>
    findingsOf(table, kind)
      .map(({ name, topic, place, reviews }) => ({ name, topic, place, ...measure(reviews) }))
      .filter((finding) => finding.reviews)
      .sort((a, b) => b.reviews - a.reviews);
  return {
    overall: overall.describe(),
    problems: ranked(PROBLEM),
    strengths: ranked(STRENGTH),
    ...describeChanges(table, chosen, findingsOf(table, PROBLEM), split),
    trend: trend.map((tally, at) => ({ name: facts.periodNames[at], ...tally.describe() })),
    undated: undated.describe(),
    topics: findingsOf(table, TOPIC).map((topic) => ({
      topic,
      mentions: numbersWhere(topic.reviews, (review) => chosen.reviews[review]).length,
      negative: measure((topic.complaining ??= mentionsSaying(topic, NEGATIVE).reviews)),
      positive: measure((topic.praising ??= mentionsSaying(topic, POSITIVE).reviews)),
    })),
  };
}

// How many of these reviews are in view, when, and how they and all the others are rated.
function measureFinding(table, chosen, overall, reviews) {
  const [own, counts] = [new Tally(), facts.periodNames.map(() => 0)];
  for (let at = 0; at < reviews.length; at++) {
    const review = reviews[at];
    if (!chosen.reviews[review]) continue;
    own.add(table, review);
    if (chosen.periods[review] >= 0) counts[chosen.periods[review]]++;
  }
  return {
    reviews: sum(own.votes),
    share: meanOf(sum(own.votes), chosen.size),
    mean_rating: meanOf(own.points, own.rated),
    others_rating: meanOf(overall.points - own.points, overall.rated - own.rated),
    trend: counts.map((n, at) => ({
      name: facts.periodNames[at],
      reviews: n,
      share: meanOf(n, chosen.periodSizes[at]),
    })),
  };
}

// The largest groups, and any with one of the `wanted` names, each with its `rates` of the problems.
function describeGroups(table, chosen, wanted = []) {
  const { values } = table.columns.get(GROUP);
  const filled = [...values.keys()].filter((group) => group && chosen.groupSizes[group]);
  filled.sort((a, b) => chosen.groupSizes[b] - chosen.groupSizes[a]);
  const listed = filled.filter((group, at) => at < facts.mostGroups || wanted.includes(values[group]));
  const tallies = new Map([0, ...listed].map((group) => [group, new Tally()]));
  for (let review = 0; review < table.size; review++) {
    if (chosen.reviews[review]) chosen.forEachGroup(review, (group) => tallies.get(group)?.add(table, review));
  }
  const ratesOf = ratesByGroup(chosen, findingsOf(table, PROBLEM));
  const describe = (group) => {
    const rates = ratesOf(group);
    const stands_out = rates.filter((cell) => cell.stands_out).sort((a, b) => excessOf(b) - excessOf(a));
    return { name: values[group], ...tallies.get(group).describe(), rates, stands_out };
  };
  return { n_groups: filled.length, groups: listed.map(describe), ungrouped: describe(0) };
}

// The reviews of a wider selection that are not among the chosen ones.
function describeRest(table, wider, chosen) {
  const rest = new Tally();
  for (let review = 0; review < table.size; review++) {
    if (wider.reviews[review] && !chosen.reviews[review]) rest.add(table, review);
  }
  return rest.describe();
}

// Reviews by the nearest of the histogram's ratings.
function ratingCounts(table, chosen) {
  const steps = facts.ratingSteps;
  const counts = steps.map(() => 0);
  for (let review = 0; review < table.size; review++) {
    if (!chosen.reviews[review] || Number.isNaN(table.ratings[review])) continue;
    let at = 0;
    while (at + 1 < steps.length && table.ratings[review] >= (steps[at] + steps[at + 1]) / 2) at++;
    counts[at]++;
  }
  return counts;
}
