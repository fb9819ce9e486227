// Painting marks: finds, near misses and labels. Lines keep their width at any zoom.

// Without labels, a mark has the colour of its class.
const VERDICTS = new Map([
  ["right", { words: "right", colour: "#14b85a" }],
  ["missed", { words: "missed", colour: "#ff9a1f" }],
  ["false", { words: "false find", colour: "#f5352b" }],
  ["confused", { words: "confused", colour: "#c04dff" }],
  [undefined, { words: "not counted", colour: "#9aa5b5" }],
]);

function colourOf(mark) {
  if (mark.kind === "near" && !mark.verdict) return "#e6b800";
  return hasLabels ? VERDICTS.get(mark.verdict).colour : classes.get(mark.label)?.colour;
}

// Such as "#12 valve": the number is that of the object's row in objects.csv.
function nameOf(mark) {
  const lead = { find: `#${mark.row}`, near: "Near miss:", label: "Label:", part: "Part:", ignored: "Ignored" };
  return `${lead[mark.kind]} ${mark.label}`;
}

// In the view's pixels.
function outlineOf(mark, view) {
  if (!mark.path) {
    const [x, y, width, height] = mark.box;
    const corners = mark.corners ?? [
      [x, y],
      [x + width, y],
      [x + width, y + height],
      [x, y + height],
    ];
    mark.path = new Path2D(mark.outline ?? `M${corners.join("L")}z`);
  }
  const [across, down] = mark.stretch ?? [1, 1];
  const path = new Path2D();
  path.addPath(mark.path, new DOMMatrix([across * view.scale, 0, 0, down * view.scale, ...toView(view, [0, 0])]));
  return path;
}

function paintTag(context, view, mark, isChosen) {
  // Sizes on the screen: from which a mark has room for its number, and for its class too; and a mask for it inside.
  const NUMBERED_FROM = 20;
  const NAMED_FROM = 64;
  const OUTSIDE_FROM = 140;
  const [x, y, width, height] = mark.box;
  const size = Math.max(width, height) * view.scale;
  const isNamed = mark.kind !== "find" || (classes.size > 1 && (isChosen || size >= NAMED_FROM));
  if (!isChosen && size < (isNamed ? NAMED_FROM : NUMBERED_FROM)) return;
  if (mark.kind === "label" && (mark.verdict === "right" || classes.size === 1) && !isChosen) return;
  if (mark.outline && size < OUTSIDE_FROM && !isNamed) {
    return paintWords(context, mark.row, toView(view, [x + width / 2, y + height / 2]), "#fff");
  }
  const words = isNamed ? nameOf(mark) : `#${mark.row}`;
  // A label's tag hangs below it, clear of its find's.
  const [left, edge] = toView(view, [x, mark.kind === "label" ? y + height : y]);
  const top = mark.kind === "label" ? edge + 2 : edge < 16 && edge > -8 ? edge : edge - 16;
  const colour = colourOf(mark) ?? "#ffffff";
  const lightness = sum([0.3, 0.6, 0.1].map((share, at) => share * parseInt(colour.substr(1 + 2 * at, 2), 16)));
  Object.assign(context, { font: "600 11px system-ui, sans-serif", textAlign: "left", textBaseline: "middle" });
  Object.assign(context, { fillStyle: colour }).fillRect(left, top, context.measureText(words).width + 6, 14);
  Object.assign(context, { fillStyle: lightness > 140 ? "#000" : "#fff" }).fillText(words, left + 3, top + 7.5);
}

// `chosen` is the mark that stands out, and `point` its landmark that does.
function paintMarks(context, view, body, marks, { chosen, point, hasTags, isClose }) {
  const shown = marks.filter((mark) => mark.points || isInView(grown(mark.box, 20 / view.scale), view));
  for (const mark of isClose ? [] : shown) {
    // A box would run through the outer landmarks.
    if (mark.points && !mark.outline && (mark.verdict === "right" || (mark.kind === "find" && !hasLabels))) continue;
    const isFaint = mark.kind === "label" && mark.verdict === "right";
    context.setLineDash({ find: [], near: [5, 3] }[mark.kind] ?? [3, 2]);
    strokeRimmed(
      context,
      colourOf(mark),
      isFaint ? 0.8 : (mark === chosen && hasTags) || mark.verdict === "missed" ? 2.4 : 1.4,
      outlineOf(mark, view),
    );
    context.setLineDash([]);
  }
  // A label's points are shown by the find that is compared with them.
  for (const mark of shown.filter((mark) => mark.points && !(mark.kind === "label" && mark.verdict === "right"))) {
    paintLandmarks(context, view, body, mark, { chosen: mark === chosen ? point : null, isClose });
  }
  if (hasTags) shown.forEach((mark) => paintTag(context, view, mark, mark === chosen));
}

// Four corners around a box, which show where it is from afar.
function paintBrackets(context, view, box) {
  const [x, y, width, height] = grown(box, 9 / view.scale);
  const [left, top] = toView(view, [x, y]);
  const [right, bottom] = toView(view, [x + width, y + height]);
  context.beginPath();
  for (const [cornerX, across] of [
    [left, 8],
    [right, -8],
  ]) {
    for (const [cornerY, down] of [
      [top, 8],
      [bottom, -8],
    ]) {
      context.moveTo(cornerX + across, cornerY);
      context.lineTo(cornerX, cornerY);
      context.lineTo(cornerX, cornerY + down);
    }
  }
  strokeRimmed(context, POINT_COLOURS.chosen, 2);
}
