//! `review`: the file that it writes, the sections of the page, and what the checks find.

mod advice;
mod captions;
mod entities;
mod facts;

use serde_json::Value;

use crate::impact::git;
use crate::scratch::{Scratch, assert_has, rows};

const FOLDER: &str = "docs/architecture/review";
const MARKUP: &str = "</script><img onerror=alert(1)>";

fn page(project: &Scratch, args: &[&str]) -> String {
    project.read(project.stdout(&[&["review"], args].concat()).trim_end())
}

fn section_ids(page: &str) -> Vec<&str> {
    page.split("<section id=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

/// The findings of `checks`, each as its verdict, its title and its places.
fn findings(project: &Scratch, checks: &str) -> Vec<String> {
    project.write("principles.md", format!("## Only\n**Checks:** {checks}\n"));
    let report = project.json(&["review", "--principles", "principles.md"]);
    let row = |finding: &Value| {
        let [verdict, title] = ["verdict", "title"].map(|key| finding[key].as_str().unwrap());
        format!("{verdict}: {title} @ {}", rows(&finding["evidence"], &["file", "line"]).join(", "))
    };
    report["sections"][0]["findings"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_page_goes_to_a_dated_path_and_is_the_same_every_time() {
    let shop = Scratch::shop();
    shop.write("package.json", r#"{"name": "tea-shop"}"#);
    assert_eq!(shop.stdout(&["review"]), format!("{FOLDER}/2026-01-01-tea-shop-codebase-architecture.html\n"));
    let first = page(&shop, &[]);
    assert!(first == page(&shop, &["--no-cache", "--threads", "1"]), "the page changed between runs");
    let ids = section_ids(&first);
    assert_eq!((ids[0], ids[1], ids[ids.len() - 1]), ("current", "separation-of-concerns", "recommended"));
    let finding = "<div class=\"finding risk\"><span class=\"badge badge-risk\">Risk</span>\n\
                   <div class=\"finding-text\"><strong>2 of 4 domains are in a cycle</strong><p>";
    assert_has(&first, &[finding, "shop/pay/refund.py:1", "Not assessed", "Revised components"]);
}

#[test]
fn a_folder_argument_is_the_root() {
    let outer = Scratch::new(&[("a.py", ""), ("inner/b.py", "")]);
    assert_eq!(
        outer.stdout(&["review", "inner"]),
        format!("inner/{FOLDER}/2026-01-01-inner-codebase-architecture.html\n")
    );
    assert_has(&outer.error(&["review", "missing"]), &["cannot open `missing`"]);
    assert_has(&outer.error(&["review", "--diagrams", "entitie"]), &["did you mean `entities`?"]);
}

#[test]
fn a_name_cannot_move_the_page() {
    let shop = Scratch::shop();
    for (name, slug, warns) in
        [("../../../out", "out", false), ("/tmp/\\u0000x", "tmpx", false), ("../..", "project", true)]
    {
        shop.write("package.json", format!(r#"{{"name": "{name}"}}"#));
        let run = shop.run(&["review"]);
        assert_eq!(run.stdout, format!("{FOLDER}/2026-01-01-{slug}-codebase-architecture.html\n"));
        assert_eq!(run.stderr.contains("the folder's is used"), warns, "{}", run.stderr);
    }
}

#[test]
fn markup_from_the_tree_stays_text() {
    let shop = Scratch::shop();
    shop.write("package.json", format!(r#"{{"name": "{MARKUP}"}}"#));
    shop.write("README.md", format!("A shop that sells {MARKUP} and tea."));
    shop.write("depgraph.toml", format!("[domains]\n\"{MARKUP}\" = \"shop/pay\"\ncart = \"shop/cart\"\n"));
    shop.write("shop/pay/refund.py", format!("from shop.cart import (items,  # {MARKUP}\n total)\n"));
    shop.write("principles.md", format!("## {MARKUP}\n{MARKUP}\n\n**Checks:** domain-cycles\n"));
    let html = page(&shop, &["--principles", "principles.md"]);
    assert_eq!((html.matches("</script>").count(), html.matches("<img").count()), (2, 0));
    assert_has(&html, &["<h1>&#60;/script&#62;&#60;img onerror", "#60;/script#62;#60;img onerror#61;"]);
    let markdown = shop.stdout(&["review", "--principles", "principles.md", "--format", "md"]);
    assert_has(&markdown, &["### &lt;/script&gt;"]);
    assert!(markdown.lines().flat_map(|line| line.split('`').step_by(2)).all(|text| !text.contains('<')), "{markdown}");
}

#[test]
fn the_principles_file_decides_the_sections() {
    let shop = Scratch::shop();
    shop.write(
        "ours.md",
        "## Small & Tidy\n**Checks:** god-files, hub\n## Terms\n**Review role:** Reference only\n\
         ## Sketches\n**Applies to:** design\n## Small, tidy\n**Applies to:** moon\n",
    );
    let run = shop.run(&["review", "--principles", "ours.md", "--out", "page.html"]);
    assert_has(&run.stderr, &["unknown check `hub`; did you mean `hubs`?", "applies to `moon`"]);
    let html = shop.read("page.html");
    assert_eq!(section_ids(&html), ["current", "small-tidy", "small-tidy-2", "recommended"]);
    assert_eq!((html.matches("No material findings").count(), html.matches("Not assessed").count()), (1, 1));
    let utf16 = "\u{feff}## Old\r**Checks:** hubs\r## New\r".encode_utf16().flat_map(u16::to_le_bytes);
    shop.write("wide.md", utf16.collect::<Vec<_>>());
    assert_eq!(section_ids(&page(&shop, &["--principles", "wide.md"])), ["current", "old", "new", "recommended"]);
    shop.write("empty.md", "# Title\n");
    assert_has(&shop.error(&["review", "--principles", "empty.md"]), &["has no principle"]);
    assert_has(&shop.error(&["review", "--principles", "none.md"]), &["cannot read `none.md`"]);
}

#[test]
fn the_simulated_effect_is_the_real_one() {
    let files = [
        ("app/orders/errors.py", ""),
        ("app/orders/place.py", "import app.stock.count\nimport app.stock.hold\nimport app.orders.errors\n"),
        ("app/orders/cancel.py", "import app.stock.hold\n"),
        ("app/stock/count.py", "import app.orders.errors\n"),
        ("app/stock/hold.py", "import app.orders.errors\n"),
    ];
    let report = Scratch::new(&files).json(&["review"]);
    assert_eq!((&report["metrics"]["upward_imports"], &report["metrics"]["tangled_domains"]), (&2.into(), &2.into()));
    // `place` reaches three of the other four, `cancel` two, and `count` and `hold` one each.
    assert_eq!(report["metrics"]["propagation_cost"], 7.0 / 20.0);
    assert_eq!(rows(&report["changes"], &["title"]), ["Move app/orders/errors.py down to the level of stock"]);

    let moved = files.map(|(path, text)| {
        (path.replace("orders/errors", "stock/errors"), text.replace("orders.errors", "stock.errors"))
    });
    let moved: Vec<_> = moved.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let after = Scratch::new(&moved).json(&["review"]);
    assert_eq!(report["changes"][0]["after"], after["metrics"]);
    assert_eq!((&after["metrics"]["tangled_domains"], rows(&after["changes"], &["title"]).len()), (&0.into(), 0));
}

#[test]
fn a_hub_is_split_where_its_dependents_need_little() {
    let project = Scratch::new(&[]);
    let (imports, uses): (Vec<_>, Vec<_>) =
        (0..10).map(|n| (format!("import part{n}\n"), format!("part{n}.run()"))).unzip();
    project.write("hub.py", format!("{}LIMIT = 3\ndef run():\n    return [{}]\n", imports.concat(), uses.join(", ")));
    (0..10).for_each(|n| project.write(&format!("part{n}.py"), "def run(): pass\n"));
    for n in 0..15 {
        project.write(&format!("user{n}.py"), format!("from hub import {}\n", if n < 12 { "LIMIT" } else { "run" }));
    }
    assert_eq!(findings(&project, "hubs"), ["concern: 1 hub file @ hub.py 0"]);
    let change = &project.json(&["review"])["changes"][0];
    assert_eq!(change["title"], "Split 1 definition out of hub.py");
    // The hub reaches its 10 parts, 3 users still reach those and the hub, and 12 reach only the new file.
    assert_eq!(change["after"]["propagation_cost"], 55.0 / (27.0 * 26.0));
    assert_eq!(change["command"], "depgraph move hub.py::LIMIT --to hub_shared.py");
}

#[test]
fn deployment_files_give_findings_and_no_secret() {
    let shop = Scratch::shop();
    shop.write("Dockerfile", "FROM node:22 AS base\nUSER node\nFROM python AS run\n");
    shop.write(
        "compose.yaml",
        "services:\n  db:\n    image: postgres:16\n    environment:\n      POSTGRES_PASSWORD: hunter2\n  cart:\n    \
         build: cart\n    depends_on: [db]\n  pay:\n    build: pay\n    environment: [\"URL=postgres://a@db/x\"]\n",
    );
    shop.write(
        "k8s/web.yaml",
        "kind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 1\n  template:\n    spec:\n      containers:\n      \
         - image: web:1\n        readinessProbe: {}\n",
    );
    let checks = "shared-database pinned-images container-privileges committed-secrets health-checks replicas";
    let expected = [
        "risk: 2 services share one database @ compose.yaml 6, compose.yaml 9",
        "concern: 1 container image not pinned @ Dockerfile 3",
        "concern: 1 of 1 image may run as root @ Dockerfile 3",
        "concern: 1 literal secret in deployment files @ compose.yaml 5",
        "concern: 1 of 2 services lacks a health check @ compose.yaml 2",
        "concern: 1 of 1 service lacks a second replica @ k8s/web.yaml 3",
    ];
    assert_eq!(findings(&shop, checks), expected);
    let html = page(&shop, &[]);
    assert!(html.contains("<h3>Deployment</h3>") && !html.contains("hunter2"));
    assert!(!page(&shop, &["--diagrams", "none"]).contains("<h3>Deployment</h3>"));
}

#[test]
fn entities_and_clients_are_found() {
    let model = |name: &str, other: &str| {
        format!(
            "from django.db import models\nclass {name}(models.Model):\n    a = models.ForeignKey(\n        '{other}')\n"
        )
    };
    let project = Scratch::new(&[
        ("orders/models.py", &model("Order", "stock.Item")),
        ("stock/models.py", &model("Item", "orders.Order")),
        ("stock/domain/rules.py", "import redis\n"),
    ]);
    let expected = [
        "concern: Domains share their data both ways @ orders/models.py 2, stock/models.py 2",
        "concern: No schema migrations @ orders/models.py 2, stock/models.py 2",
        "concern: The domain core knows its infrastructure @ stock/domain/rules.py 1",
        "strength: 1 client is contained @ stock/domain/rules.py 1",
    ];
    assert_eq!(findings(&project, "entity-ownership migrations pure-core adapters"), expected);
}

#[test]
fn requests_are_checked_and_drawn() {
    let project = Scratch::new(&[
        ("api/store.py", "def load(): pass\n"),
        (
            "api/main.py",
            "from fastapi import FastAPI\nfrom store import load\napp = FastAPI()\n@app.get('/items')\ndef items():\n    return load()\n",
        ),
        ("web/list.ts", "fetch('/items');\nfetch('/itemz');\n"),
    ]);
    assert_eq!(findings(&project, "api-calls"), ["concern: 1 HTTP call with no endpoint found @ web/list.ts 2"]);
    assert_has(&page(&project, &[]), &["sequenceDiagram", "p1: GET /items", "p2: load()"]);
}

#[test]
fn history_shows_hotspots_and_lone_authors() {
    let project = Scratch::new(&[("core.py", ""), ("edge.py", "")]);
    (0..18).for_each(|n| project.write(&format!("user{n}.py"), if n < 5 { "import core\n" } else { "" }));
    assert_eq!(findings(&project, "hotspots knowledge"), [""; 0]);
    let section = &project.json(&["review", "--principles", "principles.md"])["sections"][0];
    assert_eq!(section["status"], "not-assessed");

    git(&project, &["init"]);
    git(&project, &["add", "--all"]);
    git(&project, &["commit", "--message", "Start"]);
    let edit = |path: &str, round: usize, author: &str| {
        project.write(path, format!("ROUND = {round}\n"));
        git(&project, &["commit", "--all", "--message", "Edit", &format!("--author={author} <{author}@example.com>")]);
    };
    for round in 0..9 {
        edit("core.py", round, ["bob", "eve"][round % 2]);
        edit("edge.py", round, "ann");
    }
    let expected = ["concern: 1 hotspot @ core.py 0", "concern: Busy code that one person wrote @ edge.py 0"];
    assert_eq!(findings(&project, "hotspots knowledge"), expected);

    edit("edge.py", 9, "bob");
    project.write("user0.py", "");
    let expected = [
        "strength: Change stays at the edges @ edge.py 0, core.py 0",
        "strength: Knowledge of the busy code is shared @ edge.py 0, core.py 0",
    ];
    assert_eq!(findings(&project, "hotspots knowledge"), expected);
}

#[test]
fn tests_reach_code_and_programs_reach_tests() {
    let project = Scratch::new(&[("cart.py", "a = 1\nb = 2\nc = 3\n"), ("__main__.py", "import cart\n")]);
    let checks = "test-reach tests-in-production";
    assert_eq!(findings(&project, checks), ["risk: No tests were found @ cart.py 0, __main__.py 0"]);
    project.write("test_cart.py", "import cart\n");
    assert_eq!(findings(&project, checks), ["strength: Tests reach 75% of the code @ __main__.py 0"]);
    project.write("__main__.py", "import cart\nimport test_cart\n");
    let expected = [
        "concern: Tests reach 60% of the code @ __main__.py 0",
        "concern: Production code imports files that are named as tests @ __main__.py 2",
    ];
    assert_eq!(findings(&project, checks), expected);
    let report = project.json(&["review", "--principles", "principles.md"]);
    assert_eq!(rows(&report["sections"][0]["findings"], &["check"]), ["test-reach", "tests-in-production"]);
}

#[test]
fn migrations_and_workflows_are_not_taken_for_code_and_contracts() {
    let project = Scratch::new(&[
        ("app/models/user.py", "name = 1\n"),
        ("test_user.py", "import app.models.user\n"),
        (".github/workflows/openapi.yml", "on:\n  push:\n    paths: [api]\n"),
        ("openapi.yaml", "openapi: 3.1.0\npaths: {}\n"),
    ]);
    (0..12).for_each(|n| project.write(&format!("db/migrate/step{n}.py"), "import app.models.user\n"));
    let expected =
        ["strength: Tests reach 100% of the code @ ", "strength: The interface is written down @ openapi.yaml 0"];
    assert_eq!(findings(&project, "cohesion test-reach api-contract"), expected);
}

#[test]
fn a_domain_is_cited_by_the_folder_that_holds_it() {
    let files = ["a/views/x.py", "a/models/x.py", "b/one/x.py", "b/one/two/x.py", "c/x.py", "d/x.py", "e/x.py"];
    let project = Scratch::new(&files.map(|path| (path, "x = 1\n")));
    assert_eq!(findings(&project, "domain-size"), ["strength: No domain dominates @ a 0, b/one 0, c 0"]);
}

#[test]
fn a_tangled_core_among_lone_files_is_no_strength() {
    let project = Scratch::new(&[("a.py", "import b\n"), ("b.py", "import a\n")]);
    (0..20).for_each(|n| project.write(&format!("lone{n}.py"), ""));
    let expected = ["risk: 100% of the code is in tangles @ a.py 0, b.py 0"];
    assert_eq!(findings(&project, "propagation-cost tangled-share"), expected);
}

#[test]
fn praise_is_given_only_for_what_can_be_shown() {
    const DOCKERFILE: (&str, &str) = ("Dockerfile", "FROM python:3.12\nUSER app\n");
    const POD: &str = "kind: Deployment\nmetadata:\n  name: web\nspec:\n  template:\n    spec:\n      containers:\n      \
                       - {image: 'web:1', resources: {limits: {cpu: 1}}}\n";
    const STORE: &str = "services:\n  db:\n    image: postgres:16\n    healthcheck: {test: pg_isready}\n";
    let sidecar = format!("{POD}      - {{image: proxy, securityContext: {{runAsUser: 0}}}}\n");
    let disabled = STORE.replace("test: pg_isready", "disable: true");
    let layered = [("a/x.py", "import b.y\n"), ("b/y.py", "")];
    // A check, files for which it gives praise, and a change that leaves no ground for it.
    for (check, files, (path, text)) in [
        ("container-privileges", &[DOCKERFILE][..], ("Dockerfile", "FROM python:3.12\nARG WHO=0\nUSER $WHO\n")),
        ("container-privileges", &[DOCKERFILE], ("compose.yml", "services:\n  a: {build: ., user: root}\n")),
        ("container-privileges", &[DOCKERFILE], ("compose.prod.yml", "services:\n  a: {user: root}\n")),
        ("container-privileges", &[DOCKERFILE, ("web.yml", POD)], ("web.yml", &sidecar)),
        ("pinned-images", &[DOCKERFILE], ("api/Dockerfile", "FROM python:$TAG\n")),
        ("pinned-images", &[DOCKERFILE], ("Dockerfile", "FROM node:lts-alpine3.20\n")),
        ("pinned-images", &[("web.yml", POD)], ("web.yml", &sidecar)),
        ("resource-limits", &[("web.yml", POD)], ("web.yml", &sidecar)),
        ("resource-limits", &[("web.yml", POD)], ("chart/a.yml", "kind: Deployment\n{{- if .Values.a }}\n: [")),
        ("health-checks", &[("compose.yml", STORE)], ("compose.yml", &disabled)),
        ("code-owners", &[("CODEOWNERS", "* @ann\n")], ("CODEOWNERS", "# * @ann\n")),
        ("decision-records", &[("DESIGN.md", "# Design\nOne process.\n")], ("DESIGN.md", "# Design\n")),
        ("api-contract", &[("a.graphql", "type Query { a: Int }\n")], ("a.graphql", "query { a }\n")),
        ("pure-core", &[("domain/a.py", "import store\n"), ("store.py", "")], ("store.py", "import redis\n")),
        ("domain-cycles", &layered, ("b/z.py", "import a.x\n\0")),
    ] {
        let project = Scratch::new(&[&[("main.py", "")], files].concat());
        let is_praised = || findings(&project, check).iter().any(|finding| finding.starts_with("strength"));
        assert!(is_praised(), "{check}: {files:?}");
        project.write(path, text);
        assert!(!is_praised(), "{check}: {text}");
    }
}
