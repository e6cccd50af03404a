
// A view is what the explorer shows, and the page's address spells it out:
//
//   part   the open domain, folder or file         #open=src/pay/card.js
//   line   a line of that file                     &line=12
//   to     a sibling, for the link that leads there &to=src/pay/check.js
//   query  a search                                &find=card
//   mode   "diagram" or "matrix"                   &view=matrix
//
// Parts go by their paths and names, so an address also opens a later review of the same project.

const FIRST_VIEW = { part: project, mode: "diagram" };

// A file keeps its path. Two domains may share a folder, or a domain its name with a file.
const partsByKey = new Map();
for (const part of [...parts.filter((one) => one.isFile), ...parts.filter((one) => !one.isFile)]) {
  part.key = part === project ? "" : part.title;
  while (partsByKey.has(part.key)) part.key += "~";
  partsByKey.set(part.key, part);
}

const addressOf = ({ part, line, to, query, mode }) => {
  const fields = { open: part.key, line, to: to?.key, find: query, view: mode === "matrix" ? mode : undefined };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/")}`;
};

// Nothing if `address` is not the explorer's. A part that this review lacks is searched for.
const viewAt = (address) => {
  const fields = new URLSearchParams(address.slice(1));
  if (!address.startsWith("#open=")) return undefined;
  const mode = fields.get("view") === "matrix" ? "matrix" : "diagram";
  const part = partsByKey.get(fields.get("open"));
  if (!part) return { part: project, mode, query: fields.get("open") };
  const to = partsByKey.get(fields.get("to"));
  const line = Number.parseInt(fields.get("line"), 10) || undefined;
  return { part, line, to: to && tieWithCalls(part, to).length > 0 ? to : undefined, query: fields.get("find") || undefined, mode };
};

// The part whose children a view draws. A test or a template has none.
const holderIn = ({ part, to }) => (part.isFile || to ? part.parent : part);
