
// Keeps the explorer, the address and the browser's history in step, and answers the mouse and the keys.

const [trail, searchBox, neighbours, stage, diagramView, matrixView, details] =
  [".trail", "input", ".neighbours", ".stage", ".diagram-view", ".matrix-view", ".details"].map((is) => explorer.querySelector(is));

let current = FIRST_VIEW;
let staged;

const drawStage = (view) => {
  const holder = holderIn(view);
  stage.hidden = !holder;
  if (!holder) return;
  // The same picture stays as it is, and so keeps its scroll position.
  const wanted = [view.part, view.to].filter((part) => part?.parent === holder);
  const lacksRow = wanted.some((part) => !matrixView.querySelector(`[data-part="${part.id}"]`));
  if (holder !== staged) diagramView.replaceChildren(...drawDiagram(holder));
  if (holder !== staged || lacksRow) matrixView.replaceChildren(...drawMatrix(holder, wanted));
  staged = holder;
  [diagramView.hidden, matrixView.hidden] = [view.mode !== "diagram", view.mode !== "matrix"];
  highlight(stage, view);
  spotlight(diagramView, null);
};

const drawTrail = (view) => {
  trail.replaceChildren();
  for (let part = holderIn(view) ?? project; part; part = part.parent) {
    trail.prepend(part.parent ? element("span", {}, "›") : "", linkTo({ part, mode: view.mode }, part.name));
  }
};

const show = (view) => {
  current = view;
  explorer.dataset.shows = kindOf(view);
  if (document.activeElement !== searchBox || !view.query) searchBox.value = view.query ?? "";
  for (const button of explorer.querySelectorAll("[data-view]")) button.ariaPressed = String(button.dataset.view === view.mode);
  neighbours.hidden = !view.part.isFile || Boolean(view.to) || (view.mode === "matrix" && view.part.isCounted);
  neighbours.replaceChildren(...(neighbours.hidden ? [] : drawNeighbours(view)));
  drawTrail(view);
  drawStage(view);
  details.replaceChildren(...drawDetails(view));
  details.scrollTop = 0;
};

// Scrolls the matrix, and not the page, to what is chosen in it.
const centreMatrix = () => {
  const chosen = matrixView.querySelector("td.chosen") ?? matrixView.querySelector("tr:has(.chosen) .self");
  const frame = chosen?.closest("div");
  if (!frame) return;
  const [inner, outer] = [chosen.getBoundingClientRect(), frame.getBoundingClientRect()];
  const corner = frame.querySelector("th").getBoundingClientRect();
  if (inner.left < corner.right || inner.right > outer.right) frame.scrollLeft += inner.left - (corner.right + outer.right) / 2;
  if (inner.top < corner.bottom || inner.bottom > outer.bottom) frame.scrollTop += inner.top - (corner.bottom + outer.bottom) / 2;
};

const bringIntoView = () => {
  const { top } = explorer.getBoundingClientRect();
  const margin = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  if (top < margin || top > innerHeight / 3) explorer.scrollIntoView();
};

// What was asked for comes into view, and takes the focus.
const reveal = () => {
  const heading = details.querySelector("h4");
  const { top, bottom } = heading.getBoundingClientRect();
  const isBeside = getComputedStyle(details).position === "sticky";
  // Beside the picture, a link's lines are in view already, and the picture should not jump.
  if (!(current.to && isBeside && top >= 0 && bottom < innerHeight / 2)) bringIntoView();
  centreMatrix();
  (current.query ? searchBox : heading).focus({ preventScroll: true });
};

// Shows `view` as a new step of the history, or in place of the last.
const record = (view, { replaces = false } = {}) => {
  const address = addressOf(view);
  history[replaces || address === location.hash ? "replaceState" : "pushState"](address, "", address);
  show(view);
};

const go = (view) => {
  record(view);
  reveal();
};

// A section's address says nothing of the explorer, so its step of the history remembers what that showed.
const followAddress = () => {
  const addressed = viewAt(location.hash);
  const view = addressed ?? viewAt(history.state ?? "") ?? current;
  history.replaceState(addressOf(view), "");
  show(view);
  if (addressed) reveal();
};

const onClick = (event) => {
  const { target } = event;
  const { part, from, to, view: mode } = target.closest(".explorer :is([data-part], [data-from], [data-view])")?.dataset ?? {};
  const linked = viewAt(target.closest("a")?.getAttribute("href") ?? "");
  if (linked && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    go(linked);
  } else if (part) {
    go({ part: parts[part], mode: current.mode });
  } else if (from) {
    go({ part: parts[from], to: parts[to], mode: current.mode });
  } else if (mode) {
    record({ ...current, query: undefined, mode });
    bringIntoView();
    centreMatrix();
  }
};

const onSearch = () => {
  const query = searchBox.value.trim() ? searchBox.value : undefined;
  if (query === current.query) return;
  record({ ...current, query }, { replaces: Boolean(current.query) });
  bringIntoView();
};

const openFirstMatch = () => {
  const [match] = search(searchBox.value);
  if (match) go({ part: match.part, line: match.line, mode: current.mode });
};

// From a search to what it covers, from a link or a file to its folder, and from a folder to the one around it.
const goUp = () => {
  const { part, to, query, mode } = current;
  if (query) return go({ ...current, query: undefined });
  if (part === project) return;
  const cell = to && !matrixView.hidden && matrixView.querySelector("td.chosen");
  go({ part: part.parent ?? project, mode });
  if (cell) cell.focus();
};

// Moves to the next matrix cell that holds something, or to the next item of the details.
const step = (from, [down, right]) => {
  if (!from.matches("td, th")) {
    const items = [...details.querySelectorAll("a, button")].filter((one) => one.checkVisibility());
    const next = items.indexOf(from) + down;
    return (next < 0 ? searchBox : items[next])?.focus();
  }
  const { rows } = from.closest("table");
  let [row, column, cell] = [from.parentElement.rowIndex, from.cellIndex, from];
  do cell = rows[(row += down)]?.cells[(column += right)];
  while (cell && !cell.hasAttribute("tabindex"));
  cell?.focus();
};

const DIRECTIONS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const onKey = (event) => {
  const { key, target } = event;
  const direction = DIRECTIONS[key];
  if (event.altKey || event.isComposing) return;
  if (key === "Escape") goUp();
  else if (key === "Enter" && target === searchBox) openFirstMatch();
  else if ((key === "Enter" || key === " ") && target.matches(".node, td, th")) onClick(event);
  else if (direction && (target.matches("td, th") || (direction[0] && target.matches("input, .details :is(a, button, h4)")))) step(target, direction);
  else return;
  event.preventDefault();
};

const onSlash = (event) => {
  if (event.key !== "/" || event.target === searchBox || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  bringIntoView();
  searchBox.focus({ preventScroll: true });
  searchBox.select();
};

// The places that findings and changes cite lead into the explorer.
for (const cited of document.querySelectorAll(".place > code")) {
  const [, path, line] = cited.textContent.match(/^(.*?)(?::(\d+))?$/s);
  const part = partsByKey.get(path);
  if (part?.isFile) cited.replaceChildren(linkTo({ part, line }, cited.textContent));
}

document.addEventListener("click", onClick);
document.addEventListener("keydown", onSlash);
explorer.addEventListener("keydown", onKey);
searchBox.addEventListener("input", onSearch);
for (const type of ["pointermove", "pointerleave", "focusin"]) {
  explorer.addEventListener(type, ({ target }) => spotlight(diagramView, parts[target.closest(".node")?.dataset.part]));
}
addEventListener("popstate", followAddress);
followAddress();
