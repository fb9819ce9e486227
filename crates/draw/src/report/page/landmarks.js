// Painting landmarks: thin open marks, which leave the point itself to be seen.

const POINT_COLOURS = { found: "#ff19c9", hidden: "#ff9a1f", labelled: "#19e06a", chosen: "#ffe14d" };

// Strokes the current path, or the one given, over a faint dark rim that parts it from any ground.
function strokeRimmed(context, colour, width, ...path) {
  for (const [style, lineWidth] of [
    ["#0004", width + 1],
    [colour, width],
  ]) {
    Object.assign(context, { strokeStyle: style, lineWidth }).stroke(...path);
  }
}

function paintWords(context, words, [x, y], colour) {
  Object.assign(context, { font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { strokeStyle: "#000c", lineWidth: 2.5, lineJoin: "round", fillStyle: colour });
  context.strokeText(words, x, y);
  context.fillText(words, x, y);
}

function paintRing(context, [x, y], radius, colour, dashes = []) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.setLineDash(dashes);
  strokeRimmed(context, colour, 1);
  context.setLineDash([]);
}

// Four ticks that point at a place, upright or turned by an angle.
function paintTicks(context, [x, y], gap, reach, colour, turn = 0) {
  context.beginPath();
  for (const angle of [0, 1, 2, 3].map((quarter) => turn + (quarter * Math.PI) / 2)) {
    context.moveTo(x + gap * Math.cos(angle), y + gap * Math.sin(angle));
    context.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  strokeRimmed(context, colour, 1.4);
}

function paintLine(context, from, to, colour) {
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  Object.assign(context, { strokeStyle: colour, lineWidth: 1 }).stroke();
}

// `chosen` is the place of a point to stand out. A dashed ring shows the expected error, where there is room for it.
function paintLandmarks(context, view, body, mark, { chosen, isClose }) {
  // The room that a point has on the screen, at which its number fits; and at which its ticks do.
  const NUMBERED_FROM = 55;
  const TICKED_FROM = 110;
  const { numbers, bones } = body.skeletons[mark.skeleton];
  const room = isClose ? Infinity : (Math.max(mark.box[2], mark.box[3]) * view.scale) / Math.sqrt(mark.points.length);
  const places = mark.points.map((point) => point && toView(view, point.at));
  if (!isClose) {
    const colour = `${classes.get(mark.label)?.colour ?? "#ffffff"}b0`;
    bones.forEach(([from, to]) => places[from] && places[to] && paintLine(context, places[from], places[to], colour));
  }
  mark.points.forEach((point, index) => {
    if (!point || !isInView(grown([...point.at, 0, 0], isClose ? 0 : view.width / view.scale), view)) return;
    const at = places[index];
    const colour = POINT_COLOURS[mark.kind === "label" ? "labelled" : point.visible ? "found" : "hidden"];
    const reach = room < TICKED_FROM ? Math.min(Math.max(room / 20, 1.5), 4) : 9;
    if (mark.labelled?.[index]) {
      const labelled = toView(view, mark.labelled[index]);
      paintLine(context, at, labelled, POINT_COLOURS.labelled);
      paintTicks(context, labelled, reach / 4, 0.8 * reach, POINT_COLOURS.labelled, Math.PI / 4);
    }
    if (room < TICKED_FROM) paintRing(context, at, reach, colour);
    else paintTicks(context, at, 2.5, reach, colour);
    if (point.error && (isClose ? index === chosen : point.error * view.scale > 2 * reach)) {
      paintRing(context, at, point.error * view.scale, colour, [2, 3]);
    }
    if (index === chosen && !isClose) paintRing(context, at, reach + 17, POINT_COLOURS.chosen);
    if (room >= NUMBERED_FROM || index === chosen) {
      const way = reach + 8;
      paintWords(context, numbers[index], [at[0] + way * point.side[0], at[1] + way * point.side[1]], "#fff");
    }
  });
}
