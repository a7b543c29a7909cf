// Which problems are rising or falling. The twin of changes.py.
//
// Stretches are the days from `start` up to `split`, against those from `split` up to `end`.

const [BEFORE, AFTER] = [1, 2];

function describeChanges(table, chosen, problems, split) {
  const compared = stretchesToCompare(table, chosen, dayOf(split));
  const best = new Map();
  for (const stretches of compared) {
    const laterShares = laterShareByReview(table, stretches.sides);
    for (const problem of problems) {
      const found = changeIn(problem, stretches, laterShares, 2 * problems.length * compared.length);
      if (found?.clearness > (best.get(problem)?.clearness ?? 0)) best.set(problem, found);
    }
  }
  const size = (change) => Math.abs(change.rate_after - change.rate_before);
  const changes = problems.flatMap((problem) => best.get(problem)?.change ?? []);
  return { changes: changes.sort((a, b) => size(b) - size(a)), compared: compared.map(describeStretches) };
}

// Either side of `split`, or else the latest periods against as many before them.
function stretchesToCompare(table, chosen, split) {
  const days = new Float64Array(table.size).fill(NaN);
  let [first, end] = [Infinity, -Infinity];
  for (let review = 0; review < table.size; review++) {
    if (chosen.periods[review] < 0) continue;
    days[review] = table.days[review];
    first = Math.min(first, days[review]);
    end = Math.max(end, days[review] + 1);
  }
  if (first > end) return [];
  const back = (periods) => periodStart(periodNumber(end - 1, facts.changeUnit) + 1 - periods, facts.changeUnit);
  const candidates = Number.isNaN(split)
    ? facts.stretchLengths.map((n) => ({ start: Math.max(back(2 * n), first), split: back(n), end }))
    : [{ start: first, split, end }];
  return candidates
    .map((stretches) => ({ ...stretches, ...sidesOf(days, stretches) }))
    .filter(({ sizes }) => Math.min(sizes[BEFORE], sizes[AFTER]) >= facts.fewestReviewsASide);
}

// Each review's side, which is 0 outside both, and the number of reviews on each.
function sidesOf(days, { start, split }) {
  const [sides, sizes] = [new Uint8Array(days.length), [0, 0, 0]];
  for (let review = 0; review < days.length; review++) {
    sides[review] = days[review] >= split ? AFTER : days[review] >= start ? BEFORE : 0;
    sizes[sides[review]]++;
  }
  return { sides, sizes };
}

// For a review, the share of its group's reviews that fall in the later stretch. Small groups are pooled.
function laterShareByReview(table, sides) {
  const { codes, values } = table.columns.get(GROUP);
  const [sizes, later] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let review = 0; review < sides.length; review++) {
    if (sides[review]) sizes[codes[review]]++;
    if (sides[review] === AFTER) later[codes[review]]++;
  }
  const strata = sizes.map((size, group) => (size >= facts.smallestStratum ? group : 0));
  for (let group = 1; group < strata.length; group++) {
    if (strata[group]) continue;
    sizes[0] += sizes[group];
    later[0] += later[group];
  }
  return (review) => later[strata[codes[review]]] / sizes[strata[codes[review]]];
}

function changeIn(problem, stretches, laterShares, nTests) {
  const { sides, sizes } = stretches;
  let [total, later, expected] = [0, 0, 0];
  for (let at = 0; at < problem.reviews.length; at++) {
    const review = problem.reviews[at];
    if (!sides[review]) continue;
    total++;
    later += sides[review] === AFTER;
    expected += laterShares(review);
  }
  const [rateBefore, rateAfter] = [(total - later) / sizes[BEFORE], later / sizes[AFTER]];
  const rising = rateAfter > rateBefore;
  const [count, mean] = rising ? [later, expected] : [total - later, total - expected];
  if (rateAfter === rateBefore || !exceedsChance(count, mean, total, nTests)) return null;
  return {
    clearness: (count - mean) / Math.sqrt(mean * (1 - mean / total)),
    change: {
      name: problem.name,
      direction: rising ? "rising" : "falling",
      rate_before: rateBefore,
      rate_after: rateAfter,
      reviews_before: total - later,
      reviews_after: later,
      ...describeStretches(stretches),
    },
  };
}

function describeStretches({ start, split, end }) {
  return { since: dateOf(start), split: dateOf(split), until: dateOf(end - 1) };
}
