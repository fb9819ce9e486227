// Wires the controls and the keys, and shows the first page.

let isOverviewStale = false;

function applyFilters() {
  readFilters();
  byId("clear").hidden = !isFiltered();
  isOverviewStale = isViewing();
  if (isViewing()) refreshViewer();
  else showOverview();
}

function closeViewer() {
  byId("viewer").hidden = true;
  byId("overview").hidden = false;
  byId("overview").focus({ preventScroll: true });
  if (isOverviewStale) applyFilters();
  dimSeen();
}

const ZOOM_STEP = 1.6;
const BUTTONS = {
  start: () => showList(CHECKS, 0),
  back: () => {
    closeViewer();
    history.back();
  },
  previous: () => showStop(viewer.index - 1),
  next: () => showStop(viewer.index + 1),
  in: () => zoomBy(ZOOM_STEP),
  out: () => zoomBy(1 / ZOOM_STEP),
  zoom: () => zoomBy(1 / viewport.view.scale),
  fit: () => viewport.body && showBox(wholeOf(viewport.body)),
};
const KEYS = new Map([
  ["n", () => stepCheck(1)],
  ["p", () => stepCheck(-1)],
]);
const VIEWER_KEYS = new Map([
  ["escape", BUTTONS.back],
  ["arrowleft", BUTTONS.previous],
  ["arrowright", BUTTONS.next],
  ["arrowup", () => stepFind(-1)],
  ["arrowdown", () => stepFind(1)],
  ["+", BUTTONS.in],
  ["=", BUTTONS.in],
  ["-", BUTTONS.out],
  ["1", BUTTONS.zoom],
  ["0", BUTTONS.fit],
  ["m", () => byId("show-marks").click()],
  ["b", () => byId("brighter").click()],
]);

onkeydown = (event) => {
  const key = event.key?.toLowerCase();
  if (event.target.matches("select, input:not([type=checkbox])")) {
    if (key === "escape" || key === "enter") event.target.blur();
    return;
  }
  const act = KEYS.get(key) ?? (isViewing() ? VIEWER_KEYS.get(key) : null);
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
};

Object.entries(BUTTONS).forEach(([id, onclick]) => (byId(id).onclick = onclick));
onpopstate = closeViewer;
byId("tools").oninput = repaint;
// A list that was used by the mouse gives the keys back.
document.querySelectorAll("select").forEach((list) => {
  list.onpointerdown = () => (list.onchange = () => list.blur());
  list.onkeydown = () => (list.onchange = null);
});
Object.assign(byId("filters"), {
  oninput: applyFilters,
  onreset: () => setTimeout(applyFilters),
  onsubmit: (event) => event.preventDefault(),
});
byId("model").addEventListener("toggle", showModel, { once: true });

classes.forEach(({ name }) => byId("class").append(make("option", {}, name)));
byId("model").hidden = settings.model === null;
for (const element of [byId("scores"), byId("classes-section"), byId("show-near").parentElement])
  element.hidden = isOfScenes;
byId("checks-section").hidden = isOfScenes && !hasLabels;
byId("overview").tabIndex = -1;
showEnding();
applyFilters();
closeViewer();
