// The projects that are reviewed: a small shop whose names are markup, and a mill that is too large for one screen.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

export const TAG = "<img src=x onerror=alert(1)>";
export const MARKUP = `</script>${TAG}`;
// As a path, the slash makes a folder called `<`.
export const ODD_FILE = `src/pay/${MARKUP}.js`;

export const SHOP = {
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

export const STEPS = 40;
const numbers = (count) => [...Array(count).keys()];
const imports = (modules) => modules.map((module) => `import mill.${module}\n`).join("");

export const MILL = {
  "README.md": "A mill that grinds grain into flour for the whole town.",
  "mill/__init__.py": "",
  "mill/__main__.py": `${imports(["steps.step0"])}import redis, psycopg, pika, stripe, boto3, smtplib, openai\n`,
  "mill/config/routes.py": "",
  "extra/plugin/config/routes.py": "",
  "mill/forms/boundfield.py": imports(["db.models.field"]),
  "mill/forms/loader.py": numbers(7).map((n) => `import mill.missing${n}\n`).join(""),
  "mill/db/backend.py": "",
  "mill/db/models/field.py": "class Field:\n    def clean(self): pass\n",
  "mill/db/models/query.py": imports(["db.models.field", "db.backend"]),
  "mill/db/models/manager.py": imports(["db.models.query"]),
  "tests/test_query.py": imports(["db.models.query"]),
};
// A deep and tangled folder, a wide one, and many domains.
for (const n of numbers(STEPS)) {
  const others = [n + 1, n + 3, n * 7 + 2].map((other) => `steps.step${other % STEPS}`);
  MILL[`mill/steps/step${n}.py`] = imports([...others, "db.models.manager"]);
}
for (const n of numbers(9)) {
  MILL[`mill/sieves/sieve_of_grade_${n}.py`] = imports([`sieves.mesh${n % 3}`, `sieves.mesh${(n + 1) % 3}`]);
  MILL[`mill/sieves/mesh${n % 3}.py`] = "";
  MILL[`mill/silo${n}/store.py`] = imports([`silo${(n + 1) % 9}.store`, "db.backend"]);
}

// Writes and reviews a project, and gives the `file:` address of its page.
export const review = (name, files) => {
  const root = join(process.cwd(), name);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  execFileSync(process.env.DEPGRAPH, ["review", root, "--out", `${root}.html`, "--no-cache"]);
  return pathToFileURL(`${root}.html`).href;
};
