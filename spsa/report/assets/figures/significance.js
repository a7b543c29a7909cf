// Whether a count is too high to be chance. The twin of significance.py.

function exceedsChance(count, expected, total, nTests) {
  if (count < facts.fewestReviews || count <= expected) return false;
  return binomialTail(count, total, expected / total) * nTests < facts.falseAlarmRate;
}

// The chance of `count` or more successes in `total` tries, for a count above the mean.
function binomialTail(count, total, share) {
  let ways = 0;
  for (let k = 1; k <= count; k++) ways += Math.log((total - count + k) / k);
  let term = Math.exp(ways + count * Math.log(share) + (total - count) * Math.log1p(-share));
  let tail = term;
  for (let k = count; k < total && term > Number.EPSILON * tail; k++) {
    term *= (((total - k) / (k + 1)) * share) / (1 - share);
    tail += term;
  }
  return tail;
}
