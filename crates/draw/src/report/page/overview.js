// The sections of the first page.

function showKinds(wanted) {
  const chip = (kind, words, number) => {
    const onclick = () => {
      filter.kind = kind;
      showChecks(wanted);
    };
    return make("button", { onclick, ariaPressed: filter.kind === kind }, `${words} `, make("b", {}, count(number)));
  };
  const numbers = new Map();
  wanted.forEach(({ kind }) => numbers.set(kind, (numbers.get(kind) ?? 0) + 1));
  if (!numbers.has(filter.kind)) filter.kind = null;
  const chips = [...KINDS]
    .filter(([kind]) => numbers.has(kind))
    .map(([kind, words]) => chip(kind, words, numbers.get(kind)));
  byId("kinds").replaceChildren(...(chips.length > 1 ? [chip(null, "All", stopsOf(wanted).length)] : []), ...chips);
}

function showChecks(wanted) {
  const FIRST = 23;
  showKinds(wanted);
  const stops = wantedChecks();
  const checkTile = (stop, index) => {
    const lines = stop.reasons.map((reason, at) => make(at ? "span" : "b", {}, reason.words));
    const labels = stop.reasons[0].labels;
    const example = classes.size > 1 && classes.get(labels[0])?.example;
    const element = tile(stop, () => showList(CHECKS, index), [
      ...lines,
      labels.length > 0 && !isOfScenes && ((mark) => (mark.row ? nameOf(mark) : mark.label)),
      make("small", {}, stop.image.file),
    ]);
    if (example) element.prepend(make("img.example", { src: example, alt: "", title: `${labels[0]}, as learned` }));
    return Object.assign(element, { stop });
  };
  fill(byId("checks"), stops, FIRST, checkTile);
  if (stops.length === 0)
    byId("checks").append(make("p.faint", {}, hasLabels ? "No mistakes." : "Nothing looks doubtful."));
  byId("start").hidden = stops.length === 0;
  dimSeen();
}

const dimSeen = () =>
  [...byId("checks").children].forEach((tile) => tile.classList.toggle("seen", seen.has(tile.stop?.id)));

function showClasses() {
  const shown = wantedClasses();
  const row = (known) => {
    const list = { title: known.name, stops: () => wantedFinds(known.name) };
    const isLarge = shown.length === 1;
    const element = classRow(known, list.stops(), isLarge ? 13 : 6, (index) => showList(list, index), isLarge);
    element.classList.toggle("large", isLarge);
    return element;
  };
  fill(byId("classes"), shown, 40, row);
}

function showImages() {
  const list = { title: "Image", stops: () => images.filter(wantsImage).map((image) => ({ image })) };
  const imageTile = (stop, index) => {
    const { file, scores } = stop.image;
    const found = sum(scores.map(([label, own]) => (wantsLabel(label) ? own.filter(wantsScore).length : 0)));
    return tile(stop, () => showList(list, index), [
      make("small", {}, file),
      !isOfScenes && make("b", {}, `${count(found)} found`),
    ]);
  };
  fill(byId("images"), list.stops(), 23, imageTile);
}

let classesTimer;

function showOverview() {
  const wanted = wantedReasons();
  showCounts(wanted);
  showChecks(wanted);
  showImages();
  // Sorting all finds of a large run must not hold up the top of the page.
  clearTimeout(classesTimer);
  if (!isOfScenes) classesTimer = setTimeout(showClasses, 50);
}

// The drawings are large, and so are read only when they are unfolded.
async function showModel() {
  const drawing = (svg) =>
    make("img", { alt: "", src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  const folded = ([name, svg], _, all) => {
    const ontoggle = ({ target }) => target.childElementCount === 1 && target.append(drawing(svg));
    return all.length === 1 ? drawing(svg) : make("details", { ontoggle }, make("summary", {}, name));
  };
  const failed = (error) => [make("p.bad", {}, error.message)];
  byId("model").append(...(await readBody(0, settings.model).then((all) => all.map(folded), failed)));
}

function showEnding() {
  const totals = document.querySelector("p.totals");
  byId("totals").append(
    totals ?? make("p.bad", {}, `The run has not ended; these are its first ${count(images.length)} images.`),
  );
  const skipped = [...document.querySelectorAll("p.skipped")];
  byId("skipped").hidden = skipped.length === 0;
  byId("skipped").firstChild.textContent = `${count(skipped.length)} skipped`;
  skipped.forEach((reason) => byId("skipped").append(reason));
}
