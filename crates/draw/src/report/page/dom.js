// Making elements. Strings only ever become text, so no name can be taken for markup.

const byId = (id) => document.getElementById(id);

// `kind` is a tag with any classes, such as "p.faint". Children that are false, null or undefined are left out.
function make(kind, properties, ...children) {
  const [tag, ...names] = kind.split(".");
  const { colour, ...others } = properties;
  const element = Object.assign(document.createElement(tag), others);
  element.classList.add(...names.filter(Boolean));
  if (colour) element.style.setProperty("--colour", colour);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const swatch = (colour) => make("i.swatch", { colour });
const count = (number) => number.toLocaleString("en");
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const signed = (score) => score?.toFixed(2).replace("-", "−");
const naturally = new Intl.Collator("en", { numeric: true }).compare;

// Shows the first items, and a button for more. No list makes more elements than were asked for.
function fill(parent, items, first, render, wrap = (button) => button) {
  const show = (start, planned) => {
    // The button would take the room of the last item.
    const end = planned + 1 === items.length ? items.length : planned;
    parent.append(...items.slice(start, end).map((item, index) => render(item, start + index)));
    if (end >= items.length) return;
    const more = wrap(make("button.more", {}, `${count(items.length - end)} more`));
    more.onclick = () => {
      more.remove();
      show(end, end + Math.min(3 * end, 400));
    };
    parent.append(more);
  };
  parent.replaceChildren();
  show(0, first);
  return parent;
}
