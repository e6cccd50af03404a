
// The explorer. One part of the tree is open, and its children are shown as a diagram and as a matrix.
// Text from the project only ever becomes a text node.
{
  const MOST_ROWS = 120;
  const MOST_ITEMS = 300;

  const data = JSON.parse(document.getElementById("explorer_data").textContent);
  const parts = data.parts.map(([name, parent, children, tangle, files, lines, path], id) => (
    { id, name, parent, children, tangle, files, lines, path, outgoing: [], incoming: [] }
  ));
  for (const part of parts) {
    part.parent = part.id === 0 ? null : parts[part.parent];
    part.children = part.children.map((id) => parts[id]);
    part.fullName = part.path ?? (part.parent?.parent ? part.parent.fullName.replace(/\/?$/, "/") : "") + part.name;
  }
  const links = data.links.map(([from, to, statements]) => ({ from: parts[from], to: parts[to], statements }));
  for (const link of links) {
    link.from.outgoing.push(link);
    link.to.incoming.push(link);
  }

  const explorer = document.querySelector(".explorer");
  const [trail, search, stage, diagramView, matrixView, details] =
    [".trail", "input", ".stage", ".diagram-view", ".matrix-view", ".details"].map((is) => explorer.querySelector(is));
  const diagrams = new Map([[0, diagramView.cloneNode(true)]]);
  for (const { dataset, content } of explorer.querySelectorAll("template")) diagrams.set(Number(dataset.part), content);

  let open = parts[0];
  // The links between the open part's children, by "from to".
  let ties = new Map();

  const count = (value, noun) => `${value.toLocaleString("en")} ${noun}${value === 1 ? "" : "s"}`;
  const weight = (some) => some.reduce((sum, link) => sum + link.statements.length, 0);
  const tie = (from, to) => ties.get(`${from.id} ${to.id}`);
  const size = (part) => (part.path ? count(part.lines, "line") : count(part.files, "file"));

  const element = (tag, attributes, ...children) => {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  // The child of the open part that holds `part`, if one does.
  const childHolding = (part) => {
    while (part && part.parent !== open) part = part.parent;
    return part;
  };

  const partButton = (part, label, note, ...more) =>
    element("button", { type: "button", "data-part": part.id }, element("span", {}, label), element("small", {}, note), ...more);

  const listing = (heading, items, toElement) => {
    if (items.length === 0) return [];
    const rest = items.length > MOST_ITEMS ? [element("p", {}, `and ${items.length - MOST_ITEMS} more`)] : [];
    return [element("h5", {}, heading), ...items.slice(0, MOST_ITEMS).map(toElement), ...rest];
  };

  // The import lines of `some` links. Each leads to the file at the link's `end`.
  const statementListing = (heading, some, end) => {
    const statements = some.flatMap((link) => link.statements.map((statement) => [link, ...statement]));
    return listing(heading, statements, ([link, line, text, kind]) => {
      const label = end === "from" ? `${link.from.path}:${line}` : link.to.path;
      const note = [end === "to" && `line ${line}`, kind !== "load" && kind].filter(Boolean).join(", ");
      return partButton(link[end], label, note, element("span", { class: "source" }, data.texts[text]));
    });
  };

  const showDetails = (title, note, ...contents) => {
    details.replaceChildren(element("h4", {}, title), element("p", {}, note), ...contents.flat());
    details.scrollTop = 0;
  };

  const highlight = (chosen, dependents) => {
    for (const shown of stage.querySelectorAll("[data-part]")) {
      const part = parts[shown.dataset.part];
      shown.classList.toggle("chosen", part === chosen);
      shown.classList.toggle("dependent", part !== chosen && dependents.has(part));
    }
  };

  const showContents = () => {
    highlight(null, new Set());
    const note = `${size(open)}, ${count(open.lines, "line")}. Choose a part to open it, or a link to see its imports.`;
    const item = (part) => partButton(part, part.name, (part.tangle === null ? "" : "in a cycle · ") + size(part));
    showDetails(open.fullName, note, listing("From the top layer down", open.children, item));
  };

  const showFile = (file) => {
    const reached = new Set([file]);
    for (const part of reached) for (const link of part.incoming) reached.add(link.from);
    highlight(childHolding(file), new Set(file.incoming.map((link) => childHolding(link.from))));
    showDetails(
      file.path,
      `${size(file)}. ${count(file.incoming.length, "direct dependent")}, marked in amber, and ${reached.size - 1} in all.`,
      statementListing("Used by", file.incoming, "from"),
      statementListing("Needs", file.outgoing, "to"),
    );
  };

  const showTie = (from, to) => {
    const some = tie(from, to);
    highlight(to, new Set([from]));
    const note = `${count(weight(some), "import")} in ${count(new Set(some.map((link) => link.from)).size, "file")}.`;
    showDetails(`${from.name} → ${to.name}`, note, statementListing("Lines", some, "from"));
  };

  const showMatches = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return showContents();
    const has = (text) => words.every((word) => text.toLowerCase().includes(word));
    const found = parts.filter((part) => part.parent && has(part.fullName));
    found.sort((a, b) => has(b.name) - has(a.name) || a.fullName.length - b.fullName.length);
    const note = found.length === 0 ? "No file or folder matches." : "Press Enter for the first.";
    showDetails(count(found.length, "result"), note, listing("Matches", found, (part) => partButton(part, part.fullName, size(part))));
  };

  const drawMatrix = () => {
    const traffic = new Map();
    for (const some of ties.values()) {
      for (const end of [some[0].from, some[0].to].map(childHolding)) traffic.set(end, (traffic.get(end) ?? 0) + weight(some));
    }
    const busiest = new Set([...traffic.keys()].sort((a, b) => traffic.get(b) - traffic.get(a)).slice(0, MOST_ROWS));
    const shown = open.children.filter((part) => busiest.has(part));
    if (shown.length === 0) return matrixView.replaceChildren(element("p", { class: "legend" }, "These parts do not depend on each other."));

    const heaviest = [...ties.values()].reduce((most, some) => Math.max(most, weight(some)), 1);
    const cell = (from, to, isBelow) => {
      const some = tie(from, to);
      if (!some) return element("td", from === to ? { class: "self" } : {});
      const heat = 12 + (40 * Math.log(weight(some))) / Math.log(heaviest + 1);
      return element("td", {
        class: isBelow && from.tangle !== null && from.tangle === to.tangle ? "upward" : "",
        style: `--heat:${Math.round(heat)}%`,
        title: `${from.name} → ${to.name}: ${count(weight(some), "import")}`,
        tabindex: -1,
        "data-from": from.id,
        "data-to": to.id,
      }, String(weight(some)));
    };
    const row = (from, at) => element("tr", {},
      element("th", { scope: "row", title: from.name, tabindex: at === 0 ? 0 : -1, "data-part": from.id }, from.name),
      ...shown.map((to, column) => cell(from, to, column < at)));
    const columns = shown.map((to) => element("th", { scope: "col" }, element("span", {}, to.name)));
    const table = element("table", { class: "matrix" },
      element("thead", {}, element("tr", {}, element("th", {}), ...columns)),
      element("tbody", {}, ...shown.map(row)));
    const rest = open.children.length - shown.length;
    const legend = "A row needs the columns that it has a number in. The order is by layer, so red cells, below the diagonal, close cycles."
      + (rest > 0 ? ` Left out: ${count(rest, "part")} with few links or none.` : "");
    matrixView.replaceChildren(element("div", {}, table), element("p", { class: "legend" }, legend));
  };

  const enter = (part) => {
    open = part;
    ties = new Map();
    for (const link of links) {
      const [from, to] = [childHolding(link.from), childHolding(link.to)];
      if (from && to && from !== to) (tie(from, to) ?? ties.set(`${from.id} ${to.id}`, []).get(`${from.id} ${to.id}`)).push(link);
    }
    trail.replaceChildren();
    for (let step = part; step; step = step.parent) {
      trail.prepend(step.parent ? element("span", {}, "›") : "", element("button", { type: "button", "data-part": step.id }, step.name));
    }
    const diagram = diagrams.get(part.id)?.cloneNode(true).childNodes;
    const without = ties.size === 0 ? "These parts do not depend on each other." : "This part has a matrix and no diagram.";
    diagramView.replaceChildren(...(diagram ?? [element("p", { class: "legend" }, without)]));
    drawMatrix();
  };

  const choose = (part) => {
    const holder = part.path ? part.parent : part;
    if (holder !== open) enter(holder);
    if (part.path) showFile(part);
    else showContents();
    // What had the focus may be gone.
    if (!explorer.contains(document.activeElement)) stage.focus({ preventScroll: true });
    if (explorer.getBoundingClientRect().top < 0 && holder === part) explorer.scrollIntoView();
  };

  const activate = (target) => {
    const { part, from, to, view } = target.closest("[data-part], [data-from], [data-view]")?.dataset ?? {};
    if (part) choose(parts[part]);
    if (from) showTie(parts[from], parts[to]);
    if (view) {
      for (const button of explorer.querySelectorAll("[data-view]")) button.ariaPressed = String(button.dataset.view === view);
      [diagramView.hidden, matrixView.hidden] = [view !== "diagram", view !== "matrix"];
    }
  };

  // The diagram leaves links out, so pointing at a box shows all of its neighbours.
  const spotlight = ({ target }) => {
    const part = parts[target.closest(".node")?.dataset.part];
    for (const node of diagramView.querySelectorAll(".node")) {
      const other = parts[node.dataset.part];
      node.classList.toggle("faint", Boolean(part) && other !== part && !tie(part, other) && !tie(other, part));
    }
    for (const arrow of diagramView.querySelectorAll(".arrow")) {
      const touches = [arrow.dataset.from, arrow.dataset.to].includes(String(part?.id));
      arrow.classList.toggle("near", touches);
      arrow.classList.toggle("faint", Boolean(part) && !touches);
    }
  };

  // Moves to the next matrix cell that holds something, or to the next item of the details.
  const step = (from, [down, right]) => {
    if (!from.matches("td, th")) {
      const items = [search, ...details.querySelectorAll("button")];
      return items[items.indexOf(from) + down]?.focus();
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
    if (key === "Escape" && target !== search) choose(open.parent ?? open);
    else if (key === "Enter" && target === search) details.querySelector("button")?.click();
    else if ((key === "Enter" || key === " ") && target.matches(".node, td, th")) activate(target);
    else if (direction && (target.matches("td, th") || (direction[0] && target.matches("input, .details button")))) step(target, direction);
    else return;
    event.preventDefault();
  };

  explorer.addEventListener("click", ({ target }) => activate(target));
  explorer.addEventListener("keydown", onKey);
  search.addEventListener("input", showMatches);
  for (const type of ["pointerover", "focusin"]) explorer.addEventListener(type, spotlight);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    explorer.scrollIntoView();
    search.focus();
    search.select();
  });
  enter(open);
  showContents();
}
