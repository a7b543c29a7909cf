// The text that can be searched and quoted, as text_columns.py packed it: all reviews, or a sample.
//
// Its reviews hold sentences, which hold clauses, which hold tokens. `places` gives each review's
// number among those of the text, or -1 if the sample left it out.

async function loadText(table) {
  const { layout, lastToken, reviews } = JSON.parse(dataOf("text-facts"));
  const text = await readColumns("text", layout);
  await new Promise(setTimeout); // Lets the page answer a click between the two long steps.
  text.size = reviews;
  text.sampled = reviews < table.size;
  text.spellings = fromContexts(text.spellings, lastToken, facts.contexts);
  text.tokens = lookUp(text.spellingWords, text.spellings);
  text.wordUses = countsOf(text.tokens, text.words.length);
  text.clauseOffsets = offsetsOf(text.clauseLengths);
  text.sentenceOffsets = offsetsOf(text.sentenceLengths);
  text.reviewOffsets = offsetsOf(text.reviewLengths);
  text.clauseSentences = ownersOf(text.sentenceOffsets);
  text.sentenceTokens = lookUp(text.clauseOffsets, text.sentenceOffsets);
  const numbers = fromSteps(text.reviewSteps);
  text.clauseReviews = lookUp(lookUp(numbers, ownersOf(text.reviewOffsets)), text.clauseSentences);
  text.places = new Int32Array(table.size).fill(-1);
  numbers.forEach((review, place) => (text.places[review] = place));
  const lengths = runsOf(text.matchLengths, text.matchCounts);
  text.statements = runsOf(text.matchSteps, text.matchCounts)
    .map(fromSteps)
    .map((starts, at) => ({ starts, lengths: lengths[at], holders: rowsHolding(text.clauseOffsets, starts) }));
  return Object.assign(text, vocabularyOf(text.words));
}

// Each line is a word, followed by its stem if that differs.
function vocabularyOf(lines) {
  const [wordIds, stemWords, stems] = [new Map(), new Map(), []];
  const words = lines.map((line, id) => {
    const [word, stem = word] = line.split(" ");
    wordIds.set(word, id);
    stems.push(stem);
    if (stemWords.has(stem)) stemWords.get(stem).push(id);
    else stemWords.set(stem, [id]);
    return word;
  });
  return { words, wordIds, stems, stemWords };
}

// A token as it was written: what leads up to it, the token itself, and what trails it.
const writtenAt = (text, token) => text.written[text.spellings[token]].split(facts.tokenEdge);
