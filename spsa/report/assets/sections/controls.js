// The filters and the search box, and the line that says what the page is showing.

const DATE_FIELDS = { since: "From", until: "To", split: "Compare either side of" };
const TYPING_PAUSE_MS = 150;
const MOST_VALUES_OFFERED = 100;
const FEWEST_VALUES_TO_FIND = 12;

function prepareFilters(table) {
  const columns = [...table.columns].filter(([, { codes }]) => codes.some((code) => code !== codes[0]));
  const dateField = ([name, title]) => {
    const onchange = ({ target }) => choose({ [name]: target.value }, name);
    const onblur = () => showChoice(currentChoice()); // An emptied split is the analysis's own again.
    return html("label", {}, title, html("input", { type: "date", id: name, max: "9999-12-31", onchange, onblur }));
  };
  const dates = facts.period && html("div", { class: "dates" }, Object.entries(DATE_FIELDS).map(dateField));
  const fields = html(
    "div",
    { class: "fields" },
    columns.map(([name, column]) => valueMenu(name, column)),
    dates,
  );
  // On a phone the filters would fill the first screen, so there a button brings them out.
  const onclick = ({ target }) => target.setAttribute("aria-expanded", fields.classList.toggle("unfolded"));
  const opener = button({ class: "quiet on-phone", "aria-expanded": "false", onclick }, "Filters");
  show(byId("filters"), fields.firstChild && [opener, fields]);
  const closeMenus = (keep) => {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(keep);
  };
  document.addEventListener("click", ({ target }) => closeMenus(target));
  document.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape") return;
    target.closest(".menu")?.firstChild.focus();
    closeMenus(null);
  });
}

// A menu of a column's values, of which any number can be ticked.
function valueMenu(name, column) {
  const list = html("div", { class: "options" });
  const finder = html("input", { type: "search", placeholder: "Find", "aria-label": "Find a value", oninput: draw });
  let values;
  function tick({ target }) {
    const choice = currentChoice();
    const others = (choice.values.get(name) ?? []).filter((value) => value !== target.value);
    choose({ values: valuesWith(choice, name, target.checked ? [...others, target.value] : others) });
  }
  function draw() {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    values ??= [...new Set(column.codes)].map((code) => column.values[code]).sort((a, b) => !a - !b || compare(a, b));
    const [ticked, sought] = [currentChoice().values.get(name) ?? [], finder.value.trim().toLowerCase()];
    const found = values.filter((value) => valueName(name, value).toLowerCase().includes(sought));
    const offered = found.filter((value, at) => at < MOST_VALUES_OFFERED || ticked.includes(value));
    const option = (value) =>
      html(
        "label",
        {},
        html("input", { type: "checkbox", value, checked: ticked.includes(value), onchange: tick }),
        named(valueName(name, value)),
      );
    const left = found.length - offered.length;
    show(
      list,
      offered.map(option),
      left && smallPrint(`${count(left)} more; type to find them.`),
      !found.length && smallPrint("None."),
    );
  }
  const menu = html(
    "details",
    { class: "menu", "data-column": name, ontoggle: () => menu.open && draw() },
    html("summary", {}, html("span", {}, named(columnTitle(name))), html("b")),
    html("div", {}, column.values.length > FEWEST_VALUES_TO_FIND && finder, list),
  );
  return menu;
}

// The box is in no form, so that Enter can never leave a page that is still loading.
function prepareSearchBox() {
  const box = byId("query");
  let typing;
  const ask = () => {
    clearTimeout(typing);
    choose({ ...NO_SUBJECT, query: box.value }, "query");
  };
  const submit = () => {
    ask();
    history.replaceState(null, ""); // What is typed next is a new step for Back.
  };
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(ask, TYPING_PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit());
  byId("ask").addEventListener("click", submit);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}

// A field that the reader is typing in is left alone, unless Back or a link changed its value.
function showChoice(choice) {
  for (const name of ["query", ...Object.keys(DATE_FIELDS)]) {
    const [field, value] = [byId(name), choice[name] || (name === "split" && facts.split) || ""];
    if (!field || (field === document.activeElement && field.dataset.chosen === value)) continue;
    field.dataset.chosen = value;
    if (field.value !== value) field.value = value;
  }
  for (const menu of document.querySelectorAll(".menu")) {
    const ticked = choice.values.get(menu.dataset.column) ?? [];
    show(menu.querySelector("b"), ticked.map((value) => valueName(menu.dataset.column, value)).join(", ") || "All");
    for (const box of menu.querySelectorAll("[type=checkbox]")) box.checked = ticked.includes(box.value);
  }
}

const clearButton = (changes = NO_FILTERS) =>
  button({ class: "quiet clear", onclick: () => choose(changes) }, "Clear filters");

function filtersInWords({ values, since, until }) {
  const columns = [...values].map(([column, wanted]) => [
    named(columnTitle(column)),
    ": ",
    joined(
      wanted.map((value) => html("b", {}, named(valueName(column, value)))),
      " or ",
    ),
  ]);
  return joined([...columns, since && `from ${dayName(since)}`, until && `to ${dayName(until)}`], " · ");
}

function showingLine({ table, choice, chosen, fault }) {
  if (fault) return [html("span", {}, fault), clearButton({ ...NO_FILTERS, split: "" })];
  if (!hasFilters(choice)) return null;
  const size = chosen.size
    ? `Showing ${count(chosen.size)} of ${plural(table.size, "review")}`
    : "No review passes these filters";
  return [html("span", {}, `${size} · `, filtersInWords(choice)), clearButton()];
}
