//! The report in each format, and what only the text of the tree shows.

use super::{SHOP, edited, strings};
use crate::scratch::{Scratch, assert_has, rows};

#[test]
fn the_first_screen_has_the_verdict_the_breaks_and_what_to_do() {
    let project = edited(&SHOP, &[("price.py", &SHOP[0].1.replace("net(amount)", "net(amount, rate)"))]);
    let text = project.stdout(&["impact", "--changed", "HEAD"]);
    assert!(text.starts_with("RISKY: it breaks 1 line\n"), "{text}");
    let parts =
        ["cart.py:5  return net(1)", "did not touch", "pay → total → net", "Sensitive: checkout.py", "Order of work"];
    assert_has(&text, &parts);
    assert_has(
        &project.stdout(&["impact", "--changed", "HEAD", "--format", "md"]),
        &["## **RISKY**", "| Risk |", "```mermaid"],
    );
    assert_has(&project.stdout(&["impact", "net", "--format", "mermaid"]), &["graph LR", "[\"price.py\"]:::focus"]);
}

#[test]
fn text_stops_at_the_last_whole_depth_and_json_does_not() {
    let project = Scratch::new(&SHOP);
    let text = project.stdout(&["impact", "price.py", "--max-nodes", "2"]);
    assert_has(&text, &["Stopped at depth 1", "2 more dependents"]);
    assert!(!text.contains("checkout.py:1"), "{text}");
    assert_has(&project.stdout(&["impact", "price.py", "--max-nodes", "1"]), &["top 1 at depth 1"]);
    assert_eq!(rows(&project.json(&["impact", "price.py", "--max-nodes", "1"])["dependents"], &["file"]).len(), 4);
}

#[test]
fn no_tests_leaves_tests_out_but_keeps_their_coverage() {
    let report = Scratch::new(&SHOP).json(&["impact", "net", "--no-tests", "--depth", "2"]);
    assert_eq!(strings(&report["test_files"]), [""; 0]);
    assert_eq!(rows(&report["dependents"], &["file", "coverage"]), ["checkout.py untested", "cart.py tested"]);
}

#[test]
fn save_never_replaces_a_report() {
    let project = Scratch::new(&SHOP);
    for name in ["net", "net_v2", "net_v3"] {
        let path = format!(".depgraph/reports/2026_01_01_blast_radius_{name}.md");
        assert_has(&project.run(&["impact", "price.py::net", "--save"]).stderr, &[&path]);
        assert_has(&project.read(&path), &["## **CAUTION**"]);
    }
}

#[test]
fn mentions_are_listed_and_mocks_are_references() {
    let project = Scratch::new(&SHOP);
    project.write("pyproject.toml", "[project.scripts]\nshop = 'price:net'\n");
    project.write("docs/use.md", "A net gain.\nCall `price.net`.\n");
    project.write(
        "tests/test_x.py",
        "from unittest import mock\n\n@mock.patch('price.net')\ndef test_x(net):\n    pass\n",
    );
    let report = project.json(&["impact", "net"]);
    assert_eq!(rows(&report["mentions"], &["file", "line", "type"]), ["pyproject.toml 2 config", "docs/use.md 2 docs"]);
    assert_eq!(rows(&report["test_references"], &["file", "line", "type"]), ["tests/test_x.py 3 mock"]);
}

#[test]
fn a_zero_result_is_verified_against_the_text() {
    let project = Scratch::new(&[("a.py", "def lonely():\n    return 'lonely'\n"), ("b.py", "lonely_wolf = 1\n")]);
    assert_has(&project.stdout(&["impact", "lonely"]), &["ZERO RESULTS VERIFIED", "cannot see"]);
    project.write("jobs.cron", "run lonely\n");
    let text = project.stdout(&["impact", "lonely"]);
    assert_has(&text, &["jobs.cron:1  run lonely"]);
    assert!(!text.contains("VERIFIED"));
}
