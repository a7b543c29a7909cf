// Where: each group's rate of each problem, beside that of the other groups.
//
// The table sets the filter on the group aside, or a chosen group would have nothing to stand beside.

const PROBLEMS_ACROSS = 7; // As many as fit on paper. Any more go in further tables.
const STAND_OUTS_AT_FIRST = 5;
const DARKEST_RATIO = 3; // A cell is darkest where its rate is this many times the others'.
const CHANCE_SHADE = 0.5; // A cell that could be chance gets this part of its shade.
const CELL_LEGEND =
  "A cell gives the share of the group's reviews that have the problem, and under it the share elsewhere." +
  " The darker, the further it exceeds that; only a framed cell is beyond chance.";

function whereSection(view) {
  const { choice, where } = view;
  if (where.n_groups < 2) return null;
  const wanted = choice.values.get(GROUP);
  const groups = wanted ? where.groups.filter((group) => wanted.includes(group.name)) : where.groups;
  const ungrouped = where.ungrouped.reviews && (!wanted || wanted.includes("")) ? [where.ungrouped] : [];
  const cut = !wanted && groups.length < where.n_groups ? `the ${count(groups.length)} largest of ` : "";
  return [
    html("h2", {}, "Where"),
    html(
      "p",
      { class: "lead" },
      "By ",
      named(facts.groupTitle),
      wanted
        ? [
            `, beside the rest of the ${count(where.n_groups)}. `,
            html(
              "span",
              { class: "on-screen" },
              viewLink(choice, { values: valuesWith(choice, GROUP, []) }, "where", "Show them all"),
            ),
          ]
        : [
            `: ${cut}${count(where.n_groups)} groups. `,
            html("span", { class: "on-screen" }, "Choose one for its own problems, strengths and trend."),
          ],
    ),
    findingsOf(view.table, PROBLEM).length > 0 && standOuts(choice, groups),
    groupTables(view, groups, ungrouped),
  ];
}

const inGroup = (choice, group) => ({ values: valuesWith(choice, GROUP, [group.name]) });

function groupLink(choice, group) {
  return viewLink(choice, { ...NO_SUBJECT, ...inGroup(choice, group) }, "top", named(group.name || "(none)"));
}

function standOuts(choice, groups) {
  const found = groups.flatMap((group) => group.stands_out.map((cell) => ({ group, cell })));
  if (!found.length) return note("No group here draws a problem more often than chance allows.");
  found.sort((a, b) => excessOf(b.cell) - excessOf(a.cell));
  const { item, toggle } = folding(choice, "stand-outs", found.length, STAND_OUTS_AT_FIRST, "stand-outs");
  const entry = ({ group, cell }, at) =>
    item(at, "li", "", () => [
      html("span", {}, html("b", {}, groupLink(choice, group)), ": ", named(cell.problem)),
      html(
        "span",
        { class: "source" },
        opening(choice, { problem: cell.problem, ...inGroup(choice, group) }, plural(cell.reviews, "review")),
        ` of ${count(group.reviews)}: ${rate(cell.rate)}, elsewhere ${rate(cell.others_rate)}`,
      ),
    ]);
  return [html("h3", {}, "Stand-outs"), html("ul", { class: "stand-outs" }, found.map(entry)), toggle];
}

function groupTables(view, groups, ungrouped) {
  const { choice, table } = view;
  const totals = (at) => sum([...groups, ...ungrouped].map((group) => group.rates[at].reviews));
  const problems = findingsOf(table, PROBLEM)
    .map((problem, at) => ({ ...problemColumn(choice, problem, at), total: totals(at) }))
    .filter((column) => column.total)
    .sort((a, b) => b.total - a.total);
  const names = nameColumn(named(facts.groupTitle), (group) => groupLink(choice, group));
  const sizes = reviewsColumn((group) => opening(choice, inGroup(choice, group), count(group.reviews)));
  const general = [names, sizes, ...(problems.length ? [NEGATIVE_COLUMN] : SENTIMENT_COLUMNS), ...RATING_COLUMNS];
  const isMinor = (group) => group.reviews < FEW_REVIEWS;
  const { sorted, ...header } = sorting(choice, "groups", [...general, ...problems], NEGATIVE_COLUMN, isMinor);
  const rows = folding(choice, "groups", groups.length, ROWS_AT_FIRST, "groups");
  const across = folding(choice, "columns", problems.length, PROBLEMS_ACROSS, "problems");
  // The reviews without a group come last, and are never folded away.
  const rowOf = (group, at, cells) => rows.item(group.name ? at : 0, "tr", isMinor(group) ? "minor" : "", cells);
  const nTables = across.isOpen ? Math.ceil(problems.length / PROBLEMS_ACROSS) || 1 : 1;
  const tables = Array.from({ length: nTables }, (_, at) => {
    const columns = [...general, ...problems.slice(at * PROBLEMS_ACROSS, (at + 1) * PROBLEMS_ACROSS)];
    return tableOf(columns, [...sorted(groups), ...ungrouped], { ...header, rowOf });
  });
  const legend = [
    problems.length > 0 && CELL_LEGEND,
    !across.isOpen && across.toggle && `These are the ${PROBLEMS_ACROSS} commonest of ${problems.length} problems.`,
    groups.some(isMinor) && `Groups of fewer than ${FEW_REVIEWS} reviews are grey, and come last.`,
  ];
  const hint = html("p", { class: "source on-phone" }, "The table scrolls sideways.");
  return html("div", { id: "groups" }, hint, tables, smallPrint(joined(legend, " ")), rows.toggle, across.toggle);
}

function problemColumn(choice, problem, at) {
  const cell = (group) => {
    const { reviews, rate: share, others_rate, stands_out } = group.rates[at];
    const figures = [html("b", {}, rate(share)), html("small", {}, rate(others_rate))];
    if (!reviews) return html("span", {}, figures);
    const title = `${count(reviews)} of ${plural(group.reviews, "review")}${stands_out ? "; beyond chance" : ""}`;
    const link = opening(choice, { problem: problem.name, ...inGroup(choice, group) }, figures);
    return fill(link, { title, class: stands_out && "stands-out" }, []);
  };
  const style = (group) => {
    const { reviews, rate: share, others_rate, stands_out } = group.rates[at];
    if (reviews < facts.fewestReviews || !(share > others_rate)) return null;
    const heat = Math.min(1, (share / others_rate - 1) / (DARKEST_RATIO - 1));
    return `--heat:${stands_out ? heat : CHANCE_SHADE * heat}`;
  };
  return {
    key: `problem.${problem.name}`,
    title: problem.name,
    kind: "heat",
    cell,
    style,
    value: (group) => group.rates[at].rate,
  };
}
