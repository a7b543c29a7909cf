// Tables. A column has a `title` and a `cell`, a function from a row to its content. It may have a
// `kind` for the style sheet, a `style` for each row, and a `value` by which the rows can be sorted.
// The first column names the rows.

const ROWS_AT_FIRST = 10;
// A share of fewer reviews than this is mostly chance, so its row is greyed and sorted last.
const FEW_REVIEWS = 10;

// `rowOf` makes a row's element from the row, its place, and a function that gives its cells.
function tableOf(columns, rows, { heading = (column) => column.title, order = null, rowOf = plainRow } = {}) {
  const head = columns.map((column) =>
    html(
      "th",
      { scope: "col", class: column.kind ?? "", "aria-sort": order?.column === column && order.way },
      heading(column),
    ),
  );
  const cellsOf = (row) =>
    columns.map(({ cell, kind = null, style }, place) =>
      html(place ? "td" : "th", { scope: !place && "row", class: kind, style: style?.(row) ?? null }, cell(row)),
    );
  const body = rows.map((row, at) => rowOf(row, at, () => cellsOf(row)));
  const table = html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body));
  return html("div", { class: "scroll", tabindex: 0 }, table);
}

const plainRow = (row, at, cells) => html("tr", {}, cells());

// Rows in the order that the reader chose by a column's `key`, or else by the column `first`.
// A column sorts from its highest value down, unless it is `ascending`; a second click turns it round.
function sorting(choice, name, columns, first, isMinor = () => false) {
  const setting = choice.layout[`sort.${name}`] ?? "";
  const column = columns.find(({ key }) => key && key === setting.replace(/^-/, "")) ?? first;
  const isTurned = setting === `-${column.key}`;
  const sign = Boolean(column.ascending) === isTurned ? -1 : 1;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const rank = (row) => ((column.value(row) ?? null) === null ? 2 : Number(!column.isCount && isMinor(row)));
  const byValue = (a, b) => (typeof a === "string" ? compare(a, b) : a - b);
  const heading = (one) => {
    const onclick = () => chooseLayout(`sort.${name}`, one === column && !isTurned ? `-${one.key}` : one.key);
    return one.key ? button({ id: `sort.${name}.${one.key}`, class: "sort", onclick }, one.title) : one.title;
  };
  return {
    sorted: (rows) => [...rows].sort((a, b) => rank(a) - rank(b) || sign * byValue(column.value(a), column.value(b))),
    heading,
    order: { column, way: sign > 0 ? "ascending" : "descending" },
  };
}

// A table that can be sorted and, if long, starts short.
function sortableTable(choice, name, noun, columns, rows, { first, isMinor = () => false, atFirst = ROWS_AT_FIRST }) {
  const { sorted, ...header } = sorting(choice, name, columns, first, isMinor);
  const { item, toggle } = folding(choice, name, rows.length, atFirst, noun);
  const rowOf = (row, at, cells) => item(at, "tr", isMinor(row) ? "minor" : "", cells);
  return [tableOf(columns, sorted(rows), { ...header, rowOf }), toggle];
}

const nameColumn = (title, cell = (row) => named(row.name)) => ({
  key: "name",
  title,
  cell,
  value: (row) => row.name,
  ascending: true,
  isCount: true,
});

const reviewsColumn = (cell = (row) => count(row.reviews)) => ({
  key: "reviews",
  title: "Reviews",
  kind: "number",
  cell,
  value: (row) => row.reviews,
  isCount: true,
});

function shareColumn(name, title) {
  const value = (row) => row.shares[name]?.share;
  return { key: name, title, kind: "number", cell: (row) => percent(value(row)), value };
}

const NEGATIVE_COLUMN = shareColumn("negative", "Negative");
const SENTIMENT_COLUMNS = [
  NEGATIVE_COLUMN,
  { title: "Sentiment", kind: "wide", cell: (row) => shareBar(row.shares) },
  shareColumn("positive", "Positive"),
];
const RATING_COLUMNS = facts.scale
  ? [
      {
        key: "rating",
        title: "Rating",
        kind: "number",
        cell: (row) => rating(row.mean_rating, 2),
        value: (row) => row.mean_rating,
        ascending: true,
      },
    ]
  : [];
