//! What only the team knows: `[[links]]`, and `inert` in `[impact]`.

use serde_json::{Value, json};

use super::{changed, edited, strings};
use crate::scratch::{Scratch, assert_has, rows};

/// A library finds the plug-in, and only `test_export` makes it do so.
const PLUGINS: [(&str, &str); 6] = [
    ("money.py", "def cents():\n    return 100\n"),
    ("plugins/export.py", "import hooks\nimport money\n\n\n@hooks.on_save\ndef export():\n    return money.cents()\n"),
    ("shop.py", "def name():\n    return 'shop'\n"),
    ("rates.csv", "vat,20\n"),
    ("tests/test_export.py", "import shop\n\n\ndef test_export():\n    assert shop.name()\n"),
    ("tests/test_shop.py", "import shop\n\n\ndef test_name():\n    assert shop.name()\n"),
];
const LINK: &str = "[[links]]\nfrom = \"tests/test_export.py\"\nto = [\"plugins/**\", \"rates.csv\"]\n";

fn files(configuration: &str) -> Vec<(&str, &str)> {
    [&PLUGINS[..], &[("depgraph.toml", configuration)]].concat()
}

fn answer(report: &Value) -> (bool, Vec<&str>) {
    (report["complete"] == true, strings(&report["test_files"]))
}

#[test]
fn a_link_says_who_runs_code_that_had_an_unseen_caller() {
    let without = Scratch::new(&files("")).json(&["tests", "cents"]);
    assert_eq!(answer(&without), (false, vec!["tests/test_export.py", "tests/test_shop.py"]));

    let project = Scratch::new(&files(LINK));
    for command in ["tests", "impact"] {
        let report = project.json(&[command, "cents"]);
        assert_eq!(answer(&report), (true, vec!["tests/test_export.py"]), "{command}");
        assert_eq!(report["tests"][0]["chain"][1]["rule"], "declared link", "{command}");
    }
}

#[test]
fn a_link_shows_in_uses_why_and_the_dependents() {
    let project = Scratch::new(&files("[[links]]\nfrom = \"shop.py\"\nto = \"plugins\"\n"));
    let uses = project.json(&["uses", "plugins/export.py::export"]);
    assert_eq!(rows(&uses["uses"], &["file", "type", "rule"]), ["shop.py framework declared link"]);
    assert_eq!(
        project.json(&["why", "shop.py", "money.py"])["path"],
        json!(["shop.py", "plugins/export.py", "money.py"])
    );
    assert_has(&project.stdout(&["why", "shop.py", "cents"]), &["(declared link)"]);
    for target in ["plugins/export.py", "plugins/export.py::export"] {
        assert_eq!(strings(&project.json(&["impact", target])["direct_dependents"]), ["shop.py"], "{target}");
    }
    assert!(!rows(&project.json(&["graph"])["edges"], &["from"]).contains(&"shop.py".to_owned()));
}

#[test]
fn a_link_says_who_reads_a_data_file_whether_it_changes_or_goes() {
    let project = Scratch::new(&files(LINK));
    assert_eq!(answer(&project.json(&["tests", "rates.csv"])), (true, vec!["tests/test_export.py"]));
    for text in ["vat,21\n", "vat,20 \n"] {
        assert_eq!(answer(&changed(&files(LINK), &[("rates.csv", text)])), (true, vec!["tests/test_export.py"]));
    }
    let by_folder = "[[links]]\nfrom = \"tests/test_export.py\"\nto = \"plugins\"\n";
    let before = [&files(by_folder)[..], &[("plugins/layout.dat", "wide\n")]].concat();
    assert_eq!(strings(&changed(&before, &[("plugins/layout.dat", "")])["test_files"])[0], "tests/test_export.py");
}

#[test]
fn a_link_from_a_file_that_nobody_is_known_to_read_settles_nothing() {
    let project = Scratch::new(&files("[[links]]\nfrom = \"rates.csv\"\nto = \"plugins\"\n"));
    assert_eq!(answer(&project.json(&["tests", "cents"])), (false, vec!["tests/test_export.py", "tests/test_shop.py"]));
}

#[test]
fn the_entry_that_a_cause_prints_settles_it_and_loses_no_test() {
    let project = Scratch::new(&files(""));
    let report = project.json(&["tests", "cents"]);
    let entry = report["unknown_reach"][0]["entry"].as_str().unwrap();
    assert_has(entry, &["from = [\"**/test_*.py\"]", "to = [\"plugins/export.py\"]"]);
    for command in ["tests", "impact"] {
        assert_has(&project.stdout(&[command, "cents"]), &["[[links]]", "to = [\"plugins/export.py\"]"]);
    }
    project.write("depgraph.toml", entry);
    assert_eq!(answer(&project.json(&["tests", "cents"])), (true, vec!["tests/test_export.py", "tests/test_shop.py"]));

    let report = project.json(&["tests", "rates.csv"]);
    project.write("depgraph.toml", report["unknown_reach"][0]["entry"].as_str().unwrap());
    assert_eq!(answer(&project.json(&["tests", "rates.csv"])), (true, vec![]));
}

#[test]
fn an_inert_file_affects_no_test_but_hides_nothing_else() {
    let deploy = [("deploy/app.yaml", "replicas: 1\n"), ("deploy/old.yaml", "replicas: 1\n")];
    let before = |configuration| [&files(configuration)[..], &deploy].concat();
    let edits = [("deploy/app.yaml", "replicas: 2\n"), ("deploy/old.yaml", "")];
    assert_eq!(changed(&before(""), &edits)["complete"], false);

    let inert = before("[impact]\ninert = [\"deploy/**\"]\n");
    assert_eq!(answer(&changed(&inert, &edits)), (true, vec![]));
    let with_code = edited(&inert, &[edits[0], ("shop.py", "def name():\n    return 'store'\n")]);
    let report = with_code.json(&["tests", "--changed", "HEAD"]);
    assert_eq!(answer(&report), (true, vec!["tests/test_shop.py", "tests/test_export.py"]));

    let report = changed(&files("[impact]\ninert = \"money.py\"\n"), &[("money.py", "def pence():\n    return 100\n")]);
    assert_eq!(answer(&report), (true, vec![]));
    assert_eq!(rows(&report["breaks"], &["file"]), ["plugins/export.py"]);
}

#[test]
fn a_selector_that_matches_nothing_is_an_error_with_its_line() {
    let error = |configuration| Scratch::new(&files(configuration)).error(&["tests", "cents"]);
    let typo = "[[links]]\nfrom = \"tests\"\nto = [\n  \"rates.csv\",\n  \"plugin/**\",\n]\n";
    assert_has(&error(typo), &["depgraph.toml:5:", "`plugin/**`", "did you mean `plugins`?"]);
    assert_has(&error("[impact]\ninert = [\"deploy/**\"]\n"), &["depgraph.toml:2:", "matches no file"]);
    assert_has(&error("[[links]]\nfrom = []\nto = \"plugins\"\n"), &["depgraph.toml:2:", "`from` is empty"]);
    assert_has(&error("[[links]]\nfrom = \"\"\nto = \"plugins\"\n"), &["depgraph.toml:2:", "empty selector"]);
    assert_has(&error("[[links]]\nfrom = \"tests\"\nto = \"{a\"\n"), &["depgraph.toml:3:", "not a valid glob"]);
    assert_has(&error("[[links]]\nfrom = \"tests\"\n"), &["depgraph.toml:1:", "`to`"]);
}

#[test]
fn a_link_or_a_qualified_name_in_a_string_keeps_a_file_from_being_an_orphan() {
    let orphans = |configuration: &str| {
        let project = Scratch::new(&files(&format!("[rules.no-orphans]\nseverity = \"note\"\n{configuration}")));
        project.write("jobs/purge.py", "def run():\n    pass\n");
        project.write("jobs/sweep.py", "def run():\n    pass\n");
        project.write("shop.py", "JOBS = ['jobs.purge.run', 'sweep']\n");
        rows(&project.json(&["check"])["new"], &["file"])
    };
    assert_eq!(orphans(""), ["jobs/sweep.py", "plugins/export.py"]);
    assert_eq!(orphans(LINK), ["jobs/sweep.py"]);
}
