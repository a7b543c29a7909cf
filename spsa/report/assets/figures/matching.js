// Finding where a query matches. The twin of matching.py.
//
// Matches are runs of tokens, in order: their `starts`, their `lengths`, and the clauses that are their `holders`.

function findMatches(text, alternatives) {
  const none = new Int32Array(0);
  const found = alternatives.flatMap((phrases) => {
    let starts = phrases.map((phrase) => findPhrase(text, phrase));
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

function findPhrase({ tokens, sentenceTokens, words, wordUses }, { forms }) {
  if (forms.some((ids) => !ids.length)) return new Int32Array(0);
  const [first, ...others] = forms.map((ids) => {
    const marks = new Uint8Array(words.length);
    for (const id of ids) marks[id] = 1;
    return marks;
  });
  let starts = placesOf(tokens, first, sum(forms[0].map((id) => wordUses[id])));
  others.forEach((marks, at) => (starts = numbersWhere(starts, (start) => marks[tokens[start + at + 1]])));
  if (!others.length) return starts;
  const sentences = rowsHolding(sentenceTokens, starts);
  return numbersWhere(starts, (start, at) => start + others.length < sentenceTokens[sentences[at] + 1]);
}

// The positions of the `size` tokens whose word is marked.
function placesOf(tokens, marks, size) {
  const places = new Int32Array(size);
  for (let at = 0, found = 0; found < size; at++) if (marks[tokens[at]]) places[found++] = at;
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
