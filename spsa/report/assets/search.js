// Matching and counting, as matching.py, shares.py and search.py do it.

const [NEGATIVE, NEUTRAL, POSITIVE, NO_EVIDENCE] = [0, 1, 2, 3];
const CLASSES = facts.labels.slice(0, NO_EVIDENCE);

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

function wordTable(index, ids) {
  const table = new Uint8Array(index.words.length);
  for (const id of ids) table[id] = 1;
  return table;
}

function phraseAt(tokens, tables, start, end) {
  if (start + tables.length > end) return false;
  for (let step = 0; step < tables.length; step++) if (!tables[step][tokens[start + step]]) return false;
  return true;
}

// The matches in one sentence, as [first token, number of tokens].
function matchesIn(index, alternatives, sentence) {
  const [first, end] = [index.sentenceTokens[sentence], index.sentenceTokens[sentence + 1]];
  return alternatives.flatMap((phrases) => {
    const found = phrases.map(({ tables }) => {
      const runs = [];
      for (let at = first; at < end; at++) {
        if (phraseAt(index.tokens, tables, at, end)) runs.push([at, tables.length]);
      }
      return runs;
    });
    return found.every((runs) => runs.length) ? found.flat() : [];
  });
}

// Sets `marks` for each clause in which the phrase begins, in the sentences that `allowed` has.
function markPhrase(index, tables, allowed, marks, uses) {
  const { tokens, clauseOffsets, clauseSentences, sentenceTokens } = index;
  const first = tables[0];
  const sentences = new Uint8Array(allowed.length);
  for (let at = 0, clause = 0; at < tokens.length; at++) {
    if (!first[tokens[at]]) continue;
    while (clauseOffsets[clause + 1] <= at) clause++;
    const sentence = clauseSentences[clause];
    if (!allowed[sentence] || !phraseAt(tokens, tables, at, sentenceTokens[sentence + 1])) continue;
    sentences[sentence] = 1;
    if (marks) {
      marks[clause] = 1;
      uses[tokens[at]]++;
    }
  }
  return sentences;
}

function search(index, alternatives, { group, since, until, split }) {
  const wanted = Uint8Array.from(
    index.days,
    (day, review) =>
      (!group || index.reviewGroups[review].includes(group)) &&
      (Number.isNaN(since) || day >= since) &&
      (Number.isNaN(until) || day <= until),
  );
  const searched = new Uint8Array(index.sentenceReviews.length);
  for (let at = 0; at < searched.length; at++) searched[at] = wanted[index.sentenceReviews[at]];
  const marks = new Uint8Array(index.labels.length);
  const uses = new Int32Array(index.words.length);
  for (const phrases of alternatives) {
    for (const phrase of phrases) phrase.tables = phrase.forms.map((ids) => wordTable(index, ids));
    const narrowing = phrases.length > 1 ? phrases : [];
    const shared = narrowing.reduce((allowed, { tables }) => markPhrase(index, tables, allowed), searched);
    for (const { tables } of phrases) markPhrase(index, tables, shared, marks, uses);
  }
  const clauses = [];
  for (let clause = 0; clause < marks.length; clause++) if (marks[clause]) clauses.push(clause);
  const forms = [...new Set(alternatives.flat().flatMap((phrase) => phrase.forms[0]))];
  return {
    alternatives,
    clauses,
    forms: forms.filter((id) => uses[id]).sort((a, b) => uses[b] - uses[a]).map((id) => index.words[id]),
    reviewsSearched: sum(wanted),
    periods: periodsOf(index, wanted),
    ...tally(index, clauses, split, group),
  };
}

function periodOf(day) {
  return Number.isNaN(day) ? -1 : facts.periodEdges.findLastIndex((edge) => edge <= day);
}

// The first and last period that the searched reviews fall in.
function periodsOf(index, wanted) {
  let [first, last] = [Infinity, -Infinity];
  index.days.forEach((day, review) => {
    if (!wanted[review] || !(day >= facts.periodEdges[0] && day < facts.periodEdges.at(-1))) return;
    first = Math.min(first, day);
    last = Math.max(last, day);
  });
  return first <= last ? [periodOf(first), periodOf(last)] : [0, -1];
}

// Each review has one vote, divided as its matching clauses are.
function tally(index, clauses, split, group) {
  const zeros = () => [0, 0, 0, 0];
  const result = {
    reviews: 0,
    sentences: 0,
    votes: zeros(),
    before: zeros(),
    after: zeros(),
    trend: facts.periodNames.map(zeros),
    groups: index.groupNames.map(zeros),
  };
  const reviewOf = (clause) => index.sentenceReviews[index.clauseSentences[clause]];
  for (let at = 0, lastSentence = -1; at < clauses.length; result.reviews++) {
    const review = reviewOf(clauses[at]);
    const counts = [0, 0, 0, 0];
    for (; at < clauses.length && reviewOf(clauses[at]) === review; at++) {
      counts[index.labels[clauses[at]]]++;
      result.sentences += index.clauseSentences[clauses[at]] !== lastSentence;
      lastSentence = index.clauseSentences[clauses[at]];
    }
    const judged = counts[NEGATIVE] + counts[NEUTRAL] + counts[POSITIVE];
    counts[NO_EVIDENCE] = judged ? 0 : 1;
    const groups = (group ? [group] : index.reviewGroups[review]).map((one) => result.groups[one]);
    const day = index.days[review];
    const side = day < split ? result.before : day >= split ? result.after : null;
    for (const sums of [result.votes, ...groups, result.trend[periodOf(day)], side]) {
      if (sums) for (let label = 0; label < counts.length; label++) sums[label] += counts[label] / (judged || 1);
    }
  }
  return result;
}

// Where the page indexes a sample: the votes and matching reviews among all, if it has them.
function exactTotals(index, query, alternatives) {
  const topic = facts.topicTotals.find(([known]) => fold(known) === fold(query));
  if (topic) return { votes: topic.slice(1), reviews: Math.round(sum(topic.slice(1))) };
  const [phrase, ...others] = alternatives.flat();
  if (others.length || phrase.exact || phrase.forms.length > 1 || !phrase.forms[0].length) return null;
  const totals = [...index.totals.subarray(4 * phrase.forms[0][0]).subarray(0, 4)];
  const votes = totals.slice(0, NO_EVIDENCE).map((units) => units / facts.voteUnits);
  return { votes: [...votes, totals[3] - sum(votes)], reviews: totals[3] };
}

function sharesOf(votes) {
  const n = Math.round(votes[NEGATIVE] + votes[NEUTRAL] + votes[POSITIVE]);
  const wilson = (count) => {
    const [share, z2] = [Math.min(count / n, 1), facts.z ** 2];
    const centre = (count + z2 / 2) / (n + z2);
    const reach = (facts.z * Math.sqrt(n * share * (1 - share) + z2 / 4)) / (n + z2);
    return { share, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
  };
  const enough = n > 0 && n >= Math.round(votes[NO_EVIDENCE]);
  return { reviews: n, ...Object.fromEntries(CLASSES.map((name, at) => [name, enough ? wilson(votes[at]) : null])) };
}

function difference(before, after) {
  const share = after.share - before.share;
  return {
    share,
    low: share - Math.hypot(after.share - after.low, before.high - before.share),
    high: share + Math.hypot(after.high - after.share, before.share - before.low),
  };
}
