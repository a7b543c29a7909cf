// The things that reviews talk of, with how many complain of each and how many praise it.

const WORDS_PER_TOPIC = 3;
const SYNONYMS_SHOWN = 4;

function topicsSection(view) {
  const { choice, table, chosen } = view;
  const rows = view.figures.topics
    .filter((row) => row.mentions || isOwn(row))
    .map((row) => ({ ...row, name: row.topic.name }));
  if (!rows.length) return null;
  // One scale serves complaints and praise, so that their bars can be compared.
  const largest = Math.max(1, ...rows.flatMap((row) => [row.negative.reviews, row.positive.reviews]));
  const isWhole = chosen.size === table.size;
  const [complaints, praise] = [
    ["negative", "Complain"],
    ["positive", "Praise"],
  ].map(([label, title]) => ({
    key: label,
    title,
    kind: "opinions",
    cell: (row) => opinionsCell(choice, row, label, largest, isWhole),
    value: (row) => row[label].reviews,
  }));
  const mentions = {
    key: "mentions",
    title: "Mention",
    kind: "number",
    cell: (row) => countLink(choice, { query: row.topic.query }, row.mentions),
    value: (row) => row.mentions,
  };
  const effects = isWhole && rows.some(effectOf) ? [EFFECT_COLUMN] : [];
  // The reader's own topics are the same rows month after month, so none is left out or folded away.
  const atFirst = rows.some(isOwn) ? rows.length : ROWS_AT_FIRST;
  const columns = [nameColumn("Topic", topicName), mentions, complaints, praise, ...effects];
  return [
    html("h2", {}, "Topics"),
    html("p", { class: "lead" }, "The number of reviews that mention each. One review can both complain and praise."),
    sortableTable(choice, "topics", "topics", columns, rows, { first: complaints, atFirst }),
    effects.length > 0 &&
      smallPrint(
        "The cost is given for the weightiest complaints. It estimates what they take from the average rating,",
        " other topics being equal, and does not prove a cause.",
      ),
  ];
}

const isOwn = (row) => Boolean(row.topic.addedWords);

const countLink = (choice, subject, n) =>
  html("span", { class: "count" }, n ? opening(choice, subject, count(n)) : "0");

const effectOf = (row) => row.topic.negative?.effect;

const EFFECT_COLUMN = {
  key: "effect",
  title: "Estimated cost",
  kind: "number",
  cell: (row) => (effectOf(row) ? signed(effectOf(row), 3) : null),
  value: effectOf,
  ascending: true,
};

function topicName({ topic }) {
  const wordList = (title, words) => words.length > 0 && html("small", {}, title, joined(words.map(named), ", "));
  if (topic.addedWords) return [named(topic.name), wordList("Added from the reviews: ", topic.addedWords)];
  const synonyms = splitQuery(topic.query)
    .map(([{ typed }]) => typed.replaceAll('"', "").trim())
    .filter((word) => word !== topic.name);
  return [
    named(topic.name),
    wordList("Also ", synonyms.slice(0, SYNONYMS_SHOWN).concat(synonyms[SYNONYMS_SHOWN] ? "…" : [])),
  ];
}

function opinionsCell(choice, row, label, largest, isWhole) {
  const { reviews } = row[label];
  const { query } = row.topic;
  // The words were found in all reviews, so a filtered view does without them.
  const words = ((isWhole && row.topic[label]?.words) || [])
    .filter((word) => withWord(query, word).length <= rules.longest)
    .slice(0, WORDS_PER_TOPIC);
  const wordLink = (word) => opening(choice, { query: withWord(query, word) }, named(word));
  return [
    html("div", {}, countLink(choice, { query, label }, reviews), meter(reviews / largest, label)),
    html("small", {}, ratingsBeside(row[label])),
    words.length > 0 && html("small", { class: "words" }, joined(words.map(wordLink), ", ")),
  ];
}

// A query for a word in the same sentence as any of another query's alternatives.
function withWord(query, word) {
  return splitQuery(query)
    .map((parts) => [...parts.map((part) => part.typed.trim()), word].join(" + "))
    .join(", ");
}
