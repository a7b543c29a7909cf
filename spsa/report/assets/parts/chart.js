// Shares over time. Places across are percentages, so that a chart fits any screen or paper as it is.

const CHART = { height: 216, top: 8, floor: 156, volumeFloor: 194, volume: 26, mostLabels: 6 };
const WELL_FILLED = 100; // reviews
const SERIES_MARKERS = { negative: "M0,4l4,-7h-8z", positive: "M0,-4l4,7h-8z", rate: "M0,-4l4,4l-4,4l-4,-4z" };

// `rows` are the points that `pooled` gives, and `split` is a date to mark. `series` maps a name to the
// function that gives a row's share, or null for a gap.
function trendChart(rows, series, split) {
  const across = (at) => `${(100 * (at + 0.5)) / rows.length}%`;
  const ceiling = series.rate ? roundCeiling(rows) : 1;
  const y = (share) => CHART.floor - Math.min(share / ceiling, 1) * (CHART.floor - CHART.top);
  const grid = [0, ceiling / 2, ceiling].map((share) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -8, y: y(share) + 4, "text-anchor": "end" }, ceiling < 0.02 ? rate(share) : percent(share)),
  ]);
  const lines = Object.entries(series).map(([name, shareOf]) => {
    const points = rows.map(
      (row, at) => shareOf(row) && { at, isFaint: row.size < facts.fewestReviews, ...shareOf(row) },
    );
    const markers = points
      .filter(Boolean)
      .map(({ at, share, isFaint }) =>
        svg("svg", { x: across(at), y: y(share) }, svg("path", { class: isFaint && "thin", d: SERIES_MARKERS[name] })),
      );
    const stretched = { viewBox: `-0.5 0 ${rows.length} ${CHART.height}`, preserveAspectRatio: "none" };
    const runs = svg(
      "svg",
      stretched,
      unbrokenRuns(points).map((run) => lineWithBand(run, y)),
    );
    return svg("g", { class: `series ${name}` }, runs, markers);
  });
  const mark = placeAmong(rows, dayOf(split));
  return svg(
    "svg",
    { class: "chart", height: CHART.height, role: "img", "aria-label": "Shares over time; a table follows" },
    grid,
    lines,
    mark !== null &&
      svg("line", { class: "divider", x1: across(mark), x2: across(mark), y1: 0, y2: CHART.volumeFloor }),
    periodMarks(rows, series, across),
  );
}

// Each period's volume, its name if there is room, and its figures for a pointer.
function periodMarks(rows, series, across) {
  const most = Math.max(1, ...rows.map((row) => row.size));
  const every = Math.ceil(rows.length / CHART.mostLabels);
  return rows.map((row, at) => {
    const [tall, step] = [(CHART.volume * row.size) / most, 100 / rows.length];
    const shares = Object.entries(series).map(
      ([name, shareOf]) => shareOf(row) && `, ${name} ${rate(shareOf(row).share)}`,
    );
    const label = {
      x: across(at),
      y: CHART.height - 4,
      "text-anchor": "middle",
      class: Math.floor(at / every) % 2 ? "spare" : "",
    };
    return [
      svg("rect", {
        class: "volume",
        x: across(at - 0.3),
        y: CHART.volumeFloor - tall,
        width: `${0.6 * step}%`,
        height: tall,
      }),
      at % every === Math.floor((every - 1) / 2) && svg("text", label, row.name),
      svg(
        "rect",
        { class: "hover", x: across(at - 0.5), width: `${step}%`, height: CHART.volumeFloor },
        svg("title", {}, `${row.title}: ${plural(row.size, "review")}`, shares),
      ),
    ];
  });
}

// A period with no reviews, or next to none, breaks the line.
function unbrokenRuns(points) {
  const runs = [[]];
  for (const point of points) {
    if (point && !point.isFaint) runs.at(-1).push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length);
}

function lineWithBand(run, y) {
  // A lone point's band needs some width to show.
  const wide = run.length > 1 ? run : [-0.15, 0.15].map((step) => ({ ...run[0], at: run[0].at + step }));
  const path = (points, field) => points.map((point) => `${point.at},${y(point[field])}`).join(" ");
  return [
    svg("polygon", { class: "band", points: `${path(wide, "high")} ${path([...wide].reverse(), "low")}` }),
    svg("polyline", { points: path(run, "share") }),
  ];
}

// A round top for the axis. It holds every share, and the intervals of the well-filled periods.
function roundCeiling(rows) {
  const tops = rows.map(({ rate: often, size }) => (size >= WELL_FILLED ? often?.high : often?.share) ?? 0);
  return [0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1].find((top) => top >= Math.max(...tops));
}

// Where a day falls among the points, whose middles are whole numbers; null if outside.
function placeAmong(rows, day) {
  const at = rows.findIndex(({ start, end }) => start <= day && day < end);
  return at < 0 ? null : at - 0.5 + (day - rows[at].start) / (rows[at].end - rows[at].start);
}

function chartLegend(rows, ...keys) {
  const pooling =
    rows.at(-1).periods > 1 &&
    `As reviews are few, a point covers ${plural(rows.at(-1).periods, facts.period)}, from the one named. `;
  return html(
    "p",
    { class: "legend" },
    keys,
    html("span", {}, pooling, "Shading: 95% interval. Grey bars: number of reviews."),
  );
}

// `periods` have their `votes`.
function sentimentChart(periods, split) {
  const rows = pooled(periods, (row) => row.reviews).map((point) => {
    const votes = noVotes();
    for (const row of point.rows) addVote(votes, row.votes);
    return { ...point, shares: sharesOf(votes) };
  });
  const series = { positive: (row) => row.shares.positive, negative: (row) => row.shares.negative };
  return [chartLegend(rows, labelTag("positive"), labelTag("negative")), trendChart(rows, series, split)];
}

// `periods` have the number of `reviews` that match, of those `searched`.
function rateChart(periods, split) {
  const rows = pooledRates(periods);
  return [chartLegend(rows), trendChart(rows, { rate: (row) => row.rate }, split)];
}

function periodTable(rows, columns) {
  const table = tableOf([nameColumn(facts.period), ...columns], rows);
  return html("details", { class: "periods" }, html("summary", {}, `Show as a table, by ${facts.period}`), table);
}
