// A finding's share of each period's reviews, as small bars from zero.

// A bar is pale, and does not set the scale, if it rests on under this part of the usual reviews.
const THIN_PART = 0.25;
// The height of a bar at zero, which tells it from a period without reviews.
const SLIVER = 0.04;

// `sizes` are the numbers of reviews in the periods.
function sparkline(trend, sizes) {
  const periods = spanned(
    trend.map((row, at) => ({ ...row, searched: sizes[at] })),
    (row) => row.searched,
  );
  if (periods.length < 2) return null;
  const points = pooledRates(periods);
  const isThin = (point) => point.size < Math.max(FEW_REVIEWS, (THIN_PART * sum(sizes)) / points.length);
  const peakOf = (some) => Math.max(0, ...some.map((point) => point.rate?.share ?? 0));
  const peak = peakOf(points.filter((point) => !isThin(point))) || peakOf(points);
  const bar = (point, at) => `M${at + 0.1},1v${-Math.max(SLIVER, Math.min(1, point.rate.share / peak || 0))}h0.8V1z`;
  const bars = (thin) =>
    points.map((point, at) => (point.size && isThin(point) === thin ? bar(point, at) : "")).join("");
  const each = plural(points.at(-1).periods, facts.period);
  const title = `Share of reviews from ${periods[0].name} to ${periods.at(-1).name}; a bar covers ${each}`;
  return html(
    "span",
    { class: "spark", title },
    svg(
      "svg",
      { viewBox: `0 0 ${points.length} 1`, preserveAspectRatio: "none", role: "img", "aria-label": title },
      svg("path", { d: bars(false) }),
      svg("path", { class: "thin", d: bars(true) }),
    ),
    html("small", {}, `peak ${percent(peak)}`),
  );
}
