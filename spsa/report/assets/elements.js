// Small pieces of the page. Text only ever enters as a text node, so a review cannot become markup.

const MARKS = { negative: "▼", neutral: "●", positive: "▲", "no evidence": "○" };
const DAY_MS = 86_400_000;

const byId = (id) => document.getElementById(id);
const count = (number) => Math.round(number).toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const plural = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
const dateOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function labelTag(name) {
  return html("span", { class: `tag ${name}` }, html("span", { "aria-hidden": true }, `${MARKS[name]} `), name);
}

function shareBar(shares) {
  if (!shares.negative) return html("span", { class: "bar" });
  const label = CLASSES.map((name) => `${percent(shares[name].share)} ${name}`).join(", ");
  const parts = CLASSES.filter((name) => shares[name].share).map((name) =>
    html("i", { class: name, style: `flex-grow:${1000 * shares[name].share}` }),
  );
  return html("span", { class: "bar", role: "img", "aria-label": label, title: label }, parts);
}

// Rows are { name, shares } and may have `reviews`. Each extra column is [heading, row => content].
function shareTable(heading, rows, extras = []) {
  const share = (name) => (row) => (row.shares.negative ? percent(row.shares[name].share) : "–");
  const columns = [
    ["Reviews", (row) => count(row.reviews ?? row.shares.reviews), "number"],
    ["Negative", share("negative"), "number"],
    ["Sentiment", (row) => shareBar(row.shares), "wide"],
    ["Positive", share("positive"), "number"],
    ...extras,
  ];
  const head = columns.map(([title, , kind]) => html("th", { scope: "col", class: kind }, title));
  const body = rows.map((row) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", dir: "auto" }, row.name),
      columns.map(([title, content, kind]) => html("td", { class: kind, "data-title": title }, content(row))),
    ),
  );
  return html(
    "table",
    { class: "shares" },
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, heading), head)),
    html("tbody", {}, body),
  );
}

// A table of groups that can be reordered and, if long, starts short.
function groupTable(rows, extras = []) {
  const SHOWN_AT_FIRST = 10;
  const MOST_SHOWN = 500;
  // By the near end of the interval, so that a group of two reviews does not lead.
  const orders = {
    "Most reviews": (row) => row.reviews ?? row.shares.reviews,
    "Most negative": (row) => row.shares.negative?.low ?? 0,
    "Most positive": (row) => row.shares.positive?.low ?? 0,
  };
  const holder = html("div");
  const order = html("select", { onchange: draw }, Object.keys(orders).map((name) => html("option", {}, name)));
  const more = html("button", { type: "button", class: "quiet", onclick: toggle });
  let expanded = false;
  function toggle() {
    expanded = !expanded;
    draw();
  }
  function draw() {
    const key = orders[order.value];
    const sorted = [...rows].sort((a, b) => key(b) - key(a));
    show(holder, shareTable("Group", sorted.slice(0, expanded ? MOST_SHOWN : SHOWN_AT_FIRST), extras));
    more.textContent = expanded ? "Show fewer" : `Show ${count(Math.min(rows.length, MOST_SHOWN))} groups`;
  }
  draw();
  const controls = html("div", { class: "controls" }, more, html("label", {}, "Order ", order));
  return [holder, rows.length > SHOWN_AT_FIRST && controls];
}
