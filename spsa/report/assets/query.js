// From what someone types to word ids, as query.py and word_forms.py do it.

const UNSPACED = String.raw`[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]`;
const UNSPACED_LETTER = String.raw`(?=${UNSPACED})\p{L}`;
const LETTER = String.raw`(?:(?!${UNSPACED_LETTER})[\p{L}\p{N}])\p{M}*`;
const WORD = String.raw`(?:${LETTER}(?:(?<=\d)[.:/](?=\d))?)+`;
const TOKEN = new RegExp(
  String.raw`${UNSPACED_LETTER}\p{M}*|${WORD}|:[)(dp](?![\p{L}\p{N}])|(?![~|])[\p{S}%&]`,
  "gu",
);
const contractions = new Map(facts.contractions);
const endings = new Map(facts.endings);

function fold(text) {
  const plain = text.replace(/[\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]/gu, "");
  const letters = [...plain.replace(/[’‘`´ʼ′＇]/g, "'").normalize("NFKD")];
  // By way of upper case, which also folds ß and ς. Dotless ı alone must not go that way.
  const folded = letters.map((letter) => (letter === "ı" ? letter : letter.toUpperCase().toLowerCase()));
  return folded.join("").normalize("NFC");
}

function wordsOf(index, text) {
  const pieces = fold(text).replace(/ ?n't\b/g, "nt").replace(/[:;]-?([)(])/g, ":$1").split(/\s+/);
  return pieces.flatMap((piece) => {
    // An address, such as example.com, is one word where the reviews have it as one.
    const whole = piece.replace(/^\p{P}+|\p{P}+$/gu, "");
    const words = index.wordIds.has(whole) && /[.@]/.test(whole) ? [whole] : piece.match(TOKEN) ?? [];
    return words.flatMap((word) => (contractions.has(word) ? [contractions.get(word), "not"] : word));
  });
}

function stemOf(index, word) {
  if (index.wordIds.has(word)) return index.stems[index.wordIds.get(word)];
  if (index.stemWords.has(word)) return word;
  for (let base = word.length; base >= facts.shortestBase; base--) {
    for (const [replacement, shortest] of endings.get(word.slice(base)) ?? []) {
      const stem = word.slice(0, base) + replacement;
      if (base >= shortest && index.stemWords.has(stem)) return stem;
    }
  }
  return null;
}

function formsOf(index, word, exact) {
  if (exact) return index.wordIds.has(word) ? [index.wordIds.get(word)] : [];
  return index.stemWords.get(stemOf(index, word)) ?? [];
}

// Alternatives, each of phrases that must share a sentence. A phrase is a list of word ids per word.
function parseQuery(index, query) {
  const split = (text, signs) => text.split(new RegExp(`[${signs}]`));
  const phrase = (text) => {
    const exact = text.length > 1 && [text[0], text.at(-1)].every((end) => facts.signs.quotes.includes(end));
    return { exact, forms: wordsOf(index, text).map((word) => formsOf(index, word, exact)) };
  };
  return split(query, facts.signs.or)
    .map((alternative) => split(alternative, facts.signs.and).map((part) => phrase(part.trim())))
    .map((phrases) => phrases.filter(({ forms }) => forms.length))
    .filter((phrases) => phrases.length);
}
