// Builds a ring of folders with awkward names, draws it with every command, and reads each drawing back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JSDOM } from "jsdom";

const NAMES = [
  'say "hi"', "it's", "[id]", "(group)", "{a,b}", "a|b", "a;b", "#35;", "&amp;", "100%% sure", "`tick`", "$$x$$",
  "<img src=x onerror=alert(1)>", "end", "graph", "a-->b", "direction TB", "style x:#fff;", "**bold**", "支払い",
];

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
const { default: newest } = await import("newest-mermaid");

await assert.rejects(async () => newest.parse(`graph LR\n    n0["a"b"]]`));

const root = process.argv[2];
NAMES.forEach((name, index) => {
  mkdirSync(join(root, name), { recursive: true });
  const next = `../${NAMES[(index + 1) % NAMES.length]}/a.js`;
  const quote = next.includes('"') ? "'" : '"';
  writeFileSync(join(root, name, "a.js"), `import ${quote}${next}${quote};\n`);
});
const depgraph = (...args) =>
  execFileSync(process.env.DEPGRAPH, [...args, "--root", root, "--no-cache"], { encoding: "utf8" });

async function readMermaid(source) {
  await newest.parse(source);
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  const boxes = [...db.getVertices().values()].filter(({ id }) => !id.startsWith("note"));
  // Mermaid holds `#34;` in this form until it draws.
  const decode = (text) => text.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));
  return { labels: boxes.map(({ text }) => decode(text)), edges: db.getEdges().length };
}

function readDot(source) {
  const { objects = [], edges = [] } = JSON.parse(execFileSync("dot", ["-Tjson"], { input: source }));
  return { labels: objects.map((node) => node._ldraw_.find(({ op }) => op === "T").text), edges: edges.length };
}

function check(what, drawn, labels, edges) {
  assert.deepEqual(drawn.labels.toSorted(), labels.toSorted(), what);
  assert.equal(drawn.edges, edges, what);
  console.log(`ok ${what}`);
}

const files = NAMES.map((name) => `${name}/a.js`);
const { edges } = JSON.parse(depgraph("graph", "--format", "json"));
assert.equal(edges.length, NAMES.length);
for (const [args, labels, count] of [
  [["deps"], NAMES, edges.length],
  [["matrix"], NAMES, edges.length],
  [["cycles"], NAMES, edges.length],
  [["graph"], files, edges.length],
  [["graph", "--level", "module"], NAMES, edges.length],
  [["deps", NAMES[1]], NAMES.slice(0, 3), 2],
  [["tree", files[0], "--depth", "2"], files.slice(0, 3), 2],
  [["why", files[0], files[1]], files.slice(0, 2), 1],
]) {
  const what = args.join(" ");
  check(`${what} as Mermaid`, await readMermaid(depgraph(...args, "--format", "mermaid")), labels, count);
  check(`${what} as DOT`, readDot(depgraph(...args, "--format", "dot")), labels, count);
}

const trimmed = ["graph", "--max-nodes", "5", "--format"];
assert.equal((await readMermaid(depgraph(...trimmed, "mermaid"))).labels.length, 5);
assert.equal(readDot(depgraph(...trimmed, "dot")).labels.length, 5);

const [, fenced] = depgraph("deps", "--format", "md").match(/```mermaid\n(.*?)```/s);
check("deps in Markdown", await readMermaid(fenced), NAMES, edges.length);
depgraph("export");
const exported = readFileSync(join(root, ".claude/architecture/dependencies/domain-graph.mmd"), "utf8");
check("domain-graph.mmd", await readMermaid(exported), NAMES, edges.length);
