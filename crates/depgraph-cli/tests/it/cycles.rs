use serde_json::json;

use crate::scratch::{Scratch, assert_has, rows};

#[test]
fn each_level_has_its_tangle_and_its_cut() {
    let report = Scratch::shop().json(&["cycles"]);
    let tangles = &report["tangles"];
    assert_eq!(
        rows(tangles, &["level", "severity", "when", "optimal"]),
        ["domain critical load true", "module high load true", "file medium lazy true"]
    );
    assert_eq!(tangles[0]["members"], json!(["cart", "pay"]));
    assert_eq!(rows(&tangles[0]["edges"], &["from", "to", "weight"]), ["cart pay 2", "pay cart 1"]);
    assert_eq!(rows(&tangles[0]["cut"], &["from", "to", "weight"]), ["pay cart 1"]);
    assert_eq!(rows(&tangles[0]["cut"][0]["evidence"], &["file", "line"]), ["shop/pay/refund.py 1"]);
    assert_eq!(tangles[2]["example"], json!(["shop/cart/items.py", "shop/pay/card.py", "shop/pay/refund.py"]));
}

#[test]
fn the_report_reads_well() {
    insta::assert_snapshot!("cycles", Scratch::shop().stdout(&["cycles"]));
}

#[test]
fn the_exit_code_follows_fail_on() {
    let shop = Scratch::shop();
    let code = |args: &[&str]| shop.run(&[&["cycles"], args].concat()).code;
    assert_eq!(code(&[]), 0);
    assert_eq!(code(&["--fail-on", "critical"]), 1);
    assert_eq!(code(&["--level", "file", "--fail-on", "high"]), 0);
    assert_eq!(code(&["--level", "file", "--fail-on", "medium"]), 1);
    assert_eq!(code(&["--level", "file", "--fail-on", "medium", "--when", "load"]), 0);
}

#[test]
fn a_project_without_cycles_says_so() {
    let shop = Scratch::shop();
    shop.write("shop/pay/refund.py", "");
    assert_has(&shop.stdout(&["cycles"]), &["No cycles"]);
    assert_eq!(shop.json(&["cycles"])["tangles"], json!([]));
}

#[test]
fn a_cycle_in_types_is_told_apart() {
    let guarded = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a\n";
    let project = Scratch::new(&[("a.py", "import b\n"), ("b.py", guarded)]);
    assert_eq!(rows(&project.json(&["cycles"])["tangles"], &["level", "when"]), ["file type"]);
    assert_eq!(project.json(&["cycles", "--when", "lazy"])["tangles"], json!([]));
}
