import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const root = path.join(path.dirname(fileURLToPath(import.meta.url)), "project");
const write = (file, text) => {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
};
write("shop/cart.py", "from pay import card\n\ndef total():\n    return card.charge()\n");
write("pay/card.py", "def charge():\n    return 1\n");
write("tests/test_cart.py", "from shop.cart import total\n\ndef test_total():\n    assert total()\n");
write("../outside.py", "def secret(): pass\n");

const client = new Client({ name: "test", version: "1" });
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error);
// In a subfolder, where `cart.py` would name a file if paths were read from there.
const cwd = path.join(root, "shop");
await client.connect(new StdioClientTransport({ command: process.env.DEPGRAPH, args: ["mcp", "--root", "..", "--no-cache"], cwd }));
after(() => client.close());
// From here on, the SDK checks the structured content of every answer against its tool's output schema.
const { tools } = await client.listTools();
const answered = new Set();

async function call(name, args, { fails = false } = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(Boolean(result.isError), fails, result.content[0].text);
  if (!fails) answered.add(name);
  assert.ok(JSON.stringify(result.structuredContent ?? "").length < 24_000);
  return result.content[0].text;
}

test("every tool is read-only and described", async () => {
  const names = "overview cycles why impact tests untangle check search context uses api diff";
  assert.deepEqual(tools.map((tool) => tool.name), names.split(" "));
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.description.startsWith("Use ") && tool.outputSchema));
});

test("the tools answer", async () => {
  assert.match(await call("overview", {}), /shop/);
  assert.match(await call("why", { from: "shop", to: "pay" }), /from pay import card/);
  assert.match(await call("impact", { targets: ["charge"], depth: 2 }), /shop\/cart\.py/);
  assert.match(await call("tests", { targets: ["pay/card.py::charge"] }), /tests\/test_cart\.py/);
  assert.match(await call("overview", { domain: "pay" }), /shop/);
  assert.match(await call("why", { from: "test_total", to: "charge" }), /card\.charge\(\)/);
  assert.match(await call("search", { query: "CHAR" }), /pay\/card\.py::charge/);
  assert.match(await call("context", { target: "charge" }), /def charge[^]*card\.charge\(\)[^]*test_cart\.py/);
  assert.match(await call("uses", { target: "charge" }), /shop\/cart\.py/);
  assert.match(await call("uses", { target: "total", relation: "callees" }), /charge/);
  write("shop/web.py", 'from flask import Flask\n\napp = Flask(__name__)\n\n@app.get("/cart")\ndef show():\n    pass\n');
  assert.match(await call("api", {}), /GET +\/cart/);
  fs.rmSync(path.join(root, "shop/web.py"));
});

test("an output schema refuses the answer of another tool", async () => {
  const { structuredContent } = await client.callTool({ name: "search", arguments: { query: "charge" } });
  const fits = (tool) => new AjvJsonSchemaValidator().getValidator(tool.outputSchema)(structuredContent).valid;
  assert.deepEqual(tools.filter(fits).map((tool) => tool.name), ["search"]);
});

test("a cancelled call leaves the server ready", async () => {
  const controller = new AbortController();
  const cancelled = client.callTool({ name: "overview", arguments: {} }, undefined, { signal: controller.signal });
  controller.abort();
  await assert.rejects(cancelled);
  assert.match(await call("overview", {}), /shop/);
  // An answer may cross the notice on its way, and the SDK then reports it.
  protocolErrors.length = 0;
});

test("an edit shows in the next answer", async () => {
  assert.doesNotMatch(await call("cycles", { level: "file" }), /pay\/card\.py/);
  write("pay/card.py", "import shop.cart\n\ndef charge():\n    return 1\n");
  assert.match(await call("cycles", { level: "file" }), /pay\/card\.py/);
  assert.match(await call("untangle", {}), /import-cycle/);
  assert.match(await call("check", {}, { fails: true }), /depgraph init/);
});

test("new and deleted files, and a changed configuration, show in the next answer", async () => {
  write("mail/send.py", "import pay.card\n");
  write("depgraph.toml", '[rules.layers]\norder = ["pay", "mail"]\n');
  assert.match(await call("check", {}), /mail\/send\.py:1/);
  write("depgraph.toml", '[rules.layers]\norder = ["mail", "pay"]\n');
  assert.match(await call("check", {}), /No violations/);
  write("depgraph.toml", "exlude = []\n");
  assert.match(await call("overview", {}, { fails: true }), /depgraph\.toml:1/);
  for (const gone of ["mail", "depgraph.toml"]) fs.rmSync(path.join(root, gone), { recursive: true });
  assert.doesNotMatch(await call("overview", {}), /mail/);
});

test("a long answer comes in pages that add up to all of it", async () => {
  const names = Array.from({ length: 600 }, (_, n) => `tests/many/test_the_card_is_charged_${n}.py`);
  for (const name of names) write(name, "from pay.card import charge\n\ndef test_it():\n    charge()\n");
  const ask = (more) => call("tests", { targets: ["charge"], ...more });
  assert.match(await ask({}), /more \(--verbose lists all\)/);
  const pages = [await ask({ verbose: true })];
  while (pages.at(-1).includes("call again")) pages.push(await ask({ verbose: true, page: pages.length + 1 }));
  assert.ok(pages.length > 1 && pages.every((page) => page.length < 25_000));
  assert.ok(names.every((name) => pages.some((page) => page.includes(name))));
  const listed = [];
  for (let page = 1; page; ) {
    const { structuredContent } = await client.callTool({ name: "tests", arguments: { targets: ["charge"], page } });
    listed.push(...structuredContent.test_files);
    assert.equal(listed.length + (structuredContent.remaining.test_files ?? 0), names.length + 1);
    page = structuredContent.next_page;
  }
  assert.deepEqual(listed.toSorted(), [...names, "tests/test_cart.py"].toSorted());
  fs.rmSync(path.join(root, "tests/many"), { recursive: true });
});

test("paths stay inside the root, and values never become flags", async () => {
  fs.symlinkSync("../../outside.py", path.join(root, "pay/link.py"));
  fs.symlinkSync("../..", path.join(root, "pay/up"));
  const outside = ["../outside.py", path.join(root, "../outside.py"), "pay/link.py", "pay/up/outside.py"];
  for (const target of [...outside, "--root=..", "--save"]) {
    assert.doesNotMatch(await call("impact", { targets: [target] }, { fails: true }), /secret/);
    assert.doesNotMatch(await call("context", { target }, { fails: true }), /secret/);
    assert.doesNotMatch(await call("why", { from: target, to: "pay" }, { fails: true }), /secret/);
  }
  await call("why", { from: "cart.py", to: "pay" }, { fails: true });
  await call("untangle", { path: "--fix" }, { fails: true });
  assert.deepEqual(fs.readdirSync(root).sort(), ["pay", "shop", "tests"]);
});

test("a revision is compared, and never becomes an option of git", async () => {
  const git = (...args) => execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: root });
  write("depgraph.toml", "[rules.no-cycles]\n");
  for (const args of [["init", "--quiet"], ["add", "--all"], ["commit", "--message", "Start"]]) git(...args);
  write("pay/card.py", "import shop.cart\n");
  assert.match(await call("impact", { targets: [], changed: "HEAD" }), /shop\/cart\.py:4/);
  assert.match(await call("check", { since: "HEAD" }), /No new violations, 1 known/);
  assert.match(await call("diff", {}), /HEAD/);
  const option = `--output=${path.join(root, "written")}`;
  assert.match(await call("tests", { changed: option }, { fails: true }), /is not a revision/);
  assert.match(await call("check", { since: option }, { fails: true }), /is not a revision/);
  assert.match(await call("diff", { base: option }, { fails: true }), /is not a revision/);
  assert.ok(!fs.existsSync(path.join(root, "written")));
});

test("a bad argument is named, and the server lives on", async () => {
  assert.match(await call("why", { from: "shop" }, { fails: true }), /`to` is missing/);
  assert.match(await call("cycles", { levl: "file" }, { fails: true }), /did you mean `level`/);
  assert.match(await call("cycles", { level: "planet" }, { fails: true }), /one of file, module, domain/);
  assert.match(await call("impact", { depth: 2 }, { fails: true }), /either `targets` or `changed`/);
  assert.match(await call("overview", { page: 2 }, { fails: true }), /no page 2/);
  await assert.rejects(call("export", {}), /no tool `export`/);
  assert.match(await call("overview", {}), /shop/);
  assert.deepEqual(protocolErrors, []);
  assert.deepEqual([...answered].sort(), tools.map((tool) => tool.name).sort());
});
