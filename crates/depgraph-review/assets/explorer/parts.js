
// The explorer's model: a tree of parts (domains, folders and files), and the links between files.

const data = JSON.parse(document.getElementById("explorer_data").textContent);

const parts = data.parts.map(([name, parent, children, tangle, files, lines, path]) => (
  { name, parent, children, tangle, files, lines, path, isCounted: true }
));
// Tests and templates stand outside the tree, and count in no figure.
for (const [path, lines] of data.others) {
  parts.push({ name: path.split("/").pop(), parent: null, children: [], tangle: null, files: 1, lines, path, isCounted: false });
}
const project = parts[0];
project.parent = null;
for (const [id, part] of parts.entries()) {
  Object.assign(part, { id, outgoing: [], incoming: [], otherOutgoing: [], otherIncoming: [], definitions: [] });
  part.parent = parts[part.parent] ?? null;
  part.children = part.children.map((child) => parts[child]);
  part.isFile = part.path !== null && !part.path.endsWith("/");
  part.title = part.path ?? part.name;
}
for (const [id, definitions] of data.definitions) parts[id].definitions = definitions;

const toLink = ([from, to, statements]) => ({ from: parts[from], to: parts[to], statements });
const links = data.links.map(toLink);
for (const link of links) {
  link.from.outgoing.push(link);
  link.to.incoming.push(link);
}
// The HTTP calls among the links that count in no figure.
const calls = [];
for (const link of data.otherLinks.map(toLink)) {
  const statements = link.statements.filter(([, , kind]) => kind === "http");
  if (statements.length > 0) calls.push({ ...link, statements });
  link.from.otherOutgoing.push(link);
  link.to.otherIncoming.push(link);
}

const count = (value, noun) => `${value.toLocaleString("en")} ${noun}${value === 1 ? "" : "s"}`;
const size = (part) => (part.isFile ? count(part.lines, "line") : count(part.files, "file"));
const weight = (some) => some.reduce((sum, link) => sum + link.statements.length, 0);

// "3 imports", "2 HTTP calls", or both.
const describe = (some) => {
  const requests = some.flatMap((link) => link.statements).filter(([, , kind]) => kind === "http").length;
  const imports = weight(some) - requests;
  return [imports > 0 && count(imports, data.linkNoun), requests > 0 && count(requests, "HTTP call")].filter(Boolean).join(" and ");
};

// The child of `holder` that holds `part`, if one does.
const childHolding = (holder, part) => {
  while (part && part.parent !== holder) part = part.parent;
  return part;
};

// The links between the children of `holder`, by "from to".
const tiesIn = (holder) => {
  if (holder.ties) return holder.ties;
  holder.ties = new Map();
  for (const link of links) {
    const [from, to] = [childHolding(holder, link.from), childHolding(holder, link.to)];
    if (!from || !to || from === to) continue;
    const key = `${from.id} ${to.id}`;
    if (!holder.ties.has(key)) holder.ties.set(key, []);
    holder.ties.get(key).push(link);
  }
  return holder.ties;
};

// The links from one part to a sibling, if there are any.
const tie = (from, to) => (from.parent ? tiesIn(from.parent).get(`${from.id} ${to.id}`) : undefined);

// The same, with the HTTP calls.
const tieWithCalls = (from, to) => {
  const isWithin = (part, file) => from.parent && from !== to && childHolding(from.parent, file) === part;
  return [...tie(from, to) ?? [], ...calls.filter((call) => isWithin(from, call.from) && isWithin(to, call.to))];
};

// Text from the project only ever becomes a text node.
const element = (tag, attributes, ...children) => {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) made.append(child);
  return made;
};
