// Shares of negative, neutral and positive, with each review counting once. The twin of shares.py.

const [NEGATIVE, NEUTRAL, POSITIVE, NO_EVIDENCE] = [0, 1, 2, 3];
const CLASSES = facts.labels.slice(0, NO_EVIDENCE);
// The vote of a review that has only this label.
const WHOLE_VOTES = facts.labels.map((_, label) => facts.labels.map((_, at) => Number(at === label)));

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);
const noVotes = () => new Float64Array(facts.labels.length);

function addVote(votes, vote) {
  for (let label = 0; label < vote.length; label++) votes[label] += vote[label];
}

function wilson(count, n) {
  if (!n) return null;
  const [share, z2] = [Math.min(count / n, 1), facts.z ** 2];
  const centre = (count + z2 / 2) / (n + z2);
  const reach = (facts.z * Math.sqrt(n * share * (1 - share) + z2 / 4)) / (n + z2);
  const [low, high] = [Math.max(0, centre - reach), Math.min(1, centre + reach)];
  return { share, low: Math.min(share, low), high: Math.max(share, high) };
}

// The three are null where fewer than half of the reviews could be read.
function sharesOf(votes) {
  const n = Math.round(votes[NEGATIVE] + votes[NEUTRAL] + votes[POSITIVE]);
  const enough = n >= Math.round(votes[NO_EVIDENCE]);
  const [negative, neutral, positive] = CLASSES.map((_, label) => (enough ? wilson(votes[label], n) : null));
  return { reviews: n, negative, neutral, positive };
}

function difference(before, after) {
  if (!before || !after) return null;
  const share = after.share - before.share;
  return {
    share,
    low: share - Math.hypot(after.share - after.low, before.high - before.share),
    high: share + Math.hypot(after.high - after.share, before.share - before.low),
  };
}

// The reviews that hold these clauses, each with a vote divided as its clauses are.
function mentionsIn(text, clauses) {
  const [reviews, votes] = [[], []];
  const counts = noVotes();
  for (let at = 0; at < clauses.length; counts.fill(0)) {
    const review = text.clauseReviews[clauses[at]];
    for (; at < clauses.length && text.clauseReviews[clauses[at]] === review; at++) counts[text.labels[clauses[at]]]++;
    const judged = counts[NEGATIVE] + counts[NEUTRAL] + counts[POSITIVE];
    reviews.push(review);
    votes.push(
      judged
        ? [counts[NEGATIVE] / judged, counts[NEUTRAL] / judged, counts[POSITIVE] / judged, 0]
        : WHOLE_VOTES[NO_EVIDENCE],
    );
  }
  return { reviews, votes };
}

// Of some mentions, those in which any clause has this label.
function mentionsSaying({ reviews, votes }, label) {
  const saying = numbersWhere(reviews, (_, at) => votes[at][label] > 0);
  return { reviews: saying, votes: new Array(saying.length).fill(WHOLE_VOTES[label]) };
}
