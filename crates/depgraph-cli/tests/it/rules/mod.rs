//! `init`, `check`, `diff` and `explain`.

mod accidents;
mod baseline;
mod indirect;
mod kinds;
mod mistakes;
mod reports;
mod revisions;

use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, rows};

const BASELINE: &str = "depgraph-baseline.toml";
const LAYERS: &str = "[rules.layers]\norder = ['src/web', ['src/orders', 'src/billing'], 'src/db']\n";
const LEGACY: &str = "import src.web.page\n\n\ndef report():\n    rows = load_rows()\n    return render(rows)\n";

/// Four domains and a helper. Only `src/db/legacy.py` imports upwards.
fn project(config: &str) -> Scratch {
    let project = Scratch::new(&[
        ("src/web/page.py", "import src.orders.api\nimport src.billing.ledger\n\nTITLE = 'Shop'\n"),
        ("src/orders/api.py", "import src.orders.cart\n"),
        ("src/orders/cart.py", "import src.billing.api\nimport src.help.fetch\n"),
        ("src/orders/test_cart.py", "import src.web.page\n"),
        ("src/billing/api.py", "import os\n\ndef pay():\n    import src.billing.ledger\n"),
        ("src/billing/ledger.py", "import src.db.table\nimport stripe\n"),
        ("src/help/fetch.py", "import requests\nimport src.db.table\n"),
        ("src/db/table.py", "import os\n"),
        ("src/db/legacy.py", LEGACY),
    ]);
    if !config.is_empty() {
        project.write("depgraph.toml", config);
    }
    project
}

/// The JSON of a check, whose exit code must agree with it.
#[track_caller]
fn report(project: &Scratch, flags: &[&str]) -> Value {
    let run = project.run(&[&["check", "--format", "json"], flags].concat());
    assert_ne!(run.code, 2, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(report["passed"], run.code == 0);
    report
}

/// Each new violation as `FILE LINE TO`.
#[track_caller]
fn new(project: &Scratch, flags: &[&str]) -> Vec<String> {
    rows(&report(project, flags)["new"], &["file", "line", "to"])
}

/// How many violations are new, known and fixed.
#[track_caller]
fn counts(project: &Scratch, flags: &[&str]) -> [usize; 3] {
    let report = report(project, flags);
    ["new", "known", "fixed"].map(|key| report[key].as_array().unwrap().len())
}

fn rename(project: &Scratch, from: &str, to: &str) {
    let to = project.root().join(to);
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::rename(project.root().join(from), to).unwrap();
}

fn replace(project: &Scratch, path: &str, old: &str, new: &str) {
    project.write(path, project.read(path).replace(old, new));
}
