// Finding where a query matches. The twin of matching.py.
//
// Matches are runs of tokens, in order: their `starts` and their `lengths`.

function findMatches(text, alternatives) {
  const found = alternatives.flatMap((phrases) => {
    let starts = phrases.map((phrase) => findPhrase(text, phrase));
    if (phrases.length > 1) starts = inSharedSentences(text, starts);
    return starts.map((list, at) => ({ list, length: phrases[at].forms.length }));
  });
  // A match is sorted as one number, with its length in the last digits.
  const base = rules.longest + 1;
  const numbers = new Float64Array(sum(found.map(({ list }) => list.length)));
  let end = 0;
  for (const { list, length } of found) for (const start of list) numbers[end++] = start * base + length;
  if (found.length > 1) numbers.sort();
  const [starts, lengths] = [new Int32Array(end), new Int32Array(end)];
  for (let at = 0; at < end; at++) {
    starts[at] = numbers[at] / base;
    lengths[at] = numbers[at] - starts[at] * base;
  }
  return { starts, lengths };
}

function findPhrase({ tokens, sentenceTokens, words }, phrase) {
  if (phrase.forms.some((ids) => !ids.length)) return [];
  const wanted = phrase.forms.map((ids) => {
    const marks = new Uint8Array(words.length);
    for (const id of ids) marks[id] = 1;
    return marks;
  });
  const [first, starts] = [wanted[0], []];
  for (let at = 0, sentence = 0; at < tokens.length; at++) {
    if (!first[tokens[at]]) continue;
    while (sentenceTokens[sentence + 1] <= at) sentence++;
    if (at + wanted.length > sentenceTokens[sentence + 1]) continue;
    let step = 1;
    while (step < wanted.length && wanted[step][tokens[at + step]]) step++;
    if (step === wanted.length) starts.push(at);
  }
  return starts;
}

// Of several phrases' starts, those in sentences that hold all the phrases.
function inSharedSentences(text, starts) {
  const sentences = starts.map((list) => rowsHolding(text.sentenceTokens, list));
  const held = new Int32Array(text.sentenceLengths.length);
  sentences.forEach((list, phrase) => {
    for (const sentence of list) if (held[sentence] === phrase) held[sentence]++;
  });
  return starts.map((list, phrase) => list.filter((_, at) => held[sentences[phrase][at]] === starts.length));
}

// The sentence or clause of each of some tokens, which are in order.
function rowsHolding(offsets, positions) {
  const rows = new Int32Array(positions.length);
  for (let at = 0, row = 0; at < positions.length; at++) {
    while (offsets[row + 1] <= positions[at]) row++;
    rows[at] = row;
  }
  return rows;
}

// The matches whose clause passes a test, with those `clauses`, each once.
function matchesWhere(text, { starts, lengths }, passes) {
  const holders = rowsHolding(text.clauseOffsets, starts);
  const kept = { starts: [], lengths: [], clauses: [] };
  for (let at = 0; at < holders.length; at++) {
    if (!passes(holders[at])) continue;
    kept.starts.push(starts[at]);
    kept.lengths.push(lengths[at]);
    if (holders[at] !== holders[at - 1]) kept.clauses.push(holders[at]);
  }
  return kept;
}

// The words that the matches begin with, commonest first.
function formsFound(text, { starts }) {
  const uses = new Int32Array(text.words.length);
  for (const start of starts) uses[text.tokens[start]]++;
  const used = [...uses.keys()].filter((word) => uses[word]);
  return used.sort((a, b) => uses[b] - uses[a]).map((word) => text.words[word]);
}
