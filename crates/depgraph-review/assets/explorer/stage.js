
// The two pictures of a part's children: its diagram, which comes drawn, and its matrix.

const MOST_ROWS = 120;
const UNLINKED = "These parts do not depend on each other.";

const explorer = document.querySelector(".explorer");
const diagrams = new Map([[project, explorer.querySelector(".diagram-view").cloneNode(true)]]);
for (const { dataset, content } of explorer.querySelectorAll("template")) diagrams.set(parts[dataset.part], content);

const legend = (text) => element("p", { class: "legend" }, text);

const drawDiagram = (holder) => {
  const drawn = diagrams.get(holder)?.cloneNode(true).childNodes;
  return drawn ? [...drawn] : [legend(tiesIn(holder).size === 0 ? UNLINKED : "This part has a matrix and no diagram.")];
};

// The children of `holder` that get a row, in layer order: those with the most links, and any that are `wanted`.
const matrixRows = (holder, wanted) => {
  const traffic = new Map();
  for (const some of tiesIn(holder).values()) {
    for (const end of [some[0].from, some[0].to]) {
      const child = childHolding(holder, end);
      traffic.set(child, (traffic.get(child) ?? 0) + weight(some));
    }
  }
  const busiest = [...traffic.keys()].sort((a, b) => traffic.get(b) - traffic.get(a)).slice(0, MOST_ROWS);
  const shown = new Set(busiest.length > 0 ? [...busiest, ...wanted] : []);
  return holder.children.filter((part) => shown.has(part));
};

const matrixTable = (holder, rows, columns) => {
  const heaviest = [...tiesIn(holder).values()].reduce((most, some) => Math.max(most, weight(some)), 1);
  const cell = (from, to) => {
    const some = tie(from, to);
    if (!some) return element("td", from === to ? { class: "self" } : {});
    const isBelow = holder.children.indexOf(to) < holder.children.indexOf(from);
    const heat = 12 + (40 * Math.log(weight(some))) / Math.log(heaviest + 1);
    return element("td", {
      class: isBelow && from.tangle !== null && from.tangle === to.tangle ? "upward" : "",
      style: `--heat:${Math.round(heat)}%`,
      title: `${from.name} → ${to.name}: ${describe(some)}`,
      tabindex: -1,
      "data-from": from.id,
      "data-to": to.id,
    }, String(weight(some)));
  };
  const row = (from, at) => element("tr", {},
    element("th", { scope: "row", title: from.name, tabindex: at === 0 ? 0 : -1, "data-part": from.id }, from.name),
    columns.map((to) => cell(from, to)));
  const heads = columns.map((to) => element("th", { scope: "col", title: to.name }, element("span", {}, to.name)));
  return element("div", {}, element("table", { class: "matrix" },
    element("thead", {}, element("tr", {}, element("th", {}), heads)),
    element("tbody", {}, rows.map(row))));
};

// One table, or one for each `mostColumns`, with the rows that have something in those.
const drawMatrix = (holder, wanted, mostColumns = Infinity) => {
  const shown = matrixRows(holder, wanted);
  if (shown.length === 0) return [legend(UNLINKED)];
  const tables = [];
  for (let first = 0; first < shown.length; first += mostColumns) {
    const columns = shown.slice(first, first + mostColumns);
    const rows = shown.filter((from) => columns.some((to) => from === to || tie(from, to)));
    tables.push(matrixTable(holder, rows, columns));
  }
  const rest = holder.children.length - shown.length;
  const left = rest > 0 ? ` Left out: ${count(rest, "part")} with the fewest links or none.` : "";
  const key = "A row needs the columns that it has a number in. The order is by layer, so red cells, below the diagonal, close cycles.";
  return [...tables, legend(key + left)];
};

// Marks what a view is about, and what depends on that.
const highlight = (within, view) => {
  const { part, to } = view;
  const chosen = to ?? (part.isFile ? part : null);
  const dependents = new Set(to ? [part] : part.incoming.map((link) => childHolding(part.parent, link.from)));
  for (const shown of within.querySelectorAll("[data-part]")) {
    const other = parts[shown.dataset.part];
    shown.classList.toggle("chosen", other === chosen);
    shown.classList.toggle("dependent", other !== chosen && dependents.has(other));
  }
  for (const shown of within.querySelectorAll("[data-from]")) {
    shown.classList.toggle("chosen", parts[shown.dataset.from] === part && parts[shown.dataset.to] === to);
  }
};

// The diagram leaves links out, so pointing at a box shows all of its neighbours.
const spotlight = (within, part) => {
  for (const node of within.querySelectorAll(".node")) {
    const other = parts[node.dataset.part];
    node.classList.toggle("faint", Boolean(part) && other !== part && tieWithCalls(part, other).length + tieWithCalls(other, part).length === 0);
  }
  for (const arrow of within.querySelectorAll(".arrow")) {
    const touches = [arrow.dataset.from, arrow.dataset.to].includes(String(part?.id));
    arrow.classList.toggle("near", touches);
    arrow.classList.toggle("faint", Boolean(part) && !touches);
  }
};
