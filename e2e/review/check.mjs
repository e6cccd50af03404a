// Reviews a small shop whose names are markup, and uses the page with the mouse and the keyboard.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TAG = "<img src=x onerror=alert(1)>";
const MARKUP = `</script>${TAG}`;
// As a path, the slash makes a folder called `<`.
const ODD_FILE = `src/pay/${MARKUP}.js`;
const FILES = {
  "package.json": JSON.stringify({ name: MARKUP }),
  "README.md": `A shop that sells ${MARKUP} and tea.`,
  "compose.yaml": `services:\n  "${MARKUP}":\n    build: .\n    depends_on: [db]\n  db:\n    image: postgres\n`,
  "src/cart/total.js": 'import "../pay/card/charge.js";\nimport "../pay/card/check.js";\nfetch("/cards/1");\n',
  "src/pay/card/charge.js": 'import "./check.js";\n',
  "src/pay/card/check.js": "export const check = () => true;\n",
  "src/pay/refund.js": 'import "./card/charge.js";\nimport "../cart/total.js";\n',
  [ODD_FILE]: `import { check as a, "${MARKUP}" as b } from "../card/check.js";\n`,
  [`src/${TAG}/serve.js`]: `import express from "express";\nimport { check } from "../pay/card/check.js";
const app = express();\nfunction card() { check(); }\napp.get("/cards/:id", card);\n`,
};

const work = process.argv[2];
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(work, "shop", path)), { recursive: true });
  writeFileSync(join(work, "shop", path), text);
}
const file = join(work, "review.html");
execFileSync(process.env.DEPGRAPH, ["review", join(work, "shop"), "--out", file, "--no-cache"]);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, colorScheme: "light" });
page.setDefaultTimeout(120_000);
const [problems, requests] = [[], []];
page.on("console", (message) => problems.push(message.text()));
page.on("pageerror", (error) => problems.push(error.message));
page.on("dialog", (dialog) => problems.push("a dialog opened") && dialog.dismiss());
page.on("request", (request) => requests.push(request.url()));
await page.goto(pathToFileURL(file).href);

const texts = (selector) => page.locator(selector).allTextContents();
const details = () => page.locator(".details").textContent();
const box = (name) => page.locator(".stage .node").filter({ has: page.getByText(name, { exact: true }) });
const trail = async () => (await texts(".trail button")).slice(1);

// Names are text, in the page and in its drawings.
assert.deepEqual(await texts("h1"), [MARKUP]);
assert.ok((await texts(".stage .node title")).includes(TAG));
assert.deepEqual(await texts(".stage .node.cycle title"), ["cart", TAG, "pay"]);
const sources = await texts("figure .mermaid-source pre");

// From a domain to a folder, a file and an import line.
await box("pay").click();
await box("card/").click();
assert.deepEqual(await trail(), ["pay", "card/"]);
await box("check.js").click();
assert.deepEqual(await texts(".stage .node.dependent title"), ["charge.js"]);
assert.match(await details(), /src\/cart\/total\.js:2import "\.\.\/pay\/card\/check\.js"/);
assert.ok((await details()).includes(`"${MARKUP}" as b`));

// Back up, and through the matrix, by keyboard alone.
await page.keyboard.press("Escape");
await page.keyboard.press("Escape");
assert.deepEqual(await trail(), []);
await page.getByRole("button", { name: "Matrix" }).press("Enter");
assert.deepEqual(await texts(".matrix td.upward"), ["1"]);
await page.locator(".matrix tbody th", { hasText: "pay" }).focus();
await page.keyboard.press("ArrowRight");
await page.keyboard.press("Enter");
assert.match(await details(), /^pay → cart.*src\/pay\/refund\.js:2/);

// Search.
await page.keyboard.press("/");
await page.keyboard.type("pay onerror");
assert.deepEqual(await texts(".details button > span"), [ODD_FILE]);
await page.keyboard.press("Enter");
assert.deepEqual([await trail(), await texts(".details h4")], [["pay"], [ODD_FILE]]);
assert.equal(await page.locator("img").count(), 0);

// Themes and print.
const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const light = await background();
await page.emulateMedia({ colorScheme: "dark" });
assert.notEqual(await background(), light);
await page.getByRole("button", { name: "Switch theme" }).click();
assert.equal(await background(), light);
await page.emulateMedia({ media: "print" });
const visible = ["nav", ".diagram-view", ".matrix-view"].map((selector) => page.locator(selector).isVisible());
assert.deepEqual(await Promise.all(visible), [false, true, true]);

assert.deepEqual(problems, []);
assert.deepEqual(requests, [pathToFileURL(file).href]);

// The real Mermaid draws each source, with the names as text.
assert.ok(sources.length >= 5 && sources.some((source) => source.startsWith("sequenceDiagram")));
const scratch = await browser.newPage();
await scratch.addScriptTag({ path: join(work, "node_modules/mermaid/dist/mermaid.min.js") });
const drawn = await scratch.evaluate(async (all) => {
  for (const [number, source] of all.entries()) {
    document.body.insertAdjacentHTML("beforeend", (await mermaid.render(`chart${number}`, source)).svg);
  }
  return { images: document.images.length, text: document.body.textContent };
}, sources);
assert.equal(drawn.images, 0);
assert.ok(drawn.text.includes(MARKUP));

await browser.close();
console.log(`ok: the page works offline, and Mermaid draws its ${sources.length} diagrams`);
