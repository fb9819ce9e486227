// The panel beside the picture: the chosen object with its landmarks and tree, and then all that the image holds.
// `choose` is given a mark, and perhaps the place of a landmark, to show it in the picture.

const KEY_HINTS = [
  ["N P", "next, previous check"],
  ["← →", "along the list"],
  ["↑ ↓", "finds of this image"],
  ["+ − 0 1", "zoom"],
  ["M", "marks"],
  ["B", "brighter"],
];

function comparison(image, body, mark) {
  const figure = (picture, caption) => make("figure", {}, picture, make("figcaption.faint", {}, caption));
  const labels = new Set([mark.label, body.marks[mark.twin]?.label]);
  const examples = [...labels].map((label) => classes.get(label)).filter((known) => known?.example);
  return make(
    "div.pair",
    {},
    figure(closeUp({ image, mark: body.marks.indexOf(mark) }), "here"),
    examples.map(({ name, example }) => figure(make("img.example", { src: example, alt: "" }), `${name}, as learned`)),
  );
}

function landmarkTiles(image, body, mark, chosen, choose) {
  const { numbers, names } = body.skeletons[mark.skeleton];
  const landmarkTile = (landmark, point) => {
    if (!landmark) return null;
    const labelled = mark.labelled?.[point];
    const off = labelled && Math.hypot(labelled[0] - landmark.at[0], labelled[1] - landmark.at[1]);
    const doubt = !landmark.visible ? "hidden" : landmark.error === null ? "" : `±${landmark.error.toFixed(1)} px`;
    const lines = [
      make(
        "span",
        {},
        make("b", {}, numbers[point]),
        " ",
        make(landmark.visible ? "span" : "span.bad", {}, labelled ? `${off.toFixed(1)} px off` : doubt),
      ),
      names[point] !== numbers[point] && make("small", {}, names[point]),
    ];
    const element = tile({ image, mark: body.marks.indexOf(mark), point }, () => choose(mark, point), lines);
    element.title = `${names[point]} at ${landmark.at.join(", ")}`;
    element.classList.toggle("chosen", point === chosen);
    return element;
  };
  const key = [["found", "found"], ["hidden", "hidden"], ...(mark.labelled ? [["labelled", "labelled"]] : [])];
  const hasErrors = mark.points.some((landmark) => landmark?.error);
  return [
    make("div.tiles", {}, mark.points.map(landmarkTile)),
    mark.kind !== "label" && legend(key.map(([kind, words]) => [POINT_COLOURS[kind], words])),
    hasErrors && make("p.faint", {}, "The radius of a dashed ring is the expected error."),
  ].filter(Boolean);
}

const legend = (entries) =>
  make(
    "div.legend.faint",
    {},
    entries.map(([colour, words]) => make("span", {}, swatch(colour), words)),
  );

function objectSection(image, body, mark, point, choose) {
  const place = body.marks.indexOf(mark);
  const own = reasons.filter((reason) => reason.image === image && reason.mark === place);
  const row = mark.row && !hasLabels && `object ${mark.row} in objects.csv`;
  const verdict = hasLabels && own.length === 0 && VERDICTS.get(mark.verdict).words;
  const score = mark.score !== undefined && make("span.faint", {}, ` score ${signed(mark.score)}`);
  return make(
    "section",
    {},
    make("h3", {}, swatch(colourOf(mark)), nameOf(mark), score),
    own.length > 0 && make("p.bad", {}, own.map((reason) => reason.words).join(" · ")),
    make("p.faint", {}, [row, verdict, mark.facts].filter(Boolean).join(" · ")),
    mark.points && landmarkTiles(image, body, mark, point, choose),
    comparison(image, body, mark),
    mark.score !== undefined && treeOf(mark),
  );
}

function sceneLegend(title, shares) {
  const entries = shares.map(([name, colour, percent]) => [colour, `${name} ${percent.toFixed(0)}%`]);
  return make("section", {}, make("h3", {}, title), legend(entries));
}

function imageSections(image, body, mark, choose) {
  // With the button for more, these fill a row.
  const FIRST_FINDS = 3;
  const facts = [`${body.width}×${body.height} px`];
  if (!body.picture) facts.push("the image could not be read again");
  if (body.picture?.gain > 1) facts.push(`shown ${body.picture.gain} times as bright`);
  const found = wantedClasses()
    .map((known) => [known, wantedFinds(known.name, [image])])
    .filter(([, stops]) => stops.length);
  const first = found.length > 2 ? FIRST_FINDS : 8 * FIRST_FINDS - 1;
  const row = ([known, stops]) => classRow(known, stops, first, (index) => choose(markOf(stops[index], body)));
  const verdicts = [...VERDICTS.values()].map(({ colour, words }) => [colour, words]);
  return [
    make("section", {}, make("h3", { title: image.name }, image.title), make("p.faint", {}, facts.join(" · "))),
    image.shares && sceneLegend("Found", image.shares),
    image.shares && image.labelled && sceneLegend("Labelled", image.labelled),
    hasLabels &&
      !isOfScenes &&
      make("section", {}, legend(verdicts), make("p.faint", {}, "Finds are solid, and labels dashed.")),
    !isOfScenes &&
      found.length === 0 &&
      make("p", {}, isFiltered() ? "No find passes the filters." : "No candidate reached the threshold."),
    ...(found.length === 1 && found[0][1].length === 1 && mark?.kind === "find" ? [] : found.map(row)),
    make(
      "div.legend.faint.keys",
      {},
      KEY_HINTS.map(([keys, words]) => make("span", {}, make("kbd", {}, keys), ` ${words}`)),
    ),
  ].filter(Boolean);
}
