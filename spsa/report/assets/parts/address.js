// The reader's choices. They live in the address alone, so that a view can be reloaded, left with
// Back, or sent. A choice has:
// - a subject to open: `query` or `problem`, and perhaps a `label`;
// - filters: `values` by column, `since`, `until`, and the `split`;
// - a `layout`: how each table is sorted, and which lists are shown in full.

const TEXT_FIELDS = ["query", "problem", "label", "since", "until", "split"];
const FILTER_PREFIX = "by.";
const NO_SUBJECT = { query: "", problem: "", label: "" };
const NO_FILTERS = { values: new Map(), since: "", until: "" };

function currentChoice() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const choice = { values: new Map(), layout: {} };
  for (const name of TEXT_FIELDS) choice[name] = fields.get(name) ?? "";
  for (const [name, value] of fields) {
    if (name.startsWith(FILTER_PREFIX)) choice.values.set(name.slice(FILTER_PREFIX.length), fields.getAll(name));
    else if (/^(sort|all)\./.test(name)) choice.layout[name] = value;
  }
  return choice;
}

function addressOf(choice) {
  const values = [...choice.values].flatMap(([column, all]) => all.map((value) => [FILTER_PREFIX + column, value]));
  const others = [...TEXT_FIELDS.map((name) => [name, choice[name]]), ...Object.entries(choice.layout)];
  return `#${new URLSearchParams([...values, ...others.filter(([, value]) => value)])}`;
}

const hasSubject = (choice) => Boolean(choice.query.trim() || choice.problem || choice.label);
const hasFilters = (choice) => Boolean(choice.values.size || choice.since || choice.until);

// The choice's values, with those of one column replaced.
function valuesWith(choice, column, wanted) {
  const values = new Map(choice.values).set(column, wanted);
  if (!wanted.length) values.delete(column);
  return values;
}

// Why the filters cannot be applied, as when an address was mistyped or belongs to another report.
function faultIn(table, { values, since, until, split }) {
  for (const [column, wanted] of values) {
    if (!table.columns.has(column)) return `This report cannot be filtered by “${shortened(column)}”.`;
    const unknown = wanted.find((value) => !table.columns.get(column).values.includes(value));
    if (unknown !== undefined) return `This report has no ${columnTitle(column)} “${shortened(unknown)}”.`;
  }
  const isDate = (date) => /^\d{4}-\d\d-\d\d$/.test(date) && !Number.isNaN(dayOf(date)) && dateOf(dayOf(date)) === date;
  const unread = [since, until, split].find((date) => date && !isDate(date));
  if (unread) return `“${shortened(unread)}” is no date; write it as 2024-03-15.`;
  return since && until && since > until ? "The dates are the wrong way round." : null;
}

// Changes the view. Changes in a row from one `field`, such as keystrokes, make one step for Back.
function choose(changes, field = null) {
  const address = addressOf({ ...currentChoice(), ...changes });
  if (address !== (location.hash || "#")) {
    history[field && history.state === field ? "replaceState" : "pushState"](field, "", address);
  }
  dispatchEvent(new Event("choice"));
}

const chooseLayout = (name, value) => choose({ layout: { ...currentChoice().layout, [name]: value } });

// A link to another view. Following it in place also moves to the `section`.
function viewLink(choice, changes, section, ...children) {
  const follow = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(changes);
    moveTo(section);
  };
  return html("a", { href: addressOf({ ...choice, ...changes }), onclick: follow }, children);
}

// A count, or a name, that opens exactly its reviews.
const opening = (choice, changes, ...children) => viewLink(choice, { ...NO_SUBJECT, ...changes }, "search", children);

function moveTo(section) {
  byId(section).focus({ preventScroll: true });
  byId(section).scrollIntoView();
}
