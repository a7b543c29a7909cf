// Which clauses to quote first. quotes.py chooses by the same rule.

const MERITS = 256;

// A clause from each review that has one, the most quotable first, and repeated wordings last.
function* bestClauses(text, clauses) {
  const byMerit = Array.from({ length: MERITS }, () => []);
  for (const clause of clauses) byMerit[MERITS - 1 - text.quotability[clause]].push(clause);
  const [reviews, wordings, repeats] = [new Set(), new Set(), []];
  for (const ties of [...byMerit, repeats]) {
    for (const clause of ties) {
      if (reviews.has(text.clauseReviews[clause])) continue;
      const wording = text.tokens.subarray(text.clauseOffsets[clause], text.clauseOffsets[clause + 1]).join();
      if (ties !== repeats && wordings.has(wording) && repeats.length < facts.mostRepeats) {
        repeats.push(clause);
        continue;
      }
      reviews.add(text.clauseReviews[clause]);
      wordings.add(wording);
      yield clause;
    }
  }
}

// The number of reviews that these clauses, which are in order, come from.
function countReviews(text, clauses) {
  let n = 0;
  for (let at = 0; at < clauses.length; at++) n += text.clauseReviews[clauses[at]] !== text.clauseReviews[clauses[at - 1]];
  return n;
}
