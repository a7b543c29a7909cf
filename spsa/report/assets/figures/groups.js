// How often each group draws each problem, beside the other groups. The twin of groups.py.

// A function from a group's code to its figures, with an entry for each of the problems.
function ratesByGroup(chosen, problems) {
  const sizes = chosen.groupSizes;
  const nTests = sizes.subarray(1).filter((size) => size >= facts.fewestReviews).length * problems.length;
  const columns = problems.map(({ name, reviews }) => {
    const [counts, inView] = [new Int32Array(sizes.length), numbersWhere(reviews, (review) => chosen.reviews[review])];
    const countOne = (group) => counts[group]++;
    for (let at = 0; at < inView.length; at++) chosen.forEachGroup(inView[at], countOne);
    return { name, counts, total: inView.length };
  });
  return (group) =>
    columns.map(({ name, counts, total }) => ({
      problem: name,
      reviews: counts[group],
      rate: counts[group] / sizes[group],
      others_rate: (total - counts[group]) / (chosen.size - sizes[group]),
      stands_out: group > 0 && exceedsChance(counts[group], (sizes[group] * total) / chosen.size, total, nTests),
    }));
}

const excessOf = (cell) => cell.rate - cell.others_rate;
