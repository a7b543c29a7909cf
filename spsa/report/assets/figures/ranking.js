// Which clauses to quote first. quotes.py chooses by the same rule.

const MERITS = 256;

// A clause from each review that has one, the most quotable first, and repeated wordings last.
function* bestClauses(text, clauses) {
  const [reviews, wordings, repeats] = [new Set(), new Set(), []];
  for (const list of [byMerit(text, clauses), repeats]) {
    for (const clause of list) {
      if (reviews.has(text.clauseReviews[clause])) continue;
      const wording = text.tokens.subarray(text.clauseOffsets[clause], text.clauseOffsets[clause + 1]).join();
      if (list !== repeats && wordings.has(wording) && repeats.length < facts.mostRepeats) {
        repeats.push(clause);
        continue;
      }
      reviews.add(text.clauseReviews[clause]);
      wordings.add(wording);
      yield clause;
    }
  }
}

// A counting sort, which keeps ties in the order of the reviews.
function byMerit(text, clauses) {
  const merits = lookUp(text.quotability, clauses);
  const cursors = offsetsOf(countsOf(merits, MERITS).reverse());
  const ranked = new Int32Array(clauses.length);
  for (let at = 0; at < clauses.length; at++) ranked[cursors[MERITS - 1 - merits[at]]++] = clauses[at];
  return ranked;
}

// The number of reviews that these clauses, which are in order, come from.
function countReviews(text, clauses) {
  let n = Math.min(1, clauses.length);
  for (let at = 1; at < clauses.length; at++)
    if (text.clauseReviews[clauses[at]] !== text.clauseReviews[clauses[at - 1]]) n++;
  return n;
}
