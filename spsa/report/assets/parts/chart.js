// Shares over time. Places across are percentages, so that a chart fits any screen or paper as it is.

const CHART = { height: 216, top: 8, floor: 156, volumeFloor: 194, volume: 26, mostLabels: 6 };
const SERIES_MARKERS = { negative: "M0,4l4,-7h-8z", positive: "M0,-4l4,7h-8z", rate: "M0,-4l4,4l-4,4l-4,-4z" };

// `rows` are periods. `series` maps a name to the function that gives a row's share, or null for a gap.
// `volumeOf` gives the reviews behind a row's shares, and `split` is a date to mark.
function trendChart(rows, series, volumeOf, split) {
  const across = (at) => `${(100 * (at + 0.5)) / rows.length}%`;
  const ceiling = series.rate ? roundCeiling(rows.map(series.rate), rows.map(volumeOf)) : 1;
  const y = (share) => CHART.floor - Math.min(share / ceiling, 1) * (CHART.floor - CHART.top);
  const grid = [0, ceiling / 2, ceiling].map((share) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -8, y: y(share) + 4, "text-anchor": "end" }, ceiling < 0.02 ? rate(share) : percent(share)),
  ]);
  const lines = Object.entries(series).map(([name, shareOf]) => {
    const points = rows.map((row, at) => shareOf(row) && { at, ...shareOf(row) });
    const markers = points.map(
      (point) => point && svg("svg", { x: across(point.at), y: y(point.share) }, svg("path", { d: SERIES_MARKERS[name] })),
    );
    const stretched = { viewBox: `-0.5 0 ${rows.length} ${CHART.height}`, preserveAspectRatio: "none" };
    const runs = svg("svg", stretched, unbrokenRuns(points).map((run) => lineWithBand(run, y)));
    return svg("g", { class: `series ${name}` }, runs, markers);
  });
  const mark = placeAmong(rows, dayOf(split));
  return svg(
    "svg",
    { class: "chart", height: CHART.height, role: "img", "aria-label": `By ${facts.period}; a table follows` },
    grid,
    lines,
    mark !== null && svg("line", { class: "divider", x1: across(mark), x2: across(mark), y1: 0, y2: CHART.volumeFloor }),
    periodMarks(rows, series, volumeOf, across),
  );
}

// Each period's volume, its name if there is room, and its figures for a pointer.
function periodMarks(rows, series, volumeOf, across) {
  const most = Math.max(1, ...rows.map(volumeOf));
  const every = Math.ceil(rows.length / CHART.mostLabels);
  return rows.map((row, at) => {
    const [tall, step] = [(CHART.volume * volumeOf(row)) / most, 100 / rows.length];
    const shares = Object.entries(series).map(([name, shareOf]) => shareOf(row) && `, ${name} ${rate(shareOf(row).share)}`);
    const label = { x: across(at), y: CHART.height - 4, "text-anchor": "middle", class: Math.floor(at / every) % 2 ? "spare" : "" };
    return [
      svg("rect", { class: "volume", x: across(at - 0.3), y: CHART.volumeFloor - tall, width: `${0.6 * step}%`, height: tall }),
      at % every === Math.floor((every - 1) / 2) && svg("text", label, row.name),
      svg(
        "rect",
        { class: "hover", x: across(at - 0.5), width: `${step}%`, height: CHART.volumeFloor },
        svg("title", {}, `${row.name}: ${plural(volumeOf(row), "review")}`, shares),
      ),
    ];
  });
}

// A period without reviews breaks the line.
function unbrokenRuns(points) {
  const runs = [[]];
  for (const point of points) point ? runs.at(-1).push(point) : runs.push([]);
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
function roundCeiling(shares, volumes) {
  const tops = shares.map((one, at) => (volumes[at] >= 10 * FEW_REVIEWS ? one?.high : one?.share) ?? 0);
  return [0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1].find((top) => top >= Math.max(...tops));
}

// Where a day falls among the periods, whose middles are whole numbers; null if outside.
function placeAmong(rows, day) {
  const period = periodOf(day);
  const at = rows.findIndex((row) => row.name === facts.periodNames[period]);
  const [start, end] = facts.periodEdges.slice(period);
  return at < 0 ? null : at - 0.5 + (day - start) / (end - start);
}

const chartLegend = (...keys) =>
  html("p", { class: "legend" }, keys, html("span", {}, "Shading: 95% interval. Grey bars: number of reviews."));

function sentimentChart(rows, split) {
  const series = { positive: (row) => row.shares.positive, negative: (row) => row.shares.negative };
  return [chartLegend(labelTag("positive"), labelTag("negative")), trendChart(rows, series, (row) => row.reviews, split)];
}

function periodTable(rows, columns) {
  const table = tableOf([nameColumn(facts.period), ...columns], rows);
  return html("details", { class: "periods" }, html("summary", {}, "Show as a table"), table);
}

// A finding's share of each period's reviews, as small bars from zero. `sizes` are those reviews.
function sparkline(trend, sizes) {
  const periods = spanned(trend.map((row, at) => ({ ...row, size: sizes[at] })), (row) => row.size);
  if (periods.length < 2) return null;
  const isThin = (row) => row.size < FEW_REVIEWS;
  const peakOf = (rows) => Math.max(0, ...rows.map((row) => row.share));
  const peak = peakOf(periods.filter((row) => !isThin(row))) || peakOf(periods);
  // A period with reviews has a sliver of a bar even at zero, and one without has none.
  const bar = (row, at) => `M${at + 0.1},1v${-Math.max(0.04, Math.min(1, row.share / peak || 0))}h0.8V1z`;
  const bars = (thin) => periods.map((row, at) => (row.size && isThin(row) === thin ? bar(row, at) : "")).join("");
  const title = `Share of reviews by ${facts.period}, ${periods[0].name} to ${periods.at(-1).name}`;
  return html(
    "span",
    { class: "spark", title },
    svg(
      "svg",
      { viewBox: `0 0 ${periods.length} 1`, preserveAspectRatio: "none", role: "img", "aria-label": title },
      svg("path", { d: bars(false) }),
      svg("path", { class: "thin", d: bars(true) }),
    ),
    html("small", {}, `top ${percent(peak)}`),
  );
}
