// Small pictures of a place in an image, which are painted when they come into view.

const closeUpObserver = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries.filter(
      (entry) => entry.isIntersecting || !entry.target.isConnected,
    )) {
      closeUpObserver.unobserve(target);
      if (isIntersecting) target.paint().catch((error) => paintFault(target, error));
    }
  },
  { rootMargin: "120px" },
);

function paintFault(canvas, error) {
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  paintWords(contextOf(canvas, size), "no data", [size.width / 2, size.height / 2], "#fff");
  canvas.title = error.message;
}

// The box that shows a mark, or one of its landmarks, with enough around it to judge it by.
function surroundings(mark, point) {
  const size = Math.max(mark.box[2], mark.box[3]);
  const landmark = mark.points?.[point];
  if (!landmark) return grown(mark.box, Math.max((mark.points ? 0.08 : 0.2) * size, 5));
  const labelled = mark.labelled?.[point] ?? landmark.at;
  const miss = Math.hypot(labelled[0] - landmark.at[0], labelled[1] - landmark.at[1]);
  return grown([...landmark.at, 0, 0], Math.max(0.05 * size, 12, 1.3 * miss, 1.3 * (landmark.error ?? 0)));
}

// A canvas of a stop. It shows the whole image if that has no mark, or had no find. `onRead` is told the mark.
function closeUp(stop, onRead) {
  const canvas = make("canvas", {});
  canvas.paint = async () => {
    const body = await bodyOf(stop.image);
    const mark = markOf(stop, body);
    onRead?.(mark);
    const isWhole = !mark || stop.reasons?.[0].kind === "none";
    const size = { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1 };
    const isClose = Number.isInteger(stop.point);
    const view = (isClose ? viewOf : framedView)(isWhole ? wholeOf(body) : surroundings(mark, stop.point), size, body);
    const pieces = piecesIn(body, view, 0);
    await Promise.all(pieces.map(({ element }) => element.loaded));
    const context = contextOf(canvas, view);
    paintPieces(context, view, pieces);
    const own = mark ? [body.marks[mark.twin], mark].filter(Boolean) : body.marks.filter(isPlainlyShown);
    if (stop.reasons && mark && !isClose) {
      // Whether its neighbours were found often decides a doubt.
      context.globalAlpha = 0.45;
      paintMarks(
        context,
        view,
        body,
        body.marks.filter((other) => other.kind !== "near" && !own.includes(other)),
        {},
      );
      context.globalAlpha = 1;
    }
    paintMarks(context, view, body, own, { chosen: mark, point: stop.point, isClose });
  };
  closeUpObserver.observe(canvas);
  return canvas;
}

const isPlainlyShown = (mark) => mark.kind !== "near" && wantsMark(mark);

// A button with a close-up, and lines of text below it. A line may be a function of the mark, which is known later.
function tile(stop, onclick, lines) {
  const elements = lines.map((line) => (line instanceof Function ? make("small", {}, "\u00a0") : line));
  const onRead = (mark) =>
    lines.forEach((line, at) => line instanceof Function && (elements[at].textContent = line(mark)));
  return make("button.tile", { onclick, title: stop.image.name }, closeUp(stop, onRead), elements);
}

// A class's example, and a row of its finds beside it. `open` is given the place of one among `stops`.
function classRow({ name, colour, example }, stops, first, open, isNamed) {
  const lines = (stop) => [
    (mark) => `#${mark.row} ${signed(mark.score)}`,
    isNamed && make("small", {}, stop.image.file),
  ];
  const finds = fill(make("div.tiles", {}), stops, first, (stop, index) => tile(stop, () => open(index), lines(stop)));
  const picture = example && make("img.example", { src: example, alt: "", title: `What the model learned of ${name}` });
  return make("div.class", { colour }, make("h3", {}, `${name} × ${count(stops.length)}`), picture, finds);
}
