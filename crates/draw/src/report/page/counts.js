// The table of images by classes, with totals. A scene has the percent of its pixels in place of counts.

// The place of the column that the rows are sorted by, or none for their names.
const sorting = { column: null, sign: 1 };

// Each cell has what was `found`; with labels also what was `labelled`, and the `missed` and `false` among them.
function cellsOf(image, columns, mistakes) {
  const cells = new Map(columns.map(({ name }) => [name, { found: 0, labelled: 0, missed: 0, false: 0 }]));
  const add = (name, key, number) => cells.has(name) && (cells.get(name)[key] += number);
  image.scores.forEach(([name, scores]) => add(name, "found", scores.filter(wantsScore).length));
  image.shares?.forEach(([name, , percent]) => add(name, "found", percent));
  image.labelled?.forEach((labelled) => add(labelled[0], "labelled", labelled.at(-1)));
  for (const { kind, labels } of mistakes) {
    if (kind === "false" || kind === "confused") add(labels[0], "false", 1);
    if (kind === "missed" || kind === "confused") add(labels.at(-1), "missed", 1);
  }
  return [...cells.values()];
}

function addedUp(cells) {
  const total = { found: 0, labelled: 0, missed: 0, false: 0 };
  for (const cell of cells) {
    for (const key in total) total[key] += cell[key];
  }
  return total;
}

function countCell(cell, onclick, rows = 1) {
  const shown = (number) => (isOfScenes ? (number / rows).toFixed(0) : count(number));
  const kind = cell.missed + cell.false > 0 ? "td.bad" : cell.found + cell.labelled === 0 ? "td.zero" : "td";
  const title = hasLabels && !isOfScenes ? `${cell.missed} not found, ${cell.false} wrongly found` : "";
  return make(kind, { onclick, title }, shown(cell.found), hasLabels && make("small", {}, `/${shown(cell.labelled)}`));
}

function countRows(columns, hasTotal, wanted) {
  const reasonsOf = new Map(images.map((image) => [image, []]));
  wanted.forEach((reason) => reasonsOf.get(reason.image).push(reason));
  return images.filter(wantsImage).map((image) => {
    const cells = cellsOf(image, columns, reasonsOf.get(image));
    const checks = new Set(reasonsOf.get(image).map((reason) => reason.mark)).size;
    return { image, checks, cells: hasTotal ? [addedUp(cells), ...cells] : cells };
  });
}

function showCounts(wanted) {
  // From so many classes on, their names stand upright and the table has the page's width.
  const WIDE_FROM = 6;
  const FIRST_ROWS = 100;
  const columns = wantedClasses();
  const hasTotal = columns.length > 1 && !isOfScenes;
  const hasChecks = reasons.length > 0 && !isOfScenes;
  const heads = [...(hasTotal ? [{ name: "Total" }] : []), ...columns];
  const rows = countRows(columns, hasTotal, wanted);
  const key = (row) => row.cells[sorting.column]?.found ?? row.checks;
  if (sorting.column !== null) rows.sort((one, other) => sorting.sign * (key(other) - key(one)));
  else if (sorting.sign < 0) rows.reverse();

  const head = ({ name, example, colour }, column) => {
    const onclick = () => {
      Object.assign(sorting, { column, sign: sorting.column === column ? -sorting.sign : 1 });
      showCounts(wanted);
    };
    const picture = isOfScenes
      ? colour && swatch(colour)
      : example && columns.length > 1 && make("img.example", { src: example, alt: "" });
    const ariaSort = sorting.column === column && column !== null ? "other" : null;
    return make(
      "th",
      { ariaSort },
      make("button", { onclick, title: `Sort by ${name}` }, make("span", {}, name), picture),
    );
  };
  const line = (name, cells, last) => make("tr", {}, name, cells, hasChecks && last);
  const totals = heads.map((_, column) => addedUp(rows.map((row) => row.cells[column])));
  const mistakes = (name, key) =>
    line(
      make("th", {}, name),
      totals.map((cell) => make(cell[key] ? "td.bad" : "td.zero", {}, cell[key])),
      make("td", {}),
    );
  const top = make(
    "thead",
    {},
    line(head({ name: "Image" }, null), heads.map(head), head({ name: "To check" }, heads.length)),
    line(
      make("th", {}, `${isOfScenes ? "Mean" : "Total"} of ${count(rows.length)}`),
      totals.map((cell) => countCell(cell, null, rows.length || 1)),
      make("td", {}, count(sum(rows.map((row) => row.checks)))),
    ),
    hasLabels && !isOfScenes && [mistakes("Not found", "missed"), mistakes("Wrongly found", "false")],
  );
  const inOrder = {
    title: "Image",
    stops: () => rows.filter((row) => wantsImage(row.image)).map(({ image }) => ({ image })),
  };
  const render = ({ image, cells, checks }, index) => {
    const open = () => showList(inOrder, index);
    const openFinds = (label) => () => showList({ title: label, stops: () => wantedFinds(label, [image]) }, 0);
    const opener = (cell, column) =>
      cell.found && heads[column].colour && !isOfScenes ? openFinds(heads[column].name) : open;
    const openChecks = () =>
      showList({ title: "Check", stops: () => wantedChecks().filter((stop) => stop.image === image) }, 0);
    return line(
      make("th", {}, make("button", { onclick: open, title: image.name }, image.title)),
      cells.map((cell, column) => countCell(cell, opener(cell, column))),
      make(checks ? "td.bad" : "td.zero", { onclick: checks ? openChecks : open }, checks),
    );
  };
  const wrap = (button) => make("tr", {}, make("th", {}, button));
  byId("counts").className = columns.length >= WIDE_FROM ? "wide" : "";
  byId("counts").replaceChildren(make("table", {}, top, fill(make("tbody", {}), rows, FIRST_ROWS, render, wrap)));
  const notes = [isOfScenes && "percent of the pixels", hasLabels && "found / labelled", isFiltered() && "filtered"];
  byId("counts-note").textContent = notes.filter(Boolean).join(", ");
}
