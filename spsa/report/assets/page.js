// Loads the data, and draws the view that the address names whenever that changes.

const SECTIONS = {
  overview: overviewSection,
  findings: findingsSection,
  changes: changesSection,
  where: whereSection,
  topics: topicsSection,
  contradictions: contradictionsSection,
};
const UNREADABLE = "This file is incomplete, or this browser is too old to search it.";

const loaded = { table: null, text: null, textFault: null };
let shown = {};

function viewOf(choice) {
  const { table } = loaded;
  const fault = faultIn(table, choice);
  const chosen = fault ? null : selectReviews(table, choice);
  if (!chosen?.size) return { ...loaded, choice, fault, chosen };
  const [split, wanted] = [choice.split || facts.split, choice.values.get(GROUP)];
  const amongGroups = wanted ? selectReviews(table, { ...choice, values: valuesWith(choice, GROUP, []) }) : chosen;
  const where = describeGroups(table, amongGroups, wanted);
  const ownGroup = wanted?.length === 1 ? where.groups.find((group) => group.name === wanted[0]) : null;
  const elsewhere = wanted && describeRest(table, amongGroups, chosen);
  return { ...loaded, choice, chosen, split, where, ownGroup, elsewhere, figures: describeView(table, chosen, split) };
}

function draw() {
  if (!loaded.table) return;
  const choice = currentChoice();
  const focused = document.activeElement?.id;
  showChoice(choice);
  // A new search leaves the rest of the page as it is.
  const key = [addressOf({ ...choice, ...NO_SUBJECT }), Boolean(loaded.text), loaded.textFault].join();
  if (key !== shown.key) shown = { key, view: drawSections(viewOf(choice)) };
  const view = { ...shown.view, choice };
  const [status, results] = view.figures ? answerTo(view) : [];
  show(byId("status"), status);
  show(byId("results"), results);
  byId("search").classList.toggle("idle", !hasSubject(choice));
  if (focused) byId(focused)?.focus({ preventScroll: true });
  document.body.dataset.shows = location.hash;
}

function drawSections(view) {
  show(byId("showing"), showingLine(view));
  document.body.classList.toggle("empty", !view.figures);
  for (const [id, section] of Object.entries(SECTIONS)) {
    show(byId(id), view.figures && section(view));
    document.querySelector(`nav [href="#${id}"]`)?.toggleAttribute("hidden", !byId(id).firstChild);
  }
  return view;
}

// The links to sections move there without taking the view out of the address.
function prepareSectionLinks() {
  for (const link of document.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      moveTo(link.hash.slice(1));
    });
  }
}

const parsed = new Promise((done) => document.addEventListener("DOMContentLoaded", done));

async function start() {
  loaded.table = await loadReviews();
  prepareFilters(loaded.table);
  prepareSearchBox();
  prepareSectionLinks();
  for (const event of ["popstate", "choice"]) addEventListener(event, draw);
  addEventListener("beforeprint", fillFolded);
  document.body.classList.add("live");
  draw();
  const openedOn = hasSubject(currentChoice()) && location.hash;
  await parsed;
  await new Promise(setTimeout); // Lets the browser show the overview before the long work begins.
  try {
    loaded.text = await loadText(loaded.table);
  } catch {
    loaded.textFault = UNREADABLE;
  }
  show(byId("sampling"), loaded.text?.sampled && samplingNote(loaded));
  draw();
  if (openedOn === location.hash && !scrollY) moveTo("search");
  document.body.dataset.ready = "true";
}

function samplingNote({ table, text }) {
  return note(
    `To stay small enough to mail, this file holds the text of a random ${count(text.size)} of the ${plural(table.size, "review")}.`,
    " A figure that rests on that sample says so. All others count every review, as spsa search always does.",
  );
}

start().catch((error) => {
  show(byId("plain-note"), `${UNREADABLE} It shows all reviews.`);
  throw error;
});
