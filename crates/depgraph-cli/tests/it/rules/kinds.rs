use super::{LAYERS, new, project, report};
use crate::scratch::{Scratch, rows};

const NONE: [&str; 0] = [];
const UPWARD: &str = "src/db/legacy.py 1 src/web/page.py";

#[track_caller]
fn check(config: &str, expected: &[&str]) {
    assert_eq!(new(&project(config), &[]), expected, "{config}");
}

#[test]
fn layers_forbid_only_what_leads_up() {
    check(LAYERS, &[UPWARD]);
    check(&format!("{LAYERS}tests = true"), &[UPWARD, "src/orders/test_cart.py 1 src/web/page.py"]);
    check(&format!("{LAYERS}except = 'src/db/legacy.py'"), &NONE);
    check(&format!("{LAYERS}within = 'orders'"), &NONE);
    check(&format!("{LAYERS}edges = ['lazy']"), &NONE);
    check("[rules.layers]\norder = ['db', 'orders']", &NONE);
    check(
        "[rules.layers]\norder = ['db', 'src/orders/cart.py', 'billing']\nindirect = true",
        &["src/billing/ledger.py 1 src/db/table.py", "src/orders/cart.py 2 src/help/fetch.py"],
    );
    check("[rules.layers]\norder = ['src', 'src/db']", &[UPWARD]);
}

#[test]
fn an_indirect_dependency_comes_with_its_chain() {
    let rule = "[rules.offline]\nkind = 'forbidden'\nfrom = ['web', 'help']\npackages = 'req*'\n";
    check(rule, &["src/help/fetch.py 1 requests"]);
    let rule = "[rules.forbidden]\nfrom = 'web'\npackages = 'requests'\nindirect = true\n";
    let report = report(&project(rule), &[]);
    assert_eq!(rows(&report["new"], &["file", "line"]), ["src/web/page.py 1"]);
    let chain = ["src/orders/api.py 1", "src/orders/cart.py 2", "src/help/fetch.py 1"];
    assert_eq!(rows(&report["new"][0]["chain"], &["file", "line"]), chain);
    check(&format!("{rule}except = 'help'"), &NONE);
}

#[test]
fn a_forbidden_side_may_lie_within_the_other() {
    check(
        "[rules.forbidden]\nto = 'billing'",
        &["src/orders/cart.py 1 src/billing/api.py", "src/web/page.py 2 src/billing/ledger.py"],
    );
    check("[rules.forbidden]\nfrom = 'billing'\nto = 'src'", &["src/billing/ledger.py 1 src/db/table.py"]);
    let project = project("[rules.forbidden]\nto = '**/test_*.py'");
    project.write("src/db/table.py", "import src.orders.test_cart\n");
    assert_eq!(new(&project, &[]), ["src/db/table.py 1 src/orders/test_cart.py"]);
}

#[test]
fn siblings_and_entry_points() {
    check("[rules.independent]\nmembers = 'src/{orders,billing}'", &["src/orders/cart.py 1 src/billing/api.py"]);
    check("[rules.independent]\nmembers = ['help', 'billing']", &NONE);
    check("[rules.independent]\nmembers = ['help', 'web']\nindirect = true", &["src/web/page.py 1 src/orders/api.py"]);
    check(
        "[rules.entry-points]\nmembers = ['orders', 'billing']\npublic = 'src/*/api.py'",
        &["src/web/page.py 2 src/billing/ledger.py"],
    );
}

#[test]
fn only_listed_dependencies_are_allowed() {
    check("[rules.allowed]\nfrom = 'orders'\nto = 'billing'", &["src/orders/cart.py 2 src/help/fetch.py"]);
    check("[rules.allowed]\nfrom = 'src'\npackages = ['stripe']", &["src/help/fetch.py 1 requests"]);
    check("[domains]\ndb = { path = 'src/db', dependencies = [] }\nweb = 'src/web'", &[UPWARD]);
    let project = project("");
    let team = "domains:\n- {name: web, path: src/web, dependencies: [orders]}\n- {name: orders, path: src/orders}\n\
                - {name: billing, path: src/billing}\n";
    project.write(".claude/project-team.yaml", team);
    assert_eq!(new(&project, &[]), ["src/web/page.py 2 src/billing/ledger.py"]);
}

#[test]
fn a_tangle_is_reported_by_its_cut() {
    let report = report(&project("[rules.no-cycles]"), &[]);
    assert_eq!(rows(&report["new"], &["from", "to", "file", "line"]), ["db web src/db/legacy.py 1"]);
    assert_eq!(rows(&report["new"][0]["chain"], &["file"]), ["src/web/page.py", "src/billing/ledger.py"]);
    check("[rules.no-cycles]\nlevel = 'file'", &NONE);
    check("[rules.no-cycles]\nexcept = 'src/db/legacy.py'", &NONE);

    let project = project("[rules.no-cycles]\nlevel = 'file'\nedges = ['load']");
    project.write("src/billing/ledger.py", "import src.billing.api\n");
    assert_eq!(new(&project, &[]), NONE);
    project.write("depgraph.toml", "[rules.no-cycles]\nlevel = 'file'");
    assert_eq!(new(&project, &[]).len(), 1);
}

#[test]
fn coupling_has_limits() {
    let report = report(&project("[rules.coupling]\nmax-ce = 1\nmax-ca = 1\nexcept = ['db', 'web']"), &[]);
    let expected =
        ["orders depends on 2 domains, and the limit is 1", "billing is used by 2 domains, and the limit is 1"];
    let mut found = rows(&report["new"], &["message"]);
    found.sort_by(|a, b| b.cmp(a));
    assert_eq!(found, expected);
    check("[rules.coupling]\nlevel = 'file'\nmax-ce = 2", &NONE);
}

#[test]
fn entry_points_are_no_orphans_and_a_lost_import_is_found() {
    let project = Scratch::new(&[
        ("depgraph.toml", "[rules.no-orphans]\n[rules.no-unresolved]\n"),
        ("package.json", r#"{ "name": "shop", "main": "lib/start.js" }"#),
        ("lib/start.js", "import './used.js';\nimport './gone.js';\nimport(name);\n"),
        ("lib/used.js", ""),
        ("lib/unused.js", ""),
        ("lib/used.test.js", ""),
        (".doctor.js", ""),
        ("bin/profile.js", ""),
        ("lib/vendor/editor/theme.js", ""),
        ("tool/__init__.py", ""),
        ("tool/__main__.py", ""),
    ]);
    assert_eq!(new(&project, &[]), ["lib/unused.js 0 null", "lib/start.js 2 ./gone.js"]);
}

#[test]
fn a_rule_can_count_http_calls() {
    let rule = "[rules.forbidden]\nfrom = 'web'\nto = 'admin'\n";
    let project = Scratch::new(&[
        ("depgraph.toml", rule),
        ("web/page.ts", "fetch('/admin/users');\n"),
        (
            "admin/app.py",
            "from flask import Flask\napp = Flask(__name__)\n@app.get('/admin/users')\ndef users():\n    pass\n",
        ),
    ]);
    assert_eq!(new(&project, &[]), NONE);
    project.write("depgraph.toml", format!("{rule}edges = ['http']"));
    assert_eq!(new(&project, &[]), ["web/page.ts 1 admin/app.py"]);
}
