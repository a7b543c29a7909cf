// Days and periods, as periods.py counts them. A day is a number: 1970-01-01 is 0, and NaN is none.

const DAY_MS = 86_400_000;

const dayOf = (date) => (date ? Date.parse(date) / DAY_MS : NaN);
const dateOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

// The period of the trend that a day is in, or -1 for a missing or stray one.
function periodOf(day) {
  const edges = facts.periodEdges;
  return day >= edges[0] && day < edges.at(-1) ? placeOf(edges, day + 1) - 1 : -1;
}

// A unit is a row of periods.py's UNITS: days, months or years, how many, and the one to start on.
function periodNumber(day, [base, length, origin]) {
  const date = new Date(day * DAY_MS);
  const years = date.getUTCFullYear() - 1970;
  return Math.floor(({ D: day, M: 12 * years + date.getUTCMonth(), Y: years }[base] - origin) / length);
}

function periodStart(number, [base, length, origin]) {
  const steps = number * length + origin;
  return base === "D" ? steps : Date.UTC(1970, base === "M" ? steps : 12 * steps) / DAY_MS;
}
