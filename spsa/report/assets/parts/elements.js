// Small pieces of the page. Text only ever enters as a text node, so a review cannot become markup.

const MARKS = { negative: "▼", neutral: "●", positive: "▲", "no evidence": "○" };

const byId = (id) => document.getElementById(id);

// Children may be nested lists, and anything false among them is left out.
function fill(node, attributes, children) {
  for (const name in attributes) {
    const value = attributes[name];
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(node, {}, child);
    else if (child) node.append(child);
  }
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const note = (...children) => html("p", { class: "note" }, children);
const smallPrint = (...children) => html("p", { class: "source" }, children);
const button = (attributes, ...children) => html("button", { type: "button", class: "quiet", ...attributes }, children);
// A name from the data, which may run from right to left.
const named = (name) => html("bdi", {}, shortened(name));
const joined = (parts, separator) => parts.filter(Boolean).map((part, at) => [at > 0 && separator, part]);

function labelTag(name) {
  return html("span", { class: `tag ${name}` }, html("span", { "aria-hidden": true }, `${MARKS[name]} `), name);
}

function meter(share, kind) {
  return html("span", { class: `meter ${kind}`, "aria-hidden": true }, html("i", { style: `width:${100 * share}%` }));
}

function shareBar(shares, size = "") {
  if (!shares.negative) return null;
  const label = CLASSES.map((name) => `${percent(shares[name].share)} ${name}`).join(", ");
  const parts = CLASSES.filter((name) => shares[name].share).map((name) =>
    html("i", { class: name, style: `flex-grow:${1000 * shares[name].share}` }),
  );
  return html("span", { class: `bar ${size}`, role: "img", "aria-label": label, title: label }, parts);
}

// The three shares, large, each with what `detail` gives for its class.
function shareFigures(shares, detail) {
  const figures = CLASSES.map((name) =>
    html(
      "div",
      { class: `figure of-${name}` },
      labelTag(name),
      html("b", {}, percent(shares[name].share)),
      html("small", {}, detail(name)),
    ),
  );
  return [html("div", { class: "figures" }, figures), shareBar(shares, "tall")];
}

// The contents of folded items, which only paper shows, wait here until the page is printed.
const unfilled = new WeakMap();

function fillFolded() {
  for (let node; (node = document.querySelector(".folded:empty"));) fill(node, {}, [unfilled.get(node)()]);
}

// A long list starts short on a screen, and is printed whole. `item` makes the element for a place in
// the list, from a function that gives its contents. `toggle` is the button that shows them all.
function folding(choice, name, length, atFirst, noun) {
  const key = `all.${name}`;
  const isOpen = Boolean(choice.layout[key]);
  const onclick = () => chooseLayout(key, isOpen ? "" : "1");
  const title = isOpen ? "Show fewer" : `Show all ${count(length)} ${noun}`;
  const item = (at, tag, kind, contents) => {
    if (isOpen || at < atFirst) return html(tag, { class: kind }, contents());
    const node = html(tag, { class: `${kind} folded` });
    unfilled.set(node, contents);
    return node;
  };
  return {
    isOpen,
    item,
    toggle: length > atFirst && button({ id: key, class: "quiet more", onclick, "aria-expanded": `${isOpen}` }, title),
  };
}
