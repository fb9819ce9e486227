// An object's parse tree: folded away, and shown in the picture while it is open.

const treeState = { isOpen: false, pointedAt: null };

const readPart = ([name, type, score, isSeen, box, children]) => ({ name, type, score, isSeen, box, children });
// A part has the colour of the child of the root that it belongs to.
const branchColour = (index) => settings.colours[index % 8];

function partItem(node, depth, colour) {
  // From this depth on, leaves are too many to name.
  const TERSE_DEPTH = 3;
  const { name, type, score, isSeen, box, children } = readPart(node);
  const title = `${name}, type ${type}${isSeen ? "" : ", hidden"}`;
  const onpointerover = (event) => {
    event.stopPropagation();
    treeState.pointedAt = box;
    repaint();
  };
  return make(
    isSeen ? "li" : "li.unseen",
    { title, colour, onpointerover },
    (depth < TERSE_DEPTH || children.length > 0) && `${name} `,
    make(score < 0 ? "b.bad" : "b", {}, signed(score)),
    children.length > 0 &&
      make(
        "ul",
        {},
        children.map((child) => partItem(child, depth + 1)),
      ),
  );
}

function treeOf(mark) {
  treeState.pointedAt = null;
  const root = mark.tree && readPart(mark.tree);
  if (root?.children.length === 0) return null;
  const onpointerleave = () => {
    treeState.pointedAt = null;
    repaint();
  };
  const parts = root
    ? make(
        "ul.tree",
        { onpointerleave },
        root.children.map((child, index) => partItem(child, 1, branchColour(index))),
      )
    : make("p.faint", {}, "Of so many objects, only those of the lowest scores have their trees here.");
  const ontoggle = ({ target }) => {
    treeState.isOpen = target.open;
    repaint();
  };
  const summary = make("summary", {}, "Parse tree ", root && make("small", {}, `type ${root.type}`));
  return make("details", { open: treeState.isOpen, ontoggle }, summary, parts);
}

// A ring on each leaf, dashed if it is hidden.
function paintTree(context, view, mark) {
  const paintLeaves = (node, colour) => {
    const {
      isSeen,
      box: [x, y, width, height],
      children,
    } = readPart(node);
    if (children.length > 0) return children.forEach((child) => paintLeaves(child, colour));
    paintRing(context, toView(view, [x + width / 2, y + height / 2]), 4, colour, isSeen ? [] : [2, 2]);
    if (isSeen) Object.assign(context, { fillStyle: colour }).fill();
  };
  if (!treeState.isOpen || !mark?.tree) return;
  readPart(mark.tree).children.forEach((child, index) => paintLeaves(child, branchColour(index)));
  if (treeState.pointedAt) paintBrackets(context, view, grown(treeState.pointedAt, -9 / view.scale));
}
