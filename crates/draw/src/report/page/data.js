// The entries of all images, and their bodies, which are read on demand from the page or from scripts beside it.

const settings = JSON.parse(byId("settings").textContent);

// A run that was killed may have left half an entry.
function readEntry(element, index) {
  try {
    return [{ ...JSON.parse(element.textContent), number: index + 1 }];
  } catch {
    return [];
  }
}

const images = [...document.querySelectorAll("script.entry")].flatMap(readEntry);
images.sort((one, other) => naturally(one.name, other.name));
const hasLabels = images.some((image) => image.labelled);
const isOfScenes = images.some((image) => image.shares);

// The folders that all names start with say nothing.
function commonFolder(names) {
  let folder = names[0]?.match(/^.*[/\\]/s)?.[0] ?? "";
  for (const name of names) {
    while (!name.startsWith(folder)) folder = folder.slice(0, -1).match(/^.*[/\\]/s)?.[0] ?? "";
  }
  return folder;
}

const folderLength = commonFolder(images.map((image) => image.name)).length;
for (const image of images) {
  image.title = image.name.slice(folderLength);
  image.file = image.name.split(/[/\\]/).at(-1);
}

// By name, in natural order: each with its `colour`, and perhaps the picture of an `example`.
function listClasses() {
  const all = new Map();
  const add = (name, more) => {
    if (!all.has(name)) all.set(name, { name, colour: settings.colours[all.size % settings.colours.length], ...more });
  };
  if (!isOfScenes) settings.classes.forEach(([name, example]) => add(name, { example }));
  for (const image of images) {
    for (const [name, colour] of [...image.scores, ...(image.shares ?? []), ...(image.labelled ?? [])]) {
      add(name, isOfScenes && { colour });
    }
  }
  return new Map([...all].sort(([one], [other]) => naturally(one, other)));
}

const classes = listClasses();

// Bodies that are kept: enough for all that a screen shows.
const MOST_BODIES = 48;
const bodies = new Map();
const arrived = new Map();
window.aogReport = (key, body) => arrived.set(key, body);

// `name` is the number of an image, and perhaps that of a tile after a dash.
function readBody(name, key) {
  const inline = byId(`body${name}`);
  if (inline) return Promise.resolve().then(() => JSON.parse(inline.textContent));
  const file = `${settings.folder}/${name}.js`;
  return new Promise((resolve, reject) => {
    const script = make("script", { src: `./${encodeURIComponent(settings.folder)}/${name}.js`, charset: "utf-8" });
    script.onload = script.onerror = ({ type }) => {
      const fault =
        type === "load" ? "is damaged, or from another run" : "is missing; keep that folder beside this page";
      if (arrived.has(key)) resolve(arrived.get(key));
      else reject(new Error(`${file} ${fault}`));
      arrived.delete(key);
      script.remove();
    };
    document.head.append(script);
  });
}

function bodyOf({ number, key }) {
  const body = bodies.get(number) ?? readBody(number, key).then((body) => ({ ...body, number }));
  bodies.delete(number);
  bodies.set(number, body);
  if (bodies.size > MOST_BODIES) bodies.delete(bodies.keys().next().value);
  return body;
}

// A *stop* is something to look at: an `image`, and in it perhaps a `mark` by its place, or the `nth` find of a `label`.
const markOf = (stop, body) =>
  body.marks[stop.mark] ?? body.marks.filter((mark) => mark.kind === "find" && mark.label === stop.label)[stop.nth];
