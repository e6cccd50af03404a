
// The words of a view: its heading, and the lists of parts, import lines or matches.

const SHOWN_ITEMS = 25;
const SHOWN_NEIGHBOURS = 8;
// A search for one letter matches nearly everything, so its list opens in steps.
const MATCHES_A_STEP = 200;

const linkTo = (view, ...children) => element("a", { href: addressOf(view) }, ...children);
// A long path breaks after a slash.
const breakable = (path) => path.split(/(?<=\/)/).flatMap((segment) => [segment, element("wbr", {})]);
const item = (view, label, note, ...more) => linkTo(view, element("span", {}, breakable(label)), element("small", {}, note), ...more);
const moreButton = (hidden) => element("button", { type: "button", class: "more" }, `and ${hidden.toLocaleString("en")} more`);

// The first `shown` of `elements`, and the rest behind a button.
const folded = (elements, shown) => {
  if (elements.length <= shown + 1) return elements;
  const rest = element("span", { class: "rest", tabindex: -1 }, elements.slice(shown));
  return [...elements.slice(0, shown), moreButton(elements.length - shown), rest];
};

const listing = (heading, elements) => (elements.length ? [element("h5", {}, heading), ...folded(elements, SHOWN_ITEMS)] : []);

// The import lines of `some` links. Each leads to the file at the link's `end`.
const statementItems = (view, some, end) => some.flatMap((link) => link.statements.map(([line, text, kind]) => {
  const target = { part: link[end], line: end === "from" ? line : undefined, mode: view.mode };
  const label = end === "from" ? `${link.from.path}:${line}` : link.to.path;
  const note = [end === "to" && `line ${line}`, kind !== "load" && kind].filter(Boolean).join(", ");
  const made = item(target, label, note, element("span", { class: "source" }, data.texts[text]));
  made.classList.toggle("chosen", end === "to" && line === view.line);
  return made;
}));

const partDetails = ({ part, mode }) => {
  const child = (one) => item({ part: one, mode }, one.name, (one.tangle === null ? "" : "in a cycle · ") + size(one));
  return {
    title: part.title,
    note: `${size(part)}, ${count(part.lines, "line")}.`,
    lists: listing("From the top layer down", part.children.map(child)),
  };
};

// All that depend on `file` through others, the nearest first, each with the file that it needs on the way.
const indirectDependents = (file) => {
  const through = new Map([[file, null]]);
  for (const part of through.keys()) {
    for (const link of part.incoming) if (!through.has(link.from)) through.set(link.from, part);
  }
  return [...through].filter(([, next]) => next && next !== file);
};

const fileDetails = (view) => {
  const { part: file, line, mode } = view;
  const indirect = indirectDependents(file);
  const direct = file.incoming.length;
  const dependents = `${count(direct, "direct dependent")}, and ${(direct + indirect.length).toLocaleString("en")} in all.`;
  const here = file.definitions.filter(([, at]) => at === line).map(([name]) => ` Line ${line} defines ${name}.`);
  return {
    title: file.path,
    note: `${size(file)}. ${file.isCounted ? dependents : "It is in no diagram or figure."}${here[0] ?? ""}`,
    lists: [
      ...listing("Used by", statementItems(view, file.incoming, "from")),
      ...listing("Needs", statementItems(view, [...file.outgoing, ...file.otherOutgoing], "to")),
      ...listing("Used indirectly by", indirect.map(([part, next]) => item({ part, mode }, part.path, `through ${next.name}`))),
      ...listing("Also used by tests, requests or a framework", statementItems(view, file.otherIncoming, "from")),
    ],
  };
};

const tieDetails = (view) => {
  const some = tieWithCalls(view.part, view.to);
  return {
    title: `${view.part.name} → ${view.to.name}`,
    note: `${describe(some)} in ${count(new Set(some.map((link) => link.from)).size, "file")}.`,
    lists: listing("Lines", statementItems(view, some, "from")),
  };
};

const matchItems = (matches, mode, shown) => {
  const items = matches.slice(0, shown).map(({ part, line, label }) => item({ part, line, mode }, label, line ? `line ${line}` : size(part)));
  if (matches.length <= shown) return items;
  const [button, rest] = [moreButton(matches.length - shown), element("span", { class: "rest", tabindex: -1 })];
  button.addEventListener("click", () => rest.append(...matchItems(matches.slice(shown), mode, MATCHES_A_STEP)));
  return [...items, button, rest];
};

const searchDetails = ({ query, mode }) => {
  const matches = search(query);
  return {
    title: count(matches.length, "result"),
    note: matches.length === 0 ? `No file, folder or definition matches ${query}.` : "Press Enter for the first.",
    lists: matchItems(matches, mode, SHOWN_ITEMS),
  };
};

const DETAILS = { search: searchDetails, tie: tieDetails, file: fileDetails, part: partDetails };

const kindOf = ({ query, to, part }) => {
  if (query) return "search";
  if (to) return "tie";
  return part.isFile ? "file" : "part";
};

const drawDetails = (view) => {
  const { title, note, lists } = DETAILS[kindOf(view)](view);
  const heading = element("header", {}, element("h4", { tabindex: -1 }, breakable(title)), element("p", {}, note));
  return [heading, element("div", { class: "lists" }, lists)];
};

// A file between what uses it and what it needs, wherever in the project those are.
const drawNeighbours = ({ part: file, mode }) => {
  const row = (neighbours, className) => {
    const busiestFirst = neighbours.toSorted((a, b) => b.incoming.length - a.incoming.length);
    const box = (part) => element("a", { href: addressOf({ part, mode }), class: className, title: part.path }, part.path.split("/").slice(-2).join("/"));
    return element("div", {}, folded(busiestFirst.map(box), SHOWN_NEIGHBOURS));
  };
  const ends = (counted, other, end) => (file.isCounted ? counted : other).map((link) => link[end]);
  const [users, needs] = [ends(file.incoming, file.otherIncoming, "from"), ends(file.outgoing, file.otherOutgoing, "to")];
  const arrow = (text) => element("p", { class: "legend" }, text);
  return [
    ...(users.length > 0 ? [row(users, "dependent"), arrow(`↓ used by ${count(users.length, "file")}`)] : []),
    element("div", {}, element("b", { class: "chosen" }, file.path)),
    ...(needs.length > 0 ? [arrow(`↓ needs ${count(needs.length, "file")}`), row(needs, "needed")] : []),
  ];
};
