// Uses the page as a person would, from a `file:` address, on a laptop, on a phone and on paper.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { arrowFaults, cutOff, isInView, smallestText } from "./measure.mjs";
import { MARKUP, MILL, ODD_FILE, SHOP, STEPS, TAG, review } from "./projects.mjs";

const isChromium = !process.env.FIREFOX;
const browser = await (isChromium
  ? chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  })
  : firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX }));
after(() => browser.close());

const [shop, mill] = [review("shop", SHOP), review("mill", MILL)];
const SCREENS = { laptop: { width: 1280, height: 800 }, phone: { width: 390, height: 740 } };
const QUERY = "mill/db/models/query.py";

// A tab at `address`, which must show no error and make no request.
const open = async (context, address, viewport) => {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push("a dialog opened") && dialog.dismiss());
  page.on("request", (request) => /^(file|data):/.test(request.url()) && request.isNavigationRequest() || problems.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(address);

  const texts = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
  const heading = page.locator(".explorer h4");
  return {
    page,
    texts,
    heading,
    box: (name) => page.locator(".stage .node").filter({ visible: true, has: page.getByText(name, { exact: true }) }),
    boxes: (style) => page.locator(`.stage .node${style}`).filter({ visible: true }).locator("title").allTextContents(),
    trail: async () => (await texts(".trail a")).slice(1),
    details: () => page.locator(".explorer .details").textContent(),
    find: async (query) => {
      await page.keyboard.press("/");
      await page.keyboard.insertText(query);
    },
    // Waits for the view with this title, which must be on the screen and have the focus.
    arriveAt: async (title) => {
      await heading.getByText(title, { exact: true }).waitFor();
      assert.ok(await heading.evaluate(isInView), `${title} is out of view`);
      assert.ok(await heading.evaluate((element) => element === document.activeElement), `${title} lacks the focus`);
    },
  };
};

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(`every view has an address, on a ${screen}`, async (context) => {
    const { page, box, heading, arriveAt } = await open(context, mill, viewport);
    for (const [name, title] of [["db", "db"], ["models/", "mill/db/models/"], ["query.py", QUERY]]) {
      await box(name).click();
      await arriveAt(title);
    }
    await page.getByRole("button", { name: "Matrix" }).click();
    await page.getByTitle("manager.py → query.py: 1 import").click();
    await arriveAt("manager.py → query.py");

    await page.reload();
    await arriveAt("manager.py → query.py");
    const pasted = await open(context, await page.evaluate(() => location.href), viewport);
    await pasted.arriveAt("manager.py → query.py");
    assert.deepEqual(await pasted.texts(".matrix td.chosen"), ["1"]);

    await page.bringToFront();
    for (const [steps, title] of [[-2, QUERY], [-1, "mill/db/models/"], [-2, "mill"], [1, "db"]]) {
      await page.evaluate((by) => history.go(by), steps);
      await heading.getByText(title, { exact: true }).waitFor();
    }
    assert.ok(await box("models/").isVisible());
  });

  test(`diagrams are legible, on a ${screen}`, async (context) => {
    const { page, find } = await open(context, mill, viewport);
    for (const folder of ["mill", "mill/steps", "mill/sieves", "mill/db"]) {
      await find(folder);
      await page.keyboard.press("Enter");
      assert.ok((await page.evaluate(smallestText)) >= 11, folder);
      const { arrows, faults } = await page.evaluate(arrowFaults);
      assert.ok(arrows > 0);
      assert.deepEqual(faults, []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), 0);
    }
  });

  test(`what was asked for comes into view, on a ${screen}`, async (context) => {
    const { page, texts, box, trail, find, arriveAt } = await open(context, mill, viewport);
    await box("db").dblclick();
    await arriveAt("db");
    await page.locator(".lists a", { hasText: "models/" }).dblclick();
    await arriveAt("mill/db/models/");
    assert.deepEqual(await trail(), ["db", "models/"]);

    await page.locator("footer").scrollIntoViewIfNeeded();
    await find("query.py");
    assert.ok(await page.locator(".lists a").first().evaluate(isInView));
    await page.keyboard.press("Enter");
    await arriveAt(QUERY);
    assert.ok(await page.locator(".neighbours .chosen").evaluate(isInView));
    assert.deepEqual(await texts(".neighbours .dependent"), ["models/manager.py"]);

    // The manager imports it, and so through that do all the steps and the program.
    assert.match((await texts(".details header p"))[0], new RegExp(`1 direct dependent, and ${STEPS + 2} in all`));
    await page.locator(".lists .more").click();
    const listed = await texts(".lists a > span:first-child");
    assert.equal(listed.filter((path) => path.startsWith("mill/steps/")).length, STEPS);
    assert.ok(listed.includes("mill/__main__.py") && listed.includes("tests/test_query.py:1"));
  });

  test(`the sections and the theme can be chosen, on a ${screen}`, async (context) => {
    const { page, box, heading } = await open(context, mill, viewport);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.getByRole("button", { name: "Switch theme" }).click();
    const dark = await background();
    assert.notEqual(dark, light);
    await page.reload();
    assert.equal(await background(), dark);

    if (screen === "phone") await page.getByRole("button", { name: "Sections" }).click();
    await page.getByRole("link", { name: "Layering" }).click();
    assert.ok(await page.locator("#layering h2").evaluate(isInView));
    await box("db").click();
    await page.evaluate(() => history.back());
    await heading.getByText("mill", { exact: true }).waitFor();
  });
}

test("search opens what was meant", async (context) => {
  const { page, texts, find, arriveAt } = await open(context, mill, SCREENS.laptop);
  const meanings = {
    "mill/config/routes.py": ["mill/config/routes.py", "./mill/config/routes.py", "mill.config.routes"],
    "mill/db/models/field.py": ["field.py", "Field", "Field.clean", "mill/db/models/field.py::Field", "mill.db.models.field.Field"],
    "mill/db/models/": ["mill/db/models", "db/models/", "mill.db.models"],
    db: ["db", "mill/db"],
    [QUERY]: [`${QUERY}:12`, `${QUERY}:12:5`, `/home/ann/${QUERY}`, "mill\\db\\models\\query.py", "mill::db::models::query", "QUERY"],
    "tests/test_query.py": ["test_query.py"],
  };
  for (const [title, spellings] of Object.entries(meanings)) {
    for (const spelling of spellings) {
      await find(spelling);
      await page.keyboard.press("Enter");
      await page.keyboard.press("Enter");
      assert.deepEqual(await texts(".explorer h4"), [title], spelling);
    }
    await arriveAt(title);
  }
  await find("field.py");
  assert.deepEqual(await texts(".lists a > span"), ["mill/db/models/field.py", "mill/forms/boundfield.py"]);
  await find("no such thing");
  await page.keyboard.press("Enter");
  assert.deepEqual(await texts(".explorer h4"), ["0 results"]);
});

test("every list that is cut opens", async (context) => {
  const { page, texts } = await open(context, mill, SCREENS.laptop);
  assert.equal((await texts("footer .place")).length, 4);
  const buttons = page.locator(".more").filter({ visible: true });
  assert.ok((await buttons.count()) > 3);
  while ((await buttons.count()) > 0) await buttons.first().press("Enter");
  assert.equal((await texts("footer .place")).length, 7);
  assert.doesNotMatch(await page.locator("main").innerText(), /and [\d,]+ more/);
});

test("print loses nothing", { skip: !isChromium }, async (context) => {
  // The width of A4 within the page's margins.
  const { page, texts } = await open(context, `${mill}#open=mill/steps/step5.py`, { width: 718, height: 1000 });
  await page.pdf({ path: "mill.pdf", format: "A4" });
  const printed = execFileSync("pdftotext", ["-layout", "mill.pdf", "-"], { encoding: "utf8" });
  assert.match(printed, /Components.*silo8.*Inside steps.*mill\/steps\/step5\.py.*USED BY.*What was not understood.*missing6/s);

  await page.emulateMedia({ media: "print" });
  const visible = ["nav", ".explorer", ".paper"].map((selector) => page.locator(selector).isVisible());
  assert.deepEqual(await Promise.all(visible), [false, false, true]);
  assert.equal((await texts(".paper thead th")).filter((name) => /^step\d/.test(name)).length, STEPS);
  assert.ok((await page.evaluate(smallestText)) >= 11);
  assert.deepEqual(await page.evaluate(cutOff), []);
});

test("names stay text, from a domain down to an import line", async (context) => {
  const { page, texts, box, boxes, trail, details, find } = await open(context, shop, SCREENS.laptop);
  assert.deepEqual(await texts("h1"), [MARKUP]);
  assert.deepEqual((await boxes(".cycle")).sort(), ["cart", "pay"]);
  assert.ok((await boxes("")).includes(TAG));
  await page.locator(".stage .arrow.http text").filter({ visible: true }).click();
  assert.match(await details(), /1 HTTP call in 1 file.*src\/cart\/total\.js:3/);

  await box("pay").click();
  await box("card/").click();
  assert.deepEqual(await trail(), ["pay", "card/"]);
  await box("check.js").click();
  assert.deepEqual(await boxes(".dependent"), ["charge.js"]);
  assert.match(await details(), /src\/cart\/total\.js:2import "\.\.\/pay\/card\/check\.js"/);
  assert.ok((await details()).includes(`"${MARKUP}" as b`));

  // Back up, and through the matrix, by keyboard alone.
  for (const _ of ["file", "folder", "domain"]) await page.keyboard.press("Escape");
  assert.deepEqual(await trail(), []);
  await page.getByRole("button", { name: "Matrix" }).press("Enter");
  assert.deepEqual(await texts(".matrix td.upward"), ["1"]);
  await page.locator(".matrix tbody th", { hasText: "pay" }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.match(await details(), /^pay → cart.*src\/pay\/refund\.js:2/);

  await find("pay onerror");
  assert.deepEqual(await texts(".lists a > span"), [ODD_FILE]);
  await page.keyboard.press("Enter");
  await page.reload();
  assert.deepEqual([await trail(), await texts(".explorer h4")], [["pay"], [ODD_FILE]]);
  await page.goto(`${shop}#open=${encodeURIComponent(`gone ${MARKUP}`)}`);
  await page.getByText(`matches gone ${MARKUP}`).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

test("the page follows the system's theme until another is chosen", { skip: !isChromium }, async (context) => {
  const { page } = await open(context, shop, SCREENS.laptop);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByRole("button", { name: "Switch theme" }).click();
  assert.equal(await background(), light);
});

test("the real Mermaid draws each source, with the names as text", { skip: !isChromium }, async (context) => {
  const { page } = await open(context, shop, SCREENS.laptop);
  const sources = await page.locator("figure .mermaid-source pre").allTextContents();
  assert.ok(sources.length >= 5 && sources.some((source) => source.startsWith("sequenceDiagram")));
  const scratch = await browser.newPage();
  await scratch.addScriptTag({ path: "node_modules/mermaid/dist/mermaid.min.js" });
  const drawn = await scratch.evaluate(async (all) => {
    for (const [number, source] of all.entries()) {
      document.body.insertAdjacentHTML("beforeend", (await mermaid.render(`chart${number}`, source)).svg);
    }
    return { images: document.images.length, text: document.body.textContent };
  }, sources);
  assert.equal(drawn.images, 0);
  assert.ok(drawn.text.includes(MARKUP));
});
