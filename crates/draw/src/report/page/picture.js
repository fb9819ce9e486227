// Painting an image from its tiles. A *view* has the image's point at its top-left corner (`x`, `y`), a `scale` from the
// image's pixels to its own, and a `width` and `height`.

// The view of some size that shows a box whole.
function viewOf([x, y, width, height], size) {
  const scale = Math.min(size.width / Math.max(width, 1), size.height / Math.max(height, 1));
  return { ...size, scale, x: x + (width - size.width / scale) / 2, y: y + (height - size.height / scale) / 2 };
}

// The same, but with as little beyond the image's edges as can be.
function framedView(box, size, body) {
  const whole = viewOf(wholeOf(body), size);
  const view = viewOf(box, size);
  if (view.scale <= whole.scale) return whole;
  const inside = (at, length, side) => (length > side ? (side - length) / 2 : Math.min(Math.max(at, 0), side - length));
  return {
    ...view,
    x: inside(view.x, size.width / view.scale, body.width),
    y: inside(view.y, size.height / view.scale, body.height),
  };
}

const grown = ([x, y, width, height], margin) => [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
const toView = (view, [x, y]) => [(x - view.x) * view.scale, (y - view.y) * view.scale];
const wholeOf = (body) => [0, 0, body.width, body.height];

// A cleared context that counts in the view's pixels, however dense the screen's are.
function contextOf(canvas, view) {
  canvas.width = Math.round(view.width * devicePixelRatio);
  canvas.height = Math.round(view.height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

// The picture at a place of a list, with a promise of its having `loaded`. The list has its address, or else the number
// and the key by which that is read.
function decoded(body, list, index) {
  const source = list[index];
  if (source instanceof Image) return source;
  const element = (list[index] = new Image());
  const load = (src) => new Promise((resolve) => Object.assign(element, { onload: resolve, onerror: resolve, src }));
  const address = Array.isArray(source) ? readBody(`${body.number}-${source[0]}`, source[1]) : Promise.resolve(source);
  // Where a tile is lost, the coarsest level shows.
  element.loaded = address.then(load, () => {}).then(() => (element.isSettled = true));
  return element;
}

// The tiles of a level that are in view, each with its box in the image.
function tilesIn(body, level, view) {
  const { side } = body.picture;
  const across = body.width / level.width;
  const down = body.height / level.height;
  const columns = Math.ceil(level.width / side);
  return level.tiles.flatMap((_, index) => {
    const left = (index % columns) * side;
    const top = Math.floor(index / columns) * side;
    const box = [
      left * across,
      top * down,
      Math.min(side, level.width - left) * across,
      Math.min(side, level.height - top) * down,
    ];
    return isInView(box, view) ? [{ element: decoded(body, level.tiles, index), box }] : [];
  });
}

function isInView([x, y, width, height], view) {
  const [left, top] = toView(view, [x, y]);
  return left < view.width && top < view.height && left + width * view.scale > 0 && top + height * view.scale > 0;
}

// All that the view needs, from below: the coarsest level, which stands in while tiles load; the coarsest that is sharp
// enough; and a scene's layer.
function piecesIn(body, view, layer) {
  const levels = body.picture?.levels ?? [];
  const sharp = levels.findLast((level) => level.width / body.width >= view.scale * devicePixelRatio) ?? levels[0];
  const pieces = [...new Set([levels.at(-1), sharp])].flatMap((level) => (level ? tilesIn(body, level, view) : []));
  const tint = body.layers?.[layer];
  return tint ? [...pieces, { element: decoded(body, tint, 1), box: wholeOf(body), opacity: 0.55 }] : pieces;
}

function paintPieces(context, view, pieces) {
  // From this zoom on, pixels are shown as squares, to see exactly where a mark lies.
  const SQUARES_FROM = 6;
  // Corners on whole pixels leave no seam between tiles.
  const snapped = (point) => toView(view, point).map((at) => Math.round(at * devicePixelRatio) / devicePixelRatio);
  context.save();
  context.imageSmoothingQuality = "high";
  for (const {
    element,
    box: [x, y, width, height],
    opacity,
  } of pieces) {
    if (!element.isSettled || !element.naturalWidth) continue;
    const [left, top] = snapped([x, y]);
    const [right, bottom] = snapped([x + width, y + height]);
    context.imageSmoothingEnabled = view.scale < SQUARES_FROM && !opacity;
    context.globalAlpha = opacity ?? 1;
    context.drawImage(element, left, top, right - left, bottom - top);
  }
  context.restore();
}

// Lifts the dark tones of what has been painted, to show faint cells beside bright ones.
function brighten(context) {
  context.save();
  context.resetTransform();
  context.globalCompositeOperation = "screen";
  [1, 2].forEach(() => context.drawImage(context.canvas, 0, 0));
  context.restore();
}
