// What the page knows of every review, as review_columns.py packed it.
//
// Reviews are numbered from 0 to `size`. A column has a code for each row of the source: first the
// reviews, and then the rows that repeat one, which may put that review under further values.

async function loadReviews() {
  const { layout, dayZero, columns, votes } = facts.reviews;
  const packed = await readColumns("reviews", layout);
  const size = packed.labels.length;
  const ratingValues = packed.ratingValues.map(Number);
  const days = Float64Array.from(packed.days).map((day) => (day ? day + dayZero : NaN));
  const rowReviews = new Int32Array(size + packed.repeated.length).map((_, row) => row);
  rowReviews.set(packed.repeated, size);
  const mentioning = runsOf(packed.mentionSteps, packed.mentionCounts).map(fromSteps);
  const voteCodes = runsOf(packed.mentionVotes, packed.mentionCounts);
  return {
    size,
    labels: packed.labels,
    days,
    periods: new Int32Array(size).map((_, review) => periodOf(days[review])),
    ratings: Float64Array.from(packed.ratings).map((code) => ratingValues[code]),
    rowReviews,
    sourceRows: fromSteps(Int32Array.from(packed.rowSteps).map((step) => (step >>> 1) ^ -(step & 1))),
    files: { codes: packed.files, values: packed.fileNames },
    contradictions: packed.contradictions,
    columns: new Map(columns.map((name, at) => [name, { codes: packed[`codes${at}`], values: packed[`values${at}`] }])),
    findings: facts.findings.map((finding, at) => ({
      ...finding,
      place: at,
      reviews: mentioning[at],
      votes: Array.from(voteCodes[at], (code) => votes[code]),
    })),
  };
}
