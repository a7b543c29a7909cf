// The matching sentences, with the match and the words that drove the label marked.

const QUOTES_AT_FIRST = 3;
const QUOTES_PER_STEP = 10;
const DRIVER_CLASSES = [null, "pulls-negative", "pulls-positive"];

// Clauses that the page can quote, best first, by label. quotes.py chooses by the same rule.
function quotableClauses(index, clauses) {
  const byMerit = facts.labels.map(() => Array.from({ length: 256 }, () => []));
  for (const clause of clauses) {
    const sentence = index.clauseSentences[clause];
    if (!index.quoted[sentence]) continue;
    const merit = index.quotability[index.quoteClauses[sentence] + clause - index.sentenceOffsets[sentence]];
    byMerit[index.labels[clause]][merit].push(clause);
  }
  return byMerit.map((lists) => withRepeatsLast(index, [].concat(...lists.reverse())));
}

// Among the first clauses, those whose review or wording has already come move to the end.
function withRepeatsLast(index, clauses) {
  const [seen, first, repeats] = [new Set(), [], []];
  for (const clause of clauses.slice(0, facts.mostRepeats)) {
    const sentence = index.clauseSentences[clause];
    const wording = index.tokens.subarray(index.clauseOffsets[clause], index.clauseOffsets[clause + 1]);
    const keys = [index.sentenceReviews[sentence], `words ${wording.join()}`];
    (keys.some((key) => seen.has(key)) ? repeats : first).push(clause);
    for (const key of keys) seen.add(key);
  }
  return first.concat(clauses.slice(facts.mostRepeats), repeats);
}

const readable = (text) => text.replaceAll("\u2060", "").replaceAll("\u2029", " ");

function markedSentence(index, alternatives, clause) {
  const sentence = index.clauseSentences[clause];
  const letters = [...index.quotes[index.quoteTexts[sentence]]];
  const first = index.sentenceTokens[sentence];
  const inClause = (token) => index.clauseOffsets[clause] <= token && token < index.clauseOffsets[clause + 1];
  const matches = matchesIn(index, alternatives, sentence).filter(([start]) => inClause(start));
  const matched = new Set(matches.flatMap(([start, length]) => Array.from({ length }, (_, step) => start + step)));

  const tokens = [];
  for (let token = first, end = 0; token < index.sentenceTokens[sentence + 1]; token++) {
    const at = index.quoteTokens[sentence] + token - first;
    const [gap, start] = [end, end + index.tokenGaps[at]];
    end = start + index.tokenLengths[at];
    tokens.push({ token, gap, start, end, driver: inClause(token) ? DRIVER_CLASSES[index.drivers[at]] : null });
  }
  const centre = tokens.find(({ token }) => matched.has(token)).start;
  const near = tokens.filter(({ start }) => Math.abs(start - centre) <= facts.quoteReach);
  const text = (from, to) => readable(letters.slice(from, to).join(""));
  const nodes = [near[0] !== tokens[0] && "…"];
  let mark = null;
  for (const { token, gap, start, end, driver } of near) {
    const kind = driver ?? (inClause(token) || matched.has(token) ? null : "aside");
    const word = kind ? html("span", { class: kind }, text(start, end)) : text(start, end);
    if (matched.has(token) && mark) mark.append(text(gap, start), word);
    else if (matched.has(token)) nodes.push(text(gap, start), (mark = html("mark", {}, word)));
    else nodes.push(text(gap, start), word, (mark = null));
  }
  return [...nodes, near.at(-1) === tokens.at(-1) ? text(near.at(-1).end) : "…"];
}

function wholeReview(index, review) {
  const [first, end] = [index.reviewOffsets[review], index.reviewOffsets[review + 1]];
  const texts = index.quotes.slice(index.quoteTexts[first], index.quoteTexts[end]);
  if (texts.length < end - first || texts.length < 2) return null;
  const body = html("p", { dir: "auto" }, readable(texts.join(" ")));
  return html("details", { class: "review" }, html("summary", {}, "Whole review"), body);
}

function quoteItem(index, alternatives, clause) {
  const review = index.sentenceReviews[index.clauseSentences[clause]];
  const rating = index.ratingNames[index.ratings[review]];
  const source = [
    rating && `Rated ${rating}`,
    !Number.isNaN(index.days[review]) && dateOf(index.days[review]),
    index.groupNames[index.groups[review]],
    `${facts.files.length > 1 ? facts.files[index.files[review]] : ""} row ${index.rows[review]}`,
  ];
  return html(
    "li",
    { tabindex: -1 },
    html("blockquote", { dir: "auto" }, markedSentence(index, alternatives, clause)),
    html("p", { class: "source" }, source.filter(Boolean).join(" · ")),
    wholeReview(index, review),
  );
}

function quoteColumn(index, alternatives, name, clauses) {
  const list = html("ul");
  const more = html("button", { type: "button", class: "quiet", onclick: () => add(QUOTES_PER_STEP).focus() });
  function add(step) {
    const items = clauses.slice(list.children.length, list.children.length + step);
    const nodes = items.map((clause) => quoteItem(index, alternatives, clause));
    list.append(...nodes);
    more.textContent = `More (${count(clauses.length - list.children.length)} left)`;
    more.hidden = list.children.length === clauses.length;
    return nodes[0];
  }
  add(QUOTES_AT_FIRST);
  return html("div", { class: `quotes ${name}` }, html("h4", {}, labelTag(name)), list, more);
}

function quoteColumns(index, result) {
  const columns = quotableClauses(index, result.clauses).map(
    (clauses, label) => clauses.length && quoteColumn(index, result.alternatives, facts.labels[label], clauses),
  );
  if (!columns.some(Boolean)) {
    return html("p", { class: "note" }, "None of these sentences is among the quotes in this file.");
  }
  const legend = html(
    "p",
    { class: "legend" },
    html("mark", {}, "your search"),
    html("span", { class: "pulls-negative" }, "pulled towards negative"),
    html("span", { class: "pulls-positive" }, "pulled towards positive"),
    html("span", { class: "aside" }, "another clause, not counted"),
  );
  return [legend, html("div", { class: "columns" }, columns)];
}
