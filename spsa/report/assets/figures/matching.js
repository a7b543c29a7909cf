// Finding where a query matches. The twin of matching.py.
//
// Matches are runs of tokens, in order: their `starts`, their `lengths`, and the clauses that are their `holders`.

function findMatches(text, alternatives) {
  const none = new Int32Array(0);
  // One pass over the tokens serves every phrase, of which a topic has many.
  const firstWords = alternatives.flat().flatMap((phrase) => phrase.forms[0]);
  const candidates = placesOf(text, firstWords);
  const found = alternatives.flatMap((phrases) => {
    let starts = phrases.map((phrase) => findPhrase(text, phrase, candidates));
    if (phrases.length > 1) starts = inSharedSentences(text, starts);
    return starts.map((list, at) => ({
      starts: list,
      lengths: new Int32Array(list.length).fill(phrases[at].forms.length),
    }));
  });
  const { starts, lengths } = found.length ? found.reduce(merged) : { starts: none, lengths: none };
  return { starts, lengths, holders: rowsHolding(text.clauseOffsets, starts) };
}

function merged(first, second) {
  const starts = new Int32Array(first.starts.length + second.starts.length);
  const lengths = new Int32Array(starts.length);
  for (let i = 0, j = 0; i + j < starts.length;) {
    const takesFirst = j === second.starts.length || (i < first.starts.length && first.starts[i] <= second.starts[j]);
    starts[i + j] = takesFirst ? first.starts[i] : second.starts[j];
    lengths[i + j] = takesFirst ? first.lengths[i] : second.lengths[j];
    if (takesFirst) i++;
    else j++;
  }
  return { starts, lengths };
}

// `candidates` are positions among which are all those of the phrase's first word.
function findPhrase(text, { forms }, candidates) {
  const { tokens, sentenceTokens } = text;
  let starts = candidates;
  forms.forEach((ids, step) => {
    const marks = marksOf(text, ids);
    starts = numbersWhere(starts, (start) => marks[tokens[start + step]]);
  });
  if (forms.length === 1) return starts;
  const sentences = rowsHolding(sentenceTokens, starts);
  return numbersWhere(starts, (start, at) => start + forms.length <= sentenceTokens[sentences[at] + 1]);
}

function marksOf(text, wordIds) {
  const marks = new Uint8Array(text.words.length);
  for (const id of wordIds) marks[id] = 1;
  return marks;
}

// The positions of these words' tokens.
function placesOf(text, wordIds) {
  const [tokens, marks] = [text.tokens, marksOf(text, wordIds)];
  const places = new Int32Array(sum([...new Set(wordIds)].map((id) => text.wordUses[id])));
  for (let at = 0, found = 0; found < places.length; at++) if (marks[tokens[at]]) places[found++] = at;
  return places;
}

// Of several phrases' starts, those in sentences that hold all the phrases.
function inSharedSentences(text, starts) {
  const sentences = starts.map((list) => rowsHolding(text.sentenceTokens, list));
  const held = new Int32Array(text.sentenceLengths.length);
  sentences.forEach((list, phrase) => {
    for (let at = 0; at < list.length; at++) if (held[list[at]] === phrase) held[list[at]]++;
  });
  return starts.map((list, phrase) => numbersWhere(list, (_, at) => held[sentences[phrase][at]] === starts.length));
}

// The matches whose clause passes a test, with those `clauses`, each once.
function matchesWhere({ starts, lengths, holders }, passes) {
  const kept = { starts: new Int32Array(starts.length), lengths: new Int32Array(starts.length) };
  const clauses = new Int32Array(starts.length);
  let [end, nClauses] = [0, 0];
  for (let at = 0; at < holders.length; at++) {
    if (!passes(holders[at])) continue;
    kept.starts[end] = starts[at];
    kept.lengths[end++] = lengths[at];
    if (!nClauses || clauses[nClauses - 1] !== holders[at]) clauses[nClauses++] = holders[at];
  }
  return {
    starts: kept.starts.subarray(0, end),
    lengths: kept.lengths.subarray(0, end),
    clauses: clauses.subarray(0, nClauses),
  };
}

// The words that the matches begin with, commonest first.
function formsFound(text, { starts }) {
  const [uses, used] = [new Int32Array(text.words.length), []];
  for (let at = 0; at < starts.length; at++) if (!uses[text.tokens[starts[at]]]++) used.push(text.tokens[starts[at]]);
  return used.sort((a, b) => uses[b] - uses[a] || a - b).map((word) => text.words[word]);
}
