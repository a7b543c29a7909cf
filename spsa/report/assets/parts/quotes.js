// The reviews' own words, with the matches and the words that drove the labels marked.

const DRIVER_CLASSES = [null, "pulls-negative", "pulls-positive"];
const NO_MATCHES = { starts: [], lengths: [], clauses: [] };
const OPENING_TOKENS = 45; // A review that is listed without a match shows this much at first.

// The tokens from `first` up to `end`. `classOf` may give a token a class of the style sheet.
function markedTokens(text, first, end, { starts, lengths }, classOf = () => null) {
  const nodes = [];
  let [next, markEnd, mark] = [placeOf(starts, first), first, null];
  for (let token = first; token < end; token++) {
    const [lead, written, trail] = writtenAt(text, token);
    const word = classOf(token) ? html("span", { class: classOf(token) }, written) : written;
    const continues = token < markEnd;
    for (; starts[next] === token; next++) markEnd = Math.max(markEnd, token + lengths[next]);
    const gap = token === first ? lead.trimStart() : lead;
    if (continues) mark.append(gap, word);
    else nodes.push(gap, token < markEnd ? (mark = html("mark", {}, word)) : word);
    nodes.push(trail);
  }
  return nodes;
}

// The sentence around a clause. With `explained`, it shows what counts and what drove the label.
function markedSentence(text, clause, matches, explained) {
  const sentence = text.clauseSentences[clause];
  const [opening, closing] = text.sentenceTokens.subarray(sentence);
  const centre = matches.starts[placeOf(matches.starts, text.clauseOffsets[clause])];
  const reach = (step, limit) => {
    let token = centre;
    for (let length = 0; token !== limit && length < facts.quoteReach; token += step) {
      length += writtenAt(text, token).join("").length;
    }
    return token;
  };
  const [first, end] = [reach(-1, opening), reach(1, closing)];
  const classOf = (token) => {
    const holder = placeOf(text.clauseOffsets, token + 1) - 1;
    const isCounted = matches.clauses[placeOf(matches.clauses, holder)] === holder;
    return isCounted ? DRIVER_CLASSES[text.drivers[token]] : "aside";
  };
  return [
    first > opening && "…",
    markedTokens(text, first, end, matches, explained ? classOf : undefined),
    end < closing && "…",
  ];
}

// A review's cells, such as its title, each under its column's name where the export has several.
function reviewParts(text, review, matches, mostTokens = Infinity) {
  const [first, end] = text.reviewOffsets.subarray(text.places[review]);
  const limit = text.sentenceTokens[first] + mostTokens;
  const parts = [];
  for (let sentence = first, stop; sentence < end && text.sentenceTokens[sentence] < limit; sentence = stop) {
    for (stop = sentence + 1; stop < end && text.sources[stop] === text.sources[sentence];) stop++;
    const words = markedTokens(
      text,
      text.sentenceTokens[sentence],
      Math.min(text.sentenceTokens[stop], limit),
      matches,
    );
    const isCut = text.sentenceTokens[stop] >= limit && text.sentenceTokens[end] > limit;
    const hasName = text.sourceNames.length > 2; // The first name is the blank.
    parts.push(
      hasName && html("dt", {}, named(text.sourceNames[text.sources[sentence]])),
      html("dd", { dir: "auto" }, words, isCut && "…"),
    );
  }
  return html("dl", { class: "parts" }, parts);
}

// Where a review comes from, and a way to open all of it.
function citation({ table, text, chosen }, review, matches) {
  const row = chosen.firstRows[review];
  const valueOf = ({ codes, values }) => values[codes[row]];
  const group = valueOf(table.columns.get(GROUP));
  const source = [
    !Number.isNaN(table.ratings[review]) && `Rated\u00a0${Number(table.ratings[review].toPrecision(6))}`,
    !Number.isNaN(table.days[review]) && dayName(dateOf(table.days[review])),
    group && named(group),
    table.files.values.length > 2 && named(valueOf(table.files)),
    `row\u00a0${table.sourceRows[row]}`,
  ];
  const fillIn = ({ target }) => target.children.length === 1 && target.append(reviewParts(text, review, matches));
  const summary = html(
    "summary",
    {},
    joined(source, " · "),
    html("span", { class: "opener" }, " · ", html("u", {}, "Whole review")),
  );
  return html("details", { class: "review", ontoggle: fillIn }, summary);
}

function quoteOf(view, clause, matches, explained = false) {
  return [
    html("blockquote", { dir: "auto" }, markedSentence(view.text, clause, matches, explained)),
    citation(view, view.text.clauseReviews[clause], matches),
  ];
}

function openingOf(view, review) {
  return [reviewParts(view.text, review, NO_MATCHES, OPENING_TOKENS), citation(view, review, NO_MATCHES)];
}

// A list that grows on request. `items` is an iterator over `length` things, which `draw` shows.
function growingList(items, length, draw, atFirst) {
  const STEP = 12;
  const [list, status] = [html("ul", { class: "quoted" }), html("span", { class: "source" })];
  const more = button({ onclick: () => add(STEP).focus() }, "More");
  function add(step) {
    const nodes = Array.from({ length: Math.min(step, length - list.children.length) }, () =>
      html("li", { tabindex: -1 }, draw(items.next().value)),
    );
    list.append(...nodes);
    more.hidden = status.hidden = list.children.length === length;
    show(status, `${count(list.children.length)} of ${count(length)} shown`);
    return nodes[0];
  }
  add(atFirst);
  return [list, html("p", { class: "growing" }, more, status)];
}
