// Going through a list of stops, one image at a time.

const viewer = {
  // A list has a `title`, and a function that gives its `stops` under the filters.
  list: null,
  stops: [],
  index: 0,
  image: null,
  mark: null,
  point: null,
  // The check that was last shown, from which N and P go on.
  lastCheck: null,
};

const CHECKS = { title: "Check", stops: wantedChecks };
const isViewing = () => !byId("viewer").hidden;

function showList(list, index) {
  const stops = list.stops();
  if (stops.length === 0) return;
  // So that the browser's way back leads to the overview.
  if (!isViewing()) history.pushState("viewer", "");
  byId("overview").hidden = true;
  byId("viewer").hidden = false;
  Object.assign(viewer, { list, stops });
  showStop(Math.min(Math.max(index, 0), stops.length - 1));
}

async function showStop(index) {
  const stop = viewer.stops[index];
  if (!stop) return;
  viewer.index = index;
  if (viewer.list === CHECKS) {
    viewer.lastCheck = stop.id;
    seen.add(stop.id);
  }
  showPosition();
  byId("where").textContent = stop.image.title;
  byId("why").textContent = stop.reasons?.map((reason) => reason.words).join(" · ") ?? "";
  const body = await bodyOf(stop.image).catch((error) => error);
  if (viewer.stops[viewer.index] !== stop) return;
  viewport.body = body instanceof Error ? null : body;
  if (!viewport.body) {
    byId("panel").replaceChildren(make("p.bad", {}, body.message));
    return repaint();
  }
  viewer.image = stop.image;
  listLayers(body);
  const mark = markOf(stop, body);
  const finds = body.marks.filter((mark) => mark.kind === "find");
  choose(mark ?? (finds.length === 1 ? finds[0] : null), stop.point);
  showBox(mark && stop.reasons?.[0].kind !== "none" ? contextBox(mark) : wholeOf(body));
  const ahead = viewer.stops[index + 1];
  if (ahead) bodyOf(ahead.image).catch(() => {});
}

function showPosition() {
  const { list, stops, index } = viewer;
  byId("position").textContent = `${list.title} ${count(index + 1)} of ${count(stops.length)}`;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === stops.length - 1;
}

function listLayers({ layers = [] }) {
  const { selectedIndex } = byId("layer");
  byId("layer").replaceChildren(...layers.map(([name]) => make("option", {}, name)));
  byId("layer").selectedIndex = Math.min(Math.max(selectedIndex, 0), layers.length - 1);
  byId("layer").hidden = layers.length === 0;
}

// A small object is shown with its neighbours, and a large one nearly alone.
function contextBox({ box }) {
  const size = Math.max(box[2], box[3]);
  const side = Math.max(viewport.body.width, viewport.body.height);
  return grown(box, Math.max(0.1 * size, Math.min(2 * size, (0.5 * side - size) / 2)));
}

function choose(mark, point = null) {
  Object.assign(viewer, { mark, point });
  const { image } = viewer;
  const { body } = viewport;
  const own = mark ? [objectSection(image, body, mark, point, goTo)] : [];
  byId("panel").replaceChildren(...own, ...imageSections(image, body, mark, goTo));
  byId("panel").scrollTop = 0;
  byId("panel").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  repaint();
}

function goTo(mark, point = null) {
  choose(mark, point);
  const box = surroundings(mark, point);
  showBox(point === null ? contextBox(mark) : grown(box, box[2]));
}

function shownMarks() {
  const { marks } = viewport.body;
  const own = [marks[viewer.mark?.twin], viewer.mark].filter(Boolean);
  const isShown = (mark) => wantsMark(mark) && (mark.kind !== "near" || byId("show-near").checked);
  return [...marks.filter((mark) => isShown(mark) && !own.includes(mark)).reverse(), ...own];
}

viewport.onPaint = (context, view) => {
  const { mark, point } = viewer;
  if (!byId("show-marks").checked) return;
  const marks = shownMarks();
  if (mark && marks.length > 2) paintBrackets(context, view, mark.box);
  paintMarks(context, view, viewport.body, marks, { chosen: mark, point, hasTags: true });
  paintTree(context, view, mark);
};

// The smallest mark at a point is chosen, and a find before its label.
viewport.onPick = ([x, y]) => {
  const holds = ([left, top, width, height]) => x >= left && y >= top && x <= left + width && y <= top + height;
  const hits = shownMarks().filter((mark) => holds(grown(mark.box, 3 / viewport.view.scale)));
  const [hit] = hits.sort((one, other) => one.box[2] * one.box[3] - other.box[2] * other.box[3]);
  const twin = viewport.body.marks[hit?.twin];
  choose(twin?.kind === "find" ? twin : hit);
};

function stepCheck(step) {
  const last = wantedChecks().findIndex(({ id }) => id === viewer.lastCheck);
  showList(CHECKS, last < 0 ? 0 : last + step);
}

// By row, and round again.
function stepFind(step) {
  const finds = viewport.body?.marks.filter((mark) => mark.kind === "find" && wantsMark(mark)) ?? [];
  const at = finds.indexOf(viewer.mark);
  if (finds.length > 0) goTo(finds.at((at < 0 ? Math.min(step, 0) : at + step) % finds.length));
}

// After the filters have changed. The picture stays where it is, and the steps go on from there.
function refreshViewer() {
  const current = viewer.stops[viewer.index];
  const isSame = (stop) => ["image", "mark", "label", "nth"].every((key) => stop[key] === current[key]);
  const stops = viewer.list.stops();
  viewer.stops = stops.some(isSame) ? stops : [current, ...stops];
  viewer.index = viewer.stops.findIndex(isSame);
  viewer.stops[viewer.index] = current;
  showPosition();
  if (viewport.body) choose(viewer.mark, viewer.point);
}
