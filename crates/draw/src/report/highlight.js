// Frames in its photo whatever the pointer is on.
let shown;
addEventListener("pointerover", ({ target }) => {
  shown?.setAttribute("width", 0);
  const source = target.closest("[data-box]");
  shown = source?.closest("article").querySelector(".focus");
  source?.dataset.box.split(" ").forEach((value, index) => {
    shown.setAttribute(["x", "y", "width", "height"][index], value);
  });
});
