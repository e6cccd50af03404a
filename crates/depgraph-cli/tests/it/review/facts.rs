//! What the page states is true, agrees with the other commands, and says what it leaves out.

use super::{findings, page};
use crate::scratch::{Scratch, assert_has};

/// The text of the fact with this `heading`, without its markup.
pub fn fact(page: &str, heading: &str) -> String {
    let Some((_, rest)) = page.split_once(&format!("<dt>{heading}</dt><dd>")) else { return String::new() };
    let pieces = rest.split("</dd>").next().unwrap().split('<');
    pieces.map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

/// The arrows in the Mermaid source of the diagram under `heading`, by the names in their boxes. Sorted.
pub fn arrows(page: &str, heading: &str) -> Vec<String> {
    let figure = page.split_once(&format!("<h3>{heading}</h3>")).unwrap().1;
    let source = figure.split("<pre>").nth(1).unwrap().split("</pre>").next().unwrap();
    let name = |node: &str| {
        let line = source.lines().find(|line| line.trim().starts_with(&format!("{node}["))).unwrap();
        line.split("&#34;").nth(1).unwrap().split(" (").next().unwrap()
    };
    let arrow = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let line = if words[1].starts_with("-.") { "~>" } else { "->" };
        format!("{} {line} {}", name(words[0]), name(words[words.len() - 1]))
    };
    let mut arrows: Vec<_> = source.lines().filter(|line| line.contains("-&#62;")).map(arrow).collect();
    arrows.sort();
    arrows
}

#[test]
fn the_main_database_is_named_however_it_is_known() {
    let app = ("app.py", "import redis\nimport sqlalchemy\n");
    for (file, expected) in [
        (("notes.txt", ""), "SQL database (through SQLAlchemy), Redis"),
        (("requirements.txt", "psycopg[binary]>=3\n"), "PostgreSQL (driver in requirements.txt), Redis"),
        (("requirements-dev.txt", "psycopg\n"), "SQL database (through SQLAlchemy), Redis"),
        (("pyproject.toml", "[project]\ndependencies = ['mysqlclient']\n"), "MySQL (driver in pyproject.toml), Redis"),
        (("Gemfile", "group :test do\n  gem 'sqlite3'\nend\ngem 'pg'\n"), "PostgreSQL (driver in Gemfile), Redis"),
        (
            ("database.yml", "production:\n  # adapter: sqlite3\n  adapter: mysql2\n"),
            "MySQL (set in database.yml), Redis",
        ),
        (
            ("application.properties", "spring.datasource.url=jdbc:postgresql://db/shop\n"),
            "PostgreSQL (set in application.properties), Redis",
        ),
    ] {
        assert_eq!(fact(&page(&Scratch::new(&[app, file]), &[]), "Data stores found"), expected);
    }
}

#[test]
fn a_rails_application_has_its_mail_its_entry_point_and_its_pipeline() {
    let project = Scratch::new(&[
        ("Gemfile", "gem 'rails'\n"),
        ("config.ru", "run Rails.application\n"),
        ("app/models/mailer.rb", "class Mailer < ActionMailer::Base\nend\n"),
        ("public/vendor/big.js", "let a = 1;\nlet b = 2;\n"),
        ("config/routes.rb", "Rails.application.routes.draw do\n  get 'teas', to: 'teas#index'\nend\n"),
        (
            "app/controllers/teas_controller.rb",
            "class TeasController < ActionController::Base\n  def index; end\nend\n",
        ),
        ("app/views/teas/index.html.erb", "<h1>Teas</h1>\n"),
        ("appveyor.yml", "build: off\n"),
    ]);
    let html = page(&project, &[]);
    assert_eq!(
        ["Languages", "Entry points found", "Services found"].map(|is| fact(&html, is)),
        ["Ruby 100%", "config.ru", "Email"]
    );
    assert_eq!(fact(&html, "HTTP API found"), "1 endpoint");
    // The template can be found, and is in no figure.
    assert_has(&html, &["app/views/teas/index.html.erb", "<b>5</b>source files"]);
    assert_eq!(findings(&project, "pipeline"), ["strength: The pipeline is in the repository @ appveyor.yml 0"]);
}

#[test]
fn requests_go_to_the_server_and_not_to_what_borrows_its_handlers() {
    let project = Scratch::new(&[
        ("pyproject.toml", "[project.scripts]\nlsp = 'editor.language:start'\n"),
        ("editor/language.py", "import server.routes\ndef start(): pass\n"),
        ("server/app.py", "from server.factory import create\napp = create()\n"),
        ("server/factory.py", "from server.routes import api\ndef create(): return api\n"),
        (
            "server/routes.py",
            "import server.store\nfrom fastapi import FastAPI\napi = FastAPI()\n@api.get('/items')\ndef items(): pass\n",
        ),
        ("server/store.py", ""),
        ("web/list.ts", "fetch('/items');\n"),
    ]);
    let html = page(&project, &[]);
    assert_eq!(fact(&html, "Entry points found"), "server/app.py and editor/language.py");
    assert_eq!(arrows(&html, "Applications"), ["web ~> server/app.py"]);
    assert_eq!(arrows(&html, "Components"), ["editor -> server", "web ~> server"]);

    // As in `deps`, a request is no dependency.
    let deps = project.json(&["deps"]);
    let server = deps["domains"].as_array().unwrap().iter().find(|domain| domain["name"] == "server").unwrap();
    assert_eq!(server["ca"], 1);
    let row = html.split("<tr><td>server</td>").nth(1).unwrap();
    assert!(row.split("</i></td>").nth(1).unwrap().starts_with("<td class=\"n\">1</td>"));
}

#[test]
fn a_request_keeps_its_main_call() {
    let small: Vec<_> = (0..9).map(|n| format!("check{n}")).collect();
    let definitions: Vec<_> = small.iter().map(|name| format!("def {name}(): pass\n")).collect();
    let routes = format!(
        "from fastapi import FastAPI\nfrom checks import *\nfrom orders import place\napp = FastAPI()\n\
         @app.post('/orders')\ndef order():\n    {}()\n    return helper()\ndef helper(): return place()\n",
        small.join("(); "),
    );
    let project = Scratch::new(&[
        ("checks.py", &definitions.concat()),
        ("orders.py", "def place(): save()\ndef save(): pass\n"),
        ("routes.py", &routes),
        ("web.ts", "fetch('/orders', { method: 'POST' });\n"),
    ]);
    assert_has(&page(&project, &[]), &[": place()", "no room for <code>check7()</code> and <code>check8()</code>"]);
}

#[test]
fn a_large_domain_is_drawn_though_nothing_imports_it() {
    let project = Scratch::new(&[("src/client/app.py", &"x = 1\n".repeat(500))]);
    for n in 0..21 {
        project.write(&format!("src/part{n}/a.py"), format!("import part{}.a\n", (n + 1).min(20)));
    }
    assert_has(
        &page(&project, &[]),
        &["client (1 file)", "It shows the 20 of 22 parts with the most code and imports"],
    );
}

#[test]
fn each_floating_image_is_cited_at_its_own_line() {
    let project = Scratch::new(&[
        ("main.py", ""),
        ("Dockerfile", "ARG BASE=python\nFROM $BASE\nCOPY --from=astral/uv:latest /uv /bin\n"),
        (
            "compose.yml",
            "x-cache: &cache\n  image: redis\nservices:\n  web:\n    build: .\n    image: shop\n    depends_on:\n      db:\n        \
             condition: service_started\n  worker:\n    image: shop\n  db:\n    restart: always\n    image: postgres:${TAG:-latest}\n  \
             a:\n    <<: *cache\n  b: *cache\n",
        ),
        ("deploy/compose.yml", "services:\n  db:\n    image: mysql\n"),
        (
            "job.yml",
            "kind: CronJob\nspec:\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          containers:\n          - image: busybox\n",
        ),
    ]);
    let expected = "concern: 6 container images not pinned @ Dockerfile 2, Dockerfile 3, compose.yml 2, \
                    compose.yml 14, deploy/compose.yml 3, job.yml 8";
    assert_eq!(findings(&project, "pinned-images"), [expected]);
}

#[test]
fn bundles_and_side_folders_give_no_facts() {
    let filler = "use(1)\n".repeat(300);
    let project = Scratch::new(&[
        ("shop/__main__.py", &filler),
        ("web/kit.js", &format!("var D0 = Object.defineProperty\n{filler}")),
        ("web/pack.js", &format!("/******/ use(0)\n{filler}")),
        ("web/own.js", &format!("Object.defineProperty(a, 'b', {{}})\n{}", "use(1)\n".repeat(299))),
        ("dev/__main__.py", "import requests\nrequests.get('https://words.example.com/all')\n"),
        ("extra/plugin/meeting.rb", "class Meeting < ActiveRecord::Base\nend\n"),
    ]);
    let html = page(&project, &[]);
    assert_eq!(
        ["Languages", "Entry points found", "Outside hosts found", "Entities"].map(|heading| fact(&html, heading)),
        ["JavaScript 50% and Python 50%", "shop/__main__.py", "", ""]
    );
}

#[test]
fn a_required_database_comes_before_the_options() {
    let project = Scratch::new(&[
        ("pyproject.toml", "[project]\ndependencies = ['duckdb']\n"),
        ("a.py", "import duckdb, trino\n"),
        ("b.py", "import trino\n"),
    ]);
    assert_eq!(fact(&page(&project, &[]), "Data stores found"), "DuckDB, Trino");
}

#[test]
fn a_request_has_overloads_once_and_no_properties() {
    let store = "from typing import overload\nclass Store:\n    @property\n    def size(self): return 1\n    \
                 @overload\n    def load(self, key: int): ...\n    @overload\n    def load(self, key: str): ...\n    \
                 def load(self, key): return key\n";
    let routes = "from fastapi import FastAPI\nfrom store import Store\napp = FastAPI()\n@app.get('/items')\n\
                  def items(store: Store):\n    return store.load(store.size)\n";
    let html =
        page(&Scratch::new(&[("store.py", store), ("routes.py", routes), ("web.ts", "fetch('/items');\n")]), &[]);
    let calls: Vec<_> = html.lines().filter_map(|line| line.split_once("&#62;p2: ")).map(|(_, call)| call).collect();
    assert_eq!(calls, ["load()"]);
}

#[test]
fn what_sets_up_the_routes_is_not_their_handler() {
    let routes = "import express from 'express';\nimport { connect } from './store.js';\nexport function setUp() {\n  \
                  const app = express();\n  connect();\n  app.get('/items', (request, reply) => reply.end());\n}\n";
    let files =
        [("store.js", "export function connect() {}\n"), ("routes.js", routes), ("web.ts", "fetch('/items');\n")];
    let html = page(&Scratch::new(&files), &[]);
    assert!(html.contains("The handler is no named function") && !html.contains("p2: connect()"));
}

#[test]
fn a_call_with_a_computed_start_is_not_said_to_lack_an_endpoint() {
    let project = Scratch::new(&[
        ("main.py", "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/items')\ndef items(): pass\n"),
        ("web.ts", "fetch('/items');\nfetch(`${itemRoute(1)}/copy`);\n"),
    ]);
    let html = page(&project, &[]);
    assert_has(&html, &["1 may be for another server", "an RPC bridge may carry it"]);
    assert_eq!(findings(&project, "api-calls"), [""; 0]);
}

#[test]
fn go_counts_references_and_says_which_tangles_it_leaves_out() {
    let html = page(
        &Scratch::new(&[
            ("go.mod", "module m\n"),
            ("main.go", "package main\nimport \"m/pot\"\nfunc main() { pot.Fill(); pot.Pour() }\n"),
            ("pot/fill.go", "package pot\nfunc Fill() { Pour() }\n"),
            ("pot/pour.go", "package pot\nfunc Pour() { Fill() }\n"),
        ]),
        &[],
    );
    assert_has(
        &html,
        &[
            "<b>0%</b>of code in tangles across packages",
            "and counts references. A reference is an import of a file or, in Go,",
            "A cycle within one package does no harm",
        ],
    );
}

#[test]
fn what_a_product_offers_for_testing_is_the_product() {
    let project = Scratch::new(&[
        ("kit/__init__.py", ""),
        ("kit/app.py", "from kit.test import client\n"),
        ("kit/test/__init__.py", ""),
        ("kit/test/client.py", "import apprise\n"),
        ("tests/test_app.py", "import kit.app\n"),
    ]);
    assert_eq!(fact(&page(&project, &[]), "Services found"), "Apprise");
}
