// The points of a chart. One hotel's five reviews a month would draw only noise, so where reviews are
// few, neighbouring periods make one point. The tables keep every period.

const POOL_LENGTHS = [1, 2, 3, 4, 6, 12];
const REVIEWS_PER_POINT = 20;
const FEWEST_POINTS = 4;

// Each point has its `rows`, their number of `periods`, its `size` in reviews, and its days.
function pooled(periods, sizeOf) {
  const usualSize = sum(periods.map(sizeOf)) / periods.length;
  const possible = POOL_LENGTHS.filter((n) => n === 1 || periods.length >= FEWEST_POINTS * n);
  const length = possible.find((n) => n * usualSize >= REVIEWS_PER_POINT) ?? possible.at(-1);
  const points = [];
  // From the end, so that only the earliest point can be short.
  for (let stop = periods.length; stop > 0; stop -= length) {
    const rows = periods.slice(Math.max(0, stop - length), stop);
    const [first, last] = [rows[0].name, rows.at(-1).name];
    points.unshift({
      rows,
      periods: rows.length,
      size: sum(rows.map(sizeOf)),
      name: first,
      title: first === last ? first : `${first} to ${last}`,
      start: facts.periodEdges[facts.periodNames.indexOf(first)],
      end: facts.periodEdges[facts.periodNames.indexOf(last) + 1],
    });
  }
  return points;
}

function pooledRates(periods) {
  const withRate = (point) => ({ ...point, rate: wilson(sum(point.rows.map((row) => row.reviews)), point.size) });
  return pooled(periods, (row) => row.searched).map(withRate);
}
