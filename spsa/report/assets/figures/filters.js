// Choosing reviews by their dates and by the values in their columns. The twin of filters.py.

const [GROUP, RATING, LANGUAGE] = facts.ownColumns;

// `values` maps a column to the values that a review may have. The result marks the `rows` and the
// `reviews` that pass, and has each review's period, which is -1 for one that does not pass.
function selectReviews(table, { values, since, until }) {
  const rows = new Uint8Array(table.rowReviews.length).fill(1);
  for (const [name, wanted] of values) {
    const column = table.columns.get(name);
    const passes = Uint8Array.from(column.values, (value) => wanted.includes(value));
    for (let row = 0; row < rows.length; row++) rows[row] &= passes[column.codes[row]];
  }
  const [first, last] = [dayOf(since), dayOf(until)];
  for (let row = 0; (since || until) && row < rows.length; row++) {
    const day = table.days[table.rowReviews[row]];
    if ((since && !(day >= first)) || (until && !(day <= last))) rows[row] = 0;
  }
  return selectionOf(table, rows);
}

function selectionOf(table, rows) {
  const reviews = rows.slice(0, table.size);
  const periods = new Int32Array(table.size).fill(-1);
  const periodSizes = facts.periodNames.map(() => 0);
  const { codes, values } = table.columns.get(GROUP);
  // Each review's group in its first row that passes, and for repeated reviews any further ones.
  const firstRows = new Int32Array(table.size).fill(-1);
  const furtherGroups = new Map();
  const groupSizes = new Int32Array(values.length);
  let size = 0;
  for (let row = 0; row < rows.length; row++) {
    if (!rows[row]) continue;
    const review = table.rowReviews[row];
    if (firstRows[review] < 0) {
      firstRows[review] = row;
      reviews[review] = 1;
      periods[review] = table.periods[review];
      if (periods[review] >= 0) periodSizes[periods[review]]++;
      size++;
    } else {
      const further = furtherGroups.get(review) ?? new Set();
      if (codes[row] === codes[firstRows[review]] || further.has(codes[row])) continue;
      furtherGroups.set(review, further.add(codes[row]));
    }
    groupSizes[codes[row]]++;
  }
  const forEachGroup = (review, visit) => {
    visit(codes[firstRows[review]]);
    if (furtherGroups.size) furtherGroups.get(review)?.forEach((group) => visit(group));
  };
  return { rows, reviews, size, firstRows, periods, periodSizes, groupSizes, forEachGroup };
}

// The part of a selection whose text the page holds.
function withText(table, chosen, text) {
  if (!text.sampled) return chosen;
  return selectionOf(
    table,
    chosen.rows.map((passes, row) => passes && text.places[table.rowReviews[row]] >= 0),
  );
}
