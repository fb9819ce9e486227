// The large picture: zooming by wheel, buttons or pinch, and panning by drag.

const viewport = {
  canvas: byId("view"),
  body: null,
  view: { x: 0, y: 0, scale: 1, width: 1, height: 1 },
  // Paints over the picture; and is told of a click at a point of the image.
  onPaint: () => {},
  onPick: () => {},
  isDue: false,
};

const viewportSize = () => ({ width: viewport.canvas.clientWidth || 1, height: viewport.canvas.clientHeight || 1 });

function repaint() {
  if (viewport.isDue) return;
  viewport.isDue = true;
  requestAnimationFrame(() => {
    viewport.isDue = false;
    const { canvas, body, view } = viewport;
    const context = contextOf(canvas, view);
    if (!body) return;
    const pieces = piecesIn(body, view, byId("show-marks").checked ? byId("layer").selectedIndex : -1);
    pieces.forEach(({ element }) => element.isSettled || element.loaded.then(repaint));
    paintPieces(context, view, pieces);
    if (byId("brighter").checked) brighten(context);
    viewport.onPaint(context, view);
    byId("zoom").textContent = `${Math.round(100 * view.scale)}%`;
  });
}

// The middle of the view stays on the image, so that the image cannot be lost.
function setView(view) {
  const { width, height } = viewport.body ?? {};
  const within = (at, half, side) => Math.min(Math.max(at + half, 0), side) - half;
  if (viewport.body) {
    view.x = within(view.x, view.width / 2 / view.scale, width);
    view.y = within(view.y, view.height / 2 / view.scale, height);
  }
  viewport.view = view;
  repaint();
}

const showBox = (box) => setView(framedView(box, viewportSize(), viewport.body));

// Keeps a point of the view in its place.
function zoomBy(factor, [left, top] = [viewport.view.width / 2, viewport.view.height / 2]) {
  const MOST_SCALE = 48;
  const { view, body } = viewport;
  if (!body) return;
  const least = Math.min(viewOf(wholeOf(body), viewportSize()).scale / 2, 1);
  const scale = Math.min(Math.max(view.scale * factor, least), Math.max(MOST_SCALE, view.scale));
  setView({ ...view, scale, x: view.x + left / view.scale - left / scale, y: view.y + top / view.scale - top / scale });
}

function panBy(across, down) {
  const { view } = viewport;
  setView({ ...view, x: view.x - across / view.scale, y: view.y - down / view.scale });
}

function listenToPointers(canvas) {
  // A pointer that has moved less than this is clicking.
  const CLICK_WITHIN = 5;
  const pointers = new Map();
  let moved = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    moved = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pointers.has(pointerId)) return;
    const [lastX, lastY] = pointers.get(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    pointers.set(pointerId, [x, y]);
    moved += Math.hypot(x - lastX, y - lastY);
    if (!other) return panBy(x - lastX, y - lastY);
    zoomBy(Math.hypot(x - other[0], y - other[1]) / Math.hypot(lastX - other[0], lastY - other[1]) || 1, other);
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, pointerId, offsetX, offsetY }) => {
    const { x, y, scale } = viewport.view;
    const isClick = pointers.delete(pointerId) && type === "pointerup" && moved < CLICK_WITHIN;
    if (isClick && viewport.body) viewport.onPick([x + offsetX / scale, y + offsetY / scale]);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small steps with Ctrl, and some wheels count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    zoomBy(Math.exp(-Math.min(Math.max(pixels, -200), 200) / 350), [event.offsetX, event.offsetY]);
  };
}

listenToPointers(viewport.canvas);

new ResizeObserver(() => {
  const { view } = viewport;
  const size = viewportSize();
  const shift = (side) => (view[side] - size[side]) / 2 / view.scale;
  setView({ ...view, ...size, x: view.x + shift("width"), y: view.y + shift("height") });
}).observe(viewport.canvas);
