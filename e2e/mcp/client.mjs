import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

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
await client.connect(new StdioClientTransport({ command: process.env.DEPGRAPH, args: ["mcp", "--root", root, "--no-cache"] }));
after(() => client.close());

async function call(name, args, { fails = false } = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(Boolean(result.isError), fails, result.content[0].text);
  return result.content[0].text;
}

test("every tool is read-only and described", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["overview", "cycles", "why", "impact", "tests", "untangle", "check"]);
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.description.length > 40));
});

test("the tools answer", async () => {
  assert.match(await call("overview", {}), /shop/);
  assert.match(await call("why", { from: "shop", to: "pay" }), /from pay import card/);
  assert.match(await call("impact", { targets: ["charge"], depth: 2 }), /shop\/cart\.py/);
  assert.match(await call("tests", { targets: ["pay/card.py::charge"] }), /tests\/test_cart\.py/);
});

test("an edit shows in the next answer", async () => {
  assert.doesNotMatch(await call("cycles", { level: "file" }), /pay\/card\.py/);
  write("pay/card.py", "import shop.cart\n\ndef charge():\n    return 1\n");
  assert.match(await call("cycles", { level: "file" }), /pay\/card\.py/);
  assert.match(await call("untangle", {}), /import-cycle/);
  assert.match(await call("check", {}, { fails: true }), /depgraph init/);
});

test("paths stay inside the root, and values never become flags", async () => {
  for (const target of ["../outside.py", path.join(root, "../outside.py"), "--root=..", "--save"]) {
    assert.doesNotMatch(await call("impact", { targets: [target] }, { fails: true }), /secret/);
  }
  await call("untangle", { path: "--fix" }, { fails: true });
  assert.deepEqual(fs.readdirSync(root).sort(), ["pay", "shop", "tests"]);
});

test("a bad argument is named", async () => {
  assert.match(await call("why", { from: "shop" }, { fails: true }), /`to` is missing/);
  assert.match(await call("cycles", { levl: "file" }, { fails: true }), /did you mean `level`/);
  assert.match(await call("cycles", { level: "planet" }, { fails: true }), /planet/);
});
