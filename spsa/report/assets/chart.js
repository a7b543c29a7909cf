// Shares over time. The two lines differ in dash and marker, so that they read without colour.

const CHART = { height: 250, top: 14, bottom: 62, left: 42, right: 14, volume: 26, labelWidth: 84 };

// Rows are { name, shares }. `divider` is a place among them, in periods, to mark.
function trendChart(rows, extras = [], divider = null) {
  const holder = html("div", { class: "chart" });
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) show(holder, drawTrend(rows, contentRect.width, divider));
  }).observe(holder);
  const legend = html(
    "p",
    { class: "legend" },
    labelTag("positive"),
    labelTag("negative"),
    html("span", {}, "Shading: 95% interval. Grey bars: number of reviews."),
  );
  const figures = html("details", {}, html("summary", {}, "Show as a table"), shareTable(facts.period, rows, extras));
  return [legend, holder, figures];
}

function drawTrend(rows, width, divider) {
  const { height, top, bottom, left, right, volume, labelWidth } = CHART;
  const step = (width - left - right) / rows.length;
  const x = (at) => left + step * (at + 0.5);
  const y = (share) => top + (1 - share) * (height - top - bottom);
  const most = Math.max(1, ...rows.map((row) => row.shares.reviews));
  const every = Math.ceil(labelWidth / step);
  const floor = height - 22;

  const grid = [0, 0.5, 1].map((share) => [
    svg("line", { class: "grid", x1: left, x2: width - right, y1: y(share), y2: y(share) }),
    svg("text", { x: left - 8, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  const periods = rows.map(({ name, shares }, at) => {
    const tall = (volume * shares.reviews) / most;
    const wide = Math.min(0.7 * step, 44);
    const labelled = at % every === Math.floor(every / 2) && x(at) + 0.4 * labelWidth < width;
    const parts = shares.negative ? CLASSES.map((one) => `, ${percent(shares[one].share)} ${one}`) : [];
    return [
      svg("rect", { class: "volume", x: x(at) - wide / 2, y: floor - tall, width: wide, height: tall }),
      labelled && svg("text", { x: x(at), y: height - 4, "text-anchor": "middle" }, name),
      svg(
        "rect",
        { class: "hover", x: x(at) - step / 2, y: top, width: step, height: floor - top },
        svg("title", {}, `${name}: ${plural(shares.reviews, "review")}`, parts),
      ),
    ];
  });
  const series = ["positive", "negative"].map((name) => {
    const points = rows.flatMap((row, at) => (row.shares.negative ? [{ x: x(at), ...row.shares[name] }] : []));
    const path = (list, field) => list.map((point) => `${point.x},${y(point[field])}`).join(" ");
    const size = (step < 16 ? 3 : 5) * (name === "positive" ? 1 : -1);
    return svg(
      "g",
      { class: `series ${name}` },
      svg("polygon", { class: "band", points: `${path(points, "high")} ${path([...points].reverse(), "low")}` }),
      svg("polyline", { points: path(points, "share") }),
      points.map((point) =>
        svg("path", { d: `M${point.x},${y(point.share) - size}l${size},${1.8 * size}h${-2 * size}z` }),
      ),
    );
  });
  const mark = x(divider - 0.5);
  const inRange = divider !== null && divider >= 0 && divider <= rows.length;
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": `Positive and negative shares by ${facts.period}; a table follows` },
    grid,
    series,
    inRange && svg("line", { class: "divider", x1: mark, x2: mark, y1: 0, y2: floor }),
    periods,
  );
}
