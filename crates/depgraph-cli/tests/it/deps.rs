use serde_json::json;

use crate::scratch::{Scratch, assert_has, rows};

const FIGURES: [&str; 6] = ["name", "files", "ca", "ce", "instability", "grade"];

#[test]
fn the_overview_grades_domains_and_not_layers() {
    let report = Scratch::shop().json(&["deps"]);
    assert_eq!(
        rows(&report["domains"], &FIGURES),
        ["cart 3 1 1 0.5 loose", "mail 2 0 0 0.0 loose", "pay 3 1 1 0.5 loose"]
    );
    assert_eq!(rows(&report["layers"], &["name", "role", "grade"]), ["utils layer null"]);
    assert_eq!((&report["health"], &report["isolated"]), (&json!("poor"), &json!(["mail"])));
    assert_eq!(report["domain_origin"], "shop/*");
}

#[test]
fn loose_files_are_drawn_once_they_have_an_edge_but_not_graded() {
    let shop = Scratch::shop();
    shop.write("shop/main.py", "import shop.mail.send\n");
    let report = shop.json(&["deps"]);
    assert_eq!(rows(&report["layers"], &["name", "role", "files"]), ["shop loose 2", "utils layer 2"]);
    assert_eq!(rows(&report["domains"], &["name", "ca"])[1], "mail 0");
}

#[test]
fn tests_count_only_when_asked() {
    let report = Scratch::shop().json(&["--include-tests"]);
    assert_eq!(rows(&report["domains"], &["name", "files", "ca", "ce"]), ["cart 3 2 1", "mail 3 0 1", "pay 3 1 1"]);
}

#[test]
fn the_overview_reads_well() {
    let shop = Scratch::shop();
    insta::assert_snapshot!("overview", shop.stdout(&[]));
    insta::assert_snapshot!("overview-markdown", shop.stdout(&["--format", "md"]));
}

#[test]
fn a_domain_has_its_ins_and_outs() {
    let shop = Scratch::shop();
    let report = shop.json(&["deps", "cart"]);
    assert_eq!(rows(&report["dependencies"], &["to", "weight"]), ["pay 2", "utils 1"]);
    assert_eq!(
        rows(&report["dependents"][0]["evidence"], &["file", "line", "text"]),
        ["shop/pay/refund.py 1 import shop.cart.items"]
    );
    assert_eq!(rows(&report["packages"], &["name"]), ["requests"]);
    assert_eq!(shop.json(&["deps", "./shop/cart/"]), report);
    insta::assert_snapshot!("domain", shop.stdout(&["deps", "cart"]));
}

#[test]
fn an_unknown_domain_gets_a_suggestion() {
    let shop = Scratch::shop();
    assert_has(&shop.error(&["deps", "crat"]), &["no domain is called `crat`", "did you mean `cart`?"]);
    assert_has(&shop.error(&["deps", "shop/pay/card.py"]), &["depgraph tree shop/pay/card.py"]);
}

#[test]
fn layers_stand_in_when_there_is_nothing_else() {
    let layered = Scratch::new(&[("api/a.py", "import services.b\n"), ("services/b.py", "")]);
    assert_has(&layered.stdout(&[]), &["Health: good", "only layers"]);
    assert_eq!(rows(&layered.json(&[])["domains"], &["name", "ce"]), ["api 1", "services 0"]);
}

#[test]
fn the_matrix_has_only_the_cut_below_its_diagonal() {
    let shop = Scratch::shop();
    let report = shop.json(&["matrix"]);
    assert_eq!(report["layers"], json!([["cart"], ["pay"], ["mail", "utils"]]));
    assert_eq!([&report["matrix"][0], &report["matrix"][1]], [&json!([0, 2, 0, 1]), &json!([1, 0, 0, 1])]);
    insta::assert_snapshot!("matrix", shop.stdout(&["matrix"]));
}

#[test]
fn the_aliases_give_the_same_reports() {
    let shop = Scratch::shop();
    let file = "shop/pay/card.py";
    assert_eq!(shop.stdout(&[]), shop.stdout(&["deps"]));
    assert_eq!(shop.run(&["deps", "--cycles", "--when", "load", "--fail-on", "critical"]).code, 1);
    assert_eq!(shop.stdout(&["deps", "--cycles", "--level", "file"]), shop.stdout(&["cycles", "--level", "file"]));
    assert_eq!(shop.stdout(&["deps", "--matrix"]), shop.stdout(&["matrix"]));
    assert_eq!(shop.stdout(&["deps", file, "--tree", "--reverse"]), shop.stdout(&["tree", file, "--reverse"]));
}

#[test]
fn no_verdict_is_given_on_nothing() {
    let tests = Scratch::new(&[("test_a.py", "import test_b\n"), ("test_b.py", "import test_a\n")]);
    assert!(tests.stdout(&[]).starts_with("Nothing to judge"));
    assert!(tests.stdout(&["--include-tests"]).starts_with("Health: fair"));
    assert!(tests.stdout(&["matrix"]).starts_with("No domain imports from another"));
}
