// Reads back what packing.py and payload.py wrote.
"use strict";

const facts = JSON.parse(document.getElementById("facts").textContent);

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function inflate(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Joins the seven-bit planes, from the last and shortest to the first.
function joinPlanes(planes) {
  return planes.reduceRight((higher, plane) => {
    const numbers = new Int32Array(plane.length);
    for (let i = 0, next = 0; i < plane.length; i++) {
      numbers[i] = plane[i] < 128 ? plane[i] : (plane[i] & 127) | (higher[next++] << 7);
    }
    return numbers;
  }, new Int32Array(0));
}

function fromContexts(grouped, lastToken, contexts) {
  const counts = new Int32Array(contexts + 1);
  for (let i = 0; i < grouped.length; i++) counts[Math.min(grouped[i], contexts)]++;
  const cursors = offsetsOf(counts);
  const tokens = new Int32Array(grouped.length);
  for (let i = 0, token = lastToken; i < tokens.length; i++) {
    tokens[i] = token = grouped[cursors[Math.min(token, contexts)]++];
  }
  return tokens;
}

function offsetsOf(lengths) {
  const offsets = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) offsets[i + 1] = offsets[i] + lengths[i];
  return offsets;
}

function ownersOf(offsets) {
  const owners = new Int32Array(offsets[offsets.length - 1]);
  for (let row = 0, member = 0; member < owners.length; row++) {
    while (member < offsets[row + 1]) owners[member++] = row;
  }
  return owners;
}

async function readColumns() {
  const bytes = fromBase64(document.getElementById("packed").textContent);
  let end = 0;
  const columns = facts.layout.map(async ([name, kind, sizes]) => {
    const parts = await Promise.all(sizes.map((size) => inflate(bytes.subarray(end, (end += size)))));
    if (kind === "numbers") return [name, joinPlanes(parts)];
    return [name, new TextDecoder("utf-8", { ignoreBOM: true }).decode(parts[0]).split("\0").slice(0, -1)];
  });
  return Object.fromEntries(await Promise.all(columns));
}

async function loadIndex() {
  const index = await readColumns();
  index.tokens = fromContexts(index.tokens, facts.lastToken, facts.contexts);
  index.clauseOffsets = offsetsOf(index.clauseLengths);
  index.sentenceOffsets = offsetsOf(index.sentenceLengths);
  index.reviewOffsets = offsetsOf(index.reviewLengths);
  index.clauseSentences = ownersOf(index.sentenceOffsets);
  index.sentenceReviews = ownersOf(index.reviewOffsets);
  index.sentenceTokens = index.sentenceOffsets.map((clause) => index.clauseOffsets[clause]);
  index.rows = offsetsOf(index.rowSteps.map((step) => (step >>> 1) ^ -(step & 1))).subarray(1);
  // The rows after the distinct reviews are repeats, which may put a review in further groups.
  index.reviewGroups = Array.from(index.days, (_, review) => [index.groups[review]]);
  index.repeated.forEach((review, at) => {
    const group = index.groups[index.days.length + at];
    if (!index.reviewGroups[review].includes(group)) index.reviewGroups[review].push(group);
  });
  index.days = Float64Array.from(index.days, (day) => (day ? day + facts.dayZero : NaN));

  // Where a quoted sentence's text, clauses and tokens are in the columns about quotes.
  index.quoteTexts = offsetsOf(index.quoted);
  index.quoteClauses = offsetsOf(index.quoted.map((is, at) => is * index.sentenceLengths[at]));
  index.quoteTokens = offsetsOf(
    index.quoted.map((is, at) => is * (index.sentenceTokens[at + 1] - index.sentenceTokens[at])),
  );

  index.wordIds = new Map();
  index.stemWords = new Map();
  index.stems = [];
  index.words = index.words.map((line, id) => {
    const [word, stem = word] = line.split(" ");
    index.wordIds.set(word, id);
    index.stems.push(stem);
    if (index.stemWords.has(stem)) index.stemWords.get(stem).push(id);
    else index.stemWords.set(stem, [id]);
    return word;
  });
  return index;
}
