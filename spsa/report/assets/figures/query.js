// From what someone types to word ids. The twin of query.py and word_forms.py: both sides run the
// patterns of query_rules.json, and a test compares their answers.

const rules = facts.queryRules;
const contractions = new Map(facts.contractions);
const hyphenated = new Map(facts.hyphenated);
const endings = new Map(facts.endings);

const everywhere = (pattern) => new RegExp(pattern, "gu");
const replaced = (text, pairs) => pairs.reduce((done, [from, to]) => done.replace(everywhere(from), to), text);

function fold(text) {
  const letters = [...replaced(text, rules.before_folding).normalize("NFKD")];
  // By way of upper case, which also folds ß and ς. Dotless ı alone must not go that way.
  const folded = letters.map((letter) => (letter === "ı" ? letter : letter.toUpperCase().toLowerCase()));
  return replaced(folded.join("").normalize("NFC"), rules.after_folding);
}

function wordsOf(text, typed) {
  const words = fold(typed)
    .split(/\s+/)
    .flatMap((piece) => {
      const [address] = piece.match(everywhere(rules.address)) ?? [];
      return text.wordIds.has(address) ? [address] : (piece.match(everywhere(rules.word)) ?? []);
    })
    .flatMap((word) => (contractions.has(word) ? [contractions.get(word), "not"] : word));
  const isWord = (word) => word !== ",";
  return words.some(isWord) ? words.slice(words.findIndex(isWord), words.findLastIndex(isWord) + 1) : [];
}

const withoutAccents = (text) => replaced(text.normalize("NFD"), rules.accents).normalize("NFC");

// The words that have accents, by their spelling without.
function accentedIds(text) {
  const ids = text.words.flatMap((word, id) => (/^[\0-\x7f]*$/.test(word) ? [] : id));
  const plain = withoutAccents(ids.map((id) => text.words[id]).join("\n")).split("\n");
  return new Map(ids.map((id, at) => [plain[at], id]));
}

function stemOf(text, typed) {
  if (text.wordIds.has(typed)) return text.stems[text.wordIds.get(typed)];
  const word = withoutAccents(typed);
  const known = text.wordIds.get(word) ?? (text.accentedIds ??= accentedIds(text)).get(word);
  if (known !== undefined) return text.stems[known];
  if (text.stemWords.has(word)) return word;
  for (let base = word.length; base >= facts.shortestBase; base--) {
    for (const [replacement, shortest] of endings.get(word.slice(base)) ?? []) {
      const stem = word.slice(0, base) + replacement;
      if (base >= shortest && text.stemWords.has(stem)) return stem;
    }
  }
  return null;
}

function formsOf(text, word, exact) {
  if (exact) return text.wordIds.has(word) ? [text.wordIds.get(word)] : [];
  return text.stemWords.get(stemOf(text, word)) ?? [];
}

// The alternatives, the parts of each, and whether a part is wholly in quotes.
function splitQuery(query) {
  const alternatives = [[[]]];
  for (const piece of query.replace(everywhere(rules.markup), " ").matchAll(everywhere(rules.pieces))) {
    if (piece.groups.either) alternatives.push([[]]);
    else if (piece.groups.both) alternatives.at(-1).push([]);
    else alternatives.at(-1).at(-1).push(piece);
  }
  const part = (pieces) => {
    const filled = pieces.filter((piece) => piece[0].trim());
    const exact = filled.length === 1 && Boolean(filled[0].groups.quoted);
    return { typed: pieces.map((piece) => piece[0]).join(""), exact };
  };
  return alternatives.map((parts) => parts.map(part));
}

// The words, and the same with one that reviews hyphenate joined up or taken apart.
function spellingsOf(words, exact) {
  const spellings = [words];
  const swapped = (at, length, others) => [...words.slice(0, at), ...others, ...words.slice(at + length)];
  (exact ? [] : words).forEach((word, at) => {
    if (hyphenated.has(word)) spellings.push(swapped(at, 1, hyphenated.get(word)));
    const pair = words.slice(at, at + 2);
    if (hyphenated.get(pair.join(""))?.join(" ") === pair.join(" ")) spellings.push(swapped(at, 2, [pair.join("")]));
  });
  return spellings;
}

// Alternatives, each of phrases that must share a sentence. A phrase has a list of word ids per word.
function parseQuery(text, query) {
  return splitQuery(query).flatMap((parts) => {
    let alternatives = [[]];
    for (const { typed, exact } of parts) {
      const words = wordsOf(text, typed);
      if (!words.length) continue;
      const phrases = spellingsOf(words, exact).map((spelling) => ({
        exact,
        forms: spelling.map((word) => formsOf(text, word, exact)),
      }));
      alternatives = alternatives.flatMap((earlier) => phrases.map((phrase) => [...earlier, phrase]));
      alternatives = alternatives.slice(0, rules.most_spellings);
    }
    return alternatives.filter((phrases) => phrases.length);
  });
}
