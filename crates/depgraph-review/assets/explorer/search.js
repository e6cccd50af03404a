
// Finds files, folders, domains and definitions, in the spellings that depgraph's commands print and take.

// From the best match to the worst.
const [EXACT_PATH, EXACT_NAME, EXACT_MODULE, EXACT_DEFINITION, NAME_START, IN_NAME, IN_PATH, IN_DEFINITION] = Array(8).keys();

// `a/b`, `a.b`, `a::b`, `a\b` and `a#b` are all "/a/b".
const segments = (text) => `/${text.toLowerCase().split(/[/\\.:#]+/).filter(Boolean).join("/")}`;
// A package's own file stands for its folder.
const moduleOf = (path) => segments(path.replace(/\.[^./]*$/, "")).replace(/\/(__init__|index|mod|lib)$/, "");

const lowestHolder = (one, other) => {
  while (one !== other && !childHolding(one, other)) one = one.parent;
  return one;
};

// Everything that has a path or a name. A folder that the tree skips leads to the lowest part that holds all of it.
const searchEntries = () => {
  const folders = new Map();
  for (const file of parts.filter((part) => part.isFile && part.isCounted)) {
    for (const { index } of file.path.matchAll("/")) {
      const folder = file.path.slice(0, index + 1);
      folders.set(folder, lowestHolder(folders.get(folder) ?? file, file));
    }
  }
  // A folder that holds just one other has a part of its own, above that one's.
  for (const part of parts) if (folders.has(part.path) && folders.get(part.path).files === part.files) folders.set(part.path, part);
  const named = parts.filter((part) => part !== project && (part.isFile || part.path === null));
  return [...named.map((part) => [part.title, part]), ...folders].map(([label, part]) => {
    const path = label.replace(/\/$/, "");
    const module = label === part.path && part.isFile ? moduleOf(path) : segments(path);
    return { label, part, path, module, lower: path.toLowerCase(), name: path.toLowerCase().split("/").pop() };
  });
};
let entries;

// What was typed or pasted, without its quotes, its line and column, and a leading `./`.
const parseQuery = (query) => {
  const bare = query.trim().replace(/^[`'"]+|[`'",]+$/g, "").replace(/\(\)$/, "");
  const [, text, line] = bare.match(/^(.+?)(?::|#L)(\d+)(?::\d+)?(?::|:?\s.*)?$/) ?? [bare, bare];
  const path = text.replaceAll("\\", "/").replace(/^\.\//, "").replace(/(.)\/\**$/, "$1");
  const lower = path.toLowerCase();
  const module = segments(text.replace(/^crate::/, ""));
  return { path, lower, module, words: lower.split(/\s+/), line: line && Number(line) };
};

const rankOfEntry = (entry, query) => {
  const isAbsolute = /^(\/|[a-z]:\/)/.test(query.lower);
  const hasWords = (text) => query.words.every((word) => text.includes(word));
  if (entry.lower === query.lower || (isAbsolute && query.lower.endsWith(`/${entry.lower}`))) return EXACT_PATH;
  if (entry.lower.endsWith(`/${query.lower}`)) return EXACT_NAME;
  if (entry.module.endsWith(query.module)) return EXACT_MODULE;
  if (entry.name.startsWith(query.lower)) return NAME_START;
  if (hasWords(entry.name)) return IN_NAME;
  return hasWords(entry.lower) ? IN_PATH : undefined;
};

const rankOfDefinition = (file, name, query) => {
  const last = query.module.slice(query.module.lastIndexOf("/") + 1);
  if (last === "" || !name.toLowerCase().includes(last)) return undefined;
  const folder = file.path.slice(0, file.path.lastIndexOf("/") + 1);
  const qualifiers = [segments(file.path), moduleOf(file.path), segments(folder)];
  if (qualifiers.some((qualifier) => (qualifier + segments(name)).endsWith(query.module))) return EXACT_DEFINITION;
  return name.toLowerCase().includes(query.lower) ? IN_DEFINITION : undefined;
};

// The matches of `text`, the best first. Each has a label, a part, and perhaps a line.
const search = (text) => {
  const query = parseQuery(text);
  const found = [];
  entries ??= searchEntries();
  for (const entry of query.lower ? entries : []) {
    const { label, part, path } = entry;
    const rank = rankOfEntry(entry, query);
    if (rank !== undefined) found.push({ rank, label, part, line: query.line, isSameCase: path.endsWith(query.path) });
    if (label !== part.path) continue;
    for (const [name, line] of part.definitions) {
      const rank = rankOfDefinition(part, name, query);
      const isSameCase = text.trim().endsWith(name.split(".").pop());
      if (rank !== undefined) found.push({ rank, label: `${path}::${name}`, part, line, isSameCase, isMember: name.includes(".") });
    }
  }
  const isExact = (match) => match.rank <= EXACT_DEFINITION;
  // Among exact matches, `Order` means the class and `order` the file, and the product comes before its tests.
  const order = (match) => [
    match.rank !== EXACT_PATH,
    !isExact(match),
    !match.part.isCounted,
    isExact(match) && /[A-Z]/.test(query.path) && !match.isSameCase,
    match.rank,
    Boolean(match.isMember),
    match.rank === EXACT_PATH ? -match.label.length : match.label.split("/").length,
    -match.part.incoming.length,
    match.label.length,
  ];
  for (const match of found) match.order = order(match);
  return found.sort((a, b) => a.order.map((key, at) => key - b.order[at]).find(Boolean) ?? 0);
};
