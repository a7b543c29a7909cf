// What the reviews say about a word, a phrase or a finding. The twin of search.py.

// Besides the figures, the result has the `matches` in view, and the number of reviews `hidden` by the
// filters. It is `sampled` if its figures rest on a sample, and then may have exact `totals` too.
function search(table, text, chosen, { query, finding, label, split }) {
  const alternatives = finding ? null : parseQuery(text, query);
  const found = finding ? text.statements[finding.place] : matchesOf(text, query, alternatives);
  const hasLabel = (clause) => label < 0 || text.labels[clause] === label;
  const matches = matchesWhere(found, (clause) => hasLabel(clause) && chosen.reviews[text.clauseReviews[clause]]);
  // The page knows the reviews of a finding, and of a listed topic, even where it lacks their text.
  const whole = text.sampled && label !== NO_EVIDENCE && (finding ?? topicAsked(table, query));
  const mentions = whole ? (label < 0 ? whole : mentionsSaying(whole, label)) : mentionsIn(text, matches.clauses);
  const sampled = text.sampled && !whole;
  const figures = describeMentions(table, sampled ? withText(table, chosen, text) : chosen, mentions, dayOf(split));
  const inAllReviews = () => (whole ? mentions : mentionsIn(text, matchesWhere(found, hasLabel).clauses));
  return {
    ...figures,
    matches,
    sampled,
    forms: finding ? [] : formsFound(text, matches),
    hidden: figures.reviews ? 0 : inAllReviews().reviews.length,
    totals: sampled && label < 0 && alternatives && chosen.size === table.size ? wordTotals(text, alternatives) : null,
  };
}

// The last query's matches are kept, since a reader often tries several filters on one search.
function matchesOf(text, query, alternatives) {
  if (text.lastSearch?.query !== query) text.lastSearch = { query, found: findMatches(text, alternatives) };
  return text.lastSearch.found;
}

function topicAsked(table, query) {
  return findingsOf(table, TOPIC).find((topic) => fold(topic.query) === fold(query.trim()));
}

function describeMentions(table, searched, { reviews, votes }, split) {
  const [total, before, after] = [noVotes(), noVotes(), noVotes()];
  const [trend, groups] = [facts.periodNames.map(noVotes), new Map()];
  const saying = noVotes();
  let vote;
  const addToGroup = (group) => addVote(groups.get(group) ?? groups.set(group, noVotes()).get(group), vote);
  for (let at = 0; at < reviews.length; at++) {
    const review = reviews[at];
    if (!searched.reviews[review]) continue;
    vote = votes[at];
    addVote(total, vote);
    if (searched.periods[review] >= 0) addVote(trend[searched.periods[review]], vote);
    if (table.days[review] < split) addVote(before, vote);
    if (table.days[review] >= split) addVote(after, vote);
    for (let label = 0; label < vote.length; label++) if (vote[label]) saying[label]++;
    searched.forEachGroup(review, addToGroup);
  }
  const { values } = table.columns.get(GROUP);
  const periods = trend.map((sums, at) => ({ name: facts.periodNames[at], ...rowOf(sums, searched.periodSizes[at]) }));
  const side = (sums, passes) =>
    rowOf(sums, numbersWhere(searched.reviews, (isIn, review) => isIn && passes(table.days[review])).length);
  return {
    ...rowOf(total, searched.size),
    saying,
    trend: spanned(periods, (row) => row.searched),
    undated: Math.round(sum(total)) - sum(periods.map((row) => row.reviews)),
    groups: [...groups]
      .filter(([group]) => group)
      .map(([group, sums]) => ({ name: values[group], ...rowOf(sums, searched.groupSizes[group]) })),
    ungrouped: Math.round(sum(groups.get(0) ?? [])),
    comparison: Number.isNaN(split) ? null : [side(before, (day) => day < split), side(after, (day) => day >= split)],
  };
}

// How many of the `searched` reviews cast these votes, and how they divide.
function rowOf(votes, searched) {
  const reviews = Math.round(sum(votes));
  return { votes, reviews, searched, rate: wilson(reviews, searched), shares: sharesOf(votes) };
}

// The rows from the first to the last that has any reviews.
function spanned(rows, sizeOf) {
  return rows.slice(Math.max(0, rows.findIndex(sizeOf)), rows.findLastIndex(sizeOf) + 1);
}

// A single word's figures among all reviews, which a page with a sample of the text has besides.
function wordTotals(text, alternatives) {
  const [phrase, ...others] = alternatives.flat();
  if (others.length || phrase.exact || phrase.forms.length > 1 || !phrase.forms[0].length) return null;
  const totals = [...text.totals.subarray(4 * phrase.forms[0][0]).subarray(0, 4)];
  const votes = totals.slice(0, NO_EVIDENCE).map((units) => units / facts.voteUnits);
  return rowOf([...votes, totals[3] - sum(votes)], text.places.length);
}
