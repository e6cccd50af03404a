//! Each mark and count of the page follows the rule that the page gives for it.

use super::facts::{arrows, fact};
use super::{findings, page};
use crate::scratch::{Scratch, assert_has};

const ROUTES: &str = "from fastapi import FastAPI\nfrom store import Store\napp = FastAPI()\n\
                      @app.get('/items')\ndef items(store: Store): return store.load()\n\
                      @app.get('/spare')\ndef spare(store: Store): return store.load(), store.save()\n";
const STORE: &str = "class Store:\n    def load(self): pass\n    def save(self): pass\n";

#[test]
fn a_package_with_code_of_its_own_is_a_hub_and_only_hubs_have_the_badge() {
    let project = Scratch::new(&[]);
    let imports = (0..10).map(|n| format!("from part{n} import x{n}\n")).collect::<Vec<_>>().concat();
    project.write("busy/__init__.py", format!("{imports}def run(): return x0\n"));
    project.write("face/__init__.py", &imports);
    (0..10).for_each(|n| project.write(&format!("part{n}.py"), format!("x{n} = 1\n")));
    (0..15).for_each(|n| project.write(&format!("user{n}.py"), "import busy, face\n"));
    assert_eq!(findings(&project, "hubs"), ["concern: 1 hub file @ busy/__init__.py 0"]);
    assert_has(&page(&project, &[]), &["Left out, as mere re-exports: <code>face/__init__.py</code>"]);
    project.write("face/__init__.py", imports.replace("import x", "import * # "));
    assert_eq!(findings(&project, "hubs"), ["concern: 1 hub file @ busy/__init__.py 0"]);

    let flat = Scratch::new(&[("busy.py", &imports), ("lesser.py", &imports)]);
    (0..10).for_each(|n| flat.write(&format!("part{n}.py"), format!("x{n} = 1\n")));
    (0..14).for_each(|n| flat.write(&format!("user{n}.py"), "import busy, lesser\n"));
    flat.write("last.py", "import busy\n");
    let html = page(&flat, &[]);
    assert_eq!(html.matches(", hub&#34;").count(), 1);
    assert_has(&html, &["busy.py (10 lines), hub", "A hub is a file with at least 15 dependents"]);
}

#[test]
fn the_scope_names_a_domain_beside_the_source_folder() {
    let project = Scratch::new(&[("app/cart/a.py", ""), ("app/pay/b.py", "")]);
    (0..20).for_each(|n| project.write(&format!("lib/tool{n}.py"), ""));
    assert_eq!(fact(&page(&project, &[]), "Scope").split(", from ").nth(1), Some("app/* and lib/."));
}

#[test]
fn a_request_says_where_an_override_may_run() {
    let store = format!("{STORE}class Cached(Store):\n    def load(self): pass\n");
    let project = Scratch::new(&[("routes.py", ROUTES), ("store.py", &store), ("web.ts", "fetch('/spare');\n")]);
    assert_has(&page(&project, &[]), &["p2: load() or an override\n", "p2: save()\n"]);
}

#[test]
fn only_a_request_that_is_made_over_http_is_drawn() {
    let client = "import { send } from './send';\nexport const items = () => send({ url: '/items', method: 'GET' });\n\
                  export const spare = () => send({ url: '/spare', method: 'GET' });\nexport const unused = () => spare();\n";
    let review = |transport: &str| {
        let send =
            format!("function post(it) {{ return {transport}; }}\nexport function send(it) {{ return post(it); }}\n");
        let user = "import { items } from './client';\nitems();\n";
        let project = Scratch::new(&[
            ("routes.py", ROUTES),
            ("store.py", STORE),
            ("web/client.ts", client),
            ("web/send.ts", &send),
            ("web/page.ts", user),
        ]);
        page(&project, &[])
    };
    assert_has(&review("fetch(it.url)"), &["<code>GET /items</code>, called at", "2 calls&#34;"]);
    let bridged = review("window.postMessage(it)");
    assert!(!bridged.contains("A request</h3>") && !bridged.contains("2 calls&#34;"));
    assert_has(&fact(&bridged, "Limits"), &["Not drawn as requests: 2 calls"]);
}

#[test]
fn a_program_reaches_what_is_only_named_as_a_test() {
    let project = Scratch::new(&[
        ("shop/web/__main__.py", "import shop.web.tests\n"),
        ("shop/web/tests.py", "import shop.web.store\n"),
        ("shop/web/store.py", "import redis\n"),
        ("shop/jobs/__main__.py", "import shop.web.store, shop.jobs.queue\n"),
        ("shop/jobs/queue.py", ""),
    ]);
    assert_has(
        &page(&project, &[]),
        &["shop/web/__main__.py (3 files with all that it imports)", "The figures therefore count them."],
    );
}

#[test]
fn what_builds_the_manual_is_no_entry_point() {
    let main = "if __name__ == '__main__': pass\n";
    let project = Scratch::new(&[("src/cart/cli.py", main), ("src/pay/card.py", ""), ("pdoc/cli.py", main)]);
    assert_eq!(fact(&page(&project, &[]), "Entry points found"), "src/cart/cli.py");
}

#[test]
fn a_cycle_names_the_domains_that_it_holds_at_load_time() {
    let project = Scratch::new(&[
        ("a/x.py", "import b.x\n"),
        ("b/x.py", "import a.x\ndef late():\n    import c.x\n"),
        ("c/x.py", "import a.x\n"),
    ]);
    assert_has(&page(&project, &[]), &["At load time there is a cycle only among <code>a</code> and <code>b</code>."]);
}

#[test]
fn a_rails_page_says_which_links_count() {
    let project = Scratch::new(&[
        ("Gemfile", "gem 'rails'\n"),
        ("config/routes.rb", "Rails.application.routes.draw do\n  get 'teas', to: 'teas#index'\nend\n"),
        ("config/initializers/names.rb", "module ActiveRecord\nclass Base\n  def self.label; end\nend\nend\n"),
        (
            "app/controllers/teas_controller.rb",
            "class TeasController < ActionController::Base\n  def index = Tea\nend\n",
        ),
        ("app/models/tea.rb", "require 'net/imap'\nclass Tea < ActiveRecord::Base\n  label\nend\n"),
    ]);
    let html = page(&project, &[]);
    assert_eq!(arrows(&html, "Components"), ["controllers -> models", "models -> other files"]);
    assert_has(
        &html,
        &["is no domain, so no cycle through it is marked", "is left out of the Ca and Ce of the others"],
    );
    assert_has(
        &fact(&html, "Limits"),
        &["only where depgraph can tell its receiver", "Links that a framework makes", "Entities leave out"],
    );
    assert_eq!(fact(&html, "Services found"), "IMAP");
}

#[test]
fn the_best_connected_entities_have_the_most_neighbours() {
    let model = |name: &str, keys: &[&str]| {
        let keys: Vec<_> = keys.iter().map(|key| format!("    to_{key} = models.ForeignKey('{key}')\n")).collect();
        format!("class {name}(models.Model):\n{}    pass\n", keys.concat())
    };
    // Two hold keys of each other, and eighteen form a ring.
    let mut models =
        vec!["from django.db import models\n".to_owned(), model("Left", &["Right"]), model("Right", &["Left"])];
    models.extend((0..18).map(|n| model(&format!("Ring{n}"), &[&format!("Ring{}", (n + 1) % 18)])));
    let drawn = arrows(&page(&Scratch::new(&[("shop/models.py", &models.concat())]), &[]), "Data entities");
    assert_eq!(drawn.iter().filter(|arrow| arrow.starts_with("Ring")).count(), 18);
}
