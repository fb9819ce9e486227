// What to check in all images: one stop for each object, with all its reasons, worst first.

const KINDS = new Map([
  ["none", "No find"],
  ["missed", "Missed"],
  ["false", "False find"],
  ["confused", "Confused"],
  ["pixels", "Wrong pixels"],
  ["low", "Low score"],
  ["near", "Near miss"],
  ["odd", "Odd shape"],
  ["hidden", "Hidden landmark"],
  ["landmark", hasLabels ? "Landmark off" : "Doubtful landmark"],
]);

function readReasons(image) {
  return image.checks.map(([kind, severity, words, mark, labels, score, point]) => {
    return { image, kind, severity, words, mark, labels, score, point };
  });
}

// Every object has a worst landmark, whose severity comes as its error in percent of the object's size. It is a reason
// if it is well above the median of its class, or large in itself.
function weighLandmarks(reasons) {
  // A true error is surer than an expected one.
  const UNUSUAL = hasLabels ? 1.25 : 1.5;
  // PCK counts a point as wrong from here.
  const WRONG_PERCENT = 10;
  // Below a photo without a find, and below any mistake.
  const MOST_SEVERITY = 1.9;
  const errors = new Map([...classes.keys()].map((name) => [name, []]));
  const landmarks = reasons.filter((reason) => reason.kind === "landmark");
  landmarks.forEach((reason) => errors.get(reason.labels[0])?.push(reason.severity));
  errors.forEach((list) => list.sort((one, other) => one - other));
  for (const reason of landmarks) {
    const list = errors.get(reason.labels[0]) ?? [];
    const times = reason.severity / list[(list.length - 1) >> 1] || 0;
    const share = reason.severity / WRONG_PERCENT;
    reason.isUsual = times < UNUSUAL && share < 0.5;
    // It orders also those that are far beyond 1.
    const severity = Math.max((times - 1) / 2, share);
    reason.severity = severity < 1 ? severity : MOST_SEVERITY - (MOST_SEVERITY - 1) / severity;
  }
  return reasons.filter((reason) => !reason.isUsual);
}

const reasons = weighLandmarks(images.flatMap(readReasons)).sort((one, other) => other.severity - one.severity);

function stopsOf(reasons) {
  const stops = new Map();
  for (const reason of reasons) {
    const id = `${reason.image.number} ${reason.mark}`;
    if (!stops.has(id)) stops.set(id, { id, image: reason.image, mark: reason.mark, point: reason.point, reasons: [] });
    stops.get(id).reasons.push(reason);
  }
  return [...stops.values()];
}

// The ids of the stops that have been looked at.
const seen = new Set();
