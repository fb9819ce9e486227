// The filters by class, score, name and kind of check, and what passes them.

const filter = { label: null, least: -Infinity, most: Infinity, name: "", kind: null };

function readFilters() {
  const bound = (id, otherwise) => (Number.isNaN(byId(id).valueAsNumber) ? otherwise : byId(id).valueAsNumber);
  filter.label = [...classes.keys()][byId("class").selectedIndex - 1] ?? null;
  filter.least = bound("least", -Infinity);
  filter.most = bound("most", Infinity);
  filter.name = byId("name").value.toLowerCase();
}

const hasScoreFilter = () => filter.least > -Infinity || filter.most < Infinity;
const isFiltered = () => filter.label !== null || hasScoreFilter() || filter.name !== "";
const wantsLabel = (label) => filter.label === null || label === filter.label;
// What has no score, such as a label, passes.
const wantsScore = (score) => (score ?? filter.least) >= filter.least && (score ?? filter.most) <= filter.most;
const wantsImage = (image) => filter.name === "" || image.name.toLowerCase().includes(filter.name);
const wantsMark = (mark) => wantsLabel(mark.label) && wantsScore(mark.score);
const wantedClasses = () => [...classes.values()].filter(({ name }) => wantsLabel(name));

function wantedReasons() {
  const isWanted = ({ image, labels, score }) =>
    wantsImage(image) && wantsScore(score) && (labels.length === 0 || labels.some(wantsLabel));
  return reasons.filter(isWanted);
}

const wantedChecks = () => stopsOf(wantedReasons().filter(({ kind }) => filter.kind === null || kind === filter.kind));

// The stops at the finds of a class, from the lowest score up.
function wantedFinds(label, among = images) {
  const stops = [];
  for (const image of among.filter(wantsImage)) {
    const scores = image.scores.find(([name]) => name === label)?.[1] ?? [];
    scores.forEach((score, nth) => wantsScore(score) && stops.push({ image, label, nth, score }));
  }
  return stops.sort((one, other) => one.score - other.score);
}
